//! One member over time, reduced to what a sparkline, a chart or an SVG can show.

use serde_json::Value;

use crate::model::compare::same;
use crate::model::display::Reader;
use crate::model::{Address, Graph, Ticks};
use crate::record::{Run, Slice, Timeline};

/// Text that takes more values than this is not a set of states, and the rest share the last row.
const MOST_STATES: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Plot {
    /// Seconds, and the value from then on. `None` is a null.
    pub points: Vec<(f64, Option<f64>)>,
    /// For a member that is not a number, the values that the heights 0, 1, 2 and so on stand for.
    pub states: Vec<Value>,
    /// The least and the greatest height.
    pub range: Option<(f64, f64)>,
}

impl Plot {
    /// The frames up to `end`. Each of `columns` stretches of time keeps its extremes, so no spike is lost.
    pub fn of(
        graph: &Graph,
        timeline: &Timeline,
        address: &Address,
        end: usize,
        columns: usize,
    ) -> Self {
        let (reader, mut plot) = (graph.reader(address), Self::default());
        let points = if graph.is_secret(address) {
            Slice::empty()
        } else {
            timeline.points(address.member, end)
        };
        let first = points
            .iter()
            .map(|point| point.value(address))
            .find(|value| !value.is_null());
        plot.states = match &first {
            Some(Value::Bool(_)) => vec![false.into(), true.into()],
            Some(Value::Array(_) | Value::Object(_)) => return plot,
            _ => reader
                .schema
                .choices
                .iter()
                .map(|choice| choice.as_str().into())
                .collect(),
        };
        let is_numeric = first.is_some_and(|first| reader.magnitude(&first).is_some());
        let width =
            Ticks(((timeline.time(end) - timeline.time(0)).0 / columns.max(1) as i64).max(1));
        let mut rest = points;
        while let Some(head) = rest.first() {
            let until = timeline.time(head.frame()) + width;
            let in_column = rest
                .partition_point(|p| timeline.time(p.frame()) < until)
                .max(1);
            let column: Vec<_> = rest.range(0..in_column).iter().collect();
            let later = rest.range(in_column..rest.len());
            let heights: Vec<Option<f64>> = match is_numeric {
                true => column
                    .iter()
                    .map(|point| {
                        point
                            .number()
                            .or_else(|| reader.magnitude(&point.value(address)))
                    })
                    .collect(),
                false => column
                    .iter()
                    .map(|point| plot.state(point.value(address)))
                    .collect(),
            };
            let by_height = |a: &usize, b: &usize| {
                heights[*a]
                    .partial_cmp(&heights[*b])
                    .unwrap_or(std::cmp::Ordering::Equal)
            };
            let present = || (0..column.len()).filter(|&at| heights[at].is_some());
            let extremes = [
                Some(0),
                present().min_by(by_height),
                present().max_by(by_height),
                Some(column.len() - 1),
            ];
            let kept: std::collections::BTreeSet<usize> = extremes.into_iter().flatten().collect();
            plot.points.extend(
                kept.into_iter()
                    .map(|at| (timeline.time(column[at].frame()).seconds(), heights[at])),
            );
            rest = later;
        }
        plot.measured()
    }

    /// Without the values that were replaced at the very start, which would flatten a small plot to no purpose.
    pub fn after_start(mut self) -> Self {
        let at_start = self.points.partition_point(|(at, _)| *at == 0.0);
        self.points.drain(..at_start.saturating_sub(1));
        self.measured()
    }

    fn measured(self) -> Self {
        let heights = self.points.iter().filter_map(|(_, height)| *height);
        let range = match self.states.len() {
            0 => heights
                .map(|height| (height, height))
                .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
            states => Some((0.0, states as f64 - 1.0)),
        };
        Self { range, ..self }
    }

    fn state(&mut self, value: Value) -> Option<f64> {
        let known = self.states.iter().position(|state| same(state, &value));
        if known.is_none() && !value.is_null() && self.states.len() < MOST_STATES {
            self.states.push(value.clone());
        }
        (!value.is_null()).then(|| known.unwrap_or(self.states.len() - 1) as f64)
    }

    /// Renumbers another plot's states by ours, so that the two can share an axis.
    pub fn share_states(&mut self, other: &mut Self) {
        if !other.states.is_empty() {
            other.points.iter_mut().for_each(|(_, height)| {
                *height = height.and_then(|at| self.state(other.states[at as usize].clone()))
            });
            self.range = Some((0.0, self.states.len() as f64 - 1.0));
            (other.states, other.range) = (self.states.clone(), self.range);
        }
    }

    /// The corners of a line that holds each value until the next, up to `end` seconds. A null breaks the line.
    pub fn strokes(&self, end: f64) -> Vec<Vec<(f64, f64)>> {
        let ends = self.points.iter().skip(1).map(|(at, _)| *at).chain([end]);
        let spans: Vec<_> = self
            .points
            .iter()
            .zip(ends)
            .map(|(&(from, height), to)| (from, to, height))
            .collect();
        let corners = |(from, to, height): &(f64, f64, Option<f64>)| {
            height.map(|height| [(*from, height), (*to, height)])
        };
        spans
            .split(|span| span.2.is_none())
            .map(|run| run.iter().filter_map(corners).flatten().collect())
            .collect()
    }

    /// The bounds of an axis that also shows `limits`. They are never equal.
    pub fn bounds(&self, limits: &[(f64, String)]) -> (f64, f64) {
        let (low, high) = self.range.unwrap_or_default();
        let (low, high) = limits.iter().fold((low, high), |(low, high), (at, _)| {
            (low.min(*at), high.max(*at))
        });
        let room = (low.abs() * 0.05).max(1.0);
        if low < high {
            (low, high)
        } else {
            (low - room, high + room)
        }
    }

    /// What a height stands for.
    pub fn label(&self, reader: Reader, height: f64) -> String {
        match self
            .states
            .get(height.round() as usize)
            .filter(|_| height >= 0.0 && height.fract() == 0.0)
        {
            _ if self.states.is_empty() => reader.amount(height),
            state => state.map(|state| reader.show(state)).unwrap_or_default(),
        }
    }

    /// The heights at which the run's checks compare a member with a number, each with its words.
    pub fn limits(run: &Run, address: &Address) -> Vec<(f64, String)> {
        let checks = run
            .plan
            .iter()
            .flat_map(|plan| &plan.actions)
            .filter_map(|action| action.check());
        let mut limits = Vec::new();
        for check in checks.filter(|check| check.subject == *address) {
            let words = check.describe(|literal| literal.raw.clone(), |_| String::new());
            limits.extend(
                check
                    .literals()
                    .iter()
                    .filter_map(|literal| Some((literal.value.as_f64()?, words.clone()))),
            );
        }
        limits.sort_by(|a, b| b.0.total_cmp(&a.0));
        limits.dedup();
        limits
    }

    /// Round times from `start` to `end` seconds, at most one more than `gaps`, each with its label.
    pub fn times(start: f64, end: f64, gaps: u16) -> Vec<(f64, String)> {
        let least = ((end - start) / f64::from(gaps.max(1))).max(1e-3);
        let decade = 10_f64.powf(least.log10().floor());
        let gap = [1.0, 2.0, 5.0]
            .map(|n| n * decade)
            .into_iter()
            .find(|gap| *gap >= least)
            .unwrap_or(10.0 * decade);
        let all = (0..=gaps)
            .map(|n| ((start / gap).ceil() + f64::from(n)) * gap)
            .filter(|at| *at <= end);
        all.map(|at| (at, Ticks((at * 1e7).round() as i64).to_string()))
            .collect()
    }

    /// When each step that took time ended, in seconds, with its number.
    pub fn boundaries(run: &Run) -> Vec<(f64, i64)> {
        let ends = run
            .scenario
            .steps
            .iter()
            .enumerate()
            .filter_map(|(index, step)| {
                let attempt = run
                    .attempt(index)
                    .filter(|attempt| attempt.outcome.is_some())?;
                let took_time = (attempt.ended - attempt.started).milliseconds()
                    >= if run.header.host.stepped { 1e-4 } else { 50.0 };
                took_time.then_some((attempt.ended.seconds(), step.number))
            });
        ends.collect()
    }
}
