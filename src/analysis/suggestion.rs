//! Finds the members that a judge item is likely to be about, from its words.

use std::collections::{BTreeSet, HashMap};

use super::curve::Signals;
use crate::model::{Member, MemberId};
use crate::record::Run;
use crate::text::split_words;

/// Words are compared by this many letters, so that "charging" finds `Charge`.
const STEM_LENGTH: usize = 5;
/// Shorter words, such as "of" and "is", say nothing about a member.
const SHORTEST_WORD: usize = 3;
/// A member that stood still through the run shows a reviewer little.
const WEIGHT_OF_STILL_MEMBER: f64 = 0.4;
/// The text must have this much of a name, counting each word by how much it tells.
const LEAST_SHARE_OF_NAME: f64 = 0.4;

type Stems = BTreeSet<String>;

struct Candidate {
    id: MemberId,
    /// Those of the member's own name.
    name: Stems,
    /// Those of its block and of its display name.
    context: Stems,
}

/// The paths of the members that share telling words with a text, the best match first.
pub fn suggest_members(run: &Run, text: &str) -> Vec<String> {
    let said = stems(text);
    let members = run.graph.members();
    let candidates: Vec<Candidate> = members.map(|(id, it)| Candidate::new(id, it)).collect();
    let rarity = rarity(&candidates);

    let mut scored = Vec::new();
    for candidate in &candidates {
        let Some(mut score) = candidate.score(&said, &rarity) else {
            continue;
        };
        if !Signals::of(run).has_changed(&candidate.id.into()) {
            score *= WEIGHT_OF_STILL_MEMBER;
        }
        scored.push((score, &run.graph[candidate.id].path));
    }

    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.into_iter().map(|(_, path)| path.clone()).collect()
}

impl Candidate {
    fn new(id: MemberId, member: &Member) -> Self {
        let display_name = member
            .presentation
            .display_name
            .as_deref()
            .unwrap_or_default();
        let name = stems(&member.name);
        let context = &stems(&format!("{} {display_name}", member.block)) - &name;
        Self { id, name, context }
    }

    /// `None` if the text has too little of this member's name.
    fn score(&self, said: &Stems, rarity: &HashMap<&str, f64>) -> Option<f64> {
        let weight = |stems: &Stems| -> f64 { stems.iter().map(|it| rarity[it.as_str()]).sum() };
        let of_name = weight(&(&self.name & said));
        let of_context = weight(&(&self.context & said));

        let share_of_name = of_name / weight(&self.name);
        (share_of_name >= LEAST_SHARE_OF_NAME).then_some((of_name + of_context) * share_of_name)
    }
}

/// How much each stem tells. One that half the members have, such as "power", tells little.
fn rarity(candidates: &[Candidate]) -> HashMap<&str, f64> {
    let mut counts: HashMap<&str, f64> = HashMap::new();
    for candidate in candidates {
        for stem in candidate.name.union(&candidate.context) {
            *counts.entry(stem).or_default() += 1.0;
        }
    }

    for count in counts.values_mut() {
        *count = (1.0 + candidates.len() as f64 / *count).ln();
    }
    counts
}

fn stems(text: &str) -> Stems {
    let words = split_words(text).into_iter();
    words
        .filter(|word| word.chars().count() >= SHORTEST_WORD)
        .map(|word| {
            word.trim_end_matches('s')
                .chars()
                .take(STEM_LENGTH)
                .collect()
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::record::testing::RunBuilder;

    #[test]
    fn a_telling_word_outweighs_a_common_one_and_a_moving_member_a_still_one() {
        let names = [
            "PowerImporting",
            "PowerExporting",
            "PowerLimit",
            "ImportLimit",
            "Mode",
        ];
        let properties =
            names.map(|name| json!({"identifier": name, "schema": {"type": "number"}}));
        let service = json!({"id": "s", "identifier": "Site", "serviceProperties": properties});
        let configuration = json!({"logicBlocks": [{"name": "Site", "services": [service]}]});
        let run = RunBuilder::on(
            &configuration,
            json!({"steps": [{"advance": {"seconds": 1}}]}),
        )
        .at(
            0.0,
            json!({"Site.PowerImporting": 0, "Site.ImportLimit": 5}),
        )
        .begin_step()
        .at(1.0, json!({"Site.PowerImporting": 5}))
        .pass()
        .build();

        let suggested = suggest_members(&run, "The import stays flat");

        assert_eq!(suggested, ["Site.PowerImporting", "Site.ImportLimit"]);
    }
}
