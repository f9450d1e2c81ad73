//! The pieces that the schemas are built from.

use serde_json::{Map, Value, json};

const DRAFT: &str = "https://json-schema.org/draft/2020-12/schema";

/// A whole schema file. `definitions` holds what [`refer`] points to.
pub fn document(title: &str, root: Object, definitions: Value) -> Value {
    let mut schema = json!({"$schema": DRAFT, "title": title});
    if let Value::Object(keywords) = root.build() {
        for (keyword, value) in keywords {
            schema[keyword] = value;
        }
    }
    schema["$defs"] = definitions;
    schema
}

/// The schema of an object that has the keys given to it, and no others.
#[derive(Clone, Default)]
pub struct Object {
    required: Map<String, Value>,
    optional: Map<String, Value>,
}

impl Object {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn required(mut self, key: &str, schema: Value) -> Self {
        self.required.insert(key.to_owned(), schema);
        self
    }

    /// An optional key may also be null, which means that it is absent.
    pub fn optional(mut self, key: &str, schema: Value) -> Self {
        let nullable = any_of([schema, json!({"type": "null"})]);
        self.optional.insert(key.to_owned(), nullable);
        self
    }

    pub fn requires(&self, key: &str) -> bool {
        self.required.contains_key(key)
    }

    pub fn build(self) -> Value {
        let required: Vec<String> = self.required.keys().cloned().collect();
        let mut properties = self.required;
        properties.extend(self.optional);

        json!({
            "type": "object",
            "properties": properties,
            "required": required,
            "additionalProperties": false,
        })
    }
}

pub fn refer(definition: &str) -> Value {
    json!({"$ref": format!("#/$defs/{definition}")})
}

pub fn any_of(schemas: impl IntoIterator<Item = Value>) -> Value {
    let schemas: Value = schemas.into_iter().collect();
    json!({"anyOf": schemas})
}

pub fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

/// A list with at least one item.
pub fn filled_list(items: Value) -> Value {
    json!({"type": "array", "items": items, "minItems": 1})
}

pub fn anything() -> Value {
    json!({})
}

pub fn number() -> Value {
    json!({"type": "number"})
}

pub fn zero_or_more() -> Value {
    json!({"type": "number", "minimum": 0})
}

pub fn text() -> Value {
    json!({"type": "string"})
}

pub fn text_matching(pattern: &str) -> Value {
    json!({"type": "string", "pattern": pattern})
}

/// Text that is not blank.
pub fn filled_text() -> Value {
    text_matching(r"\S")
}

/// The id of a Dale scenario or a topology.
pub fn id() -> Value {
    json!({
        "description": "Equal to the file's name.",
        "type": "string",
        "pattern": "^[A-Za-z0-9][A-Za-z0-9._-]*$",
        "not": {"pattern": r"\.\.|^[Ss][Cc][Hh][Ee][Mm][Aa]$"},
    })
}
