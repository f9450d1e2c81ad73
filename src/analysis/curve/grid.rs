//! Cuts a window of time into the columns of a picture.

use std::ops::RangeInclusive;

use super::observed::stretches;
use super::{Signals, Window};
use crate::model::{Address, Ticks};
use crate::record::{Point, Slice};

/// A time, and the latest frame by then. Many frames can have the same time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub at: Ticks,
    pub frame: usize,
}

/// Where no time passes in the window, the frames share the width, so that their order shows.
pub struct Grid<'a> {
    pub signals: Signals<'a>,
    pub window: Window,
    first_frame: usize,
    /// For each column, the first frame that is not left of it. Then the first past the window.
    starts: Vec<usize>,
}

impl<'a> Grid<'a> {
    pub fn new(signals: Signals<'a>, window: Window, columns: usize) -> Self {
        let mut grid = Self {
            signals,
            window,
            first_frame: signals.first_frame(),
            starts: vec![0; columns.max(1) + 1],
        };
        grid.starts = (0..=grid.columns())
            .map(|column| grid.first_frame_from(column))
            .collect();
        grid
    }

    pub fn columns(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn is_instant(&self) -> bool {
        self.window.span() == Ticks::ZERO
    }

    /// The column of a moment, if it is in the window.
    pub fn column(&self, moment: Moment) -> Option<usize> {
        self.window
            .contains(moment.at)
            .then(|| self.nearest_column(moment))
    }

    pub fn nearest_column(&self, moment: Moment) -> usize {
        let columns = self.columns_of(moment);
        columns.start().midpoint(*columns.end())
    }

    /// The column of a time, or the one at the edge that it lies beyond.
    pub fn column_at(&self, time: Ticks) -> usize {
        let offset = i128::from((time - self.window.start).0.max(0));
        let column = offset * self.columns() as i128 / i128::from(self.window.span().0.max(1));
        column.min(self.columns() as i128 - 1) as usize
    }

    /// The columns from one moment to another, if any of that time is in the window.
    pub fn between(&self, from: Moment, to: Moment) -> Option<RangeInclusive<usize>> {
        if to.at < self.window.start || from.at > self.window.end {
            return None;
        }
        let first = *self.columns_of(from).start();
        let last = *self.columns_of(to).end();
        Some(first..=last.max(first))
    }

    /// The latest frame in or before a column.
    pub fn frame_in(&self, column: usize) -> usize {
        self.starts[(column + 1).min(self.columns())].saturating_sub(1)
    }

    /// The last time that lies in a column.
    pub fn time_in(&self, column: usize) -> Ticks {
        self.time_from(column + 1) - Ticks(1)
    }

    /// Whether a point was made before the window began.
    pub(super) fn is_before(&self, point: &Point) -> bool {
        point.frame() < self.starts[0]
    }

    /// Calls `visit` for each column in which a member was observed, from left to right, with the
    /// points that held in it. The first of them may have been made further left.
    pub(super) fn walk(&self, address: &Address, mut visit: impl FnMut(usize, Slice<'a, Point>)) {
        for stretch in stretches(self.signals, address) {
            let Some(columns) = self.between(stretch.from, stretch.to) else {
                continue;
            };
            let first_frame = stretch.from.frame.max(self.starts[0].saturating_sub(1));
            let last_frame = stretch.to.frame.min(self.frame_in(*columns.end()));
            let mut rest = self.signals.points(address, first_frame, last_frame);

            for column in columns {
                let count = count_before(rest, self.starts[column + 1]);
                if count > 0 {
                    visit(column, rest.range(0..count));
                    rest = rest.range(count - 1..rest.len());
                }
            }
        }
    }

    fn columns_of(&self, moment: Moment) -> RangeInclusive<usize> {
        if !self.is_instant() {
            let column = self.column_at(moment.at);
            return column..=column;
        }
        let place = moment.frame.saturating_sub(self.first_frame);
        let edge = |place: usize| (place * self.columns() / self.frames()).min(self.columns());
        let first = edge(place).min(self.columns() - 1);
        first..=edge(place + 1).saturating_sub(1).max(first)
    }

    /// How many frames share the width where no time passes.
    fn frames(&self) -> usize {
        self.signals.timeline.last() + 1 - self.first_frame
    }

    fn first_frame_from(&self, column: usize) -> usize {
        if self.is_instant() {
            return self.first_frame + (column * self.frames()).div_ceil(self.columns());
        }
        let time = self.time_from(column);
        let frames = self.signals.timeline.frames();
        frames.partition_point(|frame| frame.at < time)
    }

    /// The first time that is not left of a column.
    fn time_from(&self, column: usize) -> Ticks {
        if column >= self.columns() || self.is_instant() {
            return self.window.end + Ticks(1);
        }
        let span = u128::from(self.window.span().0.unsigned_abs());
        let offset = (span * column as u128).div_ceil(self.columns() as u128);
        self.window.start + Ticks(offset as i64)
    }
}

/// How many points were made before a frame. The search widens from the front, so it touches
/// little memory beyond what is about to be read.
fn count_before(points: Slice<Point>, frame: usize) -> usize {
    let is_before = |point: &Point| point.frame() < frame;
    let mut reach = 1;
    while points.get(reach).is_some_and(is_before) {
        reach *= 2;
    }
    points.range(0..reach).partition_point(is_before)
}
