//! The first line of a run file: all that is needed to read its events.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::unique_id;
use crate::scenario::Source;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format: u32,
    pub stepdeck: String,
    pub run: String,
    pub started: Timestamp,
    /// The run that this one stepped back from.
    pub parent: Option<String>,
    pub commit: Option<String>,
    /// The git blob id of the project's file for the topology, if it has one.
    pub topology_hash: Option<String>,
    /// A digest of what that file says, which outlasts a change of its layout or line endings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topology_digest: Option<String>,
    /// Made by the host's own runner.
    pub by_host: bool,
    pub host: HostInfo,
    pub file: String,
    pub file_hash: String,
    /// The scenario's text, with secrets hidden.
    pub text: String,
    /// A PLC run's tags, in the order of their member ids.
    pub tags: Vec<String>,
    /// A DevHost's configuration, as it sent it.
    pub configuration: Option<Box<RawValue>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct HostInfo {
    pub url: String,
    pub demo: bool,
    pub stepped: bool,
    /// The run began on a fresh generation.
    pub clean: bool,
    pub topology: Option<String>,
}

impl Header {
    pub fn new(source: &Source, host: HostInfo, started: Timestamp) -> Self {
        Self {
            format: FORMAT,
            stepdeck: env!("CARGO_PKG_VERSION").to_owned(),
            run: unique_id(),
            started,
            parent: None,
            commit: None,
            topology_hash: None,
            topology_digest: None,
            by_host: false,
            host,
            file: source.name.clone(),
            file_hash: source.hash.clone(),
            text: source.text.clone(),
            tags: Vec::new(),
            configuration: None,
        }
    }
}
