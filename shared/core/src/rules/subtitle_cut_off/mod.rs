mod frame_edge;
mod sliced;

use super::{Caption, Check, Definition, Facts, Witness, lasting, quoted, witnessed_by_each_other};
use crate::language::Phrase;
use crate::picture::rect::Rect;
use crate::rule::Rule;
use crate::text::appearance::Side;
use crate::words::{letters, words};

pub(super) const RULE: Definition = Definition {
    title: Phrase::TitleSubtitleCutOff,
    what: "The subtitle is clipped by the edge of the frame or by its own box, or leaves a declared safe zone.",
    not: "A subtitle that touches the edge, as long as all its letters are whole.",
    how: "It is reported when a line is as wide as the frame and runs into its side, when words of the script are \
          missing at an edge, or when the shapes of Latin letters show that their lower part has been sliced off. \
          A line at the edge that merely cannot be read is a note, unless others are so too.",
    cause: "A long line that does not wrap, a text box that is too low for its font, or a landscape layout cropped to vertical.",
    fix: |kind| match kind {
        "outside_safe_zone" => Phrase::FixSafeZone,
        _ => Phrase::FixCutSubtitle,
    },
    is_about_sound: false,
    check,
};

fn check(facts: &Facts) -> Vec<Check> {
    let is_sliced = sliced::by_own_box(&facts.film.captions.main);
    let measured = witnessed_by_each_other(facts.each_caption(|caption| {
        let (phrase, kind, witness) = match frame_edge::cut(facts, caption) {
            Some(cut) if cut.witness.is_some() || !is_sliced[caption.at] => (phrase_for(cut.side), "cut", cut.witness),
            _ if is_sliced[caption.at] => (Phrase::LowerPartCut, "cut", Some(Witness::Measurement)),
            _ if has_lost_both_ends(facts, caption) => (Phrase::EndsCut, "cut", Some(Witness::Script)),
            _ if leaves_safe_zone(facts, caption) => {
                (Phrase::LeavesSafeZone, "outside_safe_zone", Some(Witness::Measurement))
            }
            _ => return Check::Clean,
        };
        let mut suspicion = caption.suspect(facts.say(phrase, &[&facts.words_of(caption)])).of_kind(kind);
        if let Some(cue_match) = caption.cue_match {
            suspicion = suspicion.with_expected(&cue_match.written);
        }
        suspicion.witnesses.extend(witness);
        // A line that is cut between two letters looks whole.
        Check::Suspected(suspicion.beyond_judge_if(kind != "cut" || witness == Some(Witness::Script)))
    }));
    facts.with_opinions_of_subtitles(facts.as_witnessed(Rule::SubtitleCutOff, lasting(measured)), |judged| {
        let message = facts.say(Phrase::CutByFrameOrBox, &[&quoted(judged.subtitle())]);
        Some(judged.suspect_subtitle(message, judged.claim(Rule::SubtitleCutOff)?.held).of_kind("cut"))
    })
}

fn phrase_for(side: Side) -> Phrase {
    match side {
        Side::Left | Side::Right => Phrase::CutAtSide,
        Side::Top => Phrase::CutAtTop,
        Side::Bottom => Phrase::CutAtBottom,
    }
}

/// Captions that are typed out end in mid-word, but none begins there.
fn has_lost_both_ends(facts: &Facts, caption: Caption) -> bool {
    let Some(cue_match) = caption.cue_match else { return false };
    let (start, end) = facts.film.lost_letters(caption.block, cue_match);
    let mut word_ends = words(&cue_match.written).into_iter().scan(0, |at, word| {
        *at += letters(word).len();
        Some(*at)
    });
    let starts_in_a_word = start > 1 && !word_ends.any(|word_end| word_end == start);
    starts_in_a_word && end > 1
}

fn leaves_safe_zone(facts: &Facts, caption: Caption) -> bool {
    let bounds = facts.film.tracks.picture.bounds;
    let Some(margins) = facts.evidence.policy.renderer.margins(bounds.height > bounds.width) else { return false };
    let part = |side: i32, percent: f32| (side as f32 * percent / 100.0) as i32;
    let safe = Rect::from_edges(
        part(bounds.width, margins.left),
        part(bounds.height, margins.top),
        bounds.width - part(bounds.width, margins.right),
        bounds.height - part(bounds.height, margins.bottom),
    );
    caption.block.lines.iter().any(|line| line.letters_area().share_in(safe) < 1.0)
}
