//! When each token is spoken, from where the decoder looked in the sound while it wrote it.

/// For one token: each alignment head's share for every 20 ms.
pub(super) type Attention = Vec<Vec<f32>>;

const SMOOTHING: usize = 7;

/// The step of 20 ms at which each token begins, in sound of `steps` such steps.
pub(super) fn starts(tokens: &[Attention], steps: usize) -> Vec<usize> {
    let heads = tokens.first().map_or(0, Vec::len);
    let mut fits = vec![vec![0.0; steps]; tokens.len()];
    for head in 0..heads {
        let mut rows: Vec<Vec<f32>> = tokens.iter().map(|token| rescaled(&token[head][..steps])).collect();
        standardise_columns(&mut rows);
        for (fit, row) in fits.iter_mut().zip(&rows) {
            fit.iter_mut().zip(medians(row)).for_each(|(sum, median)| *sum += median);
        }
    }
    best_path(&fits)
}

/// So that the shares sum to 1 again without those of the silence that fills the window.
fn rescaled(shares: &[f32]) -> Vec<f32> {
    let sum = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
    shares.iter().map(|share| share / sum).collect()
}

fn standardise_columns(rows: &mut [Vec<f32>]) {
    let count = rows.len() as f32;
    for step in 0..rows[0].len() {
        let mean = rows.iter().map(|row| row[step]).sum::<f32>() / count;
        let spread = (rows.iter().map(|row| (row[step] - mean).powi(2)).sum::<f32>() / count).sqrt();
        rows.iter_mut().for_each(|row| row[step] = (row[step] - mean) / spread.max(1e-12));
    }
}

/// Sorts all windows at once, by exchanging neighbours, since whole rows are compared a vector at a time.
fn medians(row: &[f32]) -> Vec<f32> {
    let shifted = |offset: usize| {
        (0..row.len()).map(|step| row[(step + offset).abs_diff(SMOOTHING / 2).min(row.len() - 1)]).collect()
    };
    let mut ranks: [Vec<f32>; SMOOTHING] = std::array::from_fn(shifted);
    for round in 0..SMOOTHING {
        for [lower, upper] in ranks[round % 2..].as_chunks_mut().0 {
            for (lower, upper) in lower.iter_mut().zip(upper) {
                let least = lower.min(*upper);
                *upper = lower.max(*upper);
                *lower = least;
            }
        }
    }
    std::mem::take(&mut ranks[SMOOTHING / 2])
}

/// Dynamic time warping: the step at which the path of the greatest total fit enters each row.
fn best_path(fits: &[Vec<f32>]) -> Vec<usize> {
    let steps = fits.first().map_or(0, Vec::len);
    let mut totals = vec![vec![f32::NEG_INFINITY; steps + 1]; fits.len() + 1];
    totals[0][0] = 0.0;
    for (token, row) in fits.iter().enumerate() {
        for (step, fit) in row.iter().enumerate() {
            let before = totals[token][step].max(totals[token][step + 1]).max(totals[token + 1][step]);
            totals[token + 1][step + 1] = before + fit;
        }
    }
    let mut starts = vec![0; fits.len()];
    let (mut token, mut step) = (fits.len(), steps);
    while token > 0 && step > 0 {
        starts[token - 1] = step - 1;
        let (both, token_back, step_back) =
            (totals[token - 1][step - 1], totals[token - 1][step], totals[token][step - 1]);
        if both > token_back && both > step_back {
            token -= 1;
            step -= 1;
        } else if token_back > step_back {
            token -= 1;
        } else {
            step -= 1;
        }
    }
    starts
}

#[test]
fn each_token_starts_where_attention_turns_to_it() {
    let looking =
        |at: std::ops::Range<usize>| vec![(0..60).map(|step| if at.contains(&step) { 1.0 } else { 0.01 }).collect()];
    assert_eq!(starts(&[looking(0..10), looking(10..35), looking(35..60)], 60), [0, 10, 35]);
}
