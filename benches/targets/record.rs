//! Runs of a million events: recording them, opening them, and moving through them.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::measure::{Timings, milliseconds, peak_megabytes};
use crate::projects::{MEMBERS_PER_BLOCK, MOST_SLICES, advance, plant, plant_with};
use crate::support::{Project, Server, Terminal};

const SCRUBS: usize = 200;
const ZOOM_ROUNDS: usize = 50;

/// The player ends each frame by resetting the terminal's colours and attributes.
const END_OF_FRAME: &[u8] = b"\x1b[0m";

/// A project whose scenario `load` makes a large run.
struct Load {
    project: Project,
    members: u32,
    seconds: u32,
    /// How far one scrub moves the cursor.
    seconds_per_frame: u32,
}

struct Recording {
    seconds: f64,
    peak_megabytes: f64,
}

struct Replay {
    seconds_to_open: f64,
    scrubs: Timings,
    zooms: Timings,
    pans: Timings,
    peak_megabytes: f64,
}

/// Many members over a few minutes. The ten tiles hold few of the events.
pub fn wide(scale: u32) {
    const BLOCKS: u32 = 200;

    let seconds = 264 * scale;
    measure(&Load {
        project: plant(BLOCKS, seconds),
        members: BLOCKS * MEMBERS_PER_BLOCK,
        seconds,
        seconds_per_frame: 1,
    });
}

/// A few members over many hours. Each has a tile, so the tiles hold all of the events.
pub fn long(scale: u32) {
    const SECONDS_PER_STEP: u32 = 6000;

    let step_count = 9 * scale;
    let steps = vec![advance(SECONDS_PER_STEP); step_count as usize];
    measure(&Load {
        project: plant_with(1, steps, MEMBERS_PER_BLOCK),
        members: MEMBERS_PER_BLOCK,
        seconds: SECONDS_PER_STEP * step_count,
        seconds_per_frame: SECONDS_PER_STEP / MOST_SLICES,
    });
}

fn measure(load: &Load) {
    let host = load.project.host("");
    let recording = record_run(&load.project, &host);
    let file = load.project.run_files("load").remove(0);
    let file_megabytes = file.metadata().unwrap().len() as f64 / 1e6;

    // Each member has its first value, and then a new one every second.
    let sent = load.members * (load.seconds + 1);
    let events = count_events(&file);
    assert_eq!(events, sent as usize, "events were lost");

    let replay = replay_run(load);

    print!(
        "{events} events: recorded in {:.1} s and {:.0} MB, to a file of {file_megabytes:.0} MB; ",
        recording.seconds, recording.peak_megabytes
    );
    println!(
        "opens in {:.2} s and {:.0} MB; 99th percentile: scrub {}, zoom {}, pan {}",
        replay.seconds_to_open,
        replay.peak_megabytes,
        replay.scrubs.describe(),
        replay.zooms.describe(),
        replay.pans.describe()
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

/// Opens the run in the player, goes back a frame at a time, and then zooms and pans.
fn replay_run(load: &Load) -> Replay {
    let began = Instant::now();
    let mut terminal = open_run(load);
    let seconds_to_open = began.elapsed().as_secs_f64();

    let mut second = load.seconds;
    let scrubs = Timings::of(SCRUBS, || {
        second -= load.seconds_per_frame;
        terminal.press("[").sees(&clock(second));
    });
    let peak_megabytes = peak_megabytes(terminal.pid()).unwrap();
    drop(terminal);

    let (zooms, pans) = zoom_and_pan(&mut open_run(load));
    Replay {
        seconds_to_open,
        scrubs,
        zooms,
        pans,
        peak_megabytes,
    }
}

/// A player with the cursor at the end of the run.
fn open_run(load: &Load) -> Terminal {
    let mut terminal = Terminal::open(&load.project, "play --run load");

    // The tiles show volts, and the row of hints is the last to be drawn.
    terminal.sees(" V ").sees("? help");
    terminal
}

/// How the top row gives the time at the cursor.
fn clock(second: u32) -> String {
    format!(" {second}.0 s  ◆")
}

/// Times the widest zooms and pans, since those have the most events to draw.
fn zoom_and_pan(terminal: &mut Terminal) -> (Timings, Timings) {
    let mut zooms = Vec::new();
    let mut pans = Vec::new();

    // From the middle of the run there is room to pan either way.
    for _ in 0..5 {
        time_frame(terminal, "{", None);
    }

    for _ in 0..ZOOM_ROUNDS {
        // The player keeps the traces that it has drawn. A new cursor leads to new windows.
        time_frame(terminal, "[", None);

        zooms.push(time_frame(terminal, "z", Some(2)));
        pans.push(time_frame(terminal, "(", Some(2)));
        zooms.push(time_frame(terminal, "z", Some(4)));
        pans.push(time_frame(terminal, ")", Some(4)));
        zooms.push(time_frame(terminal, "Z", Some(2)));
        zooms.push(time_frame(terminal, "Z", None));
    }
    (Timings::new(zooms), Timings::new(pans))
}

/// The milliseconds from a key to the end of its frame, which must show this factor of zoom.
fn time_frame(terminal: &mut Terminal, key: &str, zoom: Option<u32>) -> f64 {
    let written_before = terminal.look(|display| display.written.len());

    let took = milliseconds(|| {
        terminal.press(key).until("a whole frame", |display| {
            display.written[written_before..].ends_with(END_OF_FRAME)
        });
    });

    let screen = terminal.look(|display| display.parser.screen().contents());
    let is_as_expected = match zoom {
        Some(factor) => screen.contains(&format!("zoom ×{factor}")),
        None => !screen.contains("zoom ×"),
    };
    assert!(is_as_expected, "{key} left the wrong zoom:\n{screen}");
    took
}
