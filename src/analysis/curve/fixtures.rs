//! Timelines and runs for the tests of curves and of the scope.

use serde_json::Value;

use super::{Grid, Signals, Window};
use crate::model::{Address, Graph, Ticks};
use crate::record::{Run, Timeline};

/// Live values that a test makes up.
#[derive(Debug, Default)]
pub struct Recording {
    pub graph: Graph,
    pub timeline: Timeline,
}

impl Recording {
    /// A member named `x`, with a frame for each of its values.
    pub fn of<V: Into<Value>>(values: impl IntoIterator<Item = (f64, V)>) -> Self {
        let mut recording = Self::default();
        for (seconds, value) in values {
            recording.push(seconds, [("x", value.into())]);
        }
        recording
    }

    pub fn push<'a>(&mut self, seconds: f64, values: impl IntoIterator<Item = (&'a str, Value)>) {
        let values = values
            .into_iter()
            .map(|(path, value)| (self.graph.add_tag(path), value))
            .collect();
        self.timeline
            .push(Ticks::from_seconds(seconds), None, values);
    }

    /// Lets time pass with no change.
    pub fn until(mut self, seconds: f64) -> Self {
        self.push(seconds, []);
        self
    }

    pub fn x(&self) -> Address {
        self.graph.find("x").unwrap()
    }

    pub fn signals(&self) -> Signals<'_> {
        Signals {
            graph: &self.graph,
            timeline: &self.timeline,
            run: None,
        }
    }

    pub fn grid(&self, columns: usize) -> Grid<'_> {
        Grid::new(self.signals(), Window::whole(self.signals()), columns)
    }
}

pub fn window(start: i64, end: i64) -> Window {
    Window {
        start: Ticks::whole_seconds(start),
        end: Ticks::whole_seconds(end),
    }
}

/// A valve is told to open at 0.51 s. Its tags are read at 0.51 s, 0.82 s and 2.52 s.
pub fn plc_run() -> Run {
    let file = include_bytes!("../../../tests/formats/v1/plc-run.jsonl");
    Run::read(file.as_slice(), "plc-run.jsonl".to_owned()).unwrap()
}
