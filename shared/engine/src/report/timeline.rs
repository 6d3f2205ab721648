//! The lanes under a report's player.

use frameaudit_core::time::{Span, Time};
use frameaudit_core::verdict::{Finding, Verdict};

/// A mark is drawn at least this share of the timeline wide, on a phone, however brief its finding is.
const MARKS_IN_A_LANE: i64 = 30;

/// The findings with their numbers, in as many lanes as it takes for none to hide another.
pub(super) fn lanes(verdict: &Verdict) -> Vec<Vec<(usize, &Finding)>> {
    let least = verdict.duration / MARKS_IN_A_LANE;
    let drawn = |finding: &Finding| {
        let start = finding.start.min(verdict.duration - least);
        Span::new(start, finding.end.max(start + least))
    };
    let mut numbered: Vec<(usize, &Finding)> = (1..).zip(&verdict.findings).collect();
    numbered.sort_by_key(|(_, finding)| finding.start);
    let mut lanes: Vec<Vec<(usize, &Finding)>> = Vec::new();
    for (number, finding) in numbered {
        let has_room = |lane: &&mut Vec<(usize, &Finding)>| {
            lane.last().is_some_and(|(_, last)| drawn(last).end <= drawn(finding).start)
        };
        match lanes.iter_mut().find(has_room) {
            Some(lane) => lane.push((number, finding)),
            None => lanes.push(vec![(number, finding)]),
        }
    }
    lanes
}

/// Where a mark for `span` is, in a film of this `length`.
pub(super) fn style(span: Span, length: Time) -> String {
    let share = |time: Time| (time.seconds() * 100.0 / length.seconds().max(0.001)).clamp(0.0, 100.0);
    format!("--from:{:.2}%;width:{:.2}%", share(span.start), share(span.end) - share(span.start))
}
