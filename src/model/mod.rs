//! What a host offers: its members, their schemas, the paths that name them, and how their values read.

mod capabilities;
pub mod compare;
mod configuration;
pub mod display;
pub mod duration;
pub mod mask;
mod mistake;
mod observation;
mod path;
mod repeatable;
mod schema;
mod secrets;
pub mod tag;
mod ticks;
pub mod writable;

use std::collections::HashMap;
use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

pub use capabilities::Capabilities;
pub use mistake::Mistake;
pub use observation::{Change, Level, LogLine, Reading};
pub use path::{Address, field, segments};
pub use repeatable::repeatable;
pub use schema::{Format, Kind, Presentation, Schema, Severity};
pub use secrets::Secrets;
pub use ticks::Ticks;

/// The deepest nesting of JSON that is accepted from a file or a host.
pub const MAX_DEPTH: usize = 64;

/// A member's position in its [`Graph`]. Run files store it, so the order of members is part of their format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(u32);

impl MemberId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Anything that has a value: a property, a measuring point, a contract or a PLC tag.
#[derive(Clone, Debug, Default)]
pub struct Member {
    /// The shortest path that names only this member.
    pub path: String,
    pub name: String,
    pub block: String,
    pub service: String,
    /// The service's id in this generation of the host.
    pub service_id: String,
    pub schema: Schema,
    pub look: Presentation,
    pub role: Role,
}

#[derive(Clone, Debug, Default)]
pub enum Role {
    Property,
    MeasuringPoint,
    Contract(Box<Contract>),
    #[default]
    Tag,
}

#[derive(Clone, Debug)]
pub struct Contract {
    pub handler: String,
    /// Provider, service and contract on the host's side. `None` if the topology leaves it unwired.
    pub endpoint: Option<[String; 3]>,
    pub drivable: bool,
    pub assertable: bool,
    /// `None` where the host does not say.
    pub output_fields: Option<Vec<String>>,
    /// The paired contract that receives what is written here.
    pub forwards_to: Option<MemberId>,
}

impl Member {
    pub fn contract(&self) -> Option<&Contract> {
        match &self.role {
            Role::Contract(contract) => Some(contract),
            _ => None,
        }
    }

    pub fn is_writable(&self) -> bool {
        match &self.role {
            Role::Property => !self.schema.read_only,
            Role::MeasuringPoint => false,
            Role::Contract(contract) => contract.drivable && contract.endpoint.is_some(),
            Role::Tag => true,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub name: String,
    pub services: Vec<String>,
    pub interfaces: Vec<String>,
    members: Range<u32>,
}

/// The members of one topology, or the tags of one PLC scenario.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub topology: Option<String>,
    pub blocks: Vec<Block>,
    /// Pairs of `Block.Interface`.
    pub links: Vec<(String, String)>,
    /// The host follows the rules of DevHost 0.12 and later.
    pub newer: bool,
    members: Vec<Member>,
    by_path: HashMap<String, MemberId>,
}

impl Graph {
    /// A graph of PLC tags. Paths that differ only in letter case are one tag.
    pub fn of_tags<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut graph = Self::default();
        for path in paths {
            graph.add_tag(path);
        }
        graph
    }

    pub fn add_tag(&mut self, path: &str) -> MemberId {
        self.tag(path).unwrap_or_else(|| {
            let name = path.rsplit(['/', ']']).next().unwrap_or(path).to_owned();
            let schema = Schema {
                format: Format::Tag,
                nullable: true,
                ..Schema::default()
            };
            self.push(
                path.to_lowercase(),
                Member {
                    path: path.to_owned(),
                    name,
                    schema,
                    ..Member::default()
                },
            )
        })
    }

    pub fn tag(&self, path: &str) -> Option<MemberId> {
        self.by_path
            .get(&path.to_lowercase())
            .copied()
            .filter(|&id| matches!(self[id].role, Role::Tag))
    }

    fn push(&mut self, key: String, member: Member) -> MemberId {
        let id = MemberId(self.members.len() as u32);
        self.by_path.insert(key, id);
        self.members.push(member);
        id
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn get(&self, id: MemberId) -> Option<&Member> {
        self.members.get(id.index())
    }

    pub fn members(&self) -> impl Iterator<Item = (MemberId, &Member)> {
        (0..).map(MemberId).zip(&self.members)
    }

    pub fn members_of(&self, block: &Block) -> impl Iterator<Item = (MemberId, &Member)> {
        block
            .members
            .clone()
            .map(|index| (MemberId(index), &self[MemberId(index)]))
    }

    pub fn block(&self, name: &str) -> Option<&Block> {
        self.blocks.iter().find(|block| block.name == name)
    }
}

impl Index<MemberId> for Graph {
    type Output = Member;

    fn index(&self, id: MemberId) -> &Member {
        &self.members[id.index()]
    }
}

/// Whether a value nests deeper than `most` levels.
pub fn is_deeper(value: &serde_json::Value, most: usize) -> bool {
    match value {
        serde_json::Value::Array(items) => {
            most == 0 || items.iter().any(|item| is_deeper(item, most - 1))
        }
        serde_json::Value::Object(fields) => {
            most == 0 || fields.values().any(|item| is_deeper(item, most - 1))
        }
        _ => false,
    }
}
