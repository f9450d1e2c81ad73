//! Finds the folders and the settings, and loads and watches the files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;

use super::{Library, index, library, namesakes};
use crate::scenario::{DALE_SUFFIX, Scenario};
use crate::text::{digest, suggest};
use index::Index;

const USUAL_FOLDERS: [&str; 2] = ["scenarios", "testing/scenarios"];

/// A scenarios directory, and all that sits beside it.
#[derive(Clone, Debug)]
pub struct Project {
    /// As the user gave it. It need not exist yet.
    pub scenarios: PathBuf,
    pub root: PathBuf,
    index: Arc<Index>,
}

impl Project {
    pub fn locate(dir: Option<&Path>) -> Self {
        let usual = || {
            USUAL_FOLDERS
                .into_iter()
                .find(|dir| Path::new(dir).is_dir())
                .unwrap_or(USUAL_FOLDERS[0])
        };
        let scenarios = dir.map_or_else(|| usual().into(), Path::to_owned);
        // `.` and `..` have no name of their own to take off.
        let root = match scenarios.file_name() {
            Some(_) => scenarios.parent().map(Path::to_owned).unwrap_or_default(),
            None => scenarios.join(".."),
        };
        Self {
            scenarios,
            root,
            index: Arc::default(),
        }
    }

    /// The root in a form that a process can be started in.
    pub fn home(&self) -> PathBuf {
        self.root.join(".")
    }

    pub fn topologies(&self) -> PathBuf {
        self.root.join("topologies")
    }

    pub fn reviews(&self) -> PathBuf {
        self.root.join("reviews")
    }

    pub fn results(&self) -> PathBuf {
        self.root.join("results")
    }

    pub fn state(&self) -> PathBuf {
        self.root.join(".stepdeck")
    }

    /// Stands in for [`Project::state`] where the project is read-only.
    pub fn spare_state(&self) -> Option<PathBuf> {
        let root = self.home().canonicalize().ok()?;
        Some(
            user_state()?
                .join("projects")
                .join(&digest([root.as_os_str().as_encoded_bytes()])[..16]),
        )
    }

    pub fn file(&self, scenario: &Scenario) -> PathBuf {
        self.scenarios.join(&scenario.source.name)
    }

    /// Reads one scenario, without reading the others unless it is missing.
    pub fn load(&self, id: &str) -> Result<Scenario, String> {
        self.read(id)
            .ok_or_else(|| self.unknown(id, &Library::load(self)))
    }

    /// Reads the scenario of this id, and of the other files only those that may share the id.
    pub fn read(&self, id: &str) -> Option<Scenario> {
        let paths = self.index.files_of(&self.scenarios, id);
        let mut scenarios: Vec<_> = paths
            .iter()
            .filter_map(|path| library::read_scenario(path))
            .map(Arc::new)
            .collect();
        namesakes::refuse(&mut scenarios);

        let found = scenarios.into_iter().find(|scenario| scenario.id == id)?;
        Some(Arc::unwrap_or_clone(found))
    }

    /// Why there is no scenario of this id.
    fn unknown(&self, id: &str, library: &Library) -> String {
        let ids = library
            .scenarios
            .iter()
            .map(|scenario| scenario.id.as_str());
        let fix = match library
            .near_misses
            .iter()
            .find(|miss| miss.starts_with(&format!("{id}.")))
        {
            Some(miss) => miss.clone(),
            None if library.scenarios.is_empty() => self.emptiness(),
            None => suggest(
                id.rsplit(['/', '\\'])
                    .next()
                    .unwrap_or(id)
                    .trim_end_matches(DALE_SUFFIX),
                ids,
            ),
        };
        format!("there is no scenario '{id}'; {fix}")
    }

    /// What to tell someone whose project has no scenarios.
    pub fn emptiness(&self) -> String {
        match std::fs::read_dir(&self.scenarios) {
            Ok(_) => format!(
                "{} holds no *{DALE_SUFFIX} files and no PLC scenarios",
                self.scenarios.display()
            ),
            Err(error) => format!(
                "{} cannot be read: {error}. Name the folder with --dir",
                self.scenarios.display()
            ),
        }
    }
}

pub fn user_config() -> Option<PathBuf> {
    Some(
        etcetera::choose_base_strategy()
            .ok()?
            .config_dir()
            .join("stepdeck"),
    )
}

pub fn user_state() -> Option<PathBuf> {
    let folders = etcetera::choose_base_strategy().ok()?;
    Some(
        folders
            .state_dir()
            .unwrap_or_else(|| folders.data_dir())
            .join("stepdeck"),
    )
}
