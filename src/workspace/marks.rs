//! What a user has marked in a scenario while debugging it, kept for the next time.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, capture_diff_slices_deadline};

use super::Workspace;
use super::memory::place;
use crate::engine::Breaks;
use crate::scenario::{Scenario, Step};

const FOLDER: &str = "marks";
/// After this long the diff settles for a rougher answer, so that a huge file holds nothing up.
const LONGEST_DIFF: Duration = Duration::from_millis(100);

/// One scenario's breakpoints, conditions and pins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub pins: Vec<String>,
    pub conditions: Vec<String>,
    /// Positions in `old_steps`.
    breakpoints: BTreeSet<usize>,
    /// A summary of each step as it was when a breakpoint was last toggled. It lets breakpoints
    /// follow their steps when the file is edited.
    #[serde(rename = "steps")]
    old_steps: Vec<String>,
}

impl Marks {
    /// Where a run of the scenario, as it is now, is to pause.
    pub fn breaks(&self, scenario: &Scenario) -> Breaks {
        Breaks {
            steps: self.breakpoints_in(scenario),
            conditions: self.conditions.clone(),
        }
    }

    pub fn toggle_breakpoint(&mut self, scenario: &Scenario, step: usize) {
        self.breakpoints = self.breakpoints_in(scenario);
        self.old_steps = summaries(scenario);

        let was_set = self.breakpoints.remove(&step);
        if !was_set {
            self.breakpoints.insert(step);
        }
    }

    /// The positions that the steps with breakpoints have in the scenario now.
    fn breakpoints_in(&self, scenario: &Scenario) -> BTreeSet<usize> {
        let mut positions = BTreeSet::new();
        if self.breakpoints.is_empty() {
            return positions;
        }

        // The diff pairs each stretch of old steps with the new steps that stand in its place.
        let new_steps = summaries(scenario);
        let deadline = Instant::now().checked_add(LONGEST_DIFF);
        let stretches =
            capture_diff_slices_deadline(Algorithm::Myers, &self.old_steps, &new_steps, deadline);

        for stretch in stretches {
            for &old_position in self.breakpoints.range(stretch.old_range()) {
                let offset = old_position - stretch.old_range().start;
                let same_place = stretch.new_range().nth(offset);

                let step = &self.old_steps[old_position];
                if let Some(position) = find_step(step, same_place, &new_steps) {
                    positions.insert(position);
                }
            }
        }
        positions
    }
}

/// Where an old step is among the new ones. `None` if it was deleted.
fn find_step(step: &str, same_place: Option<usize>, new_steps: &[String]) -> Option<usize> {
    let is_untouched = same_place.is_some_and(|position| new_steps[position] == step);
    if is_untouched {
        return same_place;
    }

    // A step that was moved is found by what it does. One that is found nowhere was edited in
    // place, and keeps its breakpoint.
    let moved_to = new_steps.iter().position(|new_step| new_step == step);
    moved_to.or(same_place)
}

fn summaries(scenario: &Scenario) -> Vec<String> {
    scenario.steps.iter().map(Step::canonical_summary).collect()
}

impl Workspace {
    pub fn marks(&self, id: &str) -> Marks {
        self.recall(&place(FOLDER, id)).unwrap_or_default()
    }

    pub fn remember_marks(&self, id: &str, marks: &Marks) {
        self.remember(&place(FOLDER, id), marks);
    }
}
