//! Decides where a key goes, and holds back those that are typed ahead of what they act on.

use std::time::Instant;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::engine::Phase;
use crate::tui::action::{Action, Binding, Scope};
use crate::tui::message::{Effect, TerminalJob};
use crate::tui::state::{App, Choice, Deed, Focus, Judging, Overlay, Stage, Typed};
use crate::tui::theme::Tone;

const MOST_TYPED_AHEAD: usize = 1000;

impl App {
    pub(super) fn key_pressed(&mut self, key: KeyEvent, read_at: Instant) {
        let key = without_alt_gr(key);

        match (key.code, key.modifiers) {
            (KeyCode::Char('c'), KeyModifiers::CONTROL) => self.quit = Some(true),
            (KeyCode::Char('z'), KeyModifiers::CONTROL) => {
                self.ask_for(Effect::Terminal(TerminalJob::Suspend))
            }
            (KeyCode::Char('l'), KeyModifiers::CONTROL) => {
                self.ask_for(Effect::Terminal(TerminalJob::Repaint))
            }
            (KeyCode::Char('j'), KeyModifiers::CONTROL) => {
                self.key_pressed(KeyCode::Enter.into(), read_at)
            }
            // A Unix terminal sends Alt and a key as Esc and that key, so it means that everywhere.
            (code, modifiers) if modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
                self.key_pressed(KeyCode::Esc.into(), read_at);
                self.key_pressed(code.into(), read_at);
            }
            (KeyCode::Esc, _) if self.is_waiting_for_run() => self.give_up_waiting(),
            (KeyCode::Char('x'), _) if self.is_waiting_for_run() => {
                self.give_up_waiting();
                self.hold(Typed::Key(key, read_at));
            }
            _ => self.hold(Typed::Key(key, read_at)),
        }
    }

    fn is_waiting_for_run(&self) -> bool {
        matches!(self.typed_ahead.front(), Some(Typed::Key(key, _)) if self.awaits_run(*key))
    }

    fn give_up_waiting(&mut self) {
        self.typed_ahead.clear();
        self.notice = None;
    }

    pub(super) fn hold(&mut self, input: Typed) {
        if self.typed_ahead.len() < MOST_TYPED_AHEAD {
            self.typed_ahead.push_back(input);
        }
    }

    pub(super) fn take_keys(&mut self) {
        while self.quit.is_none()
            && let Some(input) = self.typed_ahead.front().cloned()
        {
            let (key, read_at) = match input {
                Typed::Key(key, read_at) => (key, read_at),
                Typed::Paste(text) => {
                    self.typed_ahead.pop_front();
                    let done = self.pasted(&text);
                    self.settle(done);
                    continue;
                }
            };

            if self.awaits_run(key) {
                return self.say(
                    Tone::Info,
                    "waiting for the run to end. Esc gives up waiting, and x stops the run",
                );
            } else if self.awaits_disk(key) {
                return;
            }

            self.typed_ahead.pop_front();
            self.notice = None;
            self.key_read_at = Some(read_at);

            let done = match Binding::of_key(&self.scopes(), key) {
                _ if self.takes_as_text(key) => self.typed(key),
                Some(action) => self.act(action),
                None => Ok(()),
            };
            self.settle(done);
        }
    }

    /// A verdict, a report or more time that is asked for while the run races to its end is meant for that end.
    fn awaits_run(&self, key: KeyEvent) -> bool {
        let action = Binding::of_key(&self.scopes(), key).filter(|_| !self.takes_as_text(key));
        let is_racing = match self.phase() {
            Some(None) => true,
            Some(Some(Phase::Running)) => {
                self.speed.is_none() && self.run().is_some_and(|run| run.header.host.stepped)
            }
            _ => false,
        };
        let wants_end = |action| {
            use Action::{Answer, Copy, Diff, Export, Later, PlayOn, Reconfirm, Verdict};
            matches!(
                action,
                Verdict | Answer(_) | Reconfirm | Export | Copy | Diff | PlayOn | Later
            )
        };
        is_racing && action.is_some_and(wants_end)
    }

    fn awaits_disk(&self, key: KeyEvent) -> bool {
        let is_saving = matches!(
            self.overlays.last(),
            Some(Overlay::Verdict(Judging {
                stage: Stage::Saving,
                ..
            }))
        );
        let is_loading = self
            .deck
            .as_ref()
            .map_or(self.shelf.library.is_none(), |deck| !deck.is_loaded);
        let is_in_queue = self
            .deck
            .as_ref()
            .is_some_and(|deck| deck.wanted_item.is_some());
        let action = Binding::of_key(&self.scopes(), key);
        let needs_no_deck = self.shelf.is_filtering
            || matches!(
                action,
                Some(Action::Move(_) | Action::Page(_) | Action::Quit)
            );
        is_saving || is_in_queue || (is_loading && !(needs_no_deck && self.shelf.library.is_some()))
    }

    /// The scopes that are in force, the most particular first.
    pub fn scopes(&self) -> Vec<Scope> {
        use Scope::{Anywhere, Looking, Project, Running, Tiles, Time, Values};
        match self.overlays.last() {
            None if self.focus == Focus::Tiles => {
                vec![Tiles, Running, Time, Values, Looking, Project, Anywhere]
            }
            None => vec![Running, Time, Values, Looking, Project, Anywhere],
            Some(Overlay::Question { .. }) => vec![Scope::Question, Anywhere],
            Some(Overlay::Explorer(_)) => vec![Scope::Explorer, Time, Values, Anywhere],
            Some(Overlay::Chart { .. }) => vec![Scope::Chart, Running, Time, Values, Anywhere],
            Some(Overlay::Logs(_)) => vec![Scope::Logs, Time, Anywhere],
            Some(Overlay::Diff(_)) => vec![Scope::Diff, Time, Anywhere],
            Some(Overlay::Topologies(..)) => vec![Scope::Topologies, Anywhere],
            Some(Overlay::Verdict(Judging {
                stage: Stage::Evidence,
                ..
            })) => {
                vec![Tiles, Running, Time, Values, Looking, Anywhere]
            }
            Some(Overlay::Verdict(_)) => vec![Scope::Verdict, Time, Values, Anywhere],
            Some(
                Overlay::Text { .. } | Overlay::Picker(_) | Overlay::Prompt(_) | Overlay::Editor(_),
            ) => vec![Anywhere],
        }
    }

    pub(super) fn palette(&mut self) {
        let scopes = self.scopes();
        let is_movement = |binding: &&Binding| {
            matches!(
                binding.action,
                Action::Move(_) | Action::Page(_) | Action::Palette
            )
        };
        let choice = |binding: &Binding| {
            Choice::new(binding.about, binding.key(), Deed::Act(binding.action))
        };
        self.pick(
            "Palette",
            Binding::within(&scopes)
                .filter(|binding| !is_movement(binding))
                .map(choice)
                .collect(),
        );
    }
}

/// Many keyboards need AltGr for `[`, `{` or `@`, and it is reported as Control and Alt together.
/// No layout needs it for a plain letter, so that stays a chord.
fn without_alt_gr(mut key: KeyEvent) -> KeyEvent {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    let is_symbol = matches!(key.code, KeyCode::Char(c) if !c.is_ascii_alphabetic());

    if is_symbol && key.modifiers.contains(alt_gr) {
        key.modifiers -= alt_gr;
    }
    key
}
