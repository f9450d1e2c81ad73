//! The demo DevHost's state, and how it recycles.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::Instant;

use super::world::World;
use super::{Options, hub, samples};
use crate::scenario::{Source, TOPOLOGY_SUFFIX, Topology};

#[derive(Clone)]
pub struct Host(Arc<Mutex<State>>);

pub struct State {
    pub options: Options,
    pub world: World,
    pub paused: bool,
    /// Until then the host answers nothing.
    pub down_until: Instant,
    pub clients: Vec<mpsc::UnboundedSender<String>>,
    /// The own runner's latest report of each scenario.
    pub reports: HashMap<String, Value>,
    generation: u64,
}

/// A recycle that would have killed a real host. The demo stays as it was, and complains.
#[derive(Debug, thiserror::Error)]
pub enum Fatal {
    #[error("recycled while the file of '{0}' is missing: a real host dies of this")]
    Missing(String),
    #[error("recycled while the file of '{id}' is broken: a real host dies of this ({problem})")]
    Broken { id: String, problem: String },
}

impl Host {
    pub fn start(options: Options) -> Self {
        let (world, down_until) = (World::default(), Instant::now());
        let state = State {
            options,
            world,
            paused: false,
            down_until,
            clients: Vec::new(),
            reports: HashMap::new(),
            generation: 0,
        };
        let host = Self(Arc::new(Mutex::new(state)));
        let topologies = host.lock().topologies();
        let fallback = stand_in();
        let candidates = topologies
            .get("default")
            .into_iter()
            .chain(topologies.values())
            .chain(&fallback);
        if let Some(world) = candidates
            .filter_map(|topology| World::build(topology, 0).ok())
            .next()
        {
            host.install(world);
        }
        host
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts a new generation, on the topology's file as it is now.
    pub fn recycle(&self, topology: Option<&str>, stepped: Option<bool>) -> Result<(), Fatal> {
        let mut state = self.lock();
        let id = topology
            .map(str::to_owned)
            .or_else(|| state.world.graph.topology.clone())
            .unwrap_or_default();
        let file = state
            .topologies()
            .remove(&id)
            .or_else(|| stand_in().filter(|stand_in| stand_in.id == id))
            .ok_or_else(|| Fatal::Missing(id.clone()))?;
        let world = World::build(&file, state.generation + 1)
            .map_err(|problem| Fatal::Broken { id, problem })?;

        if let Some(stepped) = stepped {
            state.options.stepped = stepped;
        }
        state.generation += 1;
        state.down_until = Instant::now() + state.options.recycle;
        drop(state);
        self.install(world);
        Ok(())
    }

    fn install(&self, world: World) {
        let mut state = self.lock();
        (state.world, state.paused) = (world, false);
        state.clients.clear();
        state.world.unsent.clear();
        if !state.options.stepped {
            tokio::spawn(self.clone().keep_time(state.generation, state.options.tick));
        }
    }

    async fn keep_time(self, generation: u64, tick: std::time::Duration) {
        let mut ticks = tokio::time::interval_at(Instant::now() + tick, tick);
        loop {
            ticks.tick().await;
            let mut state = self.lock();
            if state.generation != generation {
                return;
            } else if !state.paused {
                state.world.hop(None);
                state.publish();
            }
        }
    }
}

impl State {
    /// Sends the world's changes to every client of the hub.
    pub fn publish(&mut self) {
        let changes = std::mem::take(&mut self.world.unsent);
        if !changes.is_empty() && !self.clients.is_empty() {
            let records: String = changes
                .iter()
                .map(|(id, value)| hub::event(&self.world.graph[*id], value))
                .collect();
            self.clients
                .retain(|client| client.send(records.clone()).is_ok());
        }
    }

    /// The project's topology files, or the samples where it has no such folder.
    pub fn topologies(&self) -> BTreeMap<String, Topology> {
        let Ok(entries) = std::fs::read_dir(&self.options.topologies) else {
            return bundled_topologies();
        };
        let read = |entry: std::fs::DirEntry| {
            let name = entry
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.ends_with(TOPOLOGY_SUFFIX))?;
            Some(by_id(&name, &std::fs::read(entry.path()).ok()?))
        };
        entries.flatten().filter_map(read).collect()
    }
}

fn bundled_topologies() -> BTreeMap<String, Topology> {
    samples::TOPOLOGIES
        .files()
        .map(|file| by_id(&file.path().to_string_lossy(), file.contents()))
        .collect()
}

/// For a project none of whose topologies can be built. It has a name of its own, so it is not taken for one of them.
fn stand_in() -> Option<Topology> {
    bundled_topologies()
        .remove("default")
        .map(|topology| Topology {
            id: "stepdeck-demo".to_owned(),
            ..topology
        })
}

fn by_id(name: &str, bytes: &[u8]) -> (String, Topology) {
    let topology = Topology::parse(Source::decode(name, bytes));
    (topology.id.clone(), topology)
}
