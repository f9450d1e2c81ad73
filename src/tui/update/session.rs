//! News from the job that has the host.

use std::sync::Arc;

use crate::engine::{Command, Phase};
use crate::record::{Ending, Event, Run, Status, StorageFault};
use crate::report::last_words;
use crate::session::Update;
use crate::tui::message::Effect;
use crate::tui::state::{App, Deck, Job};
use crate::tui::theme::Tone;
use crate::workspace::Standing;

impl App {
    pub(super) fn session_news(&mut self, update: Update) {
        match update {
            Update::Opened(run) => self.opened(*run),
            Update::Event(event) => self.happened(event),
            Update::Phase(phase) => self.phase_changed(phase),
            Update::NotStored(fault) => self.not_stored(fault),
            Update::Notice(words) => self.say(Tone::Info, words),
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

    fn opened(&mut self, run: Run) {
        if run.scenario.capabilities().lists_members && run.graph.len() > 0 {
            let host = &mut self.host;
            *host = crate::tui::state::Live {
                graph: Arc::clone(&run.graph),
                ..<_>::default()
            };
            (host.stepped, host.demo) = (run.header.host.stepped, run.header.host.demo);
        }
        // A PLC run reads only what its steps ask for, so its tiles start from the latest poll.
        if !run.scenario.capabilities().pushes_changes && !self.gateway.is_lost() {
            self.send(Command::Observed(self.gateway.readings()));
        }
        self.set_phase(Phase::Running);
        if let Some(deck) = self.playing_mut() {
            (deck.run, deck.is_own_run, deck.is_on_record, deck.scrub) =
                (Some(Arc::new(run)), true, true, None);
            deck.refresh();
        }
    }

    fn not_stored(&mut self, fault: StorageFault) {
        self.say(Tone::Warn, fault.to_string());
        if let Some(run) = self.playing_mut().and_then(|deck| deck.run.as_mut()) {
            Arc::make_mut(run).storage_fault = Some(fault);
        }
    }

    fn happened(&mut self, event: Event) {
        let note = if let Event::Note(note) = &event {
            Some(note.clone())
        } else {
            None
        };
        let has_finished = matches!(event, Event::Finished(_));
        let Some(deck) = self.playing_mut() else {
            return;
        };
        match &event {
            Event::Started { step, .. } => deck.step.at = *step,
            Event::Changes { .. } => deck.is_on_record = true,
            _ => {}
        }
        if let Some(run) = &mut deck.run {
            Arc::make_mut(run).apply(event);
        }
        if let Some(note) = note {
            self.say(Tone::Warn, note);
        } else if has_finished {
            self.finished();
        }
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
        self.ask_for(Effect::LoadCurrent(Arc::clone(&run.scenario)));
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

    /// A run that is replaced gets no more news, so its ending is put in here.
    pub(super) fn abandon_run(&mut self) {
        if self
            .playing()
            .and_then(|deck| deck.run.as_ref())
            .is_some_and(|run| run.status() == Status::Running)
        {
            self.happened(Event::Finished(Ending::stopped("it was stopped")));
        }
        self.parked = None;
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
