//! `--engine host`: the host's own runner does the work, and its report becomes our record.

use std::time::Duration;

use serde_json::Value;

use super::conceal::conceal;
use super::recorder::Recorder;
use crate::engine::EventSink;
use crate::model::{LogLine, Ticks};
use crate::record::{Ending, Event, Outcome, Status, StepResult};
use crate::scenario::Section;
use crate::target::Fault;
use crate::target::devhost::{self, Configuration, DevHost, DevHostTarget, HostStatus, LogTail};

const APPLIES: usize = 4;
const POLL: Duration = Duration::from_millis(20);

/// What the host's runner did. Its report takes no notice of a block that throws, so the host's log
/// is kept beside it.
struct HostsRun {
    report: Value,
    logged_before: Vec<LogLine>,
    logged_during: Vec<LogLine>,
}

pub async fn run(
    host: &DevHost,
    status: &HostStatus,
    configuration: &Configuration,
    recorder: &mut Recorder<'_>,
) -> Ending {
    let id = recorder.run.scenario.id.clone();
    match await_report(host, &id, status, configuration).await {
        Ok(hosts_run) => {
            record_log(hosts_run.logged_before, recorder);
            let ending = record(hosts_run.report, recorder);
            record_log(hosts_run.logged_during, recorder);
            ending
        }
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
) -> Result<HostsRun, Fault> {
    let (mut status, mut configuration) = (status.clone(), configuration.clone());
    for _ in 0..APPLIES {
        DevHostTarget::await_start(host, &configuration.graph, &status, &mut Vec::new()).await?;
        let mut log = LogTail::default();
        let logged_before = take_log(host, &mut log).await;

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

        let report = follow(host, id, &run, &mut log).await?;
        return Ok(HostsRun {
            report,
            logged_before,
            logged_during: take_log(host, &mut log).await,
        });
    }
    Err(Fault::Lost(format!(
        "the host recycled {APPLIES} times and did not start the run. See its console"
    )))
}

/// Polls until the run has ended, and reads the log meanwhile, before the host drops any of it.
async fn follow(host: &DevHost, id: &str, run: &str, log: &mut LogTail) -> Result<Value, Fault> {
    loop {
        let report: Value = host.fetch(&["scenarios", id, "run"], "").await?;
        if report["runId"] != run {
            return Err(Fault::Lost("someone else started a run on the host".into()));
        }
        if report["status"] != "running" {
            return Ok(report);
        }

        // A read that fails leaves a warning among the lines.
        let _ = log.fetch(host).await;
        tokio::time::sleep(POLL).await;
    }
}

/// The lines that are new, and a newer host's block failures.
async fn take_log(host: &DevHost, log: &mut LogTail) -> Vec<LogLine> {
    let _ = log.fetch(host).await;
    if let Ok(status) = host.status().await {
        log.note_failures(&status);
    }
    std::mem::take(&mut log.unread)
}

fn record_log(lines: Vec<LogLine>, recorder: &mut Recorder) {
    let mut lines = devhost::conceal(&recorder.run.graph, lines);
    recorder.run.scenario.hidden.hide_in_log(&mut lines);
    if !lines.is_empty() {
        recorder.event(Event::Logged(lines));
    }
}

fn record(mut report: Value, recorder: &mut Recorder) -> Ending {
    let scenario = recorder.run.scenario.clone();
    let count = |key: &str| report[key].as_array().map_or(0, Vec::len);
    let setup = scenario.setup_len();
    if (count("setup"), count("steps")) != (setup, scenario.steps.len() - setup) {
        return Ending::canceled(
            "the host ran its own copy of the file, which has other steps than this one. Start the \
             host in this project",
        );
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
        crate::model::field(&trace["values"], &name.text)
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
