//! Adds one step to a Dale file, and leaves every other byte as it was.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::{Addition, InsertError};
use crate::model::Graph;
use crate::scenario::{Action, Particulars, Plan, Scenario, Source, Span, Step};

/// A part of the file's text, and what is to stand there instead.
struct Edit {
    span: Span,
    text: String,
}

impl Edit {
    fn insertion(offset: usize, text: String) -> Self {
        Self {
            span: Span::at(offset),
            text,
        }
    }
}

/// The file's new bytes, with the addition after the step at position `after`. A write that would
/// land in the setup goes first among the steps instead.
pub fn insert(
    bytes: &[u8],
    scenario: &Scenario,
    graph: &Graph,
    after: Option<usize>,
    addition: &Addition,
) -> Result<Vec<u8>, InsertError> {
    let source = Source::decode(&scenario.source.name, bytes);
    if source.hash != scenario.source.hash {
        return Err(InsertError::FileChanged);
    }
    // The run's own copy may have secrets hidden, which moves its spans.
    let scenario = Scenario::parse(source);

    let position = after.map_or(0, |step| step + 1);
    if !addition.is_write {
        ensure_check_may_stand(&scenario, position)?;
    }

    let step = addition.text(graph)?;
    let edit = place(&scenario, position, &step)?;
    let edited = apply(bytes, &scenario.source.text, &edit);

    let result = Scenario::parse(Source::decode(&scenario.source.name, &edited));
    let (_, findings) = Plan::resolve(&result, graph);
    if let Some(error) = findings.errors().first() {
        return Err(InsertError::WouldBreak(error.mistake.clone()));
    }
    Ok(edited)
}

fn ensure_check_may_stand(scenario: &Scenario, position: usize) -> Result<(), InsertError> {
    if position < scenario.setup_len() {
        return Err(InsertError::CheckInSetup);
    }

    // Other checks take no time, so they do not let a drive take effect.
    let earlier = scenario.steps.iter().take(position);
    let mut actions = earlier.map(|step| &step.action);
    let last_other = actions.rfind(|action| !matches!(action, Action::Expect(_)));
    if matches!(last_other, Some(Action::Drive(..))) {
        return Err(InsertError::CheckAfterDrive);
    }
    Ok(())
}

/// The edit that puts `step` at a position among all the steps, and never inside the setup.
fn place(scenario: &Scenario, position: usize, step: &str) -> Result<Edit, InsertError> {
    let Particulars::Dale {
        steps_span,
        root_span,
        ..
    } = scenario.particulars
    else {
        return Err(InsertError::NotDale);
    };
    let text = &scenario.source.text;

    let setup = scenario.setup_len();
    let steps = &scenario.steps[setup..];
    if !steps.is_empty() {
        return Ok(among_steps(
            text,
            steps,
            position.saturating_sub(setup),
            step,
        ));
    }

    let edit = match steps_span {
        Some(list) if scenario.source.slice(list).starts_with('[') => {
            Edit::insertion(list.start + 1, step.to_owned())
        }
        Some(null) => Edit {
            span: null,
            text: format!("[{step}]"),
        },
        None => under_new_key(text, root_span, step),
    };
    Ok(edit)
}

/// Puts `step` at `index` among the others, laid out like its neighbour.
fn among_steps(text: &str, steps: &[Step], index: usize, step: &str) -> Edit {
    if index == 0 {
        let next = steps[0].span;
        let spacing = spacing_before(text, next.start);
        return Edit::insertion(next.start, format!("{step},{spacing}"));
    }

    let previous = steps[index - 1].span;
    let spacing = spacing_before(text, previous.start);
    Edit::insertion(previous.end, format!(",{spacing}{step}"))
}

/// Adds `steps` as the last key of the file, laid out like its first key.
fn under_new_key(text: &str, root: Span, step: &str) -> Edit {
    let from_first_key = text[root.start + 1..].trim_start();
    let spacing = spacing_before(text, text.len() - from_first_key.len());

    let end_of_last_value = text[..root.end - 1].trim_end().len();
    Edit::insertion(end_of_last_value, format!(",{spacing}\"steps\": [{step}]"))
}

/// The line end and the indent before a token, or one space if it does not begin a line.
fn spacing_before(text: &str, offset: usize) -> &str {
    let before = &text[..offset];
    let gap = &before[before.trim_end().len()..];
    let Some(line_feed) = gap.rfind('\n') else {
        return " ";
    };

    if gap[..line_feed].ends_with('\r') {
        &gap[line_feed - 1..]
    } else {
        &gap[line_feed..]
    }
}

/// Makes the edit in the file's own bytes, so that its encoding and its byte order mark stay.
/// `text` is those bytes, decoded.
fn apply(bytes: &[u8], text: &str, edit: &Edit) -> Vec<u8> {
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let start = mark_length + encode(&text[..edit.span.start], encoding).len();
    let end = start + encode(&text[edit.span.start..edit.span.end], encoding).len();

    [
        &bytes[..start],
        &encode(&edit.text, encoding),
        &bytes[end..],
    ]
    .concat()
}

/// encoding_rs decodes UTF-16 but does not encode it.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.as_bytes().to_vec()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{dale, parse};

    /// One block, `Tank`, with a number, a secret and an input.
    fn graph() -> Graph {
        let service = json!({"identifier": "Tank", "serviceProperties": [
            {"identifier": "Level", "schema": {"type": "number"}},
            {"identifier": "Pin", "schema": {"type": "integer", "writeOnly": true}},
        ]});
        let block = json!({
            "name": "Tank",
            "services": [service],
            "contracts": [{"identifier": "Inflow"}],
            "contractMappings": [{"contractIdentifier": "Inflow"}],
        });
        Graph::from_configuration(&json!({"logicBlocks": [block]}).to_string()).unwrap()
    }

    /// The text of a scenario with these keys, after a check is added behind its first entry.
    fn with_check(keys: Value, path: &str, value: Value) -> Result<String, InsertError> {
        let graph = graph();
        let text = dale(keys);
        let check = Addition {
            address: graph.find(path).unwrap(),
            value,
            is_write: false,
        };

        let bytes = insert(text.as_bytes(), &parse(&text), &graph, Some(0), &check)?;
        Ok(String::from_utf8(bytes).unwrap())
    }

    fn set_level() -> Value {
        json!({"set": "Tank.Level", "value": 1})
    }

    #[test]
    fn a_fraction_is_checked_to_six_digits() {
        let keys = json!({"steps": [set_level()]});

        let text = with_check(keys, "Tank.Level", json!(12.345_678_9)).unwrap();

        assert!(
            text.contains(r#""equals": 12.3457, "tolerance": 1e-4"#),
            "{text}"
        );
    }

    #[test]
    fn a_check_is_refused_inside_the_setup() {
        let keys = json!({"setup": [set_level(), set_level()]});

        let result = with_check(keys, "Tank.Level", json!(1));

        assert_eq!(result, Err(InsertError::CheckInSetup));
    }

    #[test]
    fn a_check_is_refused_straight_after_a_drive() {
        let inflow = json!({"logicBlock": "Tank", "contract": "Inflow"});
        let keys = json!({"steps": [{"serviceProviderSet": inflow, "value": 1}]});

        let result = with_check(keys, "Tank.Level", json!(1));

        assert_eq!(result, Err(InsertError::CheckAfterDrive));
    }

    #[test]
    fn a_secret_stays_out_of_the_file() {
        let keys = json!({"steps": [set_level()]});

        let result = with_check(keys, "Tank.Pin", json!(4711));

        assert_eq!(result, Err(InsertError::Secret));
    }
}
