//! The panel of the open scenario: its state, its description, its steps and what is to be said under them.

use ratatui::layout::Rect;

use super::ink::{Ink, padded, take_bottom, take_top, toned, wrapped};
use super::library::{passed_look, status_tone};
use super::steps::Steps;
use crate::engine::Phase;
use crate::record::Status;
use crate::report::CautionKind;
use crate::review::{Assessment, Headline};
use crate::text::{count, fit, list};
use crate::tui::state::{App, Deck, Focus, Scroll, Toned};
use crate::tui::theme::Tone;

/// How tall the panel would be if it had its way.
pub fn wanted_rows(app: &App, deck: &Deck, columns: u16) -> usize {
    let explained: usize = deck
        .explanations
        .iter()
        .map(|explanation| explanation.lines.len() + 1)
        .sum();
    let broken = if deck.scenario.is_broken() { 100 } else { 0 };
    3 + description(deck, columns, 2).len()
        + remarks(app, deck, columns).len()
        + deck.shown().steps.len()
        + explained
        + broken
}

pub fn draw(ink: &mut Ink, area: Rect, app: &App, deck: &Deck) {
    let scenario = deck.shown();
    let title = scenario
        .title
        .as_ref()
        .map(|title| format!("  {title}"))
        .unwrap_or_default();
    let is_focused = app.focus == Focus::Steps;
    let mut inside = ink.frame(
        area,
        is_focused,
        &[toned(Tone::Strong, &scenario.id), toned(Tone::Text, title)],
        &state(app, deck),
    );
    // Until then it is not known which of the file's values are secrets.
    if !deck.is_loaded {
        return;
    }
    let (findings, source) = (app.shelf.findings(&deck.scenario), &deck.scenario.source);
    let is_refused = deck
        .shown_run()
        .is_some_and(|run| run.findings.has_errors());
    if (deck.scenario.is_broken() && !app.is_mid_run()) || is_refused {
        let (findings, source) = deck
            .shown_run()
            .filter(|_| !deck.scenario.is_broken())
            .map_or((findings, source), |run| {
                (&run.findings, &run.scenario.source)
            });
        let render = |error: &crate::scenario::Diagnostic| {
            error.render(source, padded(inside).width.into()) + "\n"
        };
        let text: String = findings.errors().iter().take(20).map(render).collect();
        let lines: Vec<Toned> = text
            .lines()
            .map(|line| {
                toned(
                    if line.starts_with("error") {
                        Tone::Bad
                    } else {
                        Tone::Text
                    },
                    line,
                )
            })
            .collect();
        return ink.page(padded(inside), &lines, &Scroll::default());
    }
    let remarks = remarks(app, deck, area.width);
    let room = remarks.len().min(usize::from(inside.height) / 2);
    ink.lines(padded(take_bottom(&mut inside, room)), &remarks);
    let is_tight = wanted_rows(app, deck, area.width) > usize::from(area.height);
    let most = if !is_tight {
        2 + (usize::from(area.height) - wanted_rows(app, deck, area.width)) / 2
    } else {
        usize::from(deck.explanations.is_empty())
    };
    let description = description(deck, area.width, most);
    ink.lines(
        padded(take_top(&mut inside, description.len())),
        &description,
    );
    if scenario.steps.is_empty() {
        ink.write(
            padded(inside),
            &[toned(Tone::Dim, "This scenario has no steps.")],
        );
    }
    let hidden = Steps {
        app,
        deck,
        is_focused,
    }
    .draw(ink, inside, is_tight);
    ink.more(
        padded(area.inner(ratatui::layout::Margin::new(1, 1))),
        hidden,
    );
}

fn description(deck: &Deck, columns: u16, most: usize) -> Vec<Toned> {
    let text = fit(
        deck.shown().description.as_deref().unwrap_or_default(),
        4000,
    );
    let mut lines = if text.is_empty() {
        Vec::new()
    } else {
        wrapped(&[toned(Tone::Dim, text)], columns.saturating_sub(4))
    };
    if lines.len() > most {
        let rest = lines.split_off(most).swap_remove(0).1;
        lines
            .last_mut()
            .into_iter()
            .for_each(|(_, last)| *last += &format!(" {rest} …"));
    }
    lines
}

fn state(app: &App, deck: &Deck) -> Vec<Toned> {
    let run = deck.shown_run();
    let main = match (app.phase(), run.map(|run| run.status())) {
        (Some(None), _) => toned(Tone::Accent, "… getting the host ready"),
        (Some(Some(Phase::Paused { .. })), Some(Status::Running)) => {
            toned(Tone::Accent, "● paused")
        }
        _ if deck.scenario.is_broken() && !app.is_mid_run() => toned(
            Tone::Bad,
            format!(
                "! {}",
                count(deck.scenario.findings.errors().len(), "error")
            ),
        ),
        (_, Some(Status::Succeeded)) => {
            let assessment = deck.shown_assessment();
            let headline = assessment.map_or(Headline::NeedsReview, Assessment::headline);
            let (tone, symbol) =
                passed_look(headline, assessment.is_none_or(Assessment::is_tainted));
            toned(tone, format!("{symbol} passed, {}", headline.word()))
        }
        (_, Some(status)) => {
            let word = status.word(run.is_some_and(|run| run.was_stopped()));
            toned(status_tone(status), format!("{} {word}", status.symbol()))
        }
        (_, None) => toned(
            Tone::Dim,
            if deck.run.is_some() {
                "edited since its last run"
            } else {
                "not run"
            },
        ),
    };
    let flags = [
        (run.is_some_and(|run| run.is_changed_by_hand()), "by hand"),
        (run.is_some_and(|run| run.is_racy()), "racy"),
        (
            run.is_some_and(|run| run.paused > crate::model::Ticks::ZERO && run.ending.is_some()),
            "was paused",
        ),
        (run.is_some() && deck.is_changed(), "file changed"),
        (deck.is_deleted, "file deleted"),
        (run.is_some() && !deck.is_own_run, "last run"),
    ];
    flags
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, flag)| toned(Tone::Warn, format!("{flag} · ")))
        .chain([main])
        .collect()
}

/// What stands under the steps: errors of the run, findings in the file, conditions, and what a PLC run has written.
fn remarks(app: &App, deck: &Deck, columns: u16) -> Vec<Toned> {
    let mut lines = Vec::new();
    let run = deck.shown_run();
    if let Some(run) = run {
        let is_explained = |error: &&str| {
            deck.explanations
                .iter()
                .any(|found| found.lines.first().is_some_and(|line| line == error))
        };
        let errors = run
            .validation_errors()
            .iter()
            .map(String::as_str)
            .chain(run.error())
            .filter(|error| !is_explained(error));
        lines.extend(errors.take(5).map(|error| toned(Tone::Bad, error)));
        lines.extend(cautions(deck));
        lines.extend(run.notes.last().map(|note| toned(Tone::Warn, note)));
        let written = |write: &crate::record::Write| {
            format!("{} = {}", run.graph[write.member].name, write.value)
        };
        let writes = run.writes.iter().rev().filter(|write| {
            write.by_hand || (run.scenario.capabilities().moves_equipment && run.ending.is_none())
        });
        let writes: Vec<String> = writes
            .filter(|write| write.accepted != Some(false))
            .map(written)
            .collect();
        let what = if run.scenario.capabilities().moves_equipment {
            "written, latest first (E has all)"
        } else {
            "by hand"
        };
        lines.extend(
            (!writes.is_empty())
                .then(|| toned(Tone::Warn, format!("{what}: {}", list(&writes, 6)))),
        );
    }
    let (findings, source) = run.map_or(
        (app.shelf.findings(&deck.scenario), &deck.scenario.source),
        |run| (&run.findings, &run.scenario.source),
    );
    if let Some(first) = findings
        .iter()
        .next()
        .filter(|_| deck.explanations.is_empty())
    {
        let more = Some(findings.iter().count() - 1)
            .filter(|more| *more > 0)
            .map(|more| format!(" (E shows {more} more)"));
        let words = format!(
            "! line {}: {}{}",
            source.line(first.span.start),
            first.mistake,
            more.unwrap_or_default()
        );
        lines.push(toned(
            if first.severity == crate::scenario::Severity::Error {
                Tone::Bad
            } else {
                Tone::Warn
            },
            words,
        ));
    }
    let conditions = &deck.marks.conditions;
    lines.extend(
        (!conditions.is_empty())
            .then(|| toned(Tone::Dim, format!("● breaks on {}", conditions.join("; ")))),
    );
    wrapped(&lines, columns.saturating_sub(4))
}

/// The run's doubts and drift, and what else keeps it from being verified.
fn cautions(deck: &Deck) -> Vec<Toned> {
    let weighty = [CautionKind::Doubt, CautionKind::Warning, CautionKind::Drift];
    let cautions = deck.cautions.iter();
    cautions
        .filter(|caution| weighty.contains(&caution.kind))
        .map(|caution| toned(Tone::Warn, caution.line()))
        .collect()
}
