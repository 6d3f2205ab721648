//! What the rules see.

use super::check::{Accusation, Check, Proof, Why, lasting};
use crate::align::flaws::Flaws;
use crate::align::tracks::ScriptKind;
use crate::align::{Alignment, Block};
use crate::judging::manifest::{Frame, Manifest};
use crate::judging::observation::{Observation, Outcome};
use crate::judging::repeats::RepeatPass;
use crate::language::Phrase;
use crate::policy::{Policy, Subtitles};
use crate::rule::Rule;
use crate::text::TextTrack;
use crate::time::{Span, Time};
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

pub(crate) struct Facts<'a> {
    pub evidence: &'a Evidence<'a>,
    pub film: &'a Alignment<'a>,
}

/// A frame that was judged.
#[derive(Clone, Copy)]
pub(super) struct Judged<'a> {
    pub index: usize,
    pub frame: &'a Frame,
    pub observation: &'a Observation,
}

impl Judged<'_> {
    /// A model's word against this frame's subtitle. `held` is whether it said so again on a second look.
    pub fn accuse(self, message: String, held: bool) -> Accusation {
        let accusation = Accusation::measured(self.frame.subtitle_span(), message);
        Accusation { proof: Proof::Frames(vec![self.index]), ..accusation }.by_opinion(held)
    }

    /// The accusation, if a model claimed this fault.
    pub fn claim(self, rule: Rule, message: String) -> Option<Accusation> {
        Some(self.accuse(message, self.observation.claim_held(rule)?))
    }

    /// Whether the frame is far enough inside its cue for any fade to be over.
    pub fn is_well_inside_cue(self) -> bool {
        self.frame.cue.is_some_and(|cue| cue.depth(self.frame.shown_at) >= Time::from_millis(150))
    }
}

/// A main caption, with its place and what is wrong with it.
#[derive(Clone, Copy)]
pub(super) struct Caption<'a> {
    pub at: usize,
    pub block: &'a Block<'a>,
    pub flaws: &'a Flaws,
}

impl Caption<'_> {
    pub fn accuse(self, message: String) -> Accusation {
        Accusation::measured(self.block.span, message).shown(self.block.whole_span(), self.block.area)
    }
}

impl<'a> Facts<'a> {
    pub(super) fn judged(&self) -> impl Iterator<Item = Judged<'a>> + use<'a> {
        let frames = self.evidence.manifest.frames.iter().zip(self.evidence.outcomes).enumerate();
        frames
            .filter_map(|(index, (frame, outcome))| Some(Judged { index, frame, observation: outcome.observation()? }))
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
        let why = if self.evidence.manifest.untracked.is_some() { Why::EarlierRelease } else { Why::NoReader };
        self.film.tracks.text.as_ref().ok_or(why)
    }

    pub(super) fn why_no_sound(&self) -> Why {
        if self.film.tracks.damage.missing_decoder.is_some() { Why::NoDecoder } else { Why::NoSound }
    }

    /// Only for a film that has speech.
    pub(super) fn voice(&self) -> Result<&'a VoiceTrack, Why> {
        match (&self.film.tracks.sound, &self.film.tracks.voice) {
            (None, _) => Err(self.why_no_sound()),
            (_, None) => Err(Why::NoListener),
            (_, Some(voice)) if voice.speech.is_empty() => Err(Why::NoVoice),
            (_, Some(voice)) => Ok(voice),
        }
    }

    /// A caption's words for a message: as they were read or, if they could not be, as the script has them.
    pub(super) fn words_of(&self, caption: Caption) -> String {
        let written = self.film.showing_of(caption.at).filter(|_| !caption.block.is_legible());
        quoted(written.map_or(&caption.block.text, |showing| &showing.written))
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
        let captions = self.film.captions.main.iter().zip(&self.film.flaws).enumerate();
        let has_cues =
            self.film.tracks.script_kind() == Some(ScriptKind::Subtitles) && !self.film.tracks.cues().is_empty();
        match self.text() {
            Err(why) => why.for_whole_film(),
            Ok(text) if text.is_weak && captions.len() == 0 => Why::WeakReader.for_whole_film(),
            Ok(_) if captions.len() == 0 && has_cues => Why::NoSubtitleDrawn.for_whole_film(),
            Ok(_) if captions.len() == 0 => Why::NoCaptions.for_whole_film(),
            Ok(text) => {
                self.as_far_as_read(text, captions.map(|(at, (block, flaws))| check(Caption { at, block, flaws })))
            }
        }
    }

    /// What a weak reader did not see may be there all the same.
    pub(super) fn as_far_as_read(&self, text: &TextTrack, checks: impl Iterator<Item = Check>) -> Vec<Check> {
        let mut checks: Vec<Check> = checks.collect();
        if text.is_weak {
            checks.retain(|check| matches!(check, Check::Fault(_)));
            checks.extend(Why::WeakReader.for_whole_film());
        }
        if let Some(start) = text.unread_from {
            checks.retain(|check| !matches!(check, Check::Fault(fault) if fault.span.end >= start));
            checks.push(Why::OutOfTime.during(Span::new(start, self.film.tracks.picture.end)));
        }
        checks
    }

    /// Joins what was `measured` of the subtitles with what a model `claimed` in the frames that it saw.
    pub(super) fn with_opinions(
        &self,
        measured: Vec<Check>,
        claimed: impl Fn(Judged<'a>) -> Option<Accusation>,
    ) -> Vec<Check> {
        if self.are_subtitles_separate() {
            return Why::SeparateTrack.for_whole_film();
        }
        let subtitled: Vec<Judged> = self.judged().filter(|own| !own.frame.subtitle.is_empty()).collect();
        let mut sightings =
            subtitled.iter().flat_map(|own| &own.observation.opinion).flat_map(|opinion| &opinion.sightings);
        let is_any_seen = sightings.any(|sighting| !sighting.text.is_empty() || self.are_subtitles_declared());
        let mut checks = measured;
        if is_any_seen && matches!(checks[..], [Check::Unknown(_, None)]) && self.film.captions.main.is_empty() {
            checks = vec![
                Check::Clean,
                Why::OnlySampled.during(Span::new(Time::ZERO, self.evidence.manifest.film.duration)),
            ];
        }
        let is_measured = |claim: &Accusation| {
            checks.iter().any(|check| matches!(check, Check::Fault(fault) if fault.span.meets(claim.span)))
        };
        let claims = subtitled.into_iter().filter(|_| is_any_seen).filter_map(claimed);
        let claims: Vec<Check> = claims.filter(|claim| !is_measured(claim)).map(Check::Fault).collect();
        lasting(checks.into_iter().chain(claims))
    }

    /// Whether the caption at `time` was read, and has the script's very words. That outranks what a model saw.
    pub(super) fn is_read_right_at(&self, time: Time) -> bool {
        let mut captions = self.film.captions.main.iter().zip(&self.film.flaws);
        captions.any(|(block, flaws)| block.span.contains(time) && flaws.words == crate::align::flaws::Words::Right)
    }
}

/// Someone else's words, for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&single_spaced(text), 80))
}

/// A length of time, for a message.
pub(super) fn seconds(time: Time) -> String {
    format!("{:.1}", time.seconds().abs())
}
