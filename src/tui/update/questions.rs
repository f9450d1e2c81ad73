//! Asking before something is done, and taking only an answer from someone who saw the question.

use std::time::Instant;

use super::Done;
use crate::tui::state::{App, Deed, Overlay, Scroll, Toned};

/// A smaller screen has no room for a question's first line.
const FEWEST_COLUMNS: u16 = 20;
const FEWEST_ROWS: u16 = 5;

impl App {
    pub(super) fn confirm(&mut self, title: &str, lines: Vec<Toned>, then: Deed) {
        self.overlays.push(Overlay::Question {
            title: title.to_owned(),
            lines,
            scroll: Scroll::default(),
            then,
            moves_equipment: false,
            shown_at: None,
        });
    }

    /// Notes that the present state went to the terminal at this moment.
    pub fn screen_was_drawn(&mut self, at: Instant) {
        let (columns, rows) = self.size;
        if columns < FEWEST_COLUMNS || rows < FEWEST_ROWS {
            return;
        }

        if let Some(Overlay::Question { shown_at, .. }) = self.overlays.last_mut() {
            shown_at.get_or_insert(at);
        }
    }

    /// Every way of saying yes comes through here.
    pub(super) fn agree(&mut self) -> Done {
        let Some(Overlay::Question { then, shown_at, .. }) = self.overlays.last() else {
            return Ok(());
        };

        let was_seen = match (*shown_at, self.key_read_at) {
            (Some(shown_at), Some(key_read_at)) => shown_at <= key_read_at,
            _ => false,
        };
        if !was_seen {
            return Err("that key came before the question was on screen. Answer again".to_owned());
        }

        let deed = then.clone();
        self.overlays.pop();
        self.perform(deed)
    }
}
