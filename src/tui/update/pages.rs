//! The texts of the pages that are only read: help, details and questions.

use crate::record::StepStatus;
use crate::review::ItemReview;
use crate::scenario::{Scenario, Step};
use crate::text::{elapsed, pad};
use crate::tui::action::{BINDINGS, Scope};
use crate::tui::state::{App, Deck, Toned};
use crate::tui::theme::Tone;

fn gap() -> Toned {
    (Tone::Text, String::new())
}

/// Every binding, those that are in force first.
pub fn help(in_force: &[Scope]) -> Vec<Toned> {
    let mut groups: Vec<_> = BINDINGS.chunk_by(|a, b| a.scope == b.scope).collect();
    groups.sort_by_key(|group| {
        in_force
            .iter()
            .position(|scope| *scope == group[0].scope)
            .unwrap_or(usize::MAX)
    });
    let mut lines = Vec::new();
    for group in groups {
        lines.push((Tone::Accent, group[0].scope.title().to_owned()));
        let keys = |keys: &str| pad(if keys.is_empty() { "(palette)" } else { keys }, 16);
        lines.extend(group.iter().map(|binding| {
            (
                Tone::Text,
                format!("  {} {}", keys(binding.keys), binding.about),
            )
        }));
        lines.push(gap());
    }
    lines.push((
        Tone::Dim,
        "Ctrl-C quits, Ctrl-Z suspends, and Ctrl-L draws the screen afresh.".to_owned(),
    ));
    lines
}

pub fn writes(scenario: &Scenario) -> Vec<Toned> {
    writes_of(&scenario.id, &scenario.steps)
}

pub fn writes_of(what: &str, steps: &[Step]) -> Vec<Toned> {
    let writes = steps.iter().filter_map(|step| step.action.write());
    let lines: Vec<Toned> = writes
        .map(|(tag, value)| (Tone::Text, format!("  {} = {}", tag.text, value.value)))
        .collect();
    [
        vec![(
            Tone::Accent,
            format!(
                "{what} writes{}",
                if lines.is_empty() { " nothing" } else { ":" }
            ),
        )],
        lines,
    ]
    .concat()
}

/// The scenario's description and all that can be said against it or its run. `whole` adds the facts of the run.
pub fn about(app: &App, whole: bool) -> Vec<Toned> {
    let mut lines = Vec::new();
    if let Some(deck) = &app.deck {
        let (scenario, findings) = (&deck.scenario, app.shelf.findings(&deck.scenario));
        lines.push((
            Tone::Strong,
            scenario
                .title
                .clone()
                .unwrap_or_else(|| scenario.id.clone()),
        ));
        lines.extend(
            scenario
                .description
                .iter()
                .map(|description| (Tone::Text, description.clone())),
        );
        lines.push((Tone::Dim, scenario.source.name.clone()));
        for found in findings.iter().filter(|_| whole || !findings.has_errors()) {
            let text = if whole {
                found.render(
                    &scenario.source,
                    usize::from(app.size.0).min(100).saturating_sub(8),
                )
            } else {
                found.line(&scenario.source)
            };
            lines.extend([
                gap(),
                (
                    if found.severity == crate::scenario::Severity::Error {
                        Tone::Bad
                    } else {
                        Tone::Warn
                    },
                    text,
                ),
            ]);
        }
        if let Some(report) = deck.report() {
            lines.push(gap());
            lines.extend(
                report
                    .errors()
                    .into_iter()
                    .map(|error| (Tone::Bad, error.to_owned())),
            );
            lines.extend(
                report
                    .cautions()
                    .into_iter()
                    .map(|caution| (Tone::Warn, caution.line())),
            );
            let facts = report.facts().into_iter().filter(|_| whole);
            lines.extend(facts.map(|(name, value)| (Tone::Dim, format!("{name}: {value}"))));
            if whole && scenario.capabilities().moves_equipment {
                lines.extend([gap(), (Tone::Accent, "Written so far".to_owned())]);
                lines.extend(
                    report
                        .run
                        .writes_in_words()
                        .into_iter()
                        .map(|write| (Tone::Text, write)),
                );
            }
        }
    }
    let misses = app
        .shelf
        .library
        .iter()
        .flat_map(|library| &library.misnamed)
        .filter(|_| whole);
    lines.extend(misses.flat_map(|miss| [gap(), (Tone::Warn, miss.to_string())]));
    lines
}

/// All about the selected step.
pub fn step_page(deck: &Deck) -> Vec<Toned> {
    let (scenario, index) = (deck.shown(), deck.step.at);
    let Some(step) = scenario.steps.get(index) else {
        return Vec::new();
    };
    let label = step
        .label
        .as_ref()
        .map(|label| format!(": {label}"))
        .unwrap_or_default();
    let mut lines = vec![
        (Tone::Strong, step.name() + &label),
        (Tone::Text, step.summary()),
    ];
    lines.extend(
        step.spec
            .iter()
            .map(|spec| (Tone::Dim, format!("spec {spec}"))),
    );
    lines.push((Tone::Dim, scenario.location(step)));
    let Some(run) = deck.shown_run() else {
        return lines;
    };
    for (attempt, when) in [
        (run.attempt(index), ""),
        (run.afterwards.get(&index), "afterwards, "),
    ] {
        let Some((attempt, outcome)) =
            attempt.and_then(|attempt| Some((attempt, attempt.outcome.as_ref()?)))
        else {
            continue;
        };
        let (status, took) = (attempt.status(), elapsed(outcome.elapsed_ms));
        let tone = if status == StepStatus::Ok {
            Tone::Good
        } else {
            Tone::Bad
        };
        lines.extend([
            gap(),
            (
                tone,
                format!("{when}{} at {}, in {took}", status.word(), attempt.ended),
            ),
        ]);
        let explanation = deck
            .explanation(index)
            .filter(|_| when.is_empty())
            .map(|explanation| explanation.lines.clone());
        lines.extend(
            explanation
                .unwrap_or_else(|| vec![outcome.detail.clone()])
                .into_iter()
                .map(|line| (Tone::Text, line)),
        );
        lines.extend(
            (!outcome.response.is_null())
                .then(|| (Tone::Dim, format!("reply: {}", outcome.response))),
        );
    }
    lines
}

pub fn history(review: &ItemReview) -> Vec<Toned> {
    let mut lines = vec![(Tone::Strong, review.title())];
    lines.extend(
        review
            .history
            .is_empty()
            .then(|| (Tone::Dim, "No verdict has been given.".to_owned())),
    );
    for verdict in &review.history {
        let counted = review
            .counted
            .iter()
            .find(|weighed| weighed.verdict.id == verdict.id);
        let standing = counted.map_or("replaced", |weighed| {
            if weighed.stands() { "stands" } else { "stale" }
        });
        lines.extend([
            gap(),
            (
                Tone::Accent,
                format!(
                    "{}, at {} of run {}: {standing}",
                    verdict.signature(),
                    verdict.moment,
                    verdict.run
                ),
            ),
        ]);
        lines.extend((!verdict.note.is_empty()).then(|| (Tone::Text, verdict.note.clone())));
        lines.extend(
            verdict
                .overrides
                .iter()
                .map(|name| (Tone::Warn, format!("overrides the fail of {name}"))),
        );
        lines.extend(
            counted
                .iter()
                .flat_map(|weighed| &weighed.changes)
                .map(|change| (Tone::Warn, change.clone())),
        );
    }
    lines
}
