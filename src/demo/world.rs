//! One generation of the demo DevHost: the blocks of a topology, their values, and the clock.

use std::collections::{HashMap, VecDeque};

use serde_json::{Value, json};

use super::blocks::{MODELS, Model};
use super::exceptions::Exception;
use crate::model::{Format, Graph, LogLine, MemberId, Mistake, Ticks, duration, writable};
use crate::scenario::Topology;
use crate::text::suggest;

const LOG_LINES: usize = 2000;

#[derive(Default)]
pub struct World {
    pub configuration: String,
    pub graph: Graph,
    pub clock: Ticks,
    /// A contract's value is null until it is first written.
    values: Vec<Value>,
    /// The changes that the hub has yet to send.
    pub unsent: Vec<(MemberId, Value)>,
    pub log: VecDeque<LogLine>,
    pub messages: VecDeque<Value>,
    blocks: Vec<Block>,
}

struct Block {
    model: &'static Model,
    members: HashMap<String, MemberId>,
    /// The block at the other end of each linked interface.
    peers: HashMap<String, usize>,
    memory: f64,
    /// False if it threw as it started. It then has no values, takes no writes and never runs.
    has_started: bool,
}

impl World {
    /// Service ids differ from one `generation` to the next, as they do on DevHost 0.10.5.
    pub fn build(topology: &Topology, generation: u64) -> Result<Self, String> {
        if let Some(error) = topology.findings.errors().first() {
            return Err(error.line(&topology.source));
        }
        let model = |name: &str| {
            let fix = || suggest(name, MODELS.iter().map(|model| model.type_name));
            let found = MODELS.iter().find(|model| model.type_name == name);
            found.ok_or_else(|| format!("the demo host does not know the type '{name}'; {}", fix()))
        };
        let models: Vec<&'static Model> = topology
            .blocks
            .iter()
            .map(|block| model(&block.type_name))
            .collect::<Result<_, _>>()?;
        let configuration = describe(topology, &models, generation).to_string();
        let graph = Graph::from_configuration(&configuration).map_err(|error| error.to_string())?;
        let file: Value = serde_json::from_str(&topology.source.text).unwrap_or_default();
        let mut world = Self {
            configuration,
            values: vec![Value::Null; graph.len()],
            graph,
            ..Self::default()
        };
        for (index, (block, model)) in world.graph.blocks.iter().zip(models).enumerate() {
            let members: HashMap<_, _> = world
                .graph
                .members_of(block)
                .map(|(id, member)| (member.name.clone(), id))
                .collect();

            let specs = (model.members)();
            let parameters = &file["logicBlockInstances"][index]["instantiationParameters"];
            let exception = Exception::of_parameters(parameters, &specs);
            if let Some(exception) = &exception {
                push_bounded(&mut world.log, exception.log_line());
            } else {
                // A parameter gives the member of that name its first value.
                for spec in specs {
                    world.values[members[&spec.name].index()] =
                        parameters.get(&spec.name).cloned().unwrap_or(spec.initial);
                }
            }

            world.blocks.push(Block {
                model,
                members,
                peers: HashMap::new(),
                memory: 0.0,
                has_started: exception.is_none(),
            });
        }
        let position = |name: &str| topology.blocks.iter().position(|block| block.name == name);
        for (end, other) in topology.links.iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            if let (Some(here), Some(there)) = (position(&end.0), position(&other.0)) {
                world.blocks[here].peers.insert(end.1.clone(), there);
            }
        }
        world.each(|model| model.react);
        world.note(
            "Information",
            "DevHost",
            format!("Started on the topology '{}'", topology.id),
        );
        Ok(world)
    }

    pub fn value(&self, member: MemberId) -> &Value {
        &self.values[member.index()]
    }

    /// Whether the block that has this member got through its start.
    pub fn has_started(&self, member: MemberId) -> bool {
        let name = &self.graph[member].name;
        self.blocks
            .iter()
            .all(|block| block.has_started || block.members.get(name) != Some(&member))
    }

    /// Sets a member or drives a contract.
    pub fn write(&mut self, id: MemberId, value: Value) -> Result<(), Mistake> {
        let member = &self.graph[id];
        if let Some(mistake) = writable::refusal(&member.schema, &member.name, &value) {
            return Err(mistake);
        }
        if !self.has_started(id) {
            return Ok(());
        }

        let by_clock = value
            .as_str()
            .filter(|_| member.schema.format == Format::Duration)
            .and_then(duration::from_clock);
        let value = by_clock.map_or(value, |span| duration::to_iso(span).into());
        let kind = if member.contract().is_some() {
            "ContractChanged"
        } else {
            "SetServicePropertyValue"
        };
        let message = json!({"actor": member.block, "type": kind, "message": member.name, "timestamp": self.clock.timestamp()});
        push_bounded(&mut self.messages, message);
        self.values[id.index()] = value.clone();
        self.unsent.push((id, value));
        self.each(|model| model.react);
        Ok(())
    }

    /// Moves the clock to the next whole second and runs the blocks, or stops short of that at `limit`.
    pub fn hop(&mut self, limit: Option<Ticks>) {
        let next = self.next_second();
        self.clock = limit.map_or(next, |limit| limit.min(next));
        if self.clock == next {
            self.each(|model| model.tick);
            self.each(|model| model.react);
        }
    }

    pub fn next_second(&self) -> Ticks {
        Ticks::whole_seconds(self.clock.0 / Ticks::SECOND.0 + 1)
    }

    pub fn note(&mut self, level: &str, category: &str, message: String) {
        let timestamp = jiff::Timestamp::now().to_string();
        push_bounded(
            &mut self.log,
            LogLine {
                level: level.into(),
                category: category.into(),
                timestamp,
                message,
                exception: None,
            },
        );
    }

    fn each(&mut self, phase: fn(&Model) -> fn(&mut Io)) {
        for block in 0..self.blocks.len() {
            if self.blocks[block].has_started {
                phase(self.blocks[block].model)(&mut Io { world: self, block });
            }
        }
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == LOG_LINES {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// One block's view of the world.
pub struct Io<'a> {
    world: &'a mut World,
    block: usize,
}

impl Io<'_> {
    pub fn get(&self, name: &str) -> Value {
        self.read(self.block, name)
    }

    pub fn number(&self, name: &str) -> f64 {
        self.get(name).as_f64().unwrap_or_default()
    }

    /// A member of the block that an interface is linked to. Null if it is not linked.
    pub fn peer(&self, interface: &str, name: &str) -> Value {
        self.world.blocks[self.block]
            .peers
            .get(interface)
            .map_or(Value::Null, |&peer| self.read(peer, name))
    }

    /// True if that changed it.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> bool {
        let (id, value) = (self.world.blocks[self.block].members[name], value.into());
        let is_change =
            std::mem::replace(&mut self.world.values[id.index()], value.clone()) != value;
        self.world.unsent.extend(is_change.then_some((id, value)));
        is_change
    }

    /// One number that the block keeps to itself.
    pub fn memory(&mut self) -> &mut f64 {
        &mut self.world.blocks[self.block].memory
    }

    pub fn warn(&mut self, message: &str) {
        let name = self.world.graph.blocks[self.block].name.clone();
        self.world.note("Warning", &name, message.to_owned());
    }

    pub fn throw(&mut self, exception: &Exception) {
        push_bounded(&mut self.world.log, exception.log_line());
    }

    fn read(&self, block: usize, name: &str) -> Value {
        self.world.blocks[block]
            .members
            .get(name)
            .map_or(Value::Null, |&id| self.world.value(id).clone())
    }
}

/// The answer to `GET /api/configuration`.
fn describe(topology: &Topology, models: &[&Model], generation: u64) -> Value {
    let block = |(index, (instance, model)): (usize, (&crate::scenario::Instance, &&Model))| {
        let specs = (model.members)();
        let service = |specs: &[super::blocks::Spec]| {
            let members = |measured: bool| {
                let chosen = specs
                    .iter()
                    .filter(move |spec| (spec.schema["readOnly"] == true) == measured);
                chosen
                    .map(|spec| json!({"identifier": spec.name, "schema": spec.schema, "presentation": spec.look}))
                    .collect::<Value>()
            };
            json!({
                "id": format!("g{generation}-b{index}-{}", specs[0].service),
                "identifier": specs[0].service,
                "serviceProperties": members(false),
                "serviceMeasuringPoints": members(true),
            })
        };
        let contract = |(name, kind): &(&str, &str)| {
            let consumers = kind.ends_with("Output").then_some("ZeroOrOne");
            let annotations = json!({"contractHandlerActorName": format!("{kind}Handler"), "consumers": consumers});
            json!({"identifier": name, "matchingContractType": kind, "annotations": annotations})
        };
        let mapping = |(name, _): &(&str, &str)| {
            json!({
                "contractIdentifier": name,
                "mappedServiceProviderIdentifier": format!("sp_{index}"),
                "mappedServiceIdentifier": format!("svc_{index}"),
                "mappedContractIdentifier": name,
            })
        };
        json!({
            "name": instance.name,
            "typeFullName": model.type_name,
            "services": specs.chunk_by(|a, b| a.service == b.service).map(service).collect::<Value>(),
            "interfaces": model.interfaces.iter().map(|name| json!({"identifier": name})).collect::<Value>(),
            "contracts": model.contracts.iter().map(contract).collect::<Value>(),
            "contractMappings": model.contracts.iter().map(mapping).collect::<Value>(),
        })
    };
    let link = |(from, to): &((String, String), (String, String))| {
        json!({
            "sourceLogicBlockName": from.0,
            "sourceInterfaceIdentifier": from.1,
            "targetLogicBlockName": to.0,
            "targetInterfaceIdentifier": to.1,
        })
    };
    json!({
        "topologyName": topology.id,
        "logicBlocks": topology.blocks.iter().zip(models).enumerate().map(block).collect::<Value>(),
        "interfaceMappings": topology.links.iter().map(link).collect::<Value>(),
    })
}
