//! The kinds of a PLC tag's values. A tag has no schema, so only the values can tell.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde_json::Value;

/// In the order in which a message names two of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Null,
    Boolean,
    Text,
    List,
    Struct,
    Number,
}

impl Kind {
    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(_) => Self::Boolean,
            Value::String(_) => Self::Text,
            Value::Array(_) => Self::List,
            Value::Object(_) => Self::Struct,
            Value::Number(_) => Self::Number,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Null => "a null",
            Self::Boolean => "a boolean",
            Self::Text => "a text",
            Self::List => "a list",
            Self::Struct => "a struct",
            Self::Number => "a number",
        }
    }
}

/// Why a tag's value cannot be compared with the expected one, if it cannot. An expected null goes
/// with anything, since it asks whether there is a value.
pub fn kind_mismatch(actual: &Value, expected: &Value) -> Option<String> {
    match (actual, expected) {
        (_, Value::Null) => None,
        (Value::Array(actual), Value::Array(expected)) => actual
            .iter()
            .zip(expected)
            .find_map(|(actual, expected)| kind_mismatch(actual, expected)),
        (Value::Object(actual), Value::Object(expected)) => actual
            .iter()
            .find_map(|(key, actual)| kind_mismatch(actual, expected.get(key)?)),
        _ => match times(actual, expected) {
            Some((a, b)) if a.has_offset == b.has_offset => None,
            Some(_) => Some("a time with no offset from UTC is not an instant".to_owned()),
            None => {
                let (a, b) = (Kind::of(actual), Kind::of(expected));
                let words = format!("{} is not {}", a.min(b).noun(), a.max(b).noun());
                (a != b).then_some(words)
            }
        },
    }
}

/// Both values as epoch milliseconds, if they are date-times that can be compared.
pub(super) fn as_milliseconds(a: &Value, b: &Value) -> Option<(Value, Value)> {
    let (a, b) = times(a, b)?;
    if a.has_offset != b.has_offset {
        return None;
    }
    Some((a.milliseconds.into(), b.milliseconds.into()))
}

/// A date-time, to the millisecond that a gateway keeps.
struct Time {
    milliseconds: i64,
    /// Without one it is counted as if in UTC, which is right only beside another of its kind.
    has_offset: bool,
}

/// A number is taken for a time only beside a text that is one.
fn times(a: &Value, b: &Value) -> Option<(Time, Time)> {
    if !a.is_string() && !b.is_string() {
        return None;
    }
    Some((time(a)?, time(b)?))
}

fn time(value: &Value) -> Option<Time> {
    let Some(text) = value.as_str() else {
        let whole = value.as_f64().filter(|number| number.fract() == 0.0)?;
        return Some(Time {
            milliseconds: whole as i64,
            has_offset: true,
        });
    };

    // The parser would also take bare digits, such as a batch number, for a date.
    if !text.contains(':') {
        return None;
    }
    if let Ok(instant) = text.parse::<Timestamp>() {
        return Some(Time {
            milliseconds: instant.as_millisecond(),
            has_offset: true,
        });
    }

    // A Java date prints the name of the gateway's zone, and only UTC's is unambiguous.
    let from_java = DateTime::strptime("%a %b %d %T UTC %Y", text.replace("GMT", "UTC")).ok();
    let civil = from_java.or_else(|| text.parse().ok())?;
    Some(Time {
        milliseconds: Offset::UTC.to_timestamp(civil).ok()?.as_millisecond(),
        has_offset: from_java.is_some(),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_of_an_instant_is_the_same_time() {
        let expected = json!("2026-03-14T10:30:00Z");

        for actual in [
            json!(1_773_484_200_000_i64),
            json!("2026-03-14T10:30:00.000Z"),
            json!("2026-03-14 11:30:00+01:00"),
            json!("Sat Mar 14 10:30:00 UTC 2026"),
        ] {
            let (a, b) = as_milliseconds(&actual, &expected).unwrap();
            assert_eq!(a, b, "{actual}");
            assert_eq!(kind_mismatch(&actual, &expected), None);
        }
    }

    #[test]
    fn no_zone_is_guessed_and_digits_are_no_date() {
        let local = json!("2026-03-14 10:30:00");

        assert!(kind_mismatch(&local, &json!("2026-03-14T10:30:00Z")).is_some());
        assert!(as_milliseconds(&local, &json!("2026-03-14T10:30")).is_some());
        assert!(kind_mismatch(&json!(20_260_314), &json!("20260314")).is_some());
    }
}
