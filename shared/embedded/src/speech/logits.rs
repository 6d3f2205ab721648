//! Whisper's score for each of its 51,865 tokens, at each step of a transcript.
//!
//! Their table has 80 MB, and reading it from memory was over half of each step. So a copy in 8 bits scores every token
//! roughly, and only the tokens that could matter are scored exactly.

use crate::int8::{ZERO, largest_magnitude, quantise_row};
use rten_simd::{Isa, SimdOp};
use std::ops::Range;

/// A token that is roughly this far under the best has a probability of 1 in 20,000. Rough scores are off by about 0.05.
const WITHIN_REACH: f32 = 10.0;
/// The state is scaled to this. 512 products with 8-bit weights then cannot overflow 32 bits.
const LARGEST_STATE: f32 = 16_000.0;
/// 200 kB of the exact table.
const ROWS_AT_ONCE: usize = 128;

type Rows = Result<Vec<f32>, String>;

pub(super) struct RoughTable {
    weights: Vec<i8>,
    scales: Vec<f32>,
}

impl RoughTable {
    /// `rows` reads some of the exact table's `count` rows.
    pub fn of(count: usize, width: usize, rows: impl Fn(Range<usize>) -> Rows) -> Result<RoughTable, String> {
        let mut bytes = Vec::with_capacity(count * width);
        let mut scales = Vec::with_capacity(count);
        for first in (0..count).step_by(ROWS_AT_ONCE) {
            let values = rows(first..count.min(first + ROWS_AT_ONCE))?;
            scales.extend(values.chunks_exact(width).map(|row| quantise_row(row, &mut bytes)));
        }
        Ok(RoughTable { weights: bytes.into_iter().map(|byte| byte.wrapping_sub(ZERO) as i8).collect(), scales })
    }

    /// The score of `wanted` is exact too. `rows` reads the table that this was made of.
    pub fn logits(
        &self,
        rows: impl Fn(Range<usize>) -> Rows,
        state: &[f32],
        wanted: Option<usize>,
    ) -> Result<Vec<f32>, String> {
        let mut logits = RoughScores { table: self, state }.dispatch();
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        for (token, logit) in logits.iter_mut().enumerate() {
            if *logit > best - WITHIN_REACH || wanted == Some(token) {
                *logit = exact_score(&rows(token..token + 1)?, state);
            }
        }
        Ok(logits)
    }
}

/// In eight running sums, which the compiler makes one vector.
fn exact_score(row: &[f32], state: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (weights, values) in row.as_chunks::<8>().0.iter().zip(state.as_chunks::<8>().0) {
        for (sum, (weight, value)) in sums.iter_mut().zip(weights.iter().zip(values)) {
            *sum += weight * value;
        }
    }
    sums.iter().sum()
}

struct RoughScores<'a> {
    table: &'a RoughTable,
    state: &'a [f32],
}

impl SimdOp for RoughScores<'_> {
    type Output = Vec<f32>;

    /// Plain loops, which the compiler vectorises for the instructions that `dispatch` has chosen.
    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> Vec<f32> {
        let RoughScores { table, state } = self;
        let step = largest_magnitude(state) / LARGEST_STATE;
        let state: Vec<i16> = state.iter().map(|value| (value / step).round() as i16).collect();
        let mut scores = table.scales.clone();
        for (score, row) in scores.iter_mut().zip(table.weights.chunks_exact(state.len())) {
            let mut sum = 0;
            for (&weight, &value) in row.iter().zip(&state) {
                sum += i32::from(weight) * i32::from(value);
            }
            *score *= sum as f32 * step;
        }
        scores
    }
}

#[test]
fn the_best_and_the_wanted_scores_are_exact_and_the_rest_near() {
    let table: Vec<f32> = (0..500 * 384).map(|at| (at as f32 * at as f32 * 0.37).sin()).collect();
    let state = &table[7 * 384..8 * 384];
    let exact: Vec<f32> = table.chunks(384).map(|row| exact_score(row, state)).collect();
    let rows = |rows: Range<usize>| Ok(table[rows.start * 384..rows.end * 384].to_vec());
    let logits = RoughTable::of(500, 384, rows).unwrap().logits(rows, state, Some(99)).unwrap();
    assert_eq!([logits[7], logits[99]], [exact[7], exact[99]]);
    assert!(logits != exact && logits.iter().zip(&exact).all(|(own, exact)| (own - exact).abs() < 0.2));
}
