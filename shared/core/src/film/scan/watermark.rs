//! The marks near the edge that stay whatever the picture shows.

use super::cells::{Cells, SIDE};
use crate::picture::grey::Grey;
use crate::share::{MOST, share};

/// Levels between neighbours at the edge of a watermark's strokes.
const SHARP: i16 = 24;
/// A watermark takes less of the grid than this; more is a picture that never changes.
const LARGEST: u32 = (SIDE * SIDE / 12) as u32;

#[derive(Default)]
pub(super) struct Watermark {
    /// For each pixel of the photos, how often the next was much brighter, less how often it was much darker.
    votes: Vec<i16>,
    photos: i16,
    /// For each picture, flat or not, the cells that hold a sharp edge.
    edged: Vec<Cells>,
}

impl Watermark {
    pub fn see(&mut self, sketch: &Grey, is_photo: bool) {
        let slopes: Vec<i8> = (sketch.pixels.iter().zip(&sketch.pixels[1..]))
            .map(|(&level, &next)| i16::from(next) - i16::from(level))
            .map(|slope| i8::from(slope >= SHARP) - i8::from(slope <= -SHARP))
            .chain([0])
            .collect();
        self.edged.push(Cells::marked(sketch, |_, at| slopes[at] != 0));
        self.votes.resize(slopes.len(), 0);
        if is_photo {
            self.photos = self.photos.saturating_add(1);
            self.votes.iter_mut().zip(slopes).for_each(|(vote, slope)| *vote = vote.saturating_add(slope.into()));
        }
    }

    /// `sketch` is any of the film's. On slides alone, a watermark cannot be told from a heading.
    pub fn cells(&self, sketch: &Grey) -> Cells {
        if self.photos < 3 {
            return Cells::default();
        }
        let steady = Cells::marked(sketch, |_, at| share(i32::from(self.votes[at]).abs(), self.photos.into()) >= MOST);
        // Outlined letters are darker than a light picture and lighter than a dark one, so their edges turn round.
        let is_always_edged = |row: usize, column: &usize| {
            self.edged.iter().filter(|cells| cells.0[row] >> column & 1 == 1).count() * 20 >= self.edged.len() * 19
        };
        let edged = Cells(std::array::from_fn(|row| {
            (0..SIDE).filter(|column| is_always_edged(row, column)).map(|column| 1 << column).sum()
        }));
        // What stays in the middle is a title that the film dwells on.
        let inner = SIDE / 5..SIDE - SIDE / 5;
        let middle = Cells(std::array::from_fn(|row| {
            if inner.contains(&row) { inner.clone().map(|column| 1 << column).sum() } else { 0 }
        }));
        let [steady, edged] = [(steady, LARGEST), (edged, LARGEST / 4)]
            .map(|(cells, largest)| if cells.count() <= largest { cells } else { Cells::default() });
        Cells(std::array::from_fn(|row| steady.0[row] | edged.0[row])).without(&middle).grown()
    }
}
