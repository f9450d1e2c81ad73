//! Faults of the machine that stepdeck runs on: its memory, its disk and its pipes.

use crate::support::{Done, Project};

/// Runs stepdeck in a shell that has first done `preamble`.
#[cfg(target_os = "linux")]
fn run_in_shell(project: &Project, preamble: &str, line: &str) -> Done {
    let script = format!("{preamble}; exec \"$0\" {line}");
    let mut shell = project.program("sh");

    Done::run(shell.args(["-c", &script, crate::support::BINARY]))
}

/// Runs stepdeck as on a full disk: no file may grow past this many blocks.
#[cfg(target_os = "linux")]
fn run_with_file_limit(project: &Project, blocks: u32, line: &str) -> Done {
    // With the signal ignored, a write past the limit fails and does not end the process.
    let preamble = format!("trap '' XFSZ; ulimit -f {blocks}");
    run_in_shell(project, &preamble, line)
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_past_the_limit_is_refused_under_a_cap_on_memory() {
    let project = Project::of_samples();
    let huge = std::fs::File::create(project.root.join("scenarios/huge.scenario.json")).unwrap();
    huge.set_len(4 << 30).unwrap();

    run_in_shell(&project, "ulimit -d 200000", "validate --structure-only")
        .exits(1)
        .says("limit of 8 MiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_said_and_what_was_stored_opens() {
    let project = Project::of_samples();

    // The run's file reaches these few kilobytes halfway.
    run_with_file_limit(&project, 24, "run grid-limit --demo")
        .exits(0)
        .says("could not be stored whole");
    let stored = project.run("report grid-limit --format json").json();
    assert_eq!(stored["status"], "canceled");

    run_in_shell(&project, "true", "report grid-limit > /dev/full")
        .exits(3)
        .says("No space left");

    run_with_file_limit(&project, 0, "judge grid-limit 1 pass")
        .exits(3)
        .says("could not be saved");
    assert_eq!(project.files("reviews/grid-limit").len(), 0);
}

#[test]
fn a_project_that_cannot_be_written_to_says_so_once_and_keeps_its_runs_elsewhere() {
    let project = Project::of_samples();
    project.write(
        ".stepdeck",
        "a file, which even root cannot make a folder of",
    );

    let done = project.run("run warm-up grid-limit --demo").exits(0);
    let warnings = done.err.matches("runs are kept in").count();
    assert_eq!(warnings, 1, "{}", done.err);

    project
        .run("report warm-up")
        .exits(0)
        .says("warm-up: needs review");
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_record() {
    let project = Project::of_samples();
    let warm_up = "scenarios/warm-up.scenario.json";
    project.edit(warm_up, "\"above\": 20", "\"above\": 30");

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);

    let mut command = project.command("run warm-up grid-limit --demo --junit out.xml");
    command.stdout(writer.try_clone().unwrap()).stderr(writer);

    Done::run(&mut command).exits(1);
    assert!(project.read("out.xml").contains("grid-limit"));
}
