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
    Ok(serde_json::to_string_pretty(&sort(serde_json::from_str(text)?)?)? + "\n")
}

fn sort(raw: &RawValue) -> serde_json::Result<Sorted<'_>> {
    Ok(match raw.get().chars().next() {
        Some('{') => {
            let fields: BTreeMap<String, &RawValue> = serde_json::from_str(raw.get())?;
            Sorted::Object(
                fields
                    .into_iter()
                    .map(|(key, raw)| Ok((key, sort(raw)?)))
                    .collect::<serde_json::Result<_>>()?,
            )
        }
        Some('[') => Sorted::Array(
            serde_json::from_str::<Vec<&RawValue>>(raw.get())?
                .into_iter()
                .map(sort)
                .collect::<Result<_, _>>()?,
        ),
        _ => Sorted::Scalar(raw),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_are_sorted_and_values_keep_their_spelling() {
        let tidied =
            super::tidy(r#" {"b": [60.0, 1e2, 18446744073709551617], "a": {"é": "\u00e9"}}"#)
                .unwrap();
        let expected = "{\n  \"a\": {\n    \"é\": \"\\u00e9\"\n  },\n  \"b\": [\n    60.0,\n    1e2,\n    18446744073709551617\n  ]\n}\n";
        assert_eq!(tidied, expected);
    }
}
