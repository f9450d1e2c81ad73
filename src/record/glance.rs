//! Learns a little of a run file without folding its events.
//!
//! Pruning looks at many files after each run. So a line is parsed only when its first bytes show
//! that it is an event of the kind that is looked for.

use std::path::Path;

use serde::Deserialize;

use super::lines::{Lines, OpenError};
use super::{Event, HostInfo, Status};

/// What pruning needs to know of a run. It is read without parsing the configuration or any value.
pub struct Glance {
    pub is_demo: bool,
    /// Whether the run reached its first step.
    pub has_begun: bool,
}

#[derive(Deserialize)]
struct HeaderStart {
    format: u32,
    host: HostInfo,
}

impl Glance {
    pub fn read(path: &Path) -> Result<Self, OpenError> {
        let mut lines = Lines::open(path)?;
        let header = lines.header(|header: &HeaderStart| header.format)?;

        let mut has_begun = false;
        while !has_begun && let Some(line) = lines.next()? {
            has_begun = line.starts_with(br#"{"started""#) || is_success(line);
        }
        Ok(Self {
            is_demo: header.host.demo,
            has_begun,
        })
    }

    /// Whether a run passed with no change by hand. This reads the file to its end.
    pub fn is_green(path: &Path) -> bool {
        let Ok(mut lines) = Lines::open(path) else {
            return false;
        };
        let mut has_passed = false;

        while let Ok(Some(line)) = lines.next() {
            if is_write_by_hand(line) {
                return false;
            }
            has_passed |= is_success(line);
        }
        has_passed
    }
}

fn is_success(line: &[u8]) -> bool {
    line.starts_with(br#"{"finished""#)
        && matches!(
            serde_json::from_slice(line),
            Ok(Event::Finished(ending)) if ending.status == Status::Succeeded
        )
}

fn is_write_by_hand(line: &[u8]) -> bool {
    line.starts_with(br#"{"writing""#)
        && matches!(
            serde_json::from_slice(line),
            Ok(Event::Writing { by_hand: true, .. })
        )
}
