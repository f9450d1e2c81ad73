//! An Ignition gateway, through its four WebDev endpoints.

mod client;
mod cookies;
mod login;
mod proxy;
mod reply;
mod trust;

use std::sync::Arc;

use serde_json::Value;
use tokio::time::Instant;

pub use client::{Access, Gateway, TagEntry};

use super::{Ack, Fault, Target};
use crate::model::{Change, Graph, MemberId, Reading, Ticks};

/// A gateway as the target of a run. It makes only the requests that the steps ask for.
pub struct Tags {
    gateway: Gateway,
    graph: Arc<Graph>,
    started: Instant,
    changes: Vec<Change>,
    response: Value,
}

impl Tags {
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

impl Target for Tags {
    fn is_stepped(&self) -> bool {
        false
    }

    fn now(&self) -> Ticks {
        Ticks::from_duration(self.started.elapsed())
    }

    async fn write(&mut self, member: MemberId, json: &str) -> Result<Ack, Fault> {
        self.gateway
            .write(&self.graph[member].path, json, &mut self.response)
            .await
    }

    async fn read(&mut self, member: MemberId) -> Result<Option<Reading>, Fault> {
        let reading = self
            .gateway
            .read(&self.graph[member].path, &mut self.response)
            .await?;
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
