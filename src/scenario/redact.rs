//! A scenario without the values that are, or may be, secrets.
//!
//! A written value is kept only if its member is known and is not write-only. So a mistyped name
//! hides its value, and a graph with no members hides them all.

use std::sync::Arc;

use serde_json::Value;

use super::{Action, Check, Comparator, Literal, Name, NameKind, Operand, Scenario, Source, Span};
use crate::model::{Address, Graph, Secrets, mask};

/// Stands in the text for a number in a check, where `"***"` would not parse. It is valid JSON that
/// nobody writes, and it is shown as `"***"`.
const HIDDEN_NUMBER: &str = "-0.0e-0";

/// A place in the text, and what is to stand there instead.
type Edit = (Span, String);

impl Scenario {
    /// The same scenario, line for line, with secrets hidden. It keeps the real file's hash. `None`
    /// if there is nothing to hide.
    pub fn redacted(&self, graph: &Graph) -> Option<Self> {
        // A gateway has no write-only tags.
        if !self.capabilities().lists_members {
            return None;
        }

        // Where nothing can be a secret, a check on a mistyped name reads as the host reports it.
        let may_have_secrets = graph.blocks.is_empty()
            || graph
                .members()
                .any(|(_, member)| member.schema.has_secret())
            || self
                .writes()
                .any(|(_, name, _)| name.find_in(graph).is_none());

        let mut redacted = self.clone();
        let mut edits = Vec::new();
        for step in &mut redacted.steps {
            match &mut step.action {
                Action::Set(name, literal) | Action::Drive(name, literal) => {
                    edits.extend(hide_written(graph, name, literal));
                }
                Action::Expect(check) | Action::WaitUntil { check, .. } if may_have_secrets => {
                    edits.extend(hide_expected(graph, check));
                }
                _ => {}
            }
        }
        if edits.is_empty() {
            return None;
        }

        edits.sort_by_key(|(span, _)| span.start);
        if self.is_broken() {
            // Parsing it again could lose errors, so its findings stay, and their places with them.
            redacted.source = Arc::new(edited(&self.source, &starred(&self.source, edits)));
        } else {
            redacted = Self::parse(edited(&self.source, &edits));
        }
        redacted.hidden = self.secrets(graph);
        Some(redacted)
    }

    /// The values that this scenario gives to write-only members, or expects of them.
    pub fn secrets(&self, graph: &Graph) -> Secrets {
        let mut secrets = Secrets::default();

        for step in &self.steps {
            if let Some((name, literal)) = step.action.write()
                && let Some(address) = name.find_in(graph)
            {
                secrets.learn(&graph[address.member].schema, &literal.value);
            }

            if let Some(check) = step.action.check()
                && let Some(address) = check.subject.find_in(graph)
                && graph.is_secret(&address)
            {
                for literal in check.literals() {
                    secrets.learn_whole(&literal.value);
                }
            }
        }
        secrets
    }
}

impl Name {
    /// What this names in a graph, if anything.
    pub fn find_in(&self, graph: &Graph) -> Option<Address> {
        match &self.kind {
            NameKind::Path => graph.resolve(&self.text).ok(),
            NameKind::Tag => graph.tag(&self.text).map(Address::from),
            NameKind::Contract {
                block, contract, ..
            } => graph.contract(block, contract).ok().map(Address::from),
        }
    }
}

impl Literal {
    /// An operand of a check as it is shown, which differs only for a redacted number.
    pub(super) fn shown_as_operand(mut self) -> Self {
        if self.raw == HIDDEN_NUMBER {
            self.raw = Value::from(mask::HIDDEN).to_string();
        }
        self
    }

    /// Whether this is what redacting left of a value.
    pub(super) fn is_hidden(&self) -> bool {
        self.raw.trim_matches('"') == mask::HIDDEN
    }

    fn replace(&mut self, value: Value) {
        self.raw = value.to_string();
        self.value = value;
    }
}

fn hide_written(graph: &Graph, name: &Name, literal: &mut Literal) -> Option<Edit> {
    let value = literal.value.clone();
    let masked = match name.find_in(graph) {
        Some(address) => mask::secrets(&graph[address.member].schema, value),
        None => mask::whole(value),
    };
    if masked == literal.value {
        return None;
    }

    literal.replace(masked);
    Some((literal.span, literal.raw.clone()))
}

fn hide_expected(graph: &Graph, check: &mut Check<Name>) -> Vec<Edit> {
    let subject = check.subject.find_in(graph);
    if subject.is_some_and(|address| !graph.is_secret(&address)) {
        return Vec::new();
    }
    let Operand::Values(literals) = &mut check.operand else {
        return Vec::new();
    };

    let mut edits = Vec::new();
    for literal in literals {
        let stand_in = match literal.value {
            Value::Null => continue,
            // The items of `oneOf` must keep their kind, and no boolean could stand in.
            Value::Bool(_) if check.comparator == Comparator::OneOf => continue,
            Value::Number(_) => HIDDEN_NUMBER.to_owned(),
            _ => Value::from(mask::HIDDEN).to_string(),
        };
        literal.replace(mask::HIDDEN.into());
        edits.push((literal.span, stand_in));
    }
    edits
}

/// The same edits, with a star for each byte, so that nothing in the text moves.
fn starred(source: &Source, edits: Vec<Edit>) -> Vec<Edit> {
    let star = |byte: u8| match byte {
        b'\n' | b'\r' => char::from(byte),
        _ => '*',
    };
    let stars = |span: Span| source.slice(span).bytes().map(star).collect();
    edits
        .into_iter()
        .map(|(span, _)| (span, stars(span)))
        .collect()
}

/// The source with each edit made, and each later line where it was. `edits` are in order.
fn edited(source: &Source, edits: &[Edit]) -> Source {
    let line_ends = |text: &str| text.matches('\n').count();
    let mut text = String::new();
    let mut copied = 0;

    for (span, replacement) in edits {
        text += &source.text[copied..span.start];
        text += replacement;
        text += &"\n".repeat(line_ends(source.slice(*span)) - line_ends(replacement));
        copied = span.end;
    }
    text += &source.text[copied..];

    Source::recorded(&source.name, text, source.hash.clone())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::scenario::Plan;
    use crate::testing::{dale, parse};

    fn graph() -> Graph {
        let secret = |kind: &str| json!({"type": kind, "writeOnly": true});
        let login = json!({"user": {"type": "string"}, "password": secret("string")});
        let vault = json!({"code": {"type": "integer"}});
        let properties = json!([
            {"identifier": "Delay", "schema": {"type": "integer"}},
            {"identifier": "Pin", "schema": secret("integer")},
            {"identifier": "Login", "schema": {"type": "object", "properties": login}},
            {"identifier": "Vault", "schema": {"type": "object", "writeOnly": true, "properties": vault}},
        ]);
        let service = json!({"identifier": "Lock", "serviceProperties": properties});
        let configuration = json!({"logicBlocks": [{"name": "Door", "services": [service]}]});
        Graph::from_configuration(&configuration.to_string()).unwrap()
    }

    #[test]
    fn a_secret_is_in_no_text_or_finding_and_the_steps_stay_the_same() {
        let graph = graph();

        for step in [
            json!({"set": "Door.Pin", "value": 4711}),
            json!({"set": "Door.Pim", "value": 4711}),
            json!({"set": "Dor.Pin", "value": "4711"}),
            json!({"set": "Door.Delay.Pin", "value": 4711}),
            json!({"set": "Door.Login", "value": {"user": "u", "password": "4711"}}),
            json!({"set": "Door.Login", "value": {"user": "u", "pasword": "4711"}}),
            json!({"set": "Door.Login.Password", "value": "4711"}),
            json!({"set": "Door.Vault", "value": {"code": "4711"}}),
            json!({"serviceProviderSet": {"logicBlock": "Door", "contract": "Pin"}, "value": 4711}),
            json!({"expect": {"property": "Door.Pin", "equals": 4711}}),
            json!({"expect": {"property": "Door.Pin", "equals": 4711.5}}),
            json!({"expect": {"property": "Door.Pin", "equals": 4711, "tolerance": 1}}),
            json!({"expect": {"property": "Door.Pim", "notEquals": "4711"}}),
            json!({"expect": {"property": "Door.Pin", "oneOf": [4711, 47112]}}),
            json!({"expect": {"property": "Door.Pin", "oneOf": ["4711"]}}),
            json!({"waitUntil": {"property": "Door.Vault.Code", "above": 4711}}),
        ] {
            let real = parse(&dale(
                json!({"steps": [step, {"set": "Door.Delay", "value": 30}]}),
            ));
            let (plan, findings) = Plan::resolve(&real, &graph);

            let stored = parse(&real.redacted(&graph).unwrap().source.text);

            let said: String = findings.iter().map(|f| f.line(&real.source)).collect();
            assert!(!(said + &stored.source.text).contains("4711"), "{step}");
            assert!(stored.steps[0].argument().contains("***"), "{step}");
            assert_eq!(stored.steps[0].target(), real.steps[0].target());
            assert_eq!(
                stored.steps[1].canonical_summary(),
                real.steps[1].canonical_summary()
            );
            assert_eq!(
                stored.location(&stored.steps[1]),
                real.location(&real.steps[1])
            );

            let (stored_plan, stored_findings) = Plan::resolve(&stored, &graph);
            assert_eq!(stored_plan.is_some(), plan.is_some(), "{step}");
            assert!(
                stored_findings.warnings().len() <= findings.warnings().len(),
                "{step}"
            );
        }
    }

    #[test]
    fn a_mistyped_check_stays_whole_where_no_member_is_write_only() {
        let graph = Graph::from_configuration(r#"{"logicBlocks": [{"name": "Door"}]}"#).unwrap();
        let step = json!({"expect": {"property": "Door.Dela", "above": 1}});
        let scenario = parse(&dale(json!({"steps": [step]})));

        assert!(scenario.redacted(&graph).is_none());
        assert!(scenario.redacted(&Graph::default()).is_some());
    }

    #[test]
    fn a_broken_file_keeps_its_errors_and_loses_its_secrets() {
        let text = dale(json!({"steps": [{"set": "Door.Pin", "value": "4711"}]}));
        let real = parse(&text.replace("\"4711\"", "'4711'"));

        let redacted = real.redacted(&graph()).unwrap();

        assert!(redacted.is_broken());
        assert!(!redacted.source.text.contains("4711"));
        assert_eq!(redacted.steps[0].argument(), "\"***\"");
    }
}
