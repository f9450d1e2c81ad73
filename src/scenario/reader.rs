//! Takes typed values out of a JSON tree, and reports what is missing, unknown or of a wrong kind.
//!
//! A method that finds a mistake reports it, and then gives `None` or an empty list. So a parser
//! reads all the parts of a thing first, and only then gives up with `?`. That way the author sees
//! every mistake at once.

use std::ops::RangeInclusive;

use jsonc_parser::ast::{Object, Value as Node};

use super::json::{self, span};
use super::{Findings, Literal, Source, Span};
use crate::text::{nearest, suggest};

pub struct Reader<'a> {
    pub source: &'a Source,
    pub findings: Findings,
    /// The keys that an error has offered in place of a mistyped one.
    suggested_keys: Vec<&'static str>,
}

/// An object whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Fields<'n> {
    object: &'n Object<'n>,
    /// What to call it in a message, such as "a step".
    what: &'n str,
}

/// The fix for keys that an object does not take, but that exist elsewhere or once did.
pub struct Hint {
    pub keys: &'static [&'static str],
    pub fix: &'static str,
}

impl<'n> Fields<'n> {
    pub fn span(self) -> Span {
        span(self.object)
    }

    /// The value under a key whose null means that it is absent.
    pub fn get(self, key: &str) -> Option<&'n Node<'n>> {
        self.get_nullable(key)
            .filter(|node| !matches!(node, Node::NullKeyword(_)))
    }

    /// The value under a key whose null is a value.
    pub fn get_nullable(self, key: &str) -> Option<&'n Node<'n>> {
        self.object
            .properties
            .iter()
            .find(|property| property.name.as_str() == key)
            .map(|property| &property.value)
    }

    pub fn has_key_outside(self, keys: &[&str]) -> bool {
        self.keys().any(|key| !keys.contains(&key))
    }

    /// Whether one of `keys` is here in a wrong spelling. That has its own error, with the fix.
    pub fn misspells(self, keys: &[&str]) -> bool {
        self.keys()
            .any(|key| !keys.contains(&key) && nearest(key, keys.iter().copied()).is_some())
    }

    fn keys(self) -> impl Iterator<Item = &'n str> {
        self.object
            .properties
            .iter()
            .map(|property| property.name.as_str())
    }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            findings: Findings::default(),
            suggested_keys: Vec::new(),
        }
    }

    /// The whole file as a tree, unless it is too broken to give one.
    pub fn tree(&mut self) -> Option<Node<'a>> {
        json::parse(self.source, &mut self.findings)
    }

    pub fn error(&mut self, node: &Node, problem: impl Into<String>, fix: impl Into<String>) {
        self.error_at(span(node), problem, fix);
    }

    pub fn error_at(&mut self, span: Span, problem: impl Into<String>, fix: impl Into<String>) {
        self.findings.error(span, problem, fix);
    }

    pub fn warning_at(&mut self, span: Span, problem: impl Into<String>, fix: impl Into<String>) {
        self.findings.warning(span, problem, fix);
    }

    /// An object that may have only these keys. Messages call it `what`.
    pub fn object<'n>(
        &mut self,
        node: &'n Node<'n>,
        what: &'n str,
        keys: &[&'static str],
    ) -> Option<Fields<'n>> {
        self.object_with_hints(node, what, keys, &[])
    }

    pub fn object_with_hints<'n>(
        &mut self,
        node: &'n Node<'n>,
        what: &'n str,
        keys: &[&'static str],
        hints: &[Hint],
    ) -> Option<Fields<'n>> {
        let Node::Object(object) = node else {
            let fix = format!("write {{…}} with: {}", keys.join(", "));
            self.error(node, format!("{what} must be an object"), fix);
            return None;
        };

        for property in &object.properties {
            let key = property.name.as_str();
            if !keys.contains(&key) {
                let fix = self.fix_for_unknown_key(key, keys, hints);
                self.error_at(
                    span(&property.name),
                    format!("{what} has no key '{key}'"),
                    fix,
                );
            }
        }
        Some(Fields { object, what })
    }

    fn fix_for_unknown_key(&mut self, key: &str, keys: &[&'static str], hints: &[Hint]) -> String {
        if let Some(hint) = hints.iter().find(|hint| hint.keys.contains(&key)) {
            return hint.fix.to_owned();
        }

        if let Some(meant) = nearest(key, keys.iter().copied())
            && !self.suggested_keys.contains(&meant)
        {
            self.suggested_keys.push(meant);
        }
        suggest(key, keys.iter().copied())
    }

    /// The value under a key that must be there, and may not be null.
    pub fn required<'n>(&mut self, fields: Fields<'n>, key: &str) -> Option<&'n Node<'n>> {
        let node = fields.get(key);
        if node.is_none() {
            self.report_missing(fields, key);
        }
        node
    }

    /// The value under a key that must be there, and may be null.
    pub fn required_literal(&mut self, fields: Fields, key: &str) -> Option<Literal> {
        let Some(node) = fields.get_nullable(key) else {
            self.report_missing(fields, key);
            return None;
        };
        Some(self.literal(node))
    }

    fn report_missing(&mut self, fields: Fields, key: &str) {
        // A mistyped key is one mistake, and the error that it has already gives the fix.
        if self.suggested_keys.contains(&key) && fields.misspells(&[key]) {
            return;
        }

        let problem = format!("{} needs '{key}'", fields.what);
        self.error_at(fields.span(), problem, format!("add \"{key}\": …"));
    }

    fn text(&mut self, node: &Node, key: &str) -> Option<String> {
        let Node::StringLit(text) = node else {
            self.error(
                node,
                format!("'{key}' must be text"),
                "put it in double quotes",
            );
            return None;
        };
        Some(text.value.to_string())
    }

    /// Text that is not blank, with its span.
    pub fn filled_text(&mut self, node: &Node, key: &str) -> Option<(String, Span)> {
        let text = self.text(node, key)?;
        if text.trim().is_empty() {
            self.error(node, format!("'{key}' is blank"), "fill it in");
            return None;
        }
        Some((text, span(node)))
    }

    pub fn optional_text(&mut self, fields: Fields, key: &str) -> Option<String> {
        self.text(fields.get(key)?, key)
    }

    /// Text that must be there and may not be blank, with its span.
    pub fn required_text(&mut self, fields: Fields, key: &str) -> Option<(String, Span)> {
        let node = self.required(fields, key)?;
        self.filled_text(node, key)
    }

    pub fn required_text_or_blank(&mut self, fields: Fields, key: &str) -> Option<String> {
        let node = self.required(fields, key)?;
        self.text(node, key)
    }

    /// The entry of `choices` whose word stands under a required key.
    pub fn choice<T: Copy>(
        &mut self,
        fields: Fields,
        key: &str,
        choices: &[(&'static str, T)],
    ) -> Option<(&'static str, T)> {
        let (given, span) = self.required_text(fields, key)?;
        if let Some(chosen) = choices.iter().find(|(word, _)| *word == given) {
            return Some(*chosen);
        }

        let fix = suggest(&given, choices.iter().map(|(word, _)| *word));
        self.error_at(span, format!("there is no {key} '{given}'"), fix);
        None
    }

    /// A number within `range`. `rule` gives the range in words.
    pub fn number(
        &mut self,
        node: &Node,
        key: &str,
        range: RangeInclusive<f64>,
        rule: &str,
    ) -> Option<f64> {
        let Some(number) = json::value(node).as_f64() else {
            let fix = match node {
                Node::StringLit(_) => "drop the quotes".to_owned(),
                _ => format!("it must be {rule}"),
            };
            self.error(node, format!("'{key}' must be a number"), fix);
            return None;
        };

        if !range.contains(&number) {
            self.error(
                node,
                format!("'{key}' is out of range"),
                format!("it must be {rule}"),
            );
            return None;
        }
        Some(number)
    }

    pub fn tolerance(&mut self, node: &Node) -> Option<f64> {
        self.number(node, "tolerance", 0.0..=f64::MAX, "0 or more")
    }

    /// The items under an optional key.
    pub fn list<'n>(&mut self, fields: Fields<'n>, key: &str) -> &'n [Node<'n>] {
        match fields.get(key) {
            Some(Node::Array(array)) => &array.elements,
            Some(other) => {
                self.error(
                    other,
                    format!("'{key}' must be a list"),
                    "put it in square brackets",
                );
                &[]
            }
            None => &[],
        }
    }

    /// The list of texts under an optional key.
    pub fn texts(&mut self, fields: Fields, key: &str) -> Vec<String> {
        let nodes = self.list(fields, key);
        nodes
            .iter()
            .filter_map(|node| self.text(node, key))
            .collect()
    }

    /// Any value, with the file's spelling of it.
    pub fn literal(&self, node: &Node) -> Literal {
        Literal {
            value: json::value(node),
            raw: self.source.slice(span(node)).to_owned(),
            span: span(node),
        }
    }
}

pub fn is_empty_list(node: &Node) -> bool {
    node.as_array().is_some_and(|list| list.elements.is_empty())
}
