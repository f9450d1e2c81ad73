//! Builds a [`Graph`] from a DevHost's configuration JSON.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;

use super::schema::texts;
use super::{Block, Contract, Graph, Kind, Member, Presentation, Role, Schema};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Configuration {
    topology_name: Option<String>,
    logic_blocks: Vec<LogicBlock>,
    #[serde(default)]
    interface_mappings: Vec<Value>,
    contract_pairings: Option<Vec<Value>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LogicBlock {
    name: String,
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

impl Graph {
    pub fn from_configuration(json: &str) -> serde_json::Result<Self> {
        let configuration: Configuration = serde_json::from_str(json)?;
        let end = |link: &Value, side: &str| {
            let part = |key: &str| text(&link[format!("{side}{key}")]);
            format!("{}.{}", part("LogicBlockName"), part("InterfaceIdentifier"))
        };
        let mut graph = Self {
            topology: configuration.topology_name,
            links: configuration
                .interface_mappings
                .iter()
                .map(|l| (end(l, "source"), end(l, "target")))
                .collect(),
            newer: configuration.contract_pairings.is_some(),
            ..Self::default()
        };
        for block in &configuration.logic_blocks {
            let first = graph.len() as u32;
            graph.add_members(block);
            graph.add_contracts(block);
            graph.blocks.push(Block {
                name: block.name.clone(),
                services: block
                    .services
                    .iter()
                    .map(|service| service.identifier.clone())
                    .collect(),
                interfaces: block
                    .interfaces
                    .iter()
                    .map(|interface| interface.identifier.clone())
                    .collect(),
                members: first..graph.len() as u32,
            });
        }
        for pairing in configuration.contract_pairings.iter().flatten() {
            graph.pair(&pairing["a"], &pairing["b"], &pairing["aToB"]);
            graph.pair(&pairing["b"], &pairing["a"], &pairing["bToA"]);
        }
        Ok(graph)
    }

    fn add_members(&mut self, block: &LogicBlock) {
        let mut found = Vec::new();
        let mut carriers: HashMap<&str, usize> = HashMap::new();
        for service in &block.services {
            let properties = service
                .service_properties
                .iter()
                .map(|item| (item, Role::Property));
            let points = service
                .service_measuring_points
                .iter()
                .map(|item| (item, Role::MeasuringPoint));
            // A member that is both is one value, and the property's schema counts.
            let mut seen = HashSet::new();
            for (item, role) in properties
                .chain(points)
                .filter(|(item, _)| seen.insert(&item.identifier))
            {
                *carriers.entry(&item.identifier).or_default() += 1;
                found.push((service, item, role));
            }
        }
        for (service, item, role) in found {
            let path = match carriers[item.identifier.as_str()] {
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
                look: Presentation::from_json(&item.presentation),
                role,
            };
            self.push(path, member);
        }
    }

    fn add_contracts(&mut self, block: &LogicBlock) {
        for item in &block.contracts {
            let notes = &item.annotations;
            let fields = |key: &str| notes[key].is_array().then(|| texts(&notes[key]));
            let (input_fields, output_fields) = (
                fields("scenarioInputFields"),
                fields("scenarioOutputFields"),
            );
            let is_output = notes["consumers"] == "ZeroOrOne";
            let mapping = block
                .contract_mappings
                .iter()
                .find(|m| m["contractIdentifier"] == item.identifier.as_str());
            let keys = [
                "mappedServiceProviderIdentifier",
                "mappedServiceIdentifier",
                "mappedContractIdentifier",
            ];
            let contract = Contract {
                handler: text(&notes["contractHandlerActorName"]),
                endpoint: mapping.map(|mapping| keys.map(|key| text(&mapping[key]))),
                drivable: if self.newer {
                    input_fields.is_some()
                } else {
                    !is_output
                },
                assertable: is_output || output_fields.is_some(),
                output_fields,
                forwards_to: None,
            };
            let kind = match item.matching_contract_type.as_str() {
                Some("DigitalInput" | "DigitalOutput") => Kind::Boolean,
                Some("AnalogInput" | "AnalogOutput") => Kind::Number,
                _ => Kind::Any,
            };
            let mut path = format!("{}.{}", block.name, item.identifier);
            if self.by_path.contains_key(&path) {
                path.push_str(" (contract)");
            }
            let member = Member {
                path: path.clone(),
                name: item.identifier.clone(),
                block: block.name.clone(),
                schema: Schema {
                    kind,
                    nullable: kind == Kind::Any,
                    ..Schema::default()
                },
                role: Role::Contract(Box::new(contract)),
                ..Member::default()
            };
            self.push(path, member);
        }
    }

    fn pair(&mut self, from: &Value, to: &Value, carries: &Value) {
        let end = |end: &Value| {
            self.contract(
                &text(&end["logicBlockName"]),
                &text(&end["contractIdentifier"]),
            )
            .ok()
        };
        if let (Some(from), Some(to), false) =
            (end(from), end(to), carries.is_null() || carries == false)
            && let Role::Contract(contract) = &mut self.members[from.index()].role
        {
            contract.forwards_to = Some(to);
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
