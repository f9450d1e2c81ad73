//! What is left of scenarios that are gone, and keeps the project as a whole from being verified.

use super::{Headline, ItemReview, Place, Unreadable};

#[derive(Clone, Debug)]
pub enum Stray {
    /// A fail that nobody has lifted, and that found no item to follow.
    Fail {
        scenario: String,
        /// What `judge` knows the item by: its number, or `run`.
        label: String,
        review: Box<ItemReview>,
    },
    Unreadable(Unreadable),
}

impl Stray {
    /// `judgeable` is all that `judge` offers for the scenario, which gives the fail its number.
    pub fn new(scenario: &str, review: ItemReview, judgeable: &[ItemReview]) -> Self {
        let fail = review.blockers().next().map(|fail| &fail.verdict.id);
        let has_fail = |item: &ItemReview| item.history.iter().any(|other| Some(&other.id) == fail);
        let mut items = judgeable
            .iter()
            .filter(|item| item.place != Place::WholeRun);

        let label = match items.position(has_fail) {
            Some(position) => (position + 1).to_string(),
            None => "run".to_owned(),
        };
        Self::Fail {
            scenario: scenario.to_owned(),
            label,
            review: Box::new(review),
        }
    }

    pub fn scenario(&self) -> &str {
        match self {
            Self::Fail { scenario, .. } => scenario,
            Self::Unreadable(_) => "reviews",
        }
    }

    pub fn headline(&self) -> Headline {
        match self {
            Self::Fail { .. } => Headline::Rejected,
            Self::Unreadable(_) => Headline::NeedsReview,
        }
    }

    /// What it is, and for a fail, the command that lifts it.
    pub fn words(&self) -> String {
        let (scenario, label, review) = match self {
            Self::Unreadable(unreadable) => return unreadable.to_string(),
            Self::Fail {
                scenario,
                label,
                review,
            } => (scenario, label, review),
        };

        let mut fails = Vec::new();
        let mut command = vec!["stepdeck", "judge", scenario, label, "n/a"];
        for fail in review.blockers() {
            fails.push(fail.sentence());
            command.extend(["--override", &fail.verdict.by]);
        }
        command.extend(["--note", "WHY"]);

        let subject = match review.place {
            Place::WholeRun => "a run of it is rejected".to_owned(),
            Place::InFile(_) | Place::Former => {
                format!("its item {label} is rejected: {}", review.item.text)
            }
        };
        format!(
            "the scenario is gone, and {subject} ({}). To lift that: {}",
            fails.join("; "),
            shell_words::join(command)
        )
    }
}
