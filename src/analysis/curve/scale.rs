//! The vertical scale of a number.

use super::{Curve, Limit};
use crate::model::display::significant;
use crate::model::{Format, Kind, Schema};

/// A scale spans at least this part of its values' size, so a tiny change looks small.
const LEAST_SPAN: f64 = 0.04;
/// Beyond these sizes the arithmetic of a scale would overflow, or lose all its digits.
const LARGEST: f64 = 1e300;
const SMALLEST: f64 = 1e-300;
/// A label that is longer than this is written with a prefix or an exponent.
const LONGEST_LABEL: usize = 5;

/// Its ends are round numbers, and are never equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub low: f64,
    pub high: f64,
    is_duration: bool,
}

impl Scale {
    /// A scale that takes in some curves of one member, and its limits. `None` if there are none.
    pub fn of<'a>(
        schema: &Schema,
        curves: impl IntoIterator<Item = &'a Curve>,
        limits: &[Limit],
    ) -> Option<Self> {
        let levels = limits.iter().flat_map(|limit| limit.levels.iter().copied());
        let seen = limits.iter().filter_map(|limit| limit.made?.height);
        let (least, most) = curves
            .into_iter()
            .filter_map(Curve::range)
            .chain(levels.chain(seen).map(|level| (level, level)))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(Self::around(least, most, schema))
    }

    pub(super) fn around(least: f64, most: f64, schema: &Schema) -> Self {
        let (least, most) = widened(
            least.clamp(-LARGEST, LARGEST),
            most.clamp(-LARGEST, LARGEST),
        );
        // A step of under a hundredth of the size would give ends with more than three digits.
        let size = least.abs().max(most.abs());
        let mut step = round_step(((most - least) / 6.0).max(size / 100.0));
        if schema.kind == Kind::Integer {
            step = step.max(1.0);
        }

        // The margin keeps 0.3 / 0.1, which is a hair under 3, from costing a whole step.
        const MARGIN: f64 = 1e-9;
        Self {
            low: (least / step + MARGIN).floor() * step,
            high: (most / step - MARGIN).ceil() * step,
            is_duration: schema.format == Format::Duration,
        }
    }

    /// How far up the scale a value is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        (value.clamp(self.low, self.high) - self.low) / (self.high - self.low)
    }

    /// The round values between the ends that cut the scale into at most `parts`.
    pub fn ticks(self, parts: usize) -> Vec<f64> {
        let step = round_step((self.high - self.low) / parts.max(1) as f64);
        let first = (self.low / step).floor();
        let values = (1..=parts).map(|n| (first + n as f64) * step);
        let is_inside = |value: &f64| (0.01..0.99).contains(&self.share(*value));
        values.filter(is_inside).collect()
    }

    /// A value on this scale in few characters, with no unit but the `s` of a duration.
    pub fn label(self, value: f64) -> String {
        let number = short(value);
        if self.is_duration {
            number + "s"
        } else {
            number
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that is not under `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * decade);
    let enough = steps.into_iter().find(|step| *step >= least * (1.0 - 1e-9));
    enough.unwrap_or(10.0 * decade)
}

fn widened(least: f64, most: f64) -> (f64, f64) {
    let size = least.abs().max(most.abs());
    if size < SMALLEST {
        return (0.0, 1.0);
    }
    let missing = (size * LEAST_SPAN - (most - least)).max(0.0);
    (least - missing / 2.0, most + missing / 2.0)
}

fn short(value: f64) -> String {
    let plain = significant(value);
    if plain.len() <= LONGEST_LABEL {
        return plain;
    }
    for (size, prefix) in [(1e9, "G"), (1e6, "M"), (1e3, "k")] {
        if (size..size * 1e3).contains(&value.abs()) {
            return significant(value / size) + prefix;
        }
    }

    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    let with_exponent = format!("{rounded:e}");
    if with_exponent.len() < plain.len() {
        with_exponent
    } else {
        plain
    }
}
