//! Shares out the room: columns between legends and traces, and rows among the tiles.

use std::ops::Range;

use ratatui::layout::{Constraint, Layout, Rect};

use super::Scope;
use super::legend::{self, SCALE_COLUMNS};
use super::tile::{Shape, Tile};

/// The rows at which a number is read well, and those that an emphasised one gets before others.
const GOOD_ROWS: usize = 4;
/// The most that the legends take of the width, in percent: by choice, to keep each name on one
/// row when rows are short, and to keep names whole at all.
const EASY_SHARE: usize = 36;
const SHARE_TO_SAVE_ROWS: usize = 46;
const LARGEST_SHARE: usize = 60;

pub struct Placement {
    /// The whole rows of the ruler and of the axis. They are empty where there is no room.
    pub ruler: Rect,
    pub axis: Rect,
    /// All traces together.
    pub traces: Rect,
    pub tiles: Vec<Place>,
    /// The parts of `traces` that belong to no tile.
    pub spacers: Vec<Rect>,
    pub hidden_above: usize,
    pub hidden_below: usize,
}

pub struct Place {
    pub tile: usize,
    /// The scale of a tall number stands in the last columns of its legend.
    pub legend: Rect,
    pub trace: Rect,
}

impl Placement {
    pub fn of(scope: &Scope, tiles: &[Tile], area: Rect) -> Self {
        let has_axis = area.height >= 2;
        let has_ruler = area.height >= 3 && scope.signals.run.is_some();
        let [ruler, body, axis] = area.layout(&Layout::vertical([
            Constraint::Length(has_ruler.into()),
            Constraint::Fill(1),
            Constraint::Length(has_axis.into()),
        ]));

        let rows = usize::from(body.height);
        let shown = shown_tiles(scope, tiles, rows);
        let legend_width = legend_width(tiles, body);
        let [legends, traces] = body.layout(&Layout::horizontal([
            Constraint::Length(legend_width as u16),
            Constraint::Fill(1),
        ]));
        let (heights, spacing) = heights(&tiles[shown.clone()], legend_width, rows);

        let mut places = Vec::new();
        let mut spacers = Vec::new();
        let mut y = body.y;
        for (tile, height) in shown.clone().zip(heights) {
            let height = height as u16;
            places.push(Place {
                tile,
                legend: Rect {
                    y,
                    height,
                    ..legends
                },
                trace: Rect {
                    y,
                    height,
                    ..traces
                },
            });
            y += height;

            let is_last = tile + 1 == shown.end;
            let height = if is_last { body.bottom() - y } else { spacing };
            spacers.push(Rect {
                y,
                height,
                ..traces
            });
            y += height;
        }

        Self {
            ruler,
            axis,
            traces,
            tiles: places,
            spacers,
            hidden_above: shown.start,
            hidden_below: tiles.len() - shown.end,
        }
    }

    /// A row of the ruler or the axis, as its part under the legends and its part along the traces.
    pub fn split(&self, row: Rect) -> [Rect; 2] {
        row.layout(&Layout::horizontal([
            Constraint::Fill(1),
            Constraint::Length(self.traces.width),
        ]))
    }
}

pub fn wanted_rows(tiles: &[Tile]) -> usize {
    let with_spacer = |tile: &Tile| good_rows(tile) + 1;
    let rows: usize = tiles.iter().map(with_spacer).sum();
    rows.saturating_sub(1)
}

fn good_rows(tile: &Tile) -> usize {
    match tile.shape {
        Shape::Line | Shape::FlatLine if tile.is_emphasised => GOOD_ROWS + 2,
        Shape::Line => GOOD_ROWS,
        Shape::FlatLine => 3,
        Shape::Bands if tile.behind.is_some() || !tile.limits.is_empty() => 2,
        Shape::Bands => 1,
    }
}

/// The rows that an emphasised tile gets before any other gets its second.
fn first_rows(tile: &Tile) -> usize {
    match tile.shape {
        _ if !tile.is_emphasised => 1,
        Shape::Line | Shape::FlatLine => GOOD_ROWS,
        Shape::Bands => 2,
    }
}

/// The tiles that fit. They scroll as little as it takes to show the selected or emphasised ones.
fn shown_tiles(scope: &Scope, tiles: &[Tile], rows: usize) -> Range<usize> {
    if tiles.len() <= rows {
        return 0..tiles.len();
    }
    // Some tiles are out of view anyway, so the emphasised one need not be squeezed for them.
    let extra = tiles.iter().map(|tile| first_rows(tile) - 1).max();
    let count = rows - extra.unwrap_or(0).min(rows / 3);

    let is_wanted = |tile: &Tile| {
        if scope.is_focused {
            tile.path == scope.view.selected
        } else {
            tile.is_emphasised
        }
    };
    let mut first = scope.view.first_tile();
    if let Some(top) = tiles.iter().position(is_wanted)
        && let Some(bottom) = tiles.iter().rposition(is_wanted)
    {
        let to_show_bottom = (bottom + 1).saturating_sub(count);
        first = first.clamp(top.min(to_show_bottom), top.max(to_show_bottom));
    }
    first = first.min(tiles.len() - count);
    first..first + count
}

/// The narrowest legends that leave no name cut, given the rows that there are to wrap into.
fn legend_width(tiles: &[Tile], body: Rect) -> usize {
    let share = |percent: usize| usize::from(body.width) * percent / 100;
    let widest = |width: fn(&Tile) -> usize| tiles.iter().map(width).max().unwrap_or(0);
    let on_one_row = widest(legend::one_row_width);
    let unwrapped = widest(|tile| tile.name.width() + SCALE_COLUMNS);
    let wrapped = widest(|tile| tile.name.wrapped_width() + SCALE_COLUMNS);

    // A wide screen can afford the room for a value and its limit side by side.
    let easy = on_one_row.max(unwrapped).max(share(20));
    let is_short_of_rows = usize::from(body.height) < wanted_rows(tiles);
    if is_short_of_rows && easy <= share(SHARE_TO_SAVE_ROWS) {
        return easy;
    }
    let narrowest = [easy, unwrapped]
        .into_iter()
        .find(|width| *width <= share(EASY_SHARE))
        .unwrap_or(wrapped.max(share(EASY_SHARE)));

    let largest = on_one_row.max(narrowest).min(share(LARGEST_SHARE));
    let fits = |width: &usize| {
        let rows = |tile| legend::rows_needed(tile, *width).max(first_rows(tile));
        tiles.iter().map(rows).sum::<usize>() <= usize::from(body.height)
    };
    (narrowest..largest).find(fits).unwrap_or(largest)
}

/// The height of each tile, and the rows between two of them.
fn heights(tiles: &[Tile], legend_width: usize, rows: usize) -> (Vec<usize>, u16) {
    let mut share = RowShare {
        tiles,
        heights: vec![1; tiles.len()],
        spare: rows - tiles.len(),
    };
    share.grow_to(first_rows);
    share.grow_to(|tile| legend::rows_needed(tile, legend_width));
    share.grow_to(|tile| good_rows(tile) * usize::from(tile.is_emphasised));
    share.grow_to(|tile| if tile.shape == Shape::Line { 3 } else { 1 });
    share.grow_to(|tile| good_rows(tile).min(3));

    let gaps = tiles.len().saturating_sub(1);
    let has_spacers = share.spare >= gaps;
    if has_spacers {
        share.spare -= gaps;
    }
    share.grow_to(good_rows);
    share.grow_to(|tile| if tile.is_number() { GOOD_ROWS } else { 2 });

    // The rest goes to the lines that have something to show, or else to any line.
    let is_telling = |tile: &Tile| tile.shape == Shape::Line || tile.is_emphasised;
    share.grow_to(|tile| rows * usize::from(tile.is_number() && is_telling(tile)));
    share.grow_to(|tile| rows * usize::from(tile.is_number()));
    (share.heights, has_spacers.into())
}

struct RowShare<'a> {
    tiles: &'a [Tile],
    heights: Vec<usize>,
    spare: usize,
}

impl RowShare<'_> {
    /// Hands out spare rows, each to the shortest tile that is under its aim.
    fn grow_to(&mut self, aim: impl Fn(&Tile) -> usize) {
        while self.spare > 0 {
            let shortest = (0..self.tiles.len())
                .filter(|&index| self.heights[index] < aim(&self.tiles[index]))
                .min_by_key(|&index| (self.heights[index], self.tiles[index].shape != Shape::Line));
            let Some(index) = shortest else {
                return;
            };
            self.heights[index] += 1;
            self.spare -= 1;
        }
    }
}
