//! Whether a value can be written to a member.
//!
//! The host answers most mistakes with an empty 500, so the reason has to be found here.

use serde_json::{Map, Number, Value};

use super::{Format, Kind, Mistake, Schema, duration, field};
use crate::text::{fit, suggest};

/// Why the host would refuse `value`, if it would.
pub fn refusal(schema: &Schema, name: &str, value: &Value) -> Option<Mistake> {
    let write = Write {
        schema,
        name,
        value,
        is_whole_member: true,
        is_in_secret: false,
    };
    write.refusal()
}

/// A value on its way into a member, or into a part of one.
struct Write<'a> {
    schema: &'a Schema,
    /// What a message calls the member or the part.
    name: &'a str,
    value: &'a Value,
    is_whole_member: bool,
    /// Something around it is write-only, so a message must not quote it.
    is_in_secret: bool,
}

impl Write<'_> {
    fn refusal(&self) -> Option<Mistake> {
        let schema = self.schema;
        match self.value {
            Value::Null if schema.nullable => None,
            Value::Null => Some(self.null_mistake()),
            value if !schema.kind.admits(value) => Some(self.kind_mistake()),
            Value::Number(number) if schema.kind == Kind::Integer => self.integer_refusal(number),
            Value::String(text) if schema.lacks_choice(text) => Some(self.choice_mistake(text)),
            Value::String(text) => self.format_refusal(text),
            Value::Array(items) => self.array_refusal(items),
            Value::Object(fields) => self.struct_refusal(fields),
            Value::Number(_) | Value::Bool(_) => None,
        }
    }

    fn null_mistake(&self) -> Mistake {
        let problem = format!("'{}' cannot be null", self.name);
        Mistake::new(problem, format!("write {}", self.schema.kind.noun()))
    }

    fn kind_mistake(&self) -> Mistake {
        let noun = self.schema.kind.noun();
        let problem = format!("'{}' takes {noun}, and {} is not", self.name, self.quoted());

        if self.value.is_string() && !self.schema.kind.is_compound() {
            Mistake::new(problem, "drop the quotes")
        } else {
            Mistake::new(problem, format!("write {noun}"))
        }
    }

    fn integer_refusal(&self, number: &Number) -> Option<Mistake> {
        if number.is_f64() {
            let problem = format!("'{}' takes an integer, not {}", self.name, self.quoted());
            return Some(Mistake::new(problem, "drop the decimal point"));
        }

        let Format::Whole { least, most } = self.schema.format else {
            return None;
        };
        if (least..=most).contains(&number.as_f64()?) {
            return None;
        }
        let problem = format!("{} does not fit '{}'", self.quoted(), self.name);
        Some(Mistake::new(
            problem,
            format!("stay within {least} and {most}"),
        ))
    }

    fn choice_mistake(&self, text: &str) -> Mistake {
        // The nearest choice would give a secret away.
        let written = if self.is_secret() { "" } else { text };
        let fix = suggest(written, self.schema.choices.iter().map(String::as_str));
        Mistake::new(
            format!("'{}' has no choice {}", self.name, self.quoted()),
            fix,
        )
    }

    fn format_refusal(&self, text: &str) -> Option<Mistake> {
        let fix = match self.schema.format {
            Format::Duration if !self.is_duration(text) => "write a duration such as \"PT1M5S\"",
            Format::DateTime if !is_time(text) => "write a time such as \"2026-03-01T12:00:00Z\"",
            Format::Uuid if !is_uuid(text) => "write a uuid of 32 hex digits",
            _ => return None,
        };
        let problem = format!("'{}' cannot take {}", self.name, self.quoted());
        Some(Mistake::new(problem, fix))
    }

    /// The host takes the clock form for a whole member, but not inside a struct or an array.
    fn is_duration(&self, text: &str) -> bool {
        duration::from_iso(text).is_some()
            || (self.is_whole_member && duration::from_clock(text).is_some())
    }

    fn array_refusal(&self, items: &[Value]) -> Option<Mistake> {
        let item_schema = self.schema.items.as_ref()?;
        items
            .iter()
            .find_map(|item| self.part_refusal(item_schema, self.name, item))
    }

    fn struct_refusal(&self, fields: &Map<String, Value>) -> Option<Mistake> {
        let is_missing = |key: &&String| field(self.value, key).is_none();
        if let Some(key) = self.schema.required.iter().find(is_missing) {
            let problem = format!("'{}' needs the field '{key}'", self.name);
            return Some(Mistake::new(problem, "a struct is written whole: add it"));
        }

        fields.iter().find_map(|(key, value)| {
            let schema = self.schema.field(key)?;
            self.part_refusal(schema, &format!("{}.{key}", self.name), value)
        })
    }

    fn part_refusal(&self, schema: &Schema, name: &str, value: &Value) -> Option<Mistake> {
        let part = Write {
            schema,
            name,
            value,
            is_whole_member: false,
            is_in_secret: self.is_in_secret || self.schema.write_only,
        };
        part.refusal()
    }

    fn is_secret(&self) -> bool {
        self.is_in_secret || self.schema.has_secret()
    }

    /// The value as a message may quote it.
    fn quoted(&self) -> String {
        if self.is_secret() {
            return "the value".to_owned();
        }
        fit(&self.value.to_string(), 60)
    }
}

fn is_time(text: &str) -> bool {
    text.parse::<jiff::Timestamp>().is_ok() || text.parse::<jiff::civil::DateTime>().is_ok()
}

fn is_uuid(text: &str) -> bool {
    text.chars().filter(char::is_ascii_hexdigit).count() == 32
}

/// Where `value` lies outside the schema's `minimum` and `maximum`, which the host does not
/// enforce. Nothing is said of a secret, since the message would quote it.
pub fn out_of_range(schema: &Schema, name: &str, value: &Value) -> Option<Mistake> {
    if schema.write_only {
        return None;
    }

    match value {
        Value::Number(number) => number_out_of_range(schema, name, number.as_f64()?),
        Value::Array(items) => {
            let item_schema = schema.items.as_ref()?;
            items
                .iter()
                .find_map(|item| out_of_range(item_schema, name, item))
        }
        Value::Object(fields) => fields.iter().find_map(|(key, field)| {
            out_of_range(schema.field(key)?, &format!("{name}.{key}"), field)
        }),
        _ => None,
    }
}

fn number_out_of_range(schema: &Schema, name: &str, number: f64) -> Option<Mistake> {
    let is_too_low = schema.minimum.is_some_and(|least| number < least);
    let is_too_high = schema.maximum.is_some_and(|most| number > most);
    if !is_too_low && !is_too_high {
        return None;
    }

    let problem = format!("{number} is outside the range of '{name}'");
    let fix = format!(
        "its range is {}, and the host does not enforce it",
        range(schema)?
    );
    Some(Mistake::new(problem, fix))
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
