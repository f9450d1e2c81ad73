//! Writing a value by hand, and keeping one in the file.

use std::sync::Arc;

use super::Done;
use crate::author::Addition;
use crate::engine::Command;
use crate::model::compare::same;
use crate::record::Run;
use crate::scenario::Scenario;
use crate::tui::message::{Effect, FileTask};
use crate::tui::state::{App, Choice, Deed, Editor, Explorer, Overlay};
use crate::tui::theme::Tone;

impl App {
    pub(super) fn set(&mut self) -> Done {
        self.needs_host()?;
        self.phase()
            .flatten()
            .ok_or("a value is set inside a run, so that it is on record. N starts one, paused")?;
        let run = self.some_run()?;
        let is_writable = |path: &String| {
            run.graph
                .find(path)
                .is_ok_and(|address| run.graph[address.member].is_writable())
        };
        match self.selected_path().filter(is_writable) {
            Some(path) => self.open_editor(&path),
            None => {
                let is_whole = |path: &String| {
                    run.graph
                        .find(path)
                        .is_ok_and(|address| address.fields.is_empty())
                };
                let entries = Explorer::offers(&run.scenario, &run.graph)
                    .into_iter()
                    .filter(|e| is_writable(&e.path) && is_whole(&e.path));
                self.pick(
                    "Set",
                    entries
                        .map(|entry| {
                            Choice::new(&entry.path, entry.aside, Deed::Edit(entry.path.clone()))
                        })
                        .collect(),
                );
                Ok(())
            }
        }
    }

    pub(super) fn open_editor(&mut self, path: &str) -> Done {
        let run = self.some_run()?;
        let member = run
            .graph
            .find(path)
            .map_err(|mistake| mistake.to_string())?
            .member;
        let now = run
            .timeline
            .value(&member.into(), run.timeline.last())
            .unwrap_or_default();
        self.overlays.push(Overlay::Editor(Editor::new(
            Arc::clone(&run.graph),
            member,
            &now,
        )));
        Ok(())
    }

    pub(super) fn submit_value(&mut self) -> Done {
        let Some(Overlay::Editor(editor)) = self.overlays.last_mut() else {
            return Ok(());
        };
        let Some(value) = editor.submit() else {
            return Ok(());
        };
        let path = editor.graph[editor.member].path.clone();
        self.overlays.pop();
        self.phase()
            .ok_or("the run lost the host meanwhile, so nothing was written")?;
        self.deck_mut()?.scrub = None;
        let words = (Tone::Text, format!("  {path} = {value}"));
        let write = Effect::Send(Command::Write(path, value.into()));
        if self.deck()?.scenario.capabilities().moves_equipment {
            self.confirm_writes(vec![words], write.into())
        } else {
            self.ask_for(write)
        }
        Ok(())
    }

    pub(super) fn add(&mut self) -> Done {
        self.needs_host()?;
        let (deck, run) = (self.deck()?, self.some_run()?);
        if deck.scenario.capabilities().moves_equipment {
            return Err("checks cannot be added to a PLC scenario from here".to_owned());
        }
        let keep = |write: &crate::record::Write| {
            let addition = Addition {
                address: write.member.into(),
                value: write.value.clone(),
                is_write: true,
            };
            let label = format!("keep {} = {}", run.graph[write.member].path, write.value);
            Choice::new(
                label,
                "as a set",
                self.insertion(&run, write.after, addition),
            )
        };
        let writes: Vec<Choice> = run
            .writes
            .iter()
            .rev()
            .filter(|w| w.by_hand && w.accepted == Some(true))
            .map(keep)
            .collect();
        let selected = self.selected_path();
        let paths = selected
            .clone()
            .map_or_else(|| deck.tiles(), |path| vec![path]);
        let (checks, refusals): (Vec<_>, Vec<_>) = paths
            .iter()
            .map(|path| self.check_of(&run, path))
            .partition(Result::is_ok);
        let mut choices: Vec<Choice> = checks.into_iter().flatten().collect();
        match (
            selected,
            writes.is_empty(),
            refusals.into_iter().find_map(Result::err),
        ) {
            (_, true, refusal) if choices.is_empty() => {
                return Err(refusal.unwrap_or_else(|| "pin a member first, with w".to_owned()));
            }
            (Some(_), true, _) => return self.perform(choices.remove(0).deed),
            _ => self.pick(
                "Add to the file",
                choices.into_iter().chain(writes).collect(),
            ),
        }
        Ok(())
    }

    /// A check runs when a step has ended, so only a value that stood then can become one.
    fn check_of(&self, run: &Arc<Run>, path: &str) -> Result<Choice, String> {
        let address = run
            .graph
            .find(path)
            .map_err(|mistake| mistake.to_string())?;
        let frame = self.deck()?.scrub.unwrap_or(run.timeline.last());
        let scrubbed = self
            .deck()?
            .scrub
            .and_then(|frame| run.timeline.frames()[frame].step);
        let after = scrubbed.or(run.last_begun());
        let end = after.map_or(Some(0), |step| {
            run.attempt(step)
                .filter(|a| a.outcome.is_some())
                .map(|attempt| attempt.last_frame)
        });
        let value = run
            .timeline
            .value(&address, frame)
            .ok_or(format!("{path} has no value"))?;
        let is_kept_write = !self.deck()?.insertions.is_empty() && run.is_changed_by_hand();
        let stood = end
            .and_then(|end| run.timeline.value(&address, end))
            .is_some_and(|then| same(&then, &value));
        let follows_kept_write = is_kept_write
            && end.is_some_and(|end| run.timeline.time(end) == run.timeline.time(frame));
        if !stood && !follows_kept_write {
            return Err(format!(
                "{path} did not have this value at the end of a step. Step or scrub to one"
            ));
        }
        let label = format!(
            "expect {path} = {}",
            run.graph.reader(&address).show(&value)
        );
        Ok(Choice::new(
            label,
            "as a check",
            self.insertion(
                run,
                after,
                Addition {
                    address,
                    value,
                    is_write: false,
                },
            ),
        ))
    }

    /// Each step that we have inserted moves the later ones along.
    fn insertion(&self, run: &Run, after: Option<usize>, addition: Addition) -> Effect {
        let earlier = self.deck.iter().flat_map(|deck| &deck.insertions);
        let after = earlier.fold(after, |after, made| {
            if *made <= after {
                Some(after.map_or(0, |at| at + 1))
            } else {
                after
            }
        });
        let scenario = self
            .deck
            .as_ref()
            .and_then(|deck| deck.edited.as_ref())
            .unwrap_or(&run.scenario);
        FileTask::Insert {
            scenario: Arc::clone(scenario),
            graph: Arc::clone(&run.graph),
            after,
            addition,
        }
        .into()
    }

    pub(super) fn inserted(&mut self, inserted: Result<Arc<Scenario>, String>) {
        match inserted {
            Ok(scenario) => {
                self.say(
                    Tone::Good,
                    format!(
                        "added to {}. It counts from the next run",
                        scenario.source.name
                    ),
                );
                self.deck_of(&scenario.id.clone())
                    .into_iter()
                    .for_each(|deck| deck.edited = Some(Arc::clone(&scenario)));
            }
            Err(why) => {
                self.deck
                    .iter_mut()
                    .for_each(|deck| _ = deck.insertions.pop());
                self.say(Tone::Warn, why);
            }
        }
    }
}
