use serde_json::json;

use super::Seat;
use crate::testing::{Lab, dale};
use crate::tui::view::draw;

#[test]
fn tiles_are_live_before_any_run() {
    let lab = Lab::on_real_clock();
    Seat::on(&lab, "warm-up")
        .sees("Heating")
        .sees("°C")
        .sees("▲");
    assert!(lab.workspace.store.files("warm-up").is_empty());
}

#[test]
fn a_member_that_is_pinned_after_the_run_has_its_whole_history() {
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "grid-limit");
    seat.press("r y")
        .until_ended()
        .press("w CellT Enter Esc")
        .sees("CellTemperature")
        .sees("25.0 to 36.");
    seat.press("Tab Enter m GridPower Enter")
        .sees("• Shaver.GridPower")
        .press("Home")
        .sees("< 50.5");
}

#[test]
fn the_editor_knows_the_type_and_what_it_writes_can_be_kept() {
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "warm-up");
    seat.press("n n n")
        .sees("→  2")
        .press("s Target Enter")
        .sees("a number, 5 to 30, °C");
    seat.press("warm Enter")
        .sees("that is not a number")
        .press("Esc s Target Enter 99 Enter")
        .sees("outside the range")
        .press("Esc");
    seat.press("s Mode Enter Right Enter")
        .sees("by hand: Mode = \"Cool\"")
        .press("a keep Enter")
        .sees("added to warm-up");
    seat.press("Tab j a Enter").wait("both steps", |_| {
        lab.read("scenarios/warm-up.scenario.json").contains("Idle")
    });
    let added = "\"value\": 21 },\n    { \"set\": \"Thermostat.Mode\", \"value\": \"Cool\" },\n    \
                 { \"expect\": { \"property\": \"Thermostat.Status\", \"equals\": \"Idle\" } },\n";
    assert!(lab.read("scenarios/warm-up.scenario.json").contains(added));
}

#[test]
fn a_write_only_value_is_never_shown() {
    let lab = Lab::new();
    let steps = json!([{"set": "Shaver.TariffKey", "value": "hunter2"}]);
    lab.write(
        "scenarios/t.scenario.json",
        &dale(json!({"topology": "site", "steps": steps, "watch": ["Shaver.TariffKey"]})),
    );
    lab.run_dale(json!({"topology": "site"}));
    std::fs::remove_dir_all(lab.path(".stepdeck/runs")).unwrap();
    let mut seat = Seat::on(&lab, "t");
    seat.sees("set TariffKey = \"***\"")
        .press("r")
        .until_ended()
        .press("Tab s hunter3")
        .sees("*******")
        .press("Enter")
        .sees("by hand");
    assert!(!String::from_utf8_lossy(&seat.written).contains("hunter"));
}

#[test]
fn control_characters_never_reach_the_terminal_and_wide_ones_line_up() {
    let (lab, hostile) = (Lab::new(), "温度\u{1b}]0;owned\u{7}\u{9b}2J\u{202e}\r\n");
    let steps =
        json!([{"label": hostile, "expect": {"property": "Thermostat.Mode", "equals": hostile}}]);
    let file = json!({"title": hostile, "description": hostile, "steps": steps, "judge": [{"text": hostile}]});
    lab.write("scenarios/t.scenario.json", &dale(file));
    let mut seat = Seat::on(&lab, "t");
    seat.press("r").until_ended().sees("温度␛]0;owned␇");
    assert!(
        (2..20).all(|row| seat.terminal.screen().cell(row, 79).unwrap().contents() == "┃"),
        "{}",
        seat.screen()
    );
    seat.press("Enter")
        .sees("Step")
        .press("Esc v")
        .sees("item 1 of 1");
    let written = String::from_utf8(seat.written.clone()).unwrap();
    assert!(
        !written.contains("\u{1b}]")
            && !written.contains(['\u{7}', '\u{9b}', '\u{202e}', '\r', '\n'])
    );
    let ascii = draw(&seat.player.app, &seat.player.theme, true);
    assert!(ascii.content.iter().all(|cell| cell.symbol().is_ascii()));
}

#[test]
fn a_screen_that_has_not_changed_writes_no_bytes() {
    let lab = Lab::new();
    let mut seat = Seat::on(&lab, "warm-up");
    seat.sees("19.0 °C")
        .sees("● live")
        .sees("Ask for 21 °C")
        .sees("t 0.0 s");
    let before = seat.written.len();
    // A key with no meaning forces a frame.
    (0..20).for_each(|_| _ = seat.press("z").until(|_| true));
    assert_eq!(seat.written.len(), before);
}

#[test]
fn tiles_read_structs_durations_and_null_and_the_explorer_offers_what_is_judged_first() {
    let lab = Lab::new();
    lab.edit(
        "scenarios/battery-reserve.scenario.json",
        "\"watch\"",
        "\"judge\": [{\"text\": \"Derated stays off\"}], \"watch\"",
    );
    let mut seat = Seat::on(&lab, "battery-reserve");
    seat.press("r y")
        .until_ended()
        .sees("null")
        .sees("reservePercent")
        .sees("20 %")
        .press("{ { { { { { { [")
        .sees("36 s");
    seat.press("w Enter").sees("pinned Battery.Derated");
}
