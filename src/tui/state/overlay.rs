//! What can lie over the main screen. Overlays stack, and the top one has the keys.

use std::sync::Arc;
use std::time::Instant;

use tui_input::Input;

use super::{Cursor, Editor, Explorer, Scroll, Toned};
use crate::analysis::Diff;
use crate::model::LogLine;
use crate::record::Run;
use crate::review::Answer;
use crate::text::matches;
use crate::tui::action::Action;
use crate::tui::message::{Effect, HostJob};

pub enum Overlay {
    Text {
        title: String,
        lines: Vec<Toned>,
        scroll: Scroll,
    },
    Question {
        title: String,
        lines: Vec<Toned>,
        scroll: Scroll,
        then: Deed,
        moves_equipment: bool,
        /// When it was first on screen. Only a key that came later can agree to it.
        shown_at: Option<Instant>,
    },
    Picker(Picker),
    Prompt(Prompt),
    Editor(Editor),
    Explorer(Explorer),
    Chart {
        path: String,
        second: Option<String>,
    },
    Logs(LogView),
    Diff(Comparison),
    Topologies(Cursor, Scroll),
    Verdict(Judging),
}

/// What choosing or agreeing leads to.
#[derive(Clone)]
pub enum Deed {
    Act(Action),
    /// Run the scenario, and do this once it has ended.
    RunThen(Action),
    Effect(Box<Effect>),
    Host(HostJob),
    Edit(String),
    LayOver(Option<String>),
    OnlyBlock(Option<String>),
    Override(String),
}

impl From<Effect> for Deed {
    fn from(effect: Effect) -> Self {
        Self::Effect(Box::new(effect))
    }
}

pub struct Choice {
    pub label: String,
    pub aside: String,
    pub deed: Deed,
}

impl Choice {
    pub fn new(label: impl Into<String>, aside: impl Into<String>, deed: impl Into<Deed>) -> Self {
        Self {
            label: label.into(),
            aside: aside.into(),
            deed: deed.into(),
        }
    }
}

/// A list that narrows as you type.
pub struct Picker {
    pub title: &'static str,
    pub input: Input,
    pub choices: Vec<Choice>,
    pub cursor: Cursor,
}

impl Picker {
    pub fn listed(&self) -> Vec<&Choice> {
        self.choices
            .iter()
            .filter(|choice| {
                matches(
                    self.input.value(),
                    &format!("{} {}", choice.label, choice.aside),
                )
            })
            .collect()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Condition,
    Name,
}

/// One line to type. The offers are completions, or with nothing typed, the conditions that are set.
pub struct Prompt {
    pub purpose: Purpose,
    pub input: Input,
    pub offers: Vec<String>,
    pub cursor: Cursor,
    pub error: Option<String>,
}

#[derive(Default)]
pub struct LogView {
    pub only_step: bool,
    pub block: Option<String>,
    pub shows_messages: bool,
    /// What was fetched from the host: its messages, or its log where there is no run.
    pub fetched: Option<Result<Vec<LogLine>, String>>,
    /// Counted from the newest line.
    pub scroll: Scroll,
}

pub struct Comparison {
    /// The run that this one is compared with.
    pub baseline: Arc<Run>,
    /// The baseline is the judged run, and not merely the last green one.
    pub is_judged: bool,
    pub diff: Diff,
    pub cursor: Cursor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Answer,
    Note,
    Evidence,
    Saving,
}

pub struct Judging {
    pub stage: Stage,
    pub error: Option<String>,
}

/// A verdict that is not saved yet.
#[derive(Clone, Default)]
pub struct Answering {
    pub answer: Option<Answer>,
    pub note: Input,
    pub overrides: Vec<String>,
}
