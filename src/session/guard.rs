//! What can cut a run short from outside: a stop, a timeout, a takeover, or a step back.

use std::future::pending;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until};

use super::HostLock;

/// Stops every run that holds a clone of it.
#[derive(Clone, Default)]
pub struct Stop(watch::Sender<Option<String>>);

impl Stop {
    pub fn stop(&self, why: &str) {
        self.0
            .send_modify(|reason| _ = reason.get_or_insert_with(|| why.to_owned()));
    }

    pub fn is_stopped(&self) -> bool {
        self.0.borrow().is_some()
    }

    pub(super) async fn stopped(&self) -> String {
        let reason = self
            .0
            .subscribe()
            .wait_for(Option::is_some)
            .await
            .map(|reason| reason.clone());
        reason.ok().flatten().unwrap_or_default()
    }
}

pub enum Cut {
    Stopped(String),
    Rewind,
}

pub struct Guard<'a> {
    pub stop: Stop,
    pub lease: &'a mut HostLock,
    pub timeout: Option<Duration>,
    pub began: Instant,
    pub rewinds: Option<mpsc::UnboundedReceiver<()>>,
}

impl Guard<'_> {
    /// Does the work, or says why it was dropped.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> Result<T, String> {
        let timed_out = async {
            let Some((timeout, deadline)) = self
                .timeout
                .and_then(|t| Some((t, self.began.checked_add(t)?)))
            else {
                return pending().await;
            };
            sleep_until(deadline).await;
            format!(
                "the run timed out after {} s. Allow more with --timeout",
                timeout.as_secs_f64()
            )
        };
        tokio::select! {
            biased;
            why = self.stop.stopped() => Err(why),
            why = timed_out => Err(why),
            why = self.lease.displacement() => Err(why),
            done = work => Ok(done),
        }
    }

    /// The same, for work that a step back may also cut short.
    pub async fn during_play<T>(&mut self, work: impl Future<Output = T>) -> Result<T, Cut> {
        let mut rewinds = self.rewinds.take();
        let rewound = async {
            match &mut rewinds {
                Some(rewinds) => rewinds.recv().await,
                None => None,
            }
        };
        let done = tokio::select! {
            biased;
            done = self.during(work) => done.map_err(Cut::Stopped),
            Some(()) = rewound => Err(Cut::Rewind),
        };
        self.rewinds = rewinds;
        done
    }
}
