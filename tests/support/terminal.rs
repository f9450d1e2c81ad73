//! The real binary on a real pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{BINARY, Project};

pub struct Display {
    pub parser: vt100::Parser,
    pub written: Vec<u8>,
}

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    pub master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    display: Arc<(Mutex<Display>, Condvar)>,
}

impl Terminal {
    pub fn open(project: &Project, line: &str) -> Self {
        Self::with(project, line, &[])
    }

    pub fn with(project: &Project, line: &str, variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system()
            .openpty(PtySize {
                rows: 24,
                cols: 80,
                ..PtySize::default()
            })
            .unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(shell_words::split(line).unwrap());
        command.cwd(&project.root);
        command.env_clear();
        project
            .environment()
            .into_iter()
            .for_each(|(name, value)| command.env(name, value));
        variables
            .iter()
            .for_each(|(name, value)| command.env(name, value));
        let parser = vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0);
        let display = Arc::new((
            Mutex::new(Display {
                parser,
                written: Vec::new(),
            }),
            Condvar::new(),
        ));
        let (mut reader, shared) = (
            pair.master.try_clone_reader().unwrap(),
            Arc::clone(&display),
        );
        std::thread::spawn(move || {
            let mut bytes = [0; 8192];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let mut display = shared.0.lock().unwrap();
                display.parser.process(&bytes[..count]);
                display.written.extend(&bytes[..count]);
                shared.1.notify_all();
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self {
            child: pair.slave.spawn_command(command).unwrap(),
            master: pair.master,
            keyboard,
            display,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Display) -> bool) -> &mut Self {
        let waiting = self.display.1.wait_timeout_while(
            self.display.0.lock().unwrap(),
            Duration::from_secs(120),
            |d| !holds(d),
        );
        let screen = waiting
            .map(|(display, wait)| wait.timed_out().then(|| display.parser.screen().contents()))
            .unwrap();
        assert!(screen.is_none(), "never saw {what}:\n{}", screen.unwrap());
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(text, |display| {
            display.parser.screen().contents().contains(text)
        })
    }

    #[track_caller]
    pub fn loses(&mut self, text: &str) -> &mut Self {
        self.until(&format!("the end of {text}"), |display| {
            !display.parser.screen().contents().contains(text)
        })
    }

    pub fn look<T>(&self, at: impl FnOnce(&Display) -> T) -> T {
        at(&self.display.0.lock().unwrap())
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn exit_code(&mut self) -> u32 {
        super::until("the exit", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
