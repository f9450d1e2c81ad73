//! A selection in a list that may be far longer than the screen.
//!
//! ratatui's `List` and `Table` want all their rows on every draw. A project may have 10,000
//! scenarios, so screens ask here which rows are in view, and build only those.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Scrollbar, ScrollbarOrientation, ScrollbarState, StatefulWidget, Widget};

use super::text::cut;
use crate::tui::theme::{Theme, Tone};

/// Moves an index by some places, and keeps it inside a list of this length.
pub fn moved(index: usize, by: isize, len: usize) -> usize {
    index.saturating_add_signed(by).min(len.saturating_sub(1))
}

/// Where a list is scrolled to, and where it was last drawn.
#[derive(Clone, Debug, Default)]
pub struct Viewport {
    top: usize,
    area: Rect,
}

impl Viewport {
    /// The rows to draw in an area. The list scrolls only as far as it must to show `selected`.
    pub fn show(&mut self, selected: usize, len: usize, area: Rect) -> Range<usize> {
        let height = usize::from(area.height);
        let highest_top = (selected + 1).saturating_sub(height.max(1));
        self.top = self.top.clamp(highest_top, selected);
        self.top = self.top.min(len.saturating_sub(height));
        self.area = area;
        self.top..len.min(self.top + height)
    }

    /// The row that was last drawn at a place on the screen.
    pub fn row_at(&self, position: Position) -> Option<usize> {
        if !self.area.contains(position) {
            return None;
        }
        Some(self.top + usize::from(position.y - self.area.y))
    }
}

/// A list of one line to a row. `line` is asked only for the rows in view, and given their width.
pub struct LineList<'a, F> {
    pub len: usize,
    pub selected: usize,
    pub line: F,
    pub theme: &'a Theme,
}

impl<F: Fn(usize, u16) -> Line<'static>> StatefulWidget for LineList<'_, F> {
    type State = Viewport;

    fn render(self, area: Rect, buffer: &mut Buffer, viewport: &mut Viewport) {
        let shown = viewport.show(self.selected, self.len, area);
        let body = draw_scrollbar(&shown, self.len, area, buffer, self.theme);

        for (index, row) in shown.zip(body.rows()) {
            let line = (self.line)(index, row.width);
            cut(line, row.width.into()).render(row, buffer);
            if index == self.selected {
                highlight(row, buffer, self.theme);
            }
        }
    }
}

/// Draws a scrollbar at the right edge if not all rows are shown. Gives the area that is left.
pub fn draw_scrollbar(
    shown: &Range<usize>,
    len: usize,
    area: Rect,
    buffer: &mut Buffer,
    theme: &Theme,
) -> Rect {
    if shown.len() >= len || area.width < 3 || area.height == 0 {
        return area;
    }

    let mut state = ScrollbarState::new(len - shown.len() + 1)
        .position(shown.start)
        .viewport_content_length(shown.len());
    Scrollbar::new(ScrollbarOrientation::VerticalRight)
        .begin_symbol(None)
        .end_symbol(None)
        .track_symbol(Some("│"))
        .thumb_symbol("┃")
        .track_style(theme.style(Tone::Border))
        .thumb_style(theme.style(Tone::Accent))
        .render(area, buffer, &mut state);

    Rect {
        width: area.width - 2,
        ..area
    }
}

/// Marks a row as the selected one. Its own colours go, since some cannot be read on the bar.
pub fn highlight(row: Rect, buffer: &mut Buffer, theme: &Theme) {
    let style = theme.style(Tone::Text).patch(theme.style(Tone::Selected));
    for position in row.intersection(buffer.area).positions() {
        buffer[position].set_style(ratatui::style::Style::reset().patch(style));
    }
}
