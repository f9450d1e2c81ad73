//! Watches the conditions that a run breaks on. Each trips at the moment when it becomes true.

use serde_json::Value;

use super::condition::Condition;
use crate::model::compare::same;
use crate::model::{Address, Graph, Reading, Ticks};

#[derive(Default)]
pub struct Triggers {
    triggers: Vec<Trigger>,
    /// The text of the first condition that has tripped since the last gate.
    tripped: Option<String>,
    /// During a replay the conditions are followed, but none of them trips.
    pub is_muted: bool,
}

impl Triggers {
    /// Watches these conditions from now on. One that is watched already keeps its state, so that
    /// it does not trip again. One that does not fit this graph is left out.
    pub fn set(&mut self, conditions: &[String], graph: &Graph) {
        self.triggers
            .retain(|trigger| conditions.contains(&trigger.text));

        for text in conditions {
            let is_watched = self.triggers.iter().any(|trigger| trigger.text == *text);
            if !is_watched && let Ok(condition) = Condition::parse(text, graph) {
                self.triggers.push(Trigger {
                    text: text.clone(),
                    condition,
                    was_true: false,
                    last_value: None,
                });
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.triggers.is_empty()
    }

    /// Looks at each condition. `readings` has each member's latest, by the index of its id.
    pub fn check(&mut self, graph: &Graph, now: Ticks, readings: &[Option<Reading>]) {
        for trigger in &mut self.triggers {
            let trips = trigger.trips(graph, now, readings);
            if trips && !self.is_muted && self.tripped.is_none() {
                self.tripped = Some(trigger.text.clone());
            }
        }
    }

    pub fn has_tripped(&self) -> bool {
        self.tripped.is_some()
    }

    pub fn take_tripped(&mut self) -> Option<String> {
        self.tripped.take()
    }

    pub fn forget_tripped(&mut self) {
        self.tripped = None;
    }
}

struct Trigger {
    /// As it was typed.
    text: String,
    condition: Condition,
    /// Whether the condition was true at the last look.
    was_true: bool,
    /// For a condition on any change, the member's value at the last look.
    last_value: Option<Value>,
}

impl Trigger {
    fn trips(&mut self, graph: &Graph, now: Ticks, readings: &[Option<Reading>]) -> bool {
        let is_true = match &self.condition {
            Condition::At(time) => now >= *time,
            Condition::Holds(check) => value_at(&check.subject, readings)
                .is_some_and(|actual| check.holds(graph, actual, None)),
            Condition::Fails(check) => value_at(&check.subject, readings)
                .is_some_and(|actual| actual.is_number() && !check.holds(graph, actual, None)),
            Condition::Changes(address) => {
                let Some(value) = value_at(address, readings) else {
                    return false;
                };
                let before = self.last_value.replace(value.clone());
                return before.is_some_and(|before| !same(&before, value));
            }
        };

        let was_true = std::mem::replace(&mut self.was_true, is_true);
        is_true && !was_true
    }
}

fn value_at<'a>(address: &Address, readings: &'a [Option<Reading>]) -> Option<&'a Value> {
    let reading = readings[address.member.index()].as_ref()?;
    Some(address.pick(&reading.value))
}
