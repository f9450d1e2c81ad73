//! When a run has held the host's timers.

use crate::model::Ticks;

/// The holds of a run so far.
#[derive(Clone, Debug, Default)]
pub(super) struct TimerHolds {
    /// When the hold that is under way began.
    pub since: Option<Ticks>,
    /// The length of those that ended before the result was fixed. `None` if there were none.
    pub total: Option<Ticks>,
}

impl TimerHolds {
    pub fn begin(&mut self, at: Ticks) {
        self.since.get_or_insert(at);
    }

    /// A hold after the result was fixed has no bearing on it, and is not counted.
    pub fn end(&mut self, at: Ticks, is_result_fixed: bool) {
        let Some(since) = self.since.take() else {
            return;
        };

        if !is_result_fixed {
            let before = self.total.unwrap_or(Ticks::ZERO);
            self.total = Some(before + (at.max(since) - since));
        }
    }
}
