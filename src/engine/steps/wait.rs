//! `waitUntil`: lets time pass until a check holds, or until its budget is spent.

use std::sync::Arc;

use super::expect::basis_of;
use crate::engine::clock::{Clock, POLL_INTERVAL};
use crate::engine::conclusion::{Conclusion, StepEnd};
use crate::engine::evaluation::Evaluation;
use crate::engine::observer::View;
use crate::model::{Address, Change, Ticks};
use crate::scenario::Check;
use crate::target::{Fault, Target};

pub async fn wait_until(
    clock: &mut Clock<'_, impl Target>,
    check: &Check<Address>,
    budget: Ticks,
) -> Result<StepEnd, Fault> {
    let wait = Wait {
        check,
        budget,
        start: clock.budget_time(),
    };
    clock.gate.record_changes();

    let first = clock.observer().evaluate(check, View::Held).await?;
    let basis = basis_of(&first, clock.observer(), check).await;
    if first.holds() {
        return Ok(StepEnd {
            conclusion: Conclusion::HeldAtOnce(first),
            basis,
        });
    }

    let conclusion = if clock.is_stepped() {
        wait.by_hops(clock).await?
    } else {
        wait.by_polls(clock).await?
    };
    Ok(conclusion.into())
}

struct Wait<'a> {
    check: &'a Check<Address>,
    start: Ticks,
    budget: Ticks,
}

impl Wait<'_> {
    /// The check comes before the budget, so a hop that lands far past the budget can still pass.
    async fn by_hops(&self, clock: &mut Clock<'_, impl Target>) -> Result<Conclusion, Fault> {
        let mut hops = 0;
        loop {
            let moved = clock.hop().await?;
            hops += 1;

            let last = clock.observer().evaluate(self.check, View::True).await?;
            let elapsed = clock.budget_time() - self.start;
            if last.holds() {
                return Ok(Conclusion::HeldAfterHops { last, hops });
            }
            if moved == Ticks::ZERO {
                return Ok(Conclusion::NothingScheduled(last));
            }
            if elapsed >= self.budget {
                return Ok(Conclusion::TimedOut { last, elapsed });
            }

            clock.gate.pass().await?;
        }
    }

    /// Any change that meets the check passes it, however briefly it lasts. That includes one that
    /// came between a drive and this step.
    async fn by_polls(&self, clock: &mut Clock<'_, impl Target>) -> Result<Conclusion, Fault> {
        let graph = Arc::clone(&clock.observer().script.graph);
        let subject = &self.check.subject;
        let meets_check = |(member, reading): &Change| {
            *member == subject.member
                && self.check.holds(&graph, subject.pick(&reading.value), None)
        };

        let mut met = clock.observer().end_hold().into_iter().find(meets_check);
        loop {
            if met.is_none() {
                let left = self.start + self.budget - clock.budget_time();
                met = clock
                    .sleep_until(POLL_INTERVAL.min(left.duration()), meets_check)
                    .await?;
            }

            let last = match met.take() {
                Some((_, reading)) => Evaluation::of(&graph, self.check, Some(reading), None),
                None => clock.observer().evaluate(self.check, View::True).await?,
            };
            let elapsed = clock.budget_time() - self.start;
            if last.holds() {
                return Ok(Conclusion::HeldAfter { last, elapsed });
            }
            if elapsed >= self.budget {
                return Ok(Conclusion::TimedOut { last, elapsed });
            }

            clock.gate.pass().await?;
        }
    }
}
