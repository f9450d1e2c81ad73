//! How a run asks to start, how a host is recycled for it, and why that may not work.

use super::Fault;

/// How a run wants to start. With none of these, a host on the run's topology is recycled if its
/// clock is stepped, and is used as it is if its clock is real.
#[derive(Clone, Copy, Debug, Default)]
pub struct StartOptions {
    /// Take over a host that is busy or another project's. A busy one is always recycled.
    pub restart: bool,
    /// Use the host as it is on a stepped clock too, and never switch its topology.
    pub in_place: bool,
    /// Recycle the host on a real clock too. If `in_place` is set as well, the host is still
    /// recycled, but not switched.
    pub fresh: bool,
}

/// What the next generation is to differ in: nothing, its topology, or its kind of clock.
#[derive(Clone, Debug)]
pub enum Recycle {
    Reset,
    Switch(String),
    Clock { stepped: bool },
}

/// What came of asking a host to recycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RecycleOutcome {
    Done,
    /// The host is left as it was, since nothing supervises it that could start it again.
    Unsupported,
}

/// Why the host could not be made ready for a run.
#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    /// The host is well, but cannot be brought onto the scenario's topology.
    #[error("{0}")]
    Topology(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}
