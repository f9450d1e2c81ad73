//! Drawing that cannot go wrong: all text is made safe and cut to fit, and all areas are clipped.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Margin, Rect};
use ratatui::widgets::{Block, BorderType, Clear, Widget};
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

use crate::text::{fit, one_line, wrap};
use crate::tui::state::{Scroll, Toned};
use crate::tui::theme::{Theme, Tone};

pub struct Ink<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
}

pub fn toned(tone: Tone, text: impl Into<String>) -> Toned {
    (tone, text.into())
}

pub fn width(parts: &[Toned]) -> usize {
    parts.iter().map(|(_, text)| one_line(text).width()).sum()
}

/// Takes up to `rows` off the top of an area.
pub fn take_top(area: &mut Rect, rows: usize) -> Rect {
    let height = rows.min(area.height.into()) as u16;
    let taken = Rect { height, ..*area };
    (area.y, area.height) = (area.y + height, area.height - height);
    taken
}

pub fn take_bottom(area: &mut Rect, rows: usize) -> Rect {
    let height = rows.min(area.height.into()) as u16;
    area.height -= height;
    Rect {
        y: area.y + area.height,
        height,
        ..*area
    }
}

pub fn take_left(area: &mut Rect, columns: usize) -> Rect {
    let width = columns.min(area.width.into()) as u16;
    let taken = Rect { width, ..*area };
    (area.x, area.width) = (area.x + width, area.width - width);
    taken
}

pub fn take_right(area: &mut Rect, columns: usize) -> Rect {
    let width = columns.min(area.width.into()) as u16;
    area.width -= width;
    Rect {
        x: area.x + area.width,
        width,
        ..*area
    }
}

/// With a column of air on each side.
pub fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}

/// Lines cut to a width. Those that are continued keep their indent.
pub fn wrapped(lines: &[Toned], width: u16) -> Vec<Toned> {
    let wrap_one = |tone: Tone, line: &str| {
        let indent = (line.len() - line.trim_start_matches(' ').len()).min(usize::from(width) / 2);
        let pieces = wrap(&fit(&line[indent..], 20_000), usize::from(width) - indent);
        pieces
            .into_iter()
            .map(move |piece| (tone, " ".repeat(indent) + &piece))
    };
    lines
        .iter()
        .flat_map(|(tone, text)| {
            text.split('\n')
                .flat_map(|line| wrap_one(*tone, line.trim_end_matches('\r')))
        })
        .collect()
}

impl Ink<'_> {
    /// Writes on an area's first row.
    pub fn write(&mut self, area: Rect, parts: &[Toned]) {
        self.lead(area, parts);
    }

    /// The same, and gives what is left of that row.
    pub fn lead(&mut self, area: Rect, parts: &[Toned]) -> Rect {
        let mut area = area.intersection(self.buffer.area);
        for (tone, text) in if area.is_empty() { &[] } else { parts } {
            let text = fit(text, area.width.into());
            let (end, _) = self.buffer.set_stringn(
                area.x,
                area.y,
                &text,
                area.width.into(),
                self.theme.style(*tone),
            );
            let used = end - area.x;
            take_left(&mut area, used.into());
        }
        area
    }

    /// Writes at the right end of the row, and gives what is left before it.
    pub fn write_right(&mut self, mut area: Rect, parts: &[Toned]) -> Rect {
        let end = take_right(&mut area, width(parts));
        self.write(end, parts);
        take_right(&mut area, usize::from(end.width > 0));
        area
    }

    /// A row with two ends. The right one is kept whole.
    pub fn row(&mut self, area: Rect, left: &[Toned], right: &[Toned]) {
        let rest = self.write_right(area, right);
        self.write(rest, left);
    }

    pub fn lines(&mut self, area: Rect, lines: &[Toned]) {
        for (row, line) in area.rows().zip(lines) {
            self.write(row, std::slice::from_ref(line));
        }
    }

    /// Wrapped text that scrolls, inside a frame whose lower edge says how much more there is.
    pub fn page(&mut self, area: Rect, lines: &[Toned], scroll: &Scroll) {
        let lines = wrapped(lines, area.width);
        let window = scroll.window(lines.len(), area.height.into());
        self.more(area, lines.len() - window.end);
        self.lines(area, &lines[window]);
    }

    /// Says, on the edge under an area, how many rows are out of sight below.
    pub fn more(&mut self, area: Rect, hidden: usize) {
        if hidden > 0 && area.height > 0 {
            self.write_right(
                Rect {
                    y: area.bottom(),
                    height: 1,
                    ..area
                },
                &[toned(Tone::Dim, format!(" ↓ {hidden} more "))],
            );
        }
    }

    pub fn tint(&mut self, area: Rect, tone: Tone) {
        self.buffer.set_style(area, self.theme.style(tone));
    }

    /// Marks a selected row. Its own colours would not read on the selection's.
    pub fn select(&mut self, area: Rect) {
        self.buffer.set_style(
            area,
            ratatui::style::Style::reset().patch(self.theme.style(Tone::Text)),
        );
        self.tint(area, Tone::Selected);
    }

    pub fn clear(&mut self, area: Rect) {
        let area = area.intersection(self.buffer.area);
        // Half of a wide character must not be left hanging over the edge.
        for y in (area.top()..area.bottom()).filter(|_| area.x > 0) {
            if self.buffer[(area.x - 1, y)].symbol().width() > 1 {
                self.buffer[(area.x - 1, y)].set_symbol(" ");
            }
        }
        Clear.render(area, self.buffer);
        self.tint(area, Tone::Text);
    }

    /// A box with two titles. Gives the room inside.
    pub fn frame(&mut self, area: Rect, is_focused: bool, left: &[Toned], right: &[Toned]) -> Rect {
        let (tone, kind) = if is_focused {
            (Tone::Focus, BorderType::Thick)
        } else {
            (Tone::Border, BorderType::Rounded)
        };
        Block::bordered()
            .border_type(kind)
            .border_style(self.theme.style(tone))
            .render(area, self.buffer);
        let mut edge = padded(Rect {
            height: area.height.min(1),
            ..area
        });
        for (parts, take) in [
            (right, take_right as fn(&mut Rect, usize) -> Rect),
            (left, take_left),
        ] {
            if !parts.is_empty() {
                let room = take(&mut edge, width(parts) + 2);
                self.clear(room);
                self.write(padded(room), parts);
            }
        }
        area.inner(Margin::new(1, 1))
    }

    /// A box over the middle of an area, with room for this much text if it can be had.
    pub fn popup(&mut self, over: Rect, title: &str, columns: u16, rows: usize) -> Rect {
        let area = over.centered(
            Constraint::Max(columns + 4),
            Constraint::Max(rows.min(1000) as u16 + 2),
        );
        self.clear(area);
        padded(self.frame(area, true, &[toned(Tone::Strong, title)], &[]))
    }

    /// Text that is being typed, scrolled to its cursor.
    pub fn input(&mut self, area: Rect, label: &str, input: &Input, has_cursor: bool) {
        let area = self.lead(area, &[toned(Tone::Accent, label)]);
        let split = input
            .value()
            .char_indices()
            .nth(input.cursor())
            .map_or(input.value().len(), |(at, _)| at);
        let (before, after) = input.value().split_at(split);
        let mut excess = if has_cursor {
            (before.width() + 2).saturating_sub(area.width.into())
        } else {
            0
        };
        let before = before.trim_start_matches(|c: char| {
            let is_cut = excess > 0;
            excess = excess.saturating_sub(unicode_width::UnicodeWidthChar::width(c).unwrap_or(0));
            is_cut
        });
        let rest = self.lead(area, &[toned(Tone::Text, before)]);
        self.write(rest, &[toned(Tone::Text, after)]);
        if has_cursor {
            self.tint(
                Rect {
                    width: rest.width.min(1),
                    height: rest.height.min(1),
                    ..rest
                },
                Tone::Selected,
            );
        }
    }
}
