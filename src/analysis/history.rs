//! What the record says about one check: how near it came, which way it was going, and when it held.

use serde_json::Value;

use crate::model::display::Reader;
use crate::model::{Address, Reading, duration};
use crate::record::Run;
use crate::scenario::{Check, Comparator};
use crate::text::list;

pub struct History<'a> {
    pub run: &'a Run,
    pub check: &'a Check<Address>,
}

impl History<'_> {
    pub fn holds(&self, frame: usize) -> Option<bool> {
        let timeline = &self.run.timeline;
        let actual = timeline.value(&self.check.subject, frame)?;
        let other = self
            .check
            .other()
            .and_then(|other| timeline.value(other, frame));
        let trusted = timeline
            .quality(self.check.subject.member, frame)
            .is_none_or(Reading::is_confirmed);
        let visible = !self.run.graph.is_secret(&self.check.subject);
        visible.then(|| trusted && self.check.holds(&self.run.graph, &actual, other.as_ref()))
    }

    /// "0.5 °C short", for the values that the step saw.
    pub fn distance(&self, actual: &Value, other: Option<&Value>) -> Option<String> {
        let gap = self.gap(actual, other)?;
        let side = match (self.check.tolerance.is_some(), gap < 0.0) {
            _ if gap == 0.0 => {
                return self
                    .check
                    .comparator
                    .orders()
                    .then(|| "exactly on the limit".to_owned());
            }
            (true, true) => "below the tolerance",
            (true, false) => "above the tolerance",
            (false, true) => "short",
            (false, false) => "over",
        };
        Some(format!("{} {side}", self.amount(gap.abs())))
    }

    /// Which way the value was going, and when it last changed.
    pub fn trend(&self, frame: usize) -> Option<String> {
        let (timeline, subject) = (&self.run.timeline, &self.check.subject);
        let now = timeline
            .value(subject, frame)
            .filter(|_| !self.run.graph.is_secret(subject))?;
        let Some((changed, before)) = self.last_change(frame) else {
            return (self.run.scenario.capabilities().pushes_changes)
                .then(|| "it has not changed since the setup".to_owned());
        };
        let at = timeline.time(changed);
        let Some(step) = self
            .reader()
            .magnitude(&now)
            .zip(self.reader().magnitude(&before))
            .map(|(a, b)| a - b)
        else {
            return Some(format!(
                "it last changed at {at}, from {}",
                self.reader().show(&before)
            ));
        };
        let change_before =
            |frame: usize| Some(timeline.last_change(subject, frame.checked_sub(1)?)?.0);
        let second = change_before(changed);
        let [second, third] = [second, second.and_then(change_before)]
            .map(|frame| frame.map(|frame| timeline.time(frame)));
        // It is on the move if its last changes came at an even pace, and the next is not overdue.
        let pace = at - second.unwrap_or(at);
        let is_even = second
            .zip(third)
            .is_some_and(|(second, third)| pace <= (second - third) + (second - third));
        let is_moving = is_even && timeline.time(frame) - at < pace;
        Some(match (is_moving, step > 0.0) {
            (true, rising) => {
                let (way, rate) = (
                    if rising { "rising" } else { "falling" },
                    step.abs() / pace.seconds(),
                );
                format!("{way} {} a second, last at {at}", self.amount(rate))
            }
            (false, rose) => {
                format!(
                    "it last {} at {at}, by {}",
                    if rose { "rose" } else { "fell" },
                    self.amount(step.abs())
                )
            }
        })
    }

    /// What the host held before the setup, and what the setup wrote, is not the plant's doing.
    fn start(&self) -> usize {
        let setup = self.run.scenario.setup_len();
        setup
            .checked_sub(1)
            .and_then(|last| self.run.attempt(last))
            .map_or(0, |attempt| attempt.last_frame)
    }

    pub fn last_change(&self, frame: usize) -> Option<(usize, Value)> {
        self.run
            .timeline
            .last_change(&self.check.subject, frame)
            .filter(|(changed, _)| *changed > self.start())
    }

    /// The last stretch before `frame` in which the check held.
    pub fn held_earlier(&self, frame: usize) -> Option<(usize, usize)> {
        let start = self.start().min(frame);
        let frames = [vec![start], self.turning_points(start + 1, frame)].concat();
        let holds = |&frame: &usize| self.holds(frame) == Some(true);
        let last = frames.iter().rposition(holds)?;
        let first = frames[..last]
            .iter()
            .rposition(|frame| !holds(frame))
            .map_or(0, |before| before + 1);
        Some((
            frames[first],
            frames.get(last + 1).copied().unwrap_or(frame),
        ))
    }

    /// The first frame after `frame` in which it holds.
    pub fn holds_later(&self, frame: usize) -> Option<usize> {
        self.turning_points(frame + 1, self.run.timeline.last())
            .into_iter()
            .find(|&f| self.holds(f) == Some(true))
    }

    pub fn closest(&self, from: usize, to: usize) -> Option<String> {
        let timeline = &self.run.timeline;
        let measured = |frame: usize| {
            let actual = timeline.value(&self.check.subject, frame)?;
            Some((self.gap(&actual, None)?.abs(), frame, actual))
        };
        let frames = std::iter::once(from).chain(self.turning_points(from, to));
        let (_, frame, value) = frames
            .filter_map(measured)
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(format!(
            "it came closest at {}, with {}",
            timeline.time(frame),
            self.reader().exact(&value)
        ))
    }

    /// The switches and states that changed in a frame or in the one before: the likeliest causes of a turn there.
    pub fn companions(&self, frame: usize) -> Option<String> {
        let (graph, timeline) = (&self.run.graph, &self.run.timeline);
        let mut found = Vec::new();
        for (id, member) in graph
            .members()
            .filter(|(id, _)| *id != self.check.subject.member)
        {
            let is_discrete = member.schema.kind == crate::model::Kind::Boolean
                || !member.schema.choices.is_empty();
            let points = timeline.points(id, frame);
            if let Some(point) = points.last()
                && points.len() > 1
                && is_discrete
                && point.frame() + 1 >= frame
            {
                let value = graph.reader(&id.into()).show(&point.value(&id.into()));
                found.push((
                    point.frame(),
                    point.order,
                    format!("{} → {value}", member.path),
                ));
            }
        }
        found.sort();
        let words: Vec<String> = found.into_iter().map(|(_, _, words)| words).collect();
        (!words.is_empty()).then(|| list(&words, 4))
    }

    /// Actual less expected, beyond any tolerance. `None` unless the check is about a distance.
    fn gap(&self, actual: &Value, other: Option<&Value>) -> Option<f64> {
        let actual = self
            .reader()
            .magnitude(actual)
            .filter(|_| self.check.comparator != Comparator::NotEquals)?;
        let clock_form = |value: &Value| Some(duration::from_clock(value.as_str()?)?.seconds());
        let bounds = self
            .check
            .literals()
            .iter()
            .map(|literal| &literal.value)
            .chain(other);
        let gaps = bounds
            .filter_map(|bound| self.reader().magnitude(bound).or_else(|| clock_form(bound)))
            .map(|b| actual - b);
        let gap = gaps.min_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        Some(gap.signum() * (gap.abs() - self.check.tolerance.unwrap_or_default()).max(0.0))
    }

    /// The frames in a range at which either side took a new value.
    fn turning_points(&self, from: usize, to: usize) -> Vec<usize> {
        let sides = std::iter::once(&self.check.subject).chain(self.check.other());
        let points = sides.flat_map(|side| self.run.timeline.points(side.member, to).iter());
        let mut frames: Vec<usize> = points
            .map(|point| point.frame())
            .filter(|&frame| frame >= from)
            .collect();
        frames.sort_unstable();
        frames.dedup();
        frames
    }

    fn reader(&self) -> Reader<'_> {
        self.run.graph.reader(&self.check.subject)
    }

    fn amount(&self, number: f64) -> String {
        self.reader().with_unit(self.reader().difference(number))
    }
}
