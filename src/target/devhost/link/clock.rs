//! Moves a stepped clock, and makes sure that nobody else moves or pauses it.
//!
//! A paused host moves its clock as asked, but its blocks lose those ticks for good. Nothing in the
//! answer shows that. So the status is asked for before, during and after each move.

use std::pin::pin;
use std::time::Duration;

use tokio::time::{Instant, timeout};
use tracing::info;

use super::DevHostTarget;
use crate::model::Ticks;
use crate::target::Fault;
use crate::target::devhost::api::HostStatus;
use crate::target::devhost::error::{Disturbance, Lost};
use crate::target::devhost::mirror::Activity;

/// The longest that the status goes unasked around a move. A shorter pause can go unseen.
const STATUS_INTERVAL: Duration = Duration::from_millis(25);
/// The host logs each status request, and this many stay well within the lines that it keeps.
const STATUSES_PER_LOG_READ: usize = 40;

/// What is known of other clients' doings.
#[derive(Default)]
pub(super) struct Oversight {
    status_checked: Option<Instant>,
    /// No other request has been made since that status.
    status_is_latest: bool,
    was_paused: bool,
}

impl DevHostTarget {
    /// Waits until the blocks have nothing left to do. No time passes, so no tick can be lost.
    pub(super) async fn await_idle(&mut self) -> Result<(), Fault> {
        if !self.is_stepped {
            return Ok(());
        }

        self.oversight.status_is_latest = false;
        let time = self.host.move_clock(Some(Ticks::ZERO)).await?;
        self.expect_clock(time, self.clock)?;
        self.fence(Activity::Idle).await
    }

    /// Moves the clock by `span`, or with `None` hops.
    pub(super) async fn pass_time(&mut self, span: Option<Ticks>) -> Result<(), Fault> {
        if self.needs_status_before(span) {
            self.check_status().await?;
        }

        let time = self.move_and_watch(span).await?;
        let expected = match span {
            Some(span) => self.clock + span,
            // A hop may land anywhere but in the past.
            None => time.max(self.clock),
        };
        self.expect_clock(time, expected)?;
        self.clock = time;

        // The status travels while the fence does, so it adds little time.
        let host = self.host.clone();
        let (fenced, status) = tokio::join!(self.fence(Activity::Idle), host.status());
        fenced?;
        self.accept_status(&status?)
    }

    /// The status after one move serves as the one before the next, if that follows at once.
    fn needs_status_before(&self, span: Option<Ticks>) -> bool {
        let is_recent = self
            .oversight
            .status_checked
            .is_some_and(|checked| checked.elapsed() < STATUS_INTERVAL);

        // A hop may land anywhere, so only the time just before it can show someone else's move.
        let is_hop = span.is_none();
        !is_recent || (is_hop && !self.oversight.status_is_latest)
    }

    /// Asks for the status again and again while the move is in flight. Gives the time that the
    /// clock then shows.
    async fn move_and_watch(&mut self, span: Option<Ticks>) -> Result<Ticks, Fault> {
        let host = self.host.clone();
        let mut moving = pin!(host.move_clock(span));

        loop {
            for _ in 0..STATUSES_PER_LOG_READ {
                if let Ok(time) = timeout(STATUS_INTERVAL, &mut moving).await {
                    return time;
                }

                // If the host is gone, the move itself will say so.
                if let Ok(status) = host.status().await {
                    self.expect_undisturbed(&status)?;
                }
            }
            self.fetch_log().await;
        }
    }

    pub(super) async fn check_status(&mut self) -> Result<(), Fault> {
        let status = self.host.status().await?;
        self.accept_status(&status)
    }

    fn accept_status(&mut self, status: &HostStatus) -> Result<(), Fault> {
        self.log.note_failures(status);
        self.expect_undisturbed(status)?;
        if self.is_stepped {
            self.expect_clock(status.clock(), self.clock)?;
        }

        self.oversight.status_checked = Some(Instant::now());
        self.oversight.status_is_latest = true;
        Ok(())
    }

    fn expect_undisturbed(&self, status: &HostStatus) -> Result<(), Fault> {
        if self.is_paused_by_another(status) || self.oversight.was_paused {
            return Err(disturbed(Disturbance::Paused));
        }
        if status.run_active {
            return Err(disturbed(Disturbance::StartedRun));
        }
        Ok(())
    }

    fn is_paused_by_another(&self, status: &HostStatus) -> bool {
        status.paused && !self.owes_resume
    }

    fn expect_clock(&self, found: Ticks, expected: Ticks) -> Result<(), Fault> {
        if found == expected {
            return Ok(());
        }

        Err(disturbed(Disturbance::MovedClock {
            found: (found - self.origin).seconds(),
            expected: (expected - self.origin).seconds(),
        }))
    }

    /// Adds the log's new lines to the unread ones. If the host is gone, the next request that
    /// matters will say so.
    pub(super) async fn fetch_log(&mut self) {
        self.oversight.status_is_latest = false;
        let _ = self.log.fetch(&self.host).await;
    }

    /// Asks for the status where no move of the clock does: for a pause on a real clock, and for a
    /// newer host's block failures. A pause is kept for the next check, since this cannot fail.
    pub(super) async fn glance_at_status(&mut self) {
        if self.is_stepped && !self.graph.is_newer_host {
            return;
        }

        if let Ok(status) = self.host.status().await {
            self.log.note_failures(&status);
            self.oversight.was_paused |= self.is_paused_by_another(&status);
        }
    }
}

/// Traces that another client has spoilt the run, and gives the fault that ends it.
pub(super) fn disturbed(disturbance: Disturbance) -> Fault {
    info!(?disturbance, "lost the host to another client");
    Lost::Disturbed(disturbance).into()
}
