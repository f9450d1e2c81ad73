//! Ending a process, and what it left behind.

use std::process::{Child, Command};

use serde_json::Value;

/// A process that has ended. Its assertions give it back, so that they can be chained.
pub struct Done {
    /// The exit code, or -1 if a signal ended it.
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Done {
    /// Waits for the process to end.
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();

        Self {
            code: output.status.code().unwrap_or(-1),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Runs the command to its end.
    pub fn run(command: &mut Command) -> Self {
        Self::of(command.spawn().unwrap())
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.printed());
        self
    }

    /// Asserts that the text is on standard output or on standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let is_said = self.out.contains(text) || self.err.contains(text);
        assert!(is_said, "no {text:?} in:\n{}", self.printed());
        self
    }

    /// Standard output, which must be one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.out) {
            Ok(value) => value,
            Err(error) => panic!("{error}:\n{}", self.printed()),
        }
    }

    /// Standard output, and then standard error.
    pub fn printed(&self) -> String {
        format!("{}\n{}", self.out, self.err)
    }
}

/// Ends a process with no chance to clean up, and waits until it is gone.
pub fn kill(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// `name` is as `kill` takes it, such as `INT`.
pub fn signal(pid: u32, name: &str) {
    let script = format!("kill -{name} {pid}");
    let status = Command::new("sh").args(["-c", &script]).status().unwrap();
    assert!(status.success());
}
