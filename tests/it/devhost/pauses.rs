//! Someone pauses the host during a run, and resumes it before the run ends.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::{Value, json};

use super::{run_on, write_counter};
use crate::mock::Mock;
use crate::proxy::{STATUS, ask, proxy};
use crate::support::{Project, request, until};

const SLICE: &str = "POST /api/control/advance?seconds=1.0";
const HOP: &str = "POST /api/control/step";

/// A scenario `count` that passes only if ticks are lost during `step`.
fn project_that_needs_lost_ticks(step: &Value) -> Project {
    let project = Project::of_samples();
    write_counter(&project, &json!({}));

    let check = json!({"expect": {"property": "Counter.Count", "below": 3}});
    let steps = json!([step, {"advance": {"seconds": 2}}, check]);
    project.scenario("count", json!({"topology": "counting", "steps": steps}));
    project
}

/// Pauses the host at the first request that begins with `trigger`, and resumes it once a status
/// has shown that. With `is_slow` the trigger is answered only then, so the pause lies within it.
fn pausing(host: u16, trigger: &'static str, is_slow: bool) -> Mock {
    let has_paused = AtomicBool::new(false);
    let has_resumed = AtomicBool::new(false);

    proxy(host, move |asked| {
        if asked.line.starts_with(trigger) && !has_paused.swap(true, SeqCst) {
            request(host, "POST /api/control/pause");
            let reply = ask(host, asked);
            if is_slow {
                until("a status request", || has_resumed.load(SeqCst));
            }
            return Some(reply);
        }
        if asked.line != STATUS {
            return None;
        }

        let reply = ask(host, asked);
        if reply.1.contains(r#""paused":true"#) {
            request(host, "POST /api/control/resume");
            has_resumed.store(true, SeqCst);
        }
        Some(reply)
    })
}

#[test]
fn a_pause_around_or_within_a_slice_or_a_hop_cancels_the_run() {
    let advance = json!({"advance": {"seconds": 1}});
    let settle = json!({"settle": {"until": ["Counter.Throws"]}});

    for (step, trigger) in [(advance, SLICE), (settle, HOP)] {
        let project = project_that_needs_lost_ticks(&step);
        let host = project.host("");
        run_on(&project, host.port, "count").exits(1);

        for is_slow in [false, true] {
            let proxy = pausing(host.port, trigger, is_slow);
            run_on(&project, proxy.port, "count")
                .exits(3)
                .says("someone else paused the host");
        }
    }
}

#[test]
fn a_pause_on_a_real_clock_cancels_the_run() {
    let project = Project::of_samples();
    let steps = json!([{"set": "Thermostat.Mode", "value": "Off"}, {"advance": {"seconds": 0.1}}]);
    project.scenario("wait", json!({"steps": steps}));
    let host = project.host("--real-clock");

    let proxy = pausing(host.port, "POST /api/dale/property", false);

    run_on(&project, proxy.port, "wait")
        .exits(3)
        .says("someone else paused the host");
}

#[test]
fn the_demo_host_loses_ticks_while_it_is_paused() {
    let project = Project::empty();
    write_counter(&project, &json!({}));
    let host = project.host("");

    for action in ["pause", "advance?seconds=5", "resume", "advance?seconds=2"] {
        host.request(&format!("POST /api/control/{action}"));
    }

    assert!(host.request(STATUS).contains("00:00:07"));
    let count = host.request("GET /api/state/Counter/Counter.Count");
    assert!(count.contains(r#""value":2.0"#), "{count}");
}
