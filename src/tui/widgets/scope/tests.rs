use proptest::prelude::*;
use ratatui::buffer::Cell;
use serde_json::{Value, json};

use super::name::{Name, telling_end};
use super::*;
use crate::analysis::curve::fixtures::{Recording, plc_run, window};
use crate::model::Ticks;
use crate::record::Run;
use crate::testing::{Lab, seeded};
use crate::text::is_unsafe;
use crate::tui::widgets::ascii;

/// What a scope borrows.
struct Bench {
    paths: Vec<String>,
    view: ScopeView,
    theme: Theme,
}

impl Bench {
    fn new(paths: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            paths: paths.into_iter().map(|path| path.to_string()).collect(),
            view: ScopeView::default(),
            theme: Theme::load("default").unwrap(),
        }
    }

    fn watching(run: &Run) -> Self {
        Self::new(run.watched().iter().map(|it| run.graph.path(it)))
    }

    fn scope<'a>(&'a self, signals: Signals<'a>) -> Scope<'a> {
        Scope {
            signals,
            paths: &self.paths,
            cursor: None,
            view: &self.view,
            behind: None,
            emphasis: None,
            is_focused: false,
            is_stale: false,
            theme: &self.theme,
        }
    }
}

fn drawn(scope: Scope, width: u16, height: u16) -> Buffer {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    scope.render(buffer.area, &mut buffer);
    buffer
}

fn text(scope: Scope, width: u16, height: u16) -> String {
    let buffer = drawn(scope, width, height);
    let row = |cells: &[Cell]| {
        let symbols: String = cells.iter().map(Cell::symbol).collect();
        format!("{}\n", symbols.trim_end())
    };
    buffer.content.chunks(width.into()).map(row).collect()
}

fn failed_run() -> Run {
    let lab = Lab::new();
    lab.break_the_cooling();
    lab.run(lab.sample("grid-limit"))
}

fn seconds(seconds: i64) -> Ticks {
    Ticks::whole_seconds(seconds)
}

#[test]
fn a_failure_gets_the_room_first() {
    let run = failed_run();
    let bench = Bench::watching(&run);
    let scope = Scope {
        emphasis: Some("Shaver.GridPower"),
        ..bench.scope(Signals::of(&run))
    };

    insta::assert_snapshot!(text(scope, 78, 10));
}

#[test]
fn a_mark_and_a_run_behind_give_differences() {
    let lab = Lab::new();
    let passed = lab.run(lab.sample("grid-limit"));
    let run = failed_run();
    let mut bench = Bench::watching(&run);
    bench.view.toggle_mark(seconds(20));
    let scope = Scope {
        cursor: Some(run.timeline.frame_at(seconds(50))),
        behind: Some(Signals::of(&passed)),
        ..bench.scope(Signals::of(&run))
    };

    insta::assert_snapshot!(text(scope, 110, 26));
}

#[test]
fn a_view_that_has_shown_one_run_draws_another_as_a_new_view_would() {
    let lab = Lab::new();
    let passed = lab.run(lab.sample("grid-limit"));
    let failed = failed_run();
    let (used, new) = (Bench::watching(&failed), Bench::watching(&failed));
    let first = text(used.scope(Signals::of(&passed)), 78, 14);

    let second = text(used.scope(Signals::of(&failed)), 78, 14);

    assert_eq!(second, text(new.scope(Signals::of(&failed)), 78, 14));
    assert_eq!(first, text(used.scope(Signals::of(&passed)), 78, 14));
    assert_ne!(first, second);
}

#[test]
fn a_plc_run_shows_readings_and_no_lines() {
    let run = plc_run();
    let bench = Bench::new(&run.header.tags);

    insta::assert_snapshot!(text(bench.scope(Signals::of(&run)), 78, 12));
}

#[test]
fn every_symbol_has_a_stand_in() {
    for run in [failed_run(), plc_run()] {
        let mut bench = Bench::new(run.graph.members().map(|(_, member)| &member.path));
        bench.view.toggle_mark(seconds(1));
        bench.view.zoom_in(&run.timeline, Ticks::ZERO);
        let scope = Scope {
            cursor: Some(run.timeline.last()),
            ..bench.scope(Signals::of(&run))
        };

        let screen = text(scope, 120, 150);

        // A unit is the host's text, and not the scope's symbol.
        for symbol in screen.chars().filter(|it| !it.is_ascii() && *it != '°') {
            assert!(ascii::stand_in(symbol).is_some(), "{symbol}");
        }
    }
    let stand_ins: Option<String> = "⠉⠒⠤⣀⡇⠄⠁".chars().map(ascii::stand_in).collect();
    assert_eq!(stand_ins.as_deref(), Some("\"--_|.'"));
}

#[test]
fn a_long_name_wraps_before_it_is_cut() {
    let path = "EnergyManager.ActivePowerImporting";
    let mut recording = Recording::default();
    recording.push(0.0, [(path, json!(5))]);
    let bench = Bench::new([path]);

    let screen = text(bench.scope(recording.signals()), 78, 4);

    let first_words: Vec<_> = screen
        .lines()
        .flat_map(|it| it.split_whitespace().next())
        .collect();
    assert_eq!(
        first_words[..3],
        ["EnergyManager.", "ActivePowerImporting", "5"]
    );
}

#[test]
fn a_name_that_is_cut_keeps_its_block() {
    let name = Name::new("ChargingStation2.ActivePower").fitted(16);
    assert_eq!(name.owner + &name.member, "CS2.ActivePower");

    let tags = [
        "[a]V-1/Status/Open",
        "[a]V-2/Status/Open",
        "[a]V-1/Cmd/Open",
    ]
    .map(String::from);
    assert_eq!(telling_end(&tags[0], &tags), "V-1/Status/Open");
    assert_eq!(telling_end(&tags[2], &tags), "Cmd/Open");
}

#[test]
fn tiles_that_do_not_fit_are_counted_and_scrolled_to() {
    let mut bench = Bench::new((0..200).map(|n| format!("tag{n}")));
    let mut recording = Recording::default();
    recording.push(0.0, bench.paths.iter().map(|it| (it.as_str(), json!(1))));
    bench.view.selected = 50;
    let scope = Scope {
        is_focused: true,
        ..bench.scope(recording.signals())
    };
    assert_eq!(scope.least_rows(), 201);

    let screen = text(scope, 78, 6);

    assert!(screen.contains("tag50 "), "{screen}");
    assert!(screen.contains("↑46 ↓149 more"), "{screen}");
    assert_eq!(bench.view.hit(40, 0).map(|hit| hit.tile), Some(46));
}

#[test]
fn zoom_keeps_the_cursor_in_its_place_and_pan_stops_at_the_ends() {
    let recording = Recording::of([(0.0, 1)]).until(40.0);
    let timeline = &recording.timeline;
    let shown = |view: &ScopeView| view.window(recording.signals(), window(0, 40));
    let mut view = ScopeView::default();

    view.zoom_in(timeline, seconds(10));
    assert_eq!(shown(&view), window(5, 25));
    view.pan(timeline, 1);
    assert_eq!(shown(&view), window(10, 30));
    view.pan(timeline, -9);
    assert_eq!(shown(&view), window(0, 20));
    view.bring_into_view(timeline, seconds(27));
    assert_eq!(shown(&view), window(17, 37));

    view.zoom_out(timeline, seconds(27));
    assert!(!view.is_zoomed());
}

#[test]
fn a_click_on_a_change_lands_on_the_new_value() {
    let recording = Recording::of([(0.0, false), (3.3, true)]).until(10.0);
    let bench = Bench::new(["x"]);
    let screen = text(bench.scope(recording.signals()), 60, 2);
    let column = screen[..screen.find("▏true").unwrap()].chars().count();

    let frame_under = |column: usize| {
        let hit = bench.view.hit(column as u16, 0).unwrap();
        recording.timeline.frame_at(hit.time)
    };

    assert_eq!([frame_under(column - 1), frame_under(column)], [0, 1]);
    assert_eq!(bench.view.hit(60, 0), None);
}

#[test]
fn a_state_that_is_reached_at_the_very_end_is_named() {
    let recording = Recording::of([(0.0, "Calm"), (5.0, "Busy")]);
    let bench = Bench::new(["x"]);

    let screen = text(bench.scope(recording.signals()), 60, 2);

    assert!(screen.contains("─ Busy→▏\n"), "{screen}");
}

#[test]
fn a_secret_has_no_trace_and_a_doubt_shows_on_one_row() {
    let run = failed_run();
    let bench = Bench::new(["Shaver.TariffKey"]);
    let screen = text(bench.scope(Signals::of(&run)), 78, 1);
    let words: Vec<_> = screen.split_whitespace().collect();
    assert_eq!(words, ["Shaver.TariffKey", "***"]);

    let mut recording = Recording::of([(0.0, 7)]);
    let member = recording.x().member;
    recording
        .timeline
        .push_quality(member, "Bad_Stale(\"no link\")".into());
    let bench = Bench::new(["x"]);
    let screen = text(bench.scope(recording.signals()), 78, 1);
    let words: Vec<_> = screen.split_whitespace().collect();
    assert_eq!(words, ["x", "7", "Bad_Stale", "Bad_Stale"]);
}

#[test]
fn rolling_values_change_few_cells() {
    let bench = Bench::new((0..10).map(|n| format!("Block.Member{n}")));
    let mut recording = Recording::default();
    let mut before = Buffer::empty(Rect::new(0, 0, 78, 16));
    let mut changed = 0;

    // Two values a second for two minutes, of which the second rolls.
    for tick in 0..240 {
        let time = f64::from(tick) / 2.0;
        let wave = |n: u8| (500.0 + 300.0 * (time / 5.0 + f64::from(n)).sin()).round() / 10.0;
        let values = bench.paths.iter().zip(0..);
        recording.push(
            time,
            values.map(|(path, n)| (path.as_str(), json!(wave(n)))),
        );

        let now = drawn(bench.scope(recording.signals()), 78, 16);
        assert_eq!(now, drawn(bench.scope(recording.signals()), 78, 16));
        if tick >= 120 {
            changed += before.diff(&now).len();
        }
        before = now;
    }

    // A screen that was drawn anew each time would have 1,248 for each frame.
    assert!(changed / 120 < 80, "{} cells a frame", changed / 120);
}

fn any_value() -> impl Strategy<Value = Value> {
    let extremes = vec![f64::MAX, f64::MIN, f64::MIN_POSITIVE, 5e-324, 0.0, 1e15];
    prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        (-5..5).prop_map(Value::from),
        proptest::sample::select(extremes).prop_map(Value::from),
        "[a漢\u{1b}\u{202e}\u{301}\n ]{0,30}".prop_map(Value::from),
        (0..3).prop_map(|n| json!({"a": n, "\u{1b}[2J": [n], "é": {"b": true}})),
    ]
}

fn any_recording(paths: Vec<String>) -> impl Strategy<Value = Recording> {
    let pause = proptest::sample::select(vec![0.0, 0.0, 1e-7, 0.3, 7.0, 1e5, 1e12]);
    let frame = (pause, 0..paths.len(), any_value(), 0..8);
    proptest::collection::vec(frame, 0..20).prop_map(move |frames| {
        let mut recording = Recording::default();
        let mut time = 0.0;
        for (pause, path, value, quality) in frames {
            time += pause;
            recording.push(time, [(paths[path].as_str(), value)]);
            if let Some(quality) = ["Good", "Bad(\u{1b})"].get(quality as usize) {
                let member = recording.graph.add_tag(&paths[path]);
                recording.timeline.push_quality(member, quality.to_string());
            }
        }
        recording
    })
}

fn hostile_paths() -> Vec<String> {
    let long = "Very/".repeat(40) + &"Long".repeat(40);
    let paths = [
        "x",
        "",
        "漢字.漢字漢字漢字",
        "\u{1b}[2J.\u{202e}e\u{301}",
        "/]",
        &long,
    ];
    paths.map(String::from).into()
}

/// Draws into the middle of a larger screen, and checks that nothing else was touched.
fn assert_stays_inside(scope: Scope, width: u16, height: u16) {
    let area = Rect::new(2, 1, width, height);
    let mut buffer = Buffer::empty(Rect::new(0, 0, width + 4, height + 2));

    scope.render(area, &mut buffer);

    for position in buffer.area.positions() {
        let cell = &buffer[position];
        assert!(area.contains(position) || *cell == Cell::EMPTY);
        assert!(!cell.symbol().contains(is_unsafe));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_data_is_drawn_at_any_size(
        recording in any_recording(hostile_paths()),
        behind in any_recording(hostile_paths()),
        width in prop_oneof![0..12_u16, 0..250_u16],
        height in prop_oneof![0..6_u16, 0..70_u16],
        cursor in proptest::option::of(0..25_usize),
        keys in proptest::collection::vec(0..7, 0..6),
    ) {
        let mut bench = Bench::new(hostile_paths());
        let timeline = &recording.timeline;
        let time = timeline.time(cursor.unwrap_or(0));

        for key in keys {
            match key {
                0 => bench.view.zoom_in(timeline, time),
                1 => bench.view.zoom_out(timeline, time),
                2 => bench.view.pan(timeline, -1),
                3 => bench.view.bring_into_view(timeline, time),
                4 => bench.view.toggle_mark(time),
                5 => bench.view.scroll(3),
                _ => bench.view.selected += 2,
            }
            let scope = Scope {
                cursor,
                behind: Some(behind.signals()),
                emphasis: Some("x"),
                is_focused: key > 2,
                ..bench.scope(recording.signals())
            };
            assert_stays_inside(scope, width, height);
        }
    }
}

#[test]
fn a_run_is_drawn_at_any_size() {
    for run in [failed_run(), plc_run()] {
        let bench = Bench::watching(&run);
        for width in (0..24).chain([40, 78, 250]) {
            for height in (0..8).chain([14, 70]) {
                let scope = Scope {
                    cursor: Some(usize::from(width)),
                    emphasis: bench.paths.first().map(String::as_str),
                    ..bench.scope(Signals::of(&run))
                };
                assert_stays_inside(scope, width, height);
            }
        }
    }
}
