//! The hint bar: as many of the keys that matter now as there is room for.

use ratatui::layout::Rect;

use super::ink::{Ink, toned, width};
use crate::engine::Phase;
use crate::record::Status;
use crate::session::why_no_rewind;
use crate::tui::action::{Action, Binding};
use crate::tui::state::{App, Focus, Overlay, Purpose, Stage, Toned};
use crate::tui::theme::Tone;

pub fn draw(ink: &mut Ink, area: Rect, app: &App) {
    let scopes = app.scopes();
    let bound = |action: &Action| {
        Binding::within(&scopes)
            .find(|binding| binding.action == *action && !binding.keys.is_empty())
    };
    let (mut hints, kept): (Vec<(&str, &str)>, usize) = match app.is_typing() {
        true => (while_typing(app), 1),
        false => (
            offers(app)
                .iter()
                .chain(&if app.overlays.is_empty() {
                    [Action::Help, Action::Quit]
                } else {
                    [Action::Back, Action::Help]
                })
                .filter_map(bound)
                .map(|b| (b.key(), b.hint))
                .collect(),
            2,
        ),
    };
    let parts = |hints: &[(&str, &str)]| -> Vec<Toned> {
        hints
            .iter()
            .flat_map(|(key, hint)| {
                [
                    toned(Tone::Accent, format!(" {key}")),
                    toned(Tone::Dim, format!(" {hint} ")),
                ]
            })
            .collect()
    };
    while hints.len() > kept && width(&parts(&hints)) > usize::from(area.width) {
        hints.remove(hints.len() - kept - 1);
    }
    ink.write(area, &parts(&hints));
}

fn while_typing(app: &App) -> Vec<(&'static str, &'static str)> {
    match app.overlays.last() {
        None => vec![
            ("Enter", "keep the filter"),
            ("↑↓", "move"),
            ("Esc", "clear"),
        ],
        Some(Overlay::Verdict(_)) => {
            vec![
                ("Enter", "save"),
                ("Tab", "evidence"),
                ("↑", "answer"),
                ("Esc", "keep the draft"),
            ]
        }
        Some(Overlay::Explorer(_)) => vec![
            ("Enter", "pin"),
            ("↑↓", "move"),
            ("Tab", "to the list"),
            ("Esc", "clear"),
        ],
        Some(Overlay::Editor(_)) => vec![("Enter", "write"), ("↑↓", "field"), ("Esc", "cancel")],
        Some(Overlay::Prompt(prompt)) if prompt.purpose == Purpose::Condition => {
            vec![
                (
                    "Enter",
                    if prompt.input.value().is_empty() {
                        "remove"
                    } else {
                        "add"
                    },
                ),
                ("Tab", "complete"),
                ("Esc", "cancel"),
            ]
        }
        Some(_) => vec![("Enter", "choose"), ("↑↓", "move"), ("Esc", "cancel")],
    }
}

/// The actions that are most worth knowing now, the best first.
fn offers(app: &App) -> Vec<Action> {
    use Action::*;
    let answers = crate::review::Answer::ALL.map(Answer);
    let (deck, item) = (app.deck.as_ref(), app.item());
    let when = |applies: bool, action: Action| applies.then_some(action);
    let judge = when(deck.is_some_and(|deck| deck.item_count() > 0), Verdict);
    let offers: Vec<Action> = match (app.overlays.last(), app.focus, app.phase()) {
        (Some(Overlay::Question { .. }), ..) => vec![Yes],
        (Some(Overlay::Explorer(_)), ..) => vec![Open, Filter, ChartSelected, Set, Add, Scrub(-1)],
        (Some(Overlay::Chart { .. }), ..) => vec![LayOver, Scrub(-1), Scrub(1), PlayOn, Add],
        (Some(Overlay::Logs(_)), ..) => vec![OnlyStep, OnlyBlock, Messages, Scrub(-1)],
        (Some(Overlay::Topologies(..)), ..) => vec![Open, Reset, SwitchClock, Page(1)],
        (Some(Overlay::Verdict(judging)), ..) if judging.stage == Stage::Evidence => {
            vec![Pane(1), Scrub(-1), Scrub(1), PlayOn, Explore, ChartSelected]
        }
        (Some(Overlay::Verdict(_)), ..) => {
            let stale = when(
                item.and_then(|item| item.decisive())
                    .is_some_and(|weighed| !weighed.stands()),
                Reconfirm,
            );
            let blocked = when(
                item.is_some_and(|item| {
                    item.blockers()
                        .any(|weighed| weighed.verdict.by != app.reviewer)
                }),
                Override,
            );
            let rest = [
                blocked,
                when(app.queue.is_some(), Queue),
                Some(PlayOn),
                Some(Pane(1)),
                Some(History),
            ];
            stale
                .into_iter()
                .chain(answers)
                .chain(rest.into_iter().flatten())
                .collect()
        }
        (Some(Overlay::Diff(_)), ..) => vec![Move(1), Move(-1), Open, Scrub(-1)],
        (Some(_), ..) => vec![Move(1), Move(-1)],
        (None, Focus::Library, _) if app.job.is_some() && app.playing().is_none() => {
            vec![Stop, Open]
        }
        (None, Focus::Library, _) => vec![
            Open, Run, RunListed, Filter, Queue, Topologies, RunFailed, Palette,
        ],
        _ if app.setting.is_recorded => judge
            .into_iter()
            .chain([Scrub(-1), Scrub(1), Explore, Export, Logs, Pane(1)])
            .collect(),
        _ if deck.is_some_and(|deck| deck.scenario.is_broken()) => vec![Edit, Problems, Back],
        (None, _, Some(None | Some(Phase::Running))) => {
            vec![Pause, Stop, Speed(-1), Speed(1), Explore]
        }
        (None, _, Some(Some(Phase::Paused { .. }))) => {
            vec![
                Step, Continue, Into, Rewind, Breakpoint, Set, Stop, ToCursor, BreakOn, Explore,
            ]
        }
        (None, _, Some(Some(Phase::Ended { .. })))
            if app
                .run()
                .is_some_and(|run| run.status() != Status::Succeeded) =>
        {
            vec![
                Diff,
                Later,
                Rewind,
                Retry,
                Scrub(-1),
                Logs,
                Run,
                Continue,
                Explore,
                Edit,
                Export,
            ]
        }
        (None, _, Some(_)) => [Run]
            .into_iter()
            .chain(judge)
            .chain([PlayOn, Export, Rewind, Scrub(-1), Explore, Pane(1), Back])
            .collect(),
        (None, _, None) => {
            let recorded = [judge, Some(Export), Some(Scrub(-1))]
                .into_iter()
                .flatten()
                .filter(|_| app.run().is_some());
            [Run, Step]
                .into_iter()
                .chain(recorded)
                .chain([Breakpoint, Explore, Back, Pane(1), Edit, Palette])
                .collect()
        }
    };
    let on_tile = [ChartSelected, Add, Pane(1)]
        .into_iter()
        .filter(|_| app.overlays.is_empty() && app.focus == Focus::Tiles);
    let is_plc = deck.is_some_and(|deck| !deck.scenario.capabilities().has_log);
    let can_work = |action: &Action| match action {
        Rewind => app.run().is_some_and(|run| why_no_rewind(run).is_none()),
        Speed(_) => app.live().stepped,
        Logs => !is_plc,
        Add => !is_plc && !app.setting.is_recorded,
        Set => app.phase().is_some(),
        PlayOn => !app.setting.is_recorded && !app.is_mid_run(),
        _ => true,
    };
    let mut chosen = Vec::new();
    for action in on_tile.chain(offers).filter(can_work) {
        chosen.extend((!chosen.contains(&action)).then_some(action));
    }
    chosen
}
