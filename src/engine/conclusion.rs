//! How a step ended. This is the one place where that becomes the sentence in the run's record.

use std::fmt;

use super::evaluation::{Evaluation, Found};
use crate::model::Ticks;
use crate::record::{Outcome, Seen, StepResult};
use crate::text::{count, list};

/// How many members a sentence names before it only counts the rest.
const NAMED: usize = 5;

#[derive(Debug)]
pub enum Conclusion {
    Acknowledged,
    Driven,
    /// The host took the write, but nothing confirmed that it was applied.
    Unconfirmed {
        warning: String,
        /// This kind of host normally does confirm a write.
        was_due: bool,
    },
    Advanced,

    /// An `expect` looked once.
    Checked(Evaluation),
    HeldAtOnce(Evaluation),
    HeldAfterHops {
        last: Evaluation,
        hops: usize,
    },
    /// A wait on a real clock was met.
    HeldAfter {
        last: Evaluation,
        elapsed: Ticks,
    },
    /// A hop did not move the clock, so that waiting longer could change nothing.
    NothingScheduled(Evaluation),
    TimedOut {
        last: Evaluation,
        elapsed: Ticks,
    },

    NothingToWatch,
    Settled {
        elapsed: Ticks,
    },
    /// Nothing moved, but the budget ran out before enough polls had shown that.
    TooShortToSettle {
        budget: Ticks,
    },
    KeptMoving {
        moving: Vec<Seen>,
        elapsed: Ticks,
    },

    Read {
        seen: Seen,
        shown: String,
    },
    ReadUntrusted {
        seen: Seen,
        quality: String,
    },
    ReadBack,
    /// These tags of a PLC scenario's initial state are not as they were written.
    NotReadBack(Vec<Evaluation>),

    /// The host said no, for this reason.
    Refused(String),
    /// The step could not find out, for this reason.
    Undecided(String),
}

/// Which values a step ended on.
#[derive(Debug)]
pub enum Basis {
    True,
    /// Those from before a drive.
    Held,
    /// Those from before a drive, where the true ones would have ended the step the other way.
    Racy {
        held: Vec<Seen>,
        truth: Vec<Seen>,
    },
}

/// How a step ended, and on which values.
#[derive(Debug)]
pub struct StepEnd {
    pub conclusion: Conclusion,
    pub basis: Basis,
}

impl From<Conclusion> for StepEnd {
    fn from(conclusion: Conclusion) -> Self {
        Self {
            conclusion,
            basis: Basis::True,
        }
    }
}

impl From<StepEnd> for Outcome {
    fn from(StepEnd { conclusion, basis }: StepEnd) -> Self {
        let mut outcome = Self::new(conclusion.result(), conclusion.to_string());
        outcome.unacknowledged =
            matches!(conclusion, Conclusion::Unconfirmed { was_due: true, .. });
        outcome.held = !matches!(basis, Basis::True);

        match basis {
            Basis::True | Basis::Held => outcome.seen = conclusion.into_seen(),
            Basis::Racy { held, truth } => {
                outcome.seen = held;
                outcome.racy = truth;
            }
        }
        outcome
    }
}

impl Conclusion {
    fn result(&self) -> StepResult {
        match self {
            Self::Checked(evaluation) => match evaluation.found {
                Found::Holds { .. } => StepResult::Ok,
                Found::Untrusted { .. } => StepResult::Unknown,
                _ => StepResult::Failed,
            },
            Self::Acknowledged
            | Self::Driven
            | Self::Unconfirmed { .. }
            | Self::Advanced
            | Self::HeldAtOnce(_)
            | Self::HeldAfterHops { .. }
            | Self::HeldAfter { .. }
            | Self::NothingToWatch
            | Self::Settled { .. }
            | Self::Read { .. }
            | Self::ReadBack => StepResult::Ok,
            Self::NothingScheduled(_)
            | Self::TimedOut { .. }
            | Self::TooShortToSettle { .. }
            | Self::KeptMoving { .. }
            | Self::Refused(_) => StepResult::Failed,
            Self::ReadUntrusted { .. } | Self::NotReadBack(_) | Self::Undecided(_) => {
                StepResult::Unknown
            }
        }
    }

    /// The values that decided the step.
    fn into_seen(self) -> Vec<Seen> {
        match self {
            Self::Checked(last)
            | Self::HeldAtOnce(last)
            | Self::HeldAfterHops { last, .. }
            | Self::HeldAfter { last, .. }
            | Self::NothingScheduled(last)
            | Self::TimedOut { last, .. } => last.seen,
            Self::KeptMoving { moving, .. } => moving,
            Self::Read { seen, .. } | Self::ReadUntrusted { seen, .. } => vec![seen],
            Self::NotReadBack(tags) => tags.into_iter().flat_map(|tag| tag.seen).collect(),
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Acknowledged => f.write_str("acknowledged"),
            Self::Driven => f.write_str("driven"),
            Self::Unconfirmed { warning, .. } => write!(f, "warning: {warning}"),
            Self::Advanced => Ok(()),

            Self::Checked(last) => write!(f, "{last}"),
            Self::HeldAtOnce(last) => write!(f, "held at once: {last}"),
            Self::HeldAfterHops { last, hops } => write!(f, "{last} after {}", count(*hops, "hop")),
            Self::HeldAfter { last, elapsed } => write!(f, "{last} after {elapsed}"),
            Self::NothingScheduled(last) => write!(f, "{last}, and nothing more is scheduled"),
            Self::TimedOut { last, elapsed } => write!(f, "timed out after {elapsed}: {last}"),

            Self::NothingToWatch => f.write_str("nothing to watch"),
            Self::Settled { elapsed } => write!(f, "settled after {elapsed}"),
            Self::TooShortToSettle { budget } => {
                write!(f, "{budget} is too short for three quiet polls")
            }
            Self::KeptMoving { moving, elapsed } => {
                let paths: Vec<&str> = moving.iter().map(|seen| seen.path.as_str()).collect();
                let paths = list(&paths, NAMED);
                write!(f, "did not settle in {elapsed}: {paths} kept moving")
            }

            Self::Read { shown, .. } => write!(f, "was {shown}"),
            Self::ReadUntrusted { seen, quality } => {
                write!(f, "{} has the quality {quality}", seen.path)
            }
            Self::ReadBack => f.write_str("all read back"),
            Self::NotReadBack(tags) => write_not_read_back(f, tags),

            Self::Refused(why) | Self::Undecided(why) => f.write_str(why),
        }
    }
}

fn write_not_read_back(f: &mut fmt::Formatter<'_>, tags: &[Evaluation]) -> fmt::Result {
    let sentences: Vec<String> = tags.iter().map(Evaluation::to_string).collect();
    let sentences = list(&sentences, NAMED);
    write!(f, "the initial state did not read back: {sentences}")?;

    if tags.iter().all(Evaluation::names_cause) {
        return Ok(());
    }
    f.write_str(
        ". The gateway took the write, so the PLC may have changed the tag again. If it is a \
         handshake bit that the PLC clears at once, write it in 'sequence' instead of \
         'initial_state'. If its tag group is slow, raise --verify-timeout",
    )
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path();
        match &self.found {
            Found::Holds { actual } => write!(f, "was {actual}"),
            Found::Differs {
                expected,
                actual,
                kind_mismatch,
            } => {
                write!(f, "expected {path} {expected}, but was {actual}")?;
                if let Some(why) = kind_mismatch {
                    write!(f, "; {why}")?;
                }
                Ok(())
            }
            Found::NeverWritten => write!(f, "the block has never written {path}"),
            Found::Untrusted { quality } => write!(
                f,
                "{path} has the quality {quality}, so its value cannot be trusted"
            ),
            Found::MissingField => {
                write!(f, "the last command has no {path}, or a null on the way")
            }
            Found::NotScalar => write!(f, "{path} is not a single value, so it cannot be compared"),
        }
    }
}
