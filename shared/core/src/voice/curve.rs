//! A level for each step of a film's sound.

use crate::time::{Span, Time};
use serde::{Deserialize, Serialize};

pub const STEP: Time = Time::from_millis(20);

/// Whole decibels under full scale. In JSON, two hex digits for each step: a list would have a line for each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Curve(Vec<u8>);

impl From<Curve> for String {
    fn from(curve: Curve) -> String {
        hex::encode(curve.0)
    }
}

impl TryFrom<String> for Curve {
    type Error = hex::FromHexError;
    fn try_from(digits: String) -> Result<Curve, Self::Error> {
        hex::decode(digits).map(Curve)
    }
}

impl Curve {
    pub fn push(&mut self, decibels: f32) {
        self.0.push((-decibels).round() as u8);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In decibels, which are negative.
    pub fn levels(&self, span: Span) -> impl Iterator<Item = i32> + Clone {
        let step = |time: Time| ((time.millis() / STEP.millis()).max(0) as usize).min(self.0.len());
        self.0[step(span.start)..step(span.end.max(span.start))].iter().map(|&under| -i32::from(under))
    }
}

/// The level of the mean power.
pub fn mean_level(levels: impl Iterator<Item = i32>) -> Option<f32> {
    let powers: Vec<f32> = levels.map(|level| 10f32.powf(level as f32 / 10.0)).collect();
    (!powers.is_empty()).then(|| 10.0 * (powers.iter().sum::<f32>() / powers.len() as f32).log10())
}
