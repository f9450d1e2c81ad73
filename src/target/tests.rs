//! The trace tells what was said between stepdeck and a host, and holds no secret.

use std::fs::{self, File};
use std::time::Duration;

use axum::Router;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, COOKIE, SET_COOKIE};
use axum::routing::get;
use serde_json::{Value, json};
use tracing::subscriber::NoSubscriber;
use tracing::{Dispatch, Level};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::gateway::{Access, Account, Gateway};
use crate::record::Status;
use crate::session::Job;
use crate::testing::{Lab, block_on, dale, parse};

const SECRET: &str = "hunter2";

/// All that the clients trace on this thread during `work`.
fn trace_of(work: impl FnOnce()) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("trace");
    let writer = tracing_subscriber::fmt::layer().with_writer(File::create(&path).unwrap());
    let clients = Targets::new().with_target("stepdeck::target", Level::TRACE);

    // With a single subscriber in the process, tracing lets the first thread that reaches an event
    // decide for all whether it is wanted. That may be the thread of another test.
    let _second_subscriber = Dispatch::new(NoSubscriber::new());

    let subscriber = tracing_subscriber::registry().with(writer).with(clients);
    tracing::subscriber::with_default(subscriber, work);
    fs::read_to_string(path).unwrap()
}

/// Runs a scenario that writes the secret and reads it back.
fn trace_of_secret_run(lab: &Lab, by_host: bool) -> String {
    let steps = json!([
        {"set": "Shaver.TariffKey", "value": SECRET},
        {"expect": {"property": "Shaver.TariffKey", "notEquals": SECRET}},
    ]);
    let text = dale(json!({"topology": "site", "steps": steps, "watch": ["Shaver.TariffKey"]}));
    lab.write("scenarios/t.scenario.json", &text);

    trace_of(|| {
        let run = lab.run(Job {
            by_host,
            ..lab.job(parse(&text))
        });
        assert!(matches!(run.status(), Status::Succeeded | Status::Failed));
    })
}

#[track_caller]
fn assert_has_line(trace: &str, parts: &[&str]) {
    let has_all_parts = |line: &str| parts.iter().all(|part| line.contains(part));
    assert!(trace.lines().any(has_all_parts), "{parts:?} in {trace}");
}

#[test]
fn a_write_only_value_is_masked_in_writes_and_hub_events() {
    let trace = trace_of_secret_run(&Lab::new(), false);

    assert_has_line(&trace, &["request", "POST", "/TariffKey", "***"]);
    assert_has_line(&trace, &["hub event", "Shaver.TariffKey", "***"]);
    assert_has_line(&trace, &["reply", "200", "elapsed", "virtualTimeUtc"]);
    assert_has_line(&trace, &["the generation changed"]);
    assert!(!trace.contains(SECRET), "{trace}");
}

#[test]
fn a_write_only_value_is_masked_when_it_is_read_on_a_real_clock() {
    let trace = trace_of_secret_run(&Lab::on_real_clock(), false);

    assert_has_line(&trace, &["request", "/api/state/Shaver/", "TariffKey"]);
    assert_has_line(&trace, &["reply", "***"]);
    assert!(!trace.contains(SECRET), "{trace}");
}

#[test]
fn a_write_only_value_does_not_come_back_in_the_report_of_the_hosts_runner() {
    let trace = trace_of_secret_run(&Lab::new(), true);

    assert_has_line(&trace, &["request", "/api/scenarios/t/run"]);
    assert!(!trace.contains(SECRET), "{trace}");
}

/// A gateway whose handler repeats every credential that it knows. Gives its address.
async fn start_talkative_gateway() -> String {
    let handler = async |headers: HeaderMap| {
        let sent = |name| headers.get(name).map(|value| value.to_str().unwrap());
        let echo = json!([sent(AUTHORIZATION), sent(COOKIE), SECRET, "new-session-key"]);
        let body = json!({"value": echo, "quality": "Good", "csrf": "site-token"});
        ([(SET_COOKIE, "session=new-session-key")], axum::Json(body))
    };

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let router = Router::new().route("/tagRead", get(handler));
    tokio::spawn(axum::serve(listener, router).into_future());
    address
}

#[test]
fn no_credential_of_a_gateway_is_traced_even_if_it_repeats_them() {
    let read_twice = async {
        let address = start_talkative_gateway().await;
        let access = Access {
            url: format!("http://{address}").parse().unwrap(),
            is_default: false,
            timeout: Duration::from_secs(30),
            authority: None,
            login: Some(Account {
                user: "ada".to_owned(),
                password: SECRET.to_owned(),
            }),
            header: Some("Cookie: site=own-cookie".to_owned()),
        };

        let gateway = Gateway::new(access).unwrap();
        for _ in 0..2 {
            gateway.read("Pump", &mut Value::Null).await.unwrap();
        }
    };

    let trace = trace_of(|| block_on(read_twice));

    assert_has_line(&trace, &["request", "/tagRead?path=Pump"]);
    assert_has_line(&trace, &["reply", "Good", "Basic ***"]);
    let basic_token = "YWRhOmh1bnRlcjI";
    for secret in [
        SECRET,
        basic_token,
        "new-session-key",
        "own-cookie",
        "site-token",
    ] {
        assert!(!trace.contains(secret), "{secret} in {trace}");
    }
}
