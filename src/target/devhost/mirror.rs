//! The host's values as its events tell them, and which contract events were the blocks' own writes.
//!
//! A contract event has no direction. Our drives come back as events, a pairing repeats each write on its peer, and
//! whenever anyone connects the host sends everything again.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde_json::Value;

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

#[derive(Default)]
struct Port {
    written: Written,
    /// Drives and forwards whose events are still to come.
    inbound: Vec<Value>,
    /// What was written as of the last fence, if that has changed since.
    at_last_fence: Option<Written>,
    two_way: bool,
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
    connecting: bool,
}

impl Mirror {
    pub fn new(graph: Arc<Graph>) -> Self {
        let contracts = || {
            graph
                .members()
                .filter_map(|(id, member)| Some((id, member.contract()?)))
        };
        let peers: HashSet<MemberId> = contracts()
            .filter_map(|(_, contract)| contract.forwards_to)
            .collect();
        let port = |two_way| Port {
            two_way,
            ..Port::default()
        };
        let ports: HashMap<_, _> = contracts()
            .map(|(id, c)| (id, port(c.drivable || peers.contains(&id))))
            .collect();
        Self {
            values: vec![None; graph.len()],
            awaited: graph.len() - ports.len(),
            ports,
            changes: Vec::new(),
            repeated: HashSet::new(),
            connecting: true,
            graph,
        }
    }

    pub fn observe(&mut self, member: MemberId, value: Value) {
        let is_contract = self.graph[member].contract().is_some();
        if is_contract {
            self.attribute(member, &value);
        }
        match &self.values[member.index()] {
            Some(known) if same(known, &value) => {
                self.repeated.extend((!is_contract).then_some(member))
            }
            known => {
                self.awaited -= usize::from(known.is_none() && !is_contract);
                self.values[member.index()] = Some(value.clone());
                self.changes.push((member, value.into()));
            }
        }
    }

    fn attribute(&mut self, member: MemberId, value: &Value) {
        let Some(port) = self.ports.get_mut(&member) else {
            return;
        };
        if let Some(echo) = port.inbound.iter().position(|inbound| same(inbound, value)) {
            port.inbound.remove(echo);
        } else if self.connecting && port.two_way {
            if !port.on_connect.last().is_some_and(|last| same(last, value)) {
                port.on_connect.push(value.clone());
            }
        } else {
            let before = std::mem::replace(&mut port.written, Written::Value(value.clone()));
            port.at_last_fence.get_or_insert(before);
            let peer = self.graph[member]
                .contract()
                .and_then(|contract| contract.forwards_to);
            if let Some(peer) = peer.filter(|_| !self.connecting) {
                self.expect_inbound(peer, value);
            }
        }
    }

    /// Notes a value on its way to a block, so that its event is not taken for the block's own write.
    pub fn expect_inbound(&mut self, member: MemberId, value: &Value) {
        let endpoint = |id: MemberId| {
            self.graph[id]
                .contract()
                .and_then(|contract| contract.endpoint.as_ref())
        };
        for (_, port) in self
            .ports
            .iter_mut()
            .filter(|(id, _)| endpoint(**id) == endpoint(member))
        {
            port.inbound.push(value.clone());
            port.may_have_received = true;
        }
    }

    /// Every event up to a fence has been observed. If the host is `idle`, no echo is still on its way.
    pub fn fenced(&mut self, idle: bool) {
        let resent = !self.repeated.is_empty()
            && self.repeated.len() == self.values.len() - self.ports.len();
        self.repeated.clear();
        for port in self.ports.values_mut() {
            if port
                .at_last_fence
                .take()
                .is_some_and(|before| resent && port.may_have_received && before != port.written)
            {
                port.written = Written::Unclear;
            }
            if idle {
                port.inbound.clear();
            }
        }
    }

    /// The values that the host sent on connecting are all here, so it can be told which of them
    /// the blocks wrote.
    pub fn connected(&mut self, history: History) {
        self.connecting = false;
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
            let contract = self.graph[*member].contract();
            if let Some(peer) = contract.and_then(|contract| contract.forwards_to) {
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
        self.ports
            .get(&member)
            .map(|port| port.written.clone())
            .unwrap_or_default()
    }

    pub fn is_complete(&self) -> bool {
        self.awaited == 0
    }

    pub fn missing(&self) -> Vec<&str> {
        let members = self
            .graph
            .members()
            .filter(|(id, m)| m.contract().is_none() && self.value(*id).is_none());
        members.map(|(_, member)| member.path.as_str()).collect()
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// `A.Out` is paired with `B.Channel`, both ways.
    fn paired() -> (Mirror, [MemberId; 3]) {
        mirror(true)
    }

    /// Both contracts can be driven and written, as every output of a newer host can.
    fn mirror(is_paired: bool) -> (Mirror, [MemberId; 3]) {
        let block = |name: &str, contract: &str| {
            json!({
                "name": name,
                "services": [{"id": name, "identifier": name, "serviceProperties":
                    if name == "A" { json!([{"identifier": "Knob"}]) } else { json!([]) }}],
                "contracts": [{"identifier": contract, "annotations": {"scenarioInputFields": [], "scenarioOutputFields": []}}],
                "contractMappings": [{"contractIdentifier": contract, "mappedServiceProviderIdentifier": name}],
            })
        };
        let end = |block: &str, contract: &str| json!({"logicBlockName": block, "contractIdentifier": contract});
        let pairing = json!({"a": end("A", "Out"), "b": end("B", "Channel"), "aToB": is_paired, "bToA": is_paired});
        let json = json!({"logicBlocks": [block("A", "Out"), block("B", "Channel")], "contractPairings": [pairing]});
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
        mirror.fenced(true);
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
        mirror.fenced(true);

        mirror.observe(knob, json!(0));
        mirror.observe(out, json!(true));
        mirror.observe(channel, json!(true));
        mirror.fenced(true);

        assert_eq!(mirror.written(out), Written::Value(json!(true)));
        assert_eq!(mirror.written(channel), Written::Unclear);
    }
}
