//! Sets a property or drives a contract, and finds out whether the block took the value.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;
use tracing::info;

use super::DevHostTarget;
use crate::model::{LogLine, Member, MemberId};
use crate::target::devhost::client::reason;
use crate::target::devhost::disclosure::Bodies;
use crate::target::devhost::error::Refused;
use crate::target::reply::Reply;
use crate::target::{Ack, Fault};

/// The host gives up on a block's acknowledgement after 5 s, and 0.10.5 then still answers 200.
const UNACKNOWLEDGED: Duration = Duration::from_millis(4900);

impl DevHostTarget {
    /// Sends a value by the route that suits its member.
    pub(super) async fn send_value(&mut self, id: MemberId, json: &str) -> Result<Ack, Fault> {
        let graph = Arc::clone(&self.graph);
        let member = &graph[id];

        if let Some(contract) = member.contract()
            && let Some([provider, service, name]) = &contract.endpoint
        {
            // The drive will come back as an event. One that is waiting already is not that echo.
            self.absorb_waiting();
            let value = serde_json::from_str(json).unwrap_or(Value::Null);
            self.mirror.expect_inbound(id, &value);

            let handler = &contract.handler;
            let route = ["contracts", "drive", handler, provider, service, name];
            return self.drive(&route, member, json).await;
        }

        self.set(member, json).await
    }

    async fn drive(&self, route: &[&str], member: &Member, json: &str) -> Result<Ack, Fault> {
        let reply = self.post_value(route, member, json).await?;
        if is_accepted(&reply) {
            return Ok(Ack::default());
        }

        if reply.status == 400 {
            let reason = reason(&reply);
            return Err(Refused::Drive { reason }.into());
        }
        let request = format!("a drive of {}", member.path);
        Err(self.host.unexpected(&request, &reply).into())
    }

    async fn set(&mut self, member: &Member, json: &str) -> Result<Ack, Fault> {
        let route = ["dale", "property", &member.service_id, &member.name];
        let sent = Instant::now();
        let reply = self.post_value(&route, member, json).await?;

        let is_accepted = is_accepted(&reply);
        if is_accepted && sent.elapsed() < UNACKNOWLEDGED {
            return Ok(Ack::default());
        }
        if is_accepted || says_unacknowledged(&reply) {
            return self.judge_unacknowledged(member).await;
        }

        match reply.status {
            400 | 500 if member.schema.has_secret() => Err(Refused::ValueWithoutReason.into()),
            500 if reply.body.is_empty() => Err(Refused::ValueWithoutReason.into()),
            400 => {
                let reason = reason(&reply);
                Err(Refused::Value { reason }.into())
            }
            _ => {
                let request = format!("a write of {}", member.path);
                Err(self.host.unexpected(&request, &reply).into())
            }
        }
    }

    /// A write that the block did not acknowledge fails if the log shows that the block threw.
    /// Otherwise it passes with a warning.
    async fn judge_unacknowledged(&mut self, member: &Member) -> Result<Ack, Fault> {
        let earlier_lines = self.log.unread.len();
        self.log.fetch(&self.host).await?;
        let has_thrown = self.log.unread[earlier_lines..].iter().any(is_failed_write);

        info!(
            member = member.path,
            has_thrown, "a write was not acknowledged"
        );
        if has_thrown {
            return Err(Refused::BlockThrew.into());
        }

        let warning = "the block never acknowledged this write, so it may not have been applied";
        Ok(Ack {
            warning: Some(warning.to_owned()),
        })
    }

    async fn post_value(
        &self,
        route: &[&str],
        member: &Member,
        json: &str,
    ) -> Result<Reply, Fault> {
        // The value goes in as text, so that a number keeps its spelling.
        let body = format!(r#"{{"value":{json}}}"#);
        let request = self.host.post(route, "", body);
        Ok(request
            .traced_as(Bodies::Write(&member.schema))
            .send()
            .await?)
    }
}

/// A 200 with any other body is a web page, and not the host's answer.
fn is_accepted(reply: &Reply) -> bool {
    reply.status == 200 && (reply.body.is_empty() || reply.json().is_some())
}

/// Only newer hosts say it.
fn says_unacknowledged(reply: &Reply) -> bool {
    reply.status == 400
        && reply
            .json()
            .is_some_and(|json| json["reason"] == "unacknowledged")
}

fn is_failed_write(line: &LogLine) -> bool {
    line.message.contains("[EXCEPTION CAUGHT]") && line.message.contains("SetServicePropertyValue")
}
