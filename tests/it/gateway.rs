//! PLC scenarios against a gateway that misbehaves as real ones do.

use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::mock::{Mock, Request, answer, stall};
use crate::support::{Done, Project};

const ID: &str = "PMP-1-RUN-1";
const TAG: &str = "[default]Süd (2)/温度 A+B/It's: on";

pub fn file(id: &str, initial: Value, sequence: Value, outcomes: Value) -> String {
    let (identity, device) = (
        json!({"id": id, "version": "1.0.0", "description": "a test"}),
        json!({"type": "Pump", "udt_path": "x"}),
    );
    format!(
        "{:#}",
        json!({"identity": identity, "device": device, "initial_state": initial, "sequence": sequence, "expected_outcomes": outcomes})
    )
}

pub fn outcome(path: &str, comparison: &str, expected: Value) -> Value {
    json!({"path": path, "comparison": comparison, "expected": expected, "description": ""})
}

pub fn write(step: u32, path: &str, value: Value) -> Value {
    json!({"step": step, "action": "write", "path": path, "value": value, "description": ""})
}

pub fn project(initial: Value, sequence: Value, outcomes: Value) -> Project {
    let project = Project::empty();
    project.write(
        format!("testing/scenarios/{ID}.json"),
        file(ID, initial, sequence, outcomes),
    );
    project
}

pub fn run(project: &Project, port: u16, flags: &str) -> Done {
    project.run(&format!(
        "run {ID} --gateway http://127.0.0.1:{port}/system/webdev/p {flags}"
    ))
}

/// A gateway with a site's own terse handlers, where `odd` does not answer first.
fn gateway(
    value: Value,
    odd: impl Fn(&Request, TcpStream) -> Option<TcpStream> + Send + Sync + 'static,
) -> Mock {
    Mock::start(move |_, request, stream| {
        let reply = if request.line.contains("tagRead") {
            json!({"value": value})
        } else {
            json!({"status": "ok"})
        };
        odd(request, stream)
            .into_iter()
            .for_each(|stream| answer(stream, 200, &reply.to_string()));
    })
}

fn answering(endpoint: &'static str, status: u16, body: String) -> Mock {
    gateway(json!(1), move |request, stream| {
        if !request.line.contains(endpoint) {
            return Some(stream);
        }
        answer(stream, status, &body);
        None
    })
}

fn writes(gateway: &Mock) -> usize {
    gateway
        .requests()
        .iter()
        .filter(|request| request.line.starts_with("POST"))
        .count()
}

#[test]
fn the_result_has_the_stated_shape_and_place_and_is_never_overwritten() {
    let assert = json!({"step": 1, "action": "assert", "path": TAG, "value": 60.1, "description": "", "delay_ms": 1});
    let outcomes = json!([
        outcome(TAG, "less_than", json!(60.1)),
        outcome(TAG, "equals", json!(60.1)),
        outcome(TAG, "greater_than", json!(60))
    ]);
    let project = project(
        json!([]),
        json!([write(2, TAG, json!(60.1)), assert]),
        outcomes,
    );
    let gateway = gateway(json!(60.099_998_474_121_094), |_, stream| Some(stream));
    let result = run(&project, gateway.port, "-o json").exits(1).json();
    run(&project, gateway.port, "")
        .exits(1)
        .says("FAIL, 2 of 3 outcomes met");
    let files = project.files("testing/results");
    let stamp = result["timestamp"]
        .as_str()
        .unwrap()
        .replace([':', '-'], "");
    assert_eq!(
        (files.len(), files[0].file_name().unwrap().to_str().unwrap()),
        (2, &*format!("{ID}_{stamp}.json"))
    );
    assert_eq!(
        serde_json::from_str::<Value>(&project.read(&files[0])).unwrap(),
        result
    );
    assert_eq!(
        (
            &result["result"],
            &result["summary"]["passed"],
            &result["summary"]["failed"]
        ),
        (&json!("FAIL"), &json!(2), &json!(1))
    );
    assert_eq!(
        [0, 1].map(|n| result["sequence_log"][n]["action"].clone()),
        ["assert", "write"]
    );
    let encoded =
        "path=%5Bdefault%5DS%C3%BCd%20%282%29%2F%E6%B8%A9%E5%BA%A6%20A%2BB%2FIt%27s%3A%20on";
    assert_eq!(
        gateway.requests()[1].line,
        format!("GET /system/webdev/p/tagRead?{encoded}")
    );
}

#[test]
fn each_status_code_and_odd_reply_names_the_tag_and_the_cause_and_never_passes() {
    let page = "<html><body>Error</body></html>";
    for (status, body, cause) in [
        (401, page, "STEPDECK_GATEWAY_USER"),
        (402, page, "trial"),
        (403, page, "role"),
        (404, page, "no such project"),
        (405, page, "no such project"),
        (500, page, "blank user source"),
        (501, page, "not enabled"),
        (302, "", "requires HTTPS"),
        (307, "", "requires HTTPS"),
        (200, "", "text above its def"),
        (200, page, "an HTML page"),
        (200, r#"{"ok": false, "value": 1}"#, "reported a failure"),
        (
            200,
            r#"{"success": false, "value": 1}"#,
            "reported a failure",
        ),
        (200, r#"{"error": "boom", "value": 1}"#, "boom"),
        (200, r#"{"result": 1}"#, r#"{"result":1}"#),
    ] {
        for endpoint in ["tagWrite", "tagRead"] {
            let project = project(
                json!([]),
                json!([write(1, TAG, json!(1))]),
                json!([outcome(TAG, "not_equals", json!(2))]),
            );
            let gateway = answering(endpoint, status, body.to_owned());
            run(&project, gateway.port, "")
                .exits(3)
                .says(TAG)
                .says(cause)
                .says("ERROR");
            assert_eq!(writes(&gateway), 1);
        }
    }
}

#[test]
fn no_check_passes_on_a_quality_that_is_not_good() {
    let qualities = [
        "Bad_NotFound(\"no such tag\")",
        "Bad_ReadOnly",
        "Bad_Stale",
        "Error_TypeConversion",
        "Uncertain_LastKnownValue",
    ];
    for quality in qualities
        .into_iter()
        .chain(["Good_Provisional", "Good_WritePending"])
    {
        let project = project(
            json!([]),
            json!([]),
            json!([
                outcome(TAG, "not_equals", json!(2)),
                outcome(TAG, "equals", json!(1))
            ]),
        );
        let gateway = answering(
            "tagRead",
            200,
            json!({"status": "ok", "value": 1, "quality": quality}).to_string(),
        );
        let result = run(&project, gateway.port, "-o json")
            .exits(3)
            .says(TAG)
            .json();
        assert_eq!(
            (
                &result["summary"]["passed"],
                &result["outcomes"][1]["quality"]
            ),
            (&json!(0), &json!(quality))
        );
    }
    for quality in qualities {
        let project = project(
            json!([]),
            json!([write(1, TAG, json!(1))]),
            json!([outcome(TAG, "equals", json!(1))]),
        );
        let gateway = answering(
            "tagWrite",
            200,
            json!({"status": "ok", "quality": quality}).to_string(),
        );
        assert_eq!(
            run(&project, gateway.port, "-o json")
                .exits(3)
                .says("(refused)")
                .json()["outcomes"][0]["result"],
            "SKIPPED"
        );
    }
}

#[test]
fn a_boolean_is_not_a_number() {
    let project = project(
        json!([]),
        json!([]),
        json!([outcome(TAG, "not_equals", json!(0))]),
    );
    run(
        &project,
        gateway(json!(true), |_, stream| Some(stream)).port,
        "",
    )
    .exits(1)
    .says("a boolean is not a number");
}

#[test]
fn nothing_is_written_before_health_answers_well_or_in_a_dry_run() {
    let project = project(json!([{"path": TAG, "value": 1}]), json!([]), json!([]));
    let gateway = answering("health", 200, r#"{"status": "starting"}"#.to_owned());
    run(&project, gateway.port, "--dry-run")
        .exits(0)
        .says(&format!("{TAG} = 1"));
    assert_eq!(gateway.requests().len(), 0);
    run(&project, gateway.port, "")
        .exits(3)
        .says("is not ready")
        .says("No tag was written");
    assert_eq!(writes(&gateway), 0);
}

#[test]
fn a_write_with_no_answer_is_not_sent_again_and_is_the_last_thing_said() {
    let project = project(
        json!([]),
        json!([
            write(1, "A", json!(1)),
            write(2, TAG, json!(2)),
            write(3, "C", json!(3))
        ]),
        json!([]),
    );
    for (is_stalled, cause) in [(true, "timed out"), (false, "the connection broke")] {
        let gateway = gateway(json!(1), move |request, stream| {
            if !request.body.contains(":2") {
                return Some(stream);
            }
            is_stalled.then(|| stall(stream)).and(None)
        });
        let done = run(&project, gateway.port, "--gateway-timeout 2")
            .exits(3)
            .says(cause);
        assert!(
            done.out.ends_with(&format!(
                "  A = 1\n  {TAG} = 2 (no answer: it may have been written)\n"
            )),
            "{}",
            done.out
        );
        assert_eq!(writes(&gateway), 2);
    }
}

#[test]
fn a_slow_tag_group_is_waited_for_and_one_that_never_follows_stops_the_run() {
    let project = project(
        json!({"tags": [{"path": TAG, "value": 1}]}),
        json!([write(1, "B", json!(1))]),
        json!([outcome(TAG, "equals", json!(1))]),
    );
    let slow = |stale_reads: usize| {
        let reads = AtomicUsize::new(0);
        gateway(json!(1), move |request, stream| {
            if !request.line.contains("tagRead")
                || reads.fetch_add(1, Ordering::SeqCst) >= stale_reads
            {
                return Some(stream);
            }
            answer(stream, 200, r#"{"value": 0}"#);
            None
        })
    };
    run(&project, slow(3).port, "--verify-timeout 30").exits(0);
    let never = slow(usize::MAX);
    let result = run(&project, never.port, "--verify-timeout 0.1 -o json")
        .exits(3)
        .says(TAG)
        .json();
    let verification = json!({"status": "FAILED", "details": [{"path": TAG, "expected": 1, "actual": 0, "quality": null}]});
    assert_eq!(
        (&result["initial_state_verification"], writes(&never)),
        (&verification, 1)
    );
}

#[test]
fn two_runs_never_share_a_gateway_and_a_changed_sequence_wants_a_new_version() {
    let project = project(json!([]), json!([write(1, TAG, json!(1))]), json!([]));
    let gateway = gateway(json!(1), |request, stream| {
        if !request.body.contains(":1") {
            return Some(stream);
        }
        stall(stream);
        None
    });
    let line = format!(
        "run {ID} --gateway http://127.0.0.1:{}/system/webdev/p --gateway-timeout 600",
        gateway.port
    );
    let mut first = project.command(&line).spawn().unwrap();
    crate::support::until("the first write", || writes(&gateway) == 1);
    run(&project, gateway.port, "--restart")
        .exits(3)
        .says("is busy");
    first.kill().and_then(|()| first.wait()).unwrap();
    project.edit(
        &format!("testing/scenarios/{ID}.json"),
        "\"value\": 1",
        "\"value\": 2",
    );
    project
        .run("validate")
        .exits(0)
        .says("the version did not rise");
    run(&project, gateway.port, "")
        .exits(0)
        .says("the version did not rise");
}

#[test]
fn https_takes_a_private_authority_and_credentials_that_appear_nowhere() {
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(certified.signing_key.serialize_der());
    #[allow(deprecated, reason = "it is the provider that stepdeck uses")]
    let builder = rustls::ServerConfig::builder_with_provider(Arc::new(
        rustls::crypto::ring::default_provider(),
    ));
    let builder = builder
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let config = Arc::new(
        builder
            .with_single_cert(vec![certified.cert.der().clone()], key.into())
            .unwrap(),
    );
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = rustls::StreamOwned::new(
                rustls::ServerConnection::new(Arc::clone(&config)).unwrap(),
                socket,
            );
            let Some(Request { head, .. }) = Request::read(&mut stream) else {
                continue;
            };
            let is_known =
                head.contains("Basic dXNlcjpodW50ZXIy") && head.contains("x-site: sesame");
            answer(
                &mut stream,
                if is_known { 200 } else { 401 },
                &json!({"status": "ok", "value": 1, "echo": head}).to_string(),
            );
        }
    });
    let project = project(
        json!([]),
        json!([write(1, TAG, json!(1))]),
        json!([outcome(TAG, "equals", json!(1))]),
    );
    project.write("ca.pem", certified.cert.pem());
    let line = format!("run {ID} -o json --gateway https://127.0.0.1:{port}/system/webdev/p");
    assert_ne!(project.run(&line).says("--gateway-ca").code, 0);
    project
        .run(&format!("{line} --gateway-ca ca.pem"))
        .exits(3)
        .says("HTTP 401");
    let secrets = [
        ("USER", "user"),
        ("PASSWORD", "hunter2"),
        ("HEADER", "X-Site: sesame"),
    ]
    .map(|(name, value)| (format!("STEPDECK_GATEWAY_{name}"), value));
    let done = Done::of(
        project
            .command(&format!("{line} --gateway-ca ca.pem"))
            .envs(secrets)
            .spawn()
            .unwrap(),
    )
    .exits(0)
    .says("x-site: ***");
    let stored = [
        project.files("testing/results"),
        project.files(&format!("testing/.stepdeck/runs/{ID}")),
    ]
    .concat();
    let everything = stored
        .iter()
        .map(|file| project.read(file))
        .collect::<String>()
        + &done.out
        + &done.err;
    assert!(
        ["hunter2", "sesame", "dXNlcjpodW50ZXIy"]
            .iter()
            .all(|secret| !everything.contains(secret))
    );
}
