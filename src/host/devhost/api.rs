//! The DevHost's HTTP routes.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Client, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::graph::{Graph, LogLine, Member, Ticks};
use crate::host::Fault;
use crate::host::http::{self, Failure, Reply};

/// For the first request, which finds out whether a DevHost is there at all.
const QUICK: Duration = Duration::from_secs(5);
pub(super) const USUAL: Duration = Duration::from_secs(30);
/// A large graph manages one virtual second a second.
const CLOCK_MOVE: Duration = Duration::from_secs(6 * 3600);

#[derive(Clone, Debug)]
pub struct DevHost {
    client: Client,
    base: Url,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HostStatus {
    pub paused: bool,
    pub can_reset: bool,
    pub stepped: bool,
    virtual_time_utc: Option<Timestamp>,
    #[serde(default)]
    pub run_active: bool,
    #[serde(default)]
    pub demo: bool,
    /// Only newer hosts have it.
    pub block_failures: Option<Vec<Value>>,
}

impl HostStatus {
    pub fn clock(&self) -> Ticks {
        self.virtual_time_utc
            .map_or(Ticks::ZERO, Ticks::from_timestamp)
    }
}

/// The wired graph, and the JSON that it came as.
#[derive(Clone, Debug)]
pub struct Configuration {
    pub json: Arc<str>,
    pub graph: Arc<Graph>,
}

impl Configuration {
    pub fn parse(json: &str) -> serde_json::Result<Self> {
        Ok(Self {
            graph: Arc::new(Graph::from_configuration(json)?),
            json: json.into(),
        })
    }
}

impl DevHost {
    pub fn new(base: Url) -> Result<Self, Fault> {
        // The host wants a loopback `Host` header, so a proxy from the environment would only get in the way.
        let client = http::client().no_proxy().tls_certs_only([]).build();
        Ok(Self {
            client: client.map_err(|error| Fault::Lost(error.to_string()))?,
            base,
        })
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    /// `host:port`.
    pub fn name(&self) -> String {
        format!(
            "{}:{}",
            self.base.host_str().unwrap_or_default(),
            self.base.port_or_known_default().unwrap_or(80)
        )
    }

    /// The first contact. Its errors say how to get a host.
    pub async fn greet(&self) -> Result<HostStatus, Fault> {
        let name = self.name();
        let not_one = |what: String| {
            format!("{name} is not a DevHost: {what}. Give the host's port with --port")
        };
        match http::send(self.client.get(self.url(&["control", "status"], "")), QUICK).await {
            Ok(reply) => parse(&reply).ok_or_else(|| not_one(format!("it answered {}", reply.gist()))),
            Err(Failure::NoConnection(_)) => Err(format!(
                "no DevHost is listening on {name}. Start one with `dale dev --headless --stepped`, give its port \
                 with --port, or try --demo"
            )),
            Err(failure) => Err(not_one(failure.to_string())),
        }
        .map_err(Fault::Lost)
    }

    pub async fn status(&self) -> Result<HostStatus, Fault> {
        self.fetch(&["control", "status"], "").await
    }

    pub async fn configuration(&self) -> Result<Configuration, Fault> {
        let reply = self.get(&["configuration"], "").await?;
        let configuration = Configuration::parse(&reply.body)
            .ok()
            .filter(|_| reply.status == 200);
        configuration.ok_or_else(|| self.puzzled("a request for its configuration", &reply))
    }

    pub async fn log(&self, most: usize) -> Result<Vec<LogLine>, Fault> {
        self.fetch(&["logs", "recent"], &format!("max={most}"))
            .await
    }

    /// The messages that a block has received, as log lines.
    pub async fn messages(&self, block: &str) -> Result<Vec<LogLine>, Fault> {
        let mut url = self.url(&["messages"], "");
        url.query_pairs_mut().append_pair("logicBlock", block);
        let reply = http::send(self.client.get(url), USUAL)
            .await
            .map_err(|failure| self.lost(&failure))?;
        let messages: Vec<Value> =
            parse(&reply).ok_or_else(|| self.puzzled("a request for messages", &reply))?;
        let text = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        let line = |message: &Value| LogLine {
            level: "Message".to_owned(),
            category: block.to_owned(),
            timestamp: text(&message["timestamp"]),
            message: format!("{} {}", text(&message["type"]), text(&message["message"])),
            exception: None,
        };
        Ok(messages.iter().map(line).collect())
    }

    /// A member's value. `None` if the host cannot encode it.
    pub(super) async fn state(&self, member: &Member) -> Result<Option<Value>, Fault> {
        let reply = self
            .get(
                &[
                    "state",
                    &member.block,
                    &format!("{}.{}", member.service, member.name),
                ],
                "",
            )
            .await?;
        if reply.status == 500 && reply.body.is_empty() {
            return Ok(None);
        }
        let value = reply
            .json()
            .filter(|_| reply.status == 200)
            .and_then(|mut json| Some(json.get_mut("value")?.take()));
        value
            .map(Some)
            .ok_or_else(|| self.puzzled(&format!("a read of {}", member.path), &reply))
    }

    /// Moves the clock by `span`, or hops. A span of zero waits for idle. Gives the time that the clock then shows.
    pub(super) async fn move_clock(&self, span: Option<Ticks>) -> Result<Ticks, Fault> {
        // The host truncates to whole ticks.
        let url = match span {
            None => self.url(&["control", "step"], ""),
            Some(Ticks::ZERO) => self.url(&["control", "advance"], "seconds=1e-9"),
            Some(span) => self.url(
                &["control", "advance"],
                &format!("seconds={}", (span.0 as f64 + 0.5) / 1e7),
            ),
        };
        let request = http::with_json(self.client.post(url), String::new());
        let reply = http::send(request, CLOCK_MOVE)
            .await
            .map_err(|failure| self.lost(&failure))?;
        let time = reply
            .json()
            .and_then(|json| json["virtualTimeUtc"].as_str()?.parse().ok());
        match (reply.status, time) {
            (200, Some(time)) => Ok(Ticks::from_timestamp(time)),
            (500, _) if reply.body.is_empty() => Err(Fault::Unknown(
                "the blocks never go idle, so the host cannot move its clock. Look for blocks that message each \
                 other without end"
                    .to_owned(),
            )),
            (409, _) => Err(Fault::Lost(format!("someone else has taken the host: {}", reason(&reply)))),
            _ => Err(self.puzzled("a move of its clock", &reply)),
        }
    }

    /// A GET whose answer must be JSON of one shape.
    pub async fn fetch<T: DeserializeOwned>(
        &self,
        route: &[&str],
        query: &str,
    ) -> Result<T, Fault> {
        let reply = self.get(route, query).await?;
        parse(&reply).ok_or_else(|| self.puzzled(&format!("GET /api/{}", route.join("/")), &reply))
    }

    /// Starts the host's own runner. `None` if the host recycles first, and wants to be asked again.
    pub async fn apply(&self, id: &str) -> Result<Option<String>, Fault> {
        let reply = self
            .post(&["scenarios", id, "apply"], "", String::new())
            .await?;
        let json = reply.json().unwrap_or_default();
        match (reply.status, json["runId"].as_str()) {
            (202, Some(run)) => Ok(Some(run.to_owned())),
            (202, None) if json["recycling"] == true => Ok(None),
            (404, _) => Err(Fault::Unknown(format!(
                "the host has no scenario '{id}'. Its runner reads its own scenarios directory: start it in this project"
            ))),
            (409, _) => Err(Fault::Unknown(
                "the host is running another scenario. Wait, or use --restart".to_owned(),
            )),
            (422, _) => Err(Fault::Refused(reason(&reply))),
            _ => Err(self.puzzled("the start of its runner", &reply)),
        }
    }

    pub(super) async fn get(&self, route: &[&str], query: &str) -> Result<Reply, Fault> {
        http::send(self.client.get(self.url(route, query)), USUAL)
            .await
            .map_err(|failure| self.lost(&failure))
    }

    pub(super) async fn post(
        &self,
        route: &[&str],
        query: &str,
        body: String,
    ) -> Result<Reply, Fault> {
        let request = http::with_json(self.client.post(self.url(route, query)), body);
        http::send(request, USUAL)
            .await
            .map_err(|failure| self.lost(&failure))
    }

    pub(super) fn puzzled(&self, request: &str, reply: &Reply) -> Fault {
        Fault::Lost(match reply.status {
            403 => format!(
                "{} takes changes only from its own machine. Reach it through a tunnel: ssh -L PORT:localhost:PORT",
                self.name()
            ),
            _ => format!(
                "the DevHost at {} answered {request} with {}",
                self.name(),
                reply.gist()
            ),
        })
    }

    fn lost(&self, failure: &Failure) -> Fault {
        Fault::Lost(format!(
            "lost the DevHost at {}: {failure}. See that it is up, then run again",
            self.name()
        ))
    }

    fn url(&self, route: &[&str], query: &str) -> Url {
        let mut url = http::url(&self.base, &[&["api"], route].concat());
        url.set_query(Some(query).filter(|query| !query.is_empty()));
        url
    }
}

fn parse<T: DeserializeOwned>(reply: &Reply) -> Option<T> {
    serde_json::from_value(reply.json().filter(|_| reply.status == 200)?).ok()
}

/// What an error reply says for itself.
pub(super) fn reason(reply: &Reply) -> String {
    let json = reply.json().unwrap_or_default();
    let listed = json["errors"].as_array().into_iter().flatten();
    let parts: Vec<&str> = [&json["error"]]
        .into_iter()
        .chain(listed)
        .filter_map(Value::as_str)
        .collect();
    if parts.is_empty() {
        reply.gist()
    } else {
        crate::text::fit(&parts.join("; "), 600)
    }
}
