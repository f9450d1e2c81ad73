//! Sends the difference between two screens, and keeps live values within a budget of bytes.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossterm::QueueableCommand;
use crossterm::terminal::{Clear, ClearType};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;

const BYTES_PER_SECOND: f64 = 3500.0;
const BURST: f64 = 2500.0;
const SHORTEST_GAP: Duration = Duration::from_millis(50);
/// What follows this soon after a key is taken for its answer, and is not held back for long.
const ANSWER: Duration = Duration::from_millis(250);
const ANSWER_GAP: Duration = Duration::from_millis(15);

pub struct Screen<W> {
    pub out: W,
    shown: Buffer,
    credit: f64,
    drawn_at: Instant,
    key_at: Instant,
}

impl<W: Write> Screen<W> {
    pub fn new(out: W) -> Self {
        Self {
            out,
            shown: Buffer::default(),
            credit: BURST,
            drawn_at: Instant::now(),
            key_at: Instant::now(),
        }
    }

    pub fn key_pressed(&mut self) {
        self.key_at = Instant::now();
    }

    /// When the last screen was handed to the terminal.
    pub fn drawn_at(&self) -> Instant {
        self.drawn_at
    }

    /// The next screen is drawn whole.
    pub fn forget(&mut self) {
        self.shown = Buffer::default();
    }

    /// When the next screen may be sent. One that is still being filled in gets a moment, so that it does not flicker.
    pub fn ready_at(&self, is_filling: bool) -> Instant {
        match self.drawn_at.checked_duration_since(self.key_at) {
            None if is_filling => self.key_at + ANSWER_GAP,
            None => self.key_at,
            Some(since_key) if since_key < ANSWER => self.drawn_at + ANSWER_GAP,
            Some(_) => {
                self.drawn_at
                    + SHORTEST_GAP.max(Duration::from_secs_f64(
                        (-self.credit).max(0.0) / BYTES_PER_SECOND,
                    ))
            }
        }
    }

    /// A screen that is the same as the last writes nothing.
    pub fn show(&mut self, next: Buffer) -> io::Result<()> {
        let mut bytes = Vec::new();
        if next.area != self.shown.area {
            bytes.queue(Clear(ClearType::All))?;
            self.shown = Buffer::empty(next.area);
        }
        let changes = self.shown.diff(&next);
        if !changes.is_empty() {
            CrosstermBackend::new(&mut bytes).draw(changes.into_iter())?;
        }
        let cost = if self.key_at.elapsed() < ANSWER {
            0.0
        } else {
            bytes.len() as f64
        };
        self.credit = (self.credit + self.drawn_at.elapsed().as_secs_f64() * BYTES_PER_SECOND)
            .min(BURST)
            - cost;
        (self.shown, self.drawn_at) = (next, Instant::now());
        self.out.write_all(&bytes)?;
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_screen_is_paid_for_before_the_next_unless_a_key_asks_for_that() {
        let mut screen = Screen::new(Vec::new());
        screen.key_at -= 2 * ANSWER;
        screen
            .show(Buffer::with_lines(vec!["█".repeat(80); 24]))
            .unwrap();
        let owed = (screen.ready_at(false) - screen.drawn_at).as_secs_f64();
        assert!((screen.out.len() as f64 - BURST) / owed < 5000.0);
        screen.key_pressed();
        assert!(screen.ready_at(false) <= Instant::now() + ANSWER_GAP);
    }
}
