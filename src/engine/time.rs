//! The steps that take time: advance, waitUntil and settle, on a stepped clock and on a real one.

use std::time::Duration;

use serde_json::Value;

use super::checks::Finding;
use super::log::LONGEST_UNREAD;
use super::observe::View;
use super::{Engine, EventSink, Pace};
use crate::model::compare::same;
use crate::model::{Address, Change, Ticks};
use crate::record::{Outcome, StepResult};
use crate::scenario::Check;
use crate::target::{Fault, Target};
use crate::text::{count, list};

const MOST_SLICES: i64 = 200;
pub(super) const POLL: Duration = Duration::from_millis(100);
pub(super) const QUIET_FRAME: Ticks = Ticks(Ticks::SECOND.0 / 2);
const QUIET_POLLS: usize = 3;

/// Where an advance is cut, as offsets from its start: every second, or in 200 parts if it is longer than that.
fn slices(span: Ticks) -> impl Iterator<Item = Ticks> {
    let parts = ((span.0 + Ticks::SECOND.0 - 1) / Ticks::SECOND.0).clamp(1, MOST_SLICES);
    (1..=parts).map(move |part| match span > Ticks::whole_seconds(MOST_SLICES) {
        true => Ticks(span.0 * part / parts),
        false => Ticks::whole_seconds(part).min(span),
    })
}

impl<T: Target, S: EventSink> Engine<'_, T, S> {
    pub(super) async fn advance(&mut self, span: Ticks) -> Result<(), Fault> {
        let mut done = Ticks::ZERO;
        for mark in slices(span) {
            if done > Ticks::ZERO {
                self.gate().await?;
            }
            self.pass(mark - done).await?;
            done = mark;
        }
        Ok(())
    }

    /// Lets one slice of time pass.
    pub(super) async fn pass(&mut self, span: Ticks) -> Result<(), Fault> {
        self.release();
        if self.target.is_stepped() {
            self.move_clock(Some(span)).await.map(drop)
        } else {
            self.rest(span.duration(), |_| false).await.map(drop)
        }
    }

    /// Moves a stepped clock, at the playback speed. Gives how far it went.
    async fn move_clock(&mut self, span: Option<Ticks>) -> Result<Ticks, Fault> {
        let (from, began) = (self.target.now(), tokio::time::Instant::now());
        self.release();
        self.target.move_clock(span).await?;
        self.record_changes();
        self.log_schedule.count_move();
        self.record_log_if_due().await;

        let moved = self.target.now() - from;
        while let Some(speed) = self.controls.speed
            && self.to_replay.is_none()
            && self.controls.pace != Pace::Beat
            && !self.controls.wants_gate()
        {
            match tokio::time::timeout_at(began + moved.duration().div_f64(speed), self.listen())
                .await
            {
                Ok(heard) => heard?,
                Err(_) => break,
            }
        }
        Ok(moved)
    }

    /// Sleeps on a real clock, recording what arrives. Ends early, with the change, if one is `wanted`.
    pub(super) async fn rest(
        &mut self,
        span: Duration,
        wanted: impl Fn(&Change) -> bool,
    ) -> Result<Option<Change>, Fault> {
        let end = self.controls.active_time() + span;
        loop {
            // Reading before the sleep takes its time out of the span, and does not add to it.
            self.record_log_if_due().await;

            let left = end.saturating_sub(self.controls.active_time());
            let sleep = left.min(LONGEST_UNREAD);
            if let Ok(heard) = tokio::time::timeout(sleep, self.listen()).await {
                heard?;
            }
            let found = self.record_changes().into_iter().find(&wanted);
            if found.is_some() || self.controls.active_time() >= end {
                return Ok(found);
            }
            if self.controls.wants_gate() {
                self.gate().await?;
            }
        }
    }

    /// The time that counts against a budget.
    fn budget_clock(&self) -> Ticks {
        if self.target.is_stepped() {
            self.target.now()
        } else {
            Ticks::from_duration(self.controls.active_time())
        }
    }

    pub(super) async fn wait_until(
        &mut self,
        check: &Check<Address>,
        budget: Ticks,
    ) -> Result<Outcome, Fault> {
        let (start, graph) = (self.budget_clock(), self.script.graph.clone());
        self.record_changes();
        let first = self.expect(check).await?;
        if first.result == StepResult::Ok {
            return Ok(Outcome {
                detail: format!("held at once: {}", first.detail),
                ..first
            });
        }
        let satisfies = |(member, reading): &Change| {
            *member == check.subject.member
                && check.holds(&graph, check.subject.pick(&reading.value), None)
        };
        let mut brief = self
            .since_drive
            .iter()
            .find(|change| satisfies(change))
            .cloned();
        self.release();
        let mut hops = 0;
        loop {
            hops += 1;
            let mut stalled = false;
            if self.target.is_stepped() {
                stalled = self.move_clock(None).await? == Ticks::ZERO;
            } else if brief.is_none() {
                brief = self
                    .rest(
                        POLL.min((start + budget - self.budget_clock()).duration()),
                        satisfies,
                    )
                    .await?;
            }
            let Finding { holds, words, seen } = match brief.take() {
                Some((_, reading)) => self.assess(check, Some(reading), None),
                None => self.evaluate(check, View::True).await?,
            };
            let elapsed = self.budget_clock() - start;
            let (result, detail) = match holds {
                true if self.target.is_stepped() => (
                    StepResult::Ok,
                    format!("{words} after {}", count(hops, "hop")),
                ),
                true => (StepResult::Ok, format!("{words} after {elapsed}")),
                false if stalled => (
                    StepResult::Failed,
                    format!("{words}, and nothing more is scheduled"),
                ),
                false if elapsed >= budget => (
                    StepResult::Failed,
                    format!("timed out after {elapsed}: {words}"),
                ),
                false => {
                    self.gate().await?;
                    continue;
                }
            };
            return Ok(Outcome {
                seen,
                ..Outcome::new(result, detail)
            });
        }
    }

    pub(super) async fn settle(
        &mut self,
        targets: &[Address],
        budget: Ticks,
    ) -> Result<Outcome, Fault> {
        if targets.is_empty() {
            return Ok(Outcome::new(StepResult::Ok, "nothing to watch"));
        }
        self.refuse_secrets(targets.iter())?;
        let (start, stepped) = (self.budget_clock(), self.target.is_stepped());
        let mut truth = match stepped && self.held.is_some() {
            true => Some(self.values(targets, View::True).await?),
            false => None,
        };
        let mut before = self.values(targets, View::Held).await?;
        let (mut quiet, mut moving) = (0, Vec::new());
        loop {
            if stepped {
                self.move_clock(None).await?;
            } else {
                self.pass(Ticks::from_duration(POLL)).await?;
            }
            let after = self.values(targets, View::True).await?;
            let differing = |before: &[Value]| {
                (0..after.len())
                    .filter(|&n| !same(&before[n], &after[n]))
                    .collect()
            };
            let moved: Vec<usize> = differing(&before);
            quiet = if moved.is_empty() { quiet + 1 } else { 0 };
            if !moved.is_empty() {
                moving = moved
                    .iter()
                    .map(|&n| self.seen(&targets[n], after[n].clone().into()))
                    .collect();
            }
            let elapsed = self.budget_clock() - start;
            let settled = quiet >= if stepped { 1 } else { QUIET_POLLS };
            let truth = truth.take();
            if settled || elapsed >= budget {
                let names: Vec<_> = moving.iter().map(|seen| seen.path.as_str()).collect();
                let mut outcome = match (settled, names.is_empty()) {
                    (true, _) => Outcome::new(StepResult::Ok, format!("settled after {elapsed}")),
                    (false, true) => Outcome::new(
                        StepResult::Failed,
                        format!("{budget} is too short for three quiet polls"),
                    ),
                    (false, false) => {
                        let detail = format!(
                            "did not settle in {elapsed}: {} kept moving",
                            list(&names, 5)
                        );
                        Outcome {
                            seen: moving,
                            ..Outcome::new(StepResult::Failed, detail)
                        }
                    }
                };
                outcome.held = truth.is_some();
                if let Some(truth) = truth.filter(|truth| differing(truth).is_empty() != settled) {
                    let raced = (0..truth.len()).filter(|&n| !same(&truth[n], &before[n]));
                    let seen = |n: usize, values: &[Value]| {
                        self.seen(&targets[n], values[n].clone().into())
                    };
                    (outcome.seen, outcome.racy) =
                        raced.map(|n| (seen(n, &before), seen(n, &truth))).unzip();
                }
                return Ok(outcome);
            }
            self.gate().await?;
            // A write by hand at the gate is no movement across a hop.
            before = if stepped {
                self.values(targets, View::True).await?
            } else {
                after
            };
        }
    }

    async fn values(&mut self, addresses: &[Address], view: View) -> Result<Vec<Value>, Fault> {
        let mut values = Vec::with_capacity(addresses.len());
        for address in addresses {
            values.push(self.value(address, view).await?);
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_advance_is_cut_each_second_or_in_two_hundred_parts() {
        let marks = |seconds: f64| {
            slices(Ticks::from_seconds(seconds))
                .map(Ticks::seconds)
                .collect::<Vec<_>>()
        };
        assert_eq!(marks(2.5), [1.0, 2.0, 2.5]);
        assert_eq!(marks(1e-9), [0.0]);
        assert_eq!(marks(200.0)[..2], [1.0, 2.0]);
        assert_eq!(
            (marks(300.0).len(), marks(300.0)[0], marks(300.0)[199]),
            (200, 1.5, 300.0)
        );
        assert_eq!(
            marks(crate::scenario::MAX_SECONDS)[199],
            crate::scenario::MAX_SECONDS
        );
    }
}
