//! Notices that this process was suspended, as by Ctrl-Z. To the host that is a client gone silent,
//! and to us it looks like a host gone silent, so the true cause has to be told apart.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::time::Instant;

/// A beat that comes this long after the one before is not merely late.
const LONGEST_GAP: Duration = Duration::from_secs(20);
/// What the host did while we were away shows within moments of our return.
const AFTERMATH: Duration = Duration::from_secs(5);

/// The beats of a timer that fires every few seconds while the process runs. A long gap between
/// two of them shows that it did not.
#[derive(Clone)]
pub struct Heartbeat(Arc<Mutex<Beats>>);

struct Beats {
    last: Instant,
    gap_before_last: Duration,
}

impl Heartbeat {
    pub fn new(now: Instant) -> Self {
        Self(Arc::new(Mutex::new(Beats {
            last: now,
            gap_before_last: Duration::ZERO,
        })))
    }

    pub fn beat(&self, now: Instant) {
        let mut beats = self.lock();
        beats.gap_before_last = now - beats.last;
        beats.last = now;
    }

    /// About how long the process was suspended, if it has only just come back.
    pub fn suspension(&self, now: Instant) -> Option<Duration> {
        let beats = self.lock();
        let since_last = now - beats.last;

        if since_last > LONGEST_GAP {
            // The beat that is overdue has not had its turn yet.
            Some(since_last)
        } else if since_last < AFTERMATH && beats.gap_before_last > LONGEST_GAP {
            Some(beats.gap_before_last)
        } else {
            None
        }
    }

    fn lock(&self) -> MutexGuard<'_, Beats> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_is_a_suspension_until_shortly_after_it() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let heartbeat = Heartbeat::new(start);

        heartbeat.beat(at(10));
        assert_eq!(heartbeat.suspension(at(19)), None);
        assert_eq!(heartbeat.suspension(at(70)), Some(Duration::from_secs(60)));

        heartbeat.beat(at(70));
        assert_eq!(heartbeat.suspension(at(71)), Some(Duration::from_secs(60)));
        assert_eq!(heartbeat.suspension(at(79)), None);
    }
}
