//! The frame of a dialog.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Widget};

use crate::tui::theme::{Theme, Tone};

/// The width of the text in most dialogs.
pub const USUAL_WIDTH: u16 = 72;
/// A border and a space on each side.
const FRAME_WIDTH: u16 = 4;
const FRAME_HEIGHT: u16 = 2;
const SLIVER: u16 = 6;

pub struct Popup<'a> {
    pub title: &'a str,
    /// The room that its content wants. It gets less on a small screen.
    pub width: u16,
    pub height: usize,
    pub theme: &'a Theme,
}

impl Popup<'_> {
    /// How wide the content can be, if it wants `width` columns over this area.
    pub fn content_width(width: u16, over: Rect) -> u16 {
        let widest = over.width.saturating_sub(FRAME_WIDTH);
        // A sliver of the screen on each side would only look like litter.
        if width.saturating_add(SLIVER) >= widest {
            return widest;
        }
        width
    }

    /// Draws the empty frame in the middle of an area, and gives the area inside it.
    pub fn draw(self, over: Rect, buffer: &mut Buffer) -> Rect {
        let height = u16::try_from(self.height).unwrap_or(u16::MAX);
        let area = over.centered(
            Constraint::Length(Self::content_width(self.width, over) + FRAME_WIDTH),
            Constraint::Length(height.saturating_add(FRAME_HEIGHT)),
        );

        let block = Block::bordered()
            .border_type(BorderType::Rounded)
            .border_style(self.theme.style(Tone::Focus))
            .style(self.theme.style(Tone::Text))
            .padding(Padding::horizontal(1))
            .title(self.theme.span(Tone::Strong, format!(" {} ", self.title)));
        let inside = block.inner(area);

        Clear.render(area, buffer);
        block.render(area, buffer);
        inside
    }
}
