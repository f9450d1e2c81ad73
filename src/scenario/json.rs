//! Strict JSON with spans. Parsing is lenient, so that one slip does not hide the others, and each slip is an error.

use std::collections::HashSet;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::{Findings, Source, Span, syntax};
use crate::model::MAX_DEPTH;

pub fn span(node: &impl Ranged) -> Span {
    Span {
        start: node.start(),
        end: node.end(),
    }
}

/// The tree of any text that lenient JSON can make sense of.
pub fn lenient(text: &str) -> Result<Option<Node<'_>>, jsonc_parser::errors::ParseError> {
    parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default())
        .map(|parsed| parsed.value)
}

pub fn parse<'a>(source: &'a Source, findings: &mut Findings) -> Option<Node<'a>> {
    if let Some((at, mistake)) = &source.fault {
        findings.add(true, Span::at(*at), mistake.clone());
        return None;
    }
    let strict = serde_json::from_str::<serde::de::IgnoredAny>(&source.text);
    if strict.is_err() {
        syntax::find_slips(&source.text, findings);
    }
    let root = match lenient(&source.text) {
        Ok(Some(root)) => root,
        Ok(None) => {
            findings.error(
                Span::at(0),
                "the file is empty",
                "write a JSON object in it, or delete it",
            );
            return None;
        }
        Err(error) => {
            let at = Span {
                start: error.range().start,
                end: error.range().end,
            };
            let on_that_line = |span: Span| source.line(span.start) == source.line(at.start);
            if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) {
                too_deep(Span::at(at.start), findings);
            } else if !findings
                .errors()
                .iter()
                .any(|found| on_that_line(found.span))
            {
                let problem = format!(
                    "this is not JSON: {}",
                    error.kind().to_string().to_lowercase()
                );
                findings.error(
                    at,
                    problem,
                    "check the brackets, quotes, colons and commas here",
                );
            }
            return None;
        }
    };
    if let (Err(error), false) = (strict, findings.has_errors()) {
        let before: usize = source
            .text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let at = source
            .text
            .floor_char_boundary(before + error.column().saturating_sub(1));
        findings.error(
            Span::at(at),
            format!("this is not strict JSON: {error}"),
            "rewrite it as plain JSON",
        );
    }
    inspect(&root, MAX_DEPTH, findings).then_some(root)
}

/// Reports repeated keys and numbers too large to hold. False if the tree nests too deep.
fn inspect(node: &Node, levels: usize, findings: &mut Findings) -> bool {
    match node {
        Node::Object(_) | Node::Array(_) if levels == 0 => {
            too_deep(Span::at(node.start()), findings);
            false
        }
        Node::Object(object) => {
            // Hashing costs more than comparing does, for the few keys that most objects have.
            let (mut seen, all) = (HashSet::new(), &object.properties);
            let mut is_repeated = |at: usize| match all.len() {
                ..16 => all[..at]
                    .iter()
                    .any(|earlier| earlier.name.as_str() == all[at].name.as_str()),
                _ => !seen.insert(all[at].name.as_str()),
            };
            for property in (0..all.len())
                .filter(|at| is_repeated(*at))
                .map(|at| &all[at])
            {
                let problem = format!("the key '{}' is repeated", property.name.as_str());
                findings.error(span(&property.name), problem, "keep one of them");
            }
            object
                .properties
                .iter()
                .all(|property| inspect(&property.value, levels - 1, findings))
        }
        Node::Array(array) => array
            .elements
            .iter()
            .all(|element| inspect(element, levels - 1, findings)),
        Node::NumberLit(number) => {
            if number.value.ends_with(|c: char| c.is_ascii_digit())
                && number.value.parse().is_ok_and(f64::is_infinite)
            {
                findings.error(span(number), "this number is too large", "stay below 1e308");
            }
            true
        }
        _ => true,
    }
}

fn too_deep(at: Span, findings: &mut Findings) {
    findings.error(
        at,
        format!("the nesting is over the limit of {MAX_DEPTH} levels"),
        "flatten the value",
    );
}

pub fn value(node: &Node) -> serde_json::Value {
    match node {
        Node::StringLit(text) => text.value.as_ref().into(),
        // A number in a spelling that JSON forbids has its error already.
        Node::NumberLit(number) => number
            .value
            .parse::<serde_json::Number>()
            .map_or(1.into(), Into::into),
        Node::BooleanLit(boolean) => boolean.value.into(),
        Node::NullKeyword(_) => serde_json::Value::Null,
        Node::Array(array) => array.elements.iter().map(value).collect(),
        Node::Object(object) => object
            .properties
            .iter()
            .map(|p| (p.name.as_str(), value(&p.value)))
            .collect(),
    }
}
