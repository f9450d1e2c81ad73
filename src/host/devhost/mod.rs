//! The Dale DevHost: its HTTP API, its SignalR hub, and the care that recycling it takes.

mod api;
pub mod framing;
mod hub;
mod link;
mod log;
mod mirror;
pub mod monitor;
mod recycle;

pub use api::{Configuration, DevHost, HostStatus};
pub use link::Link;
pub use log::conceal;
pub use recycle::{Facts, NotReady, Recycle, Wish};
