//! A run's assessment in words: why it is not verified, and what should temper trust in it.

use serde::Serialize;

use super::Report;
use crate::review::{ItemReview, ItemState, Place, Reason};

/// One reason why a run is not verified.
#[derive(Clone, Debug, Serialize)]
pub struct StatedReason {
    /// A fixed name for programs to go by.
    pub kind: &'static str,
    /// The number of the item that it is about, if it is about one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<usize>,
    pub message: String,
    /// A word or two for a list.
    #[serde(skip)]
    pub gist: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CautionKind {
    Doubt,
    Drift,
    /// Something besides a doubt or an item that keeps the run from being verified.
    Warning,
    /// Something that the run itself remarked on.
    Remark,
    /// A fact about how the run was made.
    Circumstance,
}

/// Something that a reader should know before trusting a run.
#[derive(Clone, Debug)]
pub struct Caution {
    pub kind: CautionKind,
    pub words: String,
}

impl Caution {
    fn new(kind: CautionKind, words: impl Into<String>) -> Self {
        Self {
            kind,
            words: words.into(),
        }
    }

    pub fn label(&self) -> &'static str {
        match self.kind {
            CautionKind::Doubt => "Doubt",
            CautionKind::Drift => "Drift",
            CautionKind::Warning => "Warning",
            CautionKind::Remark | CautionKind::Circumstance => "Note",
        }
    }

    /// "doubt: …", for a line of plain text.
    pub fn line(&self) -> String {
        format!("{}: {}", self.label().to_lowercase(), self.words)
    }
}

impl Report {
    /// Why the run is not verified, worst first.
    pub fn reasons(&self) -> Vec<StatedReason> {
        let reasons = self.assessment.reasons.iter();
        reasons.map(|reason| self.state(reason)).collect()
    }

    pub(super) fn state(&self, reason: &Reason) -> StatedReason {
        let (kind, gist) = match reason {
            Reason::Failed => ("failed", "failed"),
            Reason::Unfinished => ("unfinished", "unfinished"),
            Reason::ItemRejected(_) => ("itemRejected", "rejected"),
            Reason::RunRejected => ("runRejected", "rejected"),
            Reason::ItemStale(_) => ("itemStale", "stale"),
            Reason::ItemOpen(_) => ("itemOpen", "not judged"),
            Reason::Doubt(_) => ("doubt", "in doubt"),
            Reason::Edited(_) => ("edited", "edited"),
            Reason::Unreadable(_) => ("unreadableVerdict", "unreadable verdict"),
            Reason::Storage(_) => ("storage", "not stored whole"),
            Reason::Drifted(_) => ("drift", "drifted"),
        };
        StatedReason {
            kind,
            item: reason.item().map(|position| position + 1),
            message: self.reason_words(reason),
            gist,
        }
    }

    fn reason_words(&self, reason: &Reason) -> String {
        let assessment = &self.assessment;
        match reason {
            Reason::Failed => self.failure_words(),
            Reason::Unfinished => match self.run.error() {
                Some(error) => format!("the run did not finish: {error}"),
                None => "the run has not finished".to_owned(),
            },
            Reason::ItemRejected(position)
            | Reason::ItemStale(position)
            | Reason::ItemOpen(position) => item_words(*position, &assessment.items[*position]),
            Reason::RunRejected => {
                let fails = fails_on(&assessment.whole_run);
                format!("the run as a whole is rejected: {fails}")
            }
            Reason::Doubt(doubt) => doubt.words(&self.run),
            Reason::Edited(edit) => edit.words().to_owned(),
            Reason::Unreadable(unreadable) => unreadable.to_string(),
            Reason::Storage(fault) => fault.to_string(),
            Reason::Drifted(position) => self.drift_words(*position),
        }
    }

    fn failure_words(&self) -> String {
        match (self.run.failures().next(), self.errors().first()) {
            (Some(step), _) => format!("{} failed", self.run.scenario.steps[step].name()),
            (None, Some(error)) => format!("the run was refused: {error}"),
            (None, None) => "the run failed".to_owned(),
        }
    }

    fn drift_words(&self, position: usize) -> String {
        let drift = self.assessment.items[position].drift();
        let words = drift.map(|drift| drift.words()).unwrap_or_default();
        format!("item {} stands, but {words}", position + 1)
    }

    /// The command that settles the run's doubts, if that is among what it needs.
    pub fn how_to_settle(&self) -> Option<String> {
        let mut reasons = self.assessment.reasons.iter();
        if !reasons.any(|reason| matches!(reason, Reason::Doubt(_))) {
            return None;
        }
        let id = shell_words::quote(&self.run.scenario.id);
        Some(format!(
            "if the run can be trusted all the same, say why: stepdeck judge {id} run pass --note WHY"
        ))
    }

    /// All that should temper a reader's trust in the run, the weightiest first.
    pub fn cautions(&self) -> Vec<Caution> {
        let mut cautions = self.doubt_cautions();

        for reason in &self.assessment.reasons {
            if reason.is_about_whole_run() && !matches!(reason, Reason::Doubt(_)) {
                let words = self.reason_words(reason);
                cautions.push(Caution::new(CautionKind::Warning, words));
            }
        }
        for (position, _) in self.assessment.drift() {
            cautions.push(Caution::new(CautionKind::Drift, self.drift_words(position)));
        }

        let circumstances = self.circumstances().into_iter();
        cautions.extend(circumstances.map(|words| Caution::new(CautionKind::Circumstance, words)));
        let remarks = self.run.notes.iter();
        cautions.extend(remarks.map(|note| Caution::new(CautionKind::Remark, note)));
        cautions
    }

    /// A doubt is shown also once it is settled, together with who settled it.
    fn doubt_cautions(&self) -> Vec<Caution> {
        let whole_run = &self.assessment.whole_run;
        let settlement = match whole_run.decisive() {
            Some(weighed) if whole_run.state() == ItemState::Accepted => {
                let verdict = &weighed.verdict;
                format!(" (settled: {}: {})", verdict.signature(), verdict.note)
            }
            _ => String::new(),
        };

        let doubts = self.assessment.doubts.iter();
        doubts
            .map(|doubt| Caution::new(CautionKind::Doubt, doubt.words(&self.run) + &settlement))
            .collect()
    }

    fn circumstances(&self) -> Vec<&'static str> {
        let run = &self.run;
        let host = &run.header.host;
        let mut facts = Vec::new();

        if host.demo {
            facts.push("this run was on a demo host, not a real one");
        }
        if run.last_begun().is_some() && !host.clean && run.scenario.capabilities().can_recycle {
            facts.push("this run did not start clean: the host was not recycled");
        }
        if run.header.by_host {
            facts.push("the host's own runner made this run");
        }
        if !run.afterwards.is_empty() {
            facts.push("steps were run after the failure, which does not change the result");
        }
        facts
    }
}

fn item_words(position: usize, review: &ItemReview) -> String {
    let state = review.state().word();
    let mut words = format!("item {} is {state}: {}", position + 1, review.title());
    if review.state() == ItemState::Rejected {
        words += &format!(" ({})", fails_on(review));
    }
    if review.place == Place::Former {
        words += ". A verdict on this number lifts it, with --override if it is another's";
    }
    words
}

fn fails_on(review: &ItemReview) -> String {
    let fails: Vec<String> = review.blockers().map(|fail| fail.sentence()).collect();
    fails.join("; ")
}
