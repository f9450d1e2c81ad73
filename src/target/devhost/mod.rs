//! The Dale DevHost: its HTTP API, its SignalR hub, and the care that recycling it takes.
//!
//! - **Requests.** A [`DevHost`] sends them (`client`). Its methods are the routes (`api`,
//!   `listings`), and a [`LogTail`] follows its log. `disclosure` says what of them may be traced.
//! - **Events.** Values arrive on the `hub`, are decoded by [`framing`], and are kept in a
//!   `mirror`. `suspension` tells a silent host from our own process having been stopped.
//! - **Recycling.** A host starts afresh by replacing itself with a new *generation*. `recycle`
//!   asks for that, and `generation` waits for it.
//!
//! A [`DevHostTarget`] (`link`) joins requests and events for one run, and the [`monitor`] does so
//! for live values outside any run. `error` has the words for all that can go wrong.

mod api;
mod client;
mod disclosure;
mod error;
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

pub use api::{HostStatus, RunStart};
pub use client::DevHost;
pub use link::DevHostTarget;
pub use listings::{ScenarioListing, TopologyListing};
pub use log::{LogTail, conceal_log};
pub use mirror::History;
