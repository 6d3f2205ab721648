//! Dollars, tokens and prices.

use crate::language::{Language, Phrase};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, iter::Sum, ops, str::FromStr};

/// Whole nano-dollars, so that sums are exact. Dollars in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "f64", description = "Dollars.")]
pub struct Money(u64);

impl Money {
    pub const ZERO: Money = Money(0);

    pub const fn from_nanos(nanos: u64) -> Money {
        Money(nanos)
    }

    /// `None` unless from 0 to a billion dollars.
    pub(crate) fn from_dollars(dollars: f64) -> Option<Money> {
        (0.0..=1e9).contains(&dollars).then(|| Money((dollars * 1e9).round() as u64))
    }

    pub fn is_zero(&self) -> bool {
        *self == Money::ZERO
    }

    pub const fn nanos(self) -> u64 {
        self.0
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl ops::Add for Money {
    type Output = Money;
    fn add(self, other: Money) -> Money {
        Money(self.0.saturating_add(other.0))
    }
}

impl ops::AddAssign for Money {
    fn add_assign(&mut self, other: Money) {
        *self = *self + other;
    }
}

/// Stops at zero.
impl ops::Sub for Money {
    type Output = Money;
    fn sub(self, other: Money) -> Money {
        Money(self.0.saturating_sub(other.0))
    }
}

impl ops::Mul<u64> for Money {
    type Output = Money;
    fn mul(self, times: u64) -> Money {
        Money(self.0.saturating_mul(times))
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Money>>(amounts: I) -> Money {
        amounts.fold(Money::ZERO, ops::Add::add)
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = match self.0 {
            0 | 1_000_000_000.. => 2,
            1_000_000.. => 4,
            _ => 6,
        };
        write!(f, "${:.places$}", self.dollars())
    }
}

impl FromStr for Money {
    type Err = String;
    fn from_str(text: &str) -> Result<Money, String> {
        let dollars = text.trim().trim_start_matches('$').parse().ok();
        dollars
            .and_then(Money::from_dollars)
            .ok_or_else(|| format!("`{text}` is not an amount of dollars, such as 2.50"))
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.dollars())
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Money, D::Error> {
        let dollars = f64::deserialize(deserializer)?;
        Money::from_dollars(dollars).ok_or_else(|| de::Error::custom(format!("{dollars} is not an amount of dollars")))
    }
}

/// What some calls to a hosted model used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub calls: u64,
    /// Questions answered from the cache, which are not calls and cost nothing.
    pub cached: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// From the tokens that the provider reported.
    pub cost_usd: Money,
    /// The most that calls without a report (a timeout, a reply with no usage) may have cost besides.
    pub unreported_usd: Money,
    /// The model has no known price, so the two sums say nothing.
    #[serde(default, skip_serializing_if = "ops::Not::not")]
    pub unpriced: bool,
}

impl Usage {
    /// The most that the provider can bill for these calls.
    pub fn at_most(&self) -> Money {
        self.cost_usd + self.unreported_usd
    }

    /// For people, who must not take an unknown cost for none.
    pub fn cost_in_words(&self, language: Language) -> String {
        if self.unpriced {
            language.say(Phrase::CostUnknown, &[])
        } else if self.unreported_usd.is_zero() {
            self.cost_usd.to_string()
        } else {
            language.say(Phrase::CostAtMost, &[&self.at_most()])
        }
    }
}

impl ops::Add for Usage {
    type Output = Usage;
    fn add(self, other: Usage) -> Usage {
        Usage {
            calls: self.calls + other.calls,
            cached: self.cached + other.cached,
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cost_usd: self.cost_usd + other.cost_usd,
            unreported_usd: self.unreported_usd + other.unreported_usd,
            unpriced: self.unpriced || other.unpriced,
        }
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Usage>>(usages: I) -> Usage {
        usages.fold(Usage::default(), ops::Add::add)
    }
}

/// Dollars per million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price {
    pub input: Money,
    pub output: Money,
}

impl Price {
    pub fn is_free(self) -> bool {
        self.input.is_zero() && self.output.is_zero()
    }

    pub fn of(&self, input_tokens: u64, output_tokens: u64) -> Money {
        let part = |price: Money, tokens: u64| u128::from(price.0) * u128::from(tokens);
        let nanos = (part(self.input, input_tokens) + part(self.output, output_tokens)).div_ceil(1_000_000);
        Money(u64::try_from(nanos).unwrap_or(u64::MAX))
    }
}

impl FromStr for Price {
    type Err = String;
    fn from_str(text: &str) -> Result<Price, String> {
        let (input, output) =
            text.split_once('/').ok_or("give dollars per million tokens as IN/OUT, such as 0.10/0.50")?;
        Ok(Price { input: input.parse()?, output: output.parse()? })
    }
}
