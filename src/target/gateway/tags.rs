//! A gateway as the target of a run.

use std::sync::Arc;

use serde_json::Value;
use tokio::time::Instant;

use super::client::Gateway;
use crate::model::{Change, Graph, MemberId, Reading, Ticks};
use crate::target::{Ack, Fault, Target};

/// The tags of one run. It makes only the requests that the steps ask for.
pub struct GatewayTarget {
    gateway: Gateway,
    graph: Arc<Graph>,
    started: Instant,
    changes: Vec<Change>,
    /// The reply to the latest read or write, for the result file.
    response: Value,
}

impl GatewayTarget {
    pub fn new(gateway: Gateway, graph: Arc<Graph>) -> Self {
        Self {
            gateway,
            graph,
            started: Instant::now(),
            changes: Vec::new(),
            response: Value::Null,
        }
    }
}

impl Target for GatewayTarget {
    fn is_stepped(&self) -> bool {
        false
    }

    fn now(&self) -> Ticks {
        Ticks::from_duration(self.started.elapsed())
    }

    async fn write(&mut self, member: MemberId, json: &str) -> Result<Ack, Fault> {
        let path = &self.graph[member].path;
        self.gateway.write(path, json, &mut self.response).await
    }

    async fn read(&mut self, member: MemberId) -> Result<Option<Reading>, Fault> {
        let path = &self.graph[member].path;
        let reading = self.gateway.read(path, &mut self.response).await?;

        self.changes.push((member, reading.clone()));
        Ok(Some(reading))
    }

    fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    fn take_response(&mut self) -> Value {
        self.response.take()
    }
}
