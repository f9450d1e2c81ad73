//! How a value reads to a person: units, decimals, labels, durations and times.

use serde_json::Value;

use super::value::entries;
use super::{Address, Format, Graph, Presentation, Schema, Severity, Ticks, duration, mask};

/// An array shows this many items, and an ellipsis for the rest.
const MOST_ITEMS: usize = 50;
/// From here on a number is shown with an exponent.
const TOO_LARGE_FOR_DIGITS: f64 = 1e15;

/// Words the values found at one address.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub schema: &'a Schema,
    /// A presentation is for a whole member, so a field has none.
    presentation: Option<&'a Presentation>,
    is_secret: bool,
}

impl Graph {
    pub fn reader(&self, address: &Address) -> Reader<'_> {
        let is_whole_member = address.fields.is_empty();
        Reader {
            schema: self.schema(address),
            presentation: is_whole_member.then_some(&self[address.member].presentation),
            is_secret: self.is_secret(address),
        }
    }
}

impl Reader<'_> {
    /// As the block's author presents it: rounded, and with enum labels.
    pub fn show(self, value: &Value) -> String {
        match value {
            Value::Null => "null".to_owned(),
            _ if self.is_secret || self.schema.write_only => mask::HIDDEN.to_owned(),
            Value::Bool(flag) => flag.to_string(),
            Value::Number(_) => self.with_unit(self.show_number(value)),
            Value::String(text) => self.show_text(text),
            Value::Array(items) => self.show_array(items),
            Value::Object(_) => self.show_struct(value),
        }
    }

    /// As it is shown, but an enum has the name that a file must use, with its label beside it.
    pub fn named(self, value: &Value) -> String {
        let shown = self.show(value);
        match value.as_str() {
            Some(name) if name != shown && self.label(name).as_ref() == Some(&shown) => {
                format!("{name} ({shown})")
            }
            _ => shown,
        }
    }

    /// As a check sees it: unrounded, and with the names that a file must use.
    pub fn exact(self, value: &Value) -> String {
        if self.is_secret {
            return self.show(value);
        }

        match value {
            Value::Number(number) => {
                // Rust prints 5.0 as "5", where JSON keeps the decimal point.
                let digits = match number.as_f64() {
                    Some(float) if number.is_f64() => float.to_string(),
                    _ => number.to_string(),
                };
                self.with_unit(digits)
            }
            Value::String(text) if self.schema.format == Format::Duration => {
                Value::from(duration::iso_to_clock(text)).to_string()
            }
            _ => mask::secrets(self.schema, value.clone()).to_string(),
        }
    }

    /// A literal that this member is compared with, as the file spells it.
    pub fn expected(self, value: &Value, spelling: &str) -> String {
        if self.is_secret {
            self.show(value)
        } else if value.is_number() {
            self.with_unit(spelling.to_owned())
        } else {
            value.to_string()
        }
    }

    /// The fields of a struct value: each one's key, and its value as it is shown.
    pub fn fields(self, value: &Value) -> Vec<(String, String)> {
        let unknown = Schema::default();
        let mut fields = Vec::new();

        for (key, field) in entries(value) {
            let reader = Reader {
                schema: self.schema.field(key).unwrap_or(&unknown),
                presentation: None,
                is_secret: self.is_secret,
            };
            fields.push((key.clone(), reader.show(field)));
        }
        fields
    }

    /// A number on this member's scale, such as an axis label, with no unit.
    pub fn amount(self, number: f64) -> String {
        if self.schema.format == Format::Duration {
            return duration::readable(Ticks::from_seconds(number));
        }

        if let Some(decimals) = self.decimals()
            && number.abs() < TOO_LARGE_FOR_DIGITS
        {
            // Adding zero turns a negative zero into a plain one.
            return format!("{:.decimals$}", number + 0.0);
        }
        significant(number)
    }

    /// A change or a distance, to three digits, so that a small one never reads as zero.
    pub fn difference(self, number: f64) -> String {
        if self.schema.format == Format::Duration {
            return self.amount(number);
        }

        let rounded = if number >= 100.0 {
            (number * 10.0).round() / 10.0
        } else {
            format!("{number:.2e}").parse().unwrap_or(number)
        };
        significant(rounded)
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

    /// How good or bad the value is, where the block's author has said.
    pub fn severity(self, value: &Value) -> Option<Severity> {
        self.presentation?.severities.get(value.as_str()?).copied()
    }

    pub fn with_unit(self, text: String) -> String {
        match &self.schema.unit {
            Some(unit) => format!("{text} {unit}"),
            None => text,
        }
    }

    fn decimals(self) -> Option<usize> {
        self.presentation?.decimals
    }

    /// A number with no unit. An integer keeps all its digits, unless the author asks for decimals.
    fn show_number(self, value: &Value) -> String {
        let is_rounded = value.is_f64() || self.decimals().is_some();
        match value.as_f64() {
            Some(number) if is_rounded => self.amount(number),
            _ => value.to_string(),
        }
    }

    fn show_text(self, text: &str) -> String {
        let worded = match self.schema.format {
            Format::Duration => duration::from_iso(text).map(duration::readable),
            Format::DateTime => readable_time(text),
            _ if text.is_empty() => Some("\"\"".to_owned()),
            _ => self.label(text),
        };
        worded.unwrap_or_else(|| text.to_owned())
    }

    fn label(self, name: &str) -> Option<String> {
        self.presentation?.labels.get(name).cloned()
    }

    /// The unit stands once, after the bracket, and not after each number.
    fn show_array(self, items: &[Value]) -> String {
        if items.is_empty() {
            return "[]".to_owned();
        }

        let item_reader = Self {
            schema: self.schema.items.as_deref().unwrap_or(self.schema),
            ..self
        };
        let mut shown = Vec::with_capacity(items.len().min(MOST_ITEMS));
        for item in items.iter().take(MOST_ITEMS) {
            if item.is_number() {
                shown.push(item_reader.show_number(item));
            } else {
                shown.push(item_reader.show(item));
            }
        }

        let more = if items.len() > MOST_ITEMS {
            ", …"
        } else {
            ""
        };
        self.with_unit(format!("[{}{more}]", shown.join(", ")))
    }

    fn show_struct(self, value: &Value) -> String {
        let fields: Vec<String> = self
            .fields(value)
            .iter()
            .map(|(key, text)| format!("{key}: {text}"))
            .collect();
        format!("{{{}}}", fields.join(", "))
    }
}

fn readable_time(text: &str) -> Option<String> {
    let time: jiff::Timestamp = text.parse().ok()?;
    Some(time.strftime("%Y-%m-%d %H:%M:%S UTC").to_string())
}

/// Six significant digits, without the noise of binary fractions.
pub fn significant(number: f64) -> String {
    let size = number.abs();
    if size == 0.0 {
        return "0".to_owned();
    }
    if !(1e-6..TOO_LARGE_FOR_DIGITS).contains(&size) {
        return format!("{number:.2e}");
    }
    if size >= 1e5 {
        return format!("{number:.0}");
    }

    let rounded: f64 = format!("{number:.5e}").parse().unwrap_or(number);
    rounded.to_string()
}
