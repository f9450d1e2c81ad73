//! `run --dry-run`: the writes that a run would make. No host is contacted.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::cli::context::Context;
use crate::cli::output::{Exit, Outcome};
use crate::coordinator::Hosts;
use crate::scenario::Scenario;
use crate::text::{count, one_line};

pub fn run(context: &Context, hosts: &Hosts, scenarios: &[Arc<Scenario>]) -> Outcome {
    let (mut lines, mut listed) = (Vec::new(), Vec::new());
    for scenario in scenarios {
        let known = scenario.topology().and_then(|topology| {
            context
                .workspace
                .configuration(topology, context.flags.demo)
        });
        let redacted = known.and_then(|configuration| scenario.redacted(&configuration.graph));
        let (scenario, host) = (
            redacted.as_ref().unwrap_or(scenario),
            hosts.of(scenario).url().to_string(),
        );
        let writes: Vec<_> = scenario
            .writes()
            .filter(|_| !scenario.is_broken())
            .collect();
        lines.extend(
            scenario
                .findings
                .iter()
                .map(|found| found.render(&scenario.source, 100)),
        );
        lines.push(match scenario.is_broken() {
            true => format!(
                "{} cannot run: {}",
                scenario.id,
                count(scenario.findings.errors().len(), "error")
            ),
            false => format!(
                "{} would make {} on {host}",
                scenario.id,
                count(writes.len(), "write")
            ),
        });
        let words = writes.iter().map(|(step, name, value)| {
            format!("  {:<8} {} = {}", step.name(), name.text, value.value)
        });
        lines.extend(words.map(|line| one_line(&line).into_owned()));
        let writes = writes
            .iter()
            .map(|(step, name, value)| json!({"step": step.name(), "path": name.text, "value": value.value}));
        let errors: Value = scenario
            .findings
            .errors()
            .iter()
            .map(|error| error.line(&scenario.source))
            .collect();
        listed.push(json!({"id": scenario.id, "host": host, "writes": writes.collect::<Value>(), "errors": errors}));
    }
    context
        .output
        .either(|| json!({"dryRun": true, "scenarios": listed}), || lines)?;
    Ok(if scenarios.iter().any(|scenario| scenario.is_broken()) {
        Exit::Failed
    } else {
        Exit::Passed
    })
}
