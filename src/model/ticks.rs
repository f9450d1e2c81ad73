//! Time as the DevHost keeps it: whole ticks of 100 ns.

use std::fmt;
use std::ops::{Add, Sub};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Ticks(pub i64);

impl Ticks {
    pub const ZERO: Self = Self(0);
    pub const SECOND: Self = Self(10_000_000);
    /// Where every stepped generation starts: 2026-01-01T00:00:00Z.
    const EPOCH: Timestamp = Timestamp::constant(1_767_225_600, 0);

    pub const fn whole_seconds(seconds: i64) -> Self {
        Self(seconds * Self::SECOND.0)
    }

    /// Truncates, as the host does: 0.57 s and 0.43 s together fall one tick short of a second.
    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1e7) as i64)
    }

    pub fn from_duration(duration: Duration) -> Self {
        Self(i64::try_from(duration.as_nanos() / 100).unwrap_or(i64::MAX))
    }

    pub fn from_timestamp(time: Timestamp) -> Self {
        Self((time.duration_since(Self::EPOCH).as_nanos() / 100) as i64)
    }

    pub fn timestamp(self) -> Timestamp {
        Self::EPOCH
            .checked_add(SignedDuration::from_nanos(self.0.saturating_mul(100)))
            .unwrap_or(Timestamp::MAX)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1e7
    }

    pub fn milliseconds(self) -> f64 {
        self.0 as f64 / 1e4
    }

    pub fn duration(self) -> Duration {
        Duration::from_nanos(u64::try_from(self.0).unwrap_or(0).saturating_mul(100))
    }
}

impl Add for Ticks {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Ticks {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let padded = format!("{:.3}", self.seconds());
        let seconds = padded.trim_end_matches('0').trim_end_matches('.');
        f.pad(&format!("{seconds} s"))
    }
}
