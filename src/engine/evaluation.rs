//! Judges one check on values that have been read already.

use serde_json::Value;

use crate::model::{Address, Graph, Reading, field};
use crate::record::Seen;
use crate::scenario::Check;

/// What one look at a check found. Any secret in it is hidden.
#[derive(Clone, Debug)]
pub struct Evaluation {
    pub found: Found,
    /// The check's subject, and then the member that it is compared with, if there is one.
    pub seen: Vec<Seen>,
}

/// The values in here are spelt as a person reads them, with their units.
#[derive(Clone, Debug)]
pub enum Found {
    Holds {
        actual: String,
    },
    Differs {
        expected: String,
        actual: String,
        /// Why the two cannot be compared at all, if they cannot.
        kind_mismatch: Option<String>,
    },
    /// The subject is an output that its block has never written.
    NeverWritten,
    /// The subject is a tag whose quality does not vouch for its value.
    Untrusted {
        quality: String,
    },
    /// The subject is a field of an output, and the last value that was written lacks it.
    MissingField,
    /// The subject is an output that holds a struct or an array.
    NotScalar,
}

impl Evaluation {
    /// `whole` is the whole of the subject's member, and `other` the value of the second member.
    pub fn of(
        graph: &Graph,
        check: &Check<Address>,
        whole: Option<Reading>,
        other: Option<Value>,
    ) -> Self {
        let subject = &check.subject;
        let Some(whole) = whole else {
            return Self {
                found: Found::NeverWritten,
                seen: vec![seen_at(graph, subject, Value::Null)],
            };
        };

        let actual = subject.pick(&whole.value);
        let mut seen = vec![Seen {
            quality: whole.quality.clone(),
            ..seen_at(graph, subject, actual.clone())
        }];
        if let (Some(address), Some(value)) = (check.other(), &other) {
            seen.push(seen_at(graph, address, value.clone()));
        }

        let found = if let Some(obstacle) = obstacle(graph, subject, &whole) {
            obstacle
        } else if check.holds(graph, actual, other.as_ref()) {
            Found::Holds {
                actual: graph.reader(subject).show(&seen[0].value),
            }
        } else {
            Found::Differs {
                expected: expectation(graph, check, &seen[seen.len() - 1].value),
                actual: graph.reader(subject).exact(&seen[0].value),
                kind_mismatch: check.kind_mismatch(graph, actual),
            }
        };
        Self { found, seen }
    }

    pub fn holds(&self) -> bool {
        matches!(self.found, Found::Holds { .. })
    }

    /// The path of the check's subject.
    pub fn path(&self) -> &str {
        &self.seen[0].path
    }

    /// Whether it shows why the value is not as expected: a bad quality, or a value of another
    /// kind.
    pub fn names_cause(&self) -> bool {
        match &self.found {
            Found::Untrusted { .. } => true,
            Found::Differs { kind_mismatch, .. } => kind_mismatch.is_some(),
            _ => false,
        }
    }
}

/// A value that was found at an address, with its secrets hidden so that it can be recorded.
pub fn seen_at(graph: &Graph, address: &Address, value: Value) -> Seen {
    Seen {
        path: graph.path(address),
        value: graph.masked(address, value),
        quality: None,
    }
}

/// What keeps a check from holding, whatever its comparator.
fn obstacle(graph: &Graph, subject: &Address, whole: &Reading) -> Option<Found> {
    if let Some(quality) = whole.doubt() {
        return Some(Found::Untrusted {
            quality: quality.to_owned(),
        });
    }

    // The shape of any other member is known from its schema, and was checked before the run.
    graph[subject.member].contract()?;

    let mut names = subject.fields.iter();
    match names.try_fold(&whole.value, |value, name| field(value, name)) {
        None => Some(Found::MissingField),
        Some(Value::Object(_) | Value::Array(_)) => Some(Found::NotScalar),
        Some(_) => None,
    }
}

/// The comparator and its operand, such as `> 5 l`. `other` is the second member's value, if the
/// check has one.
fn expectation(graph: &Graph, check: &Check<Address>, other: &Value) -> String {
    let reader = graph.reader(&check.subject);
    check.describe(
        |literal| reader.expected(&literal.value, &literal.raw),
        |address| {
            let value = graph.reader(address).exact(other);
            format!("{} = {value}", graph.path(address))
        },
    )
}
