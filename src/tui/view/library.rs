//! The list of scenarios.

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::ink::{Ink, padded, take_bottom, take_top, toned, wrapped};
use crate::record::Status;
use crate::review::{Headline, ItemState};
use crate::scenario::Scenario;
use crate::text::{age, count, pad};
use crate::tui::state::{App, Focus, Toned};
use crate::tui::theme::Tone;
use crate::workspace::Standing;

pub fn status_tone(status: Status) -> Tone {
    match status {
        Status::Succeeded => Tone::Good,
        Status::Failed | Status::TopologyMismatch => Tone::Bad,
        Status::Canceled => Tone::Warn,
        Status::Running => Tone::Accent,
    }
}

/// The colour and the symbol of a run that passed its steps. It keeps its tick while only its items
/// await a verdict, since those have symbols of their own.
pub fn passed_look(headline: Headline, is_tainted: bool) -> (Tone, &'static str) {
    if headline == Headline::Rejected {
        (Tone::Bad, "☒")
    } else if is_tainted {
        (Tone::Warn, "◐")
    } else {
        (Tone::Good, "✓")
    }
}

pub fn item_tone(state: ItemState) -> Tone {
    match state {
        ItemState::Accepted => Tone::Good,
        ItemState::Rejected => Tone::Bad,
        ItemState::Stale => Tone::Warn,
        ItemState::Open => Tone::Text,
    }
}

pub fn draw(ink: &mut Ink, area: Rect, app: &App) {
    let (shelf, is_focused) = (&app.shelf, app.focus == Focus::Library);
    let (listed, all) = (shelf.listed.len(), shelf.scenarios().len());
    let number = if listed == all {
        all.to_string()
    } else {
        format!("{listed} of {all}")
    };
    let mut inside = padded(ink.frame(
        area,
        is_focused,
        &[toned(Tone::Strong, "Scenarios")],
        &[toned(Tone::Dim, number)],
    ));
    let Some(library) = &shelf.library else {
        return;
    };
    if shelf.is_filtering || !shelf.filter.value().is_empty() {
        ink.input(
            take_top(&mut inside, 1),
            "/ ",
            &shelf.filter,
            shelf.is_filtering,
        );
    }
    let misses: Vec<Toned> = library
        .misnamed
        .iter()
        .take(3)
        .map(|miss| toned(Tone::Warn, format!("! {miss}")))
        .collect();
    let misses = wrapped(&misses, inside.width);
    let room = misses.len().min(usize::from(inside.height) / 4);
    ink.lines(take_bottom(&mut inside, room), &misses);
    if listed == 0 {
        let words = match all {
            0 => format!(
                "No scenarios yet: {}.\n\nFiles show here as they appear. `stepdeck --demo` has samples.",
                app.setting.emptiness
            ),
            _ => "Nothing matches. Esc clears the filter.".to_owned(),
        };
        return ink.lines(inside, &wrapped(&[toned(Tone::Dim, words)], inside.width));
    }
    // A narrow pane gives each scenario a second row, for its title.
    let rows = if inside.width < 70 { 2 } else { 1 };
    let window = shelf
        .cursor
        .window(listed, usize::from(inside.height) / rows);
    ink.more(
        inside,
        if misses.is_empty() {
            listed - window.end
        } else {
            0
        },
    );
    let longest = shelf
        .listed
        .iter()
        .map(|scenario| scenario.id.width())
        .max()
        .unwrap_or_default();
    for index in window {
        let (scenario, mut place) = (&shelf.listed[index], take_top(&mut inside, rows));
        let (whole, (symbol, state)) = (place, state(app, scenario));
        let title = toned(Tone::Dim, scenario.title.clone().unwrap_or_default());
        if rows == 1 {
            let id = pad(&scenario.id, longest.min(usize::from(place.width) / 3)) + "  ";
            ink.row(place, &[symbol, toned(Tone::Text, id), title], &state);
        } else {
            ink.row(
                take_top(&mut place, 1),
                &[symbol, toned(Tone::Text, &scenario.id)],
                &state,
            );
            ink.write(place, &[toned(Tone::Text, "  "), title]);
        }
        if index == shelf.cursor.at {
            if is_focused {
                ink.select(whole)
            } else {
                ink.tint(whole, Tone::Strong)
            }
            ink.write(
                Rect {
                    x: whole.x.saturating_sub(1),
                    width: whole.width.min(1),
                    ..whole
                },
                &[toned(Tone::Accent, "▶")],
            );
        }
    }
}

/// The symbol before a row, and the words at its end.
fn state(app: &App, scenario: &Scenario) -> (Toned, Vec<Toned>) {
    let (standing, findings) = (app.shelf.standing(scenario), app.shelf.findings(scenario));
    let is_running = app.is_mid_run()
        && app
            .playing()
            .is_some_and(|deck| deck.scenario.id == scenario.id);
    let (tone, symbol, result) = match standing {
        _ if is_running => (Tone::Accent, "…", "under way".to_owned()),
        _ if findings.has_errors() => (Tone::Bad, "!", count(findings.errors().len(), "error")),
        Some(Standing {
            summary: run,
            headline,
            is_tainted,
            ..
        }) => {
            let (tone, symbol) = if run.status == Status::Succeeded {
                passed_look(*headline, *is_tainted)
            } else {
                (status_tone(run.status), run.status.symbol())
            };
            let demo = if run.demo && !app.setting.is_demo {
                " demo"
            } else {
                ""
            };
            let edited = if run.file_hash == scenario.source.hash {
                ""
            } else {
                " edited"
            };
            (
                tone,
                symbol,
                format!("{} {}{demo}{edited}", run.word(), age(run.started)),
            )
        }
        None => (Tone::Dim, "·", "not run".to_owned()),
    };
    let warnings = Some(findings.warnings().len())
        .filter(|n| *n > 0)
        .map(|n| toned(Tone::Warn, format!("{n} warn  ")));
    let review = Standing::review(standing, scenario)
        .map(|state| toned(item_tone(state), format!(" {}", state.symbol())));
    let words = warnings.into_iter().chain([
        toned(tone, result),
        review.unwrap_or(toned(Tone::Text, "  ")),
    ]);
    (toned(tone, format!("{symbol} ")), words.collect())
}
