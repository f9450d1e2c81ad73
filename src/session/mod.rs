//! All around a run that the player and `run` share: locks, recording, pruning, rewinding and suites.

mod conceal;
mod guard;
mod host_runner;
mod lock;
mod opening;
mod ownership;
mod play;
mod prepare;
mod recorder;
mod recycler;
mod signal;
mod suite;
#[cfg(test)]
mod tests;

pub use guard::Stop;
pub use lock::HostLock;
pub use play::{Job, Remote, Session, why_no_rewind};
pub use recorder::Update;
pub use recycler::Recycler;
pub use signal::{Signal, interruption};
pub use suite::{Progress, Suite};

use crate::scenario::Dialect;
use crate::scenario::Scenario;
use crate::target::devhost::DevHost;
use crate::target::gateway::Gateway;

/// The hosts that the settings name. There is at least one DevHost.
#[derive(Clone)]
pub struct Hosts {
    pub dev: Vec<DevHost>,
    pub gateway: Gateway,
    /// They run inside this process, so nobody else needs to be kept off them.
    pub private: bool,
}

/// Where one run goes.
#[derive(Clone)]
pub enum Host {
    Dev(DevHost),
    Gateway(Gateway),
}

impl Hosts {
    pub fn of(&self, scenario: &Scenario) -> Host {
        if scenario.dialect == Dialect::PLC {
            Host::Gateway(self.gateway.clone())
        } else {
            Host::Dev(self.dev[0].clone())
        }
    }

    pub fn lease(&self, host: &Host) -> HostLock {
        HostLock::new(host, self.private)
    }
}

impl Host {
    pub fn url(&self) -> &crate::target::Url {
        match self {
            Self::Dev(host) => host.base(),
            Self::Gateway(gateway) => gateway.url(),
        }
    }
}
