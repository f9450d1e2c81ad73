use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use serde_json::json;

use super::context::Context;
use super::output::{Exit, Outcome, ShapeFlag, say, usage};
use crate::author::tidy;
use crate::project::Library;
use crate::scenario::Source;
use crate::text::count;

/// Rewrite PLC scenarios with sorted keys and two spaces, keeping a .bak of each
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stepdeck fmt\n  stepdeck fmt --check")]
pub struct Args {
    /// The scenarios [default: every PLC scenario]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Change nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    pub output: ShapeFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project();
        let mut scenarios = match &self.ids[..] {
            [] => Library::load(project).scenarios,
            ids => ids
                .iter()
                .map(|id| project.load(id).map(Arc::new).map_err(usage))
                .collect::<Outcome<_>>()?,
        };
        scenarios.retain(|scenario| scenario.is_plc());
        if scenarios.is_empty() {
            return Err(usage(
                "there is no PLC scenario to format. Dale files are left as their authors lay them out",
            ));
        }
        let (mut changed, mut invalid) = (Vec::new(), Vec::new());
        for scenario in &scenarios {
            let (source, path) = (&scenario.source, project.file(scenario));
            let Some(text) = tidy(&source.text).ok().filter(|_| !scenario.is_broken()) else {
                scenario
                    .findings
                    .errors()
                    .iter()
                    .for_each(|error| say(&error.render(source, 100)));
                invalid.push(&source.name);
                continue;
            };
            if Source::decode(&source.name, text.as_bytes()).hash != source.hash {
                let written = if self.check {
                    Ok(())
                } else {
                    replace(&path, &text)
                };
                written.map_err(|error| {
                    Exit::Unknown
                        .because(format!("{} cannot be rewritten: {error}", path.display()))
                })?;
                changed.push(&source.name);
            }
        }
        let verb = if self.check {
            "would change"
        } else {
            "rewritten"
        };
        let summary = format!(
            "{}, {} {verb}, {} invalid",
            count(scenarios.len(), "PLC file"),
            changed.len(),
            invalid.len()
        );
        let lines = || {
            changed
                .iter()
                .map(|name| format!("{name}: {verb}"))
                .chain([summary])
                .collect()
        };
        context
            .output
            .either(|| json!({"changed": changed, "invalid": invalid}), lines)?;
        Ok(
            if invalid.is_empty() && (changed.is_empty() || !self.check) {
                Exit::Passed
            } else {
                Exit::Failed
            },
        )
    }
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    std::fs::copy(path, path.with_added_extension("bak"))?;
    let mut file = AtomicWriteFile::open(path.canonicalize()?)?;
    file.write_all(text.as_bytes())?;
    file.commit()
}
