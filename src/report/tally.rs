//! Counts how the runs of a suite or a project ended.

use serde::Serialize;

use crate::record::Status;

/// How many runs ended each way.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub total: usize,
    pub succeeded: usize,
    pub failed: usize,
    pub canceled: usize,
    /// Scenarios that were left out, or not reached.
    pub skipped: usize,
    /// Those among the canceled that were stopped from outside. The others could not find out.
    #[serde(skip)]
    stopped: usize,
}

impl Tally {
    pub fn count(&mut self, status: Status, was_stopped: bool) {
        self.total += 1;
        match status {
            Status::Succeeded => self.succeeded += 1,
            Status::Failed | Status::TopologyMismatch => self.failed += 1,
            Status::Running | Status::Canceled => {
                self.canceled += 1;
                if was_stopped {
                    self.stopped += 1;
                }
            }
        }
    }

    pub fn count_unrun(&mut self, scenarios: usize) {
        self.total += scenarios;
        self.skipped += scenarios;
    }

    /// The counts that are not zero, as "3 passed, 1 failed".
    pub fn words(&self) -> String {
        let counts = [
            (self.succeeded, "passed"),
            (self.failed, "failed"),
            (self.canceled - self.stopped, "incomplete"),
            (self.stopped, "canceled"),
            (self.skipped, "not run"),
        ];

        let mut parts = Vec::new();
        for (count, word) in counts {
            if count > 0 {
                parts.push(format!("{count} {word}"));
            }
        }
        parts.join(", ")
    }
}
