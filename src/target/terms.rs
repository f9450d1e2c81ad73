//! The terms in which a session talks to a host of any kind, outside a run's steps: how to start,
//! how to recycle, and what the host has to offer.

use std::sync::Arc;

use serde::Deserialize;

use super::Fault;
use crate::model::{Graph, Mistake};

/// How a run wants to start.
#[derive(Clone, Copy, Debug, Default)]
pub struct StartOptions {
    /// Take over a host that is busy or another project's.
    pub restart: bool,
    /// Run on the host as it is, with no recycle.
    pub in_place: bool,
    /// Recycle on a real clock too.
    pub fresh: bool,
}

/// What the next generation is to differ in: nothing, its topology, or its kind of clock.
#[derive(Clone, Debug)]
pub enum Recycle {
    Reset,
    Switch(String),
    Clock { stepped: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recycled {
    Done,
    /// Nothing supervises the host, so nothing could start it again.
    Unable,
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

/// The wired graph, and the JSON that it came as.
#[derive(Clone, Debug)]
pub struct Configuration {
    pub json: Arc<str>,
    pub graph: Arc<Graph>,
}

impl Configuration {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        Ok(Self {
            graph: Arc::new(Graph::from_configuration(json)?),
            json: json.into(),
        })
    }
}

/// A tag or a folder of tags.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TagEntry {
    pub name: String,
    pub full_path: String,
    pub data_type: Option<String>,
    pub has_children: bool,
}

/// What is wrong with a name that a scenario uses.
#[derive(Clone)]
pub struct NameProblem {
    /// The host has no such member. Otherwise it has one, whose value cannot be trusted.
    pub is_missing: bool,
    pub mistake: Mistake,
}
