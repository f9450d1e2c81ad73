//! A run of a million events: recording it, opening it, and moving through it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::measure::{Timings, peak_megabytes};
use crate::projects::{MEMBERS_PER_BLOCK, plant};
use crate::support::{Project, Server, Terminal};

const BLOCKS: u32 = 200;
const SCRUBS: usize = 200;

struct Recording {
    seconds: f64,
    peak_megabytes: f64,
}

struct Replay {
    seconds_to_open: f64,
    scrubs: Timings,
    peak_megabytes: f64,
}

pub fn record(scale: u32) {
    let virtual_seconds = 264 * scale;
    let project = plant(BLOCKS, virtual_seconds);
    let host = project.host("");

    let recording = record_run(&project, &host);
    let file = project.run_files("load").remove(0);
    let file_megabytes = file.metadata().unwrap().len() as f64 / 1e6;

    // Each member has its first value, and then a new one every second.
    let sent = BLOCKS * MEMBERS_PER_BLOCK * (virtual_seconds + 1);
    let events = count_events(&file);
    assert_eq!(events, sent as usize, "events were lost");

    let replay = replay_run(&project, virtual_seconds);

    print!(
        "{events} events: recorded in {:.1} s and {:.0} MB, to a file of {file_megabytes:.0} MB; ",
        recording.seconds, recording.peak_megabytes
    );
    println!(
        "opens in {:.2} s and {:.0} MB; a scrub draws in {:.1} ms (99th percentile {:.1})",
        replay.seconds_to_open,
        replay.peak_megabytes,
        replay.scrubs.median(),
        replay.scrubs.percentile_99()
    );
}

fn record_run(project: &Project, host: &Server) -> Recording {
    let began = Instant::now();
    let mut run = project.start(&format!("run load --port {}", host.port));

    // The peak cannot be read once the process has ended, so the last reading before that counts.
    let mut peak = 0.0;
    while run.try_wait().unwrap().is_none() {
        peak = peak_megabytes(run.id()).unwrap_or(peak);
        sleep(Duration::from_millis(5));
    }

    Recording {
        seconds: began.elapsed().as_secs_f64(),
        peak_megabytes: peak,
    }
}

/// How many changes of a value a run's file holds.
fn count_events(file: &Path) -> usize {
    let mut count = 0;

    for line in BufReader::new(File::open(file).unwrap()).lines() {
        let entry: Value = serde_json::from_str(&line.unwrap()).unwrap();
        if let Some(values) = entry["changes"]["values"].as_array() {
            count += values.len();
        }
    }
    count
}

/// Opens the run in the player, which shows its end, and goes back a second at a time.
fn replay_run(project: &Project, last_second: u32) -> Replay {
    let began = Instant::now();
    let mut terminal = Terminal::open(project, "play --run load");
    terminal.sees(&format!("t {last_second}.0 s"));
    let seconds_to_open = began.elapsed().as_secs_f64();

    let mut second = last_second;
    let scrubs = Timings::of(SCRUBS, || {
        second -= 1;
        terminal.press("[").sees(&format!("t {second}.0 s"));
    });

    Replay {
        seconds_to_open,
        scrubs,
        peak_megabytes: peak_megabytes(terminal.pid()).unwrap(),
    }
}
