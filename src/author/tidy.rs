//! A PLC file with sorted keys and two spaces. Every value keeps its spelling.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;

#[derive(Serialize)]
#[serde(untagged)]
enum Sorted<'a> {
    Object(BTreeMap<String, Sorted<'a>>),
    Array(Vec<Sorted<'a>>),
    Scalar(&'a RawValue),
}

pub fn tidy(text: &str) -> serde_json::Result<String> {
    let root = sorted(serde_json::from_str(text)?)?;
    Ok(serde_json::to_string_pretty(&root)? + "\n")
}

/// Parses one level at a time, so that each scalar stays the raw text that it was.
fn sorted(raw: &RawValue) -> serde_json::Result<Sorted<'_>> {
    let text = raw.get();

    if text.starts_with('{') {
        let mut fields = BTreeMap::new();
        for (key, field) in serde_json::from_str::<BTreeMap<String, &RawValue>>(text)? {
            fields.insert(key, sorted(field)?);
        }
        return Ok(Sorted::Object(fields));
    }

    if text.starts_with('[') {
        let mut items = Vec::new();
        for item in serde_json::from_str::<Vec<&RawValue>>(text)? {
            items.push(sorted(item)?);
        }
        return Ok(Sorted::Array(items));
    }

    Ok(Sorted::Scalar(raw))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_sorted_and_values_keep_their_spelling() {
        let untidy = r#" {"b": [60.0, 1e2, 18446744073709551617], "a": {"é": "\u00e9"}}"#;
        let expected = r#"{
  "a": {
    "é": "\u00e9"
  },
  "b": [
    60.0,
    1e2,
    18446744073709551617
  ]
}
"#;

        assert_eq!(tidy(untidy).unwrap(), expected);
    }
}
