//! A Unix terminal, read as bytes.
//!
//! Crossterm's own reader is not used here. It has no timeout inside an escape sequence, it leaves
//! the rest of a long paste unread until another key comes, and it spins after a hang-up.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};

use filedescriptor::{POLLIN, poll, pollfd};
use signal_hook::consts::SIGWINCH;
use signal_hook::iterator::Signals;

use super::Input;
use super::decoder::{self, Decoder};

pub struct Source {
    /// Standard input without the buffer of `io::Stdin`, which would hide bytes from `poll`.
    terminal: File,
    decoder: Decoder,
    last_read_at: Instant,
}

impl Source {
    pub fn open(on_resize: impl Fn() + Send + 'static) -> io::Result<Self> {
        let mut resizes = Signals::new([SIGWINCH])?;
        std::thread::spawn(move || resizes.forever().for_each(|_| on_resize()));

        Ok(Self {
            terminal: io::stdin().as_fd().try_clone_to_owned()?.into(),
            decoder: Decoder::default(),
            last_read_at: Instant::now(),
        })
    }

    /// What has arrived, or `None` if the terminal was silent for as long as `patience`.
    pub fn read(&mut self, patience: Duration) -> io::Result<Option<Vec<Input>>> {
        match self.read_once(patience) {
            Err(error) if is_passing(&error) => Ok(Some(Vec::new())),
            result => result,
        }
    }

    fn read_once(&mut self, mut patience: Duration) -> io::Result<Option<Vec<Input>>> {
        if self.decoder.is_unfinished() {
            patience = patience.min(decoder::PAUSE);
        }

        if !self.becomes_readable(patience)? {
            let overdue = self.decoder.silence(self.last_read_at.elapsed());
            return Ok((!overdue.is_empty()).then_some(overdue));
        }

        let mut bytes = [0; 8192];
        let count = self.terminal.read(&mut bytes)?;
        if count == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }

        self.last_read_at = Instant::now();
        Ok(Some(self.decoder.feed(&bytes[..count])))
    }

    fn becomes_readable(&self, patience: Duration) -> io::Result<bool> {
        let mut watched = [pollfd {
            fd: self.terminal.as_raw_fd(),
            events: POLLIN,
            revents: 0,
        }];

        match poll(&mut watched, Some(patience)) {
            Ok(ready) => Ok(ready > 0),
            Err(filedescriptor::Error::Poll(error) | filedescriptor::Error::Io(error)) => {
                Err(error)
            }
            Err(other) => Err(io::Error::other(other)),
        }
    }
}

/// A signal cuts a wait short, and another program may have left the terminal non-blocking.
fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock)
}
