//! What a decode lost, from the frames' times and the places where the decoder reported errors.

use crate::statistics::median;
use crate::time::{Span, Time};
use serde::{Deserialize, Serialize};

/// A shorter gap is a few dropped frames, which a viewer hardly sees.
const LEAST_LOSS: Time = Time::from_millis(250);
/// Frames by which an error may come before the gap that it causes: ffmpeg reads and decodes ahead.
const LOOKAHEAD: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Damage {
    pub picture: Vec<Span>,
    pub has_lost_sound: bool,
    /// The codec of the sound, if ffmpeg had no decoder for it. That is no fault of the film's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_decoder: Option<String>,
}

impl Damage {
    pub fn is_none(&self) -> bool {
        *self == Damage::default()
    }
}

/// Every frame's time, and how many frames had been decoded at each error. Both are in order.
pub struct DecodeLog<'a> {
    pub times: &'a [Time],
    pub errors_after: &'a [usize],
}

impl DecodeLog<'_> {
    /// A gap with no error near it is a frame that a variable-rate film holds.
    pub fn gaps(&self) -> Vec<Span> {
        let usual = median(self.times.windows(2).map(|pair| pair[1] - pair[0])).unwrap_or_default();
        let mut gaps = Vec::new();
        for (pair, decoded) in self.times.windows(2).zip(1..) {
            let gap = Span::new(pair[0], pair[1]);
            if gap.length() >= LEAST_LOSS.max(usual * 4) && self.has_error_near(decoded) {
                gaps.push(gap);
            }
        }
        gaps
    }

    /// Errors before the first frame are about the container as a whole.
    fn has_error_near(&self, decoded: usize) -> bool {
        let earliest = decoded.saturating_sub(LOOKAHEAD).max(1);
        let next = self.errors_after.get(self.errors_after.partition_point(|&after| after < earliest));
        next.is_some_and(|&after| after <= decoded + 1)
    }

    /// Where a film that came out `missing` too short lost that time, if it was not at its end. A container with no
    /// timestamps closes the gap, and so does a loss at the very start.
    pub fn closed_gap(&self, missing: Time) -> Option<Span> {
        let goes_on = self.times.len() > self.errors_after.last()? + 2 * LOOKAHEAD;
        let start = *self.times.get(self.errors_after[0])?;
        goes_on.then(|| Span::new(start, start + missing))
    }
}

#[test]
fn only_a_gap_beside_an_error_is_damage() {
    let times: Vec<Time> = (0..100).chain(200..300).map(|frame| Time::from_millis(frame * 40)).collect();
    let gaps = |errors_after: &[usize]| DecodeLog { times: &times, errors_after }.gaps();
    assert_eq!(gaps(&[0, 98]), [Span::new(Time::from_millis(3960), Time::from_millis(8000))]);
    assert_eq!([gaps(&[]), gaps(&[0]), gaps(&[20, 180])], [[]; 3]);
    assert_eq!(DecodeLog { times: &times, errors_after: &[20, 199] }.closed_gap(LEAST_LOSS), None, "it is truncated");
}
