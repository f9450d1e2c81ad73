//! Several scenarios, spread over the hosts. Each host runs one at a time.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;

use super::{Host, HostLock, Hosts, Job, Recycler, Session, Stop, Update};
use crate::record::Status;
use crate::report::Report;
use crate::scenario::Dialect;
use crate::scenario::Scenario;
use crate::target::devhost::{DevHost, HostFacts, StartOptions};
use crate::workspace::Workspace;

pub struct Suite {
    pub scenarios: Vec<Arc<Scenario>>,
    pub options: StartOptions,
    pub by_host: bool,
    pub timeout: Option<Duration>,
    pub fail_fast: bool,
    pub stop: Stop,
}

/// Scenarios are named by their position in the suite.
pub enum Progress {
    Began(usize),
    Notice(String),
    Ended(usize, Report),
}

type Queue = RefCell<VecDeque<usize>>;

impl Suite {
    /// A scenario that is never reached gets no progress.
    pub async fn run(
        &self,
        workspace: &Arc<Workspace>,
        hosts: &Hosts,
        progress: &dyn Fn(Progress),
    ) {
        let (plc, dale): (VecDeque<_>, VecDeque<_>) =
            (0..self.scenarios.len()).partition(|&n| self.scenarios[n].dialect == Dialect::PLC);
        let crew = Crew {
            suite: self,
            workspace,
            hosts,
            progress,
            failed: Cell::new(false),
        };
        let (plc, dale, dev_hosts, gateways) = (
            plc.into(),
            dale.into(),
            Cell::new(hosts.dev.len()),
            Cell::new(1),
        );
        let workers = hosts
            .dev
            .iter()
            .map(|host| crew.work(Host::Dev(host.clone()), &dale, &dev_hosts));
        join_all(workers.chain([crew.work(Host::Gateway(hosts.gateway.clone()), &plc, &gateways)]))
            .await;
    }
}

struct Crew<'a> {
    suite: &'a Suite,
    workspace: &'a Arc<Workspace>,
    hosts: &'a Hosts,
    progress: &'a dyn Fn(Progress),
    failed: Cell<bool>,
}

impl Crew<'_> {
    /// Why no run could start on this host now, if none could.
    async fn why_unavailable(&self, host: &DevHost, lease: &mut HostLock) -> Option<String> {
        let options = self.suite.options;
        if let Err(busy) = lease.acquire("a suite", options.restart).await {
            return Some(busy);
        }

        let contact =
            Recycler::contact(self.workspace, host, options, &mut HostFacts::default()).await;
        let checked = contact.and_then(|recycler| recycler.require_free());
        checked.err().map(|fault| fault.to_string())
    }

    /// `workers` counts the hosts that still take scenarios from this queue.
    async fn work(&self, host: Host, queue: &Queue, workers: &Cell<usize>) {
        let (suite, mut lease, mut is_proven) = (self.suite, self.hosts.lease(&host), false);
        let goes_on = || !(suite.stop.is_stopped() || (suite.fail_fast && self.failed.get()));
        while goes_on() && !queue.borrow().is_empty() {
            // A dead host fails fast, and would empty the queue before the others got their turn.
            if let (Host::Dev(dev), true) = (&host, !is_proven && workers.get() > 1) {
                let problem = tokio::select! {
                    problem = self.why_unavailable(dev, &mut lease) => problem,
                    _ = suite.stop.stopped() => return,
                };
                if let Some(problem) = problem.filter(|_| workers.get() > 1) {
                    workers.set(workers.get() - 1);
                    return (self.progress)(Progress::Notice(format!(
                        "going on without one host: {problem}"
                    )));
                }
            }
            let Some(index) = queue.borrow_mut().pop_front() else {
                return;
            };
            (self.progress)(Progress::Began(index));
            let (scenario, options, by_host) = (
                Arc::clone(&suite.scenarios[index]),
                suite.options,
                suite.by_host,
            );
            let job = Job {
                scenario,
                host: host.clone(),
                options,
                by_host,
                timeout: suite.timeout,
                pins: Vec::new(),
            };
            let mut observer = |update| {
                if let Update::Notice(words) = update {
                    (self.progress)(Progress::Notice(words));
                }
            };
            let run = Session::straight(job, suite.stop.clone())
                .play(self.workspace, &mut lease, &mut observer)
                .await;
            is_proven = run.status() != Status::Canceled;
            self.failed
                .set(self.failed.get() || run.status() != Status::Succeeded);
            (self.progress)(Progress::Ended(index, self.workspace.report(Arc::new(run))));
        }
    }
}
