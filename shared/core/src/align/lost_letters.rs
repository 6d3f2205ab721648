//! How much of its cue a caption lacks at either end.

use super::{Alignment, Block, Showing};
use crate::statistics::median;
use crate::text::is_in_readers_alphabet;
use crate::words::{fit, letters};

impl Alignment<'_> {
    /// How many of the script's letters are not drawn, at its start and at its end.
    pub fn lost_letters(&self, block: &Block, showing: &Showing) -> (usize, usize) {
        let (read, meant) = (letters(&block.text), letters(&showing.written));
        let is_readable = is_in_readers_alphabet(&showing.written) && !self.tracks.has_weak_reader();
        if !showing.is_whole || showing.caption().is_none() || !is_readable || !block.is_legible() {
            return (0, 0);
        }
        // Each line of a subtitle that runs over the edge loses its own ends.
        let lost = meant.len().saturating_sub(read.len());
        let start = fit(&read, &meant).within.start.min(lost);
        (start, lost - start)
    }

    /// The letters that are lost from one end of a line that keeps the place which it would have if they were there.
    /// A renderer that dropped them would have centred the rest.
    pub fn letters_lost_in_place(&self, block: &Block, showing: &Showing) -> usize {
        let [line] = &block.lines[..] else { return 0 };
        let (start, end) = self.lost_letters(block, showing);
        if start + end == 0 {
            return 0;
        }
        let centres = self.captions.main.iter().map(|other| other.area.centre().0);
        let usual = median(centres.clone()).unwrap_or(0);
        let is_centred =
            centres.filter(|centre| (centre - usual).abs() <= line.area.height).count() * 2 > self.captions.main.len();
        let letter = line.area.width / letters(&block.text).len().max(1) as i32;
        let expected = (start as i32 - end as i32) * letter / 2;
        let shift = line.area.centre().0 - usual;
        let keeps_place = expected.abs() * 2 >= line.area.height && (shift - expected).abs() * 5 <= expected.abs() * 2;
        if is_centred && keeps_place { start + end } else { 0 }
    }
}
