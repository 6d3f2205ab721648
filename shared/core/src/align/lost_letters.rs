//! How much of its words a caption lacks at either end.

use super::{Alignment, Block, CueMatch, Seen};
use crate::share::{HALF, share, share_of};
use crate::statistics::median;
use crate::text::appearance::Side;
use crate::text::{Line, is_in_ocr_alphabet};
use crate::time::SECOND;
use crate::words::{Fit, WORD, fit, letters};

impl Alignment<'_> {
    /// How many of the script's letters are not drawn, at its start and at its end.
    pub fn lost_letters(&self, block: &Block, cue_match: &CueMatch) -> (usize, usize) {
        let (read, meant) = (letters(&block.text), letters(&cue_match.written));
        let is_readable = is_in_ocr_alphabet(&cue_match.written) && !self.tracks.has_weak_ocr();
        if !cue_match.is_whole || !matches!(cue_match.seen, Seen::Drawn(_)) || !is_readable || !block.is_legible() {
            return (0, 0);
        }
        // Each line of a subtitle that runs over the edge loses its own ends.
        let lost = meant.len().saturating_sub(read.len());
        let start = fit(&read, &meant).within.start.min(lost);
        (start, lost - start)
    }

    /// Whether `line` is what the voice says near it, and begins or ends, at `side`, in the middle of a spoken word.
    pub fn breaks_a_word(&self, line: &Line, side: Side) -> bool {
        let Some(voice) = &self.tracks.voice else { return false };
        let heard: Vec<Vec<char>> = voice.words_in(line.span.widened(SECOND)).map(|word| letters(&word.text)).collect();
        let read = line.reading.letters();
        let Fit { within, edits } = fit(&read, &heard.concat());
        let edge = if side == Side::Left { within.start } else { within.end };
        let is_between_words = (0..=heard.len()).any(|count| heard[..count].concat().len() == edge);
        line.reading.is_legible() && read.len() > WORD && edits == 0 && !is_between_words
    }

    /// The letters that are lost from one end of a line that keeps the place which it would have if they were there.
    /// A renderer that dropped them would have centred the rest.
    pub fn letters_lost_in_place(&self, block: &Block, cue_match: &CueMatch) -> usize {
        let [line] = &block.lines[..] else { return 0 };
        let (start, end) = self.lost_letters(block, cue_match);
        if start + end == 0 {
            return 0;
        }
        let centres = self.captions.main.iter().map(|other| other.area.centre().0);
        let usual = median(centres.clone()).unwrap_or(0);
        let is_centred = share_of(centres, |centre| (centre - usual).abs() <= line.area.height) > HALF;
        let letter = line.area.width / letters(&block.text).len().max(1) as i32;
        let expected = (start as i32 - end as i32) * letter / 2;
        let miss = (line.area.centre().0 - usual - expected).abs();
        let keeps_place = share(expected.abs(), line.area.height) >= HALF && share(miss, expected.abs()) < HALF;
        if is_centred && keeps_place { start + end } else { 0 }
    }
}
