//! What a film sounds like: its level in each band, and its pitch, ten times a second.

use super::Blob;
use crate::film::scan::TICK;
use crate::share::MOST;
use crate::time::{Span, Time};
use crate::voice::SAMPLE_RATE;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

pub const BANDS: usize = 16;
/// In Hz. Encoders at low rates keep everything under the highest.
const LOWEST_BAND: f32 = 100.0;
const HIGHEST_BAND: f32 = 5500.0;
const QUALITY: f32 = 2.5;
const TICK_SAMPLES: usize = SAMPLE_RATE * TICK.millis() as usize / 1000;
/// Pitch is found in the means of this many samples, and between these numbers of Hz.
const PITCH_STRIDE: usize = 4;
const PITCHES: [usize; 2] = [70, 400];

/// For each tick: whole decibels under full scale in each band, and then the voice's period in means, or 0 for none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spectrum(Blob);

#[derive(Clone, Copy)]
pub struct Moment {
    pub time: Time,
    /// In decibels, which are negative.
    pub bands: [i32; BANDS],
    /// In Hz.
    pub pitch: Option<i32>,
}

impl Moment {
    pub fn level(&self) -> i32 {
        let power: f32 = self.bands.iter().map(|&level| 10f32.powf(level as f32 / 10.0)).sum();
        (10.0 * power.log10()).round() as i32
    }
}

impl Spectrum {
    pub fn of(mut samples: impl Iterator<Item = f32>) -> Spectrum {
        let (mut bank, mut bytes) = (FilterBank::new(), Vec::new());
        loop {
            let tick: Vec<f32> = samples.by_ref().take(TICK_SAMPLES).collect();
            if tick.len() < TICK_SAMPLES {
                return Spectrum(Blob(bytes));
            }
            bytes.extend(bank.powers(&tick).map(|power| (-10.0 * (power + 1e-10).log10()).round() as u8));
            bytes.push(period(&tick));
        }
    }

    pub fn during(&self, span: Span) -> impl Iterator<Item = Moment> {
        let ticks = self.0.0.as_chunks::<{ BANDS + 1 }>().0;
        let place = |time: Time| (((time + TICK / 2).millis() / TICK.millis()).max(0) as usize).min(ticks.len());
        (place(span.start)..place(span.end)).map(|at| Moment {
            time: TICK * at as i64 + TICK / 2,
            bands: std::array::from_fn(|band| -i32::from(ticks[at][band])),
            pitch: ((SAMPLE_RATE / PITCH_STRIDE) as i32).checked_div(ticks[at][BANDS].into()),
        })
    }
}

/// Two band-pass biquads in a row for each band. One alone lets a loud band mask its neighbours.
struct FilterBank {
    gains: [f32; BANDS],
    feedback: [[f32; BANDS]; 2],
    states: [[[f32; BANDS]; 2]; 2],
}

impl FilterBank {
    fn new() -> FilterBank {
        let mut bank = FilterBank { gains: [0.0; BANDS], feedback: [[0.0; BANDS]; 2], states: [[[0.0; BANDS]; 2]; 2] };
        for band in 0..BANDS {
            let centre = LOWEST_BAND * (HIGHEST_BAND / LOWEST_BAND).powf(band as f32 / (BANDS - 1) as f32);
            let (sine, cosine) = (TAU * centre / SAMPLE_RATE as f32).sin_cos();
            let width = sine / (2.0 * QUALITY);
            bank.gains[band] = width / (1.0 + width);
            bank.feedback[0][band] = -2.0 * cosine / (1.0 + width);
            bank.feedback[1][band] = (1.0 - width) / (1.0 + width);
        }
        bank
    }

    fn powers(&mut self, samples: &[f32]) -> [f32; BANDS] {
        let mut energies = [0.0; BANDS];
        for (at, &sample) in samples.iter().enumerate() {
            // In digital silence the states would decay into subnormal numbers, which are very slow.
            let mut signal = [sample + if at % 16 == 0 { 1e-7 } else { 0.0 }; BANDS];
            for [first, second] in &mut self.states {
                for band in 0..BANDS {
                    let input = self.gains[band] * signal[band];
                    signal[band] = input + first[band];
                    first[band] = second[band] - self.feedback[0][band] * signal[band];
                    second[band] = -input - self.feedback[1][band] * signal[band];
                }
            }
            energies.iter_mut().zip(signal).for_each(|(energy, level)| *energy += level * level);
        }
        energies.map(|energy| energy / samples.len() as f32)
    }
}

/// The lag at which the middle of `samples` is most like itself. 0 unless that is much like it.
fn period(samples: &[f32]) -> u8 {
    let means: Vec<f32> = samples.chunks_exact(PITCH_STRIDE).map(|run| run.iter().sum()).collect();
    let [longest, shortest] = PITCHES.map(|pitch| SAMPLE_RATE / PITCH_STRIDE / pitch);
    let window = |lag: usize| &means[means.len() / 4 + lag..][..2 * longest];
    let product = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let energy = product(window(0), window(0));
    let likeness = |lag: usize| {
        let likeness = product(window(0), window(lag)) / (energy * product(window(lag), window(lag)) + 1e-12).sqrt();
        // Twice the period fits as well as the period, so a longer lag must fit better.
        likeness * (1.0 - 0.15 * lag as f32 / longest as f32)
    };
    let best = (shortest..=longest).map(|lag| (likeness(lag), lag)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(likeness, _)| likeness >= MOST).map_or(0, |(_, lag)| lag as u8)
}

#[test]
fn a_tone_has_its_pitch_and_is_loudest_in_its_band() {
    let tone = |hertz: f32| (0..SAMPLE_RATE).map(move |at| 0.5 * (TAU * hertz * at as f32 / SAMPLE_RATE as f32).sin());
    for (hertz, band) in [(100.0, 0), (222.0, 3)] {
        let moment = Spectrum::of(tone(hertz)).during(Span::new(TICK * 5, TICK * 6)).next().unwrap();
        assert_eq!((moment.pitch, moment.bands[band]), (Some(hertz as i32), -9));
        assert!(moment.bands[band + 4] < -35);
    }
    assert!(
        Spectrum::of([0.0; 3200].into_iter()).during(Span::new(Time::ZERO, TICK * 9)).all(|own| own.pitch.is_none())
    );
}
