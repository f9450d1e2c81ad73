//! The parts of a member's JSON schema that stepdeck acts on.

use serde_json::Value;

use super::value::{entries, texts};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    Number,
    Integer,
    Boolean,
    Text,
    Struct,
    Array,
    /// No schema says: a PLC tag, or a contract of the user's own.
    #[default]
    Any,
}

impl Kind {
    /// The kind for one of JSON Schema's type names.
    fn named(name: &str) -> Self {
        match name {
            "number" => Self::Number,
            "integer" => Self::Integer,
            "boolean" => Self::Boolean,
            "string" => Self::Text,
            "object" => Self::Struct,
            "array" => Self::Array,
            _ => Self::Any,
        }
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Integer)
    }

    pub fn is_compound(self) -> bool {
        matches!(self, Self::Struct | Self::Array)
    }

    /// Whether `value` is of this kind. Null is of none.
    pub fn admits(self, value: &Value) -> bool {
        match self {
            Self::Number | Self::Integer => value.is_number(),
            Self::Boolean => value.is_boolean(),
            Self::Text => value.is_string(),
            Self::Struct => value.is_object(),
            Self::Array => value.is_array(),
            Self::Any => !value.is_null(),
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Integer => "an integer",
            Self::Boolean => "true or false",
            Self::Text => "text",
            Self::Struct => "a struct",
            Self::Array => "an array",
            Self::Any => "any value",
        }
    }
}

/// The formats that change how a value compares or what it may be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    Plain,
    /// A 32-bit float.
    Float,
    /// An integer type, with its least and greatest value.
    Whole {
        least: f64,
        most: f64,
    },
    Duration,
    DateTime,
    Uuid,
    /// A PLC tag, which compares by rules of its own.
    Tag,
}

impl Format {
    fn named(name: &str) -> Self {
        match name {
            "float" => Self::Float,
            "duration" => Self::Duration,
            "date-time" => Self::DateTime,
            "uuid" => Self::Uuid,
            "uint8" => Self::whole(u8::MIN, u8::MAX),
            "uint16" => Self::whole(u16::MIN, u16::MAX),
            "uint32" => Self::whole(u32::MIN, u32::MAX),
            "int16" => Self::whole(i16::MIN, i16::MAX),
            "int32" => Self::whole(i32::MIN, i32::MAX),
            _ => Self::Plain,
        }
    }

    fn whole<T: Into<f64>>(least: T, most: T) -> Self {
        Self::Whole {
            least: least.into(),
            most: most.into(),
        }
    }

    /// Whether the host's runner is blind to the content of such a value. It counts any two of
    /// them as equal, and none as equal to a literal.
    pub fn is_opaque(self) -> bool {
        matches!(self, Self::DateTime | Self::Uuid)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub kind: Kind,
    pub format: Format,
    pub nullable: bool,
    /// The names of an enum. Anything else has none.
    pub choices: Vec<String>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub unit: Option<String>,
    pub read_only: bool,
    /// The value is a secret, which is never shown or stored.
    pub write_only: bool,
    /// The fields of a struct, in the schema's order.
    pub fields: Vec<(String, Schema)>,
    /// The fields that a written struct must have.
    pub required: Vec<String>,
    /// The schema of an array's items.
    pub items: Option<Box<Schema>>,
    pub description: Option<String>,
}

impl Schema {
    pub fn from_json(json: &Value) -> Self {
        // The type is one name, or a list such as `["number", "null"]`.
        let types = match json["type"].as_str() {
            Some(name) => vec![name.to_owned()],
            None => texts(&json["type"]),
        };
        let main_type = types.iter().find(|name| *name != "null");
        let kind = main_type.map_or(Kind::Any, |name| Kind::named(name));

        let unit = json["x-unit"].as_str().filter(|unit| !unit.is_empty());
        let fields =
            entries(&json["properties"]).map(|(key, field)| (key.clone(), Self::from_json(field)));

        Self {
            kind,
            format: Format::named(json["format"].as_str().unwrap_or_default()),
            nullable: kind == Kind::Any || types.iter().any(|name| name == "null"),
            choices: texts(&json["enum"]),
            minimum: json["minimum"].as_f64(),
            maximum: json["maximum"].as_f64(),
            unit: unit.map(str::to_owned),
            read_only: json["readOnly"] == true,
            write_only: json["writeOnly"] == true,
            fields: fields.collect(),
            required: texts(&json["required"]),
            items: json.get("items").map(Self::from_json).map(Box::new),
            description: json["description"].as_str().map(str::to_owned),
        }
    }

    /// A field's schema. Case is ignored, since `sOC` in the schema is `soc` on the wire.
    pub fn field(&self, name: &str) -> Option<&Self> {
        self.fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, schema)| schema)
    }

    /// Whether `test` holds for this schema or for one inside it.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || self.fields.iter().any(|(_, field)| field.any(test))
            || self.items.as_ref().is_some_and(|items| items.any(test))
    }

    /// Whether all or part of a value is write-only.
    pub fn has_secret(&self) -> bool {
        self.any(&|schema| schema.write_only)
    }

    /// Whether this is an enum that has no such name.
    pub fn lacks_choice(&self, name: &str) -> bool {
        !self.choices.is_empty() && !self.choices.iter().any(|choice| choice == name)
    }
}
