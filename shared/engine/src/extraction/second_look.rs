//! Looks again, in the frames that were kept, wherever the text track disagrees with the script.

use super::pass::Kept;
use crate::media::{MediaError, Tools};
use frameaudit_core::align::Alignment;
use frameaudit_core::align::second_look::Search;
use frameaudit_core::align::tracks::Tracks;
use frameaudit_core::film::scan::Scan;
use frameaudit_core::picture::rect::Rect;
use frameaudit_core::picture::yuv::Yuv;
use frameaudit_core::share::{HALF, MOST, SOME, share};
use frameaudit_core::text::{Line, Ocr, Reading};
use frameaudit_core::time::{MOMENT, Time};
use frameaudit_core::words::{SENTENCE, letters, share_within};

/// Cues in a row that are searched for in vain before the rest are taken to be undrawn too.
const MOST_VAIN_SEARCHES: usize = 12;
/// Small print is looked for with the frame's long side at this many pixels.
const CLOSE_SIDE: f32 = 1920.0;

pub(crate) struct SecondLook<'a> {
    pub ocr: &'a dyn Ocr,
    pub kept: &'a Kept,
    pub scan: &'a Scan,
    pub tools: &'a Tools,
}

impl SecondLook<'_> {
    pub fn settle(&self, tracks: &mut Tracks) -> Result<(), MediaError> {
        let mut found = Vec::new();
        let mut vain = 0;
        for search in Alignment::of(tracks).cues_to_search_for() {
            if vain < MOST_VAIN_SEARCHES {
                let lines = self.search(&search, tracks)?;
                vain = if lines.is_empty() { vain + 1 } else { 0 };
                found.extend(lines);
            }
        }
        if let Some(text) = &mut tracks.text {
            text.lines.extend(found);
            text.lines.sort_by_key(|line| (line.span.start, line.area.y));
        }
        let doubted = Alignment::of(tracks).lines_to_read_again();
        for at in doubted {
            if let Some(text) = &mut tracks.text {
                self.read_again(&mut text.lines[at])?;
            }
        }
        Ok(())
    }

    /// From another frame if one was kept.
    fn read_again(&self, line: &mut Line) -> Result<(), MediaError> {
        self.tools.check_cancelled()?;
        let score = |time: Time| (time != line.read_at, line.span.depth(time));
        if let Some((_, frame)) = self.kept.best_during(line.span, self.scan, score)? {
            line.read_again(self.ocr, &frame).map_err(MediaError::Model)?;
        }
        Ok(())
    }

    /// The cue in print too small for the first look, or else whatever came and went with it: half a line of letters,
    /// or a row of boxes, is no text to the detector.
    fn search(&self, search: &Search, tracks: &Tracks) -> Result<Vec<Line>, MediaError> {
        self.tools.check_cancelled()?;
        let span = search.span;
        let Some((time, frame)) = self.kept.best_during(span, self.scan, |time| span.depth(time))? else {
            return Ok(Vec::new());
        };
        let is_known = |area: Rect| {
            let mut lines = tracks.text.iter().flat_map(|text| &text.lines);
            lines.any(|line| {
                line.span.share_in(span.widened(MOMENT)) >= MOST
                    && line.span.contains(time)
                    && area.share_in(line.area) >= HALF
            })
        };
        let lettering = self.scan.lettering_of(span).filter(|&area| !is_known(area) && !search.is_partial);
        let bounds = frame.bounds();
        let mut places = search.places(lettering);
        if places.is_empty() {
            places.push(tracks.picture.lettering_zone.unwrap_or(bounds));
        }
        let mut lines = Vec::new();
        for place in places {
            let mut readings = self.read_cue_around(place, &search.written, &frame)?;
            readings.retain(|(area, _)| !self.was_seen(*area, time, tracks));
            lines.extend(readings.into_iter().map(|(area, read)| Line::seen_once(&frame, time, area, read, span)));
            if !lines.is_empty() {
                break;
            }
        }
        if let Some(area) = lettering.filter(|_| lines.is_empty()) {
            let area = area.grown(area.height / 4, area.height / 5).intersection(bounds);
            let reading = self.ocr.read(&frame, area).map_err(MediaError::Model)?;
            lines.push(Line::seen_once(&frame, time, area, reading, span));
        }
        lines.retain(|line| !is_read_already(line, tracks));
        Ok(lines)
    }

    /// The lines in the rows of `place` that have the words of `written`.
    fn read_cue_around(&self, place: Rect, written: &str, frame: &Yuv) -> Result<Vec<(Rect, Reading)>, MediaError> {
        let (bounds, written) = (frame.bounds(), letters(written));
        let rows = place.grown(bounds.width, place.height.max(bounds.height / 16)).intersection(bounds);
        let mut areas = self.ocr.find(frame, rows, close_scale(bounds)).map_err(MediaError::Model)?;
        areas.sort_by_key(|area| std::cmp::Reverse(area.width));
        let mut readings = Vec::new();
        for area in areas.into_iter().take(4) {
            let reading = self.ocr.read(frame, area).map_err(MediaError::Model)?;
            let read = letters(&reading.text);
            if share(read.len(), written.len().min(SENTENCE)) >= SOME && share_within(&read, &written) >= MOST {
                readings.push((area, reading));
            }
        }
        Ok(readings)
    }

    /// A heading that echoes the cue was read the first time, and is not the caption.
    fn was_seen(&self, area: Rect, time: Time, tracks: &Tracks) -> bool {
        let mut lines = tracks.text.iter().flat_map(|text| &text.lines);
        lines.any(|line| line.span.contains(time) && line.area.is_as_tall_as(area) && area.share_in(line.area) >= MOST)
    }
}

/// Whether the track has these words at this time and place, however they were boxed.
fn is_read_already(found: &Line, tracks: &Tracks) -> bool {
    let read = letters(&found.reading.text);
    let mut lines = tracks.text.iter().flat_map(|text| &text.lines);
    found.reading.is_legible()
        && lines.any(|line| {
            line.span.contains(found.read_at) && line.area.touches(found.area) && letters(&line.reading.text) == read
        })
}

fn close_scale(frame: Rect) -> f32 {
    (CLOSE_SIDE / frame.width.max(frame.height) as f32).min(2.0)
}
