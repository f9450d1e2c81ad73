//! Equality and order of values, as the host's runner has them.
//!
//! The host compares .NET values and we see JSON, so the schema matters.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::Value;

use super::value::through_f32;
use super::{Format, Schema, duration, tag};

pub use super::value::{canonical, same};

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

    /// The number that the host compares. It widens a float, so that 0.1 is not quite 0.1.
    fn number(self) -> Option<f64> {
        let number = self.value.as_f64()?;
        if self.format == Some(Format::Float) {
            return Some(through_f32(number));
        }
        Some(number)
    }

    /// The text that the host compares. Timestamps and uuids have none, so any two of them are
    /// equal.
    fn text(self) -> Option<Cow<'a, str>> {
        let text = self.value.as_str()?;
        match self.format {
            Some(format) if format.is_opaque() => None,
            Some(Format::Duration) => Some(duration::iso_to_clock(text)),
            _ => Some(text.into()),
        }
    }

    pub fn equals(self, expected: Self, tolerance: Option<f64>) -> bool {
        if self.format == Some(Format::Tag) {
            return tag::equals(self.value, expected.value, tolerance);
        }

        match expected.value {
            Value::Null | Value::Bool(_) => self.value == expected.value,
            Value::Number(_) => self.equals_number(expected, tolerance),
            _ => !self.value.is_null() && self.text() == expected.text(),
        }
    }

    fn equals_number(self, expected: Self, tolerance: Option<f64>) -> bool {
        let (Some(actual), Some(expected)) = (self.number(), expected.number()) else {
            return false;
        };
        match tolerance {
            Some(tolerance) => (actual - expected).abs() <= tolerance,
            None => actual == expected,
        }
    }

    /// `None` unless both are numbers, or a tag's time stands beside another time.
    pub fn order(self, bound: Self) -> Option<Ordering> {
        if self.format == Some(Format::Tag) {
            return tag::order(self.value, bound.value);
        }
        self.number()?.partial_cmp(&bound.number()?)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn schema_of(format: Format) -> Schema {
        Schema {
            format,
            ..Schema::default()
        }
    }

    /// Whether a member of this format, holding `actual`, equals the literal `expected`.
    fn equal(format: Format, actual: impl Into<Value>, expected: impl Into<Value>) -> bool {
        let actual = actual.into();
        let expected = expected.into();
        Typed::live(&actual, &schema_of(format)).equals(Typed::literal(&expected), None)
    }

    fn tag_is_within(actual: f64, expected: i64, tolerance: f64) -> bool {
        let actual = json!(actual);
        let expected = json!(expected);
        let tag = Typed::live(&actual, &schema_of(Format::Tag));
        tag.equals(Typed::literal(&expected), Some(tolerance))
    }

    #[test]
    fn an_integer_equals_the_same_number_with_a_decimal_point() {
        assert!(equal(Format::Plain, 26, 26.0));
    }

    #[test]
    fn kinds_never_mix() {
        for (one, other) in [
            (json!(1), json!(true)),
            (json!(26), json!("26")),
            (json!(null), json!(0)),
        ] {
            assert!(!equal(Format::Plain, one.clone(), other.clone()));
            assert!(!equal(Format::Plain, other.clone(), one.clone()));
            assert!(!equal(Format::Tag, one, other));
        }
    }

    #[test]
    fn a_float_equals_only_what_32_bits_hold_exactly() {
        assert!(equal(Format::Float, 0.5, 0.5));
        assert!(!equal(Format::Float, 0.1, 0.1));
    }

    #[test]
    fn a_duration_equals_its_clock_form_and_not_its_own_spelling() {
        assert!(equal(Format::Duration, "PT1M5S", "00:01:05"));
        assert!(!equal(Format::Duration, "PT3S", "PT3S"));
    }

    #[test]
    fn a_uuid_equals_no_literal() {
        assert!(!equal(Format::Uuid, "a", "a"));
    }

    #[test]
    fn any_two_timestamps_are_equal() {
        let schema = schema_of(Format::DateTime);
        let one = json!("a");
        let other = json!("b");

        assert!(Typed::live(&one, &schema).equals(Typed::live(&other, &schema), None));
    }

    #[test]
    fn a_float4_tag_equals_what_rounds_to_it() {
        assert!(equal(Format::Tag, 60.099_998_474_121_094, 60.1));
        assert!(!equal(Format::Tag, 60.099_998, 60.1));
    }

    #[test]
    fn an_integer_tag_is_exact_where_floats_are_not() {
        let last_exact_double = 1_i64 << 53;
        let last_exact_float = 1_i64 << 24;

        assert!(!equal(
            Format::Tag,
            last_exact_double + 1,
            last_exact_double
        ));
        assert!(!equal(Format::Tag, last_exact_float, last_exact_float + 1));
    }

    #[test]
    fn the_edge_of_a_tags_tolerance_is_inside_it() {
        assert!(tag_is_within(60.1, 60, 0.1));
        assert!(!tag_is_within(60.100_1, 60, 0.1));
    }

    /// Any number, or a small whole one, so that two are often equal.
    fn any_number() -> impl Strategy<Value = Value> {
        prop_oneof![-1e9..1e9_f64, (-9..9).prop_map(f64::from)].prop_map(Value::from)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn a_number_is_exactly_one_of_below_equal_and_above(
            one in any_number(),
            other in any_number(),
            format in prop::sample::select(vec![Format::Plain, Format::Float, Format::Tag]),
            tolerance in 0.0..10.0_f64,
        ) {
            let actual = Typed::live(&one, &schema_of(format));
            let expected = Typed::literal(&other);
            let is_equal = actual.equals(expected, None);

            prop_assert_eq!(is_equal, actual.order(expected).unwrap().is_eq());
            // A tolerance never makes equal numbers differ.
            prop_assert!(actual.equals(expected, Some(tolerance)) || !is_equal);
            prop_assert_eq!(same(&one, &other), canonical(&one) == canonical(&other));
        }
    }
}
