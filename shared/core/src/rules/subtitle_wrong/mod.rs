mod narration;

use super::{Caption, Check, Definition, Doubt, Facts, Judged, LONGEST_QUOTE, Suspicion, Why, Witness, quoted};
use crate::align::{CueMatch, Seen, TextMatch};
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::share::MOST;
use crate::text::agreement::{self, Agreement};
use crate::words::{WORD, letters, share_within};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleWrong,
    what: "The subtitle differs from the script by a word, a digit, a sign, a decimal mark, a currency or an accent, splits a \
           word over two lines, has no spaces, or shows boxes for letters or Ã© for é. Or the script's own subtitles \
           have a typo or another number where they follow its narration.",
    not: "Differences in letter case, line breaks or punctuation, translated or shortened subtitles, and OCR errors.",
    how: "Every caption is read with OCR and compared with the script word by word. A difference is reported only if \
          a second reading finds it too. Without a script, only boxes and garbled accents can be found.",
    cause: "A stale subtitle file, a font that lacks the glyphs, or UTF-8 read as Latin-1.",
    fix: |kind| match kind {
        "boxes" => Phrase::FixGlyphs,
        "encoding" => Phrase::FixEncoding,
        "spaces" => Phrase::FixSpaces,
        "words" | "narration" => Phrase::FixSubtitleWords,
        _ => Phrase::FixRedraw,
    },
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let mut checks = facts.each_caption(|caption| measured(facts, caption));
    if facts.text().is_ok_and(|text| !text.is_weak) {
        let stuck = facts.film.cue_matches.iter().filter_map(|cue_match| stuck(facts, cue_match));
        checks.extend(facts.resting_on_captions(stuck.collect()));
        let rows = rows_of_boxes(facts).filter(|row| !checks.iter().any(|check| check.suspects(row.span)));
        checks.extend(facts.resting_on_captions(rows.map(Check::Suspected).collect()));
    }
    let mut checks = facts.with_opinions_of_subtitles(checks, |judged| claimed(facts, judged));
    let is_known = |typo: &Suspicion| checks.iter().any(|check| check.suspects(typo.span));
    let typos: Vec<Suspicion> = narration::contradictions(facts).into_iter().filter(|typo| !is_known(typo)).collect();
    checks.extend(typos.into_iter().map(Check::Suspected));
    checks
}

/// The OCR may make so little of a row of boxes that it is taken for no caption, though it stands where one is due.
fn rows_of_boxes(facts: &Facts) -> impl Iterator<Item = Suspicion> {
    facts.inspected().filter_map(|(_, frame, inspection)| {
        let is_in_place = |glyph: &&Rect| facts.film.captions.main.iter().any(|block| block.area.touches(**glyph));
        let boxes: Vec<Rect> = inspection.glyph_boxes.iter().filter(is_in_place).copied().collect();
        let area = boxes.iter().copied().reduce(Rect::union).filter(|_| boxes.len() >= WORD)?;
        let suspicion = Suspicion::new(frame.cue?.union(frame.span), facts.say(Phrase::BoxesForLetters, &[]));
        Some(suspicion.shown(frame.instant(), area).of_kind("boxes").seen_by(Witness::Measurement))
    })
}

fn stuck(facts: &Facts, cue_match: &CueMatch) -> Option<Check> {
    let Seen::Outstayed(caption) = cue_match.seen else { return None };
    if facts.film.is_drawn_elsewhere(&cue_match.written, cue_match.due) {
        return None;
    }
    let (block, due) = (&facts.film.captions.main[caption], cue_match.due);
    let message = facts.say(Phrase::ReadsOtherwise, &[&quoted(&block.text), &quoted(&cue_match.written)]);
    let fault = Suspicion::new(due, message).shown(due.intersection(block.span), block.area);
    Some(Check::Suspected(
        fault.of_kind("words").with_actual(&block.text).with_expected(&cue_match.written).seen_by(Witness::Script),
    ))
}

fn measured(facts: &Facts, caption: Caption) -> Check {
    let (span, drawn) = (caption.block.span, quoted(&caption.block.text));
    let text_match = &facts.film.text_matches[caption.at];
    // Nothing that mars a caption makes OCR see garbled accents, so one fault does not hide that one.
    let marring = facts.marred.iter().filter(|(marred, _)| marred.meets(span) && *text_match != TextMatch::Mojibake);
    let is_surely_marred = marring.map(|&(_, is_sure)| is_sure).max();
    let expected = caption.cue_match.map_or("", |cue_match| &cue_match.written);
    let written = quoted(expected);
    let message = match text_match {
        TextMatch::Right => return Check::Clean,
        TextMatch::Unscripted => return Why::NoScriptToCompare.during(span),
        TextMatch::OtherAlphabet => return Why::OtherAlphabet.during(span),
        _ if is_surely_marred == Some(true) => return Why::Marred.during(span),
        TextMatch::Unread => return Why::Unread.during(span),
        TextMatch::Other | TextMatch::Differ(_) if facts.film.captions_translate_script() => {
            return Why::Translated.during(span);
        }
        TextMatch::Boxes => facts.say(Phrase::BoxesForLetters, &[]),
        TextMatch::Mojibake => facts.say(Phrase::GarbledAccents, &[&drawn]),
        TextMatch::LostSpaces => facts.say(Phrase::LostSpaces, &[&drawn]),
        TextMatch::Split(word) => facts.say(Phrase::WordSplit, &[&quoted(word)]),
        TextMatch::Differ(differences) if caption.block.text.chars().count() > LONGEST_QUOTE => {
            let [drawn, written] = differences[0].in_context(&caption.block.text).map(|text| quoted(&text));
            facts.say(Phrase::ReadsOtherwise, &[&drawn, &written])
        }
        TextMatch::Other | TextMatch::Differ(_) => facts.say(Phrase::ReadsOtherwise, &[&drawn, &written]),
    };
    let fault =
        caption.suspect(message).with_expected(expected).doubted_if(Doubt::MayBeMisread, is_surely_marred.is_some());
    Check::Suspected(match text_match {
        // What is read in boxes is noise.
        TextMatch::Boxes => fault.of_kind("boxes").seen_by(Witness::Measurement),
        TextMatch::Mojibake => fault.of_kind("encoding").seen_by(Witness::OtherFrames).with_actual(&caption.block.text),
        TextMatch::LostSpaces | TextMatch::Split(_) => {
            fault.of_kind("spaces").seen_by(Witness::Script).with_actual(&caption.block.text)
        }
        _ => fault.of_kind("words").seen_by(Witness::SecondReading).with_actual(&caption.block.text),
    })
}

fn claimed(facts: &Facts, judged: Judged) -> Option<Suspicion> {
    let frame = judged.frame;
    let fault = |seen: &str| {
        let wording = match facts.evidence.manifest.script {
            Some(_) if !frame.subtitle.is_empty() => agreement::compare(seen, &frame.subtitle),
            _ => agreement::garbling(seen)?,
        };
        // A renderer that is a little out of step draws a neighbouring cue.
        let is_timely = share_within(&letters(seen), &letters(&frame.timely_cues.concat())) >= MOST;
        Some(match wording {
            Agreement::Boxes => facts.say(Phrase::BoxesForLetters, &[]),
            Agreement::Mojibake => facts.say(Phrase::GarbledAccents, &[&quoted(seen)]),
            Agreement::LostSpaces => facts.say(Phrase::LostSpaces, &[&quoted(seen)]),
            Agreement::OtherWords if !is_timely => {
                facts.say(Phrase::ReadsOtherwise, &[&quoted(seen), &quoted(&frame.subtitle)])
            }
            _ => return None,
        })
    };
    let sightings = &judged.opinion()?.sightings;
    let held = sightings.iter().all(|sighting| fault(&sighting.text).is_some());
    Some(judged.suspect_subtitle(fault(&sightings.first()?.text)?, held && !facts.is_read_right_at(frame.shown_at)))
}
