//! How loud a film is. It needs no model.

use super::SAMPLE_RATE;
use crate::statistics::percentile;
use crate::time::{Span, Time, covered, merged};
use ebur128::{EbuR128, Mode};
use serde::{Deserialize, Serialize};

const STEP: Time = Time::from_millis(20);
/// Decibels under full scale. Encoded silence is under -80, and a whisper over -50.
const SILENCE: i32 = -66;
/// Decibels under the film's loud passages at which only room tone is left.
const UNDER_SPEECH: i32 = 35;
/// Of 32,768. Lossy encoding makes a flat top ripple by a few percent.
const FULL_SCALE: u16 = 31_800;
/// Samples of one step's 320 at full scale. A peak that only touches it has one or two.
const LEAST_CLIPPED: usize = 16;
/// What is said in one breath. Sound that goes on for longer may be music under the voice.
const LONGEST_PHRASE: Time = Time::from_millis(5000);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SoundTrack {
    pub end: Time,
    /// Where anything is heard, in order and apart.
    pub audible: Vec<Span>,
    /// Integrated, in LUFS.
    pub loudness: f32,
    /// Where the wave is flat at full scale, in order and apart.
    pub clipped: Vec<Span>,
    /// Decibels by which the last 100 ms are under the film's loud passages.
    pub closing_drop: i32,
}

/// Takes a film's sound, a step at a time.
pub struct Gauge {
    meter: EbuR128,
    /// In decibels under full scale.
    levels: Vec<i32>,
    clipped: Vec<Span>,
}

impl Default for Gauge {
    fn default() -> Gauge {
        let meter = EbuR128::new(1, SAMPLE_RATE as u32, Mode::I | Mode::HISTOGRAM).expect("these settings are valid");
        Gauge { meter, levels: Vec::new(), clipped: Vec::new() }
    }
}

fn step_span(at: usize) -> Span {
    Span::new(STEP * at as i64, STEP * (at as i64 + 1))
}

impl Gauge {
    pub const STEP_SAMPLES: usize = SAMPLE_RATE * STEP.millis() as usize / 1000;

    pub fn push(&mut self, samples: &[i16; Gauge::STEP_SAMPLES]) {
        self.meter.add_frames_i16(samples).expect("any number of samples is whole frames of one channel");
        if samples.iter().filter(|sample| sample.unsigned_abs() >= FULL_SCALE).count() >= LEAST_CLIPPED {
            self.clipped.push(step_span(self.levels.len()));
        }
        let power = samples.iter().map(|&sample| (f32::from(sample) / 32768.0).powi(2)).sum::<f32>();
        self.levels.push((10.0 * (power / samples.len() as f32).max(1e-12).log10()) as i32);
    }

    /// `None` if the film is silent throughout. `channels` is how many were mixed into the one that was measured.
    pub fn finish(self, channels: usize) -> Option<SoundTrack> {
        let loud = percentile(self.levels.iter().copied().filter(|&level| level > SILENCE), 90)?;
        let floor = SILENCE.max(loud - UNDER_SPEECH);
        let audible = (0..self.levels.len()).filter(|&at| self.levels[at] > floor).map(step_span);
        // Two channels that play the same are 3 dB louder than one.
        let lost_in_mixing = if channels > 1 { 3.0 } else { 0.0 };
        // An encoder pads the end with up to 50 ms of near silence.
        let closing = self.levels.iter().rev().take(5).max()?;
        Some(SoundTrack {
            end: STEP * self.levels.len() as i64,
            audible: merged(audible, STEP * 5),
            loudness: (self.meter.loudness_global().ok()? as f32).max(-70.0) + lost_in_mixing,
            clipped: merged(self.clipped, Time::ZERO),
            closing_drop: loud - closing,
        })
    }
}

impl SoundTrack {
    /// When the last sound stops.
    pub fn last_heard(&self) -> Time {
        self.audible.last().map_or(Time::ZERO, |span| span.end)
    }

    /// `speech`, with the rest of each phrase that stands between two silences and is mostly speech. The detector may
    /// lose a synthetic voice in mid-phrase.
    pub fn whole_phrases(&self, speech: &[Span]) -> Vec<Span> {
        let is_phrase = |span: &&Span| span.length() <= LONGEST_PHRASE && covered(speech, **span) * 2 >= span.length();
        merged(self.audible.iter().filter(is_phrase).chain(speech).copied(), Time::ZERO)
    }
}

#[test]
fn a_tone_has_its_known_loudness_and_clips_only_when_driven_past_full_scale() {
    let measure = |amplitude: f32| {
        let mut gauge = Gauge::default();
        let sample = |at: usize| (amplitude * 32767.0 * (at as f32 * std::f32::consts::TAU / 16.0).sin()) as i16;
        (0..100).for_each(|_| gauge.push(&std::array::from_fn(sample)));
        gauge.finish(1)
    };
    // BS.1770: a sine of 1 kHz at full scale in one channel is -3.01 LUFS.
    let quiet = measure(0.01).unwrap();
    assert!((quiet.loudness + 43.01).abs() < 0.3 && quiet.clipped.is_empty(), "{quiet:?}");
    assert_eq!(measure(3.0).unwrap().clipped, [Span::new(Time::ZERO, Time::from_millis(2000))]);
    assert_eq!(measure(0.0), None);
}
