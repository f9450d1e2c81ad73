//! Cuts a run short from outside: for a stop, a timeout, a takeover or a step back.
//!
//! The work is cut short by dropping its future, so the engine need not look out for any of these.

use std::future::pending;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::lock::{HostLock, Takeover};

/// Stops every run that holds a clone of it.
#[derive(Clone, Default)]
pub struct Stop(watch::Sender<Option<String>>);

impl Stop {
    /// The first reason that is given is the one that the runs record.
    pub fn stop(&self, why: &str) {
        self.0.send_modify(|reason| {
            reason.get_or_insert_with(|| why.to_owned());
        });
    }

    pub fn is_stopped(&self) -> bool {
        self.0.borrow().is_some()
    }

    /// Waits for the stop, and gives its reason.
    pub(super) async fn stopped(&self) -> String {
        let mut reasons = self.0.subscribe();
        let reason = reasons.wait_for(Option::is_some).await;
        reason.ok().and_then(|why| why.clone()).unwrap_or_default()
    }
}

/// Why a session has to end.
#[derive(Debug, thiserror::Error)]
pub enum Halt {
    #[error("{0}")]
    Stopped(String),
    #[error("the run timed out after {} s. Allow more with --timeout", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error(transparent)]
    TakenOver(Takeover),
}

/// Why the engine's work was dropped.
pub enum Cut {
    Halt(Halt),
    Rewind,
}

impl From<Halt> for Cut {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

pub struct Guard<'a> {
    pub stop: Stop,
    pub lock: &'a mut HostLock,
    pub timeout: Option<Duration>,
    /// When the current run began. The timeout counts from here.
    pub began: Instant,
    /// The requests to step back, if someone steers the session.
    pub rewinds: Option<mpsc::UnboundedReceiver<()>>,
}

impl Guard<'_> {
    pub fn is_steered(&self) -> bool {
        self.rewinds.is_some()
    }

    /// Does the work, or says why it was dropped.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Halt> {
        tokio::select! {
            biased;
            why = self.stop.stopped() => Err(Halt::Stopped(why)),
            timeout = expiry(self.began, self.timeout) => Err(Halt::TimedOut(timeout)),
            takeover = self.lock.taken_over() => Err(Halt::TakenOver(takeover)),
            done = work => Ok(done),
        }
    }

    /// The same, for work that a step back may also cut short.
    pub async fn during_play<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Cut> {
        let Some(mut rewinds) = self.rewinds.take() else {
            return Ok(self.during(work).await?);
        };

        let done = tokio::select! {
            biased;
            done = self.during(work) => done.map_err(Cut::Halt),
            Some(()) = rewinds.recv() => Err(Cut::Rewind),
        };
        self.rewinds = Some(rewinds);
        done
    }
}

/// Waits until the timeout has passed, and gives it. With none, this waits for ever.
async fn expiry(began: Instant, timeout: Option<Duration>) -> Duration {
    if let Some(timeout) = timeout
        && let Some(deadline) = began.checked_add(timeout)
    {
        sleep_until(deadline).await;
        return timeout;
    }
    pending().await
}
