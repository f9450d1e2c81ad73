//! `cargo bench [NAME]`: each speed target, measured on the real binary, at its stated size and at ten times that.
//!
//! It needs Linux, for /proc. docs/performance.md has the figures and explains each method.

#![allow(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "a benchmark prints, and may stop where it fails"
)]

#[path = "../tests/support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::json;
use support::{Project, Terminal, dead_port};

/// Takes the scale, and prints one line.
type Bench = fn(u32);

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let all: [(&str, Bench); 8] = [
        ("run", run),
        ("suite", suite),
        ("validate", validate),
        ("start", start),
        ("keys", keys),
        ("bytes", bytes),
        ("idle", idle),
        ("record", record),
    ];
    // `cargo test --all-targets` starts this too, without the flag.
    for (name, bench) in all
        .into_iter()
        .filter(|_| std::env::args().any(|argument| argument == "--bench"))
    {
        for scale in [1, 10]
            .into_iter()
            .filter(|_| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name))
        {
            print!("{name:<8} x{scale:<2} ");
            bench(scale);
        }
    }
}

/// Milliseconds, sorted.
fn times(count: usize, mut work: impl FnMut()) -> Vec<f64> {
    let mut once = |_| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<f64> = (0..count).map(&mut once).collect();
    times.sort_by(f64::total_cmp);
    times
}

fn median(count: usize, work: impl FnMut()) -> f64 {
    times(count, work)[count / 2]
}

/// A line of /proc/PID/status, in megabytes. `None` once the process has ended.
fn megabytes(pid: u32, key: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    Some(
        status
            .lines()
            .find_map(|line| line.strip_prefix(key))?
            .split_whitespace()
            .next()?
            .parse::<f64>()
            .ok()?
            / 1e3,
    )
}

fn processor_seconds(pid: u32) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

/// Blocks of 19 members that all change at every tick, and a scenario that watches ten of them.
fn plant(blocks: u32, seconds: u32) -> Project {
    let project = Project::empty();
    let block = |n| json!({"typeFullName": "Stepdeck.Demo.SignalBank", "name": format!("B{n}")});
    let topology =
        json!({"id": "default", "logicBlockInstances": (0..blocks).map(block).collect::<Vec<_>>()});
    project.write("topologies/default.topology.json", topology.to_string());
    let watch: Vec<String> = (1..=10).map(|n| format!("B0.Signal{n}")).collect();
    let advance = |from: u32| json!({"advance": {"seconds": (seconds - from).min(200)}});
    project
        .scenario("load", json!({"steps": (0..seconds).step_by(200).map(advance).collect::<Vec<_>>(), "watch": watch}));
    project
}

fn many_scenarios(count: u32) -> Project {
    let project = Project::empty();
    let text = include_str!("../scenarios/grid-limit.scenario.json");
    (0..count).for_each(|n| {
        project.write(
            format!("scenarios/s{n}.scenario.json"),
            text.replace("grid-limit", &format!("s{n}")),
        )
    });
    project
}

fn run(scale: u32) {
    let (project, slices) = (Project::of_samples(), 20 * scale);
    project.scenario(
        "t",
        json!({"steps": [{"advance": {"seconds": slices}}], "watch": ["Thermostat.Status"]}),
    );
    let host = project.host("--recycle-ms 500");
    let mut connection = BufReader::new(TcpStream::connect(("127.0.0.1", host.port)).unwrap());
    let mut ask = |line: &str| {
        connection
            .get_mut()
            .write_all(format!("{line} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes())
            .unwrap();
        let head: Vec<String> = connection
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let length = head
            .iter()
            .find_map(|line| line.strip_prefix("content-length: "))
            .unwrap()
            .parse()
            .unwrap();
        connection.read_exact(&mut vec![0; length]).unwrap();
        head[0].contains(" 200 ")
    };
    let floor = median(9, || {
        ask("POST /api/control/reset");
        while !ask("GET /api/control/status") {
            sleep(Duration::from_millis(1));
        }
        ask(&format!("POST /api/control/advance?seconds={slices}"));
    });
    let ours = median(9, || {
        _ = project.run(&format!("run t --port {}", host.port)).exits(0)
    });
    println!(
        "{slices} slices: {ours:.0} ms, {:.0} ms over the floor of {floor:.0} ms (allowed {})",
        ours - floor,
        20 + slices
    );
}

fn suite(scale: u32) {
    let (project, count) = (Project::empty(), 12 * scale);
    (0..count).for_each(|n| {
        project.scenario(
            &format!("s{n}"),
            json!({"steps": [{"advance": {"seconds": 20}}]}),
        )
    });
    let hosts = [(); 4].map(|()| project.host("--recycle-ms 500"));
    let over = |count: usize| {
        let ports: String = hosts[..count]
            .iter()
            .map(|host| format!(" --port {}", host.port))
            .collect();
        median(1, || _ = project.run(&format!("run --all{ports}")).exits(0)) / 1e3
    };
    let (one, four) = (over(1), over(4));
    println!(
        "{count} scenarios: {one:.2} s on one host, {four:.2} s on four, {:.2} times as fast",
        one / four
    );
}

fn validate(scale: u32) {
    let (project, samples) = (many_scenarios(1000 * scale), Project::of_samples());
    let host = samples.host("");
    host.request("POST /api/topologies/site/switch");
    project.write("config.json", host.request("GET /api/configuration"));
    let ours = median(15, || {
        _ = project
            .run("validate --config config.json")
            .exits(0)
            .says(" 0 skipped")
    });
    let script = "import glob, json, sys, time\nbegan = time.perf_counter()\n\
                  for name in glob.glob('scenarios/*.json'):\n    with open(name, 'rb') as file: json.load(file)\n\
                  print(sys.executable, (time.perf_counter() - began) * 1e3)";
    let python = |program: &str| {
        let output = Command::new(program)
            .args(["-c", script])
            .current_dir(&project.root)
            .output()
            .ok()?;
        let (path, loop_time) = std::str::from_utf8(&output.stdout)
            .ok()?
            .trim()
            .rsplit_once(' ')?;
        Some((path.to_owned(), loop_time.parse::<f64>().ok()?))
    };
    print!("{} files: {ours:.1} ms", 1000 * scale);
    // The interpreter itself is timed, not a launcher in front of it.
    if let Some((program, _)) = python("python3") {
        let mut loops = Vec::new();
        let whole = median(15, || {
            loops.extend(python(&program).map(|(_, loop_time)| loop_time))
        });
        loops.sort_by(f64::total_cmp);
        print!(
            "; Python's json.load {whole:.1} ms as a command, {:.1} ms for its loop alone",
            loops[7]
        );
    }
    println!();
}

fn start(scale: u32) {
    let (project, (_held, dead)) = (many_scenarios(1000 * scale), dead_port());
    let until = |text: &str| {
        let once = |_| {
            let (began, mut terminal) = (
                Instant::now(),
                Terminal::open(&project, &format!("--port {dead}")),
            );
            terminal.sees(text);
            began.elapsed()
        };
        let mut all: Vec<Duration> = (0..15).map(once).collect();
        all.sort();
        all[7].as_secs_f64() * 1e3
    };
    println!(
        "{} scenarios: first frame {:.1} ms, with the list {:.1} ms",
        1000 * scale,
        until("q quit"),
        until("s100 ")
    );
}

fn keys(scale: u32) {
    let project = plant(14 * scale, 1000);
    let host = project.host("--real-clock --tick-ms 50");
    let mut terminal = Terminal::open(&project, &format!("play load --port {}", host.port));
    let latency = |terminal: &mut Terminal| {
        let mut all = Vec::new();
        for (key, row) in [("j", "▶ ·  2"), ("k", "  ·  2")]
            .into_iter()
            .cycle()
            .take(500)
        {
            sleep(Duration::from_millis(fastrand::u64(5..25)));
            all.extend(times(1, || _ = terminal.press(key).sees(row)));
        }
        all.sort_by(f64::total_cmp);
        format!("{:.1} ms (median {:.1})", all[494], all[250])
    };
    let watching = latency(terminal.sees(" V "));
    let recording = latency(terminal.press("r").sees("s in"));
    println!(
        "{} events a second, 99th percentile: {watching} watching, {recording} in a run",
        14 * scale * 19 * 20
    );
}

fn bytes(scale: u32) {
    let project = plant(1, 1);
    let host = project.host(&format!("--real-clock --tick-ms {}", 100 / scale));
    let mut terminal = Terminal::open(&project, &format!("play load --port {}", host.port));
    terminal.sees(" V ");
    let written = |terminal: &Terminal| terminal.look(|display| display.written.len());
    let mut grown = Vec::new();
    let before = written(&terminal);
    for _ in 0..4 {
        sleep(Duration::from_secs(15));
        grown.push(format!(
            "{:.1}",
            megabytes(terminal.pid(), "VmRSS:").unwrap()
        ));
    }
    let rate = (written(&terminal) - before) / 60;
    println!(
        "ten tiles, {} changes a second each: {rate} bytes a second; MB every 15 s: {}",
        10 * scale,
        grown.join(", ")
    );
}

fn idle(scale: u32) {
    let project = plant(20 * scale, 1);
    (0..100 * scale).for_each(|n| {
        project.scenario(
            &format!("s{n}"),
            json!({"steps": [{"advance": {"seconds": 1}}]}),
        )
    });
    let host = project.host("");
    let mut terminal = Terminal::open(&project, &format!("play load --port {}", host.port));
    terminal.sees(" V ");
    sleep(Duration::from_secs(5));
    let sample = || {
        (
            terminal.look(|display| display.written.len()),
            processor_seconds(terminal.pid()),
        )
    };
    let before = sample();
    sleep(Duration::from_secs(40));
    let (written, load) = (
        sample().0 - before.0,
        (sample().1 - before.1) / 40.0 * 100.0,
    );
    let memory = megabytes(terminal.pid(), "VmRSS:").unwrap();
    println!(
        "{} members, {} scenarios: {written} bytes, {load:.2}% of a core, {memory:.1} MB",
        380 * scale,
        100 * scale
    );
}

fn record(scale: u32) {
    let (seconds, members) = (264 * scale, 3800);
    let project = plant(200, seconds);
    let host = project.host("");
    let (began, mut peak) = (Instant::now(), 0.0);
    let mut running = project
        .command(&format!("run load --port {}", host.port))
        .spawn()
        .unwrap();
    while running.try_wait().unwrap().is_none() {
        peak = megabytes(running.id(), "VmHWM:").unwrap_or(peak);
        sleep(Duration::from_millis(5));
    }
    let (took, file) = (
        began.elapsed().as_secs_f64(),
        project.files(".stepdeck/runs/load").remove(0),
    );
    let count = |line: String| {
        serde_json::from_str::<serde_json::Value>(&line).unwrap()["changes"]["values"]
            .as_array()
            .map_or(0, Vec::len)
    };
    let events: usize = BufReader::new(std::fs::File::open(&file).unwrap())
        .lines()
        .map(Result::unwrap)
        .map(count)
        .sum();
    assert_eq!(events, members * (seconds as usize + 1), "events were lost");
    let began = Instant::now();
    let mut terminal = Terminal::open(&project, "play --run load");
    terminal.sees(&format!("t {seconds}.0 s"));
    let (opened, mut at) = (began.elapsed().as_secs_f64(), seconds);
    let scrub = times(200, || {
        at -= 1;
        terminal.press("[").sees(&format!("t {at}.0 s"));
    });
    let (size, open_memory) = (
        file.metadata().unwrap().len() as f64 / 1e6,
        megabytes(terminal.pid(), "VmHWM:").unwrap(),
    );
    println!(
        "{events} events: recorded in {took:.1} s and {peak:.0} MB, to a file of {size:.0} MB; opens in {opened:.2} s and \
         {open_memory:.0} MB; a scrub draws in {:.1} ms (99th percentile {:.1})",
        scrub[100], scrub[197]
    );
}
