//! What a block can see and do while one of its handlers runs.

use std::collections::HashMap;

use serde_json::Value;

use super::exception::Exception;
use crate::demo::devhost::recent::Log;
use crate::model::MemberId;

/// One block of a running topology.
pub struct BlockState {
    /// Its members and contracts, by their names.
    pub members: HashMap<String, MemberId>,
    /// False if it threw as it started. It then has no values, takes no writes and never runs.
    pub has_started: bool,
    name: String,
    /// For each linked interface, the index of the block at the other end.
    peers: HashMap<String, usize>,
    memory: f64,
}

impl BlockState {
    /// A block that has not started, and is linked to nothing.
    pub fn new(name: String, members: HashMap<String, MemberId>) -> Self {
        Self {
            members,
            has_started: false,
            name,
            peers: HashMap::new(),
            memory: 0.0,
        }
    }

    pub fn link(&mut self, interface: &str, peer_index: usize) {
        self.peers.insert(interface.to_owned(), peer_index);
    }
}

/// A new value that the hub has yet to send.
pub struct Unsent {
    pub member: MemberId,
    pub value: Value,
}

/// The parts of the world that are lent to the block at `index`. Blocks use only the methods.
pub struct Io<'a> {
    pub index: usize,
    pub blocks: &'a mut [BlockState],
    pub values: &'a mut [Value],
    pub unsent: &'a mut Vec<Unsent>,
    pub log: &'a mut Log,
}

impl Io<'_> {
    /// The value of one of the block's own members or contracts.
    pub fn get(&self, name: &str) -> &Value {
        self.value_in(self.index, name)
    }

    /// Zero if it has no value yet.
    pub fn number(&self, name: &str) -> f64 {
        self.get(name).as_f64().unwrap_or_default()
    }

    /// False if it has no value yet.
    pub fn is_on(&self, name: &str) -> bool {
        *self.get(name) == true
    }

    /// A number of the block that an interface is linked to. Zero if it is not linked.
    pub fn peer_number(&self, interface: &str, name: &str) -> f64 {
        self.peer(interface, name).as_f64().unwrap_or_default()
    }

    /// A switch of the block that an interface is linked to. False if it is not linked.
    pub fn peer_is_on(&self, interface: &str, name: &str) -> bool {
        *self.peer(interface, name) == true
    }

    /// Clients hear of it only if the value is a new one.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let member = self.blocks[self.index].members[name];
        let value = value.into();

        let previous = std::mem::replace(&mut self.values[member.index()], value.clone());
        if previous != value {
            self.unsent.push(Unsent { member, value });
        }
    }

    /// The one number that a block keeps to itself between ticks. It starts as zero.
    pub fn remembered(&self) -> f64 {
        self.blocks[self.index].memory
    }

    pub fn remember(&mut self, number: f64) {
        self.blocks[self.index].memory = number;
    }

    pub fn warn(&mut self, message: &str) {
        let name = &self.blocks[self.index].name;
        self.log.warn(name, message.to_owned());
    }

    /// Logs the exception. As on a real host, the block goes on running.
    pub fn throw(&mut self, exception: &Exception) {
        self.log.push(exception.log_line());
    }

    fn peer(&self, interface: &str, name: &str) -> &Value {
        match self.blocks[self.index].peers.get(interface) {
            Some(&peer_index) => self.value_in(peer_index, name),
            None => &Value::Null,
        }
    }

    fn value_in(&self, block_index: usize, name: &str) -> &Value {
        match self.blocks[block_index].members.get(name) {
            Some(member) => &self.values[member.index()],
            None => &Value::Null,
        }
    }
}
