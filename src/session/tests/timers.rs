//! Holding the host's timers during a pause on a real clock.

use serde_json::{Value, json};

use crate::engine::{Command, Pace, Phase};
use crate::model::Graph;
use crate::record::{Run, Status};
use crate::review::{Doubt, Headline};
use crate::scenario::Literal;
use crate::session::{Job, Remote, Update};
use crate::target::devhost::DevHost;
use crate::testing::{Lab, block_on, dale, parse};

const ROOM: &str = "Thermostat.CurrentTemperature";

/// The room is made cold, and the last step passes only if the plant then runs for some ticks.
fn warming() -> Value {
    json!({"steps": [
        {"set": ROOM, "value": 10},
        {"waitUntil": {"property": ROOM, "above": 12}, "timeoutSeconds": 600},
    ]})
}

fn warming_job(lab: &Lab) -> Job {
    lab.job(parse(&dale(warming())))
}

/// Runs on a thread of its own, since a steering closure is called inside the session's runtime.
fn aside<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

/// Asks the host behind the session's back.
fn fetch(lab: &Lab, route: &[&str]) -> Value {
    let host = DevHost::new(lab.devhost.base().clone()).unwrap();
    aside(|| block_on(host.fetch(route, "")).unwrap())
}

fn is_paused(lab: &Lab) -> bool {
    fetch(lab, &["control", "status"])["paused"] == true
}

fn room_temperature(lab: &Lab) -> f64 {
    let configuration = fetch(lab, &["configuration"]).to_string();
    let graph = Graph::from_configuration(&configuration).unwrap();
    let room = &graph[graph.find(ROOM).unwrap().member];

    let name = format!("{}.{}", room.service, room.name);
    let state = fetch(lab, &["state", &room.block, &name]);
    state["value"].as_f64().unwrap()
}

/// Pauses after the first step and asks for a hold. `while_held` is called once the hold has begun,
/// and has to end the pause.
fn hold(lab: &Lab, while_held: impl FnOnce(&Remote)) -> Run {
    let mut while_held = Some(while_held);

    lab.run_steered(
        warming_job(lab),
        Pace::Step,
        |update, remote| match update {
            Update::Phase(Phase::Paused { .. }) => remote.send(Command::HoldTimers),
            Update::Phase(Phase::Ended { .. }) => remote.stop.stop("done"),
            Update::Changed(offer) => {
                if offer.take().is_some_and(|run| run.is_holding_timers())
                    && let Some(while_held) = while_held.take()
                {
                    while_held(remote);
                }
            }
            _ => {}
        },
    )
}

/// Sends the commands at the first pause, and lets the run go on from any later one.
fn run_with(lab: &Lab, commands: Vec<Command>) -> Run {
    let mut commands = Some(commands);

    lab.run_steered(
        warming_job(lab),
        Pace::Step,
        |update, remote| match update {
            Update::Phase(Phase::Paused { .. }) => {
                for command in commands.take().unwrap_or(vec![Command::Go(Pace::Free)]) {
                    remote.send(command);
                }
            }
            Update::Phase(Phase::Ended { .. }) => remote.stop.stop("done"),
            _ => {}
        },
    )
}

fn hold_doubt(run: &Run) -> Option<Doubt> {
    let mut doubts = Doubt::all_in(run).into_iter();
    doubts.find(|doubt| matches!(doubt, Doubt::TimersHeld(_)))
}

#[test]
fn the_plant_stands_still_while_it_is_held_and_goes_on_afterwards() {
    let lab = Lab::on_real_clock();
    let run = hold(&lab, |remote| {
        assert!(is_paused(&lab));
        let before = room_temperature(&lab);

        // A second plant shows that enough time has passed for a room to warm.
        let witness = aside(|| Lab::on_real_clock().run_dale(warming()).status());
        assert_eq!(witness, Status::Succeeded);

        assert_eq!(room_temperature(&lab), before);
        remote.send(Command::Go(Pace::Free));
    });

    assert_eq!(run.status(), Status::Succeeded, "{:?}", run.error());
    assert!(!run.is_holding_timers());
    assert!(!is_paused(&lab));
}

#[test]
fn a_hold_is_a_doubt_also_in_the_stored_run() {
    let lab = Lab::on_real_clock();
    let run = hold(&lab, |remote| remote.send(Command::Go(Pace::Free)));

    let path = run.path.as_ref().unwrap();
    let stored = Run::open(path).unwrap();
    assert_eq!(stored.timers_held_for(), run.timers_held_for());

    let words = hold_doubt(&stored).unwrap().words(&stored);
    assert!(words.contains("timers were held for"), "{words}");
    let report = lab.workspace.report(stored.into());
    assert_eq!(report.headline(), Headline::NeedsReview);

    // An older stepdeck passes over a key that it does not know, but stops at such an event.
    let text = std::fs::read_to_string(path).unwrap();
    let marks = text.lines().filter(|line| line.contains("timersHeld"));
    let is_changes: Vec<_> = marks.map(|it| it.starts_with(r#"{"changes":"#)).collect();
    assert_eq!(is_changes, [true, true]);

    // A stepdeck that is killed leaves a file that ends in the middle of the hold.
    let end = text.find(r#""timersHeld":false"#).unwrap();
    let cut_short = Run::read(&text.as_bytes()[..end], String::new()).unwrap();
    assert!(!cut_short.is_holding_timers());
    assert!(hold_doubt(&cut_short).is_some());
}

#[test]
fn a_stop_resumes_the_host() {
    let lab = Lab::on_real_clock();
    let run = hold(&lab, |remote| remote.stop.stop("stopped"));

    assert!(run.was_stopped());
    assert!(!run.is_holding_timers());
    assert!(hold_doubt(&run).is_some());
    assert!(!is_paused(&lab));
}

#[test]
fn a_write_by_hand_does_not_take_the_hold_for_someone_elses_pause() {
    let lab = Lab::on_real_clock();
    let run = hold(&lab, |remote| {
        let value = Literal::from(json!(25));
        remote.send(Command::Write("Thermostat.TargetTemperature".into(), value));
        remote.send(Command::HoldTimers);
        remote.send(Command::Go(Pace::Free));
    });

    assert_eq!(run.status(), Status::Succeeded, "{:?}", run.error());
    assert!(run.is_changed_by_hand());
}

#[test]
fn a_host_that_cannot_be_resumed_is_named_in_the_notes_with_the_way_to_do_it() {
    let mut lab = Lab::on_real_clock();
    let demo = lab.demo.take();
    // The run ends by itself once it has lost the host.
    let run = hold(&lab, |_| drop(demo));

    assert_eq!(run.status(), Status::Canceled);
    let note = run.notes.last().unwrap();
    assert!(note.contains("is still paused"), "{note}");
    assert!(note.contains("/api/control/resume"), "{note}");
}

#[test]
fn a_request_that_comes_after_the_one_to_go_on_is_not_kept_for_the_next_pause() {
    let lab = Lab::on_real_clock();
    let run = run_with(&lab, vec![Command::Go(Pace::Step), Command::HoldTimers]);

    assert_eq!(run.status(), Status::Succeeded);
    assert_eq!(run.timers_held_for(), None);
}

#[test]
fn a_stepped_host_is_never_paused() {
    let lab = Lab::new();
    let run = run_with(&lab, vec![Command::HoldTimers, Command::Go(Pace::Free)]);

    assert_eq!(run.status(), Status::Succeeded);
    assert_eq!(run.timers_held_for(), None);
}
