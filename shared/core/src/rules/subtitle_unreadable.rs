use super::{Caption, Check, Definition, Doubt, Facts, Suspicion, Witness, lasting, seconds, witnessed_by_each_other};
use crate::align::Block;
use crate::film::scan::TICK;
use crate::language::Phrase;
use crate::rule::Rule;
use crate::share::{HALF, share};
use crate::text::Line;
use crate::time::{MOMENT, SECOND, Span, Time};
use crate::voice::room_in;
use crate::words::{SENTENCE, WORD, is_latin, letters, share_within};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleUnreadable,
    what: "The subtitle is too faint or too small to read, is hidden by something, or is gone too fast.",
    not: "A pale subtitle with a dark outline or box, one caught while it fades in, or single words at the pace of speech.",
    how: "The size and contrast of each caption are measured in the frame where it is clearest. Its number of \
          characters is compared with the time for which it is on screen.",
    cause: "White letters with no outline over a bright picture, or a font size meant for a smaller frame.",
    fix: |kind| match kind {
        "small" => Phrase::FixSmall,
        "hidden" => Phrase::FixHidden,
        "fleeting" => Phrase::FixFleeting,
        _ => Phrase::FixFaint,
    },
    is_about_sound: false,
    check,
};

/// Levels at the edge of a stroke. Outlined and boxed subtitles have over 100, and white on a blue sky about 70.
const FAINT: u8 = 56;
/// The same, with a margin for coarse compression and scaling.
const SURELY_FAINT: u8 = 50;
/// The width of a character, as a share of the frame's shorter side. Usual subtitles have 0.02 to 0.05.
const TINY: f32 = 0.0105;

fn check(facts: &Facts) -> Vec<Check> {
    let measured = facts.each_caption(|caption| {
        if !caption.block.lines.iter().any(|line| facts.is_writing(line)) {
            return Check::Clean;
        }
        let suspicions = [hidden, faint, tiny, fleeting].into_iter().filter_map(|suspect| suspect(facts, caption));
        suspicions.min_by_key(|suspicion| !suspicion.is_confirmed()).map_or(Check::Clean, Check::Suspected)
    });
    let witnessed = facts.as_witnessed(Rule::SubtitleUnreadable, lasting(witnessed_by_each_other(measured)));
    facts.with_opinions_of_subtitles(witnessed, |judged| {
        let held = judged.claim(Rule::SubtitleUnreadable)?.held;
        Some(judged.suspect_subtitle(facts.say(Phrase::TooFaintOrSmall, &[]), held))
    })
}

fn suspect(facts: &Facts, caption: Caption, phrase: Phrase, kind: &str) -> Suspicion {
    caption.suspect(facts.say(phrase, &[&facts.words_of(caption), &seconds(caption.block.span.length())])).of_kind(kind)
}

/// Something covers the words at one end of it, or in its middle.
fn hidden(facts: &Facts, caption: Caption) -> Option<Suspicion> {
    let lost = caption.cue_match.map_or(0, |cue_match| facts.film.letters_lost_in_place(caption.block, cue_match));
    let witness = match caption.block.has_hidden_middle && !facts.film.tracks.has_weak_ocr() {
        true => Witness::OtherCaptions,
        false if lost >= WORD => Witness::Script,
        false => return None,
    };
    Some(suspect(facts, caption, Phrase::PartlyHidden, "hidden").seen_by(witness).beyond_judge_if(true))
}

fn faint(facts: &Facts, caption: Caption) -> Option<Suspicion> {
    let (block, span) = (caption.block, faint_span(caption.block, FAINT)?);
    // What collides with a caption is boxed with it, so the box's contrast may not be the caption's.
    let is_boxed_with_other_text = facts.marred.iter().any(|(marred, _)| marred.meets(span));
    // A highlight may dim the words that are not being spoken, or be pale itself.
    let is_karaoke = facts.film.highlights.get(caption.at).is_some_and(|lit| !lit.is_empty());
    let faintest = block.lines.iter().flat_map(|line| &line.contrasts).map(|contrast| contrast.levels).min();
    let suspicion = Suspicion::new(span, facts.say(Phrase::TooFaint, &[&facts.words_of(caption)]));
    let suspicion = suspicion
        .shown(span, block.area)
        .of_kind("faint")
        .with_measure(faintest.map_or(0.0, f64::from), FAINT.into(), "levels")
        .past_margin_if(faint_span(block, SURELY_FAINT).is_some())
        .doubted_if(Doubt::MayBeMisread, is_boxed_with_other_text)
        .doubted_if(Doubt::MayBeMeant, is_karaoke);
    // A box that holds no words at all is faint too.
    let suspicion = suspicion.seen_by_if(Witness::Measurement, block.is_legible());
    // A vision model makes out letters that a viewer does not, so it cannot deny a contrast that was surely measured.
    let is_surely_measured = suspicion.is_confirmed();
    Some(suspicion.seen_by_if(Witness::Script, caption.cue_match.is_some()).beyond_judge_if(is_surely_measured))
}

/// When half of a caption or more, by width, is under `levels`. One faint line of many is the ghost of a cross-fade.
fn faint_span(block: &Block, levels: u8) -> Option<Span> {
    let faint = |line: &&Line| {
        // A fade is faint for a while at each end of a caption.
        let is_lasting = |span: &Span| span.length() > if *span == line.span { MOMENT } else { SECOND };
        Some((line.area.width, line.fainter_than(levels).into_iter().filter(is_lasting).reduce(Span::union)?))
    };
    let (widths, spans): (Vec<i32>, Vec<Span>) = block.lines.iter().filter_map(faint).unzip();
    let is_most = share(widths.iter().sum::<i32>(), block.lines.iter().map(|line| line.area.width).sum()) >= HALF;
    spans.into_iter().reduce(Span::union).filter(|_| is_most)
}

fn tiny(facts: &Facts, caption: Caption) -> Option<Suspicion> {
    let (block, frame) = (caption.block, facts.film.tracks.picture.bounds);
    let widest = block.lines.iter().max_by_key(|line| line.area.width)?;
    let is_wide = |character: char| !is_latin(character) && character.is_alphabetic();
    let width_of = |character: char| match character {
        _ if is_wide(character) => 1.6,
        _ if character.is_uppercase() => 1.25,
        _ => 1.0,
    };
    let narrow: f32 = widest.reading.text.chars().map(width_of).sum();
    let is_tiny = widest.area.width as f32 / narrow.max(1.0) < frame.width.min(frame.height) as f32 * TINY;
    (is_tiny && block.is_legible() && facts.film.captions.are_matched)
        .then(|| suspect(facts, caption, Phrase::TooSmall, "small").seen_by(Witness::Measurement))
}

/// It may be a glimpse of other text, so it takes the script, the voice or another caption to say that it is not.
fn fleeting(facts: &Facts, caption: Caption) -> Option<Suspicion> {
    let block = caption.block;
    let is_cut_short = block.span.end >= facts.film.tracks.picture.end || block.span.start <= Time::ZERO;
    // A few words are taken in at a glance. Nobody reads twice as fast as the fastest speech.
    let letters = block.letter_count();
    let is_too_fast = letters >= SENTENCE && share(room_in(block.span.length() + TICK), letters) < HALF;
    if !is_too_fast || is_cut_short || !is_only_showing(facts, block) {
        return None;
    }
    let is_spoken = facts.film.shown.iter().any(|shown| shown.caption == Some(caption.at) && shown.is_heard());
    let suspicion = suspect(facts, caption, Phrase::GoneTooFast, "fleeting").beyond_judge_if(true);
    let suspicion = suspicion.lasting_over(crate::voice::FASTEST_LETTER * letters as i64 / 2);
    Some(suspicion.seen_by_if(Witness::Script, caption.cue_match.is_some()).seen_by_if(Witness::Voice, is_spoken))
}

/// Whether no caption beside it has most of its words, as in a window that slides along the text.
fn is_only_showing(facts: &Facts, block: &Block) -> bool {
    let (read, captions) = (letters(&block.text), &facts.film.captions);
    let others = captions.all().chain(&captions.other_text).filter(|other| !std::ptr::eq(*other, block));
    let mut beside = others.filter(|other| other.span.gap(block.span) <= MOMENT && other.area.touches(block.area));
    block.is_legible() && !beside.any(|other| share_within(&read, &letters(&other.text)) >= HALF)
}
