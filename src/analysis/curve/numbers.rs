//! A number over time.

use super::Grid;
use super::signals::height;
use crate::model::Address;

/// What a number did in one column. It keeps the extremes, so no spike is lost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swing {
    pub first: f64,
    pub low: f64,
    pub high: f64,
    pub last: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    /// One for each column of the grid. `None` is a gap.
    pub columns: Vec<Option<Swing>>,
}

impl Curve {
    pub fn of(grid: &Grid, address: &Address) -> Self {
        let format = grid.signals.graph.schema(address).format;
        let mut columns: Vec<Option<Swing>> = vec![None; grid.columns()];

        grid.walk(address, |column, points| {
            let heights = points
                .iter()
                .filter_map(|point| height(point.value_ref(address), format));
            let swing = heights.map(Swing::at).reduce(Swing::then);
            columns[column] = columns[column].into_iter().chain(swing).reduce(Swing::then);
        });
        Self { columns }
    }

    /// The least and the greatest value.
    pub fn range(&self) -> Option<(f64, f64)> {
        let swings = self.columns.iter().flatten();
        swings
            .map(|swing| (swing.low, swing.high))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The readings that have a gap on both sides, with their columns. They make no line.
    pub fn lone_readings(&self) -> impl Iterator<Item = (usize, f64)> {
        let is_gap = |column: Option<usize>| {
            let swing = column.and_then(|column| self.columns.get(column));
            swing.is_none_or(Option::is_none)
        };
        (0..self.columns.len())
            .filter(move |&column| is_gap(column.checked_sub(1)) && is_gap(Some(column + 1)))
            .filter_map(|column| Some((column, self.columns[column]?.last)))
    }
}

impl Swing {
    fn at(value: f64) -> Self {
        Self {
            first: value,
            low: value,
            high: value,
            last: value,
        }
    }

    /// This swing, followed by another.
    fn then(self, next: Self) -> Self {
        // JSON has no NaN, so the slower `f64::min` and `f64::max` are not needed.
        Self {
            first: self.first,
            low: if next.low < self.low {
                next.low
            } else {
                self.low
            },
            high: if next.high > self.high {
                next.high
            } else {
                self.high
            },
            last: next.last,
        }
    }
}
