//! Turns a message into a new state, and into effects for someone else to perform. Nothing here waits or does I/O.

mod breaks;
mod hosts;
mod inspect;
mod keys;
mod library;
mod navigate;
mod pages;
mod questions;
mod review;
mod running;
mod session;
mod typing;
mod values;

use super::action::Action;
use super::message::{Effect, FileTask, Message, TerminalJob};
use super::state::{App, Choice, Cursor, Deed, Overlay, Picker, Scroll, Toned, Typed};
use super::theme::Tone;
use crate::engine::Pace;
use crate::workspace::Library;

pub use pages::{about, step_page};

/// An action either happens or says why it cannot.
type Done = Result<(), String>;

fn in_words<T>(result: Result<T, impl ToString>) -> Result<T, String> {
    result.map_err(|error| error.to_string())
}

impl App {
    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Key(key, read_at) => self.key_pressed(key, read_at),
            Message::Paste(text) => self.hold(Typed::Paste(text)),
            Message::Resize(width, height) => self.size = (width, height),
            Message::Interrupted => self.quit = Some(true),
            Message::Notice(tone, words) => self.say(tone, words),
            Message::Reviewer(name) => self.reviewer = name,
            Message::Library(library) => {
                self.renew_findings(&library);
                self.library_changed(library);
            }
            Message::LibraryStatus(survey) => self.surveyed(survey),
            Message::Loaded {
                id,
                marks,
                run,
                graph,
            } => self.loaded(&id, marks, run, graph),
            Message::Current(id, current) => self.current_read(&id, current),
            Message::Live(dialect, update) => self.live_news(dialect, update),
            Message::Job(ticket, news) => self.job_news(ticket, news),
            Message::VerdictSaved(saved) => self.verdict_saved(in_words(saved)),
            Message::Compared(compared) => self.compared(in_words(compared)),
            Message::Inserted(inserted) => self.inserted(in_words(inserted)),
            Message::Browsed { folder, entries } => self.browsed(folder, in_words(entries)),
            Message::LogFetched(lines) => self.log_fetched(in_words(lines)),
            Message::Copyable { path, text } => {
                self.say(
                    Tone::Good,
                    format!(
                        "sent to the clipboard; the same text is in {}",
                        path.display()
                    ),
                );
                self.ask_for(Effect::Terminal(TerminalJob::Copy(text)));
            }
        }
        self.take_keys();
        std::mem::take(&mut self.effects)
    }

    fn act(&mut self, action: Action) -> Done {
        match action {
            Action::Move(by) => self.shift(by),
            Action::Page(by) => self.shift(by * (self.size.1 as isize / 2).max(1)),
            Action::Open => return self.open(),
            Action::Back => self.back(),
            Action::Pane(by) => self.next_pane(by),
            Action::Palette => self.palette(),
            Action::Help => self.show("Keys", pages::help(&self.scopes())),
            Action::Quit => self.quit = Some(false),
            Action::Filter => return self.start_filter(),
            Action::RunListed | Action::RunFailed => {
                return self.run_listed(action == Action::RunFailed);
            }
            Action::Queue => return self.next_in_queue(),
            Action::Topologies => return self.open_topologies(),
            Action::Reset | Action::SwitchClock => return self.recycle_by(action),
            Action::Run | Action::TakeOver => {
                return self.start(Pace::Free, action == Action::TakeOver);
            }
            Action::StartStepping => return self.start(Pace::Paused, false),
            Action::Step => return self.go(Pace::Step),
            Action::Continue => return self.go(Pace::Free),
            Action::Into => return self.go(Pace::Beat),
            Action::ToCursor => return self.go(Pace::To(self.deck()?.step.at)),
            Action::Pause => return self.pause(),
            Action::Stop => return self.stop(),
            Action::Breakpoint => return self.toggle_breakpoint(),
            Action::BreakOn => return self.open_conditions(),
            Action::Rewind => return self.rewind(),
            Action::Retry => return self.retry(),
            Action::Later => return self.later(),
            Action::PlayOn => return self.play_on(),
            Action::Speed(by) => self.change_speed(by),
            Action::RerunOnSave => return self.toggle_rerun(),
            Action::Edit => return self.edit(),
            Action::Scrub(by) => return self.scrub(by, false),
            Action::Jump(by) => return self.scrub(by, true),
            Action::Set => return self.set(),
            Action::Add => return self.add(),
            Action::Explore => return self.explore(),
            Action::Diff => self.ask_for(FileTask::Compare(self.some_run()?)),
            Action::Logs => self.open_log(),
            Action::Problems => self.show("About", about(self, true)),
            Action::Verdict => return self.judge(None),
            Action::Export => return self.export(),
            Action::Copy => return self.copy(),
            Action::Unpin => return self.unpin(),
            Action::LayOver => return self.choose_second(),
            Action::ChartSelected => return self.chart(),
            Action::OnlyStep | Action::OnlyBlock | Action::Messages => self.filter_log(action),
            Action::Answer(answer) => self.answer(answer),
            Action::Reconfirm => return self.reconfirm(),
            Action::Override => return self.choose_override(),
            Action::History => return self.history(),
            Action::Sign => self.ask_name(),
            Action::Yes => return self.agree(),
        }
        Ok(())
    }

    fn perform(&mut self, deed: Deed) -> Done {
        match deed {
            Deed::Act(action) => return self.act(action),
            Deed::RunThen(action) => {
                self.after_run = Some((self.ticket + 1, action));
                return self.start(Pace::Free, false);
            }
            Deed::Effect(effect) => self.ask_for(*effect),
            Deed::Host(job) => self.begin(job),
            Deed::Edit(path) => return self.open_editor(&path),
            Deed::LayOver(path) => self.lay_over(path),
            Deed::OnlyBlock(block) => self.only_block(block),
            Deed::Override(name) => self.toggle_override(name),
        }
        Ok(())
    }

    fn ask_for(&mut self, effect: impl Into<Effect>) {
        let effect = effect.into();
        if let (Effect::File(FileTask::Insert { after, .. }), Some(deck)) =
            (&effect, &mut self.deck)
        {
            deck.insertions.push(*after);
        }
        self.effects.push(effect);
    }

    fn say(&mut self, tone: Tone, words: impl Into<String>) {
        self.notice = Some((tone, words.into()));
    }

    fn settle(&mut self, done: Done) {
        if let Err(why) = done {
            self.say(Tone::Warn, why);
        }
    }

    fn show(&mut self, title: &str, lines: Vec<Toned>) {
        self.overlays.push(Overlay::Text {
            title: title.to_owned(),
            lines,
            scroll: Scroll::default(),
        });
    }

    /// A file that has not changed still gains or loses an error when another takes or gives up its id.
    fn renew_findings(&mut self, library: &Library) {
        for deck in self.deck.iter_mut().chain(&mut self.parked) {
            if let Some(now) = library.scenario(&deck.scenario.id)
                && now.source.hash == deck.scenario.source.hash
            {
                deck.scenario = std::sync::Arc::clone(now);
            }
        }
    }

    fn pick(&mut self, title: &'static str, choices: Vec<Choice>) {
        self.overlays.push(Overlay::Picker(Picker {
            title,
            input: "".into(),
            choices,
            cursor: Cursor::default(),
        }));
    }

    fn deck(&self) -> Result<&super::state::Deck, &'static str> {
        self.deck.as_ref().ok_or("no scenario is selected")
    }

    fn deck_mut(&mut self) -> Result<&mut super::state::Deck, &'static str> {
        self.deck.as_mut().ok_or("no scenario is selected")
    }

    fn some_run(&self) -> Result<std::sync::Arc<crate::record::Run>, &'static str> {
        self.run()
            .cloned()
            .ok_or("there is no run yet. r runs the scenario, and n steps through it")
    }
}
