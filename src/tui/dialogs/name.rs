//! Asks for the name that signs verdicts.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Paragraph, Widget};

use crate::tui::action::Action;
use crate::tui::commands::general;
use crate::tui::screen::{Next, Outcome, Screen, Typing};
use crate::tui::shared::Shared;
use crate::tui::theme::Tone;
use crate::tui::widgets::field::TextField;
use crate::tui::widgets::popup::{Popup, USUAL_WIDTH};

pub struct NameDialog {
    name: TextField,
}

impl NameDialog {
    pub fn new(name: &str) -> Self {
        Self {
            name: TextField::new(name),
        }
    }

    fn submit(&mut self, shared: &mut Shared) -> Outcome {
        shared.reviewing.reviewer = self.name.text().trim().to_owned();
        Ok(Next::Close)
    }
}

impl Screen for NameDialog {
    const IS_DIALOG: bool = true;

    fn actions(&self, _: &Shared) -> Vec<Action<Self>> {
        let mut actions = vec![Action::new("Enter", "sign so", "Sign so", Self::submit)];
        actions.extend(general::while_typing());
        actions
    }

    fn hinted_keys(&self, _: &Shared) -> String {
        "Enter Esc".to_owned()
    }

    fn is_typing(&self) -> bool {
        true
    }

    fn take_typing(&mut self, typing: Typing, _: &mut Shared) -> Outcome {
        self.name.edit(typing)?;
        Ok(Next::Stay)
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, shared: &Shared) {
        let theme = &shared.theme;
        let popup = Popup {
            title: "Sign as",
            width: USUAL_WIDTH,
            height: 2,
            theme,
        };
        let inside = popup.draw(area, buffer);

        let lines = vec![
            self.name.line("> ", true, inside.width, theme),
            theme.line(
                Tone::Dim,
                "The name on your verdicts, until the player closes",
            ),
        ];
        Paragraph::new(lines).render(inside, buffer);
    }
}
