//! Takes the hub's events into the mirror, and finds the cause when the hub closes.

use tokio::time::timeout;
use tracing::info;

use super::DevHostTarget;
use crate::target::Fault;
use crate::target::devhost::client::USUAL_TIMEOUT;
use crate::target::devhost::error::{HubError, Lost};
use crate::target::devhost::framing::Signal;
use crate::target::devhost::hub::Batch;
use crate::target::devhost::mirror::Activity;

/// What a batch from the hub held.
#[derive(PartialEq)]
pub(super) enum Absorbed {
    Values,
    /// The newest fence in it.
    Fence(u64),
    HubClosed,
}

impl DevHostTarget {
    pub(super) fn absorb(&mut self, batch: Batch) -> Absorbed {
        let signals = match batch {
            Ok(signals) => signals,
            Err(cause) => {
                self.note_closed(cause);
                return Absorbed::HubClosed;
            }
        };

        let mut absorbed = Absorbed::Values;
        for signal in signals {
            match signal {
                Signal::Value(member, value) => self.mirror.observe(member, value),
                Signal::Fence(id) => absorbed = Absorbed::Fence(id),
            }
        }
        absorbed
    }

    /// Takes in what has arrived already. If the hub has closed, the next wait for it will say so.
    pub(super) fn absorb_waiting(&mut self) {
        while let Some(batch) = self.hub.try_next() {
            self.absorb(batch);
        }
    }

    /// Waits until every event that the host has sent so far is in the mirror.
    pub(super) async fn fence(&mut self, activity: Activity) -> Result<(), Fault> {
        let id = self.hub.send_fence();

        loop {
            let Ok(batch) = timeout(USUAL_TIMEOUT, self.hub.next()).await else {
                info!(id, "lost the hub: a fence did not come back");
                self.note_closed(HubError::Silent);
                return Err(self.diagnose().await);
            };

            match self.absorb(batch) {
                Absorbed::Fence(returned) if returned == id => break,
                Absorbed::Fence(_) | Absorbed::Values => {}
                Absorbed::HubClosed => return Err(self.diagnose().await),
            }
        }

        self.mirror.fenced(activity);
        Ok(())
    }

    /// Why the hub has closed.
    pub(super) async fn diagnose(&self) -> Fault {
        if let Some(path) = self.host.unencodable_member(&self.graph).await {
            return Lost::NotFinite { path }.into();
        }

        match &self.closed {
            Some(fault) => fault.clone(),
            None => self.hub_lost(HubError::AlreadyClosed).into(),
        }
    }

    /// The cause is settled at once, because a suspension can be recognised only just after it.
    fn note_closed(&mut self, cause: HubError) {
        if self.closed.is_some() {
            return;
        }

        let lost = match self.hub.suspension() {
            Some(time) => {
                info!(?time, "the hub closed because stepdeck was suspended");
                Lost::Suspended(time)
            }
            None => self.hub_lost(cause),
        };
        self.closed = Some(lost.into());
    }

    fn hub_lost(&self, cause: HubError) -> Lost {
        Lost::Hub {
            host: self.host.name(),
            cause,
        }
    }
}
