//! What the reviewer saw, to draw behind the run on which their verdict has gone stale.

use crate::analysis::curve::Signals;
use crate::record::{Run, Timeline};
use crate::review::{ItemReview, Verdict};
use crate::tui::shared::OpenScenario;

/// The curves that a stale verdict lists, rebuilt for when its run is not at hand.
#[derive(Default)]
pub struct JudgedCurves {
    /// The verdict and the run that they were built for.
    built_for: Option<(String, String)>,
    timeline: Timeline,
}

impl JudgedCurves {
    /// What the reviewer saw, if the verdict has gone stale since. That is the judged run if it is
    /// at hand, and otherwise the changes that the verdict lists.
    pub fn of<'a>(
        &'a mut self,
        open: &'a OpenScenario,
        review: &ItemReview,
        run: &'a Run,
    ) -> Option<Signals<'a>> {
        let stale = review.decisive().filter(|counted| !counted.stands())?;
        let verdict = &stale.verdict;
        if verdict.run == run.id() {
            return None;
        }
        let baseline = open.compared().map(|compared| &compared.baseline);
        if let Some(judged) = baseline.filter(|judged| judged.id() == verdict.run) {
            return Some(Signals::of(judged));
        }

        let key = Some((verdict.id.clone(), run.id().to_owned()));
        if self.built_for != key {
            self.timeline = listed_timeline(verdict, run);
            self.built_for = key;
        }
        Some(Signals {
            graph: &run.graph,
            timeline: &self.timeline,
            run: None,
        })
    }
}

/// The changes that a verdict lists, as a timeline on a run's members.
fn listed_timeline(verdict: &Verdict, run: &Run) -> Timeline {
    let mut changes = Vec::new();
    // A list that was cut short says nothing of what came after it.
    let mut end = run.timeline.end();

    for member in &verdict.evidence.members {
        let address = run.graph.find(&member.path).ok();
        let Some(address) = address.filter(|address| address.fields.is_empty()) else {
            continue;
        };
        for (at, value) in &member.changes {
            changes.push((*at, address.member, value.clone()));
        }
        if let Some((last, _)) = member.changes.last()
            && member.count > member.changes.len()
        {
            end = end.min(*last);
        }
    }
    changes.retain(|(at, ..)| *at <= end);
    changes.sort_by_key(|(at, ..)| *at);

    let mut timeline = Timeline::default();
    for (at, member, value) in changes {
        timeline.push(at, None, vec![(member, value)]);
    }
    timeline.push(end, None, Vec::new());
    timeline
}
