//! The row above the tiles: the numbers of the steps, where they ran.

use ratatui::buffer::Buffer;

use super::layout::Placement;
use super::plot::Plot;
use super::sheet::Sheet;
use crate::analysis::curve::{StepSpan, step_spans};
use crate::record::StepStatus;
use crate::tui::theme::Tone;

/// A step that is at least this many cells long has its number in its middle.
const LONG_STEP: usize = 8;

/// Steps that are too close together to be named one by one.
struct Group<'a> {
    x: usize,
    steps: Vec<&'a StepSpan>,
}

impl Group<'_> {
    fn failure(&self) -> Option<&StepSpan> {
        let mut steps = self.steps.iter().copied();
        steps.find(|step| step.status == StepStatus::Failed)
    }

    /// A failure is named alone, so that there is no doubt which step it was.
    fn label(&self) -> String {
        match (self.failure(), &self.steps[..]) {
            (Some(failed), _) => format!("✗{}", failed.label),
            (None, [first, .., last]) => format!("{}–{}", first.label, last.label),
            (None, steps) => steps.iter().map(|step| step.label.as_str()).collect(),
        }
    }

    fn tone(&self) -> Tone {
        let is_running = |step: &&StepSpan| step.status == StepStatus::Running;
        if self.failure().is_some() {
            Tone::Bad
        } else if self.steps.iter().any(is_running) {
            Tone::Changed
        } else {
            Tone::Text
        }
    }
}

pub fn draw(plot: &Plot, placement: &Placement, buffer: &mut Buffer) {
    let Some(run) = plot.scope.signals.run else {
        return;
    };
    let [left, right] = placement.split(placement.ruler);

    let mut title = Sheet::new(buffer, left, plot.scope.theme);
    let width = title.width();
    title.write(width.saturating_sub(" step ".len()), 0, Tone::Dim, " step ");
    title.fill(0..width, 0, Tone::Border, "─");

    let mut sheet = Sheet::new(buffer, right, plot.scope.theme);
    let steps = step_spans(run);
    let (mut groups, ends) = place(plot, &steps);
    groups.sort_by_key(|group| group.failure().is_none());
    for group in groups {
        sheet.write_centred(group.x, 0, group.tone(), &group.label());
    }
    for x in ends {
        sheet.write(x, 0, Tone::Border, "┬");
    }

    draw_played_on(plot, &mut sheet);
    sheet.fill(0..sheet.width(), 0, Tone::Border, "─");
}

/// Where the labels go, and the cells in which long steps begin and end.
fn place<'a>(plot: &Plot, steps: &'a [StepSpan]) -> (Vec<Group<'a>>, Vec<usize>) {
    let grid = &plot.own.cells;
    let mut groups: Vec<Group> = Vec::new();
    let mut ends = Vec::new();

    for step in steps {
        let Some(cells) = grid.between(step.from, step.to) else {
            continue;
        };
        let is_long = !grid.is_instant() && cells.end() - cells.start() >= LONG_STEP;
        let mut x = grid.nearest_column(step.to);
        if is_long {
            ends.extend(grid.column(step.from));
            if step.status != StepStatus::Running {
                ends.extend(grid.column(step.to));
            }
            // A failure is named above its cross.
            if step.status != StepStatus::Failed {
                x = cells.start().midpoint(*cells.end());
            }
        }

        match groups.last_mut() {
            Some(group) if x <= group.x + group.label().chars().count() + 1 => {
                if step.status == StepStatus::Failed && group.failure().is_none() {
                    group.x = x;
                }
                group.steps.push(step);
            }
            _ => groups.push(Group {
                x,
                steps: vec![step],
            }),
        }
    }
    (groups, ends)
}

fn draw_played_on(plot: &Plot, sheet: &mut Sheet) {
    let signals = plot.scope.signals;
    let end = signals.moment(signals.timeline.last());
    let Some(from) = signals.played_on_from() else {
        return;
    };
    let Some(cells) = plot.own.cells.between(from, end) else {
        return;
    };

    let words = "played on";
    let (first, last) = cells.into_inner();
    if last - first > words.len() {
        sheet.write_centred(first.midpoint(last), 0, Tone::Dim, words);
    }
    sheet.fill(first..sheet.width(), 0, Tone::Dim, "┄");
}
