//! Verdicts, the review queue and exports.

use std::path::PathBuf;

use clap::ValueEnum;

use super::Done;
use crate::report::Format;
use crate::review::{Answer, Current, Draft, ItemReview, ItemState, Verdict};
use crate::text::count;
use crate::tui::message::{Effect, FileTask, Subject};
use crate::tui::state::{
    Answering, App, Choice, Cursor, Deed, Focus, Judging, Overlay, Prompt, Purpose, Stage,
};
use crate::tui::theme::Tone;

impl App {
    /// The item that the verdict view is on.
    pub fn item(&self) -> Option<&ItemReview> {
        let deck = self.deck.as_ref()?;
        deck.review(deck.item.at)
    }

    fn draft_key(&self) -> Option<(String, String)> {
        Some((
            self.deck.as_ref()?.scenario.id.clone(),
            self.item()?.item.text.clone(),
        ))
    }

    pub fn draft(&self) -> Option<&Answering> {
        self.drafts.get(&self.draft_key()?)
    }

    pub(super) fn draft_mut(&mut self) -> Option<&mut Answering> {
        Some(self.drafts.entry(self.draft_key()?).or_default())
    }

    fn set_stage(&mut self, stage: Stage, error: Option<String>) {
        if let Some(Overlay::Verdict(judging)) = self.overlays.last_mut() {
            *judging = Judging { stage, error };
        }
    }

    pub(super) fn judge(&mut self, item: Option<usize>) -> Done {
        if let Some(Overlay::Verdict(_)) = self.overlays.last() {
            self.set_stage(Stage::Answer, None);
            return Ok(());
        }
        self.deck_mut()?.refresh();
        if self.deck()?.item_count() == 0 {
            return Err("this scenario has no judge items, and nothing is in doubt".to_owned());
        }
        self.some_run()?;
        let is_pointed_at = self.focus == Focus::Items;
        let deck = self.deck_mut()?;
        deck.shown_run()
            .ok_or("the file has changed since its last run. Run it again, and judge that")?;
        let first = |wanted: &[ItemState]| {
            let mut reviews = deck.shown_assessment()?.reviews();
            reviews.position(|item| wanted.contains(&item.state()))
        };
        let open =
            first(&[ItemState::Open, ItemState::Stale]).or_else(|| first(&[ItemState::Rejected]));
        deck.item.at = item
            .or(open.filter(|_| !is_pointed_at))
            .unwrap_or(deck.item.at);
        let scenario = deck.scenario.clone();
        self.item().ok_or("that item is gone")?;
        self.ask_for(FileTask::LoadCurrent(scenario));
        self.overlays.push(Overlay::Verdict(Judging {
            stage: Stage::Answer,
            error: None,
        }));
        Ok(())
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        self.draft_mut()
            .into_iter()
            .for_each(|draft| draft.answer = Some(answer));
        self.set_stage(Stage::Note, None);
    }

    pub(super) fn save_draft(&mut self) -> Done {
        let draft = self.draft().cloned().unwrap_or_default();
        let answer = draft.answer.ok_or("choose an answer first: p, f, u or a")?;
        self.save(answer, draft.note.value().to_owned(), draft.overrides, &[])
    }

    pub(super) fn reconfirm(&mut self) -> Done {
        let stale = self
            .item()
            .and_then(ItemReview::decisive)
            .filter(|weighed| !weighed.stands());
        let Verdict {
            answer,
            note,
            by,
            evidence,
            ..
        } = stale
            .ok_or("this item has no stale verdict")?
            .verdict
            .clone();
        // Someone else's words must not go out under this reviewer's name.
        let note = if by == self.reviewer {
            note
        } else {
            format!(
                "confirms the verdict of {by}{}{note}",
                if note.is_empty() { "" } else { ": " }
            )
        };
        self.save(
            answer,
            note,
            Vec::new(),
            &evidence
                .members
                .into_iter()
                .map(|member| member.path)
                .collect::<Vec<_>>(),
        )
    }

    fn save(
        &mut self,
        answer: Answer,
        note: String,
        overrides: Vec<String>,
        also: &[String],
    ) -> Done {
        let (run, deck, item) = (
            self.some_run()?,
            self.deck()?,
            self.item().ok_or("that item is gone")?,
        );
        let pinned = deck
            .marks
            .pins
            .iter()
            .chain(also)
            .filter_map(|path| run.graph.find(path).ok())
            .collect();
        let moment = run.timeline.time(deck.scrub.unwrap_or(run.timeline.last()));
        let draft = Draft {
            answer,
            note,
            by: self.reviewer.clone(),
            moment,
            overrides,
            pinned,
        };
        self.ask_for(FileTask::SaveVerdict(run, Box::new(item.clone()), draft));
        self.set_stage(Stage::Saving, None);
        Ok(())
    }

    pub(super) fn verdict_saved(&mut self, saved: Result<PathBuf, String>) {
        let is_saving = |overlay: &Overlay| {
            matches!(
                overlay,
                Overlay::Verdict(Judging {
                    stage: Stage::Saving,
                    ..
                })
            )
        };
        let view = self.overlays.iter().position(is_saving);
        match saved {
            Ok(path) => {
                self.draft_key().and_then(|key| self.drafts.remove(&key));
                view.map(|at| self.overlays.remove(at));
                self.say(Tone::Good, format!("verdict saved in {}", path.display()));
                if self.queue.is_some() {
                    let next = self.next_in_queue();
                    self.settle(next);
                }
            }
            Err(why) => {
                self.overlays.truncate(view.map_or(usize::MAX, |at| at + 1));
                // What was typed on the assumption that it would be saved must not land in the note.
                self.typed_ahead.clear();
                let has_answer = self.draft().is_some_and(|draft| draft.answer.is_some());
                self.set_stage(
                    if has_answer {
                        Stage::Note
                    } else {
                        Stage::Answer
                    },
                    Some(format!("not saved: {why}")),
                );
            }
        }
    }

    pub(super) fn current_read(&mut self, id: &str, current: Current) {
        let Some(deck) = self.deck_of(id) else { return };
        let unreadable = &current.verdicts.own.unreadable;
        let is_news = *unreadable != deck.current.verdicts.own.unreadable;
        let news = unreadable
            .first()
            .filter(|_| is_news)
            .map(ToString::to_string);

        deck.current = current;
        deck.is_loaded = true;
        deck.refresh();

        let wanted = deck.wanted_item.take();
        self.note_standing(id);
        self.notice = news.map(|words| (Tone::Warn, words)).or(self.notice.take());
        if wanted.is_some() {
            let opened = self.judge(wanted);
            self.settle(opened);
        }
    }

    pub(super) fn choose_override(&mut self) -> Done {
        let names = self
            .item()
            .into_iter()
            .flat_map(ItemReview::blockers)
            .map(|weighed| &weighed.verdict);
        let choice = |verdict: &Verdict| {
            Choice::new(
                &verdict.by,
                &verdict.note,
                Deed::Override(verdict.by.clone()),
            )
        };
        let choices: Vec<Choice> = names
            .filter(|verdict| verdict.by != self.reviewer)
            .map(choice)
            .collect();
        choices
            .first()
            .ok_or("nobody else has a fail on this item")?;
        self.pick("Override whose fail?", choices);
        Ok(())
    }

    pub(super) fn toggle_override(&mut self, name: String) {
        if let Some(draft) = self.draft_mut()
            && draft
                .overrides
                .extract_if(.., |other| *other == name)
                .count()
                == 0
        {
            draft.overrides.push(name);
        }
    }

    pub(super) fn history(&mut self) -> Done {
        self.show(
            "History",
            super::pages::history(self.item().ok_or("that item is gone")?),
        );
        Ok(())
    }

    pub(super) fn ask_name(&mut self) {
        let input = self.reviewer.clone().into();
        self.overlays.push(Overlay::Prompt(Prompt {
            purpose: Purpose::Name,
            input,
            offers: Vec::new(),
            cursor: Cursor::default(),
            error: None,
        }));
    }

    pub(super) fn next_in_queue(&mut self) -> Done {
        self.needs_host()?;
        let (mut open, mut unrun) = (Vec::new(), 0);
        for scenario in self.shelf.scenarios() {
            let Some(standing) = self.shelf.standing(scenario).filter(|s| {
                s.summary.status.is_definite() && s.summary.file_hash == scenario.source.hash
            }) else {
                unrun += usize::from(!scenario.judge.is_empty());
                continue;
            };
            let waiting = standing
                .items
                .iter()
                .enumerate()
                .filter(|(_, state)| matches!(state, ItemState::Open | ItemState::Stale));
            open.extend(waiting.map(|(item, _)| (scenario.id.clone(), item)));
        }
        self.overlays.clear();
        let Some((id, item)) = self.queue.get_or_insert(open.into()).pop_front() else {
            self.queue = None;
            let unrun = (unrun > 0).then(|| {
                format!(
                    ". {} with judge items must be run first",
                    count(unrun, "scenario")
                )
            });
            self.say(
                Tone::Good,
                format!(
                    "the review queue is at its end{}",
                    unrun.unwrap_or_default()
                ),
            );
            return Ok(());
        };
        self.shelf.wanted = Some(id.clone());
        self.shelf.relist(Some(&id));
        self.follow_selection();
        self.focus = Focus::Steps;
        match self.deck_mut()? {
            deck if deck.is_loaded => return self.judge(Some(item)),
            deck => deck.wanted_item = Some(item),
        }
        Ok(())
    }

    pub(super) fn export(&mut self) -> Done {
        let run = self
            .run()
            .map(|run| ("this run", Subject::Run(run.clone())));
        let project = self
            .shelf
            .library
            .clone()
            .map(|library| ("the project", Subject::Project(library)));
        let mut choices = Vec::new();
        for (name, subject) in run.into_iter().chain(project) {
            let effect = |format| FileTask::Export {
                subject: subject.clone(),
                format,
                copy: false,
            };
            let choice = |&format: &Format| {
                Choice::new(
                    format!("{} of {name}", format.title()),
                    format.extension(),
                    Effect::File(effect(format)),
                )
            };
            choices.extend(Format::value_variants().iter().map(choice));
        }
        self.pick("Export to results/", choices);
        Ok(())
    }

    pub(super) fn copy(&mut self) -> Done {
        self.ask_for(FileTask::Export {
            subject: Subject::Run(self.some_run()?),
            format: Format::Md,
            copy: true,
        });
        Ok(())
    }
}
