//! The player recycles a host only when that is safe, and once at a time.

use super::Driver;
use crate::testing::Lab;

const DEFAULT_TOPOLOGY: &str = "topologies/default.topology.json";

/// Presses `key` in the topology view, and says yes.
fn recycle(driver: &mut Driver, key: &str) {
    driver.press(key).sees("starts afresh").press("y");
    driver.until(|shared| shared.job.is_none());
}

#[track_caller]
fn assert_told(driver: &Driver, words: &str) {
    let notice = &driver.shared().notice;
    let is_told = notice.iter().any(|said| said.text.contains(words));
    assert!(is_told, "{notice:?}");
}

#[test]
fn neither_a_reset_nor_a_change_of_clock_reads_a_broken_or_deleted_topology() {
    let lab = Lab::new();
    let mut driver = Driver::library(&lab);
    driver.press("T");

    lab.write(DEFAULT_TOPOLOGY, "{");
    for key in ["0", "m"] {
        recycle(&mut driver, key);
        assert_told(&driver, "'default' is broken");
    }

    std::fs::remove_file(lab.path(DEFAULT_TOPOLOGY)).unwrap();
    for key in ["0", "m"] {
        recycle(&mut driver, key);
        assert_told(&driver, "'default' is gone");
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
    let mut driver = Driver::library(&lab);

    recycle(driver.press("T"), "0");

    assert_told(&driver, "belongs to another project");
}

#[test]
fn a_key_that_repeats_during_a_recycle_asks_for_no_further_one() {
    let lab = Lab::new();
    let mut driver = Driver::library(&lab);

    driver.press("T 0").sees("starts afresh").press("y 0 0 0");
    driver.until(|shared| shared.job.is_none());

    assert!(!driver.player.app.top().is_dialog());
    assert_eq!(driver.shared().ticket, 1);
}

#[test]
fn only_a_host_on_a_real_clock_is_asked_about_before_its_topology_is_switched() {
    let stepped = Lab::new();
    Driver::on(&stepped, "grid-limit").press("r").sees("passed");

    let real = Lab::on_real_clock();
    let mut driver = Driver::on(&real, "grid-limit");
    driver.press("r").sees("Switch it to 'site'?");
    assert_eq!(driver.shared().ticket, 0);
}
