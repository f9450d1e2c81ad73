//! The tasks that only look at the hosts. They run exactly while the state wants them.

use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use serde_json::Value;
use tokio::runtime::Handle;
use tokio::task::AbortHandle;
use tokio::time::sleep;

use crate::model::Reading;
use crate::session::{Host, Hosts};
use crate::target::Fault;
use crate::target::devhost::monitor::{self, Sighting};
use crate::target::gateway::Gateway;
use crate::tui::message::{Message, Ticket};
use crate::tui::state::{App, Job};
use crate::workspace::Workspace;

const POLL: Duration = Duration::from_secs(1);
/// Resting this long for each tag keeps the rate under 20 requests a second.
const POLL_PER_TAG: Duration = Duration::from_millis(50);
/// How long to rest after a failure. Refused credentials are not sent again: the client sees to that.
const RETRY: Duration = Duration::from_secs(10);

struct Task(AbortHandle);

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

pub struct Watchers {
    workspace: Arc<Workspace>,
    monitor: Option<Task>,
    polls: Option<(Vec<String>, Task)>,
    /// The latest job that was allowed to try refused credentials again.
    last_login: Option<Ticket>,
}

impl Watchers {
    pub fn new(workspace: &Arc<Workspace>) -> Self {
        Self {
            workspace: Arc::clone(workspace),
            monitor: None,
            polls: None,
            last_login: None,
        }
    }

    pub fn stop(&mut self) {
        (self.monitor, self.polls) = (None, None);
    }

    pub fn reconcile(
        &mut self,
        app: &App,
        runtime: &Handle,
        hosts: &Hosts,
        messages: &Sender<Message>,
    ) {
        if app.wants_monitor() != self.monitor.is_some() {
            let watch = || watch_host(Arc::clone(&self.workspace), hosts.clone(), messages.clone());
            self.monitor = app
                .wants_monitor()
                .then(|| Task(runtime.spawn(watch()).abort_handle()));
        }

        self.allow_login_for_new_run(app, &hosts.gateway);
        let tags = app.wants_polled();
        if tags != self.polls.as_ref().map_or(&[][..], |(polled, _)| polled) {
            let poll = || {
                Task(
                    runtime
                        .spawn(poll(hosts.gateway.clone(), tags.clone(), messages.clone()))
                        .abort_handle(),
                )
            };
            self.polls = (!tags.is_empty()).then(|| (tags.clone(), poll()));
        }
    }

    /// A person who starts a run asks for one more try of credentials that were refused.
    fn allow_login_for_new_run(&mut self, app: &App, gateway: &Gateway) {
        let is_run_on_gateway = matches!(app.job, Some(Job::Play { is_plc: true, .. }));
        if !is_run_on_gateway || self.last_login == Some(app.ticket) {
            return;
        }

        self.last_login = Some(app.ticket);
        if gateway.allow_another_login() {
            // The poll is resting after the refusal, and a new one starts at once.
            self.polls = None;
        }
    }
}

async fn watch_host(workspace: Arc<Workspace>, hosts: Hosts, messages: Sender<Message>) {
    let (host, mut holder) = (hosts.dev[0].clone(), None);
    let (lease, (connections, mut connected)) = (
        hosts.lease(&Host::Dev(host.clone())),
        tokio::sync::mpsc::unbounded_channel(),
    );
    let sightings = monitor::watch(host.clone(), |sighting| {
        if let Sighting::Connected(status, configuration) = &sighting {
            let _ = connections.send((status.clone(), configuration.clone()));
        }
        let _ = messages.send(Message::Sighting(sighting));
    });
    let chores = async {
        let _ = messages.send(Message::Holder(None));
        loop {
            if let Ok(Some((status, configuration))) =
                tokio::time::timeout(POLL, connected.recv()).await
            {
                let remembering = Arc::clone(&workspace);
                let _ = tokio::task::spawn_blocking(move || {
                    remembering.remember_configuration(&configuration, status.demo)
                })
                .await;
                let is_newer = status.block_failures.is_some();
                let foreign = if is_newer {
                    host.foreign_directory(&workspace.project.scenarios).await
                } else {
                    None
                };
                let _ = messages.send(Message::Met(foreign));
            }
            let now = lease.holder();
            if std::mem::replace(&mut holder, now.clone()) != now {
                let _ = messages.send(Message::Holder(now));
            }
        }
    };
    tokio::join!(sightings, chores);
}

async fn poll(gateway: Gateway, tags: Vec<String>, messages: Sender<Message>) {
    let mut is_demo = None;
    loop {
        let polled = read_all(&gateway, &tags, &mut is_demo).await;
        let rest = if polled.is_ok() {
            POLL.max(POLL_PER_TAG * tags.len() as u32)
        } else {
            RETRY
        };
        let _ = messages.send(Message::Polled(polled.map_err(|fault| fault.to_string())));
        sleep(rest).await;
    }
}

async fn read_all(
    gateway: &Gateway,
    tags: &[String],
    known: &mut Option<bool>,
) -> Result<(bool, Vec<(String, Reading)>), Fault> {
    let is_demo = match known.take() {
        Some(is_demo) => is_demo,
        None => gateway.health().await?,
    };
    let mut readings = Vec::new();
    for tag in tags {
        let mut response = Value::Null;
        let reading = match gateway.read(tag, &mut response).await {
            // The gateway answered, so the trouble is this tag's alone.
            Err(_) if !response.is_null() => Reading {
                value: Value::Null,
                quality: Some("Unreadable".to_owned()),
            },
            read => read?,
        };
        readings.push((tag.clone(), reading));
    }
    *known = Some(is_demo);
    Ok((is_demo, readings))
}
