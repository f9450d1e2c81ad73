//! A member: one thing on a host that has a value.

use serde::{Deserialize, Serialize};

use super::{Presentation, Schema};

/// A member's position in its graph. Run files store it, so the order of members is part of their
/// format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MemberId(pub(super) u32);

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
    pub presentation: Presentation,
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

/// An input or an output of a block, through which it meets the equipment around it.
#[derive(Clone, Debug)]
pub struct Contract {
    /// The name of the actor that serves it on the host.
    pub handler: String,
    /// Provider, service and contract on the host's side. `None` if it is left unwired.
    pub endpoint: Option<[String; 3]>,
    /// A scenario may write to it.
    pub drivable: bool,
    /// A scenario may check what the block wrote to it.
    pub assertable: bool,
    /// The fields that a check may name: none for a single value, and `None` where the host does
    /// not say.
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
