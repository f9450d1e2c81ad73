//! Hides the parts of a value that must not be shown, or must not be compared.

use serde_json::Value;

use super::{Format, Schema};

/// What stands in for a write-only value, here as on newer hosts.
pub const HIDDEN: &str = "***";
/// What stands in for a date-time where runs are compared. Verdicts hold digests of it.
pub const A_TIME: &str = "(a time)";

/// The value with its write-only parts hidden. Null stays, since it only says that nothing is set.
pub fn secrets(schema: &Schema, value: Value) -> Value {
    if value.is_null() || !schema.has_secret() {
        return value;
    }

    match (value, &schema.items) {
        (Value::Array(values), Some(items)) if !schema.write_only => values
            .into_iter()
            .map(|value| secrets(items, value))
            .collect(),
        (Value::Object(fields), _) if !schema.write_only => {
            // A field that the schema does not know may be the secret one, mistyped.
            let masked = |(key, value): (String, Value)| match schema.field(&key) {
                Some(field) => (key, secrets(field, value)),
                None => (key, whole(value)),
            };
            fields.into_iter().map(masked).collect()
        }
        // Also a value of the wrong shape, which may well be the secret.
        _ => HIDDEN.into(),
    }
}

/// What stands in for a value that is, or may be, a secret from end to end.
pub fn whole(value: Value) -> Value {
    if value.is_null() {
        value
    } else {
        HIDDEN.into()
    }
}

/// The value with its date-times hidden: blocks take those from the wall clock, so no two runs agree on them.
pub fn timestamps(schema: &Schema, value: Value) -> Value {
    /// A contract has no schema, so its date-times are known by their look.
    fn by_look(value: Value) -> Value {
        match value {
            Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => A_TIME.into(),
            Value::Array(items) => items.into_iter().map(by_look).collect(),
            Value::Object(fields) => fields
                .into_iter()
                .map(|(key, value)| (key, by_look(value)))
                .collect(),
            other => other,
        }
    }
    match schema.kind {
        super::Kind::Any => by_look(value),
        _ => replace(
            schema,
            value,
            &|schema| schema.format == Format::DateTime,
            A_TIME,
        ),
    }
}

fn replace(schema: &Schema, value: Value, hide: &impl Fn(&Schema) -> bool, with: &str) -> Value {
    match (value, &schema.items) {
        (value, _) if value.is_null() || !schema.any(hide) => value,
        (Value::Array(values), Some(items)) if !hide(schema) => values
            .into_iter()
            .map(|value| replace(items, value, hide, with))
            .collect(),
        (Value::Object(fields), _) if !hide(schema) => {
            let masked = |(key, value): (String, Value)| match schema.field(&key) {
                Some(field) => (key, replace(field, value, hide, with)),
                None => (key, value),
            };
            fields.into_iter().map(masked).collect()
        }
        // Also a value of the wrong shape, which may well be the secret.
        _ => with.into(),
    }
}
