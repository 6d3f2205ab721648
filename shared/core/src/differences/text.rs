//! Text on screen that reads otherwise, or comes at another time.

use super::clock::{AFTER, BEFORE, Clock};
use super::pictures::Pictures;
use super::sequences::{Sequences, spelling};
use super::{Change, What};
use crate::align::Token;
use crate::picture::rect::Rect;
use crate::record::{FRAME, Record, Word, Writing};
use crate::share::{HALF, SOME};
use crate::text::differences::{self, Difference, shape};
use crate::time::{MOMENT, SECOND, Span, Time};
use crate::words::{WORD, joined, letters, likeness, words};

/// How far from its place a line is looked for.
const REACH: Time = Time::from_millis(1200);
/// Thousandths of the frame's short side. A smaller line is read with slips in one encoding or the other.
const SMALLEST_LINE: f32 = 30.0;
/// The lines of each stretch of this length are listed together.
const PAGE: Time = Time::from_millis(5000);
/// A paragraph that is swapped twice has fewer lines that come and go.
const ROLLING_LINES: usize = 12;
/// Captions that keep to their voice this well have not moved.
const IN_STEP: Time = Time::from_millis(600);

/// The lines of both renders, by time.
pub(super) struct Screens<'a> {
    pub records: [&'a Record; 2],
    pages: [Vec<Vec<&'a Writing>>; 2],
}

fn page_of(time: Time) -> usize {
    (time.millis() / PAGE.millis()).max(0) as usize
}

impl<'a> Screens<'a> {
    pub fn of(records: [&'a Record; 2]) -> Screens<'a> {
        let pages = |record: &'a Record| {
            let mut pages = vec![Vec::new(); page_of(record.duration) + 1];
            for line in record.writings() {
                let shown = pages.iter_mut().take(page_of(line.span.end) + 1).skip(page_of(line.span.start));
                shown.for_each(|page| page.push(line));
            }
            pages
        };
        Screens { records, pages: records.map(pages) }
    }

    /// In order of start.
    pub fn during(&self, side: usize, span: Span) -> Vec<&'a Writing> {
        let first = page_of(span.start);
        let mut lines = Vec::new();
        for (at, page) in self.pages[side].iter().enumerate().take(page_of(span.end) + 1).skip(first) {
            let is_new = |line: &&&Writing| at == first || page_of(line.span.start) == at;
            lines.extend(page.iter().filter(is_new).filter(|line| line.span.gap(span) == Time::ZERO));
        }
        lines
    }

    /// What pixels are not to be asked about at `times`: text that both renders have there, and that is compared as text.
    pub fn masks(&self, times: [Time; 2]) -> Vec<Rect> {
        let near = |side: usize, reach: Time| self.during(side, Span::new(times[side], times[side]).widened(reach));
        let zones = self.records.iter().filter_map(|record| record.lettering);
        let mut masks: Vec<Rect> = zones.map(|zone| zone.grown(FRAME.width, zone.height / 2)).collect();
        for side in [BEFORE, AFTER] {
            let is_unread = self.records[1 - side].lines.is_none();
            let [just_then, within_reach] = [MOMENT / 2, REACH].map(|reach| near(1 - side, reach));
            for line in near(side, MOMENT).into_iter().filter(|line| line.is_caption || self.is_large(line)) {
                // Captions that are grouped otherwise have other widths, and a line more or less.
                let across = if line.is_caption { FRAME.width } else { line.area.height / 2 };
                let reach = line.area.grown(across, line.area.height);
                // A line may come or go a little sooner in another take. In the middle of its stay, it is simply gone.
                let is_amid =
                    !line.is_caption && line.span.start + REACH < times[side] && times[side] + REACH < line.span.end;
                let others = if is_amid { &just_then } else { &within_reach };
                let has_counterpart = others.iter().any(|other| other.area.touches(reach));
                if has_counterpart || line.span.length() < SECOND || (is_unread && line.is_caption) {
                    masks.push(line.area.grown(across, line.area.height / 3));
                }
            }
        }
        masks
    }

    pub fn is_large(&self, line: &Writing) -> bool {
        line.area.height as f32 / self.records[AFTER].aspect.min(1.0) >= SMALLEST_LINE
    }

    /// The words in `area`.
    pub fn words_in(&self, side: usize, span: Span, area: Rect) -> String {
        let lines = self.during(side, span).into_iter();
        let inside = lines.filter(|line| {
            line.is_certain && line.area.touches(area) && line.span.share_in(span).max(span.share_in(line.span)) >= HALF
        });
        joined(inside.map(|line| line.text.as_str()))
    }

    /// By the words that both renders show.
    pub fn clock(&self) -> Clock {
        let [before, after] =
            self.records.map(|record| words_of(record.writings().iter().filter(|line| self.is_large(line))));
        Clock::steadied(&Sequences::of([&before, &after]).anchors())
    }

    /// The other render's lines near the time of `line`, by any of `clocks`.
    pub fn across_from(&self, side: usize, line: &Writing, clocks: &[&Clock]) -> Vec<&'a Writing> {
        let mut lines: Vec<&Writing> = Vec::new();
        for clock in clocks {
            let found = self.during(1 - side, clock.span_across(side, line.span).widened(REACH)).into_iter();
            let new: Vec<&Writing> =
                found.filter(|own| !lines.iter().any(|known| std::ptr::eq(*known, *own))).collect();
            lines.extend(new);
        }
        lines
    }

    /// `clocks` has the likeliest first.
    pub fn rewritten(&self, clocks: &[&Clock], pictures: &Pictures) -> Vec<Change> {
        let (mut changes, by_picture) = (Vec::new(), pictures.clock());
        for side in [AFTER, BEFORE] {
            for line in self.records[side].writings().iter().filter(|line| self.is_well_read(line)) {
                let others = self.across_from(side, line, clocks);
                let Some(other) = replacement(line, &others, clocks[0].span_across(side, line.span)) else { continue };
                let pair = if side == BEFORE { [line, other] } else { [other, line] };
                let (area, both) = (line.area.union(other.area), by_picture.span_across(AFTER, pair[AFTER].span));
                let tiles_differ = pictures.differ_in(area, both.intersection(pair[BEFORE].span));
                let due = by_picture.span_across(1 - side, other.span);
                // A line that lasts the whole film may be gone from only one scene.
                let is_gone =
                    !self.shows(side, &other.text, if line.span.share_in(due) > HALF { line.span } else { due });
                let rolls = [BEFORE, AFTER].into_iter().any(|side| self.rolls(side, pair[side]));
                if self.is_well_read(other) && is_gone && !rolls && is_borne_out(pair, tiles_differ) {
                    let words = pair.map(|line| line.text.clone());
                    changes.push(Change {
                        words,
                        area: Some(area),
                        ..Change::new(What::Text, pair.map(|line| line.span))
                    });
                }
            }
        }
        changes
    }

    /// Print in footage is read now and then, and differently each time. So is a line that the frame's foot cuts.
    fn is_well_read(&self, line: &Writing) -> bool {
        let stands = line.span.length() >= if line.is_caption { MOMENT } else { MOMENT * 2 };
        !line.text.is_empty() && self.is_large(line) && stands && line.area.bottom() < FRAME.bottom()
    }

    /// Whether `line` is in a column that scrolls a row at a time, like a terminal. Each take catches other rows at rest.
    fn rolls(&self, side: usize, line: &Writing) -> bool {
        let column = line.area.grown(0, FRAME.height);
        let is_fleeting = |other: &&Writing| {
            !other.is_caption
                && other.span.length() < SECOND
                && other.area.touches(column)
                && other.area.is_as_tall_as(line.area)
        };
        !line.is_caption
            && self.during(side, line.span.widened(REACH)).into_iter().filter(is_fleeting).count() >= ROLLING_LINES
    }

    /// Whether a render has this very line for most of `span`.
    fn shows(&self, side: usize, text: &str, span: Span) -> bool {
        self.during(side, span).iter().any(|line| line.text == text && span.share_in(line.span) > HALF)
    }

    /// Captions that stand elsewhere against the voice, whose clock is `voice`.
    pub fn retimed(&self, same_lines: &[[&Writing; 2]], voice: &Clock) -> Vec<Change> {
        let captions: Vec<&[&Writing; 2]> =
            same_lines.iter().filter(|pair| pair.iter().all(|line| line.is_caption)).collect();
        let lateness = |[old, new]: &[&Writing; 2]| {
            let due = voice.span_across(BEFORE, old.span);
            Time::ZERO.clamp(
                (new.span.start - due.start).min(new.span.end - due.end),
                (new.span.start - due.start).max(new.span.end - due.end),
            )
        };
        let is_off = |pair: &[&Writing; 2]| lateness(pair).distance(Time::ZERO) > IN_STEP;
        let runs = captions.chunk_by(|a, b| is_off(a) == is_off(b));
        let runs = runs
            .filter(|run| is_off(run[0]) && run[run.len() - 1][AFTER].span.start > run[0][AFTER].span.start + MOMENT);
        let change = |run: &[&[&Writing; 2]]| {
            let spans = [BEFORE, AFTER].map(|side| run[0][side].span.union(run[run.len() - 1][side].span));
            Change::new(What::CaptionTimes, spans)
        };
        runs.map(change).collect()
    }
}

/// Each with the time of its line.
fn words_of<'a>(lines: impl Iterator<Item = &'a Writing>) -> Vec<Word> {
    let word = |token: Token| Word { text: token.text, span: token.window, sureness: 100 };
    lines.flat_map(|line| Token::spread(&line.text, line.span, 0)).map(word).collect()
}

/// The line of `others` that stands in the place of `line`, if none of them has its words. It is `due` then.
fn replacement<'a>(line: &Writing, others: &[&'a Writing], due: Span) -> Option<&'a Writing> {
    let shown: Vec<String> = others.iter().flat_map(|other| words(&other.text)).map(spelling).collect();
    let is_shown = |word: &str| shown.contains(&spelling(word));
    let has_number = line.text.contains(char::is_numeric);
    // The OCR drops and adds spaces.
    let is_run_on = |other: &&Writing| match has_number {
        true => spelling(&other.text.replace(' ', "")) == spelling(&line.text.replace(' ', "")),
        false => shape(&other.text).contains(&shape(&line.text)),
    };
    if words(&line.text).into_iter().all(is_shown) || others.iter().any(is_run_on) {
        return None;
    }
    // A caption with a line more or less has its words in another row.
    let is_in_row = |other: &Writing| match line.is_caption && other.is_caption {
        true => other.area.touches(line.area.grown(0, line.area.height)),
        false => other.area.touches(line.area) && other.area.is_level_with(line.area),
    };
    let in_place = others.iter().copied().filter(|other| is_in_row(other) && other.area.is_as_tall_as(line.area));
    let fit =
        |other: &&Writing| likeness(&letters(&other.text), &letters(&line.text)) + due.share_in(other.span) * HALF;
    let other = in_place.max_by(|a, b| fit(a).total_cmp(&fit(b)))?;
    let is_new =
        |difference: &Difference| !words(&difference.drawn).into_iter().all(is_shown) && !may_be_slip(difference);
    let stands = due.share_in(other.span).max(other.span.share_in(due)) >= SOME;
    (stands && differences::between(&line.text, &other.text).iter().any(is_new)).then_some(other)
}

/// Another word shows in the tiles, and a cross-fade that was read as one does not. A digit is too small for them.
fn is_borne_out([old, new]: [&Writing; 2], tiles_differ: Option<bool>) -> bool {
    let is_small = strsim::generic_levenshtein(&letters(&old.text), &letters(&new.text)) < WORD - 1;
    let are_certain = old.is_certain && new.is_certain;
    match tiles_differ {
        Some(true) => are_certain || (!new.is_caption && (!is_small || old.is_certain || new.is_certain)),
        Some(false) if !is_small => false,
        _ => are_certain,
    }
}

/// The OCR loses an accent or a letter, and boxes a little more or less of a line, in one encoding and not another.
fn may_be_slip(difference: &Difference) -> bool {
    let (own, other) = (letters(&difference.drawn), letters(&difference.written));
    let digits = |letters: &[char]| letters.iter().copied().filter(|letter| letter.is_numeric()).collect::<Vec<_>>();
    let is_other_figure = !digits(&own).is_empty()
        && !digits(&other).is_empty()
        && spelling(&difference.drawn) != spelling(&difference.written);
    let is_loose_end =
        difference.is_at_end && (own.starts_with(&other) || own.ends_with(&other)) && own.len() <= other.len() + WORD;
    let edits = strsim::generic_levenshtein(&own, &other);
    is_loose_end && own != other || (edits <= 1 && !is_other_figure)
}
