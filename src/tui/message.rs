//! All that can happen to the player, and all that it can ask for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crossterm::event::KeyEvent;

use super::state::Survey;
use super::theme::Tone;
use crate::analysis::Diff;
use crate::author::Addition;
use crate::engine::{Command, Pace};
use crate::model::{Graph, LogLine, Reading};
use crate::record::Run;
use crate::report::Format;
use crate::review::{Current, Draft, ItemReview};
use crate::scenario::Scenario;
use crate::session::Update;
use crate::target::devhost::monitor::Sighting;
use crate::target::devhost::{Recycle, StartOptions};
use crate::target::gateway::TagEntry;
use crate::workspace::Library;
use crate::workspace::{Baseline, Marks, Standing};

/// Tells the jobs on a host apart, so that late news of an earlier one is not taken for news of this one.
pub type Ticket = u64;

pub enum Message {
    /// A key, and when it was read from the terminal.
    Key(KeyEvent, Instant),
    Paste(String),
    Resize(u16, u16),
    /// A signal, or the end of the terminal.
    Interrupted,
    Notice(Tone, String),
    Reviewer(String),
    Library(Library),
    Survey(Survey),
    Loaded {
        id: String,
        marks: Marks,
        run: Option<Arc<Run>>,
        graph: Option<Arc<Graph>>,
    },
    /// A scenario's verdicts and files, as they are on disk now.
    Current(String, Current),
    Sighting(Sighting),
    /// A DevHost's configuration has been remembered. With a warning, if the host seems to be another project's.
    Met(Option<String>),
    /// Who else is running what on the DevHost.
    Holder(Option<String>),
    /// Whether the gateway is a demo, and its tags.
    Polled(Result<(bool, Vec<(String, Reading)>), String>),
    Session(Ticket, Update),
    BatchBegan(Ticket, String),
    BatchEnded(Ticket, String, Standing, Option<String>),
    Closed(Ticket),
    Saved(Result<PathBuf, String>),
    Compared(Result<(Box<Baseline>, Diff), String>),
    Inserted(Result<Arc<Scenario>, String>),
    Browsed(String, Result<Vec<TagEntry>, String>),
    HostLog(Result<Vec<LogLine>, String>),
    /// A report is saved, and ready for the clipboard.
    Copyable(PathBuf, String),
}

#[derive(Clone)]
pub enum Effect {
    Host(Ticket, HostJob),
    Send(Command),
    Rewind,
    Stop,
    Survey(Arc<Library>),
    /// A scenario's marks, the graph last seen for it, its latest run if that is wanted, and its verdicts.
    Load {
        scenario: Arc<Scenario>,
        with_run: bool,
    },
    /// All that the scenario's run is assessed against.
    LoadCurrent(Arc<Scenario>),
    Remember(String, Marks),
    Save(Arc<Run>, Box<ItemReview>, Draft),
    Export {
        subject: Subject,
        format: Format,
        copy: bool,
    },
    Compare(Arc<Run>),
    Insert {
        scenario: Arc<Scenario>,
        graph: Arc<Graph>,
        after: Option<usize>,
        addition: Addition,
    },
    Browse(String),
    /// The host's log, or a block's messages.
    FetchLog(Arc<Graph>, Option<String>),
    Terminal(TerminalJob),
}

/// Each of these stops the one before it.
#[derive(Clone)]
pub enum HostJob {
    Play {
        scenario: Arc<Scenario>,
        pace: Pace,
        options: StartOptions,
        pins: Vec<String>,
    },
    Batch(Vec<Arc<Scenario>>),
    Recycle(Recycle),
}

#[derive(Clone)]
pub enum TerminalJob {
    Edit(Arc<Scenario>, usize),
    Copy(String),
    Suspend,
    Repaint,
}

/// What a report is of.
#[derive(Clone)]
pub enum Subject {
    Run(Arc<Run>),
    Project(Arc<Library>),
}
