use serde_json::{Value, json};

use crate::support::{Done, Project};

const FILE: &str = "scenarios/grid-limit.scenario.json";

fn gate(project: &Project) -> Done {
    project.run("run grid-limit --demo --require-verdicts")
}

fn judged() -> Project {
    let project = Project::of_samples();
    gate(&project).exits(4).says("item 1 is not judged");
    project.run("judge grid-limit 1 pass --by first").exits(0);
    project
}

#[test]
fn a_verdict_stands_until_its_evidence_changes() {
    let project = judged();
    gate(&project).exits(0).says("verified");
    let mut file: Value = serde_json::from_str(
        &project
            .read(FILE)
            .replace("\"value\": 80", "\"value\": 80.0"),
    )
    .unwrap();
    (file["title"], file["steps"][0]["label"]) = (json!("Retitled"), json!("Relabelled"));
    file["watch"].as_array_mut().unwrap().reverse();
    project.write(FILE, file.to_string());
    gate(&project).exits(0);

    project.edit(FILE, "\"seconds\":60", "\"seconds\":50");
    gate(&project)
        .exits(4)
        .says("item 1 is stale")
        .says("was: advance 60 s")
        .says("now: advance 50 s");
    project.run("judge grid-limit 1 pass --by first").exits(0);
    gate(&project).exits(0);

    project.edit(
        "topologies/site.topology.json",
        "\"name\": \"Battery\"",
        "\"name\": \"Battery\", \"instantiationParameters\": {\"StateOfCharge\": 70}",
    );
    gate(&project)
        .exits(4)
        .says("Battery.StateOfCharge went to 80 % at 0 s, and now goes to 70 % at 0 s");
    project.run("run grid-limit --demo").exits(0);
    assert_eq!(project.files("reviews/grid-limit").len(), 2);
}

#[test]
fn only_the_members_that_a_verdict_names_are_its_evidence() {
    let project = judged();
    project.edit("topologies/site.topology.json", "30", "31");
    gate(&project).exits(0);
    project
        .run("judge grid-limit 1 pass --by first --pin Battery.CellTemperature")
        .exits(0);
    project.edit("topologies/site.topology.json", "31", "30");
    gate(&project)
        .exits(4)
        .says("Battery.CellTemperature went to");
}

#[test]
fn a_fail_blocks_even_stale_or_reworded_until_it_is_replaced_or_overridden() {
    let project = judged();
    project
        .run("judge grid-limit 1 fail --by second")
        .exits(2)
        .says("needs a note");
    project
        .run("judge grid-limit 1 fail --by second --note hunts")
        .exits(0)
        .says("rejected");
    project.edit(FILE, "does not hunt", "never hunts");
    project.edit(FILE, "\"seconds\": 60", "\"seconds\": 50");
    gate(&project).exits(4).says("item 1 is rejected");
    project
        .run("judge grid-limit 1 pass --by first")
        .says("rejected");
    project
        .run("judge grid-limit 1 pass --by first --override secnd --note mended")
        .exits(2)
        .says("did you mean 'second'?");
    project
        .run("judge grid-limit 1 pass --by first --override second --note mended")
        .says("accepted");
    project
        .run("judge grid-limit 1 fail --by second --note still")
        .says("rejected");
    project
        .run("judge grid-limit 1 unsure --by second --note maybe")
        .says("accepted");
    project
        .run("judge grid-limit 1 unsure --by first --note maybe")
        .says("not judged");
}

#[test]
fn a_verdict_on_an_unrepeatable_run_stands_for_that_run_alone() {
    let project = Project::of_samples();
    project.run("run grid-limit --demo --engine host").exits(0);
    project.run("report grid-limit --require-verdicts").exits(4);
    project
        .run("judge grid-limit 1 n/a --by first --note elsewhere")
        .says("this run alone");
    project.run("report grid-limit --require-verdicts").exits(0);
    gate(&project).exits(4).says("the host's own runner");
}

#[test]
fn a_verdict_on_a_demo_host_never_counts_for_a_real_one() {
    let project = judged();
    let run = project.read(&project.files(".stepdeck/runs/grid-limit")[0]);
    project.write("real.jsonl", run.replace("\"demo\":true", "\"demo\":false"));
    project
        .run("report real.jsonl --require-verdicts")
        .exits(4)
        .says("not judged");
}

#[test]
fn reviewers_at_the_same_moment_lose_nothing() {
    let project = judged();
    let reviewers = (0..8).map(|n| {
        project
            .command(&format!("judge grid-limit 1 pass --by reviewer-{n}"))
            .spawn()
            .unwrap()
    });
    reviewers
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|reviewer| _ = Done::of(reviewer).exits(0));
    assert_eq!(
        project.run("report --format json").json()["judge"][0]["review"]["verdicts"]
            .as_array()
            .unwrap()
            .len(),
        9
    );
}

#[test]
fn two_branches_of_verdicts_merge_with_no_conflict() {
    let project = judged();
    let git = |line: &str| {
        let mut git = std::process::Command::new("git");
        git.args(line.split(' '))
            .current_dir(&project.root)
            .env_clear()
            .envs(project.environment())
            .output()
            .map(|done| done.status.success())
    };
    // A machine with only Rust has no git to merge with.
    let Ok(true) = git("init -b main") else {
        return;
    };
    let all = |lines: &[&str]| {
        lines
            .iter()
            .for_each(|line| assert!(git(line).unwrap(), "git {line}"))
    };
    all(&[
        "config user.name git-user",
        "config user.email git-user@example.org",
        "add .",
        "commit -m first",
        "checkout -b other",
    ]);
    project
        .run("judge grid-limit 1 fail --note hunts")
        .exits(0)
        .says("by git-user");
    all(&["add .", "commit -m second", "checkout main"]);
    project.run("judge grid-limit 1 pass --by third").exits(0);
    all(&[
        "add .",
        "commit -m third",
        "merge other --no-edit",
        "check-ignore .stepdeck/runs",
    ]);
    gate(&project)
        .exits(4)
        .says("fail by git-user")
        .says("pass by third");
    project.run("report").says("Git commit: ");
}
