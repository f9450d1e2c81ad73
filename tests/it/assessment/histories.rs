//! Random histories of runs, verdicts, edits, renames and damaged files.
//!
//! The test keeps its own account of the fails that nobody has lifted. It takes a fail for lifted
//! only when its reviewer, or someone who names that reviewer, judges an item under which the
//! report showed that very fail.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::{listed, rename, set_items};
use crate::support::Project;

/// Some are rewordings of each other, and some have nothing in common.
const TEXTS: [&str; 5] = [
    "The room warms evenly",
    "The room warms evenly enough",
    "The room cools evenly",
    "No relay chatters",
    "Quiet fan",
];
const REVIEWERS: [&str; 2] = ["first", "second"];
const IDS: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, Debug)]
enum Move {
    Run,
    Judge {
        item: usize,
        by: &'static str,
        answer: &'static str,
        overrides: bool,
    },
    SetItems(Vec<&'static str>),
    /// A limit of 0 passes, and one of 99 fails.
    SetLimit(u8),
    Rename(&'static str),
    CutVerdictShort(usize),
    CutRunShort,
    RestoreVerdicts,
}

fn any_move() -> impl Strategy<Value = Move> {
    use prop::sample::select;

    let answers = select(&["fail", "fail", "pass", "pass", "unsure"]);
    let judge = (0..4_usize, select(&REVIEWERS), answers, any::<bool>()).prop_map(
        |(item, by, answer, overrides)| Move::Judge {
            item,
            by,
            answer,
            overrides,
        },
    );
    prop_oneof![
        4 => Just(Move::Run),
        8 => judge,
        4 => prop::collection::vec(select(&TEXTS), 0..3).prop_map(Move::SetItems),
        1 => select(&[0, 99]).prop_map(Move::SetLimit),
        2 => select(&IDS).prop_map(Move::Rename),
        1 => (0..8_usize).prop_map(Move::CutVerdictShort),
        1 => Just(Move::CutRunShort),
        1 => Just(Move::RestoreVerdicts),
    ]
}

struct OpenFail {
    /// Each fail has a note of its own, by which it is known in reports.
    note: String,
    scenario: &'static str,
}

/// A project of one scenario, and what the test knows to be true of it.
struct History {
    project: Project,
    id: &'static str,
    open_fails: Vec<OpenFail>,
    verdicts_given: usize,
    /// The files that were cut short, with what they held.
    damaged: Vec<(PathBuf, String)>,
}

impl History {
    fn new() -> Self {
        let project = Project::empty();
        let topology = "topologies/default.topology.json";
        project.write(topology, Project::of_samples().read(topology));
        let check = json!({"property": "Thermostat.CurrentTemperature", "above": 0});
        project.scenario(
            IDS[0],
            json!({
                "steps": [{"expect": check}],
                "watch": ["Thermostat.Status"],
                "judge": [{"text": TEXTS[0]}, {"text": TEXTS[2]}],
            }),
        );

        let history = Self {
            project,
            id: IDS[0],
            open_fails: Vec::new(),
            verdicts_given: 0,
            damaged: Vec::new(),
        };
        history.run();
        history
    }

    fn file(&self) -> String {
        format!("scenarios/{}.scenario.json", self.id)
    }

    /// The JSON report of the latest run, if there is one.
    fn report(&self) -> Option<Value> {
        let done = self
            .project
            .run(&format!("report {} --format json", self.id));
        (done.code == 0).then(|| done.json())
    }

    fn make(&mut self, next: &Move) {
        match *next {
            Move::Run => self.run(),
            Move::Judge {
                item,
                by,
                answer,
                overrides,
            } => self.judge(item, by, answer, overrides),
            Move::SetItems(ref texts) => set_items(&self.project, &self.file(), texts),
            Move::SetLimit(limit) => self.set_limit(limit),
            Move::Rename(id) => {
                rename(&self.project, self.id, id);
                self.id = id;
            }
            Move::CutVerdictShort(which) => self.cut_verdict_short(which),
            Move::CutRunShort => {
                let runs = self.project.files(&format!(".stepdeck/runs/{}", self.id));
                if let Some(latest) = runs.last() {
                    self.cut_short(latest);
                }
            }
            Move::RestoreVerdicts => self.restore_verdicts(),
        }
    }

    fn run(&self) {
        let line = format!("run {} --demo --require-verdicts -o json", self.id);
        let done = self.project.run(&line);
        let headline = &done.json()["headline"];

        assert_eq!(done.code == 0, headline == "verified");
        assert_eq!(*headline, self.report().unwrap()["headline"]);
    }

    fn judge(&mut self, item: usize, by: &str, answer: &str, overrides: bool) {
        // A reviewer's later verdict also replaces their own fail while its file is unreadable. The
        // report cannot show that, so in such a time the verdicts come from newcomers.
        let newcomer = format!("newcomer-{}", self.verdicts_given);
        let by = if self.damaged.is_empty() {
            by
        } else {
            &newcomer
        };

        let reviews = self.report().map(|report| reviews_in(&report));
        let Some(reviews) = reviews.filter(|reviews| !reviews.is_empty()) else {
            return;
        };
        let position = item % reviews.len();
        let shown = reviews[position]["verdicts"].as_array().unwrap();

        self.verdicts_given += 1;
        let note = format!("note-{}", self.verdicts_given);
        let mut line = format!("judge {} {} {answer}", self.id, position + 1);
        line += &format!(" --by {by} --note {note} -o json");

        let mut lifted = Vec::new();
        for fail in shown.iter().filter(|verdict| is_blocking(verdict)) {
            if fail["by"] != by && overrides {
                line += &format!(" --override {}", fail["by"]);
            }
            if fail["by"] == by || overrides {
                lifted.push(&fail["note"]);
            }
        }

        let done = self.project.run(&line);
        if done.code != 0 {
            done.exits(2).says("never started");
            return;
        }
        assert_eq!(done.json()["headline"], self.report().unwrap()["headline"]);

        self.open_fails
            .retain(|fail| !lifted.iter().any(|note| **note == fail.note));
        if answer == "fail" {
            let scenario = self.id;
            self.open_fails.push(OpenFail { note, scenario });
        }
    }

    fn set_limit(&self, limit: u8) {
        super::edit_json(&self.project, &self.file(), |file| {
            file["steps"][0]["expect"]["above"] = limit.into();
        });
    }

    fn cut_verdict_short(&mut self, which: usize) {
        let folders = IDS.iter().map(|id| format!("reviews/{id}"));
        let files: Vec<PathBuf> = folders.flat_map(|name| self.project.files(&name)).collect();
        if let Some(file) = files.get(which % files.len().max(1)) {
            self.damaged.push((file.clone(), self.project.read(file)));
            self.cut_short(file);
        }
    }

    fn cut_short(&self, file: &PathBuf) {
        let bytes = std::fs::read(file).unwrap();
        let half = String::from_utf8_lossy(&bytes[..bytes.len() / 2]);
        self.project.write(file, half.as_bytes());
    }

    fn restore_verdicts(&mut self) {
        for (file, text) in self.damaged.drain(..).rev() {
            self.project.write(file, text);
        }
    }

    /// Checks that the verbs agree, and that no gate is open over a fail. Gives whether the
    /// project's gate is open.
    fn check(&self) -> bool {
        let line = format!("report {} --format json --require-verdicts", self.id);
        let own_gate = self.project.run(&line);
        let project_gate = self.project.run("report --all --require-verdicts");
        let in_list = &listed(&self.project, self.id)["headline"];

        if in_list.is_null() {
            assert_eq!(own_gate.code, 2, "there is no run");
        } else {
            assert_eq!(own_gate.json()["headline"], *in_list);
            assert_eq!(own_gate.code == 0, in_list == "verified");
        }

        if self.open_fails.iter().any(|fail| fail.scenario == self.id) {
            assert_ne!(own_gate.code, 0, "{}", own_gate.out);
        }
        if own_gate.code != 0 || !self.open_fails.is_empty() || !self.damaged.is_empty() {
            assert_ne!(project_gate.code, 0, "{}", project_gate.out);
        }
        project_gate.code == 0
    }

    /// Does all that someone could do to open the gate without lifting a fail.
    fn tidy_up(&mut self) {
        self.restore_verdicts();
        self.set_limit(0);
        self.run();

        let items = self.report().unwrap()["judge"].as_array().unwrap().len();
        for item in 0..items {
            self.judge(item, "third", "pass", false);
        }
    }
}

/// The reviews of a report's items, in the order of their numbers.
fn reviews_in(report: &Value) -> Vec<Value> {
    let lists = ["judge", "formerItems"].map(|key| report[key].as_array().unwrap());
    let items = lists.into_iter().flatten();
    items.map(|item| item["review"].clone()).collect()
}

fn is_blocking(verdict: &Value) -> bool {
    verdict["answer"] == "fail" && verdict["overriddenBy"].is_null()
}

fn config() -> ProptestConfig {
    let asked_for = std::env::var("STEPDECK_HISTORIES").ok();
    ProptestConfig {
        cases: asked_for.map_or(16, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(0x57e9_dec4),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn no_history_sheds_a_fail_or_makes_two_verbs_disagree(
        moves in prop::collection::vec(any_move(), 4..14),
    ) {
        let mut history = History::new();
        for next in &moves {
            history.make(next);
            history.check();
        }

        history.tidy_up();
        let is_open = history.check();
        prop_assert_eq!(is_open, history.open_fails.is_empty());
    }
}
