//! From each spec id to the scenarios, steps and verdicts that cover it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Report, ReportSet};
use crate::record::StepStatus;
use crate::review::{Headline, ItemState, Reason};
use crate::scenario::Scenario;

#[derive(Serialize)]
pub struct Spec {
    pub id: String,
    /// That of the worst of its covers.
    pub state: &'static str,
    pub covers: Vec<Cover>,
}

#[derive(Serialize)]
pub struct Cover {
    pub scenario: String,
    pub part: String,
    pub state: String,
    #[serde(skip)]
    weight: Headline,
}

pub fn of(book: &ReportSet) -> Vec<Spec> {
    let ran = book
        .reports
        .iter()
        .map(|report| (&*report.run.scenario, Some(report)));
    let mut specs: BTreeMap<&str, Vec<Cover>> = BTreeMap::new();
    for (scenario, report) in ran.chain(book.unrun.iter().map(|scenario| (&**scenario, None))) {
        covers(scenario, report)
            .into_iter()
            .for_each(|(spec, cover)| specs.entry(spec).or_default().push(cover));
    }
    let spec = |(id, covers): (&str, Vec<Cover>)| {
        let worst = covers
            .iter()
            .map(|cover| cover.weight)
            .min()
            .unwrap_or(Headline::Incomplete);
        Spec {
            id: id.to_owned(),
            state: worst.word(),
            covers,
        }
    };
    specs.into_iter().map(spec).collect()
}

fn covers<'a>(scenario: &'a Scenario, report: Option<&Report>) -> Vec<(&'a str, Cover)> {
    let cover = |part: String, found: Option<(Headline, String)>| {
        let (weight, state) = found.unwrap_or((Headline::Incomplete, "not run".to_owned()));
        let state = state + &report.map(Report::qualifier).unwrap_or_default();
        Cover {
            scenario: scenario.id.clone(),
            part,
            state,
            weight,
        }
    };
    let whole = || report.map(|report| (report.headline(), report.headline().word().to_owned()));
    let mut found: Vec<_> = scenario
        .specs
        .iter()
        .map(|spec| (&**spec, cover("the scenario".into(), whole())))
        .collect();
    for (index, step) in scenario.steps.iter().enumerate() {
        let state = |Report { run, assessment }: &Report| {
            let weight = match run.step_status(index) {
                StepStatus::Ok => assessment.ceiling(),
                StepStatus::Failed => Headline::Failed,
                _ => Headline::Incomplete,
            };
            (weight, run.step_status(index).word().to_owned())
        };
        found.extend(
            step.spec
                .as_deref()
                .map(|spec| (spec, cover(step.name(), report.map(state)))),
        );
    }
    for (index, item) in scenario.judge.iter().enumerate() {
        let state = |report: &Report| {
            let review = report.assessment.items.get(index)?;
            let weight = match review.state() {
                ItemState::Accepted => report.accepted_item_headline(index),
                ItemState::Rejected => Headline::Rejected,
                ItemState::Stale | ItemState::Open => Headline::NeedsReview,
            };
            let signed = review
                .decisive()
                .map(|weighed| format!(", {}", weighed.verdict.signature()));
            Some((
                weight,
                format!("{}{}", review.state().word(), signed.unwrap_or_default()),
            ))
        };
        let part = format!("item {}", index + 1);
        found.extend(
            item.spec
                .as_deref()
                .map(|spec| (spec, cover(part, report.and_then(state)))),
        );
    }
    found
}

impl Report {
    /// An accepted item is no better than the run that it stands on.
    fn accepted_item_headline(&self, position: usize) -> Headline {
        let reasons = self.assessment.reasons.iter();
        let mut bearing = reasons.filter(|reason| reason.item().is_none_or(|at| at == position));
        bearing.next().map_or(Headline::Verified, Reason::headline)
    }
}
