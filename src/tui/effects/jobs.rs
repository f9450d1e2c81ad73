//! Runs the jobs that change a host, one after the other, on a thread of their own.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use tokio::runtime::Runtime;

use super::outbox::Outbox;
use crate::engine::{Command, Pace};
use crate::report::last_words;
use crate::scenario::{Dialect, Scenario};
use crate::session::{
    Host, Hosts, Job, Live, Progress, Remote, Reservation, Session, Stop, Suite, Update,
};
use crate::target::{Recycle, StartOptions};
use crate::tui::message::{HostJob, JobNews, Message, Ticket};
use crate::tui::theme::Tone;
use crate::workspace::{Standing, Workspace};

/// What a job that did not get to its end has to say of the equipment that it wrote to.
type LastWords = Option<String>;

/// A job that can be steered and stopped already, though it may still wait for its turn.
struct QueuedJob {
    ticket: Ticket,
    work: Work,
    /// Made when the job is asked for, so that no watching starts between two jobs.
    reservations: Vec<Reservation>,
}

enum Work {
    Play(Box<Session>, Arc<dyn Host>),
    Suite(Suite),
    Recycle(&'static Dialect, Recycle),
}

pub struct JobThread {
    hosts: Hosts,
    live: Live,
    queue: Sender<QueuedJob>,
    /// Those of the last job, once the thread has ended.
    last_words: Receiver<LastWords>,
    /// Stops the latest job.
    stop: Stop,
    /// Steers the latest job, if that is a single run.
    remote: Option<Remote>,
}

impl JobThread {
    pub fn start(
        workspace: &Arc<Workspace>,
        hosts: &Hosts,
        live: &Live,
        runtime: &Arc<Runtime>,
        outbox: &Outbox,
    ) -> Self {
        let (queue, inbox) = channel();
        let (say_last_words, last_words) = channel();
        let runtime = Arc::clone(runtime);
        let worker = JobWorker {
            workspace: Arc::clone(workspace),
            hosts: hosts.clone(),
            live: live.clone(),
            outbox: outbox.clone(),
        };

        std::thread::spawn(move || {
            let mut words = None;
            for job in inbox {
                words = runtime.block_on(worker.perform(job));
            }
            release_runtime(runtime);
            let _ = say_last_words.send(words);
        });

        Self {
            hosts: hosts.clone(),
            live: live.clone(),
            queue,
            last_words,
            stop: Stop::default(),
            remote: None,
        }
    }

    /// Stops the job before it.
    pub fn begin(&mut self, ticket: Ticket, job: HostJob) {
        let dialects = dialects_of(&job);
        let mut reservations = Vec::new();
        for dialect in dialects {
            reservations.push(self.live.reserve(dialect));
            // Whoever starts a job asks for one more try of credentials that were refused.
            self.live.allow_another_login(dialect);
        }

        self.stop();
        self.stop = Stop::default();
        self.remote = None;

        let work = match job {
            HostJob::Play {
                scenario,
                pace,
                options,
                pins,
            } => {
                let host = Arc::clone(self.hosts.of(&scenario));
                let job = Job::new(scenario, host);
                self.steered(
                    Job {
                        options,
                        pins,
                        ..job
                    },
                    pace,
                )
            }
            HostJob::Suite(scenarios) => Work::Suite(self.suite(scenarios)),
            HostJob::Recycle(dialect, how) => Work::Recycle(dialect, how),
        };
        let _ = self.queue.send(QueuedJob {
            ticket,
            work,
            reservations,
        });
    }

    fn steered(&mut self, job: Job, pace: Pace) -> Work {
        let host = Arc::clone(&job.host);
        let (session, remote) = Session::steered(job, pace);

        self.stop = remote.stop.clone();
        self.remote = Some(remote);
        Work::Play(Box::new(session), host)
    }

    fn suite(&self, scenarios: Vec<Arc<Scenario>>) -> Suite {
        Suite {
            scenarios,
            options: StartOptions::default(),
            by_host: false,
            timeout: None,
            fail_fast: false,
            stop: self.stop.clone(),
        }
    }

    pub fn send(&self, command: Command) {
        if let Some(remote) = &self.remote {
            remote.send(command);
        }
    }

    pub fn rewind(&self) {
        if let Some(remote) = &self.remote {
            remote.rewind();
        }
    }

    pub fn stop(&self) {
        self.stop.stop("it was stopped");
    }

    /// Stops the job, and waits for it to be recorded, but not past the deadline.
    pub fn finish(self, why: &str, deadline: Instant) -> LastWords {
        self.stop.stop(why);
        drop(self.queue);

        let patience = deadline.saturating_duration_since(Instant::now());
        self.last_words.recv_timeout(patience).ok().flatten()
    }
}

/// The dialects whose hosts a job uses, each once.
fn dialects_of(job: &HostJob) -> Vec<&'static Dialect> {
    match job {
        HostJob::Play { scenario, .. } => vec![scenario.dialect],
        HostJob::Recycle(dialect, _) => vec![dialect],
        HostJob::Suite(scenarios) => {
            let mut dialects: Vec<_> = scenarios.iter().map(|it| it.dialect).collect();
            dialects.sort_by_key(|dialect| dialect.name);
            dialects.dedup();
            dialects
        }
    }
}

/// The last owner shuts the runtime down, without waiting for a name lookup that hangs.
pub fn release_runtime(runtime: Arc<Runtime>) {
    if let Some(runtime) = Arc::into_inner(runtime) {
        runtime.shutdown_background();
    }
}

struct JobWorker {
    workspace: Arc<Workspace>,
    hosts: Hosts,
    live: Live,
    outbox: Outbox,
}

impl JobWorker {
    async fn perform(&self, job: QueuedJob) -> LastWords {
        let ticket = job.ticket;
        let mut reservations = job.reservations;

        let last_words = match job.work {
            Work::Play(session, host) => {
                self.play(ticket, *session, host.as_ref(), &mut reservations)
                    .await
            }
            Work::Suite(suite) => self.run_suite(ticket, &suite).await,
            Work::Recycle(dialect, how) => {
                self.recycle(dialect, &how).await;
                None
            }
        };

        drop(reservations);
        self.tell(ticket, JobNews::Closed);
        last_words
    }

    fn tell(&self, ticket: Ticket, news: JobNews) {
        self.outbox.send(Message::Job(ticket, news));
    }

    /// The session stays with the host after the run, but the host is reserved only until the
    /// result is fixed, and again for each step back.
    async fn play(
        &self,
        ticket: Ticket,
        session: Session,
        host: &dyn Host,
        reservations: &mut Vec<Reservation>,
    ) -> LastWords {
        let mut observer = |update| {
            match &update {
                Update::Preparing => reservations.push(self.live.reserve(host.dialect())),
                Update::Opened(run) => self.live.learn_from(run),
                Update::Finished(_) => reservations.clear(),
                _ => {}
            }
            self.tell(ticket, JobNews::Run(update));
        };

        let mut lock = self.hosts.lock(host);
        let run = session
            .play(&self.workspace, &mut lock, &mut observer)
            .await;
        last_words(&run)
    }

    /// Gives the last words of the latest run that had any.
    async fn run_suite(&self, ticket: Ticket, suite: &Suite) -> LastWords {
        let id_at = |position: usize| suite.scenarios[position].id.clone();
        let latest_words = RefCell::new(None);

        let progress = |progress| match progress {
            Progress::Began(position) => self.tell(ticket, JobNews::ScenarioBegan(id_at(position))),
            Progress::Notice(words) => self.outbox.notice(Tone::Info, words),
            Progress::Ended(position, report) => {
                let last_words = last_words(&report.run);
                if last_words.is_some() {
                    latest_words.replace(last_words.clone());
                }

                let ended = JobNews::ScenarioEnded {
                    id: id_at(position),
                    standing: Standing::of(&report),
                    last_words,
                };
                self.tell(ticket, ended);
            }
        };
        let observer = |_, update| self.tell(ticket, JobNews::ScenarioRun(update));

        suite
            .run_watched(&self.workspace, &self.hosts, &progress, &observer)
            .await;
        latest_words.into_inner()
    }

    async fn recycle(&self, dialect: &Dialect, how: &Recycle) {
        match self.hosts.recycle(&self.workspace, dialect, how).await {
            Ok(()) => self.outbox.notice(Tone::Good, "the host has recycled"),
            Err(error) => self.outbox.notice(Tone::Bad, error),
        }
    }
}
