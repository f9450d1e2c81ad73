//! Adds or removes a condition on which a run pauses.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::widgets::{Paragraph, StatefulWidget, Widget};

use crate::engine::Condition;
use crate::text::matches;
use crate::tui::action::{Action, require};
use crate::tui::commands::general;
use crate::tui::screen::{Next, Outcome, Screen, Typing};
use crate::tui::shared::Shared;
use crate::tui::theme::Tone;
use crate::tui::widgets::field::TextField;
use crate::tui::widgets::list::{LineList, Viewport, moved};
use crate::tui::widgets::popup::{Popup, USUAL_WIDTH};

const ADVICE: &str = "Block.Member < 30, or Block.Member changes, or a time such as 12.5 s";
const ROWS: usize = 10;
const MOST_COMPLETIONS: usize = 200;

#[derive(Default)]
pub struct ConditionDialog {
    typed: TextField,
    /// Completions of the member's name. With nothing typed, the conditions that are set.
    listed: Vec<String>,
    selected: usize,
    viewport: Viewport,
    error: Option<String>,
}

impl ConditionDialog {
    pub fn new(shared: &Shared) -> Self {
        let mut dialog = Self::default();
        dialog.relist(shared);
        dialog
    }

    fn relist(&mut self, shared: &Shared) {
        self.selected = 0;
        self.error = None;

        let typed = self.typed.text();
        let is_past_name = typed.contains(['<', '>', '=', '!']) || typed.ends_with(' ');
        self.listed = match &shared.selected {
            Some(open) if typed.is_empty() => open.marks.conditions.clone(),
            Some(_) if !is_past_name => {
                let paths = shared.scene().paths().into_iter();
                let matching = paths.filter(|path| matches(typed, path));
                matching.take(MOST_COMPLETIONS).collect()
            }
            _ => Vec::new(),
        };
    }

    fn complete(&mut self, shared: &mut Shared) -> Outcome {
        if let Some(completion) = self.listed.get(self.selected) {
            self.typed = TextField::new(format!("{completion} "));
            self.relist(shared);
        }
        Ok(Next::Stay)
    }

    fn remove(&mut self, shared: &mut Shared) -> Outcome {
        if let Some(chosen) = self.listed.get(self.selected) {
            let conditions = &mut shared.open_mut()?.marks.conditions;
            conditions.retain(|condition| condition != chosen);
            shared.say(Tone::Info, format!("no longer breaking on {chosen}"));
            shared.marks_changed();
        }
        Ok(Next::Close)
    }

    fn add(&mut self, shared: &mut Shared) -> Outcome {
        let text = self.typed.text().trim().to_owned();
        let graph = shared.scene().signals.graph;

        if let Err(mistake) = Condition::parse(&text, graph) {
            if !self.listed.is_empty() {
                return self.complete(shared);
            }
            self.error = Some(match graph.len() {
                0 => "the members are not known yet. N starts a run, paused".to_owned(),
                _ => mistake.to_string(),
            });
            return Ok(Next::Stay);
        }

        shared.say(Tone::Info, format!("breaking on {text}"));
        let conditions = &mut shared.open_mut()?.marks.conditions;
        if !conditions.contains(&text) {
            conditions.push(text);
        }
        shared.marks_changed();
        Ok(Next::Close)
    }
}

impl Screen for ConditionDialog {
    const IS_DIALOG: bool = true;

    fn actions(&self, _: &Shared) -> Vec<Action<Self>> {
        let submit = if self.typed.text().trim().is_empty() {
            let has_any = require(!self.listed.is_empty(), "type a condition first");
            Action::new("Enter", "remove", "Remove the condition", Self::remove).when(has_any)
        } else {
            Action::new("Enter", "add", "Add the condition", Self::add)
        };
        let complete = Action::new("Tab", "complete", "Complete the name", Self::complete);

        let mut actions = vec![submit, complete];
        actions.extend(general::while_typing());
        actions
    }

    fn hinted_keys(&self, _: &Shared) -> String {
        "Enter Tab Esc".to_owned()
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn take_typing(&mut self, typing: Typing, shared: &mut Shared) -> Outcome {
        self.typed.edit(typing)?;
        self.relist(shared);
        Ok(Next::Stay)
    }

    fn move_by(&mut self, rows: isize, _: &mut Shared) {
        self.selected = moved(self.selected, rows, self.listed.len());
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, shared: &Shared) {
        let theme = &shared.theme;
        let popup = Popup {
            title: "Break on",
            width: USUAL_WIDTH,
            height: ROWS,
            theme,
        };
        let inside = popup.draw(area, buffer);

        let remark = match &self.error {
            Some(error) => Tone::Bad.of(error),
            None => Tone::Dim.of(ADVICE),
        };
        let remark = theme.wrapped(&[remark], inside.width);
        let [field_row, list_area, remark_area] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(remark.len() as u16),
        ])
        .areas(inside);

        let field = self.typed.line("> ", true, inside.width, theme);
        field.render(field_row, buffer);
        let list = LineList {
            len: self.listed.len(),
            selected: self.selected,
            line: |row: usize, _| theme.line(Tone::Text, format!("  {}", self.listed[row])),
            theme,
        };
        list.render(list_area, buffer, &mut self.viewport);
        Paragraph::new(remark).render(remark_area, buffer);
    }
}
