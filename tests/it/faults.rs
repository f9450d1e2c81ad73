//! A proxy between stepdeck and the demo hosts injects one fault, at each request of a run in turn.

use std::collections::HashSet;
use std::io::Write;
use std::net::{Shutdown, TcpStream};
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::mock::{Mock, Request, answer, stall};
use crate::support::{Done, Project, request};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Drop,
    /// The host gets the request, and the client no answer.
    DropAnswer,
    Stall,
    Error,
    Garbage,
    CloseHub,
    Recycle,
    MoveClock,
}

fn proxy(host: u16, fault: Option<(usize, Fault)>) -> Mock {
    let hubs = Mutex::new(Vec::<TcpStream>::new());
    Mock::start(move |number, asked, mut client| {
        match fault
            .filter(|(at, _)| *at == number)
            .map(|(_, fault)| fault)
        {
            Some(Fault::Drop) => return,
            Some(Fault::DropAnswer) => {
                return drop(std::io::Read::read(&mut forward(host, asked), &mut [0]));
            }
            Some(Fault::Stall) => return stall(client),
            Some(Fault::Error) => return answer(client, 500, ""),
            Some(Fault::Garbage) => {
                return answer(client, 200, "\u{1b}[2J{\"virtualTimeUtc\": [garbage");
            }
            Some(Fault::CloseHub) => hubs
                .lock()
                .unwrap()
                .iter()
                .for_each(|hub| _ = hub.shutdown(Shutdown::Both)),
            Some(Fault::Recycle) => drop(request(host, "POST /api/control/reset")),
            Some(Fault::MoveClock) => drop(request(host, "POST /api/control/advance?seconds=1")),
            None => {}
        }
        let mut upstream = forward(host, asked);
        if asked.line == "GET /hub" {
            hubs.lock().unwrap().push(client.try_clone().unwrap());
            let (mut from, mut to) = (client.try_clone().unwrap(), upstream.try_clone().unwrap());
            std::thread::spawn(move || {
                (
                    std::io::copy(&mut from, &mut to),
                    to.shutdown(Shutdown::Both),
                )
            });
        }
        let _ = (
            std::io::copy(&mut upstream, &mut client),
            client.shutdown(Shutdown::Both),
        );
    })
}

/// Sends a request on to the host, and gives the connection on which its answer comes.
pub fn forward(host: u16, asked: &Request) -> TcpStream {
    let mut upstream = TcpStream::connect(("127.0.0.1", host)).unwrap();
    let close = if asked.line == "GET /hub" {
        ""
    } else {
        "Connection: close\r\n"
    };
    upstream.set_nodelay(true).unwrap();
    upstream
        .write_all(format!("{}\r\n{close}\r\n{}", asked.head.trim_end(), asked.body).as_bytes())
        .unwrap();
    upstream
}

/// Runs `id` with `fault` at each request in turn. `essence` is what a run that passes must share with a clean one.
fn at_every_request(project: &Project, id: &str, fault: Fault, essence: fn(&Value) -> Value) {
    let attempt = |at: Option<usize>| -> (Done, Vec<Request>) {
        let host = project.host("");
        let proxy = proxy(host.port, at.map(|at| (at, fault)));
        let patience = if fault == Fault::Stall && at.is_some() {
            1.5
        } else {
            30.0
        };
        let hosts = format!(
            "--port {0} --gateway http://127.0.0.1:{0}/system/webdev/demo",
            proxy.port
        );
        (
            project.run(&format!("run {id} -o json --timeout {patience} {hosts}")),
            proxy.requests(),
        )
    };
    let (clean, requests) = attempt(None);
    assert!(clean.code <= 1 && requests.len() > 5, "{}", clean.out);
    let check = |at: usize| {
        // The clock is checked before each hop, but a hop may land anywhere. So the protocol cannot show a move that
        // comes between that check and the hop. docs/devhost.md says so.
        if fault == Fault::MoveClock && requests[at].line == "POST /api/control/step" {
            return;
        }
        let (done, requests) = attempt(Some(at));
        let (report, case) = (
            done.json(),
            format!(
                "{id}, {fault:?} at request {at}: {}\n{}",
                done.out, done.err
            ),
        );
        assert!(
            [0, 1, 3].contains(&done.code)
                && !done.err.contains("panicked")
                && !done.out.contains('\u{1b}'),
            "{case}"
        );
        assert!(
            done.code != 0 || (clean.code == 0 && essence(&report) == essence(&clean.json())),
            "a false pass in {case}"
        );
        let mut writes = requests
            .iter()
            .filter(|request| request.body.contains("\"value\""));
        let mut seen = HashSet::new();
        assert!(
            writes.all(|write| seen.insert((write.line.rsplit('/').next(), &write.body))),
            "a write was sent twice in {case}"
        );
        let run = report
            .get("recordId")
            .unwrap_or(&report["run_id"])
            .as_str()
            .unwrap();
        let stored = project
            .run(&format!("report --run {run} --format json"))
            .exits(0)
            .json();
        assert_eq!(stored["status"] == "succeeded", done.code == 0, "{case}");
    };
    // Most of a stall is waiting, so those are done side by side.
    let lanes = if fault == Fault::Stall { 8 } else { 1 };
    let (check, count) = (&check, requests.len());
    std::thread::scope(|scope| {
        (0..lanes)
            .for_each(|lane| _ = scope.spawn(move || (lane..count).step_by(lanes).for_each(check)))
    });
}

fn on_both_hosts(fault: Fault) {
    let project = Project::of_samples();
    project.write("stepdeck.toml", "keep-runs = 1000");
    // The second would pass if the clock ran one second further than it should.
    for (id, power) in [("passes", 30), ("fails", 40)] {
        let steps = json!([
            {"serviceProviderSet": {"logicBlock": "Shaver", "contract": "SiteLoad"}, "value": 100},
            {"waitUntil": {"property": "Battery.Power", "above": 0}},
            {"advance": {"seconds": 2}},
            {"expect": {"property": "Battery.Power", "equals": power}},
        ]);
        let setup = json!([{"set": "Shaver.GridLimit", "value": 55}]);
        project.scenario(
            id,
            json!({"topology": "site", "setup": setup, "steps": steps, "watch": ["Battery.Power"]}),
        );
        at_every_request(&project, id, fault, |report| report["watchTrace"].clone());
    }
    if !matches!(fault, Fault::CloseHub | Fault::Recycle | Fault::MoveClock) {
        let tag = |name: &str| format!("[default]Devices/Pumps/P-101/{name}");
        let sequence = json!([
            {"step": 1, "action": "write", "description": "", "path": tag("Cmd/Start"), "value": true},
            {"step": 2, "action": "assert", "description": "", "path": tag("Status/Running"), "value": true},
            {"step": 3, "action": "write", "description": "", "path": tag("Cmd/Start"), "value": false},
            {"step": 4, "action": "read", "description": "", "path": tag("Status/Speed")},
        ]);
        let outcome = json!({"path": tag("Status/Faulted"), "comparison": "not_equals", "expected": true, "description": ""});
        project.write(
            "scenarios/PMP-1-RUN-1.json",
            crate::gateway::file("PMP-1-RUN-1", json!([]), sequence, json!([outcome])),
        );
        at_every_request(&project, "PMP-1-RUN-1", fault, |_| {
            panic!("every request of a PLC run matters, and one failed")
        });
    }
}

macro_rules! cases {
    ($($name:ident: $fault:ident,)*) => { $(#[test] fn $name() { on_both_hosts(Fault::$fault) })* };
}

cases! {
    a_dropped_connection: Drop,
    a_dropped_answer: DropAnswer,
    a_stall: Stall,
    an_empty_500: Error,
    garbage: Garbage,
    a_closed_hub: CloseHub,
    a_recycled_host: Recycle,
    a_moved_clock: MoveClock,
}

#[test]
fn a_reply_past_the_limits_is_refused_by_name() {
    let project = Project::of_samples();
    let endless = Mock::start(|_, _, mut stream| {
        let _ = stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n");
        while stream.write_all(&[b' '; 1 << 16]).is_ok() {}
    });
    let deep = Mock::start(|_, _, stream| answer(stream, 200, &("[".repeat(70) + &"]".repeat(70))));
    for (mock, limit) in [(endless, "limit of 64 MiB"), (deep, "limit of 64 levels")] {
        project
            .run(&format!("run warm-up --port {}", mock.port))
            .exits(3)
            .says(limit);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_past_the_limit_is_refused_under_a_cap_on_memory() {
    let project = Project::of_samples();
    std::fs::File::create(project.root.join("scenarios/huge.scenario.json"))
        .unwrap()
        .set_len(4 << 30)
        .unwrap();
    limited(&project, "ulimit -d 200000", "validate --structure-only")
        .exits(1)
        .says("limit of 8 MiB");
}

/// Runs stepdeck in a shell that has first done `preamble`.
#[cfg(target_os = "linux")]
fn limited(project: &Project, preamble: &str, line: &str) -> Done {
    let mut shell = std::process::Command::new("sh");
    shell
        .args([
            "-c",
            &format!("{preamble}; exec \"$0\" {line}"),
            crate::support::BINARY,
        ])
        .current_dir(&project.root);
    let piped = std::process::Stdio::piped;
    Done::of(
        shell
            .env_clear()
            .envs(project.environment())
            .stdout(piped())
            .stderr(piped())
            .spawn()
            .unwrap(),
    )
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_said_and_what_was_stored_opens() {
    let project = Project::of_samples();
    // No file may grow past a few kilobytes, which the run's does halfway.
    limited(
        &project,
        "trap '' XFSZ; ulimit -f 24",
        "run grid-limit --demo",
    )
    .exits(0)
    .says("could not be stored whole");
    assert_eq!(
        project.run("report grid-limit --format json").json()["status"],
        "canceled"
    );
    limited(&project, "true", "report grid-limit > /dev/full")
        .exits(3)
        .says("No space left");
    limited(
        &project,
        "trap '' XFSZ; ulimit -f 0",
        "judge grid-limit 1 pass",
    )
    .exits(3)
    .says("could not be saved");
    assert_eq!(project.files("reviews/grid-limit").len(), 0);
}

#[test]
fn a_project_that_cannot_be_written_to_says_so_once_and_keeps_its_runs_elsewhere() {
    let project = Project::of_samples();
    project.write(
        ".stepdeck",
        "a file, which even root cannot make a folder of",
    );
    let done = project.run("run warm-up grid-limit --demo").exits(0);
    assert_eq!(
        done.err.matches("runs are kept in").count(),
        1,
        "{}",
        done.err
    );
    project
        .run("report warm-up")
        .exits(0)
        .says("warm-up: needs review");
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_record() {
    let project = Project::of_samples();
    project.edit(
        "scenarios/warm-up.scenario.json",
        "\"above\": 20",
        "\"above\": 30",
    );
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = project.command("run warm-up grid-limit --demo --junit out.xml");
    Done::of(
        command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap(),
    )
    .exits(1);
    assert!(project.read("out.xml").contains("grid-limit"));
}

/// A proxy that answers an empty 500 to each request that `refuses` names.
fn refusing(host: u16, refuses: fn(&str) -> bool, closes_hub: bool) -> Mock {
    Mock::start(move |_, asked, mut client| {
        if refuses(&asked.line) {
            return answer(client, 500, "");
        }
        let mut upstream = forward(host, asked);
        let (mut from, mut to) = (client.try_clone().unwrap(), upstream.try_clone().unwrap());
        let limit = if closes_hub { 1 } else { u64::MAX };
        std::thread::spawn(move || {
            (
                std::io::copy(&mut std::io::Read::take(&mut from, limit), &mut to),
                to.shutdown(Shutdown::Both),
            )
        });
        let _ = (
            std::io::copy(&mut upstream, &mut client),
            client.shutdown(Shutdown::Both),
        );
    })
}

#[test]
fn blocks_that_never_go_idle_and_a_value_that_closes_the_hub_are_named() {
    let project = Project::of_samples();
    let host = project.host("");
    let restless = refusing(host.port, |line| line.contains("/control/advance"), false);
    project
        .run(&format!("run warm-up --port {}", restless.port))
        .exits(3)
        .says("the blocks never go idle");
    let unencodable = refusing(
        host.port,
        |line| line.ends_with("Thermostat.EnergyUsedKwh"),
        true,
    );
    project
        .run(&format!("run warm-up --port {}", unencodable.port))
        .exits(3)
        .says("Thermostat.EnergyUsedKwh is NaN or infinite");
}
