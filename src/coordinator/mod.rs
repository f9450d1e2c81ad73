//! All around a run that the player and `run` share: locks, recording, pruning, rewinding and suites.

mod assessor;
mod conceal;
mod findings;
mod git;
mod guard;
mod host_runner;
mod lease;
mod memory;
mod opening;
mod ownership;
mod prepare;
mod recorder;
mod recycler;
mod session;
mod signal;
mod standing;
mod suite;
#[cfg(test)]
mod tests;
mod topology_files;
mod workspace;

pub use git::why_no_user;
pub use guard::Stop;
pub use lease::Lease;
pub use memory::Marks;
pub use recorder::Update;
pub use recycler::Recycler;
pub use session::{Job, Remote, Session, why_no_rewind};
pub use signal::{Signal, interruption};
pub use standing::Standing;
pub use suite::{Progress, Suite};
pub use workspace::{Baseline, Workspace};

use crate::host::devhost::DevHost;
use crate::host::gateway::Gateway;
use crate::scenario::Scenario;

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
        if scenario.is_plc() {
            Host::Gateway(self.gateway.clone())
        } else {
            Host::Dev(self.dev[0].clone())
        }
    }

    pub fn lease(&self, host: &Host) -> Lease {
        Lease::new(host, self.private)
    }
}

impl Host {
    pub fn url(&self) -> &crate::host::Url {
        match self {
            Self::Dev(host) => host.base(),
            Self::Gateway(gateway) => gateway.url(),
        }
    }
}
