//! One sighting of a line: from when it is found until its strokes go.

use super::appearance::{Appearance, contrast};
use super::forced::slips;
use super::merging::Sighting;
use super::samples::Samples;
use super::strokes::Strokes;
use super::tracker::CHANGED;
use super::{Contrast, Line, Ocr, Reading, TickFrame, WordColours};
use crate::picture::rect::Rect;
use crate::picture::yuv::Yuv;
use crate::share::{HALF, MOST, share, share_of};
use crate::time::{MOMENT, SECOND, Span, Time};
use crate::words::{likeness, word_places};
use std::ops::Range;

/// Times in a row that text was found displaced, or changed at once, after which it is taken to move.
const MOVES_AFTER: u32 = 3;
/// Changes of colour that are noted for each word. A highlight makes two, and footage behind the letters any number.
const MOST_COLOURS_A_WORD: usize = 5;

pub(super) struct ActiveLine {
    pub line: Line,
    /// These two are as in a [`Sighting`].
    pub number: usize,
    pub keeps_strokes_of: Vec<usize>,
    pub strokes: Strokes,
    /// When its strokes were first missed, until it is looked for.
    pub lost_at: Option<Time>,
    /// It has grown much sharper since it was found, so its box and its strokes may be only part of it.
    pub has_faded_in: bool,
    /// How many times in a row the text in its place has not stood still.
    pub displacements: u32,
    /// Its reading was put off, until it has shown that it stands still.
    pub is_put_off: bool,
    /// It has only moved, and has the reading of its last place.
    pub has_old_reading: bool,
    /// `None` for a line that was not read.
    samples: Option<Samples>,
    /// The part of the frame that it was read in.
    as_read: Option<Yuv>,
    next_contrast_at: Time,
    /// The columns of each of its words.
    words: Vec<Range<i32>>,
}

impl ActiveLine {
    /// `reading` is `None` for small print that is only there to be masked. `earlier` frames are in order.
    pub fn new(now: &TickFrame, area: Rect, reading: Option<Reading>, earlier: &[TickFrame]) -> ActiveLine {
        let mut strokes = Strokes::of(&now.frame, area);
        let came_after = earlier.iter().rposition(|tick| !strokes.hold(&tick.frame).is_firm());
        if let Some(before) = came_after {
            strokes.drop_those_in(&earlier[before].frame);
        }
        let shown_in = &earlier[came_after.map_or(0, |before| before + 1)..];
        let start = shown_in.first().unwrap_or(now).time;
        let samples = reading.is_some().then(|| Samples::around(area, &now.frame));
        let reading = reading.unwrap_or_default();
        let mut active = ActiveLine {
            words: word_columns(&reading, area),
            line: Line { span: Span::new(start, now.time), area, reading, read_at: now.time, ..Line::default() },
            number: 0,
            keeps_strokes_of: Vec::new(),
            strokes,
            lost_at: None,
            has_faded_in: false,
            displacements: 0,
            is_put_off: false,
            has_old_reading: false,
            as_read: samples.as_ref().map(|samples| now.frame.reduced(samples.area, 1)),
            samples,
            next_contrast_at: start,
        };
        shown_in.iter().chain([now]).for_each(|tick| active.measure(tick, true));
        active
    }

    /// The same line at about `found`, if it has only moved there.
    pub fn moved_to(&self, found: Rect, now: &TickFrame, earlier: &[TickFrame]) -> Option<ActiveLine> {
        let own = self.line.area;
        let is_its_size = own.is_as_tall_as(found) && (own.width - found.width).abs() <= own.height / 4;
        if self.is_firm() || !is_its_size || !self.line.reading.is_certain() {
            return None;
        }
        let area = self.strokes.moved_to(&now.frame, found)?;
        Some(ActiveLine {
            has_old_reading: true,
            ..ActiveLine::new(now, area, Some(self.line.reading.clone()), earlier)
        })
    }

    /// For a line whose reading was put off.
    pub fn read_now(&mut self, ocr: &dyn Ocr, now: &TickFrame, earlier: &[TickFrame]) -> Result<(), String> {
        let mut read = ActiveLine::new(now, self.line.area, Some(ocr.read(&now.frame, self.line.area)?), earlier);
        read.line.span.start = self.line.span.start;
        *self =
            ActiveLine { number: self.number, keeps_strokes_of: std::mem::take(&mut self.keeps_strokes_of), ..read };
        Ok(())
    }

    pub fn moves(&self) -> bool {
        self.displacements >= MOVES_AFTER
    }

    pub fn is_firm(&self) -> bool {
        self.lost_at.is_none()
    }

    /// How long it has kept its place.
    pub fn stood_for(&self, now: Time) -> Time {
        self.lost_at.unwrap_or(now) - self.line.span.start
    }

    /// Whether it has gone, and another line may be expected in its place.
    pub fn is_missed(&self) -> bool {
        let could_be_writing = |lost: Time| self.stood_for(lost) >= MOMENT || self.line.reading.is_legible();
        self.lost_at.is_some_and(could_be_writing) && !self.moves()
    }

    /// A word-by-word caption stays for two ticks. So does slow scrolling, between two of its places.
    pub fn could_be_a_caption(&self, now: Time) -> bool {
        self.line.reading.is_legible() && self.stood_for(now) > if self.has_old_reading { SECOND } else { MOMENT / 2 }
    }

    /// Looks for it in the next frame. `covers` are the lines that came over it.
    pub fn follow(&mut self, tick: &TickFrame, covers: &[&Strokes]) {
        if self.strokes.hold(&tick.frame).is_firm() {
            self.lost_at = None;
            self.measure(tick, covers.is_empty());
        } else if self.strokes.stays_beneath(&tick.frame, covers) {
            self.lost_at = None;
        } else {
            self.lost_at.get_or_insert(tick.time);
        }
        if self.is_firm() && self.stood_for(tick.time) > SECOND {
            self.displacements = 0;
        }
    }

    fn measure(&mut self, tick: &TickFrame, is_uncovered: bool) {
        let Some(samples) = &mut self.samples else { return };
        if is_uncovered {
            samples.see(&tick.frame);
        }
        if tick.time >= self.next_contrast_at {
            self.note_contrast(tick);
        }
        self.note_word_colours(tick);
    }

    fn note_contrast(&mut self, tick: &TickFrame) {
        let levels = contrast(&tick.frame, self.line.area);
        let noted = self.line.contrasts.last().map(|last| last.levels);
        let is_well_under = |low: u8, high: u8| f32::from(low) < f32::from(high) * MOST;
        let has_risen = noted.is_some_and(|noted| is_well_under(noted, levels));
        if has_risen || noted.is_none_or(|noted| is_well_under(levels, noted)) {
            self.line.contrasts.push(Contrast { from: tick.time, levels });
        }
        let is_arriving = tick.time > self.line.read_at && self.stood_for(tick.time) <= SECOND;
        self.has_faded_in |= has_risen && is_arriving && !self.moves();
        // At every second tick.
        self.next_contrast_at = tick.time + MOMENT / 2;
    }

    fn note_word_colours(&mut self, tick: &TickFrame) {
        let noted = &mut self.line.word_colours;
        if self.words.is_empty() || noted.len() > self.words.len() * MOST_COLOURS_A_WORD {
            return;
        }
        let colours = self.words.iter().map(|word| self.strokes.colours(&tick.frame, word).unwrap_or_default());
        let now = WordColours { from: tick.time, words: colours.collect() };
        let Some(last) = noted.last_mut() else { return noted.push(now) };
        match now.changed_since(last) {
            0 => {}
            // A highlight changes a word or two. A fade, or a cut behind the letters, changes most of them.
            changed @ 3.. if share(changed, now.words.len()) >= MOST => last.words = now.words,
            _ => noted.push(now),
        }
    }

    /// Reads and measures it in the median of its frames.
    pub fn finish(self, now: Time, ocr: &dyn Ocr) -> Result<Sighting, String> {
        let moves = self.moves();
        // Moving text is missed at every tick, and was there until about when it was looked for.
        let end = if moves { now } else { self.lost_at.unwrap_or(now) };
        let is_passing = self.has_old_reading && self.stood_for(now) < SECOND;
        let mut line = Line { span: Span::new(self.line.span.start, end), moves, ..self.line };
        if let Some((samples, as_read)) = self.samples.zip(self.as_read) {
            let median = samples.median();
            let crop = median.as_ref().unwrap_or(&as_read);
            let area = line.area.moved(-samples.area.x, -samples.area.y);
            if !is_passing && differ(crop, &as_read) {
                take_reading(&mut line, ocr.read(crop, area)?);
            }
            line.appearance = Appearance::of(crop, area, &line.reading);
            line.appearance.ink = line.appearance.ink.map(|ink| ink.moved(samples.area.x, samples.area.y));
            line.reading.columns = Vec::new();
        }
        Ok(Sighting { line, number: self.number, keeps_strokes_of: self.keeps_strokes_of })
    }
}

/// Whether reading one could give anything that reading the other did not. A ghost of other text is enough.
fn differ(one: &Yuv, other: &Yuv) -> bool {
    share_of(one.luma().iter().zip(other.luma()), |(a, b)| a.abs_diff(*b) > CHANGED) >= 0.02
}

/// `steady` is what was read in the median of the line's frames. That blurs a line which drifts, so it gives way where it
/// is half a letter less sure. The first reading may be sure of two lines that cross-fade.
fn take_reading(line: &mut Line, steady: Reading) {
    let first = &line.reading;
    let has_other_words = likeness(&steady.letters(), &first.letters()) < HALF;
    let is_better = match steady.is_legible() {
        true if has_other_words => !first.is_certain() || !first.is_legible(),
        true => !first.is_legible() || slips(&steady.steps) <= slips(&first.steps) + HALF,
        false => steady.confidence > first.confidence,
    };
    if is_better {
        line.reading = steady;
    } else if has_other_words && first.is_legible() {
        // It soon went, and the strokes that were followed are those of what came next.
        line.span.end = line.span.end.min(line.read_at + MOMENT);
    }
}

/// Empty for a line that was not read well enough to know its words.
fn word_columns(reading: &Reading, area: Rect) -> Vec<Range<i32>> {
    let offsets: Vec<usize> = reading.text.char_indices().map(|(at, _)| at).collect();
    if !reading.is_legible() || offsets.len() != reading.columns.len() {
        return Vec::new();
    }
    let column = |before: usize| area.x + reading.columns[offsets.partition_point(|&at| at < before) - 1];
    let half_letter = area.height / 6;
    let columns = |word: Range<usize>| column(word.start + 1) - half_letter..column(word.end) + half_letter;
    word_places(&reading.text).into_iter().map(columns).collect()
}

#[test]
fn the_median_is_believed_unless_it_reads_much_less_surely() {
    let reading = |text: &str, sureness: f32| Reading {
        text: text.into(),
        confidence: sureness,
        steps: text.chars().map(|character| vec![(character, sureness)]).collect(),
        ..Reading::default()
    };
    for (sureness, kept) in [(0.98, "Bread is sold"), (0.9, "Bread is soldoven")] {
        let mut line = Line { reading: reading("Bread is soldoven", 0.99), ..Line::default() };
        take_reading(&mut line, reading("Bread is sold", sureness));
        assert_eq!(line.reading.text, kept);
    }
}
