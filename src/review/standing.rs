//! Weighs verdicts against one run.

use super::{Answer, Verdict};
use crate::record::{Run, Status};
use crate::scenario::JudgeItem;

/// How alike two texts must be for one to count as a rewording of the other.
const REWORDED: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ItemState {
    Rejected,
    Stale,
    Open,
    Accepted,
}

impl ItemState {
    pub fn word(self) -> &'static str {
        match self {
            Self::Rejected => "rejected",
            Self::Stale => "stale",
            Self::Open => "not judged",
            Self::Accepted => "accepted",
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Rejected => "☒",
            Self::Stale => "◐",
            Self::Open => "☐",
            Self::Accepted => "☑",
        }
    }
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Headline {
    Failed,
    Incomplete,
    Rejected,
    NeedsReview,
    Verified,
}

impl Headline {
    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Incomplete => "incomplete",
            Self::Rejected => "rejected",
            Self::NeedsReview => "needs review",
            Self::Verified => "verified",
        }
    }
}

/// One reviewer's newest verdict on an item.
#[derive(Clone, Debug)]
pub struct Weighed {
    pub verdict: Verdict,
    /// What has changed since. Empty if it stands.
    pub changes: Vec<String>,
    pub overridden_by: Option<String>,
}

impl Weighed {
    pub fn stands(&self) -> bool {
        self.changes.is_empty()
    }

    /// The signature, its standing, and the note.
    pub fn sentence(&self) -> String {
        let Verdict { note, moment, .. } = &self.verdict;
        let stale = if self.stands() { "" } else { ", stale" };
        let lifted = self
            .overridden_by
            .as_ref()
            .map(|name| format!(", overridden by {name}"))
            .unwrap_or_default();
        let note = if note.is_empty() {
            String::new()
        } else {
            format!(": {note}")
        };
        format!(
            "{} at {moment}{stale}{lifted}{note}",
            self.verdict.signature()
        )
    }
}

#[derive(Clone, Debug)]
pub struct ItemReview {
    pub item: JudgeItem,
    pub(super) occurrence: usize,
    pub counted: Vec<Weighed>,
    /// Every verdict on the item, newest first.
    pub history: Vec<Verdict>,
}

impl ItemReview {
    /// The fails that nobody has replaced or overridden. A stale one blocks too.
    pub fn blockers(&self) -> impl Iterator<Item = &Weighed> {
        self.counted.iter().filter(|weighed| {
            weighed.verdict.answer == Answer::Fail && weighed.overridden_by.is_none()
        })
    }

    /// The verdict that settles the item's state.
    pub fn decisive(&self) -> Option<&Weighed> {
        let accepting = || {
            self.counted
                .iter()
                .filter(|weighed| weighed.verdict.answer.accepts())
        };
        let accepted = || {
            accepting()
                .find(|weighed| weighed.stands())
                .or(accepting().next())
        };
        self.blockers()
            .next()
            .or_else(accepted)
            .or(self.counted.iter().find(|w| w.overridden_by.is_none()))
    }

    pub fn state(&self) -> ItemState {
        match self
            .decisive()
            .map(|weighed| (weighed.verdict.answer, weighed.stands()))
        {
            Some((Answer::Fail, _)) => ItemState::Rejected,
            Some((Answer::Unsure, _)) | None => ItemState::Open,
            Some((_, true)) => ItemState::Accepted,
            Some((_, false)) => ItemState::Stale,
        }
    }

    fn weigh(&mut self, run: &Run) {
        for (position, verdict) in self.history.iter().enumerate() {
            if self
                .counted
                .iter()
                .any(|weighed| weighed.verdict.by == verdict.by)
            {
                continue;
            }
            let mut changes = if verdict.run == run.id() {
                Vec::from_iter(verdict.evidence.progress(run))
            } else {
                verdict.evidence.differences(run)
            };
            if verdict.item != self.item.text {
                changes.insert(0, format!("the item read: {}", verdict.item));
            }
            let lifts = |later: &&Verdict| {
                verdict.answer == Answer::Fail && later.overrides.contains(&verdict.by)
            };
            let overridden_by = self.history[..position]
                .iter()
                .find(lifts)
                .map(|later| later.by.clone());
            self.counted.push(Weighed {
                verdict: verdict.clone(),
                changes,
                overridden_by,
            });
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Review {
    pub items: Vec<ItemReview>,
    /// A sentence for each verdict file that could not be read.
    pub skipped: Vec<String>,
}

impl Review {
    /// `verdicts` are newest first.
    pub fn of(run: &Run, verdicts: Vec<Verdict>, skipped: Vec<String>) -> Self {
        let mut items: Vec<ItemReview> = Vec::new();
        for item in &run.scenario.judge {
            let occurrence = items
                .iter()
                .filter(|earlier| earlier.item.text == item.text)
                .count();
            items.push(ItemReview {
                item: item.clone(),
                occurrence,
                counted: Vec::new(),
                history: Vec::new(),
            });
        }
        for verdict in verdicts
            .into_iter()
            .filter(|verdict| verdict.demo == run.header.host.demo)
        {
            let exact = items
                .iter()
                .position(|r| r.item.text == verdict.item && r.occurrence == verdict.occurrence);
            if let Some(position) = exact.or_else(|| reworded(&items, &verdict.item)) {
                items[position].history.push(verdict);
            }
        }
        items.iter_mut().for_each(|item| item.weigh(run));
        Self { items, skipped }
    }

    /// The state of the worst item, if there are any.
    pub fn state(&self) -> Option<ItemState> {
        self.items.iter().map(ItemReview::state).min()
    }

    pub fn headline(&self, run: &Run) -> Headline {
        match (run.status(), self.state()) {
            (Status::Failed | Status::TopologyMismatch, _) => Headline::Failed,
            (Status::Running | Status::Canceled, _) => Headline::Incomplete,
            (_, Some(ItemState::Rejected)) => Headline::Rejected,
            (_, None | Some(ItemState::Accepted)) if !run.is_in_doubt() => Headline::Verified,
            _ => Headline::NeedsReview,
        }
    }
}

/// Editing an item's words must not shed a fail, so its verdicts follow it, as stale.
fn reworded(items: &[ItemReview], text: &str) -> Option<usize> {
    let likeness = items
        .iter()
        .map(|review| strsim::sorensen_dice(&review.item.text, text))
        .enumerate();
    likeness
        .filter(|(_, score)| *score >= REWORDED)
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(position, _)| position)
}
