//! Keys in the places where text is typed.

use crossterm::event::{Event, KeyCode, KeyEvent};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::Done;
use crate::text::one_line;
use crate::tui::input::{MAX_TEXT_BYTES, TOO_MUCH_TEXT};
use crate::tui::state::{App, Overlay, Purpose, Stage};

impl App {
    pub fn is_typing(&self) -> bool {
        match self.overlays.last() {
            None => self.shelf.is_filtering,
            Some(Overlay::Explorer(explorer)) => explorer.is_searching,
            Some(Overlay::Verdict(judging)) => judging.stage == Stage::Note,
            Some(overlay) => matches!(
                overlay,
                Overlay::Picker(_) | Overlay::Prompt(_) | Overlay::Editor(_)
            ),
        }
    }

    /// Members begin with a capital, so in the explorer a capital begins a search.
    pub(super) fn takes_as_text(&self, key: KeyEvent) -> bool {
        let is_capital = matches!(key.code, KeyCode::Char(c) if c.is_uppercase());
        self.is_typing()
            || (is_capital && matches!(self.overlays.last(), Some(Overlay::Explorer(_))))
    }

    pub(super) fn typed(&mut self, key: KeyEvent) -> Done {
        let sideways =
            isize::from(key.code == KeyCode::Right) - isize::from(key.code == KeyCode::Left);
        match (key.code, self.overlays.last_mut()) {
            (KeyCode::Enter, _) => return self.submit(),
            (KeyCode::Esc, _) => self.back(),
            (KeyCode::Up | KeyCode::BackTab, Some(Overlay::Verdict(judging))) => {
                judging.stage = Stage::Answer
            }
            (KeyCode::Tab, Some(Overlay::Verdict(_))) => self.next_pane(1),
            (KeyCode::Down, Some(Overlay::Verdict(_))) => {}
            (KeyCode::Tab, Some(Overlay::Prompt(_))) => self.complete(),
            (KeyCode::Tab, Some(Overlay::Explorer(explorer))) => explorer.is_searching = false,
            (KeyCode::Up | KeyCode::BackTab, _) => self.shift(-1),
            (KeyCode::Down | KeyCode::Tab, _) => self.shift(1),
            (_, Some(Overlay::Editor(editor)))
                if sideways != 0 && !editor.fields[editor.cursor.at].choices().is_empty() =>
            {
                editor.fields[editor.cursor.at].cycle(sideways);
            }
            (code, _) => {
                return self.edit_within_limit(matches!(code, KeyCode::Char(_)), |input| {
                    input.handle_event(&Event::Key(key));
                });
            }
        }
        Ok(())
    }

    /// Pasted text is never taken for keys.
    pub(super) fn pasted(&mut self, text: &str) -> Done {
        if !self.is_typing() {
            return Err("a paste is ignored here, since no text is being typed".to_owned());
        }

        self.notice = None;
        let text = one_line(text.trim_end_matches(['\r', '\n']));
        self.edit_within_limit(true, |input| insert(input, &text))
    }

    /// Makes an edit, unless the text would grow past its limit.
    fn edit_within_limit(&mut self, inserts: bool, edit: impl FnOnce(&mut Input)) -> Done {
        let mut done = Ok(());
        self.edit_text(inserts, |input| {
            let mut edited = input.clone();
            edit(&mut edited);

            if edited.value().len() > MAX_TEXT_BYTES {
                done = Err(TOO_MUCH_TEXT.to_owned());
            } else {
                *input = edited;
            }
        });
        done
    }

    fn edit_text(&mut self, inserts: bool, edit: impl FnOnce(&mut Input)) {
        match self.overlays.last_mut() {
            None => {
                edit(&mut self.shelf.filter);
                self.relist();
            }
            Some(Overlay::Picker(picker)) => {
                edit(&mut picker.input);
                picker.cursor.at = 0;
            }
            Some(Overlay::Prompt(prompt)) => {
                edit(&mut prompt.input);
                self.offer_completions();
            }
            Some(Overlay::Explorer(explorer)) => {
                if !std::mem::replace(&mut explorer.is_searching, true) {
                    explorer.search.reset();
                }
                edit(&mut explorer.search);
                explorer.cursor.at = 0;
                explorer.relist();
            }
            Some(Overlay::Editor(editor)) => {
                let field = &mut editor.fields[editor.cursor.at];
                if std::mem::take(&mut field.is_untouched) && inserts {
                    field.input.reset();
                }
                edit(&mut field.input);
                editor.error = None;
            }
            Some(_) => {
                if let Some(draft) = self.draft_mut() {
                    edit(&mut draft.note);
                }
            }
        }
    }

    fn submit(&mut self) -> Done {
        match self.overlays.last_mut() {
            None => self.shelf.is_filtering = false,
            Some(Overlay::Picker(picker)) => {
                let deed = picker
                    .listed()
                    .get(picker.cursor.at)
                    .map(|choice| choice.deed.clone())
                    .ok_or("nothing matches")?;
                self.overlays.pop();
                return self.perform(deed);
            }
            Some(Overlay::Prompt(prompt)) if prompt.purpose == Purpose::Name => {
                self.reviewer = prompt.input.value().trim().to_owned();
                self.overlays.pop();
            }
            Some(Overlay::Prompt(_)) => return self.submit_condition(),
            Some(Overlay::Editor(_)) => return self.submit_value(),
            Some(Overlay::Explorer(explorer)) => {
                explorer.is_searching = false;
                return self.open();
            }
            Some(Overlay::Verdict(_)) => return self.save_draft(),
            Some(_) => {}
        }
        Ok(())
    }
}

/// Inserts at the cursor in one go, since a character at a time would take quadratic time.
fn insert(input: &mut Input, text: &str) {
    let mut characters = input.value().chars();
    let mut value: String = characters.by_ref().take(input.cursor()).collect();
    value.push_str(text);

    let cursor = value.chars().count();
    value.extend(characters);
    *input = Input::new(value).with_cursor(cursor);
}
