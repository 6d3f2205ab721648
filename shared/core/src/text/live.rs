//! A line while it is on screen.

use super::looks::contrast;
use super::strokes::Strokes;
use super::{Contrast, Glimpse, Line, Reading, Tints};
use crate::picture::rect::Rect;
use crate::picture::yuv::{Colour, distance};
use crate::time::{Span, Time};
use crate::words::{letters, likeness, share_within, word_places};
use std::ops::Range;

/// Times in a row that text was found displaced, or changed at once, after which it is taken to move.
const RESTLESS: u32 = 3;
/// A line that keeps its place for this long has come to rest. Text in a slow zoom keeps it for less.
const AT_REST: Time = Time::from_millis(1200);
const LONGEST_FADE: Time = Time::from_millis(1200);
/// A line that has grown this many times sharper was read as it faded in.
const FADED_IN: f32 = 1.3;
/// A line's contrast is measured once more this long after it was read, when a usual fade is over.
const SETTLING: Time = Time::from_millis(300);
/// A reading this sure is not a slip, so another that differs is of another line.
pub(super) const CERTAIN: f32 = 0.97;
/// Levels by which a word's colour must change to be noted. A new key frame changes it by under 15.
const OTHER_TINT: u8 = 30;
/// Changes of colour that are noted for each word. A highlight makes two, and footage behind the letters any number.
const MOST_TINTS_A_WORD: usize = 5;

pub(super) struct Live {
    pub line: Line,
    pub strokes: Strokes,
    /// When its strokes were first missed, until it is looked for.
    pub lost_at: Option<Time>,
    /// It has grown much sharper than when it was read.
    pub has_faded_in: bool,
    pub restlessness: u32,
    /// When it was found again with none of its old strokes, until it has been read once more. If that was in a
    /// cross-fade, the strokes that it has now are the next picture's.
    pub restroked_at: Option<Time>,
    /// When its contrast is to be measured again, until it has been.
    settles_at: Option<Time>,
    /// When it was last found in a new place.
    placed_at: Time,
    /// Of its strokes, when its contrast was last noted. `None` for a line that was not read.
    noted_sharpness: Option<f32>,
    /// The columns of each of its words.
    words: Vec<Range<i32>>,
}

impl Live {
    /// `reading` is `None` for small print that is only there to be masked.
    pub fn new(glimpse: &Glimpse, area: Rect, reading: Option<Reading>) -> Live {
        let now = Span::new(glimpse.time, glimpse.time);
        let words = reading.as_ref().map_or(Vec::new(), |reading| word_columns(reading, area));
        Live {
            noted_sharpness: reading.as_ref().and(Some(1.0)),
            settles_at: reading.as_ref().is_some_and(Reading::is_legible).then_some(glimpse.time + SETTLING),
            line: match reading {
                Some(reading) => Line::seen_once(&glimpse.frame, glimpse.time, area, reading, now),
                None => Line { span: now, area, read_at: glimpse.time, ..Line::default() },
            },
            words,
            strokes: Strokes::of(&glimpse.frame, area),
            lost_at: None,
            has_faded_in: false,
            restlessness: 0,
            restroked_at: None,
            placed_at: glimpse.time,
        }
    }

    pub fn moves(&self) -> bool {
        self.restlessness >= RESTLESS
    }

    /// Whether another line may be expected where this one has gone.
    pub fn is_missed(&self) -> bool {
        let has_stood = self.lost_at.is_some_and(|lost| lost - self.placed_at >= Time::from_millis(300));
        self.lost_at.is_some() && !self.moves() && (has_stood || self.line.reading.is_legible())
    }

    /// Looks for it in the next frame. `covers` are the lines that came after it.
    pub fn follow(&mut self, glimpse: &Glimpse, covers: &[&Strokes]) {
        let hold = self.strokes.hold(&glimpse.frame);
        // Of a line that was read in a cross-fade, half the strokes go and the others grow.
        self.has_faded_in = hold.sharpness >= FADED_IN && hold.whole >= 0.45 && !self.moves();
        if !hold.is_firm() && !self.strokes.stays_beneath(&glimpse.frame, covers) {
            self.lost_at.get_or_insert(glimpse.time);
            return;
        }
        self.lost_at = None;
        if glimpse.time - self.placed_at >= AT_REST {
            self.restlessness = 0;
        }
        if hold.is_firm() {
            self.note_tints(glimpse);
        }
        if self.settles_at.take_if(|due| glimpse.time >= *due).is_some() && self.has_filled_in(glimpse) {
            self.has_faded_in = !self.moves();
            self.note_contrast(glimpse, hold.sharpness);
        }
        self.note_changed_contrast(glimpse, hold.sharpness);
    }

    /// Letters that fade in from black are first known by the outer edges of their outline, which do not change as
    /// they light up.
    fn has_filled_in(&self, glimpse: &Glimpse) -> bool {
        let levels = f32::from(contrast(&glimpse.frame, self.line.area));
        self.line.contrasts.last().is_some_and(|noted| levels >= f32::from(noted.levels) * FADED_IN)
    }

    fn note_changed_contrast(&mut self, glimpse: &Glimpse, sharpness: f32) {
        let Some(noted) = self.noted_sharpness else { return };
        if self.line.contrasts.is_empty() || !(0.75..1.33).contains(&(sharpness / noted)) {
            self.note_contrast(glimpse, sharpness);
        }
    }

    fn note_contrast(&mut self, glimpse: &Glimpse, sharpness: f32) {
        self.noted_sharpness = Some(sharpness.max(0.05));
        self.line.contrasts.push(Contrast { from: glimpse.time, levels: contrast(&glimpse.frame, self.line.area) });
    }

    /// Takes its start back through the `earlier` frames, latest first, that already show it.
    pub fn trace_back<'a>(&mut self, earlier: impl Iterator<Item = &'a Glimpse>, now: &Glimpse) {
        let mut shown_in = Vec::new();
        for glimpse in earlier {
            if !self.strokes.hold(&glimpse.frame).is_firm() {
                self.strokes.drop_those_in(&glimpse.frame);
                break;
            }
            shown_in.push(glimpse);
            self.line.span.start = glimpse.time;
        }
        self.placed_at = self.line.span.start;
        // It may have been found as it fades, so its contrast now says nothing of those frames.
        self.line.contrasts.clear();
        for glimpse in shown_in.into_iter().rev().chain([now]) {
            self.note_tints(glimpse);
            self.note_changed_contrast(glimpse, self.strokes.hold(&glimpse.frame).sharpness);
        }
    }

    fn note_tints(&mut self, glimpse: &Glimpse) {
        if self.line.tints.len() > self.words.len() * MOST_TINTS_A_WORD {
            return;
        }
        let colours = self.words.iter().map(|word| self.strokes.colours(&glimpse.frame, word).unwrap_or_default());
        let words: Vec<[Colour; 2]> = colours.collect();
        let differs =
            |(was, is): &(&[Colour; 2], &[Colour; 2])| (0..2).any(|side| distance(was[side], is[side]) >= OTHER_TINT);
        let changed =
            self.line.tints.last().map_or(words.len(), |last| last.words.iter().zip(&words).filter(differs).count());
        match self.line.tints.last_mut() {
            _ if changed == 0 => {}
            // A highlight changes a word or two. A fade, or a cut behind the letters, changes most of them.
            Some(last) if changed > 2 && changed * 3 >= words.len() * 2 => last.words = words,
            _ => self.line.tints.push(Tints { from: glimpse.time, words }),
        }
    }

    /// Whether `found` is what this line, which was read in a fade, has become.
    pub fn has_become(&self, found: &Live) -> bool {
        let (own, other) = (self.line.area, found.line.area);
        let is_in_place = own.is_level_with(other) && own.is_as_tall_as(other, 1.5) && other.share_in(own) >= 0.5;
        // The rest of a line that is still firm is only too faint to be found.
        let is_whole = other.width * 10 >= own.width * 9 || self.lost_at.is_some();
        self.has_faded_in && is_in_place && is_whole && found.line.read_at - self.line.span.start <= LONGEST_FADE
    }

    /// Whether `found` is this line again.
    pub fn is_same_as(&self, found: &Live, glimpse: &Glimpse) -> bool {
        let (own, other) = (&self.line, &found.line);
        if !own.area.grown(own.area.height, own.area.height / 2).touches(other.area) {
            return false;
        }
        // Two lines of one caption may say the same.
        if !own.area.is_level_with(other.area) && self.strokes.hold(&glimpse.frame).is_firm() {
            return false;
        }
        let alike = likeness(&letters(&own.reading.text), &letters(&other.reading.text));
        let is_whole = self.strokes.hold(&glimpse.frame).whole >= 0.7 && own.area.is_as_tall_as(other.area, 1.4);
        let is_in_place = own.area.share_in(other.area).min(other.area.share_in(own.area)) >= 0.6;
        if !own.reading.is_legible() || !other.reading.is_legible() {
            return is_in_place && (is_whole || self.moves() || (alike >= 0.7 && own.reading.weight() >= 4));
        }
        let is_slip = own.reading.confidence.min(other.reading.confidence) < CERTAIN && is_whole;
        alike == 1.0 || (alike >= 0.7 && (is_slip || self.moves()))
    }

    /// Whether `found` is this line with more words, as where captions are typed or revealed word by word.
    pub fn grows_into(&self, found: &Live) -> bool {
        let (own, other) = (letters(&self.line.reading.text), letters(&found.line.reading.text));
        let has_whole_words = found.line.reading.text.starts_with(&format!("{} ", self.line.reading.text));
        let is_start = other.starts_with(&own) && (has_whole_words || own.len() >= 4);
        let is_part = self.lost_at.is_none() && share_within(&own, &other) >= 0.7 && found.line.reading.is_legible();
        let (area, others) = (self.line.area, found.line.area);
        let is_in_line = area.is_level_with(others) && area.is_as_tall_as(others, 1.5) && area.touches(others);
        other.len() > own.len() && (is_start || is_part) && is_in_line
    }

    /// Whether `found` is a part of this line, whose strokes there are as they were.
    pub fn contains(&self, found: &Live, glimpse: &Glimpse) -> bool {
        let (own, other) = (&self.line, &found.line);
        other.area.share_in(own.area.grown(4, 4)) >= 0.7
            && share_within(&letters(&other.reading.text), &letters(&own.reading.text)) >= 0.7
            && self.strokes.share_kept_in(&glimpse.frame, other.area) >= 0.75
    }

    /// Whether `found`, which has been traced back, stood in this line's place for most of the time that this did.
    /// It is then this line, read otherwise in a fade or boxed otherwise.
    pub fn is_twin_of(&self, found: &Live, now: Time) -> bool {
        let (own, other) = (self.line.area, found.line.area);
        let is_in_place = own.is_level_with(other)
            && own.is_as_tall_as(other, 1.5)
            && own.share_in(other).max(other.share_in(own)) >= 0.7;
        let together = self.lost_at.unwrap_or(now) - self.placed_at.max(found.line.span.start);
        is_in_place
            && together >= Time::from_millis(250)
            && found.line.span.start <= self.line.read_at.max(now - Time::from_millis(900))
    }

    /// Goes on as `found`, which [`Live::is_same_as`] it.
    pub fn refresh(&mut self, found: Live, glimpse: &Glimpse) {
        let (area, others) = (self.line.area, found.line.area);
        let is_displaced = (area.centre().0 - others.centre().0).abs().max((area.centre().1 - others.centre().1).abs())
            * 5
            > area.height;
        let has_moved = self.strokes.share_kept_in(&glimpse.frame, area) < 0.6;
        let is_better = found.line.reading.confidence > self.line.reading.confidence
            && found.line.reading.text != self.line.reading.text;
        if has_moved {
            self.restlessness += 1;
            self.placed_at = glimpse.time;
        }
        if has_moved || self.has_faded_in || is_better || (is_displaced && self.lost_at.is_none()) {
            self.take_over(found);
        } else {
            self.stay(glimpse);
        }
        if has_moved {
            self.note_restroking(glimpse.time);
        }
    }

    fn note_restroking(&mut self, time: Time) {
        self.restroked_at = (self.line.reading.is_legible() && !self.moves()).then_some(time);
    }

    /// It is still there, though fainter or over other footage.
    pub fn stay(&mut self, glimpse: &Glimpse) {
        if self.strokes.hold(&glimpse.frame).whole >= 0.6 {
            self.strokes.keep_those_in(&glimpse.frame);
        } else {
            self.strokes = Strokes::of(&glimpse.frame, self.line.area);
            self.note_restroking(glimpse.time);
        }
        if self.noted_sharpness.is_some() {
            self.note_contrast(glimpse, self.strokes.hold(&glimpse.frame).sharpness);
        }
        self.lost_at = None;
    }

    /// Takes the place, the words and the looks of `found`, and keeps its own past.
    pub fn take_over(&mut self, found: Live) {
        let tints =
            if found.words.len() == self.words.len() { std::mem::take(&mut self.line.tints) } else { Vec::new() };
        let mut contrasts = std::mem::take(&mut self.line.contrasts);
        contrasts.retain(|own| own.from < found.line.span.start);
        contrasts.extend(found.line.contrasts);
        self.line = Line { span: self.line.span, tints, contrasts, ..found.line };
        self.strokes = found.strokes;
        self.words = found.words;
        self.noted_sharpness = found.noted_sharpness;
        self.settles_at = found.settles_at;
        self.lost_at = None;
        self.restroked_at = None;
        self.has_faded_in = false;
    }

    /// For a line that has grown sharper, and that the reader did not find again.
    pub fn stop_awaiting_fade(&mut self, glimpse: &Glimpse) {
        self.strokes = Strokes::of(&glimpse.frame, self.line.area);
        self.has_faded_in = false;
    }

    /// What a line that takes its place starts with. Text that never stays for three ticks is not a caption.
    pub fn restlessness_passed_on(&self, now: Time) -> u32 {
        let has_stood = self.lost_at.unwrap_or(now) - self.placed_at >= Time::from_millis(250);
        if has_stood { 0 } else { self.restlessness + 1 }
    }

    pub fn finish(self, now: Time) -> Line {
        let moves = self.moves();
        let mut line = self.line;
        // Moving text is missed at every tick, and was there until about when it was looked for.
        line.span.end = if moves { now } else { self.lost_at.unwrap_or(now) };
        line.moves = moves;
        if line.tints.len() < 2 {
            line.tints.clear();
        }
        line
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
