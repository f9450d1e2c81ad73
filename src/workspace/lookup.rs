//! Reads one scenario by its id, and says why if there is none.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::read_scenario;
use super::library::Library;
use super::namesakes;
use super::near_miss::NearMiss;
use super::project::Project;
use crate::scenario::{DALE_SUFFIX, Scenario};
use crate::text::suggest;

#[derive(Debug, thiserror::Error)]
#[error("there is no scenario '{id}'; {hint}")]
pub struct UnknownScenario {
    id: String,
    hint: Hint,
}

/// The likeliest reason why an id was not found.
#[derive(Debug, thiserror::Error)]
enum Hint {
    #[error(transparent)]
    Misnamed(NearMiss),
    #[error(transparent)]
    NoScenarios(NoScenarios),
    #[error("{suggestion}")]
    Mistyped { suggestion: String },
}

#[derive(Debug, thiserror::Error)]
enum NoScenarios {
    #[error("{folder} holds no *{DALE_SUFFIX} files and no PLC scenarios")]
    Empty { folder: PathBuf },
    #[error("{folder} cannot be read: {cause}. Name the folder with --dir")]
    Unreadable { folder: PathBuf, cause: io::Error },
}

impl Project {
    /// Reads one scenario, without reading the others unless it is missing.
    pub fn load(&self, id: &str) -> Result<Scenario, UnknownScenario> {
        self.read(id).ok_or_else(|| UnknownScenario {
            id: id.to_owned(),
            hint: self.hint_for(id),
        })
    }

    /// Reads the scenario of this id, and of the other files only those that may share the id.
    pub fn read(&self, id: &str) -> Option<Scenario> {
        let paths = self.index.files_of(&self.scenarios, id);
        let mut scenarios: Vec<_> = paths
            .iter()
            .filter_map(|path| read_scenario(path))
            .map(Arc::new)
            .collect();
        namesakes::refuse(&mut scenarios);

        let found = scenarios.into_iter().find(|scenario| scenario.id == id)?;
        Some(Arc::unwrap_or_clone(found))
    }

    /// What to tell someone whose project has no scenarios.
    pub fn why_empty(&self) -> String {
        self.why_no_scenarios().to_string()
    }

    fn hint_for(&self, id: &str) -> Hint {
        let library = Library::load(self);

        if let Some(miss) = library.misnamed.iter().find(|miss| miss.is_meant_as(id)) {
            return Hint::Misnamed(miss.clone());
        }
        if library.scenarios.is_empty() {
            return Hint::NoScenarios(self.why_no_scenarios());
        }

        // The user may have given the file's path in place of its id.
        let file_name = id.rsplit(['/', '\\']).next().unwrap_or(id);
        let meant = file_name.trim_end_matches(DALE_SUFFIX);
        let ids = library.scenarios.iter().map(|known| known.id.as_str());
        Hint::Mistyped {
            suggestion: suggest(meant, ids),
        }
    }

    fn why_no_scenarios(&self) -> NoScenarios {
        let folder = self.scenarios.clone();
        match std::fs::read_dir(&folder) {
            Ok(_) => NoScenarios::Empty { folder },
            Err(cause) => NoScenarios::Unreadable { folder, cause },
        }
    }
}
