//! The values of write-only members, kept so that they can be struck from a host's free text.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::Value;

use super::mask::HIDDEN;
use super::{LogLine, Schema};

/// A shorter secret is struck only where it stands alone, since it would be found inside anything.
const SHORTEST_INSIDE_A_WORD: usize = 4;

#[derive(Clone, Default)]
pub struct Secrets {
    spellings: BTreeSet<String>,
}

impl Secrets {
    /// Remembers the write-only parts of a value of this schema.
    pub fn learn(&mut self, schema: &Schema, value: &Value) {
        if !schema.has_secret() {
            return;
        }

        match (value, &schema.items) {
            (Value::Array(values), Some(items)) if !schema.write_only => {
                values.iter().for_each(|value| self.learn(items, value));
            }
            (Value::Object(fields), _) if !schema.write_only => {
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
            Value::Array(values) => values.iter().for_each(|value| self.learn_whole(value)),
            Value::Object(fields) => fields.values().for_each(|value| self.learn_whole(value)),
            Value::String(text) => {
                text.lines().for_each(|line| self.add(line.trim()));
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
        // All are found before any is replaced, since one secret may overlap another.
        let mut places = Vec::new();
        for secret in &self.spellings {
            let is_long = secret.chars().count() >= SHORTEST_INSIDE_A_WORD;
            for (start, _) in text.match_indices(secret) {
                let end = start + secret.len();
                let is_inside_a_word = text[..start].ends_with(char::is_alphanumeric)
                    || text[end..].starts_with(char::is_alphanumeric);
                if is_long || !is_inside_a_word {
                    places.push((start, end));
                }
            }
        }
        places.sort_unstable();

        let mut hidden = String::new();
        let mut copied = 0;
        for (start, end) in places {
            if start >= copied {
                hidden += &text[copied..start];
                hidden += HIDDEN;
            }
            copied = copied.max(end);
        }
        hidden + &text[copied..]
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
    fn a_secret_is_struck_in_each_spelling() {
        for (secret, text, hidden) in [
            (json!("hunter2"), "key=hunter2;", "key=***;"),
            (json!("a\"b+ü"), r#"{"v":"a\"b+ü"}"#, r#"{"v":"***"}"#),
            (json!("a\"b+ü"), r"a\u0022b\u002B\u00FC", "***"),
            (json!("one\ntwo"), "one\r\ntwo", "***\r\n***"),
            (json!(4711.0), "PIN4711", "PIN***"),
            (json!(12.5), "it is 12,5", "it is ***"),
            (json!(42), "42 of 1420", "*** of 1420"),
            (json!(["abcd", "cdef"]), "-abcdef-", "-***-"),
            (json!(["", 0]), "0 of them", "0 of them"),
        ] {
            assert_eq!(knowing(secret).hide(text), hidden);
        }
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
