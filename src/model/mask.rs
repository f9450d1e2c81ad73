//! Hides the parts of a value that must not be shown, or must not be compared.

use serde_json::Value;

use super::{Format, Kind, Schema};

/// What stands in for a write-only value, here as on newer hosts.
pub const HIDDEN: &str = "***";
/// What stands in for a date-time where runs are compared. Verdicts hold digests of it.
pub const A_TIME: &str = "(a time)";

/// The value with its write-only parts hidden. Null stays, since it only says that nothing is set.
pub fn secrets(schema: &Schema, value: Value) -> Value {
    if value.is_null() || !schema.has_secret() {
        return value;
    }

    if schema.write_only {
        return HIDDEN.into();
    }

    match (value, &schema.items) {
        (Value::Array(items), Some(item_schema)) => items
            .into_iter()
            .map(|item| secrets(item_schema, item))
            .collect(),
        (Value::Object(fields), _) => {
            // A field that the schema does not know may be the secret one, mistyped.
            let masked = |(key, value): (String, Value)| match schema.field(&key) {
                Some(field) => (key, secrets(field, value)),
                None => (key, whole(value)),
            };
            fields.into_iter().map(masked).collect()
        }
        // The value has the wrong shape, and may well be the secret.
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

/// The value with its date-times hidden. Blocks take those from the wall clock, so no two runs
/// agree on them.
pub fn timestamps(schema: &Schema, value: Value) -> Value {
    if schema.kind == Kind::Any {
        timestamps_by_look(value)
    } else {
        timestamps_by_schema(schema, value)
    }
}

/// A contract has no schema, so its date-times are known by their look.
fn timestamps_by_look(value: Value) -> Value {
    match value {
        Value::String(text) if text.parse::<jiff::Timestamp>().is_ok() => A_TIME.into(),
        Value::Array(items) => items.into_iter().map(timestamps_by_look).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(key, value)| (key, timestamps_by_look(value)))
            .collect(),
        other => other,
    }
}

fn timestamps_by_schema(schema: &Schema, value: Value) -> Value {
    let is_time = |schema: &Schema| schema.format == Format::DateTime;
    if value.is_null() || !schema.any(&is_time) {
        return value;
    }
    if is_time(schema) {
        return A_TIME.into();
    }

    match (value, &schema.items) {
        (Value::Array(items), Some(item_schema)) => items
            .into_iter()
            .map(|item| timestamps_by_schema(item_schema, item))
            .collect(),
        (Value::Object(fields), _) => {
            let masked = |(key, value): (String, Value)| match schema.field(&key) {
                Some(field) => (key, timestamps_by_schema(field, value)),
                None => (key, value),
            };
            fields.into_iter().map(masked).collect()
        }
        // The value has the wrong shape, and may well be the time.
        _ => A_TIME.into(),
    }
}
