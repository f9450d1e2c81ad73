//! Asks the host to recycle.

use tracing::info;

use super::api::HostStatus;
use super::client::{DevHost, Request, reason};
use super::error::BadTopology;
use super::generation::PendingRecycle;
use crate::model::Graph;
use crate::target::{NotReady, Recycle, RecycleOutcome};

impl DevHost {
    /// Recycles the host, and waits until its next generation answers. The topology that it will
    /// read, which has this many `blocks`, must have been vetted.
    pub async fn recycle(
        &self,
        how: &Recycle,
        status: &HostStatus,
        old: &Graph,
        blocks: u32,
    ) -> Result<RecycleOutcome, NotReady> {
        info!(?how, blocks, "asking the host to recycle");

        // The marker comes first, since the host may act on a request whose answer nobody reads.
        self.leave_marker(&PendingRecycle::new(status, old, blocks));
        let reply = self.recycle_request(how).send().await?;
        if reply.status == 202 {
            self.await_generation(status, old, blocks).await?;
            return Ok(RecycleOutcome::Done);
        }

        info!(status = reply.status, "the host does not recycle");
        self.remove_marker();
        match (reply.status, how) {
            (404 | 409, Recycle::Switch(topology)) => {
                let id = topology.clone();
                let reason = reason(&reply);
                Err(BadTopology::SwitchRefused { id, reason }.into())
            }
            (409, _) => Ok(RecycleOutcome::Unsupported),
            _ => Err(self.unexpected("a request to recycle", &reply).into()),
        }
    }

    fn recycle_request(&self, how: &Recycle) -> Request<'_> {
        let no_body = String::new();

        match how {
            Recycle::Reset => self.post(&["control", "reset"], "", no_body),
            Recycle::Switch(topology) => {
                self.post(&["topologies", topology, "switch"], "", no_body)
            }
            Recycle::Clock { stepped } => {
                let query = format!("stepped={stepped}");
                self.post(&["control", "clock-mode"], &query, no_body)
            }
        }
    }
}
