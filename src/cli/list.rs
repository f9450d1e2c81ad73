use rayon::prelude::*;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::context::Context;
use super::output::{Exit, Outcome, ShapeFlag, say, usage};
use crate::record::Status;
use crate::review::Headline;
use crate::scenario::Scenario;
use crate::text::{age, count, one_line, pad};
use crate::workspace::Library;
use crate::workspace::Standing;

/// List the scenarios, with their last result and review state
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stepdeck list -o json")]
pub struct Args {
    #[command(flatten)]
    pub output: ShapeFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let (library, workspace) = (Library::load(context.project()), &*context.workspace);
        library
            .near_misses
            .iter()
            .for_each(|miss| say(&format!("warning: {miss}")));
        if library.scenarios.is_empty() {
            return Err(usage(context.project().emptiness()));
        }
        let assessor = workspace.assessor();
        let rows: Vec<_> = library
            .scenarios
            .par_iter()
            .map(|scenario| (&**scenario, assessor.standing(scenario)))
            .collect();
        let json = || json!({"scenarios": rows.iter().map(|(s, standing)| entry(s, standing.as_ref())).collect::<Vec<_>>()});
        let text = || {
            let cells: Vec<[String; 4]> = rows
                .iter()
                .map(|(scenario, standing)| cells(scenario, standing.as_ref()))
                .collect();
            let widths = [0, 1, 2].map(|column| {
                cells
                    .iter()
                    .map(|row| one_line(&row[column]).width())
                    .max()
                    .unwrap_or(0)
            });
            let line = |row: &[String; 4]| {
                (0..3)
                    .map(|n| pad(&row[n], widths[n] + 2))
                    .collect::<String>()
                    + &one_line(&row[3])
            };
            cells
                .iter()
                .map(|row| line(row).trim_end().to_owned())
                .collect()
        };
        context.output.either(json, text).map(|()| Exit::Passed)
    }
}

fn cells(scenario: &Scenario, standing: Option<&Standing>) -> [String; 4] {
    let result = match standing.map(|standing| &standing.summary) {
        _ if scenario.is_broken() => count(scenario.findings.errors().len(), "error"),
        Some(run) => {
            let edited = if run.file_hash == scenario.source.hash {
                ""
            } else {
                ", edited since"
            };
            format!(
                "{} {} ago{}{edited}",
                run.word(),
                age(run.started),
                if run.demo { " (demo)" } else { "" }
            )
        }
        None => "not run".to_owned(),
    };
    [
        scenario.id.clone(),
        result,
        review_words(scenario, standing),
        scenario.title.clone().unwrap_or_default(),
    ]
}

/// The headline of a run that passed. For any other, the result says it all, and the items' state
/// is shown in its place.
fn review_words(scenario: &Scenario, standing: Option<&Standing>) -> String {
    match standing {
        Some(standing) if standing.headline == Headline::NeedsReview => {
            let gist = standing.reasons.first().map_or("", |reason| reason.gist);
            format!("{}: {gist}", standing.headline.word())
        }
        Some(standing) if standing.summary.status == Status::Succeeded => {
            standing.headline.word().to_owned()
        }
        _ => {
            let state = Standing::review(standing, scenario);
            state.map_or("", |state| state.word()).to_owned()
        }
    }
}

fn entry(scenario: &Scenario, standing: Option<&Standing>) -> serde_json::Value {
    let last = standing.map(|Standing { summary: run, .. }| {
        json!({
            "runId": run.run,
            "status": run.status,
            "startedAt": run.started,
            "demo": run.demo,
            "changedByHand": run.by_hand,
            "fileChanged": run.file_hash != scenario.source.hash,
        })
    });
    json!({
        "id": scenario.id,
        "file": scenario.source.name,
        "dialect": scenario.dialect.name,
        "title": scenario.title,
        "topology": scenario.topology(),
        "specs": scenario.all_specs(),
        "tags": scenario.tags(),
        "errors": scenario.findings.errors().len(),
        "warnings": scenario.findings.warnings().len(),
        "lastRun": last,
        "headline": standing.map(|standing| standing.headline.word()),
        "reasons": standing.map(|standing| &standing.reasons),
        "review": Standing::review(standing, scenario).map(|state| state.word()),
    })
}
