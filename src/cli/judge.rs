use serde_json::json;

use super::context::{Context, seconds};
use super::output::{Exit, Outcome, ShapeFlag, say, usage};
use crate::graph::Ticks;
use crate::review::{Answer, Draft, Verdict};
use crate::text::count;

/// Record a verdict on a judge item
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stepdeck judge warm-up 1 pass
  stepdeck judge warm-up 1 fail --note 'overshoots at 31 s' --at 31 --run from-ci.jsonl")]
pub struct Args {
    /// The scenario
    id: String,
    /// The item, from 1
    #[arg(value_name = "N")]
    item: usize,
    #[arg(value_name = "pass|fail|unsure|n/a", value_parser = answer)]
    answer: Answer,
    /// Why. Required unless it is a pass
    #[arg(
        long,
        default_value = "",
        hide_default_value = true,
        allow_hyphen_values = true
    )]
    note: String,
    /// Who judges [default: git's user, else the login]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// A run's id or file [default: the scenario's latest]
    #[arg(long)]
    run: Option<String>,
    /// The moment on the timeline that the verdict is about [default: the end]
    #[arg(long, value_name = "SECONDS")]
    at: Option<f64>,
    /// A member that is evidence besides the watched and pinned ones
    #[arg(long, value_name = "PATH")]
    pin: Vec<String>,
    /// Lift this reviewer's fail. Needs a note
    #[arg(long = "override", value_name = "NAME")]
    overrides: Vec<String>,
    #[command(flatten)]
    pub output: ShapeFlag,
}

fn answer(text: &str) -> Result<Answer, &'static str> {
    Answer::ALL
        .into_iter()
        .find(|answer| answer.word().eq_ignore_ascii_case(text))
        .ok_or("use pass, fail, unsure or n/a")
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let workspace = &context.workspace;
        let run = workspace
            .find_run(self.run.as_ref().unwrap_or(&self.id))
            .map_err(usage)?;
        let (id, review) = (&run.scenario.id, workspace.reviews.review(&run));
        if self.run.is_some() && *id != self.id {
            return Err(usage(format!(
                "that run is of '{id}', not of '{}'",
                self.id
            )));
        }
        review
            .skipped
            .iter()
            .for_each(|skipped| say(&format!("warning: {skipped}")));
        let no_item = || {
            usage(format!(
                "there is no item {}: '{id}' has {}",
                self.item,
                count(review.items.len(), "judge item")
            ))
        };
        let item = self
            .item
            .checked_sub(1)
            .and_then(|index| review.items.get(index))
            .ok_or_else(no_item)?;
        let mut pinned: Vec<_> = self
            .pin
            .iter()
            .map(|path| run.graph.find(path).map_err(usage))
            .collect::<Outcome<_>>()?;
        pinned.extend(
            workspace
                .marks(id)
                .pins
                .iter()
                .filter_map(|path| run.graph.find(path).ok()),
        );
        let moment = seconds("at", self.at)?.map_or(run.timeline.end(), Ticks::from_duration);
        if moment > run.timeline.end() {
            return Err(usage(format!(
                "--at lies past the end of the run, which is at {}",
                run.timeline.end()
            )));
        }
        let by = self.by.unwrap_or_else(|| workspace.reviewer());
        let draft = Draft {
            answer: self.answer,
            note: self.note,
            by,
            moment,
            overrides: self.overrides,
            pinned,
        };
        let verdict = Verdict::new(&run, item, draft).map_err(usage)?;
        let saved = workspace.reviews.save(&verdict);
        let path = saved.map_err(|error| {
            Exit::Unknown.because(format!("the verdict could not be saved: {error}"))
        })?;
        let now = workspace
            .reviews
            .review(&run)
            .items
            .swap_remove(self.item - 1);
        let state = now.state().word();
        let demo = if verdict.demo { "demo " } else { "" };
        let text = || {
            let mut lines = vec![format!(
                "{id}, item {}: {}",
                self.item,
                crate::text::one_line(&verdict.item)
            )];
            lines.push(format!(
                "{}, on the {demo}run {}. The item is now {state}",
                verdict.signature(),
                run.id()
            ));
            lines.extend(
                verdict
                    .evidence
                    .own_run_only
                    .iter()
                    .map(|why| format!("It stands for this run alone, which {why}")),
            );
            let others = now
                .blockers()
                .filter(|weighed| weighed.verdict.by != verdict.by);
            lines.extend(others.map(|weighed| {
                format!(
                    "Blocked by {}. --override NAME lifts that",
                    weighed.sentence()
                )
            }));
            lines.push(format!("Saved in {}", path.display()));
            lines
        };
        let json =
            || json!({"file": path.display().to_string(), "state": state, "verdict": verdict});
        context.output.either(json, text).map(|()| Exit::Passed)
    }
}
