//! A run as plain text, for `run`.

use super::model::{Row, leftover_writes};
use super::{CautionKind, Report};
use crate::record::{Run, Status, StepStatus};
use crate::review::Headline;
use crate::scenario::Dialect;
use crate::text::{elapsed, fit, one_line};

/// A value can be megabytes long, and a log line should not be.
const LONGEST: usize = 1000;

impl Report {
    /// Every step, or with `brief` only those that need explaining.
    pub fn text(&self, brief: bool) -> String {
        let scenario = &self.run.scenario;
        let mut lines = vec![match (brief, &scenario.title) {
            (true, _) => self.result_line(),
            (false, Some(title)) => format!("{}: {title}", scenario.id),
            (false, None) => scenario.id.clone(),
        }];
        let began = self.run.last_begun().is_some();
        for row in self
            .rows()
            .iter()
            .filter(|row| began && (!brief || row.explanation.is_some()))
        {
            lines.push(step_line(row));
            let explanation = row
                .explanation
                .iter()
                .flat_map(|found| found.lines.iter().chain([&found.place]));
            lines.extend(explanation.map(|line| format!("      {line}")));
        }
        for (number, item) in (1..)
            .zip(&self.assessment.items)
            .filter(|_| began && !brief)
        {
            lines.push(format!(
                "  {} item {number}  {}  [{}]",
                item.state().symbol(),
                item.title(),
                item.state().word()
            ));
            for weighed in &item.counted {
                lines.push(format!("      {}", weighed.sentence()));
                lines.extend(
                    weighed
                        .changes
                        .iter()
                        .map(|change| format!("        {change}")),
                );
            }
        }
        let (findings, source) = (&self.run.findings, &scenario.source);
        if findings.has_errors() && !self.run.validation_errors().is_empty() {
            let snippets = findings
                .errors()
                .iter()
                .map(|error| error.render(source, 100));
            lines.extend(snippets.flat_map(|snippet| {
                snippet
                    .lines()
                    .map(|line| format!("  {line}"))
                    .collect::<Vec<_>>()
            }));
        } else {
            let is_explained = |error: &&str| {
                self.run
                    .failures()
                    .any(|step| self.run.outcome(step).is_some_and(|o| o.detail == *error))
            };
            lines.extend(
                self.errors()
                    .into_iter()
                    .filter(|error| !is_explained(error))
                    .map(|error| format!("  error: {error}")),
            );
        }
        lines.extend(
            findings
                .warnings()
                .iter()
                .map(|warning| format!("  warning: {}", warning.line(source))),
        );
        for caution in self.cautions() {
            if !brief || caution.kind != CautionKind::Circumstance {
                lines.push(format!("  {}", caution.line()));
            }
        }
        lines.extend((!brief).then(|| self.result_line()));
        lines.iter().map(|line| fit(line, LONGEST) + "\n").collect()
    }

    fn result_line(&self) -> String {
        let (run, took) = (&self.run, elapsed(self.run.elapsed_seconds() * 1e3));
        let result = match (run.scenario.dialect == Dialect::PLC, run.status()) {
            (true, Status::Succeeded) if self.headline() != Headline::Verified => {
                format!("{}, {}", super::plc::summary(run), self.headline().word())
            }
            (true, _) => super::plc::summary(run),
            (false, Status::Succeeded) => format!("passed, {}", self.headline().word()),
            (false, _) => run.status_word().to_owned(),
        };
        let demo = if run.header.host.demo { ", demo" } else { "" };
        format!(
            "{} {}: {result} ({took}, run {}{demo})",
            run.status().symbol(),
            run.scenario.id,
            run.id()
        )
    }
}

/// What a PLC run that stopped early has written. It is the last thing said.
pub fn last_words(run: &Run) -> Option<String> {
    let id = one_line(&run.scenario.id);
    let writes = leftover_writes(run)?;
    if writes.is_empty() {
        return Some(format!("{id} stopped early. No tag was written.\n"));
    }

    let mut words = format!("{id} stopped early. These tags were written:\n");
    for write in &writes {
        words += &format!("  {}\n", one_line(write));
    }
    Some(words)
}

fn step_line(row: &Row) -> String {
    let is_telling = match row.status {
        StepStatus::Skipped => row.detail.starts_with("would"),
        StepStatus::Failed | StepStatus::Stopped => false,
        _ => true,
    };
    let label = row
        .step
        .label
        .as_ref()
        .filter(|label| !label.is_empty())
        .map(|label| format!("{label}: "));
    let result = [
        if is_telling {
            row.detail.clone()
        } else {
            String::new()
        },
        row.times(),
    ];
    let result: Vec<String> = result.into_iter().filter(|part| !part.is_empty()).collect();
    let result = if result.is_empty() {
        String::new()
    } else {
        format!("  [{}]", result.join("; "))
    };
    let summary = fit(&row.step.summary(false), 300);
    format!(
        "  {} {:<8} {}{summary}{result}",
        row.status.symbol(),
        row.step.name(),
        label.unwrap_or_default()
    )
}
