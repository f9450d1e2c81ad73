use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::context::Context;
use super::gate::Gate;
use super::output::{Exit, Outcome, deliver, say, usage};
use crate::record::{Run, Status};
use crate::report::{Format, ReportSet};
use crate::review::Reason;
use crate::text::one_line;
use crate::workspace::Library;
use crate::workspace::Workspace;

/// Write a report of one run, of several, or of the whole project
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stepdeck report warm-up
  stepdeck report --all --format html -o results/project.html
  stepdeck report --all gathered/ --require-verdicts")]
pub struct Args {
    /// Scenarios, whose latest run is taken, or run files, or folders of them [default: the latest run]
    #[arg(value_name = "ID or RUN-FILE")]
    names: Vec<String>,
    /// The whole project: the latest run of each scenario, and the coverage of specs
    #[arg(long)]
    all: bool,
    /// A run's id or file
    #[arg(long, conflicts_with = "all")]
    run: Option<String>,
    /// [default: by the file's extension, else md]
    #[arg(long)]
    format: Option<Format>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    gate: Gate,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        if self.output.as_deref() == Some(Path::new("json")) {
            return Err(usage(
                "here -o names a file. For JSON give --format json, and for a file of that name, -o ./json",
            ));
        }

        let book = self.book(&context.workspace)?;
        let text = book
            .render(self.format())
            .map_err(|error| Exit::Unknown.because(error))?;
        deliver(self.output.as_deref(), text)?;

        if !self.gate.is_on() {
            warn_of_unreadable_verdicts(&book);
            return Ok(Exit::Passed);
        }
        Ok(self.pass_through_gate(&book))
    }

    fn format(&self) -> Format {
        let extension = self.output.as_deref().and_then(Path::extension);
        let mut formats = Format::value_variants().iter().copied();
        let by_extension = formats.find(|format| extension == Some(format.extension().as_ref()));
        self.format.or(by_extension).unwrap_or(Format::Md)
    }

    fn book(&self, workspace: &Workspace) -> Outcome<ReportSet> {
        let library = self.all.then(|| Library::load(&workspace.project));
        let runs = match (&self.run, &library) {
            (Some(name), _) => vec![self.named_run(workspace, name)?],
            _ if !self.names.is_empty() => self.listed_runs(workspace)?,
            (None, Some(library)) => latest_runs(workspace, library),
            (None, None) => Vec::from_iter(latest_run_of_all(workspace)),
        };
        if runs.is_empty() {
            return Err(usage(
                "there is no run to report on. Make one with `stepdeck run`",
            ));
        }

        let assessor = workspace.assessor();
        let mut book = match &library {
            Some(library) => assessor.project_book(runs, library),
            None => assessor.book(runs),
        };
        let reports = book.reports.into_iter();
        book.reports = reports.map(|report| self.gate.apply(report)).collect();
        Ok(book)
    }

    /// The run that `--run` names, which must be of the scenario that is named beside it.
    fn named_run(&self, workspace: &Workspace, name: &str) -> Outcome<Run> {
        let run = workspace.find_run(name).map_err(usage)?;
        if let Some(other) = self.names.iter().find(|id| **id != run.scenario.id) {
            return Err(usage(format!(
                "that run is of '{}', not of '{other}'",
                run.scenario.id
            )));
        }
        Ok(run)
    }

    fn listed_runs(&self, workspace: &Workspace) -> Outcome<Vec<Run>> {
        let mut runs = Vec::new();
        let mut files = Vec::new();
        for name in &self.names {
            let is_folder = Path::new(name).is_dir() && workspace.store.latest(name).is_none();
            if is_folder {
                gather(Path::new(name), &mut files);
            } else {
                runs.push(workspace.find_run(name).map_err(usage)?);
            }
        }

        for file in files {
            runs.push(Run::open(&file).map_err(usage)?);
        }
        Ok(runs)
    }

    fn pass_through_gate(&self, book: &ReportSet) -> Exit {
        let mut exit = Exit::Passed;
        for report in &book.reports {
            exit = exit.and(self.gate.exit_for(report));

            // The report may have gone to a file, so this is all that a CI log shows of a failure.
            if report.run.status() != Status::Succeeded
                && let Some(reason) = report.reasons().first()
            {
                let id = &report.run.scenario.id;
                say(&one_line(&format!("{id}: {}", reason.message)));
            }
        }
        for scenario in &book.unrun {
            say(&format!("{}: it has no run", scenario.id));
            exit = exit.and(Exit::Unknown);
        }
        exit.and(self.gate.exit_for_strays(&book.strays))
    }
}

fn warn_of_unreadable_verdicts(book: &ReportSet) {
    let assessments = book.reports.iter().map(|report| &report.assessment);
    for reason in assessments.flat_map(|assessment| &assessment.reasons) {
        if let Reason::Unreadable(unreadable) = reason {
            say(&format!("warning: {unreadable}"));
        }
    }
}

/// The latest run of each scenario. Those of a scenario that was deleted are no part of the project,
/// unless there are no scenario files here at all.
fn latest_runs(workspace: &Workspace, library: &Library) -> Vec<Run> {
    let mut ids = workspace.store.scenarios();
    if !library.scenarios.is_empty() {
        ids.retain(|id| library.scenario(id).is_some());
    }
    ids.iter().filter_map(|id| workspace.latest(id)).collect()
}

/// The run whose file was written last, among the latest of each scenario.
fn latest_run_of_all(workspace: &Workspace) -> Option<Run> {
    let store = &workspace.store;
    let last_written = store.scenarios().into_iter().max_by_key(|id| {
        let path = store.latest(id)?;
        let written = path.metadata().and_then(|file| file.modified()).ok();
        Some((written, path.file_name()?.to_owned()))
    });
    workspace.latest(&last_written?)
}

fn gather(folder: &Path, files: &mut Vec<PathBuf>) {
    let mut entries: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .collect();
    entries.sort_by_key(std::fs::DirEntry::path);
    for entry in entries {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            gather(&entry.path(), files);
        } else if entry
            .path()
            .extension()
            .is_some_and(|extension| extension == "jsonl")
        {
            files.push(entry.path());
        }
    }
}
