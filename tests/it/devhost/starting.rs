//! Blocks that start late or never, and what they wrote before stepdeck connected.

use std::io::{Read, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::{run_on, write_counter};
use crate::mock::Mock;
use crate::proxy::{editing, forward, relay};
use crate::support::Project;

fn stored_run(project: &Project, id: &str) -> String {
    project.read(&project.files(&format!(".stepdeck/runs/{id}"))[0])
}

#[test]
fn blocks_that_are_slow_to_start_are_waited_for() {
    const START: Duration = Duration::from_secs(9);
    let project = Project::of_samples();
    let host = project.host("");
    let port = host.port;

    let slow = Mock::start(move |_, asked, mut client| {
        let mut upstream = forward(port, asked);
        if asked.line == "GET /hub" {
            // The host sends nothing after its upgrade until the client has spoken.
            let mut upgrade = [0; 1024];
            let length = upstream.read(&mut upgrade).unwrap();
            client.write_all(&upgrade[..length]).unwrap();
            std::thread::park_timeout(START);
        }
        relay(upstream, client);
    });

    run_on(&project, slow.port, "warm-up").exits(0);
    assert!(!stored_run(&project, "warm-up").contains("sent no value"));
}

#[test]
fn a_block_that_throws_as_it_starts_is_not_waited_for_and_its_exception_is_recorded() {
    for parameters in [json!({"Cuont": 1}), json!({"Throws": "yes"})] {
        let project = Project::empty();
        write_counter(&project, &parameters);
        let check = json!({"expect": {"property": "Counter.Count", "equals": null}});
        project.scenario("count", json!({"topology": "counting", "steps": [check]}));

        // To wait out the 30 s that blocks are allowed would run into the timeout.
        project.run("run count --demo --timeout 25").exits(0);

        let run = stored_run(&project, "count");
        assert!(run.contains("the host sent no value for Counter."), "{run}");
        assert!(run.contains("[EXCEPTION CAUGHT] Message: InitializeLogicBlock"));
    }
}

#[test]
fn the_demo_counter_throws_on_every_tick_and_goes_on_counting() {
    let project = Project::empty();
    write_counter(&project, &json!({"Throws": true}));
    let check = json!({"expect": {"property": "Counter.Count", "equals": 3}});
    let steps = json!([{"advance": {"seconds": 3}}, check]);
    project.scenario("count", json!({"topology": "counting", "steps": steps}));

    project.run("run count --demo").exits(0);

    let frame = "Counter.Summarize() in /src/demo/Counter.cs:line 42";
    assert_eq!(stored_run(&project, "count").matches(frame).count(), 3);
}

/// Makes the demo's answers those of a newer host, on which every contract can be driven.
fn make_newer(request: &str, json: &mut Value) {
    if request != "GET /api/configuration" {
        return;
    }

    json["contractPairings"] = json!([]);
    for block in json["logicBlocks"].as_array_mut().unwrap() {
        for contract in block["contracts"].as_array_mut().unwrap() {
            contract["annotations"]["scenarioInputFields"] = json!([]);
        }
    }
}

#[test]
fn a_two_way_output_that_was_written_before_we_connected_is_checked_after_our_own_recycle() {
    let project = Project::of_samples();
    for (id, expected) in [("off", false), ("on", true)] {
        let check = json!({"logicBlock": "Cooling", "contract": "FanRelay", "equals": expected});
        let steps = json!([{"serviceProviderExpect": check}]);
        project.scenario(id, json!({"topology": "site", "steps": steps}));
    }
    let host = project.host("");
    let newer = editing(host.port, make_newer);

    run_on(&project, newer.port, "off").exits(0);
    run_on(&project, newer.port, "on").exits(1);
    run_on(&project, newer.port, "off --in-place")
        .exits(3)
        .says("last written or driven");
}
