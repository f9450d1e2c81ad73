//! Reads a timeline without copying from it, for code that passes over a million points at a time.

use serde_json::Value;

use super::{Packed, Point, Timeline};
use crate::model::{Address, MemberId};

/// A value that still lies in its timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueRef<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    Compound(&'a Value),
}

impl<'a> From<&'a Value> for ValueRef<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(on) => Self::Bool(*on),
            Value::Number(number) => number.as_f64().map_or(Self::Null, Self::Number),
            Value::String(text) => Self::Text(text),
            compound => Self::Compound(compound),
        }
    }
}

impl Point {
    /// What [`Point::value`] gives, without the copy.
    #[inline]
    pub fn value_ref(&self, address: &Address) -> ValueRef<'_> {
        match &self.value {
            Packed::Compound(value) => address.pick(value).into(),
            _ if !address.fields.is_empty() => ValueRef::Null,
            Packed::Null => ValueRef::Null,
            Packed::Bool(on) => ValueRef::Bool(*on),
            Packed::Number(number) => number.as_f64().map_or(ValueRef::Null, ValueRef::Number),
            Packed::Text(text) => ValueRef::Text(text),
        }
    }
}

impl Timeline {
    /// Each quality that a tag has had, with the frame from which it held.
    pub fn qualities(&self, member: MemberId) -> &[(usize, String)] {
        self.qualities.get(&member).map_or(&[], Vec::as_slice)
    }
}
