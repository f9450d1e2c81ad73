//! `--require-verdicts` and `--strict`: the gate that lets only verified runs through.

use super::exit::Exit;
use super::output::say_about;
use crate::record::Status;
use crate::report::Report;
use crate::review::Stray;

#[derive(Clone, Copy, clap::Args)]
pub struct Gate {
    /// Exit with 4 unless every run that passed is verified
    #[arg(long)]
    require_verdicts: bool,
    /// The same, and also if members that no reviewer watched have drifted
    #[arg(long)]
    strict: bool,
}

impl Gate {
    pub fn is_on(self) -> bool {
        self.require_verdicts || self.strict
    }

    /// The report as this gate sees it, so that what is printed agrees with the exit code.
    pub fn apply(self, report: Report) -> Report {
        if !self.strict {
            return report;
        }
        Report {
            assessment: report.assessment.strictly(),
            ..report
        }
    }

    /// The exit code that one run earns. If the gate holds it back, each reason is said.
    pub fn exit_for(self, report: &Report) -> Exit {
        let exit = match report.run.status() {
            Status::Failed | Status::TopologyMismatch => Exit::Failed,
            Status::Running | Status::Canceled => Exit::Unknown,
            Status::Succeeded => Exit::Passed,
        };
        let reasons = report.reasons();
        if exit != Exit::Passed || !self.is_on() || reasons.is_empty() {
            return exit;
        }

        let id = &report.run.scenario.id;
        let messages = reasons.into_iter().map(|reason| reason.message);
        for message in messages.chain(report.how_to_settle()) {
            say_about(id, &message);
        }
        Exit::Unreviewed
    }

    /// Says what is left of scenarios that are gone, and gives the exit code that this earns.
    pub fn exit_for_strays(self, strays: &[Stray]) -> Exit {
        for stray in strays {
            say_about(stray.scenario(), &stray.words());
        }

        if self.is_on() && !strays.is_empty() {
            Exit::Unreviewed
        } else {
            Exit::Passed
        }
    }
}
