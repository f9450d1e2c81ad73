//! One scenario on one host: its run, what is done after it, and each step back.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::mpsc;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::Instant;

use super::guard::{Cut, Guard};
use super::prepare::{Preparation, Ready};
use super::recorder::Recorder;
use super::{Host, HostLock, Stop, Update, host_runner};
use crate::analysis::divergences;
use crate::engine::{Afterwards, Command, Controls, Engine, EventSink, HandWrite, Pace, Script};
use crate::model::Ticks;
use crate::record::{Ending, Event, Run};
use crate::scenario::Scenario;
use crate::target::Target;
use crate::target::devhost::StartOptions;
use crate::workspace::{Workspace, git};

#[derive(Clone)]
pub struct Job {
    pub scenario: Arc<Scenario>,
    pub host: Host,
    pub options: StartOptions,
    pub by_host: bool,
    pub timeout: Option<Duration>,
    /// Tags to record besides those that a PLC file names.
    pub pins: Vec<String>,
}

/// The player's end of a session.
#[derive(Clone)]
pub struct Remote {
    commands: mpsc::UnboundedSender<Command>,
    rewinds: mpsc::UnboundedSender<()>,
    pub stop: Stop,
}

impl Remote {
    pub fn send(&self, command: Command) {
        let _ = self.commands.send(command);
    }

    pub fn rewind(&self) {
        let _ = self.rewinds.send(());
    }
}

pub struct Session {
    job: Job,
    controls: Controls,
    stop: Stop,
    rewinds: Option<mpsc::UnboundedReceiver<()>>,
}

struct Rewind {
    step: usize,
    writes: Vec<HandWrite>,
}

/// Why a run cannot be stepped back, if it cannot.
pub fn why_no_rewind(run: &Run) -> Option<&'static str> {
    let reasons = [
        (
            !run.scenario.capabilities().can_recycle,
            "a PLC cannot be rewound: its writes have moved real equipment",
        ),
        (
            !run.header.host.stepped,
            "a real clock cannot be rewound. Start the host with --stepped",
        ),
        (
            !run.header.host.clean,
            "this run did not start from a recycled host, so it cannot be replayed",
        ),
        (
            run.last_begun().is_none(),
            "nothing has run yet, so there is nothing to step back over",
        ),
    ];
    reasons
        .into_iter()
        .find(|(applies, _)| *applies)
        .map(|(_, reason)| reason)
}

impl Session {
    /// Runs straight through, and ends with the run.
    pub fn straight(job: Job, stop: Stop) -> Self {
        Self {
            job,
            controls: Controls::new(None, Pace::Free),
            stop,
            rewinds: None,
        }
    }

    /// Takes commands, and stays with the host after the run until it is stopped.
    pub fn steered(job: Job, pace: Pace) -> (Self, Remote) {
        let ((commands, inbox), (rewinds, requests)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let remote = Remote {
            commands,
            rewinds,
            stop: Stop::default(),
        };
        (
            Self {
                job,
                controls: Controls::new(Some(inbox), pace),
                stop: remote.stop.clone(),
                rewinds: Some(requests),
            },
            remote,
        )
    }

    /// Gives the last run.
    pub async fn play(
        self,
        workspace: &Arc<Workspace>,
        lease: &mut HostLock,
        observer: &mut dyn FnMut(Update),
    ) -> Run {
        let Self {
            job,
            mut controls,
            stop,
            rewinds,
        } = self;
        let mut guard = Guard {
            stop,
            lease,
            timeout: job.timeout,
            began: Instant::now(),
            rewinds,
        };
        let mut past: Option<(Run, Rewind)> = None;
        loop {
            let (started, home) = (Timestamp::now(), workspace.project.home());
            let commit = spawn_blocking(move || git::commit(&home));
            guard.began = Instant::now();
            // A gateway is never taken from someone: their run would leave equipment part of the way.
            let may_take_over = job.options.restart
                && past.is_none()
                && !job.scenario.capabilities().moves_equipment;
            let leased = match job.scenario.is_broken() {
                true => Ok(false),
                false => guard.lease.acquire(&job.scenario.id, may_take_over).await,
            };
            let mut preparation = Preparation {
                is_demo: guard.lease.is_private(),
                ..Preparation::default()
            };
            let mut ready = match &leased {
                Err(busy) => Err(Ending::canceled(busy)),
                Ok(taken) => {
                    let options = StartOptions {
                        fresh: job.options.fresh || *taken,
                        ..job.options
                    };
                    guard
                        .during(preparation.get_ready(workspace, &job, options))
                        .await
                        .unwrap_or_else(|why| Err(Ending::stopped(why)))
                }
            };

            let commit = match await_commit(&mut guard, commit).await {
                Ok(answer) => answer,
                Err(why) => {
                    // If the host could not be got ready either, that is the better reason.
                    ready = ready.and(Err(Ending::stopped(why)));
                    Err(git::Refusal::TooSlow)
                }
            };
            if let Err(refusal) = &commit {
                let note = format!("the run's commit is not known: {refusal}");
                preparation.facts.notes.push(note);
            }

            let mut run = preparation.run(workspace, &job, started);
            run.header.commit = commit.unwrap_or_default();
            run.header.parent = past.as_ref().map(|(parent, _)| parent.id().to_owned());
            let remembered = preparation.facts.configuration.take().map(|configuration| {
                let (workspace, demo) = (Arc::clone(workspace), run.header.host.demo);
                spawn_blocking(move || workspace.remember_configuration(&configuration, demo))
            });
            // A run that was turned away must not hide the one that has the host.
            let mut recorder = Recorder::open(workspace, run, leased.is_ok(), observer);
            preparation
                .facts
                .notes
                .into_iter()
                .for_each(|note| recorder.event(Event::Note(note)));
            let mut stage = Stage {
                workspace,
                guard: &mut guard,
                past: past.take(),
            };
            let (run, rewind) = match ready {
                Ok(Ready::DevHostTarget(link, script)) => {
                    stage.perform(*link, script, recorder, &mut controls).await
                }
                Ok(Ready::Tags(tags, script)) => {
                    stage.perform(*tags, script, recorder, &mut controls).await
                }
                Ok(Ready::Host(host, status, configuration)) => {
                    let ending = guard
                        .during(host_runner::run(
                            &host,
                            &status,
                            &configuration,
                            &mut recorder,
                        ))
                        .await;
                    recorder.finish(ending.unwrap_or_else(Ending::stopped), guard.began);
                    (recorder.run, None)
                }
                Err(ending) => {
                    recorder.finish(ending, guard.began);
                    (recorder.run, None)
                }
            };
            if let Some(remembered) = remembered {
                let _ = remembered.await;
            }
            match rewind {
                Some(rewind) => past = Some((run, rewind)),
                None => return run,
            }
        }
    }
}

type CommitAnswer = Result<Option<String>, git::Refusal>;

/// Waits for git, or says what cut the run short meanwhile.
async fn await_commit(
    guard: &mut Guard<'_>,
    asked: JoinHandle<CommitAnswer>,
) -> Result<CommitAnswer, String> {
    // A run that has been cut short already still keeps an answer that is there.
    let answer = if asked.is_finished() {
        asked.await
    } else {
        guard.during(asked).await?
    };
    Ok(answer.unwrap_or(Ok(None)))
}

/// The part of a session in which one engine has the host.
struct Stage<'a, 'b> {
    workspace: &'a Workspace,
    guard: &'a mut Guard<'b>,
    past: Option<(Run, Rewind)>,
}

type Playing<'a, 'b, T> = Engine<'a, T, Recorder<'b>>;

impl Stage<'_, '_> {
    async fn perform(
        &mut self,
        target: impl Target,
        script: Script,
        recorder: Recorder<'_>,
        controls: &mut Controls,
    ) -> (Run, Option<Rewind>) {
        let mut engine = Engine::new(target, recorder, script, controls);
        let rewind = match self.drive(&mut engine).await {
            Ok(()) => None,
            Err(Cut::Stopped(why)) => {
                engine.sink.finish(Ending::stopped(why), self.guard.began);
                None
            }
            Err(Cut::Rewind) => {
                let step = engine.sink.run.last_begun().unwrap_or_default();
                engine
                    .sink
                    .finish(Ending::stopped("it was stepped back"), self.guard.began);
                let earlier = engine
                    .hand_writes()
                    .iter()
                    .filter(|write| (write.step, write.beat) <= (step, None));
                Some(Rewind {
                    step,
                    writes: earlier.cloned().collect(),
                })
            }
        };
        (engine.sink.run, rewind)
    }

    async fn drive<T: Target>(&mut self, engine: &mut Playing<'_, '_, T>) -> Result<(), Cut> {
        let ending = match self
            .guard
            .during(begin(engine, self.past.take()))
            .await
            .map_err(Cut::Stopped)?
        {
            Some(ending) => ending,
            None => self.guard.during_play(engine.play()).await?,
        };
        engine.sink.finish(ending, self.guard.began);
        let (run, id) = (&engine.sink.run, engine.sink.run.scenario.id.clone());
        let is_comparable =
            run.is_green() && run.header.host.stepped && !run.scenario.judge.is_empty();
        let horizon = if is_comparable {
            self.workspace
                .reviews
                .load(&id)
                .horizon(run.header.host.demo)
        } else {
            Ticks::ZERO
        };
        if horizon > Ticks::ZERO {
            self.guard
                .during_play(engine.afterwards(Afterwards::PlayOn(horizon)))
                .await?;
            if let Some(lost) = engine.lost().map(ToString::to_string) {
                engine.sink.event(Event::Note(format!(
                    "it could not play on as far as a verdict asks: {lost}"
                )));
            }
        }
        while self.guard.rewinds.is_some() && engine.lost().is_none() {
            self.guard.lease.release();
            match self.guard.during_play(engine.idle()).await? {
                Ok(request) => match self.guard.lease.acquire(&id, false).await {
                    Ok(_) => self.guard.during_play(engine.afterwards(request)).await?,
                    Err(busy) => engine.sink.notice(busy),
                },
                Err(_) => break,
            }
        }
        Ok(())
    }
}

/// Starts a run, and replays it up to the step that was stepped back over. Gives its ending if it got no further.
async fn begin<T: Target>(
    engine: &mut Playing<'_, '_, T>,
    past: Option<(Run, Rewind)>,
) -> Option<Ending> {
    engine.begin().await;
    let (parent, Rewind { step, writes }) = past?;
    let ending = engine.replay(step, writes).await;
    let replayed = &engine.sink.run;
    let reach = [
        parent
            .attempt(step)
            .map_or(0, |attempt| attempt.first_frame),
        replayed.timeline.last(),
    ];
    match divergences([&parent, replayed], reach).first() {
        Some(first) => engine.sink.event(Event::Note(format!(
            "the replay differs from the record: {}",
            first.sentence()
        ))),
        None if ending.is_none() => engine
            .sink
            .notice("stepped back; the replay matches the record".to_owned()),
        None => {}
    }
    ending
}
