//! How a value reads to a person: units, decimals, labels, durations and times.

use serde_json::Value;

use super::{Address, Format, Graph, Presentation, Schema, Severity, duration, mask};

/// Reads the values found at one address.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub schema: &'a Schema,
    look: Option<&'a Presentation>,
    secret: bool,
}

impl Graph {
    pub fn reader(&self, address: &Address) -> Reader<'_> {
        let look = address
            .fields
            .is_empty()
            .then(|| &self[address.member].look);
        Reader {
            schema: self.schema(address),
            look,
            secret: self.is_secret(address),
        }
    }
}

impl Reader<'_> {
    /// As the block's author presents it: rounded, and with enum labels.
    pub fn show(self, value: &Value) -> String {
        match value {
            Value::Null => "null".to_owned(),
            _ if self.secret || self.schema.write_only => mask::HIDDEN.to_owned(),
            Value::Number(_) => self.with_unit(self.bare(value)),
            Value::Array(items) => {
                let inner = Self {
                    schema: self.schema.items.as_deref().unwrap_or(self.schema),
                    ..self
                };
                let shown = |item: &Value| {
                    if item.is_number() {
                        inner.bare(item)
                    } else {
                        inner.show(item)
                    }
                };
                let more = if items.len() > 50 { ", …" } else { "" };
                let list = format!(
                    "[{}{more}]",
                    items
                        .iter()
                        .take(50)
                        .map(shown)
                        .collect::<Vec<_>>()
                        .join(", ")
                );
                if items.is_empty() {
                    list
                } else {
                    self.with_unit(list)
                }
            }
            Value::Object(_) => {
                let fields: Vec<_> = self
                    .fields(value)
                    .iter()
                    .map(|(key, text)| format!("{key}: {text}"))
                    .collect();
                format!("{{{}}}", fields.join(", "))
            }
            Value::String(text) => self.text(text),
            Value::Bool(on) => on.to_string(),
        }
    }

    /// As a check sees it: unrounded, and with the names that a file must use.
    pub fn exact(self, value: &Value) -> String {
        match value {
            _ if self.secret => self.show(value),
            Value::Number(number) => self.with_unit(match number.as_f64() {
                Some(float) if number.is_f64() => float.to_string(),
                _ => number.to_string(),
            }),
            Value::String(text) if self.schema.format == Format::Duration => Value::from(
                duration::from_iso(text).map_or_else(|| text.clone(), duration::to_clock),
            )
            .to_string(),
            _ => mask::secrets(self.schema, value.clone()).to_string(),
        }
    }

    /// A literal that this member is compared with, as the file spells it.
    pub fn expected(self, value: &Value, spelling: &str) -> String {
        match value {
            _ if self.secret => self.show(value),
            Value::Number(_) => self.with_unit(spelling.to_owned()),
            _ => value.to_string(),
        }
    }

    /// The fields of a struct value, each with its reading.
    pub fn fields(self, value: &Value) -> Vec<(String, String)> {
        let plain = Schema::default();
        let read = |(key, value): (&String, &Value)| {
            let schema = self.schema.field(key).unwrap_or(&plain);
            (
                key.clone(),
                Reader {
                    schema,
                    look: None,
                    secret: self.secret,
                }
                .show(value),
            )
        };
        value.as_object().into_iter().flatten().map(read).collect()
    }

    /// A number on this member's scale, such as an axis label, with no unit.
    pub fn amount(self, number: f64) -> String {
        match self.look.and_then(|look| look.decimals) {
            _ if self.schema.format == Format::Duration => {
                duration::readable(super::Ticks::from_seconds(number))
            }
            Some(decimals) if number.abs() < 1e15 => format!("{:.decimals$}", number + 0.0),
            _ => significant(number),
        }
    }

    /// A change or a distance, to three digits, so that a small one never reads as zero.
    pub fn difference(self, number: f64) -> String {
        match self.schema.format {
            Format::Duration => self.amount(number),
            _ if number >= 100.0 => significant((number * 10.0).round() / 10.0),
            _ => significant(format!("{number:.2e}").parse().unwrap_or(number)),
        }
    }

    /// The value as a point on a numeric axis, if it is a number or a duration.
    pub fn magnitude(self, value: &Value) -> Option<f64> {
        match value {
            Value::String(text) if self.schema.format == Format::Duration => {
                Some(duration::from_iso(text)?.seconds())
            }
            _ => value.as_f64(),
        }
    }

    pub fn severity(self, value: &Value) -> Option<Severity> {
        self.look?.severities.get(value.as_str()?).copied()
    }

    pub fn with_unit(self, text: String) -> String {
        match &self.schema.unit {
            Some(unit) => format!("{text} {unit}"),
            None => text,
        }
    }

    fn bare(self, value: &Value) -> String {
        match value.as_f64() {
            Some(number)
                if value.is_f64() || self.look.is_some_and(|look| look.decimals.is_some()) =>
            {
                self.amount(number)
            }
            _ => value.to_string(),
        }
    }

    fn text(self, text: &str) -> String {
        let read = match self.schema.format {
            Format::Duration => duration::from_iso(text).map(duration::readable),
            Format::DateTime => text
                .parse::<jiff::Timestamp>()
                .ok()
                .map(|time| time.strftime("%Y-%m-%d %H:%M:%S UTC").to_string()),
            _ if text.is_empty() => Some("\"\"".to_owned()),
            _ => self.look.and_then(|look| look.labels.get(text)).cloned(),
        };
        read.unwrap_or_else(|| text.to_owned())
    }
}

/// Six significant digits, without the noise of binary fractions.
pub fn significant(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-6..1e15).contains(&size) => format!("{number:.2e}"),
        size if size >= 1e5 => format!("{number:.0}"),
        _ => format!("{number:.5e}")
            .parse::<f64>()
            .unwrap_or(number)
            .to_string(),
    }
}
