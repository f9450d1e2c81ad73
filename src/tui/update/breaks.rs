//! Breakpoints, and breaks on a condition.

use std::sync::Arc;

use super::Done;
use crate::engine::{Command, Condition};
use crate::text::matches;
use crate::tui::message::FileTask;
use crate::tui::state::{App, Cursor, Explorer, Overlay, Prompt, Purpose};
use crate::tui::theme::Tone;

impl App {
    pub(super) fn toggle_breakpoint(&mut self) -> Done {
        let deck = self.deck_mut()?;
        let scenario = Arc::clone(deck.shown());
        scenario
            .steps
            .get(deck.step.at)
            .ok_or("there is no step to break on")?;
        deck.marks.toggle_breakpoint(&scenario, deck.step.at);
        self.marks_changed()
    }

    pub(super) fn marks_changed(&mut self) -> Done {
        let deck = self.deck_mut()?;
        deck.refresh();
        let (remember, breaks) = (
            FileTask::SaveMarks(deck.scenario.id.clone(), deck.marks.clone()),
            deck.marks.breaks(deck.shown()),
        );
        self.ask_for(remember);
        if self.phase().is_some() {
            self.send(Command::Breaks(breaks));
        }
        Ok(())
    }

    pub(super) fn open_conditions(&mut self) -> Done {
        let offers = self.deck()?.marks.conditions.clone();
        let prompt = Prompt {
            purpose: Purpose::Condition,
            input: "".into(),
            offers,
            cursor: Cursor::default(),
            error: None,
        };
        self.overlays.push(Overlay::Prompt(prompt));
        Ok(())
    }

    pub(super) fn offer_completions(&mut self) {
        let (Some(Overlay::Prompt(prompt)), Some(deck)) = (self.overlays.last(), &self.deck) else {
            return;
        };
        let offers = match prompt.input.value() {
            _ if prompt.purpose != Purpose::Condition => Vec::new(),
            "" => deck.marks.conditions.clone(),
            typed if typed.contains(['<', '>', '=', '!']) || typed.ends_with(' ') => Vec::new(),
            typed => {
                let paths = Explorer::offers(deck.shown(), self.scene().graph)
                    .into_iter()
                    .map(|entry| entry.path);
                paths
                    .filter(|path| matches(typed, path))
                    .take(200)
                    .collect()
            }
        };
        if let Some(Overlay::Prompt(prompt)) = self.overlays.last_mut() {
            (prompt.offers, prompt.cursor, prompt.error) = (offers, Cursor::default(), None);
        }
    }

    pub(super) fn complete(&mut self) {
        if let Some(Overlay::Prompt(prompt)) = self.overlays.last_mut()
            && let Some(offer) = prompt.offers.get(prompt.cursor.at)
        {
            prompt.input = format!("{offer} ").into();
            self.offer_completions();
        }
    }

    pub(super) fn submit_condition(&mut self) -> Done {
        let graph = Arc::clone(self.scene().graph);
        let (Some(Overlay::Prompt(prompt)), Some(deck)) =
            (self.overlays.last_mut(), &mut self.deck)
        else {
            return Ok(());
        };
        let (text, conditions) = (
            prompt.input.value().trim().to_owned(),
            &mut deck.marks.conditions,
        );
        let words = match Condition::parse(&text, &graph) {
            _ if text.is_empty() => prompt.offers.get(prompt.cursor.at).map(|chosen| {
                conditions.retain(|condition| condition != chosen);
                format!("no longer breaking on {chosen}")
            }),
            Ok(_) => {
                conditions.extend((!conditions.contains(&text)).then(|| text.clone()));
                Some(format!("breaking on {text}"))
            }
            Err(_) if !prompt.offers.is_empty() => {
                self.complete();
                return Ok(());
            }
            Err(mistake) => {
                let unknown = (graph.len() == 0)
                    .then(|| "the members are not known yet. N starts a run, paused".to_owned());
                prompt.error = Some(unknown.unwrap_or_else(|| mistake.to_string()));
                return Ok(());
            }
        };
        self.overlays.pop();
        self.notice = words.map(|words| (Tone::Info, words));
        self.marks_changed()
    }
}
