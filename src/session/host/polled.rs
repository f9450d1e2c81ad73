//! Takes the values that are polled for the screen into the record of a run.
//!
//! A run on a host that does not push its changes reads only what its steps ask for. The polls fill
//! in what happened between those reads, and cost the run no request of its own.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::sync::watch;

use crate::model::{Change, Graph, LogLine, MemberId, Reading, Ticks};
use crate::target::{Ack, Fault, Target};

/// What one poll read, by name.
type Poll = Vec<(String, Reading)>;

/// A host's latest poll. It is empty while the host is not polled, or does not answer.
#[derive(Default)]
pub struct LatestPoll(watch::Sender<Poll>);

impl LatestPoll {
    /// Gives the means to publish polls, for as long as the polling goes on.
    pub fn publisher(&self) -> PollPublisher<'_> {
        PollPublisher(&self.0)
    }

    /// Wraps a target, so that its changes include the latest poll and each later one.
    pub fn add_to<T>(&self, target: T, graph: Arc<Graph>) -> WithPolls<T> {
        let mut polls = self.0.subscribe();
        polls.mark_changed();

        WithPolls {
            target,
            graph,
            polls,
            polled: Vec::new(),
            is_first_frame: true,
        }
    }
}

pub struct PollPublisher<'a>(&'a watch::Sender<Poll>);

impl PollPublisher<'_> {
    pub fn publish(&self, poll: Poll) {
        self.0.send_replace(poll);
    }
}

impl Drop for PollPublisher<'_> {
    /// Keeps a later run from starting with values that nobody is keeping up to date.
    fn drop(&mut self) {
        self.publish(Poll::new());
    }
}

pub struct WithPolls<T> {
    target: T,
    graph: Arc<Graph>,
    polls: watch::Receiver<Poll>,
    /// What has been polled since the changes were last taken.
    polled: Vec<Change>,
    /// A run's first frame is the same whether or not it is watched, so it holds no poll.
    is_first_frame: bool,
}

impl<T> WithPolls<T> {
    /// A name that is not in the run's graph has no place in its record, and is left out.
    fn collect_latest_poll(&mut self) {
        for (name, reading) in self.polls.borrow_and_update().iter() {
            if let Some(member) = self.graph.tag(name) {
                self.polled.push((member, reading.clone()));
            }
        }
    }
}

#[deny(clippy::missing_trait_methods)]
impl<T: Target> Target for WithPolls<T> {
    async fn hold_timers(&mut self) -> Result<(), Fault> {
        self.target.hold_timers().await
    }

    async fn release_timers(&mut self, patience: Duration) -> Result<(), Fault> {
        self.target.release_timers(patience).await
    }

    async fn changed(&mut self) -> Result<(), Fault> {
        tokio::select! {
            changed = self.target.changed() => changed?,
            Ok(()) = self.polls.changed() => self.collect_latest_poll(),
        }
        Ok(())
    }

    fn take_changes(&mut self) -> Vec<Change> {
        if self.is_first_frame {
            self.is_first_frame = false;
            return self.target.take_changes();
        }

        if self.polls.has_changed().unwrap_or(false) {
            self.collect_latest_poll();
        }

        // A poll takes a while, so what the run has read itself is newer, and comes last.
        let mut changes = std::mem::take(&mut self.polled);
        changes.extend(self.target.take_changes());
        changes
    }

    fn is_stepped(&self) -> bool {
        self.target.is_stepped()
    }

    fn now(&self) -> Ticks {
        self.target.now()
    }

    async fn write(&mut self, member: MemberId, json: &str) -> Result<Ack, Fault> {
        self.target.write(member, json).await
    }

    async fn read(&mut self, member: MemberId) -> Result<Option<Reading>, Fault> {
        self.target.read(member).await
    }

    async fn move_clock(&mut self, span: Option<Ticks>) -> Result<(), Fault> {
        self.target.move_clock(span).await
    }

    async fn take_log(&mut self) -> Vec<LogLine> {
        self.target.take_log().await
    }

    fn take_response(&mut self) -> Value {
        self.target.take_response()
    }

    async fn confirm(&mut self) -> Result<(), Fault> {
        self.target.confirm().await
    }
}
