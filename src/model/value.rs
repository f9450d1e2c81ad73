//! What can be asked of a JSON value without knowing its schema.

use serde_json::Value;

/// The deepest nesting of JSON that is accepted from a file or a host.
pub const MAX_DEPTH: usize = 64;

/// Whether a value nests deeper than `most` levels.
pub fn is_deeper(value: &Value, most: usize) -> bool {
    match value {
        Value::Array(_) | Value::Object(_) if most == 0 => true,
        Value::Array(items) => items.iter().any(|item| is_deeper(item, most - 1)),
        Value::Object(fields) => fields.values().any(|field| is_deeper(field, most - 1)),
        _ => false,
    }
}

/// A field of a struct value, in any letter case. The exact spelling wins.
pub fn field<'a>(value: &'a Value, name: &str) -> Option<&'a Value> {
    let fields = value.as_object()?;
    if let Some(exact) = fields.get(name) {
        return Some(exact);
    }

    fields
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, field)| field)
}

/// Whether two values are the same, with 1 the same as 1.0 and struct keys in any order.
pub fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) if left.is_f64() || right.is_f64() => {
            left.as_f64() == right.as_f64()
        }
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| same(a, b))
        }
        (Value::Object(left), Value::Object(right)) => {
            let is_in_right = |(key, field)| right.get(key).is_some_and(|other| same(field, other));
            left.len() == right.len() && left.iter().all(is_in_right)
        }
        _ => left == right,
    }
}

/// One spelling for all values that are the [`same`], for digests.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(_) => match as_whole(value).map(i64::try_from) {
            Some(Ok(whole)) => whole.into(),
            _ => value.clone(),
        },
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields
                .iter()
                .map(|(key, field)| (key.clone(), canonical(field)))
                .collect();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            fields.into_iter().collect()
        }
        _ => value.clone(),
    }
}

/// The value as an integer, if it is a number with no fraction, however it is spelt.
pub(super) fn as_whole(value: &Value) -> Option<i128> {
    let number = value.as_number()?;
    if let Some(integer) = number.as_i128() {
        return Some(integer);
    }

    let float = number.as_f64()?;
    let is_whole = float.fract() == 0.0 && float.abs() < 1e30;
    is_whole.then_some(float as i128)
}

/// The entries of an object. Anything else has none.
pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The texts in an array. Anything else has none.
pub(super) fn texts(value: &Value) -> Vec<String> {
    let items = value.as_array().into_iter().flatten();
    items.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// What a number becomes when it is stored in a 32-bit float and read back.
pub(super) fn through_f32(number: f64) -> f64 {
    f64::from(number as f32)
}
