//! The list of steps, with the explanation of a failure under its step.
//!
//! A step is *full* if its label and what it does are both shown whole, on as many rows as that
//! takes. Otherwise it is *compact*, on one row. All steps are full if there is room. If there is
//! not, only the selected one is, and any that failed.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::Line;
use ratatui::widgets::{StatefulWidget, Widget};
use unicode_width::UnicodeWidthStr;

use super::result::{explanation, step_result};
use crate::record::StepStatus;
use crate::scenario::Step;
use crate::text::{pad, wrap};
use crate::tui::shared::OpenScenario;
use crate::tui::theme::{Theme, Tone};
use crate::tui::widgets::list::draw_scrollbar;
use crate::tui::widgets::looks::step_tone;
use crate::tui::widgets::text::{cut, spread};

/// More steps than this never fit on any screen, so their rows are not counted.
const MOST_MEASURED: usize = 100;
/// A shorter stub of what a step does says nothing, and is left out.
const SHORTEST_SUMMARY: usize = 20;
/// One step never takes more rows than this, whatever value it writes.
const MOST_ROWS_OF_TEXT: usize = 4;

pub struct StepList<'a> {
    open: &'a OpenScenario,
    is_focused: bool,
    width: u16,
    theme: &'a Theme,
    /// The width of the column of step numbers.
    number_width: usize,
    /// The width of the column of labels, so that what the steps do lines up after them.
    label_width: usize,
}

/// Where the list is scrolled to, and which step each row last showed.
#[derive(Default)]
pub struct StepsState {
    top: usize,
    drawn: Vec<(Rect, usize)>,
}

impl StepsState {
    pub fn step_at(&self, position: Position) -> Option<usize> {
        let mut rows = self.drawn.iter();
        rows.find(|(row, _)| row.contains(position))
            .map(|(_, step)| *step)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Density {
    Compact,
    Full,
}

impl<'a> StepList<'a> {
    pub fn new(open: &'a OpenScenario, is_focused: bool, width: u16, theme: &'a Theme) -> Self {
        let steps = &open.shown().steps;
        let measured = || steps.iter().take(MOST_MEASURED).chain(steps.last());
        let number_width = measured().map(|step| step.short_name().len()).max();
        let label_widths = measured().filter_map(label).map(UnicodeWidthStr::width);
        let widest_that_fits = label_widths.filter(|label| *label <= usize::from(width) * 2 / 5);

        Self {
            open,
            is_focused,
            width,
            theme,
            number_width: number_width.unwrap_or(0),
            label_width: widest_that_fits.max().unwrap_or(0),
        }
    }

    fn len(&self) -> usize {
        self.open.shown().steps.len()
    }

    /// The rows of the selected step with its explanation, and of a step on either side.
    pub fn essential_rows(&self) -> usize {
        if self.len() == 0 {
            return 1;
        }
        let selected = self.lines(self.open.step, Density::Compact, self.width);
        selected.len() + (self.len() - 1).min(2)
    }

    pub fn compact_rows(&self) -> usize {
        self.rows(Density::Compact)
    }

    pub fn full_rows(&self) -> usize {
        self.rows(Density::Full)
    }

    fn rows(&self, density: Density) -> usize {
        if self.len() > MOST_MEASURED {
            return self.len();
        }
        let heights = (0..self.len()).map(|step| self.lines(step, density, self.width).len());
        heights.sum::<usize>().max(1)
    }

    /// A step's own rows, and then its explanation.
    fn lines(&self, index: usize, density: Density, width: u16) -> Vec<Line<'static>> {
        let step = &self.open.shown().steps[index];
        let margin = self.margin(index, step);
        let indent = " ".repeat(margin.width());
        let result = step_result(self.open, index, self.theme);

        let is_of_interest = index == self.open.step || self.open.explanation(index).is_some();
        let is_full = density == Density::Full || is_of_interest;
        let mut lines = if is_full {
            self.full(step, margin, result, width)
        } else {
            vec![self.compact(step, margin, result, width)]
        };

        let mut paragraphs = explanation(self.open, index);
        for paragraph in &mut paragraphs {
            paragraph.text.insert_str(0, &indent);
        }
        lines.extend(self.theme.wrapped(&paragraphs, width));
        lines
    }

    /// The cursor, the breakpoint, the status and the number.
    fn margin(&self, index: usize, step: &Step) -> Line<'static> {
        let run = self.open.shown_run();
        let status = run.map_or(StepStatus::Pending, |run| run.step_status(index));
        let has_cursor = self.is_focused && index == self.open.step;
        let cursor = if has_cursor { "▶" } else { " " };
        let symbol = if self.open.paused_before == Some(index) {
            self.theme.span(Tone::Accent, "→")
        } else {
            self.theme.span(step_tone(status), status.symbol())
        };
        let has_breakpoint = self.open.breakpoints.contains(&index);

        Line::from(vec![
            self.theme.span(Tone::Accent, cursor),
            self.theme
                .span(Tone::Bad, if has_breakpoint { "●" } else { " " }),
            symbol,
            self.theme.span(
                Tone::Dim,
                format!(" {:>width$} ", step.short_name(), width = self.number_width),
            ),
        ])
    }

    /// The author's own words come first. What the step does follows as far as there is room.
    fn compact(
        &self,
        step: &Step,
        mut line: Line<'static>,
        result: Line<'static>,
        width: u16,
    ) -> Line<'static> {
        let summary = step.short_summary();
        let Some(label) = label(step) else {
            line.push_span(self.theme.span(Tone::Text, summary));
            return spread(line, result, width);
        };

        let room = usize::from(width).saturating_sub(line.width() + result.width() + 2);
        let label_width = self.label_columns(label, &summary, room);
        if label_width + summary.width().min(SHORTEST_SUMMARY) <= room {
            line.push_span(self.theme.span(Tone::Text, pad(label, label_width)));
            line.push_span(self.theme.span(Tone::Dim, summary));
        } else {
            line.push_span(self.theme.span(Tone::Text, label));
        }
        spread(line, result, width)
    }

    /// The columns of a label and the gap after it. It lines up with the others unless that would
    /// cut what follows.
    fn label_columns(&self, label: &str, summary: &str, room: usize) -> usize {
        let aligned = self.label_width.max(label.width()) + 2;
        if aligned + summary.width() <= room {
            aligned
        } else {
            label.width() + 2
        }
    }

    fn full(
        &self,
        step: &Step,
        margin: Line<'static>,
        result: Line<'static>,
        width: u16,
    ) -> Vec<Line<'static>> {
        let summary = step.short_summary();
        let room = usize::from(width).saturating_sub(margin.width());
        let room_beside_result = room.saturating_sub(result.width() + 2);
        let label_width = label(step).map_or(0, |label| label.width() + 2);
        if label_width + summary.width() <= room_beside_result {
            return vec![self.compact(step, margin, result, width)];
        }

        let summary_tone = match label(step) {
            Some(_) => Tone::Dim,
            None => Tone::Text,
        };
        let mut lines = Vec::new();
        for (text, tone) in [(label(step), Tone::Text), (Some(&*summary), summary_tone)] {
            let parts = text.map(|text| wrap(text, room)).unwrap_or_default();
            let parts = parts.into_iter().take(MOST_ROWS_OF_TEXT);
            lines.extend(parts.map(|part| self.theme.line(tone, part)));
        }

        // The result goes beside the last row that has room for it, or else gets a row of its own.
        let has_room = |line: &Line| line.width() <= room_beside_result;
        let result_row = lines.iter().rposition(has_room).unwrap_or(lines.len());
        if result_row == lines.len() && result.width() > 0 {
            lines.push(Line::default());
        }

        let indent = Line::from(" ".repeat(margin.width()));
        let mut rows = Vec::new();
        for (row, text) in lines.into_iter().enumerate() {
            let mut line = if row == 0 {
                margin.clone()
            } else {
                indent.clone()
            };
            line.extend(text.spans);
            rows.push(if row == result_row {
                spread(line, result.clone(), width)
            } else {
                line
            });
        }
        rows
    }

    /// The first step to draw: as near as can be to the last one, with the selected step in view
    /// and no row left empty at the end.
    fn first_shown(
        &self,
        last_top: usize,
        height: usize,
        rows_of: impl Fn(usize) -> usize,
    ) -> usize {
        // The highest step from which all down to `last` fits.
        let reaching = |last: usize| {
            let mut first = last;
            let mut rows = rows_of(last);
            while first > 0 && rows + rows_of(first - 1) <= height {
                first -= 1;
                rows += rows_of(first);
            }
            first
        };

        let selected = self.open.step;
        let next = (selected + 1).min(self.len() - 1);
        let lowest_top = reaching(next).min(selected).max(reaching(selected));
        last_top
            .clamp(lowest_top, selected)
            .min(reaching(self.len() - 1))
    }
}

impl StatefulWidget for StepList<'_> {
    type State = StepsState;

    fn render(self, area: Rect, buffer: &mut Buffer, state: &mut StepsState) {
        state.drawn.clear();
        if self.len() == 0 {
            let words = self.theme.line(Tone::Dim, "  This scenario has no steps.");
            return words.render(area, buffer);
        }

        let height = usize::from(area.height);
        let density = if self.full_rows() <= height {
            Density::Full
        } else {
            Density::Compact
        };
        let scrolls = self.compact_rows() > height;
        let width = area.width.saturating_sub(if scrolls { 2 } else { 0 });
        let rows_of = |step| self.lines(step, density, width).len();
        state.top = self.first_shown(state.top, height, rows_of);

        let mut rows = Rect { width, ..area }.rows().peekable();
        let mut end = state.top;
        while end < self.len() && rows.peek().is_some() {
            let lines = self.lines(end, density, width);
            for (line, row) in lines.into_iter().zip(&mut rows) {
                cut(line, width.into()).render(row, buffer);
                state.drawn.push((row, end));
            }
            end += 1;
        }

        if scrolls {
            draw_scrollbar(&(state.top..end), self.len(), area, buffer, self.theme);
        }
    }
}

fn label(step: &Step) -> Option<&str> {
    step.label.as_deref().filter(|label| !label.is_empty())
}
