//! The steps that only read: expect, and a PLC scenario's read and its check of the initial state.

use serde_json::Value;

use super::observe::View;
use super::time::POLL;
use super::{Engine, EventSink};
use crate::model::{Address, Reading, field};
use crate::record::{Outcome, Seen, StepResult};
use crate::scenario::Check;
use crate::target::{Fault, Target};
use crate::text::list;

/// What one look at a check found.
pub struct Finding {
    pub holds: bool,
    pub words: String,
    pub seen: Vec<Seen>,
}

impl Finding {
    fn doubt(&self) -> Option<&str> {
        self.seen
            .first()?
            .quality
            .as_deref()
            .filter(|quality| !Reading::is_confirmed(quality))
    }
}

impl<T: Target, S: EventSink> Engine<'_, T, S> {
    pub(super) async fn expect(&mut self, check: &Check<Address>) -> Result<Outcome, Fault> {
        let finding = self.evaluate(check, View::Held).await?;
        let result = match finding.holds {
            true => StepResult::Ok,
            false if finding.doubt().is_some() => StepResult::Unknown,
            false => StepResult::Failed,
        };
        let mut outcome = Outcome {
            seen: finding.seen,
            held: self.held.is_some(),
            ..Outcome::new(result, finding.words)
        };
        if outcome.held
            && self.target.is_stepped()
            && let Ok(truth) = self.evaluate(check, View::True).await
            && truth.holds != finding.holds
        {
            outcome.racy = truth.seen;
        }
        Ok(outcome)
    }

    pub(super) async fn evaluate(
        &mut self,
        check: &Check<Address>,
        view: View,
    ) -> Result<Finding, Fault> {
        self.refuse_secrets(std::iter::once(&check.subject).chain(check.other()))?;
        let whole = self.reading(&check.subject, view).await?;
        let other = match check.other() {
            Some(address) => Some(self.value(address, view).await?),
            None => None,
        };
        Ok(self.assess(check, whole, other))
    }

    /// Judges a check on the whole of its member.
    pub(super) fn assess(
        &self,
        check: &Check<Address>,
        whole: Option<Reading>,
        other: Option<Value>,
    ) -> Finding {
        let (graph, subject) = (&self.script.graph, &check.subject);
        let path = graph.path(subject);
        let Some(whole) = whole else {
            let seen = vec![Seen {
                path: path.clone(),
                ..Seen::default()
            }];
            return Finding {
                holds: false,
                words: format!("the block has never written {path}"),
                seen,
            };
        };
        let actual = subject.pick(&whole.value);
        let is_output = graph[subject.member].contract().is_some();
        let reaches_field = || {
            subject
                .fields
                .iter()
                .try_fold(&whole.value, |value, name| field(value, name))
                .is_some()
        };
        let obstacle = match whole.doubt() {
            Some(quality) => Some(format!(
                "{path} has the quality {quality}, so its value cannot be trusted"
            )),
            None if is_output && !reaches_field() => Some(format!(
                "the last command has no {path}, or a null on the way"
            )),
            None if is_output && (actual.is_object() || actual.is_array()) => Some(format!(
                "{path} is not a single value, so it cannot be compared"
            )),
            None => None,
        };
        let holds = obstacle.is_none() && check.holds(graph, actual, other.as_ref());
        let mut seen = vec![self.seen(
            subject,
            Reading {
                value: actual.clone(),
                quality: whole.quality.clone(),
            },
        )];
        seen.extend(
            check
                .other()
                .zip(other)
                .map(|(address, value)| self.seen(address, value.into())),
        );
        let reader = graph.reader(subject);
        let words = obstacle.unwrap_or_else(|| {
            if holds {
                return format!("was {}", reader.show(&seen[0].value));
            }
            let other = |address: &Address| {
                format!(
                    "{} = {}",
                    graph.path(address),
                    graph.reader(address).exact(&seen[seen.len() - 1].value)
                )
            };
            let expected = check.describe(
                |literal| reader.expected(&literal.value, &literal.raw),
                other,
            );
            let mixed = check
                .kind_mismatch(graph, actual)
                .map(|why| format!("; {why}"));
            format!(
                "expected {path} {expected}, but was {}{}",
                reader.exact(&seen[0].value),
                mixed.unwrap_or_default()
            )
        });
        Finding { holds, words, seen }
    }

    /// A newer host sends a stand-in for a write-only value.
    pub(super) fn refuse_secrets<'x>(
        &self,
        mut addresses: impl Iterator<Item = &'x Address>,
    ) -> Result<(), Fault> {
        let graph = &self.script.graph;
        addresses
            .find(|address| graph.newer && graph.is_secret(address))
            .map_or(Ok(()), |secret| {
                let path = graph.path(secret);
                Err(Fault::Unknown(format!(
                    "this cannot be evaluated: {path} is write-only. Run it with --engine host"
                )))
            })
    }

    pub(super) async fn read(&mut self, subject: &Address) -> Result<Outcome, Fault> {
        let reading = self.reading(subject, View::True).await?.unwrap_or_default();
        let graph = &self.script.graph;
        let outcome = match reading.doubt() {
            Some(quality) => Outcome::new(
                StepResult::Unknown,
                format!("{} has the quality {quality}", graph.path(subject)),
            ),
            None => Outcome::new(
                StepResult::Ok,
                format!("was {}", graph.reader(subject).show(&reading.value)),
            ),
        };
        Ok(Outcome {
            seen: vec![self.seen(subject, reading)],
            ..outcome
        })
    }

    /// A tag group often scans once a second, so a tag that differs is read again for a while.
    pub(super) async fn verify(&mut self, checks: &[Check<Address>]) -> Result<Outcome, Fault> {
        let deadline = self.controls.active_time() + self.script.verify_timeout;
        let mut open: Vec<&Check<Address>> = checks.iter().collect();
        loop {
            let mut differing = Vec::new();
            for check in open {
                let finding = self.evaluate(check, View::True).await?;
                differing.extend((!finding.holds).then_some((check, finding)));
            }
            let left = deadline.saturating_sub(self.controls.active_time());
            if differing.is_empty() {
                return Ok(Outcome::new(StepResult::Ok, "all read back"));
            } else if left.is_zero() {
                let detail = self.why_not_read_back(&differing);
                let seen = differing
                    .into_iter()
                    .flat_map(|(_, finding)| finding.seen)
                    .collect();
                return Ok(Outcome {
                    seen,
                    ..Outcome::new(StepResult::Unknown, detail)
                });
            }
            open = differing.into_iter().map(|(check, _)| check).collect();
            self.rest((POLL * 2).min(left), |_| false).await?;
            self.gate().await?;
        }
    }

    fn why_not_read_back(&self, differing: &[(&Check<Address>, Finding)]) -> String {
        let words: Vec<_> = differing.iter().map(|(_, found)| &found.words).collect();
        let detail = format!("the initial state did not read back: {}", list(&words, 5));

        // A bad quality or a value of another kind is a cause, and the words name it already.
        let is_unexplained = |(check, found): &(&Check<Address>, Finding)| {
            let actual = &found.seen[0].value;
            found.doubt().is_none() && check.kind_mismatch(&self.script.graph, actual).is_none()
        };
        if !differing.iter().any(is_unexplained) {
            return detail;
        }

        format!(
            "{detail}. The gateway took the write, so the PLC may have changed the tag again. If \
             it is a handshake bit that the PLC clears at once, write it in 'sequence' instead of \
             'initial_state'. If its tag group is slow, raise --verify-timeout"
        )
    }
}
