//! What the rules see.

use super::{Check, Doubt, Suspicion, Why};
use crate::align::roles::{LEAST_CAPTIONS, share_a_style};
use crate::align::tracks::ScriptKind;
use crate::align::{Alignment, Block, CueMatch, TextMatch};
use crate::judging::inspection::Inspection;
use crate::judging::manifest::{Frame, Manifest};
use crate::judging::observation::Outcome;
use crate::judging::repeats::RepeatPass;
use crate::language::Phrase;
use crate::policy::{Policy, Subtitles};
use crate::share::{HALF, SOME, share};
use crate::spec::Spec;
use crate::statistics::median;
use crate::text::{Line, TextTrack};
use crate::time::{MOMENT, SECOND, Span, Time, total_length};
use crate::voice::VoiceTrack;
use crate::words::{shortened, single_spaced};
use std::fmt::Display;

/// All that is stored of a film once its frames are judged.
pub struct Evidence<'a> {
    pub manifest: &'a Manifest,
    /// One for each of the manifest's frames, in the same order.
    pub outcomes: &'a [Outcome],
    pub repeats: &'a RepeatPass,
    pub policy: &'a Policy,
}

pub(super) struct Facts<'a> {
    pub evidence: &'a Evidence<'a>,
    pub film: &'a Alignment<'a>,
    /// With its preset filled in.
    pub spec: &'a Spec,
    /// As in [`super::Checks`]. From the rules that have run so far.
    pub marred: &'a [(Span, bool)],
}

/// A main caption, with its place.
#[derive(Clone, Copy)]
pub(super) struct Caption<'a> {
    pub at: usize,
    pub block: &'a Block<'a>,
    /// The script's words for it.
    pub cue_match: Option<&'a CueMatch>,
}

impl Caption<'_> {
    pub fn suspect(self, message: String) -> Suspicion {
        Suspicion::new(self.block.span, message).shown(self.block.whole_span(), self.block.area)
    }
}

impl<'a> Facts<'a> {
    /// The frames that were inspected, each with its place in the manifest.
    pub(super) fn inspected(&self) -> impl Iterator<Item = (usize, &'a Frame, &'a Inspection)> + use<'a> {
        let frames = self.evidence.manifest.frames.iter().enumerate();
        frames.filter_map(|(index, frame)| Some((index, frame, frame.inspection.as_ref()?)))
    }

    pub(super) fn say(&self, phrase: Phrase, values: &[&dyn Display]) -> String {
        self.evidence.policy.language.say(phrase, values)
    }

    /// `scene 5` for `scene-5` and `5`; any other id as its author wrote it.
    pub(super) fn scene_name(&self, id: &str) -> String {
        let number = id.trim_start_matches("scene").trim_start_matches(['-', '_', ' ']).parse::<u32>();
        self.say(Phrase::SceneNumber, &[&number.map_or_else(|_| quoted(id), |number| number.to_string())])
    }

    pub(super) fn text(&self) -> Result<&'a TextTrack, Why> {
        self.film.tracks.text.as_ref().ok_or(Why::NoOcr)
    }

    pub(super) fn why_no_sound(&self) -> Why {
        if self.film.tracks.damage.missing_decoder.is_some() { Why::NoDecoder } else { Why::NoSound }
    }

    /// Only for a film that has speech.
    pub(super) fn voice(&self) -> Result<&'a VoiceTrack, Why> {
        match (&self.film.tracks.sound, &self.film.tracks.voice) {
            (None, _) => Err(self.why_no_sound()),
            (_, None) => Err(Why::NoSpeechRecognition),
            (_, Some(voice)) if voice.speech.is_empty() => Err(Why::NoVoice),
            (_, Some(voice)) => Ok(voice),
        }
    }

    /// Whether it is known to have no voice. A detector takes a moment of music for speech now and then.
    pub(super) fn is_voiceless(&self) -> bool {
        match self.voice() {
            Ok(voice) => total_length(&voice.speech) < SECOND,
            Err(why) => matches!(why, Why::NoSound | Why::NoVoice),
        }
    }

    /// A caption's words for a message: as they were read or, if they could not be, as the script has them.
    pub(super) fn words_of(&self, caption: Caption) -> String {
        let written = caption.cue_match.filter(|_| !caption.block.is_legible());
        quoted(written.map_or(&caption.block.text, |cue_match| &cue_match.written))
    }

    pub(super) fn are_subtitles_separate(&self) -> bool {
        let is_track = self.evidence.manifest.script.as_ref().is_some_and(|script| script.is_track);
        match self.evidence.policy.renderer.subtitles {
            Some(declared) => declared == Subtitles::Separate,
            None => is_track && self.film.captions.main.is_empty(),
        }
    }

    pub(super) fn are_subtitles_declared(&self) -> bool {
        self.evidence.policy.renderer.subtitles == Some(Subtitles::BurntIn)
    }

    /// What `check` says of each main caption, or why there is none to check.
    pub(super) fn each_caption(&self, check: impl Fn(Caption<'a>) -> Check) -> Vec<Check> {
        let captions = self.film.captions.main.iter().enumerate();
        let has_cues =
            self.film.tracks.script_kind() == Some(ScriptKind::Subtitles) && !self.film.tracks.cues().is_empty();
        match self.text() {
            Err(why) => why.for_whole_film(),
            Ok(text) if text.is_weak && captions.len() == 0 => Why::WeakOcr.for_whole_film(),
            Ok(_) if captions.len() == 0 && has_cues => Why::NoSubtitleDrawn.for_whole_film(),
            Ok(_) if captions.len() == 0 => Why::NoCaptions.for_whole_film(),
            Ok(text) => {
                let check_one = |(at, block): (usize, &'a Block<'a>)| {
                    let check = check(Caption { at, block, cue_match: self.film.cue_match_of(at) });
                    check.doubted_if(Doubt::MayBeNoCaption, self.film.captions.out_of_place[at])
                };
                let checks = captions.map(check_one);
                self.resting_on_captions(self.as_far_as_read(text, checks))
            }
        }
    }

    /// For checks that take the main layer of text to be the captions.
    pub(super) fn resting_on_captions(&self, checks: Vec<Check>) -> Vec<Check> {
        let captions = &self.film.captions;
        let is_guess = !captions.are_sure && !captions.main.is_empty() && !self.are_subtitles_declared();
        checks.into_iter().map(|check| check.doubted_if(Doubt::MayBeNoCaption, is_guess)).collect()
    }

    /// For checks of the voice against its script, which is the captions in a film that has no other.
    pub(super) fn resting_on_written_words(&self, checks: Vec<Check>) -> Vec<Check> {
        let are_captions = self.film.meant.iter().any(|utterance| utterance.caption.is_some());
        if are_captions { self.resting_on_captions(checks) } else { checks }
    }

    /// For faults of the voice, once each is whole. A sign or a label gets among the captions now and then, and nobody
    /// says it. So an unheard text or two accuse the voice only if they take turns with heard captions of their style.
    pub(super) fn unless_on_labels(&self, checks: Vec<Check>) -> Vec<Check> {
        let captions = || self.film.meant.iter().filter_map(|own| Some((own, &self.film.captions.main[own.caption?])));
        let heard: Vec<&Block> = captions().filter(|(own, _)| own.is_heard()).map(|(_, block)| block).collect();
        let takes_its_turn = |block: &Block| {
            heard.iter().any(|other| share_a_style(block, other))
                && heard.iter().all(|other| block.span.share_in(other.span) < HALF)
        };
        let rests_on_labels = |span: Span| {
            let unheard = captions().filter(|(own, _)| own.span.gap(span) <= MOMENT && own.is_unheard());
            let mut odd: Vec<&Block> = Vec::new();
            for (_, block) in unheard.filter(|(_, block)| !takes_its_turn(block)) {
                if odd.len() < LEAST_CAPTIONS && odd.iter().all(|other| other.differs_from(block)) {
                    odd.push(block);
                }
            }
            (1..LEAST_CAPTIONS).contains(&odd.len()) && !self.are_subtitles_declared()
        };
        let doubted = |check: Check| {
            let may_be_labels = matches!(&check, Check::Suspected(fault) if rests_on_labels(fault.span));
            check.doubted_if(Doubt::MayBeNoCaption, may_be_labels)
        };
        checks.into_iter().map(doubted).collect()
    }

    /// The detector boxes lattices and foliage too. A line that cannot be read is a marred caption, and not such a
    /// texture, only if it stays as a caption does and is about as tall as those that can be read.
    pub(super) fn is_writing(&self, line: &Line) -> bool {
        let lines = self.film.captions.main.iter().flat_map(|block| &block.lines);
        let usual = || median(lines.filter(|other| other.reading.is_legible()).map(|other| other.area.height));
        line.reading.is_legible()
            || (line.span.length() > MOMENT && usual().is_none_or(|usual| share(usual, line.area.height) >= SOME))
    }

    /// What weak OCR did not see may be there all the same.
    pub(super) fn as_far_as_read(&self, text: &TextTrack, checks: impl Iterator<Item = Check>) -> Vec<Check> {
        let mut checks: Vec<Check> = checks.collect();
        if text.is_weak {
            checks.retain(|check| matches!(check, Check::Suspected(_)));
            checks.extend(Why::WeakOcr.for_whole_film());
        }
        if let Some(start) = text.unread_from {
            checks.retain(|check| !matches!(check, Check::Suspected(fault) if fault.span.end >= start));
            checks.push(Why::OutOfTime.during(Span::new(start, self.film.tracks.picture.end)));
        }
        checks
    }

    /// Whether the caption at `time` was read, and has the script's very words. That outranks what a model saw.
    pub(super) fn is_read_right_at(&self, time: Time) -> bool {
        let mut captions = self.film.captions.main.iter().zip(&self.film.text_matches);
        captions.any(|(block, text_match)| block.span.contains(time) && *text_match == TextMatch::Right)
    }
}

/// In characters.
pub(super) const LONGEST_QUOTE: usize = 80;

/// Someone else's words, for a message.
pub(crate) fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&single_spaced(text), LONGEST_QUOTE))
}

/// A length of time, for a message.
pub(super) fn seconds(time: Time) -> String {
    format!("{:.1}", time.seconds().abs())
}
