use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::context::{Context, block_on, read_configurations};
use super::output::{Exit, Outcome, ShapeFlag, say, usage};
use crate::scenario::{Diagnostic, Findings, Scenario, Source};
use crate::session::Hosts;
use crate::target::Fault;
use crate::target::devhost::Configuration;
use crate::text::{count, one_line};
use crate::workspace::Library;

/// Check the scenario and topology files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stepdeck validate --port 5001
  stepdeck validate --config configs/ --strict
  stepdeck validate --structure-only")]
pub struct Args {
    /// A host's exported configuration, or a folder of them. Repeatable [default: ask the running host]
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Leave the name paths unchecked, so that no configuration is needed
    #[arg(long, conflicts_with = "config")]
    structure_only: bool,
    /// Let warnings fail too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    pub output: ShapeFlag,
}

struct Checked<'a> {
    source: &'a Source,
    /// The topology whose paths could not be checked.
    skipped: Option<&'a str>,
    findings: Findings,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        // Freeing thousands of files one by one, just before the exit, would take a tenth of the time.
        let library = std::mem::ManuallyDrop::new(Library::load(context.project()));
        library
            .near_misses
            .iter()
            .for_each(|miss| say(&format!("warning: {miss}")));
        if library.scenarios.is_empty() {
            return Err(usage(context.project().emptiness()));
        }
        let (configurations, mut obstacle) = self.configurations(context, &library)?;
        let graphs: HashMap<_, _> = configurations
            .iter()
            .map(|c| (c.graph.topology.as_deref(), &*c.graph))
            .collect();
        let configured: Vec<&str> = graphs.keys().flatten().copied().collect();
        let workspace = &*context.workspace;
        let checked = library
            .scenarios
            .par_iter()
            .with_min_len(32)
            .map(|scenario| {
                let graph = scenario
                    .topology()
                    .and_then(|topology| graphs.get(&Some(topology)).copied());
                let findings =
                    workspace.findings_with_presets(scenario, graph, &library, &configured);
                let skipped = scenario.topology().filter(|topology| {
                    graph.is_none() && library.topology_meant_by(topology, &configured).is_none()
                });
                Checked {
                    source: &scenario.source,
                    skipped,
                    findings,
                }
            });
        let mut files: Vec<Checked> = checked.collect();
        if (context.flags.gateway.is_some() || context.flags.demo) && !self.structure_only {
            let hosts = context.hosts()?;
            let checking = check_tags(
                &hosts,
                library
                    .scenarios
                    .iter()
                    .map(|scenario| &**scenario)
                    .zip(&mut files),
            );
            obstacle = obstacle.or(block_on(checking)?.err().map(|fault| fault.to_string()));
        }
        let topologies = library.topology_files().iter();
        files.extend(topologies.map(|file| Checked {
            source: &file.source,
            skipped: None,
            findings: file.findings.clone(),
        }));
        let errors: usize = files.iter().map(|file| file.findings.errors().len()).sum();
        let warnings = library.near_misses.len()
            + files
                .iter()
                .map(|file| file.findings.warnings().len())
                .sum::<usize>();
        let exit = match errors > 0 || (self.strict && warnings > 0) {
            true => Exit::Failed,
            false => obstacle.as_ref().map_or(Exit::Passed, |_| Exit::Unknown),
        };
        let json = || {
            let files: Value = files.iter().map(Checked::json).collect();
            json!({"valid": exit == Exit::Passed, "files": files, "nearMisses": library.near_misses, "error": obstacle})
        };
        context
            .output
            .either(json, || text(&files, &library, errors, warnings))?;
        obstacle
            .iter()
            .for_each(|obstacle| say(&format!("error: {obstacle}")));
        Ok(exit)
    }

    /// The configurations to check against, and why there are none if there should be.
    fn configurations(
        &self,
        context: &Context,
        library: &Library,
    ) -> Outcome<(Vec<Configuration>, Option<String>)> {
        if !self.config.is_empty()
            || self.structure_only
            || library
                .scenarios
                .iter()
                .all(|scenario| !scenario.capabilities().lists_members)
        {
            return Ok((read_configurations(&self.config)?, None));
        }
        context.hosts()?;
        Ok(match context.live_configuration() {
            Ok(configuration) => (vec![configuration], None),
            Err(failure) => {
                let why = format!(
                    "name paths need a configuration, and {}. Or give --config FILE or --structure-only",
                    failure.message
                );
                (Vec::new(), Some(why))
            }
        })
    }
}

impl Checked<'_> {
    fn json(&self) -> Value {
        let lines = |found: &[Diagnostic]| {
            found
                .iter()
                .map(|found| found.line(self.source))
                .collect::<Value>()
        };
        let (errors, warnings) = (
            lines(self.findings.errors()),
            lines(self.findings.warnings()),
        );
        json!({"file": self.source.name, "skipped": self.skipped, "errors": errors, "warnings": warnings})
    }
}

fn text(files: &[Checked], library: &Library, errors: usize, warnings: usize) -> Vec<String> {
    let rendered = |file: &Checked| {
        file.findings
            .iter()
            .map(|found| found.render(file.source, 100) + "\n ")
            .collect::<Vec<_>>()
    };
    let mut lines: Vec<String> = files.iter().flat_map(rendered).collect();

    let skipped = files.iter().filter(|file| file.skipped.is_some()).count();
    let topologies: BTreeSet<&str> = files.iter().filter_map(|file| file.skipped).collect();
    let topologies = Vec::from_iter(topologies);
    for preset in topologies.iter().filter(|id| library.lacks_topology(id)) {
        lines.push(format!(
            "note: the topology '{}' has no file, so it is taken for a C# preset, and the name paths on it are skipped",
            one_line(preset)
        ));
    }

    let reason = format!(
        " (name paths unchecked: no configuration for {})",
        crate::text::list(&topologies, 5)
    );
    let counts = [
        count(files.len(), "file"),
        count(errors, "error"),
        count(warnings, "warning"),
    ];
    lines.push(format!(
        "{}, {skipped} skipped{}",
        counts.join(", "),
        if skipped > 0 { &reason } else { "" }
    ));
    lines
}

/// Asks the gateway for each tag once.
async fn check_tags<'a, 'b: 'a>(
    hosts: &Hosts,
    files: impl Iterator<Item = (&'a Scenario, &'a mut Checked<'b>)>,
) -> Result<(), Fault> {
    let mut known = HashMap::new();
    for (scenario, checked) in files.filter(|(scenario, _)| !scenario.capabilities().lists_members)
    {
        let host = hosts.of(scenario);
        if known.is_empty() {
            host.require_health().await?;
        }
        for tag in &scenario.watch {
            if !known.contains_key(&tag.text) {
                known.insert(&tag.text, host.look_up(&tag.text).await?);
            }
            if let Some(problem) = known[&tag.text].clone() {
                checked
                    .findings
                    .add(problem.is_missing, tag.span, problem.mistake);
            }
        }
    }
    Ok(())
}
