//! Every value that every member had, and when.

use std::collections::HashMap;

use serde_json::{Number, Value};

use super::{SharedList, Slice};
use crate::model::compare::same;
use crate::model::{Address, Graph, MemberId, Ticks, repeatable};

/// One moment that can be scrubbed to: the end of a write, a slice, a hop or a poll.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub at: Ticks,
    pub step: Option<usize>,
}

/// A JSON value in a third of the room, since a run may hold millions.
#[derive(Clone, Debug)]
enum Packed {
    Null,
    Bool(bool),
    Number(Number),
    Text(Box<str>),
    Compound(Box<Value>),
}

#[derive(Clone, Debug)]
pub struct Point {
    frame: u32,
    /// The place among its frame's changes, which hints at cause and effect.
    pub order: u32,
    value: Packed,
}

impl Point {
    pub fn frame(&self) -> usize {
        self.frame as usize
    }

    /// The whole value, if it is a number.
    pub fn number(&self) -> Option<f64> {
        match &self.value {
            Packed::Number(number) => number.as_f64(),
            _ => None,
        }
    }

    pub fn value(&self, address: &Address) -> Value {
        match &self.value {
            Packed::Compound(value) => address.pick(value).clone(),
            _ if !address.fields.is_empty() => Value::Null,
            Packed::Null => Value::Null,
            Packed::Bool(on) => Value::Bool(*on),
            Packed::Number(number) => Value::Number(number.clone()),
            Packed::Text(text) => text.as_ref().into(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Timeline {
    frames: SharedList<Frame>,
    series: Vec<SharedList<Point>>,
    qualities: HashMap<MemberId, Vec<(usize, String)>>,
    points: usize,
}

impl Timeline {
    pub fn push(&mut self, at: Ticks, step: Option<usize>, values: Vec<(MemberId, Value)>) {
        let frame = self.frames.len() as u32;
        self.frames.push(Frame {
            at: at.max(self.end()),
            step,
        });
        self.points += values.len();
        for (order, (member, value)) in (0..).zip(values) {
            if self.series.len() <= member.index() {
                self.series.resize(member.index() + 1, SharedList::new());
            }
            let value = match value {
                Value::Null => Packed::Null,
                Value::Bool(on) => Packed::Bool(on),
                Value::Number(number) => Packed::Number(number),
                Value::String(text) => Packed::Text(text.into()),
                compound => Packed::Compound(Box::new(compound)),
            };
            self.series[member.index()].push(Point {
                frame,
                order,
                value,
            });
        }
    }

    /// Notes a tag's quality as of the latest frame.
    pub fn push_quality(&mut self, member: MemberId, quality: String) {
        let frame = self.last();
        self.qualities
            .entry(member)
            .or_default()
            .push((frame, quality));
    }

    /// Forgets the older half once there are `most` frames and points, keeping each member's value at the cut.
    pub fn keep_within(&mut self, most: usize) {
        if self.points + self.frames.len() <= most + 2 * self.series.len() {
            return;
        }
        let cut = self.frames.len() / 2;
        self.frames = self.frames.iter().skip(cut).copied().collect();
        for series in &mut self.series {
            let up_to_cut = series.all().partition_point(|point| point.frame() <= cut);
            let kept = series.iter().skip(up_to_cut.saturating_sub(1));
            let renumber = |point: &Point| Point {
                frame: point.frame.saturating_sub(cut as u32),
                ..point.clone()
            };
            *series = kept.map(renumber).collect();
        }
        for qualities in self.qualities.values_mut() {
            qualities.drain(
                ..qualities
                    .partition_point(|(frame, _)| *frame <= cut)
                    .saturating_sub(1),
            );
            qualities
                .iter_mut()
                .for_each(|(frame, _)| *frame = frame.saturating_sub(cut));
        }
        self.points = self.series.iter().map(SharedList::len).sum();
    }

    pub fn frames(&self) -> Slice<'_, Frame> {
        self.frames.all()
    }

    /// The latest frame.
    pub fn last(&self) -> usize {
        self.frames.len().saturating_sub(1)
    }

    pub fn time(&self, frame: usize) -> Ticks {
        self.frames
            .get(frame)
            .or(self.frames.last())
            .map_or(Ticks::ZERO, |frame| frame.at)
    }

    pub fn end(&self) -> Ticks {
        self.time(self.last())
    }

    /// The last frame at or before a time.
    pub fn frame_at(&self, time: Ticks) -> usize {
        self.frames()
            .partition_point(|frame| frame.at <= time)
            .saturating_sub(1)
    }

    /// A member's points up to and including a frame.
    pub fn points(&self, member: MemberId, frame: usize) -> Slice<'_, Point> {
        let Some(series) = self.series.get(member.index()) else {
            return Slice::empty();
        };
        let all = series.all();
        all.range(0..all.partition_point(|point| point.frame() <= frame))
    }

    pub fn value(&self, address: &Address, frame: usize) -> Option<Value> {
        self.points(address.member, frame)
            .last()
            .map(|point| point.value(address))
    }

    pub fn quality(&self, member: MemberId, frame: usize) -> Option<&str> {
        let qualities = self.qualities.get(&member)?;
        qualities[..qualities.partition_point(|(at, _)| *at <= frame)]
            .last()
            .map(|(_, quality)| quality.as_str())
    }

    /// The frame in which the value last changed, and what it was before. `None` if it never has.
    pub fn last_change(&self, address: &Address, frame: usize) -> Option<(usize, Value)> {
        let points = self.points(address.member, frame);
        let now = points.last()?.value(address);

        let mut changed_in = frame;
        for point in points.iter().rev() {
            let value = point.value(address);
            if !same(&value, &now) {
                return Some((changed_in, value));
            }
            changed_in = point.frame();
        }
        None
    }

    /// The first value and each change of it, with their frames.
    pub fn changes<'a>(
        &'a self,
        address: &'a Address,
        frame: usize,
    ) -> impl Iterator<Item = (usize, Value)> + 'a {
        distinct(
            self.points(address.member, frame)
                .iter()
                .map(|point| (point.frame(), point.value(address))),
        )
    }

    /// A member's last value in each frame in which it has any, with the frame's time.
    pub fn settled_values<'a>(
        &'a self,
        address: &'a Address,
        frame: usize,
    ) -> impl Iterator<Item = (Ticks, Value)> + 'a {
        let points = self.points(address.member, frame);
        let next_frames = points.iter().skip(1).map(|next| Some(next.frame));
        points
            .iter()
            .zip(next_frames.chain([None]))
            .filter(|(point, next_frame)| *next_frame != Some(point.frame))
            .map(|(point, _)| point)
            .map(|point| (self.time(point.frame()), point.value(address)))
    }

    /// A member's changes, in the form in which a deterministic host repeats them.
    pub fn history(&self, graph: &Graph, address: &Address, frame: usize) -> Vec<(Ticks, Value)> {
        let schema = graph.schema(address);
        let values = self
            .settled_values(address, frame)
            .map(|(at, value)| (at, repeatable(schema, value)));
        distinct(values).collect()
    }
}

fn distinct<K>(values: impl Iterator<Item = (K, Value)>) -> impl Iterator<Item = (K, Value)> {
    let mut previous: Option<Value> = None;
    values.filter(move |(_, value)| {
        !previous
            .replace(value.clone())
            .is_some_and(|before| same(&before, value))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bounded_timeline_keeps_the_latest_value_of_a_quiet_member() {
        let mut graph = Graph::default();
        let (quiet, busy) = (graph.add_tag("quiet"), graph.add_tag("busy"));
        let mut timeline = Timeline::default();
        timeline.push(Ticks::ZERO, None, vec![(quiet, "still".into())]);
        for n in 1..10_000 {
            timeline.push(Ticks(n), None, vec![(busy, n.into())]);
            timeline.keep_within(100);
        }
        assert!(timeline.frames().len() <= 100);
        assert_eq!(timeline.value(&quiet.into(), 0), Some("still".into()));
        assert_eq!(
            timeline.last_change(&busy.into(), timeline.last()),
            Some((timeline.last(), 9_998.into()))
        );
    }
}
