//! Takes typed values out of a JSON tree, and reports each one that is missing, unknown or of the wrong kind.

use jsonc_parser::ast::{Object, Value as Node};

use super::json::{self, span};
use super::{Findings, Literal, Source, Span};
use crate::text::{nearest, suggest};

pub struct Reader<'a> {
    pub source: &'a Source,
    pub findings: Findings,
}

/// An object whose keys have been checked.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    object: &'a Object<'a>,
    /// What to call it in a message, such as "a step".
    what: &'a str,
}

impl<'a> Fields<'a> {
    pub fn span(self) -> Span {
        span(self.object)
    }

    /// A key whose null is a value.
    pub fn raw(self, key: &str) -> Option<&'a Node<'a>> {
        self.object
            .properties
            .iter()
            .find(|property| property.name.as_str() == key)
            .map(|property| &property.value)
    }

    /// A key whose null means that it is absent.
    pub fn get(self, key: &str) -> Option<&'a Node<'a>> {
        self.raw(key)
            .filter(|node| !matches!(node, Node::NullKeyword(_)))
    }

    /// Whether one of `keys` is here in a wrong spelling. That has its own error, with the fix.
    pub fn misspells(self, keys: &[&str]) -> bool {
        let mut names = self
            .object
            .properties
            .iter()
            .map(|property| property.name.as_str());
        names.any(|name| !keys.contains(&name) && nearest(name, keys.iter().copied()).is_some())
    }
}

impl<'a> Reader<'a> {
    pub fn error(&mut self, node: &Node, problem: impl Into<String>, fix: impl Into<String>) {
        self.findings.error(span(node), problem, fix);
    }

    pub fn object<'n>(
        &mut self,
        node: &'n Node<'n>,
        what: &'n str,
        keys: &[&str],
    ) -> Option<Fields<'n>> {
        let Node::Object(object) = node else {
            self.error(
                node,
                format!("{what} must be an object"),
                format!("write {{…}} with: {}", keys.join(", ")),
            );
            return None;
        };
        for name in object.properties.iter().map(|property| &property.name) {
            let key = name.as_str();
            if !keys.contains(&key) {
                let fix = misplaced(key, keys)
                    .map_or_else(|| suggest(key, keys.iter().copied()), str::to_owned);
                self.findings
                    .error(span(name), format!("{what} has no key '{key}'"), fix);
            }
        }
        Some(Fields { object, what })
    }

    pub fn required<'n>(&mut self, fields: Fields<'n>, key: &str) -> Option<&'n Node<'n>> {
        let node = fields.get(key);
        if node.is_none() {
            self.missing(fields, key);
        }
        node
    }

    pub fn missing(&mut self, fields: Fields, key: &str) {
        let before = self.findings.errors().len();
        let blamed = |found: &super::Diagnostic| {
            found
                .mistake
                .fix
                .starts_with(&format!("did you mean '{key}'"))
        };
        if before == 0 || !(fields.misspells(&[key]) && self.findings.errors().iter().any(blamed)) {
            self.findings.error(
                fields.span(),
                format!("{} needs '{key}'", fields.what),
                format!("add \"{key}\": …"),
            );
        }
    }

    pub fn text(&mut self, node: &Node, key: &str) -> Option<String> {
        let text = node.as_string_lit().map(|text| text.value.to_string());
        if text.is_none() {
            self.error(
                node,
                format!("'{key}' must be text"),
                "put it in double quotes",
            );
        }
        text
    }

    pub fn optional_text(&mut self, fields: Fields, key: &str) -> Option<String> {
        self.text(fields.get(key)?, key)
    }

    /// Text that is not blank, with its span.
    pub fn filled(&mut self, node: &Node, key: &str) -> Option<(String, Span)> {
        let text = self.text(node, key)?;
        if text.trim().is_empty() {
            self.error(node, format!("'{key}' is blank"), "fill it in");
            return None;
        }
        Some((text, span(node)))
    }

    pub fn required_text(&mut self, fields: Fields, key: &str) -> Option<(String, Span)> {
        let node = self.required(fields, key)?;
        self.filled(node, key)
    }

    /// A number within `least..=most`. `rule` says so in words.
    pub fn number(
        &mut self,
        node: &Node,
        key: &str,
        (least, most): (f64, f64),
        rule: &str,
    ) -> Option<f64> {
        let number = json::value(node).as_f64();
        match (number, node) {
            (Some(number), _) if (least..=most).contains(&number) => return Some(number),
            (Some(_), _) => self.error(
                node,
                format!("'{key}' is out of range"),
                format!("it must be {rule}"),
            ),
            (None, Node::StringLit(_)) => {
                self.error(node, format!("'{key}' must be a number"), "drop the quotes")
            }
            (None, _) => self.error(
                node,
                format!("'{key}' must be a number"),
                format!("it must be {rule}"),
            ),
        }
        None
    }

    pub fn tolerance(&mut self, node: &Node) -> Option<f64> {
        self.number(node, "tolerance", (0.0, f64::MAX), "0 or more")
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

    pub fn texts(&mut self, fields: Fields, key: &str) -> Vec<String> {
        self.list(fields, key)
            .iter()
            .filter_map(|node| self.text(node, key))
            .collect()
    }

    pub fn literal(&self, node: &Node) -> Literal {
        Literal {
            value: json::value(node),
            raw: self.source.slice(span(node)).to_owned(),
            span: span(node),
        }
    }

    /// The value under a key that must be there, and may be null.
    pub fn required_literal(&mut self, fields: Fields, key: &str) -> Option<Literal> {
        let literal = fields.raw(key).map(|node| self.literal(node));
        if literal.is_none() {
            self.missing(fields, key);
        }
        literal
    }

    /// Checks the `id` of a Dale scenario or topology against the rules and against the file's name.
    pub fn dale_id(&mut self, fields: Fields, stem: &str) {
        let Some((id, span)) = self.required_text(fields, "id") else {
            return;
        };
        let allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        if !id.starts_with(|c: char| c.is_ascii_alphanumeric())
            || !id.chars().all(allowed)
            || id.contains("..")
        {
            let fix = "use ASCII letters, digits and ._- , start with a letter or digit, and have no '..'";
            self.findings
                .error(span, format!("'{id}' cannot be an id"), fix);
        } else if id.eq_ignore_ascii_case("schema") {
            self.findings.error(
                span,
                "the host reserves the id 'schema'",
                "rename the file and its id",
            );
        } else if id != stem {
            let fix = format!("write \"{stem}\", or rename the file");
            self.findings.error(
                span,
                format!("the id '{id}' differs from the file's name"),
                fix,
            );
        }
    }
}

/// The fix for a key that exists, but elsewhere or no longer.
fn misplaced(key: &str, allowed: &[&str]) -> Option<&'static str> {
    let is_step = allowed.contains(&"serviceProviderSet");
    Some(match key {
        "timeoutSeconds" if allowed.contains(&"property") => "move it out, beside \"waitUntil\"",
        "value" if allowed == ["logicBlock", "contract"] => {
            "move it out, beside \"serviceProviderSet\""
        }
        "digitalInput" | "analogInput" if is_step => "that step is retired: use serviceProviderSet",
        "digitalOutput" | "analogOutput" if is_step => {
            "that step is retired: use serviceProviderExpect"
        }
        "wait" if is_step => "that step is retired: use advance",
        _ => return None,
    })
}
