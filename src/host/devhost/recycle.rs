//! Gets a host onto the right topology and a fresh generation, without killing it or talking to the old one.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::api::reason;
use super::{Configuration, DevHost, HostStatus};
use crate::graph::{Graph, Ticks};
use crate::host::Fault;
use crate::text::suggest;

const POLL: Duration = Duration::from_millis(5);
const OLD_GENERATION_LIVES: Duration = Duration::from_secs(10);
/// The port stays closed for 12 s with 200 blocks.
const RESTART: Duration = Duration::from_secs(20);
const RESTART_PER_BLOCK: Duration = Duration::from_millis(300);

/// How a run wants to start.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wish {
    /// Take over a host that is busy, by a reset.
    pub restart: bool,
    pub in_place: bool,
    /// Recycle on a real clock too.
    pub fresh: bool,
}

#[derive(Clone, Debug)]
pub enum Recycle {
    Reset,
    Switch(String),
    Clock { stepped: bool },
}

#[derive(Debug, thiserror::Error)]
pub enum NotReady {
    #[error("{0}")]
    Topology(String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// What has been learned of the host so far. It outlives a preparation that fails or is interrupted.
#[derive(Debug, Default)]
pub struct Facts {
    pub status: Option<HostStatus>,
    pub configuration: Option<Configuration>,
    pub clean: bool,
    pub notes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Topologies {
    can_switch: bool,
    topologies: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    id: String,
    blocks: Option<u32>,
    error: Option<String>,
}

impl DevHost {
    /// Makes the host ready for a run on `topology`.
    pub async fn prepare(
        &self,
        topology: &str,
        wish: Wish,
        facts: &mut Facts,
    ) -> Result<(HostStatus, Configuration), NotReady> {
        let status = facts.status.insert(self.greet().await?).clone();
        let busy = self.admit(&status, wish)?;
        let configuration = facts
            .configuration
            .insert(self.configuration().await?)
            .clone();
        let how = match configuration.graph.topology.as_deref() {
            Some(current) if current == topology => {
                (busy || wish.fresh || (status.stepped && !wish.in_place)).then_some(Recycle::Reset)
            }
            current if wish.in_place => {
                let current = current.unwrap_or("no named topology");
                let problem = format!(
                    "the host is on '{current}', not '{topology}', and --in-place does not switch"
                );
                return Err(NotReady::Topology(problem));
            }
            _ => Some(Recycle::Switch(topology.to_owned())),
        };
        let Some(how) = how else {
            return Ok((status, configuration));
        };
        if !self.recycle(&how, &status, &configuration.graph).await? {
            if busy {
                return Err(self
                    .busy(&status, "It cannot be reset, so restart it by hand")
                    .into());
            }
            facts.notes.push(
                "the host cannot recycle, so the run started from the state that it was in"
                    .to_owned(),
            );
            return Ok((status, configuration));
        }
        let configuration = facts
            .configuration
            .insert(self.configuration().await?)
            .clone();
        if configuration.graph.topology.as_deref() != Some(topology) {
            let found = configuration
                .graph
                .topology
                .as_deref()
                .unwrap_or("no named topology");
            return Err(NotReady::Topology(format!(
                "the host came back on '{found}', not '{topology}'. Start it there"
            )));
        }
        let status = facts.status.insert(self.status().await?).clone();
        // A generation starts at zero. A clock that is further off than one advance can go has an epoch of its own.
        if status.stepped
            && status.clock() > Ticks::ZERO
            && status.clock() < Ticks::whole_seconds(50 * 86_400)
        {
            let moved = format!(
                "someone else moved the host's clock to {} before the run began",
                status.clock()
            );
            return Err(Fault::Lost(format!("{moved}. Run again when the host is free")).into());
        }
        facts.clean = true;
        Ok((status, configuration))
    }

    /// Whether a run could start here now.
    pub async fn greet_idle(&self, wish: Wish) -> Result<(), Fault> {
        self.admit(&self.greet().await?, wish).map(drop)
    }

    /// True if the host is busy and may be taken over.
    fn admit(&self, status: &HostStatus, wish: Wish) -> Result<bool, Fault> {
        match status.paused || status.run_active {
            true if !wish.restart => Err(self.busy(status, "Wait, or take it over with --restart")),
            busy => Ok(busy),
        }
    }

    fn busy(&self, status: &HostStatus, next: &str) -> Fault {
        let why = if status.paused {
            "is paused"
        } else {
            "is running a scenario of its own"
        };
        Fault::Unknown(format!("the DevHost at {} {why}. {next}", self.name()))
    }

    /// Recycles the host, and waits until its next generation answers. False if it is not able to.
    pub async fn recycle(
        &self,
        how: &Recycle,
        status: &HostStatus,
        old: &Graph,
    ) -> Result<bool, NotReady> {
        let mut blocks = old.blocks.len() as u32;
        let reply = match how {
            Recycle::Switch(topology) => {
                blocks = self.vet(topology).await?;
                self.post(&["topologies", topology, "switch"], "", String::new())
                    .await?
            }
            _ if !status.can_reset => return Ok(false),
            Recycle::Reset => self.post(&["control", "reset"], "", String::new()).await?,
            Recycle::Clock { stepped } => {
                self.post(
                    &["control", "clock-mode"],
                    &format!("stepped={stepped}"),
                    String::new(),
                )
                .await?
            }
        };
        match (reply.status, how) {
            (202, _) => self
                .await_generation(status, old, blocks)
                .await
                .map(|()| true)
                .map_err(Into::into),
            (404 | 409, Recycle::Switch(topology)) => Err(NotReady::Topology(format!(
                "the host cannot switch to '{topology}': {}",
                reason(&reply)
            ))),
            (409, _) => Ok(false),
            _ => Err(self.puzzled("a request to recycle", &reply).into()),
        }
    }

    /// A switch to a topology that is missing or broken kills the host. Gives the number of its blocks.
    async fn vet(&self, topology: &str) -> Result<u32, NotReady> {
        let refuse = |problem: String| Err(NotReady::Topology(problem));
        let Topologies {
            can_switch,
            topologies,
        } = self.fetch(&["topologies"], "").await?;
        let Some(listed) = topologies.iter().find(|listed| listed.id == topology) else {
            let fix = suggest(topology, topologies.iter().map(|listed| listed.id.as_str()));
            return refuse(format!("the host has no topology '{topology}'; {fix}"));
        };
        if let Some(error) = &listed.error {
            return refuse(format!(
                "the host's topology '{topology}' is broken: {error}"
            ));
        }
        if !can_switch {
            return refuse(format!(
                "the host cannot switch topology. Start it on '{topology}'"
            ));
        }
        let file: Value = self.fetch(&["topologies", topology], "").await?;
        let reply = self
            .post(&["topologies", "validate"], "", file.to_string())
            .await?;
        match (
            reply.status,
            reply.json().and_then(|json| json["valid"].as_bool()),
        ) {
            (200, Some(true)) => Ok(listed.blocks.unwrap_or_default()),
            (422, _) | (200, Some(false)) => {
                refuse(format!("the host rejects '{topology}': {}", reason(&reply)))
            }
            _ => Err(self
                .puzzled("a request to validate a topology", &reply)
                .into()),
        }
    }

    /// Waits out a recycle that the host has accepted. The old generation goes on answering for a while.
    pub async fn await_generation(
        &self,
        before: &HostStatus,
        old: &Graph,
        blocks: u32,
    ) -> Result<(), Fault> {
        let ids = |graph: &Graph| {
            graph
                .members()
                .map(|(_, member)| member.service_id.clone())
                .collect::<Vec<_>>()
        };
        let old_ids = ids(old);
        // Newer hosts keep their ids, so there a failed request or an earlier clock is the only sign.
        let keeps_ids = before.block_failures.is_some() || old_ids.iter().all(String::is_empty);
        let (began, mut was_down) = (Instant::now(), false);
        loop {
            let is_new = match keeps_ids {
                true => self
                    .status()
                    .await
                    .map(|now| was_down || (now.stepped && now.clock() < before.clock())),
                false => self
                    .configuration()
                    .await
                    .map(|now| ids(&now.graph) != old_ids),
            };
            match is_new {
                Ok(true) => return Ok(()),
                Ok(false) if began.elapsed() > OLD_GENERATION_LIVES => {
                    return Err(Fault::Lost(format!(
                        "the DevHost at {} did not recycle. Restart it",
                        self.name()
                    )));
                }
                Ok(false) => {}
                Err(_) if began.elapsed() > RESTART + RESTART_PER_BLOCK * blocks.min(2000) => {
                    let name = self.name();
                    return Err(Fault::Lost(format!(
                        "the DevHost at {name} did not come back. See its console"
                    )));
                }
                Err(_) => was_down = true,
            }
            sleep(POLL).await;
        }
    }

    /// A newer host takes the next free port, so ours may be another project's. Says so if its folder differs.
    pub async fn foreign_directory(&self, ours: &Path) -> Option<String> {
        let listing: Value = self.fetch(&["scenarios"], "").await.ok()?;
        let theirs = listing["directory"]
            .as_str()
            .filter(|path| Path::new(path).is_absolute() || path.contains(":\\"))?;
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        (real(Path::new(theirs)) != real(ours)).then(|| {
            format!(
                "the host serves the scenarios in {theirs}, so it may belong to another project"
            )
        })
    }
}
