//! Why text cannot be written for an author.

use crate::model::Mistake;
use crate::scenario::lint::AFTER_DRIVE_FIX;

/// Why a step was not added to a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InsertError {
    #[error("the file has changed on disk since this run began. Run it again first")]
    FileChanged,
    #[error("a check cannot stand inside the setup. Step to its end first")]
    CheckInSetup,
    #[error("a check straight after a drive would see the old value; {AFTER_DRIVE_FIX}")]
    CheckAfterDrive,
    #[error("checks can be added only to a Dale scenario")]
    NotDale,
    #[error("that value is write-only, and stays out of the file")]
    Secret,
    #[error("only a single value can be checked. Pick a field")]
    CompoundValue,
    #[error("that would break the file: {0}")]
    WouldBreak(Mistake),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that is not a C# namespace; write it like My.Project.Tests")]
pub struct InvalidNamespace;
