//! Markdown, for a pull request.
//!
//! This file decides what is said, and `syntax` writes the lists and tables and escapes the text.
//! A document is a list of blocks, such as a heading or a table, with a blank line between them.

mod syntax;

use super::coverage;
use super::row::Row;
use super::run::Report;
use super::set::ReportSet;
use crate::review::{ItemReview, ItemState};
use crate::scenario::Scenario;
use syntax::{bullets, callout, escape, table};

pub fn render(set: &ReportSet) -> String {
    let mut blocks = Vec::new();
    if set.is_project {
        blocks.extend(overview(set));
        blocks.extend(specs(set));
    }

    // In a project's document, each run is a section under the project's heading.
    let heading = if set.is_project { "##" } else { "#" };
    let subheading = format!("{heading}#");
    for report in &set.reports {
        blocks.extend(introduction(report, heading));
        blocks.extend(results(report, &subheading));
    }

    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// The state of the project, and of each of its scenarios.
fn overview(set: &ReportSet) -> Vec<String> {
    let mut rows = Vec::new();
    for report in &set.reports {
        let state = format!("{}{}", report.headline().word(), report.qualifier());
        rows.push(scenario_cells(&report.run.scenario, state));
    }
    for scenario in &set.unrun {
        rows.push(scenario_cells(scenario, "not run".to_owned()));
    }

    let mut blocks = vec![
        format!("# Project: {}", set.headline().word()),
        format!("{}.", set.tally().words()),
        table(["Scenario", "Title", "State"], rows),
    ];
    for stray in &set.strays {
        blocks.push(callout(stray.scenario(), &stray.words()));
    }
    blocks
}

fn scenario_cells(scenario: &Scenario, state: String) -> [String; 3] {
    let title = scenario.title.clone().unwrap_or_default();
    [scenario.id.clone(), title, state]
}

/// The coverage of specs, if the scenarios name any.
fn specs(set: &ReportSet) -> Vec<String> {
    let specs = coverage::of(set);
    if specs.is_empty() {
        return Vec::new();
    }

    let mut rows = Vec::new();
    for spec in &specs {
        for cover in &spec.covers {
            rows.push([
                &spec.id,
                spec.state,
                &cover.scenario,
                &cover.part,
                &cover.state,
            ]);
        }
    }
    let columns = ["Spec", "State", "Scenario", "Covered by", "Result"];
    vec!["## Specs".to_owned(), table(columns, rows)]
}

/// Which run this is, and what to know before reading its results.
fn introduction(report: &Report, heading: &str) -> Vec<String> {
    let scenario = &report.run.scenario;
    let headline = report.headline().word();
    let mut blocks = vec![format!("{heading} {}: {headline}", escape(&scenario.id))];

    if let Some(title) = &scenario.title {
        blocks.push(format!("**{}**", escape(title)));
    }
    if let Some(description) = &scenario.description {
        blocks.extend(description.lines().map(escape));
    }

    for error in report.errors() {
        blocks.push(callout("Error", error));
    }
    for caution in report.cautions() {
        blocks.push(callout(caution.label(), &caution.words));
    }

    let facts = report.facts().into_iter();
    blocks.push(bullets(
        facts.map(|(name, value)| format!("{name}: {value}")),
    ));
    blocks
}

/// The steps, their explanations, the writes left behind and the judge items.
fn results(report: &Report, heading: &str) -> Vec<String> {
    let mut blocks = Vec::new();

    let rows = report.rows();
    if !rows.is_empty() {
        let columns = ["Step", "Result", "Label", "Does", "Actual", "Time"];
        blocks.push(format!("{heading} Steps"));
        blocks.push(table(columns, rows.iter().map(step_cells)));
    }

    for row in &rows {
        if let Some(lines) = row.explanation_lines() {
            blocks.push(format!("{heading} What happened in {}", row.step.name()));
            blocks.push(bullets(lines));
        }
    }

    let writes = report.leftover_writes().unwrap_or_default();
    if !writes.is_empty() {
        blocks.push(format!("{heading} Tags written before the run stopped"));
        blocks.push(bullets(writes));
    }

    let items = &report.assessment.items;
    if !items.is_empty() {
        let lines: Vec<String> = items.iter().flat_map(item_lines).collect();
        blocks.push(format!("{heading} Judge items"));
        blocks.push(lines.join("\n"));
    }
    blocks
}

fn step_cells(row: &Row) -> [String; 6] {
    let step = row.step;
    let label_and_spec = [step.label.as_deref(), step.spec.as_deref()];
    let label_and_spec: Vec<&str> = label_and_spec.into_iter().flatten().collect();
    [
        step.name(),
        format!("{} {}", row.status.symbol(), row.status.word()),
        label_and_spec.join(" · "),
        step.summary(),
        row.detail.to_string(),
        row.times(),
    ]
}

/// A judge item as an entry of a task list, with its verdicts nested under it.
fn item_lines(review: &ItemReview) -> Vec<String> {
    let state = review.state();
    let tick = if state == ItemState::Accepted {
        'x'
    } else {
        ' '
    };
    let title = escape(&review.title());
    let spec = match &review.item.spec {
        Some(spec) => format!(" ({})", escape(spec)),
        None => String::new(),
    };

    let mut lines = vec![format!("- [{tick}] {title}{spec}: **{}**", state.word())];
    for counted in &review.counted {
        lines.push(format!("  - {}", escape(&counted.sentence())));
        for change in &counted.changes {
            lines.push(format!("    - {}", escape(change)));
        }
    }
    lines
}
