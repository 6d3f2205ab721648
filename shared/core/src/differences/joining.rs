//! One edit to a film shows in several ways at once. It is listed once, as what it is.

use super::clock::{AFTER, BEFORE, has_other_length};
use super::{Change, What};
use crate::share::MOST;
use crate::time::{SECOND, Span, Time};
use crate::words::{PHRASE, joined, letters, likeness};

/// Changes of one kind that are no further apart are one.
const ONE_CHANGE: Time = Time::from_millis(2000);
/// The tracks agree on when a change begins and ends to within this.
const SLACK: Time = Time::from_millis(1500);

/// In order of start.
pub(super) fn as_edits(changes: Vec<Change>) -> Vec<Change> {
    let mut changes = lasting(changes);
    name_scenes(&mut changes);
    changes.sort_by_key(|change| change.what);
    let mut edits: Vec<Change> = Vec::new();
    for change in changes {
        if !edits.iter().any(|edit| edit.explains(&change)) {
            edits.push(change);
        }
    }
    join_moves(&mut edits);
    edits.sort_by_key(|edit| edit.spans[AFTER].start);
    edits
}

fn lasting(mut changes: Vec<Change>) -> Vec<Change> {
    changes.sort_by_key(|change| (change.what, change.spans[AFTER].start));
    let mut joined: Vec<Change> = Vec::new();
    for change in changes {
        match joined.last_mut() {
            Some(last)
                if last.what == change.what
                    && last.spans[AFTER].gap(change.spans[AFTER]) <= last.what.longest_gap() =>
            {
                last.go_on_with(change)
            }
            _ => joined.push(change),
        }
    }
    joined
}

/// Words that come or go with their time are a scene, also where the picture runs on behind them.
fn name_scenes(changes: &mut [Change]) {
    let stretches: Vec<[Span; 2]> =
        changes.iter().filter(|change| change.what == What::Length).map(|change| change.spans).collect();
    for change in changes.iter_mut().filter(|change| change.what == What::Words) {
        let [before, after] = change.words.each_ref().map(|words| letters(words).len());
        let has_its_time = stretches.iter().any(|spans| spans[AFTER].gap(change.spans[AFTER]) <= SLACK);
        if has_its_time && before.min(after) == 0 && before.max(after) >= PHRASE && has_other_length(change.spans) {
            change.what = if before == 0 { What::Added } else { What::Removed };
        }
    }
}

/// A scene that is removed in one place and added in another has moved.
fn join_moves(edits: &mut Vec<Change>) {
    let removed: Vec<Change> = edits.extract_if(.., |edit| edit.what == What::Removed).collect();
    for gone in removed {
        let is_it = |come: &&mut Change| {
            let (old, new) = (letters(&gone.words[BEFORE]), letters(&come.words[AFTER]));
            let is_as_long = !has_other_length([gone.spans[BEFORE], come.spans[AFTER]]);
            match come.what {
                What::Moved => is_as_long,
                what => what == What::Added && !old.is_empty() && likeness(&old, &new) >= MOST,
            }
        };
        match edits.iter_mut().find(is_it) {
            Some(come) => {
                come.what = What::Moved;
                come.spans[BEFORE] = gone.spans[BEFORE];
                come.words[BEFORE].clone_from(&gone.words[BEFORE]);
            }
            None => edits.push(gone),
        }
    }
}

impl What {
    fn longest_gap(self) -> Time {
        match self {
            What::Moved | What::Added | What::Removed | What::Length => SECOND / 2,
            _ => ONE_CHANGE,
        }
    }

    /// Whether it brings `other` with it.
    fn brings(self, other: What) -> bool {
        use What::*;
        match self {
            Moved | Added | Removed => true,
            Picture => matches!(other, Text | Look | Part | Length),
            Words => matches!(other, Text | Part | Voice | Level | Music | CaptionTimes | Length),
            Voice => matches!(other, Level | Music | CaptionTimes | Length),
            Text | Look => matches!(other, Part),
            Level => matches!(other, Music),
            Part | Music | CaptionTimes | Length => false,
        }
    }
}

impl Change {
    fn explains(&self, other: &Change) -> bool {
        let (own, others) = (self.spans[AFTER].widened(SLACK), other.spans[AFTER].at_least(SECOND / 2));
        // A stretch is known only to lie between two anchors.
        let is_inside = others.share_in(own) >= MOST || (other.what == What::Length && others.meets(own));
        let is_in_place =
            self.area.zip(other.area).is_none_or(|(own, others)| own.grown(own.height, own.height).touches(others));
        self.what.brings(other.what) && is_inside && is_in_place
    }

    fn go_on_with(&mut self, next: Change) {
        self.spans = [BEFORE, AFTER].map(|side| self.spans[side].union(next.spans[side]));
        self.area = self.area.into_iter().chain(next.area).reduce(|own, next| own.union(next));
        if matches!(self.what, What::Text | What::Words) {
            for (own, more) in self.words.iter_mut().zip(&next.words).filter(|(own, more)| !own.contains(*more)) {
                *own = joined([own.as_str(), "…", more]);
            }
        }
    }
}
