//! A comparison of one member with a value or with another member.

use serde_json::Value;

use super::Literal;
use super::step::dotnet_number;
use crate::model::compare::Typed;
use crate::model::{Address, Format, Graph, tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparator {
    Above,
    Below,
    Equals,
    NotEquals,
    OneOf,
}

impl Comparator {
    /// Each comparator with its key in a Dale file.
    pub const KEYS: [(&'static str, Self); 5] = [
        ("above", Self::Above),
        ("below", Self::Below),
        ("equals", Self::Equals),
        ("notEquals", Self::NotEquals),
        ("oneOf", Self::OneOf),
    ];

    pub fn orders(self) -> bool {
        matches!(self, Self::Above | Self::Below)
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Above => ">",
            Self::Below => "<",
            Self::Equals => "==",
            Self::NotEquals => "!=",
            Self::OneOf => "one of",
        }
    }
}

/// `P` is a name as written, or an [`Address`] once resolved.
#[derive(Clone, Debug)]
pub enum Operand<P> {
    /// One value, or several for `oneOf`.
    Values(Vec<Literal>),
    Member(P),
}

#[derive(Clone, Debug)]
pub struct Check<P> {
    pub subject: P,
    pub comparator: Comparator,
    pub operand: Operand<P>,
    pub tolerance: Option<f64>,
}

impl<P> Check<P> {
    pub fn equals(subject: P, value: Literal) -> Self {
        Self {
            subject,
            comparator: Comparator::Equals,
            operand: Operand::Values(vec![value]),
            tolerance: None,
        }
    }

    pub fn literals(&self) -> &[Literal] {
        match &self.operand {
            Operand::Values(values) => values,
            Operand::Member(_) => &[],
        }
    }

    pub fn other(&self) -> Option<&P> {
        match &self.operand {
            Operand::Values(_) => None,
            Operand::Member(other) => Some(other),
        }
    }

    /// The comparison in the words of the host's report, with each operand spelt by `literal` or `member`.
    pub fn describe(
        &self,
        literal: impl Fn(&Literal) -> String,
        member: impl Fn(&P) -> String,
    ) -> String {
        let values = self
            .literals()
            .iter()
            .map(literal)
            .collect::<Vec<_>>()
            .join(", ");
        let operand = match self.other() {
            Some(other) => format!("{{{}}}", member(other)),
            None if self.comparator == Comparator::OneOf => format!("[{values}]"),
            None => values,
        };
        let tolerance = self
            .tolerance
            .map(|t| format!(" ±{}", dotnet_number(t)))
            .unwrap_or_default();
        format!("{} {operand}{tolerance}", self.comparator.symbol())
    }
}

impl Check<Address> {
    /// Whether the check holds for `actual`. `other` is the second member's value, where there is one.
    pub fn holds(&self, graph: &Graph, actual: &Value, other: Option<&Value>) -> bool {
        if self.kind_mismatch(graph, actual).is_some() {
            return false;
        }
        let actual = Typed::live(actual, graph.schema(&self.subject));
        let test = |expected: Typed| match self.comparator {
            Comparator::Above => actual
                .order(expected)
                .is_some_and(std::cmp::Ordering::is_gt),
            Comparator::Below => actual
                .order(expected)
                .is_some_and(std::cmp::Ordering::is_lt),
            Comparator::Equals | Comparator::OneOf => actual.equals(expected, self.tolerance),
            Comparator::NotEquals => !actual.equals(expected, None),
        };
        match &self.operand {
            Operand::Values(values) => values
                .iter()
                .any(|literal| test(Typed::literal(&literal.value))),
            Operand::Member(address) => test(Typed::live(
                other.unwrap_or(&Value::Null),
                graph.schema(address),
            )),
        }
    }

    /// Why a tag's value and the expected one cannot be compared, if they cannot. A tag has no
    /// schema to warn from, so this fails the check instead of letting `not_equals` pass.
    pub fn kind_mismatch(&self, graph: &Graph, actual: &Value) -> Option<String> {
        if graph.schema(&self.subject).format != Format::Tag {
            return None;
        }
        self.literals()
            .iter()
            .find_map(|literal| tag::kind_mismatch(actual, &literal.value))
    }
}
