//! The DevHost's HTTP routes.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Client, RequestBuilder, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::Instant;

use super::suspension;
use crate::model::{Graph, LogLine, Member, Ticks};
use crate::target::Fault;
use crate::target::http::{self, Failure, Reply};
use crate::text::fit;

/// For the first request, which finds out whether a DevHost is there at all.
const QUICK: Duration = Duration::from_secs(5);
pub(super) const USUAL: Duration = Duration::from_secs(30);
/// A large graph manages one virtual second a second.
const CLOCK_MOVE: Duration = Duration::from_secs(6 * 3600);
/// A timeout that is noticed this late did not run out while the process was running.
const OVERSLEPT: Duration = Duration::from_secs(2);
/// All the lines that the host keeps.
const WHOLE_LOG: usize = 2000;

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
    /// Whether the host is 0.12 or later. No route gives the version.
    pub fn is_newer(&self) -> bool {
        self.block_failures.is_some()
    }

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

pub(super) enum NoConfiguration {
    /// The host could not create a block, and answers so until its process is restarted.
    ForGood(Fault),
    ForNow(Fault),
}

/// Why a request got no reply.
enum NoReply {
    Failed(Failure),
    /// Its time ran out while this process was suspended, for up to this long.
    Suspended(Duration),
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

    /// The first contact, which waits for a recycle that is known to be under way. Its errors say
    /// how to get a host.
    pub async fn greet(&self) -> Result<HostStatus, Fault> {
        self.await_pending_recycle().await;

        let name = self.name();
        let not_one = |what: String| {
            Fault::Lost(format!(
                "{name} is not a DevHost: {what}. Give the host's port with --port"
            ))
        };

        let request = self.client.get(self.url(&["control", "status"], ""));
        match send(request, QUICK).await {
            Ok(reply) if is_redirect(&reply) => Err(self.redirected(&reply)),
            Ok(reply) => {
                parse(&reply).ok_or_else(|| not_one(format!("it answered {}", reply.gist())))
            }
            Err(NoReply::Failed(Failure::NoConnection(_))) => Err(Fault::Lost(format!(
                "no DevHost is listening on {name}. Start one with `dale dev --headless \
                 --stepped`, give its port with --port, or try --demo"
            ))),
            Err(NoReply::Failed(failure)) => Err(not_one(failure.to_string())),
            Err(suspended) => Err(self.lost(&suspended)),
        }
    }

    pub async fn status(&self) -> Result<HostStatus, Fault> {
        self.fetch(&["control", "status"], "").await
    }

    pub async fn configuration(&self) -> Result<Configuration, Fault> {
        self.try_configuration().await.map_err(|cause| match cause {
            NoConfiguration::ForGood(fault) | NoConfiguration::ForNow(fault) => fault,
        })
    }

    pub(super) async fn try_configuration(&self) -> Result<Configuration, NoConfiguration> {
        let reply = self
            .get(&["configuration"], "")
            .await
            .map_err(NoConfiguration::ForNow)?;

        match (reply.status, Configuration::parse(&reply.body)) {
            (200, Ok(configuration)) => Ok(configuration),
            (500, _) => Err(self.explain_configuration_error(&reply).await),
            _ => Err(NoConfiguration::ForNow(
                self.puzzled("a request for its configuration", &reply),
            )),
        }
    }

    async fn explain_configuration_error(&self, reply: &Reply) -> NoConfiguration {
        let name = self.name();
        let log = self.log(WHOLE_LOG).await.unwrap_or_default();
        let cause = log
            .iter()
            .find(|line| line.message.contains("Failed to create actor for"));

        match cause {
            Some(line) => NoConfiguration::ForGood(Fault::Lost(format!(
                "the DevHost at {name} could not create a block: \"{}\". Mend the block or the \
                 topology, then restart the host's process",
                fit(&line.message, 400)
            ))),
            // The line may have left the log, which turns over fast.
            None => NoConfiguration::ForNow(Fault::Lost(format!(
                "the DevHost at {name} answered a request for its configuration with {}, as it \
                 does when it could not create a block. See its console, then restart it",
                reply.gist()
            ))),
        }
    }

    pub async fn log(&self, most: usize) -> Result<Vec<LogLine>, Fault> {
        self.fetch(&["logs", "recent"], &format!("max={most}"))
            .await
    }

    /// The messages that a block has received, as log lines.
    pub async fn messages(&self, block: &str) -> Result<Vec<LogLine>, Fault> {
        let mut url = self.url(&["messages"], "");
        url.query_pairs_mut().append_pair("logicBlock", block);
        let reply = send(self.client.get(url), USUAL)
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
        let reply = send(request, CLOCK_MOVE)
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
        send(self.client.get(self.url(route, query)), USUAL)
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
        send(request, USUAL)
            .await
            .map_err(|failure| self.lost(&failure))
    }

    pub(super) fn puzzled(&self, request: &str, reply: &Reply) -> Fault {
        if is_redirect(reply) {
            return self.redirected(reply);
        }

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

    fn redirected(&self, reply: &Reply) -> Fault {
        Fault::Lost(format!(
            "{} answered with a redirect (HTTP {}), which a DevHost never does. A login page or a \
             proxy is in the way: give the host's own port, or reach it through a tunnel",
            self.name(),
            reply.status
        ))
    }

    fn lost(&self, cause: &NoReply) -> Fault {
        Fault::Lost(match cause {
            NoReply::Suspended(time) => suspension::explain(*time),
            NoReply::Failed(failure) => format!(
                "lost the DevHost at {}: {failure}. See that it is up, then run again",
                self.name()
            ),
        })
    }

    fn url(&self, route: &[&str], query: &str) -> Url {
        let mut url = http::url(&self.base, &[&["api"], route].concat());
        url.set_query(Some(query).filter(|query| !query.is_empty()));
        url
    }
}

async fn send(request: RequestBuilder, timeout: Duration) -> Result<Reply, NoReply> {
    let sent = Instant::now();
    http::send(request, timeout).await.map_err(|failure| {
        if sent.elapsed() > timeout + OVERSLEPT {
            NoReply::Suspended(sent.elapsed())
        } else {
            NoReply::Failed(failure)
        }
    })
}

fn is_redirect(reply: &Reply) -> bool {
    (300..400).contains(&reply.status)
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
        fit(&parts.join("; "), 600)
    }
}
