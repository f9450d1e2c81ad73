//! The engine against a target in memory, for what the demo host never does.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Controls, Engine, EventSink, Pace, Phase, Script};
use crate::model::{Change, Graph, LogLine, MemberId, Reading, Ticks};
use crate::record::{Event, Header, HostInfo, Run, Status};
use crate::scenario::Plan;
use crate::target::{Ack, Fault, Target};
use crate::testing::{block_on, dale, parse};

/// A stepped host with one block, and a log that drops its oldest lines as a DevHost's does.
#[derive(Default)]
struct FakeHost {
    now: Ticks,
    log: VecDeque<LogLine>,
    /// The block throws on each move that ends at this time or later.
    throws_from: Option<Ticks>,
    throws_on_read: bool,
    acknowledges: bool,
}

impl FakeHost {
    fn log(&mut self, level: &str, message: &str) {
        if self.log.len() == 2000 {
            self.log.pop_front();
        }
        self.log.push_back(LogLine {
            level: level.to_owned(),
            message: message.to_owned(),
            ..LogLine::default()
        });
    }
}

impl Target for FakeHost {
    fn is_stepped(&self) -> bool {
        true
    }

    fn now(&self) -> Ticks {
        self.now
    }

    async fn write(&mut self, _: MemberId, json: &str) -> Result<Ack, Fault> {
        self.log("Information", &format!("now using {json}"));
        if self.acknowledges {
            return Ok(Ack::default());
        }
        Ok(Ack {
            warning: Some("no answer".to_owned()),
        })
    }

    async fn read(&mut self, _: MemberId) -> Result<Option<Reading>, Fault> {
        if self.throws_on_read {
            self.log("Error", "thrown");
        }
        Ok(Some(json!(1).into()))
    }

    async fn move_clock(&mut self, span: Option<Ticks>) -> Result<(), Fault> {
        self.now = self.now + span.unwrap_or(Ticks::SECOND);
        if self.throws_from.is_some_and(|from| self.now >= from) {
            self.log("Error", "thrown");
        }
        for _ in 0..50 {
            self.log("Information", "chatter");
        }
        Ok(())
    }

    fn take_changes(&mut self) -> Vec<Change> {
        Vec::new()
    }

    async fn take_log(&mut self) -> Vec<LogLine> {
        self.log.drain(..).collect()
    }
}

struct Record(Run);

impl EventSink for Record {
    fn event(&mut self, event: Event) {
        self.0.apply(event);
    }

    fn phase(&mut self, _: Phase) {}
}

/// Plays steps that pass, on the members of [`lock_graph`].
fn play(host: FakeHost, steps: Value) -> Run {
    let scenario = Arc::new(parse(&dale(json!({"steps": steps}))));
    let graph: Arc<Graph> = Arc::new(lock_graph());
    let script = Script {
        plan: Arc::new(Plan::resolve(&scenario, &graph).0.unwrap()),
        scenario: Arc::clone(&scenario),
        graph: Arc::clone(&graph),
        verify_timeout: Duration::ZERO,
    };
    let header = Header::new(&scenario.source, HostInfo::default(), <_>::default());
    let record = Record(Run::new(header, scenario, graph));

    let mut controls = Controls::new(None, Pace::Free);
    let mut engine = Engine::new(host, record, script, &mut controls);
    let ending = block_on(async {
        engine.begin().await;
        engine.play().await
    });

    assert_eq!(ending.status, Status::Succeeded);
    engine.sink.0
}

fn lock_graph() -> Graph {
    let properties = json!([
        {"identifier": "Delay", "schema": {"type": "integer"}},
        {"identifier": "Pin", "schema": {"type": "integer", "writeOnly": true}},
    ]);
    let service = json!({"id": "s", "identifier": "Lock", "serviceProperties": properties});
    let configuration =
        json!({"logicBlocks": [{"id": "b", "name": "Door", "services": [service]}]});
    Graph::from_configuration(&configuration.to_string()).unwrap()
}

/// The virtual time at which each error of the log was recorded.
fn error_times(run: &Run) -> Vec<Ticks> {
    let errors = run.logs.iter().filter(|entry| entry.line.level == "Error");
    errors.map(|entry| run.timeline.time(entry.frame)).collect()
}

#[test]
fn every_exception_of_a_long_step_is_recorded_and_the_first_at_its_time() {
    let host = FakeHost {
        throws_from: Some(Ticks::whole_seconds(7)),
        ..FakeHost::default()
    };

    let times = error_times(&play(host, json!([{"advance": {"seconds": 200}}])));

    assert_eq!(times.len(), 194);
    assert_eq!(times[0], Ticks::whole_seconds(7));
}

#[test]
fn an_exception_during_the_last_check_is_recorded() {
    let host = FakeHost {
        throws_on_read: true,
        ..FakeHost::default()
    };

    let run = play(
        host,
        json!([{"expect": {"property": "Door.Delay", "equals": 1}}]),
    );

    assert_eq!(error_times(&run).len(), 1);
}

#[test]
fn a_write_that_the_block_did_not_confirm_is_marked() {
    for acknowledges in [true, false] {
        let host = FakeHost {
            acknowledges,
            ..FakeHost::default()
        };

        let run = play(host, json!([{"set": "Door.Delay", "value": 2}]));

        assert_eq!(run.outcome(0).unwrap().unacknowledged, !acknowledges);
    }
}

#[test]
fn a_secret_is_struck_from_a_log_line_that_does_not_name_its_member() {
    let steps = json!([{"set": "Door.Pin", "value": 4711}, {"set": "Door.Delay", "value": 30}]);

    let run = play(FakeHost::default(), steps);

    let messages: Vec<_> = run.logs.iter().map(|entry| &entry.line.message).collect();
    assert_eq!(messages, ["now using ***", "now using 30"]);
}
