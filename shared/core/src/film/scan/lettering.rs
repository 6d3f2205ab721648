//! What the comings and goings of lettering say about a film's subtitles.

use super::{Scan, TICK, Tick};
use crate::picture::rect::Rect;
use crate::share::{MOST, share};
use crate::time::{MOMENT, Span, Time};

/// The most that subtitles are taken to be drawn early or late, in ticks.
const LARGEST_DELAY: i64 = 20;
/// Without cues, this many changes in the same rows make a place for captions.
const LEAST_CHANGES: usize = 4;

impl Scan {
    /// The ticks of `span` that no transition touches.
    fn at_rest(&self, span: Span) -> impl Iterator<Item = &Tick> {
        self.ticks_in(span)
            .iter()
            .filter(|tick| self.shots[self.shot_at(tick.time)].clear.depth(tick.time) > Time::ZERO)
    }

    /// A zoom that moves in steps looks like lettering, but over far more rows than a subtitle has.
    fn could_be_caption(&self, area: Rect) -> bool {
        area.height * 5 <= self.bounds.height && area.width >= area.height * 2
    }

    /// Lettering that came or left, at the pace of speech at most. A zoom that moves in steps looks like lettering at
    /// nearly every tick, and would outvote the captions.
    fn changes_in(&self, shot: Span) -> Vec<Rect> {
        let changes = self.at_rest(shot).flat_map(|tick| [tick.appeared, tick.vanished]).flatten();
        let mut lines: Vec<Rect> = changes.filter(|area| self.could_be_caption(*area)).collect();
        // Captions are wider than high, and far more so than a patch of texture.
        lines.sort_by_key(|area| std::cmp::Reverse(area.width * 10 / area.height.max(1)));
        lines.truncate(4 + (shot.length().seconds() * 1.5) as usize);
        lines
    }

    /// Where subtitles are drawn: the rows in which lettering most often comes and goes as `cues` do,
    /// or, without cues, at any time.
    pub(super) fn subtitle_zone(&self, cues: &[Span]) -> Option<Rect> {
        let around = |time: Time| self.at_rest(Span::new(time - TICK, time + TICK * 3));
        let arrivals = cues.iter().flat_map(|cue| around(cue.start).filter_map(|tick| tick.appeared));
        let departures = cues.iter().flat_map(|cue| around(cue.end).filter_map(|tick| tick.vanished));
        let changes: Vec<Rect> = match cues {
            [] => self.shots.iter().flat_map(|shot| self.changes_in(shot.span)).collect(),
            _ => arrivals.chain(departures).collect(),
        };
        let mut votes = vec![0usize; self.bounds.height as usize];
        changes.iter().flat_map(|area| area.intersection(self.bounds).rows()).for_each(|row| votes[row] += 1);
        let (row, &most) = votes.iter().enumerate().max_by_key(|(_, votes)| **votes)?;
        let enough = if cues.is_empty() { LEAST_CHANGES } else { cues.len().div_ceil(2) };
        let mut in_zone: Vec<Rect> = changes.into_iter().filter(|area| area.rows().contains(&row)).collect();
        // Words that only ever stand on a flat ground are the film's design, and not captions.
        let is_over_picture =
            |tick: &&Tick| !tick.is_graphic() && tick.appeared.is_some_and(|area| area.rows().contains(&row));
        if cues.is_empty() && self.ticks.iter().filter(is_over_picture).count() < 2 {
            return None;
        }
        // A change of picture that falls on a cue's start is far taller than any subtitle.
        in_zone.sort_by_key(|area| area.height);
        let usual = in_zone.get(in_zone.len() / 2)?.height;
        in_zone
            .into_iter()
            .filter(|area| area.height <= usual * 3)
            .reduce(Rect::union)
            .filter(|_| most >= enough)
            .map(|zone| zone.intersection(self.bounds))
    }

    /// How much later than the script says its cues are drawn, where that is plain.
    pub(super) fn subtitle_delay(&self, cues: &[Span]) -> Time {
        let matches = |delay: Time| {
            let has = |edge: Time, change: fn(&Tick) -> Option<Rect>| {
                self.at_rest(Span::new(edge + delay - TICK / 2, edge + delay + TICK * 3 / 2))
                    .any(|tick| change(tick).is_some())
            };
            let edges =
                cues.iter().map(|cue| [has(cue.start, |tick| tick.appeared), has(cue.end, |tick| tick.vanished)]);
            edges.flatten().filter(|&found| found).count()
        };
        let tried =
            (-LARGEST_DELAY * 2..=LARGEST_DELAY * 2).map(|halves| (matches(TICK * halves / 2), TICK * halves / 2));
        let tried: Vec<(usize, Time)> = tried.collect();
        let most = tried.iter().map(|(found, _)| *found).max().unwrap_or(0);
        let best: Vec<Time> = tried.iter().filter(|(found, _)| *found == most).map(|(_, delay)| *delay).collect();
        let edges = cues.len() * 2;
        let is_plain = most >= LEAST_CHANGES && share(most, edges) >= MOST && share(matches(Time::ZERO), most) < MOST;
        if is_plain { best[best.len() / 2] } else { Time::ZERO }
    }

    /// Where lettering came as `cue` began or left as it ended.
    pub fn lettering_of(&self, cue: Span) -> Option<Rect> {
        // The neighbouring cues' own lettering leaves at this one's start, and comes at its end.
        let margin = MOMENT.min(cue.length() / 2);
        let arrivals = self
            .at_rest(Span::new(cue.start - TICK, cue.end - margin))
            .filter_map(|tick| Some((tick.time.distance(cue.start), tick.appeared?)));
        let departures = self
            .at_rest(Span::new(cue.start + margin, cue.end + MOMENT))
            .filter_map(|tick| Some((tick.time.distance(cue.end), tick.vanished?)));
        let changes: Vec<(Time, Rect)> =
            arrivals.chain(departures).filter(|(_, area)| self.could_be_caption(*area)).collect();
        changes.iter().filter(|(distance, _)| *distance <= MOMENT).map(|(_, area)| *area).max_by_key(|area| area.width)
    }

    /// Whether lettering came or left, or the picture moved, between two instants.
    pub(crate) fn changed_during(&self, span: Span) -> bool {
        let ticks = self.ticks_in(Span::new(span.start + Time::from_millis(1), span.end + Time::from_millis(1)));
        let moved = ticks.first().zip(ticks.last()).is_some_and(|(a, b)| a.thumbnail.step(&b.thumbnail) > 1.0);
        moved || ticks.iter().any(|tick| tick.appeared.or(tick.vanished).is_some())
    }
}
