//! Takes the engine's events to the run file, the run's state and whoever watches.

use std::io;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::Instant;

use crate::engine::{EventSink, Phase};
use crate::record::{Ending, Event, Outcome, Run, StorageFault, Writer};
use crate::report::plc;
use crate::scenario::Dialect;
use crate::workspace::Workspace;

/// What a watcher needs to keep its own copy of the run.
#[derive(Debug)]
pub enum Update {
    Opened(Box<Run>),
    Event(Event),
    Phase(Phase),
    /// The run goes on, but its file does not.
    NotStored(StorageFault),
    /// Worth saying, and no part of the record.
    Notice(String),
}

pub struct Recorder<'a> {
    workspace: &'a Workspace,
    pub run: Run,
    writer: Option<Writer>,
    observer: &'a mut dyn FnMut(Update),
    /// Times the step that is under way, in case it is stopped before it can give its own time.
    stopwatch: Stopwatch,
}

impl<'a> Recorder<'a> {
    /// A run that cannot be stored goes on all the same, and cannot be verified.
    pub fn open(
        workspace: &'a Workspace,
        mut run: Run,
        should_store: bool,
        observer: &'a mut dyn FnMut(Update),
    ) -> Self {
        let mut writer = None;
        if should_store {
            match workspace.store.create(&run.scenario.id, &run.header) {
                Ok(created) => writer = Some(created),
                Err(error) => run.storage_fault = Some(not_written(workspace, &error)),
            }
        }
        run.path = writer.as_ref().map(|writer| writer.path().to_owned());
        observer(Update::Opened(Box::new(run.clone())));

        let mut recorder = Self {
            workspace,
            run,
            writer,
            observer,
            stopwatch: Stopwatch::default(),
        };
        recorder.mention_spare_folder();
        recorder
    }

    /// Says once, for all the runs of this process, that they are not kept in the project.
    fn mention_spare_folder(&mut self) {
        let (Some(spare), Some(path)) = (&self.workspace.store.spare, &self.run.path) else {
            return;
        };
        if path.starts_with(spare) && !self.workspace.said_read_only.swap(true, Ordering::Relaxed) {
            self.notice(format!(
                "the project cannot be written to, so runs are kept in {}",
                spare.display()
            ));
        }
    }

    pub fn notice(&mut self, words: String) {
        (self.observer)(Update::Notice(words));
    }

    /// Fixes the result, unless it is fixed already.
    pub fn finish(&mut self, ending: Ending, began: Instant) {
        if self.run.ending.is_some() {
            return;
        }

        if let Some(step) = self.run.current_step() {
            let outcome = Outcome {
                elapsed_ms: milliseconds(self.stopwatch.elapsed()),
                ..Outcome::stopped_by(&ending)
            };
            let at = self.run.timeline.end();
            self.event(Event::Ended { step, at, outcome });
        }
        self.event(Event::Finished(Ending {
            elapsed_ms: milliseconds(began.elapsed()),
            ..ending
        }));

        if self.run.scenario.dialect == Dialect::PLC && self.run.validation_errors().is_empty() {
            self.save_plc_result();
        }

        let workspace = self.workspace;
        let id = &self.run.scenario.id;
        let cited = || workspace.reviews.load(id).cited_runs();
        workspace.store.prune(id, workspace.keep_runs, cited);
    }

    fn save_plc_result(&mut self) {
        let mut saved = plc::save(&self.run, &self.workspace.project.results());
        if saved.is_err()
            && let Some(spare) = &self.workspace.store.spare
        {
            saved = plc::save(&self.run, &spare.join("results")).or(saved);
        }

        match saved {
            Ok(path) => self.notice(format!("the result is in {}", path.display())),
            Err(error) => self.event(Event::Note(format!(
                "the result file could not be written: {error}"
            ))),
        }
    }

    fn store(&mut self, event: &Event) {
        let Some(writer) = &mut self.writer else {
            return;
        };
        if let Err(error) = writer.append(event) {
            let fault = not_written(self.workspace, &error);
            self.writer = None;
            self.run.storage_fault = Some(fault.clone());
            (self.observer)(Update::NotStored(fault));
        }
    }
}

impl EventSink for Recorder<'_> {
    fn event(&mut self, event: Event) {
        if matches!(event, Event::Started { .. }) {
            self.stopwatch = Stopwatch::default();
            self.stopwatch.resume();
        }

        self.store(&event);
        (self.observer)(Update::Event(event.clone()));
        self.run.apply(event);
    }

    fn phase(&mut self, phase: Phase) {
        match phase {
            Phase::Running => self.stopwatch.resume(),
            Phase::Paused { .. } | Phase::Ended { .. } => self.stopwatch.pause(),
        }
        (self.observer)(Update::Phase(phase));
    }
}

fn not_written(workspace: &Workspace, error: &io::Error) -> StorageFault {
    StorageFault::NotWritten {
        folder: workspace.store.own.clone(),
        error: error.to_string(),
    }
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// Measures wall-clock time, less pauses.
#[derive(Default)]
struct Stopwatch {
    before_last_pause: Duration,
    running_since: Option<Instant>,
}

impl Stopwatch {
    fn resume(&mut self) {
        self.running_since.get_or_insert_with(Instant::now);
    }

    fn pause(&mut self) {
        self.before_last_pause = self.elapsed();
        self.running_since = None;
    }

    fn elapsed(&self) -> Duration {
        let running = self.running_since.map(|since| since.elapsed());
        self.before_last_pause + running.unwrap_or_default()
    }
}
