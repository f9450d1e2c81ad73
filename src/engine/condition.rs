//! Breaks on a condition: `Battery.StateOfCharge < 30`, `Battery.Mode changes`, or a time such as `12.5 s`.

use serde_json::Value;

use crate::model::compare::same;
use crate::model::{Address, Graph, Mistake, Reading, Ticks};
use crate::scenario::{Check, Comparator, Operand, lint};

#[derive(Clone, Debug)]
pub enum Condition {
    /// The check, or with `false` its opposite, which gives `<=` and `>=`.
    Holds(Check<Address>, bool),
    Changes(Address),
    At(Ticks),
}

const OPERATORS: [(&str, Comparator, bool); 7] = [
    ("<=", Comparator::Above, false),
    (">=", Comparator::Below, false),
    ("==", Comparator::Equals, true),
    ("!=", Comparator::NotEquals, true),
    ("<", Comparator::Below, true),
    (">", Comparator::Above, true),
    ("=", Comparator::Equals, true),
];

impl Condition {
    pub fn parse(text: &str, graph: &Graph) -> Result<Self, Mistake> {
        let text = text.trim();
        let time = text
            .trim_start_matches("at ")
            .trim_start_matches(['t', '@', '=', '>', ' '])
            .trim_end_matches(['s', ' ']);
        if let Some(seconds) = time
            .parse::<f64>()
            .ok()
            .filter(|seconds| seconds.is_finite() && *seconds >= 0.0)
        {
            return Ok(Self::At(Ticks((seconds * 1e7).round() as i64)));
        }
        let find = |path: &str| {
            graph
                .find(path.trim())
                .and_then(|address| match graph.is_secret(&address) {
                    true => Err(Mistake::new(
                        format!("'{}' is write-only", path.trim()),
                        "break on another member",
                    )),
                    false => Ok(address),
                })
        };
        let found = OPERATORS
            .iter()
            .filter_map(|operator| Some((text.find(operator.0)?, operator)))
            .min_by_key(|f| f.0);
        let Some((at, &(symbol, comparator, wanted))) = found else {
            return find(text.trim_end_matches(" changes")).map(Self::Changes);
        };
        let (subject, operand) = (find(&text[..at])?, text[at + symbol.len()..].trim());
        let value = serde_json::from_str(operand).unwrap_or_else(|_| Value::from(operand));
        if operand.is_empty()
            || value.is_array()
            || value.is_object()
            || (comparator.orders() && !value.is_number())
        {
            let kind = if comparator.orders() {
                "a number"
            } else {
                "a number, true, false or text"
            };
            return Err(Mistake::new(
                format!("'{symbol}' needs {kind} after it"),
                "write it like Block.Member < 30",
            ));
        }
        let check = Check {
            subject,
            comparator,
            operand: Operand::Values(vec![value.into()]),
            tolerance: None,
        };
        lint::foregone(graph, &check).map_or(Ok(Self::Holds(check, wanted)), Err)
    }
}

/// A condition that trips when it becomes true.
pub(super) struct Trigger {
    pub text: String,
    condition: Condition,
    /// What it was at the last look: whether it held, or the member's value.
    last: Option<Value>,
}

impl Trigger {
    pub fn new(text: &str, graph: &Graph) -> Option<Self> {
        Some(Self {
            text: text.to_owned(),
            condition: Condition::parse(text, graph).ok()?,
            last: None,
        })
    }

    pub fn trips(&mut self, graph: &Graph, now: Ticks, readings: &[Option<Reading>]) -> bool {
        let value = |address: &Address| {
            Some(address.pick(&readings[address.member.index()].as_ref()?.value))
        };
        let holds = match &self.condition {
            Condition::Changes(address) => {
                let Some(now) = value(address) else {
                    return false;
                };
                return self
                    .last
                    .replace(now.clone())
                    .is_some_and(|before| !same(&before, now));
            }
            Condition::At(time) => now >= *time,
            Condition::Holds(check, wanted) => value(&check.subject).is_some_and(|actual| {
                (*wanted || actual.is_number()) && check.holds(graph, actual, None) == *wanted
            }),
        };
        self.last.replace(holds.into()) != Some(true.into()) && holds
    }
}
