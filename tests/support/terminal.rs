//! The real binary on a real pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::project::{BINARY, Project};
use super::waiting;

const ROWS: u16 = 24;
const COLUMNS: u16 = 80;
const PATIENCE: Duration = Duration::from_secs(120);

/// What the program has put on the terminal.
pub struct Display {
    pub parser: vt100::Parser,
    /// Every byte so far, escape sequences included.
    pub written: Vec<u8>,
}

impl Display {
    fn text(&self) -> String {
        self.parser.screen().contents()
    }
}

/// The display, as it is shared between the thread that feeds it and the test that waits on it.
struct Emulator {
    display: Mutex<Display>,
    changed: Condvar,
}

impl Emulator {
    fn new() -> Self {
        let rows = ROWS.try_into().unwrap();
        let columns = COLUMNS.try_into().unwrap();
        let display = Display {
            parser: vt100::Parser::new(rows, columns, 0),
            written: Vec::new(),
        };

        Self {
            display: Mutex::new(display),
            changed: Condvar::new(),
        }
    }

    /// Shows the program's output until it ends.
    fn show(&self, mut output: impl Read) {
        let mut buffer = [0; 8192];

        while let Ok(count @ 1..) = output.read(&mut buffer) {
            let bytes = &buffer[..count];
            let mut display = self.display.lock().unwrap();
            display.parser.process(bytes);
            display.written.extend(bytes);
            self.changed.notify_all();
        }
    }
}

/// The program is killed when this is dropped.
pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    emulator: Arc<Emulator>,
}

impl Terminal {
    /// Starts stepdeck with the arguments in `line`.
    pub fn open(project: &Project, line: &str) -> Self {
        Self::with(project, line, &[])
    }

    /// The same, with further environment variables.
    pub fn with(project: &Project, line: &str, variables: &[(&str, &str)]) -> Self {
        let size = PtySize {
            rows: ROWS,
            cols: COLUMNS,
            ..PtySize::default()
        };
        let pty = native_pty_system().openpty(size).unwrap();

        let emulator = Arc::new(Emulator::new());
        let output = pty.master.try_clone_reader().unwrap();
        std::thread::spawn({
            let emulator = Arc::clone(&emulator);
            move || emulator.show(output)
        });

        let keyboard = pty.master.take_writer().unwrap();
        let command = command(project, line, variables);
        Self {
            child: pty.slave.spawn_command(command).unwrap(),
            master: pty.master,
            keyboard,
            emulator,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits until something holds of the display. It does not poll but is woken by each change,
    /// since the benchmarks time it.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Display) -> bool) -> &mut Self {
        let Emulator { display, changed } = &*self.emulator;
        let (display, wait) = changed
            .wait_timeout_while(display.lock().unwrap(), PATIENCE, |shown| !holds(shown))
            .unwrap();

        assert!(!wait.timed_out(), "never saw {what}:\n{}", display.text());
        drop(display);
        self
    }

    /// Waits until the text is on the screen.
    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(text, |display| display.text().contains(text))
    }

    /// Waits until the text is no longer on the screen.
    #[track_caller]
    pub fn loses(&mut self, text: &str) -> &mut Self {
        let what = format!("the end of {text}");
        self.until(&what, |display| !display.text().contains(text))
    }

    /// Reads something off the display as it is now.
    pub fn look<T>(&self, read: impl FnOnce(&Display) -> T) -> T {
        read(&self.emulator.display.lock().unwrap())
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Waits for the program to end.
    pub fn exit_code(&mut self) -> u32 {
        waiting::until("the exit", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let is_running = matches!(self.child.try_wait(), Ok(None));
        if is_running && self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }
}

fn command(project: &Project, line: &str, variables: &[(&str, &str)]) -> CommandBuilder {
    let mut command = CommandBuilder::new(BINARY);
    command.args(shell_words::split(line).unwrap());
    command.cwd(&project.root);

    command.env_clear();
    for (name, value) in project.environment() {
        command.env(name, value);
    }
    for (name, value) in variables {
        command.env(name, value);
    }
    command
}
