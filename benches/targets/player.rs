//! How fast the player starts and answers, and how little it writes and uses while it is open.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::measure::{Timings, milliseconds, processor_seconds, resident_megabytes};
use crate::projects::{MEMBERS_PER_BLOCK, add_advances, many_scenarios, plant};
use crate::support::{Project, Server, Terminal, dead_port};

const START_TRIES: usize = 15;
const KEY_PRESSES: usize = 500;

/// Opens the scenario `load`, and waits until a tile shows a live value, which is in volts.
fn open_load(project: &Project, host: &Server) -> Terminal {
    let mut terminal = Terminal::open(project, &format!("play load --port {}", host.port));
    terminal.sees(" V ");
    terminal
}

fn bytes_written(terminal: &Terminal) -> usize {
    terminal.look(|display| display.written.len())
}

/// The time to the first frame, and to the list, in a large project whose host is down.
pub fn start(scale: u32) {
    let count = 1000 * scale;
    let project = many_scenarios(count);
    let (_socket, dead) = dead_port();
    let line = format!("--port {dead}");

    let first_frame = time_until_shown(&project, &line, "? help").median();
    let list = time_until_shown(&project, &line, "s100 ").median();

    println!("{count} scenarios: first frame {first_frame:.1} ms, with the list {list:.1} ms");
}

fn time_until_shown(project: &Project, line: &str, text: &str) -> Timings {
    let mut times = Vec::new();

    for _ in 0..START_TRIES {
        let began = Instant::now();
        let mut terminal = Terminal::open(project, line);
        terminal.sees(text);

        // The time is taken while the player is still open, so that it leaves out the ending.
        times.push(began.elapsed().as_secs_f64() * 1e3);
    }
    Timings::new(times)
}

/// The time from a key to its frame, while the host sends a flood of changes.
pub fn keys(scale: u32) {
    const TICKS_PER_SECOND: u32 = 20;

    let blocks = 14 * scale;
    let project = plant(blocks, 1000);
    let tick_ms = 1000 / TICKS_PER_SECOND;
    let host = project.host(&format!("--real-clock --tick-ms {tick_ms}"));

    let mut terminal = open_load(&project, &host);
    let watching = key_latency(&mut terminal).describe();

    terminal.press("r").sees("s in");
    let running = key_latency(&mut terminal).describe();

    let events = blocks * MEMBERS_PER_BLOCK * TICKS_PER_SECOND;
    println!("{events} events a second, 99th percentile: {watching} watching, {running} in a run");
}

/// Moves the cursor onto the second step and off it again, over and over.
fn key_latency(terminal: &mut Terminal) -> Timings {
    let moves = [("j", "▶ · 2"), ("k", "  · 2")];
    let mut times = Vec::new();

    for (key, second_row) in moves.into_iter().cycle().take(KEY_PRESSES) {
        // An uneven pause keeps the keys from falling in step with the host's ticks.
        sleep(Duration::from_millis(fastrand::u64(5..25)));

        times.push(milliseconds(|| {
            terminal.press(key).sees(second_row);
        }));
    }
    Timings::new(times)
}

/// What ten live tiles write to the terminal over a minute, and whether memory grows meanwhile.
pub fn bytes(scale: u32) {
    let changes_per_second = 10 * scale;
    let project = plant(1, 1);
    let tick_ms = 1000 / changes_per_second;
    let host = project.host(&format!("--real-clock --tick-ms {tick_ms}"));
    let terminal = open_load(&project, &host);

    let written_before = bytes_written(&terminal);
    let mut memory = Vec::new();
    for _ in 0..4 {
        sleep(Duration::from_secs(15));
        let megabytes = resident_megabytes(terminal.pid()).unwrap();
        memory.push(format!("{megabytes:.1}"));
    }
    let rate = (bytes_written(&terminal) - written_before) / 60;

    println!(
        "ten tiles, {changes_per_second} changes a second each: {rate} bytes a second; \
         MB every 15 s: {}",
        memory.join(", ")
    );
}

/// What the player writes and uses while nothing happens.
pub fn idle(scale: u32) {
    const SETTLING: Duration = Duration::from_secs(5);
    const MEASURED: Duration = Duration::from_secs(40);

    let blocks = 20 * scale;
    let scenarios = 100 * scale;
    let project = plant(blocks, 1);
    add_advances(&project, scenarios, 1);

    let host = project.host("");
    let terminal = open_load(&project, &host);
    sleep(SETTLING);

    let written_before = bytes_written(&terminal);
    let used_before = processor_seconds(terminal.pid());
    sleep(MEASURED);
    let written = bytes_written(&terminal) - written_before;
    let used = processor_seconds(terminal.pid()) - used_before;

    let members = blocks * MEMBERS_PER_BLOCK;
    let load = used / MEASURED.as_secs_f64() * 100.0;
    let memory = resident_megabytes(terminal.pid()).unwrap();
    println!(
        "{members} members, {scenarios} scenarios: {written} bytes, {load:.2}% of a core, \
         {memory:.1} MB"
    );
}
