//! The report in the shape of the host's own, with verdicts and explanations added.

use serde_json::{Map, Value, json};

use super::model::Row;
use super::{Book, Report, coverage};
use crate::record::{Sample, Status};
use crate::review::{ItemReview, Weighed};
use crate::scenario::Section;
use crate::text::camel_case;

/// How many runs ended each way.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Tally {
    pub total: usize,
    pub succeeded: usize,
    pub failed: usize,
    pub canceled: usize,
    /// Left out, or not reached.
    pub skipped: usize,
}

impl Tally {
    pub fn count(&mut self, status: Option<Status>) {
        self.total += 1;
        *match status {
            Some(Status::Succeeded) => &mut self.succeeded,
            Some(Status::Failed | Status::TopologyMismatch) => &mut self.failed,
            Some(Status::Running | Status::Canceled) => &mut self.canceled,
            None => &mut self.skipped,
        } += 1;
    }

    pub fn words(&self) -> String {
        let counts = [
            (self.succeeded, "passed"),
            (self.failed, "failed"),
            (self.canceled, "canceled"),
            (self.skipped, "not run"),
        ];
        let words: Vec<String> = counts
            .iter()
            .filter(|(n, _)| *n > 0)
            .map(|(n, word)| format!("{n} {word}"))
            .collect();
        words.join(", ")
    }
}

impl Book {
    pub(super) fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        let statuses = self.reports.iter().map(|report| Some(report.run.status()));
        statuses
            .chain(self.unrun.iter().map(|_| None))
            .for_each(|status| tally.count(status));
        tally
    }
}

pub fn render(book: &Book) -> Value {
    book.only().map(Report::json).unwrap_or_else(|| {
        json!({
            "format": 1,
            "headline": book.headline().word(),
            "summary": book.tally(),
            "runs": book.reports.iter().map(Report::json).collect::<Vec<_>>(),
            "notRun": book.unrun.iter().map(|scenario| &scenario.id).collect::<Vec<_>>(),
            "specs": coverage::of(book),
        })
    })
}

impl Report {
    pub fn json(&self) -> Value {
        let (run, header) = (&self.run, &self.run.header);
        let from_host = run
            .host_report
            .clone()
            .filter(|report| report.is_object() && run.status() != Status::Canceled);
        let mut report = from_host.unwrap_or_else(|| self.in_host_shape());
        let items = report["judge"]
            .as_array_mut()
            .into_iter()
            .flatten()
            .filter(|item| item.is_object());
        for (item, review) in items.zip(&self.review.items) {
            item["verdict"] = review.decisive().map(verdict).into();
            item["review"] = review_of(review);
        }
        let added = json!({
            "format": 1,
            "headline": self.headline().word(),
            "recordId": header.run,
            "description": run.scenario.description,
            "specs": run.scenario.specs,
            "commit": header.commit,
            "demo": header.host.demo,
            "stepped": header.host.stepped,
            "startedClean": header.host.clean,
            "changedByHand": run.is_changed_by_hand(),
            "warnings": run.findings.warnings().iter().map(|found| found.line(&run.scenario.source)).collect::<Vec<_>>(),
            "notes": self.cautions(),
        });
        added
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, value)| report[key] = value.clone());
        if let Some(error) = run.error() {
            report["error"] = error.into();
        }
        report
    }

    fn in_host_shape(&self) -> Value {
        let (run, scenario, rows) = (&self.run, &self.run.scenario, self.rows());
        let section = |section| {
            let rows = rows
                .iter()
                .enumerate()
                .filter(move |(_, row)| row.step.section == section);
            rows.map(|(index, row)| self.step(index, row))
                .collect::<Vec<_>>()
        };
        let item = |item: &crate::scenario::JudgeItem| json!({"text": item.text, "spec": item.spec, "status": "requiresHuman"});
        let mut report = json!({
            "runId": run.id(),
            "scenarioId": scenario.id,
            "title": scenario.title,
            "topology": scenario.topology(),
            "hostTopology": run.header.host.topology,
            "fileHash": run.header.file_hash,
            "status": run.status(),
            "startedAt": run.header.started,
            "elapsedSeconds": run.elapsed_seconds(),
            "validationErrors": run.validation_errors(),
            "setup": section(Section::Setup),
            "steps": section(Section::Steps),
            "judge": scenario.judge.iter().map(item).collect::<Vec<_>>(),
            "watchTrace": run.samples.iter().map(|sample| self.sample(sample)).collect::<Vec<_>>(),
        });
        if scenario.is_plc() {
            report["outcomes"] = section(Section::Outcomes).into();
        }
        report
    }

    fn step(&self, index: usize, row: &Row) -> Value {
        let mut step = json!({
            "index": row.step.index,
            "kind": row.step.kind,
            "label": row.step.label,
            "spec": row.step.spec,
            "target": row.step.target(),
            "argument": row.step.argument(),
            "status": row.status.word(),
            "elapsedMs": row.elapsed_ms,
            "virtualElapsedMs": row.virtual_ms.map(number),
            "detail": Some(&row.detail).filter(|detail| !detail.is_empty()),
            "line": self.run.scenario.source.line(row.step.span.start),
        });
        if let Some(explanation) = &row.explanation {
            step["explanation"] = explanation
                .lines
                .iter()
                .chain([&explanation.place])
                .cloned()
                .collect();
            step["racy"] = self
                .run
                .outcome(index)
                .is_some_and(|outcome| !outcome.racy.is_empty())
                .into();
        }
        step
    }

    fn sample(&self, sample: &Sample) -> Value {
        let scenario = &self.run.scenario;
        let keys = scenario.watch.iter().map(|name| camel_case(&name.text));
        json!({
            "phase": if sample.step.is_some() { "steps" } else { "start" },
            "stepIndex": sample.step.map_or(-1, |step| scenario.steps[step].index as i64),
            "virtualElapsedMs": self.run.header.host.stepped.then(|| number(sample.at.milliseconds())),
            "values": keys.zip(sample.values.iter().cloned()).collect::<Map<_, _>>(),
        })
    }
}

fn review_of(review: &ItemReview) -> Value {
    json!({"state": review.state().word(), "verdicts": review.counted.iter().map(verdict).collect::<Vec<_>>()})
}

fn verdict(weighed: &Weighed) -> Value {
    let verdict = &weighed.verdict;
    json!({
        "answer": verdict.answer,
        "by": verdict.by,
        "at": verdict.at,
        "note": verdict.note,
        "run": verdict.run,
        "momentMs": number(verdict.moment.milliseconds()),
        "stands": weighed.stands(),
        "changes": weighed.changes,
        "overriddenBy": weighed.overridden_by,
    })
}

/// Whole numbers without a decimal point, as the host writes them.
fn number(value: f64) -> Value {
    crate::graph::compare::canonical(&value.into())
}
