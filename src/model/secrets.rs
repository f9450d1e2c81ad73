//! The values of write-only members, kept so that they can be struck from a host's free text.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use serde_json::Value;

use super::mask::HIDDEN;
use super::{LogLine, Schema};

/// A shorter secret is struck only where it stands alone, since it would be found inside anything.
const SHORTEST_INSIDE_A_WORD: usize = 4;

#[derive(Clone, Default)]
pub struct Secrets {
    /// Each way in which a host may print one of the secrets.
    spellings: BTreeSet<String>,
}

impl Secrets {
    /// Remembers the write-only parts of a value of this schema.
    pub fn learn(&mut self, schema: &Schema, value: &Value) {
        if !schema.has_secret() {
            return;
        }
        if schema.write_only {
            self.learn_whole(value);
            return;
        }

        // Whatever the schema does not describe may be the secret, mistyped or misshapen.
        match (value, &schema.items) {
            (Value::Array(items), Some(item_schema)) => {
                for item in items {
                    self.learn(item_schema, item);
                }
            }
            (Value::Object(fields), _) => {
                for (key, value) in fields {
                    match schema.field(key) {
                        Some(field) => self.learn(field, value),
                        None => self.learn_whole(value),
                    }
                }
            }
            _ => self.learn_whole(value),
        }
    }

    /// Remembers every text and number in a value, as a .NET program may print it.
    pub fn learn_whole(&mut self, value: &Value) {
        match value {
            Value::Array(items) => {
                for item in items {
                    self.learn_whole(item);
                }
            }
            Value::Object(fields) => {
                for field in fields.values() {
                    self.learn_whole(field);
                }
            }
            Value::String(text) => {
                for line in text.lines() {
                    self.add(line.trim());
                }
                let quoted = value.to_string();
                self.add(&quoted[1..quoted.len() - 1]);
                self.add(&dotnet_escaped(text));
            }
            // Zero is what a number is until it is set.
            Value::Number(number) if number.as_f64() != Some(0.0) => {
                let digits = number.to_string();
                let digits = digits.trim_start_matches('-').trim_end_matches(".0");
                self.add(digits);
                self.add(&digits.replace('.', ","));
            }
            Value::Number(_) | Value::Bool(_) | Value::Null => {}
        }
    }

    fn add(&mut self, spelling: &str) {
        if !spelling.trim().is_empty() && spelling != HIDDEN {
            self.spellings.insert(spelling.to_owned());
        }
    }

    /// The text with `***` in place of each secret.
    pub fn hide(&self, text: &str) -> String {
        let mut hidden = String::new();
        let mut copied = 0;

        // All are found before any is replaced, since one secret may overlap another.
        for place in self.places_in(text) {
            if place.start >= copied {
                hidden += &text[copied..place.start];
                hidden += HIDDEN;
            }
            copied = copied.max(place.end);
        }
        hidden + &text[copied..]
    }

    /// Where secrets stand in a text, in order.
    fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut places = Vec::new();
        for secret in &self.spellings {
            let is_long = secret.chars().count() >= SHORTEST_INSIDE_A_WORD;
            for (start, _) in text.match_indices(secret) {
                let end = start + secret.len();
                let is_inside_a_word = text[..start].ends_with(char::is_alphanumeric)
                    || text[end..].starts_with(char::is_alphanumeric);
                if is_long || !is_inside_a_word {
                    places.push(start..end);
                }
            }
        }

        places.sort_unstable_by_key(|place| place.start);
        places
    }

    pub fn hide_in_log(&self, lines: &mut [LogLine]) {
        if self.spellings.is_empty() {
            return;
        }
        for line in lines {
            line.rewrite_prose(|text| self.hide(text));
        }
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Secrets").finish_non_exhaustive()
    }
}

/// A text as System.Text.Json writes it by default, with all escaped that is unsafe in HTML.
fn dotnet_escaped(text: &str) -> String {
    let escape = |unit: u16| match char::from_u32(unit.into()) {
        Some('\\') => r"\\".to_owned(),
        Some('\n') => r"\n".to_owned(),
        Some(c @ ' '..='~') if !"\"&'+<>`".contains(c) => c.to_string(),
        _ => format!("\\u{unit:04X}"),
    };
    text.encode_utf16().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn knowing(value: Value) -> Secrets {
        let mut secrets = Secrets::default();
        secrets.learn_whole(&value);
        secrets
    }

    #[test]
    fn a_text_is_struck_however_it_is_escaped() {
        assert_eq!(knowing(json!("hunter2")).hide("key=hunter2;"), "key=***;");

        let secrets = knowing(json!("a\"b+ü"));
        assert_eq!(secrets.hide(r#"{"v":"a\"b+ü"}"#), r#"{"v":"***"}"#);
        assert_eq!(secrets.hide(r"a\u0022b\u002B\u00FC"), "***");
    }

    #[test]
    fn each_line_of_a_text_is_struck_whatever_ends_it() {
        assert_eq!(knowing(json!("one\ntwo")).hide("one\r\ntwo"), "***\r\n***");
    }

    #[test]
    fn a_number_is_struck_as_dotnet_prints_it() {
        assert_eq!(knowing(json!(4711.0)).hide("PIN4711"), "PIN***");
        assert_eq!(knowing(json!(12.5)).hide("it is 12,5"), "it is ***");
    }

    #[test]
    fn a_short_secret_is_struck_only_where_it_stands_alone() {
        assert_eq!(knowing(json!(42)).hide("42 of 1420"), "*** of 1420");
    }

    #[test]
    fn secrets_that_overlap_are_struck_as_one() {
        assert_eq!(knowing(json!(["abcd", "cdef"])).hide("-abcdef-"), "-***-");
    }

    #[test]
    fn an_empty_text_and_zero_are_no_secrets() {
        assert_eq!(knowing(json!(["", 0])).hide("0 of them"), "0 of them");
    }

    #[test]
    fn an_exception_keeps_its_stack() {
        let stack = "   at Door.set_Pin(Int32 value) in Door.cs:line 42\n";
        let mut lines = [LogLine {
            exception: Some(format!("Bad: 42\n{stack}Inner: 42")),
            ..LogLine::default()
        }];

        knowing(json!(42)).hide_in_log(&mut lines);

        assert_eq!(
            lines[0].exception,
            Some(format!("Bad: ***\n{stack}Inner: ***"))
        );
    }
}
