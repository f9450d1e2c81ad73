//! `--engine host`: the host's own runner does the work, and its report becomes our record.

use std::time::Duration;

use futures_util::future::LocalBoxFuture;
use serde_json::Value;
use tracing::debug;

use super::conceal::{conceal, section_key};
use super::recycler::Generation;
use crate::engine::EventSink;
use crate::model::{LogLine, Ticks, field};
use crate::record::{Ending, Event, Outcome, Status, StepResult};
use crate::scenario::{Scenario, Section};
use crate::session::host::{Outline, OwnRunner};
use crate::target::Fault;
use crate::target::devhost::{self, DevHost, DevHostTarget, LogTail};

/// How often the host is asked to start the run. It may answer by recycling instead.
const MOST_TRIES: usize = 4;
const POLL: Duration = Duration::from_millis(20);
const TICKS_PER_MILLISECOND: f64 = 1e4;
/// The `stepIndex` of the sample that the host takes after the setup.
const AFTER_SETUP: i64 = -1;

pub struct DevHostRunner {
    host: DevHost,
    generation: Generation,
}

/// What the host's runner did. Its report takes no notice of a block that throws, so the host's log
/// is kept beside it.
struct HostsRun {
    report: Value,
    logged_before: Vec<LogLine>,
    logged_during: Vec<LogLine>,
}

impl OwnRunner for DevHostRunner {
    fn run<'a>(
        &'a self,
        outline: &'a Outline,
        sink: &'a mut dyn EventSink,
    ) -> LocalBoxFuture<'a, Ending> {
        Box::pin(async move {
            match self.await_report(&outline.scenario.id).await {
                Ok(hosts_run) => Transcriber::new(outline, sink).record(hosts_run),
                Err(Fault::Refused(why)) => {
                    let error = format!("the host rejects its copy of the file: {why}");
                    Ending::refused(Status::Failed, vec![error])
                }
                Err(fault) => fault.into(),
            }
        })
    }
}

impl DevHostRunner {
    pub fn new(host: DevHost, generation: Generation) -> Self {
        Self { host, generation }
    }

    async fn await_report(&self, scenario: &str) -> Result<HostsRun, Fault> {
        let host = &self.host;
        let mut generation = self.generation.clone();

        for _ in 0..MOST_TRIES {
            let graph = &generation.configuration.graph;
            DevHostTarget::await_start(host, graph, &generation.status, &mut Vec::new()).await?;
            let mut log = LogTail::default();
            let logged_before = self.take_log(&mut log).await;

            let Some(run) = host.apply(scenario).await? else {
                debug!(scenario, "the host's runner recycles before it starts");
                generation = self.await_generation_after(&generation).await?;
                continue;
            };

            debug!(scenario, run, "the host's runner has started");
            return Ok(HostsRun {
                report: self.follow(scenario, &run, &mut log).await?,
                logged_before,
                logged_during: self.take_log(&mut log).await,
            });
        }

        Err(Fault::Lost(format!(
            "the host recycled {MOST_TRIES} times and did not start the run. See its console"
        )))
    }

    async fn await_generation_after(&self, old: &Generation) -> Result<Generation, Fault> {
        let host = &self.host;
        let graph = &old.configuration.graph;
        let blocks = graph.blocks.len() as u32;
        host.await_generation(&old.status, graph, blocks).await?;

        Ok(Generation {
            status: host.status().await?,
            configuration: host.configuration().await?,
        })
    }

    /// Polls until the run has ended, and reads the log meanwhile, before the host drops any of it.
    async fn follow(&self, scenario: &str, run: &str, log: &mut LogTail) -> Result<Value, Fault> {
        loop {
            let report: Value = self.host.fetch(&["scenarios", scenario, "run"], "").await?;
            if report["runId"] != run {
                return Err(Fault::Lost("someone else started a run on the host".into()));
            }
            if report["status"] != "running" {
                return Ok(report);
            }

            // A read that fails leaves a warning among the lines.
            let _ = log.fetch(&self.host).await;
            tokio::time::sleep(POLL).await;
        }
    }

    /// The lines that are new, and a newer host's block failures.
    async fn take_log(&self, log: &mut LogTail) -> Vec<LogLine> {
        let _ = log.fetch(&self.host).await;
        if let Ok(status) = self.host.status().await {
            log.note_failures(&status);
        }
        std::mem::take(&mut log.unread)
    }
}

/// Turns what the host's runner did into the events that the engine would have given.
struct Transcriber<'a> {
    outline: &'a Outline,
    sink: &'a mut dyn EventSink,
    /// The time that the steps so far have taken.
    now: Ticks,
    passed_steps: usize,
}

impl<'a> Transcriber<'a> {
    fn new(outline: &'a Outline, sink: &'a mut dyn EventSink) -> Self {
        Self {
            outline,
            sink,
            now: Ticks::ZERO,
            passed_steps: 0,
        }
    }

    fn record(mut self, hosts_run: HostsRun) -> Ending {
        self.record_log(hosts_run.logged_before);
        let ending = self.record_report(hosts_run.report);
        self.record_log(hosts_run.logged_during);
        ending
    }

    fn record_log(&mut self, lines: Vec<LogLine>) {
        let mut lines = devhost::conceal_log(&self.outline.graph, lines);
        self.outline.scenario.hidden.hide_in_log(&mut lines);
        if !lines.is_empty() {
            self.sink.event(Event::Logged(lines));
        }
    }

    fn record_report(&mut self, mut report: Value) -> Ending {
        if !has_as_many_steps(&report, &self.outline.scenario) {
            return Ending::canceled(
                "the host ran its own copy of the file, which has other steps than this one. Start \
                 the host in this project",
            );
        }

        conceal(&mut report, self.outline);
        self.record_steps(&report);
        let ending = self.ending(&report);
        self.sink.event(Event::HostReport(report));
        ending
    }

    /// Records the steps up to the first that did not run.
    fn record_steps(&mut self, report: &Value) {
        let scenario = &self.outline.scenario;
        for (step, entry) in scenario.steps.iter().enumerate() {
            if step == scenario.setup_len() {
                self.record_sample(report, None);
            }

            let row = &report[section_key(entry.section)][entry.index];
            let Some(outcome) = outcome_of(row) else {
                break;
            };
            if outcome.result == StepResult::Ok {
                self.passed_steps += 1;
            }

            self.sink.event(Event::Started { step, at: self.now });
            let took_ms = row["virtualElapsedMs"].as_f64();
            let took_ms = took_ms.unwrap_or(outcome.elapsed_ms);
            self.now = self.now + Ticks((took_ms * TICKS_PER_MILLISECOND).round() as i64);

            if entry.section == Section::Steps {
                self.record_sample(report, Some(step));
            }
            let at = self.now;
            self.sink.event(Event::Ended { step, at, outcome });
        }
    }

    /// Records the watch list as it was after a step, or with `None` after the setup.
    fn record_sample(&mut self, report: &Value, step: Option<usize>) {
        let scenario = &self.outline.scenario;
        let index = step.map_or(AFTER_SETUP, |step| scenario.steps[step].index as i64);
        let mut traces = report["watchTrace"].as_array().into_iter().flatten();
        let Some(trace) = traces.find(|trace| trace["stepIndex"] == index) else {
            return;
        };

        let mut values = Vec::new();
        for name in &scenario.watch {
            let value = field(&trace["values"], &name.text);
            values.push(value.cloned().unwrap_or_default());
        }

        // The timeline holds whole members, so a watched field has a place only in the sample.
        let addresses = self.outline.plan.iter().flat_map(|plan| &plan.watch);
        let whole_members = addresses
            .zip(&values)
            .filter(|(address, _)| address.fields.is_empty())
            .map(|(address, value)| (address.member, value.clone()));

        let at = self.now;
        self.sink.event(Event::Changes {
            at,
            values: whole_members.collect(),
            qualities: Vec::new(),
            timers_held: None,
        });
        self.sink.event(Event::Sample { step, at, values });
    }

    /// The host's word that the run succeeded counts only if every step is seen to have passed.
    fn ending(&self, report: &Value) -> Ending {
        let all_passed = self.passed_steps == self.outline.scenario.steps.len();

        match serde_json::from_value(report["status"].clone()) {
            Ok(Status::Succeeded) if all_passed => Ending::new(Status::Succeeded),
            Ok(status @ (Status::Failed | Status::TopologyMismatch)) => {
                let errors = serde_json::from_value(report["validationErrors"].clone());
                Ending::refused(status, errors.unwrap_or_default())
            }
            _ => Ending::canceled(format!(
                "the host's runner did not finish: its status is {}",
                report["status"]
            )),
        }
    }
}

fn has_as_many_steps(report: &Value, scenario: &Scenario) -> bool {
    let rows = |key: &str| report[key].as_array().map_or(0, Vec::len);
    let setup = scenario.setup_len();
    rows("setup") == setup && rows("steps") == scenario.steps.len() - setup
}

/// `None` for a step that did not run to its end.
fn outcome_of(row: &Value) -> Option<Outcome> {
    let result = match row["status"].as_str()? {
        "ok" => StepResult::Ok,
        "failed" => StepResult::Failed,
        _ => return None,
    };

    Some(Outcome {
        elapsed_ms: row["elapsedMs"].as_f64().unwrap_or_default(),
        ..Outcome::new(result, row["detail"].as_str().unwrap_or_default())
    })
}
