//! What a host says of its members: all of them at once, a folder of them, or one by its name.

use std::sync::Arc;

use serde::Deserialize;

use crate::model::{Graph, Mistake};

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

/// A PLC tag or a folder of PLC tags.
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
pub enum NameProblem {
    /// The host has no such member.
    Missing(Mistake),
    /// The host has the member, but its value cannot be trusted.
    BadQuality(Mistake),
}
