//! Tests wait for a condition and never for a time, so that a slow machine does not fail them.

use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(60);
const POLL_EVERY: Duration = Duration::from_millis(2);

/// `what` names the condition, for the message if it never comes to hold.
#[track_caller]
pub fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;

    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::park_timeout(POLL_EVERY);
    }
}
