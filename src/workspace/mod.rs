//! A project with its runs and verdicts.

mod assessor;
mod findings;
pub mod git;
mod index;
mod leftovers;
mod library;
mod memory;
mod namesakes;
mod project;
mod settings;
mod standing;
mod store;
pub mod topology_files;
mod watch;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use git::why_no_user;
pub use library::{Library, Scanner, read_source};
pub use memory::Marks;
pub use project::{Project, user_config, user_state};
pub use settings::Settings;
pub use standing::Standing;
pub use store::Store;
pub use watch::follow;

use crate::record::Run;
use crate::review::Reviews;
use crate::text::suggest;

pub struct Workspace {
    pub project: Project,
    pub store: Store,
    pub reviews: Reviews,
    pub keep_runs: usize,
    /// How long a PLC tag may take to read back.
    pub verify_timeout: Duration,
    /// The reviewer's name, if the settings give one.
    pub by: Option<String>,
    pub said_read_only: AtomicBool,
}

/// The run that another one is compared with.
pub struct Baseline {
    pub run: Run,
    /// Someone accepted an item on it. Otherwise it is the last green run.
    pub is_judged: bool,
}

impl Workspace {
    pub fn new(project: Project) -> Self {
        Self {
            store: Store {
                own: project.state(),
                spare: project.spare_state(),
            },
            reviews: Reviews {
                folder: project.reviews(),
            },
            project,
            keep_runs: 20,
            verify_timeout: Duration::from_secs(2),
            by: None,
            said_read_only: AtomicBool::new(false),
        }
    }

    /// The settings' name, else git's user, else the login.
    pub fn reviewer(&self) -> String {
        self.by
            .clone()
            .or_else(|| git::user(&self.project.home()))
            .or_else(|| whoami::username().ok())
            .unwrap_or_default()
    }

    /// A scenario's latest run. If its file cannot be read, the run says so and is incomplete.
    pub fn latest(&self, id: &str) -> Option<Run> {
        let path = self.store.latest(id)?;
        Some(Run::open(&path).unwrap_or_else(|error| Run::unreadable(id, &path, &error)))
    }

    /// A scenario's latest run that passed or failed.
    pub fn latest_finished(&self, id: &str) -> Option<Run> {
        let files = self.store.files(id).into_iter();
        files
            .filter_map(|path| Run::open(&path).ok())
            .find(|run| run.status().is_definite())
    }

    /// A run by its file or its id, or the latest run of a scenario.
    pub fn find_run(&self, name: &str) -> Result<Run, String> {
        let open = |path: &Path| Run::open(path).map_err(|error| error.to_string());

        if Path::new(name).is_file() {
            return open(Path::new(name));
        }
        if let Some(run) = self.latest(name) {
            return Ok(run);
        }
        if let Some(path) = self.store.find(name) {
            return open(&path);
        }

        if self.project.read(name).is_some() {
            return Err(format!(
                "'{name}' has no run yet. Make one with `stepdeck run {name}`"
            ));
        }
        let ids = self.store.scenarios();
        let fix = suggest(name, ids.iter().map(String::as_str));
        Err(format!(
            "'{name}' is not a run file, the id of a run, or a scenario with a run; {fix}"
        ))
    }

    /// What a run is best compared with: the run that was judged, while that is at hand, and else
    /// the last green one.
    pub fn baseline(&self, run: &Run) -> Result<Baseline, String> {
        if let Some(judged) = self.judged_run(run) {
            return Ok(Baseline {
                run: judged,
                is_judged: true,
            });
        }

        let id = &run.scenario.id;
        let green = self.store.last_green(run);
        Ok(Baseline {
            run: green.ok_or(format!("'{id}' has no earlier green run to compare with"))?,
            is_judged: false,
        })
    }

    /// The run on which an item was last accepted, unless that is `than` itself.
    fn judged_run(&self, than: &Run) -> Option<Run> {
        let id = &than.scenario.id;
        let folder = self.reviews.load(id);
        let verdict = folder.newest().find(|verdict| {
            let is_on_item = verdict.subject.item_text().is_some();
            is_on_item && verdict.answer.accepts() && verdict.demo == than.header.host.demo
        })?;

        if verdict.run == than.id() {
            return None;
        }
        Run::open(&self.store.file_of(id, &verdict.run)?).ok()
    }
}
