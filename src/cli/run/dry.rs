//! `run --dry-run`: the writes that a run would make. No host is contacted.

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Value, json};

use crate::cli::context::Context;
use crate::cli::output::{Exit, Outcome};
use crate::scenario::Scenario;
use crate::session::Hosts;
use crate::text::{count, one_line};

pub fn run(context: &Context, hosts: &Hosts, scenarios: &[Arc<Scenario>]) -> Outcome {
    let previews: Vec<Preview> = scenarios
        .iter()
        .map(|scenario| Preview::new(context, hosts, scenario))
        .collect();

    context.output.either(
        || json!({"dryRun": true, "scenarios": previews}),
        || previews.iter().flat_map(Preview::lines).collect::<Vec<_>>(),
    )?;

    if scenarios.iter().any(|scenario| scenario.is_broken()) {
        return Ok(Exit::Failed);
    }
    Ok(Exit::Passed)
}

/// What one scenario would do, with its secrets hidden.
#[derive(Serialize)]
struct Preview {
    id: String,
    host: String,
    writes: Vec<Write>,
    errors: Vec<String>,
    /// Errors and warnings, each with its line of the file.
    #[serde(skip)]
    findings: Vec<String>,
    /// No configuration tells its secrets from the rest, so all of its values are hidden.
    #[serde(skip)]
    hides_all: bool,
}

#[derive(Serialize)]
struct Write {
    step: String,
    path: String,
    value: Value,
}

impl Preview {
    fn new(context: &Context, hosts: &Hosts, scenario: &Scenario) -> Self {
        let graph = scenario.topology().and_then(|topology| {
            let known = context
                .workspace
                .configuration(topology, context.flags.demo);
            known.map(|configuration| configuration.graph)
        });
        let is_known = graph.is_some();
        let redacted = scenario.redacted(&graph.unwrap_or_default());
        let shown = redacted.as_ref().unwrap_or(scenario);

        let mut writes = Vec::new();
        if !shown.is_broken() {
            writes.extend(shown.writes().map(|(step, name, literal)| Write {
                step: step.name(),
                path: name.text.clone(),
                value: literal.value.clone(),
            }));
        }

        let source = &shown.source;
        let errors = shown.findings.errors().iter();
        let findings = shown.findings.iter();
        Self {
            id: scenario.id.clone(),
            host: hosts.of(scenario).url().to_string(),
            errors: errors.map(|error| error.line(source)).collect(),
            findings: findings.map(|found| found.render(source, 100)).collect(),
            hides_all: !is_known && redacted.is_some() && !writes.is_empty(),
            writes,
        }
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = self.findings.clone();

        if !self.errors.is_empty() {
            let errors = count(self.errors.len(), "error");
            lines.push(format!("{} cannot run: {errors}", self.id));
            return lines;
        }

        let writes = count(self.writes.len(), "write");
        lines.push(format!("{} would make {writes} on {}", self.id, self.host));
        for Write { step, path, value } in &self.writes {
            lines.push(one_line(&format!("  {step:<8} {path} = {value}")).into_owned());
        }

        if self.hides_all {
            lines.push(
                "  The values are hidden until a run on this topology shows which are write-only."
                    .to_owned(),
            );
        }
        lines
    }
}
