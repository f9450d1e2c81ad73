//! The explanation of one step that failed, could not find out, or was racy.

use super::history::History;
use crate::model::{Level, Ticks, writable};
use crate::record::{Attempt, Outcome, Run, Seen, StepResult, StepStatus};
use crate::scenario::{Action, lint};
use crate::text::{count, fit};

const LOG_LINES: usize = 3;

#[derive(Clone, Debug)]
pub struct Explanation {
    pub step: usize,
    /// `FILE:LINE`, and the time.
    pub place: String,
    /// Most telling first.
    pub lines: Vec<String>,
}

impl Explanation {
    /// One for each step that needs it.
    pub fn all(run: &Run) -> Vec<Self> {
        (0..run.attempts.len())
            .filter_map(|step| Self::of(run, step))
            .collect()
    }

    pub fn of(run: &Run, step: usize) -> Option<Self> {
        let (attempt, outcome) = (run.attempt(step)?, run.outcome(step)?);
        let failed = outcome.result != StepResult::Ok;
        if !failed && outcome.racy.is_empty() {
            return None;
        }
        let mut lines = Vec::from_iter(failed.then(|| outcome.detail.clone()));
        lines.extend(traps(run, step, outcome));
        if outcome.result == StepResult::Failed && !run.header.by_host && outcome.racy.is_empty() {
            match run.action(step) {
                Some(Action::Settle { .. }) => lines.extend(
                    outcome
                        .seen
                        .iter()
                        .take(5)
                        .filter_map(|s| moving(run, attempt, s)),
                ),
                _ => lines.extend(about_check(run, step, attempt, outcome).unwrap_or_default()),
            }
        }
        lines.extend(complaints(run, step));
        let location = run.scenario.location(&run.scenario.steps[step]);
        Some(Self {
            step,
            place: format!("{location}, at {}", attempt.ended),
            lines,
        })
    }
}

fn traps(run: &Run, step: usize, outcome: &Outcome) -> Vec<String> {
    let show = |seen: &Seen| match run.graph.find(&seen.path) {
        Ok(address) => run.graph.reader(&address).exact(&seen.value),
        Err(_) => seen.value.to_string(),
    };
    let mut lines = Vec::new();
    if let Some((held, truth)) = outcome.seen.first().zip(outcome.racy.first()) {
        let (path, held, truth) = (&held.path, show(held), show(truth));
        lines.push(format!(
            "racy: a read straight after a drive saw {path} as {held}, and it was truly {truth}"
        ));
        lines.push(format!("fix: {}", lint::AFTER_DRIVE_FIX));
    } else if outcome.held {
        lines.push(format!(
            "trap: a read straight after a drive sees the old value; {}",
            lint::AFTER_DRIVE_FIX
        ));
    }
    let mistake = match run.action(step) {
        Some(Action::Set(target, value)) => {
            let member = &run.graph[target.member];
            writable::refusal(&member.schema, &member.name, &value.value)
        }
        action => action
            .and_then(Action::check)
            .and_then(|check| lint::foregone(&run.graph, check)),
    };
    lines.extend(
        mistake
            .filter(|m| !outcome.detail.contains(&m.problem))
            .map(|mistake| format!("trap: {mistake}")),
    );
    lines
}

fn about_check(
    run: &Run,
    step: usize,
    attempt: &Attempt,
    outcome: &Outcome,
) -> Option<Vec<String>> {
    let action = run.action(step)?;
    let history = History {
        run,
        check: action.check()?,
    };
    let (timeline, frame) = (&run.timeline, attempt.last_frame);
    history.holds(frame)?;
    let distance = history.distance(
        &outcome.seen.first()?.value,
        outcome.seen.get(1).map(|other| &other.value),
    );
    let mut lines = vec![
        distance
            .into_iter()
            .chain(history.trend(frame))
            .collect::<Vec<_>>()
            .join(", "),
    ];
    lines.extend(later(&history, frame));
    if matches!(action, Action::WaitUntil { .. }) {
        lines.extend(history.closest(attempt.first_frame, frame));
    }
    let held = history.held_earlier(frame);
    lines.extend(match held {
        Some((from, to)) => Some(format!(
            "it held from {} until {}",
            timeline.time(from),
            timeline.time(to)
        )),
        None if run.scenario.capabilities().pushes_changes => {
            Some("it had not held before".to_owned())
        }
        None => None,
    });
    let turn = held
        .map(|(_, to)| to)
        .or_else(|| Some(history.last_change(frame)?.0));
    lines.extend(turn.and_then(|turn| {
        Some(format!(
            "also at {}: {}",
            timeline.time(turn),
            history.companions(turn)?
        ))
    }));
    lines.retain(|line| !line.is_empty());
    Some(lines)
}

/// The answer to "would it pass later?", once the run has played on.
fn later(history: &History, frame: usize) -> Option<String> {
    let (timeline, played) = (&history.run.timeline, history.run.played_on());
    (played > Ticks::ZERO).then(|| {
        match history.holds_later(frame).map(|later| timeline.time(later)) {
            Some(at) => format!(
                "played on, it would pass at {at}, {} later",
                at - timeline.time(frame)
            ),
            None => format!("played on for {played}, it still would not pass"),
        }
    })
}

fn moving(run: &Run, attempt: &Attempt, seen: &Seen) -> Option<String> {
    let address = run.graph.find(&seen.path).ok()?;
    let changes = run
        .timeline
        .changes(&address, attempt.last_frame)
        .filter(|(at, _)| *at > attempt.first_frame)
        .count();
    let (_, before) = run.timeline.last_change(&address, attempt.last_frame)?;
    let [before, now] =
        [&before, &seen.value].map(|value| fit(&run.graph.reader(&address).exact(value), 60));
    Some(format!(
        "{} changed {}, last from {before} to {now}",
        seen.path,
        count(changes, "time")
    ))
}

/// The host's warnings and errors during the step. A check takes no time, so those of the step before count too.
fn complaints(run: &Run, step: usize) -> Vec<String> {
    let is_instant = |step: &usize| matches!(run.action(*step), Some(Action::Expect(_)));
    let first = (0..=step)
        .rev()
        .find(|step| !is_instant(step))
        .unwrap_or_default();
    let during = run
        .logs
        .iter()
        .filter(|logged| logged.step.is_some_and(|at| (first..=step).contains(&at)));
    let mut serious: Vec<_> = during
        .filter(|logged| logged.line.severity() > Level::Info)
        .collect();
    serious.dedup_by_key(|logged| logged.line.message.clone());
    let words = |line: &crate::model::LogLine| {
        format!(
            "host {}: {}",
            line.level.to_lowercase(),
            fit(&line.gist(), 300)
        )
    };
    let mut lines: Vec<String> = serious
        .iter()
        .take(LOG_LINES)
        .map(|logged| words(&logged.line))
        .collect();
    if serious.len() > LOG_LINES {
        lines.push(format!(
            "and {} more in the host's log",
            serious.len() - LOG_LINES
        ));
    }
    lines
}

/// Whether each skipped check holds on the values at the failure, up to the first step that would change them.
pub fn would_have_held(run: &Run) -> Vec<(usize, bool)> {
    let failure = run
        .failures()
        .last()
        .filter(|_| run.status() == crate::record::Status::Failed);
    let Some((failure, attempt)) = failure.and_then(|step| Some((step, run.attempt(step)?))) else {
        return Vec::new();
    };
    let verdict = |step: usize| {
        let action = run
            .action(step)
            .filter(|_| run.step_status(step) == StepStatus::Skipped)?;
        let holds = History {
            run,
            check: action.check()?,
        }
        .holds(attempt.last_frame)?;
        // A wait that does not hold at once would have moved the clock.
        (holds || matches!(action, Action::Expect(_))).then_some((step, holds))
    };
    // A PLC run reads a tag only when a step asks, so its record may be out of date.
    let is_current = run.scenario.capabilities().pushes_changes && !run.header.by_host;
    (failure + 1..run.attempts.len())
        .filter(|_| is_current)
        .map_while(verdict)
        .collect()
}
