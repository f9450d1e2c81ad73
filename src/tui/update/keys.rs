//! Decides where a key goes, and holds back those that are typed ahead of what they act on.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use crate::engine::Phase;
use crate::tui::action::{Action, Binding, Scope};
use crate::tui::message::{Effect, TerminalJob};
use crate::tui::state::{App, Choice, Deed, Focus, Judging, Overlay, Stage};
use crate::tui::theme::Tone;

const MOST_TYPED_AHEAD: usize = 1000;

impl App {
    pub(super) fn key_pressed(&mut self, key: KeyEvent) {
        match (key.code, key.modifiers) {
            (KeyCode::Char('c'), KeyModifiers::CONTROL) => self.quit = Some(true),
            (KeyCode::Char('z'), KeyModifiers::CONTROL) => {
                self.ask_for(Effect::Terminal(TerminalJob::Suspend))
            }
            (KeyCode::Char('l'), KeyModifiers::CONTROL) => {
                self.ask_for(Effect::Terminal(TerminalJob::Repaint))
            }
            (KeyCode::Char('j'), KeyModifiers::CONTROL) => self.key_pressed(KeyCode::Enter.into()),
            // On a slow link, Esc and the key after it arrive together, and read as that key with Alt.
            (code, modifiers) if modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
                self.key_pressed(KeyCode::Esc.into());
                self.key_pressed(code.into());
            }
            (KeyCode::Esc | KeyCode::Char('x'), _) if matches!(self.typed_ahead.front(), Some(Event::Key(held)) if self.awaits_run(*held)) =>
            {
                self.typed_ahead = (key.code != KeyCode::Esc)
                    .then_some(Event::Key(key))
                    .into_iter()
                    .collect();
                self.notice = None;
            }
            _ => self.hold(Event::Key(key)),
        }
    }

    pub(super) fn hold(&mut self, input: Event) {
        self.typed_ahead
            .extend((self.typed_ahead.len() < MOST_TYPED_AHEAD).then_some(input));
    }

    pub(super) fn take_keys(&mut self) {
        while let Some(input) = self
            .typed_ahead
            .front()
            .filter(|_| self.quit.is_none())
            .cloned()
        {
            let Event::Key(key) = input else {
                self.typed_ahead.pop_front();
                self.pasted(input.as_paste_event().unwrap_or_default());
                continue;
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
