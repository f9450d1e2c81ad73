//! Connects to a generation, and waits until its blocks have started.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tracing::info;

use super::DevHostTarget;
use super::clock::{Oversight, disturbed};
use super::events::Absorbed;
use crate::model::{Graph, LogLine};
use crate::target::Fault;
use crate::target::devhost::error::{Disturbance, Lost};
use crate::target::devhost::generation::service_ids;
use crate::target::devhost::hub::Hub;
use crate::target::devhost::log::LogTail;
use crate::target::devhost::mirror::{Activity, History, Mirror};
use crate::target::devhost::{DevHost, HostStatus};
use crate::text::list;

/// The host allows its blocks 30 s to start. Their values then take a while longer to arrive.
const ARRIVAL: Duration = Duration::from_secs(35);
const ARRIVAL_PER_BLOCK: Duration = Duration::from_millis(100);
/// How often the log is read while values are missing.
const LOG_POLL_INTERVAL: Duration = Duration::from_millis(250);

impl DevHostTarget {
    /// Connects to the hub, and waits until the mirror is exact. What did not go well is added to
    /// `notes`.
    pub async fn open(
        host: &DevHost,
        graph: &Arc<Graph>,
        status: &HostStatus,
        history: History,
        notes: &mut Vec<String>,
    ) -> Result<Self, Fault> {
        let mut link = Self::await_start(host, graph, status, notes).await?;
        link.fence(Activity::Unknown).await?;

        match link.await_idle().await {
            // The first write may be what quiets them.
            Err(Fault::Unknown(_)) => {
                info!("the blocks did not go idle, and the run begins all the same");
                notes.push("the blocks did not go idle before the run".to_owned());
            }
            other => other?,
        }

        link.mirror.connected(history);
        link.started = Instant::now();
        Ok(link)
    }

    /// A new generation answers before it has started. It has started once every member has arrived
    /// on the hub.
    pub async fn await_start(
        host: &DevHost,
        graph: &Arc<Graph>,
        status: &HostStatus,
        notes: &mut Vec<String>,
    ) -> Result<Self, Fault> {
        let hub = Hub::connect(host, graph).await.map_err(|cause| Lost::Hub {
            host: host.name(),
            cause,
        })?;
        let mut link = Self {
            hub,
            host: host.clone(),
            graph: Arc::clone(graph),
            mirror: Mirror::new(Arc::clone(graph)),
            log: LogTail::default(),
            oversight: Oversight::default(),
            owes_resume: false,
            is_stepped: status.stepped,
            origin: status.clock(),
            clock: status.clock(),
            started: Instant::now(),
            closed: None,
        };

        link.await_members().await?;
        if !link.mirror.is_complete() {
            let missing = list(&link.mirror.missing(), 5);
            info!(missing, "members are missing");
            notes.push(format!("the host sent no value for {missing}"));
        }
        Ok(link)
    }

    /// Ends when all have arrived, when the log says that the rest never will, or when the time is
    /// up.
    async fn await_members(&mut self) -> Result<(), Fault> {
        let allowed = ARRIVAL + ARRIVAL_PER_BLOCK * self.graph.blocks.len() as u32;
        let deadline = Instant::now() + allowed;

        self.absorb_members_until(Instant::now() + LOG_POLL_INTERVAL)
            .await?;
        if !self.mirror.is_complete() {
            self.expect_same_generation().await?;
        }

        while !self.mirror.is_complete() && Instant::now() < deadline {
            // The lines stay unread, so the run's record gets them too. They do not name their
            // blocks, so all that can be compared is how many there are.
            self.fetch_log().await;
            let failures = self.log.unread.iter().filter(|line| is_failed_start(line));
            if failures.count() >= self.mirror.blocks_without_values() {
                info!("the blocks without values have failed to start, so the wait for them ends");
                break;
            }

            self.absorb_members_until(Instant::now() + LOG_POLL_INTERVAL)
                .await?;
        }
        Ok(())
    }

    /// After a recycle just before we connected, the events bear ids that our graph does not know.
    /// Any later recycle closes the hub.
    async fn expect_same_generation(&self) -> Result<(), Fault> {
        let configuration = self.host.configuration().await?;
        if service_ids(&configuration.graph) == service_ids(&self.graph) {
            return Ok(());
        }

        Err(disturbed(Disturbance::Recycled))
    }

    async fn absorb_members_until(&mut self, end: Instant) -> Result<(), Fault> {
        // The time is tested here too, since a busy hub never lets the timeout come.
        while !self.mirror.is_complete() && Instant::now() < end {
            let Ok(batch) = timeout_at(end, self.hub.next()).await else {
                break;
            };
            if self.absorb(batch) == Absorbed::HubClosed {
                return Err(self.diagnose().await);
            }
        }
        Ok(())
    }
}

fn is_failed_start(line: &LogLine) -> bool {
    line.message
        .contains("[EXCEPTION CAUGHT] Message: InitializeLogicBlock")
}
