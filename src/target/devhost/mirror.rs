//! The host's values as its events tell them, and which contract events were the blocks' own
//! writes.
//!
//! A contract event has no direction. Our drives come back as events, a pairing repeats each write
//! on its peer, and whenever anyone connects the host sends everything again. So the mirror keeps a
//! `Port` for each contract, and counts an event as a write only if none of those explains it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;
use tracing::debug;

use crate::model::compare::same;
use crate::model::{Block, Change, Graph, MemberId};

/// What a block last wrote to a contract.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Written {
    #[default]
    Never,
    Value(Value),
    /// An event came that may have gone either way.
    Unclear,
}

/// What may have happened on the host before we connected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum History {
    /// We have just recycled it, so nothing has been driven.
    Fresh,
    Unknown,
}

/// What is known of the blocks at a fence.
#[derive(Clone, Copy, PartialEq)]
pub enum Activity {
    /// They have nothing left to do, so no echo is still on its way.
    Idle,
    Unknown,
}

/// What is known of the traffic on one contract.
#[derive(Default)]
struct Port {
    written: Written,
    /// Drives and forwards whose events are still to come.
    inbound: Vec<Value>,
    /// What was written as of the last fence, if that has changed since.
    at_last_fence: Option<Written>,
    /// Values can also go to the block here, by a drive or from a peer.
    is_two_way: bool,
    /// The events of a two-way port that came while connecting, in their order.
    on_connect: Vec<Value>,
    /// Something may have been driven or forwarded to it, which the host repeats on every connect.
    may_have_received: bool,
}

pub struct Mirror {
    graph: Arc<Graph>,
    values: Vec<Option<Value>>,
    ports: HashMap<MemberId, Port>,
    changes: Vec<Change>,
    /// Members, not counting contracts, that have had no value yet.
    awaited: usize,
    /// Members sent unchanged since the last fence. If that is all of them, someone connected.
    repeated: HashSet<MemberId>,
    /// The host is still sending the values that it had before we connected.
    is_connecting: bool,
}

impl Mirror {
    pub fn new(graph: Arc<Graph>) -> Self {
        let peers: HashSet<MemberId> = graph
            .members()
            .filter_map(|(id, _)| peer_of(&graph, id))
            .collect();

        let mut ports = HashMap::new();
        for (id, member) in graph.members() {
            if let Some(contract) = member.contract() {
                let port = Port {
                    is_two_way: contract.drivable || peers.contains(&id),
                    ..Port::default()
                };
                ports.insert(id, port);
            }
        }

        Self {
            values: vec![None; graph.len()],
            awaited: graph.len() - ports.len(),
            ports,
            changes: Vec::new(),
            repeated: HashSet::new(),
            is_connecting: true,
            graph,
        }
    }

    /// Takes in a value that the host has sent. It is a change only if it differs from the last.
    pub fn observe(&mut self, member: MemberId, value: Value) {
        let is_contract = self.graph[member].contract().is_some();
        if is_contract {
            self.attribute(member, &value);
        }

        let known = &mut self.values[member.index()];
        let is_repeat = known.as_ref().is_some_and(|known| same(known, &value));
        if is_repeat {
            if !is_contract {
                self.repeated.insert(member);
            }
            return;
        }

        if known.is_none() && !is_contract {
            self.awaited -= 1;
        }
        *known = Some(value.clone());
        self.changes.push((member, value.into()));
    }

    /// Decides whether an event on a contract is the block's own write.
    fn attribute(&mut self, member: MemberId, value: &Value) {
        let Some(port) = self.ports.get_mut(&member) else {
            return;
        };

        // The echo of a drive or a forward is not.
        if let Some(echo) = port.inbound.iter().position(|inbound| same(inbound, value)) {
            port.inbound.remove(echo);
            return;
        }

        // A replayed value may have gone either way. `connected` decides, once all have come.
        if self.is_connecting && port.is_two_way {
            let is_repeat = port.on_connect.last().is_some_and(|last| same(last, value));
            if !is_repeat {
                port.on_connect.push(value.clone());
            }
            return;
        }

        let before = std::mem::replace(&mut port.written, Written::Value(value.clone()));
        if port.at_last_fence.is_none() {
            port.at_last_fence = Some(before);
        }
        if !self.is_connecting
            && let Some(peer) = peer_of(&self.graph, member)
        {
            self.expect_inbound(peer, value);
        }
    }

    /// Notes a value on its way to a block, so that its event is not taken for the block's own
    /// write. It reaches every contract that shares the member's endpoint.
    pub fn expect_inbound(&mut self, member: MemberId, value: &Value) {
        let endpoint = endpoint_of(&self.graph, member);

        for (id, port) in &mut self.ports {
            if endpoint_of(&self.graph, *id) == endpoint {
                port.inbound.push(value.clone());
                port.may_have_received = true;
            }
        }
    }

    /// Notes that every event up to a fence has been observed.
    pub fn fenced(&mut self, activity: Activity) {
        let plain_members = self.values.len() - self.ports.len();
        let was_all_resent = plain_members > 0 && self.repeated.len() == plain_members;
        self.repeated.clear();
        if was_all_resent {
            debug!("the host sent every value again, as it does when someone connects");
        }

        for port in self.ports.values_mut() {
            // What looked like a new write may then have been the replay of an old drive.
            let before = port.at_last_fence.take();
            let may_be_replay = was_all_resent && port.may_have_received;
            if may_be_replay && before.is_some_and(|before| before != port.written) {
                port.written = Written::Unclear;
            }

            if activity == Activity::Idle {
                port.inbound.clear();
            }
        }
    }

    /// The values that the host sent on connecting are all here, so it can be told which of them
    /// the blocks wrote.
    pub fn connected(&mut self, history: History) {
        self.is_connecting = false;
        let forwarded = self.forwarded_on_connect();

        for (member, port) in &mut self.ports {
            let events = std::mem::take(&mut port.on_connect);
            let Some(last) = events.last() else {
                continue;
            };
            let forwards = forwarded.get(member).map_or(&[][..], Vec::as_slice);
            port.may_have_received |= history == History::Unknown || !forwards.is_empty();

            // The host repeats what a port received before what it wrote. So of two different
            // values the last was written, while a single one may be a drive from before our time.
            let may_be_drive = history == History::Unknown && events.len() == 1;
            let may_be_forward = forwards.iter().any(|value| same(value, last));
            port.written = if may_be_drive || may_be_forward {
                Written::Unclear
            } else {
                Written::Value(last.clone())
            };
        }
    }

    /// For each paired port, the values that its peer may have sent it.
    fn forwarded_on_connect(&self) -> HashMap<MemberId, Vec<Value>> {
        let mut forwarded: HashMap<MemberId, Vec<Value>> = HashMap::new();

        for (member, port) in &self.ports {
            if let Some(peer) = peer_of(&self.graph, *member) {
                let values = forwarded.entry(peer).or_default();
                values.extend(port.on_connect.iter().cloned());
                if let Written::Value(value) = &port.written {
                    values.push(value.clone());
                }
            }
        }
        forwarded
    }

    pub fn value(&self, member: MemberId) -> Option<&Value> {
        self.values[member.index()].as_ref()
    }

    pub fn written(&self, member: MemberId) -> Written {
        match self.ports.get(&member) {
            Some(port) => port.written.clone(),
            None => Written::Never,
        }
    }

    /// Whether every member but the contracts has had a value.
    pub fn is_complete(&self) -> bool {
        self.awaited == 0
    }

    /// The paths of the members that have had no value yet, not counting contracts.
    pub fn missing(&self) -> Vec<&str> {
        self.graph
            .members()
            .filter(|(id, member)| member.contract().is_none() && self.value(*id).is_none())
            .map(|(_, member)| member.path.as_str())
            .collect()
    }

    /// How many blocks have members that have not arrived, or that are all null.
    pub fn blocks_without_values(&self) -> usize {
        let lacks_values = |block: &&Block| {
            let values: Vec<_> = self
                .graph
                .members_of(block)
                .filter(|(_, member)| member.contract().is_none())
                .map(|(id, _)| self.value(id))
                .collect();
            let is_all_null = values.iter().all(|value| *value == Some(&Value::Null));
            values.contains(&None) || (is_all_null && !values.is_empty())
        };
        self.graph.blocks.iter().filter(lacks_values).count()
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }
}

/// The paired contract that receives what is written to `member`.
fn peer_of(graph: &Graph, member: MemberId) -> Option<MemberId> {
    graph[member].contract()?.forwards_to
}

fn endpoint_of(graph: &Graph, member: MemberId) -> Option<&[String; 3]> {
    graph[member].contract()?.endpoint.as_ref()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn block(name: &str, contract: &str, properties: Value) -> Value {
        json!({
            "name": name,
            "services": [{"id": name, "identifier": name, "serviceProperties": properties}],
            "contracts": [{
                "identifier": contract,
                "annotations": {"scenarioInputFields": [], "scenarioOutputFields": []},
            }],
            "contractMappings": [{
                "contractIdentifier": contract,
                "mappedServiceProviderIdentifier": name,
            }],
        })
    }

    /// `A.Out` is paired with `B.Channel`, both ways.
    fn paired() -> (Mirror, [MemberId; 3]) {
        mirror(true)
    }

    /// Both contracts can be driven and written, as every output of a newer host can.
    fn mirror(is_paired: bool) -> (Mirror, [MemberId; 3]) {
        let json = json!({
            "logicBlocks": [
                block("A", "Out", json!([{"identifier": "Knob"}])),
                block("B", "Channel", json!([])),
            ],
            "contractPairings": [{
                "a": {"logicBlockName": "A", "contractIdentifier": "Out"},
                "b": {"logicBlockName": "B", "contractIdentifier": "Channel"},
                "aToB": is_paired,
                "bToA": is_paired,
            }],
        });

        let graph = Arc::new(Graph::from_configuration(&json.to_string()).unwrap());
        let ids = ["A.Out", "B.Channel", "A.Knob"].map(|path| graph.find(path).unwrap().member);
        let mut mirror = Mirror::new(graph);
        mirror.observe(ids[2], json!(0));
        (mirror, ids)
    }

    #[test]
    fn the_echo_of_a_drive_is_not_a_write() {
        let (mut mirror, [out, ..]) = paired();
        mirror.connected(History::Fresh);
        mirror.observe(out, json!(true));
        mirror.expect_inbound(out, &json!(false));
        mirror.observe(out, json!(false));
        mirror.fenced(Activity::Idle);
        assert_eq!(mirror.written(out), Written::Value(json!(true)));
    }

    #[test]
    fn a_forward_is_not_a_write_of_the_peer() {
        let (mut mirror, [out, channel, _]) = paired();
        mirror.connected(History::Fresh);
        mirror.observe(out, json!(true));
        mirror.observe(channel, json!(true));
        assert_eq!(mirror.written(channel), Written::Never);
        mirror.observe(channel, json!(false));
        mirror.observe(out, json!(false));
        assert_eq!(
            [out, channel].map(|id| mirror.written(id)),
            [true, false].map(|on| Written::Value(json!(on)))
        );
    }

    #[test]
    fn a_block_is_without_values_until_one_that_is_not_null_arrives() {
        let (mirror, [.., knob]) = paired();
        let mut mirror = Mirror::new(mirror.graph);
        assert_eq!(mirror.blocks_without_values(), 1);

        mirror.observe(knob, Value::Null);
        assert_eq!(mirror.blocks_without_values(), 1);

        mirror.observe(knob, json!(0));
        assert_eq!(mirror.blocks_without_values(), 0);
    }

    /// What `A.Out` is taken to have written, after these events on it and on `B.Channel`.
    fn written_on_connect(
        is_paired: bool,
        history: History,
        own: &[bool],
        peers: &[bool],
    ) -> Written {
        let (mut mirror, [out, channel, _]) = mirror(is_paired);
        for (member, values) in [(out, own), (channel, peers)] {
            for value in values {
                mirror.observe(member, json!(value));
            }
        }

        mirror.connected(history);
        mirror.written(out)
    }

    #[test]
    fn after_our_own_recycle_a_replayed_value_is_a_write_unless_a_peer_may_have_sent_it() {
        let written =
            |is_paired, own, peers| written_on_connect(is_paired, History::Fresh, own, peers);
        let on = Written::Value(json!(true));

        assert_eq!(written(false, &[], &[true]), Written::Never);
        assert_eq!(written(false, &[true], &[true]), on);
        assert_eq!(written(true, &[true], &[]), on);
        assert_eq!(written(true, &[false, true], &[false]), on);
        assert_eq!(written(true, &[true], &[true]), Written::Unclear);
    }

    #[test]
    fn on_a_used_host_only_the_second_of_two_replayed_values_is_a_write() {
        let written = |own| written_on_connect(false, History::Unknown, own, &[]);

        assert_eq!(written(&[true]), Written::Unclear);
        assert_eq!(written(&[true, true]), Written::Unclear);
        assert_eq!(written(&[false, true]), Written::Value(json!(true)));
    }

    #[test]
    fn when_someone_else_connects_only_a_port_that_has_received_becomes_unclear() {
        let (mut mirror, [out, channel, knob]) = mirror(false);
        mirror.connected(History::Fresh);
        mirror.expect_inbound(channel, &json!(true));
        mirror.observe(channel, json!(true));
        mirror.fenced(Activity::Idle);

        mirror.observe(knob, json!(0));
        mirror.observe(out, json!(true));
        mirror.observe(channel, json!(true));
        mirror.fenced(Activity::Idle);

        assert_eq!(mirror.written(out), Written::Value(json!(true)));
        assert_eq!(mirror.written(channel), Written::Unclear);
    }
}
