//! One line of text that is being typed.

use crossterm::event::Event;
use ratatui::text::Line;
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::text::cut;
use crate::text::one_line;
use crate::tui::action::Refusal;
use crate::tui::input::{MAX_TEXT_BYTES, TOO_MUCH_TEXT};
use crate::tui::screen::Typing;
use crate::tui::theme::{Theme, Tone};

#[derive(Clone, Debug, Default)]
pub struct TextField(Input);

impl TextField {
    pub fn new(text: impl Into<String>) -> Self {
        Self(Input::new(text.into()))
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_empty()
    }

    pub fn clear(&mut self) {
        self.0.reset();
    }

    /// Makes an edit, unless the text would grow past its limit.
    pub fn edit(&mut self, typing: Typing) -> Result<(), Refusal> {
        let edited = match typing {
            Typing::Key(key) => {
                let mut input = self.0.clone();
                input.handle_event(&Event::Key(key));
                input
            }
            Typing::Paste(text) => self.with_inserted(text),
        };

        if edited.value().len() > MAX_TEXT_BYTES {
            return Err(TOO_MUCH_TEXT.into());
        }
        self.0 = edited;
        Ok(())
    }

    /// Inserts at the cursor in one go, since a character at a time would take quadratic time.
    fn with_inserted(&self, pasted: &str) -> Input {
        let (before, after) = self.split_at_cursor();
        let before = before.to_owned() + &one_line(pasted.trim_end_matches(['\r', '\n']));
        let cursor = before.chars().count();
        Input::new(before + after).with_cursor(cursor)
    }

    fn split_at_cursor(&self) -> (&str, &str) {
        let text = self.text();
        let cursor = text.char_indices().nth(self.0.cursor());
        text.split_at(cursor.map_or(text.len(), |(offset, _)| offset))
    }

    /// The same field with a star for each character, for a secret.
    pub fn starred(&self) -> Self {
        let stars = "*".repeat(self.text().chars().count());
        Self(Input::new(stars).with_cursor(self.0.cursor()))
    }

    /// The field after a prompt. One that has the keyboard shows its cursor, and scrolls to it.
    pub fn line(&self, prompt: &str, is_active: bool, width: u16, theme: &Theme) -> Line<'static> {
        let width = usize::from(width);
        let mut line = theme.line(if is_active { Tone::Accent } else { Tone::Dim }, prompt);
        if !is_active {
            line.push_span(theme.span(Tone::Text, self.text()));
            return cut(line, width);
        }

        let (before, after) = self.split_at_cursor();
        let under_cursor = after.graphemes(true).next().unwrap_or(" ");
        let rest = after.get(under_cursor.len()..).unwrap_or_default();
        let room = width.saturating_sub(line.width() + under_cursor.width() + 1);

        line.push_span(theme.span(Tone::Text, tail(before, room)));
        line.push_span(theme.span(Tone::Selected, under_cursor));
        line.push_span(theme.span(Tone::Text, rest));
        cut(line, width)
    }
}

/// As much of the end of a text as fits in some columns.
fn tail(text: &str, columns: usize) -> &str {
    let mut used = 0;
    for (offset, grapheme) in text.grapheme_indices(true).rev() {
        used += grapheme.width();
        if used > columns {
            return &text[offset + grapheme.len()..];
        }
    }
    text
}
