//! Builds a [`Graph`] from a DevHost's configuration JSON.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::value::texts;
use super::{
    Block, Contract, Graph, Interface, Kind, Member, MemberId, Presentation, Role, Schema,
};

/// The keys of a contract mapping that give its provider, service and contract on the host's side.
const ENDPOINT_KEYS: [&str; 3] = [
    "mappedServiceProviderIdentifier",
    "mappedServiceIdentifier",
    "mappedContractIdentifier",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Configuration {
    topology_name: Option<String>,
    logic_blocks: Vec<LogicBlock>,
    #[serde(default)]
    interface_mappings: Vec<Value>,
    /// Only DevHost 0.12 and later have this key, which is how they are told from older ones.
    contract_pairings: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LogicBlock {
    id: Value,
    name: String,
    type_full_name: Value,
    services: Vec<Service>,
    interfaces: Vec<Item>,
    contracts: Vec<Item>,
    contract_mappings: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Service {
    id: String,
    identifier: String,
    service_properties: Vec<Item>,
    service_measuring_points: Vec<Item>,
}

/// A property, a measuring point, an interface or a contract.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Item {
    identifier: String,
    schema: Value,
    presentation: Value,
    annotations: Value,
    matching_contract_type: Value,
}

/// A property or a measuring point, with the service that carries it.
struct ServiceMember<'a> {
    service: &'a Service,
    item: &'a Item,
    role: Role,
}

impl Graph {
    pub fn from_configuration(json: &str) -> serde_json::Result<Self> {
        let configuration: Configuration = serde_json::from_str(json)?;
        let mut graph = Self {
            topology: configuration.topology_name,
            links: configuration.interface_mappings.iter().map(link).collect(),
            is_newer_host: configuration.contract_pairings.is_some(),
            ..Self::default()
        };

        for block in &configuration.logic_blocks {
            graph.add_block(block);
        }
        for pairing in configuration.contract_pairings.iter().flatten() {
            graph.add_pairing(pairing);
        }

        tracing::debug!(
            topology = graph.topology.as_deref(),
            blocks = graph.blocks.len(),
            members = graph.len(),
            newer = graph.is_newer_host,
            "read a host's configuration"
        );
        Ok(graph)
    }

    fn add_block(&mut self, block: &LogicBlock) {
        let first_member = self.len() as u32;
        self.add_service_members(block);
        for contract in &block.contracts {
            self.add_contract(block, contract);
        }

        let services = block
            .services
            .iter()
            .map(|service| service.identifier.clone());
        let interfaces = block.interfaces.iter().map(interface);
        self.blocks.push(Block {
            name: block.name.clone(),
            id: text(&block.id),
            class: text(&block.type_full_name),
            services: services.collect(),
            interfaces: interfaces.collect(),
            members: first_member..self.len() as u32,
        });
    }

    fn add_service_members(&mut self, block: &LogicBlock) {
        let members = block.service_members();

        let mut services_with_name: HashMap<&str, usize> = HashMap::new();
        for member in &members {
            *services_with_name
                .entry(&member.item.identifier)
                .or_default() += 1;
        }

        for ServiceMember {
            service,
            item,
            role,
        } in members
        {
            // The service is part of the path only where the name alone would be ambiguous.
            let path = match services_with_name[item.identifier.as_str()] {
                1 => format!("{}.{}", block.name, item.identifier),
                _ => format!("{}.{}.{}", block.name, service.identifier, item.identifier),
            };
            let member = Member {
                path: path.clone(),
                name: item.identifier.clone(),
                block: block.name.clone(),
                service: service.identifier.clone(),
                service_id: service.id.clone(),
                schema: Schema::from_json(&item.schema),
                presentation: Presentation::from_json(&item.presentation),
                role,
            };
            self.push(path, member);
        }
    }

    fn add_contract(&mut self, block: &LogicBlock, item: &Item) {
        // A contract may have the name of one of the block's properties.
        let mut path = format!("{}.{}", block.name, item.identifier);
        if self.by_path.contains_key(&path) {
            path.push_str(" (contract)");
        }

        let member = Member {
            path: path.clone(),
            name: item.identifier.clone(),
            block: block.name.clone(),
            schema: contract_schema(item),
            role: Role::Contract(Box::new(self.read_contract(block, item))),
            ..Member::default()
        };
        self.push(path, member);
    }

    fn read_contract(&self, block: &LogicBlock, item: &Item) -> Contract {
        let annotations = &item.annotations;
        let is_output = annotations["consumers"] == "ZeroOrOne";

        // A newer host lists the fields of whatever can be driven. An older one drives any input.
        let drivable = if self.is_newer_host {
            annotations["scenarioInputFields"].is_array()
        } else {
            !is_output
        };
        let listed_outputs = &annotations["scenarioOutputFields"];
        let output_fields = listed_outputs.is_array().then(|| texts(listed_outputs));

        Contract {
            handler: text(&annotations["contractHandlerActorName"]),
            endpoint: block.endpoint(&item.identifier),
            drivable,
            assertable: is_output || output_fields.is_some(),
            output_fields,
            forwards_to: None,
        }
    }

    /// Records each direction in which a pairing carries values.
    fn add_pairing(&mut self, pairing: &Value) {
        for (from, to, direction) in [("a", "b", "aToB"), ("b", "a", "bToA")] {
            let carries = !matches!(pairing[direction], Value::Null | Value::Bool(false));
            if carries
                && let Some(from) = self.paired_contract(&pairing[from])
                && let Some(to) = self.paired_contract(&pairing[to])
                && let Role::Contract(contract) = &mut self.members[from.index()].role
            {
                contract.forwards_to = Some(to);
            }
        }
    }

    fn paired_contract(&self, end: &Value) -> Option<MemberId> {
        let block = text(&end["logicBlockName"]);
        let contract = text(&end["contractIdentifier"]);
        self.contract(&block, &contract).ok()
    }
}

impl LogicBlock {
    /// The properties and then the measuring points of each service.
    fn service_members(&self) -> Vec<ServiceMember<'_>> {
        let mut members = Vec::new();
        for service in &self.services {
            let properties = service.service_properties.iter();
            let properties = properties.map(|item| (item, Role::Property));
            let points = service.service_measuring_points.iter();
            let points = points.map(|item| (item, Role::MeasuringPoint));

            // A member that is both is one value, and the property's schema counts.
            let mut seen = HashSet::new();
            for (item, role) in properties.chain(points) {
                if seen.insert(&item.identifier) {
                    members.push(ServiceMember {
                        service,
                        item,
                        role,
                    });
                }
            }
        }
        members
    }

    /// Where the topology has wired a contract to, if it has.
    fn endpoint(&self, contract: &str) -> Option<[String; 3]> {
        let mapping = self
            .contract_mappings
            .iter()
            .find(|mapping| mapping["contractIdentifier"] == contract)?;
        Some(ENDPOINT_KEYS.map(|key| text(&mapping[key])))
    }
}

/// The host gives no schema for a contract, so only its four built-in types have a known kind.
fn contract_schema(item: &Item) -> Schema {
    let kind = match item.matching_contract_type.as_str() {
        Some("DigitalInput" | "DigitalOutput") => Kind::Boolean,
        Some("AnalogInput" | "AnalogOutput") => Kind::Number,
        _ => Kind::Any,
    };
    Schema {
        kind,
        nullable: kind == Kind::Any,
        ..Schema::default()
    }
}

fn interface(item: &Item) -> Interface {
    let multiplicity = item.annotations["multiplicity"].as_str();
    Interface {
        name: item.identifier.clone(),
        needs_link: matches!(multiplicity, Some("ExactlyOne" | "OneOrMore")),
    }
}

/// The source and the target of an interface mapping, each as `Block.Interface`.
fn link(mapping: &Value) -> (String, String) {
    let end = |block: &str, interface: &str| {
        format!("{}.{}", text(&mapping[block]), text(&mapping[interface]))
    };
    (
        end("sourceLogicBlockName", "sourceInterfaceIdentifier"),
        end("targetLogicBlockName", "targetInterfaceIdentifier"),
    )
}

/// The value's text, or an empty one if it is anything else.
fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
