//! The real terminal: its modes, its keys, and lending it to an editor or the shell.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use super::input::Keyboard;
use super::message::Message;

/// How long the reader waits for a key before it looks whether the terminal is wanted elsewhere.
const READ_TURN: Duration = Duration::from_millis(200);

/// Restores the terminal when it is dropped.
pub struct Terminal {
    reader: Arc<Reader>,
}

#[derive(Default)]
struct Reader {
    is_lent: AtomicBool,
    turn: Mutex<()>,
}

impl Terminal {
    pub fn open(messages: Sender<Message>) -> io::Result<Self> {
        // The theme has dealt with NO_COLOR. Crossterm's own handling would also reset bold and reverse.
        crossterm::style::force_color_output(true);
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // A panic on another thread must not leave the player drawing on a terminal that has been given back.
            std::process::exit(101);
        }));
        let terminal = Self {
            reader: Arc::default(),
        };
        enter()?;

        let resizes = messages.clone();
        let keyboard = Keyboard::open(move || _ = resizes.send(resized()))?;
        let reader = Arc::clone(&terminal.reader);
        // The thread is never joined, so that a dead terminal cannot hold up the exit.
        std::thread::spawn(move || reader.forward(keyboard, &messages));

        Ok(terminal)
    }

    pub fn edit(&self, file: &Path, line: usize) -> io::Result<()> {
        let named = ["VISUAL", "EDITOR"]
            .into_iter()
            .filter_map(|name| std::env::var(name).ok())
            .find(|e| !e.trim().is_empty());
        let editor =
            named.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
        let words = shell_words::split(&editor).map_err(io::Error::other)?;
        let Some((program, arguments)) = words.split_first() else {
            return Ok(());
        };
        // An absolute path cannot be taken for an option.
        let (file, mut command) = (std::path::absolute(file)?, Command::new(program));
        let mut at_line = file.clone().into_os_string();
        at_line.push(format!(":{line}"));
        command.args(arguments);
        match Path::new(program)
            .file_stem()
            .and_then(|name| name.to_str())
        {
            Some("code" | "codium") => command.arg("--goto").arg(at_line),
            Some("hx" | "subl" | "zed") => command.arg(at_line),
            Some("notepad") => command.arg(file),
            _ => command.arg(format!("+{line}")).arg(file),
        };
        self.lend(|| {
            command
                .status()
                .map(drop)
                .map_err(|error| io::Error::other(format!("{program}: {error}. Set $EDITOR")))
        })
    }

    pub fn suspend(&self) -> io::Result<()> {
        #[cfg(unix)]
        return self.lend(|| signal_hook::low_level::raise(signal_hook::consts::SIGTSTP));
        #[cfg(not(unix))]
        Ok(())
    }

    pub fn is_lent(&self) -> impl Fn() -> bool + Send + 'static {
        let reader = Arc::clone(&self.reader);
        move || reader.is_lent.load(Ordering::SeqCst)
    }

    fn lend(&self, work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.reader.is_lent.store(true, Ordering::SeqCst);
        let _turn = self.reader.turn.lock();
        restore();
        let done = work();
        self.reader.is_lent.store(false, Ordering::SeqCst);
        enter().and(done)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

impl Reader {
    /// Passes input on until the terminal or the player is gone.
    fn forward(&self, mut keyboard: Keyboard, messages: &Sender<Message>) {
        loop {
            if self.is_lent.load(Ordering::SeqCst) {
                std::thread::sleep(READ_TURN / 10);
                continue;
            }

            let _turn = self.turn.lock();
            let Ok(arrived) = keyboard.read(READ_TURN) else {
                let _ = messages.send(Message::Interrupted);
                return;
            };

            for message in arrived {
                if messages.send(message).is_err() {
                    return;
                }
            }
        }
    }
}

/// A terminal that reports no size, as a serial line does, is taken for 80x24.
pub fn resized() -> Message {
    let (columns, rows) = terminal::size()
        .ok()
        .filter(|(columns, rows)| *columns > 0 && *rows > 0)
        .unwrap_or((80, 24));
    Message::Resize(columns.min(1000), rows.min(500))
}

/// Nothing confirms a copy. tmux drops OSC 52 by default, so there its own buffer is filled too.
pub fn copy(text: String) -> io::Result<()> {
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(&text))?;
    if std::env::var_os("TMUX").is_some() {
        std::thread::spawn(move || {
            let mut tmux = Command::new("tmux");
            let mut child = tmux
                .args(["load-buffer", "-w", "-"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            let written = child
                .stdin
                .take()
                .map(|mut input| input.write_all(text.as_bytes()));
            child.wait().map(|_| written)
        });
    }
    Ok(())
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)?;
    // The old Windows console has no such mode.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

/// The one cleanup, for exit, panic and signals. A dead terminal is no error.
fn restore() {
    let _ = terminal::disable_raw_mode();
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(
        io::stdout(),
        crossterm::style::ResetColor,
        LeaveAlternateScreen,
        cursor::Show
    );
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    /// The test starts itself again in a pseudo-terminal, and there it panics on a thread that is not the player's.
    #[test]
    fn a_panic_gives_the_terminal_back_before_it_is_reported() {
        const INSIDE: &str = "STEPDECK_TEST_PANICS";
        if std::env::var_os(INSIDE).is_some() {
            let _terminal = super::Terminal::open(std::sync::mpsc::channel().0).unwrap();
            let _ = std::thread::spawn(|| panic!("on purpose")).join();
            return;
        }
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_gives_the_terminal_back"]);
        command.env(INSIDE, "1");
        let (mut child, mut written) = (pair.slave.spawn_command(command).unwrap(), String::new());
        drop(pair.slave);
        pair.master
            .try_clone_reader()
            .unwrap()
            .read_to_string(&mut written)
            .unwrap();
        assert_eq!(child.wait().unwrap().exit_code(), 101);
        assert!(written.find("\x1b[?1049l").unwrap() < written.find("on purpose").unwrap());
        assert!(format!("{:?}", pair.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}
