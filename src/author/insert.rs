//! Adds one step to a Dale file, and leaves every other byte as it was.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde_json::Value;

use crate::model::{Address, Format, Graph, duration};
use crate::scenario::{Action, Particulars, Plan, Scenario, Source, lint};

#[derive(Clone, Debug)]
pub struct Addition {
    pub address: Address,
    pub value: Value,
    /// A write to keep, as opposed to a check.
    pub is_write: bool,
}

/// The file's new bytes, with the step after the entry `after`, or first among the steps if that is in the setup.
pub fn insert(
    bytes: &[u8],
    scenario: &Scenario,
    graph: &Graph,
    after: Option<usize>,
    addition: &Addition,
) -> Result<Vec<u8>, String> {
    let source = Source::decode(&scenario.source.name, bytes);
    if source.hash != scenario.source.hash {
        return Err(
            "the file has changed on disk since this run began. Run it again first".to_owned(),
        );
    }
    // The run's own copy may have secrets hidden, which moves its spans.
    let scenario = Scenario::parse(source);
    let setup = scenario.setup_len();
    let position = after.map_or(0, |step| step + 1).max(setup);
    if !addition.is_write && position > after.map_or(0, |step| step + 1) {
        return Err("a check cannot stand inside the setup. Step to its end first".to_owned());
    }
    let mut earlier = scenario
        .steps
        .iter()
        .take(position)
        .rev()
        .filter(|step| !matches!(step.action, Action::Expect(_)));
    if !addition.is_write
        && earlier
            .next()
            .is_some_and(|step| matches!(step.action, Action::Drive(..)))
    {
        return Err(format!(
            "a check straight after a drive would see the old value; {}",
            lint::AFTER_DRIVE_FIX
        ));
    }
    let (at, removed, text) = placement(&scenario, position, setup, &step_text(graph, addition)?)?;
    let old = &scenario.source.text;
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let start = mark + encode(&old[..at], encoding).len();
    let edited = [
        &bytes[..start],
        &encode(&text, encoding),
        &bytes[start + encode(&old[at..at + removed], encoding).len()..],
    ]
    .concat();
    let result = Scenario::parse(Source::decode(&scenario.source.name, &edited));
    match Plan::resolve(&result, graph).1.errors().first() {
        Some(error) => Err(format!("that would break the file: {}", error.mistake)),
        None => Ok(edited),
    }
}

/// Where the text goes, how many bytes it replaces, and the text with its comma and layout.
fn placement(
    scenario: &Scenario,
    position: usize,
    setup: usize,
    step: &str,
) -> Result<(usize, usize, String), String> {
    let Particulars::Dale {
        steps_span,
        root_span,
        ..
    } = &scenario.particulars
    else {
        return Err("checks cannot be added to a PLC scenario".to_owned());
    };
    let source = &scenario.source;
    // What stands between a thing and the token before it.
    let lead = |at: usize| &source.text[source.text[..at].trim_end().len()..at];
    let spacing = |at: usize| match lead(at).rfind('\n') {
        Some(newline) => &lead(at)[newline - usize::from(lead(at)[..newline].ends_with('\r'))..],
        None => " ",
    };
    Ok(
        match (
            scenario.steps[setup..].first(),
            position > setup,
            steps_span,
        ) {
            (Some(_), true, _) => {
                let before = scenario.steps[position - 1].span;
                (before.end, 0, format!(",{}{step}", spacing(before.start)))
            }
            (Some(first), false, _) => (
                first.span.start,
                0,
                format!("{step},{}", spacing(first.span.start)),
            ),
            (None, _, Some(span)) if source.slice(*span).starts_with('[') => {
                (span.start + 1, 0, step.to_owned())
            }
            (None, _, Some(null)) => (null.start, null.end - null.start, format!("[{step}]")),
            (None, _, None) => {
                let (inside, close) = (root_span.start + 1, root_span.end - 1);
                let first_key = source.text.len() - source.text[inside..].trim_start().len();
                (
                    close - lead(close).len(),
                    0,
                    format!(",{}\"steps\": [{step}]", spacing(first_key)),
                )
            }
        },
    )
}

fn step_text(
    graph: &Graph,
    Addition {
        address,
        value,
        is_write,
    }: &Addition,
) -> Result<String, String> {
    let (member, schema, path) = (
        &graph[address.member],
        graph.schema(address),
        Value::from(graph.path(address)),
    );
    if graph.is_secret(address) || schema.has_secret() {
        return Err("that value is write-only, and stays out of the file".to_owned());
    }
    let field = Some(address.fields.join(".")).filter(|field| !field.is_empty());
    let field = field
        .map(|field| format!(", \"field\": {}", Value::from(field)))
        .unwrap_or_default();
    let end = format!(
        "\"logicBlock\": {}, \"contract\": {}{field}",
        Value::from(&*member.block),
        Value::from(&*member.name)
    );
    Ok(match (is_write, member.contract().is_some()) {
        (true, true) => format!("{{ \"serviceProviderSet\": {{ {end} }}, \"value\": {value} }}"),
        (true, false) => format!("{{ \"set\": {path}, \"value\": {value} }}"),
        (false, true) => format!(
            "{{ \"serviceProviderExpect\": {{ {end}, {} }} }}",
            comparator(schema.format, value)?
        ),
        (false, false) => {
            format!(
                "{{ \"expect\": {{ \"property\": {path}, {} }} }}",
                comparator(schema.format, value)?
            )
        }
    })
}

fn comparator(format: Format, value: &Value) -> Result<String, String> {
    Ok(match (value, format) {
        (Value::Array(_) | Value::Object(_), _) => {
            return Err("only a single value can be checked. Pick a field".into());
        }
        (Value::String(_), Format::DateTime | Format::Uuid) => "\"notEquals\": null".to_owned(),
        (Value::String(text), Format::Duration) => {
            format!(
                "\"equals\": {}",
                Value::from(
                    duration::from_iso(text).map_or_else(|| text.clone(), duration::to_clock)
                )
            )
        }
        // Six digits, and a tolerance that covers the rest.
        (Value::Number(number), _)
            if number.as_f64().is_some_and(|number| number.fract() != 0.0) =>
        {
            let scientific = format!("{:.5e}", number.as_f64().unwrap_or_default());
            let power: i32 = scientific
                .split_once('e')
                .and_then(|(_, power)| power.parse().ok())
                .unwrap_or_default();
            format!(
                "\"equals\": {}, \"tolerance\": 1e{}",
                Value::from(scientific.parse::<f64>().ok()),
                power - 5
            )
        }
        _ => format!("\"equals\": {value}"),
    })
}

/// encoding_rs decodes UTF-16 but does not encode it.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.as_bytes().to_vec(),
    }
}
