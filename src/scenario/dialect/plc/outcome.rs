//! One of the `expected_outcomes` of a PLC scenario, as a step.

use jsonc_parser::ast::Value as Node;

use super::tag;
use crate::scenario::json::span;
use crate::scenario::reader::{Fields, Reader};
use crate::scenario::{Action, Check, Comparator, Operand, Section, Step};

/// An equality that must have a tolerance. Plain `equals` may have one too.
const WITHIN_TOLERANCE: &str = "within_tolerance";

const COMPARISONS: [(&str, Comparator); 5] = [
    ("equals", Comparator::Equals),
    ("not_equals", Comparator::NotEquals),
    ("greater_than", Comparator::Above),
    ("less_than", Comparator::Below),
    (WITHIN_TOLERANCE, Comparator::Equals),
];

pub fn read(reader: &mut Reader, node: &Node, index: usize) -> Option<Step> {
    let keys = ["path", "expected", "comparison", "description", "tolerance"];
    let fields = reader.object(node, "an outcome", &keys)?;
    let subject = tag::read(reader, fields);
    let expected = reader.required_literal(fields, "expected");
    let label = reader.required_text_or_blank(fields, "description");
    let mut tolerance = fields
        .get("tolerance")
        .and_then(|node| reader.tolerance(node));

    let (word, comparator) = reader.choice(fields, "comparison", &COMPARISONS)?;
    let expected = expected?;
    if word == WITHIN_TOLERANCE {
        require_tolerance(reader, fields);
    }

    let is_number = expected.value.is_number();
    let needs_number = comparator.orders() || word == WITHIN_TOLERANCE;
    if needs_number && !is_number {
        let problem = format!("'{word}' compares numbers");
        reader.error_at(expected.span, problem, "write a number, with no quotes");
    } else if comparator != Comparator::Equals || !is_number {
        warn_of_idle_tolerance(reader, fields, tolerance);
        tolerance = None;
    }

    let action = Action::Expect(Check {
        subject: subject?,
        comparator,
        operand: Operand::Values(vec![expected]),
        tolerance,
    });
    Some(Step {
        label,
        ..Step::new(Section::Outcomes, index, fields.span(), word, action)
    })
}

fn require_tolerance(reader: &mut Reader, outcome: Fields) {
    if outcome.get_nullable("tolerance").is_none() {
        let fix = "add one, as a number, or null for an exact match";
        reader.error_at(
            outcome.span(),
            "'within_tolerance' needs a 'tolerance'",
            fix,
        );
    }
}

/// A tolerance of zero asks for nothing, so it gets no warning.
fn warn_of_idle_tolerance(reader: &mut Reader, outcome: Fields, tolerance: Option<f64>) {
    if let Some(node) = outcome.get("tolerance")
        && tolerance.is_some_and(|tolerance| tolerance > 0.0)
    {
        let fix = "remove it, or use within_tolerance";
        reader.warning_at(span(node), "this tolerance has no effect", fix);
    }
}
