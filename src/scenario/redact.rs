//! A scenario's text without the values that it gives to write-only members.

use super::{Literal, Name, NameKind, Scenario, Source};
use crate::graph::{Graph, mask};

impl Scenario {
    /// The same scenario, line for line, with secrets hidden. It keeps the real file's hash.
    pub fn redacted(&self, graph: &Graph) -> Option<Self> {
        graph
            .members()
            .find(|(_, member)| member.schema.has_secret())?;
        let mut hidden: Vec<(&Literal, serde_json::Value)> = Vec::new();
        // A slip in a field's name must not let the member's secret through.
        let member = |name: &Name| {
            let is_path = matches!(name.kind, NameKind::Path);
            let ends = name
                .text
                .match_indices('.')
                .map(|(at, _)| at)
                .chain([name.text.len()]);
            ends.rev()
                .filter(|_| is_path)
                .find_map(|end| graph.resolve(&name.text[..end]).ok())
        };
        for step in &self.steps {
            if let Some((name, literal)) = step.action.write()
                && let Some(address) = member(name)
            {
                hidden.push((
                    literal,
                    mask::secrets(&graph[address.member].schema, literal.value.clone()),
                ));
            }
            if let Some(check) = step.action.check()
                && member(&check.subject).is_some_and(|address| graph.is_secret(&address))
            {
                hidden.extend(
                    check
                        .literals()
                        .iter()
                        .filter(|l| l.value.is_string())
                        .map(|l| (l, mask::HIDDEN.into())),
                );
            }
        }
        hidden.retain(|(literal, masked)| literal.value != *masked);
        hidden.sort_by_key(|(literal, _)| literal.span.start);
        let (mut text, mut copied) = (String::new(), 0);
        for (literal, masked) in &hidden {
            text += &self.source.text[copied..literal.span.start];
            text += &masked.to_string();
            text += &"\n".repeat(literal.raw.matches('\n').count());
            copied = literal.span.end;
        }
        (!hidden.is_empty()).then(|| {
            text += &self.source.text[copied..];
            Self::parse(Source::recorded(
                &self.source.name,
                text,
                self.source.hash.clone(),
            ))
        })
    }
}
