//! The seven shapes of a Dale step.

use jsonc_parser::ast::Value as Node;

use super::reader::{Fields, Reader};
use super::{
    Action, Check, Comparator, Literal, MAX_SECONDS, Name, NameKind, Operand, Section, Span, Step,
};
use crate::model::segments;

/// The shapes, then the keys that may stand beside one.
const KEYS: [&str; 11] = [
    "set",
    "serviceProviderSet",
    "advance",
    "settle",
    "expect",
    "waitUntil",
    "serviceProviderExpect",
    "label",
    "spec",
    "value",
    "timeoutSeconds",
];
const COMPARISON: [&str; 6] = [
    "above",
    "below",
    "equals",
    "notEquals",
    "oneOf",
    "tolerance",
];
const DEFAULT_SETTLE_SECONDS: f64 = 60.0;
const DEFAULT_WAIT_SECONDS: f64 = 20.0;

pub fn read(reader: &mut Reader, node: &Node, section: Section, index: usize) -> Option<Step> {
    let errors = reader.findings.errors().len();
    let fields = reader.object(node, "a step", &KEYS)?;
    let has_unknown_key = reader.findings.errors().len() > errors;
    let (label, spec) = (
        reader.optional_text(fields, "label"),
        reader.optional_text(fields, "spec"),
    );
    let shapes: Vec<_> = KEYS[..7]
        .iter()
        .filter_map(|&shape| Some((shape, fields.get(shape)?)))
        .collect();
    let [(kind, body)] = shapes[..] else {
        if let [(first, _), (second, _), ..] = shapes[..] {
            reader.error(
                node,
                format!("this step is both '{first}' and '{second}'"),
                "make it two steps",
            );
        } else if !has_unknown_key {
            reader.error(
                node,
                "this step does nothing",
                format!("give it one of: {}", KEYS[..7].join(", ")),
            );
        }
        return None;
    };
    let writes = matches!(kind, "set" | "serviceProviderSet");
    if section == Section::Setup && !writes {
        reader.error(
            node,
            format!("'{kind}' cannot be in setup, which only writes"),
            "move it to steps",
        );
    }
    if let (Some(value), false) = (fields.raw("value"), writes) {
        reader.error(
            value,
            format!("'value' does not go with '{kind}'"),
            "remove it",
        );
    }
    if let (Some(timeout), false) = (fields.get("timeoutSeconds"), kind == "waitUntil") {
        reader.error(
            timeout,
            format!("'timeoutSeconds' does not go with '{kind}'"),
            "remove it, or use waitUntil",
        );
    }
    let action = action(reader, fields, kind, body)?;
    Some(Step {
        label,
        spec,
        ..Step::new(section, index, fields.span(), kind, action)
    })
}

fn action(reader: &mut Reader, step: Fields, kind: &str, body: &Node) -> Option<Action<Name>> {
    let what = format!("'{kind}'");
    Some(match kind {
        "set" => {
            let (target, value) = (
                path(reader, body, kind),
                reader.required_literal(step, "value"),
            );
            Action::Set(target?, value?)
        }
        "serviceProviderSet" => {
            let target = reader
                .object(body, &what, &["logicBlock", "contract"])
                .and_then(|f| contract(reader, f));
            let value = reader.required_literal(step, "value");
            Action::Drive(target?, value?)
        }
        "advance" => {
            let fields = reader.object(body, &what, &["seconds"])?;
            reader.required(fields, "seconds")?;
            Action::Advance {
                seconds: seconds(reader, fields, "seconds")?,
            }
        }
        "settle" => {
            let fields = reader.object(body, &what, &["maxSeconds", "until"])?;
            if let Some(until) = fields
                .get("until")
                .filter(|n| n.as_array().is_some_and(|a| a.elements.is_empty()))
            {
                reader.error(
                    until,
                    "'until' is empty",
                    "name a member, or remove it to settle on the watch list",
                );
            }
            let until = reader
                .list(fields, "until")
                .iter()
                .filter_map(|node| path(reader, node, "until"))
                .collect();
            Action::Settle {
                seconds: seconds(reader, fields, "maxSeconds").unwrap_or(DEFAULT_SETTLE_SECONDS),
                until,
            }
        }
        "serviceProviderExpect" => {
            let fields = reader.object(
                body,
                &what,
                &[&["logicBlock", "contract", "field"][..], &COMPARISON].concat(),
            )?;
            let subject = contract(reader, fields);
            Action::Expect(check(reader, fields, subject, false)?)
        }
        _ => {
            let seconds = seconds(reader, step, "timeoutSeconds").unwrap_or(DEFAULT_WAIT_SECONDS);
            let fields = reader.object(body, &what, &[&["property"][..], &COMPARISON].concat())?;
            let subject = reader
                .required(fields, "property")
                .and_then(|node| path(reader, node, "property"));
            let check = check(reader, fields, subject, kind == "expect")?;
            if kind == "expect" {
                Action::Expect(check)
            } else {
                Action::WaitUntil { check, seconds }
            }
        }
    })
}

pub fn path(reader: &mut Reader, node: &Node, key: &str) -> Option<Name> {
    let (text, span) = reader.filled(node, key)?;
    if let Err(mistake) = segments(&text) {
        reader.findings.add(true, span, mistake);
        return None;
    }
    Some(Name {
        text,
        span,
        kind: NameKind::Path,
    })
}

fn contract(reader: &mut Reader, fields: Fields) -> Option<Name> {
    let (block, contract) = (
        reader.required_text(fields, "logicBlock"),
        reader.required_text(fields, "contract"),
    );
    let field = fields
        .get("field")
        .and_then(|node| reader.filled(node, "field"));
    if let Some((field, span)) = field
        .as_ref()
        .filter(|(field, _)| field.split('.').any(|s| s.trim().is_empty()))
    {
        reader.findings.error(
            *span,
            format!("'{field}' is not a field path"),
            "write it like limits.activePower",
        );
    }
    let ((block, first), (contract, second), field) =
        (block?, contract?, field.map(|(field, _)| field));
    let text = [Some(&block), Some(&contract), field.as_ref()]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>();
    let span = Span {
        start: first.start.min(second.start),
        end: first.end.max(second.end),
    };
    Some(Name {
        text: text.join("."),
        span,
        kind: NameKind::Contract {
            block,
            contract,
            field,
        },
    })
}

fn seconds(reader: &mut Reader, fields: Fields, key: &str) -> Option<f64> {
    reader.number(
        fields.get(key)?,
        key,
        (f64::MIN_POSITIVE, MAX_SECONDS),
        "above 0 and at most 4,294,967 seconds",
    )
}

fn check(
    reader: &mut Reader,
    fields: Fields,
    subject: Option<Name>,
    allows_path: bool,
) -> Option<Check<Name>> {
    let given: Vec<_> = Comparator::KEYS
        .iter()
        .filter_map(|&(key, c)| Some((key, c, fields.raw(key)?)))
        .collect();
    let [(key, comparator, node)] = given[..] else {
        if !given.is_empty() || !fields.misspells(&COMPARISON) {
            let problem = format!(
                "a check takes exactly one comparator, and this has {}",
                given.len()
            );
            reader.findings.error(
                fields.span(),
                problem,
                format!("use one of: {}", COMPARISON[..5].join(", ")),
            );
        }
        return None;
    };
    let operand = match (comparator, node) {
        (Comparator::OneOf, Node::Array(list)) if !list.elements.is_empty() => {
            Some(Operand::Values(
                list.elements
                    .iter()
                    .filter_map(|item| scalar(reader, item, key))
                    .collect(),
            ))
        }
        (Comparator::OneOf, _) => {
            reader.error(
                node,
                "'oneOf' must be a list with at least one value",
                "write it like [1, 2]",
            );
            None
        }
        (_, Node::Object(object)) if object.get("path").is_some() && !allows_path => {
            reader.error(
                node,
                "only 'expect' can compare with another member",
                "write a value, or use expect",
            );
            None
        }
        (_, Node::Object(object)) if object.get("path").is_some() => {
            let other = reader.object(node, "a comparison with a member", &["path"]);
            other
                .and_then(|other| path(reader, other.raw("path")?, "path"))
                .map(Operand::Member)
        }
        _ if comparator.orders() => reader
            .number(node, key, (f64::MIN, f64::MAX), "a number")
            .map(|_| Operand::Values(vec![reader.literal(node).shown_as_operand()])),
        _ => scalar(reader, node, key).map(|value| Operand::Values(vec![value])),
    };
    let tolerance = fields.get("tolerance").and_then(|tolerance| {
        if comparator != Comparator::Equals || !matches!(node, Node::NumberLit(_) | Node::Object(_))
        {
            reader.error(
                tolerance,
                "'tolerance' goes only with 'equals' on a number",
                "remove it",
            );
        }
        reader.tolerance(tolerance)
    });
    Some(Check {
        subject: subject?,
        comparator,
        operand: operand?,
        tolerance,
    })
}

fn scalar(reader: &mut Reader, node: &Node, key: &str) -> Option<Literal> {
    if matches!(node, Node::Object(_) | Node::Array(_)) {
        reader.error(
            node,
            format!("'{key}' cannot compare a struct or an array"),
            "check one field at a time",
        );
        return None;
    }
    Some(reader.literal(node).shown_as_operand())
}
