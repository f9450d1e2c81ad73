//! The state of a run after the events so far.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value;

use super::{Ending, Event, Header, Outcome, SharedList, Status, StepResult, Timeline};
use crate::model::{Address, Graph, LogLine, MemberId, Ticks};
use crate::scenario::{Action, Findings, Plan, Scenario, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStatus {
    Pending,
    Running,
    Ok,
    Failed,
    /// The run was ended from outside while the step was under way.
    Stopped,
    Skipped,
}

impl StepStatus {
    pub fn word(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Running => "running",
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
            Self::Skipped => "skipped",
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Pending => "·",
            Self::Running => "…",
            Self::Ok => "✓",
            Self::Failed => "✗",
            Self::Stopped | Self::Skipped => "⊘",
        }
    }
}

/// One go at a step.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub started: Ticks,
    pub ended: Ticks,
    /// The latest frame when it began, and when it ended.
    pub first_frame: usize,
    pub last_frame: usize,
    pub outcome: Option<Outcome>,
}

impl Attempt {
    pub fn status(&self) -> StepStatus {
        let Some(outcome) = &self.outcome else {
            return StepStatus::Running;
        };
        match outcome.result {
            StepResult::Ok => StepStatus::Ok,
            StepResult::Unknown if outcome.stopped => StepStatus::Stopped,
            StepResult::Failed | StepResult::Unknown => StepStatus::Failed,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sample {
    pub step: Option<usize>,
    pub at: Ticks,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub member: MemberId,
    pub value: Value,
    pub hand: bool,
    /// The last step that had begun.
    pub after: Option<usize>,
    /// `None` if no answer came, so that it may or may not have been applied.
    pub accepted: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Logged {
    pub step: Option<usize>,
    pub frame: usize,
    pub period: Period,
    pub line: LogLine,
}

/// When something was recorded, as to the steps that make the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Period {
    Before,
    During,
    After,
}

/// Why a run's file does not hold the whole run.
#[derive(Clone, Debug, thiserror::Error)]
pub enum StorageFault {
    #[error("this run could not be stored whole in {}: {error}", folder.display())]
    NotWritten { folder: PathBuf, error: String },
    #[error("the run file is damaged at line {line}, and the rest is left out")]
    Damaged { line: usize },
}

#[derive(Clone, Debug)]
pub struct Run {
    pub header: Header,
    /// Where the run is stored, if it could be.
    pub path: Option<PathBuf>,
    pub scenario: Arc<Scenario>,
    pub graph: Arc<Graph>,
    /// `None` if the run was refused before its first step.
    pub plan: Option<Arc<Plan>>,
    /// What the file and the graph together give cause to say.
    pub findings: Findings,
    pub timeline: Timeline,
    /// The attempts that make the result, one for each step that began.
    pub attempts: Vec<Option<Attempt>>,
    /// Steps that were run again, or run past a failure, once the result was fixed.
    pub afterwards: BTreeMap<usize, Attempt>,
    pub samples: SharedList<Sample>,
    pub writes: Vec<Write>,
    pub logs: SharedList<Logged>,
    pub notes: Vec<String>,
    /// How long a real clock ran on during pauses, before the result was fixed.
    pub paused: Ticks,
    pub host_report: Option<Value>,
    pub ending: Option<Ending>,
    pub storage_fault: Option<StorageFault>,
    /// The file ended before the run did, so the ending is made up.
    pub(super) is_cut_short: bool,
    period: Period,
    end_frame: usize,
    current: Option<usize>,
}

impl Run {
    /// A run with no events yet, from its header alone.
    pub fn from_header(header: Header) -> serde_json::Result<Self> {
        let source = Source::recorded(&header.file, header.text.clone(), header.file_hash.clone());
        let graph = match &header.configuration {
            Some(configuration) => Graph::from_configuration(configuration.get())?,
            None => Graph::of_tags(header.tags.iter().map(String::as_str)),
        };
        Ok(Self::new(
            header,
            Arc::new(Scenario::parse(source)),
            Arc::new(graph),
        ))
    }

    /// The same, for a caller that has parsed the header's scenario and graph already.
    pub fn new(header: Header, scenario: Arc<Scenario>, graph: Arc<Graph>) -> Self {
        let has_graph = header.configuration.is_some() || !scenario.capabilities().lists_members;
        let (plan, findings) = if has_graph {
            Plan::resolve(&scenario, &graph)
        } else {
            (None, scenario.findings.clone())
        };
        Self {
            plan: plan.map(Arc::new),
            findings,
            attempts: vec![None; scenario.steps.len()],
            header,
            path: None,
            scenario,
            graph,
            timeline: Timeline::default(),
            afterwards: BTreeMap::new(),
            samples: SharedList::new(),
            writes: Vec::new(),
            logs: SharedList::new(),
            notes: Vec::new(),
            paused: Ticks::ZERO,
            host_report: None,
            ending: None,
            storage_fault: None,
            is_cut_short: false,
            period: Period::Before,
            end_frame: 0,
            current: None,
        }
    }

    /// Whether an event names only steps and members that this run has. One from a damaged file may not.
    pub(super) fn admits(&self, event: &Event) -> bool {
        let known = |member: &MemberId| self.graph.get(*member).is_some();
        match event {
            Event::Changes {
                values, qualities, ..
            } => {
                values.iter().all(|(member, _)| known(member))
                    && qualities.iter().all(|(member, _)| known(member))
            }
            Event::Started { step, .. }
            | Event::Ended { step, .. }
            | Event::Sample {
                step: Some(step), ..
            } => *step < self.attempts.len(),
            Event::Writing { member, .. } => known(member),
            Event::Finished(ending) => {
                let passed = self.passed_steps() == self.attempts.len();
                self.ending.is_none()
                    && ending.status != Status::Running
                    && (passed || ending.status != Status::Succeeded)
            }
            _ => true,
        }
    }

    pub fn apply(&mut self, event: Event) {
        let frame = self.timeline.last();
        match event {
            Event::Changes {
                at,
                values,
                qualities,
            } => {
                self.timeline.push(at, self.current, values);
                qualities
                    .into_iter()
                    .for_each(|(member, quality)| self.timeline.push_quality(member, quality));
            }
            Event::Started { step, at } => {
                let attempt = Attempt {
                    started: at,
                    ended: at,
                    first_frame: frame,
                    last_frame: frame,
                    outcome: None,
                };
                self.current = Some(step);
                if self.period == Period::Before {
                    self.period = Period::During;
                }
                match self.ending {
                    Some(_) => drop(self.afterwards.insert(step, attempt)),
                    None => self.attempts[step] = Some(attempt),
                }
            }
            Event::Ended { step, at, outcome } => {
                let attempt = if self.ending.is_some() {
                    self.afterwards.get_mut(&step)
                } else {
                    self.attempts[step].as_mut()
                };
                if let Some(attempt) = attempt {
                    (attempt.ended, attempt.last_frame, attempt.outcome) =
                        (at, frame, Some(outcome));
                }
                self.current = None;
            }
            Event::Sample { step, at, values } if self.ending.is_none() => {
                self.samples.push(Sample { step, at, values })
            }
            Event::Paused(span) if self.ending.is_none() => self.paused = self.paused + span,
            Event::Sample { .. } | Event::Paused(_) => {}
            Event::Writing {
                member,
                value,
                hand,
            } => {
                let after = if hand {
                    self.last_begun()
                } else {
                    self.current
                };
                self.writes.push(Write {
                    member,
                    value,
                    hand,
                    after,
                    accepted: None,
                });
            }
            Event::Wrote { accepted } => self
                .writes
                .last_mut()
                .into_iter()
                .for_each(|w| w.accepted = Some(accepted)),
            Event::Logged(lines) => {
                self.logs.extend(lines.into_iter().map(|line| Logged {
                    step: self.current,
                    frame,
                    period: self.period,
                    line,
                }));
            }
            Event::Note(note) => self.notes.push(note),
            Event::HostReport(report) => self.host_report = Some(report),
            Event::Finished(ending) => {
                if let Some(step) = self.current {
                    let outcome = Outcome::stopped_by(&ending);
                    self.apply(Event::Ended {
                        step,
                        at: self.timeline.end(),
                        outcome,
                    });
                }
                self.ending = Some(ending);
                self.end_frame = frame;
                self.period = Period::After;
            }
        }
    }

    pub fn id(&self) -> &str {
        &self.header.run
    }

    pub fn status(&self) -> Status {
        self.ending
            .as_ref()
            .map_or(Status::Running, |ending| ending.status)
    }

    /// The result in a word for people.
    pub fn status_word(&self) -> &'static str {
        self.status().word(self.was_stopped())
    }

    /// Whether the run was ended from outside.
    pub fn was_stopped(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.stopped)
    }

    /// Whether anything was observed, so that there is something to judge.
    pub fn has_started(&self) -> bool {
        self.last_begun().is_some() || !self.timeline.frames().is_empty()
    }

    /// The step that is under way.
    pub fn current_step(&self) -> Option<usize> {
        self.current
    }

    pub fn has_passed(&self, step: usize) -> bool {
        self.step_status(step) == StepStatus::Ok
    }

    pub fn error(&self) -> Option<&str> {
        self.ending.as_ref()?.error.as_deref()
    }

    pub fn validation_errors(&self) -> &[String] {
        self.ending
            .as_ref()
            .map_or(&[], |ending| &ending.validation_errors)
    }

    pub fn elapsed_seconds(&self) -> f64 {
        self.ending
            .as_ref()
            .map_or(0.0, |ending| ending.elapsed_ms / 1e3)
    }

    pub fn step_status(&self, step: usize) -> StepStatus {
        match self.attempt(step) {
            Some(attempt) => attempt.status(),
            None if self.ending.is_some() => StepStatus::Skipped,
            None => StepStatus::Pending,
        }
    }

    pub fn attempt(&self, step: usize) -> Option<&Attempt> {
        self.attempts.get(step)?.as_ref()
    }

    pub fn outcome(&self, step: usize) -> Option<&Outcome> {
        self.attempt(step)?.outcome.as_ref()
    }

    pub fn action(&self, step: usize) -> Option<&Action<Address>> {
        self.plan.as_ref()?.actions.get(step)
    }

    /// The steps that failed, could not find out or were stopped.
    pub fn failures(&self) -> impl Iterator<Item = usize> {
        (0..self.attempts.len()).filter(|&step| {
            matches!(
                self.step_status(step),
                StepStatus::Failed | StepStatus::Stopped
            )
        })
    }

    /// The last step that began, as part of the result.
    pub fn last_begun(&self) -> Option<usize> {
        self.attempts.iter().rposition(Option::is_some)
    }

    /// The virtual time that a step took. There is none on a real clock, or for a step that did not run.
    pub fn virtual_elapsed(&self, step: usize) -> Option<Ticks> {
        self.attempt(step)
            .filter(|_| self.header.host.stepped)
            .map(|attempt| attempt.ended - attempt.started)
    }

    /// The last frame that belongs to the scenario. Later ones were played on.
    pub fn end_frame(&self) -> usize {
        if self.ending.is_some() {
            self.end_frame
        } else {
            self.timeline.last()
        }
    }

    pub fn played_on(&self) -> Ticks {
        self.timeline.end() - self.timeline.time(self.end_frame())
    }

    pub fn is_changed_by_hand(&self) -> bool {
        self.writes.iter().any(|write| write.hand)
    }

    pub fn is_racy(&self) -> bool {
        let mut outcomes = (0..self.attempts.len()).filter_map(|step| self.outcome(step));
        outcomes.any(|outcome| !outcome.racy.is_empty())
    }

    pub fn passed_steps(&self) -> usize {
        (0..self.attempts.len())
            .filter(|&step| self.has_passed(step))
            .count()
    }

    pub fn is_green(&self) -> bool {
        self.status() == Status::Succeeded && !self.is_changed_by_hand()
    }

    /// The watch list, resolved.
    pub fn watched(&self) -> &[Address] {
        self.plan.as_ref().map_or(&[], |plan| &plan.watch)
    }

    /// Each write in words, with what became of it.
    pub fn writes_in_words(&self) -> Vec<String> {
        let describe = |write: &Write| {
            let fate = match write.accepted {
                Some(true) => "",
                Some(false) => " (refused)",
                None => " (no answer: it may have been written)",
            };
            let by = if write.hand { " (by hand)" } else { "" };
            format!(
                "{} = {}{by}{fate}",
                self.graph[write.member].path, write.value
            )
        };
        self.writes.iter().map(describe).collect()
    }
}
