use std::process::Child;

use serde_json::json;

use crate::mock::{Mock, answer};
use crate::support::{Done, Project, Server, dead_port, until};

const DALE: [&str; 4] = ["battery-reserve", "door-interlock", "grid-limit", "warm-up"];

fn ids(done: &Done) -> Vec<String> {
    done.json()["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| run["scenarioId"].as_str().unwrap().to_owned())
        .collect()
}

/// Starts a run that waits for ten minutes, on a real clock, and returns once it is under way.
fn long_run(project: &Project, host: &Server, flags: &str) -> Child {
    project.scenario(
        "long",
        json!({"steps": [{"set": "Thermostat.Mode", "value": "Off"}, {"advance": {"seconds": 600}}]}),
    );
    let child = project
        .command(&format!("run long -o json --port {} {flags}", host.port))
        .spawn()
        .unwrap();
    until("the advance", || {
        project
            .files(".stepdeck/runs/long")
            .iter()
            .any(|file| project.read(file).contains(r#"{"started":{"step":1"#))
    });
    child
}

#[test]
fn every_sample_passes_in_an_empty_folder() {
    let done = Project::empty().run("--demo run --all -o json").exits(0);
    assert_eq!(
        done.json()["summary"],
        json!({"total": 7, "succeeded": 7, "failed": 0, "canceled": 0, "skipped": 0})
    );
}

#[test]
fn a_failure_shows_labels_actual_values_and_the_place() {
    let project = Project::of_samples();
    project.edit(
        "scenarios/warm-up.scenario.json",
        "\"above\": 20",
        "\"above\": 21",
    );
    let done = project.run("scenario run warm-up --demo").exits(1);
    done.says("The heater starts")
        .says("was Heating")
        .says("but was 20.1 °C")
        .says("warm-up.scenario.json:16")
        .says("demo host");
}

#[test]
fn bad_input_and_a_missing_host_each_have_a_cause_an_exit_code_and_a_record() {
    let (project, (_held, dead)) = (Project::of_samples(), dead_port());
    let other = Mock::start(|_, _, stream| answer(stream, 200, "<html>a printer</html>"));
    project.write("scenarios/broken.scenario.json", "{\"version\": 1,}");
    project
        .run(&format!("run warm-upp --port {dead} -o json"))
        .exits(2)
        .says("did you mean 'warm-up'?")
        .json();
    project
        .run(&format!("run broken --port {dead}"))
        .exits(1)
        .says("broken.scenario.json:1:14")
        .says("remove this comma");
    project
        .run(&format!("run warm-up --port {dead}"))
        .exits(3)
        .says("dale dev --headless --stepped");
    project
        .run(&format!("run warm-up --port {}", other.port))
        .exits(3)
        .says("is not a DevHost");
    project
        .run(&format!("run --port {dead}"))
        .exits(2)
        .says("--all");
    project
        .run(&format!(
            "run warm-up --url http://me:secret@127.0.0.1:{dead}"
        ))
        .exits(2)
        .says("must not hold credentials");
    assert_eq!(
        ["broken", "warm-up"].map(|id| project.files(&format!(".stepdeck/runs/{id}")).len()),
        [1, 2]
    );
}

#[test]
fn a_host_that_dies_mid_run_leaves_a_canceled_record_of_what_did_happen() {
    let project = Project::of_samples();
    let host = project.host("--real-clock");
    let running = long_run(&project, &host, "");
    drop(host);
    Done::of(running).exits(3).says("lost the DevHost");
    let stored = project.run("report long --format json").json();
    assert_eq!(
        (
            &stored["status"],
            &stored["steps"][0]["status"],
            &stored["headline"]
        ),
        (&json!("canceled"), &json!("ok"), &json!("incomplete"))
    );
}

#[cfg(unix)]
#[test]
fn an_interruption_and_a_timeout_still_write_the_record_and_the_reports() {
    let project = Project::of_samples();
    let host = project.host("--real-clock");
    let running = long_run(&project, &host, "--junit out/junit.xml");
    crate::support::signal(running.id(), "INT");
    assert_eq!(
        Done::of(running).exits(130).json()["error"],
        "the run was interrupted"
    );
    assert!(project.read("out/junit.xml").contains("<error"));
    project
        .run(&format!("run long --timeout 0.2 --port {}", host.port))
        .exits(3)
        .says("timed out after 0.2 s");
}

#[test]
fn a_second_stepdeck_is_told_who_has_the_host_and_can_take_it_over() {
    let project = Project::of_samples();
    let host = project.host("--real-clock");
    project.scenario(
        "short",
        json!({"steps": [{"expect": {"property": "Thermostat.Mode", "equals": "Auto"}}]}),
    );
    let first = long_run(&project, &host, "");
    project
        .run(&format!("run short --port {}", host.port))
        .exits(3)
        .says(&format!("(pid {}) is running long", first.id()));
    project
        .run(&format!("run short --restart --port {}", host.port))
        .exits(0);
    Done::of(first).exits(3).says("over with --restart");
}

#[test]
fn the_lock_dies_with_its_process() {
    let project = Project::of_samples();
    let host = project.host("--real-clock");
    project.scenario("short", json!({}));
    let mut first = long_run(&project, &host, "");
    first.kill().and_then(|()| first.wait()).unwrap();
    project
        .run(&format!("run short --port {}", host.port))
        .exits(0);
    project.run("report long").says("long: incomplete");
}

#[test]
fn a_paused_host_is_left_alone_unless_it_is_taken_over() {
    let project = Project::of_samples();
    let host = project.host("");
    host.request("POST /api/control/pause");
    project
        .run(&format!("run warm-up --port {}", host.port))
        .exits(3)
        .says("is paused");
    project
        .run(&format!(
            "run warm-up --restart --engine host --port {}",
            host.port
        ))
        .exits(0)
        .says("own runner");
}

#[test]
fn a_suite_is_selected_by_spec_and_failure_and_can_fail_fast() {
    let project = Project::of_samples();
    let host = project.host("");
    let run = |flags: &str| project.run(&format!("run {flags} -o json --port {}", host.port));
    assert_eq!(
        ids(&run("--spec HEAT-3 --spec SITE-5").exits(0)),
        ["battery-reserve", "warm-up"]
    );
    run("--tag pump").exits(2).says("2 PLC scenarios left out");
    project.edit("topologies/site.topology.json", "30", "50");
    assert_eq!(
        ids(&run("--all").exits(1).says("3 PLC scenarios left out")),
        DALE
    );
    assert_eq!(
        ids(&run("--failed").exits(1)),
        ["door-interlock", "grid-limit"]
    );
    assert_eq!(
        run("--all --fail-fast").exits(1).json()["summary"]["skipped"],
        2
    );
}

#[test]
fn a_suite_spreads_over_the_hosts_that_are_there() {
    let (project, (_held, dead)) = (Project::of_samples(), dead_port());
    let hosts = [(); 2].map(|()| project.host("--recycle-ms 200"));
    let done = project.run(&format!(
        "run --all -o json --port {dead} --port {} --port {}",
        hosts[0].port, hosts[1].port
    ));
    assert_eq!(ids(&done.exits(0).says("going on without one host")), DALE);
    let report = project.run("report --all").out;
    assert!(
        hosts
            .iter()
            .all(|host| report.contains(&format!("127.0.0.1:{},", host.port)))
    );
}

#[test]
fn shards_cover_each_scenario_once_and_their_runs_gather_into_one_report() {
    let (gathering, mut covered) = (Project::empty(), Vec::new());
    for shard in 1..=3 {
        let job = Project::of_samples();
        let host = job.host("");
        let ran = ids(&job
            .run(&format!(
                "run --all --shard {shard}/3 -o json --port {}",
                host.port
            ))
            .exits(0));
        for file in ran
            .iter()
            .flat_map(|id| job.files(&format!(".stepdeck/runs/{id}")))
        {
            gathering.write(
                format!("gathered/{shard}/{}", file.file_name().unwrap().display()),
                job.read(&file),
            );
        }
        covered.extend(ran);
    }
    covered.sort();
    assert_eq!(covered, DALE);
    assert_eq!(
        ids(&gathering
            .run("report --all gathered --format json")
            .exits(0)),
        DALE
    );
}

#[test]
fn repeating_finds_where_runs_first_differ() {
    let project = Project::of_samples();
    project.scenario("drift", json!({"steps": [{"advance": {"seconds": 1}}]}));
    project
        .run("run drift --demo --repeat 3")
        .exits(0)
        .says("no scenario's runs differed");
    let done = project
        .run("run drift --demo --repeat 2 --in-place")
        .exits(0);
    done.says("flaky: drift")
        .says("Thermostat.CurrentTemperature at 0 s: 19.0 °C → 19.1 °C");
}

#[test]
fn flags_outrank_variables_which_outrank_the_project_and_then_the_user() {
    let (project, ports) = (Project::of_samples(), [(); 4].map(|()| dead_port()));
    let [user, own, variable, flag] = ports.each_ref().map(|(_, port)| *port);
    let tries = |flags: &str, variable: Option<u16>| {
        let mut command = project.command(&format!("run warm-up {flags}"));
        Done::of(
            command
                .envs(variable.map(|port| ("STEPDECK_URL", format!("http://127.0.0.1:{port}"))))
                .spawn()
                .unwrap(),
        )
    };
    project.write(
        "../home/.config/stepdeck/stepdeck.toml",
        format!("port = {user}"),
    );
    if cfg!(unix) {
        tries("", None).says(&format!(":{user}"));
    }
    project.write("stepdeck.toml", format!("\u{feff}port = {own}\r\n"));
    tries("", None).says(&format!(":{own}"));
    tries("", Some(variable)).says(&format!(":{variable}"));
    tries(&format!("--port {flag}"), Some(variable)).says(&format!(":{flag}"));
    project.write("stepdeck.toml", "\nprot = 1");
    project
        .run("list")
        .exits(2)
        .says("line 2")
        .says("expected one of `dir`, `port`");
}

#[test]
fn list_and_diff_read_the_runs() {
    let project = Project::of_samples();
    project.run("run grid-limit --demo").exits(0);
    project.edit("topologies/site.topology.json", "30", "50");
    project.run("run grid-limit --demo").exits(1);
    let listed = &project.run("-o json scenario list").json()["scenarios"][5];
    assert_eq!(
        (&listed["lastRun"]["status"], &listed["review"]),
        (&json!("failed"), &json!("not judged"))
    );
    assert_eq!(
        project.run("diff grid-limit -o json").exits(0).json()["members"][0]["path"],
        "Cooling.StartAbove"
    );
    project.run("play").exits(2).says("stepdeck run");
}

#[test]
fn one_port_can_serve_a_suite_as_devhost_and_as_gateway() {
    let project = Project::of_samples();
    let host = project.host("");
    let hosts = format!(
        "--port {0} --gateway http://127.0.0.1:{0}/system/webdev",
        host.port
    );
    project
        .run(&format!("run warm-up PMP-101-STOP-002 grid-limit {hosts}"))
        .exits(0)
        .says("3 passed");
}
