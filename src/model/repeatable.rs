//! The part of a value that a deterministic host repeats from one run to the next.
//!
//! Evidence and diffs compare values in this form. Verdicts hold digests of it, so a change here
//! makes them stale.

use serde_json::{Number, Value};

use super::{Schema, mask};

/// Smaller numbers than this are what is left of a zero after rounding errors.
const SMALLEST: f64 = 1e-12;
const SIGNIFICANT_DIGITS: usize = 9;

const UUID_SHAPE: &[u8] = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
const MASKED_UUID: &str = "(a uuid)";

/// The value with its numbers rounded, since the same arithmetic in another order gives other last
/// digits, and with its date-times and uuids masked, since no two runs agree on them.
pub fn repeatable(schema: &Schema, value: Value) -> Value {
    without_noise(mask::timestamps(schema, value))
}

fn without_noise(value: Value) -> Value {
    match value {
        Value::Number(number) => rounded(number),
        Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => mask::A_TIME.into(),
        Value::String(text) => Value::String(without_uuids(text)),
        Value::Array(items) => items.into_iter().map(without_noise).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, field)| (key, without_noise(field)))
            .collect(),
        Value::Null | Value::Bool(_) => value,
    }
}

fn rounded(number: Number) -> Value {
    let exact = number.as_f64().unwrap_or_default();
    let is_short_and_whole = exact.fract() == 0.0 && exact.abs() < 1e9;
    if is_short_and_whole {
        return Value::Number(number);
    }
    if exact.abs() < SMALLEST {
        return 0.into();
    }

    // Decimal inputs often give a result that ends in exactly 5 at the tenth digit, where the least
    // noise would decide which way it rounds. A first rounding to more digits removes that noise.
    let denoised = to_digits(exact, SIGNIFICANT_DIGITS + 3);
    to_digits(denoised, SIGNIFICANT_DIGITS).into()
}

fn to_digits(number: f64, digits: usize) -> f64 {
    let decimals = digits - 1;
    format!("{number:.decimals$e}").parse().unwrap_or(number)
}

/// Uuids are known by their look, since blocks also put them into plain text.
fn without_uuids(mut text: String) -> String {
    while let Some(start) = text.as_bytes().windows(UUID_SHAPE.len()).position(is_uuid) {
        text.replace_range(start..start + UUID_SHAPE.len(), MASKED_UUID);
    }
    text
}

fn is_uuid(bytes: &[u8]) -> bool {
    bytes
        .iter()
        .zip(UUID_SHAPE)
        .all(|(byte, shape)| match shape {
            b'-' => *byte == b'-',
            _ => byte.is_ascii_hexdigit(),
        })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::compare::same;

    /// Whether two runs that gave these values count as having given the same.
    fn alike(first: Value, second: Value) -> bool {
        let schema = Schema::default();
        same(&repeatable(&schema, first), &repeatable(&schema, second))
    }

    #[test]
    fn rounding_errors_make_no_difference() {
        assert!(alike(json!(0.1 + 0.2), json!(0.3)));
        assert!(alike(json!(4.999_999_999_999_999), json!(5)));
        assert!(alike(json!({"kw": [-3e-13]}), json!({"kw": [0]})));
    }

    #[test]
    fn noise_does_not_decide_which_way_a_half_rounds() {
        let just_below = json!(1.234_567_894_999_999_9);
        let just_above = json!(1.234_567_895_000_000_3);

        assert!(alike(just_below, just_above));
    }

    #[test]
    fn numbers_count_to_nine_digits() {
        assert!(!alike(json!(1.234_567_89), json!(1.234_567_88)));
        assert!(!alike(json!(2e-12), json!(0)));
    }

    #[test]
    fn uuids_and_times_are_masked_wherever_they_stand() {
        let first = json!({
            "job": "é 3fa85f64-5717-4562-b3fc-2c963f66afa6 done",
            "at": "2026-01-01T10:00:00Z",
        });
        let second = json!({
            "job": "é 0B1C2D3E-0000-4000-8000-123456789ABC done",
            "at": "2027-02-02T11:11:11+01:00",
        });

        assert!(alike(first, second));
        assert!(!alike(json!("job 1 done"), json!("job 2 done")));
    }
}
