//! When a host cannot be used, the message names the cause.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use serde_json::json;

use super::run_on;
use crate::mock::{Mock, answer};
use crate::proxy::proxy;
use crate::support::{Done, Project};

#[test]
fn a_block_that_could_not_be_created_is_named_after_the_recycle_and_to_later_runs() {
    const CAUSE: &str = "Failed to create actor for Room: the type is abstract";
    let project = Project::of_samples();
    let host = project.host("");

    let has_recycled = AtomicBool::new(false);
    let broken = proxy(host.port, move |asked| {
        let is_broken = has_recycled.fetch_or(asked.line.ends_with("/reset"), SeqCst);
        if is_broken && asked.line == "GET /api/configuration" {
            Some((500, String::new()))
        } else if is_broken && asked.line.starts_with("GET /api/logs") {
            let log = json!([{"level": "Error", "message": CAUSE}]);
            Some((200, log.to_string()))
        } else {
            None
        }
    });

    for _ in 0..2 {
        run_on(&project, broken.port, "warm-up")
            .exits(3)
            .says(CAUSE)
            .says("restart the host's process");
    }
}

#[test]
fn a_redirect_is_named_and_not_followed() {
    let project = Project::of_samples();
    let login = Mock::start(|_, _, stream| answer(stream, 302, ""));

    run_on(&project, login.port, "warm-up")
        .exits(3)
        .says("answered with a redirect");

    assert_eq!(login.requests().len(), 1);
}

#[test]
fn a_proxy_from_the_environment_is_bypassed() {
    let project = Project::of_samples();
    let host = project.host("");
    let web_proxy = Mock::start(|_, _, stream| answer(stream, 502, ""));

    let mut command = project.command(&format!("run warm-up --port {}", host.port));
    for name in ["http_proxy", "HTTP_PROXY", "ALL_PROXY"] {
        command.env(name, format!("http://127.0.0.1:{}", web_proxy.port));
    }
    Done::of(command.spawn().unwrap()).exits(0);

    assert!(web_proxy.requests().is_empty());
}
