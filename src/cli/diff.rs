use serde_json::json;

use super::context::Context;
use super::output::{Exit, Outcome, ShapeFlag, usage};
use crate::analysis::{Diff, Divergence};
use crate::record::Run;
use crate::text::one_line;

/// Say where two runs first differ
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stepdeck diff grid-limit\n  stepdeck diff 3fa2 from-ci.jsonl")]
pub struct Args {
    /// A run's id or file, or a scenario for its latest run
    #[arg(value_name = "RUN")]
    first: String,
    /// The later run. Without it, the first is compared with the judged run, or else the last green one
    #[arg(value_name = "RUN")]
    second: Option<String>,
    #[command(flatten)]
    pub output: ShapeFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let first = context.workspace.find_run(&self.first).map_err(usage)?;
        let (before, after) = match &self.second {
            Some(second) => (first, context.workspace.find_run(second).map_err(usage)?),
            None => (
                context.workspace.baseline(&first).map_err(usage)?.run,
                first,
            ),
        };
        let diff = Diff::between(&before, &after);
        let json = || {
            let member = |m: &Divergence| json!({"path": m.path, "atMs": m.at.milliseconds(), "before": m.before, "after": m.after, "watched": m.watched});
            let members: Vec<_> = diff.members.iter().map(member).collect();
            json!({"before": before.id(), "after": after.id(), "changes": diff.causes, "steps": diff.results, "members": members})
        };
        let text = || {
            let name =
                |run: &Run| format!("{} ({}, {})", run.id(), run.scenario.id, run.status_word());
            let member = |m: &Divergence| {
                format!(
                    "{}{}",
                    m.sentence(),
                    if m.watched { " (watched)" } else { "" }
                )
            };
            let members: Vec<String> = diff.members.iter().map(member).collect();
            let mut lines = vec![format!("{} → {}", name(&before), name(&after))];
            for (heading, found) in [
                ("What changed", &diff.causes),
                ("Steps", &diff.results),
                ("Members, as they diverged", &members),
            ] {
                lines.extend((!found.is_empty()).then(|| format!("{heading}:")));
                lines.extend(found.iter().map(|line| format!("  {}", one_line(line))));
            }
            lines.extend(
                members
                    .is_empty()
                    .then(|| "No member differs, as far as both runs went.".to_owned()),
            );
            lines
        };
        context.output.either(json, text).map(|()| Exit::Passed)
    }
}
