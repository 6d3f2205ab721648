//! The text track: each line of text on screen, for as long as it stays.

mod active_line;
pub mod agreement;
mod allowance;
pub mod appearance;
mod boxes;
pub mod differences;
pub mod figures;
pub mod forced;
mod ink;
mod merging;
pub mod missing_glyphs;
pub mod numbers;
pub mod overprint;
mod samples;
mod sliced_lines;
mod strokes;
mod tracker;

pub use tracker::{TickFrame, Tracker};

use crate::picture::rect::Rect;
use crate::picture::yuv::{Colour, Yuv};
use crate::share::{NEARLY_ALL, ratio};
use crate::time::{Span, Time, merged};
use crate::words::{WORD, is_latin, is_unspaced, letter_count, letters};
use appearance::Appearance;
use serde::{Deserialize, Serialize};

/// Real words are read with more confidence than this. Texture, and letters that the OCR lacks, get less.
const LEGIBLE: f32 = 0.85;
/// A reading this sure is not a slip, so another that differs is of another line.
const CERTAIN: f32 = 0.97;

/// Finds and reads lines of text. Areas are in the frame's pixels.
pub trait Ocr {
    /// The boxes of the lines in `area`, looked for at `scale` times the frame's size.
    fn find(&self, frame: &Yuv, area: Rect, scale: f32) -> Result<Vec<Rect>, String>;
    fn read(&self, frame: &Yuv, area: Rect) -> Result<Reading, String>;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub text: String,
    /// From 0 to 1.
    pub confidence: f32,
    /// The recogniser's output, against which other words can be scored. It is stored only for disputed lines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<forced::Step>,
    /// Pixels from the left of the line's box to the middle of each character, where the OCR gives them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<i32>,
    /// What older tracks have in place of steps, kept as it was stored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<usize>,
}

impl Reading {
    /// Texture is sometimes read as one character with confidence, and most often as a Chinese one.
    pub fn is_legible(&self) -> bool {
        self.confidence >= LEGIBLE && !matches!(self.letters()[..], [] | ['\u{80}'..=char::MAX])
    }

    pub fn is_certain(&self) -> bool {
        self.confidence >= CERTAIN
    }

    pub fn letters(&self) -> Vec<char> {
        letters(&self.text)
    }

    pub fn letter_count(&self) -> usize {
        letter_count(&self.letters())
    }
}

/// Whether the OCR has the letters of `text`. What it cannot read is not therefore missing or wrong.
pub fn is_in_ocr_alphabet(text: &str) -> bool {
    let is_thai = |letter: char| ('\u{0e00}'..='\u{0e7f}').contains(&letter);
    let is_vietnamese = |letter: char| matches!(letter, '\u{1ea0}'..='\u{1ef9}' | 'ơ' | 'ư' | 'Ơ' | 'Ư');
    let is_known = |letter: char| is_latin(letter) || (is_unspaced(letter) && !is_thai(letter));
    !text.chars().any(is_vietnamese) && letters(text).into_iter().all(is_known)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TextTrack {
    /// In order of start.
    pub lines: Vec<Line>,
    /// The OCR misses and misreads so much that only what it does read is evidence.
    pub is_weak: bool,
    /// When reading stopped, in a film that there was no time to read to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unread_from: Option<Time>,
}

impl TextTrack {
    /// Steps are the bulk of a reading, and only a line that was read again is ever scored.
    pub fn drop_undisputed_steps(&mut self) {
        for line in self.lines.iter_mut().filter(|line| line.second_reading.is_none()) {
            line.reading.steps = Vec::new();
        }
    }
}

/// One line, from when it comes until it leaves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub span: Span,
    /// The OCR's box, which has a margin.
    pub area: Rect,
    /// Empty for a line that was found but not read.
    pub reading: Reading,
    /// The instant of the frame that it was found in.
    pub read_at: Time,
    #[serde(rename = "looks")]
    pub appearance: Appearance,
    /// When it came, and whenever it grew much sharper or fainter. Empty for a line that was not read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contrasts: Vec<Contrast>,
    /// From another frame and another cut of the box, where the first reading disagreed with the script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub second_reading: Option<Reading>,
    /// It slides, or moves with the footage.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moves: bool,
    /// The colours of its words when it came, and whenever they changed. Empty if they never did.
    #[serde(rename = "tints", default, skip_serializing_if = "Vec::is_empty")]
    pub word_colours: Vec<WordColours>,
}

impl Line {
    /// A line that was found in a second look at the `frame` of `time`, and is taken to stand for `span`.
    pub fn seen_once(frame: &Yuv, time: Time, area: Rect, mut reading: Reading, span: Span) -> Line {
        let appearance = Appearance::of(frame, area, &reading);
        reading.columns.clear();
        let contrasts = vec![Contrast { from: span.start, levels: appearance::contrast(frame, area) }];
        Line { span, area, reading, read_at: time, appearance, contrasts, ..Line::default() }
    }

    /// Reads it in `frame` with another cut of its box, which makes OCR slip in other places. The box is
    /// a letter wider at each end, since the detector may have left one out.
    pub fn read_again(&mut self, ocr: &dyn Ocr, frame: &Yuv) -> Result<(), String> {
        let reading = ocr.read(frame, self.area.grown(self.area.height * 3 / 4, self.area.height / 10))?;
        self.second_reading = Some(Reading { columns: Vec::new(), ..reading });
        Ok(())
    }

    /// In Latin letters. What could not be read has about two to each height of its box.
    pub fn letter_count(&self) -> usize {
        if self.reading.is_legible() {
            self.reading.letter_count()
        } else {
            (self.area.width * 2 / self.area.height.max(1)) as usize
        }
    }

    /// Small print is found, so that it can be masked, and left unread.
    pub fn was_read(&self) -> bool {
        !self.contrasts.is_empty()
    }

    /// The stretches for which its contrast is under `levels`.
    pub fn fainter_than(&self, levels: u8) -> Vec<Span> {
        let ends = self.contrasts.iter().skip(1).map(|next| next.from).chain([self.span.end]);
        let faint = self.contrasts.iter().zip(ends).filter(|(contrast, _)| contrast.levels < levels);
        merged(faint.map(|(contrast, end)| Span::new(contrast.from, end.min(self.span.end))), Time::ZERO)
    }

    /// Whether the two have the same words in the same place.
    pub fn is_like(&self, other: &Line) -> bool {
        self.area.coincides_with(other.area) && self.reading.letters() == other.reading.letters()
    }

    /// Whether the two are surely in type of one size: their letters are as tall, or as wide.
    pub fn has_type_of(&self, other: &Line) -> bool {
        let is_as_tall = ratio(self.letters_area().height, other.letters_area().height) >= NEARLY_ALL;
        is_as_tall || self.has_letters_as_wide_as(other)
    }

    pub fn has_letters_as_wide_as(&self, other: &Line) -> bool {
        let width_for =
            |line: &Line, letters_of: &Line| line.area.width as usize * letters_of.reading.text.chars().count();
        ratio(width_for(self, other), width_for(other, self)) >= NEARLY_ALL
    }

    /// Whether a shape at `glyph` is of its letters' size, and stands among them or at either end. In an alphabet that
    /// the OCR lacks, and in ideographs, a box may be part of a letter.
    pub fn has_glyph_at(&self, glyph: Rect) -> bool {
        let (area, read) = (self.letters_area(), self.reading.letters());
        let is_latin_text = self.reading.is_legible() && read.len() >= WORD && read.into_iter().all(is_latin);
        let is_in_row = glyph.is_in_row_with(area) && self.area.grown(area.height, 0).touches(glyph);
        is_latin_text && is_in_row
    }

    /// The bounds of its letters.
    pub fn letters_area(&self) -> Rect {
        // The OCR's box is taller than the letters by about a sixth on each side.
        self.appearance.ink.unwrap_or(self.area.grown(-self.area.height / 6, -self.area.height / 6))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    pub from: Time,
    /// Across the edge of a stroke.
    pub levels: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WordColours {
    pub from: Time,
    /// For each word, the colour on the light side of its strokes' edges, and on the dark side.
    pub words: Vec<[Colour; 2]>,
}

impl WordColours {
    /// How many of the words have another colour than they had `before`.
    fn changed_since(&self, before: &WordColours) -> usize {
        let is_same = crate::picture::yuv::is_same_colour;
        let pairs = before.words.iter().zip(&self.words);
        pairs.filter(|(was, is)| !is_same(was[0], is[0]) || !is_same(was[1], is[1])).count()
    }
}
