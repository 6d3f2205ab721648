//! Where a stereo film is heard in one ear only, and where its channels cancel.

use crate::time::{SECOND, Span, Time, merged};
use serde::{Deserialize, Serialize};

/// Power in one ear over that in the other: 15 dB, at which a sound seems to come from one speaker alone.
const ONE_EAR: f32 = 32.0;
/// Power of the channels over that of their mix: 10 dB. Channels that have nothing in common lose 3.
const CANCELLING: f32 = 10.0;

/// In whole seconds, in order and apart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    pub left_only: Vec<Span>,
    pub right_only: Vec<Span>,
    pub cancelling: Vec<Span>,
}

/// For each second, the energy of the left channel, the right one and their mix.
#[derive(Default)]
pub(super) struct Energies(Vec<[f32; 3]>);

impl Energies {
    pub fn push(&mut self, time: Time, stereo: &[i16]) {
        let second = (time.millis() / SECOND.millis()) as usize;
        self.0.resize(second + 1, [0.0; 3]);
        for [left, right] in stereo.as_chunks().0.iter().map(|frame| frame.map(f32::from)) {
            for (energy, sample) in self.0[second].iter_mut().zip([left, right, (left + right) / 2.0]) {
                *energy += sample * sample;
            }
        }
    }

    pub fn balance(&self) -> Balance {
        let seconds_where = |holds: fn(&[f32; 3]) -> bool| {
            let seconds = self.0.iter().zip(0..).filter(|(energies, _)| holds(energies));
            merged(seconds.map(|(_, at)| Span::new(SECOND * at, SECOND * (at + 1))), Time::ZERO)
        };
        Balance {
            left_only: seconds_where(|[left, right, _]| *left > right * ONE_EAR),
            right_only: seconds_where(|[left, right, _]| *right > left * ONE_EAR),
            cancelling: seconds_where(|[left, right, mix]| left.midpoint(*right) > mix * CANCELLING),
        }
    }
}
