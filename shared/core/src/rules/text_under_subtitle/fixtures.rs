//! Text that stands through the whole film, such as a credit, and that boxed captions hide for most of it.

use super::Collision;
use super::collisions::{is_over, is_text};
use crate::align::roles::{Block, Captions};
use crate::share::NEARLY_ALL;
use crate::text::Line;
use crate::time::{MOMENT, SECOND, Span, covered, merged, share_covered};
use crate::words::letters;
use std::collections::BTreeMap;

/// The lines that are seen whenever no caption is in their place.
pub(super) fn among<'a>(captions: &Captions<'a>, film: Span) -> Vec<&'a Line> {
    let mut by_words: BTreeMap<Vec<char>, Vec<&Line>> = BTreeMap::new();
    for &line in captions.other_text.iter().flat_map(|block| &block.lines).filter(|line| is_text(line)) {
        by_words.entry(letters(&line.reading.text)).or_default().push(line);
    }
    let fixture = |mut sightings: Vec<&'a Line>| {
        let longest = *sightings.iter().max_by_key(|line| line.span.length())?;
        sightings.retain(|line| line.is_like(longest));
        is_fixture(&sightings, &captions.main, film).then_some(longest)
    };
    by_words.into_values().filter_map(fixture).collect()
}

pub(super) fn beneath(caption: &Block, fixtures: &[&Line]) -> Option<Collision> {
    let fixture = fixtures.iter().find(|fixture| is_over(caption, fixture))?;
    Some(Collision { text: fixture.reading.text.clone(), span: caption.span, area: caption.area.union(fixture.area) })
}

fn is_fixture(sightings: &[&Line], captions: &[Block], film: Span) -> bool {
    let [label, _, ..] = sightings else { return false };
    let (over, beside): (Vec<&Block>, Vec<&Block>) = captions.iter().partition(|caption| is_over(caption, label));
    let seen = merged(sightings.iter().map(|line| line.span), MOMENT);
    // A title that opens and closes a film makes way for the captions, and is never seen with one.
    let stays_beside_one = beside.iter().any(|caption| covered(&seen, caption.span) > SECOND);
    let seen_or_hidden = merged(seen.into_iter().chain(over.iter().map(|caption| caption.span)), MOMENT);
    stays_beside_one && share_covered(&seen_or_hidden, film) >= NEARLY_ALL
}
