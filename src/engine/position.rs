//! Where a run is.

/// Positions are ordered as a run reaches them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    /// The step that is running, or else the next one.
    pub step: usize,
    /// How many gates the running step has passed, or `None` between steps.
    pub beat: Option<u64>,
}

impl Position {
    pub fn is_inside_step(self) -> bool {
        self.beat.is_some()
    }

    pub fn enter_step(&mut self) {
        self.beat = Some(0);
    }

    pub fn leave_step(&mut self) {
        self.beat = None;
    }

    pub fn count_gate(&mut self) {
        if let Some(beat) = &mut self.beat {
            *beat += 1;
        }
    }
}
