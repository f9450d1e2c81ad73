use std::sync::Arc;

use super::Seat;
use crate::record::Run;
use crate::testing::Lab;
use crate::tui::Theme;
use crate::tui::action::BINDINGS;
use crate::tui::state::Overlay;
use crate::tui::theme::Tone;
use crate::tui::view::draw;

/// Takes out all that comes from the wall clock or from chance.
fn steady(run: &mut Arc<Run>) {
    let run = Arc::make_mut(run);
    (run.header.run, run.header.started) = ("0123456789ab".to_owned(), jiff::Timestamp::now());
    run.attempts
        .iter_mut()
        .flatten()
        .filter_map(|attempt| attempt.outcome.as_mut())
        .for_each(|outcome| outcome.elapsed_ms = 1.0);
}

fn snapshot(name: &str, seat: &mut Seat) {
    let app = &mut seat.until(|_| true).player.app;
    (app.setting.host, app.notice) = ("127.0.0.1:5000".to_owned(), None);
    app.deck
        .iter_mut()
        .flat_map(|deck| &mut deck.run)
        .for_each(steady);
    app.shelf
        .survey
        .standings
        .values_mut()
        .for_each(|standing| standing.summary.started = jiff::Timestamp::now());
    if let Some(Overlay::Diff(comparison)) = app.overlays.last_mut() {
        steady(&mut comparison.baseline);
    }
    for (columns, rows) in [(160, 48), (80, 24)] {
        app.size = (columns, rows);
        let buffer = draw(app, &Theme::load("default").unwrap(), false);
        let line = |row: &[ratatui::buffer::Cell]| {
            row.iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .trim_end()
                .to_owned()
        };
        let lines: Vec<String> = buffer.content.chunks(columns.into()).map(line).collect();
        insta::assert_snapshot!(format!("{name}-{columns}x{rows}"), lines.join("\n"));
    }
}

#[test]
fn the_main_screens() {
    let lab = Lab::new();
    lab.run(lab.sample("grid-limit"));
    lab.break_the_cooling();
    let mut seat = Seat::on(&lab, "grid-limit");
    snapshot(
        "failure",
        seat.press("r")
            .until_ended()
            .until(|app| app.shelf.survey.graphs.len() == 1),
    );
    snapshot(
        "diff",
        seat.press("d").sees("as they diverged").press("j j j"),
    );
    snapshot("explorer", seat.press("Esc { { { { w"));
    snapshot("chart", seat.press("Esc Tab Enter m CellT Enter"));
    snapshot("verdict", seat.press("Esc Esc v f hunts"));
    snapshot("topologies", seat.press("Esc T"));
    snapshot("library", seat.press("Esc Esc"));
}

#[test]
fn no_scope_gives_one_key_two_meanings_and_the_docs_list_every_key() {
    let page = include_str!("../../../docs/commands.md");
    for (position, binding) in BINDINGS
        .iter()
        .enumerate()
        .filter(|(_, binding)| !binding.keys.is_empty())
    {
        let mut earlier = BINDINGS[..position]
            .iter()
            .filter(|other| other.scope == binding.scope)
            .flat_map(|other| other.keys.split(' '));
        assert!(
            !earlier.any(|key| binding.keys.split(' ').any(|own| own == key)),
            "{}",
            binding.keys
        );
        assert!(
            page.contains(&format!("`{}`", binding.key())),
            "{}",
            binding.keys
        );
    }
}

#[test]
fn themes_load_and_mono_has_no_colour() {
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/v1/theme.toml");
    for name in ["default", "dark", "light", "high-contrast", stored] {
        assert!(
            Theme::load(name).unwrap().style(Tone::Bad).fg.is_some(),
            "{name}"
        );
    }
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "warm-up");
    let plain = draw(
        &seat.press("r").until_ended().player.app,
        &Theme::load("mono").unwrap(),
        false,
    );
    assert!(
        plain
            .content
            .iter()
            .all(|cell| (cell.fg, cell.bg) == Default::default())
    );
    for (text, cause) in [
        ("format = 2\n[styles]", "upgrade stepdeck"),
        ("format = 1\n[styles]\nbad = { fg = \"rad\" }", "line 3"),
    ] {
        lab.write("own.toml", text);
        assert!(
            Theme::load(lab.path("own.toml").to_str().unwrap())
                .err()
                .unwrap()
                .contains(cause)
        );
    }
}
