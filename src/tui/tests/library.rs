//! The library follows the files, and runs what it lists.

use std::fs;

use serde_json::json;

use super::Driver;
use crate::demo::Demo;
use crate::testing::{Lab, dale};
use crate::tui::message::TerminalJob;

fn selected(driver: &Driver) -> &str {
    &driver.shared().library.selected_scenario().unwrap().id
}

#[test]
fn the_list_follows_the_files_and_the_selection_stays_put() {
    let lab = Lab::new();
    let mut driver = Driver::library(&lab);
    driver.press("End");
    lab.write(
        "scenarios/t.scenario.json",
        &dale(json!({"title": "First"})),
    );
    driver.sees("First");
    lab.write(
        "scenarios/.t.swp",
        &dale(json!({"title": "Saved by a rename"})),
    );
    fs::rename(
        lab.path("scenarios/.t.swp"),
        lab.path("scenarios/t.scenario.json"),
    )
    .unwrap();
    driver.sees("Saved by a rename");
    fs::rename(
        lab.path("scenarios/t.scenario.json"),
        lab.path("scenarios/t.scenarios.json"),
    )
    .unwrap();
    driver
        .sees("t.scenarios.json is not read")
        .loses("Saved by a rename");
    assert_eq!(selected(&driver), "warm-up");
}

#[test]
fn a_directory_that_appears_later_is_followed() {
    let lab = Lab::new();
    fs::rename(lab.path("scenarios"), lab.path("elsewhere")).unwrap();
    let mut driver = Driver::library(&lab);
    driver.sees("No scenarios yet");
    fs::rename(lab.path("elsewhere"), lab.path("scenarios")).unwrap();
    driver.sees("warm-up");
    lab.edit(
        "scenarios/warm-up.scenario.json",
        "A cold room",
        "A chilly room",
    );
    driver.sees("A chilly room");
}

#[test]
fn a_broken_file_stays_listed_and_opens_in_the_editor_at_its_error() {
    let lab = Lab::new();
    lab.edit(
        "scenarios/warm-up.scenario.json",
        "\"seconds\"",
        "\"second\"",
    );
    let mut driver = Driver::library(&lab);
    driver
        .press("/ broken Enter")
        .sees("1 of 7")
        .press("Enter")
        .sees("did you mean 'seconds'?");
    driver
        .press("r")
        .sees("the file has errors")
        .press("o")
        .wait("the editor", |driver| !driver.jobs.is_empty());
    assert!(matches!(driver.jobs[..], [TerminalJob::Edit(_, 15)]));
}

#[test]
fn paths_are_checked_offline_against_the_configuration_last_seen() {
    let mut lab = Lab::new();
    lab.run(lab.sample("grid-limit"));
    lab.demo = None;
    lab.edit(
        "scenarios/grid-limit.scenario.json",
        "Battery.Power",
        "Battery.Powr",
    );
    Driver::library(&lab)
        .press("End")
        .sees("no DevHost is listening")
        .sees("1 error")
        .press("/ grid-limit Enter Enter")
        .sees("did you mean 'Power'?");
}

#[test]
fn all_that_are_listed_are_run_and_then_the_failures_alone() {
    let lab = Lab::new();
    lab.break_the_cooling();
    let mut driver = Driver::library(&lab);
    driver
        .press("/ SITE- Enter")
        .sees("3 of 7")
        .press("R")
        .sees("1 passed, 2 failed");
    lab.edit("topologies/site.topology.json", "50", "30");
    driver.press("F").sees(" 2 passed");
    assert_eq!(
        ["battery-reserve", "grid-limit", "warm-up"].map(|id| lab.workspace.store.files(id).len()),
        [1, 2, 0]
    );
}

#[test]
fn failures_and_open_reviews_are_one_key_away() {
    let lab = Lab::new();
    lab.break_the_cooling();
    lab.run(lab.sample("grid-limit"));
    lab.run(lab.sample("warm-up"));
    let mut driver = Driver::library(&lab);
    driver.sees("1 failed  1 to review  5 not run");

    driver.press("f").sees("1 of 7 failed");
    assert_eq!(selected(&driver), "grid-limit");
    driver.press("O").sees("1 of 7 to review");
    assert_eq!(selected(&driver), "warm-up");
    driver.press("Esc").sees("7 scenarios");
}

#[test]
fn a_file_that_changes_does_not_disturb_its_run_and_can_rerun_on_save() {
    let lab = Lab::new();
    let mut driver = Driver::on(&lab, "warm-up");
    driver.press("n").sees("paused");
    lab.edit(
        "scenarios/warm-up.scenario.json",
        "\"above\": 20",
        "\"above\": 30",
    );
    driver
        .sees("file changed")
        .press("c")
        .sees("◐ warm-up")
        .sees("steps have changed since this run")
        .press("A")
        .sees("rerun on save is on");
    lab.edit(
        "scenarios/warm-up.scenario.json",
        "\"above\": 30",
        "\"above\": 31",
    );
    driver.sees("✗ warm-up").sees("20.1 °C, 10.9 short");
}

#[test]
fn the_topology_view_switches_the_host_and_its_clock() {
    let lab = Lab::new();
    let mut driver = Driver::library(&lab);
    driver
        .press("T End j")
        .sees("used by battery-reserve, door-interlock, grid-limit")
        .press("Enter");
    driver
        .sees("the host is on it")
        .sees("DoorOpen: input, on a mock")
        .until(|shared| shared.job.is_none());
    driver
        .press(": clock Enter")
        .sees("on the real clock?")
        .press("y")
        .sees("site · real clock");
}

#[test]
fn a_lost_host_makes_the_tiles_stale_and_its_return_is_noticed() {
    let mut lab = Lab::new();
    let mut driver = Driver::on(&lab, "warm-up");
    let port = lab.demo.take().unwrap().port;
    driver.sees("host lost").sees("stale");
    driver.wait("a free port", |_| {
        std::net::TcpListener::bind(("127.0.0.1", port)).is_ok()
    });
    let _again = Demo::start(port, lab.options.clone()).unwrap();
    driver.sees("reconnected").loses("stale");
}

/// A change behind a link sends no event to the watched folder, and neither does one that is made over NFS.
#[cfg(unix)]
#[test]
fn a_change_that_sends_no_event_is_found_by_the_poll() {
    let lab = Lab::new();
    let elsewhere = tempfile::NamedTempFile::new().unwrap();
    fs::write(&elsewhere, dale(json!({"title": "Before"}))).unwrap();
    std::os::unix::fs::symlink(&elsewhere, lab.path("scenarios/t.scenario.json")).unwrap();
    let mut driver = Driver::library(&lab);
    driver.sees("Before");
    fs::write(&elsewhere, dale(json!({"title": "Afterwards"}))).unwrap();
    driver.sees("Afterwards");
}
