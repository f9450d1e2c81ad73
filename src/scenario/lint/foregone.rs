//! Finds the checks whose result does not depend on the member's value.

use serde_json::Value;

use crate::model::{Address, Format, Graph, Kind, Mistake, Schema, duration};
use crate::scenario::{Check, Comparator};
use crate::text::suggest;

/// How the two sides of a check compare whatever their values are, and why.
enum Certainty {
    AlwaysEqual(Mistake),
    /// Also where the check asks for an order, and the subject can have none.
    NeverEqual(Mistake),
}

/// Why a check's result does not depend on the member's value, if it does not.
pub fn foregone(graph: &Graph, check: &Check<Address>) -> Option<Mistake> {
    if let Some(mistake) = unreadable_secret(graph, check) {
        return Some(mistake);
    }

    let certainty = match check.other() {
        Some(other) => between_members(graph, &check.subject, other)?,
        None => Certainty::NeverEqual(against_values(graph, check)?),
    };
    let wants_unequal = check.comparator == Comparator::NotEquals;
    let (cause, always_passes) = match certainty {
        Certainty::AlwaysEqual(cause) => (cause, !wants_unequal),
        Certainty::NeverEqual(cause) => (cause, wants_unequal),
    };

    let effect = if check.comparator == Comparator::OneOf && check.literals().len() > 1 {
        "that item can never match"
    } else if always_passes {
        "this check can never fail"
    } else {
        "this check can never pass"
    };
    Some(Mistake::new(
        format!("{}, so {effect}", cause.problem),
        cause.fix,
    ))
}

/// A newer host never gives out a write-only value, so only its own runner can check one.
fn unreadable_secret(graph: &Graph, check: &Check<Address>) -> Option<Mistake> {
    if !graph.is_newer_host {
        return None;
    }

    let mut sides = std::iter::once(&check.subject).chain(check.other());
    let secret = sides.find(|side| graph.is_secret(side))?;
    let name = graph.short_name(secret);
    let problem = format!("'{name}' is write-only, so this check cannot be evaluated");
    Some(Mistake::new(problem, "run it with --engine host"))
}

fn between_members(graph: &Graph, subject: &Address, other: &Address) -> Option<Certainty> {
    let left = graph.schema(subject);
    let right = graph.schema(other);

    if right.kind.is_compound() {
        let problem = format!("'{}' is {}", graph.short_name(other), right.kind.noun());
        let cause = Mistake::new(problem, "compare with one of its fields");
        return Some(Certainty::NeverEqual(cause));
    }

    if left.format.is_opaque() && right.format.is_opaque() {
        let problem = "the host counts any two timestamps or uuids as equal";
        let cause = Mistake::new(problem, "test for null instead");
        return Some(Certainty::AlwaysEqual(cause));
    }

    let are_numbers = left.kind.is_numeric() && right.kind.is_numeric();
    let are_of_one_kind = left.kind == right.kind || are_numbers;
    if are_of_one_kind && left.format.is_opaque() == right.format.is_opaque() {
        return None;
    }

    let problem = format!(
        "'{}' and '{}' are of different kinds",
        graph.short_name(subject),
        graph.short_name(other)
    );
    let cause = Mistake::new(problem, "compare two of one kind");
    Some(Certainty::NeverEqual(cause))
}

/// Why the subject can never match one of the check's values, if it cannot.
fn against_values(graph: &Graph, check: &Check<Address>) -> Option<Mistake> {
    let schema = graph.schema(&check.subject);
    let name = graph.short_name(&check.subject);

    if check.comparator.orders() {
        if schema.kind.is_numeric() || schema.kind == Kind::Any {
            return None;
        }
        return Some(Mistake::new(
            format!("'{name}' is not a number"),
            "use equals",
        ));
    }

    // What stands in for a secret in a stored run is of no kind, and is no mistake.
    let is_secret = graph.is_secret(&check.subject);
    let cause = check
        .literals()
        .iter()
        .filter(|literal| !(is_secret && literal.is_hidden()))
        .find_map(|literal| never_equal(schema, &name, &literal.value, check.tolerance))?;

    if is_secret {
        // The usual words would quote the value.
        let problem = format!("the write-only '{name}' never equals this value");
        return Some(Mistake::new(problem, "see to its kind and its spelling"));
    }
    Some(cause)
}

fn never_equal(
    schema: &Schema,
    name: &str,
    value: &Value,
    tolerance: Option<f64>,
) -> Option<Mistake> {
    let is_exact = tolerance.unwrap_or_default() == 0.0;
    match value {
        Value::Null if schema.nullable => None,
        Value::Null => Some(Mistake::new(
            format!("'{name}' is never null"),
            "compare with a value",
        )),
        _ if !schema.kind.admits(value) => {
            let problem = format!("'{name}' is {}, and {value} is not", schema.kind.noun());
            Some(Mistake::new(problem, "write a value of its kind"))
        }
        Value::String(_) if schema.format.is_opaque() => {
            let problem = "a timestamp or uuid never equals a literal on the host";
            Some(Mistake::new(problem, "test for null instead"))
        }
        Value::String(text) if schema.format == Format::Duration => not_in_clock_form(text),
        Value::String(text) if schema.lacks_choice(text) => {
            Some(no_such_choice(schema, name, text))
        }
        Value::Number(number) if is_exact => unreachable_number(schema, name, number.as_f64()?),
        _ => None,
    }
}

fn not_in_clock_form(text: &str) -> Option<Mistake> {
    let as_iso = duration::from_iso(text);
    let clock = as_iso
        .or_else(|| duration::from_clock(text))
        .map(duration::to_clock);
    if clock.as_deref() == Some(text) {
        return None;
    }

    let form = if as_iso.is_some() {
        "an ISO duration"
    } else {
        "not in that form"
    };
    let quoted = Value::from(text);
    let problem = format!("durations compare in clock form, and {quoted} is {form}");
    let fix = format!("write \"{}\"", clock.as_deref().unwrap_or("00:01:05"));
    Some(Mistake::new(problem, fix))
}

fn no_such_choice(schema: &Schema, name: &str, text: &str) -> Mistake {
    let quoted = Value::from(text);
    let differs_only_in_case = schema
        .choices
        .iter()
        .any(|choice| choice.eq_ignore_ascii_case(text));
    let problem = if differs_only_in_case {
        format!("the enum name {quoted} is in the wrong case")
    } else {
        format!("'{name}' has no choice {quoted}")
    };
    Mistake::new(
        problem,
        suggest(text, schema.choices.iter().map(String::as_str)),
    )
}

/// Why the member can never hold exactly this number, if it cannot.
fn unreachable_number(schema: &Schema, name: &str, number: f64) -> Option<Mistake> {
    let fits_32_bits = f64::from(number as f32) == number;
    if schema.format == Format::Float && !fits_32_bits {
        let problem = format!("'{name}' is a 32-bit float, which cannot be exactly {number}");
        return Some(Mistake::new(problem, "add a tolerance"));
    }

    if schema.kind == Kind::Integer && number.fract() != 0.0 {
        let problem = format!("'{name}' is an integer, and {number} is not");
        return Some(Mistake::new(problem, "write a whole number"));
    }
    None
}
