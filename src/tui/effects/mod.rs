//! The one owner of the player's side effects. Each is handed to another thread, and answers with a message.

mod disk;
mod host;
mod watchers;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;

use super::message::{Effect, Message, TerminalJob};
use super::state::App;
use crate::session::Hosts;
use crate::target::devhost::conceal;
use crate::workspace::Workspace;
use crate::workspace::follow;
use disk::Disk;
use host::HostDesk;
use watchers::Watchers;

/// How long leaving waits for the run to be recorded and the files to be written.
const PARTING: Duration = Duration::from_millis(700);

pub struct Performer {
    /// Shared with the thread of the host's jobs, which must never find it shut down.
    pub runtime: Arc<Runtime>,
    hosts: Hosts,
    messages: Sender<Message>,
    /// Verdicts and other writes, in the order in which they were asked for.
    disk: Disk,
    /// A survey of thousands of files must not hold a verdict up.
    surveys: Disk,
    desk: HostDesk,
    watchers: Watchers,
}

impl Performer {
    pub fn new(
        workspace: &Arc<Workspace>,
        hosts: Hosts,
        by: Option<String>,
        messages: &Sender<Message>,
    ) -> io::Result<Self> {
        let runtime = Arc::new(
            tokio::runtime::Builder::new_multi_thread()
                .worker_threads(1)
                .enable_all()
                .build()?,
        );
        let (named, reviewer) = (Arc::clone(workspace), messages.clone());
        let disk = Disk::start(workspace, hosts.private, messages, move || {
            let _ = reviewer.send(Message::Reviewer(by.unwrap_or_else(|| named.reviewer())));
        });
        Ok(Self {
            desk: HostDesk::start(workspace, &hosts, Arc::clone(&runtime), messages),
            surveys: Disk::start(workspace, hosts.private, messages, || {}),
            watchers: Watchers::new(workspace),
            messages: messages.clone(),
            runtime,
            hosts,
            disk,
        })
    }

    pub fn follow_files(&self, workspace: &Arc<Workspace>) {
        let (workspace, messages) = (Arc::clone(workspace), self.messages.clone());
        std::thread::spawn(move || {
            follow(&workspace.project, |library| {
                messages.send(Message::Library(library)).is_ok()
            })
        });
    }

    /// Performs what it can, and gives back what needs the terminal.
    pub fn perform(&mut self, app: &App, effects: Vec<Effect>) -> Vec<TerminalJob> {
        self.watchers
            .reconcile(app, self.runtime.handle(), &self.hosts, &self.messages);
        let mut jobs = Vec::new();
        for effect in effects {
            let (dev, gateway, messages) = (
                self.hosts.dev[0].clone(),
                self.hosts.gateway.clone(),
                self.messages.clone(),
            );
            match effect {
                Effect::Host(ticket, job) => self.desk.begin(ticket, job),
                Effect::Send(command) => self.desk.send(command),
                Effect::Rewind => self.desk.rewind(),
                Effect::Stop => self.desk.stop("it was stopped"),
                Effect::Browse(root) => drop(self.runtime.spawn(async move {
                    let tags = gateway
                        .browse(&root)
                        .await
                        .map_err(|fault| fault.to_string());
                    let _ = messages.send(Message::Browsed(root, tags));
                })),
                Effect::FetchLog(graph, block) => drop(self.runtime.spawn(async move {
                    let lines = match block {
                        Some(block) => dev.messages(&block).await,
                        None => dev.log(500).await,
                    };
                    let _ = messages.send(Message::HostLog(
                        lines
                            .map(|lines| conceal(&graph, lines))
                            .map_err(|f| f.to_string()),
                    ));
                })),
                Effect::Terminal(job) => jobs.push(job),
                Effect::Survey(_) | Effect::Compare(_) => self.surveys.ask(effect),
                _ => self.disk.ask(effect),
            }
        }
        jobs
    }

    /// Stops watching the hosts until the next message, so that nothing piles up while the terminal is lent.
    pub fn look_away(&mut self) {
        self.watchers.stop();
    }

    /// Ends the run and finishes the writes. Gives what a PLC run that was cut short has written.
    pub fn finish(self, why: &str, is_hurried: bool) -> Option<String> {
        let deadline = Instant::now() + PARTING;
        self.desk.stop(why);
        let last_words = self.desk.finish(deadline);
        self.disk.finish(if is_hurried {
            deadline
        } else {
            deadline + 30 * PARTING
        });
        Arc::into_inner(self.runtime)
            .into_iter()
            .for_each(Runtime::shutdown_background);
        last_words
    }
}
