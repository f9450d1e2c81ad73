//! The trace of a state, a switch or a text: a named band for each value.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::plot::Plot;
use super::readout::{label, spelled};
use super::sheet::Sheet;
use super::tile::Tile;
use crate::analysis::curve::{Band, Grid, bands};
use crate::model::Address;
use crate::model::display::Reader;
use crate::text::fit;
use crate::tui::theme::Tone;
use crate::tui::widgets::looks::severity_tone;

/// A name that is cut shorter than this says nothing.
const SHORTEST_NAME: usize = 3;

pub fn draw(plot: &Plot, tile: &Tile, address: &Address, area: Rect, buffer: &mut Buffer) {
    let mut sheet = Sheet::new(buffer, area, plot.scope.theme);
    let mut rows = vec![Row::new(plot, &plot.own.cells, address, 0, None)];
    if let Some((grids, address)) = plot.behind.as_ref().zip(tile.behind.as_ref())
        && sheet.height() > 1
    {
        let behind = Row::new(plot, &grids.cells, address, 1, Some(Tone::Dim));
        if behind.bands != rows[0].bands {
            rows.push(behind);
        }
    }
    if plot.scope.is_stale {
        rows[0].tone = Some(Tone::Dim);
    }

    plot.draw_checks(tile, &mut sheet, |_| 0);
    for row in &rows {
        row.draw_edges(&mut sheet);
        row.draw_names(&mut sheet);
    }
    plot.draw_writes(address, 0, &mut sheet);

    let mut is_gap = vec![true; plot.own.cells.columns()];
    for band in &rows[0].bands {
        is_gap[band.columns.clone()].fill(false);
    }
    plot.explain_gaps(address, &is_gap, 0, &mut sheet);
    plot.draw_uprights(&mut sheet);
    for row in &rows {
        row.draw_bodies(&mut sheet);
    }
}

/// The bands of one timeline.
struct Row<'a> {
    bands: Vec<Band>,
    reader: Reader<'a>,
    is_sampled: bool,
    y: usize,
    /// One tone for all bands, in place of each value's own.
    tone: Option<Tone>,
}

impl<'a> Row<'a> {
    fn new(plot: &Plot, grid: &Grid<'a>, address: &Address, y: usize, tone: Option<Tone>) -> Self {
        Self {
            bands: plot.scope.view.bands.get(grid, address, bands),
            reader: grid.signals.graph.reader(address),
            is_sampled: grid.signals.is_sampled(),
            y,
            tone,
        }
    }

    fn tone(&self, band: &Band) -> Tone {
        let own = match self.reader.severity(&band.value) {
            Some(severity) => severity_tone(severity),
            None if band.value == Value::Bool(false) => Tone::Dim,
            None => Tone::Accent,
        };
        self.tone.unwrap_or(own)
    }

    fn is_lone_reading(&self, band: &Band) -> bool {
        self.is_sampled && band.columns.len() == 1
    }

    fn draw_edges(&self, sheet: &mut Sheet) {
        for band in &self.bands {
            let (tone, edge) = match band.changes {
                2.. => (self.tone.unwrap_or(Tone::Accent), "▌"),
                _ if self.is_lone_reading(band) => (self.tone(band), "•"),
                1 => (self.tone(band), "▏"),
                0 => (self.tone(band), body(band)),
            };
            sheet.write(band.columns.start, self.y, tone, edge);
        }
    }

    fn draw_names(&self, sheet: &mut Sheet) {
        for band in &self.bands {
            let name = spelled(self.reader, &band.value);
            let tone = self.tone(band);
            if self.is_lone_reading(band) {
                sheet.write_beside(band.columns.start, self.y, tone, &name);
                continue;
            }

            let room = self.room_for(&name, band, sheet);
            if room.len() < name.width() && self.announce(&name, band, sheet) {
                continue;
            }
            if room.len() < name.width().min(SHORTEST_NAME) {
                continue;
            }
            let name = fit(&name, room.len());
            sheet.write(room.start, self.y, tone, &name);

            if let Some(label) = label(self.reader, &band.value) {
                let label = format!(" {label} ");
                let x = room.start + name.width();
                if x + label.width() <= room.end {
                    sheet.write(x, self.y, Tone::Dim, &label);
                }
            }
        }
    }

    /// A run often ends on the change that it waited for, which leaves that band no room. Its
    /// name then stands before it, with an arrow. Gives whether it does.
    fn announce(&self, name: &str, band: &Band, sheet: &mut Sheet) -> bool {
        let words = format!(" {name}→");
        let Some(x) = band.columns.start.checked_sub(words.width()) else {
            return false;
        };
        band.columns.end == sheet.width() && sheet.write(x, self.y, self.tone(band), &words)
    }

    /// The first free cells of a band that hold its name, or else the longest run of them.
    fn room_for(&self, name: &str, band: &Band, sheet: &Sheet) -> Range<usize> {
        let mut longest = 0..0;
        let mut start = band.columns.start;
        for x in band.columns.start..=band.columns.end {
            if x < band.columns.end && sheet.is_free(x..x + 1, self.y) {
                continue;
            }
            if x - start >= name.width() {
                return start..x;
            }
            if x - start > longest.len() {
                longest = start..x;
            }
            start = x + 1;
        }
        longest
    }

    /// The line that tells a band from a gap.
    fn draw_bodies(&self, sheet: &mut Sheet) {
        for band in &self.bands {
            sheet.fill(band.columns.clone(), self.y, self.tone(band), body(band));
        }
    }
}

/// A switch that is on has a heavy line.
fn body(band: &Band) -> &'static str {
    if band.value == Value::Bool(true) {
        "━"
    } else {
        "─"
    }
}
