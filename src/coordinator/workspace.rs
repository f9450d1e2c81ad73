//! A project with its runs and verdicts.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::git;
use crate::project::{Library, Project};
use crate::record::{Run, Store, Summary};
use crate::report::{Book, Report};
use crate::review::{ItemReview, ItemState, Reviews};
use crate::scenario::{Scenario, Step};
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
    pub(super) said_read_only: AtomicBool,
}

/// How a scenario fared in its latest run.
#[derive(Clone, Debug)]
pub struct Standing {
    pub summary: Summary,
    /// The state of each judge item.
    pub items: Vec<ItemState>,
}

impl Standing {
    pub fn of(report: &Report) -> Self {
        Self {
            summary: Summary::of(&report.run),
            items: report.review.items.iter().map(ItemReview::state).collect(),
        }
    }

    /// The state of a scenario's worst judge item, if it has any.
    pub fn review(standing: Option<&Self>, scenario: &Scenario) -> Option<ItemState> {
        let worst = standing.and_then(|standing| standing.items.iter().copied().min());
        (!scenario.judge.is_empty()).then(|| worst.unwrap_or(ItemState::Open))
    }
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

    pub fn latest(&self, id: &str) -> Result<Option<Run>, String> {
        self.store
            .files(id)
            .first()
            .map(|path| Run::open(path).map_err(|error| error.to_string()))
            .transpose()
    }

    /// A run by its file or its id, or the latest run of a scenario.
    pub fn find_run(&self, name: &str) -> Result<Run, String> {
        let named_file = Some(Path::new(name))
            .filter(|path| path.is_file())
            .map(Path::to_owned);
        let path = named_file
            .or_else(|| self.store.files(name).into_iter().next())
            .or_else(|| self.store.find(name));
        let missing = || match self.project.load(name) {
            Ok(_) => format!("'{name}' has no run yet. Make one with `stepdeck run {name}`"),
            Err(_) => {
                let ids = self.store.scenarios();
                let fix = suggest(name, ids.iter().map(String::as_str));
                format!(
                    "'{name}' is not a run file, the id of a run, or a scenario with a run; {fix}"
                )
            }
        };
        Run::open(&path.ok_or_else(missing)?).map_err(|error| error.to_string())
    }

    pub fn last_green(&self, than: &Run) -> Result<Run, String> {
        let id = &than.scenario.id;
        let path = self
            .store
            .last_green(id, &than.header)
            .ok_or(format!("'{id}' has no earlier green run to compare with"))?;
        Run::open(&path).map_err(|error| error.to_string())
    }

    pub fn report(&self, run: Arc<Run>) -> Report {
        let review = self.reviews.review(&run);
        Report::new(run, review)
    }

    /// With a library it is the project's report: the newest run of each scenario, and the scenarios that have none.
    pub fn book(&self, mut runs: Vec<Run>, library: Option<&Library>) -> Book {
        let mut unrun = Vec::new();
        if let Some(library) = library {
            runs.sort_by_key(|run| run.header.started);
            let newest: BTreeMap<_, _> = runs
                .into_iter()
                .map(|run| (run.scenario.id.clone(), run))
                .collect();
            unrun.extend(
                library
                    .scenarios
                    .iter()
                    .filter(|scenario| !newest.contains_key(&scenario.id))
                    .cloned(),
            );
            runs = newest.into_values().collect();
        }
        let is_project = library.is_some() || runs.len() > 1;
        Book {
            reports: runs
                .into_iter()
                .map(|run| self.report_of_today(Arc::new(run)))
                .collect(),
            unrun,
            is_project,
        }
    }

    /// A report that is read later than its run, when the file may say something else.
    pub fn report_of_today(&self, run: Arc<Run>) -> Report {
        let essence = |scenario: &Scenario| -> Vec<String> {
            scenario
                .steps
                .iter()
                .map(Step::essence)
                .chain(scenario.judge.iter().map(|item| item.text.clone()))
                .collect()
        };
        let file = self
            .project
            .read(&run.scenario.id)
            .filter(|file| file.source.hash != run.header.file_hash);
        let is_outdated = file.is_some_and(|file| {
            essence(file.redacted(&run.graph).as_ref().unwrap_or(&file)) != essence(&run.scenario)
        });
        Report {
            is_outdated,
            ..self.report(run)
        }
    }

    /// A run that did not finish says nothing of the verdicts, so they are weighed against the newest that did.
    pub fn standing(&self, scenario: &Scenario) -> Option<Standing> {
        let mut runs = self
            .store
            .files(&scenario.id)
            .into_iter()
            .filter_map(|path| Some((Summary::read(&path).ok()?, path)))
            .peekable();
        let (summary, latest) = runs.peek()?.clone();
        let items = match self.reviews.load(&scenario.id).0.is_empty() {
            true => vec![ItemState::Open; scenario.judge.len()],
            false => {
                let path = runs
                    .find(|(summary, _)| summary.status.is_definite())
                    .map_or(latest, |(_, path)| path);
                self.reviews
                    .review(&Run::open(&path).ok()?)
                    .items
                    .iter()
                    .map(ItemReview::state)
                    .collect()
            }
        };
        Some(Standing { summary, items })
    }
}
