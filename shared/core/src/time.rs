//! Instants and spans on a film's timeline.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::ops::{Add, Div, Mul, Sub};

/// Whole milliseconds from the film's first frame, or a length of time. Seconds in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
#[schemars(with = "f64", description = "Seconds.")]
pub struct Time(i64);

/// Things that are seen to happen within this time happen at once. A renderer rounds times to its own frames, fades
/// take a few of those, and the picture is looked at ten times a second.
pub const MOMENT: Time = Time::from_millis(300);
/// What lasts this long is no transition, and a viewer has time to notice it.
pub const SECOND: Time = Time::from_millis(1000);

impl Time {
    pub const ZERO: Time = Time(0);
    /// About 300 years: sums and small multiples of any accepted time stay far from overflow.
    const LARGEST_SECONDS: f64 = 1e10;

    pub const fn from_millis(millis: i64) -> Time {
        Time(millis)
    }

    /// `None` for NaN, infinities and values that no film could have.
    pub fn from_seconds(seconds: f64) -> Option<Time> {
        (seconds.abs() < Self::LARGEST_SECONDS).then(|| Time((seconds * 1000.0).round() as i64))
    }

    pub const fn millis(self) -> i64 {
        self.0
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn distance(self, other: Time) -> Time {
        Time((self.0 - other.0).abs())
    }
}

impl Add for Time {
    type Output = Time;
    fn add(self, other: Time) -> Time {
        Time(self.0 + other.0)
    }
}

impl std::iter::Sum for Time {
    fn sum<I: Iterator<Item = Time>>(times: I) -> Time {
        times.fold(Time::ZERO, Add::add)
    }
}

impl Sub for Time {
    type Output = Time;
    fn sub(self, other: Time) -> Time {
        Time(self.0 - other.0)
    }
}

impl Mul<i64> for Time {
    type Output = Time;
    fn mul(self, factor: i64) -> Time {
        Time(self.0 * factor)
    }
}

impl Div<i64> for Time {
    type Output = Time;
    fn div(self, parts: i64) -> Time {
        Time(self.0 / parts)
    }
}

/// As a player shows it: `1:05.2`, or `1:00:05.2`.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0.max(0) + 50) / 100;
        let (hours, minutes, seconds) = (tenths / 36_000, tenths / 600 % 60, tenths / 10 % 60);
        match hours {
            0 => write!(f, "{minutes}:{seconds:02}.{}", tenths % 10),
            _ => write!(f, "{hours}:{minutes:02}:{seconds:02}.{}", tenths % 10),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.seconds())
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
        let seconds = f64::deserialize(deserializer)?;
        Time::from_seconds(seconds).ok_or_else(|| de::Error::custom(format!("{seconds:e} is not a time in seconds")))
    }
}

/// From `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub start: Time,
    pub end: Time,
}

impl Span {
    pub const fn new(start: Time, end: Time) -> Span {
        Span { start, end }
    }

    pub fn length(self) -> Time {
        (self.end - self.start).max(Time::ZERO)
    }

    pub fn middle(self) -> Time {
        self.start + self.length() / 2
    }

    pub fn contains(self, time: Time) -> bool {
        self.start <= time && time < self.end
    }

    /// The part that both cover; of zero length when there is none.
    pub fn intersection(self, other: Span) -> Span {
        let start = self.start.max(other.start);
        Span::new(start, self.end.min(other.end).max(start))
    }

    pub fn overlap(self, other: Span) -> Time {
        self.intersection(other).length()
    }

    pub fn union(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub fn widened(self, by: Time) -> Span {
        Span::new(self.start - by, self.end + by)
    }

    /// From the same start.
    pub fn at_least(self, length: Time) -> Span {
        Span::new(self.start, self.end.max(self.start + length))
    }

    pub fn meets(self, other: Span) -> bool {
        self.overlap(other) > Time::ZERO
    }

    /// How much of this span `other` covers, from 0 to 1.
    pub fn share_in(self, other: Span) -> f32 {
        self.overlap(other).millis() as f32 / self.length().millis().max(1) as f32
    }

    /// The time between the two; none if they meet.
    pub fn gap(self, other: Span) -> Time {
        (self.start.max(other.start) - self.end.min(other.end)).max(Time::ZERO)
    }

    /// How far `time` is from the nearer end; negative outside.
    pub fn depth(self, time: Time) -> Time {
        (time - self.start).min(self.end - time)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}–{}", self.start, self.end)
    }
}

/// In order, with those that are at most `gap` apart made one.
pub fn merged(spans: impl IntoIterator<Item = Span>, gap: Time) -> Vec<Span> {
    let mut spans: Vec<Span> = spans.into_iter().collect();
    spans.sort_by_key(|span| span.start);
    let mut merged: Vec<Span> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.start - last.end <= gap => *last = last.union(span),
            _ => merged.push(span),
        }
    }
    merged
}

pub fn total_length<'a>(spans: impl IntoIterator<Item = &'a Span>) -> Time {
    spans.into_iter().map(|span| span.length()).sum()
}

/// Those of `spans`, which are in order and apart, that meet `span`.
pub fn meeting(spans: &[Span], span: Span) -> &[Span] {
    let from = &spans[spans.partition_point(|own| own.end <= span.start)..];
    &from[..from.partition_point(|own| own.start < span.end)]
}

/// How much of `span` is covered by `spans`, which are in order and apart.
pub fn covered(spans: &[Span], span: Span) -> Time {
    meeting(spans, span).iter().map(|own| own.overlap(span)).sum()
}

/// The same as a share of `span`.
pub fn share_covered(spans: &[Span], span: Span) -> f32 {
    covered(spans, span).millis() as f32 / span.length().millis().max(1) as f32
}

/// The parts of `span` that `spans`, which are in order and apart, leave free.
pub fn uncovered(spans: &[Span], span: Span) -> Vec<Span> {
    let mut free = Vec::new();
    let mut start = span.start;
    for own in meeting(spans, span) {
        free.push(Span::new(start, own.start));
        start = own.end;
    }
    free.push(Span::new(start, span.end));
    free.retain(|part| part.length() > Time::ZERO);
    free
}
