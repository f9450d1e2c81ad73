//! Pausing, stepping and breakpoints.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::Instant;

use super::condition::Trigger;
use super::{Afterwards, Engine, EventSink};
use crate::model::{Change, Graph, Ticks};
use crate::record::Event;
use crate::scenario::Literal;
use crate::target::{Fault, Target};

/// How far the engine goes before it pauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Paused,
    /// One slice, hop or poll.
    Beat,
    /// To the end of one step.
    Step,
    /// Until just before this step.
    To(usize),
    Free,
}

#[derive(Clone, Debug, Default)]
pub struct Breaks {
    pub steps: BTreeSet<usize>,
    /// As typed. See [`super::Condition`].
    pub conditions: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Command {
    Go(Pace),
    Breaks(Breaks),
    /// Virtual seconds a second. `None` is unlimited.
    Speed(Option<f64>),
    /// A hand-made write to the member with this path.
    Write(String, Literal),
    /// Tags that someone else polled, for the record.
    Observed(Vec<(String, crate::model::Reading)>),
    Afterwards(Afterwards),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Phase {
    Running,
    /// Before `step`, or `inside` it. `reason` names the breakpoint, if one was hit.
    Paused {
        step: usize,
        inside: bool,
        reason: Option<String>,
    },
    /// The result is fixed, and the host is as the run left it. `next` is the step that going on would run.
    Ended {
        next: Option<usize>,
    },
}

/// The engine's inbox and settings. They outlive an engine, so that a rewind keeps them.
pub struct Controls {
    inbox: Option<mpsc::UnboundedReceiver<Command>>,
    pub(super) pace: Pace,
    /// Commands that wait for the next gate, so that each of several quick presses does its own step.
    queue: VecDeque<Command>,
    breaks: Breaks,
    pub(super) triggers: Vec<Trigger>,
    pub(super) tripped: Option<String>,
    pub(super) speed: Option<f64>,
    created: Instant,
    paused_for: Duration,
}

impl Controls {
    /// Starts at `pace`. With no inbox, nothing can pause the run.
    pub fn new(inbox: Option<mpsc::UnboundedReceiver<Command>>, pace: Pace) -> Self {
        // A first step is a request like any other, so the gate before it must not count as its end.
        let steps = matches!(pace, Pace::Beat | Pace::Step);
        Self {
            inbox,
            pace: if steps { Pace::Paused } else { pace },
            queue: steps.then_some(Command::Go(pace)).into_iter().collect(),
            breaks: Breaks::default(),
            triggers: Vec::new(),
            tripped: None,
            speed: None,
            created: Instant::now(),
            paused_for: Duration::ZERO,
        }
    }

    /// Wall-clock time less pauses, so that a pause uses up no timeout.
    pub(super) fn active_time(&self) -> Duration {
        self.created.elapsed().saturating_sub(self.paused_for)
    }

    pub(super) async fn next(&mut self) -> Command {
        if let Some(inbox) = &mut self.inbox
            && let Some(command) = inbox.recv().await
        {
            return command;
        }
        std::future::pending().await
    }

    /// Presses made before a failure was seen must not carry the run past it.
    pub(super) fn forget_queue(&mut self) {
        self.queue.clear();
        self.tripped = None;
    }

    /// Sets the conditions afresh, for a new run.
    pub(super) fn arm(&mut self, graph: &Graph) {
        (self.triggers, self.tripped) = (Vec::new(), None);
        self.set_breaks(self.breaks.clone(), graph);
    }

    fn set_breaks(&mut self, breaks: Breaks, graph: &Graph) {
        self.triggers
            .retain(|trigger| breaks.conditions.contains(&trigger.text));
        for text in &breaks.conditions {
            if !self.triggers.iter().any(|trigger| trigger.text == *text) {
                self.triggers.extend(Trigger::new(text, graph));
            }
        }
        self.breaks = breaks;
    }

    /// Whether something waits for the next gate, so that a sleep should not.
    pub(super) fn wants_gate(&self) -> bool {
        self.pace == Pace::Paused
            || self.tripped.is_some()
            || matches!(self.queue.front(), Some(Command::Write(..)))
    }
}

impl<T: Target, S: EventSink> Engine<'_, T, S> {
    pub(super) fn accept(&mut self, command: Command) {
        let controls = &mut *self.controls;
        match command {
            Command::Go(Pace::Paused) => {
                controls.pace = Pace::Paused;
                controls
                    .queue
                    .retain(|queued| !matches!(queued, Command::Go(_)));
            }
            Command::Go(pace) if matches!(controls.pace, Pace::Free | Pace::To(_)) => {
                controls.pace = pace
            }
            Command::Go(_) | Command::Write(..) => controls.queue.push_back(command),
            Command::Breaks(breaks) => controls.set_breaks(breaks, &self.script.graph),
            Command::Speed(speed) => controls.speed = speed,
            Command::Observed(readings) => {
                let known =
                    |(path, reading): (String, _)| Some((self.script.graph.tag(&path)?, reading));
                let changes: Vec<Change> = readings.into_iter().filter_map(known).collect();
                self.backlog.extend(changes);
            }
            Command::Afterwards(_) => {}
        }
    }

    /// A place where the run can pause.
    pub(super) async fn gate(&mut self) -> Result<(), Fault> {
        self.beat = self.beat.map(|beat| beat + 1);
        if self.to_replay.is_some() {
            return self.replay_writes().await;
        }
        while let Some(command) = self
            .controls
            .inbox
            .as_mut()
            .and_then(|inbox| inbox.try_recv().ok())
        {
            self.accept(command);
        }
        self.check_triggers();
        let (step, inside) = (self.cursor, self.beat.is_some());
        let at_breakpoint = (!inside && self.controls.breaks.steps.contains(&step))
            .then(|| "breakpoint".to_owned());
        let mut reason = self.controls.tripped.take().or(at_breakpoint);
        let arrived = match self.controls.pace {
            Pace::Paused | Pace::Beat => true,
            Pace::Step => !inside,
            Pace::To(target) => !inside && step >= target,
            Pace::Free => false,
        };
        if arrived || reason.is_some() {
            self.controls.pace = Pace::Paused;
        }
        let (began, mut announced) = (Instant::now(), false);
        loop {
            let paused = self.controls.pace == Pace::Paused;
            match self
                .controls
                .queue
                .pop_front_if(|command| paused || matches!(command, Command::Write(..)))
            {
                Some(Command::Go(pace)) => self.controls.pace = pace,
                Some(Command::Write(path, value)) => self.write_by_hand(&path, value).await?,
                _ if !paused => break,
                _ => {
                    self.record_changes();
                    if !std::mem::replace(&mut announced, true) {
                        self.sink.phase(Phase::Paused {
                            step,
                            inside,
                            reason: reason.take(),
                        });
                    }
                    self.listen().await?;
                }
            }
        }
        if announced {
            // What tripped during the pause was seen as it happened.
            self.controls.tripped = None;
            self.controls.paused_for += began.elapsed();
            if !self.target.is_stepped() && (inside || step > 0) {
                self.sink
                    .event(Event::Paused(Ticks::from_duration(began.elapsed())));
            }
            self.sink.phase(Phase::Running);
            self.target.confirm().await?;
        }
        Ok(())
    }

    /// Waits for a command or for news from the host.
    pub(super) async fn listen(&mut self) -> Result<(), Fault> {
        tokio::select! {
            command = self.controls.next() => self.accept(command),
            changed = self.target.changed() => changed?,
        }
        Ok(())
    }
}
