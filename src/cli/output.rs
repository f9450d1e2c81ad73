//! Exit codes, and everything that is printed.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    Failed = 1,
    Usage = 2,
    Unknown = 3,
    Unreviewed = 4,
    Interrupted = 130,
}

impl Exit {
    /// The first of 1, 3 and 4 that either earned.
    pub fn and(self, other: Self) -> Self {
        if self == Self::Passed || (other != Self::Passed && (other as u8) < self as u8) {
            other
        } else {
            self
        }
    }

    pub fn because(self, message: impl ToString) -> Failure {
        Failure {
            exit: self,
            message: message.to_string(),
        }
    }
}

pub struct Failure {
    exit: Exit,
    pub message: String,
}

pub type Outcome<T = Exit> = Result<T, Failure>;

pub fn usage(message: impl ToString) -> Failure {
    Exit::Usage.because(message)
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Shape {
    #[value(alias = "table")]
    Text,
    Json,
}

#[derive(clap::Args)]
pub struct ShapeFlag {
    /// With json, standard output is one JSON value and nothing else
    #[arg(short, long, value_name = "SHAPE", ignore_case = true)]
    pub output: Option<Shape>,
}

#[derive(Clone, Copy)]
pub struct Output {
    pub is_json: bool,
}

impl Output {
    pub fn new(shape: Option<Shape>) -> Self {
        Self {
            is_json: shape == Some(Shape::Json),
        }
    }

    /// Prints whichever of the two was asked for.
    pub fn either(
        self,
        json: impl FnOnce() -> Value,
        lines: impl FnOnce() -> Vec<String>,
    ) -> Outcome<()> {
        match self.is_json {
            true => print(crate::text::json(&json()) + "\n"),
            false => print(
                lines()
                    .iter()
                    .map(|line| printable(line) + "\n")
                    .collect::<String>(),
            ),
        }
    }

    pub fn fail(self, Failure { exit, message }: Failure) -> Exit {
        say(&format!("error: {message}"));
        let _ = self.either(|| json!({"error": message}), Vec::new);
        exit
    }
}

/// To standard output. A reader that has gone away is no error, and does not change the exit code.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes.as_ref()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Exit::Unknown.because(format!("standard output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

/// To standard error.
pub fn say(words: &str) {
    let _ = io::stderr().write_all((printable(words) + "\n").as_bytes());
}

/// To a file, with its folders made, or for `-` or none to standard output.
pub fn deliver(path: Option<&Path>, bytes: impl AsRef<[u8]>) -> Outcome<()> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return print(bytes);
    };
    let written = path
        .parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, bytes));
    written.map_err(|error| {
        Exit::Unknown.because(format!("{} cannot be written: {error}", path.display()))
    })?;
    say(&format!("wrote {}", path.display()));
    Ok(())
}
