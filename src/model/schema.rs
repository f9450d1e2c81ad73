//! The parts of a member's JSON schema and presentation that stepdeck acts on.

use std::collections::HashMap;

use serde_json::Value;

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
    Float,
    /// An integer type, with its least and greatest value.
    Whole(f64, f64),
    Duration,
    DateTime,
    Uuid,
    Tag,
}

#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub kind: Kind,
    pub format: Format,
    pub nullable: bool,
    pub choices: Vec<String>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub unit: Option<String>,
    pub read_only: bool,
    pub write_only: bool,
    pub fields: Vec<(String, Schema)>,
    pub required: Vec<String>,
    pub items: Option<Box<Schema>>,
    pub description: Option<String>,
}

impl Schema {
    pub fn from_json(json: &Value) -> Self {
        let types = json["type"]
            .as_str()
            .map_or_else(|| texts(&json["type"]), |name| vec![name.to_owned()]);
        let kind = match types
            .iter()
            .map(String::as_str)
            .find(|&name| name != "null")
        {
            Some("number") => Kind::Number,
            Some("integer") => Kind::Integer,
            Some("boolean") => Kind::Boolean,
            Some("string") => Kind::Text,
            Some("object") => Kind::Struct,
            Some("array") => Kind::Array,
            _ => Kind::Any,
        };
        let format = match json["format"].as_str().unwrap_or_default() {
            "float" => Format::Float,
            "duration" => Format::Duration,
            "date-time" => Format::DateTime,
            "uuid" => Format::Uuid,
            "uint8" => Format::Whole(0.0, u8::MAX.into()),
            "uint16" => Format::Whole(0.0, u16::MAX.into()),
            "uint32" => Format::Whole(0.0, u32::MAX.into()),
            "int16" => Format::Whole(i16::MIN.into(), i16::MAX.into()),
            "int32" => Format::Whole(i32::MIN.into(), i32::MAX.into()),
            _ => Format::Plain,
        };
        Self {
            kind,
            format,
            nullable: kind == Kind::Any || types.iter().any(|name| name == "null"),
            choices: texts(&json["enum"]),
            minimum: json["minimum"].as_f64(),
            maximum: json["maximum"].as_f64(),
            unit: json["x-unit"]
                .as_str()
                .filter(|unit| !unit.is_empty())
                .map(str::to_owned),
            read_only: json["readOnly"] == true,
            write_only: json["writeOnly"] == true,
            fields: entries(&json["properties"])
                .map(|(key, field)| (key.clone(), Self::from_json(field)))
                .collect(),
            required: texts(&json["required"]),
            items: json
                .get("items")
                .map(|items| Box::new(Self::from_json(items))),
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
            || self
                .fields
                .iter()
                .map(|(_, field)| field)
                .chain(self.items.as_deref())
                .any(|part| part.any(test))
    }

    pub fn has_secret(&self) -> bool {
        self.any(&|schema| schema.write_only)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Success,
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, Default)]
pub struct Presentation {
    pub display_name: Option<String>,
    pub decimals: Option<usize>,
    pub labels: HashMap<String, String>,
    pub severities: HashMap<String, Severity>,
}

impl Presentation {
    pub fn from_json(json: &Value) -> Self {
        let severity = |name: &Value| match name.as_str()? {
            "success" => Some(Severity::Success),
            "info" => Some(Severity::Info),
            "warning" => Some(Severity::Warning),
            "error" => Some(Severity::Error),
            _ => None,
        };
        Self {
            display_name: json["displayName"].as_str().map(str::to_owned),
            decimals: json["decimals"]
                .as_u64()
                .map(|decimals| decimals.min(15) as usize),
            labels: entries(&json["enumLabels"])
                .filter_map(|(k, v)| Some((k.clone(), v.as_str()?.into())))
                .collect(),
            severities: entries(&json["statusMappings"])
                .filter_map(|(k, v)| Some((k.clone(), severity(v)?)))
                .collect(),
        }
    }
}

fn entries(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    json.as_object().into_iter().flatten()
}

pub(super) fn texts(json: &Value) -> Vec<String> {
    json.as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}
