//! Whisper's input: 30 s of sound as 80 mel bands, a hundred times a second.

use crate::transformer::{Tokens, affine};
use frameaudit_core::voice::SAMPLE_RATE;
use std::f32::consts::TAU;

const WINDOW: usize = 400;
const BINS: usize = WINDOW / 2 + 1;
const HOP: usize = 160;
const BANDS: usize = 80;
const SLICES: usize = 3000;

/// The first `count` slices. Sound that is shorter than 30 s is followed by silence.
pub(super) fn of(samples: &[f32], count: usize) -> Result<Tokens, String> {
    let hann: Vec<f32> = (0..WINDOW).map(|at| 0.5 - 0.5 * (TAU * at as f32 / WINDOW as f32).cos()).collect();
    let last = SLICES * HOP - 1;
    let slices = Tokens::from_fn(WINDOW, count, |offset, slice| {
        // Both ends are mirrored.
        let at = (slice * HOP + offset).abs_diff(WINDOW / 2);
        samples.get(last - at.abs_diff(last)).map_or(0.0, |sample| sample * hann[offset])
    });
    let waves = Tokens::from_fn(2 * BINS, WINDOW, |row, at| {
        let angle = TAU * (row % BINS * at % WINDOW) as f32 / WINDOW as f32;
        if row < BINS { angle.cos() } else { angle.sin() }
    });
    let parts = affine(&waves.values, None, &slices)?;
    let powers = Tokens::from_fn(BINS, count, |bin, at| parts.at(bin, at).powi(2) + parts.at(BINS + bin, at).powi(2));
    let mut bands = affine(&Tokens::from_fn(BANDS, BINS, share_of_band).values, None, &powers)?;
    bands.values.iter_mut().for_each(|power| *power = power.max(1e-10).log10());
    let floor = bands.values.iter().copied().fold(f32::MIN, f32::max) - 8.0;
    bands.values.iter_mut().for_each(|level| *level = (level.max(floor) + 4.0) / 4.0);
    Ok(bands)
}

/// Triangles of equal area on Slaney's mel scale, which is linear up to 1 kHz (15 mels) and logarithmic above.
fn share_of_band(band: usize, bin: usize) -> f32 {
    let (per_mel, highest) = (6.4f32.ln() / 27.0, SAMPLE_RATE as f32 / 2.0);
    let top = 15.0 + (highest / 1000.0).ln() / per_mel;
    let hertz = |edge: usize| match top * edge as f32 / (BANDS + 1) as f32 {
        mel if mel < 15.0 => mel * 200.0 / 3.0,
        mel => 1000.0 * ((mel - 15.0) * per_mel).exp(),
    };
    let [low, peak, high] = [band, band + 1, band + 2].map(hertz);
    let own = bin as f32 * SAMPLE_RATE as f32 / WINDOW as f32;
    let height = ((own - low) / (peak - low)).min((high - own) / (high - peak));
    height.max(0.0) * 2.0 / (high - low)
}
