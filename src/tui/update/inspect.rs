//! Scrubbing, the explorer, charts, the log and the diff.

use std::sync::Arc;

use super::Done;
use crate::analysis::Diff;
use crate::model::LogLine;
use crate::scenario::Dialect;
use crate::session::LogSource;
use crate::target::TagEntry;
use crate::tui::action::Action;
use crate::tui::message::Effect;
use crate::tui::state::{
    App, Choice, Comparison, Cursor, Deed, Explorer, Focus, LogView, Overlay, Stage,
};
use crate::tui::theme::Tone;
use crate::workspace::Baseline;

impl App {
    pub(super) fn scrub(&mut self, by: isize, is_far: bool) -> Done {
        let (run, is_on_record) = (self.some_run()?, self.scene().run.is_some());
        let (timeline, deck) = (&run.timeline, self.deck_mut()?);
        timeline
            .frames()
            .first()
            .ok_or("this run recorded no values")?;
        let stride = if is_far {
            (timeline.last() / 10).max(1) as isize
        } else {
            1
        };
        let to = deck
            .scrub
            .unwrap_or(timeline.last())
            .saturating_add_signed(by * stride);
        deck.scrub = match deck.scrub {
            // From live values, the first move goes to the end of the record.
            None if !is_on_record => (by < 0).then_some(timeline.last()),
            _ => (to < timeline.last()).then_some(to),
        };
        if deck.shown_run().is_some() {
            deck.step.at = deck
                .scrub
                .and_then(|frame| timeline.frames()[frame].step)
                .unwrap_or(deck.step.at);
        }
        self.focus = if self.focus == Focus::Library {
            Focus::Steps
        } else {
            self.focus
        };
        Ok(())
    }

    pub(super) fn explore(&mut self) -> Done {
        if let Some(Overlay::Explorer(_)) = self.overlays.last() {
            self.overlays.pop();
            return Ok(());
        }
        let (scenario, graph) = (self.deck()?.shown(), self.scene().graph);
        let browses = !scenario.capabilities().lists_members && !self.setting.is_recorded;
        if graph.len() == 0 && !browses {
            return Err(
                "the members of this topology are not known yet. Run the scenario once".to_owned(),
            );
        }
        self.overlays
            .push(Overlay::Explorer(Explorer::new(scenario, graph)));
        self.effects.extend(browses.then(|| Effect::Browse {
            dialect: Dialect::PLC,
            folder: String::new(),
        }));
        Ok(())
    }

    pub(super) fn open_entry(&mut self) -> Done {
        let Some(Overlay::Explorer(explorer)) = self.overlays.last_mut() else {
            return Ok(());
        };
        let entry = explorer.selected().cloned().ok_or("nothing matches")?;
        if !entry.is_folder {
            return self.toggle_pin(entry.path);
        }
        if !explorer.open.remove(&entry.path) {
            explorer.open.insert(entry.path.clone());
            self.effects
                .extend(
                    (!explorer.folders.contains_key(&entry.path)).then_some(Effect::Browse {
                        dialect: Dialect::PLC,
                        folder: entry.path,
                    }),
                );
        }
        explorer.relist();
        Ok(())
    }

    pub(super) fn browsed(&mut self, root: String, tags: Result<Vec<TagEntry>, String>) {
        match (tags, self.overlays.last_mut()) {
            (Ok(tags), Some(Overlay::Explorer(explorer))) => {
                explorer.folders.insert(root, tags);
                explorer.relist();
            }
            (Ok(_), _) => {}
            (Err(why), _) => self.say(Tone::Warn, why),
        }
    }

    pub(super) fn toggle_pin(&mut self, path: String) -> Done {
        let deck = self.deck_mut()?;
        let words = match deck.marks.pins.iter().position(|pin| *pin == path) {
            Some(at) => format!("unpinned {}", deck.marks.pins.remove(at)),
            None if deck.tiles().contains(&path) => {
                return Err(format!("{path} is watched by the file, so it has a tile"));
            }
            None => {
                deck.marks.pins.push(path.clone());
                deck.tile.at = deck.tiles().len() - 1;
                format!("pinned {path}")
            }
        };
        self.say(Tone::Info, words);
        self.marks_changed()
    }

    pub(super) fn unpin(&mut self) -> Done {
        self.toggle_pin(self.deck()?.selected_tile().ok_or("there is no tile")?)
    }

    /// The member that the user has pointed at, if they have.
    pub(super) fn selected_path(&self) -> Option<String> {
        match self.overlays.last() {
            Some(Overlay::Explorer(explorer)) => explorer
                .selected()
                .filter(|entry| !entry.is_folder)
                .map(|entry| entry.path.clone()),
            Some(Overlay::Chart { path, .. }) => Some(path.clone()),
            Some(Overlay::Verdict(judging)) if judging.stage == Stage::Evidence => {
                self.deck.as_ref()?.selected_tile()
            }
            _ => self
                .deck
                .as_ref()?
                .selected_tile()
                .filter(|_| self.focus == Focus::Tiles),
        }
    }

    pub(super) fn chart(&mut self) -> Done {
        let path = self.selected_path().ok_or("no member is selected")?;
        self.overlays.push(Overlay::Chart { path, second: None });
        Ok(())
    }

    pub(super) fn choose_second(&mut self) -> Done {
        let (deck, charted) = (self.deck()?, self.selected_path());
        let tiles = deck.tiles();
        let others = Explorer::offers(deck.shown(), self.scene().graph)
            .into_iter()
            .map(|entry| entry.path);
        let paths = tiles
            .iter()
            .cloned()
            .chain(others.filter(|path| !tiles.contains(path)))
            .filter(|path| Some(path) != charted.as_ref());
        let choices = paths.map(|path| Choice::new(&path, "", Deed::LayOver(Some(path.clone()))));
        self.pick(
            "Lay over it",
            choices
                .chain([Choice::new("none", "", Deed::LayOver(None))])
                .collect(),
        );
        Ok(())
    }

    pub(super) fn lay_over(&mut self, path: Option<String>) {
        if let Some(Overlay::Chart { second, .. }) = self.overlays.last_mut() {
            *second = path;
        }
    }

    pub(super) fn open_log(&mut self) {
        self.overlays.push(Overlay::Logs(LogView::default()));
        self.fetch_log();
    }

    pub(super) fn filter_log(&mut self, action: Action) {
        let Some(Overlay::Logs(log)) = self.overlays.last_mut() else {
            return;
        };
        log.only_step ^= action == Action::OnlyStep;
        log.shows_messages ^= action == Action::Messages;
        if action == Action::OnlyBlock || (log.shows_messages && log.block.is_none()) {
            let blocks = self.scene().graph.blocks.iter().map(|block| {
                Choice::new(&block.name, "", Deed::OnlyBlock(Some(block.name.clone())))
            });
            self.pick(
                "Block",
                blocks
                    .chain([Choice::new("all blocks", "", Deed::OnlyBlock(None))])
                    .collect(),
            );
        } else {
            self.fetch_log();
        }
    }

    pub(super) fn only_block(&mut self, block: Option<String>) {
        if let Some(Overlay::Logs(log)) = self.overlays.last_mut() {
            log.shows_messages &= block.is_some();
            log.block = block;
        }
        self.fetch_log();
    }

    /// A run has its own log. Messages, and the log outside a run, are asked of the host.
    fn fetch_log(&mut self) {
        let (graph, has_run) = (Arc::clone(self.scene().graph), self.run().is_some());
        let is_reachable = !self.setting.is_recorded
            && self
                .deck
                .as_ref()
                .is_none_or(|deck| deck.scenario.capabilities().has_log);
        if let Some(Overlay::Logs(log)) = self.overlays.last_mut() {
            log.fetched = (!is_reachable).then(|| Err("there is no DevHost to ask".to_owned()));
            let block = log.block.clone().filter(|_| log.shows_messages);
            let fetch = Effect::FetchLog {
                dialect: Dialect::DALE,
                source: block.map_or(LogSource::Host, LogSource::Block),
                graph,
            };
            self.effects
                .extend((is_reachable && (log.shows_messages || !has_run)).then_some(fetch));
        }
    }

    pub(super) fn log_fetched(&mut self, lines: Result<Vec<LogLine>, String>) {
        if let Some(Overlay::Logs(log)) = self.overlays.last_mut() {
            log.fetched = Some(lines);
        }
    }

    pub(super) fn compared(&mut self, compared: Result<(Box<Baseline>, Diff), String>) {
        let (baseline, diff) = match compared {
            Ok(compared) => compared,
            Err(why) => return self.say(Tone::Warn, why),
        };

        // The user may have moved on while the runs were being compared.
        let id = &baseline.run.scenario.id;
        let is_still_wanted = self.run().is_some_and(|run| run.scenario.id == *id);
        if is_still_wanted && !self.is_typing() {
            self.overlays.push(Overlay::Diff(Comparison {
                is_judged: baseline.is_judged,
                baseline: Arc::new(baseline.run),
                diff,
                cursor: Cursor::default(),
            }));
        }
    }
}
