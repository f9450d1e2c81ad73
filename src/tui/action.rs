//! The one list of actions. Keys, help, the hint bar and the palette all come from it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::review::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(isize),
    Page(isize),
    Open,
    Back,
    Pane(isize),
    Palette,
    Help,
    Quit,
    Filter,
    RunListed,
    RunFailed,
    Queue,
    Topologies,
    Reset,
    SwitchClock,
    Run,
    StartStepping,
    TakeOver,
    Step,
    Continue,
    Pause,
    Stop,
    Into,
    ToCursor,
    Breakpoint,
    BreakOn,
    Rewind,
    Retry,
    Later,
    Speed(isize),
    RerunOnSave,
    Edit,
    PlayOn,
    Scrub(isize),
    Jump(isize),
    Set,
    Add,
    Explore,
    Diff,
    Logs,
    Problems,
    Verdict,
    Export,
    Copy,
    Unpin,
    LayOver,
    ChartSelected,
    OnlyStep,
    OnlyBlock,
    Messages,
    Answer(Answer),
    Reconfirm,
    Override,
    History,
    Sign,
    Yes,
}

/// Where a binding applies. Several scopes are in force at once, and the first that has a key takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Anywhere,
    Project,
    Running,
    Time,
    Values,
    Looking,
    Tiles,
    Explorer,
    Chart,
    Logs,
    Diff,
    Topologies,
    Verdict,
    Question,
}

impl Scope {
    pub fn title(self) -> &'static str {
        match self {
            Self::Anywhere => "Anywhere",
            Self::Project => "Project and host",
            Self::Running => "Running",
            Self::Time => "Time",
            Self::Values => "Values",
            Self::Looking => "Looking and reviewing",
            Self::Tiles => "On a tile",
            Self::Explorer => "In the explorer",
            Self::Chart => "In a chart",
            Self::Logs => "In the log",
            Self::Diff => "In the diff",
            Self::Topologies => "In the topology view",
            Self::Verdict => "In the verdict view",
            Self::Question => "When asked",
        }
    }
}

pub struct Binding {
    pub scope: Scope,
    /// Separated by spaces. The first is the one that hints show.
    pub keys: &'static str,
    pub action: Action,
    pub hint: &'static str,
    pub about: &'static str,
}

const fn bind(
    scope: Scope,
    keys: &'static str,
    action: Action,
    hint: &'static str,
    about: &'static str,
) -> Binding {
    Binding {
        scope,
        keys,
        action,
        hint,
        about,
    }
}

#[rustfmt::skip]
pub const BINDINGS: &[Binding] = {
    use Scope::*;
    &[
        bind(Running, "r", Action::Run, "run", "Run from the start"),
        bind(Running, "n Space", Action::Step, "step", "Run the next entry, starting a run if there is none"),
        bind(Running, "c", Action::Continue, "continue", "Continue, also past a failure"),
        bind(Running, "p", Action::Pause, "pause", "Pause"),
        bind(Running, "x", Action::Stop, "stop", "Stop"),
        bind(Running, "i", Action::Into, "into", "Step into time: one slice or one hop"),
        bind(Running, "g", Action::ToCursor, "to cursor", "Run to the cursor"),
        bind(Running, "b", Action::Breakpoint, "break", "Set or clear a breakpoint"),
        bind(Running, "B", Action::BreakOn, "break on", "Break on a condition or at a time"),
        bind(Running, "u", Action::Rewind, "back", "Step back, by a replay"),
        bind(Running, ".", Action::Retry, "again", "Run the failed step again"),
        bind(Running, "L", Action::Later, "later?", "Would it pass later? Play on, 120 s at most"),
        bind(Running, "+ =", Action::Speed(1), "faster", "Play faster"),
        bind(Running, "-", Action::Speed(-1), "slower", "Play slower"),
        bind(Running, "N", Action::StartStepping, "restart", "Start over, paused before the first entry"),
        bind(Running, "A", Action::RerunOnSave, "auto", "Rerun when the file is saved: on or off"),
        bind(Running, "!", Action::TakeOver, "take over", "Take over a busy DevHost, and run"),
        bind(Time, "[", Action::Scrub(-1), "earlier", "Scrub one moment back"),
        bind(Time, "]", Action::Scrub(1), "later", "Scrub one moment on"),
        bind(Time, "{", Action::Jump(-1), "far back", "Scrub a tenth of the run back"),
        bind(Time, "}", Action::Jump(1), "far on", "Scrub a tenth of the run on"),
        bind(Time, "t", Action::PlayOn, "play on", "Return to the present and play on for 10 s"),
        bind(Values, "w", Action::Explore, "explore", "Explore and pin members"),
        bind(Values, "s", Action::Set, "set", "Set a member or drive a contract"),
        bind(Values, "a", Action::Add, "add check", "Add the value to the file as a check, or keep a write"),
        bind(Looking, "d", Action::Diff, "diff", "Compare with the judged run, or the last green one"),
        bind(Looking, "l", Action::Logs, "log", "Show the host's log and a block's messages"),
        bind(Looking, "o", Action::Edit, "edit", "Open the file in $EDITOR"),
        bind(Looking, "E", Action::Problems, "about", "Show the description, errors, warnings and notes"),
        bind(Looking, "v", Action::Verdict, "verdict", "Give a verdict"),
        bind(Looking, "e", Action::Export, "export", "Export a report"),
        bind(Looking, "y", Action::Copy, "copy", "Copy the Markdown report, and save it"),
        bind(Project, "/", Action::Filter, "filter", "Filter by id, title, spec, tag, topology or state"),
        bind(Project, "R", Action::RunListed, "run all", "Run all that are listed"),
        bind(Project, "F", Action::RunFailed, "run failed", "Run the listed failures again"),
        bind(Project, "V", Action::Queue, "queue", "Review queue: the next open or stale item"),
        bind(Project, "T", Action::Topologies, "topologies", "Show the topologies, and switch to one"),
        bind(Project, "", Action::Reset, "reset", "Reset the host"),
        bind(Project, "", Action::SwitchClock, "clock", "Change the clock mode: stepped or real"),
        bind(Tiles, "Enter", Action::ChartSelected, "chart", "Open the chart"),
        bind(Tiles, "Delete Backspace", Action::Unpin, "unpin", "Unpin the tile"),
        bind(Explorer, "Enter Space", Action::Open, "pin", "Pin or unpin the member, or open the folder"),
        bind(Explorer, "/", Action::Filter, "search", "Search"),
        bind(Explorer, "c", Action::ChartSelected, "chart", "Open the chart"),
        bind(Chart, "m", Action::LayOver, "overlay", "Lay a second member over it"),
        bind(Logs, "s", Action::OnlyStep, "this step", "Only the selected step, or all"),
        bind(Logs, "b", Action::OnlyBlock, "block", "Only one block, or all"),
        bind(Logs, "m", Action::Messages, "messages", "The block's messages, or the log"),
        bind(Diff, "Enter", Action::Open, "pin", "Pin or unpin the member"),
        bind(Topologies, "Enter", Action::Open, "switch", "Switch the host to this topology"),
        bind(Topologies, "0", Action::Reset, "reset", "Reset the host"),
        bind(Topologies, "m", Action::SwitchClock, "clock", "Change the clock mode"),
        bind(Verdict, "p", Action::Answer(Answer::Pass), "pass", "Pass"),
        bind(Verdict, "f", Action::Answer(Answer::Fail), "fail", "Fail"),
        bind(Verdict, "u", Action::Answer(Answer::Unsure), "unsure", "Unsure"),
        bind(Verdict, "a", Action::Answer(Answer::NotApplicable), "n/a", "Not applicable"),
        bind(Verdict, "c", Action::Reconfirm, "confirm", "Confirm the stale verdict again"),
        bind(Verdict, "o", Action::Override, "override", "Override someone's fail"),
        bind(Verdict, "h", Action::History, "history", "Show every verdict on the item"),
        bind(Verdict, "b", Action::Sign, "name", "Change the name that signs"),
        bind(Verdict, "V", Action::Queue, "next", "Go on to the next item of the queue"),
        bind(Question, "y", Action::Yes, "yes", "Go ahead"),
        bind(Question, "n", Action::Back, "no", "Leave it"),
        bind(Anywhere, "j Down Right", Action::Move(1), "down", "Move down"),
        bind(Anywhere, "k Up Left", Action::Move(-1), "up", "Move up"),
        bind(Anywhere, "PageDown", Action::Page(1), "page down", "Move a page down"),
        bind(Anywhere, "PageUp", Action::Page(-1), "page up", "Move a page up"),
        bind(Anywhere, "Home", Action::Move(isize::MIN), "first", "Move to the first"),
        bind(Anywhere, "End G", Action::Move(isize::MAX), "last", "Move to the last"),
        bind(Anywhere, "Enter", Action::Open, "open", "Open what is selected"),
        bind(Anywhere, "Esc", Action::Back, "back", "Go back"),
        bind(Anywhere, "Tab", Action::Pane(1), "pane", "Next pane"),
        bind(Anywhere, "BackTab", Action::Pane(-1), "pane", "Previous pane"),
        bind(Anywhere, ":", Action::Palette, "palette", "Open the command palette"),
        bind(Anywhere, "?", Action::Help, "help", "Show the help"),
        bind(Anywhere, "q", Action::Quit, "quit", "Quit"),
    ]
};

impl Binding {
    pub fn key(&self) -> &'static str {
        self.keys.split(' ').next().unwrap_or_default()
    }

    pub fn within(scopes: &[Scope]) -> impl Iterator<Item = &'static Self> {
        scopes.iter().flat_map(|scope| {
            BINDINGS
                .iter()
                .filter(move |binding| binding.scope == *scope)
        })
    }

    pub fn of_key(scopes: &[Scope], key: KeyEvent) -> Option<Action> {
        let name = match key.code {
            _ if key.modifiers.contains(KeyModifiers::CONTROL) => return None,
            KeyCode::Char(' ') => "Space".to_owned(),
            KeyCode::Char(c) => c.to_string(),
            other => format!("{other:?}"),
        };
        Self::within(scopes)
            .find(|binding| binding.keys.split(' ').any(|key| key == name))
            .map(|binding| binding.action)
    }
}
