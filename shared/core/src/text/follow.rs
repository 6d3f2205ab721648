//! Follows the text of a film as it is decoded.
//!
//! A line is read once, and then known by its strokes until they go. The reader looks again where a line has gone or
//! lettering has come, at every cut, and every two seconds wherever the picture has changed.

use super::live::Live;
use super::seams;
use super::strokes::Strokes;
use super::{Eyes, Line, TextTrack};
use crate::picture::grey::{Grey, sketch_factor};
use crate::picture::rect::Rect;
use crate::picture::yuv::Yuv;
use crate::time::Time;
use crate::words::{letters, likeness};
use std::collections::VecDeque;
use std::sync::Arc;

/// Text is looked for with the frame's long side at this many pixels: subtitles are then about 20 high.
const DETECTION_SIDE: f32 = 640.0;
const LONGEST_BETWEEN_SURVEYS: Time = Time::from_millis(2000);
/// A transition is a run of jumps, and one look in this time is enough for it.
const SHORTEST_BETWEEN_SURVEYS: Time = Time::from_millis(400);
/// Lines that are read in one look. A paragraph has up to 17, and a screen recording a hundred.
const MOST_LINES_A_LOOK: usize = 20;
/// Footage that looks like lettering and is none is looked at ever less often, down to once in this time.
const LONGEST_REST: Time = Time::from_millis(800);
/// A line that can still be found in a cross-fade is gone this much later.
const REST_OF_TRANSITION: Time = Time::from_millis(600);
/// Levels by which a pixel of the sketch must change for its row to be surveyed again.
const CHANGED: u8 = 12;

/// One tick of a film.
#[derive(Clone)]
pub struct Glimpse {
    pub time: Time,
    pub frame: Arc<Yuv>,
    pub sketch: Arc<Grey>,
    /// Where the scan saw lettering come to rest.
    pub appeared: Option<Rect>,
    /// Whether the picture may be another shot's.
    pub jumped: bool,
}

pub struct Follower<'a> {
    eyes: &'a dyn Eyes,
    /// Oldest first.
    live: Vec<Live>,
    ended: Vec<Line>,
    /// The frames since the last survey, in which a line that is found late may already stand.
    recent: VecDeque<Glimpse>,
    last_survey: Option<Glimpse>,
    has_jumped: bool,
    /// Where lettering came that has not been looked at.
    hinted: Option<Rect>,
    resting_until: Time,
    rest: Time,
    /// Whether a line was read in the present frame.
    has_read: bool,
}

impl<'a> Follower<'a> {
    pub fn new(eyes: &'a dyn Eyes) -> Follower<'a> {
        Follower {
            eyes,
            live: Vec::new(),
            ended: Vec::new(),
            recent: VecDeque::new(),
            last_survey: None,
            has_jumped: false,
            hinted: None,
            resting_until: Time::ZERO,
            rest: Time::ZERO,
            has_read: false,
        }
    }

    /// Takes the next tick, and says whether its frame is the proof of any line.
    pub fn see(&mut self, glimpse: Glimpse) -> Result<bool, String> {
        self.has_read = false;
        self.follow_lines(&glimpse);
        self.end_phantoms(&glimpse)?;
        self.note_hints(&glimpse);
        if let Some(rows) = self.rows_to_look_at(&glimpse) {
            self.look(&glimpse, rows)?;
            self.rest =
                if self.has_read { Time::ZERO } else { (self.rest * 2).clamp(Time::from_millis(200), LONGEST_REST) };
            self.resting_until = glimpse.time + self.rest;
        }
        self.recent.retain(|earlier| glimpse.time - earlier.time <= LONGEST_BETWEEN_SURVEYS);
        self.recent.push_back(glimpse);
        Ok(self.has_read)
    }

    pub fn finish(mut self, end: Time) -> TextTrack {
        self.ended.extend(self.live.into_iter().map(|live| live.finish(end)));
        self.ended.retain(|line| line.span.length() > Time::ZERO);
        self.ended.sort_by_key(|line| (line.span.start, line.area.y));
        TextTrack { lines: seams::corrected(self.ended), ..TextTrack::default() }
    }

    fn follow_lines(&mut self, glimpse: &Glimpse) {
        for at in (0..self.live.len()).rev() {
            let (live, covers) = with_covers(&mut self.live, at);
            live.follow(glimpse, &covers);
        }
    }

    /// Reads each line that was given new strokes, once any transition is over, and ends it if its words have gone.
    fn end_phantoms(&mut self, glimpse: &Glimpse) -> Result<(), String> {
        for at in (0..self.live.len()).rev() {
            let live = &mut self.live[at];
            let is_due = |since: &mut Time| glimpse.time - *since >= REST_OF_TRANSITION && live.lost_at.is_none();
            let Some(since) = live.restroked_at.take_if(is_due) else { continue };
            let reading = self.eyes.read(&glimpse.frame, live.line.area)?;
            if likeness(&letters(&reading.text), &letters(&live.line.reading.text)) < 0.5 {
                live.lost_at = Some(since);
                self.ended.push(self.live.remove(at).finish(since));
            }
        }
        Ok(())
    }

    fn note_hints(&mut self, glimpse: &Glimpse) {
        self.has_jumped |= glimpse.jumped;
        let Some(area) = glimpse.appeared else { return };
        // A karaoke highlight changes a line that is known.
        let firm = self.live.iter().filter(|live| live.lost_at.is_none());
        let known: f32 = firm.map(|live| area.share_in(live.line.area.grown(live.line.area.height / 4, 4))).sum();
        if known < 0.8 {
            self.hinted = Some(self.hinted.map_or(area, |earlier| earlier.union(area)));
        }
    }

    fn rows_to_look_at(&mut self, glimpse: &Glimpse) -> Option<Rect> {
        let bounds = glimpse.frame.bounds();
        let missed = self.live.iter().filter(|live| live.is_missed() || live.has_faded_in);
        let mut wanted: Vec<Rect> = missed.map(|live| live.line.area).collect();
        if !wanted.is_empty() || glimpse.time >= self.resting_until {
            wanted.extend(self.hinted.take());
        }
        let wait = if self.has_jumped { SHORTEST_BETWEEN_SURVEYS } else { LONGEST_BETWEEN_SURVEYS };
        if self.last_survey.as_ref().is_none_or(|last| glimpse.time - last.time >= wait) {
            let last = self.last_survey.replace(glimpse.clone());
            wanted.extend(last.map_or(Some(bounds), |last| changed_rows(&last.sketch, glimpse)));
            self.has_jumped = false;
        }
        // The detector needs some ground around a line.
        let margin = bounds.width.max(bounds.height) / 32;
        Some(wanted.into_iter().reduce(Rect::union)?.grown(bounds.width, margin).intersection(bounds))
    }

    fn look(&mut self, glimpse: &Glimpse, rows: Rect) -> Result<(), String> {
        let (rows, mut areas) = self.find_all(glimpse, rows)?;
        areas.retain(|&area| !self.is_known(area));
        let mut areas = joined_along_rows(areas);
        // The subtitle is among the tallest lines, or where one has just gone.
        let replaces = |area: &Rect| self.live.iter().any(|live| live.is_missed() && live.line.area.touches(*area));
        areas.sort_by_key(|area| std::cmp::Reverse((replaces(area), area.height)));
        for (rank, area) in areas.into_iter().enumerate() {
            let reading = (rank < MOST_LINES_A_LOOK).then(|| self.eyes.read(&glimpse.frame, area)).transpose()?;
            self.take_in(Live::new(glimpse, area, reading), glimpse);
        }
        for at in (0..self.live.len()).rev() {
            let was_sought = self.live[at].line.area.share_in(rows) >= 0.9;
            let (live, covers) = with_covers(&mut self.live, at);
            if live.has_faded_in && was_sought && live.lost_at.is_none() {
                live.stop_awaiting_fade(glimpse);
            }
            if live.lost_at.is_some() && live.strokes.stays_beneath(&glimpse.frame, &covers) {
                live.lost_at = None;
            } else if live.lost_at.is_some() && was_sought {
                self.ended.push(self.live.remove(at).finish(glimpse.time));
            }
        }
        Ok(())
    }

    /// The lines in `rows`. Where a new one is at their edge, a paragraph may go on beyond, so the whole frame is searched.
    fn find_all(&self, glimpse: &Glimpse, rows: Rect) -> Result<(Rect, Vec<Rect>), String> {
        let bounds = glimpse.frame.bounds();
        let scale = (DETECTION_SIDE / bounds.width.max(bounds.height) as f32).min(1.0);
        let mut areas = self.eyes.find(&glimpse.frame, rows, scale)?;
        let is_at_edge = |area: &Rect| {
            let is_at_top = rows.y > 0 && area.y <= rows.y;
            is_at_top || (rows.bottom() < bounds.bottom() && area.bottom() >= rows.bottom())
        };
        let is_part_of_known =
            |area: &Rect| self.live.iter().any(|live| area.share_in(live.line.area) >= 0.6 && live.lost_at.is_none());
        if areas.iter().any(|area| is_at_edge(area) && !is_part_of_known(area)) {
            return Ok((bounds, self.eyes.find(&glimpse.frame, bounds, scale)?));
        }
        areas.retain(|area| !is_at_edge(area));
        Ok((rows, areas))
    }

    /// Whether `area` holds only lines that stand as they were read. The detector may cut a row otherwise each time.
    fn is_known(&self, area: Rect) -> bool {
        let firm = self.live.iter().filter(|live| live.lost_at.is_none() && !live.has_faded_in);
        let level =
            firm.map(|live| live.line.area).filter(|own| own.is_level_with(area) && own.is_as_tall_as(area, 1.5));
        let known: i32 = level.map(|own| own.intersection(area).width).sum();
        known > 0 && area.width - known <= area.height / 2
    }

    fn take_in(&mut self, mut found: Live, glimpse: &Glimpse) {
        if let Some(faint) = self.live.iter_mut().find(|live| live.has_become(&found)) {
            faint.take_over(found);
            self.has_read = true;
            return;
        }
        let is_same = |live: &Live| live.is_same_as(&found, glimpse);
        let nearest = |&at: &usize| (self.live[at].line.area.centre().1 - found.line.area.centre().1).abs();
        if let Some(at) = (0..self.live.len()).filter(|&at| is_same(&self.live[at])).min_by_key(nearest) {
            self.live[at].refresh(found, glimpse);
            self.has_read |= self.live[at].line.read_at == glimpse.time && !self.live[at].moves();
            return;
        }
        // The rest of a line may be too faint to be found, once the picture behind it has changed.
        if let Some(whole) = self
            .live
            .iter_mut()
            .find(|live| live.contains(&found, glimpse) && (live.lost_at.is_none() || glimpse.jumped))
        {
            if whole.lost_at.is_some() {
                whole.stay(glimpse);
            }
            return;
        }
        self.has_read |= found.line.reading.weight() > 1 || found.line.area.width >= found.line.area.height * 3;
        if let Some(shorter) = self.live.iter_mut().find(|live| live.grows_into(&found)) {
            shorter.take_over(found);
            return;
        }
        let replaced =
            self.live.iter().filter(|live| live.lost_at.is_some() && live.line.area.touches(found.line.area));
        found.restlessness = replaced.map(|live| live.restlessness_passed_on(glimpse.time)).min().unwrap_or(0);
        found.trace_back(self.recent.iter().rev(), glimpse);
        match self.live.iter_mut().find(|live| live.is_twin_of(&found, glimpse.time)) {
            Some(twin) if found.line.reading.confidence > twin.line.reading.confidence => twin.take_over(found),
            Some(twin) => twin.stay(glimpse),
            None => self.live.push(found),
        }
    }
}

/// A line, and the strokes of those that have come over it since it came.
fn with_covers(lines: &mut [Live], at: usize) -> (&mut Live, Vec<&Strokes>) {
    let (earlier, later) = lines.split_at_mut(at + 1);
    let own = &mut earlier[at];
    let is_over = |other: &&Live| {
        other.lost_at.is_none() && other.line.span.start > own.line.span.start && other.line.area.touches(own.line.area)
    };
    let covers = later.iter().filter(is_over).map(|other| &other.strokes).collect();
    (own, covers)
}

/// The rows of the frame from the first that has changed to the last.
fn changed_rows(before: &Grey, now: &Glimpse) -> Option<Rect> {
    let has_changed = |&y: &usize| {
        before.row(y).iter().zip(now.sketch.row(y)).filter(|(a, b)| a.abs_diff(**b) > CHANGED).count() >= 3
    };
    let (first, last) = ((0..before.height).find(has_changed)?, (0..before.height).rfind(has_changed)?);
    let rows = Rect::from_edges(0, first as i32, before.width as i32, last as i32 + 1);
    Some(rows.scaled(sketch_factor(now.frame.width, now.frame.height) as f32))
}

/// The detector gives large or widely spaced words a box each.
fn joined_along_rows(mut areas: Vec<Rect>) -> Vec<Rect> {
    areas.sort_by_key(|area| area.x);
    let mut rows: Vec<Rect> = Vec::new();
    for area in areas {
        let leads_to_it = |row: &&mut Rect| {
            let is_in_line =
                (row.centre().1 - area.centre().1).abs() * 4 <= area.height && row.is_as_tall_as(area, 1.5);
            is_in_line && (-area.height..area.height * 2 / 3).contains(&(area.x - row.right()))
        };
        match rows.iter_mut().find(leads_to_it) {
            Some(row) => *row = row.union(area),
            None => rows.push(area),
        }
    }
    rows
}
