//! Takes the engine's events to the run file, the run's state and whoever watches.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::time::Instant;

use super::Workspace;
use crate::engine::{Phase, Sink};
use crate::record::{Ending, Event, Run, Writer};
use crate::report::plc;

/// What a watcher needs to keep its own copy of the run.
#[derive(Debug)]
pub enum Update {
    Opened(Box<Run>),
    Event(Event),
    Phase(Phase),
    /// Worth saying, and no part of the record.
    Notice(String),
}

pub struct Recorder<'a> {
    workspace: &'a Workspace,
    pub run: Run,
    writer: Option<Writer>,
    observer: &'a mut dyn FnMut(Update),
}

impl<'a> Recorder<'a> {
    /// A run that cannot be stored goes on all the same, and says so.
    pub fn open(
        workspace: &'a Workspace,
        mut run: Run,
        store: bool,
        observer: &'a mut dyn FnMut(Update),
    ) -> Self {
        let created = store
            .then(|| workspace.store.create(&run.scenario.id, &run.header))
            .transpose();
        run.path = created
            .iter()
            .flatten()
            .map(|(writer, _)| writer.path().to_owned())
            .next();
        observer(Update::Opened(Box::new(run.clone())));
        let mut recorder = Self {
            workspace,
            run,
            writer: None,
            observer,
        };
        match created {
            Ok(Some((writer, is_spare))) => {
                if let Some(spare) = workspace.store.spare.as_ref().filter(|_| is_spare)
                    && !workspace.said_read_only.swap(true, Ordering::Relaxed)
                {
                    recorder.notice(format!(
                        "the project cannot be written to, so runs are kept in {}",
                        spare.display()
                    ));
                }
                recorder.writer = Some(writer);
            }
            Ok(None) => {}
            Err(error) => recorder.unstored(&error),
        }
        recorder
    }

    pub fn notice(&mut self, words: String) {
        (self.observer)(Update::Notice(words));
    }

    /// Fixes the result, unless it is fixed already.
    pub fn finish(&mut self, ending: Ending, began: Instant) {
        if self.run.ending.is_some() {
            return;
        }
        self.event(Event::Finished(Ending {
            elapsed_ms: began.elapsed().as_secs_f64() * 1e3,
            ..ending
        }));
        let (workspace, scenario) = (self.workspace, Arc::clone(&self.run.scenario));
        if scenario.is_plc() && self.run.validation_errors().is_empty() {
            let in_spare = |error| {
                workspace
                    .store
                    .spare
                    .iter()
                    .find_map(|spare| plc::save(&self.run, &spare.join("results")).ok())
                    .ok_or(error)
            };
            match plc::save(&self.run, &workspace.project.results()).or_else(in_spare) {
                Ok(path) => self.notice(format!("the result is in {}", path.display())),
                Err(error) => self.event(Event::Note(format!(
                    "the result file could not be written: {error}"
                ))),
            }
        }
        workspace
            .store
            .prune(&scenario.id, workspace.keep_runs, || {
                workspace.reviews.cited_runs(&scenario.id)
            });
    }

    fn unstored(&mut self, error: &std::io::Error) {
        self.writer = None;
        let place = self.workspace.store.own.display();
        self.event(Event::Note(format!(
            "this run could not be stored whole in {place}: {error}"
        )));
    }
}

impl Sink for Recorder<'_> {
    fn event(&mut self, event: Event) {
        let written = self
            .writer
            .as_mut()
            .map_or(Ok(()), |writer| writer.append(&event));
        (self.observer)(Update::Event(event.clone()));
        self.run.apply(event);
        if let Err(error) = written {
            self.unstored(&error);
        }
    }

    fn phase(&mut self, phase: Phase) {
        (self.observer)(Update::Phase(phase));
    }
}
