//! Pauses the host on our own account, and resumes it.

use std::time::Duration;

use super::DevHostTarget;
use crate::target::Fault;
use crate::target::devhost::client::reason;
use crate::target::devhost::error::{Lost, Unknown};

impl DevHostTarget {
    pub(super) async fn pause_host(&mut self) -> Result<(), Fault> {
        // Our pause would hide one of someone else's, and our resume would end it.
        self.check_status().await?;

        // The host may act on a request whose answer never comes, so the debt is noted first.
        self.owes_resume = true;
        let request = self.host.post(&["control", "pause"], "", String::new());
        let reply = request.send().await?;
        if reply.is_success() {
            return Ok(());
        }

        self.owes_resume = false;
        let reason = reason(&reply);
        Err(Unknown::NotPaused { reason }.into())
    }

    /// If this is dropped before the answer comes, the resume is still owed.
    pub(super) async fn resume_host(&mut self, patience: Duration) -> Result<(), Fault> {
        if !self.owes_resume {
            return Ok(());
        }

        let request = self.host.post(&["control", "resume"], "", String::new());
        let answer = request.timeout(patience).send().await;
        self.owes_resume = false;

        let cause = match answer {
            Ok(reply) if reply.is_success() => return Ok(()),
            Ok(reply) => reason(&reply),
            Err(Lost::NoReply { failure, .. }) => failure.to_string(),
            Err(other) => other.to_string(),
        };
        let host = self.host.name();
        Err(Lost::StillPaused { host, cause }.into())
    }
}
