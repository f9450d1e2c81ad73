//! The one way in which text gets onto the screen.
//!
//! Text from files, hosts and users may hold characters that a terminal obeys. Every span is made
//! here, with a visible stand-in for each of those.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::text::{fit, one_line, wrap};
use crate::tui::theme::{Theme, Tone};

/// A paragraph for the screen, from code that knows no theme.
#[derive(Clone, Debug, PartialEq)]
pub struct Toned {
    pub tone: Tone,
    pub text: String,
}

impl Tone {
    /// A paragraph in this tone.
    pub fn of(self, text: impl Into<String>) -> Toned {
        Toned {
            tone: self,
            text: text.into(),
        }
    }
}

impl Toned {
    pub fn blank() -> Self {
        Tone::Text.of("")
    }
}

impl Theme {
    pub fn span(&self, tone: Tone, text: impl AsRef<str>) -> Span<'static> {
        Span::styled(one_line(text.as_ref()).into_owned(), self.style(tone))
    }

    pub fn line(&self, tone: Tone, text: impl AsRef<str>) -> Line<'static> {
        self.span(tone, text).into()
    }

    /// Paragraphs, wrapped to a width. One that begins with spaces keeps them on all its lines.
    pub fn wrapped(&self, paragraphs: &[Toned], width: u16) -> Vec<Line<'static>> {
        let mut lines = Vec::new();
        for paragraph in paragraphs {
            for source_line in paragraph.text.split('\n') {
                let text = source_line.trim_start_matches(' ');
                let indent = " ".repeat((source_line.len() - text.len()).min(width as usize / 2));
                let room = usize::from(width) - indent.len();
                for part in wrap(text, room) {
                    lines.push(self.line(paragraph.tone, format!("{indent}{part}")));
                }
            }
        }
        lines
    }
}

/// A line cut to a width, ending in an ellipsis if anything is lost.
pub fn cut(line: Line<'static>, width: usize) -> Line<'static> {
    if line.width() <= width {
        return line;
    }

    let mut spans = Vec::new();
    let mut room = width;
    for span in line.spans {
        if span.width() >= room {
            // The space makes sure of the ellipsis where this span alone would just fit.
            let text = fit(&format!("{} ", span.content), room);
            spans.push(Span::styled(text, span.style));
            break;
        }
        room -= span.content.width();
        spans.push(span);
    }
    Line::from(spans).style(line.style)
}

/// One line of exactly `width` columns, with `right` at its end. `left` gives way first.
pub fn spread(left: Line<'static>, right: Line<'static>, width: u16) -> Line<'static> {
    let width = usize::from(width);
    let right = cut(right, width);
    let gap = if right.width() > 0 { 2 } else { 0 };
    let mut line = cut(left, width.saturating_sub(right.width() + gap));

    let filler = width - line.width() - right.width();
    line.push_span(" ".repeat(filler));
    line.extend(right.spans);
    line
}
