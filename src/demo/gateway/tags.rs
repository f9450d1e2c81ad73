//! The gateway's tags, as clients and as the programs of the devices see them.

use serde_json::Value;

/// Why a tag cannot be read or written. The text is Ignition's name for that quality.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum BadQuality {
    #[error("Bad_NotFound")]
    NotFound,
    #[error("Bad_ReadOnly")]
    ReadOnly,
    #[error("Error_TypeConversion")]
    TypeConversion,
}

/// A Boolean or a Float4, for good: a write never changes which.
pub struct Tag {
    pub path: String,
    pub value: Value,
    is_writable: bool,
}

impl Tag {
    /// Ignition's name for the tag's type.
    pub fn data_type(&self) -> &'static str {
        if self.value.is_boolean() {
            "Boolean"
        } else {
            "Float4"
        }
    }
}

#[derive(Default)]
pub struct Tags(Vec<Tag>);

impl Tags {
    pub fn iter(&self) -> impl Iterator<Item = &Tag> {
        self.0.iter()
    }

    pub fn read(&self, path: &str) -> Result<&Value, BadQuality> {
        let index = self.index_of(path)?;
        Ok(&self.0[index].value)
    }

    /// A client's write, which is converted to the tag's type.
    pub fn write(&mut self, path: &str, value: &Value) -> Result<(), BadQuality> {
        let index = self.index_of(path)?;
        let tag = &mut self.0[index];
        if !tag.is_writable {
            return Err(BadQuality::ReadOnly);
        }

        tag.value = if tag.value.is_boolean() {
            to_boolean(value)?.into()
        } else {
            to_float4(value)?.into()
        };
        Ok(())
    }

    /// The tags in the folder at `path`.
    pub fn device(&mut self, path: &'static str) -> Device<'_> {
        Device { tags: self, path }
    }

    /// A gateway ignores letter case.
    fn index_of(&self, path: &str) -> Result<usize, BadQuality> {
        self.iter()
            .position(|tag| tag.path.eq_ignore_ascii_case(path))
            .ok_or(BadQuality::NotFound)
    }
}

fn to_boolean(value: &Value) -> Result<bool, BadQuality> {
    match value {
        Value::Bool(is_on) => Ok(*is_on),
        _ => Ok(to_float4(value)? != 0.0),
    }
}

fn to_float4(value: &Value) -> Result<f64, BadQuality> {
    match value.as_f64().map(float4) {
        Some(number) if number.is_finite() => Ok(number),
        _ => Err(BadQuality::TypeConversion),
    }
}

/// Every number here is a Float4, so 60.1 reads back as 60.099998474121094.
fn float4(number: f64) -> f64 {
    f64::from(number as f32)
}

/// The tags of one device, as its program sees them: by their names inside its folder.
pub struct Device<'a> {
    tags: &'a mut Tags,
    path: &'static str,
}

impl Device<'_> {
    /// Adds a tag. Clients may write any but those under `Status`.
    pub fn declare(&mut self, name: &str, initial: impl Into<Value>) {
        self.tags.0.push(Tag {
            path: self.path_of(name),
            value: initial.into(),
            is_writable: !name.starts_with("Status/"),
        });
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).and_then(Value::as_bool).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.get(name).and_then(Value::as_f64).unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        if let Ok(index) = self.tags.index_of(&self.path_of(name)) {
            self.tags.0[index].value = value.into();
        }
    }

    /// Moves a number towards `target`, by no more than `largest_move`.
    pub fn approach(&mut self, name: &str, target: f64, largest_move: f64) {
        let present = self.number(name);
        let distance = target - present;

        let next = if distance.abs() <= largest_move {
            target
        } else {
            present + largest_move.copysign(distance)
        };
        self.set(name, float4(next));
    }

    fn get(&self, name: &str) -> Option<&Value> {
        self.tags.read(&self.path_of(name)).ok()
    }

    fn path_of(&self, name: &str) -> String {
        format!("{}/{name}", self.path)
    }
}
