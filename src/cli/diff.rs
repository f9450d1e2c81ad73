//! `stepdeck diff`: says where two runs part.

use serde::Serialize;

use super::context::Context;
use super::exit::{CliResult, Exit, usage};
use super::output::OutputFlag;
use crate::analysis::{Diff, Divergence};
use crate::record::Run;
use crate::text::one_line;
use crate::workspace::Workspace;

/// Say where two runs first differ
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stepdeck diff grid-limit\n  stepdeck diff 3fa2 from-ci.jsonl")]
pub struct Args {
    /// A run's id or file, or a scenario for its latest run
    #[arg(value_name = "RUN")]
    first: String,
    /// The later run. Without it, the first is compared with the judged run, or else the last green
    /// one
    #[arg(value_name = "RUN")]
    second: Option<String>,
    #[command(flatten)]
    pub output: OutputFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> CliResult<Exit> {
        let compared = self.compare(&context.workspace)?;
        context
            .output
            .print_json_or_text(|| compared.json(), || compared.lines())?;
        Ok(Exit::Passed)
    }

    fn compare(&self, workspace: &Workspace) -> CliResult<Comparison> {
        let first = workspace.find_run(&self.first).map_err(usage)?;
        let Some(second) = &self.second else {
            let baseline = workspace.baseline(&first).map_err(usage)?;
            return Ok(Comparison::new(baseline.run, first));
        };

        let second = workspace.find_run(second).map_err(usage)?;
        Ok(Comparison::new(first, second))
    }
}

struct Comparison {
    before: Run,
    after: Run,
    diff: Diff,
}

impl Comparison {
    fn new(before: Run, after: Run) -> Self {
        let diff = Diff::between(&before, &after);
        Self {
            before,
            after,
            diff,
        }
    }

    fn json(&self) -> DiffJson<'_> {
        DiffJson {
            before: self.before.id(),
            after: self.after.id(),
            changes: &self.diff.causes,
            steps: &self.diff.results,
            members: self.diff.members.iter().map(MemberJson::new).collect(),
        }
    }

    fn lines(&self) -> Vec<String> {
        let members: Vec<String> = self.diff.members.iter().map(member_words).collect();

        let mut lines = vec![format!(
            "{} → {}",
            run_words(&self.before),
            run_words(&self.after)
        )];
        lines.extend(section("What changed", &self.diff.causes));
        lines.extend(section("Steps", &self.diff.results));
        lines.extend(section("Members, as they diverged", &members));

        if members.is_empty() {
            lines.push("No member differs, as far as both runs went.".to_owned());
        }
        lines
    }
}

fn run_words(run: &Run) -> String {
    format!("{} ({}, {})", run.id(), run.scenario.id, run.status_word())
}

fn member_words(member: &Divergence) -> String {
    let watched = if member.watched { " (watched)" } else { "" };
    format!("{}{watched}", member.sentence())
}

/// A heading with its entries under it, or nothing if there are none.
fn section(heading: &str, entries: &[String]) -> Vec<String> {
    if entries.is_empty() {
        return Vec::new();
    }

    let mut lines = vec![format!("{heading}:")];
    for entry in entries {
        lines.push(format!("  {}", one_line(entry)));
    }
    lines
}

#[derive(Serialize)]
struct DiffJson<'a> {
    before: &'a str,
    after: &'a str,
    changes: &'a [String],
    steps: &'a [String],
    members: Vec<MemberJson<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MemberJson<'a> {
    path: &'a str,
    at_ms: f64,
    before: &'a str,
    after: &'a str,
    watched: bool,
}

impl<'a> MemberJson<'a> {
    fn new(member: &'a Divergence) -> Self {
        Self {
            path: &member.path,
            at_ms: member.at.milliseconds(),
            before: &member.before,
            after: &member.after,
            watched: member.watched,
        }
    }
}
