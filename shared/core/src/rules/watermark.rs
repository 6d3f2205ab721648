use super::{Check, Definition, Doubt, Facts, Suspicion, Witness, lasting, quoted};
use crate::align::roles::{Guess, PictureKind, Role};
use crate::language::Phrase;
use crate::rule::Rule;
use crate::share::{HALF, LITTLE, SOME, share};
use crate::text::Line;
use crate::time::{MOMENT, Span};
use crate::words::letters;

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleWatermark,
    what: "The picture has a stock agency's preview mark, or a tool's trial mark.",
    not: "The film's own logo, a credit, a name that the voice says, or the config's `renderer.watermark`.",
    how: "A line of text is held against the names of stock agencies and of tools that mark their free exports. An \
          agency's name must stand alone, and be large or well inside a photo. A tool's must stand through half of \
          the film, or across a cut. A mark that is too faint to read, or has another name, is not found.",
    cause: "A preview that was downloaded in place of the licensed file, or an export on a free plan.",
    fix: |_| Phrase::FixWatermark,
    is_about_sound: false,
    check,
};

/// By their letters alone.
const AGENCIES: &str = "gettyimages shutterstock istock istockphoto istockbygettyimages adobestock dreamstime \
    depositphotos alamy alamystockphoto 123rf pond5 storyblocks videoblocks envato envatoelements videohive artgrid \
    artlist motionarray bigstock vecteezy vectorstock canstockphoto fotolia filmsupply";
const TOOLS: &str = "veed clideo heygen pictory invideo kapwing capcut filmora wondersharefilmora kinemaster flexclip \
    animaker powtoon renderforest synthesia fliki lumen5 bandicam clipchamp inshot vivavideo powerdirector biteable \
    vidnoz moovly flixier movavi videoscribe unregisteredversion trialversion evaluationcopy";
const LEADS: [&str; 6] = ["videomadewith", "madewith", "createdwith", "createdusing", "poweredby", "www"];
const DOMAINS: [&str; 4] = ["com", "io", "ai", "net"];

fn check(facts: &Facts) -> Vec<Check> {
    facts.with_judge(Rule::Watermark, lasting(measured(facts)), |judged, claim| {
        let message = facts.say(Phrase::ShowsWatermark, &[&quoted(&claim.words)]);
        let suspicion = judged.suspect(message, claim.held).with_actual(&claim.words);
        // A mark that the model cannot name may be anyone's logo.
        (!letters(&claim.words).is_empty() && !is_own_or_topic(facts, &claim.words)).then_some(suspicion)
    })
}

fn is_own_or_topic(facts: &Facts, name: &str) -> bool {
    let (film, name) = (facts.film, String::from_iter(letters(name)));
    let own = letters(facts.evidence.policy.renderer.watermark.as_deref().unwrap_or_default());
    film.said_near(film.tracks.picture.span()).iter().any(|said| String::from_iter(said).contains(&name))
        || String::from_iter(own).contains(&name)
}

fn measured(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let lines = facts.film.captions.other_text.iter().flat_map(|block| &block.lines);
    let suspicions = lines.filter_map(|line| suspect(facts, line)).map(Check::Suspected);
    facts.as_far_as_read(text, suspicions.chain([Check::Clean]))
}

/// The one of `names` that is all that `text` says.
fn named<'a>(text: &str, names: &'a str) -> Option<&'a str> {
    let spelt = String::from_iter(letters(text));
    let rest = LEADS.iter().find_map(|lead| spelt.strip_prefix(lead)).unwrap_or(&spelt);
    names.split(' ').find(|name| rest.strip_prefix(name).is_some_and(|end| end.is_empty() || DOMAINS.contains(&end)))
}

fn suspect(facts: &Facts, line: &Line) -> Option<Suspicion> {
    let (film, text) = (facts.film, &line.reading.text);
    let agency = named(text, AGENCIES);
    let name = agency.or(named(text, TOOLS)).filter(|_| line.reading.is_legible() && line.span.length() >= MOMENT)?;
    let is_plain = if agency.is_some() { is_preview(facts, line) } else { is_stamped(facts, line) };
    if is_own_or_topic(facts, name)
        || (!is_plain && film.role_of(line) == (Guess { answer: Role::Print, is_sure: true }))
    {
        return None;
    }
    let suspicion = Suspicion::new(line.span, facts.say(Phrase::ShowsWatermark, &[&quoted(text)])).with_actual(name);
    let is_credit = text.contains('©');
    let suspicion = suspicion.shown(line.span, line.area).seen_by(Witness::OtherFrames);
    Some(suspicion.doubted_if(Doubt::MayBeMeant, is_credit || !is_plain))
}

/// A credit is small, and keeps to the edge. A slide may name an agency in any size.
fn is_preview(facts: &Facts, line: &Line) -> bool {
    let (tracks, area) = (facts.film.tracks, line.area);
    let frame = tracks.picture.bounds;
    let is_large = share(area.height, frame.width.min(frame.height)) >= LITTLE;
    let is_inside = share((area.centre().1 - frame.centre().1).abs(), frame.height) <= SOME;
    (is_large || is_inside) && tracks.picture_during(line.span).answer == PictureKind::Scene
}

fn is_stamped(facts: &Facts, line: &Line) -> bool {
    let picture = &facts.film.tracks.picture;
    let is_lasting = |span: Span| share(span.length(), picture.end) >= HALF || picture.has_cut_within(span);
    is_lasting(line.span)
        && facts.film.tracks.picture_during(line.span) != Guess { answer: PictureKind::Screen, is_sure: true }
}
