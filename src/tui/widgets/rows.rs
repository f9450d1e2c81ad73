//! Shares the rows of a screen among its parts, so that room goes to what has something to say.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget};

use super::text::cut;

/// The rows of `N` parts that stand one above the other. Parts claim rows in the order of their
/// importance, and a part may come back for more once the others have had their first share.
pub struct RowBudget<const N: usize> {
    area: Rect,
    heights: [usize; N],
}

impl<const N: usize> RowBudget<N> {
    pub fn new(area: Rect) -> Self {
        Self {
            area,
            heights: [0; N],
        }
    }

    fn spare(&self) -> usize {
        usize::from(self.area.height) - self.heights.iter().sum::<usize>()
    }

    /// Lets a part grow to `rows`, as far as there are spare rows.
    pub fn grow(&mut self, part: usize, rows: impl Into<usize>) {
        let most = self.heights[part] + self.spare();
        self.heights[part] = rows.into().clamp(self.heights[part], most);
    }

    /// Lets a part grow to `rows` if it can have all of them.
    pub fn grow_whole(&mut self, part: usize, rows: usize) {
        if rows <= self.heights[part] + self.spare() {
            self.grow(part, rows);
        }
    }

    pub fn areas(&self) -> [Rect; N] {
        let heights = self.heights.map(|rows| Constraint::Length(rows as u16));
        Layout::vertical(heights).areas(self.area)
    }
}

/// Draws as many lines as fit. If some are left out, the last one ends in an ellipsis.
pub fn draw_lines(mut lines: Vec<Line<'static>>, area: Rect, buffer: &mut Buffer) {
    let height = usize::from(area.height);
    if lines.len() > height {
        lines.truncate(height);
        if let Some(mut last) = lines.pop() {
            let style = last.spans.last().map(|span| span.style).unwrap_or_default();
            last.push_span(ratatui::text::Span::styled(" …", style));
            lines.push(cut(last, area.width.into()));
        }
    }
    Paragraph::new(lines).render(area, buffer);
}
