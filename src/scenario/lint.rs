//! Warnings: what the host accepts, and is almost surely a mistake.

use serde_json::Value;

use super::{Action, Check, Comparator, Findings, Particulars, Scenario, Section, Step};
use crate::model::{Address, Format, Graph, Kind, Mistake, Schema, duration, mask, writable};
use crate::text::suggest;

pub const AFTER_DRIVE_FIX: &str =
    "put a waitUntil on the drive's effect, or an advance, between the two";

/// The warnings that need no graph.
pub(super) fn order_of_steps(scenario: &Scenario) -> Findings {
    let mut findings = Findings::default();
    let mut after_drive = false;
    for step in &scenario.steps {
        match &step.action {
            Action::Drive(..) => after_drive = true,
            Action::Expect(_) if after_drive => {
                let problem =
                    "this check reads straight after a drive, so it sees the value from before it";
                findings.warning(step.span, problem, AFTER_DRIVE_FIX);
            }
            Action::Settle { until, .. } if until.is_empty() && scenario.watch.is_empty() => {
                let problem = "this settle has nothing to watch, so it passes at once";
                findings.warning(
                    step.span,
                    problem,
                    "give it 'until', or the file a 'watch' list",
                );
            }
            _ => after_drive = false,
        }
    }
    findings
}

pub(super) fn against_schema(
    graph: &Graph,
    step: &Step,
    action: &Action<Address>,
    findings: &mut Findings,
) {
    if let Some((target, value)) = action.write() {
        let member = &graph[target.member];
        if !target.fields.is_empty() {
            let problem = format!(
                "the host ignores the field path, and writes the whole of '{}'",
                member.name
            );
            findings.warning(
                step.span,
                problem,
                format!("set '{}' to a whole struct", member.path),
            );
        }
        let refusal = writable::refusal(&member.schema, &member.name, &value.value);
        // What stands in for a secret in a stored run is of no kind, and is no mistake.
        let is_redacted = member.schema.has_secret()
            && value.raw.contains(mask::HIDDEN)
            && mask::secrets(&member.schema, value.value.clone()) == value.value;
        if let Some(mistake) =
            refusal.or_else(|| writable::out_of_range(&member.schema, &member.name, &value.value))
            && !is_redacted
        {
            findings.add(false, value.span, mistake);
        }
    }
    if let Some(check) = action.check()
        && let Some(mistake) = foregone(graph, check)
    {
        findings.add(
            false,
            check
                .literals()
                .first()
                .map_or(step.span, |literal| literal.span),
            mistake,
        );
    }
}

/// Why a check's result does not depend on the member's value, if it does not.
pub fn foregone(graph: &Graph, check: &Check<Address>) -> Option<Mistake> {
    let (schema, name) = (
        graph.schema(&check.subject),
        graph.short_name(&check.subject),
    );
    let mut sides = std::iter::once(&check.subject).chain(check.other());
    if let Some(secret) = sides.find(|side| graph.newer && graph.is_secret(side)) {
        let problem = format!(
            "'{}' is write-only, so this check cannot be evaluated",
            graph.short_name(secret)
        );
        return Some(Mistake::new(problem, "run it with --engine host"));
    }
    let (cause, equal) = match check.other() {
        Some(other) => {
            between_members(schema, &name, graph.schema(other), &graph.short_name(other))?
        }
        None if check.comparator.orders() => {
            let is_number = schema.kind.is_numeric() || schema.kind == Kind::Any;
            (!is_number).then(|| {
                (
                    Mistake::new(format!("'{name}' is not a number"), "use equals"),
                    false,
                )
            })?
        }
        None if graph.is_secret(&check.subject) => {
            let mut literals = check.literals().iter().filter(|l| !l.is_hidden());
            literals.find_map(|l| never_equal(schema, &name, &l.value, check.tolerance))?;

            // The usual words would quote the value.
            let problem = format!("the write-only '{name}' never equals this value");
            let fix = "see to its kind and its spelling";
            (Mistake::new(problem, fix), false)
        }
        None => (
            check
                .literals()
                .iter()
                .find_map(|l| never_equal(schema, &name, &l.value, check.tolerance))?,
            false,
        ),
    };
    let effect = match check.comparator {
        Comparator::OneOf if check.literals().len() > 1 => "that item can never match",
        comparator if equal != (comparator == Comparator::NotEquals) => "this check can never fail",
        _ => "this check can never pass",
    };
    Some(Mistake::new(
        format!("{}, so {effect}", cause.problem),
        cause.fix,
    ))
}

/// The cause, and whether it makes the two always equal rather than never.
fn between_members(a: &Schema, a_name: &str, b: &Schema, b_name: &str) -> Option<(Mistake, bool)> {
    let opaque = |schema: &Schema| matches!(schema.format, Format::DateTime | Format::Uuid);
    let (problem, fix, equal) = if b.kind.is_compound() {
        (
            format!("'{b_name}' is {}", b.kind.noun()),
            "compare with one of its fields",
            false,
        )
    } else if opaque(a) && opaque(b) {
        (
            "the host counts any two timestamps or uuids as equal".to_owned(),
            "test for null instead",
            true,
        )
    } else if opaque(a) != opaque(b)
        || (a.kind != b.kind && !(a.kind.is_numeric() && b.kind.is_numeric()))
    {
        (
            format!("'{a_name}' and '{b_name}' are of different kinds"),
            "compare two of one kind",
            false,
        )
    } else {
        return None;
    };
    Some((Mistake::new(problem, fix), equal))
}

fn never_equal(
    schema: &Schema,
    name: &str,
    value: &Value,
    tolerance: Option<f64>,
) -> Option<Mistake> {
    let mistake = |problem: String, fix: &str| Some(Mistake::new(problem, fix));
    match (value, schema.format) {
        (Value::Null, _) if schema.nullable => None,
        (Value::Null, _) => mistake(format!("'{name}' is never null"), "compare with a value"),
        _ if !schema.kind.admits(value) => mistake(
            format!("'{name}' is {}, and {value} is not", schema.kind.noun()),
            "write a value of its kind",
        ),
        (Value::String(_), Format::DateTime | Format::Uuid) => mistake(
            "a timestamp or uuid never equals a literal on the host".to_owned(),
            "test for null instead",
        ),
        (Value::String(text), Format::Duration) => {
            let clock = duration::from_iso(text)
                .or_else(|| duration::from_clock(text))
                .map(duration::to_clock);
            let fix = format!("write \"{}\"", clock.as_deref().unwrap_or("00:01:05"));
            let form = if duration::from_iso(text).is_some() {
                "an ISO duration"
            } else {
                "not in that form"
            };
            let problem = format!("durations compare in clock form, and {value} is {form}");
            (clock.as_ref() != Some(text)).then(|| Mistake::new(problem, fix))
        }
        (Value::String(text), _)
            if !schema.choices.is_empty() && !schema.choices.contains(text) =>
        {
            let problem = match schema
                .choices
                .iter()
                .any(|choice| choice.eq_ignore_ascii_case(text))
            {
                true => format!("the enum name {value} is in the wrong case"),
                false => format!("'{name}' has no choice {value}"),
            };
            mistake(
                problem,
                &suggest(text, schema.choices.iter().map(String::as_str)),
            )
        }
        (Value::Number(number), format) if tolerance.unwrap_or_default() == 0.0 => {
            match number.as_f64()? {
                n if format == Format::Float && f64::from(n as f32) != n => mistake(
                    format!("'{name}' is a 32-bit float, which cannot be exactly {n}"),
                    "add a tolerance",
                ),
                n if schema.kind == Kind::Integer && n.fract() != 0.0 => mistake(
                    format!("'{name}' is an integer, and {n} is not"),
                    "write a whole number",
                ),
                _ => None,
            }
        }
        _ => None,
    }
}

/// A PLC scenario's version should rise whenever its sequence or outcomes change.
pub fn version_against(earlier: &Scenario, scenario: &Scenario) -> Findings {
    let mut findings = Findings::default();
    let canonical_summary = |scenario: &Scenario| -> Vec<String> {
        scenario
            .steps
            .iter()
            .filter(|step| step.section != Section::Setup)
            .map(Step::canonical_summary)
            .collect()
    };
    if let (
        Particulars::Plc { version: old, .. },
        Particulars::Plc {
            version,
            version_span,
            ..
        },
    ) = (&earlier.particulars, &scenario.particulars)
        && let (Ok(before), Ok(now)) =
            (semver::Version::parse(old), semver::Version::parse(version))
        && now <= before
        && !scenario.is_broken()
        && canonical_summary(earlier) != canonical_summary(scenario)
    {
        let problem =
            "the sequence or the outcomes changed since the last run, and the version did not rise";
        findings.warning(*version_span, problem, format!("raise it above {old}"));
    }
    findings
}
