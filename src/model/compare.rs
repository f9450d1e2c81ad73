//! Equality and order of values. The host compares .NET values and we see JSON, so the schema matters.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Value;

use super::{Format, Schema, duration, tag};

/// A value with its member's schema. A literal from a file has none.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    value: &'a Value,
    format: Option<Format>,
}

impl<'a> Typed<'a> {
    pub fn live(value: &'a Value, schema: &Schema) -> Self {
        Self {
            value,
            format: Some(schema.format),
        }
    }

    pub fn literal(value: &'a Value) -> Self {
        Self {
            value,
            format: None,
        }
    }

    fn number(self) -> Option<f64> {
        let number = self.value.as_f64()?;
        Some(if self.format == Some(Format::Float) {
            f64::from(number as f32)
        } else {
            number
        })
    }

    /// The text that the host compares. Timestamps and uuids have none, so any two of them are equal.
    fn text(self) -> Option<Cow<'a, str>> {
        let text = self.value.as_str()?;
        match self.format {
            Some(Format::DateTime | Format::Uuid) => None,
            Some(Format::Duration) => {
                Some(duration::from_iso(text).map_or(text.into(), |t| duration::to_clock(t).into()))
            }
            _ => Some(text.into()),
        }
    }

    pub fn equals(self, expected: Self, tolerance: Option<f64>) -> bool {
        if self.format == Some(Format::Tag) {
            return tag_equals(self.value, expected.value, tolerance);
        }
        match expected.value {
            Value::Null | Value::Bool(_) => self.value == expected.value,
            Value::Number(_) => {
                self.number()
                    .zip(expected.number())
                    .is_some_and(|(actual, expected)| {
                        tolerance.map_or(actual == expected, |tolerance| {
                            (actual - expected).abs() <= tolerance
                        })
                    })
            }
            _ => !self.value.is_null() && self.text() == expected.text(),
        }
    }

    /// `None` unless both are numbers.
    pub fn order(self, bound: Self) -> Option<Ordering> {
        if self.format == Some(Format::Tag) {
            return tag_order(self.value, bound.value);
        }
        self.number()?.partial_cmp(&bound.number()?)
    }
}

/// Whether two values are the same, with 1 the same as 1.0 and struct keys in any order.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) if x.is_f64() || y.is_f64() => {
            x.as_f64() == y.as_f64()
        }
        (Value::Array(x), Value::Array(y)) => {
            x.len() == y.len() && x.iter().zip(y).all(|(x, y)| same(x, y))
        }
        (Value::Object(x), Value::Object(y)) => {
            x.len() == y.len()
                && x.iter()
                    .all(|(key, x)| y.get(key).is_some_and(|y| same(x, y)))
        }
        _ => a == b,
    }
}

/// One spelling for all values that are the [`same`], for digests.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(_) => whole(value)
            .and_then(|n| i64::try_from(n).ok())
            .map_or_else(|| value.clone(), Value::from),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .map(|(key, value)| (key.clone(), canonical(value)))
                .collect();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            fields.into_iter().collect()
        }
        _ => value.clone(),
    }
}

fn whole(value: &Value) -> Option<i128> {
    let number = value.as_number()?;
    number.as_i128().or_else(|| {
        number
            .as_f64()
            .filter(|n| n.fract() == 0.0 && n.abs() < 1e30)
            .map(|n| n as i128)
    })
}

/// Integer tags pass 2^53 and compare exactly. A Float4 tag widens, so it equals what rounds to it.
fn tag_order(actual: &Value, expected: &Value) -> Option<Ordering> {
    if let Some((actual, expected)) = tag::as_milliseconds(actual, expected) {
        return tag_order(&actual, &expected);
    }
    if let (false, Some(actual), Some(expected)) = (actual.is_f64(), whole(actual), whole(expected))
    {
        return Some(actual.cmp(&expected));
    }
    let (actual, expected) = (actual.as_f64()?, expected.as_f64()?);
    if actual == f64::from(expected as f32) {
        Some(Ordering::Equal)
    } else {
        actual.partial_cmp(&expected)
    }
}

fn tag_equals(actual: &Value, expected: &Value, tolerance: Option<f64>) -> bool {
    if let Some((actual, expected)) = tag::as_milliseconds(actual, expected) {
        return tag_equals(&actual, &expected, tolerance);
    }
    if let (Value::Array(actual), Value::Array(expected)) = (actual, expected) {
        return actual.len() == expected.len()
            && actual
                .iter()
                .zip(expected)
                .all(|(a, e)| tag_equals(a, e, tolerance));
    }
    let (Some(a), Some(e)) = (actual.as_f64(), expected.as_f64()) else {
        return same(actual, expected);
    };
    let Some(tolerance) = tolerance else {
        return tag_order(actual, expected) == Some(Ordering::Equal);
    };
    if let (false, Some(a), Some(e)) = (actual.is_f64(), whole(actual), whole(expected)) {
        return (a - e).abs() as f64 <= tolerance;
    }
    // The edge counts as people write it, though 60.1 - 60 is a little over 0.1 in doubles.
    let slack = 2.0 * f64::EPSILON * a.abs().max(e.abs());
    (a - e).abs() <= tolerance + slack
        || [e - tolerance, e + tolerance]
            .iter()
            .any(|&edge| a == f64::from(edge as f32))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn equal(format: Format, actual: Value, expected: Value, tolerance: Option<f64>) -> bool {
        Typed::live(
            &actual,
            &Schema {
                format,
                ..Schema::default()
            },
        )
        .equals(Typed::literal(&expected), tolerance)
    }

    #[test]
    fn kinds_never_mix() {
        assert!(equal(Format::Plain, json!(26), json!(26.0), None));
        for (actual, expected) in [
            (json!(1), json!(true)),
            (json!(26), json!("26")),
            (json!(null), json!(0)),
        ] {
            assert!(!equal(
                Format::Plain,
                actual.clone(),
                expected.clone(),
                None
            ));
            assert!(!equal(
                Format::Plain,
                expected.clone(),
                actual.clone(),
                None
            ));
            assert!(!equal(Format::Tag, actual, expected, None));
        }
    }

    #[test]
    fn formats_compare_as_on_the_host() {
        assert!(!equal(Format::Float, json!(0.1), json!(0.1), None));
        assert!(equal(Format::Float, json!(0.5), json!(0.5), None));
        assert!(equal(
            Format::Duration,
            json!("PT1M5S"),
            json!("00:01:05"),
            None
        ));
        assert!(!equal(Format::Duration, json!("PT3S"), json!("PT3S"), None));
        assert!(!equal(Format::Uuid, json!("a"), json!("a"), None));
        let (stamp, a, b) = (
            Schema {
                format: Format::DateTime,
                ..Schema::default()
            },
            json!("a"),
            json!("b"),
        );
        assert!(Typed::live(&a, &stamp).equals(Typed::live(&b, &stamp), None));
    }

    #[test]
    fn tags_allow_for_float4_and_keep_integers_exact() {
        assert!(equal(
            Format::Tag,
            json!(60.099_998_474_121_094),
            json!(60.1),
            None
        ));
        assert!(!equal(Format::Tag, json!(60.099_998), json!(60.1), None));
        assert!(!equal(
            Format::Tag,
            json!(9_007_199_254_740_993_i64),
            json!(9_007_199_254_740_992_i64),
            None
        ));
        assert!(!equal(
            Format::Tag,
            json!(16_777_216),
            json!(16_777_217),
            None
        ));
        assert!(equal(Format::Tag, json!(60.1), json!(60), Some(0.1)));
        assert!(!equal(Format::Tag, json!(60.100_1), json!(60), Some(0.1)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_number_is_exactly_one_of_below_equal_and_above(
            a in prop_oneof![-1e9..1e9_f64, (-9..9).prop_map(f64::from)],
            b in prop_oneof![-1e9..1e9_f64, (-9..9).prop_map(f64::from)],
            format in prop::sample::select(vec![Format::Plain, Format::Float, Format::Tag]),
            tolerance in 0.0..10.0_f64,
        ) {
            let (a, b, schema) = (json!(a), json!(b), Schema { format, ..Schema::default() });
            let (actual, expected) = (Typed::live(&a, &schema), Typed::literal(&b));
            prop_assert_eq!(actual.equals(expected, None), actual.order(expected).unwrap().is_eq());
            prop_assert!(actual.equals(expected, Some(tolerance)) || !actual.equals(expected, None));
            prop_assert_eq!(same(&a, &b), canonical(&a) == canonical(&b));
        }
    }
}
