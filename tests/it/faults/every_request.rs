//! A proxy between stepdeck and the demo hosts injects one fault, at each request of a run in turn.

use std::collections::HashSet;
use std::io::Read;
use std::net::{Shutdown, TcpStream};
use std::sync::Mutex;

use serde_json::json;

use crate::mock::{Mock, Request, answer, stall};
use crate::plc::{self, PlcScenario};
use crate::proxy::{HUB, forward, relay};
use crate::support::{Done, Project, request};

const GARBAGE: &str = "\u{1b}[2J{\"virtualTimeUtc\": [garbage";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    /// The connection closes, and the host never gets the request.
    Drop,
    /// The host gets the request, and the client no answer.
    DropAnswer,
    Stall,
    /// The answer is an empty 500.
    Error,
    Garbage,
    /// The hub's connections close, and then the request goes through.
    CloseHub,
    /// Someone else resets the host, and then the request goes through.
    Recycle,
    /// Someone else advances the clock, and then the request goes through.
    MoveClock,
}

impl Fault {
    /// A gateway has no hub and no clock, and cannot be recycled.
    fn can_befall_a_gateway(self) -> bool {
        !matches!(self, Self::CloseHub | Self::Recycle | Self::MoveClock)
    }
}

#[derive(Clone, Copy)]
struct Injection {
    fault: Fault,
    /// The number of the request that it befalls, from 0.
    at: usize,
}

fn faulty_proxy(host: u16, injection: Option<Injection>) -> Mock {
    let hubs: Mutex<Vec<TcpStream>> = Mutex::default();

    Mock::start(move |number, asked, client| {
        if let Some(Injection { fault, at }) = injection
            && at == number
        {
            match fault {
                Fault::Drop => return,
                Fault::DropAnswer => return deliver_and_drop_answer(host, asked),
                Fault::Stall => return stall(client),
                Fault::Error => return answer(client, 500, ""),
                Fault::Garbage => return answer(client, 200, GARBAGE),
                Fault::CloseHub => close_all(&hubs.lock().unwrap()),
                Fault::Recycle => meddle(host, "POST /api/control/reset"),
                Fault::MoveClock => meddle(host, "POST /api/control/advance?seconds=1"),
            }
        }

        let upstream = forward(host, asked);
        if asked.line == HUB {
            hubs.lock().unwrap().push(client.try_clone().unwrap());
        }
        relay(upstream, client);
    })
}

fn deliver_and_drop_answer(host: u16, asked: &Request) {
    // The first byte of the answer shows that the host has acted on the request.
    let _ = forward(host, asked).read(&mut [0]);
}

fn close_all(connections: &[TcpStream]) {
    for connection in connections {
        let _ = connection.shutdown(Shutdown::Both);
    }
}

/// Sends the host a request that stepdeck knows nothing of.
fn meddle(host: u16, line: &str) {
    request(host, line);
}

/// One run, on a host of its own.
struct Attempt {
    done: Done,
    requests: Vec<Request>,
}

impl Attempt {
    fn run(project: &Project, id: &str, injection: Option<Injection>) -> Self {
        let host = project.host("");
        let proxy = faulty_proxy(host.port, injection);

        let will_stall = injection.is_some_and(|injection| injection.fault == Fault::Stall);
        let timeout = if will_stall { 1.5 } else { 30.0 };

        let port = proxy.port;
        let hosts = format!("--port {port} --gateway http://127.0.0.1:{port}/system/webdev/demo");
        let done = project.run(&format!("run {id} -o json --timeout {timeout} {hosts}"));

        Self {
            done,
            requests: proxy.requests(),
        }
    }

    fn has_passed(&self) -> bool {
        self.done.code == 0
    }

    fn has_repeated_a_write(&self) -> bool {
        let mut seen = HashSet::new();

        for request in &self.requests {
            let is_write = request.body.contains("\"value\"");

            // Only the end of the URL counts, since a service's id changes with each recycle.
            let member = request.line.rsplit('/').next();
            if is_write && !seen.insert((member, &request.body)) {
                return true;
            }
        }
        false
    }

    /// The id of the stored run. Dale reports and PLC results have different keys for it.
    fn run_id(&self) -> String {
        let report = self.done.json();
        let id = report.get("recordId").unwrap_or(&report["run_id"]);
        id.as_str().unwrap().to_owned()
    }
}

/// When a run may pass in spite of a fault.
#[derive(Clone, Copy)]
enum MayPass {
    /// If the run with no fault passed too, and the two saw the same values.
    WithTheSameTrace,
    /// Every request of a PLC run matters, so none may fail.
    Never,
}

/// One scenario and one fault, to be tried at every request.
struct Sweep<'a> {
    project: &'a Project,
    id: &'a str,
    fault: Fault,
    may_pass: MayPass,
}

impl Sweep<'_> {
    fn run(&self) {
        let clean = &Attempt::run(self.project, self.id, None);
        let count = clean.requests.len();
        assert!(clean.done.code <= 1 && count > 5, "{}", clean.done.out);

        // Most of a stall is waiting, so those are done side by side.
        let lanes = if self.fault == Fault::Stall { 8 } else { 1 };
        std::thread::scope(|scope| {
            for lane in 0..lanes {
                scope.spawn(move || {
                    for at in (lane..count).step_by(lanes) {
                        self.check_fault_at(at, clean);
                    }
                });
            }
        });
    }

    fn check_fault_at(&self, at: usize, clean: &Attempt) {
        let Self { id, fault, .. } = *self;

        // The clock is checked before each hop, but a hop may land anywhere. So the protocol cannot
        // show a move that comes between that check and the hop. docs/devhost.md says so.
        if fault == Fault::MoveClock && clean.requests[at].line == "POST /api/control/step" {
            return;
        }

        let attempt = Attempt::run(self.project, id, Some(Injection { fault, at }));
        let done = &attempt.done;
        let case = format!("{id}, {fault:?} at request {at}: {}", done.printed());

        assert!([0, 1, 3].contains(&done.code), "{case}");
        assert!(!done.err.contains("panicked"), "{case}");
        assert!(!done.out.contains('\u{1b}'), "{case}");

        if attempt.has_passed() {
            assert!(self.is_true_pass(&attempt, clean), "a false pass in {case}");
        }
        assert!(
            !attempt.has_repeated_a_write(),
            "a write was sent twice in {case}"
        );

        let line = format!("report --run {} --format json", attempt.run_id());
        let stored = self.project.run(&line).exits(0).json();
        let is_stored_as_passed = stored["status"] == "succeeded";
        assert_eq!(is_stored_as_passed, attempt.has_passed(), "{case}");
    }

    fn is_true_pass(&self, attempt: &Attempt, clean: &Attempt) -> bool {
        match self.may_pass {
            MayPass::Never => false,
            MayPass::WithTheSameTrace => {
                clean.has_passed()
                    && attempt.done.json()["watchTrace"] == clean.done.json()["watchTrace"]
            }
        }
    }
}

/// The battery's power rises by 10 kW a second, and is 30 kW when it is checked.
fn write_dale_scenario(project: &Project, id: &str, expected_power: u32) {
    let body = json!({
        "topology": "site",
        "setup": [{"set": "Shaver.GridLimit", "value": 55}],
        "steps": [
            {"serviceProviderSet": {"logicBlock": "Shaver", "contract": "SiteLoad"}, "value": 100},
            {"waitUntil": {"property": "Battery.Power", "above": 0}},
            {"advance": {"seconds": 2}},
            {"expect": {"property": "Battery.Power", "equals": expected_power}},
        ],
        "watch": ["Battery.Power"],
    });
    project.scenario(id, body);
}

fn write_plc_scenario(project: &Project) {
    let tag = |name: &str| format!("[default]Devices/Pumps/P-101/{name}");
    let read = json!({"step": 4, "action": "read", "description": "", "path": tag("Status/Speed")});

    let scenario = PlcScenario::new()
        .step(plc::step(1, "write", &tag("Cmd/Start"), true))
        .step(plc::step(2, "assert", &tag("Status/Running"), true))
        .step(plc::step(3, "write", &tag("Cmd/Start"), false))
        .step(read)
        .expects(&tag("Status/Faulted"), "not_equals", true);
    project.write(format!("scenarios/{}.json", plc::ID), scenario.text());
}

fn sweep_both_hosts(fault: Fault) {
    let project = &Project::of_samples();
    project.write("stepdeck.toml", "keep-runs = 1000");

    // The second would pass if the clock ran one second further than it should.
    for (id, expected_power) in [("passes", 30), ("fails", 40)] {
        write_dale_scenario(project, id, expected_power);
        let sweep = Sweep {
            project,
            id,
            fault,
            may_pass: MayPass::WithTheSameTrace,
        };
        sweep.run();
    }

    if fault.can_befall_a_gateway() {
        write_plc_scenario(project);
        let sweep = Sweep {
            project,
            id: plc::ID,
            fault,
            may_pass: MayPass::Never,
        };
        sweep.run();
    }
}

#[test]
fn a_dropped_connection() {
    sweep_both_hosts(Fault::Drop);
}

#[test]
fn a_dropped_answer() {
    sweep_both_hosts(Fault::DropAnswer);
}

#[test]
fn a_stall() {
    sweep_both_hosts(Fault::Stall);
}

#[test]
fn an_empty_500() {
    sweep_both_hosts(Fault::Error);
}

#[test]
fn garbage() {
    sweep_both_hosts(Fault::Garbage);
}

#[test]
fn a_closed_hub() {
    sweep_both_hosts(Fault::CloseHub);
}

#[test]
fn a_recycled_host() {
    sweep_both_hosts(Fault::Recycle);
}

#[test]
fn a_moved_clock() {
    sweep_both_hosts(Fault::MoveClock);
}
