use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::context::Context;
use super::output::{Exit, Outcome, deliver, say, usage};
use crate::project::Library;
use crate::record::Run;
use crate::report::Format;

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
    /// Exit as `run --require-verdicts` would have
    #[arg(long)]
    require_verdicts: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        if self.output.as_deref() == Some(Path::new("json")) {
            return Err(usage(
                "here -o names a file. For JSON give --format json, and for a file of that name, -o ./json",
            ));
        }
        let library = if self.all {
            Library::load(context.project())
        } else {
            Library::default()
        };
        let runs = self.runs(context, &library)?;
        if runs.is_empty() {
            return Err(usage(
                "there is no run to report on. Make one with `stepdeck run`",
            ));
        }
        let book = context.workspace.book(runs, self.all.then_some(&library));
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .unwrap_or_default();
        let by_extension = Format::value_variants()
            .iter()
            .copied()
            .find(|format| extension == format.extension());
        let text = book.render(self.format.or(by_extension).unwrap_or(Format::Md));
        deliver(
            self.output.as_deref(),
            text.map_err(|error| Exit::Unknown.because(error))?,
        )?;
        book.reports
            .iter()
            .flat_map(|report| &report.review.skipped)
            .for_each(|skipped| say(&format!("warning: {skipped}")));
        if !self.require_verdicts {
            return Ok(Exit::Passed);
        }
        book.unrun
            .iter()
            .for_each(|scenario| say(&format!("{}: it has no run", scenario.id)));
        let earned = book
            .reports
            .iter()
            .map(|report| Exit::of(report, true))
            .chain(book.unrun.iter().map(|_| Exit::Unknown));
        Ok(earned.fold(Exit::Passed, Exit::and))
    }

    fn runs(&self, context: &Context, library: &Library) -> Outcome<Vec<Run>> {
        let (workspace, store) = (&context.workspace, &context.workspace.store);
        if let Some(name) = &self.run {
            let run = workspace.find_run(name).map_err(usage)?;
            return match self.names.iter().find(|id| **id != run.scenario.id) {
                Some(id) => Err(usage(format!(
                    "that run is of '{}', not of '{id}'",
                    run.scenario.id
                ))),
                None => Ok(vec![run]),
            };
        }
        let (mut runs, mut files) = (Vec::new(), Vec::new());
        for name in &self.names {
            match Path::new(name).is_dir() && store.files(name).is_empty() {
                true => gather(Path::new(name), &mut files),
                false => runs.push(workspace.find_run(name).map_err(usage)?),
            }
        }
        if self.names.is_empty() {
            // The runs of a scenario that has been deleted are no part of the project.
            let is_current =
                |id: &String| library.scenarios.is_empty() || library.scenario(id).is_some();
            files.extend(
                store
                    .scenarios()
                    .into_iter()
                    .filter(is_current)
                    .filter_map(|id| store.files(&id).into_iter().next()),
            );
            files.sort_by(|a, b| b.file_name().cmp(&a.file_name()));
            files.truncate(if self.all { usize::MAX } else { 1 });
        }
        runs.extend(
            files
                .iter()
                .map(|file| Run::open(file).map_err(usage))
                .collect::<Outcome<Vec<_>>>()?,
        );
        Ok(runs)
    }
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
