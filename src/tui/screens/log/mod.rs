//! The host's log up to the cursor, or the messages that a block received.
//!
//! A run holds its own log. Messages, and the log where there is no run, are asked of the host.

mod entries;
mod view;

use crossterm::event::MouseEvent;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::{LogLine, Ticks};
use crate::record::Run;
use crate::session::LogSource;
use crate::tui::action::{Action, Group, Refusal, grouped, require};
use crate::tui::commands::{general, time};
use crate::tui::dialogs::{Choice, Picker};
use crate::tui::message::{Effect, Reply};
use crate::tui::screen::{Next, Outcome, Screen, Typing};
use crate::tui::shared::Shared;
use crate::tui::widgets::field::TextField;
use crate::tui::widgets::list::moved;
use entries::{Entry, fold, put_trouble_first};

#[derive(Default)]
pub struct LogScreen {
    only_selected_step: bool,
    only_block: Option<String>,
    shows_messages: bool,
    shows_chatter: bool,
    search: TextField,
    /// The search has the keyboard.
    is_searching: bool,
    /// What the host last answered, if it has been asked and has answered.
    fetched: Option<Result<Vec<LogLine>, String>>,
    /// The entries, and what they were folded from. Folding a long log on every draw would be slow.
    entries: Vec<Entry>,
    folded_from: Option<Extent>,
    /// The position of the first entry in view, among those that are listed.
    top: usize,
}

/// Which part of the log is shown.
#[derive(Clone, PartialEq)]
struct Extent {
    run: Option<String>,
    lines_in_run: usize,
    cursor: Option<usize>,
    step: Option<usize>,
}

impl LogScreen {
    pub fn can_open(shared: &Shared) -> Result<(), Refusal> {
        let has_log = shared.host().dialect.capabilities.has_log;
        require(has_log, "this kind of host has no log")
    }

    pub fn open(shared: &mut Shared) -> Outcome {
        let mut screen = Self::default();
        screen.fetch(shared);
        Ok(Next::open(screen))
    }

    fn fetch(&mut self, shared: &mut Shared) {
        self.folded_from = None;
        self.top = 0;
        self.fetched = None;
        if shared.run().is_some() && !self.shows_messages {
            return;
        }

        if shared.setup.is_recorded {
            self.fetched = Some(Err("there is no DevHost to ask".to_owned()));
            return;
        }
        let block = self.only_block.clone().filter(|_| self.shows_messages);
        shared.ask_for(Effect::FetchLog {
            dialect: shared.host().dialect,
            graph: shared.scene().graph(),
            source: block.map_or(LogSource::Host, LogSource::Block),
        });
    }

    fn toggle_step(&mut self, _: &mut Shared) -> Outcome {
        self.only_selected_step = !self.only_selected_step;
        Ok(Next::Stay)
    }

    fn toggle_chatter(&mut self, _: &mut Shared) -> Outcome {
        self.shows_chatter = !self.shows_chatter;
        Ok(Next::Stay)
    }

    fn toggle_messages(&mut self, shared: &mut Shared) -> Outcome {
        if self.shows_messages || self.only_block.is_some() {
            self.shows_messages = !self.shows_messages;
            self.fetch(shared);
            return Ok(Next::Stay);
        }

        // Messages are those of one block. Until one is chosen, there are none to show.
        self.shows_messages = true;
        self.folded_from = None;
        self.fetched = Some(Ok(Vec::new()));
        self.choose_block(shared)
    }

    fn choose_block(&mut self, shared: &mut Shared) -> Outcome {
        let graph = shared.scene().graph();
        let blocks = graph.blocks.iter();
        let mut choices: Vec<Choice> = blocks
            .map(|block| Choice::of_name(&block.name, ""))
            .collect();
        choices.push(Choice::of_none("all blocks"));
        Ok(Next::open(Picker::new("Block", choices)))
    }

    fn start_search(&mut self, _: &mut Shared) -> Outcome {
        self.is_searching = true;
        Ok(Next::Stay)
    }

    fn end_search(&mut self, _: &mut Shared) -> Outcome {
        self.is_searching = false;
        Ok(Next::Stay)
    }

    fn clear_search(&mut self, _: &mut Shared) -> Outcome {
        self.is_searching = false;
        self.search.clear();
        Ok(Next::Stay)
    }

    /// Folds the lines again if other ones are to be shown now.
    fn catch_up(&mut self, shared: &Shared) {
        let open = shared.selected.as_ref();
        let run = shared.run();
        let extent = Extent {
            run: run.map(|run| run.id().to_owned()),
            lines_in_run: run.map_or(0, |run| run.logs.len()),
            cursor: open.and_then(|open| open.cursor),
            step: open
                .map(|open| open.step)
                .filter(|_| self.only_selected_step),
        };
        if self.folded_from.as_ref() == Some(&extent) {
            return;
        }

        let graph = shared.scene().graph();
        self.entries = match (run, &self.fetched) {
            (Some(run), _) if !self.shows_messages => fold(extent.lines_of(run), &graph),
            (run, Some(Ok(lines))) => {
                let run = run.map(|run| &**run);
                fold(
                    lines.iter().filter_map(|line| extent.place(line, run)),
                    &graph,
                )
            }
            _ => Vec::new(),
        };
        put_trouble_first(&mut self.entries);
        self.folded_from = Some(extent);
    }
}

impl Extent {
    /// The run's own lines that lie within this extent, each with its time.
    fn lines_of<'a>(&self, run: &'a Run) -> impl Iterator<Item = (String, &'a LogLine)> {
        let lines = run.logs.iter();
        lines
            .filter(|logged| self.cursor.is_none_or(|cursor| logged.frame <= cursor))
            .filter(|logged| self.step.is_none() || logged.step == self.step)
            .map(|logged| (run.timeline.time(logged.frame).to_string(), &logged.line))
    }

    /// A fetched line with its time, unless it is known to lie outside this extent. Only a stamp
    /// from the virtual clock can be placed in the run.
    fn place<'a>(&self, line: &'a LogLine, run: Option<&Run>) -> Option<(String, &'a LogLine)> {
        let run = run.filter(|run| run.header.host.stepped && run.header.host.clean);
        let stamp = line.timestamp.parse().ok().map(Ticks::from_timestamp);
        let in_run = run
            .zip(stamp)
            .filter(|(run, at)| (Ticks::ZERO..=run.timeline.end()).contains(at));

        let Some((run, at)) = in_run else {
            let time_of_day = line.timestamp.get(11..19).unwrap_or_default();
            return Some((time_of_day.to_owned(), line));
        };
        let is_during = |step| {
            let attempt = run.attempt(step);
            attempt.is_some_and(|attempt| (attempt.started..=attempt.ended).contains(&at))
        };
        let is_before_cursor = self
            .cursor
            .is_none_or(|cursor| at <= run.timeline.time(cursor));
        (is_before_cursor && self.step.is_none_or(is_during)).then(|| (at.to_string(), line))
    }
}

impl Screen for LogScreen {
    fn actions(&self, shared: &Shared) -> Vec<Action<Self>> {
        if self.is_searching {
            let mut actions = grouped(
                Group::Moving,
                [
                    Action::new("Enter Tab", "keep it", "End the search", Self::end_search),
                    Action::new("Esc", "clear", "Clear the search", Self::clear_search),
                ],
            );
            actions.extend(general::while_typing());
            return actions;
        }

        let other = if self.shows_messages {
            "log"
        } else {
            "messages"
        };
        let mut actions = vec![
            Action::new("/", "search", "Search", Self::start_search),
            Action::new(
                "s",
                "this step",
                "Only the selected step, or all",
                Self::toggle_step,
            )
            .when(shared.need_run()),
            Action::new("b", "block", "Only one block, or all", Self::choose_block),
            Action::new(
                "m",
                other,
                "A block's messages, or the log",
                Self::toggle_messages,
            ),
            Action::new(
                "h",
                "host's own",
                "The host's own lines, or not",
                Self::toggle_chatter,
            ),
            Action::new("Enter", "close", "Close the log", |_, _| Ok(Next::Close)).rare(),
        ];
        actions.extend(time::actions(shared));
        actions.extend(general::actions());
        actions
    }

    fn hinted_keys(&self, _: &Shared) -> String {
        let keys = if self.is_searching {
            "Enter Esc"
        } else {
            "/ s b m h [ ] Esc"
        };
        keys.to_owned()
    }

    fn is_typing(&self) -> bool {
        self.is_searching
    }

    fn take_typing(&mut self, typing: Typing, _: &mut Shared) -> Outcome {
        if self.is_searching {
            self.search.edit(typing)?;
            self.top = 0;
        }
        Ok(Next::Stay)
    }

    fn move_by(&mut self, rows: isize, _: &mut Shared) {
        self.top = moved(self.top, rows, self.entries.len());
    }

    fn take_mouse(&mut self, event: MouseEvent, shared: &mut Shared) -> Outcome {
        general::take_wheel(self, event, shared)
    }

    fn take_choice(&mut self, block: Option<String>, shared: &mut Shared) {
        self.shows_messages &= block.is_some();
        self.only_block = block;
        self.fetch(shared);
    }

    fn take_reply(&mut self, reply: &Reply, _: &mut Shared) -> Next {
        if let Reply::LogFetched(lines) = reply {
            self.fetched = Some(lines.clone().map_err(|fault| fault.to_string()));
            self.folded_from = None;
        }
        Next::Stay
    }

    fn draw(&mut self, area: Rect, buffer: &mut Buffer, shared: &Shared) {
        self.draw_all(area, buffer, shared);
    }
}
