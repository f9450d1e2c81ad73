//! PLC scenarios against a gateway that misbehaves as real ones do.

use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::mock::{Mock, Request, answer, answer_with, stall};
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

/// Runs one outcome against a tag that holds `actual`.
fn judge(actual: Value, comparison: &str, expected: Value) -> Done {
    let outcomes = json!([outcome(TAG, comparison, expected)]);
    let gateway = gateway(actual, |_, stream| Some(stream));
    run(&project(json!([]), json!([]), outcomes), gateway.port, "")
}

#[test]
fn no_check_between_kinds_passes() {
    for (actual, expected, why) in [
        (json!(true), json!(0), "a boolean is not a number"),
        (json!(1), json!(false), "a boolean is not a number"),
        (json!(1), json!("1"), "a text is not a number"),
        (json!("1"), json!(1), "a text is not a number"),
        (json!(null), json!(0), "a null is not a number"),
        (json!(null), json!("on"), "a null is not a text"),
        (json!("true"), json!(true), "a boolean is not a text"),
        (json!([1]), json!(1), "a list is not a number"),
        (json!([1]), json!(["1"]), "a text is not a number"),
    ] {
        for comparison in ["equals", "not_equals"] {
            judge(actual.clone(), comparison, expected.clone())
                .exits(1)
                .says(why);
        }
    }
}

#[test]
fn an_expected_null_asks_whether_there_is_a_value() {
    judge(json!(0), "not_equals", json!(null)).exits(0);
    judge(json!(0), "equals", json!(null)).exits(1);
    judge(json!(null), "equals", json!(null)).exits(0);
    judge(json!(null), "not_equals", json!(null)).exits(1);
}

#[test]
fn a_date_time_reads_back_in_any_spelling() {
    let noon = "2026-03-14T12:00:00+01:00";
    let project = project(json!([{"path": TAG, "value": noon}]), json!([]), json!([]));

    for actual in [json!(1_773_486_000_000_i64), json!("2026-03-14T11:00:00Z")] {
        let gateway = gateway(actual.clone(), |_, stream| Some(stream));
        run(&project, gateway.port, "").exits(0);
        judge(actual.clone(), "not_equals", json!(noon)).exits(1);
        judge(actual, "equals", json!("2026-03-14T12:00:00Z")).exits(1);
    }
}

#[test]
fn a_good_quality_may_be_a_code_or_stand_in_brackets() {
    let project = project(
        json!([]),
        json!([write(1, TAG, json!(1))]),
        json!([outcome(TAG, "equals", json!(1))]),
    );

    for (quality, exit) in [
        (json!(192), 0),
        (json!("192"), 0),
        (json!("[Good]"), 0),
        (json!(0), 3),
        (json!("[Bad_Stale]"), 3),
        (json!("[Good_Provisional]"), 3),
    ] {
        let reply = json!({"value": 1, "quality": quality}).to_string();
        run(&project, answering("tag", 200, reply).port, "").exits(exit);
    }
}

#[test]
fn a_null_tolerance_is_exact_and_a_related_device_needs_no_role() {
    let mut check = outcome(TAG, "within_tolerance", json!(60));
    check["tolerance"] = Value::Null;
    let project = project(json!([]), json!([]), json!([check]));
    let name = format!("testing/scenarios/{ID}.json");
    let related = r#""related_devices": [{"type": "Valve", "udt_path": "y"}], "udt_path""#;
    project.edit(&name, r#""udt_path""#, related);

    for (actual, exit) in [(60.0, 0), (60.01, 1)] {
        let gateway = gateway(json!(actual), |_, stream| Some(stream));
        run(&project, gateway.port, "").exits(exit);
    }

    let schema = project.run("schema --plc").json();
    let file = serde_json::from_str(&project.read(&name)).unwrap();
    assert!(jsonschema::is_valid(&schema, &file));
}

#[test]
fn a_session_in_a_cookie_is_kept_and_appears_nowhere() {
    let gateway = Mock::start(|number, request, stream| {
        if number == 0 {
            let cookie = "Set-Cookie: session=0123456789; HttpOnly";
            answer_with(stream, 200, cookie, r#"{"status": "ok"}"#);
        } else if request.head.contains("cookie: session=0123456789\r\n") {
            let reply = json!({"status": "ok", "echo": request.head});
            answer(stream, 200, &reply.to_string());
        } else {
            answer(stream, 401, "");
        }
    });
    let project = project(json!([]), json!([write(1, TAG, json!(1))]), json!([]));

    run(&project, gateway.port, "-o json")
        .exits(0)
        .says("session=***");
}

#[test]
fn refused_credentials_are_sent_once_whatever_is_left_to_do() {
    let outcomes = json!([
        outcome("A", "equals", json!(1)),
        outcome("B", "equals", json!(1))
    ]);
    let project = project(json!([]), json!([]), outcomes.clone());
    project.write(
        "testing/scenarios/PMP-2-RUN-1.json",
        file("PMP-2-RUN-1", json!([]), json!([]), outcomes),
    );

    for (status, endpoint) in [(401, "webdev"), (403, "webdev"), (401, "tagRead")] {
        for verb in ["run --all", "run --all --repeat 3", "validate"] {
            let gateway = answering(endpoint, status, String::new());
            let url = format!("http://127.0.0.1:{}/system/webdev/p", gateway.port);

            project
                .run(&format!("{verb} --gateway {url}"))
                .exits(3)
                .says("could lock the account");

            let requests = gateway.requests();
            let refused = requests.iter().filter(|r| r.line.contains(endpoint));
            assert_eq!(refused.count(), 1, "{verb}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_player_tries_refused_credentials_again_only_for_a_new_run() {
    let project = project(json!([]), json!([write(1, TAG, json!(1))]), json!([]));
    let gateway = Mock::start(|number, _, stream| {
        let status = if number == 0 { 401 } else { 200 };
        answer(stream, status, r#"{"status": "ok", "value": 1}"#);
    });
    let (_socket, host_port) = crate::support::dead_port();
    let line = format!(
        "play {ID} --port {host_port} --gateway http://127.0.0.1:{}/system/webdev/p",
        gateway.port
    );

    let mut terminal = crate::support::Terminal::open(&project, &line);
    crate::support::until("the first poll", || !gateway.requests().is_empty());
    terminal.sees("401").press("r").sees("Write to the PLC?");
    assert_eq!(gateway.requests().len(), 1);

    terminal.press("y");
    crate::support::until("the write", || writes(&gateway) == 1);
}

#[test]
fn a_redirect_is_told_apart_by_where_it_leads() {
    let project = project(json!([]), json!([]), json!([]));

    for (location, cause) in [
        (
            "/web/login;jsessionid=1?next=x",
            "/web/login, so the site did not take",
        ),
        (
            "https://sso.invalid/start",
            "the login page https://sso.invalid/start",
        ),
        (
            "https://127.0.0.1/system/webdev/p/health",
            "The gateway requires HTTPS",
        ),
    ] {
        let gateway = Mock::start(move |_, _, stream| {
            answer_with(stream, 302, &format!("Location: {location}"), "");
        });
        run(&project, gateway.port, "").exits(3).says(cause);
    }
}

#[test]
fn a_proxy_from_the_environment_is_named_without_its_password() {
    let project = project(json!([]), json!([]), json!([]));
    let proxy = Mock::start(|_, _, stream| answer(stream, 502, "<html>Bad Gateway</html>"));
    let (_socket, dead) = crate::support::dead_port();

    for port in [proxy.port, dead] {
        let mut command = project.command(&format!("run {ID} --gateway http://plant.invalid/p"));
        command.env("HTTP_PROXY", format!("http://me:hunter2@127.0.0.1:{port}"));

        let done = Done::of(command.spawn().unwrap())
            .exits(3)
            .says(&format!("the proxy 127.0.0.1:{port}"))
            .says("add plant.invalid to NO_PROXY");
        assert!(!(done.out + &done.err).contains("hunter2"));
    }
}

#[test]
fn a_bit_that_the_plc_clears_at_once_is_named_as_a_cause() {
    let project = project(json!([{"path": TAG, "value": true}]), json!([]), json!([]));
    let gateway = gateway(json!(false), |_, stream| Some(stream));

    run(&project, gateway.port, "--verify-timeout 0.1")
        .exits(3)
        .says("handshake");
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

/// Starts an HTTPS gateway that wants a password and a header. Gives its port.
fn https_gateway(certificate: &rcgen::Certificate, key: &rcgen::KeyPair) -> u16 {
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(key.serialize_der());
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
            .with_single_cert(vec![certificate.der().clone()], key.into())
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
    port
}

#[test]
fn a_self_signed_authority_is_trusted_as_the_server_only_if_it_is_the_very_one() {
    // As `openssl req -x509` makes it: marked as an authority, and with no alternative names.
    let mut params = rcgen::CertificateParams::default();
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let [key, other_key] = [(); 2].map(|()| rcgen::KeyPair::generate().unwrap());
    let certificate = params.self_signed(&key).unwrap();
    let issuer = rcgen::Issuer::from_params(&params, &key);
    let signed_for = |name: &str| {
        let params = rcgen::CertificateParams::new([name.to_owned()]).unwrap();
        params.signed_by(&other_key, &issuer).unwrap()
    };

    let project = project(json!([]), json!([]), json!([]));
    project.write("ca.pem", certificate.pem());

    // The gateway's refusal of the missing password shows that the handshake succeeded.
    for (served, key, words) in [
        (certificate, &key, "HTTP 401"),
        (signed_for("127.0.0.1"), &other_key, "HTTP 401"),
        (signed_for("other.invalid"), &other_key, "not trusted"),
        (
            params.self_signed(&other_key).unwrap(),
            &other_key,
            "not trusted",
        ),
    ] {
        let port = https_gateway(&served, key);
        project
            .run(&format!(
                "run {ID} --gateway https://127.0.0.1:{port}/p --gateway-ca ca.pem"
            ))
            .exits(3)
            .says(words);
    }
}

#[test]
fn https_takes_a_private_authority_and_credentials_that_appear_nowhere() {
    let certified = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    let port = https_gateway(&certified.cert, &certified.signing_key);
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
