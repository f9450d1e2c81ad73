//! Gets a DevHost onto the right topology and a fresh generation. Every recycle that stepdeck asks
//! for goes through here, so none reaches another project's host or a topology that would kill it.

use std::sync::Arc;

use tracing::{debug, info};

use super::ownership::{Owner, owner};
use crate::model::{Graph, Ticks};
use crate::session::host::Facts;
use crate::target::devhost::{DevHost, HostStatus, TopologyListing};
use crate::target::{Configuration, Fault, NotReady, Recycle, RecycleOutcome, StartOptions};
use crate::workspace::Workspace;
use crate::workspace::topology_files::{had_file, remember_listing};

/// A generation starts at zero. A clock that is further off than one advance can go has an epoch of
/// its own.
const LONGEST_ADVANCE: Ticks = Ticks::whole_seconds(50 * 86_400);
const UNNAMED: &str = "no named topology";

/// A host between two recycles, as it described itself.
#[derive(Clone)]
pub struct Generation {
    pub status: HostStatus,
    pub configuration: Configuration,
}

/// A DevHost that has answered, and that this project may use.
pub struct Recycler<'a> {
    workspace: &'a Arc<Workspace>,
    host: &'a DevHost,
    status: HostStatus,
    listing: TopologyListing,
    owner: Owner,
    options: StartOptions,
}

impl<'a> Recycler<'a> {
    /// Changes nothing on the host. Refuses one that is another project's, unless `options` is to
    /// take it over.
    pub async fn contact(
        workspace: &'a Arc<Workspace>,
        host: &'a DevHost,
        options: StartOptions,
        facts: &mut Facts,
    ) -> Result<Self, Fault> {
        let status = host.greet().await?;
        note_status(facts, &status);

        let listing = host.topologies().await?;
        let owner = owner(&workspace.project, host, &listing).await?;
        debug!(
            host = host.name(),
            owner = owner.name(),
            "found out whose the host is"
        );
        match &owner {
            Owner::AnotherProject { directory } if !options.restart => {
                return Err(Fault::Unknown(format!(
                    "the DevHost at {} belongs to another project: it serves the scenarios in \
                     {directory}. Give your own host's port with --port, or take this one over \
                     with --restart",
                    host.name()
                )));
            }
            Owner::AnotherProject { directory } => facts.notes.push(format!(
                "the host was taken over from the project in {directory}"
            )),
            // Only a newer host takes another port than it was told to.
            Owner::Elsewhere(scenarios) if status.is_newer() => {
                let warning = scenarios.directory_warning(&workspace.project.scenarios);
                facts.notes.extend(warning);
            }
            Owner::Elsewhere(_) | Owner::ThisProject => {}
        }
        remember_listing(workspace, &listing);

        Ok(Self {
            workspace,
            host,
            status,
            listing,
            owner,
            options,
        })
    }

    /// Refuses a host that is busy, unless it is to be taken over.
    pub fn require_free(&self) -> Result<(), Fault> {
        if self.is_busy() && !self.options.restart {
            return Err(self.busy("Wait, or take it over with --restart"));
        }
        Ok(())
    }

    /// Makes the host ready for a run on `topology`.
    pub async fn prepare(&self, topology: &str, facts: &mut Facts) -> Result<Generation, NotReady> {
        self.require_free()?;
        let old = self.host.configuration().await?;
        facts.configuration = Some(old.clone());

        let Some(how) = self.recycle_needed(&old.graph, topology)? else {
            return Ok(self.unrecycled(old));
        };
        if self.recycle(&how, &old.graph).await? == RecycleOutcome::Done {
            return self.check_new_generation(topology, facts).await;
        }

        if self.is_busy() {
            let busy = self.busy("It cannot be reset, so restart it by hand");
            return Err(busy.into());
        }
        let note = "the host cannot recycle, so the run started from the state that it was in";
        facts.notes.push(note.to_owned());
        Ok(self.unrecycled(old))
    }

    fn unrecycled(&self, configuration: Configuration) -> Generation {
        Generation {
            status: self.status.clone(),
            configuration,
        }
    }

    /// Makes sure that the host came back on `topology`, and that nobody has used it since.
    async fn check_new_generation(
        &self,
        topology: &str,
        facts: &mut Facts,
    ) -> Result<Generation, NotReady> {
        let configuration = self.host.configuration().await?;
        facts.configuration = Some(configuration.clone());
        let found = configuration.graph.topology.as_deref();
        if found != Some(topology) {
            return Err(NotReady::Topology(format!(
                "the host came back on '{}', not '{topology}'. Start it there",
                found.unwrap_or(UNNAMED)
            )));
        }

        let status = self.host.status().await?;
        note_status(facts, &status);
        require_unmoved_clock(&status)?;

        facts.is_fresh = true;
        Ok(Generation {
            status,
            configuration,
        })
    }

    /// Makes the host ready for its own runner. That recycles a used host by itself, always by a
    /// switch, and onto the topology that the host's copy of the scenario names.
    pub async fn prepare_for_own_runner(
        mut self,
        scenario: &str,
        topology: &str,
        facts: &mut Facts,
    ) -> Result<Generation, NotReady> {
        self.require_free()?;
        let target = self.topology_of_hosts_copy(scenario).await?;
        let target = target.as_deref().unwrap_or(topology);

        if target != topology || self.listing.has(topology) {
            self.host.vet_topology(&self.listing, target).await?;
        } else if self.options.in_place && self.status.can_reset {
            return Err(NotReady::Topology(format!(
                "'{topology}' has no file, so the host's runner would kill the host if it recycled \
                 it. Leave out --in-place"
            )));
        } else {
            // A C# preset outlives a reset but not a switch, so the runner must find it unused.
            self.options.fresh = !self.options.in_place;
        }

        self.prepare(topology, facts).await
    }

    /// Recycles the host, if it will come back from that. `old` is the graph that it is on.
    pub async fn recycle(&self, how: &Recycle, old: &Graph) -> Result<RecycleOutcome, NotReady> {
        let blocks = match how {
            Recycle::Switch(topology) => self.vet_switch(topology).await?,
            _ if !self.status.can_reset => {
                info!(
                    host = self.host.name(),
                    "not recycling: the host cannot reset"
                );
                return Ok(RecycleOutcome::Unsupported);
            }
            Recycle::Reset | Recycle::Clock { .. } => self.vet_current(old).await?,
        };

        let recycled = self.host.recycle(how, &self.status, old, blocks).await?;
        info!(
            host = self.host.name(),
            ?how,
            ?recycled,
            "asked the host to recycle"
        );
        Ok(recycled)
    }

    /// The recycle that a run on `topology` needs, if any. `old` is the graph that the host is on.
    fn recycle_needed(&self, old: &Graph, topology: &str) -> Result<Option<Recycle>, NotReady> {
        let current = old.topology.as_deref();
        if current == Some(topology) {
            return Ok(self.reset_needed());
        }

        let current = current.unwrap_or(UNNAMED);
        if self.options.in_place {
            return Err(NotReady::Topology(format!(
                "the host is on '{current}', not '{topology}', and --in-place does not switch"
            )));
        }
        info!(
            current,
            topology, "a switch is needed: the host is on another topology"
        );
        Ok(Some(Recycle::Switch(topology.to_owned())))
    }

    /// The same for a host that is on the right topology already.
    fn reset_needed(&self) -> Option<Recycle> {
        let StartOptions {
            in_place, fresh, ..
        } = self.options;
        let stepped = self.status.stepped;
        let busy = self.is_busy();

        // A run on a stepped clock is meant to be repeatable, so it starts afresh as a rule.
        let needed = (stepped && !in_place) || fresh || busy;
        info!(
            needed,
            stepped, in_place, fresh, busy, "decided whether to reset the host"
        );
        needed.then_some(Recycle::Reset)
    }

    /// Makes sure that the host would survive a switch. Gives the number of the topology's blocks.
    async fn vet_switch(&self, topology: &str) -> Result<u32, NotReady> {
        let blocks = self.host.vet_topology(&self.listing, topology).await?;
        if !self.listing.can_switch {
            return Err(NotReady::Topology(format!(
                "the host cannot switch topology. Start it on '{topology}'"
            )));
        }
        Ok(blocks)
    }

    /// The same for the topology that the host is on, which may be a C# preset with no file.
    async fn vet_current(&self, graph: &Graph) -> Result<u32, NotReady> {
        let blocks = graph.blocks.len() as u32;
        let Some(topology) = graph.topology.as_deref() else {
            return Ok(blocks);
        };

        if self.listing.has(topology) {
            return self.host.vet_topology(&self.listing, topology).await;
        }
        if had_file(self.workspace, &self.listing, topology).await {
            return Err(NotReady::Topology(format!(
                "the file of the host's topology '{topology}' is gone, and a recycle would kill \
                 the host. Put it back. If '{topology}' is now a C# preset, commit the file's \
                 removal and delete {}",
                self.workspace.project.state().display()
            )));
        }
        Ok(blocks)
    }

    /// The topology that the host's copy of a scenario names. `None` where the host reads our own
    /// file, or does not say.
    async fn topology_of_hosts_copy(&self, scenario: &str) -> Result<Option<String>, Fault> {
        if matches!(self.owner, Owner::ThisProject) {
            return Ok(None);
        }

        let mut listed = self.host.scenarios().await?.scenarios.into_iter();
        let copy = listed.find(|entry| entry.id.as_deref() == Some(scenario));
        Ok(copy.and_then(|entry| entry.topology))
    }

    fn is_busy(&self) -> bool {
        self.status.paused || self.status.run_active
    }

    fn busy(&self, advice: &str) -> Fault {
        let why = if self.status.paused {
            "is paused"
        } else {
            "is running a scenario of its own"
        };
        Fault::Unknown(format!(
            "the DevHost at {} {why}. {advice}",
            self.host.name()
        ))
    }
}

fn note_status(facts: &mut Facts, status: &HostStatus) {
    facts.demo |= status.demo;
    facts.stepped = status.stepped;
}

fn require_unmoved_clock(status: &HostStatus) -> Result<(), Fault> {
    let clock = status.clock();
    if status.stepped && clock > Ticks::ZERO && clock < LONGEST_ADVANCE {
        return Err(Fault::Lost(format!(
            "someone else moved the host's clock to {clock} before the run began. Run again when \
             the host is free"
        )));
    }
    Ok(())
}
