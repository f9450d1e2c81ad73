//! One model of a run with its verdicts, and one file for each format that it is written in.

mod coverage;
mod csv;
mod html;
mod json;
mod junit;
mod markdown;
mod model;
pub mod plc;
mod reasons;
mod svg;
mod terminal;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use json::{Tally, stray as stray_json};
pub use junit::Junit;
pub use model::Report;
pub use reasons::{Caution, CautionKind, StatedReason};
pub use terminal::last_words;

use crate::record::{folder_name, unique_id};
use crate::review::{Headline, Stray};
use crate::scenario::Scenario;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Md,
    Json,
    Junit,
    Html,
    Csv,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Md => "Markdown",
            Self::Json => "JSON",
            Self::Junit => "JUnit",
            Self::Html => "HTML",
            Self::Csv => "CSV",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Md => "md",
            Self::Json => "json",
            Self::Junit => "xml",
            Self::Html => "html",
            Self::Csv => "csv",
        }
    }
}

/// The reports of one run, of several, or of a whole project.
pub struct ReportSet {
    pub reports: Vec<Report>,
    /// Scenarios that belong in it and have no run.
    pub unrun: Vec<Arc<Scenario>>,
    /// What is left of scenarios that are gone, and blocks the project.
    pub strays: Vec<Stray>,
    /// It opens with a summary and the coverage of specs, however few its runs.
    pub is_project: bool,
}

impl ReportSet {
    pub fn of(report: Report) -> Self {
        Self {
            reports: vec![report],
            unrun: Vec::new(),
            strays: Vec::new(),
            is_project: false,
        }
    }

    pub fn headline(&self) -> Headline {
        let unrun = (!self.unrun.is_empty()).then_some(Headline::Incomplete);
        self.reports
            .iter()
            .map(Report::headline)
            .chain(unrun)
            .chain(self.strays.iter().map(Stray::headline))
            .min()
            .unwrap_or(Headline::Incomplete)
    }

    pub fn render(&self, format: Format) -> io::Result<String> {
        match format {
            Format::Md => Ok(markdown::render(self)),
            Format::Json => Ok(crate::text::json(&json::render(self)) + "\n"),
            Format::Junit => junit::render(self),
            Format::Html => html::render(self),
            Format::Csv => csv::render(self),
        }
    }

    /// Writes a new file into `folder`. Gives its path and its text.
    pub fn save(&self, format: Format, folder: &Path) -> io::Result<(PathBuf, String)> {
        let name = self
            .only()
            .map_or("project", |report| &report.run.scenario.id);
        let stem = format!(
            "{}-{}",
            folder_name(name),
            jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ")
        );
        let text = self.render(format)?;
        Ok((save_new(folder, &stem, format.extension(), &text)?, text))
    }

    fn only(&self) -> Option<&Report> {
        self.reports.first().filter(|_| !self.is_project)
    }
}

/// Writes a file whole, under a name that no other file has.
fn save_new(folder: &Path, stem: &str, extension: &str, text: &str) -> io::Result<PathBuf> {
    use io::Write;
    std::fs::create_dir_all(folder)?;
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut file = match std::fs::File::create_new(&path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            path = folder.join(format!("{stem}_{}.{extension}", unique_id()));
            std::fs::File::create_new(&path)?
        }
        file => file?,
    };
    file.write_all(text.as_bytes())
        .inspect_err(|_| _ = std::fs::remove_file(&path))?;
    Ok(path)
}
