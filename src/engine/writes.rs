//! Sets and drives, from the file and by hand, and the hold that follows a drive.

use std::collections::BTreeSet;

use super::{Engine, EventSink, Readings};
use crate::model::{MemberId, mask, writable};
use crate::record::{Event, Outcome, StepResult};
use crate::scenario::Literal;
use crate::target::{Ack, Fault, Target};

/// A hand-made write, and the gate at which it was made.
#[derive(Clone, Debug)]
pub struct HandWrite {
    pub step: usize,
    /// `None` before the step began.
    pub beat: Option<u64>,
    path: String,
    value: Literal,
}

impl<T: Target, S: EventSink> Engine<'_, T, S> {
    pub(super) async fn write(
        &mut self,
        id: MemberId,
        value: &Literal,
        hand: bool,
    ) -> Result<Outcome, Fault> {
        let graph = self.script.graph.clone();
        let member = &graph[id];
        self.secrets.learn(&member.schema, &value.value);

        let is_drive = member.contract().is_some();
        if !is_drive {
            self.release();
        } else if self.held.is_none() {
            self.hold().await?;
        }
        let foreseen =
            writable::refusal(&member.schema, &member.name, &value.value).filter(|_| !is_drive);
        // HTTP would take this null, where the host's own runner refuses it.
        if let Some(mistake) = foreseen.as_ref().filter(|_| value.value.is_null()) {
            return Err(Fault::Refused(format!("not sent: {mistake}")));
        }
        self.sink.event(Event::Writing {
            member: id,
            value: mask::secrets(&member.schema, value.value.clone()),
            hand,
        });
        match (self.target.write(id, &value.raw).await, foreseen) {
            (Ok(ack), _) => {
                self.sink.event(Event::Wrote { accepted: true });
                Ok(self.outcome_of_write(ack, is_drive))
            }
            (Err(Fault::Refused(why)), foreseen) => {
                self.sink.event(Event::Wrote { accepted: false });
                Err(Fault::Refused(foreseen.map_or(why, |mistake| {
                    format!("the host refused the value: {mistake}")
                })))
            }
            (Err(fault), _) => Err(fault),
        }
    }

    fn outcome_of_write(&self, ack: Ack, is_drive: bool) -> Outcome {
        let Some(warning) = ack.warning else {
            let detail = if is_drive { "driven" } else { "acknowledged" };
            return Outcome::new(StepResult::Ok, detail);
        };

        Outcome {
            // A gateway often answers before its PLC does, and the checks then refuse the tag's
            // quality. Nothing of that kind guards a write that a block did not confirm.
            unacknowledged: self.script.scenario.capabilities().acknowledges_writes,
            ..Outcome::new(StepResult::Ok, format!("warning: {warning}"))
        }
    }

    /// Keeps what the checks and the watch list would read now.
    async fn hold(&mut self) -> Result<(), Fault> {
        let plan = self.script.plan.clone();
        // Only what can be read before the hold ends at the latest.
        let holds_on = |action: &&crate::scenario::Action<_>| {
            !matches!(action, crate::scenario::Action::Advance { .. })
        };
        let ahead = plan.actions.iter().skip(self.cursor).take_while(holds_on);
        let read: BTreeSet<MemberId> = ahead
            .flat_map(|a| a.reads())
            .chain(&plan.watch)
            .map(|a| a.member)
            .collect();
        let mut held = Readings::new();
        for member in read {
            match self.target.read(member).await {
                Err(lost @ Fault::Lost(_)) => return Err(lost),
                reading => held.insert(member, reading),
            };
        }
        self.record_changes();
        self.held = Some(held);
        Ok(())
    }

    pub(super) fn release(&mut self) {
        self.held = None;
        self.since_drive.clear();
    }

    /// Only a lost host is an error. Anything else is noted, and the run goes on.
    pub(super) async fn write_by_hand(&mut self, path: &str, value: Literal) -> Result<(), Fault> {
        let written = match self.script.graph.find(path) {
            Ok(address) => self.write(address.member, &value, true).await,
            Err(_) => Err(Fault::Unknown(
                "it is not part of this run. Pin it, and run again".to_owned(),
            )),
        };
        self.target.take_response();
        self.record_changes();
        self.hand_writes.push(HandWrite {
            step: self.cursor,
            beat: self.beat,
            path: path.to_owned(),
            value,
        });
        match written.map_err(|fault| fault.without(&self.secrets)) {
            Err(lost @ Fault::Lost(_)) => return Err(lost),
            Err(fault) => self
                .sink
                .event(Event::Note(format!("{path} was not set by hand: {fault}"))),
            Ok(_) => {}
        }
        Ok(())
    }

    /// Makes the hand-made writes that an earlier run made at this gate.
    pub(super) async fn replay_writes(&mut self) -> Result<(), Fault> {
        loop {
            let here = (self.cursor, self.beat);
            let is_due = |write: &mut HandWrite| (write.step, write.beat) <= here;
            let Some(write) = self
                .to_replay
                .as_mut()
                .and_then(|writes| writes.pop_if(is_due))
            else {
                return Ok(());
            };
            self.write_by_hand(&write.path, write.value).await?;
        }
    }
}
