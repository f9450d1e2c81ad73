//! Tells a paste that the terminal did not mark from typing, by how fast its keys come.
//!
//! Taken for keys, a page of prose would start runs and give verdicts.

use std::collections::HashSet;
use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Input, MAX_TEXT_BYTES, ctrl_c};

/// A burst ends with this much silence.
pub const GAP: Duration = Duration::from_millis(50);
/// A burst begins when this many keys arrive at once.
const FEWEST_KEYS: usize = 100;
/// Keys that are held down while a link stalls arrive at once too, but are of few kinds.
const MOST_HELD_KINDS: usize = 4;
const MOST_HELD_KEYS: usize = 1000;

#[derive(Default)]
pub struct Burst {
    keys: Vec<KeyEvent>,
}

impl Burst {
    pub fn is_under_way(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Takes what arrived in one read, and gives back what need not wait for the end of a burst.
    pub fn take(&mut self, inputs: Vec<Input>) -> Vec<Input> {
        // A wheel sends its reports as fast as a paste sends keys, so only the keys are counted.
        let keys = inputs.iter().filter(|input| matches!(input, Input::Key(_)));
        if !self.is_under_way() && keys.count() < FEWEST_KEYS {
            return inputs;
        }

        let mut ready = Vec::new();
        for input in inputs {
            match input {
                Input::Key(key) if key != ctrl_c() => self.hold(key),
                // A touch of the mouse must not cut a paste in two, and make keys of its end.
                Input::Mouse(_) => ready.push(input),
                other => {
                    ready.extend(self.end());
                    ready.push(other);
                }
            }
        }
        ready
    }

    /// Gives back what was held, as what it has turned out to be.
    pub fn end(&mut self) -> Vec<Input> {
        let keys = std::mem::take(&mut self.keys);
        if is_typing(&keys) {
            return keys.into_iter().map(Input::Key).collect();
        }

        let text: String = keys.iter().filter_map(character).collect();
        if keys.len() > MAX_TEXT_BYTES || text.len() > MAX_TEXT_BYTES {
            return vec![Input::TooMuchText];
        }
        vec![Input::Paste(text)]
    }

    fn hold(&mut self, key: KeyEvent) {
        // One key past the limit is enough to refuse the whole.
        if self.keys.len() <= MAX_TEXT_BYTES {
            self.keys.push(key);
        }
    }
}

fn is_typing(keys: &[KeyEvent]) -> bool {
    if keys.len() > MOST_HELD_KEYS {
        return false;
    }

    let kinds: HashSet<KeyCode> = keys.iter().map(|key| key.code).collect();
    keys.len() < FEWEST_KEYS || kinds.len() <= MOST_HELD_KINDS
}

/// The character of a pasted text that was read as this key.
fn character(key: &KeyEvent) -> Option<char> {
    match (key.code, key.modifiers) {
        (KeyCode::Enter, _) | (KeyCode::Char('j'), KeyModifiers::CONTROL) => Some('\n'),
        (KeyCode::Tab, _) => Some('\t'),
        (KeyCode::Char(_), KeyModifiers::CONTROL) => None,
        (code, _) => code.as_char(),
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::{MouseEvent, MouseEventKind};

    use super::*;

    fn keys(text: &str) -> Vec<Input> {
        text.chars()
            .map(|c| Input::Key(KeyCode::Char(c).into()))
            .collect()
    }

    const WHEEL: Input = Input::Mouse(MouseEvent {
        kind: MouseEventKind::ScrollDown,
        column: 0,
        row: 0,
        modifiers: KeyModifiers::NONE,
    });

    #[test]
    fn a_spinning_wheel_is_no_paste_and_holds_no_key_back() {
        let mut inputs = vec![WHEEL; 2000];
        inputs.extend(keys("rvp"));

        let mut burst = Burst::default();
        assert_eq!(burst.take(inputs.clone()), inputs);
        assert!(!burst.is_under_way());
    }

    #[test]
    fn the_mouse_does_not_end_a_paste() {
        let mut burst = Burst::default();
        let prose = "every verdict passes ".repeat(10);

        assert_eq!(burst.take(keys(&prose)), []);
        assert_eq!(burst.take(vec![WHEEL]), [WHEEL]);
        assert_eq!(burst.take(keys("q")), []);
        assert_eq!(burst.end(), [Input::Paste(prose + "q")]);
    }

    #[test]
    fn typing_is_not_held_back_and_a_held_key_stays_keys() {
        let mut burst = Burst::default();
        assert_eq!(burst.take(keys("rvp")), keys("rvp"));

        let held = keys(&"j".repeat(300));
        assert_eq!(burst.take(held.clone()), []);
        assert_eq!(burst.end(), held);
    }

    #[test]
    fn prose_is_one_paste_with_its_last_small_piece() {
        let mut burst = Burst::default();
        let prose = "every verdict passes ".repeat(10);

        assert_eq!(burst.take(keys(&prose)), []);
        assert_eq!(burst.take(keys("q")), []);
        assert_eq!(burst.end(), [Input::Paste(prose + "q")]);
    }

    #[test]
    fn a_flood_is_refused_and_ctrl_c_does_not_wait_for_its_end() {
        let mut flood = keys(&"x".repeat(MAX_TEXT_BYTES + 1));
        flood.push(Input::Key(ctrl_c()));

        assert_eq!(
            Burst::default().take(flood),
            [Input::TooMuchText, Input::Key(ctrl_c())]
        );
    }
}
