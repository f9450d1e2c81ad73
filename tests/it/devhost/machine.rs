//! What a run needs of the machine that it is on: its locks, and git.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Child;

use super::DEFAULT_TOPOLOGY;
use crate::proxy::proxy;
use crate::support::{Done, Project, signal, until};

/// A git that says that it was called, and then hangs for as long as the project exists.
const HANGING_GIT: &str = r#"touch called; while [ -e "$0" ]; do sleep 0.1; done"#;

/// Starts stepdeck with a shell script in the place of git.
fn start_with_git(project: &Project, script: &str, line: &str) -> Child {
    let folder = project.root.join("bin");
    project.write("bin/git", format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(folder.join("git"), fs::Permissions::from_mode(0o755)).unwrap();

    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    project.command(line).env("PATH", path).spawn().unwrap()
}

fn run_with_git(project: &Project, script: &str, line: &str) -> Done {
    Done::of(start_with_git(project, script, line))
}

#[test]
fn a_gateway_whose_lock_cannot_be_taken_is_not_contacted() {
    let project = Project::of_samples();
    let host = project.host("");
    let gateway = proxy(host.port, |_| None);
    let lock = format!("/tmp/stepdeck-gateway-{}.lock", gateway.port);
    let _ = fs::remove_file(&lock);
    fs::create_dir(&lock).unwrap();

    let done = project.run(&format!(
        "run PMP-101-START-001 --gateway http://127.0.0.1:{}/system/webdev/demo",
        gateway.port
    ));
    fs::remove_dir(&lock).unwrap();

    done.exits(3).says("cannot be taken").says(&lock);
    assert!(gateway.requests().is_empty());
}

#[test]
fn a_git_that_hangs_escapes_neither_the_timeout_nor_an_interruption() {
    let project = Project::of_samples();

    let waiting = start_with_git(&project, HANGING_GIT, "run warm-up --demo");
    until("git", || project.root.join("called").exists());
    signal(waiting.id(), "INT");
    Done::of(waiting).exits(130);

    run_with_git(&project, HANGING_GIT, "run warm-up --demo --timeout 0.5")
        .exits(3)
        .says("timed out after 0.5 s")
        .says("git did not answer");
}

#[test]
fn a_run_goes_on_without_a_git_that_hangs() {
    run_with_git(&Project::of_samples(), HANGING_GIT, "run warm-up --demo")
        .exits(0)
        .says("git did not answer");
}

#[test]
fn dubious_ownership_is_named_as_the_reason_for_a_missing_commit() {
    let git = "echo \"fatal: detected dubious ownership in repository at '/x'\" >&2; exit 128";

    run_with_git(&Project::of_samples(), git, "run warm-up --demo")
        .exits(0)
        .says("commit is not known")
        .says("dubious ownership");
}

#[test]
fn a_deleted_topology_file_is_known_from_git_alone() {
    let project = Project::of_samples();
    let host = project.host("");
    fs::remove_file(project.root.join(DEFAULT_TOPOLOGY)).unwrap();

    let git =
        format!(r#"[ "$*" = "ls-tree --name-only HEAD -- {DEFAULT_TOPOLOGY}" ] && echo "$5""#);
    run_with_git(&project, &git, &format!("run warm-up --port {}", host.port))
        .exits(1)
        .says("'default' is gone");
}
