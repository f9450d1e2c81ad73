//! The rows of the steps, with the explanation of a failure under its own.

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::ink::{Ink, take_left, take_top, toned, width, wrapped};
use crate::engine::Phase;
use crate::record::{Run, StepStatus};
use crate::scenario::{Section, Step};
use crate::text::{count, elapsed, fit, pad};
use crate::tui::state::{App, Deck, Toned};
use crate::tui::theme::Tone;

/// The columns before a step's label.
const MARGIN: usize = 8;

pub struct Steps<'a> {
    pub app: &'a App,
    pub deck: &'a Deck,
    pub is_focused: bool,
}

impl Steps<'_> {
    fn run(&self) -> Option<&Run> {
        self.deck.shown_run().map(|run| &**run)
    }

    /// Gives the number of steps that are out of sight below.
    pub fn draw(&self, ink: &mut Ink, mut area: Rect, is_tight: bool) -> usize {
        let (steps, cursor) = (&self.deck.shown().steps, &self.deck.step);
        let setup = self.deck.shown().setup_len();
        let is_set_up = self
            .run()
            .is_some_and(|run| setup > 1 && run.step_status(setup - 1) == StepStatus::Ok);
        let folded = if is_tight && is_set_up && cursor.at >= setup {
            setup
        } else {
            0
        };
        let labels = steps
            .iter()
            .take(500)
            .filter_map(|step| step.label.as_ref())
            .map(|label| label.width())
            .max();
        let labels = labels.map_or(0, |longest| {
            (longest + 2).min(usize::from(area.width) * if area.width < 100 { 7 } else { 9 } / 20)
        });
        // What is said under the cursor's step, or else under the first failure, is given its room first.
        let explained = self
            .deck
            .explanation(cursor.at)
            .or(self.deck.explanations.first())
            .map(|found| found.step);
        let under = |index: usize, area: Rect| {
            self.under(index, area, explained == Some(index) || !is_tight, labels)
        };
        let reserved: usize =
            std::collections::BTreeSet::from_iter(explained.into_iter().chain([cursor.at]))
                .iter()
                .map(|&at| under(at, area).len())
                .sum();
        let height = usize::from(area.height);
        let window = cursor.window(
            steps.len(),
            height
                .saturating_sub(reserved + usize::from(is_tight))
                .max(height.min(2)),
        );
        let first = window.start.max(folded).min(cursor.at.max(window.start));
        if first > 0 && height > 2 {
            let parts = match first == folded {
                true => [
                    toned(Tone::Good, "   ✓"),
                    toned(Tone::Dim, format!(" setup, {}", count(folded, "entry"))),
                ],
                false => [
                    toned(Tone::Dim, "   ↑"),
                    toned(Tone::Dim, format!(" {first} more")),
                ],
            };
            ink.write(take_top(&mut area, 1), &parts);
        }
        for index in first..steps.len() {
            if area.height == 0 {
                return steps.len() - index;
            }
            self.row(ink, take_top(&mut area, 1), index, labels);
            let mut lines = under(index, area);
            // The step at the cursor is never pushed out of sight.
            let room = usize::from(area.height).saturating_sub(cursor.at.saturating_sub(index));
            if lines.len() > room && room > 1 {
                lines.drain(room - 2..lines.len() - 1);
                lines.insert(room - 2, toned(Tone::Dim, "… Enter shows the rest"));
            }
            let mut place = take_top(&mut area, lines.len().min(room));
            take_left(&mut place, MARGIN);
            ink.lines(place, &lines);
        }
        0
    }

    fn row(&self, ink: &mut Ink, area: Rect, index: usize, labels: usize) {
        let (deck, step) = (self.deck, &self.deck.shown().steps[index]);
        let afterwards = self.run().and_then(|run| run.afterwards.get(&index));
        let status = self
            .run()
            .map_or(StepStatus::Pending, |run| run.step_status(index));
        let tone = match status {
            StepStatus::Ok if deck.explanation(index).is_some() => Tone::Warn,
            StepStatus::Ok => Tone::Good,
            StepStatus::Failed => Tone::Bad,
            StepStatus::Stopped => Tone::Warn,
            StepStatus::Running => Tone::Accent,
            StepStatus::Pending | StepStatus::Skipped => Tone::Dim,
        };
        let is_next = matches!(self.app.phase(), Some(Some(Phase::Paused { step, inside: false, .. })) if *step == index);
        let text = if status == StepStatus::Skipped && afterwards.is_none() {
            Tone::Dim
        } else {
            Tone::Text
        };
        let mut parts = vec![
            toned(
                Tone::Bad,
                if deck.breakpoints.contains(&index) {
                    "●"
                } else {
                    " "
                },
            ),
            toned(
                Tone::Accent,
                if index == deck.step.at { "▶ " } else { "  " },
            ),
            if is_next {
                toned(Tone::Accent, "→")
            } else {
                toned(tone, status.symbol())
            },
            toned(Tone::Dim, format!("{:>3} ", number(step))),
        ];
        let (label, summary) = self.texts(index, area, labels);
        parts.extend([
            toned(text, label.clone()),
            toned(if label.is_empty() { text } else { Tone::Dim }, summary),
        ]);
        ink.row(padded_right(area), &parts, &self.result(index, area.width));
        if index == deck.step.at && self.is_focused {
            let mut marked = area;
            take_left(&mut marked, MARGIN - 3);
            ink.select(padded_right(marked));
        }
    }

    /// The columns that a row has for its label and its summary.
    fn room(&self, index: usize, area: Rect) -> usize {
        usize::from(area.width).saturating_sub(MARGIN + 2 + width(&self.result(index, area.width)))
    }

    /// The label and the summary. The author's own words come first, and a mere stub of the summary is left out.
    fn texts(&self, index: usize, area: Rect, labels: usize) -> (String, String) {
        let step = &self.deck.shown().steps[index];
        let summary = if area.width < 130 {
            step.short_summary()
        } else {
            step.summary()
        };
        let Some(label) = label(step) else {
            return (String::new(), summary);
        };
        let columns = labels.max(label.width().min(500) + 2);
        match columns + summary.width().min(24) <= self.room(index, area) {
            true => (pad(label, columns), summary),
            false => (label.to_owned(), String::new()),
        }
    }

    /// The acknowledgement or the actual value, and the time taken.
    fn result(&self, index: usize, columns: u16) -> Vec<Toned> {
        let Some(run) = self.run() else {
            return Vec::new();
        };
        let foreseen = self.deck.foreseen.iter().find(|(step, _)| *step == index);
        match (run.afterwards.get(&index), run.attempt(index), foreseen) {
            (Some(again), ..) => {
                vec![toned(
                    Tone::Warn,
                    format!(
                        "afterwards {} {}",
                        again.status().symbol(),
                        again.status().word()
                    ),
                )]
            }
            (None, None, Some((_, held))) => {
                vec![toned(
                    Tone::Dim,
                    format!("would {}have held", if *held { "" } else { "not " }),
                )]
            }
            (None, Some(attempt), _) => match &attempt.outcome {
                None => vec![toned(
                    Tone::Accent,
                    format!("{} in", run.timeline.end() - attempt.started),
                )],
                Some(outcome) => {
                    let detail = if attempt.status() == StepStatus::Ok {
                        &*outcome.detail
                    } else {
                        ""
                    };
                    let tone = if outcome.is_unacknowledged() {
                        Tone::Warn
                    } else {
                        Tone::Text
                    };
                    let detail = if columns < 100 {
                        detail.split(" after ").next().unwrap_or(detail)
                    } else {
                        detail
                    };
                    vec![
                        toned(
                            tone,
                            fit(
                                detail,
                                usize::from(columns) / if columns < 100 { 5 } else { 4 },
                            ),
                        ),
                        toned(Tone::Dim, format!(" {:>6}", elapsed(outcome.elapsed_ms))),
                    ]
                }
            },
            _ => Vec::new(),
        }
    }

    /// A step's explanation, or at the cursor, what its row had no room for.
    fn under(&self, index: usize, area: Rect, explains: bool, labels: usize) -> Vec<Toned> {
        let Some(step) = self.deck.shown().steps.get(index) else {
            return Vec::new();
        };
        let columns = area.width.saturating_sub(MARGIN as u16 + 1);
        let ((shown_label, summary), room) =
            (self.texts(index, area, labels), self.room(index, area));
        let is_cut = summary.is_empty() || shown_label.width() + summary.width() > room;
        let mut lines = Vec::new();
        if index == self.deck.step.at && shown_label.trim_end().width() > room {
            lines.push(toned(Tone::Text, fit(&shown_label, columns.into())));
        }
        match self.deck.explanation(index).filter(|_| explains) {
            Some(explanation) => {
                let first = if self
                    .run()
                    .is_some_and(|run| run.step_status(index) == StepStatus::Ok)
                {
                    Tone::Warn
                } else {
                    Tone::Bad
                };
                let tones = std::iter::once(first).chain(std::iter::repeat(Tone::Text));
                lines.extend(wrapped(
                    &tones
                        .zip(explanation.lines.iter().map(|line| fit(line, 600)))
                        .collect::<Vec<_>>(),
                    columns,
                ));
                lines.push(toned(Tone::Dim, &explanation.place));
            }
            None if index == self.deck.step.at && is_cut => {
                lines.push(toned(Tone::Dim, step.short_summary()))
            }
            None => {}
        }
        let again = self
            .run()
            .and_then(|run| run.afterwards.get(&index))
            .filter(|again| again.status() == StepStatus::Failed);
        if let Some(outcome) = again.and_then(|again| again.outcome.as_ref()) {
            lines.extend(wrapped(
                &[toned(
                    Tone::Bad,
                    format!("afterwards: {}", fit(&outcome.detail, 300)),
                )],
                columns,
            ));
        }
        lines
    }
}

fn padded_right(area: Rect) -> Rect {
    Rect {
        width: area.width.saturating_sub(1),
        ..area
    }
}

fn label(step: &Step) -> Option<&str> {
    step.label.as_deref().filter(|label| !label.is_empty())
}

/// Setup entries are s1, s2, and outcomes o1, o2.
fn number(step: &Step) -> String {
    let section = match step.section {
        Section::Setup => "s",
        Section::Steps => "",
        Section::Outcomes => "o",
    };
    format!("{section}{}", step.number)
}
