//! What the rules see, and what they report.

use super::Rule;
use crate::manifest::{Frame, Manifest};
use crate::observation::{Observation, Outcome, Reading};
use crate::policy::{Policy, Subtitles};
use crate::rect::Rect;
use crate::repeats::RepeatPass;
use crate::subtitle::{self, Drawn};
use crate::time::{Span, Time};
use crate::verdict::Basis;
use crate::words::{shortened, single_spaced};
use std::fmt::Display;

/// All that is known about a film once its frames are judged.
pub struct Evidence<'a> {
    pub manifest: &'a Manifest,
    /// One for each of the manifest's frames, in the same order.
    pub outcomes: &'a [Outcome],
    pub repeats: &'a RepeatPass,
    pub policy: &'a Policy,
}

/// A frame that was judged.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    pub index: usize,
    pub frame: &'a Frame,
    pub observation: &'a Observation,
    zone: Option<Rect>,
}

impl<'a> Seen<'a> {
    /// The accusation, if a model claimed this fault in the frame's subtitle.
    pub fn claim(self, rule: Rule, message: String) -> Option<Accusation> {
        Some(Accusation::of_subtitle(self, None, message).by_opinion(self.observation.claim_held(rule)?))
    }

    /// What a reader read, if what it missed can be taken as absent.
    pub fn reading(self) -> Option<&'a Reading> {
        self.observation.text.as_ref().filter(|reading| !reading.weak)
    }

    /// The lines that draw this frame's cue.
    pub fn drawn(self) -> Option<Drawn<'a>> {
        subtitle::locate(&self.observation.text.as_ref()?.lines, &self.frame.subtitle, self.zone)
    }

    /// Whether the frame is far enough inside its cue for any fade to be over.
    pub(crate) fn is_well_inside_cue(self) -> bool {
        self.frame.cue.is_some_and(|cue| cue.depth(self.frame.shown_at) >= Time::from_millis(150))
    }
}

impl<'a> Evidence<'a> {
    pub(super) fn judged(&self) -> impl Iterator<Item = Seen<'a>> + use<'a> {
        let (frames, zone) = (self.manifest.frames.iter().zip(self.outcomes).enumerate(), self.manifest.subtitle_zone);
        frames.filter_map(move |(index, (frame, outcome))| {
            Some(Seen { index, frame, observation: outcome.observation()?, zone })
        })
    }

    pub(super) fn subtitled(&self) -> impl Iterator<Item = Seen<'a>> + use<'a> {
        self.judged().filter(|seen| !seen.frame.subtitle.is_empty())
    }

    /// Where subtitles are drawn. Those that change only at cuts are not seen to come and go, but have been read.
    pub(super) fn subtitle_zone(&self) -> Option<Rect> {
        let read = || self.subtitled().filter_map(Seen::drawn).take(5).map(|drawn| drawn.area).reduce(Rect::union);
        self.manifest.subtitle_zone.or_else(read)
    }

    pub(super) fn say(&self, english: &str, values: &[&dyn Display]) -> String {
        self.policy.language.say(english, values)
    }

    /// `scene 5` for `scene-5` and `5`; any other id as its author wrote it.
    pub(super) fn scene_name(&self, id: &str) -> String {
        let number = id.trim_start_matches("scene").trim_start_matches(['-', '_', ' ']).parse::<u32>();
        self.say("scene {0}", &[&number.map_or_else(|_| quoted(id), |number| number.to_string())])
    }

    pub(super) fn not_checked(&self, reason: &str) -> Report {
        Report { accusations: Vec::new(), abstentions: vec![(self.say(reason, &[]), Vec::new())] }
    }

    /// Why there are no words to hold the picture against.
    pub(super) fn why_no_script(&self) -> Option<&'static str> {
        self.manifest.script.is_none().then_some("there is no script")
    }

    /// Runs a rule about the subtitle on each frame that has one, unless no subtitle can be seen in this film.
    pub(super) fn check_subtitles(&self, accuse: impl Fn(Seen<'a>) -> Option<Accusation>) -> Report {
        let declared = self.policy.renderer.subtitles;
        let is_track = self.manifest.script.as_ref().is_some_and(|script| script.is_track);
        let is_shown = |seen: Seen| {
            seen.drawn().is_some()
                || seen
                    .observation
                    .opinion
                    .iter()
                    .flat_map(|opinion| &opinion.sightings)
                    .any(|sighting| !sighting.text.is_empty())
        };
        // Other words that come and go with nearly every cue are subtitles too, unless they are a slide's own.
        let keeps_time = |seen: &Seen| seen.frame.lettering.is_some() && !seen.frame.is_graphic && seen.zone.is_some();
        let has_boxes = |seen: Seen| seen.reading().is_some_and(|reading| reading.has_boxes);
        let is_drawn = || {
            self.subtitled().any(|seen| is_shown(seen) || has_boxes(seen))
                || self.subtitled().filter(keeps_time).count() * 5 >= self.subtitled().count() * 4
        };
        let reason = if declared == Some(Subtitles::Separate) || (is_track && declared.is_none()) {
            "the subtitles are a separate track"
        } else if self.manifest.frames.iter().all(|frame| frame.subtitle.is_empty()) {
            if self.manifest.script.is_some() {
                "the script has no subtitles"
            } else {
                "there is no script, and no captions were read"
            }
        } else if self.judged().all(|seen| seen.observation.text.is_none() && seen.observation.opinion.is_none()) {
            "the judge read no text"
        } else if declared.is_none() && !is_drawn() {
            "no subtitle is drawn anywhere in the film"
        } else {
            return Report::lasting(self, self.subtitled().filter_map(accuse));
        };
        self.not_checked(reason)
    }

    /// An accusation for each of the film's lapses under `rule`, citing the frames inside it.
    pub(super) fn lapses(&self, rule: Rule, message: impl Fn(Span) -> String) -> Report {
        let accuse = |span: Span| {
            let frames = self.manifest.frames_for(span);
            let accusation =
                Accusation { span, frames, area: None, message: message(span), basis: Basis::Measured, sure: true };
            Some(accusation).filter(|accusation| !accusation.frames.is_empty())
        };
        let lapses = self.manifest.lapses.iter().filter(|lapse| lapse.rule == rule);
        Report { accusations: lapses.filter_map(|lapse| accuse(lapse.span)).collect(), abstentions: Vec::new() }
    }
}

/// What a rule found, and what it could not tell.
#[derive(Default)]
pub(crate) struct Report {
    pub accusations: Vec<Accusation>,
    /// Each with the frames that it is about, or none for the whole film.
    pub abstentions: Vec<(String, Vec<usize>)>,
}

impl Report {
    /// From accusations of single frames, in order. One that goes on through a scene's next frame is reported once.
    fn lasting(evidence: &Evidence, accusations: impl IntoIterator<Item = Accusation>) -> Report {
        let frames = &evidence.manifest.frames;
        let mut joined: Vec<Accusation> = Vec::new();
        for next in accusations {
            let index = next.frames[0];
            let runs_on = |open: &Accusation| {
                open.frames.last().is_some_and(|&last| last + 1 == index && frames[last].scene == frames[index].scene)
            };
            match joined.last_mut() {
                Some(open) if open.sure == next.sure && runs_on(open) => {
                    open.span = open.span.union(next.span);
                    open.frames.push(index);
                }
                _ => joined.push(next),
            }
        }
        Report { accusations: joined, abstentions: Vec::new() }
    }
}

pub(crate) struct Accusation {
    pub span: Span,
    /// Indexes into the manifest's frames.
    pub frames: Vec<usize>,
    pub area: Option<Rect>,
    pub message: String,
    pub basis: Basis,
    /// Otherwise it is a note, and costs nothing.
    pub sure: bool,
}

impl Accusation {
    /// Only a model says so. `held` is whether it said so again on a second look.
    pub(super) fn by_opinion(self, held: bool) -> Accusation {
        Accusation { basis: Basis::Opinion, sure: held, ..self }
    }

    /// A measured fault in one frame's subtitle.
    pub(super) fn of_subtitle(seen: Seen, area: Option<Rect>, message: String) -> Accusation {
        let span = seen.frame.subtitle_span();
        Accusation { span, frames: vec![seen.index], area, message, basis: Basis::Measured, sure: true }
    }
}

/// Someone else's words, for a message.
pub(super) fn quoted(text: &str) -> String {
    format!("“{}”", shortened(&single_spaced(text), 80))
}

/// A length of time, for a message.
pub(super) fn seconds(span: Span) -> String {
    format!("{:.1}", span.length().seconds())
}
