//! Steering a run: stepping, breakpoints, stepping back, and what is done after its end.

use std::collections::VecDeque;

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::analysis::Explanation;
use crate::engine::{Afterwards, Breaks, Command, Pace, Phase};
use crate::model::Ticks;
use crate::record::{Run, Status, StepStatus};
use crate::review::Headline;
use crate::session::{Job, Update};
use crate::testing::{Lab, dale, parse, seeded};

#[derive(Clone, Debug)]
enum Move {
    Send(Vec<Command>),
    Rewind,
}

impl Move {
    fn is_go(&self) -> bool {
        matches!(self, Self::Send(commands) if matches!(commands[0], Command::Go(_)))
    }
}

fn go(pace: Pace) -> Move {
    Move::Send(vec![Command::Go(pace)])
}

fn afterwards(request: Afterwards) -> Move {
    Move::Send(vec![Command::Afterwards(request)])
}

/// Makes one move each time the engine comes to rest, then lets the run end. Gives the run, and the
/// places of rest.
fn steer(lab: &Lab, job: Job, moves: impl IntoIterator<Item = Move>) -> (Run, Vec<Phase>) {
    let mut moves = VecDeque::from_iter(moves);
    let mut rests = Vec::new();

    let run = lab.run_steered(job, Pace::Paused, |update, remote| {
        let Update::Phase(phase @ (Phase::Paused { .. } | Phase::Ended { .. })) = update else {
            return;
        };

        // A run that has ended ignores a request to go, and would never come to rest again.
        let has_ended = matches!(phase, Phase::Ended { .. });
        while has_ended && moves.front().is_some_and(Move::is_go) {
            moves.pop_front();
        }

        match moves.pop_front() {
            Some(Move::Send(commands)) => {
                for command in commands {
                    remote.send(command);
                }
            }
            Some(Move::Rewind) => remote.rewind(),
            None if has_ended => remote.stop.stop("done"),
            None => remote.send(Command::Go(Pace::Free)),
        }
        rests.push(phase);
    });
    (run, rests)
}

/// All of a run that does not come from the wall clock or from chance.
fn substance(lab: &Lab, run: Run) -> Value {
    let histories = run
        .graph
        .members()
        .map(|(id, _)| run.timeline.history(&run.graph, &id.into(), usize::MAX));
    let histories: Vec<_> = histories.collect();

    let mut report = lab.workspace.report(run.into()).json();

    for key in ["runId", "recordId", "startedAt", "elapsedSeconds"] {
        report[key] = Value::Null;
    }

    for section in ["setup", "steps"] {
        for step in report[section].as_array_mut().unwrap() {
            step["elapsedMs"] = Value::Null;
        }
    }
    json!([report, histories])
}

fn every_kind_of_step(last_limit: u32) -> String {
    let load = |value: u32| {
        let contract = json!({"logicBlock": "Shaver", "contract": "SiteLoad"});
        json!({"serviceProviderSet": contract, "value": value})
    };
    let no_alarm = json!({"logicBlock": "Shaver", "contract": "Alarm", "equals": false});

    dale(json!({
        "topology": "site",
        "setup": [{"set": "Shaver.GridLimit", "value": 50}, load(80)],
        "steps": [
            {"expect": {"property": "Shaver.GridPower", "equals": 0}},
            {"waitUntil": {"property": "Battery.Power", "above": 25}},
            {"advance": {"seconds": 2.5}},
            load(60),
            {"settle": {"until": ["Battery.Power"]}},
            {"serviceProviderExpect": no_alarm},
            {"expect": {"property": "Shaver.GridPower", "below": last_limit}},
        ],
        "watch": ["Shaver.GridPower", "Battery.StateOfCharge"],
    }))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_mix_of_stepping_pausing_slicing_and_rewinding_ends_as_a_straight_run_does(
        limit in prop::sample::select(vec![10, 100]),
        moves in prop::collection::vec(
            prop_oneof![
                3 => Just(go(Pace::Step)),
                4 => Just(go(Pace::Beat)),
                1 => (0..9_usize).prop_map(|step| go(Pace::To(step))),
                1 => Just(go(Pace::Free)),
                2 => Just(Move::Rewind),
            ],
            0..16,
        ),
        breakpoints in prop::collection::btree_set(0..9_usize, 0..3),
    ) {
        let lab = &Lab::new();
        let job = lab.job(parse(&every_kind_of_step(limit)));
        let conditions = vec!["Battery.Power changes".to_owned()];
        let breaks = Breaks { steps: breakpoints, conditions };
        let first = Move::Send(vec![Command::Breaks(breaks), Command::Go(Pace::Beat)]);
        let steered = steer(lab, job.clone(), [first].into_iter().chain(moves)).0;
        prop_assert_eq!(substance(lab, steered), substance(lab, lab.run(job)));
    }
}

fn paused(step: usize, inside: bool, reason: Option<&str>) -> Phase {
    Phase::Paused {
        step,
        inside,
        reason: reason.map(str::to_owned),
    }
}

#[test]
fn a_step_is_one_entry_and_a_beat_is_one_slice() {
    let lab = Lab::new();
    let (_, rests) = steer(
        &lab,
        lab.sample("warm-up"),
        [Pace::Step, Pace::To(4), Pace::Beat, Pace::Step].map(go),
    );
    let expected = [
        paused(0, false, None),
        paused(1, false, None),
        paused(4, false, None),
        paused(4, true, None),
        paused(5, false, None),
    ];

    assert_eq!(rests[..5], expected);
}

#[test]
fn a_run_breaks_at_a_step_on_a_condition_and_at_a_time() {
    let lab = Lab::new();
    let conditions = ["Thermostat.CurrentTemperature >= 19.5", "7 s"]
        .map(str::to_owned)
        .to_vec();
    let arm = Move::Send(vec![
        Command::Breaks(Breaks {
            steps: [5].into(),
            conditions,
        }),
        Command::Go(Pace::Free),
    ]);
    let mark = || {
        Move::Send(vec![
            Command::Write("Thermostat.Mode".to_owned(), json!("Heat").into()),
            Command::Go(Pace::Free),
        ])
    };
    let (run, rests) = steer(&lab, lab.sample("warm-up"), [arm, mark(), mark()]);
    let reasons = [
        paused(4, true, Some("7 s")),
        paused(4, true, Some("Thermostat.CurrentTemperature >= 19.5")),
        paused(5, false, Some("breakpoint")),
    ];

    assert_eq!(rests[1..4], reasons);
    assert!(run.status() == Status::Succeeded && !run.is_green());
}

#[test]
fn a_step_back_replays_hand_made_writes_and_names_its_parent() {
    let lab = Lab::new();
    let write = Move::Send(vec![
        Command::Write("Thermostat.CurrentTemperature".to_owned(), json!(10).into()),
        Command::Go(Pace::Free),
    ]);
    let (run, rests) = steer(
        &lab,
        lab.sample("warm-up"),
        [go(Pace::To(4)), go(Pace::Beat), write, Move::Rewind],
    );

    assert_eq!(rests[4], paused(5, false, None));
    assert_eq!(
        (
            run.status(),
            &run.outcome(5).unwrap().seen[0].value,
            run.notes.len()
        ),
        (Status::Failed, &json!(11.9), 0)
    );

    let parent = lab
        .workspace
        .find_run(run.header.parent.as_ref().unwrap())
        .unwrap();

    assert_eq!(parent.status(), Status::Failed);
}

#[test]
fn a_replay_that_differs_names_the_first_member_that_did() {
    let lab = Lab::new();
    let mut has_rewound = false;

    let run = lab.run_steered(lab.sample("grid-limit"), Pace::Free, |update, remote| {
        if !matches!(update, Update::Phase(Phase::Ended { .. })) {
            return;
        }
        if has_rewound {
            remote.stop.stop("done");
        } else {
            lab.break_the_cooling();
            remote.rewind();
            has_rewound = true;
        }
    });

    assert_eq!(
        run.notes,
        ["the replay differs from the record: Cooling.StartAbove at 0 s: 30.0 °C → 50.0 °C"]
    );
    assert_eq!(run.status(), Status::Failed);
}

#[test]
fn nothing_that_is_done_after_a_failure_makes_it_a_pass() {
    let lab = Lab::new();
    lab.break_the_cooling();
    let requests = [
        Afterwards::Later,
        Afterwards::Retry,
        Afterwards::GoOn(Pace::Free),
        Afterwards::PlayOn(Ticks::whole_seconds(10)),
    ];
    let (run, _) = steer(
        &lab,
        lab.sample("grid-limit"),
        [go(Pace::Free)].into_iter().chain(requests.map(afterwards)),
    );
    let stored = Run::open(run.path.as_ref().unwrap()).unwrap();

    assert_eq!(
        (
            stored.status(),
            stored.step_status(5),
            stored.step_status(6)
        ),
        (Status::Failed, StepStatus::Failed, StepStatus::Skipped)
    );
    assert_eq!(
        (stored.afterwards[&5].status(), stored.afterwards.len()),
        (StepStatus::Ok, 2)
    );
    assert_eq!(stored.played_on(), Ticks::whole_seconds(19));
    assert!(
        Explanation::all(&stored)[0]
            .lines
            .contains(&"played on, it would pass at 72 s, 9 s later".to_owned())
    );
}

#[test]
fn a_run_that_was_paused_on_a_real_clock_says_so_and_is_not_verified() {
    let lab = Lab::on_real_clock();
    let check = json!({"expect": {"property": "Thermostat.CurrentTemperature", "above": 0}});
    let job = lab.job(parse(&dale(
        json!({"steps": [{"advance": {"seconds": 0.01}}, check]}),
    )));
    let report = |moves: Vec<Move>| {
        lab.workspace
            .report(steer(&lab, job.clone(), moves).0.into())
    };

    assert_eq!(report(vec![]).headline(), Headline::Verified);

    let paused = report(vec![go(Pace::Step)]);
    assert_eq!(paused.headline(), Headline::NeedsReview);
    assert!(
        paused
            .cautions()
            .iter()
            .any(|caution| caution.words.contains("while the plant ran on"))
    );
}
