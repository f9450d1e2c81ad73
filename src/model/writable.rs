//! Whether a value can be written to a member. The host answers most mistakes with an empty 500.

use serde_json::Value;

use super::{Format, Kind, Mistake, Schema, duration, field};
use crate::text::suggest;

/// Why the host would refuse `value`, if it would.
pub fn refusal(schema: &Schema, name: &str, value: &Value) -> Option<Mistake> {
    let place = Place {
        is_whole_member: true,
        is_in_secret: false,
    };
    check(schema, name, value, place)
}

/// Where in a member a value lies.
#[derive(Clone, Copy)]
struct Place {
    is_whole_member: bool,
    /// Something around it is write-only, so a message must not quote it.
    is_in_secret: bool,
}

fn check(schema: &Schema, name: &str, value: &Value, place: Place) -> Option<Mistake> {
    let inside = Place {
        is_whole_member: false,
        is_in_secret: place.is_in_secret || schema.write_only,
    };
    let is_secret = place.is_in_secret || schema.has_secret();
    let refuse = |problem: String, fix: &str| Some(Mistake::new(problem, fix));
    let shown = if is_secret {
        "the value".to_owned()
    } else {
        crate::text::fit(&value.to_string(), 60)
    };
    match value {
        Value::Null if schema.nullable => None,
        Value::Null => refuse(
            format!("'{name}' cannot be null"),
            &format!("write {}", schema.kind.noun()),
        ),
        _ if !schema.kind.admits(value) => {
            let unquote = value.is_string() && !schema.kind.is_compound();
            let fix = if unquote {
                "drop the quotes".to_owned()
            } else {
                format!("write {}", schema.kind.noun())
            };
            refuse(
                format!("'{name}' takes {}, and {shown} is not", schema.kind.noun()),
                &fix,
            )
        }
        Value::Number(number) if schema.kind == Kind::Integer => {
            match (schema.format, number.as_f64()?) {
                _ if number.is_f64() => refuse(
                    format!("'{name}' takes an integer, not {shown}"),
                    "drop the decimal point",
                ),
                (Format::Whole(least, most), n) if n < least || n > most => refuse(
                    format!("{shown} does not fit '{name}'"),
                    &format!("stay within {least} and {most}"),
                ),
                _ => None,
            }
        }
        Value::String(text) if !schema.choices.is_empty() && !schema.choices.contains(text) => {
            // The nearest choice would give a secret away.
            let near = if is_secret { "" } else { text };
            refuse(
                format!("'{name}' has no choice {shown}"),
                &suggest(near, schema.choices.iter().map(String::as_str)),
            )
        }
        Value::String(text) => {
            let (good, example) = match schema.format {
                Format::Duration => {
                    let by_clock = place.is_whole_member && duration::from_clock(text).is_some();
                    (
                        by_clock || duration::from_iso(text).is_some(),
                        "a duration such as \"PT1M5S\"",
                    )
                }
                Format::DateTime => (
                    text.parse::<jiff::Timestamp>().is_ok()
                        || text.parse::<jiff::civil::DateTime>().is_ok(),
                    "a time such as \"2026-03-01T12:00:00Z\"",
                ),
                Format::Uuid => (
                    text.chars().filter(char::is_ascii_hexdigit).count() == 32,
                    "a uuid of 32 hex digits",
                ),
                _ => (true, ""),
            };
            if good {
                None
            } else {
                refuse(
                    format!("'{name}' cannot take {shown}"),
                    &format!("write {example}"),
                )
            }
        }
        Value::Array(items) => items
            .iter()
            .find_map(|item| check(schema.items.as_ref()?, name, item, inside)),
        Value::Object(fields) => match schema
            .required
            .iter()
            .find(|key| field(value, key).is_none())
        {
            Some(key) => refuse(
                format!("'{name}' needs the field '{key}'"),
                "a struct is written whole: add it",
            ),
            None => fields
                .iter()
                .find_map(|(key, inner)| match schema.field(key) {
                    Some(field) => check(field, &format!("{name}.{key}"), inner, inside),
                    None => None,
                }),
        },
        _ => None,
    }
}

/// Where `value` lies outside the schema's `minimum` and `maximum`, which the host does not enforce.
pub fn out_of_range(schema: &Schema, name: &str, value: &Value) -> Option<Mistake> {
    match value {
        _ if schema.write_only => None,
        Value::Number(number) => {
            let number = number.as_f64()?;
            let outside = schema.minimum.is_some_and(|m| number < m)
                || schema.maximum.is_some_and(|m| number > m);
            let fix = format!(
                "its range is {}, and the host does not enforce it",
                range(schema)?
            );
            outside.then(|| Mistake::new(format!("{number} is outside the range of '{name}'"), fix))
        }
        Value::Array(items) => items
            .iter()
            .find_map(|item| out_of_range(schema.items.as_ref()?, name, item)),
        Value::Object(fields) => fields.iter().find_map(|(key, inner)| {
            out_of_range(schema.field(key)?, &format!("{name}.{key}"), inner)
        }),
        _ => None,
    }
}

/// The schema's range in words, if it has one.
pub fn range(schema: &Schema) -> Option<String> {
    match (schema.minimum, schema.maximum) {
        (Some(least), Some(most)) => Some(format!("{least} to {most}")),
        (Some(least), None) => Some(format!("{least} or more")),
        (None, Some(most)) => Some(format!("at most {most}")),
        (None, None) => None,
    }
}
