//! The steps that only a PLC scenario has: reading a tag, and reading the initial state back.

use std::time::Duration;

use crate::engine::clock::Clock;
use crate::engine::conclusion::Conclusion;
use crate::engine::evaluation::seen_at;
use crate::engine::observer::{Observer, View};
use crate::model::Address;
use crate::record::Seen;
use crate::scenario::Check;
use crate::target::{Fault, Target};

const BETWEEN_READS: Duration = Duration::from_millis(200);

pub async fn read(
    observer: &mut Observer<impl Target>,
    subject: &Address,
) -> Result<Conclusion, Fault> {
    let reading = observer
        .reading(subject, View::True)
        .await?
        .unwrap_or_default();
    let graph = &observer.script.graph;
    let seen = Seen {
        quality: reading.quality.clone(),
        ..seen_at(graph, subject, reading.value.clone())
    };

    if let Some(quality) = reading.doubt() {
        let quality = quality.to_owned();
        return Ok(Conclusion::ReadUntrusted { seen, quality });
    }
    let shown = graph.reader(subject).show(&reading.value);
    Ok(Conclusion::Read { seen, shown })
}

/// A tag group often scans once a second, so a tag that differs is read again for a while.
pub async fn read_back(
    clock: &mut Clock<'_, impl Target>,
    checks: &[Check<Address>],
) -> Result<Conclusion, Fault> {
    let deadline = clock.gate.controls.active_time() + clock.observer().script.verify_timeout;
    let mut open: Vec<&Check<Address>> = checks.iter().collect();

    loop {
        let mut differing = Vec::new();
        for check in std::mem::take(&mut open) {
            let evaluation = clock.observer().evaluate(check, View::True).await?;
            if !evaluation.holds() {
                open.push(check);
                differing.push(evaluation);
            }
        }
        if differing.is_empty() {
            return Ok(Conclusion::ReadBack);
        }

        let left = deadline.saturating_sub(clock.gate.controls.active_time());
        if left.is_zero() {
            return Ok(Conclusion::NotReadBack(differing));
        }

        clock.sleep(BETWEEN_READS.min(left)).await?;
        clock.gate.pass().await?;
    }
}
