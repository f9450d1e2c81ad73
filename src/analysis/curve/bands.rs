//! A state, a switch or a text over time.

use std::ops::Range;

use serde_json::Value;

use super::Grid;
use crate::model::Address;
use crate::record::{Point, ValueRef};

/// Columns in which a member kept one value.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    pub columns: Range<usize>,
    pub value: Value,
    /// How often the value changed in the first column. More than once means that a value came
    /// and went too fast to get a band. None means that it was the same before.
    pub changes: usize,
}

#[derive(Clone, Copy, Default)]
struct Column<'a> {
    last: Option<&'a Point>,
    changes: usize,
}

/// A member's bands, in order. Columns that are in none are gaps.
pub fn bands(grid: &Grid, address: &Address) -> Vec<Band> {
    let mut columns = vec![Column::default(); grid.columns()];
    let mut previous = ValueRef::Null;

    grid.walk(address, |index, points| {
        let column = &mut columns[index];
        points.iter().for_each(|point| {
            let value = point.value_ref(address);
            if value != ValueRef::Null {
                column.changes += usize::from(value != previous && !grid.is_before(point));
                column.last = Some(point);
            }
            previous = value;
        });
    });

    let mut bands: Vec<Band> = Vec::new();
    for (index, column) in columns.into_iter().enumerate() {
        let Some(point) = column.last else {
            continue;
        };
        match bands.last_mut() {
            Some(band) if column.changes == 0 && band.columns.end == index => band.columns.end += 1,
            _ => bands.push(Band {
                columns: index..index + 1,
                value: point.value(address),
                changes: column.changes,
            }),
        }
    }
    bands
}
