//! The list of everything that can be pinned: a DevHost's members, or a gateway's tags as they are browsed.

use std::collections::{BTreeSet, HashMap, HashSet};

use tui_input::Input;

use super::Cursor;
use crate::model::Graph;
use crate::scenario::Scenario;
use crate::target::TagEntry;
use crate::text::matches;

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    pub label: String,
    /// Why it is offered first, or what it is.
    pub aside: String,
    pub is_folder: bool,
}

#[derive(Default)]
pub struct Explorer {
    pub search: Input,
    pub is_searching: bool,
    pub cursor: Cursor,
    pub listed: Vec<Entry>,
    members: Vec<Entry>,
    /// The folders that have been browsed. The root's path is empty.
    pub folders: HashMap<String, Vec<TagEntry>>,
    pub open: BTreeSet<String>,
}

impl Explorer {
    pub fn new(scenario: &Scenario, graph: &Graph) -> Self {
        let mut explorer = Self {
            members: Self::offers(scenario, graph),
            ..Self::default()
        };
        explorer.relist();
        explorer
    }

    /// Every member and field. Those that a judge item or a check names come first.
    pub fn offers(scenario: &Scenario, graph: &Graph) -> Vec<Entry> {
        let names = scenario.steps.iter().flat_map(|step| step.action.reads());
        let checked: HashSet<_> = names
            .filter_map(|name| graph.find(&name.text).ok())
            .collect();
        let items = scenario
            .judge
            .iter()
            .flat_map(|item| item.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words: HashSet<&str> = items.collect();
        let mut entries = Vec::new();
        for address in graph.members().flat_map(|(id, _)| graph.addresses(id)) {
            let member = &graph[address.member];
            let (rank, aside) = match member.contract() {
                _ if words.contains(&**address.fields.last().unwrap_or(&member.name)) => {
                    (0, "judged")
                }
                _ if checked.contains(&address) => (1, "checked"),
                Some(contract) if contract.endpoint.is_none() => (2, "unwired"),
                Some(contract) => (2, if contract.drivable { "input" } else { "output" }),
                None => (
                    2,
                    if member.is_writable() && !scenario.capabilities().moves_equipment {
                        "settable"
                    } else {
                        ""
                    },
                ),
            };
            let path = graph.path(&address);
            // A tag is told from the others by the end of its path.
            let label = path
                .rmatch_indices('/')
                .nth(2)
                .map_or(&*path, |(at, _)| &path[at + 1..])
                .to_owned();
            entries.push((
                rank,
                Entry {
                    label,
                    path,
                    aside: aside.to_owned(),
                    is_folder: false,
                },
            ));
        }
        entries.sort_by_key(|(rank, _)| *rank);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }

    pub fn selected(&self) -> Option<&Entry> {
        self.listed.get(self.cursor.at)
    }

    pub fn relist(&mut self) {
        let mut all = self.members.clone();
        self.add_folder("", 0, &mut all);
        all.retain(|entry| {
            matches(
                self.search.value(),
                &format!("{} {}", entry.path, entry.aside),
            )
        });
        self.listed = all;
        self.cursor.shift(0, self.listed.len());
    }

    /// A gateway could list a folder inside itself, so the depth is bounded.
    fn add_folder(&self, path: &str, depth: usize, entries: &mut Vec<Entry>) {
        for tag in self
            .folders
            .get(path)
            .into_iter()
            .flatten()
            .filter(|tag| depth < 16 && tag.full_path.len() > path.len())
        {
            let is_open = self.open.contains(&tag.full_path);
            let sign = if !tag.has_children {
                " "
            } else if is_open {
                "▾"
            } else {
                "▸"
            };
            let (label, aside) = (
                format!("{}{sign} {}", "  ".repeat(depth), tag.name),
                tag.data_type.clone().unwrap_or_default(),
            );
            entries.push(Entry {
                path: tag.full_path.clone(),
                label,
                aside,
                is_folder: tag.has_children,
            });
            if is_open {
                self.add_folder(&tag.full_path, depth + 1, entries);
            }
        }
    }
}
