//! What can be done once a run's result is fixed. None of it changes that result.

use std::collections::BTreeMap;

use super::observe::View;
use super::{Command, Engine, EventSink, Pace, Phase};
use crate::model::Ticks;
use crate::record::Event;
use crate::scenario::Literal;
use crate::target::{Fault, Target};

/// How far "would it pass later?" looks.
const LATER_BOUND: Ticks = Ticks::whole_seconds(120);

#[derive(Clone, Debug)]
pub enum Afterwards {
    /// Run the failed step again.
    Retry,
    /// Run the steps after it.
    GoOn(Pace),
    PlayOn(Ticks),
    /// Play on until the failed check holds.
    Later,
    Write(String, Literal),
}

impl<T: Target, S: EventSink> Engine<'_, T, S> {
    /// Waits for something to do. Meanwhile only each member's latest value is kept, so waiting costs no memory.
    pub async fn idle(&mut self) -> Result<Afterwards, Fault> {
        if let Some(lost) = &self.lost {
            return Err(lost.clone());
        }
        self.controls.pace = Pace::Free;
        self.sink.phase(Phase::Ended {
            next: (self.cursor < self.script.plan.actions.len()).then_some(self.cursor),
        });
        loop {
            tokio::select! {
                command = self.controls.next() => match command {
                    Command::Afterwards(request) => return Ok(request),
                    Command::Write(path, value) => return Ok(Afterwards::Write(path, value)),
                    Command::Go(_) => {}
                    setting => self.accept(setting),
                },
                changed = self.target.changed() => changed?,
            }
            let latest: BTreeMap<_, _> = self
                .backlog
                .drain(..)
                .chain(self.target.take_changes())
                .collect();
            self.backlog.extend(latest);
        }
    }

    pub async fn afterwards(&mut self, request: Afterwards) {
        self.sink.phase(Phase::Running);
        self.controls.pace = Pace::Free;
        match self.serve(request).await {
            Ok(()) => self.controls.forget_queue(),
            Err(lost @ Fault::Lost(_)) => self.lost = Some(lost),
            Err(fault) => self.sink.event(Event::Note(fault.to_string())),
        }
        self.beat = None;
    }

    async fn serve(&mut self, request: Afterwards) -> Result<(), Fault> {
        self.target.confirm().await?;
        self.record_changes();
        let plan = self.script.plan.clone();
        match request {
            Afterwards::Write(path, value) => self.write_by_hand(&path, value).await?,
            Afterwards::PlayOn(span) => self.play_on(span, None).await?,
            Afterwards::Later => self.play_on(LATER_BOUND, self.failed).await?,
            Afterwards::Retry => {
                if let Some(step) = self.failed {
                    let resume = std::mem::replace(&mut self.cursor, step);
                    self.attempt(step).await;
                    self.cursor = resume;
                }
            }
            Afterwards::GoOn(Pace::Free) => drop(self.run_until(plan.actions.len()).await),
            Afterwards::GoOn(Pace::To(step)) => {
                drop(self.run_until(step.min(plan.actions.len())).await)
            }
            Afterwards::GoOn(_) => drop(
                self.run_until((self.cursor + 1).min(plan.actions.len()))
                    .await,
            ),
        }
        Ok(())
    }

    /// Always in whole seconds from the end, so that every run of a file plays on over the same marks.
    async fn play_on(&mut self, span: Ticks, until_holds: Option<usize>) -> Result<(), Fault> {
        let plan = self.script.plan.clone();
        let check = until_holds.and_then(|step| plan.actions[step].check());
        self.beat = Some(0);
        for second in 0..span.0 / Ticks::SECOND.0 {
            if second > 0 {
                self.gate().await?;
            }
            self.pass(Ticks::SECOND).await?;
            if let Some(check) = check
                && self.evaluate(check, View::True).await?.holds
            {
                break;
            }
        }
        self.record_changes();
        self.record_log().await;
        Ok(())
    }
}
