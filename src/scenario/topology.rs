//! A topology file: the blocks of a host and how they are wired.

use std::collections::HashSet;
use std::sync::Arc;

use jsonc_parser::ast::Value as Node;

use super::reader::{Fields, Reader};
use super::{Findings, Source, TOPOLOGY_SUFFIX, json};
use crate::text::suggest;

/// A block's name, and an interface or contract of it.
pub type End = (String, String);

#[derive(Clone, Debug, Default)]
pub struct Topology {
    pub source: Arc<Source>,
    pub id: String,
    pub blocks: Vec<Instance>,
    pub links: Vec<(End, End)>,
    pub mapped_contracts: Vec<End>,
    pub pairings: Vec<(End, End)>,
    pub findings: Findings,
}

#[derive(Clone, Debug)]
pub struct Instance {
    pub name: String,
    pub type_name: String,
}

impl Topology {
    pub fn parse(source: Source) -> Self {
        let source = Arc::new(source);
        let id = source
            .name
            .strip_suffix(TOPOLOGY_SUFFIX)
            .unwrap_or(&source.name)
            .to_owned();
        let mut topology = Self {
            source: Arc::clone(&source),
            id,
            ..Self::default()
        };
        let mut reader = Reader {
            source: &source,
            findings: Findings::default(),
        };
        let keys = [
            "$schema",
            "id",
            "logicBlockInstances",
            "interfaceMappings",
            "contractMappings",
            "contractPairings",
        ];
        if let Some(root) = json::parse(&source, &mut reader.findings)
            && let Some(fields) = reader.object(&root, "a topology", &keys)
        {
            reader.dale_id(fields, &topology.id);
            reader.optional_text(fields, "$schema");
            topology.read_blocks(&mut reader, fields);
            topology.read_wiring(&mut reader, fields);
        }
        topology.findings = reader.findings;
        topology
    }

    fn read_blocks(&mut self, reader: &mut Reader, root: Fields) {
        let list = reader.required(root, "logicBlockInstances");
        if let Some(empty) = list.filter(|list| {
            list.as_array()
                .is_some_and(|array| array.elements.is_empty())
        }) {
            reader.error(
                empty,
                "a topology needs at least one block",
                "add {\"typeFullName\": …, \"name\": …}",
            );
        }
        let mut names = HashSet::new();
        for node in reader.list(root, "logicBlockInstances") {
            let keys = ["typeFullName", "name", "instantiationParameters"];
            let Some(fields) = reader.object(node, "a block", &keys) else {
                continue;
            };
            let (type_name, _) = reader
                .required_text(fields, "typeFullName")
                .unwrap_or_default();
            if let Some(parameters) = fields
                .get("instantiationParameters")
                .filter(|node| node.as_object().is_none())
            {
                reader.error(
                    parameters,
                    "'instantiationParameters' must be an object",
                    "write {\"Name\": value}",
                );
            }
            let Some((name, span)) = reader.required_text(fields, "name") else {
                continue;
            };
            if name.contains('.') {
                reader.findings.error(
                    span,
                    format!("the name '{name}' has a dot"),
                    "dots separate name paths: drop it",
                );
            } else if !names.insert(name.clone()) {
                reader
                    .findings
                    .error(span, format!("two blocks are named '{name}'"), "rename one");
            }
            self.blocks.push(Instance { name, type_name });
        }
    }

    fn read_wiring(&mut self, reader: &mut Reader, root: Fields) {
        for node in reader.list(root, "interfaceMappings") {
            let source = ["sourceLogicBlockName", "sourceInterfaceIdentifier"];
            let target = ["targetLogicBlockName", "targetInterfaceIdentifier"];
            let Some(fields) = reader.object(node, "a link", &[source, target].concat()) else {
                continue;
            };
            self.links.extend(
                self.end(reader, fields, source)
                    .zip(self.end(reader, fields, target)),
            );
        }
        let end_keys = ["logicBlockName", "contractIdentifier"];
        for node in reader.list(root, "contractMappings") {
            let mapped = [
                "mappedServiceProviderIdentifier",
                "mappedServiceIdentifier",
                "mappedContractIdentifier",
            ];
            let keys = [&end_keys[..], &mapped].concat();
            let Some(fields) = reader.object(node, "a contract mapping", &keys) else {
                continue;
            };
            mapped
                .iter()
                .for_each(|key| drop(reader.optional_text(fields, key)));
            self.mapped_contracts
                .extend(self.end(reader, fields, end_keys));
        }
        let mut pairs = HashSet::new();
        for node in reader.list(root, "contractPairings") {
            let Some((a, b)) = self.pairing(reader, node, end_keys) else {
                continue;
            };
            if a == b {
                reader.error(
                    node,
                    "this pairs a contract with itself",
                    "name two different ends",
                );
            } else if !pairs.insert((a.clone().min(b.clone()), a.clone().max(b.clone()))) {
                reader.error(node, "these two are already paired", "remove this pairing");
            }
            self.pairings.push((a, b));
        }
    }

    fn pairing(&self, reader: &mut Reader, node: &Node, keys: [&str; 2]) -> Option<(End, End)> {
        let fields = reader.object(node, "a pairing", &["a", "b"])?;
        let [a, b] = ["a", "b"].map(|side| {
            let end = reader.required(fields, side)?;
            let end = reader.object(end, "an end of a pairing", &keys)?;
            self.end(reader, end, keys)
        });
        a.zip(b)
    }

    fn end(
        &self,
        reader: &mut Reader,
        fields: Fields,
        [block_key, part_key]: [&str; 2],
    ) -> Option<End> {
        let (block, part) = (
            reader.required_text(fields, block_key),
            reader.required_text(fields, part_key),
        );
        let (block, span) = block?;
        let names = || self.blocks.iter().map(|instance| instance.name.as_str());
        if !names().any(|name| name == block) {
            reader.findings.error(
                span,
                format!("no block named '{block}' is declared"),
                suggest(&block, names()),
            );
        }
        Some((block, part?.0))
    }
}
