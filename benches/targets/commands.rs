//! How long the commands without a screen take.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::measure::{Timings, milliseconds};
use crate::projects::{add_advances, advance, many_scenarios};
use crate::support::{Project, Server};

const SLOW_RECYCLE: &str = "--recycle-ms 500";

const RUN_TRIES: usize = 9;
const VALIDATE_TRIES: usize = 15;

/// Loads every scenario. It prints the interpreter's path, and the milliseconds that its loop took.
const PYTHON_SCRIPT: &str = "\
import glob, json, sys, time
began = time.perf_counter()
for name in glob.glob('scenarios/*.json'):
    with open(name, 'rb') as file: json.load(file)
print(sys.executable, (time.perf_counter() - began) * 1e3)";

/// What one run takes beyond the floor, which is the least that any client would need.
pub fn run(scale: u32) {
    // An advance is sent in slices of one second.
    let slices = 20 * scale;
    let allowed = 20 + slices;

    let project = Project::of_samples();
    let body = json!({"steps": [advance(slices)], "watch": ["Thermostat.Status"]});
    project.scenario("t", body);
    let host = project.host(SLOW_RECYCLE);

    let mut client = BareClient::connect(host.port);
    let floor = Timings::of(RUN_TRIES, || client.reset_and_advance(slices)).median();

    let line = format!("run t --port {}", host.port);
    let ours = Timings::of(RUN_TRIES, || {
        project.run(&line).exits(0);
    })
    .median();

    let over = ours - floor;
    println!(
        "{slices} slices: {ours:.0} ms, {over:.0} ms over the floor of {floor:.0} ms \
         (allowed {allowed})"
    );
}

/// Sends plain requests to a host, all over one connection.
struct BareClient(BufReader<TcpStream>);

impl BareClient {
    fn connect(port: u16) -> Self {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        Self(BufReader::new(stream))
    }

    fn reset_and_advance(&mut self, seconds: u32) {
        self.ask("POST /api/control/reset");
        while self.ask("GET /api/control/status") != 200 {
            sleep(Duration::from_millis(1));
        }
        self.ask(&format!("POST /api/control/advance?seconds={seconds}"));
    }

    /// Gives the status of the answer, once all of it has come.
    fn ask(&mut self, line: &str) -> u16 {
        let request = format!("{line} HTTP/1.1\r\nHost: localhost\r\n\r\n");
        self.0.get_mut().write_all(request.as_bytes()).unwrap();

        let lines = self.0.by_ref().lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();

        let length = head
            .iter()
            .find_map(|header| header.strip_prefix("content-length: "))
            .unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body).unwrap();

        let status = head[0].split(' ').nth(1).unwrap();
        status.parse().unwrap()
    }
}

/// How much faster a suite is on four hosts than on one.
pub fn suite(scale: u32) {
    let count = 12 * scale;
    let project = Project::empty();
    add_advances(&project, count, 20);
    let hosts: Vec<Server> = (0..4).map(|_| project.host(SLOW_RECYCLE)).collect();

    let one = suite_seconds(&project, &hosts[..1]);
    let four = suite_seconds(&project, &hosts);

    let gain = one / four;
    println!(
        "{count} scenarios: {one:.2} s on one host, {four:.2} s on four, {gain:.2} times as fast"
    );
}

fn suite_seconds(project: &Project, hosts: &[Server]) -> f64 {
    let mut line = "run --all".to_owned();
    for host in hosts {
        line.push_str(&format!(" --port {}", host.port));
    }

    let took = milliseconds(|| {
        project.run(&line).exits(0);
    });
    took / 1e3
}

/// How long it takes to check many files, beside the time that Python needs only to load them.
pub fn validate(scale: u32) {
    let count = 1000 * scale;
    let project = many_scenarios(count);
    project.write("config.json", site_configuration());

    let ours = Timings::of(VALIDATE_TRIES, || {
        project
            .run("validate --config config.json")
            .exits(0)
            .says(" 0 skipped");
    });
    print!("{count} files: {:.1} ms", ours.median());

    // The interpreter itself is timed, not a launcher in front of it.
    if let Some(first) = load_with_python(&project, "python3") {
        compare_with_python(&project, &first.interpreter);
    }
    println!();
}

fn site_configuration() -> String {
    let samples = Project::of_samples();
    let host = samples.host("");

    host.request("POST /api/topologies/site/switch");
    host.request("GET /api/configuration")
}

fn compare_with_python(project: &Project, interpreter: &str) {
    let mut loops = Vec::new();
    let commands = Timings::of(VALIDATE_TRIES, || {
        let load = load_with_python(project, interpreter).unwrap();
        loops.push(load.loop_milliseconds);
    });

    print!(
        "; Python's json.load {:.1} ms as a command, {:.1} ms for its loop alone",
        commands.median(),
        Timings::new(loops).median()
    );
}

/// What [`PYTHON_SCRIPT`] prints.
struct PythonLoad {
    interpreter: String,
    loop_milliseconds: f64,
}

/// `None` if there is no such program.
fn load_with_python(project: &Project, program: &str) -> Option<PythonLoad> {
    let output = Command::new(program)
        .args(["-c", PYTHON_SCRIPT])
        .current_dir(&project.root)
        .output()
        .ok()?;

    let printed = String::from_utf8(output.stdout).ok()?;
    let (interpreter, loop_milliseconds) = printed.trim().rsplit_once(' ')?;
    Some(PythonLoad {
        interpreter: interpreter.to_owned(),
        loop_milliseconds: loop_milliseconds.parse().ok()?,
    })
}
