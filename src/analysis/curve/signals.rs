//! The values that curves are made from, and what kind of curve a member makes.

use serde_json::Value;

use super::Moment;
use crate::model::{Address, Format, Graph, Kind, Reading, duration};
use crate::record::{Point, Run, Slice, Timeline, ValueRef};
use crate::text::upper_first;

/// A struct with more fields than this is data, and is shown whole.
const MOST_FIELDS: usize = 64;

#[derive(Clone, Copy)]
pub struct Signals<'a> {
    pub graph: &'a Graph,
    pub timeline: &'a Timeline,
    /// `None` for live values.
    pub run: Option<&'a Run>,
}

impl<'a> Signals<'a> {
    pub fn of(run: &'a Run) -> Self {
        Self {
            graph: &run.graph,
            timeline: &run.timeline,
            run: Some(run),
        }
    }

    /// Whether more frames are to be expected.
    pub fn is_growing(self) -> bool {
        self.run.is_none_or(|run| run.ending.is_none())
    }

    /// Whether values are known only from when a step read them.
    pub fn is_sampled(self) -> bool {
        self.run
            .is_some_and(|run| run.header.by_host || !run.scenario.capabilities().pushes_changes)
    }

    /// The frame at which curves begin. What the setup replaced is no part of the scenario, and
    /// would only flatten the rest.
    pub fn first_frame(self) -> usize {
        let Some(run) = self.run else {
            return 0;
        };
        let is_write = |step: usize| run.scenario.steps[step].action.write().is_some();
        (0..run.scenario.setup_len())
            .rfind(|&step| is_write(step) && run.has_passed(step))
            .and_then(|step| run.attempt(step))
            .map_or(0, |attempt| attempt.last_frame)
    }

    /// The frame at which one member's curve begins. If the first step replaces its value before
    /// any time has passed, that value is left out as well.
    pub(super) fn first_frame_of(self, address: &Address) -> usize {
        let first = self.first_frame();
        let start = self.timeline.time(first);
        if self.run.is_none() || start == self.timeline.end() {
            return first;
        }
        let at_start = self.points(address, first, self.timeline.frame_at(start));
        let held = at_start.first().map(|point| point.value_ref(address));
        let replacement = at_start
            .iter()
            .find(|it| Some(it.value_ref(address)) != held);
        replacement.map_or(first, Point::frame)
    }

    pub fn moment(self, frame: usize) -> Moment {
        Moment {
            at: self.timeline.time(frame),
            frame: frame.min(self.timeline.last()),
        }
    }

    /// Where the scenario ended, if the run played on past it.
    pub fn played_on_from(self) -> Option<Moment> {
        let end = self.moment(self.run?.end_frame());
        (end.at < self.timeline.end()).then_some(end)
    }

    /// The quality of a tag, if it is one that no check may pass on.
    pub fn doubt(self, address: &Address, frame: usize) -> Option<&'a str> {
        let quality = self.timeline.quality(address.member, frame)?;
        (!Reading::is_confirmed(quality)).then_some(quality)
    }

    /// The point that holds at `first`, and those that follow it up to `last`. A secret has none.
    pub(super) fn points(self, address: &Address, first: usize, last: usize) -> Slice<'a, Point> {
        if self.graph.is_secret(address) {
            return Slice::empty();
        }
        let points = self.timeline.points(address.member, last);
        let up_to_first = points.partition_point(|point| point.frame() <= first);
        points.range(up_to_first.saturating_sub(1)..points.len())
    }

    /// Whether a member has had more than one value since the setup.
    pub fn has_changed(self, address: &Address) -> bool {
        let points = self.points(address, self.first_frame_of(address), self.timeline.last());
        let mut values = points.iter().map(|point| point.value_ref(address));
        let first = values.next();
        values.any(|value| Some(value) != first)
    }

    /// Whether a member is drawn as a line. Any other is drawn as named bands.
    pub fn is_number(self, address: &Address) -> bool {
        let schema = self.graph.schema(address);
        if self.graph.is_secret(address) {
            return false;
        }
        if schema.kind == Kind::Any {
            return matches!(self.first_value(address), Some(ValueRef::Number(_)));
        }
        schema.kind.is_numeric() || schema.format == Format::Duration
    }

    /// The fields that a struct unfolds into. Anything else is its own only part.
    pub fn parts(self, address: Address) -> Vec<Address> {
        let names = self.field_names(&address);
        if names.is_empty() || names.len() > MOST_FIELDS || self.graph.is_secret(&address) {
            return vec![address];
        }

        let mut parts = Vec::new();
        for name in names {
            let mut field = address.clone();
            field.fields.push(upper_first(name));
            parts.extend(self.parts(field));
        }
        parts
    }

    fn field_names(self, address: &Address) -> Vec<&'a str> {
        let schema = self.graph.schema(address);
        if schema.kind != Kind::Any {
            return schema.fields.iter().map(|(key, _)| key.as_str()).collect();
        }
        match self.first_value(address) {
            Some(ValueRef::Compound(Value::Object(fields))) => {
                fields.keys().map(String::as_str).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The first value that is not null, which tells the kind of a member that has no schema.
    fn first_value(self, address: &Address) -> Option<ValueRef<'a>> {
        let points = self.timeline.points(address.member, self.timeline.last());
        points
            .iter()
            .map(|point| point.value_ref(address))
            .find(|value| *value != ValueRef::Null)
    }
}

/// A number, or a duration in seconds.
#[inline]
pub(super) fn height(value: ValueRef, format: Format) -> Option<f64> {
    match value {
        ValueRef::Number(number) => Some(number),
        ValueRef::Text(text) if format == Format::Duration => {
            let span = duration::from_iso(text).or_else(|| duration::from_clock(text))?;
            Some(span.seconds())
        }
        _ => None,
    }
}
