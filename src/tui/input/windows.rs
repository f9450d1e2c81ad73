//! The Windows console, which hands over whole keys and so needs no decoding.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyEventKind, MouseEventKind};

use super::Input;

const MOST_KEYS_PER_READ: usize = 4096;

pub struct Source {
    on_resize: Box<dyn Fn() + Send>,
}

impl Source {
    pub fn open(on_resize: impl Fn() + Send + 'static) -> io::Result<Self> {
        Ok(Self {
            on_resize: Box::new(on_resize),
        })
    }

    /// All that has arrived, or `None` if the console was silent for as long as `patience`.
    pub fn read(&mut self, patience: Duration) -> io::Result<Option<Vec<Input>>> {
        if !event::poll(patience)? {
            return Ok(None);
        }

        let mut inputs = Vec::new();
        while inputs.len() < MOST_KEYS_PER_READ && event::poll(Duration::ZERO)? {
            match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => {
                    inputs.push(Input::Key(key));
                }
                // The console cannot be asked to leave out plain motion, as a Unix terminal can.
                Event::Mouse(mouse) if mouse.kind != MouseEventKind::Moved => {
                    inputs.push(Input::Mouse(mouse));
                }
                Event::Resize(..) => (self.on_resize)(),
                _ => {}
            }
        }
        Ok(Some(inputs))
    }
}
