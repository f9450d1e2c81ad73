//! What can go wrong with a DevHost. There is one type for each kind of [`Fault`].
//!
//! Some of these quote the host, which may be quoting a secret, so they are not traced whole.

use std::time::Duration;

use super::framing::FramingError;
use crate::target::reply::Failure;
use crate::target::{Fault, NotReady};

/// The host is gone, or is no longer as the run left it. `host` is its name and port.
#[derive(Debug, thiserror::Error)]
pub enum Lost {
    #[error(
        "no DevHost is listening on {host}. Start one with `dale dev --headless --stepped`, give \
         its port with --port, or try --demo"
    )]
    NotListening { host: String },
    #[error("{host} is not a DevHost: {sign}. Give the host's port with --port")]
    NotADevHost { host: String, sign: String },
    #[error(
        "{host} answered with a redirect (HTTP {status}), which a DevHost never does. A login page \
         or a proxy is in the way: give the host's own port, or reach it through a tunnel"
    )]
    Redirected { host: String, status: u16 },
    #[error(
        "{host} takes changes only from its own machine. Reach it through a tunnel: ssh -L \
         PORT:localhost:PORT"
    )]
    NotLocal { host: String },
    #[error("the DevHost at {host} answered {request} with {gist}")]
    UnexpectedReply {
        host: String,
        request: String,
        gist: String,
    },

    #[error("lost the DevHost at {host}: {failure}. See that it is up, then run again")]
    NoReply { host: String, failure: Failure },
    #[error("lost the DevHost at {host}: {cause}. It stopped, or someone else reset it; run again")]
    Hub { host: String, cause: HubError },
    #[error(
        "stepdeck was suspended for up to {} s, as by Ctrl-Z, and a connection to the host does \
         not outlast that. Run again",
        .0.as_secs()
    )]
    Suspended(Duration),
    #[error(
        "{path} is NaN or infinite, which the host cannot send, and that closes its hub. Mend the \
         block"
    )]
    NotFinite { path: String },

    /// The host stays so until its process is restarted.
    #[error(
        "the DevHost at {host} could not create a block: \"{log_line}\". Mend the block or the \
         topology, then restart the host's process"
    )]
    BlockNotCreated { host: String, log_line: String },
    #[error(
        "the DevHost at {host} answered a request for its configuration with {gist}, as it does \
         when it could not create a block. See its console, then restart it"
    )]
    NoConfiguration { host: String, gist: String },
    #[error("the DevHost at {host} did not recycle. Restart it")]
    DidNotRecycle { host: String },
    #[error("the DevHost at {host} did not come back. See its console")]
    DidNotComeBack { host: String },
    #[error(
        "the DevHost at {host} is still paused, as far as stepdeck knows: {cause}. Resume it with \
         `curl -X POST http://{host}/api/control/resume`, or reset it with `stepdeck run ID \
         --restart`"
    )]
    StillPaused { host: String, cause: String },

    #[error("someone else has taken the host: {reason}")]
    Taken { reason: String },
    #[error("someone else {0}. Run again when the host is free")]
    Disturbed(Disturbance),
}

/// What another client has done to the host during our run.
#[derive(Debug, thiserror::Error)]
pub enum Disturbance {
    #[error("paused the host during the run, so its blocks may have lost ticks")]
    Paused,
    #[error("started a run on the host")]
    StartedRun,
    /// The times are seconds since the run began.
    #[error("moved the host's clock: it shows {found} s, not {expected} s")]
    MovedClock { found: f64, expected: f64 },
    #[error("recycled the host as the run began")]
    Recycled,
}

/// Why the hub is of no further use.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum HubError {
    #[error("the hub did not answer")]
    NoAnswer,
    #[error("the hub refused the connection ({cause})")]
    Refused { cause: String },
    #[error("the hub fell silent")]
    Silent,
    #[error("the hub connection closed")]
    Disconnected,
    /// The true cause has been given before.
    #[error("the hub is closed")]
    AlreadyClosed,
    #[error(transparent)]
    Framing(#[from] FramingError),
}

/// The host said no, and that fails the step.
#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error("the host refused the value: {reason}")]
    Value { reason: String },
    /// The host gave no reason, or one that may quote a secret.
    #[error("the host refused the value")]
    ValueWithoutReason,
    #[error("the host refused the drive: {reason}")]
    Drive { reason: String },
    #[error("the block threw an exception on this write")]
    BlockThrew,
}

/// The step could not find out, and the host can still be used.
#[derive(Debug, thiserror::Error)]
pub enum Unknown {
    #[error("the host did not hold its timers, so the plant runs on: {reason}")]
    NotPaused { reason: String },
    #[error(
        "the blocks never go idle, so the host cannot move its clock. Look for blocks that message \
         each other without end"
    )]
    NeverIdle,
    #[error(
        "this check cannot be evaluated: the hub does not tell whether {path} was last written or \
         driven. Run it with --engine host"
    )]
    Direction { path: String },
    #[error(
        "the host has no scenario '{id}'. Its runner reads its own scenarios directory: start it \
         in this project"
    )]
    NoScenario { id: String },
    #[error("the host is running another scenario. Wait, or use --restart")]
    RunnerBusy,
}

/// Why the host must not, or cannot, be recycled onto a topology.
#[derive(Debug, thiserror::Error)]
pub enum BadTopology {
    #[error("the host has no topology '{id}'; {suggestion}")]
    Unlisted { id: String, suggestion: String },
    #[error("the host's topology '{id}' is broken, and a recycle would kill the host: {reason}")]
    Broken { id: String, reason: String },
    #[error("the host's file for '{id}' is gone, and a recycle would kill the host. Put it back")]
    FileGone { id: String },
    #[error("the host rejects '{id}': {reason}")]
    Invalid { id: String, reason: String },
    #[error("the host cannot switch to '{id}': {reason}")]
    SwitchRefused { id: String, reason: String },
}

impl From<Lost> for Fault {
    fn from(lost: Lost) -> Self {
        Self::Lost(lost.to_string())
    }
}

impl From<Refused> for Fault {
    fn from(refused: Refused) -> Self {
        Self::Refused(refused.to_string())
    }
}

impl From<Unknown> for Fault {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(unknown.to_string())
    }
}

impl From<Lost> for NotReady {
    fn from(lost: Lost) -> Self {
        Self::Fault(lost.into())
    }
}

impl From<BadTopology> for NotReady {
    fn from(problem: BadTopology) -> Self {
        Self::Topology(problem.to_string())
    }
}
