//! Hosts that are broken for the whole of a run.

use std::io::Write;

use crate::mock::{Mock, answer};
use crate::proxy::{forward, proxy, relay_up_to};
use crate::support::{Done, Project};

fn run_against(project: &Project, host: &Mock) -> Done {
    project.run(&format!("run warm-up --port {}", host.port))
}

#[test]
fn a_reply_past_the_limits_is_refused_by_name() {
    let project = Project::of_samples();

    let endless = Mock::start(|_, _, mut stream| {
        let _ = stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n");
        while stream.write_all(&[b' '; 1 << 16]).is_ok() {}
    });
    run_against(&project, &endless)
        .exits(3)
        .says("limit of 64 MiB");

    let nested_lists = "[".repeat(70) + &"]".repeat(70);
    let deep = Mock::start(move |_, _, stream| answer(stream, 200, &nested_lists));
    run_against(&project, &deep)
        .exits(3)
        .says("limit of 64 levels");
}

/// A host whose blocks never go idle answers an advance with an empty 500.
fn restless(host: u16) -> Mock {
    proxy(host, |asked| {
        if asked.line.contains("/control/advance") {
            Some((500, String::new()))
        } else {
            None
        }
    })
}

/// A host that cannot put a member's value into JSON closes its hub, and answers a read of that
/// member with an empty 500.
fn unable_to_encode(host: u16, member: &'static str) -> Mock {
    Mock::start(move |_, asked, client| {
        if asked.line.ends_with(member) {
            return answer(client, 500, "");
        }

        // Only the hub's client sends anything after its request, so only the hub is cut off.
        relay_up_to(1, forward(host, asked), client);
    })
}

#[test]
fn blocks_that_never_go_idle_and_a_value_that_closes_the_hub_are_named() {
    let project = Project::of_samples();
    let host = project.host("");

    let restless = restless(host.port);
    run_against(&project, &restless)
        .exits(3)
        .says("the blocks never go idle");

    let unable = unable_to_encode(host.port, "Thermostat.EnergyUsedKwh");
    run_against(&project, &unable)
        .exits(3)
        .says("Thermostat.EnergyUsedKwh is NaN or infinite");
}
