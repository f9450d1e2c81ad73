//! The player in a real terminal.

use serde_json::json;

use crate::support::{Project, Terminal, signal, until};

fn assert_given_back(terminal: &mut Terminal) {
    terminal.until("the shell's screen", |display| {
        let screen = display.parser.screen();
        !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste()
    });
    let modes = format!("{:?}", terminal.master.get_termios().unwrap().local_flags);
    assert!(
        modes.contains("ICANON") && modes.contains("ECHO"),
        "{modes}"
    );
}

#[test]
fn a_scenario_is_stepped_judged_and_exported() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo --by model");
    terminal
        .sees("19.0 °C")
        .press("nnn")
        .sees("→  2")
        .press("cvp\re\rq");
    assert_eq!(terminal.exit_code(), 0);
    assert_given_back(&mut terminal);
    let report = project.read(&project.files("results")[0]);
    assert!(
        report.contains("# warm-up: verified") && report.contains("- [x] The room warms"),
        "{report}"
    );
}

#[test]
fn a_confirmed_verdict_survives_a_kill_and_a_hang_up() {
    for name in ["KILL", "HUP"] {
        let project = Project::of_samples();
        let mut terminal = Terminal::open(&project, "play warm-up --demo");
        terminal
            .sees("19.0 °C")
            .press("rvf\x1b[200~two\rlines\x1b[201~\r")
            .sees("verdict saved");
        signal(terminal.pid(), name);
        terminal.exit_code();
        project
            .run("report")
            .says("warm-up: rejected")
            .says("two lines");
    }
}

#[test]
fn a_signal_or_ctrl_c_saves_the_run_and_gives_the_terminal_back() {
    for name in ["TERM", "HUP", "Ctrl-C"] {
        let project = Project::of_samples();
        let mut terminal = Terminal::open(&project, "play warm-up --demo");
        terminal.sees("19.0 °C").press("n").sees("paused");
        if name == "Ctrl-C" {
            terminal.press("\x03");
        } else {
            signal(terminal.pid(), name);
        }
        assert_eq!(terminal.exit_code(), 130);
        assert_given_back(&mut terminal);
        assert_eq!(
            project.run("report --format json").json()["error"],
            "the player was interrupted"
        );
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_the_player_returns() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");
    terminal.sees("19.0 °C").press("\x1a");
    terminal.until("the shell's screen", |display| {
        display
            .written
            .windows(8)
            .any(|bytes| bytes == b"\x1b[?1049l")
    });
    signal(terminal.pid(), "CONT");
    terminal
        .until("the player's screen", |display| {
            display.parser.screen().alternate_screen()
        })
        .press("r")
        .sees("passed, ");
}

#[test]
fn the_editor_is_opened_at_the_steps_line() {
    let project = Project::of_samples();
    let editor = [(
        "EDITOR",
        "sh -c 'read typed; echo \"$typed $1 $2\" > opened' sh",
    )];
    let mut terminal = Terminal::with(&project, "play warm-up --demo", &editor);
    terminal
        .sees("19.0 °C")
        .press("jjo")
        .until("the editor", |display| {
            !display.parser.screen().alternate_screen()
        });
    terminal.press("hello\r").sees("Ask for 21 °C");
    let opened = project.read("opened");
    assert!(
        opened.starts_with("hello +13 /") && opened.ends_with("scenarios/warm-up.scenario.json\n"),
        "{opened}"
    );
}

#[test]
fn no_color_and_ascii_are_honoured_and_a_copy_goes_through_the_terminal() {
    let project = Project::of_samples();
    let mut terminal = Terminal::with(
        &project,
        "--ascii --demo play warm-up",
        &[("NO_COLOR", "1")],
    );
    terminal
        .sees("19.0")
        .press("ry")
        .sees("sent to the clipboard");
    terminal.look(|display| {
        let written = String::from_utf8_lossy(&display.written);
        assert!(
            written.is_ascii()
                && !written.contains("38;5")
                && written.contains("\x1b]52;c;IyB3YXJtLXVw")
        );
    });
}

#[test]
fn a_second_player_is_told_who_has_the_host_and_watches_without_disturbing() {
    let project = Project::of_samples();
    project.scenario("other", json!({"watch": ["Thermostat.CurrentTemperature"]}));
    let host = project.host("");
    let mut first = Terminal::open(&project, &format!("play warm-up --port {}", host.port));
    first.sees("19.0 °C").press("nn").sees("18.0 °C");
    let mut second = Terminal::open(&project, &format!("play other --port {}", host.port));
    second
        .sees("is running warm-up")
        .sees("18.0 °C")
        .press("r")
        .sees("is busy");
    first.press("c").sees("passed, ");
    second.sees("20.1 °C");
    until("one run alone", || {
        project.files(".stepdeck/runs").len() == 1
    });
}

#[test]
fn a_yes_that_is_typed_ahead_writes_nothing_to_a_plc() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play VLV-201-OPEN-001 --demo");

    terminal
        .sees("VLV-201")
        .press("ry")
        .sees("Write to the PLC?")
        .sees("before the question");
    assert!(project.files(".stepdeck/runs").is_empty());

    terminal.press("y").sees("passed, ");
}

#[test]
fn the_late_tail_of_an_arrow_key_does_not_act() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");
    terminal.sees("19.0 °C").press(":").sees("Palette");

    // The palette goes once the lone Esc has acted, so the tail is certain to be late.
    terminal.press("\x1b").loses("Palette");
    terminal.press("[A:").sees("Palette");
    terminal.press("\x1b").loses("Palette");

    // Had the tail's A acted, this one would turn the setting off.
    terminal.press("A").sees("rerun on save is on");
}

#[test]
fn esc_and_a_bracket_swallow_no_key() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");

    terminal.sees("19.0 °C").press("\x1b[q");
    assert_eq!(terminal.exit_code(), 0);
}

#[test]
fn a_plain_paste_arrives_whole_and_as_text() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");
    terminal.sees("19.0 °C").press("rvfnote:").sees("note:");

    let paste = "quite a long line\r".repeat(170) + "the end";
    terminal.press(&paste).sees("the end");
    terminal.press("\r").sees("verdict saved");

    project.run("report").says(&paste.replace('\r', " "));
}

#[test]
fn a_huge_paste_is_refused_by_name_and_ctrl_c_still_quits() {
    let text = "every run passes ".repeat(60_000);

    for paste in [format!("\x1b[200~{text}\x1b[201~"), text] {
        let project = Project::of_samples();
        let mut terminal = Terminal::open(&project, "play warm-up --demo");

        terminal.sees("19.0 °C").press(&paste).sees("64 KiB");
        terminal.press(&paste).press("\x03");

        assert_eq!(terminal.exit_code(), 130);
        assert_given_back(&mut terminal);
    }
}

#[test]
fn the_player_follows_the_size_of_its_terminal() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");
    terminal.sees("19.0 °C");

    let lower = portable_pty::PtySize {
        rows: 10,
        cols: 80,
        ..Default::default()
    };
    terminal.master.resize(lower).unwrap();

    terminal.until("a screen of ten rows", |display| {
        display
            .parser
            .screen()
            .contents()
            .trim_end()
            .lines()
            .count()
            == 10
    });
}

#[test]
fn the_player_refuses_an_open_scenario_while_another_file_has_its_id() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play warm-up --demo");
    terminal.sees("19.0 °C");

    let plc = project.read("scenarios/VLV-201-OPEN-001.json");
    project.write(
        "scenarios/warm-up.json",
        plc.replace("VLV-201-OPEN-001", "warm-up"),
    );
    terminal
        .sees("warm-up.json has the id")
        .press("r")
        .sees("cannot run");

    std::fs::remove_file(project.root.join("scenarios/warm-up.json")).unwrap();
    terminal
        .loses("warm-up.json has the id")
        .press("r")
        .sees("passed, ");
}
