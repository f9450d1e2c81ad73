//! Following the files, selecting a scenario, and running all that are listed.

use std::sync::Arc;

use super::Done;
use crate::engine::Pace;
use crate::model::Graph;
use crate::record::{Run, Status};
use crate::text::count;
use crate::tui::library_status::LibraryStatus;
use crate::tui::message::{Effect, FileTask, HostJob, TerminalJob};
use crate::tui::state::{App, Deck, Deed, Focus, Job, Overlay};
use crate::tui::theme::Tone;
use crate::workspace::Library;
use crate::workspace::{Marks, Standing};

impl App {
    pub(super) fn library_changed(&mut self, library: Library) {
        let mut was_saved = false;
        for deck in self.deck.iter_mut().chain(&mut self.parked) {
            let found = library.scenario(&deck.scenario.id);
            deck.is_deleted = found.is_none();
            if let Some(now) = found.filter(|now| now.source.hash != deck.scenario.source.hash) {
                let is_own_edit = deck
                    .edited
                    .as_ref()
                    .is_some_and(|edited| edited.source.hash == now.source.hash);
                was_saved |= !is_own_edit
                    && self
                        .shelf
                        .selected()
                        .is_some_and(|selected| selected.id == now.id);
                deck.scenario = Arc::clone(now);
                deck.refresh();
            }
            // An edit of the scenario or of its topology bears on the run's assessment.
            if deck.is_loaded {
                let scenario = Arc::clone(&deck.scenario);
                self.effects.push(FileTask::LoadCurrent(scenario).into());
            }
        }
        self.shelf.library = Some(Arc::new(library));
        self.relist();
        self.survey();
        let is_runnable = self.deck.as_ref().is_some_and(|deck| {
            !deck.scenario.capabilities().moves_equipment && !deck.scenario.is_broken()
        });
        if was_saved && self.reruns_on_save && is_runnable && !self.is_mid_run() {
            let started = self.start(Pace::Free, false);
            self.settle(started);
        }
    }

    pub(super) fn survey(&mut self) {
        self.effects.extend(
            self.shelf
                .library
                .clone()
                .map(FileTask::ReadStatus)
                .map(Effect::File),
        );
    }

    pub(super) fn surveyed(&mut self, survey: LibraryStatus) {
        if let Some(deck) = &mut self.deck {
            deck.graph = deck
                .scenario
                .topology()
                .and_then(|topology| survey.graphs.get(topology))
                .cloned();
            deck.refresh();
        }
        self.shelf.survey = survey;
        self.relist();
    }

    pub(super) fn relist(&mut self) {
        let open = self
            .deck
            .as_ref()
            .filter(|_| self.focus != Focus::Library || !self.overlays.is_empty());
        self.shelf
            .relist(open.map(|deck| deck.scenario.id.as_str()));
        // An open scenario stays open, also while its file is away.
        if !open.is_some_and(|deck| deck.is_deleted) {
            self.follow_selection();
        }
    }

    /// Makes the deck that of the selected scenario.
    pub(super) fn follow_selection(&mut self) {
        let selected = self.shelf.selected().cloned();
        let id = selected.as_ref().map(|scenario| &scenario.id);
        if id == self.deck.as_ref().map(|deck| &deck.scenario.id) {
            return;
        }
        let has_host = self.phase().is_some();
        let left = std::mem::replace(
            &mut self.deck,
            self.parked.take_if(|deck| Some(&deck.scenario.id) == id),
        );
        if has_host {
            self.parked = left;
        }
        if let (None, Some(scenario)) = (&self.deck, selected) {
            self.ask_for(FileTask::Load {
                scenario: Arc::clone(&scenario),
                with_run: true,
            });
            self.deck = Some(Deck::new(scenario));
        }
        if self.deck.is_none() {
            self.focus = Focus::Library;
        }
    }

    pub(super) fn deck_of(&mut self, id: &str) -> Option<&mut Deck> {
        self.deck
            .iter_mut()
            .chain(&mut self.parked)
            .find(|deck| deck.scenario.id == id)
    }

    pub(super) fn loaded(
        &mut self,
        id: &str,
        marks: Marks,
        run: Option<Arc<Run>>,
        graph: Option<Arc<Graph>>,
    ) {
        if let Some(deck) = self.deck_of(id).filter(|deck| !deck.is_loaded) {
            (deck.marks, deck.graph, deck.run) = (marks, graph, run.or(deck.run.take()));
            deck.refresh();
            deck.point_at_failure();
        }
    }

    pub(super) fn start_filter(&mut self) -> Done {
        match self.overlays.last_mut() {
            Some(Overlay::Explorer(explorer)) => explorer.is_searching = true,
            _ => {
                self.needs_host()?;
                (self.focus, self.shelf.is_filtering) = (Focus::Library, true);
                self.shelf.filter.reset();
                self.relist();
            }
        }
        Ok(())
    }

    pub(super) fn edit(&mut self) -> Done {
        self.needs_host()?;
        let deck = self.deck()?;
        if deck.is_deleted {
            return Err("the file is gone".to_owned());
        }
        let (file, shown) = (&deck.scenario, deck.shown());
        let error = self
            .shelf
            .findings(file)
            .errors()
            .first()
            .map(|error| file.source.line(error.span.start));
        let step = shown
            .steps
            .get(deck.step.at)
            .map(|step| shown.source.line(step.span.start));
        self.ask_for(Effect::Terminal(TerminalJob::Edit(
            Arc::clone(file),
            error.or(step).unwrap_or(1),
        )));
        Ok(())
    }

    pub(super) fn toggle_rerun(&mut self) -> Done {
        self.needs_host()?;
        if self.deck()?.scenario.capabilities().moves_equipment {
            return Err(
                "a PLC scenario moves real equipment, so saving it never runs it".to_owned(),
            );
        }
        self.reruns_on_save = !self.reruns_on_save;
        self.say(
            Tone::Info,
            format!(
                "rerun on save is {}",
                if self.reruns_on_save { "on" } else { "off" }
            ),
        );
        Ok(())
    }

    pub(super) fn run_listed(&mut self, only_failed: bool) -> Done {
        self.needs_host()?;
        let has_failed = |scenario: &Arc<_>| {
            self.shelf
                .standing(scenario)
                .is_some_and(|s| s.summary.status != Status::Succeeded)
        };
        let mut scenarios: Vec<_> = self
            .shelf
            .listed
            .iter()
            .filter(|s| !only_failed || has_failed(s))
            .cloned()
            .collect();
        let left_out = scenarios
            .extract_if(.., |scenario| {
                scenario.capabilities().moves_equipment && !self.setting.has_gateway
            })
            .count();
        let left_out = (left_out > 0).then(|| {
            format!(
                "{} left out, since no gateway is set",
                count(left_out, "PLC scenario")
            )
        });
        if scenarios.is_empty() {
            return Err(left_out.unwrap_or_else(|| {
                format!(
                    "no {}scenario is listed",
                    if only_failed { "failed " } else { "" }
                )
            }));
        }
        self.notice = left_out.map(|words| (Tone::Warn, words));
        let writes: Vec<_> = scenarios
            .iter()
            .filter(|scenario| scenario.capabilities().moves_equipment)
            .flat_map(|s| super::pages::writes(s))
            .collect();
        let job = HostJob::Suite(scenarios);
        if writes.is_empty() {
            self.begin(job)
        } else {
            self.confirm_writes(writes, Deed::Host(job))
        }
        Ok(())
    }

    pub(super) fn batch_began(&mut self, id: String) {
        if let Some(Job::Batch { current, .. }) = &mut self.job {
            *current = id;
        }
    }

    pub(super) fn batch_ended(&mut self, id: String, standing: Standing, words: Option<String>) {
        if let Some(Job::Batch {
            tally, last_words, ..
        }) = &mut self.job
        {
            tally.count(standing.summary.status, standing.summary.was_stopped);
            last_words.extend(words);
        }
        if let Some(deck) = self.deck_of(&id) {
            (
                deck.is_loaded,
                deck.is_own_run,
                deck.is_on_record,
                deck.scrub,
            ) = (false, false, false, None);
            let scenario = Arc::clone(&deck.scenario);
            self.ask_for(FileTask::Load {
                scenario,
                with_run: true,
            });
        }
        self.shelf.survey.standings.insert(id, standing);
    }
}
