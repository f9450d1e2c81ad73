//! The values from before a drive.
//!
//! The host's own runner does not wait for a drive to arrive, so its next step nearly always reads
//! the old values, and scenarios come to rely on that. To give the same verdict every time, checks
//! and samples see the old values from a drive until the next set, hop or advance.

use std::collections::{BTreeSet, HashMap};

use crate::model::{Change, MemberId, Reading};
use crate::scenario::{Action, Plan};
use crate::target::{Fault, Target};

/// The answer to a read. A fault is kept too, for the step that comes to read that member.
type Answer = Result<Option<Reading>, Fault>;

pub struct Hold {
    answers: HashMap<MemberId, Answer>,
    /// What has arrived on a real clock since the drive, which a wait must not miss.
    pub since_drive: Vec<Change>,
}

impl Hold {
    /// Reads what the checks from `step` on, and the watch list, would see now.
    pub async fn take(target: &mut impl Target, plan: &Plan, step: usize) -> Result<Self, Fault> {
        let mut answers = HashMap::new();
        for member in members_to_hold(plan, step) {
            let answer = target.read(member).await;
            if let Err(lost @ Fault::Lost(_)) = answer {
                return Err(lost);
            }
            answers.insert(member, answer);
        }

        tracing::debug!(
            step,
            members = answers.len(),
            "the hold after a drive begins"
        );
        Ok(Self {
            answers,
            since_drive: Vec::new(),
        })
    }

    pub fn answer(&self, member: MemberId) -> Option<Answer> {
        self.answers.get(&member).cloned()
    }
}

/// Each read may be a request, so only what can be read before the next advance is held. The hold
/// ends there at the latest.
fn members_to_hold(plan: &Plan, step: usize) -> BTreeSet<MemberId> {
    let ahead = plan.actions.iter().skip(step);
    ahead
        .take_while(|action| !matches!(action, Action::Advance { .. }))
        .flat_map(Action::reads)
        .chain(&plan.watch)
        .map(|address| address.member)
        .collect()
}
