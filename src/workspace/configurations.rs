//! The configuration that a host last showed for each topology, so that scenarios can be checked
//! while no host is running.

use std::path::PathBuf;

use serde_json::value::RawValue;

use super::Workspace;
use super::memory::place;
use super::topology_files::remember_project_files;
use crate::target::Configuration;

impl Workspace {
    /// The configuration that a host last showed for a topology. One from the wanted kind of host,
    /// demo or real, is preferred.
    pub fn configuration(&self, topology: &str, is_demo: bool) -> Option<Configuration> {
        let json: Box<RawValue> = self
            .recall(&configuration_place(topology, is_demo))
            .or_else(|| self.recall(&configuration_place(topology, !is_demo)))?;

        Configuration::parse(json.get()).ok()
    }

    /// Remembers what a host has shown, and which topology files the project had at that time.
    pub fn remember_configuration(&self, configuration: &Configuration, is_demo: bool) {
        remember_project_files(self);

        if let Some(topology) = &configuration.graph.topology
            && let Ok(json) = serde_json::from_str::<&RawValue>(&configuration.json)
        {
            self.remember(&configuration_place(topology, is_demo), &json);
        }
    }
}

fn configuration_place(topology: &str, is_demo: bool) -> PathBuf {
    if is_demo {
        place("demo-configurations", topology)
    } else {
        place("configurations", topology)
    }
}
