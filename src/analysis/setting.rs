//! How the settings of two runs differ: all that bears on a run and is not in its steps.

use std::collections::BTreeSet;

use crate::model::Graph;
use crate::record::Run;
use crate::text::list;

/// A line for each difference in the topology, the commit, the clock and the host.
pub fn changes(before: &Run, after: &Run) -> Vec<String> {
    let mut changes = Changes {
        before,
        after,
        lines: Vec::new(),
    };

    changes.compare("topology", topology);
    changes.compare_sets("blocks", blocks);
    changes.compare_sets("links", links);
    changes.compare_sets("members", members);
    if before.header.topology_hash.is_some() && after.header.topology_hash.is_some() {
        changes.compare("topology file", |run| short_hash(&run.header.topology_hash));
    }

    changes.compare("commit", |run| short_hash(&run.header.commit));
    changes.compare("clock", clock);
    changes.compare("host", host);
    changes.compare("changed by hand", changed_by_hand);
    changes.lines
}

struct Changes<'a> {
    before: &'a Run,
    after: &'a Run,
    lines: Vec<String>,
}

impl Changes<'_> {
    fn compare(&mut self, what: &str, read: fn(&Run) -> &str) {
        let old = read(self.before);
        let new = read(self.after);
        if old != new {
            self.lines.push(format!("{what}: {old} → {new}"));
        }
    }

    fn compare_sets(&mut self, what: &str, read: fn(&Graph) -> BTreeSet<String>) {
        let old = read(&self.before.graph);
        let new = read(&self.after.graph);

        let removed: Vec<&String> = old.difference(&new).collect();
        if !removed.is_empty() {
            self.lines
                .push(format!("{what} removed: {}", list(&removed, 6)));
        }
        let added: Vec<&String> = new.difference(&old).collect();
        if !added.is_empty() {
            self.lines
                .push(format!("{what} added: {}", list(&added, 6)));
        }
    }
}

fn topology(run: &Run) -> &str {
    run.header.host.topology.as_deref().unwrap_or("none")
}

fn clock(run: &Run) -> &str {
    if run.header.host.stepped {
        "stepped"
    } else {
        "real"
    }
}

fn host(run: &Run) -> &str {
    if run.header.host.demo { "demo" } else { "real" }
}

fn changed_by_hand(run: &Run) -> &str {
    if run.is_changed_by_hand() {
        "yes"
    } else {
        "no"
    }
}

/// The first ten characters. A run file from elsewhere may hold any text here.
fn short_hash(hash: &Option<String>) -> &str {
    let Some(hash) = hash else {
        return "none";
    };
    match hash.char_indices().nth(10) {
        Some((end, _)) => &hash[..end],
        None => hash,
    }
}

fn blocks(graph: &Graph) -> BTreeSet<String> {
    let blocks = graph.blocks.iter();
    blocks.map(|block| block.name.clone()).collect()
}

fn links(graph: &Graph) -> BTreeSet<String> {
    let links = graph.links.iter();
    links.map(|(from, to)| format!("{from} → {to}")).collect()
}

fn members(graph: &Graph) -> BTreeSet<String> {
    let members = graph.members();
    members.map(|(_, member)| member.path.clone()).collect()
}
