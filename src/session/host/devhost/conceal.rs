//! Takes the secrets out of a report of the host's own runner, which spells them out.

use serde_json::Value;

use crate::model::{Graph, mask};
use crate::scenario::{Name, Section, Step};
use crate::session::host::RunInputs;

/// Only the rows that the scenario has a step for are cleared, so a report with more must not be
/// kept.
pub fn conceal(report: &mut Value, inputs: &RunInputs) {
    for step in &inputs.scenario.steps {
        let section = section_key(step.section);
        if let Some(row) = report.pointer_mut(&format!("/{section}/{}", step.index)) {
            conceal_step(row, step, inputs);
        }
    }

    for error in items(report, "validationErrors") {
        rewrite(error, |text| inputs.scenario.hidden.hide(text));
    }

    for trace in items(report, "watchTrace") {
        let values = trace.get_mut("values").and_then(Value::as_object_mut);
        for (key, value) in values.into_iter().flatten() {
            *value = masked_sample(key, value.take(), inputs);
        }
    }
}

/// The key under which a report lists a section's steps.
pub fn section_key(section: Section) -> &'static str {
    match section {
        Section::Setup => "setup",
        Section::Steps | Section::Outcomes => "steps",
    }
}

fn conceal_step(row: &mut Value, step: &Step, inputs: &RunInputs) {
    let written = step.action.write().map(|(name, _)| name);
    let mut names = step.action.reads().into_iter().chain(written);
    let is_secret = names.any(|name| may_hold_secret(name, &inputs.graph));

    // The host runs its own copy of the file, where this may be a step on any member.
    let is_another_step = row["target"]
        .as_str()
        .is_some_and(|target| target != step.target() && names_secret(target, &inputs.graph));

    if let Some(argument) = row.get_mut("argument") {
        if is_another_step {
            rewrite(argument, |_| mask::HIDDEN.to_owned());
        } else if is_secret {
            rewrite(argument, |_| step.argument());
        }
    }

    // A step that was skipped has seen no value.
    let has_run = row["status"] != "skipped";
    if let Some(detail) = row.get_mut("detail") {
        if has_run && (is_secret || is_another_step) {
            rewrite(detail, |_| mask::HIDDEN.to_owned());
        } else {
            rewrite(detail, |text| inputs.scenario.hidden.hide(text));
        }
    }
}

/// A name that does not resolve may be a secret's, mistyped.
fn may_hold_secret(name: &Name, graph: &Graph) -> bool {
    name.find_in(graph)
        .is_none_or(|address| graph[address.member].schema.has_secret())
}

fn names_secret(path: &str, graph: &Graph) -> bool {
    graph
        .resolve(path)
        .is_ok_and(|address| graph[address.member].schema.has_secret())
}

/// `key` is a watched path, which the host gives in its own letter case.
fn masked_sample(key: &str, value: Value, inputs: &RunInputs) -> Value {
    let mut watched = inputs.scenario.watch.iter();
    let name = watched.find(|name| name.text.eq_ignore_ascii_case(key));

    match name.and_then(|name| name.find_in(&inputs.graph)) {
        Some(address) => inputs.graph.masked(&address, value),
        None => mask::whole(value),
    }
}

fn items<'a>(report: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    let list = report.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten()
}

/// Changes a text, and leaves a null as it is.
fn rewrite(value: &mut Value, change: impl FnOnce(&str) -> String) {
    if let Value::String(text) = value {
        *text = change(text);
    }
}
