//! A target in memory, which does what a test has scripted and notes what it is asked.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use crate::model::{Change, Graph, LogLine, MemberId, Reading, Ticks};
use crate::record::testing::tank_configuration;
use crate::target::{Ack, Fault, Target};

/// A DevHost's log drops its oldest lines beyond this many.
const LOG_LINES: usize = 2000;

#[derive(Default)]
pub struct FakeTarget {
    pub graph: Arc<Graph>,
    /// Each request, such as `write Tank.Delay 2`, `read Tank.Level`, `advance 1 s`, `hop` or
    /// `confirm`.
    pub requests: Rc<RefCell<Vec<String>>>,

    is_real: bool,
    now: Ticks,
    readings: HashMap<MemberId, Reading>,
    untaken: Vec<Change>,
    log: VecDeque<LogLine>,

    schedule: BTreeMap<Ticks, Vec<Change>>,
    /// What a write of each member sets off.
    effects: Vec<(MemberId, Change)>,
    /// The requests that start with each text, and the fault that answers them.
    faults: Vec<(String, Fault)>,
    /// The block throws on the requests that start with this text, from this time on.
    throws: Option<(String, Ticks)>,
    write_warning: Option<String>,
}

impl FakeTarget {
    /// The tank on a stepped clock. It is empty and not filling, and nothing is scheduled.
    pub fn stepped() -> Self {
        let graph = Graph::from_configuration(&tank_configuration().to_string()).unwrap();
        let target = Self {
            graph: Arc::new(graph),
            ..Self::default()
        };
        target.with("Tank.Level", 0).with("Tank.Filling", false)
    }

    /// The same on a real clock, where what is scheduled arrives as soon as the engine listens.
    pub fn real() -> Self {
        Self {
            is_real: true,
            ..Self::stepped()
        }
    }

    pub fn gateway(tags: &[&str]) -> Self {
        Self {
            graph: Arc::new(Graph::of_tags(tags.iter().copied())),
            is_real: true,
            ..Self::default()
        }
    }

    /// Gives a member the value that it starts with.
    pub fn with(mut self, path: &str, value: impl Into<Value>) -> Self {
        self.apply(self.change(path, value));
        self
    }

    pub fn with_quality(mut self, path: &str, value: impl Into<Value>, quality: &str) -> Self {
        let (member, mut reading) = self.change(path, value);
        reading.quality = Some(quality.to_owned());
        self.apply((member, reading));
        self
    }

    /// Schedules a change. A hop goes to the next time that has one.
    pub fn at(mut self, seconds: i64, path: &str, value: impl Into<Value>) -> Self {
        let change = self.change(path, value);
        let time = Ticks::whole_seconds(seconds);
        self.schedule.entry(time).or_default().push(change);
        self
    }

    /// The level rises by one each second, up to this one.
    pub fn filling_to(mut self, level: i64) -> Self {
        for second in 1..=level {
            self = self.at(second, "Tank.Level", second);
        }
        self
    }

    /// Each write of `written` changes the member at `path` at once.
    pub fn on_write(mut self, written: &str, path: &str, value: impl Into<Value>) -> Self {
        self.effects
            .push((self.member(written), self.change(path, value)));
        self
    }

    pub fn failing(mut self, request: &str, fault: Fault) -> Self {
        self.faults.push((request.to_owned(), fault));
        self
    }

    pub fn throwing(mut self, request: &str, from_second: i64) -> Self {
        self.throws = Some((request.to_owned(), Ticks::whole_seconds(from_second)));
        self
    }

    pub fn never_acknowledging(mut self) -> Self {
        self.write_warning = Some("no answer".to_owned());
        self
    }

    fn member(&self, path: &str) -> MemberId {
        self.graph.find(path).unwrap().member
    }

    fn change(&self, path: &str, value: impl Into<Value>) -> Change {
        (self.member(path), Reading::from(value.into()))
    }

    fn apply(&mut self, (member, reading): Change) {
        self.readings.insert(member, reading.clone());
        self.untaken.push((member, reading));
    }

    fn next_scheduled(&self) -> Option<Ticks> {
        self.schedule.keys().next().copied()
    }

    fn run_until(&mut self, time: Ticks) {
        self.now = time;
        let later = self.schedule.split_off(&(time + Ticks(1)));
        let due = std::mem::replace(&mut self.schedule, later);
        for change in due.into_values().flatten() {
            self.apply(change);
        }
    }

    /// Notes a request, and throws or fails if that is scripted for it.
    fn receive(&mut self, request: String) -> Result<(), Fault> {
        self.requests.borrow_mut().push(request.clone());

        if let Some((start, from)) = &self.throws
            && request.starts_with(start)
            && self.now >= *from
        {
            self.log("Error", "thrown");
        }

        let mut faults = self.faults.iter();
        match faults.find(|(start, _)| request.starts_with(start)) {
            Some((_, fault)) => Err(fault.clone()),
            None => Ok(()),
        }
    }

    fn log(&mut self, level: &str, message: &str) {
        if self.log.len() == LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back(LogLine {
            level: level.to_owned(),
            message: message.to_owned(),
            ..LogLine::default()
        });
    }
}

impl Target for FakeTarget {
    fn is_stepped(&self) -> bool {
        !self.is_real
    }

    fn now(&self) -> Ticks {
        self.now
    }

    async fn write(&mut self, member: MemberId, json: &str) -> Result<Ack, Fault> {
        self.receive(format!("write {} {json}", self.graph[member].path))?;
        self.log("Information", &format!("now using {json}"));

        let value: Value = serde_json::from_str(json).unwrap();
        self.apply((member, value.into()));
        for (cause, effect) in self.effects.clone() {
            if cause == member {
                self.apply(effect);
            }
        }
        Ok(Ack {
            warning: self.write_warning.clone(),
        })
    }

    async fn read(&mut self, member: MemberId) -> Result<Option<Reading>, Fault> {
        self.receive(format!("read {}", self.graph[member].path))?;
        Ok(self.readings.get(&member).cloned())
    }

    async fn move_clock(&mut self, span: Option<Ticks>) -> Result<(), Fault> {
        if let Some(span) = span {
            self.run_until(self.now + span);
            self.receive(format!("advance {span}"))?;
        } else {
            self.run_until(self.next_scheduled().unwrap_or(self.now));
            self.receive("hop".to_owned())?;
        }

        // A DevHost logs so much that a long step would push its own first lines out.
        for _ in 0..50 {
            self.log("Information", "chatter");
        }
        Ok(())
    }

    async fn changed(&mut self) -> Result<(), Fault> {
        if self.is_real
            && let Some(time) = self.next_scheduled()
        {
            self.run_until(time);
            return Ok(());
        }
        std::future::pending().await
    }

    fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.untaken)
    }

    async fn take_log(&mut self) -> Vec<LogLine> {
        self.log.drain(..).collect()
    }

    async fn confirm(&mut self) -> Result<(), Fault> {
        self.receive("confirm".to_owned())
    }
}
