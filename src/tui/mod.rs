//! The player. `update` is pure and returns effects, `effects` performs them, and `view` draws the `state`.

mod action;
mod effects;
mod input;
mod library_status;
mod message;
mod screen;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod update;
mod view;

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

pub use theme::Theme;

use crate::record::Run;
use crate::scenario::Dialect;
use crate::session::{Hosts, Signal, interruption};
use crate::workspace::Workspace;
use effects::{Effects, Leaving};
use message::{FileTask, Message, TerminalJob};
use screen::Screen;
use state::{App, Deck, Focus, Setting};
use terminal::Terminal;
use theme::Tone;

/// With nothing else to do, the loop wakes this seldom, for the ages in the library.
const IDLE: Duration = Duration::from_secs(300);
/// A flood of messages is taken in for this long before the screen gets its turn.
const INTAKE: Duration = Duration::from_millis(4);
/// After a signal the process ends within this long, even if it is stuck writing to a dead link.
const LAST_CALL: Duration = Duration::from_millis(900);

pub enum Opening {
    Library,
    Scenario(String),
    Run(Box<Run>),
}

pub struct Launch {
    pub workspace: Arc<Workspace>,
    pub hosts: Hosts,
    pub opening: Opening,
    pub theme: Theme,
    pub ascii: bool,
    pub by: Option<String>,
}

/// What is left to say once the terminal has been given back.
pub struct Farewell {
    pub words: Vec<String>,
    pub interrupted: bool,
}

pub fn play(launch: Launch) -> io::Result<Farewell> {
    let workspace = Arc::clone(&launch.workspace);
    let mut player = Player::new(launch, io::stdout())?;
    let terminal = Terminal::open(player.sender.clone())?;
    player.heed_signals(terminal.is_lent());
    player.take(terminal::resized());
    while player.app.quit.is_none() {
        let Ok(jobs) = player.turn(IDLE) else {
            player.app.quit = Some(true);
            break;
        };
        for job in jobs {
            let done = match job {
                TerminalJob::Copy(text) => terminal::copy(text),
                TerminalJob::Edit(scenario, line) => {
                    player.effects.pause_live();
                    terminal.edit(&workspace.project.file(&scenario), line)
                }
                TerminalJob::Suspend => terminal.suspend(),
                TerminalJob::Repaint => Ok(()),
            };
            player.take(terminal::resized());
            done.err()
                .into_iter()
                .for_each(|error| player.take(Message::Notice(Tone::Bad, error.to_string())));
        }
    }
    let farewell = player.leave();
    drop(terminal);
    Ok(farewell)
}

/// The loop, apart from the real terminal, so that tests can drive it.
struct Player<W> {
    app: App,
    effects: Effects,
    screen: Screen<W>,
    theme: Theme,
    ascii: bool,
    sender: Sender<Message>,
    messages: Receiver<Message>,
    jobs: Vec<TerminalJob>,
    is_dirty: bool,
}

impl<W: Write> Player<W> {
    fn new(
        Launch {
            workspace,
            hosts,
            opening,
            theme,
            ascii,
            by,
        }: Launch,
        out: W,
    ) -> io::Result<Self> {
        let (sender, messages) = channel();
        let setting = Setting {
            host: hosts.first(Dialect::DALE).name(),
            gateway: hosts.first(Dialect::PLC).name(),
            has_gateway: hosts.first(Dialect::PLC).is_configured(),
            is_demo: hosts.is_in_this_process,
            emptiness: workspace.project.why_empty(),
            is_recorded: matches!(opening, Opening::Run(_)),
        };
        let mut app = App {
            setting,
            ..App::default()
        };
        let effects = Effects::new(&workspace, hosts, by, &sender)?;
        match opening {
            Opening::Library => effects.follow_files(),
            Opening::Scenario(id) => {
                (app.shelf.wanted, app.focus) = (Some(id), Focus::Steps);
                effects.follow_files();
            }
            Opening::Run(run) => {
                app.effects.push(
                    FileTask::Load {
                        scenario: Arc::clone(&run.scenario),
                        with_run: false,
                    }
                    .into(),
                );
                let deck = Deck::new(Arc::clone(&run.scenario));
                (app.deck, app.focus) = (
                    Some(Deck {
                        run: Some(Arc::from(run)),
                        is_own_run: true,
                        ..deck
                    }),
                    Focus::Steps,
                );
            }
        }
        Ok(Self {
            app,
            effects,
            screen: Screen::new(out),
            theme,
            ascii,
            sender,
            messages,
            jobs: Vec::new(),
            is_dirty: true,
        })
    }

    fn heed_signals(&self, is_lent: impl Fn() -> bool + Send + 'static) {
        let (_inside, sender) = (self.effects.runtime().enter(), self.sender.clone());
        let mut signalled = Box::pin(interruption());
        tokio::spawn(async move {
            // Ctrl-C in an editor that has our terminal is the editor's business.
            while signalled.await == Signal::Interrupt && is_lent() {
                signalled = Box::pin(interruption());
            }
            let _ = sender.send(Message::Interrupted);
            std::thread::spawn(|| {
                std::thread::sleep(LAST_CALL);
                let _ = crossterm::terminal::disable_raw_mode();
                std::process::exit(130);
            });
        });
    }

    fn take(&mut self, message: Message) {
        match message {
            Message::Key(..) | Message::Paste(_) => self.screen.key_pressed(),
            Message::Resize(..) => {
                self.screen.key_pressed();
                self.screen.forget();
            }
            _ => {}
        }
        let effects = self.app.update(message);
        for effect in effects {
            self.jobs.extend(self.effects.perform(effect));
        }
        self.effects.show_live(&self.app.interests());
        self.is_dirty = true;
    }

    /// Draws if that is due, then sleeps until something arrives and takes it in. Gives what needs the terminal.
    fn turn(&mut self, patience: Duration) -> io::Result<Vec<TerminalJob>> {
        let is_filling = self.app.deck.as_ref().is_some_and(|deck| !deck.is_loaded);
        let ready_at = self.screen.ready_at(is_filling);
        if self.is_dirty && ready_at <= Instant::now() {
            self.app.catch_up();
            self.screen
                .show(view::draw(&self.app, &self.theme, self.ascii))?;
            self.app.screen_was_drawn(self.screen.drawn_at());
            self.is_dirty = false;
        }
        let wait = if self.is_dirty {
            ready_at.saturating_duration_since(Instant::now())
        } else {
            patience
        };
        let (mut next, began) = (self.messages.recv_timeout(wait).ok(), Instant::now());
        self.is_dirty = true;
        while let Some(message) = next {
            self.take(message);
            next = (began.elapsed() < INTAKE && self.jobs.is_empty())
                .then(|| self.messages.try_recv().ok())
                .flatten();
        }
        Ok(std::mem::take(&mut self.jobs))
    }

    fn leave(self) -> Farewell {
        let interrupted = self.app.quit == Some(true);
        let unsaved = self
            .app
            .drafts
            .iter()
            .filter(|(_, draft)| !draft.note.value().is_empty());
        let unsaved = unsaved.map(|((id, item), draft)| {
            format!("an unsaved note on {id}, '{item}': {}", draft.note.value())
        });
        let leaving = if interrupted {
            Leaving::Interrupted
        } else {
            Leaving::Closed
        };
        let last_words = self.effects.finish(leaving);
        let lost = self
            .messages
            .try_iter()
            .filter_map(|message| match message {
                Message::Notice(Tone::Bad, why) => Some(why),
                Message::VerdictSaved(Err(why)) => Some(why.to_string()),
                _ => None,
            });
        Farewell {
            words: lost.chain(unsaved).chain(last_words).collect(),
            interrupted,
        }
    }
}
