//! What is remembered under `.stepdeck/` besides runs. It is safe to delete, so a file that will not do is ignored.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use similar::Algorithm;

use super::Workspace;
use super::topology_files::remember_project_files;
use crate::engine::Breaks;
use crate::record::folder_name;
use crate::scenario::{Scenario, Step};
use crate::target::devhost::Configuration;
use crate::workspace::Store;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    format: u32,
    content: T,
}

/// One scenario's breakpoints, conditions and pins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub pins: Vec<String>,
    pub conditions: Vec<String>,
    /// Positions in `steps`.
    breakpoints: BTreeSet<usize>,
    /// What each step did when a breakpoint was last set, so that breakpoints can follow their steps.
    steps: Vec<String>,
}

impl Marks {
    pub fn breaks(&self, scenario: &Scenario) -> Breaks {
        let mut steps = BTreeSet::new();
        if !self.breakpoints.is_empty() {
            let now: Vec<String> = scenario.steps.iter().map(Step::canonical_summary).collect();
            let deadline =
                std::time::Instant::now().checked_add(std::time::Duration::from_millis(100));
            for edit in
                similar::capture_diff_slices_deadline(Algorithm::Myers, &self.steps, &now, deadline)
            {
                // A step that was edited in place keeps its breakpoint. One that was moved is found by what it does.
                for old in self.breakpoints.range(edit.old_range()) {
                    let in_place = edit.new_range().nth(old - edit.old_range().start);
                    let moved = || now.iter().position(|essence| *essence == self.steps[*old]);
                    steps.extend(
                        in_place
                            .filter(|new| now[*new] == self.steps[*old])
                            .or_else(moved)
                            .or(in_place),
                    );
                }
            }
        }
        Breaks {
            steps,
            conditions: self.conditions.clone(),
        }
    }

    pub fn toggle_breakpoint(&mut self, scenario: &Scenario, step: usize) {
        self.breakpoints = &self.breaks(scenario).steps ^ &BTreeSet::from([step]);
        self.steps = scenario.steps.iter().map(Step::canonical_summary).collect();
    }
}

impl Workspace {
    pub fn marks(&self, id: &str) -> Marks {
        self.recall(&place("marks", id)).unwrap_or_default()
    }

    pub fn remember_marks(&self, id: &str, marks: &Marks) {
        self.remember(&place("marks", id), marks);
    }

    /// The configuration that a host last showed for a topology. One of the wanted kind is preferred.
    pub fn configuration(&self, topology: &str, demo: bool) -> Option<Configuration> {
        let json = [demo, !demo]
            .into_iter()
            .find_map(|demo| self.recall::<Box<RawValue>>(&configuration_place(topology, demo)))?;
        Configuration::parse(json.get()).ok()
    }

    /// Remembers what a host has shown, and which topology files the project had at that time.
    pub fn remember_configuration(&self, configuration: &Configuration, demo: bool) {
        remember_project_files(self);

        if let (Some(topology), Ok(json)) = (
            &configuration.graph.topology,
            serde_json::from_str::<&RawValue>(&configuration.json),
        ) {
            self.remember(&configuration_place(topology, demo), &json);
        }
    }

    pub fn recall<T: DeserializeOwned>(&self, place: &Path) -> Option<T> {
        let read = |root: &PathBuf| {
            serde_json::from_slice::<Stored<T>>(&std::fs::read(root.join(place)).ok()?).ok()
        };
        self.store
            .roots()
            .filter_map(read)
            .find(|stored| stored.format == FORMAT)
            .map(|stored| stored.content)
    }

    pub fn remember(&self, place: &Path, content: &impl Serialize) {
        let write = |root: &PathBuf| -> std::io::Result<()> {
            let path = root.join(place);
            Store::make_folder(root, path.parent().unwrap_or(root))?;
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(&serde_json::to_vec(&Stored {
                format: FORMAT,
                content,
            })?)?;
            file.commit()
        };
        // A folder with no scenarios is not a project, and gets no files.
        if self.project.scenarios.is_dir() {
            self.store.roots().find(|root| write(root).is_ok());
        }
    }
}

pub fn place(kind: &str, name: &str) -> PathBuf {
    Path::new(kind).join(folder_name(name) + ".json")
}

fn configuration_place(topology: &str, demo: bool) -> PathBuf {
    place(
        if demo {
            "demo-configurations"
        } else {
            "configurations"
        },
        topology,
    )
}
