//! Whether a caption has the script's words, allowing for the reader's slips.

use super::{Alignment, Block, Seen, Showing};
use crate::text::differences::{self, Difference};
use crate::text::figures::CURRENCIES;
use crate::text::wording::{self, Wording};
use crate::text::{Line, Reading, is_in_readers_alphabet};
use crate::words::{is_latin, is_unspaced, joined, letters, likeness, share_within, weight, words};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug, PartialEq)]
pub enum TextMatch {
    Right,
    Boxes,
    Mojibake,
    LostSpaces,
    Other,
    Differ(Vec<Difference>),
    /// A word is broken over two lines with no hyphen.
    Split(String),
    /// There is no script to hold it against.
    Unscripted,
    OtherAlphabet,
    Unread,
}

impl Alignment<'_> {
    pub(super) fn text_match(&self, block: &Block, showing: Option<&Showing>) -> TextMatch {
        let written = showing.map(|showing| showing.written.as_str());
        let reads_right =
            block.is_legible() && written.is_none_or(|written| wording::compare(&block.text, written) == Wording::Same);
        // The windows of a house behind a subtitle that reads well are no boxes.
        if block.lines.iter().any(|line| line.looks.has_boxes)
            && (!reads_right || letters(&block.text).iter().all(|&own| own == '口'))
        {
            return TextMatch::Boxes;
        }
        match written.map_or(wording::garbling(&block.text), |written| Some(wording::compare(&block.text, written))) {
            Some(Wording::Boxes) => return TextMatch::Boxes,
            Some(Wording::Mojibake) => return TextMatch::Mojibake,
            _ => {}
        }
        let Some(showing) = showing else {
            return if block.is_legible() { TextMatch::Unscripted } else { TextMatch::Unread };
        };
        if !is_in_readers_alphabet(&showing.written) {
            return TextMatch::OtherAlphabet;
        }
        if !block.is_legible() || self.tracks.has_weak_reader() {
            return if differences::between(&block.text, &showing.written).is_empty() {
                TextMatch::Right
            } else {
                TextMatch::Unread
            };
        }
        // The detector may leave a short word out of its box.
        if self.letters_lost_in_place(block, showing) > 0 {
            return TextMatch::Unread;
        }
        match compare(block, showing) {
            TextMatch::Differ(found) if found.iter().any(|own| self.is_drawn_beside(&own.written, block)) => {
                TextMatch::Unread
            }
            words => words,
        }
    }

    /// Whether `words` are in a line next to the caption, which was followed as other text.
    fn is_drawn_beside(&self, words: &str, block: &Block) -> bool {
        let (lost, around) = (letters(words), block.area.grown(0, block.line_height()));
        let mut others = self.captions.other_text.iter().filter(|other| block.span.share_in(other.span) >= 0.8);
        others.any(|other| {
            let is_its_like = other.area.touches(around) && other.lines[0].area.is_as_tall_as(block.lines[0].area, 1.3);
            is_its_like && other.weight() >= 4 && share_within(&letters(&other.text), &lost) >= 0.9
        })
    }
}

/// A difference stands if a second reading finds it too, and neither had a doubt there.
fn compare(block: &Block, showing: &Showing) -> TextMatch {
    let spaces = words(&showing.written).len().saturating_sub(block.lines.len());
    // A reader misses the spaces that thick outlines bridge, so they must be missing from the pixels too.
    let lacks_gaps = block.lines.iter().all(|line| line.looks.ink.is_some())
        && block.lines.iter().map(|line| line.looks.gaps).sum::<usize>() * 2 < spaces;
    let is_spaced = showing.written.split_whitespace().count() > 3;
    if wording::compare(&block.text, &showing.written) == Wording::LostSpaces && lacks_gaps && is_spaced {
        return TextMatch::LostSpaces;
    }
    let mut found = differences::between(&block.text, &showing.written);
    // Where a cue is drawn a few words at a time, a word at either end may be the next caption's.
    found.retain(|own| showing.is_whole || !own.is_at_end || !(own.drawn.is_empty() || own.written.is_empty()));
    if found.is_empty() || has_lines_that_say(&block.lines, &showing.written) {
        return split_word(block, &showing.written).map_or(TextMatch::Right, TextMatch::Split);
    }
    let Some(second) = block.lines.iter().map(|line| line.second_reading.as_ref()).collect::<Option<Vec<_>>>() else {
        return TextMatch::Unread;
    };
    let second_text = joined(second.iter().map(|reading| reading.text.as_str()));
    if matches!(showing.seen, Seen::Replaced(_)) {
        let agree = likeness(&letters(&second_text), &letters(&block.text)) >= 0.9;
        return if agree { TextMatch::Other } else { TextMatch::Unread };
    }
    let again = differences::between(&second_text, &showing.written);
    found.retain(|own| again.iter().any(|other| other.is_same_as(own)));
    if found.is_empty() {
        return TextMatch::Right;
    }
    let first: Vec<&Reading> = block.lines.iter().map(|line| &line.reading).collect();
    let is_sure_again =
        |own: &Difference| again.iter().any(|other| other.is_same_as(own) && !is_doubted(other, &second_text, &second));
    found.retain(|own| !is_doubted(own, &block.text, &first) && is_sure_again(own));
    found.retain(|own| !is_accent_of_capital(own) && !could_be_unboxed(own));
    found.retain(|own| !could_be_like_ideograph(own, block));
    if found.is_empty() { TextMatch::Unread } else { TextMatch::Differ(found) }
}

/// Whole lines before or after the cue's are a second layer of captions, or a label that came with it.
pub(super) fn has_lines_that_say(lines: &[&Line], written: &str) -> bool {
    let say_it = |lines: &[&Line]| {
        differences::between(&joined(lines.iter().map(|line| line.reading.text.as_str())), written).is_empty()
    };
    (1..lines.len()).any(|cut| say_it(&lines[..cut]) || say_it(&lines[cut..]))
}

/// `whole` is the text of `readings`, joined.
fn is_doubted(difference: &Difference, whole: &str, readings: &[&Reading]) -> bool {
    let mut start = 0;
    readings.iter().any(|reading| {
        let text = &reading.text;
        start += whole.get(start..).unwrap_or_default().find(text.as_str()).unwrap_or(0);
        let doubted = text.char_indices().enumerate().filter(|(at, _)| reading.doubts.contains(at));
        let is_within = doubted
            .filter(|(_, (_, character))| character.is_alphanumeric() || CURRENCIES.contains(character))
            .any(|(_, (at, _))| difference.place.contains(&(start + at)));
        start += text.len();
        is_within
    })
}

/// Thousands of ideographs differ by one stroke, which a thick outline hides, so the least doubt counts.
fn could_be_like_ideograph(difference: &Difference, block: &Block) -> bool {
    let is_one = |text: &str| matches!(letters(text)[..], [only] if is_unspaced(only));
    is_one(&difference.drawn)
        && is_one(&difference.written)
        && block.lines.iter().any(|line| line.reading.confidence < 0.995)
}

/// Capitals are often set without accents on purpose. Theirs also stand above the line, where a reader's box may cut
/// one off, or a speck of the picture pass for one.
fn is_accent_of_capital(difference: &Difference) -> bool {
    let mut pairs = difference.drawn.nfc().zip(difference.written.nfc());
    difference.is_only_accents()
        && pairs.all(|(drawn, written)| !drawn.is_lowercase() || written.to_lowercase().eq([drawn]))
}

/// The detector may leave a word of one letter, at either end of a line, out of its box.
fn could_be_unboxed(difference: &Difference) -> bool {
    difference.is_at_end && difference.drawn.is_empty() && weight(&letters(&difference.written)) <= 1
}

fn split_word(block: &Block, written: &str) -> Option<String> {
    let whole: Vec<Vec<char>> = written.split_whitespace().map(letters).collect();
    block.lines.windows(2).find_map(|pair| {
        let (end, start) = (pair[0].reading.text.split(' ').next_back()?, pair[1].reading.text.split(' ').next()?);
        let is_break = end.ends_with(char::is_alphabetic) && start.starts_with(char::is_alphabetic);
        let both = letters(&format!("{end}{start}"));
        let is_word =
            both.iter().all(|&letter| is_latin(letter)) && whole.contains(&both) && !whole.contains(&letters(end));
        let has_hyphen = written.contains(&format!("{end}-"));
        (is_break && is_word && !has_hyphen && !pair[0].area.is_level_with(pair[1].area))
            .then(|| format!("{end} / {start}"))
    })
}
