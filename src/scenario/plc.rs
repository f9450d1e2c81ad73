//! A PLC I/O scenario file.

use std::collections::HashSet;
use std::sync::Arc;

use jsonc_parser::ast::Value as Node;

use super::Dialect;
use super::json::{self, span};
use super::reader::{Fields, Reader};
use super::{
    Action, Check, Comparator, Findings, Literal, MAX_SECONDS, Name, NameKind, Operand,
    Particulars, Scenario, Section, Source, Span, Step,
};
use crate::model::Capabilities;
use crate::model::Ticks;
use crate::text::{nearest, suggest};

pub(super) static DIALECT: Dialect = Dialect {
    name: "plc",
    capabilities: Capabilities {
        moves_equipment: true,
        can_recycle: false,
        pushes_changes: false,
        lists_members: false,
        acknowledges_writes: false,
        has_log: false,
        has_own_runner: false,
    },
    recognises: Scenario::resembles_plc,
    parse,
};

const SECTIONS: [&str; 5] = [
    "identity",
    "device",
    "initial_state",
    "sequence",
    "expected_outcomes",
];
const ACTIONS: [&str; 4] = ["write", "read", "wait", "assert"];
const COMPARISONS: [(&str, Comparator); 5] = [
    ("equals", Comparator::Equals),
    ("not_equals", Comparator::NotEquals),
    ("greater_than", Comparator::Above),
    ("less_than", Comparator::Below),
    ("within_tolerance", Comparator::Equals),
];

/// Two of the five sections, however spelt, make a file a PLC scenario. So does its `identity` with an id.
pub fn resembles(text: &str) -> bool {
    let mentioned = |word: &&&str| text.contains(**word);
    if !["identity", "Identity", "initial_state", "expected_outcomes"]
        .iter()
        .any(|word| mentioned(&word))
    {
        return false;
    }
    match json::lenient(text) {
        Ok(Some(Node::Object(root))) => {
            let sections = root
                .properties
                .iter()
                .filter(|p| nearest(p.name.as_str(), SECTIONS).is_some())
                .count();
            let named = root
                .get_object("identity")
                .is_some_and(|identity| identity.get("id").is_some());
            root.get("topology").is_none() && (sections >= 2 || named)
        }
        Ok(_) => false,
        Err(_) => {
            let sections = SECTIONS.iter().filter(mentioned).count();
            !text.contains("\"topology\"") && (sections >= 2 || text.contains("\"identity\""))
        }
    }
}

/// `PREFIX-NUMBER-ACTION-SEQUENCE`.
pub fn is_usual_id(id: &str) -> bool {
    let digits = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_digit());
    let word =
        |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_uppercase() || c == '_');
    matches!(id.split('-').collect::<Vec<_>>()[..], [a, b, c, d] if word(a) && digits(b) && word(c) && digits(d))
}

pub fn parse(source: Arc<Source>) -> Scenario {
    let id = source.name.strip_suffix(".json").unwrap_or(&source.name);
    let particulars = Particulars::Plc {
        version: String::new(),
        version_span: Span::default(),
        tags: Vec::new(),
    };
    let mut scenario = Scenario::empty(Arc::clone(&source), id, &DIALECT, particulars);
    let mut reader = Reader {
        source: &source,
        findings: Findings::default(),
    };
    if let Some(root) = json::parse(&source, &mut reader.findings)
        && let Some(fields) = reader.object(&root, "a PLC scenario", &SECTIONS)
    {
        let [identity_node, device_node, state, ..] =
            SECTIONS.map(|section| reader.required(fields, section));
        identity_node.and_then(|node| identity(&mut reader, node, &mut scenario));
        device_node.and_then(|node| device(&mut reader, node));
        scenario.steps = state
            .map(|node| initial_state(&mut reader, node))
            .unwrap_or_default();
        scenario.steps.extend(sequence(&mut reader, fields));
        for (index, node) in reader.list(fields, "expected_outcomes").iter().enumerate() {
            scenario.steps.extend(outcome(&mut reader, node, index));
        }
        if !reader.findings.has_errors()
            && !scenario
                .steps
                .iter()
                .any(|step| step.action.check().is_some())
        {
            reader.findings.warning(
                fields.span(),
                "this scenario checks nothing",
                "add an expected outcome",
            );
        }
    }
    let mut seen = HashSet::new();
    let outcomes_first = scenario
        .steps
        .iter()
        .filter(|step| step.section == Section::Outcomes)
        .chain(&scenario.steps);
    let names = outcomes_first.flat_map(|step| {
        step.action
            .reads()
            .into_iter()
            .chain(step.action.write().map(|w| w.0))
    });
    scenario.watch = names
        .filter(|name| seen.insert(name.text.to_lowercase()))
        .cloned()
        .collect();
    scenario.findings = reader.findings;
    scenario
}

fn identity(reader: &mut Reader, node: &Node, scenario: &mut Scenario) -> Option<()> {
    let fields = reader.object(
        node,
        "'identity'",
        &["id", "version", "description", "author", "created", "tags"],
    )?;
    if let Some((id, span)) = reader.required_text(fields, "id") {
        if id != scenario.id {
            let fix = format!("rename the file to {id}.json, or change the id");
            reader.findings.error(
                span,
                format!("the id '{id}' differs from the file's name"),
                fix,
            );
        } else if !is_usual_id(&id) {
            let problem = format!("the id '{id}' is not of the form PREFIX-NUMBER-ACTION-SEQUENCE");
            reader
                .findings
                .warning(span, problem, "name it like VLV-1001-OPEN-002");
        }
    }
    let (version, version_span) = reader.required_text(fields, "version").unwrap_or_default();
    if !version.is_empty() && semver::Version::parse(&version).is_err() {
        reader.findings.error(
            version_span,
            format!("'{version}' is not a semantic version"),
            "write it like 1.0.0",
        );
    }
    reader.optional_text(fields, "author");
    reader.optional_text(fields, "created");
    scenario.title = reader
        .required_text(fields, "description")
        .map(|(text, _)| text);
    scenario.particulars = Particulars::Plc {
        version,
        version_span,
        tags: reader.texts(fields, "tags"),
    };
    Some(())
}

fn device(reader: &mut Reader, node: &Node) -> Option<()> {
    let fields = reader.object(
        node,
        "'device'",
        &["type", "udt_path", "plc_connection", "related_devices"],
    )?;
    reader.required_text(fields, "type");
    reader.required_text(fields, "udt_path");
    reader.optional_text(fields, "plc_connection");
    for node in reader.list(fields, "related_devices") {
        let keys = ["type", "udt_path", "role"];
        if let Some(related) = reader.object(node, "a related device", &keys) {
            reader.required_text(related, "type");
            reader.required_text(related, "udt_path");
            reader.optional_text(related, "role");
        }
    }
    Some(())
}

/// A write for each tag, then one step that reads them all back.
fn initial_state(reader: &mut Reader, node: &Node) -> Vec<Step> {
    let entries = match node {
        Node::Array(array) => &array.elements[..],
        _ => reader
            .object(node, "'initial_state'", &["tags"])
            .map_or(&[][..], |fields| {
                reader.required(fields, "tags");
                reader.list(fields, "tags")
            }),
    };
    let (mut steps, mut checks) = (Vec::new(), Vec::new());
    for (index, entry) in entries.iter().enumerate() {
        let Some(fields) = reader.object(entry, "an initial tag", &["path", "value"]) else {
            continue;
        };
        if let (Some(tag), Some(value)) = (tag(reader, fields), written_value(reader, fields)) {
            checks.push(Check::equals(tag.clone(), value.clone()));
            steps.push(Step::new(
                Section::Setup,
                index,
                fields.span(),
                "write",
                Action::Set(tag, value),
            ));
        }
    }
    // Of two writes to one tag, only the later can be read back.
    let mut seen = HashSet::new();
    checks.reverse();
    checks.retain(|check| seen.insert(check.subject.text.to_lowercase()));
    checks.reverse();
    if !checks.is_empty() {
        let verify = Step::new(
            Section::Setup,
            entries.len(),
            span(node),
            "verify",
            Action::Verify(checks),
        );
        steps.push(Step {
            delay: Ticks::from_seconds(0.5),
            ..verify
        });
    }
    steps
}

fn sequence(reader: &mut Reader, root: Fields) -> Vec<Step> {
    let mut steps: Vec<Step> = reader
        .list(root, "sequence")
        .iter()
        .filter_map(|node| step(reader, node))
        .collect();
    steps.sort_by_key(|step| step.number);
    for pair in steps
        .windows(2)
        .filter(|pair| pair[0].number == pair[1].number)
    {
        let problem = format!("the step number {} is repeated", pair[1].number);
        reader
            .findings
            .error(pair[1].span, problem, "give each step its own number");
    }
    steps
        .into_iter()
        .enumerate()
        .map(|(index, step)| Step { index, ..step })
        .collect()
}

fn step(reader: &mut Reader, node: &Node) -> Option<Step> {
    let fields = reader.object(
        node,
        "a step",
        &["step", "action", "description", "path", "value", "delay_ms"],
    )?;
    let number = reader.required(fields, "step").and_then(|node| {
        let number = json::value(node).as_i64();
        if number.is_none() {
            reader.error(
                node,
                "'step' must be an integer",
                "write it like 1, with no quotes and no decimal point",
            );
        }
        number
    });
    let label = reader
        .required(fields, "description")
        .and_then(|node| reader.text(node, "description"));
    let range = (0.0, MAX_SECONDS * 1e3);
    let delay = fields
        .get("delay_ms")
        .and_then(|node| reader.number(node, "delay_ms", range, "0 to 4,294,967,000"));
    let seconds = delay.unwrap_or_default() / 1e3;
    let kind = ACTIONS[choice(reader, fields, "action", &ACTIONS)?];
    let unused = |key: &str| {
        fields
            .get(key)
            .filter(|_| kind == "wait" || (kind, key) == ("read", "value"))
    };
    if let Some(node) = unused("value").or_else(|| unused("path")) {
        reader.findings.warning(
            span(node),
            format!("a '{kind}' ignores this"),
            "remove it, or use assert or write",
        );
    }
    let action = match kind {
        "wait" => {
            if fields.get("delay_ms").is_none() {
                reader.findings.warning(
                    fields.span(),
                    "this wait takes no time",
                    "add \"delay_ms\"",
                );
            }
            Action::Advance { seconds }
        }
        "read" => Action::Read(tag(reader, fields)?),
        "write" => {
            let (tag, value) = (tag(reader, fields), written_value(reader, fields));
            Action::Set(tag?, value?)
        }
        _ => {
            let (tag, value) = (
                tag(reader, fields),
                reader.required_literal(fields, "value"),
            );
            Action::Expect(Check::equals(tag?, value?))
        }
    };
    let delay = if kind == "wait" {
        Ticks::ZERO
    } else {
        Ticks::from_seconds(seconds)
    };
    Some(Step {
        number: number?,
        label,
        delay,
        ..Step::new(Section::Steps, 0, fields.span(), kind, action)
    })
}

fn outcome(reader: &mut Reader, node: &Node, index: usize) -> Option<Step> {
    let fields = reader.object(
        node,
        "an outcome",
        &["path", "expected", "comparison", "description", "tolerance"],
    )?;
    let (subject, expected) = (
        tag(reader, fields),
        reader.required_literal(fields, "expected"),
    );
    let label = reader
        .required(fields, "description")
        .and_then(|node| reader.text(node, "description"));
    let mut tolerance = fields
        .get("tolerance")
        .and_then(|node| reader.tolerance(node));
    let (kind, comparator) = COMPARISONS[choice(
        reader,
        fields,
        "comparison",
        &COMPARISONS.map(|(name, _)| name),
    )?];
    let expected = expected?;
    if kind == "within_tolerance" && fields.raw("tolerance").is_none() {
        reader.findings.error(
            fields.span(),
            "'within_tolerance' needs a 'tolerance'",
            "add one, as a number, or null for an exact match",
        );
    }
    if (comparator.orders() || kind == "within_tolerance") && !expected.value.is_number() {
        reader.findings.error(
            expected.span,
            format!("'{kind}' compares numbers"),
            "write a number, with no quotes",
        );
    } else if comparator != Comparator::Equals || !expected.value.is_number() {
        if let Some(node) = fields.get("tolerance").filter(|_| tolerance > Some(0.0)) {
            reader.findings.warning(
                span(node),
                "this tolerance has no effect",
                "remove it, or use within_tolerance",
            );
        }
        tolerance = None;
    }
    let check = Check {
        subject: subject?,
        comparator,
        operand: Operand::Values(vec![expected]),
        tolerance,
    };
    Some(Step {
        label,
        ..Step::new(
            Section::Outcomes,
            index,
            fields.span(),
            kind,
            Action::Expect(check),
        )
    })
}

fn choice(reader: &mut Reader, fields: Fields, key: &str, choices: &[&str]) -> Option<usize> {
    let (given, span) = reader.required_text(fields, key)?;
    let position = choices.iter().position(|choice| *choice == given);
    if position.is_none() {
        reader.findings.error(
            span,
            format!("there is no {key} '{given}'"),
            suggest(&given, choices.iter().copied()),
        );
    }
    position
}

fn tag(reader: &mut Reader, fields: Fields) -> Option<Name> {
    let (text, span) = reader.required_text(fields, "path")?;
    if text.contains(char::is_control) {
        reader.findings.error(
            span,
            "this tag path holds a control character",
            "separate folders with /",
        );
    } else if text.trim() != text {
        reader.findings.warning(
            span,
            "this tag path begins or ends with a space",
            "remove the space",
        );
    }
    Some(Name {
        text,
        span,
        kind: NameKind::Tag,
    })
}

fn written_value(reader: &mut Reader, fields: Fields) -> Option<Literal> {
    reader
        .required(fields, "value")
        .map(|node| reader.literal(node))
}
