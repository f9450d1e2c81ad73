//! JUnit XML, with a case for each step and each judge item.

use std::io;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::{Book, Report};
use crate::record::{Status, StepResult, StepStatus};
use crate::review::ItemState;
use crate::text::{one_line, printable};

/// Takes runs one at a time, so that a suite need not keep them.
pub struct Junit(quick_junit::Report);

pub fn render(book: &Book) -> io::Result<String> {
    let mut junit = Junit::new();
    book.reports.iter().for_each(|report| junit.add(report));
    book.unrun
        .iter()
        .for_each(|scenario| junit.add_unrun(&scenario.id));
    junit.render()
}

impl Junit {
    pub fn new() -> Self {
        Self(quick_junit::Report::new("stepdeck"))
    }

    pub fn add(&mut self, report: &Report) {
        let (run, id) = (&report.run, &report.run.scenario.id);
        let mut suite = TestSuite::new(one_line(id).into_owned());
        suite.set_time(seconds(run.elapsed_seconds()));
        let facts = report
            .facts()
            .into_iter()
            .chain([("Headline", report.headline().word().to_owned())]);
        let facts = facts.chain(
            report
                .cautions()
                .into_iter()
                .map(|caution| ("Note", caution)),
        );
        suite.add_properties(
            facts.map(|(name, value)| Property::new(name, one_line(&value).into_owned())),
        );
        for (index, row) in report.rows().into_iter().enumerate() {
            let is_definite = run
                .outcome(index)
                .is_some_and(|outcome| outcome.result == StepResult::Failed);
            let mut status = match row.status {
                StepStatus::Ok => TestCaseStatus::success(),
                StepStatus::Failed => unsuccessful(is_definite),
                _ => TestCaseStatus::skipped(),
            };
            status.set_message(one_line(&row.detail).into_owned());
            if let Some(explanation) = &row.explanation {
                status.set_description(printable(&format!(
                    "{}\n{}",
                    explanation.lines.join("\n"),
                    explanation.place
                )));
            }
            let mut case = case(
                id,
                &format!("{}: {}", row.step.name(), row.step.title()),
                status,
            );
            case.set_time(seconds(row.elapsed_ms.unwrap_or_default() / 1e3));
            suite.add_test_case(case);
        }
        // A run that was refused, lost between steps or changed by hand has no failed step to show for it.
        if !run.is_green() && run.failures().next().is_none() {
            let mut status = unsuccessful(matches!(
                run.status(),
                Status::Failed | Status::TopologyMismatch
            ));
            let by_hand = run
                .is_changed_by_hand()
                .then_some("the run was changed by hand");
            status.set_message(
                one_line(
                    &report
                        .errors()
                        .into_iter()
                        .chain(by_hand)
                        .collect::<Vec<_>>()
                        .join("; "),
                )
                .into_owned(),
            );
            suite.add_test_case(case(id, "run", status));
        }
        for (number, review) in (1..).zip(&report.review.items) {
            let mut status = match review.state() {
                ItemState::Accepted => TestCaseStatus::success(),
                ItemState::Rejected => unsuccessful(true),
                ItemState::Stale | ItemState::Open => TestCaseStatus::skipped(),
            };
            let said = review.decisive().map_or_else(
                || review.state().word().to_owned(),
                |weighed| weighed.sentence(),
            );
            status.set_message(one_line(&said).into_owned());
            let mut case = case(id, &format!("item {number}: {}", review.item.text), status);
            case.set_system_out(one_line(&said).into_owned());
            suite.add_test_case(case);
        }
        self.0.add_test_suite(suite);
    }

    pub fn add_unrun(&mut self, id: &str) {
        let (mut suite, mut status) = (
            TestSuite::new(one_line(id).into_owned()),
            TestCaseStatus::skipped(),
        );
        status.set_message("not run");
        suite.add_test_case(case(id, "run", status));
        self.0.add_test_suite(suite);
    }

    pub fn render(&self) -> io::Result<String> {
        self.0.to_string().map_err(io::Error::other)
    }
}

fn unsuccessful(is_definite: bool) -> TestCaseStatus {
    TestCaseStatus::non_success(if is_definite {
        NonSuccessKind::Failure
    } else {
        NonSuccessKind::Error
    })
}

fn case(id: &str, name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(one_line(name).into_owned(), status);
    case.set_classname(one_line(id).into_owned());
    case
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
