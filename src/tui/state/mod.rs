//! What the player knows. Only `update` changes it, and only `view` draws it.

mod deck;
mod editor;
mod explorer;
mod live;
mod overlay;
mod shelf;

use std::cell::Cell;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::KeyEvent;

pub use deck::Deck;
pub use editor::Editor;
pub use explorer::{Entry, Explorer};
pub use live::{Scene, Showing};
pub use overlay::{
    Answering, Choice, Comparison, Deed, Judging, LogView, Overlay, Picker, Prompt, Purpose, Stage,
};
pub use shelf::Shelf;

pub use crate::session::Contact;

use super::action::Action;
use super::message::{Effect, Ticket};
use super::theme::Tone;
use crate::engine::Phase;
use crate::record::Run;
use crate::report::Tally;
use crate::scenario::Dialect;
use crate::session::{Interest, LiveValues, Newer};

/// Virtual seconds a second. Past the last, there is no limit.
pub const SPEEDS: [f64; 6] = [1.0, 2.0, 5.0, 10.0, 30.0, 100.0];

/// Text for the screen, which knows no theme yet.
pub type Toned = (Tone, String);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    #[default]
    Library,
    Steps,
    Tiles,
    Items,
}

/// What the player has a host doing.
pub enum Job {
    /// With no phase, the host is still being made ready.
    Play {
        id: String,
        is_plc: bool,
        phase: Option<Phase>,
    },
    Batch {
        total: usize,
        tally: Tally,
        current: String,
        last_words: String,
    },
    Recycle,
}

/// Input that waits for its turn.
#[derive(Clone)]
pub enum Typed {
    /// A key, and when it was read from the terminal.
    Key(KeyEvent, Instant),
    Paste(String),
}

/// What stays as it is while the player runs.
#[derive(Default)]
pub struct Setting {
    pub host: String,
    pub gateway: String,
    pub has_gateway: bool,
    pub is_demo: bool,
    /// What to say if there are no scenarios.
    pub emptiness: String,
    /// One recorded run is open, with no host and no files.
    pub is_recorded: bool,
}

#[derive(Default)]
pub struct App {
    pub setting: Setting,
    pub size: (u16, u16),
    pub reviewer: String,
    pub shelf: Shelf,
    /// The selected scenario.
    pub deck: Option<Deck>,
    /// The scenario that has the host, while another is selected.
    pub parked: Option<Deck>,
    pub focus: Focus,
    pub overlays: Vec<Overlay>,
    pub notice: Option<Toned>,
    pub host: Arc<LiveValues>,
    pub gateway: Arc<LiveValues>,
    /// The session's offer of a later state of its run, which is taken before the next frame.
    pub newer_run: Option<Newer<Run>>,
    pub job: Option<Job>,
    pub ticket: Ticket,
    /// A position in [`SPEEDS`].
    pub speed: Option<usize>,
    pub reruns_on_save: bool,
    /// What to do once the run with this ticket has ended.
    pub after_run: Option<(Ticket, Action)>,
    /// Unsaved verdicts, by scenario and item text.
    pub drafts: HashMap<(String, String), Answering>,
    /// The items that the review queue has yet to show, while it is being walked.
    pub queue: Option<VecDeque<(String, usize)>>,
    /// Keys and pastes that came ahead of what they act on.
    pub typed_ahead: VecDeque<Typed>,
    /// When the key that is being acted on was read from the terminal.
    pub key_read_at: Option<Instant>,
    pub effects: Vec<Effect>,
    /// `Some` once the player is to end, and true if that was by an interruption.
    pub quit: Option<bool>,
    /// No members and no values, for when nothing is known.
    pub blank: LiveValues,
}

impl App {
    pub fn is_wide(&self) -> bool {
        self.size.0 >= 120 && !self.setting.is_recorded
    }

    pub fn run(&self) -> Option<&Arc<Run>> {
        self.deck.as_ref()?.run.as_ref()
    }

    /// The phase of the selected scenario, if it has the host. The inner `None` is a host that is being made ready.
    pub fn phase(&self) -> Option<Option<&Phase>> {
        match &self.job {
            Some(Job::Play { id, phase, .. }) if *id == self.deck.as_ref()?.scenario.id => {
                Some(phase.as_ref())
            }
            _ => None,
        }
    }

    /// The scenario that has the host, selected or not.
    pub fn playing(&self) -> Option<&Deck> {
        let Some(Job::Play { id, .. }) = &self.job else {
            return None;
        };
        self.deck
            .iter()
            .chain(&self.parked)
            .find(|deck| deck.scenario.id == *id)
    }

    /// Whether the player has a run going whose result is not fixed yet.
    pub fn is_mid_run(&self) -> bool {
        match &self.job {
            Some(Job::Play { phase: Some(_), .. }) => self
                .playing()
                .and_then(|d| d.run.as_ref())
                .is_some_and(|r| r.ending.is_none()),
            job => job.is_some(),
        }
    }

    /// A second hub client makes the host send every value again, so none connects during the player's own run.
    pub fn wants_monitor(&self) -> bool {
        !self.setting.is_recorded
            && (!self.is_mid_run() || matches!(self.job, Some(Job::Play { is_plc: true, .. })))
    }

    /// Whether the screen is about a gateway. Passing over a PLC scenario in the list does not reach for the default one.
    pub fn is_on_gateway(&self) -> bool {
        let is_shown = self.focus != Focus::Library || (self.is_wide() && self.setting.has_gateway);
        is_shown
            && self
                .deck
                .as_ref()
                .is_some_and(|deck| !deck.scenario.capabilities().pushes_changes)
    }

    /// The hosts whose live values are wanted.
    pub fn interests(&self) -> Vec<Interest> {
        let mut interests = Vec::new();
        if !self.setting.is_recorded {
            interests.push(Interest {
                dialect: Dialect::DALE,
                names: Vec::new(),
            });
            if self.is_on_gateway() {
                interests.push(Interest {
                    dialect: Dialect::PLC,
                    names: self.wants_polled(),
                });
            }
        }
        interests
    }

    /// The tags to poll: those that are on screen.
    pub fn wants_polled(&self) -> Vec<String> {
        let deck = self
            .deck
            .as_ref()
            .filter(|deck| self.is_on_gateway() && !deck.scenario.is_broken());
        deck.filter(|_| !self.setting.is_recorded)
            .map(Deck::tiles)
            .unwrap_or_default()
    }
}

/// A place in a list, and how far the list is scrolled. Drawing settles the scroll, since only it knows the room.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub at: usize,
    top: Cell<usize>,
}

impl Cursor {
    pub fn at(at: usize) -> Self {
        Self {
            at,
            ..Self::default()
        }
    }

    pub fn shift(&mut self, by: isize, len: usize) {
        self.at = self.at.saturating_add_signed(by).min(len.saturating_sub(1));
    }

    /// The rows to draw. The list scrolls only as far as it must.
    pub fn window(&self, len: usize, height: usize) -> Range<usize> {
        let top = self
            .top
            .get()
            .min(self.at)
            .max((self.at + 1).saturating_sub(height.max(1)))
            .min(len.saturating_sub(height));
        self.top.set(top);
        top..len.min(top + height)
    }
}

/// How far a text is scrolled. Drawing keeps it within the text.
#[derive(Clone, Debug, Default)]
pub struct Scroll(Cell<usize>);

impl Scroll {
    pub fn shift(&self, by: isize) {
        self.0.set(self.0.get().saturating_add_signed(by));
    }

    pub fn window(&self, len: usize, height: usize) -> Range<usize> {
        self.0.set(self.0.get().min(len.saturating_sub(height)));
        self.0.get()..len.min(self.0.get() + height)
    }
}
