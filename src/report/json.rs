//! The report in the shape of the host's own, with verdicts and explanations added.

use serde_json::{Map, Value, json};

use super::model::Row;
use super::{Report, ReportSet, coverage};
use crate::record::{Sample, Status, StepStatus};
use crate::review::{CountedVerdict, Doubt, Drift, ItemReview, ItemState, Stray};
use crate::scenario::Dialect;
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
    /// Those among the canceled that were stopped from outside. The others could not find out.
    #[serde(skip)]
    stopped: usize,
}

impl Tally {
    pub fn count(&mut self, status: Status, was_stopped: bool) {
        self.total += 1;
        match status {
            Status::Succeeded => self.succeeded += 1,
            Status::Failed | Status::TopologyMismatch => self.failed += 1,
            Status::Running | Status::Canceled => {
                self.canceled += 1;
                self.stopped += usize::from(was_stopped);
            }
        }
    }

    pub fn count_unrun(&mut self, scenarios: usize) {
        self.total += scenarios;
        self.skipped += scenarios;
    }

    pub fn words(&self) -> String {
        let counts = [
            (self.succeeded, "passed"),
            (self.failed, "failed"),
            (self.canceled - self.stopped, "incomplete"),
            (self.stopped, "canceled"),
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

impl ReportSet {
    pub(super) fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for Report { run, .. } in &self.reports {
            tally.count(run.status(), run.was_stopped());
        }
        tally.count_unrun(self.unrun.len());
        tally
    }
}

pub fn render(book: &ReportSet) -> Value {
    book.only().map(Report::json).unwrap_or_else(|| {
        json!({
            "format": 1,
            "headline": book.headline().word(),
            "summary": book.tally(),
            "runs": book.reports.iter().map(Report::json).collect::<Vec<_>>(),
            "notRun": book.unrun.iter().map(|scenario| &scenario.id).collect::<Vec<_>>(),
            "gone": book.strays.iter().map(stray).collect::<Vec<_>>(),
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
        let (in_file, former) = self.assessment.items.split_at(run.scenario.judge.len());
        for (item, review) in items.zip(in_file) {
            item["verdict"] = review.decisive().map(verdict).into();
            item["review"] = review_of(review);
        }
        let added = json!({
            "format": 1,
            "headline": self.headline().word(),
            "reasons": self.reasons(),
            "doubts": self.assessment.doubts.iter().map(|doubt| self.doubt(doubt)).collect::<Vec<_>>(),
            "runReview": review_of(&self.assessment.whole_run),
            "formerItems": (in_file.len() + 1..).zip(former).map(former_item).collect::<Vec<_>>(),
            "recordId": header.run,
            "description": run.scenario.description,
            "specs": run.scenario.specs,
            "commit": header.commit,
            "demo": header.host.demo,
            "stepped": header.host.stepped,
            "startedClean": header.host.clean,
            "changedByHand": run.is_changed_by_hand(),
            "warnings": run.findings.warnings().iter().map(|found| found.line(&run.scenario.source)).collect::<Vec<_>>(),
            "notes": self.cautions().into_iter().map(|caution| caution.words).collect::<Vec<_>>(),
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

    fn doubt(&self, doubt: &Doubt) -> Value {
        let mut json = json!({
            "kind": doubt.kind(),
            "message": doubt.words(&self.run),
            "settled": self.assessment.whole_run.state() == ItemState::Accepted,
        });
        if let Doubt::Threw(exception) = doubt {
            let frame = exception.frame.as_ref();
            let source = frame.and_then(|frame| frame.source.as_ref());
            json["exception"] = json!({
                "type": exception.kind,
                "class": frame.map(|frame| &frame.class),
                "method": frame.map(|frame| &frame.method),
                "file": source.map(|(file, _)| file),
                "line": source.map(|(_, line)| line),
                "count": exception.count,
                "firstAtMs": exception.first_seen.map(|at| number(at.milliseconds())),
            });
        }
        json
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
        if scenario.dialect == Dialect::PLC {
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
            "status": host_word(row.status),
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

/// The host has no word for a step that was stopped, and counts it as failed.
fn host_word(status: StepStatus) -> &'static str {
    match status {
        StepStatus::Stopped => StepStatus::Failed.word(),
        other => other.word(),
    }
}

fn review_of(review: &ItemReview) -> Value {
    let drifted: &[String] = match review.drift() {
        Some(Drift::Members(paths)) => paths,
        Some(Drift::RealClock) | None => &[],
    };
    json!({
        "state": review.state().word(),
        "verdicts": review.counted.iter().map(verdict).collect::<Vec<_>>(),
        "drift": drifted,
    })
}

fn former_item((number, review): (usize, &ItemReview)) -> Value {
    json!({"item": number, "text": review.item.text, "review": review_of(review)})
}

/// What is left of a scenario that is gone.
pub fn stray(stray: &Stray) -> Value {
    json!({
        "scenario": stray.scenario(),
        "headline": stray.headline().word(),
        "message": stray.words(),
    })
}

fn verdict(weighed: &CountedVerdict) -> Value {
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
    crate::model::compare::canonical(&value.into())
}
