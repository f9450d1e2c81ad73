//! A run in the shape of the DevHost's own report.

use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::model::compare::canonical;
use crate::record::{Run, Sample, Status, StepStatus};
use crate::report::row::Row;
use crate::report::run::Report;
use crate::scenario::{Dialect, JudgeItem, Section};
use crate::text::camel_case;

/// A time that is written without a decimal point if it is whole, as the host writes it.
pub struct Milliseconds(pub f64);

impl Serialize for Milliseconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        canonical(&self.0.into()).serialize(serializer)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RunJson<'a> {
    run_id: &'a str,
    scenario_id: &'a str,
    title: Option<&'a str>,
    topology: Option<&'a str>,
    host_topology: Option<&'a str>,
    file_hash: &'a str,
    status: Status,
    started_at: Timestamp,
    elapsed_seconds: f64,
    validation_errors: &'a [String],
    setup: Vec<StepJson<'a>>,
    steps: Vec<StepJson<'a>>,
    judge: Vec<ItemJson<'a>>,
    watch_trace: Vec<SampleJson>,
    /// Only a PLC scenario has this section.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<Vec<StepJson<'a>>>,
}

impl<'a> RunJson<'a> {
    pub fn new(report: &'a Report) -> Self {
        let run = &*report.run;
        let scenario = &run.scenario;
        let rows = report.rows();
        let samples = run.samples.iter();

        let outcomes = if scenario.dialect == Dialect::PLC {
            Some(steps_in(Section::Outcomes, run, &rows))
        } else {
            None
        };

        Self {
            run_id: run.id(),
            scenario_id: &scenario.id,
            title: scenario.title.as_deref(),
            topology: scenario.topology(),
            host_topology: run.header.host.topology.as_deref(),
            file_hash: &run.header.file_hash,
            status: run.status(),
            started_at: run.header.started,
            elapsed_seconds: run.elapsed_seconds(),
            validation_errors: run.validation_errors(),
            setup: steps_in(Section::Setup, run, &rows),
            steps: steps_in(Section::Steps, run, &rows),
            judge: scenario.judge.iter().map(ItemJson::new).collect(),
            watch_trace: samples.map(|sample| SampleJson::new(run, sample)).collect(),
            outcomes,
        }
    }
}

fn steps_in<'a>(section: Section, run: &Run, rows: &[Row<'a>]) -> Vec<StepJson<'a>> {
    rows.iter()
        .filter(|row| row.step.section == section)
        .map(|row| StepJson::new(run, row))
        .collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct StepJson<'a> {
    index: usize,
    kind: &'static str,
    label: Option<&'a str>,
    spec: Option<&'a str>,
    target: String,
    argument: String,
    status: &'static str,
    elapsed_ms: Option<f64>,
    virtual_elapsed_ms: Option<Milliseconds>,
    detail: Option<&'a str>,
    line: usize,
    /// A step with nothing to explain has none of these keys.
    #[serde(flatten)]
    explained: Option<ExplanationJson>,
}

impl<'a> StepJson<'a> {
    fn new(run: &Run, row: &Row<'a>) -> Self {
        let step = row.step;
        let detail = row.detail.words();
        Self {
            index: step.index,
            kind: step.kind,
            label: step.label.as_deref(),
            spec: step.spec.as_deref(),
            target: step.target(),
            argument: step.argument(),
            status: host_word(row.status),
            elapsed_ms: row.elapsed_ms,
            virtual_elapsed_ms: row.virtual_ms.map(Milliseconds),
            detail: if detail.is_empty() {
                None
            } else {
                Some(detail)
            },
            line: run.scenario.source.line(step.span.start),
            explained: ExplanationJson::of(row),
        }
    }
}

/// The host has no word for a step that was stopped, and counts it as failed.
fn host_word(status: StepStatus) -> &'static str {
    match status {
        StepStatus::Stopped => StepStatus::Failed.word(),
        other => other.word(),
    }
}

#[derive(Serialize)]
struct ExplanationJson {
    explanation: Vec<String>,
    racy: bool,
}

impl ExplanationJson {
    fn of(row: &Row) -> Option<Self> {
        let lines = row.explanation_lines()?;
        Some(Self {
            explanation: lines.into_iter().map(str::to_owned).collect(),
            racy: row.outcome.is_some_and(|outcome| !outcome.racy.is_empty()),
        })
    }
}

#[derive(Serialize)]
struct ItemJson<'a> {
    text: &'a str,
    spec: Option<&'a str>,
    status: &'static str,
}

impl<'a> ItemJson<'a> {
    fn new(item: &'a JudgeItem) -> Self {
        Self {
            text: &item.text,
            spec: item.spec.as_deref(),
            // The host knows of no verdicts, so this is what it says of every item.
            status: "requiresHuman",
        }
    }
}

/// The values of the watched members, at the start or after a step.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SampleJson {
    phase: &'static str,
    /// It is -1 at the start.
    step_index: i64,
    /// `None` on a real clock.
    virtual_elapsed_ms: Option<Milliseconds>,
    values: Map<String, Value>,
}

impl SampleJson {
    fn new(run: &Run, sample: &Sample) -> Self {
        let (phase, step_index) = match sample.step {
            Some(step) => ("steps", run.scenario.steps[step].index as i64),
            None => ("start", -1),
        };
        let virtual_elapsed_ms = if run.header.host.stepped {
            Some(Milliseconds(sample.at.milliseconds()))
        } else {
            None
        };
        let keys = run.scenario.watch.iter().map(|name| camel_case(&name.text));

        Self {
            phase,
            step_index,
            virtual_elapsed_ms,
            values: keys.zip(sample.values.iter().cloned()).collect(),
        }
    }
}
