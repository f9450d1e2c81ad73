//! Starting, steering and stopping a run.

use std::sync::Arc;

use crate::engine::{Afterwards, Command, Pace, Phase};
use crate::record::{Run, StepStatus};
use crate::scenario::{Scenario, Step};
use crate::session::why_no_rewind;
use crate::target::StartOptions;
use crate::tui::action::{Action, Group, Refusal, grouped, require};
use crate::tui::dialogs::{ConditionDialog, Question};
use crate::tui::message::{Effect, HostJob};
use crate::tui::screen::{Next, Outcome, Screen};
use crate::tui::shared::{Activity, Shared};
use crate::tui::theme::Tone;
use crate::tui::widgets::text::Toned;

pub fn actions<S: Screen>(shared: &Shared) -> Vec<Action<S>> {
    let mut actions = starting(shared);
    actions.extend(steering(shared));
    actions.extend(debugging(shared));
    grouped(Group::Running, actions)
}

fn starting<S: Screen>(shared: &Shared) -> Vec<Action<S>> {
    vec![
        Action::new("r", "run", "Run from the start", |_, shared| {
            start(shared, Pace::Free, StartOptions::default())
        })
        .when(can_start(shared)),
        Action::new("N", "restart", "Start over, paused", |_, shared| {
            start(shared, Pace::Paused, StartOptions::default())
        })
        .when(can_start(shared)),
        Action::new("!", "take over", "Take over a busy host", take_over)
            .when(can_start(shared))
            .rare(),
        Action::new("A", "auto", "Rerun on save: on or off", toggle_rerun)
            .when(can_rerun_on_save(shared))
            .rare(),
    ]
}

fn steering<S: Screen>(shared: &Shared) -> Vec<Action<S>> {
    let is_under_way = require(shared.playing().is_some(), "there is no run to pause");
    let has_job = require(shared.job.is_some(), "nothing is running");
    vec![
        Action::new("n Space", "step", "Run the next step", |_, shared| {
            go(shared, Pace::Step)
        })
        .when(can_go(shared)),
        Action::new(
            "c",
            "continue",
            "Continue, past a failure too",
            |_, shared| go(shared, Pace::Free),
        )
        .when(can_go(shared)),
        Action::new("i", "into", "Step into time", |_, shared| {
            go(shared, Pace::Beat)
        })
        .when(can_go(shared)),
        Action::new("g", "to cursor", "Run to the selected step", go_to_cursor)
            .when(can_go(shared)),
        Action::new("p", "pause", "Pause", pause)
            .when(is_under_way)
            .when(require(!shared.has_ended(), "the run has ended")),
        Action::new("H", "hold timers", "Hold the host's timers", hold_timers)
            .when(can_hold_timers(shared)),
        Action::new("x", "stop", "Stop", stop).when(has_job),
        Action::new("+ =", "faster", "Play faster", |_, shared| {
            change_speed(shared, 1)
        })
        .when(shared.need_hosts())
        .rare(),
        Action::new("-", "slower", "Play slower", |_, shared| {
            change_speed(shared, -1)
        })
        .when(shared.need_hosts())
        .rare(),
    ]
}

fn debugging<S: Screen>(shared: &Shared) -> Vec<Action<S>> {
    vec![
        Action::new("b", "break", "Set or clear a breakpoint", toggle_breakpoint)
            .when(shared.need_hosts()),
        Action::new(
            "B",
            "break on",
            "Break on a condition or time",
            |_, shared| Ok(Next::open(ConditionDialog::new(shared))),
        )
        .when(shared.need_hosts())
        .when(shared.open()),
        Action::new("u", "back", "Step back, by a replay", rewind).when(can_rewind(shared)),
        Action::new(".", "again", "Run the failed step again", retry).when(failed_step(shared)),
        Action::new("L", "later?", "Would it pass later?", |_, shared| {
            play_until_it_holds(shared)
        })
        .when(can_ask_about_later(shared))
        .waiting_for_end(),
    ]
}

fn can_start(shared: &Shared) -> Result<(), Refusal> {
    shared.need_hosts()?;
    let open = shared.open()?;
    require(!open.is_deleted, "the file is gone")?;
    require(
        !open.file.is_broken(),
        "the file has errors, so it cannot run. o opens it at the first",
    )
}

/// Starts a run of the selected scenario, after a question if it would disturb anyone.
pub fn start(shared: &mut Shared, pace: Pace, options: StartOptions) -> Outcome {
    can_start(shared)?;
    let open = shared.open()?;
    let scenario = Arc::clone(&open.file);
    let job = HostJob::Play {
        scenario: Arc::clone(&scenario),
        pace,
        options,
        pins: open.marks.pins.clone(),
    };
    let begin = |shared: &mut Shared| {
        shared.begin(job);
        Ok(Next::EnterScenario)
    };

    let mut warnings = disturbances(shared, &scenario, options);
    if scenario.capabilities().moves_equipment {
        warnings.extend(writes_of(&scenario.id, &scenario.steps));
        return Ok(Next::open(Question::before_writes(shared, warnings, begin)));
    }
    if !warnings.is_empty() {
        return Ok(Next::open(Question::new("Run?", warnings, begin)));
    }
    begin(shared)
}

/// What starting a run would put an end to.
fn disturbances(shared: &Shared, scenario: &Scenario, options: StartOptions) -> Vec<Toned> {
    let mut sentences = Vec::new();

    if shared.suite().is_some() {
        sentences.push("This stops the suite that is running.".to_owned());
    } else if let Some(other) = shared.parked.as_ref().filter(|_| shared.is_mid_run()) {
        sentences.push(format!("This stops the run of {}.", other.file.id));
    }

    let host = shared.hosts.of(scenario.dialect);
    if let (Some(present), Some(wanted)) = (host.topology(), scenario.topology())
        && present != wanted
        && !host.is_disposable()
    {
        sentences.push(format!(
            "The host is on '{present}'. Switch it to '{wanted}'?"
        ));
    }

    if options.restart {
        sentences.push("This resets the host, and ends any run on it. Take it over?".to_owned());
    }
    sentences
        .into_iter()
        .map(|text| Tone::Text.of(text))
        .collect()
}

/// The writes of some steps, for a question.
pub fn writes_of(what: &str, steps: &[Step]) -> Vec<Toned> {
    let writes: Vec<Toned> = steps
        .iter()
        .filter_map(|step| step.action.write())
        .map(|(name, literal)| Tone::Text.of(format!("  {} = {}", name.text, literal.value)))
        .collect();

    if writes.is_empty() {
        return vec![Tone::Accent.of(format!("{what} writes nothing"))];
    }
    let mut paragraphs = vec![Tone::Accent.of(format!("{what} writes:"))];
    paragraphs.extend(writes);
    paragraphs
}

fn take_over<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    let options = StartOptions {
        restart: true,
        ..StartOptions::default()
    };
    start(shared, Pace::Free, options)
}

fn can_rerun_on_save(shared: &Shared) -> Result<(), Refusal> {
    shared.need_hosts()?;
    require(
        !shared.open()?.file.capabilities().moves_equipment,
        "a PLC scenario moves real equipment, so saving it never runs it",
    )
}

fn toggle_rerun<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    shared.reruns_on_save = !shared.reruns_on_save;
    let state = if shared.reruns_on_save { "on" } else { "off" };
    shared.say(Tone::Info, format!("rerun on save is {state}"));
    Ok(Next::Stay)
}

fn can_go(shared: &Shared) -> Result<(), Refusal> {
    match shared.activity() {
        Activity::Idle if shared.host().live.is_lost() && shared.open()?.is_own_run => {
            Err("the host is gone. r tries a new run".into())
        }
        Activity::Idle => can_start(shared),
        Activity::Playing(Phase::Ended { next: None }) => {
            Err("the run has ended. r runs it again, and N steps through it".into())
        }
        Activity::Preparing | Activity::Playing(_) => Ok(()),
    }
}

/// Lets the run go on at some pace. With no run, it starts one.
fn go(shared: &mut Shared, pace: Pace) -> Outcome {
    match shared.activity() {
        Activity::Idle => start(shared, pace, StartOptions::default()),
        Activity::Playing(&Phase::Ended { next: Some(next) }) => {
            go_past_failure(shared, next, pace)
        }
        Activity::Preparing | Activity::Playing(_) => {
            shared.set_going(Command::Go(pace));
            Ok(Next::Stay)
        }
    }
}

fn go_past_failure(shared: &mut Shared, next: usize, pace: Pace) -> Outcome {
    let go_on = move |shared: &mut Shared| {
        shared.set_going(Command::Afterwards(Afterwards::GoOn(pace)));
        shared.say(
            Tone::Info,
            "going on past the failure. The run stays failed",
        );
        Ok(Next::Stay)
    };

    let scenario = shared.open()?.shown();
    if !scenario.capabilities().moves_equipment {
        return go_on(shared);
    }
    let steps = match pace {
        Pace::Free | Pace::To(_) => &scenario.steps[next..],
        Pace::Paused | Pace::Beat | Pace::Step => &scenario.steps[next..=next],
    };
    let writes = writes_of("Going on past the failure", steps);
    Ok(Next::open(Question::before_writes(shared, writes, go_on)))
}

fn go_to_cursor<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    let target = shared.open()?.step;
    if let Activity::Playing(Phase::Paused { step, .. }) = shared.activity() {
        require(
            target > *step,
            "the run has reached the cursor already. Move it to a later step",
        )?;
    }
    go(shared, Pace::To(target))
}

fn pause<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    shared.send(Command::Go(Pace::Paused));
    Ok(Next::Stay)
}

fn can_hold_timers(shared: &Shared) -> Result<(), Refusal> {
    let run = shared.need_run()?;
    require(
        shared.is_paused() && !run.header.host.stepped,
        "timers are held during a pause on a real clock",
    )?;
    require(!run.is_holding_timers(), "the timers are held already")?;
    require(
        run.scenario.capabilities().can_hold_timers,
        "this host's timers cannot be held",
    )
}

fn hold_timers<S>(_: &mut S, _: &mut Shared) -> Outcome {
    let paragraphs = vec![
        Tone::Text.of(
            "The plant runs on while this run is paused. Holding the host's timers keeps it still \
             until the run goes on.",
        ),
        Tone::Warn.of(
            "The blocks' own clocks do not stop, and ticks that fall due are lost. So this run will \
             have a doubt, and cannot be verified until someone settles that.",
        ),
    ];
    Ok(Next::open(Question::new(
        "Hold the timers?",
        paragraphs,
        |shared| {
            shared.send(Command::HoldTimers);
            Ok(Next::Stay)
        },
    )))
}

fn stop<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    shared.ask_for(Effect::Stop);
    Ok(Next::Stay)
}

fn change_speed(shared: &mut Shared, by: isize) -> Outcome {
    shared.speed = shared.speed.faster_by(by);
    shared.send(Command::Speed(shared.speed.factor()));
    shared.say(
        Tone::Info,
        format!("a stepped run plays at {}", shared.speed),
    );
    Ok(Next::Stay)
}

fn toggle_breakpoint<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    let open = shared.open_mut()?;
    let scenario = Arc::clone(open.shown());
    require(!scenario.steps.is_empty(), "there is no step to break on")?;

    open.marks.toggle_breakpoint(&scenario, open.step);
    shared.marks_changed();
    Ok(Next::Stay)
}

fn can_rewind(shared: &Shared) -> Result<(), Refusal> {
    shared.need_hosts()?;
    // A second step back may come while the first is still being prepared.
    if shared.activity() == Activity::Preparing {
        return Ok(());
    }

    if let Some(why) = why_no_rewind(shared.need_run()?) {
        return Err(why.to_string().into());
    }
    require(
        shared.activity() != Activity::Idle,
        "this run no longer has the host, so it cannot step back. N steps through it afresh",
    )
}

fn rewind<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    shared.rewind();
    Ok(Next::Stay)
}

/// For what can be done only once the result is fixed, with the host as the run left it.
pub fn need_ended_run(shared: &Shared) -> Result<(), Refusal> {
    shared.need_hosts()?;
    match shared.activity() {
        Activity::Idle => Err("no run has the host now. r runs the scenario".into()),
        _ => require(
            !shared.is_mid_run(),
            "the run has not ended yet. c continues it",
        ),
    }
}

/// The step that failed last, in a run that has ended and still has the host.
fn failed_step(shared: &Shared) -> Result<usize, Refusal> {
    need_ended_run(shared)?;
    last_failure(shared.need_run()?)
}

fn last_failure(run: &Run) -> Result<usize, Refusal> {
    let mut attempts = run.afterwards.iter();
    let afterwards = attempts.rfind(|(_, attempt)| attempt.status() == StepStatus::Failed);
    let last = afterwards.map(|(step, _)| *step).max(run.failures().last());
    Ok(last.ok_or("no step has failed")?)
}

fn retry<S>(_: &mut S, shared: &mut Shared) -> Outcome {
    let again = |shared: &mut Shared| {
        shared.set_going(Command::Afterwards(Afterwards::Retry));
        Ok(Next::Stay)
    };

    let step = failed_step(shared)?;
    let scenario = shared.open()?.shown();
    if !scenario.capabilities().moves_equipment {
        return again(shared);
    }
    let writes = writes_of("Repeating the step", &scenario.steps[step..=step]);
    Ok(Next::open(Question::before_writes(shared, writes, again)))
}

fn can_ask_about_later(shared: &Shared) -> Result<(), Refusal> {
    if !can_be_had_again(shared) {
        need_ended_run(shared)?;
    }
    let run = shared.need_run()?;
    let failed = &run.scenario.steps[last_failure(run)?];
    require(
        failed.action.check().is_some(),
        "only a check can pass later. t plays on",
    )
}

fn play_until_it_holds(shared: &mut Shared) -> Outcome {
    can_ask_about_later(shared)?;
    if can_be_had_again(shared) {
        return Ok(offer_rerun(play_until_it_holds));
    }
    shared.set_going(Command::Afterwards(Afterwards::Later));
    Ok(Next::Stay)
}

/// A run that was found on disk no longer has the host. A stepped one can be had again, by running
/// it.
pub fn can_be_had_again(shared: &Shared) -> bool {
    let is_repeatable = |run: &Arc<Run>| run.header.host.stepped && run.status().is_definite();
    shared.activity() == Activity::Idle
        && shared.need_hosts().is_ok()
        && shared.run().is_some_and(is_repeatable)
}

/// Offers to run the scenario again, and to do `then` at the end of that run.
pub fn offer_rerun(then: fn(&mut Shared) -> Outcome) -> Next {
    let question =
        "That run no longer has the host. Run the scenario again, and play on from its end?";
    let rerun = move |shared: &mut Shared| {
        let next = start(shared, Pace::Free, StartOptions::default())?;
        shared.do_after_run(then);
        Ok(next)
    };
    Next::open(Question::new(
        "Run again?",
        vec![Tone::Text.of(question)],
        rerun,
    ))
}
