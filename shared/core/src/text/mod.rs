//! The text track: each line of text on screen, for as long as it stays.

mod boxes;
pub mod differences;
pub mod figures;
mod follow;
mod ink;
mod live;
pub mod looks;
mod seams;
mod strokes;
pub mod wording;

pub use follow::{Follower, Glimpse};

use crate::picture::rect::Rect;
use crate::picture::yuv::{Colour, Yuv};
use crate::time::{Span, Time, merged};
use crate::words::{is_latin, is_unspaced, letters, weight};
use looks::Looks;
use serde::{Deserialize, Serialize};

/// Real words are read with more confidence than this. Texture, and letters that the reader lacks, get less.
const SURE_READING: f32 = 0.85;

/// Finds and reads lines of text. Areas are in the frame's pixels.
pub trait Eyes {
    /// The boxes of the lines in `area`, looked for at `scale` times the frame's size.
    fn find(&self, frame: &Yuv, area: Rect, scale: f32) -> Result<Vec<Rect>, String>;
    fn read(&self, frame: &Yuv, area: Rect) -> Result<Reading, String>;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
    /// The places, among the characters of `text`, of those that might be others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<usize>,
    /// Pixels from the left of the line's box to the middle of each character, where the reader gives them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<i32>,
}

impl Reading {
    /// Texture is sometimes read as one character with confidence, and most often as a Chinese one.
    pub fn is_legible(&self) -> bool {
        self.confidence >= SURE_READING && !matches!(letters(&self.text)[..], [] | ['\u{80}'..=char::MAX])
    }

    pub fn is_certain(&self) -> bool {
        self.confidence >= live::CERTAIN
    }

    /// In Latin letters.
    pub fn weight(&self) -> usize {
        weight(&letters(&self.text))
    }
}

/// Whether the reader has the letters of `text`. What it cannot read is not therefore missing or wrong.
pub fn is_in_readers_alphabet(text: &str) -> bool {
    let is_thai = |letter: char| ('\u{0e00}'..='\u{0e7f}').contains(&letter);
    let is_vietnamese = |letter: char| matches!(letter, '\u{1ea0}'..='\u{1ef9}' | 'ơ' | 'ư' | 'Ơ' | 'Ư');
    let is_known = |letter: char| is_latin(letter) || (is_unspaced(letter) && !is_thai(letter));
    !text.chars().any(is_vietnamese) && letters(text).into_iter().all(is_known)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextTrack {
    /// In order of start.
    pub lines: Vec<Line>,
    /// The reader misses and misreads so much that only what it does read is evidence.
    pub is_weak: bool,
    /// When reading stopped, in a film that there was no time to read to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread_from: Option<Time>,
}

/// One line, from when it comes until it leaves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub span: Span,
    /// The reader's box, which has a margin.
    pub area: Rect,
    /// Empty for a line that was found but not read.
    pub reading: Reading,
    /// The instant of the frame that it was read in.
    pub read_at: Time,
    pub looks: Looks,
    /// When it came, and whenever it grew much sharper or fainter. Empty for a line that was not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contrasts: Vec<Contrast>,
    /// From another frame or another cut of the box, where the first reading disagreed with the script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_reading: Option<Reading>,
    /// It slides, or moves with the footage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moves: bool,
    /// The colours of its words when it came, and whenever they changed. Empty if they never did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tints: Vec<Tints>,
}

impl Line {
    /// A line that was found in a second look at the `frame` of `time`, and is taken to stand for `span`.
    pub fn seen_once(frame: &Yuv, time: Time, area: Rect, mut reading: Reading, span: Span) -> Line {
        let looks = Looks::of(frame, area, &reading);
        reading.columns.clear();
        let contrasts = vec![Contrast { from: span.start, levels: looks::contrast(frame, area) }];
        Line { span, area, reading, read_at: time, looks, contrasts, ..Line::default() }
    }

    /// Reads it in `frame` with another cut of its box, which makes a reader slip in other places. The box is
    /// a letter wider at each end, since the detector may have left one out.
    pub fn read_again(&mut self, eyes: &dyn Eyes, frame: &Yuv) -> Result<(), String> {
        let reading = eyes.read(frame, self.area.grown(self.area.height * 3 / 4, self.area.height / 10))?;
        self.second_reading = Some(Reading { columns: Vec::new(), ..reading });
        Ok(())
    }

    /// The stretches for which its contrast is under `levels`.
    pub fn fainter_than(&self, levels: u8) -> Vec<Span> {
        let ends = self.contrasts.iter().skip(1).map(|next| next.from).chain([self.span.end]);
        let faint = self.contrasts.iter().zip(ends).filter(|(contrast, _)| contrast.levels < levels);
        merged(faint.map(|(contrast, end)| Span::new(contrast.from, end.min(self.span.end))), Time::ZERO)
    }

    /// Whether the two have the same words in the same place.
    pub fn is_like(&self, other: &Line) -> bool {
        let is_in_place = self.area.share_in(other.area).min(other.area.share_in(self.area)) >= 0.6;
        is_in_place && letters(&self.reading.text) == letters(&other.reading.text)
    }

    /// Whether the two are in type of one size. Their heights depend on which letters they have.
    pub fn has_letters_as_wide_as(&self, other: &Line) -> bool {
        let letter_width = |line: &Line| line.area.width as f32 / line.reading.weight().max(1) as f32;
        (0.85..1.18).contains(&(letter_width(self) / letter_width(other)))
    }

    /// The bounds of its letters.
    pub fn letters_area(&self) -> Rect {
        // A reader's box is taller than the letters by about a sixth on each side.
        self.looks.ink.unwrap_or(self.area.grown(-self.area.height / 6, -self.area.height / 6))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    pub from: Time,
    /// Across the edge of a stroke.
    pub levels: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tints {
    pub from: Time,
    /// For each word, the colour on the light side of its strokes' edges, and on the dark side.
    pub words: Vec<[Colour; 2]>,
}
