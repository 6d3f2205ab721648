//! What is wrong with each caption. One flaw explains another, so they are looked for in one place and one order.

mod collisions;
mod cuts;
mod fixtures;
mod legibility;
mod sliced;
mod words;

use super::Alignment;
use super::blocks::Block;
use crate::picture::rect::Rect;
use crate::statistics::median;
use crate::text::Line;
use crate::text::differences::Difference;
use crate::text::looks::Side;
use crate::time::{Span, Time};

#[derive(Clone, Debug, Default)]
pub struct Flaws {
    pub collisions: Vec<Collision>,
    pub cut: Option<Cut>,
    pub illegible: Option<Illegible>,
    /// Only for a caption that has none of the above, which would make it be misread.
    pub words: Words,
}

impl Flaws {
    /// Whether it has a flaw that makes a reader misread it.
    pub fn is_marred(&self) -> bool {
        !self.collisions.is_empty()
            || self.cut.is_some()
            || self.illegible.is_some_and(|how| how != Illegible::Fleeting)
    }
}

#[derive(Clone, Debug)]
pub struct Collision {
    /// Empty where the two were read as one line.
    pub text: String,
    pub span: Span,
    pub area: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    ByFrame(Side),
    /// The lower part of its letters is gone, in mid-frame.
    LowerPart,
    /// Its start and its end are gone, in mid-frame.
    Ends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegible {
    /// For this long.
    Faint(Span),
    Tiny,
    /// Something covers the words at one end of it, or in its middle.
    Hidden,
    Fleeting,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Words {
    Right,
    Boxes,
    Mojibake,
    LostSpaces,
    Other,
    Differ(Vec<Difference>),
    /// A word is broken over two lines with no hyphen.
    Split(String),
    /// There is no script to hold it against.
    #[default]
    Unscripted,
    OtherAlphabet,
    Unread,
}

/// Letters. Fewer are a short word that the detector left out of its box.
const LEAST_HIDDEN: usize = 4;

impl<'a> Alignment<'a> {
    pub(super) fn find_flaws(&self) -> Vec<Flaws> {
        let is_sliced = sliced::by_own_box(&self.captions.main);
        let fixtures = fixtures::among(&self.captions, self.tracks.picture.span());
        let flaws_of = |(at, block): (usize, &Block<'a>)| {
            let showing = self.showing_of(at);
            let cut = self.cut_by_frame(at, block, showing).or(is_sliced[at].then_some(Cut::LowerPart));
            let lost = showing.map_or(0, |showing| self.letters_lost_in_place(block, showing));
            let over_fixture = fixtures::beneath(block, &fixtures);
            // What sticks out of a fixture is boxed with the caption, so the box's contrast is not the caption's.
            let is_its_own = |how: &Illegible| over_fixture.is_none() || !matches!(how, Illegible::Faint(_));
            let illegible = self.illegible(block).filter(is_its_own);
            let mut flaws = Flaws {
                collisions: self.collisions(block, showing).into_iter().chain(over_fixture).collect(),
                cut: cut.or_else(|| self.lost_both_ends(block, showing?).then_some(Cut::Ends)),
                illegible: illegible.or((lost >= LEAST_HIDDEN).then_some(Illegible::Hidden)),
                words: Words::Unread,
            };
            if !flaws.is_marred() && lost == 0 {
                flaws.words = self.words(block, showing);
            }
            flaws
        };
        self.captions.main.iter().enumerate().map(flaws_of).collect()
    }

    /// The detector boxes lattices and foliage too. A line that cannot be read is a marred caption, and not such a
    /// texture, only if it stays as a caption does and is about as tall as those that can be read.
    fn is_surely_text(&self, line: &Line) -> bool {
        let lines = self.captions.main.iter().flat_map(|block| &block.lines);
        let usual = || median(lines.filter(|other| other.reading.is_legible()).map(|other| other.area.height));
        line.reading.is_legible()
            || (line.span.length() >= Time::from_millis(400)
                && usual().is_none_or(|usual| line.area.height <= usual * 3))
    }
}
