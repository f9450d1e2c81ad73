//! The setting `mouse`, in a real terminal.

use vt100::{MouseProtocolEncoding, MouseProtocolMode};

use crate::support::{Project, Terminal, signal};

fn reports(terminal: &mut Terminal, mode: MouseProtocolMode) {
    terminal.until(&format!("the mouse mode {mode:?}"), |display| {
        display.parser.screen().mouse_protocol_mode() == mode
    });
}

#[test]
fn the_mouse_is_left_to_the_terminal_by_default() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");

    terminal.sees("19.0");
    let mode = terminal.look(|display| display.parser.screen().mouse_protocol_mode());
    assert_eq!(mode, MouseProtocolMode::None);
}

#[test]
fn clicks_and_drags_are_reported_only_while_the_player_has_the_terminal() {
    let project = Project::of_samples();
    project.write("stepdeck.toml", "mouse = true");
    let mut terminal = Terminal::open(&project, "play warm-up --demo");

    terminal.sees("19.0");
    reports(&mut terminal, MouseProtocolMode::ButtonMotion);
    let encoding = terminal.look(|display| display.parser.screen().mouse_protocol_encoding());
    assert_eq!(encoding, MouseProtocolEncoding::Sgr);

    // A process group with no shell above it is not stopped, so the player may be back at once.
    terminal.press("\x1a").until("the mouse let go", |display| {
        String::from_utf8_lossy(&display.written).contains("\x1b[?1000l")
    });
    signal(terminal.pid(), "CONT");
    reports(&mut terminal, MouseProtocolMode::ButtonMotion);

    signal(terminal.pid(), "TERM");
    assert_eq!(terminal.exit_code(), 130);
    reports(&mut terminal, MouseProtocolMode::None);
}
