//! Plays a scenario on a [`FakeTarget`], with commands in place of a person at the keys.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::FakeTarget;
use crate::engine::{
    Afterwards, Command, Controls, Engine, EventSink, HandWrite, Pace, Phase, Script,
};
use crate::record::{Event, Header, HostInfo, Outcome, Run};
use crate::scenario::{Plan, Scenario};
use crate::testing::{block_on, dale, parse};

pub struct Player {
    scenario: Scenario,
    pace: Pace,
    first_commands: Vec<Command>,
    at_pauses: VecDeque<Vec<Command>>,
    replay: Option<(usize, Vec<HandWrite>)>,
    afterwards: Vec<Afterwards>,
}

impl Player {
    pub fn new(scenario: Scenario) -> Self {
        Self {
            scenario,
            pace: Pace::Free,
            first_commands: Vec::new(),
            at_pauses: VecDeque::new(),
            replay: None,
            afterwards: Vec::new(),
        }
    }

    /// For a Dale scenario with these keys.
    pub fn of(keys: Value) -> Self {
        Self::new(parse(&dale(keys)))
    }

    pub fn of_steps(steps: Value) -> Self {
        Self::of(json!({"steps": steps}))
    }

    pub fn starting_at(mut self, pace: Pace) -> Self {
        self.pace = pace;
        self
    }

    /// Sends a command before the run begins.
    pub fn send(mut self, command: Command) -> Self {
        self.first_commands.push(command);
        self
    }

    /// Sends these at the next pause. At a pause with no commands, the run is told to go on freely.
    pub fn at_pause(mut self, commands: impl Into<Vec<Command>>) -> Self {
        self.at_pauses.push_back(commands.into());
        self
    }

    pub fn replaying(mut self, step: usize, writes: Vec<HandWrite>) -> Self {
        self.replay = Some((step, writes));
        self
    }

    pub fn afterwards(mut self, request: Afterwards) -> Self {
        self.afterwards.push(request);
        self
    }

    pub fn play(self, target: FakeTarget) -> Played {
        let script = script_for(self.scenario, &target);
        let requests = Rc::clone(&target.requests);

        let (commands, inbox) = mpsc::unbounded_channel();
        for command in self.first_commands {
            commands.send(command).unwrap();
        }
        let sink = Sink {
            run: empty_run(&script),
            pauses: Vec::new(),
            at_pauses: self.at_pauses,
            commands,
        };

        let mut controls = Controls::new(Some(inbox), self.pace);
        let mut engine = Engine::new(target, sink, script, &mut controls);
        block_on(async {
            engine.begin().await;
            if let Some((step, writes)) = self.replay {
                assert!(engine.replay(step, writes).await.is_none());
            }

            let ending = engine.play().await;
            engine.sink.event(Event::Finished(ending));
            for request in self.afterwards {
                engine.afterwards(request).await;
            }
        });

        Played {
            is_host_lost: engine.lost().is_some(),
            hand_writes: engine.hand_writes().to_vec(),
            requests: requests.take(),
            run: engine.sink.run,
            pauses: engine.sink.pauses,
        }
    }
}

fn script_for(scenario: Scenario, target: &FakeTarget) -> Script {
    let (plan, findings) = Plan::resolve(&scenario, &target.graph);
    assert!(plan.is_some(), "{findings:?}");
    Script {
        scenario: Arc::new(scenario),
        graph: Arc::clone(&target.graph),
        plan: Arc::new(plan.unwrap()),
        verify_timeout: Duration::ZERO,
    }
}

fn empty_run(script: &Script) -> Run {
    let started = jiff::Timestamp::UNIX_EPOCH;
    let header = Header::new(&script.scenario.source, HostInfo::default(), started);
    Run::new(
        header,
        Arc::clone(&script.scenario),
        Arc::clone(&script.graph),
    )
}

struct Sink {
    run: Run,
    pauses: Vec<String>,
    at_pauses: VecDeque<Vec<Command>>,
    commands: mpsc::UnboundedSender<Command>,
}

impl EventSink for Sink {
    fn event(&mut self, event: Event) {
        self.run.apply(event);
    }

    fn phase(&mut self, phase: Phase) {
        let Phase::Paused {
            step,
            inside,
            reason,
        } = phase
        else {
            return;
        };
        let place = if inside { "in" } else { "before" };
        let mut pause = format!("{place} step {step} at {}", self.run.timeline.end());
        if let Some(reason) = reason {
            pause += &format!(": {reason}");
        }
        self.pauses.push(pause);

        let go_on = vec![Command::Go(Pace::Free)];
        for command in self.at_pauses.pop_front().unwrap_or(go_on) {
            self.commands.send(command).unwrap();
        }
    }
}

pub struct Played {
    pub run: Run,
    /// All that the target was asked.
    pub requests: Vec<String>,
    /// Each pause, such as `before step 1 at 2 s: breakpoint`. Steps count from 0.
    pub pauses: Vec<String>,
    pub hand_writes: Vec<HandWrite>,
    pub is_host_lost: bool,
}

impl Played {
    pub fn outcome(&self, step: usize) -> &Outcome {
        self.run.outcome(step).unwrap()
    }

    /// A step's status, and its sentence.
    pub fn said(&self, step: usize) -> String {
        let status = self.run.step_status(step).word();
        format!("{status}: {}", self.outcome(step).detail)
    }

    /// The virtual time that the run has reached.
    pub fn seconds(&self) -> f64 {
        self.run.timeline.end().seconds()
    }

    /// The first watched member in each sample, with the step after which that was taken.
    pub fn samples(&self) -> Vec<(Option<usize>, Value)> {
        let samples = self.run.samples.iter();
        samples
            .map(|sample| (sample.step, sample.values[0].clone()))
            .collect()
    }
}
