//! `--engine host`: the host's own runner does the work, and its report becomes our record.

use std::time::Duration;

use serde_json::Value;

use super::conceal::conceal;
use super::recorder::Recorder;
use crate::engine::Sink;
use crate::graph::Ticks;
use crate::host::Fault;
use crate::host::devhost::{Configuration, DevHost, HostStatus, Link};
use crate::record::{Ending, Event, Outcome, Status, StepResult};
use crate::scenario::Section;

const APPLIES: usize = 4;
const POLL: Duration = Duration::from_millis(20);

pub async fn run(
    host: &DevHost,
    status: &HostStatus,
    configuration: &Configuration,
    recorder: &mut Recorder<'_>,
) -> Ending {
    let id = recorder.run.scenario.id.clone();
    match await_report(host, &id, status, configuration).await {
        Ok(report) => record(report, recorder),
        Err(Fault::Refused(why)) => Ending::refused(
            Status::Failed,
            vec![format!("the host rejects its copy of the file: {why}")],
        ),
        Err(fault) => fault.into(),
    }
}

async fn await_report(
    host: &DevHost,
    id: &str,
    status: &HostStatus,
    configuration: &Configuration,
) -> Result<Value, Fault> {
    let (mut status, mut configuration) = (status.clone(), configuration.clone());
    for _ in 0..APPLIES {
        Link::await_start(host, &configuration.graph, &status, &mut Vec::new()).await?;
        let Some(run) = host.apply(id).await? else {
            host.await_generation(
                &status,
                &configuration.graph,
                configuration.graph.blocks.len() as u32,
            )
            .await?;
            (status, configuration) = (host.status().await?, host.configuration().await?);
            continue;
        };
        loop {
            let report: Value = host.fetch(&["scenarios", id, "run"], "").await?;
            match report["status"].as_str() {
                _ if report["runId"] != *run => {
                    return Err(Fault::Lost("someone else started a run on the host".into()));
                }
                Some("running") => tokio::time::sleep(POLL).await,
                _ => return Ok(report),
            }
        }
    }
    Err(Fault::Lost(format!(
        "the host recycled {APPLIES} times and did not start the run. See its console"
    )))
}

fn record(mut report: Value, recorder: &mut Recorder) -> Ending {
    let scenario = recorder.run.scenario.clone();
    let count = |key: &str| report[key].as_array().map_or(0, Vec::len);
    let setup = scenario.setup_len();
    let other_copy = "the host ran its own copy of the file, which differs from this one";
    if (count("setup"), count("steps")) != (setup, scenario.steps.len() - setup) {
        return Ending::canceled(format!("{other_copy}. Start the host in this project"));
    } else if report["fileHash"] != *scenario.source.hash {
        recorder.event(Event::Note(other_copy.to_owned()));
    }
    conceal(&mut report, &recorder.run);
    let mut at = Ticks::ZERO;
    for (step, entry) in scenario.steps.iter().enumerate() {
        if step == setup {
            sample(&report, None, at, recorder);
        }
        let row = &report[key_of(entry.section)][entry.index];
        let result = match row["status"].as_str() {
            Some("ok") => StepResult::Ok,
            Some("failed") => StepResult::Failed,
            _ => break,
        };
        recorder.event(Event::Started { step, at });
        let elapsed_ms = row["elapsedMs"].as_f64().unwrap_or_default();
        at = at
            + Ticks((row["virtualElapsedMs"].as_f64().unwrap_or(elapsed_ms) * 1e4).round() as i64);
        if entry.section == Section::Steps {
            sample(&report, Some(step), at, recorder);
        }
        let outcome = Outcome {
            elapsed_ms,
            ..Outcome::new(result, row["detail"].as_str().unwrap_or_default())
        };
        recorder.event(Event::Ended { step, at, outcome });
    }
    let errors = serde_json::from_value(report["validationErrors"].clone()).unwrap_or_default();
    let is_whole = recorder.run.passed_steps() == scenario.steps.len();
    let ending = match serde_json::from_value(report["status"].clone()) {
        Ok(Status::Succeeded) if is_whole => Ending::new(Status::Succeeded),
        Ok(status @ (Status::Failed | Status::TopologyMismatch)) => Ending::refused(status, errors),
        _ => Ending::canceled(format!(
            "the host's runner did not finish: its status is {}",
            report["status"]
        )),
    };
    recorder.event(Event::HostReport(report));
    ending
}

fn key_of(section: Section) -> &'static str {
    if section == Section::Setup {
        "setup"
    } else {
        "steps"
    }
}

fn sample(report: &Value, step: Option<usize>, at: Ticks, recorder: &mut Recorder) {
    let run = &recorder.run;
    let index = step.map_or(-1, |step| run.scenario.steps[step].index as i64);
    let Some(trace) = report["watchTrace"]
        .as_array()
        .into_iter()
        .flatten()
        .find(|trace| trace["stepIndex"] == index)
    else {
        return;
    };
    let read = |name: &crate::scenario::Name| {
        crate::graph::field(&trace["values"], &name.text)
            .cloned()
            .unwrap_or_default()
    };
    let values: Vec<Value> = run.scenario.watch.iter().map(read).collect();
    let wholes = run
        .watched()
        .iter()
        .zip(&values)
        .filter(|(address, _)| address.fields.is_empty());
    let changes = wholes
        .map(|(address, value)| (address.member, value.clone()))
        .collect();
    recorder.event(Event::Changes {
        at,
        values: changes,
        qualities: Vec::new(),
    });
    recorder.event(Event::Sample { step, at, values });
}
