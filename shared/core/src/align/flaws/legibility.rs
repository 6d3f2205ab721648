//! Captions that are too faint, too small, too brief or partly hidden.

use super::Illegible;
use crate::align::Alignment;
use crate::align::blocks::Block;
use crate::align::showings::Showing;
use crate::statistics::median;
use crate::text::Line;
use crate::time::{Span, Time};
use crate::words::{is_latin, letters, share_within};

/// Levels at the edge of a stroke. Outlined and boxed subtitles have over 100, and white on a blue sky about 70.
const FAINT: u8 = 56;
/// The width of a character, as a share of the frame's shorter side. Usual subtitles have 0.02 to 0.05.
const TINY: f32 = 0.0105;
/// Latin letters a second. Subtitling guides allow about 20, and the fastest speech has 25.
const TOO_FAST: f64 = 50.0;
impl<'a> Alignment<'a> {
    pub(super) fn illegible(&self, block: &Block) -> Option<Illegible> {
        let (bounds, seconds) = (self.tracks.picture.bounds, block.span.length().seconds());
        let pitch = |line: &&Line| {
            let is_wide = |character: char| !is_latin(character) && character.is_alphabetic();
            let narrow: f32 = line.reading.text.chars().map(|own| if is_wide(own) { 1.6 } else { 1.0 }).sum();
            line.area.width as f32 / narrow.max(1.0)
        };
        let widest = block.lines.iter().max_by_key(|line| line.area.width)?;
        let is_cut_short = block.span.end >= self.tracks.picture.end || block.span.start <= Time::ZERO;
        if !block.lines.iter().any(|line| self.is_surely_text(line)) {
            None
        } else if block.has_hidden_middle && !self.tracks.has_weak_reader() {
            Some(Illegible::Hidden)
        } else if let Some(span) = faint_span(block) {
            Some(Illegible::Faint(span))
        } else if block.is_legible()
            && self.captions.are_certain
            && pitch(widest) < bounds.width.min(bounds.height) as f32 * TINY
        {
            Some(Illegible::Tiny)
        } else if block.weight() >= 20
            && block.weight() as f64 > (seconds + 0.1) * TOO_FAST
            && !is_cut_short
            && self.is_only_showing(block)
        {
            Some(Illegible::Fleeting)
        } else {
            None
        }
    }

    /// The letters that are lost from one end of a line that keeps the place which it would have if they were there.
    /// A renderer that dropped them would have centred the rest.
    pub(super) fn letters_lost_in_place(&self, block: &Block, showing: &Showing) -> usize {
        let [line] = &block.lines[..] else { return 0 };
        let (start, end) = self.lost_letters(block, showing);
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

    /// Whether no caption beside it has most of its words, as in a window that slides along the text.
    fn is_only_showing(&self, block: &Block) -> bool {
        let own = letters(&block.text);
        let beside = self.captions.all().chain(&self.captions.other_text).filter(|other| !std::ptr::eq(*other, block));
        let mut beside = beside.filter(|other| other.span.gap(block.span) <= Time::from_millis(500));
        block.is_legible()
            && !beside.any(|other| share_within(&own, &letters(&other.text)) >= 0.4 && other.area.touches(block.area))
    }
}

/// When half of a caption or more, by width, is too faint. One faint line of many is the ghost of a cross-fade.
fn faint_span(block: &Block) -> Option<Span> {
    let faint = |line: &&Line| {
        // A fade is faint for up to half a second at each end.
        let is_lasting = |span: &Span| {
            span.length() >= Time::from_millis(1200) || (span.length() >= Time::from_millis(500) && *span == line.span)
        };
        Some((line.area.width, line.fainter_than(FAINT).into_iter().filter(is_lasting).reduce(Span::union)?))
    };
    let (widths, spans): (Vec<i32>, Vec<Span>) = block.lines.iter().filter_map(faint).unzip();
    let is_most = widths.iter().sum::<i32>() * 2 >= block.lines.iter().map(|line| line.area.width).sum();
    spans.into_iter().reduce(Span::union).filter(|_| is_most)
}
