//! Moving, opening and going back.

use super::{Done, step_page};
use crate::target::Recycle;
use crate::tui::action::Action;
use crate::tui::state::{App, Focus, Overlay, Scroll, Stage};

impl App {
    pub(super) fn shift(&mut self, by: isize) {
        let topologies = self.topology_ids().len();
        let pane = match self.overlays.last_mut() {
            None => self.focus,
            Some(Overlay::Verdict(judging)) if judging.stage == Stage::Evidence => Focus::Tiles,
            Some(Overlay::Verdict(judging)) => {
                judging.error = None;
                Focus::Items
            }
            Some(Overlay::Chart { .. }) => Focus::Tiles,
            Some(Overlay::Text { scroll, .. } | Overlay::Question { scroll, .. }) => {
                return scroll.shift(by);
            }
            Some(Overlay::Logs(log)) => return log.scroll.shift(by.saturating_neg()),
            Some(Overlay::Picker(picker)) => return picker.cursor.shift(by, picker.listed().len()),
            Some(Overlay::Prompt(prompt)) => return prompt.cursor.shift(by, prompt.offers.len()),
            Some(Overlay::Editor(editor)) => return editor.cursor.shift(by, editor.fields.len()),
            Some(Overlay::Explorer(explorer)) => {
                return explorer.cursor.shift(by, explorer.listed.len());
            }
            Some(Overlay::Diff(comparison)) => {
                return comparison.cursor.shift(by, comparison.diff.members.len());
            }
            Some(Overlay::Topologies(_, scroll)) if by.unsigned_abs() > 1 => {
                return scroll.shift(by);
            }
            Some(Overlay::Topologies(cursor, scroll)) => {
                *scroll = Scroll::default();
                return cursor.shift(by, topologies);
            }
        };
        let is_judging = !self.overlays.is_empty();
        match (pane, &mut self.deck) {
            (Focus::Library, _) | (_, None) => {
                self.shelf.cursor.shift(by, self.shelf.listed.len());
                self.follow_selection();
            }
            (Focus::Steps, Some(deck)) => deck.step.shift(by, deck.shown().steps.len()),
            (Focus::Items, Some(deck)) if is_judging => deck.item.shift(by, deck.item_count()),
            (Focus::Items, Some(deck)) => deck.item.shift(by, deck.item_count()),
            (Focus::Tiles, Some(deck)) => {
                deck.tile.shift(by, deck.tiles().len());
                if let Some((Overlay::Chart { path, .. }, tile)) =
                    self.overlays.last_mut().zip(deck.selected_tile())
                {
                    *path = tile;
                }
            }
        }
    }

    pub(super) fn open(&mut self) -> Done {
        match (self.overlays.last(), self.focus) {
            (Some(Overlay::Explorer(_)), _) => return self.open_entry(),
            (Some(Overlay::Verdict(_)), _) => return self.save_draft(),
            (Some(Overlay::Topologies(cursor, _)), _) => {
                let id = self
                    .topology_ids()
                    .into_iter()
                    .nth(cursor.at)
                    .ok_or("there is no topology to switch to")?;
                let is_current = self.host.graph.topology.as_ref() == Some(&id);
                return self.recycle(if is_current {
                    Recycle::Reset
                } else {
                    Recycle::Switch(id)
                });
            }
            (Some(Overlay::Diff(comparison)), _) => {
                let path = comparison
                    .diff
                    .members
                    .get(comparison.cursor.at)
                    .ok_or("no member differs")?
                    .path
                    .clone();
                return self.toggle_pin(path);
            }
            // An Enter that is held down, or pressed twice, must not start a pump.
            (
                Some(Overlay::Question {
                    moves_equipment: true,
                    ..
                }),
                _,
            ) => {
                return Err("y writes, and n does not".to_owned());
            }
            (Some(Overlay::Question { .. }), _) => return self.act(Action::Yes),
            (Some(_), _) => drop(self.overlays.pop()),
            (None, Focus::Library) => self.focus = self.deck().map(|_| Focus::Steps)?,
            (None, Focus::Steps)
                if self.deck()?.shown().steps.is_empty() || self.deck()?.scenario.is_broken() =>
            {
                self.show("About", super::about(self, true));
            }
            (None, Focus::Steps) => self.show("Step", step_page(self.deck()?)),
            (None, Focus::Tiles) => return self.chart(),
            (None, Focus::Items) => return self.judge(None),
        }
        Ok(())
    }

    pub(super) fn back(&mut self) {
        match (self.overlays.last_mut(), &mut self.deck) {
            (Some(Overlay::Explorer(explorer)), _) if explorer.is_searching => {
                explorer.is_searching = false;
                explorer.search.reset();
                explorer.relist();
            }
            (Some(_), _) => match self.overlays.pop() {
                Some(Overlay::Verdict(_)) => self.queue = None,
                Some(Overlay::Question { .. }) => self.after_run = None,
                _ => {}
            },
            (None, Some(deck)) if deck.scrub.is_some() && self.focus != Focus::Library => {
                deck.scrub = None
            }
            (None, _) if self.setting.is_recorded => self.focus = Focus::Steps,
            (None, _) if self.focus == Focus::Library => {
                self.shelf.is_filtering = false;
                self.shelf.filter.reset();
                self.relist();
            }
            (None, _) => {
                self.focus = Focus::Library;
                self.survey();
            }
        }
    }

    pub(super) fn next_pane(&mut self, by: isize) {
        let has_answer = self.draft().is_some_and(|draft| draft.answer.is_some());
        match (self.overlays.last_mut(), &self.deck) {
            (Some(Overlay::Verdict(judging)), _) => {
                judging.stage = match judging.stage {
                    Stage::Evidence if has_answer => Stage::Note,
                    Stage::Evidence => Stage::Answer,
                    _ => Stage::Evidence,
                };
            }
            (None, Some(deck)) => {
                let panes = [
                    (Focus::Steps, true),
                    (Focus::Tiles, !deck.tiles().is_empty()),
                    (Focus::Items, deck.item_count() > 0),
                    (
                        Focus::Library,
                        self.is_wide() || self.focus == Focus::Library,
                    ),
                ];
                let panes: Vec<Focus> = panes
                    .into_iter()
                    .filter(|(_, is_there)| *is_there)
                    .map(|(pane, _)| pane)
                    .collect();
                let at = panes
                    .iter()
                    .position(|pane| *pane == self.focus)
                    .unwrap_or_default() as isize;
                self.focus = panes[(at + by).rem_euclid(panes.len() as isize) as usize];
            }
            _ => {}
        }
    }
}
