//! The jobs that change a host, one after the other on a thread of their own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use tokio::runtime::Runtime;

use crate::engine::Command;
use crate::report;
use crate::session::{Host, Hosts, Job, Progress, Recycler, Remote, Session, Stop, Suite};
use crate::target::devhost::{HostFacts, Recycle, Recycled, StartOptions};
use crate::tui::message::{HostJob, Message, Ticket};
use crate::tui::theme::Tone;
use crate::workspace::{Standing, Workspace, why_no_user};

enum Work {
    Play(Box<Session>, Host),
    Batch(Suite),
    Recycle(Recycle),
}

pub struct HostDesk {
    hosts: Hosts,
    work: Sender<(Ticket, Work)>,
    /// What the last job has to say of tags that it left written, once the thread ends.
    last_words: Receiver<Option<String>>,
    stop: Stop,
    remote: Option<Remote>,
}

impl HostDesk {
    pub fn start(
        workspace: &Arc<Workspace>,
        hosts: &Hosts,
        runtime: Arc<Runtime>,
        messages: &Sender<Message>,
    ) -> Self {
        warn_if_git_names_no_user(workspace, messages);

        let ((work, inbox), (parting, last_words)) = (channel(), channel());
        let worker = Worker {
            workspace: Arc::clone(workspace),
            hosts: hosts.clone(),
            messages: messages.clone(),
        };
        std::thread::spawn(move || {
            let words = inbox.iter().fold(None, |_, (ticket, work)| {
                runtime.block_on(worker.work(ticket, work))
            });
            Arc::into_inner(runtime)
                .into_iter()
                .for_each(Runtime::shutdown_background);
            let _ = parting.send(words);
        });
        Self {
            hosts: hosts.clone(),
            work,
            last_words,
            stop: Stop::default(),
            remote: None,
        }
    }

    pub fn begin(&mut self, ticket: Ticket, job: HostJob) {
        self.stop("it was stopped");
        (self.stop, self.remote) = (Stop::default(), None);
        let work = match job {
            HostJob::Play {
                scenario,
                pace,
                options,
                pins,
            } => {
                let host = self.hosts.of(&scenario);
                let (session, remote) = Session::steered(
                    Job {
                        scenario,
                        host: host.clone(),
                        options,
                        by_host: false,
                        timeout: None,
                        pins,
                    },
                    pace,
                );
                self.stop = self.remote.insert(remote).stop.clone();
                Work::Play(Box::new(session), host)
            }
            HostJob::Batch(scenarios) => {
                // Whoever confirms a suite's writes asks for one more try of a refused password.
                if scenarios
                    .iter()
                    .any(|scenario| scenario.capabilities().moves_equipment)
                {
                    self.hosts.gateway.allow_another_login();
                }
                Work::Batch(Suite {
                    scenarios,
                    options: StartOptions::default(),
                    by_host: false,
                    timeout: None,
                    fail_fast: false,
                    stop: self.stop.clone(),
                })
            }
            HostJob::Recycle(how) => Work::Recycle(how),
        };
        let _ = self.work.send((ticket, work));
    }

    pub fn send(&self, command: Command) {
        if let Some(remote) = &self.remote {
            remote.send(command);
        }
    }

    pub fn rewind(&self) {
        self.remote.iter().for_each(Remote::rewind);
    }

    pub fn stop(&self, why: &str) {
        self.stop.stop(why);
    }

    pub fn finish(self, deadline: Instant) -> Option<String> {
        drop(self.work);
        self.last_words
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            .ok()
            .flatten()
    }
}

/// Git may be slow, so it is asked on a thread of its own.
fn warn_if_git_names_no_user(workspace: &Workspace, messages: &Sender<Message>) {
    if workspace.by.is_some() {
        return;
    }

    let (home, messages) = (workspace.project.home(), messages.clone());
    std::thread::spawn(move || {
        if let Some(refusal) = why_no_user(&home) {
            let words = format!("git's user is not known: {refusal}");
            let _ = messages.send(Message::Notice(Tone::Warn, words));
        }
    });
}

struct Worker {
    workspace: Arc<Workspace>,
    hosts: Hosts,
    messages: Sender<Message>,
}

impl Worker {
    fn tell(&self, message: Message) {
        let _ = self.messages.send(message);
    }

    async fn work(&self, ticket: Ticket, work: Work) -> Option<String> {
        let last_words = std::cell::RefCell::new(None);
        match work {
            Work::Play(session, host) => {
                let (mut lease, mut observer) = (self.hosts.lease(&host), |update| {
                    self.tell(Message::Session(ticket, update))
                });
                let run = session
                    .play(&self.workspace, &mut lease, &mut observer)
                    .await;
                last_words.replace(report::last_words(&run));
            }
            Work::Batch(suite) => {
                let progress = |progress| match progress {
                    Progress::Began(index) => self.tell(Message::BatchBegan(
                        ticket,
                        suite.scenarios[index].id.clone(),
                    )),
                    Progress::Notice(words) => self.tell(Message::Notice(Tone::Info, words)),
                    Progress::Ended(_, report) => {
                        last_words.replace_with(|earlier| {
                            report::last_words(&report.run).or(earlier.take())
                        });
                        self.tell(Message::BatchEnded(
                            ticket,
                            report.run.scenario.id.clone(),
                            Standing::of(&report),
                            report::last_words(&report.run),
                        ));
                    }
                };
                suite.run(&self.workspace, &self.hosts, &progress).await;
            }
            Work::Recycle(how) => self.tell(match self.recycle(&how).await {
                Ok(()) => Message::Notice(Tone::Good, "the host has recycled".to_owned()),
                Err(why) => Message::Notice(Tone::Bad, why),
            }),
        }
        self.tell(Message::Closed(ticket));
        last_words.into_inner()
    }

    async fn recycle(&self, how: &Recycle) -> Result<(), String> {
        let host = &self.hosts.dev[0];
        let mut lease = self.hosts.lease(&Host::Dev(host.clone()));
        lease.acquire("a recycle", false).await?;

        let recycled = async {
            let mut facts = HostFacts::default();
            let recycler =
                Recycler::contact(&self.workspace, host, StartOptions::default(), &mut facts)
                    .await?;
            let configuration = host.configuration().await?;
            recycler.recycle(how, &configuration.graph).await
        };
        match recycled.await {
            Ok(Recycled::Done) => Ok(()),
            Ok(Recycled::Unable) => Err("this host cannot recycle. Restart it by hand".to_owned()),
            Err(why) => Err(why.to_string()),
        }
    }
}
