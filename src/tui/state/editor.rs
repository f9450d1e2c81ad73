//! An editor for one member's value that knows its type.

use std::sync::Arc;

use serde_json::Value;
use tui_input::Input;

use super::Cursor;
use crate::model::{Format, Graph, Kind, MemberId, Schema, duration, field, writable};

pub struct Editor {
    pub graph: Arc<Graph>,
    pub member: MemberId,
    /// One for a plain value, or one for each field of a struct.
    pub fields: Vec<Field>,
    pub cursor: Cursor,
    pub error: Option<String>,
}

pub struct Field {
    /// The keys that lead to it.
    pub keys: Vec<String>,
    pub schema: Schema,
    pub input: Input,
    /// The text is still the old value, which typing replaces.
    pub is_untouched: bool,
}

impl Field {
    pub fn choices(&self) -> Vec<String> {
        let mut choices = match self.schema.kind {
            Kind::Boolean => vec!["false".to_owned(), "true".to_owned()],
            _ => self.schema.choices.clone(),
        };
        choices.extend((self.schema.nullable && !choices.is_empty()).then(|| "null".to_owned()));
        choices
    }

    /// What may be typed.
    pub fn advice(&self) -> String {
        let kind = match (self.schema.kind, self.schema.format) {
            _ if !self.choices().is_empty() => return format!("← → {}", self.choices().join(", ")),
            (_, Format::Duration) => "a duration, as 00:01:05 or PT1M5S",
            (_, Format::DateTime) => "a time, as 2026-03-01T12:00:00Z",
            (Kind::Any | Kind::Array, _) => "JSON",
            (kind, _) => kind.noun(),
        };
        let null =
            (self.schema.nullable && self.schema.kind != Kind::Any).then(|| "or null".to_owned());
        let parts = [
            Some(kind.to_owned()),
            writable::range(&self.schema),
            self.schema.unit.clone(),
            null,
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub fn cycle(&mut self, by: isize) {
        let choices = self.choices();
        let at = choices
            .iter()
            .position(|choice| choice == self.input.value())
            .map_or(0, |at| at as isize + by);
        self.input = choices[at.rem_euclid(choices.len() as isize) as usize]
            .clone()
            .into();
        self.is_untouched = true;
    }

    fn value(&self) -> Result<Value, String> {
        let text = self.input.value();
        match (self.schema.kind, self.schema.format) {
            _ if self.schema.nullable && text.trim() == "null" => Ok(Value::Null),
            // Inside a struct the host takes only the ISO form.
            (_, Format::Duration) => Ok(duration::from_clock(text.trim())
                .map_or(text.trim().to_owned(), duration::to_iso)
                .into()),
            (Kind::Text, _) => Ok(text.into()),
            _ => serde_json::from_str(text)
                .map_err(|_| format!("that is not {}", self.advice().trim_start_matches("← → "))),
        }
    }
}

impl Editor {
    pub fn new(graph: Arc<Graph>, member: MemberId, now: &Value) -> Self {
        fn flatten(schema: &Schema, keys: &[String], now: &Value, fields: &mut Vec<Field>) {
            if schema.fields.is_empty() {
                let text = match now {
                    _ if schema.write_only
                        || (now.is_null() && (!schema.nullable || schema.kind == Kind::Any)) =>
                    {
                        String::new()
                    }
                    Value::String(text) if schema.kind == Kind::Text => text.clone(),
                    other => other.to_string(),
                };
                let kind = if schema.kind == Kind::Any && now.is_boolean() {
                    Kind::Boolean
                } else {
                    schema.kind
                };
                let schema = Schema {
                    kind,
                    nullable: schema.nullable && kind == schema.kind,
                    ..schema.clone()
                };
                fields.push(Field {
                    keys: keys.to_vec(),
                    schema,
                    input: text.into(),
                    is_untouched: true,
                });
            }
            for (key, inner) in &schema.fields {
                let inner = Schema {
                    write_only: inner.write_only || schema.write_only,
                    ..inner.clone()
                };
                flatten(
                    &inner,
                    &[keys, std::slice::from_ref(key)].concat(),
                    field(now, key).unwrap_or(&Value::Null),
                    fields,
                );
            }
        }
        let mut fields = Vec::new();
        flatten(&graph[member].schema, &[], now, &mut fields);
        Self {
            graph,
            member,
            fields,
            cursor: Cursor::default(),
            error: None,
        }
    }

    /// The value to write. One that is merely out of range is given the second time that it is asked for.
    pub fn submit(&mut self) -> Option<Value> {
        let member = &self.graph[self.member];
        let mut whole = Value::Null;
        for (position, field) in self.fields.iter().enumerate() {
            match field.value() {
                Ok(value) => {
                    *field
                        .keys
                        .iter()
                        .fold(&mut whole, |part, key| &mut part[key]) = value
                }
                Err(error) => {
                    (self.cursor.at, self.error) = (position, Some(error));
                    return None;
                }
            }
        }
        let refusal = writable::refusal(&member.schema, &member.name, &whole)
            .map(|mistake| mistake.to_string());
        let outside = writable::out_of_range(&member.schema, &member.name, &whole);
        let warning =
            outside.map(|mistake| format!("{}. Enter again writes it anyway", mistake.problem));
        self.error = refusal.or(warning.filter(|warning| self.error.as_ref() != Some(warning)));
        self.error.is_none().then_some(whole)
    }
}
