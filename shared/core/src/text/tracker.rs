//! Tracks the text of a film as it is decoded.
//!
//! A line is found once, and then known by its strokes until they go. The OCR looks again where a line has gone or
//! lettering has come, at every cut, and every two seconds wherever the picture has changed. While its allowance is
//! spent, it looks only for what takes the place of a steady line, and reads other lines once they stand still.

use super::active_line::ActiveLine;
use super::allowance::Allowance;
use super::appearance::Side;
use super::merging::{self, Sighting, is_same_line};
use super::strokes::Strokes;
use super::{Ocr, TextTrack, sliced_lines};
use crate::picture::grey::{Grey, sketch_factor};
use crate::picture::rect::Rect;
use crate::picture::yuv::Yuv;
use crate::share::{HALF, MOST, NEARLY_ALL};
use crate::time::{MOMENT, SECOND, Time};
use std::cmp::Reverse;
use std::sync::Arc;

/// Text is looked for with the frame's long side at this many pixels: subtitles are then about 20 high.
const DETECTION_SIDE: f32 = 640.0;
const LONGEST_BETWEEN_SURVEYS: Time = Time::from_millis(2000);
/// Lines that are read in one look. A paragraph has up to 17, and a screen recording a hundred.
const MOST_LINES_A_LOOK: usize = 20;
/// The same when the allowance is spent: those of a caption.
const LINES_OF_A_CAPTION: usize = 3;
/// Three ticks. Text that never stays so long is no caption.
const SHORTEST_STAY: Time = Time::from_millis(250);
/// Levels by which a pixel must differ to have changed. Compression moves it by less.
pub(super) const CHANGED: u8 = 12;

/// The frame of one tick, and what the scan saw in it.
#[derive(Clone)]
pub struct TickFrame {
    pub time: Time,
    pub frame: Arc<Yuv>,
    pub sketch: Arc<Grey>,
    /// Where the scan saw lettering come to rest.
    pub appeared: Option<Rect>,
    /// Whether the picture may be another shot's.
    pub jumped: bool,
}

pub struct Tracker<'a> {
    ocr: Allowance<'a>,
    /// Oldest first.
    active: Vec<ActiveLine>,
    ended: Vec<Sighting>,
    /// The frames in which a line that is found late may already stand.
    recent: Vec<TickFrame>,
    last_survey: Option<TickFrame>,
    has_jumped: bool,
    /// Where lettering came that has not been looked at.
    hinted: Option<Rect>,
    /// Footage that looks like lettering and is none is looked at ever less often.
    rest: Time,
    resting_until: Time,
}

impl<'a> Tracker<'a> {
    pub fn new(ocr: &'a dyn Ocr) -> Tracker<'a> {
        Tracker {
            ocr: Allowance::new(ocr),
            active: Vec::new(),
            ended: Vec::new(),
            recent: Vec::new(),
            last_survey: None,
            has_jumped: false,
            hinted: None,
            rest: Time::ZERO,
            resting_until: Time::ZERO,
        }
    }

    /// Takes the next tick, and says whether new text was read in its frame.
    pub fn see(&mut self, tick: TickFrame) -> Result<bool, String> {
        self.ocr.renew(tick.time);
        for at in (0..self.active.len()).rev() {
            let (line, covers) = with_covers(&mut self.active, at);
            line.follow(&tick, &covers);
        }
        self.note_hints(&tick);
        self.recent.retain(|earlier| tick.time - earlier.time <= LONGEST_BETWEEN_SURVEYS);
        let mut has_new_text = false;
        if let Some(rows) = self.rows_to_look_at(&tick) {
            has_new_text = self.look(&tick, rows)?;
            self.rest = if has_new_text { Time::ZERO } else { (self.rest + MOMENT / 2).min(SECOND - MOMENT) };
            self.resting_until = tick.time + self.rest;
        }
        has_new_text |= self.read_what_was_put_off(&tick)?;
        self.recent.push(tick);
        Ok(has_new_text)
    }

    /// Says whether it read any. A screen of small print waits for the allowance, and a slide does not.
    fn read_what_was_put_off(&mut self, tick: &TickFrame) -> Result<bool, String> {
        let is_screen = self.active.iter().filter(|active| active.is_firm()).count() > MOST_LINES_A_LOOK;
        let is_due = |active: &&mut ActiveLine| {
            active.is_put_off && active.is_firm() && active.stood_for(tick.time) >= SECOND / 2
        };
        let mut has_read = false;
        for active in self.active.iter_mut().filter(is_due) {
            if !is_screen || !self.ocr.is_spent() {
                active.read_now(&self.ocr, tick, &self.recent)?;
                has_read = true;
            }
        }
        Ok(has_read)
    }

    pub fn finish(mut self, end: Time) -> Result<TextTrack, String> {
        while !self.active.is_empty() {
            self.end(self.active.len() - 1, end)?;
        }
        Ok(TextTrack { lines: merging::lines_of(self.ended), ..TextTrack::default() })
    }

    fn end(&mut self, at: usize, now: Time) -> Result<(), String> {
        self.ended.push(self.active.remove(at).finish(now, &self.ocr)?);
        Ok(())
    }

    fn firm_areas(&self) -> impl Iterator<Item = Rect> {
        self.active.iter().filter(|active| active.is_firm() && !active.has_faded_in).map(|active| active.line.area)
    }

    fn note_hints(&mut self, tick: &TickFrame) {
        self.has_jumped |= tick.jumped;
        let Some(area) = tick.appeared else { return };
        // A karaoke highlight changes a line that is known.
        let known: f32 = self.firm_areas().map(|line| area.share_in(line.grown(line.height / 4, 4))).sum();
        if known < NEARLY_ALL {
            self.hinted = Some(self.hinted.map_or(area, |earlier| earlier.union(area)));
        }
    }

    fn rows_to_look_at(&mut self, tick: &TickFrame) -> Option<Rect> {
        let bounds = tick.frame.bounds();
        let changed = self.active.iter().filter(|active| active.is_missed() || active.has_faded_in);
        let is_spent = self.ocr.is_spent();
        let changed = changed.filter(|active| !is_spent || active.could_be_a_caption(tick.time));
        let mut wanted: Vec<Rect> = changed.map(|active| active.line.area).collect();
        if !is_spent && (!wanted.is_empty() || tick.time >= self.resting_until) {
            wanted.extend(self.hinted.take());
        }
        // A transition is a run of jumps, and needs no look at each.
        let wait = match (self.has_jumped, is_spent) {
            (true, false) => MOMENT,
            (true, true) => SECOND,
            (false, _) => LONGEST_BETWEEN_SURVEYS,
        };
        if self.last_survey.as_ref().is_none_or(|last| tick.time - last.time > wait) {
            let last = self.last_survey.replace(tick.clone());
            wanted.extend(last.map_or(Some(bounds), |last| changed_rows(&last.sketch, tick)));
            self.has_jumped = false;
        }
        // The detector needs some ground around a line, and large type may have another line well above or below.
        let margin = bounds.width.max(bounds.height) / 32;
        let with_ground = |area: Rect| area.grown(bounds.width, area.height.clamp(margin, 3 * margin));
        Some(wanted.into_iter().map(with_ground).reduce(Rect::union)?.intersection(bounds))
    }

    /// Says whether it read any new text.
    fn look(&mut self, tick: &TickFrame, rows: Rect) -> Result<bool, String> {
        let (rows, mut areas) = self.find_all(tick, rows)?;
        let sliced = [Side::Top, Side::Bottom].into_iter().filter_map(|side| sliced_lines::at_edge(&tick.frame, side));
        let is_unfound = |line: &Rect| line.touches(rows) && areas.iter().all(|area| line.share_in(*area) < HALF);
        let sliced: Vec<Rect> = sliced.filter(is_unfound).collect();
        areas.extend(sliced);
        areas.retain(|&area| !self.is_known(area));
        let mut areas = joined_along_rows(areas);
        // The subtitle is among the tallest lines, or where one has just gone.
        let replaces =
            |area: Rect| self.active.iter().any(|active| active.is_missed() && active.line.area.touches(area));
        areas.sort_by_key(|&area| Reverse((replaces(area), area.height)));
        let mut has_new_text = false;
        for (rank, area) in areas.into_iter().enumerate() {
            let found = self.line_at(area, rank, tick)?;
            let is_old = found.has_old_reading;
            has_new_text |= self.take_in(found, tick)? && !is_old;
        }
        for at in (0..self.active.len()).rev() {
            let (line, covers) = with_covers(&mut self.active, at);
            let was_sought = line.line.area.share_in(rows) >= MOST;
            line.has_faded_in &= !was_sought;
            if !line.is_firm() && line.strokes.stays_beneath(&tick.frame, &covers) {
                line.lost_at = None;
            } else if !line.is_firm() && was_sought {
                self.end(at, tick.time)?;
            }
        }
        Ok(has_new_text)
    }

    /// `rank` is its place among the lines of one look, the likeliest caption first.
    fn line_at(&self, area: Rect, rank: usize, tick: &TickFrame) -> Result<ActiveLine, String> {
        if let Some(moved) = self.active.iter().rev().find_map(|active| active.moved_to(area, tick, &self.recent)) {
            return Ok(moved);
        }
        let is_wanted = rank < MOST_LINES_A_LOOK;
        let is_put_off = is_wanted && rank >= LINES_OF_A_CAPTION && self.ocr.is_spent();
        let reading = (is_wanted && !is_put_off).then(|| self.ocr.read(&tick.frame, area)).transpose()?;
        let mut line = ActiveLine::new(tick, area, reading, &self.recent);
        line.is_put_off = is_put_off;
        Ok(line)
    }

    /// The lines in `rows`. Where a new one is at their edge, a paragraph may go on beyond, so the whole frame is searched.
    fn find_all(&self, tick: &TickFrame, rows: Rect) -> Result<(Rect, Vec<Rect>), String> {
        let bounds = tick.frame.bounds();
        let scale = (DETECTION_SIDE / bounds.width.max(bounds.height) as f32).min(1.0);
        let mut areas = self.ocr.find(&tick.frame, rows, scale)?;
        let is_at_edge = |area: &Rect| {
            let is_at_top = rows.y > 0 && area.y <= rows.y;
            is_at_top || (rows.bottom() < bounds.bottom() && area.bottom() >= rows.bottom())
        };
        let is_part_of_known = |area: &Rect| self.firm_areas().any(|known| area.share_in(known) >= HALF);
        if areas.iter().any(|area| is_at_edge(area) && !is_part_of_known(area)) {
            return Ok((bounds, self.ocr.find(&tick.frame, bounds, scale)?));
        }
        areas.retain(|area| !is_at_edge(area));
        Ok((rows, areas))
    }

    /// Whether `area` holds only lines that stand as they were read. The detector may cut a row otherwise each time.
    fn is_known(&self, area: Rect) -> bool {
        let in_row = self.firm_areas().filter(|known| known.is_in_row_with(area));
        let known: i32 = in_row.map(|known| known.intersection(area).width).sum();
        known > 0 && area.width - known <= area.height / 2
    }

    /// Ends the sightings that `found` goes on from, and says whether it is new text.
    fn take_in(&mut self, mut found: ActiveLine, tick: &TickFrame) -> Result<bool, String> {
        let area = found.line.area;
        found.number = self.ended.len() + self.active.len();
        let mut displacements = Vec::new();
        let mut is_new = found.line.reading.letter_count() > 1 || area.width >= area.height * 3;
        for at in (0..self.active.len()).rev() {
            let old = &mut self.active[at];
            let keeps_strokes = old.line.area.touches(area) && old.strokes.share_kept_in(&tick.frame, area) >= MOST;
            found.keeps_strokes_of.extend(keeps_strokes.then_some(old.number));
            let could_be_it = !old.is_firm() || old.line.area.is_level_with(area);
            let is_same = could_be_it && is_same_line(&old.line, &found.line, keeps_strokes);
            if is_same || (!old.is_firm() && old.line.area.touches(area)) {
                displacements.push(displacements_after(old, is_same, keeps_strokes, tick.time));
            }
            // A part of a line that is still firm is boxed by itself now and then.
            if is_same && old.is_firm() && !old.has_faded_in && area.width <= old.line.area.width {
                return Ok(false);
            }
            if is_same {
                is_new &= found.line.reading.letter_count() > old.line.reading.letter_count();
                self.end(at, tick.time)?;
            }
        }
        found.displacements = displacements.into_iter().min().unwrap_or(0);
        self.active.push(found);
        Ok(is_new)
    }
}

/// What a line starts with that is found where `old` was.
fn displacements_after(old: &ActiveLine, is_same: bool, keeps_strokes: bool, now: Time) -> u32 {
    match (is_same, keeps_strokes) {
        (true, true) => old.displacements,
        (false, _) if old.stood_for(now) >= SHORTEST_STAY => 0,
        _ => old.displacements + 1,
    }
}

/// A line, and the strokes of those that have come over it since it came.
fn with_covers(lines: &mut [ActiveLine], at: usize) -> (&mut ActiveLine, Vec<&Strokes>) {
    let (earlier, later) = lines.split_at_mut(at + 1);
    let beneath = &mut earlier[at];
    let (start, area) = (beneath.line.span.start, beneath.line.area);
    let is_over =
        |other: &&ActiveLine| other.is_firm() && other.line.span.start > start && other.line.area.touches(area);
    (beneath, later.iter().filter(is_over).map(|other| &other.strokes).collect())
}

/// The rows of the frame from the first that has changed to the last.
fn changed_rows(before: &Grey, now: &TickFrame) -> Option<Rect> {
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
            let is_in_line = (row.centre().1 - area.centre().1).abs() * 4 <= area.height && row.is_as_tall_as(area);
            is_in_line && (-area.height..area.height * 2 / 3).contains(&(area.x - row.right()))
        };
        match rows.iter_mut().find(leads_to_it) {
            Some(row) => *row = row.union(area),
            None => rows.push(area),
        }
    }
    rows
}
