//! Captions that lose letters to the frame or to their own box.

use super::Cut;
use crate::align::Alignment;
use crate::align::blocks::Block;
use crate::align::showings::{Seen, Showing};
use crate::align::spoken::Utterance;
use crate::text::looks::Side;
use crate::text::{Line, is_in_readers_alphabet};
use crate::time::Span;
use crate::words::{fit, letters, weight, words};

impl<'a> Alignment<'a> {
    pub(super) fn cut_by_frame(&self, at: usize, block: &Block, showing: Option<&Showing>) -> Option<Cut> {
        let bounds = self.tracks.picture.bounds;
        let lost = match showing {
            Some(showing) => self.lost_letters(block, showing),
            None if self.tracks.has_weak_reader() => (0, 0),
            None => self.lost_spoken_letters(at),
        };
        let cut_side = |line: &&Line| {
            let (area, touches) = (line.letters_area(), |side: Side| line.looks.touches.contains(&side));
            let (at_left, at_right) =
                (area.x <= area.height * 2 / 3, bounds.right() - area.right() <= area.height * 2 / 3);
            let (at_top, at_foot) = (line.area.y <= 1, line.area.bottom() >= bounds.bottom() - 1);
            let has_room_below = bounds.bottom() - line.area.bottom() > line.area.height / 2;
            // Only a script breaks a line that is far from full.
            let could_go_on_below = !has_room_below && (showing.is_some() || area.width * 2 >= bounds.width);
            let fills_row = at_left && at_right && line.looks.ink.is_some();
            let is_garbled = !line.reading.is_legible()
                && !self.tracks.has_weak_reader()
                && showing.is_some_and(|own| is_in_readers_alphabet(&own.written));
            let is_tall = block.lines.len() >= 3 && line.area.y <= line.area.height / 2 && lost.0 >= 3;
            // One lost letter may be the reader's slip, unless ink reaches the edge as well.
            let runs_off = |side: Side, is_near_edge: bool, letters_lost: usize| {
                if touches(side) {
                    fills_row || (is_near_edge && letters_lost >= 1)
                } else {
                    is_near_edge && letters_lost >= 2
                }
            };
            let sides = [
                (Side::Top, is_tall),
                // The ink's bounds leave out a word of another colour, such as a highlight. The reader's box does not.
                (Side::Left, runs_off(Side::Left, at_left || line.area.x <= 0, lost.0)),
                (Side::Right, runs_off(Side::Right, at_right || line.area.right() >= bounds.right(), lost.1)),
                (
                    Side::Top,
                    touches(Side::Top) && (is_garbled || area.height * 2 < line.area.height) || (at_top && is_garbled),
                ),
                (
                    Side::Bottom,
                    (touches(Side::Bottom) && lacks_feet(line))
                        || (at_foot && is_garbled)
                        || (could_go_on_below && lost.1 >= 3),
                ),
            ];
            sides.into_iter().find(|(_, is_cut)| *is_cut).map(|(side, _)| side)
        };
        block.lines.iter().filter(|line| self.is_surely_text(line)).find_map(cut_side).map(Cut::ByFrame)
    }

    /// Letters that the voice says while a caption stands, before its first word and after its last.
    fn lost_spoken_letters(&self, caption: usize) -> (usize, usize) {
        let own = self.shown.iter().find(|utterance| utterance.caption == Some(caption));
        let Some((own, heard)) = own.and_then(|own| own.heard_span().map(|heard| (own, heard))) else { return (0, 0) };
        let Some(voice) = self.tracks.voice.as_ref().filter(|_| own.share_heard() >= 0.5) else { return (0, 0) };
        let is_shown = |span: Span| {
            self.shown.iter().any(|other| other.heard_span().is_some_and(|heard| heard.contains(span.middle())))
        };
        let unshown = |span: Span| {
            let said: usize =
                voice.words_in(span).filter(|word| !is_shown(word.span)).map(|word| weight(&letters(&word.text))).sum();
            // The listener mishears a word or two at either end, and the caption has those.
            said.saturating_sub(total_unheard(own) + 6)
        };
        (unshown(Span::new(own.span.start, heard.start)), unshown(Span::new(heard.end, own.span.end)))
    }

    /// How many of the script's letters are not drawn, at its start and at its end.
    pub(super) fn lost_letters(&self, block: &Block, showing: &Showing) -> (usize, usize) {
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

    /// Captions that are typed out end in mid-word, but none begins there.
    pub(super) fn lost_both_ends(&self, block: &Block, showing: &Showing) -> bool {
        let (start, end) = self.lost_letters(block, showing);
        let mut word_ends = words(&showing.written).into_iter().scan(0, |at, word| {
            *at += letters(word).len();
            Some(*at)
        });
        let starts_in_a_word = start >= 2 && !word_ends.any(|word_end| word_end == start);
        starts_in_a_word && end >= 2 && matches!(showing.seen, Seen::Drawn(_))
    }
}

fn total_unheard(own: &Utterance) -> usize {
    own.words.iter().zip(&own.heard).filter(|(_, heard)| heard.is_none()).map(|(word, _)| word.weight()).sum()
}

fn lacks_feet(line: &Line) -> bool {
    line.looks.open_rounds > line.looks.closed_rounds
}
