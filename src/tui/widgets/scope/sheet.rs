//! A part of the screen in which what is written first stays on top.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::tui::theme::{Theme, Tone};

/// Places count from the sheet's own top left corner. Whatever falls outside it is left out.
pub struct Sheet<'a> {
    buffer: &'a mut Buffer,
    area: Rect,
    theme: &'a Theme,
    taken: Vec<bool>,
}

impl<'a> Sheet<'a> {
    pub fn new(buffer: &'a mut Buffer, area: Rect, theme: &'a Theme) -> Self {
        Self {
            buffer,
            area,
            theme,
            taken: vec![false; area.area() as usize],
        }
    }

    pub fn width(&self) -> usize {
        self.area.width.into()
    }

    pub fn height(&self) -> usize {
        self.area.height.into()
    }

    pub fn is_free(&self, columns: Range<usize>, y: usize) -> bool {
        let row = y * self.width();
        columns.end <= self.width()
            && y < self.height()
            && !self.taken[row + columns.start..row + columns.end].contains(&true)
    }

    /// Writes a text, if all of its cells are free. Gives whether they were.
    pub fn write(&mut self, x: usize, y: usize, tone: Tone, text: &str) -> bool {
        let span = self.theme.span(tone, text);
        let width = span.width();
        if !self.is_free(x..x + width, y) {
            return false;
        }

        let start = y * self.width() + x;
        self.taken[start..start + width].fill(true);
        let (column, row) = (self.area.x + x as u16, self.area.y + y as u16);
        self.buffer.set_span(column, row, &span, width as u16);
        true
    }

    /// Writes a text with a free cell on each side of it, as near to centred on `x` as the edges
    /// allow.
    pub fn write_centred(&mut self, x: usize, y: usize, tone: Tone, text: &str) -> bool {
        let width = self.theme.span(tone, text).width();
        let start = x.saturating_sub(width.saturating_sub(1) / 2);
        let start = start.min(self.width().saturating_sub(width));
        let with_margins = start.saturating_sub(1)..(start + width + 1).min(self.width());
        self.is_free(with_margins, y) && self.write(start, y, tone, text)
    }

    /// Writes a text right of a cell, or else left of it.
    pub fn write_beside(&mut self, x: usize, y: usize, tone: Tone, text: &str) -> bool {
        let width = self.theme.span(tone, text).width();
        if self.write(x + 1, y, tone, text) {
            return true;
        }
        x > width && self.is_free(x - width - 1..x, y) && self.write(x - width, y, tone, text)
    }

    /// Puts a symbol in each cell of a row that is still free.
    pub fn fill(&mut self, columns: Range<usize>, y: usize, tone: Tone, symbol: &str) {
        for x in columns {
            self.write(x, y, tone, symbol);
        }
    }

    /// Puts a symbol in each cell of a column that is still free.
    pub fn upright(&mut self, x: usize, tone: Tone, symbol: &str) {
        for y in 0..self.height() {
            self.write(x, y, tone, symbol);
        }
    }
}
