//! The player through its real loop, on the demo hosts, with an emulated terminal at the other end.

mod debugging;
mod keyboard;
mod library;
mod monkey;
mod recycling;
mod reviewing;
mod screens;
mod values;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;

use super::message::{Message, TerminalJob};
use super::state::{App, Contact, Overlay};
use super::{Launch, Opening, Player, Theme};
use crate::testing::Lab;

struct Seat {
    player: Player<Vec<u8>>,
    terminal: vt100::Parser,
    /// All that was written to the terminal.
    written: Vec<u8>,
    jobs: Vec<TerminalJob>,
}

fn key(name: &str) -> Vec<KeyCode> {
    vec![match name {
        "Enter" => KeyCode::Enter,
        "Esc" => KeyCode::Esc,
        "Tab" => KeyCode::Tab,
        "BackTab" => KeyCode::BackTab,
        "Up" => KeyCode::Up,
        "Down" => KeyCode::Down,
        "Left" => KeyCode::Left,
        "Right" => KeyCode::Right,
        "Home" => KeyCode::Home,
        "End" => KeyCode::End,
        "PageUp" => KeyCode::PageUp,
        "PageDown" => KeyCode::PageDown,
        "Delete" => KeyCode::Delete,
        "Backspace" => KeyCode::Backspace,
        "Space" => KeyCode::Char(' '),
        text => return text.chars().map(KeyCode::Char).collect(),
    }]
}

fn has_unseen_question(app: &App) -> bool {
    matches!(
        app.overlays.last(),
        Some(Overlay::Question { shown_at: None, .. })
    )
}

impl Seat {
    fn with(lab: &Lab, opening: Opening, (columns, rows): (u16, u16)) -> Self {
        let (workspace, theme) = (Arc::clone(&lab.workspace), Theme::load("default").unwrap());
        let launch = Launch {
            workspace,
            hosts: lab.hosts.clone(),
            opening,
            theme,
            ascii: false,
            by: Some("model".to_owned()),
        };
        let mut player = Player::new(launch, Vec::new()).unwrap();
        player.take(Message::Resize(columns, rows));
        Self {
            player,
            terminal: vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0),
            written: Vec::new(),
            jobs: Vec::new(),
        }
    }

    fn library(lab: &Lab) -> Self {
        let mut seat = Self::with(lab, Opening::Library, (80, 24));
        seat.until(|app| app.shelf.library.is_some() && app.host.contact != Contact::Waiting);
        seat
    }

    fn on(lab: &Lab, id: &str) -> Self {
        let mut seat = Self::with(lab, Opening::Scenario(id.to_owned()), (80, 24));
        seat.until(|app| {
            app.deck.as_ref().is_some_and(|deck| deck.is_loaded) && app.host.has_values()
        });
        seat
    }

    /// Names of keys and text to type, separated by spaces. A question is read before it is answered.
    fn press(&mut self, keys: &str) -> &mut Self {
        for code in keys.split(' ').flat_map(key) {
            if has_unseen_question(&self.player.app) {
                self.until(|app| !has_unseen_question(app));
            }
            self.player.take(Message::Key(code.into(), Instant::now()));
        }
        self
    }

    /// Like `press`, but all the keys arrive before the next screen is drawn.
    fn type_ahead(&mut self, keys: &str) -> &mut Self {
        for code in keys.split(' ').flat_map(key) {
            self.player.take(Message::Key(code.into(), Instant::now()));
        }
        self
    }

    fn screen(&self) -> String {
        self.terminal.screen().contents()
    }

    fn wait(&mut self, what: &str, is_there: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            self.jobs
                .extend(self.player.turn(Duration::from_millis(5)).unwrap());
            let bytes = std::mem::take(&mut self.player.screen.out);
            self.terminal.process(&bytes);
            self.written.extend(bytes);
            if self.player.app.typed_ahead.is_empty() && is_there(self) {
                return self;
            }
            assert!(
                Instant::now() < deadline,
                "never saw {what}:\n{}",
                self.screen()
            );
        }
    }

    fn sees(&mut self, text: &str) -> &mut Self {
        self.wait(text, |seat| seat.screen().contains(text))
    }

    fn loses(&mut self, text: &str) -> &mut Self {
        self.wait(&format!("the end of {text}"), |seat| {
            !seat.screen().contains(text)
        })
    }

    fn until(&mut self, holds: impl Fn(&App) -> bool) -> &mut Self {
        self.wait("the state", |seat| holds(&seat.player.app))
    }

    /// Waits until a run has ended and the monitor is back.
    fn until_ended(&mut self) -> &mut Self {
        self.until(|app| {
            matches!(app.phase(), Some(Some(crate::engine::Phase::Ended { .. })))
                && app.host.has_values()
        })
    }
}
