//! The pump and the valve together, as one PLC would run them.

use std::time::Instant;

use super::tags::Tags;
use super::{pump, valve};

pub struct Equipment {
    tags: Tags,
    last_scan: Instant,
}

impl Equipment {
    pub fn new() -> Self {
        let mut tags = Tags::default();
        pump::declare(&mut tags.device(pump::PATH));
        valve::declare(&mut tags.device(valve::PATH));

        Self {
            tags,
            last_scan: Instant::now(),
        }
    }

    /// Brings the equipment up to the present, and gives its tags.
    ///
    /// Nothing runs between two requests. Inputs change only through requests, so one scan can
    /// make up for all the time since the last.
    pub fn scan(&mut self) -> &mut Tags {
        let now = Instant::now();
        let seconds = (now - self.last_scan).as_secs_f64();
        self.last_scan = now;

        pump::scan(&mut self.tags.device(pump::PATH), seconds);
        valve::scan(&mut self.tags.device(valve::PATH), seconds);
        &mut self.tags
    }
}
