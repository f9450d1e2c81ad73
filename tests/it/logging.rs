//! `--log-file` and `--verbose`.

use serde_json::json;

use crate::support::{Done, Project};

const SECRET: &str = "hunter2";

/// The lines of a log that are events with this message.
fn events<'a>(log: &'a str, message: &str) -> Vec<&'a str> {
    let message = format!(": {message} ");
    log.lines().filter(|line| line.contains(&message)).collect()
}

#[test]
fn a_runs_log_has_requests_replies_and_hub_records_and_no_write_only_value() {
    for engine in ["player", "host"] {
        let project = Project::of_samples();
        let steps = json!([
            {"set": "Shaver.TariffKey", "value": SECRET},
            {"advance": {"seconds": 1}},
        ]);
        project.scenario("key", json!({"topology": "site", "steps": steps}));

        let line = format!("run key --demo --engine {engine} --log-file run.log");
        project.run(&line).exits(0);

        let log = project.read("run.log");
        assert!(!log.contains(SECRET), "{log}");
        assert!(!events(&log, "request").is_empty(), "{log}");
        assert!(!events(&log, "reply").is_empty(), "{log}");

        // The host's own runner makes the write itself, and is followed without the hub.
        if engine == "player" {
            assert!(!events(&log, "hub record").is_empty(), "{log}");
            let requests = events(&log, "request");
            assert!(
                requests.iter().any(|line| line.contains("TariffKey")),
                "{log}"
            );
        }
    }
}

#[test]
fn the_gateways_credentials_are_not_logged() {
    /// `ada:hunter2` in Base64, as it goes into the `Authorization` header.
    const ENCODED_LOGIN: &str = "YWRhOmh1bnRlcjI";

    let project = Project::of_samples();
    let host = project.host("");
    let gateway = format!("http://127.0.0.1:{}/system/webdev/demo", host.port);

    let mut command = project.command(&format!(
        "run PMP-101-START-001 --gateway {gateway} --log-file run.log"
    ));
    command
        .env("STEPDECK_GATEWAY_USER", "ada")
        .env("STEPDECK_GATEWAY_PASSWORD", SECRET)
        .env("STEPDECK_GATEWAY_HEADER", format!("X-Api-Key: {SECRET}"));
    Done::of(command.spawn().unwrap()).exits(0);

    let log = project.read("run.log");
    assert!(!events(&log, "request").is_empty(), "{log}");
    assert!(!events(&log, "reply").is_empty(), "{log}");
    assert!(!log.contains(SECRET), "{log}");
    assert!(!log.contains(ENCODED_LOGIN), "{log}");
}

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
