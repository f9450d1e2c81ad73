//! The reports that go into one document.

use std::sync::Arc;

use super::run::Report;
use super::tally::Tally;
use crate::review::{Headline, Stray};
use crate::scenario::Scenario;

/// The reports of one run, of several, or of a whole project.
pub struct ReportSet {
    pub reports: Vec<Report>,
    /// Scenarios that belong in the set and have no run.
    pub unrun: Vec<Arc<Scenario>>,
    /// What is left of scenarios that are gone, and blocks the project.
    pub strays: Vec<Stray>,
    /// A project's document opens with a summary and the coverage of specs, however few its runs.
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

    /// The worst headline in the set. An empty set proves nothing, so it is incomplete.
    pub fn headline(&self) -> Headline {
        let of_runs = self.reports.iter().map(Report::headline);
        let of_unrun = self.unrun.iter().map(|_| Headline::Incomplete);
        let of_strays = self.strays.iter().map(Stray::headline);

        let worst = of_runs.chain(of_unrun).chain(of_strays).min();
        worst.unwrap_or(Headline::Incomplete)
    }

    pub(super) fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for report in &self.reports {
            tally.count(report.run.status(), report.run.was_stopped());
        }
        tally.count_unrun(self.unrun.len());
        tally
    }

    /// The report that the document is about, unless it is about a project.
    pub(super) fn single_report(&self) -> Option<&Report> {
        if self.is_project {
            return None;
        }
        self.reports.first()
    }
}
