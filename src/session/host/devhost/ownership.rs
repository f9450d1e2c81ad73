//! Tells whose a DevHost is, from the directory that it serves and the files that it has there.

use std::collections::BTreeSet;
use std::path::Path;

use crate::scenario::{DALE_SUFFIX, Source, TOPOLOGY_SUFFIX, Topology};
use crate::target::Fault;
use crate::target::devhost::{DevHost, ScenarioListing, TopologyListing};
use crate::workspace::topology_files::{ids_in, topology_path};
use crate::workspace::{Project, read_source};

pub enum Owner {
    ThisProject,
    /// The host runs on a copy of this project, or where its directory cannot be seen: behind a
    /// tunnel, or in a container.
    Elsewhere(ScenarioListing),
    AnotherProject {
        directory: String,
    },
}

impl Owner {
    /// For the trace, which has no use for a whole listing.
    pub fn name(&self) -> &'static str {
        match self {
            Self::ThisProject => "this project",
            Self::Elsewhere(_) => "a copy of this project, or one that cannot be seen",
            Self::AnotherProject { .. } => "another project",
        }
    }
}

/// Whose the host is, given its list of topologies.
pub async fn owner(
    project: &Project,
    host: &DevHost,
    topologies: &TopologyListing,
) -> Result<Owner, Fault> {
    // To list its scenarios a host reads them all, so the usual case is settled without that.
    if let Some(directory) = &topologies.directory
        && is_same_folder(Path::new(directory), &project.topologies())
    {
        return Ok(Owner::ThisProject);
    }

    let scenarios = host.scenarios().await?;
    let other_directory = scenarios.other_directory(&project.scenarios);
    let Some(directory) = other_directory.filter(|path| Path::new(path).is_dir()) else {
        return Ok(Owner::Elsewhere(scenarios));
    };

    let ours = ids_in(&project.scenarios, DALE_SUFFIX);
    let theirs = scenarios.scenarios.iter();
    let theirs = theirs.filter_map(|entry| entry.id.clone()).collect();
    if mostly_overlap(&ours, &theirs) && !has_other_blocks(project, host, topologies).await? {
        return Ok(Owner::Elsewhere(scenarios));
    }

    Ok(Owner::AnotherProject {
        directory: directory.to_owned(),
    })
}

fn is_same_folder(theirs: &Path, ours: &Path) -> bool {
    match (theirs.canonicalize(), ours.canonicalize()) {
        (Ok(real), Ok(ours)) => theirs.is_absolute() && real == ours,
        _ => false,
    }
}

/// Copies of a project drift apart, and either may have gained many scenarios. But most of those
/// of the smaller one are still in both.
fn mostly_overlap(ours: &BTreeSet<String>, theirs: &BTreeSet<String>) -> bool {
    let shared = ours.intersection(theirs).count();
    shared * 2 > ours.len().min(theirs.len())
}

/// Whether the host's topology shares no type of block with ours of the same name. Projects that
/// were made from one template have the same file names, but each has its own namespace.
async fn has_other_blocks(
    project: &Project,
    host: &DevHost,
    topologies: &TopologyListing,
) -> Result<bool, Fault> {
    let Some(current) = &topologies.current else {
        return Ok(false);
    };
    let Some(text) = host.topology_file(current).await? else {
        return Ok(false);
    };

    let name = format!("{current}{TOPOLOGY_SUFFIX}");
    let theirs = block_types(Source::decode(&name, text.as_bytes()));
    let ours = block_types(read_source(&topology_path(project, current)));
    Ok(!ours.is_empty() && !theirs.is_empty() && ours.is_disjoint(&theirs))
}

fn block_types(file: Source) -> BTreeSet<String> {
    let blocks = Topology::parse(file).blocks;
    blocks.into_iter().map(|block| block.type_name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_shares_most_scenarios_of_the_smaller_project() {
        let ids = |text: &str| text.split_whitespace().map(str::to_owned).collect();
        let is_copy = |ours, theirs| mostly_overlap(&ids(ours), &ids(theirs));

        assert!(is_copy("a b c", "a b c"));
        assert!(is_copy("a b c d e f g", "a b x"));
        assert!(is_copy("a", "a b c"));
        assert!(!is_copy("a b", "a x"));
        assert!(!is_copy("a b", "x y"));
        assert!(!is_copy("a b", ""));
    }
}
