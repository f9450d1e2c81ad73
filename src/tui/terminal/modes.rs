//! The modes that the player puts a terminal in, and the one cleanup that ends them.

use std::io::{self, stdout};

use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::style::ResetColor;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

pub fn enter(reports_mouse: bool) -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, cursor::Hide)?;

    // The old Windows console has no such mode, and the player works without it.
    let _ = execute!(stdout(), EnableBracketedPaste);

    if reports_mouse {
        execute!(stdout(), mouse::ON)?;
    }
    Ok(())
}

/// The one cleanup: for an exit, a panic, a signal, the editor and a suspension. Each part is tried
/// whatever became of the others, and a dead terminal is no error.
pub fn restore() {
    // On Windows this goes back to the raw mode that it found, so it has to come first.
    #[cfg(windows)]
    let _ = execute!(stdout(), mouse::OFF);

    // This needs no write, so it works even on a link that takes no more bytes.
    let _ = terminal::disable_raw_mode();

    #[cfg(unix)]
    let _ = execute!(stdout(), mouse::OFF);
    let _ = execute!(stdout(), DisableBracketedPaste);
    let _ = execute!(stdout(), ResetColor, LeaveAlternateScreen, cursor::Show);
}

/// Mode 1000 reports clicks and the wheel, 1002 adds drags, and 1006 asks for the SGR form.
/// Crossterm's own command would add 1003, which reports every motion and floods a slow link.
#[cfg(unix)]
mod mouse {
    use crossterm::style::Print;

    pub const ON: Print<&str> = Print("\x1b[?1000h\x1b[?1002h\x1b[?1006h");
    pub const OFF: Print<&str> = Print("\x1b[?1006l\x1b[?1002l\x1b[?1000l");
}

/// The Windows console has one switch for the mouse, which is set by a call and not by a sequence.
#[cfg(windows)]
mod mouse {
    use crossterm::event::{DisableMouseCapture, EnableMouseCapture};

    pub const ON: EnableMouseCapture = EnableMouseCapture;
    pub const OFF: DisableMouseCapture = DisableMouseCapture;
}
