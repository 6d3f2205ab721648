//! Other text in the same place as a caption, at the same time.

use super::Collision;
use crate::align::Alignment;
use crate::align::blocks::Block;
use crate::align::showings::Showing;
use crate::picture::yuv::distance;
use crate::text::Line;
use crate::time::Time;
use crate::words::{letters, share_within, weight};

/// Two captions that fade into each other are both there for up to this long.
const LONGEST_CROSS_FADE: Time = Time::from_millis(900);
/// A collision that is briefer is a cross-fade.
const LEAST_COLLISION: Time = Time::from_millis(190);

impl<'a> Alignment<'a> {
    pub(super) fn collisions(&self, block: &Block<'a>, showing: Option<&Showing>) -> Vec<Collision> {
        let own_words = letters(showing.map_or(&block.text, |showing| &showing.written));
        let mut found = Vec::new();
        for other in
            self.captions.other_text.iter().chain(&self.captions.second).filter(|other| other.span.meets(block.span))
        {
            for &line in &other.lines {
                let read = letters(&line.reading.text);
                // Texture is read as a few uncertain letters, and the detector may box a caption twice.
                let is_text = line.reading.is_legible() && weight(&read) >= 4 && !line.moves && line.area.height >= 10;
                let is_part = share_within(&read, &own_words).max(share_within(&read, &letters(&block.text))) >= 0.7;
                let is_in_its_row = block
                    .lines
                    .iter()
                    .any(|own| own.area.is_level_with(line.area) && own.area.is_as_tall_as(line.area, 1.3));
                // The caption before may seem to linger, where the two have many strokes in common.
                let is_caption = is_in_its_row && (is_part || line.span.length() < Time::from_millis(1500));
                let gives_way = line.span.end.distance(block.span.start).min(line.span.start.distance(block.span.end));
                let is_cross_fade = gives_way <= LONGEST_CROSS_FADE
                    && line.area.is_as_tall_as(block.lines[0].area, 1.3)
                    && line.contrasts.len() > 1;
                let is_own = is_caption || is_cross_fade || (is_part && line.span.share_in(block.span) >= 0.7);
                let hit =
                    block.lines.iter().find(|own| own.span.overlap(line.span) >= LEAST_COLLISION && collide(own, line));
                if let Some(own) = hit.filter(|_| is_text && !is_own) {
                    found.push(Collision {
                        text: line.reading.text.clone(),
                        span: own.span.intersection(line.span),
                        area: own.area.union(line.area),
                    });
                }
            }
        }
        let mingled = block.lines.iter().filter(|line| self.is_surely_text(line) && self.holds_other_layer(line));
        found.extend(mingled.map(|line| Collision { text: String::new(), span: line.span, area: line.area }));
        found
    }

    /// Two lines that come together in one place are read as one. The other shows by its colour, which is that of the
    /// text that has this place before or after.
    fn holds_other_layer(&self, line: &Line) -> bool {
        let Some((mingled, own)) = line.looks.mingled_colour.zip(line.looks.colour).filter(|_| line.tints.is_empty())
        else {
            return false;
        };
        let others = self
            .captions
            .all()
            .chain(&self.captions.other_text)
            .filter(|other| other.span.gap(line.span) <= Time::from_millis(6000));
        others.flat_map(|other| &other.lines).any(|other| {
            let has_that_colour =
                other.looks.colour.is_some_and(|colour| distance(colour, mingled) < distance(colour, own).min(60));
            has_that_colour
                && other.reading.is_legible()
                && other.area.share_in(line.area) >= 0.6
                && !self.is_said(other)
        })
    }

    /// Whether the script or the voice has a line's words at about its time, or there is neither to say so.
    fn is_said(&self, line: &Line) -> bool {
        let span = line.span.widened(Time::from_millis(2000));
        let written = self.tracks.cues().iter().filter(|cue| cue.span().meets(span)).map(|cue| cue.text.clone());
        let heard = self.tracks.voice.iter().map(|voice| voice.text_in(span));
        let is_main_language = |said: String| share_within(&letters(&line.reading.text), &letters(&said)) >= 0.6;
        (self.tracks.voice.is_none() && self.tracks.cues().is_empty()) || written.chain(heard).any(is_main_language)
    }
}

/// Whether the letters of two lines are over each other. The boxes of well-spaced lines overlap, but not their letters.
fn collide(caption: &Line, other: &Line) -> bool {
    let (own, others) = (caption.letters_area(), other.letters_area());
    let (shared, height) = (own.intersection(others), own.height.min(others.height));
    shared.height * 6 >= height && shared.width >= height
}
