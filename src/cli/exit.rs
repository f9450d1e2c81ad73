//! How a command ends: with an exit code, or with an error that has one.

use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Passed = 0,
    /// A scenario failed or is invalid.
    Failed = 1,
    /// The command line is wrong, or names nothing to do.
    Usage = 2,
    /// stepdeck could not find out, or could not write what it found.
    Unknown = 3,
    /// The steps passed, and the gate found a run that is not verified.
    Unreviewed = 4,
    Interrupted = 130,
}

impl Exit {
    /// The code for a command that has earned both. Of two that are not a pass, the lower is the
    /// worse: a failure outranks not finding out, which outranks a missing verdict.
    pub fn worse(self, other: Self) -> Self {
        match (self, other) {
            (Self::Passed, only) | (only, Self::Passed) => only,
            _ => std::cmp::min_by_key(self, other, |exit| *exit as u8),
        }
    }

    /// The error that ends a command with this code.
    pub fn because(self, message: impl ToString) -> Failure {
        Failure {
            exit: self,
            message: message.to_string(),
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

/// Why a command could not do its work. This is the edge at which the other modules' errors become
/// words, since all that is left to do with one is to print it.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub exit: Exit,
    pub message: String,
}

pub type CliResult<T> = Result<T, Failure>;

/// The error for a command line that is wrong.
pub fn usage(message: impl ToString) -> Failure {
    Exit::Usage.because(message)
}

#[cfg(test)]
mod tests {
    use super::Exit;

    #[test]
    fn the_worse_code_wins_in_either_order() {
        let worst_first = [Exit::Failed, Exit::Unknown, Exit::Unreviewed, Exit::Passed];

        for (position, &worse) in worst_first.iter().enumerate() {
            for &better in &worst_first[position..] {
                assert_eq!(worse.worse(better), worse);
                assert_eq!(better.worse(worse), worse);
            }
        }
    }
}
