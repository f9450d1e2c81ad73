//! How the blocks of a topology are linked, and which links are missing.
//!
//! The file says what is linked. Only a host knows which interfaces there are and which of them
//! need a link, and it starts happily without them.

use std::collections::HashSet;

use crate::model::Graph;
use crate::scenario::Topology;
use crate::text::split_words;

#[derive(Debug, PartialEq)]
pub struct Link {
    pub from: String,
    /// What `from` is in this link, in a word or two.
    pub role: String,
    /// `None` for an interface that is linked to nothing.
    pub to: Option<String>,
}

#[derive(Debug)]
pub struct WiredBlock {
    pub name: String,
    /// Its .NET type, without the namespace.
    pub class: String,
}

#[derive(Debug, Default)]
pub struct Wiring {
    pub blocks: Vec<WiredBlock>,
    pub links: Vec<Link>,
    /// The interfaces that need a link and have none.
    pub missing: Vec<Link>,
    /// The interfaces that have no link and need none.
    pub unused: Vec<Link>,
}

/// A block's name, and an interface of it.
type End<'a> = (&'a str, &'a str);

impl Wiring {
    /// The file outranks the graph, which may be from before the file's last edit.
    pub fn of(file: Option<&Topology>, graph: Option<&Graph>) -> Self {
        let ends = match (file, graph) {
            (Some(file), _) => ends_in_file(file),
            (None, Some(graph)) => ends_in_graph(graph),
            (None, None) => Vec::new(),
        };

        let mut wiring = Self {
            blocks: blocks(file, graph),
            ..Self::default()
        };
        for [(from, interface), (to, _)] in &ends {
            wiring.links.push(Link {
                from: (*from).to_owned(),
                role: role(interface),
                to: Some((*to).to_owned()),
            });
        }
        if let Some(graph) = graph {
            wiring.add_unlinked(graph, &ends.into_iter().flatten().collect());
        }
        wiring
    }

    fn add_unlinked(&mut self, graph: &Graph, linked: &HashSet<End>) {
        let declared: HashSet<String> = self.blocks.iter().map(|it| it.name.clone()).collect();

        for block in graph.blocks.iter().filter(|it| declared.contains(&it.name)) {
            for interface in &block.interfaces {
                if linked.contains(&(block.name.as_str(), interface.name.as_str())) {
                    continue;
                }

                let link = |role| Link {
                    from: block.name.clone(),
                    role,
                    to: None,
                };
                if interface.needs_link {
                    // The whole name is given, since the file must say it to make the link.
                    self.missing.push(link(interface.name.clone()));
                } else {
                    self.unused.push(link(role(&interface.name)));
                }
            }
        }
    }
}

fn ends_in_file(file: &Topology) -> Vec<[End<'_>; 2]> {
    let links = file.links.iter();
    links
        .map(|(from, to)| [(&*from.0, &*from.1), (&*to.0, &*to.1)])
        .collect()
}

fn ends_in_graph(graph: &Graph) -> Vec<[End<'_>; 2]> {
    let links = graph.links.iter();
    links
        .filter_map(|(from, to)| Some([from.split_once('.')?, to.split_once('.')?]))
        .collect()
}

fn blocks(file: Option<&Topology>, graph: Option<&Graph>) -> Vec<WiredBlock> {
    let block = |name: &str, type_name: &str| WiredBlock {
        name: name.to_owned(),
        class: type_name.rsplit('.').next().unwrap_or(type_name).to_owned(),
    };

    match file {
        Some(file) => file
            .blocks
            .iter()
            .map(|it| block(&it.name, &it.type_name))
            .collect(),
        None => {
            let known = graph.iter().flat_map(|graph| &graph.blocks);
            known.map(|it| block(&it.name, &it.class)).collect()
        }
    }
}

/// The last word of an interface's name: `IElectricityBuffer` is a buffer, and its counterpart
/// `IElectricityBufferManager` a buffer manager. A block that has the same interface several times
/// puts a prefix and `_` before it, and that is kept.
fn role(interface: &str) -> String {
    let words = split_words(interface);
    let mut role = match &words[..] {
        [_, .., what, last] if last == "manager" => format!("{what} {last}"),
        [.., last] => last.clone(),
        [] => String::new(),
    };
    if let Some((prefix, _)) = interface.rsplit_once('_') {
        role.insert_str(0, &format!("{prefix} "));
    }
    role
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_interface_with_no_link_is_missing_only_if_it_needs_one() {
        let interface = |name: &str, multiplicity: &str| {
            let annotations = json!({"multiplicity": multiplicity});
            json!({"identifier": name, "annotations": annotations})
        };
        let configuration = json!({
            "logicBlocks": [
                {"name": "Battery", "interfaces": [
                    interface("Left_IPowerBuffer", "ExactlyOne"),
                    interface("Right_IPowerBuffer", "ExactlyOne"),
                ]},
                {"name": "Manager", "interfaces": [
                    interface("IBufferManager", "OneOrMore"),
                    interface("IWeather", "ZeroOrOne"),
                ]},
            ],
            "interfaceMappings": [{
                "sourceLogicBlockName": "Battery",
                "sourceInterfaceIdentifier": "Left_IPowerBuffer",
                "targetLogicBlockName": "Manager",
                "targetInterfaceIdentifier": "IBufferManager",
            }],
        });
        let graph = Graph::from_configuration(&configuration.to_string()).unwrap();

        let wiring = Wiring::of(None, Some(&graph));

        let link = |from: &str, role: &str, to: Option<&str>| Link {
            from: from.to_owned(),
            role: role.to_owned(),
            to: to.map(str::to_owned),
        };
        assert_eq!(
            wiring.links,
            [link("Battery", "Left buffer", Some("Manager"))]
        );
        assert_eq!(
            wiring.missing,
            [link("Battery", "Right_IPowerBuffer", None)]
        );
        assert_eq!(wiring.unused, [link("Manager", "weather", None)]);
    }
}
