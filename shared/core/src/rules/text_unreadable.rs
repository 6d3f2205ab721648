use super::{Check, Definition, Doubt, Facts, Proof, Suspicion, Why, Witness, lasting};
use crate::align::roles::PictureKind;
use crate::judging::inspection::Inspection;
use crate::judging::manifest::Frame;
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::share::{HALF, NEARLY_ALL};
use crate::text::{Line, is_in_ocr_alphabet};
use crate::time::{SECOND, Span};
use crate::words::{WORD, is_latin};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleTextUnreadable,
    what: "Text other than captions collides with other text for a second, or is drawn as boxes.",
    not: "A cross-fade, a check box, or print in a photo or a screen recording.",
    how: "Each sampled frame is searched for the upright box that a font draws for a glyph that it lacks: in a line \
          of text, at either end of one, or in a row of its like. On a slide, a line whose letters have run together, \
          and that the OCR cannot read surely, is two lines in one place. Digits or short labels that collide are \
          not found.",
    cause: "A font with no emoji or with no glyphs for the language, or a heading that was not cleared before the next.",
    fix: |kind| match kind {
        "boxes" => Phrase::FixGlyphs,
        _ => Phrase::FixCollision,
    },
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    facts.with_judge(Rule::TextUnreadable, lasting(measured(facts)), |judged, claim| {
        let (phrase, kind) =
            if claim.kind == "boxes" { (Phrase::TextHasBoxes, "boxes") } else { (Phrase::TextCollides, "collision") };
        Some(facts.claim_about_text(judged, claim, facts.say(phrase, &[])).of_kind(kind))
    })
}

fn measured(facts: &Facts) -> Vec<Check> {
    let text = match facts.text() {
        Ok(text) => text,
        Err(why) => return why.for_whole_film(),
    };
    let mut checks = Vec::new();
    for (index, frame, inspection) in facts.inspected() {
        let found = in_frame(facts, frame, inspection).into_iter();
        let shown = |suspicion: Suspicion| Suspicion { proof: Proof::Frames(vec![index]), ..suspicion };
        checks.extend(found.map(shown).map(Check::Suspected).take(1).chain([Check::Clean]));
    }
    if checks.is_empty() {
        return Why::NotInspected.for_whole_film();
    }
    facts.as_far_as_read(text, checks.into_iter())
}

fn in_frame(facts: &Facts, frame: &Frame, inspection: &Inspection) -> Vec<Suspicion> {
    let film = facts.film;
    if film.tracks.picture_during(frame.instant()).answer == PictureKind::Screen {
        return Vec::new();
    }
    let doubtful_captions = film.captions.main.iter().filter(|_| !film.captions.are_sure);
    let all = film.captions.other_text.iter().chain(doubtful_captions).flat_map(|block| &block.lines).copied();
    let lines: Vec<&Line> = all.filter(|line| line.span.contains(frame.shown_at)).collect();
    let suspect = |span: Span, area: Rect, phrase: Phrase, kind: &str| {
        let suspicion = Suspicion { area: Some(area), ..Suspicion::new(span, facts.say(phrase, &[])) };
        suspicion.of_kind(kind).seen_by(Witness::Measurement)
    };
    let mut found = Vec::new();
    let is_in_caption =
        |area: &Rect| film.captions.are_sure && frame.caption_area.is_some_and(|own| own.touches(*area));
    let boxes: Vec<Rect> = inspection.glyph_boxes.iter().copied().filter(|area| !is_in_caption(area)).collect();
    for &glyph in &boxes {
        if let Some(line) = lines.iter().find(|line| line.has_glyph_at(glyph)) {
            let suspicion = suspect(line.span, line.area.union(glyph), Phrase::TextHasBoxes, "boxes");
            found.push(suspicion.past_margin_if(line.span.length() >= SECOND));
        } else if let Some(&next) = boxes.iter().find(|&&next| frame.is_graphic && follows(glyph, next)) {
            found.push(suspect(frame.span, glyph.union(next), Phrase::TextHasBoxes, "boxes"));
        }
    }
    for line in lines.iter().filter(|line| is_jumbled(line)) {
        if inspection.overprinted.iter().any(|area| area.coincides_with(line.area)) {
            let suspicion = suspect(line.span, line.area, Phrase::TextCollides, "collision");
            found.push(suspicion.doubted_if(Doubt::MayBeMisread, !is_in_latin_letters(facts)));
        }
    }
    found.sort_by_key(|suspicion| !suspicion.is_confirmed());
    found
}

/// As the next glyph of a word does.
fn follows(glyph: Rect, next: Rect) -> bool {
    let is_its_like = next.coincides_with(Rect { x: next.x, ..glyph });
    is_its_like && (0..glyph.width).contains(&(next.x - glyph.right()))
}

/// The OCR is sure of clean type on a plain ground, and makes next to nothing of a drawing.
fn is_jumbled(line: &Line) -> bool {
    let read = line.reading.letters();
    let has_words = read.iter().filter(|letter| letter.is_alphabetic()).count() > 2 * WORD;
    let is_unsure = (HALF..NEARLY_ALL).contains(&line.reading.confidence);
    has_words && is_unsure && read.into_iter().all(is_latin) && line.span.length() >= SECOND && !line.moves
}

/// An alphabet that the OCR lacks is read as a jumble too.
fn is_in_latin_letters(facts: &Facts) -> bool {
    let tracks = facts.film.tracks;
    let heard = tracks.voice.iter().flat_map(|voice| voice.words()).map(|word| &word.text);
    let mut lines = tracks.text.iter().flat_map(|text| &text.lines);
    heard.chain(tracks.cues().iter().map(|cue| &cue.text)).all(|text| is_in_ocr_alphabet(text))
        && lines.any(|line| line.reading.is_certain() && line.reading.letter_count() > WORD)
}
