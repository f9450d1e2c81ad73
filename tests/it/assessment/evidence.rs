//! What makes a verdict stale, what is only drift, and what is neither.

use serde_json::json;

use super::{FILE, TOPOLOGY, edit_json, gate, listed, report_gate, set_items, verified};
use crate::support::{Project, REPOSITORY};

fn add_a_check_that_passes(project: &Project) {
    edit_json(project, FILE, |file| {
        let check = json!({"expect": {"property": "Shaver.GridPower", "above": 1}});
        file["steps"].as_array_mut().unwrap().insert(3, check);
    });
}

/// The project of the verdict that format 1 wrote.
fn with_format_1_verdict() -> Project {
    let sample = |name| std::fs::read_to_string(format!("{REPOSITORY}/tests/formats/v1/{name}"));
    let run = sample("dale-run.jsonl").unwrap();
    let header: serde_json::Value = serde_json::from_str(run.lines().next().unwrap()).unwrap();

    let project = Project::of_samples();
    project.write(FILE, header["text"].as_str().unwrap());
    project.write(
        "reviews/grid-limit/v1.json",
        sample("verdict.json").unwrap(),
    );
    project
}

/// Makes a copy of a new run in which the grid's power ends at `value`, not at 50.
fn run_ending_at(project: &Project, value: &str) {
    project.run("run grid-limit --demo").exits(0);
    let run = project.read(project.files(".stepdeck/runs/grid-limit").last().unwrap());
    let changed = run.replace(",50.0]", &format!(",{value}]"));
    assert_ne!(changed, run);
    project.write("copy.jsonl", changed);
}

#[test]
fn a_new_check_that_passes_leaves_verdicts_of_both_formats_standing() {
    for project in [verified(), with_format_1_verdict()] {
        add_a_check_that_passes(&project);
        gate(&project).exits(0);

        project.edit(FILE, "50.5", "99");
        gate(&project).exits(4).says("item 1 is stale");
    }
}

#[test]
fn other_last_digits_leave_verdicts_of_both_formats_standing() {
    for project in [verified(), with_format_1_verdict()] {
        run_ending_at(&project, "50.00000000000001");
        project.run("report copy.jsonl --strict").exits(0);
        project
            .run("diff grid-limit copy.jsonl")
            .says("No member differs");

        run_ending_at(&project, "50.000001");
        project.run("report copy.jsonl --require-verdicts").exits(4);
    }
}

#[test]
fn drift_is_named_on_every_run_until_someone_looks_again() {
    let project = verified();
    let judged = listed(&project, "grid-limit")["lastRun"]["runId"].clone();
    project.edit(TOPOLOGY, "30", "31");

    for _ in 0..2 {
        gate(&project)
            .exits(0)
            .says("drift: item 1 stands, but")
            .says("Battery.CellTemperature");
    }
    let diff = project.run("diff grid-limit -o json").json();
    assert_eq!(diff["before"], judged);

    project.run("run grid-limit --demo --strict").exits(4);
    project
        .run("report grid-limit --strict")
        .exits(4)
        .says("grid-limit: needs review");

    project.run("judge grid-limit 1 pass --by second").exits(0);
    let done = project.run("run grid-limit --demo --strict").exits(0);
    assert!(!done.out.contains("drift"));
}

#[test]
fn a_run_on_a_real_clock_makes_no_verdict_stale() {
    let project = Project::of_samples();
    let body = json!({
        "steps": [{"advance": {"seconds": 0.01}}],
        "watch": ["Thermostat.Status"],
        "judge": [{"text": "It idles"}],
    });
    project.scenario("t", body);
    project.run("run t --demo").exits(0);
    project.run("judge t 1 pass --by first").exits(0);

    let host = project.host("--real-clock");
    let run = |flag| project.run(&format!("run t --port {} {flag}", host.port));
    run("--require-verdicts")
        .exits(0)
        .says("cannot be compared");
    run("--strict").exits(4);

    project.edit("scenarios/t.scenario.json", "0.01", "0.02");
    run("--require-verdicts").exits(4).says("item 1 is stale");
}

#[test]
fn a_report_does_not_vouch_for_files_that_changed_since_its_run() {
    let edits = [
        (
            FILE,
            "\"seconds\": 60",
            "\"seconds\": 50",
            "steps have changed",
        ),
        (FILE, "50.5", "40", "steps have changed"),
        (FILE, "does not hunt", "never hunts", "items have changed"),
        (FILE, "\"site\"", "\"default\"", "topology has changed"),
        (FILE, "\"steps\"", "\"stepz\"", "now has errors"),
        (TOPOLOGY, "30", "50", "topology has changed"),
    ];
    let project = verified();
    for (file, old, new, reason) in edits {
        let before = project.read(file);
        project.edit(file, old, new);

        report_gate(&project).exits(4).says(reason);
        assert_eq!(listed(&project, "grid-limit")["headline"], "needs review");
        project.write(file, before);
    }

    std::fs::remove_file(project.root.join(TOPOLOGY)).unwrap();
    report_gate(&project).exits(4).says("topology has changed");
}

#[test]
fn layout_labels_and_line_endings_are_no_change() {
    let project = verified();
    project.edit(FILE, "A minute of peak", "Sixty seconds");
    for file in [FILE, TOPOLOGY] {
        edit_json(&project, file, |_| {});
        project.edit(file, "\n", "\r\n");
    }
    report_gate(&project).exits(0);
}

#[test]
fn a_verdict_file_has_one_line_for_each_member() {
    let project = verified();
    let verdict = project.read(&project.files("reviews/grid-limit")[0]);

    let is_whole_member = |line: &&str| line.contains("\"path\"") && line.contains("\"changes\"");
    assert_eq!(verdict.lines().filter(is_whole_member).count(), 3);
    assert!(verdict.lines().count() < 50, "{verdict}");
}

#[test]
fn a_hundred_thousand_items_are_each_listed() {
    let project = Project::of_samples();
    set_items(&project, FILE, &vec!["The same words"; 100_000]);

    project.run("run grid-limit --demo").says("item 100000");
    project
        .run("judge grid-limit 100000 pass --by first")
        .says("The item is now accepted");
}
