//! The left of a tile: its name, and as much of its readout as there is room for.

use std::collections::VecDeque;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::Scope;
use super::name::{Name, keep_end};
use super::readout::{Readout, readout};
use super::sheet::Sheet;
use super::tile::Tile;
use crate::text::fit;
use crate::tui::theme::Tone;
use crate::tui::widgets::text::Toned;

/// A space, the labels of a scale, and its upright.
pub const SCALE_COLUMNS: usize = 7;
/// What parts two pieces of a readout, and what its rows are set in by.
const GAP: usize = 2;
const INDENT: usize = 1;

/// The width at which a tile's name and value fit side by side, with a column before the trace.
pub fn one_row_width(tile: &Tile) -> usize {
    tile.name.width() + 1 + tile.value_columns + 1
}

/// The rows that a tile needs for its whole name and its value.
pub fn rows_needed(tile: &Tile, width: usize) -> usize {
    if one_row_width(tile) <= width {
        return 1;
    }
    if tile.name.width() <= text_width(tile, width) {
        2
    } else {
        3
    }
}

/// The columns for text in a legend of several rows.
fn text_width(tile: &Tile, width: usize) -> usize {
    width.saturating_sub(if tile.is_number() { SCALE_COLUMNS } else { 1 })
}

pub fn draw(scope: &Scope, tile: &Tile, area: Rect, buffer: &mut Buffer) {
    let is_selected = scope.is_focused && scope.view.selected == tile.path;
    let (owner_tone, member_tone) = if is_selected {
        (Tone::Selected, Tone::Selected)
    } else if tile.is_emphasised {
        (Tone::Strong, Tone::Strong)
    } else {
        (Tone::Dim, Tone::Text)
    };
    let width = match area.height {
        1 => usize::from(area.width).saturating_sub(1),
        _ => text_width(tile, area.width.into()),
    };
    let mut legend = Legend {
        sheet: Sheet::new(buffer, area, scope.theme),
        width,
        owner_tone,
        member_tone,
    };

    let readout = readout(scope, tile);
    let is_whole = tile.name.width() <= width;
    match area.height {
        1 => legend.on_one_row(tile, readout),
        _ if is_whole || tile.name.owner.is_empty() => {
            legend.write_name(&tile.name.fitted(width));
            legend.flow(1, readout);
        }
        2 => legend.wrapped_around_value(&tile.name, readout),
        _ => {
            legend.wrap_name(&tile.name, width);
            legend.flow(2, readout);
        }
    }
}

struct Legend<'a> {
    sheet: Sheet<'a>,
    width: usize,
    owner_tone: Tone,
    member_tone: Tone,
}

impl Legend<'_> {
    fn on_one_row(&mut self, tile: &Tile, readout: Readout) {
        // A number must not lose digits, but a long text is also in its band.
        let beside_name = self.width.saturating_sub(tile.name.width() + 1);
        let room = if tile.is_number() {
            beside_name.max(self.width * 2 / 3)
        } else {
            beside_name.max(self.width / 3)
        };
        let mut pieces = readout.essentials;
        if let Some(limit) = readout.extras.into_iter().next()
            && total_width(&pieces) + 1 + limit.text.width() < beside_name
            && !tile.limits.is_empty()
        {
            pieces.push(limit);
        }

        let used = self.write_right(&pieces, room);
        self.write_name(&tile.name.fitted(self.width.saturating_sub(used + 1)));
    }

    /// Two rows for a name that needs both: the value stands beside the block.
    fn wrapped_around_value(&mut self, name: &Name, readout: Readout) {
        let used = self.write_right(&readout.essentials, self.width * 2 / 3);
        self.wrap_name(name, self.width.saturating_sub(used + 1));
    }

    fn write_name(&mut self, name: &Name) {
        self.sheet.write(0, 0, self.owner_tone, &name.owner);
        let x = name.owner.width();
        self.sheet.write(x, 0, self.member_tone, &name.member);
    }

    fn wrap_name(&mut self, name: &Name, owner_room: usize) {
        let owner = fit(&name.owner, owner_room);
        self.sheet.write(0, 0, self.owner_tone, &owner);
        let member = keep_end(&name.member, self.width);
        self.sheet.write(0, 1, self.member_tone, &member);
    }

    /// Writes pieces at the right end of the first row, and gives the columns that they took.
    fn write_right(&mut self, pieces: &[Toned], room: usize) -> usize {
        let used = total_width(pieces).min(room);
        let mut x = self.width - used;
        for piece in pieces {
            let text = fit(&piece.text, self.width.saturating_sub(x));
            self.sheet.write(x, 0, piece.tone, &text);
            x += text.width() + 1;
        }
        used
    }

    /// Fills the rows from `top` on with the pieces of a readout, the most needed first.
    fn flow(&mut self, top: usize, readout: Readout) {
        let room = self.width.saturating_sub(INDENT);
        let mut essentials = readout.essentials.len();
        let mut pieces = VecDeque::from(readout.essentials);
        pieces.extend(readout.extras);

        for y in top..self.sheet.height() {
            let mut x = 0;
            while let Some(piece) = pieces.front() {
                // Pieces share a row only where there are too few for one each.
                let rows_left = self.sheet.height() - y - 1;
                let fits = x + piece.text.width() <= room;
                let is_last_chance = essentials > 0 && rows_left == 0;
                if x > 0 && !is_last_chance && (!fits || pieces.len() <= rows_left) {
                    break;
                }

                let text = fit(&piece.text, room.saturating_sub(x));
                self.sheet.write(INDENT + x, y, piece.tone, &text);
                x += text.width() + GAP;
                essentials = essentials.saturating_sub(1);
                pieces.pop_front();
            }
        }
    }
}

/// The width of some pieces with a space between each two.
fn total_width(pieces: &[Toned]) -> usize {
    let with_spaces: usize = pieces.iter().map(|piece| piece.text.width() + 1).sum();
    with_spaces.saturating_sub(1)
}
