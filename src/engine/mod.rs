//! Runs a plan against a target: commands in, events out. It knows no terminal, no file and no dialect.
//!
//! The engine can be paused at a *gate*: before each step, and between any two slices, hops or polls inside one.

mod afterwards;
mod checks;
mod condition;
mod control;
mod log;
mod observe;
#[cfg(test)]
mod tests;
mod time;
mod writes;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

pub use afterwards::Afterwards;
pub use condition::Condition;
pub use control::{Breaks, Command, Controls, Pace, Phase};
pub use writes::HandWrite;

use self::log::LogSchedule;
use crate::model::{Address, Change, Graph, MemberId, Reading, Secrets, Ticks};
use crate::record::{Ending, Event, Outcome, Status, StepResult};
use crate::scenario::{Action, Plan, Scenario, Section};
use crate::target::{Fault, Target};

/// Where the engine's output goes.
pub trait EventSink {
    fn event(&mut self, event: Event);
    fn phase(&mut self, phase: Phase);
}

/// What is to be run, with secrets in the clear.
#[derive(Clone)]
pub struct Script {
    pub scenario: Arc<Scenario>,
    pub graph: Arc<Graph>,
    pub plan: Arc<Plan>,
    /// How long a PLC tag may take to read back.
    pub verify_timeout: Duration,
}

type Readings = HashMap<MemberId, Result<Option<Reading>, Fault>>;

pub struct Engine<'a, T, S> {
    target: T,
    pub sink: S,
    script: Script,
    controls: &'a mut Controls,
    /// The next step to run, or the one that is running.
    cursor: usize,
    /// How many gates the running step has passed, or `None` between steps.
    beat: Option<u64>,
    /// Each member as it was last recorded, and the time of that record.
    recorded: Vec<Option<Reading>>,
    recorded_at: Option<Ticks>,
    /// Changes that arrived from outside the target, or while nothing was being recorded.
    backlog: Vec<Change>,
    /// The values from before a drive, which checks see until the next set, hop or advance.
    held: Option<Readings>,
    /// What arrived on a real clock since that drive, which a wait must not miss.
    since_drive: Vec<Change>,
    hand_writes: Vec<HandWrite>,
    /// The hand-made writes that a replay has still to make.
    to_replay: Option<Vec<HandWrite>>,
    /// The latest step that did not pass.
    failed: Option<usize>,
    lost: Option<Fault>,
    log_schedule: LogSchedule,
    /// The write-only values met so far, which are struck from whatever the host says in words.
    secrets: Secrets,
}

impl<'a, T: Target, S: EventSink> Engine<'a, T, S> {
    pub fn new(target: T, sink: S, script: Script, controls: &'a mut Controls) -> Self {
        controls.arm(&script.graph);
        Self {
            target,
            sink,
            controls,
            cursor: 0,
            beat: None,
            recorded: vec![None; script.graph.len()],
            recorded_at: None,
            backlog: Vec::new(),
            held: None,
            since_drive: Vec::new(),
            hand_writes: Vec::new(),
            to_replay: None,
            failed: None,
            lost: None,
            log_schedule: LogSchedule::new(),
            secrets: script.scenario.secrets(&script.graph),
            script,
        }
    }

    /// Records the values and the log that the run starts from.
    pub async fn begin(&mut self) {
        self.record_changes();
        self.record_log().await;
        if self.script.scenario.setup_len() == 0 {
            let _ = self.sample(None).await;
        }
    }

    /// Runs the steps before `step` at full speed, with the hand-made writes of an earlier run, and then pauses.
    pub async fn replay(&mut self, step: usize, writes: Vec<HandWrite>) -> Option<Ending> {
        self.to_replay = Some(writes.into_iter().rev().collect());
        let mut ending = self.run_until(step).await;
        if ending.is_none() {
            ending = self.replay_writes().await.err().map(Ending::canceled);
        }
        self.to_replay = None;
        self.controls.pace = Pace::Paused;
        ending
    }

    /// Runs to the end, or to the first failure.
    pub async fn play(&mut self) -> Ending {
        let ending = self
            .run_until(self.script.plan.actions.len())
            .await
            .unwrap_or(Ending::new(Status::Succeeded));
        self.controls.forget_queue();
        if ending.status == Status::Canceled {
            return ending;
        }

        // A block may have thrown since the last step that read the log.
        if self.lost.is_none() {
            self.record_log().await;
        }

        match self.target.confirm().await {
            Ok(()) => ending,
            Err(fault) => Ending::canceled(self.lost.insert(fault)),
        }
    }

    /// The hand-made writes so far, for a replay.
    pub fn hand_writes(&self) -> &[HandWrite] {
        &self.hand_writes
    }

    /// Why the host can no longer be used, if it cannot.
    pub fn lost(&self) -> Option<&Fault> {
        self.lost.as_ref()
    }

    /// `None` if every step up to `end` passed.
    async fn run_until(&mut self, end: usize) -> Option<Ending> {
        let mut ending: Option<Ending> = None;
        while self.cursor < end {
            let (step, section) = (self.cursor, self.script.scenario.steps[self.cursor].section);
            if let Err(fault) = self.gate().await {
                return Some(Ending::canceled(self.lost.insert(fault)));
            }
            let (result, detail) = self.attempt(step).await;
            self.cursor += 1;
            // A definite failure outranks an outcome that could not be read.
            match result {
                StepResult::Ok => continue,
                StepResult::Failed => ending = Some(Ending::new(Status::Failed)),
                StepResult::Unknown => ending = ending.or(Some(Ending::canceled(detail))),
            }
            self.failed = Some(step);
            if section != Section::Outcomes || self.lost.is_some() {
                break;
            }
        }
        ending
    }

    async fn attempt(&mut self, step: usize) -> (StepResult, String) {
        let (script, began) = (self.script.clone(), self.controls.active_time());
        let (entry, action) = (&script.scenario.steps[step], &script.plan.actions[step]);
        self.sink.event(Event::Started {
            step,
            at: self.target.now(),
        });
        self.beat = Some(0);
        let done = self.perform(entry.delay, action).await;
        let elapsed_ms = (self.controls.active_time() - began).as_secs_f64() * 1e3;
        self.beat = None;
        self.record_changes();
        let mut outcome = done.unwrap_or_else(|fault| self.outcome_of(fault));
        (outcome.elapsed_ms, outcome.response) = (elapsed_ms, self.target.take_response());
        let touched_host = !matches!(action, Action::Expect(_)) || !self.target.is_stepped();
        if self.lost.is_none() && touched_host {
            self.record_log().await;
        }
        let ends_setup =
            step + 1 == self.script.scenario.setup_len() && outcome.result == StepResult::Ok;
        if (ends_setup || entry.section == Section::Steps)
            && outcome.result != StepResult::Unknown
            && let Err(fault) = self.sample((!ends_setup).then_some(step)).await
        {
            outcome = Outcome {
                elapsed_ms,
                ..self.outcome_of(fault)
            };
        }
        let summary = (outcome.result, outcome.detail.clone());
        self.sink.event(Event::Ended {
            step,
            at: self.target.now(),
            outcome,
        });
        summary
    }

    async fn perform(&mut self, delay: Ticks, action: &Action<Address>) -> Result<Outcome, Fault> {
        if delay > Ticks::ZERO {
            self.advance(delay).await?;
        }
        match action {
            Action::Set(target, value) | Action::Drive(target, value) => {
                self.write(target.member, value, false).await
            }
            Action::Advance { seconds } => self
                .advance(Ticks::from_seconds(*seconds))
                .await
                .map(|()| Outcome::new(StepResult::Ok, "")),
            Action::Settle { seconds, until } => {
                self.settle(until, Ticks::from_seconds(*seconds)).await
            }
            Action::Expect(check) => self.expect(check).await,
            Action::WaitUntil { check, seconds } => {
                self.wait_until(check, Ticks::from_seconds(*seconds)).await
            }
            Action::Read(subject) => self.read(subject).await,
            Action::Verify(checks) => self.verify(checks).await,
        }
    }

    fn outcome_of(&mut self, fault: Fault) -> Outcome {
        let fault = fault.without(&self.secrets);

        // A gateway that refuses a write has not let the run find out anything about the device.
        let fails = matches!(fault, Fault::Refused(_))
            && self.script.scenario.capabilities().acknowledges_writes;
        let outcome = Outcome::new(
            if fails {
                StepResult::Failed
            } else {
                StepResult::Unknown
            },
            fault.to_string(),
        );
        if matches!(fault, Fault::Lost(_)) {
            self.lost = Some(fault);
        }
        outcome
    }
}
