//! News from the job that has the host.

use std::sync::Arc;

use crate::engine::Phase;
use crate::record::Run;
use crate::report::last_words;
use crate::session::Update;
use crate::tui::message::{FileTask, JobNews, Ticket};
use crate::tui::state::{App, Deck, Job};
use crate::tui::theme::Tone;
use crate::workspace::Standing;

/// The step that began last, as part of the result or after it.
fn latest_step(run: &Run) -> Option<usize> {
    let afterwards = run
        .afterwards
        .iter()
        .max_by_key(|(_, attempt)| attempt.first_frame);
    run.current_step()
        .or(afterwards.map(|(step, _)| *step))
        .or(run.last_begun())
}

impl App {
    pub(super) fn job_news(&mut self, ticket: Ticket, news: JobNews) {
        match news {
            JobNews::Run(Update::Finished(run)) if ticket != self.ticket => {
                self.replaced_run_finished(run)
            }
            _ if ticket != self.ticket => {}
            JobNews::Run(update) => self.session_news(update),
            JobNews::ScenarioBegan(id) => self.batch_began(id),
            JobNews::ScenarioRun { id, update } => self.batch_run_news(&id, update),
            JobNews::ScenarioEnded {
                id,
                standing,
                last_words,
            } => self.batch_ended(id, standing, last_words),
            JobNews::Closed => self.job_closed(),
        }
    }

    /// Takes the snapshot that the session has offered since the last frame.
    pub fn catch_up(&mut self) {
        if let Some(run) = self.newer_run.take().and_then(|offer| offer.take()) {
            self.run_changed(run);
        }
    }

    fn session_news(&mut self, update: Update) {
        match update {
            Update::Preparing => {}
            Update::Opened(run) => self.opened(run),
            Update::Changed(offer) => self.newer_run = Some(offer),
            Update::Snapshot(run) => self.run_changed(run),
            Update::Finished(run) => {
                self.run_changed(run);
                self.finished();
            }
            Update::Phase(phase) => self.phase_changed(phase),
            Update::Note(note) => self.say(Tone::Warn, note),
            Update::NotStored(fault) => self.say(Tone::Warn, fault.to_string()),
            Update::Notice(notice) => self.say(Tone::Info, notice.to_string()),
        }
    }

    /// The open scenario shows the end of its run in a suite at once, ahead of the stored run.
    fn batch_run_news(&mut self, id: &str, update: Update) {
        if let (Update::Finished(run), Some(deck)) = (update, self.deck_of(id))
            && run.path.is_some()
        {
            deck.run = Some(run);
            deck.scrub = None;
            deck.refresh();
        }
    }

    fn playing_mut(&mut self) -> Option<&mut Deck> {
        let id = self.playing()?.scenario.id.clone();
        self.deck_of(&id)
    }

    fn set_phase(&mut self, new: Phase) {
        if let Some(Job::Play { phase, .. }) = &mut self.job {
            *phase = Some(new);
        }
    }

    fn opened(&mut self, run: Arc<Run>) {
        self.set_phase(Phase::Running);
        if let Some(deck) = self.playing_mut() {
            (deck.run, deck.is_own_run, deck.is_on_record, deck.scrub) =
                (Some(run), true, true, None);
            deck.refresh();
        }
    }

    fn run_changed(&mut self, run: Arc<Run>) {
        let Some(deck) = self.playing_mut() else {
            return;
        };
        let Some(old) = deck.run.as_ref().filter(|old| old.id() == run.id()) else {
            return;
        };

        if let Some(step) = latest_step(&run).filter(|step| Some(*step) != latest_step(old)) {
            deck.step.at = step;
        }
        deck.is_on_record |= run.timeline.frames().len() > old.timeline.frames().len();
        deck.run = Some(run);
    }

    fn finished(&mut self) {
        let Some(deck) = self.playing_mut() else {
            return;
        };
        deck.point_at_failure();
        deck.refresh();
        let Some(run) = deck.run.clone() else { return };
        let id = run.scenario.id.clone();
        self.note_standing(&id);
        self.ask_for(FileTask::LoadCurrent(Arc::clone(&run.scenario)));
        if let Some(words) = last_words(&run) {
            self.show_last_words(&words);
        }
    }

    fn show_last_words(&mut self, words: &str) {
        self.show(
            "What was written",
            words
                .lines()
                .map(|line| (Tone::Warn, line.to_owned()))
                .collect(),
        );
    }

    /// Brings a scenario's row in the library up to date with its deck.
    pub(super) fn note_standing(&mut self, id: &str) {
        let Some(report) = self.deck_of(id).and_then(|deck| deck.report()) else {
            return;
        };
        // A run that was turned away from a busy host is not stored, and is not the latest.
        if report.run.path.is_none() && report.run.storage_fault.is_none() {
            return;
        }

        // A run that did not finish says nothing of the verdicts, so their states stay as they were.
        let standings = &mut self.shelf.survey.standings;
        let mut standing = Standing::of(&report);
        if !standing.summary.status.is_definite()
            && let Some(earlier) = standings.remove(id)
        {
            standing.items = earlier.items;
        }
        standings.insert(id.to_owned(), standing);
    }

    fn phase_changed(&mut self, phase: Phase) {
        // A step back is under way, and this is the old run's last word.
        if matches!(self.job, Some(Job::Play { phase: None, .. })) {
            return;
        }
        if let Phase::Paused {
            reason: Some(reason),
            ..
        } = &phase
        {
            self.say(Tone::Accent, format!("paused: {reason}"));
        }
        if let Some(deck) = self.playing_mut().filter(|_| phase != Phase::Running) {
            if let Phase::Paused { step, .. } = phase {
                deck.step.at = step;
            }
            deck.refresh();
            let id = deck.scenario.id.clone();
            self.note_standing(&id);
        }
        let has_ended = matches!(phase, Phase::Ended { .. });
        self.set_phase(phase);
        if let Some((_, action)) = self
            .after_run
            .take_if(|(ticket, _)| has_ended && *ticket == self.ticket)
        {
            let done = if self.phase().is_some() {
                self.act(action)
            } else {
                Ok(())
            };
            self.settle(done);
        }
    }

    /// A run that another job has stopped still has its ending to show.
    fn replaced_run_finished(&mut self, run: Arc<Run>) {
        let id = run.scenario.id.clone();
        if let Some(words) = last_words(&run) {
            self.show_last_words(&words);
        }

        if let Some(deck) = self.deck_of(&id)
            && deck
                .run
                .as_ref()
                .is_some_and(|shown| shown.id() == run.id())
        {
            deck.run = Some(run);
            deck.refresh();
            self.note_standing(&id);
        } else {
            self.survey();
        }
    }

    pub(super) fn job_closed(&mut self) {
        if let Some(Job::Batch {
            total,
            mut tally,
            last_words,
            ..
        }) = self.job.take()
        {
            tally.count_unrun(total - tally.total);
            let (tone, next) = if tally.succeeded == total {
                (Tone::Good, "")
            } else {
                (Tone::Warn, ". F runs the failures again")
            };
            let earlier = self
                .notice
                .take()
                .filter(|(tone, _)| *tone == Tone::Warn)
                .map(|(_, words)| format!(" ({words})"));
            self.say(
                tone,
                format!("{}{next}{}", tally.words(), earlier.unwrap_or_default()),
            );
            if !last_words.is_empty() {
                self.show_last_words(&last_words);
            }
        }
        self.parked = None;
        self.deck.iter_mut().for_each(Deck::refresh);
        self.survey();
    }
}
