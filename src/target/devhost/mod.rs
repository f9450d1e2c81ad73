//! The Dale DevHost: its HTTP API, its SignalR hub, and the care that recycling it takes.

mod api;
pub mod framing;
mod generation;
mod hub;
mod link;
mod listings;
mod log;
mod mirror;
pub mod monitor;
mod recycle;
mod suspension;

pub use api::{Configuration, DevHost, HostStatus};
pub use link::DevHostTarget;
pub use listings::{ScenarioListing, TopologyListing};
pub use log::{LogTail, conceal};
pub use mirror::History;
pub use recycle::{HostFacts, NotReady, Recycle, Recycled, StartOptions};
