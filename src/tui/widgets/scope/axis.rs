//! The row below the tiles: the times, and what there is to know about the view.

use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

use super::layout::Placement;
use super::plot::Plot;
use super::sheet::Sheet;
use crate::analysis::curve::{Window, time_label, time_ticks};
use crate::model::Ticks;
use crate::tui::theme::Tone;
use crate::tui::widgets::text::Toned;

/// The cells between two labels of time, at least.
const LABEL_GAP: usize = 5;

pub fn draw(plot: &Plot, placement: &Placement, unzoomed: Window, buffer: &mut Buffer) {
    let [left, right] = placement.split(placement.axis);

    let mut sheet = Sheet::new(buffer, left, plot.scope.theme);
    let mut x = 0;
    for note in notes(plot, placement, unzoomed) {
        if x + note.text.width() < sheet.width() {
            sheet.write(x, 0, note.tone, &note.text);
            x += note.text.width() + 2;
        }
    }

    if !plot.scope.signals.timeline.frames().is_empty() {
        draw_times(plot, &mut Sheet::new(buffer, right, plot.scope.theme));
    }
}

fn draw_times(plot: &Plot, sheet: &mut Sheet) {
    let grid = &plot.own.cells;
    let window = grid.window;
    if grid.is_instant() {
        let time = time_label(window, window.start);
        let words = format!("all at {time}, in order");
        if !sheet.write(0, 0, Tone::Dim, &words) {
            sheet.write(0, 0, Tone::Dim, &time);
        }
        return;
    }

    if let Some(cursor) = plot.cursor() {
        let time = time_label(window, cursor.at);
        let words = if cursor.at < window.start {
            format!("← {time}")
        } else if cursor.at > window.end {
            format!("{time} →")
        } else {
            time
        };
        sheet.write_centred(grid.nearest_column(cursor), 0, Tone::Selected, &words);
    }
    if let Some(mark) = plot.mark()
        && let Some(x) = grid.column(mark)
    {
        sheet.write(x, 0, Tone::Second, "◆");
        let time = time_label(window, mark.at);
        let room = x + 1..x + time.width() + 2;
        if sheet.is_free(room, 0) {
            sheet.write(x + 1, 0, Tone::Second, &time);
        }
    }

    let label_width = time_label(window, Ticks::whole_seconds(window.end.seconds() as i64)).len();
    let parts = sheet.width() / (label_width.max(4) + LABEL_GAP);
    for (time, label) in time_ticks(window, parts.max(2)) {
        sheet.write_centred(grid.column_at(time), 0, Tone::Dim, &label);
    }

    // The end of a finished run is seldom a round time, but it is one that people look for.
    let end = plot.scope.signals.timeline.end();
    if !plot.scope.signals.is_growing() && end == window.end {
        sheet.write_centred(grid.column_at(end), 0, Tone::Dim, &time_label(window, end));
    }
}

/// The most needed first, since there may not be room for all.
fn notes(plot: &Plot, placement: &Placement, unzoomed: Window) -> Vec<Toned> {
    let scope = plot.scope;
    let mut notes = Vec::new();
    if scope.is_stale && !scope.signals.timeline.frames().is_empty() {
        notes.push(Tone::Warn.of("stale"));
    }

    match (placement.hidden_above, placement.hidden_below) {
        (0, 0) => {}
        (0, below) => notes.push(Tone::Warn.of(format!("↓{below} more"))),
        (above, 0) => notes.push(Tone::Warn.of(format!("↑{above} more"))),
        (above, below) => notes.push(Tone::Warn.of(format!("↑{above} ↓{below} more"))),
    }

    if let Some(mark) = scope.view.mark() {
        let difference = scope.signals.timeline.time(scope.frame()) - mark;
        let sign = if difference > Ticks::ZERO { "+" } else { "" };
        notes.push(Tone::Second.of(format!("Δ{sign}{difference}")));
    }

    let span = plot.own.cells.window.span();
    if span > Ticks::ZERO && span < unzoomed.span() {
        let factor = unzoomed.span().seconds() / span.seconds();
        notes.push(Tone::Dim.of(format!("zoom ×{factor:.0}")));
    }
    notes
}
