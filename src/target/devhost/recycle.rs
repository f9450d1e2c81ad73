//! Asks the host to recycle, and the terms in which a run says what it needs of that.

use super::api::reason;
use super::generation::PendingRecycle;
use super::{Configuration, DevHost, HostStatus};
use crate::model::Graph;
use crate::target::Fault;

/// How a run wants to start.
#[derive(Clone, Copy, Debug, Default)]
pub struct StartOptions {
    /// Take over a host that is busy or another project's.
    pub restart: bool,
    pub in_place: bool,
    /// Recycle on a real clock too.
    pub fresh: bool,
}

#[derive(Clone, Debug)]
pub enum Recycle {
    Reset,
    Switch(String),
    Clock { stepped: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recycled {
    Done,
    /// Nothing supervises the host, so nothing could start it again.
    Unable,
}

#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    #[error("{0}")]
    Topology(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// What has been learned of the host so far. It outlives a preparation that fails or is interrupted.
#[derive(Debug, Default)]
pub struct HostFacts {
    pub status: Option<HostStatus>,
    pub configuration: Option<Configuration>,
    pub clean: bool,
    pub notes: Vec<String>,
}

impl DevHost {
    /// Recycles the host, and waits until its next generation answers. The topology that it will
    /// read, which has this many `blocks`, must have been vetted.
    pub async fn recycle(
        &self,
        how: &Recycle,
        status: &HostStatus,
        old: &Graph,
        blocks: u32,
    ) -> Result<Recycled, NotReady> {
        let (route, query) = match how {
            Recycle::Switch(topology) => (vec!["topologies", topology, "switch"], String::new()),
            Recycle::Reset => (vec!["control", "reset"], String::new()),
            Recycle::Clock { stepped } => {
                (vec!["control", "clock-mode"], format!("stepped={stepped}"))
            }
        };

        // The host may act on a request whose answer nobody stays to read.
        self.leave_marker(&PendingRecycle::new(status, old, blocks));
        let reply = self.post(&route, &query, String::new()).await?;
        if reply.status == 202 {
            self.await_generation(status, old, blocks).await?;
            return Ok(Recycled::Done);
        }

        self.remove_marker();
        match (reply.status, how) {
            (404 | 409, Recycle::Switch(topology)) => Err(NotReady::Topology(format!(
                "the host cannot switch to '{topology}': {}",
                reason(&reply)
            ))),
            (409, _) => Ok(Recycled::Unable),
            _ => Err(self.puzzled("a request to recycle", &reply).into()),
        }
    }
}
