//! Whether subtitles are off by one offset, or by a drift.

use super::timings::Timing;
use super::{MARGIN, OFF};
use crate::language::Phrase;
use crate::rules::{Facts, Shift, Suspicion, seconds};
use crate::share::MOST;
use crate::statistics::median;
use crate::time::Time;

/// With the shift that mends it, if any does. `timings` are the film's, in order.
pub(super) fn with_shift(facts: &Facts, suspicion: Suspicion, timings: &[Timing]) -> Suspicion {
    let place = |time: Time| timings.partition_point(|timing| timing.span.start < time);
    let Some(shift) = fitted(&timings[place(suspicion.span.start)..place(suspicion.span.end)]) else {
        return suspicion;
    };
    let fix = if shift.drift == 0.0 {
        let phrase = if shift.offset > Time::ZERO { Phrase::FixShowEarlier } else { Phrase::FixShowLater };
        facts.say(phrase, &[&suspicion.span, &seconds(shift.offset)])
    } else {
        let added = shift.drift * suspicion.span.start.seconds() - shift.offset.seconds();
        facts.say(Phrase::FixDrift, &[&suspicion.span, &format!("{:.3}", 1.0 - shift.drift), &format!("{added:+.1}")])
    };
    Suspicion { shift: Some(shift), ..suspicion.with_fix(fix) }
}

/// A line through the medians of the first third and of the last, if that fits much better than one offset.
fn fitted(timings: &[Timing]) -> Option<Shift> {
    let start = timings.first()?.span.start;
    let centre = |part: &[Timing]| {
        median(part.iter().map(|own| own.span.start - start)).zip(median(part.iter().map(Timing::offset)))
    };
    let third = timings.len().div_ceil(3);
    let ((early, first), (late, last)) = (centre(&timings[..third])?, centre(&timings[timings.len() - third..])?);
    let drift = ((last - first).seconds() / (late - early).seconds().max(1.0) * 1000.0).round() / 1000.0;
    let drifting = Shift { offset: first - Time::from_seconds(drift * early.seconds())?, drift };
    let steady = Shift { offset: centre(timings)?.1, drift: 0.0 };
    let error = |shift: Shift| {
        let of_one =
            |own: &Timing| (own.offset() - shift.offset).seconds() - shift.drift * (own.span.start - start).seconds();
        timings.iter().map(|timing| of_one(timing).abs()).sum::<f64>() / timings.len() as f64
    };
    let drifts = timings.len() > 2 && first.distance(last) >= OFF && error(drifting) < error(steady) * f64::from(MOST);
    Some(if drifts { drifting } else { steady }).filter(|&shift| error(shift) <= MARGIN.seconds())
}
