//! `run --repeat`: finds the scenarios whose runs are not all alike.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::analysis::Diff;
use crate::record::Run;

/// Compares each run of a scenario with its first.
pub struct Repeats {
    runs_per_scenario: u16,
    /// The scenarios that have more runs to come, by id. The rest are dropped to free their runs.
    unfinished: HashMap<String, Series>,
    /// For each scenario whose runs differed, the first difference that was found.
    pub flaky: BTreeMap<String, String>,
}

/// The runs of one scenario so far.
struct Series {
    first: Arc<Run>,
    ended: u16,
}

impl Repeats {
    pub fn new(runs_per_scenario: u16) -> Self {
        Self {
            runs_per_scenario,
            unfinished: HashMap::new(),
            flaky: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, run: &Arc<Run>) {
        let id = &run.scenario.id;
        let series = self.unfinished.entry(id.clone()).or_insert_with(|| Series {
            first: Arc::clone(run),
            ended: 0,
        });
        series.ended += 1;

        if series.ended > 1
            && !self.flaky.contains_key(id)
            && let Some(words) = difference(&series.first, run)
        {
            self.flaky.insert(id.clone(), words);
        }

        if series.ended == self.runs_per_scenario {
            self.unfinished.remove(id);
        }
    }

    /// What the summary says about the repeats. It says nothing if each scenario ran only once.
    pub fn lines(&self) -> Vec<String> {
        if self.runs_per_scenario > 1 && self.flaky.is_empty() {
            return vec!["no scenario's runs differed".to_owned()];
        }

        let flaky = self.flaky.iter();
        flaky
            .map(|(id, words)| format!("flaky: {id}: {words}"))
            .collect()
    }
}

/// How two runs of a scenario differ, if they do in a way that makes it flaky.
fn difference(first: &Run, later: &Run) -> Option<String> {
    let mut differences = Vec::new();
    if first.status() != later.status() {
        differences.push(format!("{} → {}", first.status_word(), later.status_word()));
    } else if !later.header.host.stepped {
        // On a real clock values always differ a little, so there only another result counts.
        return None;
    }

    differences.extend(Diff::between(first, later).first());
    if differences.is_empty() {
        return None;
    }

    let differences = differences.join(", first in ");
    Some(format!(
        "runs {} and {} differ: {differences}",
        first.id(),
        later.id()
    ))
}
