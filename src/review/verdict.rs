//! One person's answer on one judge item. This type is the verdict file's format.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::ItemReview;
use super::evidence::Evidence;
use crate::graph::{Address, Ticks};
use crate::record::{Run, unique_id};
use crate::text::suggest;

pub const FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Pass,
    Fail,
    Unsure,
    #[serde(rename = "n/a")]
    NotApplicable,
}

impl Answer {
    pub const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Unsure, Self::NotApplicable];

    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Unsure => "unsure",
            Self::NotApplicable => "n/a",
        }
    }

    pub fn accepts(self) -> bool {
        matches!(self, Self::Pass | Self::NotApplicable)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub format: u32,
    pub id: String,
    pub scenario: String,
    /// The item's text, which is what identifies it.
    pub item: String,
    /// How many earlier items of the file have that same text.
    pub occurrence: usize,
    pub answer: Answer,
    pub note: String,
    pub by: String,
    pub at: Timestamp,
    /// The reviewers whose fail this lifts.
    pub overrides: Vec<String>,
    pub run: String,
    pub demo: bool,
    pub moment: Ticks,
    pub file_hash: String,
    pub evidence: Evidence,
}

/// What a reviewer says, before it is tied to its evidence.
#[derive(Clone, Debug)]
pub struct Draft {
    pub answer: Answer,
    pub note: String,
    pub by: String,
    pub moment: Ticks,
    pub overrides: Vec<String>,
    /// Looked at besides the watch list.
    pub pinned: Vec<Address>,
}

impl Verdict {
    /// Signs a draft on one item of a run, or says what it lacks.
    pub fn new(run: &Run, review: &ItemReview, draft: Draft) -> Result<Self, String> {
        let (note, by) = (draft.note.trim().to_owned(), draft.by.trim().to_owned());
        let blockers: Vec<&str> = review
            .blockers()
            .map(|weighed| weighed.verdict.by.as_str())
            .collect();
        if by.is_empty() {
            return Err("a verdict needs a name. Give one with --by".to_owned());
        } else if note.is_empty() && draft.answer != Answer::Pass {
            return Err(format!(
                "'{}' needs a note that says why",
                draft.answer.word()
            ));
        } else if note.is_empty() && !draft.overrides.is_empty() {
            return Err("an override needs a note that says why".to_owned());
        } else if let Some(name) = draft
            .overrides
            .iter()
            .find(|name| !blockers.contains(&name.as_str()))
        {
            return Err(format!(
                "'{name}' has no fail on this item to override; {}",
                suggest(name, blockers)
            ));
        } else if run.attempts.iter().all(Option::is_none) && run.timeline.frames().is_empty() {
            return Err(
                "this run never started, so there is nothing to judge. Run the scenario first"
                    .to_owned(),
            );
        }
        // A verdict replaces those before it, even where another machine's clock ran ahead of this one.
        let newest = review
            .history
            .first()
            .and_then(|newest| newest.at.checked_add(SignedDuration::from_micros(1)).ok());
        Ok(Self {
            format: FORMAT,
            id: unique_id(),
            scenario: run.scenario.id.clone(),
            item: review.item.text.clone(),
            occurrence: review.occurrence,
            answer: draft.answer,
            note,
            by,
            at: Timestamp::now().max(newest.unwrap_or(Timestamp::MIN)),
            overrides: draft.overrides,
            run: run.id().to_owned(),
            demo: run.header.host.demo,
            moment: draft.moment,
            file_hash: run.header.file_hash.clone(),
            evidence: Evidence::of(run, &draft.pinned),
        })
    }

    /// "pass by NAME on DATE".
    pub fn signature(&self) -> String {
        format!(
            "{} by {} on {}",
            self.answer.word(),
            self.by,
            self.at.strftime("%Y-%m-%d")
        )
    }
}
