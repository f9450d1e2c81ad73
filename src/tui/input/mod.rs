//! From what the terminal sends to keys, pastes and what the mouse does.
//!
//! | Module | Its one job |
//! |---|---|
//! | `unix`, `windows` | Wait for the terminal, and read what has arrived |
//! | `decoder` | Bytes to keys and mouse reports, however a slow link has cut them up |
//! | `burst` | Tells a paste that the terminal did not mark from typing |

mod burst;
#[cfg(unix)]
mod decoder;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers, MouseEvent};

use super::message::Message;
use super::theme::Tone;
use burst::Burst;
#[cfg(unix)]
use unix::Source;
#[cfg(windows)]
use windows::Source;

/// The most text that one paste or one text field may hold.
pub const MAX_TEXT_BYTES: usize = 64 << 10;
pub const TOO_MUCH_TEXT: &str = "typed or pasted text is limited to 64 KiB, so this was not taken";

#[derive(Clone, Debug, PartialEq)]
enum Input {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    /// A paste of more than [`MAX_TEXT_BYTES`], of which nothing is kept.
    TooMuchText,
}

impl Input {
    fn into_message(self, arrived_at: Instant) -> Message {
        match self {
            Self::Key(key) => Message::Key(key, arrived_at),
            Self::Mouse(mouse) => Message::Mouse(mouse),
            Self::Paste(text) => Message::Paste(text),
            Self::TooMuchText => Message::Notice(Tone::Warn, TOO_MUCH_TEXT.to_owned()),
        }
    }
}

pub struct Keyboard {
    source: Source,
    burst: Burst,
    /// When the oldest input that has not been passed on arrived.
    arrived_at: Instant,
}

impl Keyboard {
    /// `on_resize` is called whenever the terminal changes its size.
    pub fn open(on_resize: impl Fn() + Send + 'static) -> io::Result<Self> {
        Ok(Self {
            source: Source::open(on_resize)?,
            burst: Burst::default(),
            arrived_at: Instant::now(),
        })
    }

    /// Waits for input, for at most `patience`. An error means that the terminal is gone.
    pub fn read(&mut self, patience: Duration) -> io::Result<Vec<Message>> {
        let arrived = if self.burst.is_under_way() {
            self.source.read(burst::GAP)?
        } else {
            let arrived = self.source.read(patience)?;
            self.arrived_at = Instant::now();
            arrived
        };

        let inputs = match arrived {
            Some(inputs) => self.burst.take(inputs),
            None => self.burst.end(),
        };

        Ok(inputs
            .into_iter()
            .map(|input| input.into_message(self.arrived_at))
            .collect())
    }
}

fn ctrl_c() -> KeyEvent {
    KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL)
}
