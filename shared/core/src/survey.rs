//! From a film's measurements and its words to the faults that take time, each of which then gets a frame.

use crate::manifest::Lapse;
use crate::rect::Rect;
use crate::rules::Rule;
use crate::scan::{Scan, TICK};
use crate::script::Script;
use crate::sound::Sound;
use crate::time::{Span, Time};
use crate::timeline::Timeline;

/// A script's last scene or cue often overhangs its film by some frames.
const OVERHANG: Time = Time::from_millis(750);
/// How long the voice must go on after the picture has ended.
const LEAST_OUTLASTING: Time = Time::from_millis(1000);

pub struct Survey<'a> {
    pub scan: &'a Scan,
    pub sound: Option<&'a Sound>,
    pub timeline: &'a Timeline,
    /// Not captions that were read from the picture.
    pub script: Option<&'a Script>,
    pub zone: Option<Rect>,
}

impl Survey<'_> {
    pub fn lapses(&self) -> Vec<Lapse> {
        let cues: Vec<Span> = self.timeline.cues.iter().map(|cue| cue.span()).collect();
        let blanks = self.scan.blanks(self.zone, &cues, self.script.is_some());
        let silences = self.sound.zip(self.script).map(|(sound, _)| sound.silences(self.timeline, self.end()));
        let all = [
            (Rule::BlankPicture, blanks),
            (Rule::FrozenPicture, self.freezes()),
            (Rule::VoiceMissing, silences.unwrap_or_default()),
            (Rule::FilmTruncated, self.lost_ending().into_iter().collect()),
        ];
        all.into_iter().flat_map(|(rule, spans)| spans.into_iter().map(move |span| Lapse { rule, span })).collect()
    }

    /// A player holds the last frame for as long as the sound goes on.
    fn end(&self) -> Time {
        self.sound.map_or(self.scan.end, |sound| sound.end().max(self.scan.end))
    }

    fn is_spoken_over(&self, span: Span) -> bool {
        let cued = self.timeline.cues_in(span).map(|cue| cue.span().overlap(span).millis()).sum::<i64>();
        let heard = self.sound.map(|sound| sound.share_heard(span) >= 0.4);
        // With cues, sound alone may be music over a closing still.
        if self.timeline.cues.is_empty() { heard == Some(true) } else { cued * 5 >= span.length().millis() * 2 }
    }

    fn freezes(&self) -> Vec<Span> {
        let mut stalls = self.scan.stalls(self.zone);
        // A new scene may hold the picture that the last one moved across.
        let scenes = self.script.iter().flat_map(|script| &script.scenes);
        stalls.retain(|stall| !scenes.clone().any(|scene| scene.start.distance(stall.start) <= TICK * 4));
        let after_picture = self.sound.map(|sound| Span::new(self.scan.end - TICK, sound.last_heard()));
        stalls
            .extend(after_picture.filter(|span| span.length() > LEAST_OUTLASTING && self.scan.ends_moving(self.zone)));
        stalls.retain(|span| self.is_spoken_over(*span));
        stalls
    }

    fn lost_ending(&self) -> Option<Span> {
        let (script, end) = (self.script?, self.end());
        let starts =
            || script.scenes.iter().map(|scene| scene.start).chain(self.timeline.cues.iter().map(|cue| cue.start));
        if starts().any(|start| start > self.scan.end + OVERHANG) && !self.scan.ends_moving(self.zone) {
            return Some(Span::new(self.scan.end - TICK, script.end()));
        }
        // A last subtitle may be left to linger after the voice has finished.
        let has_finished =
            self.sound.is_some_and(|sound| sound.last_heard() + TICK * 4 <= end) && starts().all(|start| start < end);
        let allowed = if has_finished { OVERHANG * 4 } else { OVERHANG };
        (script.end() - end > allowed).then(|| Span::new(self.scan.end - TICK, script.end()))
    }
}
