use super::{Accusation, Caption, Check, Definition, Facts, Judged, Why, quoted};
use crate::align::flaws::Words;
use crate::align::{Seen, Showing};
use crate::language::Phrase;
use crate::text::wording::{self, Wording};
use crate::words::{letters, share_within};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleWrong,
    what: "The subtitle differs from the script by a word, a digit or an accent, splits a word over two lines, has no \
           spaces, or shows boxes for letters or Ã© for é.",
    not: "Differences in letter case, line breaks or punctuation, and OCR errors.",
    how: "Every caption is read with OCR and compared with the script word by word. A difference is reported only if \
          a second reading finds it too. Without a script, only boxes and garbled accents can be found.",
    cause: "A stale subtitle file, a font that lacks the glyphs, or UTF-8 read as Latin-1.",
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let mut checks = facts.each_caption(|caption| measured(facts, caption));
    if facts.text().is_ok_and(|text| !text.is_weak) {
        checks.extend(facts.film.showings.iter().filter_map(|showing| stuck(facts, showing)));
    }
    facts.with_opinions(checks, |judged| claimed(facts, judged))
}

fn stuck(facts: &Facts, showing: &Showing) -> Option<Check> {
    let Seen::Outstayed(caption) = showing.seen else { return None };
    let (block, due) = (&facts.film.captions.main[caption], showing.due);
    let message = facts.say(Phrase::ReadsOtherwise, &[&quoted(&block.text), &quoted(&showing.written)]);
    let fault = Accusation::measured(due, message).shown(due.intersection(block.span), block.area);
    Some(Check::Fault(fault.of_kind("words").with_actual(&block.text).with_expected(&showing.written)))
}

fn measured(facts: &Facts, caption: Caption) -> Check {
    let (span, drawn) = (caption.block.span, quoted(&caption.block.text));
    let expected = facts.film.showing_of(caption.at).map_or("", |showing| &showing.written);
    let written = quoted(expected);
    let message = match &caption.flaws.words {
        Words::Right => return Check::Clean,
        Words::Unscripted => return Why::NoScriptToCompare.during(span),
        Words::OtherAlphabet => return Why::OtherAlphabet.during(span),
        Words::Unread => return Why::Unread.during(span),
        Words::Other | Words::Differ(_) if facts.film.captions_translate_script() => {
            return Why::Translated.during(span);
        }
        Words::Boxes => facts.say(Phrase::BoxesForLetters, &[]),
        Words::Mojibake => facts.say(Phrase::GarbledAccents, &[&drawn]),
        Words::LostSpaces => facts.say(Phrase::LostSpaces, &[&drawn]),
        Words::Split(word) => facts.say(Phrase::WordSplit, &[&quoted(word)]),
        Words::Differ(differences) if caption.block.text.chars().count() > 80 => {
            let [drawn, written] = differences[0].in_context(&caption.block.text).map(|text| quoted(&text));
            facts.say(Phrase::ReadsOtherwise, &[&drawn, &written])
        }
        Words::Other | Words::Differ(_) => facts.say(Phrase::ReadsOtherwise, &[&drawn, &written]),
    };
    let fault = caption.accuse(message).with_expected(expected);
    Check::Fault(match &caption.flaws.words {
        // What is read in boxes is noise.
        Words::Boxes => fault.of_kind("boxes"),
        Words::Mojibake => fault.of_kind("encoding").with_actual(&caption.block.text),
        Words::LostSpaces | Words::Split(_) => fault.of_kind("spaces").with_actual(&caption.block.text),
        _ => fault.of_kind("words").with_actual(&caption.block.text),
    })
}

fn claimed(facts: &Facts, judged: Judged) -> Option<Accusation> {
    let frame = judged.frame;
    let fault = |seen: &str| {
        let wording = match facts.evidence.manifest.script {
            Some(_) => wording::compare(seen, &frame.subtitle),
            None => wording::garbling(seen)?,
        };
        // A renderer that is a little out of step draws a neighbouring cue.
        let is_timely = share_within(&letters(seen), &letters(&frame.timely_cues.concat())) >= 0.8;
        Some(match wording {
            Wording::Boxes => facts.say(Phrase::BoxesForLetters, &[]),
            Wording::Mojibake => facts.say(Phrase::GarbledAccents, &[&quoted(seen)]),
            Wording::LostSpaces => facts.say(Phrase::LostSpaces, &[&quoted(seen)]),
            Wording::OtherWords if !is_timely => {
                facts.say(Phrase::ReadsOtherwise, &[&quoted(seen), &quoted(&frame.subtitle)])
            }
            _ => return None,
        })
    };
    let sightings = &judged.observation.opinion.as_ref()?.sightings;
    let held = sightings.iter().all(|sighting| fault(&sighting.text).is_some());
    Some(judged.accuse(fault(&sightings.first()?.text)?, held && !facts.is_read_right_at(frame.shown_at)))
}
