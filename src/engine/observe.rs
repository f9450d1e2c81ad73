//! Reads the target and records what it sees. Secrets are hidden here, on their way out of the engine.

use serde_json::Value;

use super::{Engine, EventSink};
use crate::model::compare::same;
use crate::model::{Address, Change, Reading, mask};
use crate::record::{Event, Seen};
use crate::target::{Fault, Target};

/// Which values a read gives after a drive.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// Those from before it, as the host's own runner usually sees them.
    Held,
    True,
}

impl<T: Target, S: EventSink> Engine<'_, T, S> {
    /// Records what has changed, and gives it.
    pub(super) fn record_changes(&mut self) -> Vec<Change> {
        let mut arrived = std::mem::take(&mut self.backlog);
        arrived.extend(self.target.take_changes());
        let (mut values, mut qualities) = (Vec::new(), Vec::new());
        for (member, reading) in &arrived {
            self.secrets
                .learn(&self.script.graph[*member].schema, &reading.value);

            let before = self.recorded[member.index()].replace(reading.clone());
            if !before
                .as_ref()
                .is_some_and(|before| same(&before.value, &reading.value))
            {
                values.push((
                    *member,
                    mask::secrets(&self.script.graph[*member].schema, reading.value.clone()),
                ));
            }
            if before.and_then(|before| before.quality) != reading.quality {
                qualities.push((
                    *member,
                    reading.quality.clone().unwrap_or_else(|| "Good".to_owned()),
                ));
            }
            self.check_triggers();
        }
        let at = self.target.now();
        // A quiet stretch of a real clock gets a frame now and then, and one of a stepped clock at each move.
        let gap = if self.target.is_stepped() {
            crate::model::Ticks(1)
        } else {
            super::time::QUIET_FRAME
        };
        let is_due = self
            .recorded_at
            .is_none_or(|last| self.beat.is_some() && at - last >= gap);
        if is_due || !values.is_empty() || !qualities.is_empty() {
            self.recorded_at = Some(at);
            self.sink.event(Event::Changes {
                at,
                values,
                qualities,
            });
        }
        if self.held.is_some() && !self.target.is_stepped() {
            self.since_drive.extend(arrived.iter().cloned());
        }
        arrived
    }

    pub(super) fn check_triggers(&mut self) {
        for trigger in &mut self.controls.triggers {
            if trigger.trips(&self.script.graph, self.target.now(), &self.recorded)
                && self.to_replay.is_none()
            {
                self.controls
                    .tripped
                    .get_or_insert_with(|| trigger.text.clone());
            }
        }
    }

    /// Samples the watch list. A PLC scenario's tiles are not sampled, since each read is a request to a gateway.
    pub(super) async fn sample(&mut self, step: Option<usize>) -> Result<(), Fault> {
        let plan = self.script.plan.clone();
        if plan.watch.is_empty() || !self.script.scenario.capabilities().pushes_changes {
            return Ok(());
        }
        let mut values = Vec::with_capacity(plan.watch.len());
        for address in &plan.watch {
            let value = self.value(address, View::Held).await?;
            values.push(self.seen(address, value.into()).value);
        }
        self.sink.event(Event::Sample {
            step,
            at: self.target.now(),
            values,
        });
        Ok(())
    }

    /// The whole of a member. `None` for an output that was never written.
    pub(super) async fn reading(
        &mut self,
        address: &Address,
        view: View,
    ) -> Result<Option<Reading>, Fault> {
        match self
            .held
            .as_ref()
            .filter(|_| view == View::Held)
            .and_then(|held| held.get(&address.member))
        {
            Some(held) => held.clone(),
            None => self.target.read(address.member).await,
        }
    }

    pub(super) async fn value(&mut self, address: &Address, view: View) -> Result<Value, Fault> {
        Ok(self
            .reading(address, view)
            .await?
            .map_or(Value::Null, |reading| address.pick(&reading.value).clone()))
    }

    /// A value that was found at `address`, fit for the record.
    pub(super) fn seen(&self, address: &Address, found: Reading) -> Seen {
        let graph = &self.script.graph;
        Seen {
            path: graph.path(address),
            value: graph.masked(address, found.value),
            quality: found.quality,
        }
    }
}
