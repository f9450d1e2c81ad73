//! `--log-file` and `--verbose`.

use crate::support::Project;

#[test]
fn a_log_opens_with_the_version_and_the_command_line_and_each_line_has_a_time() {
    let project = Project::of_samples();
    project.write("logs/run.log", "an older log\n");

    let done = project.run("run warm-up --demo --log-file logs/run.log");
    assert_eq!(done.exits(0).err, "");

    let log = project.read("logs/run.log");
    let first = log.lines().next().unwrap();
    assert!(first.contains(env!("CARGO_PKG_VERSION")), "{first}");
    assert!(first.ends_with(" run warm-up --demo --log-file logs/run.log"));
    assert!(log.ends_with("exiting code=0\n"), "{log}");

    for line in log.lines() {
        let (time, rest) = line.split_once(' ').unwrap();
        assert!(time.parse::<jiff::Timestamp>().is_ok(), "{line}");
        assert!(rest.contains(" stepdeck::"), "{line}");
    }
}

#[test]
fn verbose_writes_to_standard_error_and_leaves_the_result_alone() {
    let project = Project::of_samples();
    let quiet = project.run("list -o json").exits(0);
    assert_eq!(quiet.err, "");

    let verbose = project.run("--verbose list -o json").exits(0);
    assert_eq!(verbose.out, quiet.out);
    assert!(verbose.err.contains("exiting code=0"), "{}", verbose.err);

    let both = project.run("list --verbose --log-file new/folder/list.log");
    assert!(both.exits(0).err.contains("exiting code=0"));
    assert!(
        project
            .read("new/folder/list.log")
            .contains("exiting code=0")
    );
}

#[test]
fn the_player_takes_verbose_only_with_a_log_file() {
    let project = Project::of_samples();
    for line in ["--demo --verbose", "play --demo --verbose"] {
        project.run(line).exits(2).says("Give --log-file FILE");
    }

    let done = project.run("--demo --verbose --log-file player.log");
    let done = done.says("the player needs a terminal");
    assert_eq!(done.err.lines().count(), 1, "{}", done.err);
    assert!(
        project
            .read("player.log")
            .contains("the player needs a terminal")
    );
}

#[test]
fn a_log_file_that_cannot_be_opened_stops_the_command() {
    let project = Project::of_samples();

    let done = project.run("run warm-up --demo --log-file scenarios -o json");
    let done = done
        .exits(3)
        .says("the log file scenarios cannot be opened");
    assert!(done.json()["error"].is_string());
    project.run("report").exits(2).says("there is no run");
}

#[test]
fn control_characters_reach_the_log_as_symbols() {
    let project = Project::of_samples();
    project
        .run("run 'a\x1b[2J\nb' --demo --log-file run.log")
        .exits(2);

    let log = project.read("run.log");
    assert!(log.contains("a␛[2J b"), "{log}");
    assert!(!log.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn a_password_in_a_url_is_not_logged_with_the_command_line() {
    let project = Project::of_samples();
    for flag in [
        "--gateway http://ada:hunter2@127.0.0.1:0/",
        "--gateway=http://127.0.0.1:0/?token=hunter2",
        "--url=http://ada:hunter2@127.0.0.1:0/",
    ] {
        let done = project.run(&format!("run warm-up --dry-run --verbose {flag}"));
        let done = done.exits(2).says("***");
        assert!(!done.err.contains("hunter2"), "{}", done.err);
    }
}
