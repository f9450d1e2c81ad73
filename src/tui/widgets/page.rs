//! Text that may be longer than its area, with a scrollbar if it is.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Paragraph, StatefulWidget, Widget};

use super::list::draw_scrollbar;
use super::text::Toned;
use crate::tui::theme::Theme;

pub struct Page<'a> {
    pub paragraphs: &'a [Toned],
    pub theme: &'a Theme,
}

/// How many lines a page is scrolled down. Drawing keeps it within the text.
#[derive(Clone, Debug, Default)]
pub struct Scroll(usize);

impl Scroll {
    pub fn move_by(&mut self, lines: isize) {
        self.0 = self.0.saturating_add_signed(lines);
    }
}

impl StatefulWidget for Page<'_> {
    type State = Scroll;

    fn render(self, area: Rect, buffer: &mut Buffer, scroll: &mut Scroll) {
        let height = usize::from(area.height);
        let mut lines = self.theme.wrapped(self.paragraphs, area.width);
        if lines.len() > height {
            let beside_scrollbar = area.width.saturating_sub(2);
            lines = self.theme.wrapped(self.paragraphs, beside_scrollbar);
        }

        scroll.0 = scroll.0.min(lines.len().saturating_sub(height));
        let shown = scroll.0..lines.len().min(scroll.0 + height);
        let body = draw_scrollbar(&shown, lines.len(), area, buffer, self.theme);
        Paragraph::new(lines.drain(shown).collect::<Vec<_>>()).render(body, buffer);
    }
}
