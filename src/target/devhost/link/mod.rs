//! One generation of a DevHost, as the target of a run.

mod clock;
mod start;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, timeout};

use self::clock::Oversight;
use super::api::{USUAL, reason};
use super::framing::Signal;
use super::hub::Hub;
use super::log::{LogTail, conceal};
use super::mirror::{Mirror, Written};
use super::{DevHost, suspension};
use crate::model::{Change, Graph, LogLine, MemberId, Reading, Ticks};
use crate::target::{Ack, Fault, Target};

/// The host gives up on a block's acknowledgement after 5 s, and 0.10.5 then still answers 200.
const UNACKNOWLEDGED: Duration = Duration::from_millis(4900);

pub struct DevHostTarget {
    host: DevHost,
    graph: Arc<Graph>,
    hub: Hub,
    mirror: Mirror,
    log: LogTail,
    oversight: Oversight,
    stepped: bool,
    /// The stepped clock at the start, and where we last left it.
    origin: Ticks,
    clock: Ticks,
    started: Instant,
    /// Why the hub closed, once it has.
    closed: Option<Fault>,
}

impl DevHostTarget {
    /// Takes in one batch from the hub, and gives the newest fence in it.
    fn absorb(&mut self, batch: Result<Vec<Signal>, String>) -> Result<Option<u64>, ()> {
        let signals = batch.map_err(|why| self.note_closed(&why))?;

        let mut fence = None;
        for signal in signals {
            match signal {
                Signal::Value(member, value) => self.mirror.observe(member, value),
                Signal::Fence(id) => fence = Some(id),
            }
        }
        Ok(fence)
    }

    /// The cause is settled at once, since only now can a suspension be told to be it.
    fn note_closed(&mut self, why: &str) {
        if self.closed.is_none() {
            self.closed = Some(match self.hub.suspension() {
                Some(time) => Fault::Lost(suspension::explain(time)),
                None => hub_lost(&self.host, why),
            });
        }
    }

    fn absorb_waiting(&mut self) {
        while let Some(batch) = self.hub.try_next() {
            let _ = self.absorb(batch);
        }
    }

    async fn fence(&mut self, idle: bool) -> Result<(), Fault> {
        let id = self.hub.send_fence();
        loop {
            let batch = timeout(USUAL, self.hub.next())
                .await
                .unwrap_or_else(|_| Err("the hub fell silent".to_owned()));
            match self.absorb(batch) {
                Ok(fence) if fence == Some(id) => break,
                Ok(_) => {}
                Err(()) => return Err(self.diagnose().await),
            }
        }
        self.mirror.fenced(idle);
        Ok(())
    }

    async fn diagnose(&self) -> Fault {
        match unencodable_member(&self.host, &self.graph).await {
            Some(path) => Fault::Lost(not_finite(&path)),
            None => self
                .closed
                .clone()
                .unwrap_or_else(|| hub_lost(&self.host, "the hub is closed")),
        }
    }

    async fn set(&mut self, member: MemberId, body: String) -> Result<Ack, Fault> {
        let member = &self.graph[member];
        let sent = Instant::now();
        let reply = self
            .host
            .post(
                &["dale", "property", &member.service_id, &member.name],
                "",
                body,
            )
            .await?;
        let json = reply.json();
        let unacknowledged = match reply.status {
            200 if json.is_some() || reply.body.is_empty() => sent.elapsed() >= UNACKNOWLEDGED,
            400 if json.is_some_and(|json| json["reason"] == "unacknowledged") => true,
            400 | 500 if member.schema.has_secret() => {
                return Err(Fault::Refused("the host refused the value".into()));
            }
            400 => {
                return Err(Fault::Refused(format!(
                    "the host refused the value: {}",
                    reason(&reply)
                )));
            }
            500 if reply.body.is_empty() => {
                return Err(Fault::Refused("the host refused the value".to_owned()));
            }
            _ => {
                return Err(self
                    .host
                    .puzzled(&format!("a write of {}", member.path), &reply));
            }
        };
        if !unacknowledged {
            return Ok(Ack::default());
        }
        let earlier = self.log.unread.len();
        self.log.fetch(&self.host).await?;
        let threw = |line: &LogLine| {
            ["[EXCEPTION CAUGHT]", "SetServicePropertyValue"]
                .iter()
                .all(|m| line.message.contains(m))
        };
        if self.log.unread[earlier..].iter().any(threw) {
            return Err(Fault::Refused(
                "the block threw an exception on this write".to_owned(),
            ));
        }
        Ok(Ack {
            warning: Some(
                "the block never acknowledged this write, so it may not have been applied"
                    .to_owned(),
            ),
        })
    }
}

impl Target for DevHostTarget {
    fn is_stepped(&self) -> bool {
        self.stepped
    }

    fn now(&self) -> Ticks {
        if self.stepped {
            self.clock - self.origin
        } else {
            Ticks::from_duration(self.started.elapsed())
        }
    }

    async fn write(&mut self, member: MemberId, json: &str) -> Result<Ack, Fault> {
        let (graph, body) = (Arc::clone(&self.graph), format!("{{\"value\":{json}}}"));
        let ack = match graph[member]
            .contract()
            .and_then(|c| Some((&c.handler, c.endpoint.as_ref()?)))
        {
            None => self.set(member, body).await?,
            Some((handler, [provider, service, contract])) => {
                self.absorb_waiting();
                self.mirror
                    .expect_inbound(member, &serde_json::from_str(json).unwrap_or(Value::Null));
                let reply = self
                    .host
                    .post(
                        &["contracts", "drive", handler, provider, service, contract],
                        "",
                        body,
                    )
                    .await?;
                match reply.status {
                    200 if reply.body.is_empty() || reply.json().is_some() => Ack::default(),
                    400 => {
                        return Err(Fault::Refused(format!(
                            "the host refused the drive: {}",
                            reason(&reply)
                        )));
                    }
                    _ => {
                        return Err(self
                            .host
                            .puzzled(&format!("a drive of {}", graph[member].path), &reply));
                    }
                }
            }
        };
        self.idle().await.map(|()| ack)
    }

    async fn read(&mut self, id: MemberId) -> Result<Option<Reading>, Fault> {
        if self.graph[id].contract().is_some() {
            if !self.stepped {
                self.fence(false).await?;
            }
            return match self.mirror.written(id) {
                Written::Never => Ok(None),
                Written::Value(value) => Ok(Some(value.into())),
                Written::Unclear => Err(Fault::Unknown(format!(
                    "this check cannot be evaluated: the hub does not tell whether {} was last written or driven. Run \
                     it with --engine host",
                    self.graph[id].path
                ))),
            };
        }
        if let Some(value) = self.mirror.value(id).filter(|_| self.stepped) {
            return Ok(Some(value.clone().into()));
        }
        // On a real clock events are throttled, and some never come.
        let value = self
            .host
            .state(&self.graph[id])
            .await?
            .ok_or_else(|| Fault::Lost(not_finite(&self.graph[id].path)))?;
        self.absorb_waiting();
        self.mirror.observe(id, value.clone());
        Ok(Some(value.into()))
    }

    async fn move_clock(&mut self, span: Option<Ticks>) -> Result<(), Fault> {
        if span == Some(Ticks::ZERO) {
            self.idle().await
        } else {
            self.pass_time(span).await
        }
    }

    async fn changed(&mut self) -> Result<(), Fault> {
        if self.closed.is_none() {
            let batch = self.hub.next().await;
            if self.absorb(batch).is_ok() {
                return Ok(());
            }
        }
        Err(self.diagnose().await)
    }

    fn take_changes(&mut self) -> Vec<Change> {
        self.absorb_waiting();
        self.mirror.take_changes()
    }

    async fn take_log(&mut self) -> Vec<LogLine> {
        self.fetch_log().await;
        self.glance_at_status().await;
        conceal(&self.graph, std::mem::take(&mut self.log.unread))
    }

    async fn confirm(&mut self) -> Result<(), Fault> {
        self.fence(false).await?;
        self.check_status().await
    }
}

/// One NaN or infinite value closes the hub, and reading that member gives an empty 500.
pub(super) async fn unencodable_member(host: &DevHost, graph: &Graph) -> Option<String> {
    let may_be_nan = |schema: &crate::model::Schema| schema.kind == crate::model::Kind::Number;
    for (_, member) in graph
        .members()
        .filter(|(_, m)| m.contract().is_none() && m.schema.any(&may_be_nan))
    {
        if host.state(member).await.ok()?.is_none() {
            return Some(member.path.clone());
        }
    }
    None
}

pub(super) fn not_finite(path: &str) -> String {
    format!(
        "{path} is NaN or infinite, which the host cannot send, and that closes its hub. Mend the block"
    )
}

fn hub_lost(host: &DevHost, why: &str) -> Fault {
    Fault::Lost(format!(
        "lost the DevHost at {}: {why}. It stopped, or someone else reset it; run again",
        host.name()
    ))
}
