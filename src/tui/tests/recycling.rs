//! The player recycles a host only when that is safe, and once at a time.

use super::Seat;
use crate::testing::Lab;
use crate::tui::state::Overlay;

const DEFAULT_TOPOLOGY: &str = "topologies/default.topology.json";

/// Presses `key` in the topology view, and says yes.
fn recycle(seat: &mut Seat, key: &str) {
    seat.press(key).sees("starts afresh").press("y");
    seat.until(|app| app.job.is_none());
}

#[track_caller]
fn assert_told(seat: &Seat, words: &str) {
    let notice = &seat.player.app.notice;
    let is_told = notice.iter().any(|(_, said)| said.contains(words));
    assert!(is_told, "{notice:?}");
}

#[test]
fn neither_a_reset_nor_a_change_of_clock_reads_a_broken_or_deleted_topology() {
    let lab = Lab::new();
    let mut seat = Seat::library(&lab);
    seat.press("T");

    lab.write(DEFAULT_TOPOLOGY, "{");
    for key in ["0", "m"] {
        recycle(&mut seat, key);
        assert_told(&seat, "'default' is broken");
    }

    std::fs::remove_file(lab.path(DEFAULT_TOPOLOGY)).unwrap();
    for key in ["0", "m"] {
        recycle(&mut seat, key);
        assert_told(&seat, "'default' is gone");
    }
}

#[test]
fn another_projects_host_is_not_recycled() {
    let (mut lab, other) = (Lab::new(), Lab::new());
    for file in other.path("scenarios").read_dir().unwrap() {
        std::fs::remove_file(file.unwrap().path()).unwrap();
    }
    other.write("scenarios/unrelated.scenario.json", "{}");
    lab.hosts = other.hosts.clone();
    let mut seat = Seat::library(&lab);

    recycle(seat.press("T"), "0");

    assert_told(&seat, "belongs to another project");
}

#[test]
fn a_key_that_repeats_during_a_recycle_asks_for_no_further_one() {
    let lab = Lab::new();
    let mut seat = Seat::library(&lab);

    seat.press("T 0").sees("starts afresh").press("y 0 0 0");
    seat.until(|app| app.job.is_none());

    let app = &seat.player.app;
    assert!(matches!(app.overlays.last(), Some(Overlay::Topologies(..))));
    assert_eq!(app.ticket, 1);
}
