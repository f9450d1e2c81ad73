//! The part of a session in which the steps are run, and then whatever is asked for after them.

use std::sync::Arc;

use tracing::{debug, info};

use super::guard::{Cut, Guard};
use super::host::{BoxedTarget, Outline, OwnRunner};
use super::lock::IfBusy;
use super::recorder::Recorder;
use super::rewind::Rewind;
use super::update::Notice;
use crate::engine::{Afterwards, Engine, EventSink};
use crate::model::Ticks;
use crate::record::{Ending, Event, Run};
use crate::workspace::Workspace;

/// What follows from a run that has let go of the host.
pub enum Played {
    /// The session ends with this run.
    Last(Arc<Run>),
    SteppedBack(Rewind),
}

/// Leaves the steps to the host's own runner, which can be stopped but not steered.
pub async fn run_by_host(
    runner: &dyn OwnRunner,
    guard: &mut Guard<'_>,
    mut recorder: Recorder<'_>,
) -> Played {
    let outline = Outline::of(&recorder.run());
    let ending = guard.during(runner.run(&outline, &mut recorder)).await;

    recorder.finish(ending.unwrap_or_else(Ending::stopped), guard.began);
    Played::Last(recorder.hand_over())
}

type RecordingEngine<'a> = Engine<'a, BoxedTarget, Recorder<'a>>;

/// One engine with the host.
pub struct Stage<'a, 'lock> {
    workspace: &'a Workspace,
    guard: &'a mut Guard<'lock>,
    engine: RecordingEngine<'a>,
}

impl<'a, 'lock> Stage<'a, 'lock> {
    pub fn new(
        workspace: &'a Workspace,
        guard: &'a mut Guard<'lock>,
        engine: RecordingEngine<'a>,
    ) -> Self {
        Self {
            workspace,
            guard,
            engine,
        }
    }

    /// With a `rewind`, the run begins as a replay.
    pub async fn play(mut self, rewind: Option<Rewind>) -> Played {
        let played = self.play_until_cut(rewind).await;
        self.engine.release_timers().await;

        match played {
            Ok(()) => Played::Last(self.engine.sink.hand_over()),
            Err(Cut::Halt(halt)) => {
                debug!(%halt, "the session was cut short");
                self.finish(Ending::stopped(halt));
                Played::Last(self.engine.sink.hand_over())
            }
            Err(Cut::Rewind) => {
                self.finish(Ending::stopped("it was stepped back"));
                let parent = self.engine.sink.hand_over();
                let rewind = Rewind::new(parent, self.engine.hand_writes());
                info!(
                    step = rewind.step,
                    hand_writes = rewind.writes.len(),
                    "stepping back"
                );
                Played::SteppedBack(rewind)
            }
        }
    }

    async fn play_until_cut(&mut self, rewind: Option<Rewind>) -> Result<(), Cut> {
        let ending = match self.guard.during(begin(&mut self.engine, rewind)).await? {
            Some(ending) => ending,
            None => self.guard.during_play(self.engine.play()).await?,
        };
        self.finish(ending);

        self.play_on_for_verdicts().await?;
        if self.guard.is_steered() {
            self.serve_requests().await?;
        }
        Ok(())
    }

    fn finish(&mut self, ending: Ending) {
        self.engine.sink.finish(ending, self.guard.began);
    }

    /// A verdict may rest on what happened after the end of its run. This run has to get as far, or
    /// the two could not be compared.
    async fn play_on_for_verdicts(&mut self) -> Result<(), Cut> {
        let span = self.span_that_verdicts_need();
        if span <= Ticks::ZERO {
            return Ok(());
        }

        debug!(%span, "playing on as far as a verdict asks");
        let playing_on = self.engine.afterwards(Afterwards::PlayOn(span));
        self.guard.during_play(playing_on).await?;

        if let Some(lost) = self.engine.lost() {
            let note = format!("it could not play on as far as a verdict asks: {lost}");
            self.engine.sink.event(Event::Note(note));
        }
        Ok(())
    }

    fn span_that_verdicts_need(&self) -> Ticks {
        let run = self.engine.sink.run();
        let host = &run.header.host;
        let is_comparable = run.is_green() && host.stepped && !run.scenario.judge.is_empty();
        if !is_comparable {
            return Ticks::ZERO;
        }

        let verdicts = self.workspace.reviews.load(&run.scenario.id);
        verdicts.horizon(host.demo)
    }

    /// Does what the player asks after the run, until the host is lost. The lock is held only while
    /// there is something to do, so that a player that is left open keeps nobody off the host.
    async fn serve_requests(&mut self) -> Result<(), Cut> {
        let scenario = self.engine.sink.run().scenario.id.clone();

        while self.engine.lost().is_none() {
            self.guard.lock.release();
            let Ok(request) = self.guard.during_play(self.engine.idle()).await? else {
                break;
            };

            match self.guard.lock.acquire(&scenario, IfBusy::GiveUp).await {
                Ok(_) => {
                    let serving = self.engine.afterwards(request);
                    self.guard.during_play(serving).await?;
                }
                Err(error) => self.engine.sink.notice(Notice::NoLock(error)),
            }
        }

        debug!(scenario, "the host is no longer as the run left it");
        Ok(())
    }
}

/// Starts a run, and replays it up to the step that was stepped back over. Gives its ending if it
/// got no further.
async fn begin(engine: &mut RecordingEngine<'_>, rewind: Option<Rewind>) -> Option<Ending> {
    engine.begin().await;
    let rewind = rewind?;
    let ending = engine.replay(rewind.step, rewind.writes.clone()).await;

    let difference = rewind.first_difference(&engine.sink.run());
    debug!(differs = difference.is_some(), "replayed the run");
    if let Some(difference) = difference {
        let note = format!("the replay differs from the record: {difference}");
        engine.sink.event(Event::Note(note));
    } else if ending.is_none() {
        engine.sink.notice(Notice::ReplayMatches);
    }
    ending
}
