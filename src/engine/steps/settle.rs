//! `settle`: lets time pass until some members stop changing, or until its budget is spent.

use std::sync::Arc;

use serde_json::Value;

use crate::engine::clock::{Clock, POLL_INTERVAL};
use crate::engine::conclusion::{Basis, Conclusion, StepEnd};
use crate::engine::evaluation::seen_at;
use crate::engine::observer::View;
use crate::model::compare::same;
use crate::model::{Address, Graph, Ticks};
use crate::record::Seen;
use crate::target::{Fault, Target};

/// On a real clock, this many polls in a row must find no change.
const QUIET_POLLS: usize = 3;

pub async fn settle(
    clock: &mut Clock<'_, impl Target>,
    members: &[Address],
    budget: Ticks,
) -> Result<StepEnd, Fault> {
    if members.is_empty() {
        return Ok(Conclusion::NothingToWatch.into());
    }
    for address in members {
        clock.observer().require_readable(address)?;
    }

    let settle = Settle {
        graph: Arc::clone(&clock.observer().script.graph),
        members,
        start: clock.budget_time(),
        budget,
    };
    if clock.is_stepped() {
        settle.by_hops(clock).await
    } else {
        Ok(settle.by_polls(clock).await?.into())
    }
}

/// Each list of values below has one value for each of the `members`, in their order.
struct Settle<'a> {
    graph: Arc<Graph>,
    members: &'a [Address],
    start: Ticks,
    budget: Ticks,
}

impl Settle<'_> {
    /// Passes on the first hop across which nothing changes.
    async fn by_hops(&self, clock: &mut Clock<'_, impl Target>) -> Result<StepEnd, Fault> {
        // After a drive the first hop starts from held values. The true ones tell whether that is
        // racy.
        let mut truth = None;
        if clock.observer().is_holding() {
            truth = Some(clock.observer().values(self.members, View::True).await?);
        }
        let mut before = clock.observer().values(self.members, View::Held).await?;

        loop {
            clock.hop().await?;
            let after = clock.observer().values(self.members, View::True).await?;
            let moving = self.changed(&before, &after);
            let elapsed = clock.budget_time() - self.start;

            let basis = match truth.take() {
                Some(truth) => self.basis_of_first_hop(&before, &truth, &after),
                None => Basis::True,
            };
            if moving.is_empty() {
                let conclusion = Conclusion::Settled { elapsed };
                return Ok(StepEnd { conclusion, basis });
            }
            if elapsed >= self.budget {
                let conclusion = Conclusion::KeptMoving { moving, elapsed };
                return Ok(StepEnd { conclusion, basis });
            }

            clock.gate.pass().await?;
            // The values are read afresh, since a write by hand at the gate is no change across a
            // hop.
            before = clock.observer().values(self.members, View::True).await?;
        }
    }

    /// `held` and `truth` are the two views of the values before the hop.
    fn basis_of_first_hop(&self, held: &[Value], truth: &[Value], after: &[Value]) -> Basis {
        let settles_from = |before| self.changed(before, after).is_empty();
        if settles_from(held) == settles_from(truth) {
            return Basis::Held;
        }
        Basis::Racy {
            held: self.changed(truth, held),
            truth: self.changed(held, truth),
        }
    }

    async fn by_polls(&self, clock: &mut Clock<'_, impl Target>) -> Result<Conclusion, Fault> {
        let mut before = clock.observer().values(self.members, View::Held).await?;
        let mut quiet_polls = 0;
        let mut last_moving = Vec::new();

        loop {
            clock.slice(Ticks::from_duration(POLL_INTERVAL)).await?;
            let after = clock.observer().values(self.members, View::True).await?;
            let moving = self.changed(&before, &after);
            if moving.is_empty() {
                quiet_polls += 1;
            } else {
                quiet_polls = 0;
                last_moving = moving;
            }

            let elapsed = clock.budget_time() - self.start;
            if quiet_polls >= QUIET_POLLS {
                return Ok(Conclusion::Settled { elapsed });
            }
            if elapsed >= self.budget {
                if last_moving.is_empty() {
                    return Ok(Conclusion::TooShortToSettle {
                        budget: self.budget,
                    });
                }
                return Ok(Conclusion::KeptMoving {
                    moving: last_moving,
                    elapsed,
                });
            }

            clock.gate.pass().await?;
            before = after;
        }
    }

    /// The members that differ between two lists of values, each with its value in the second.
    fn changed(&self, from: &[Value], to: &[Value]) -> Vec<Seen> {
        let mut changed = Vec::new();
        for (index, address) in self.members.iter().enumerate() {
            if !same(&from[index], &to[index]) {
                changed.push(seen_at(&self.graph, address, to[index].clone()));
            }
        }
        changed
    }
}
