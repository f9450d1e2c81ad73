//! The scenario and topology files of a project, as of one scan.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use super::leftovers::is_leftover;
use super::{Project, namesakes};
use crate::scenario::{DALE_SUFFIX, MAX_FILE_BYTES, Scenario, Source, TOPOLOGY_SUFFIX, Topology};
use crate::text::nearest;

/// A file this young is read again, since a second save may leave its size and its time stamp as they were.
const FRESH: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, Default)]
pub struct Library {
    /// In the order of their ids.
    pub scenarios: Vec<Arc<Scenario>>,
    /// `None` if there is no topologies directory.
    pub topologies: Option<Vec<Arc<Topology>>>,
    /// One sentence for each file whose name is almost that of a scenario or a topology.
    pub near_misses: Vec<String>,
}

impl Library {
    /// With no second scan to come, the files need no stamps.
    pub fn load(project: &Project) -> Self {
        Scanner {
            stamp: |_| None,
            ..Scanner::new(project.clone())
        }
        .scan()
        .unwrap_or_default()
    }

    pub fn scenario(&self, id: &str) -> Option<&Arc<Scenario>> {
        let at = self
            .scenarios
            .partition_point(|scenario| scenario.id.as_str() < id);
        self.scenarios.get(at).filter(|scenario| scenario.id == id)
    }

    /// Whether there is a topologies directory, and this one is not in it.
    pub fn lacks_topology(&self, id: &str) -> bool {
        self.topologies
            .as_ref()
            .is_some_and(|files| !files.iter().any(|file| file.id == id))
    }

    /// The known topology that `id` is most likely a slip for, if it has no file. An id that is like
    /// none of them may be a preset, which the host defines in C#.
    pub fn topology_meant_by<'a>(&'a self, id: &str, presets: &[&'a str]) -> Option<&'a str> {
        if !self.lacks_topology(id) || presets.contains(&id) {
            return None;
        }

        let files = self.topology_files().iter().map(|file| file.id.as_str());
        nearest(id, files.chain(presets.iter().copied()))
    }

    pub fn topology_files(&self) -> &[Arc<Topology>] {
        self.topologies.as_deref().unwrap_or_default()
    }
}

#[derive(Clone)]
enum Content {
    Scenario(Arc<Scenario>),
    Topology(Arc<Topology>),
    NearMiss(String),
    Other,
}

impl Content {
    fn identity(&self) -> &str {
        match self {
            Self::Scenario(scenario) => &scenario.source.hash,
            Self::Topology(topology) => &topology.source.hash,
            Self::NearMiss(sentence) => sentence,
            Self::Other => "",
        }
    }
}

/// A file's size and time, once it is old enough for them to vouch for its content.
pub(super) type Stamp = Option<(u64, SystemTime)>;

/// Scans again and again, and reads only the files that may have changed.
pub struct Scanner {
    project: Project,
    known: Option<BTreeMap<OsString, (Stamp, Content)>>,
    had_topologies: bool,
    stamp: fn(&Path) -> Stamp,
}

impl Scanner {
    pub fn new(project: Project) -> Self {
        Self {
            project,
            known: None,
            had_topologies: false,
            stamp,
        }
    }

    /// The library, unless it is as the last scan found it.
    pub fn scan(&mut self) -> Option<Library> {
        let topologies = entries(&self.project.topologies());
        let has_topologies = topologies.is_some();
        let scenarios = entries(&self.project.scenarios)
            .into_iter()
            .flatten()
            .map(|path| (path, DALE_SUFFIX));
        let paths: Vec<_> = scenarios
            .chain(
                topologies
                    .into_iter()
                    .flatten()
                    .map(|p| (p, TOPOLOGY_SUFFIX)),
            )
            .collect();
        let visit = |(path, suffix): (PathBuf, &str)| {
            let stamp = (self.stamp)(&path);
            let content = match self
                .known
                .as_ref()
                .and_then(|known| known.get(path.as_os_str()))
            {
                Some((before, content)) if stamp.is_some() && *before == stamp => content.clone(),
                _ => read(&path, suffix),
            };
            (path.into_os_string(), (stamp, content))
        };
        let found: BTreeMap<_, _> = match self.known {
            None => paths.into_par_iter().with_min_len(32).map(visit).collect(),
            Some(_) => paths.into_iter().map(visit).collect(),
        };
        let is_same = self
            .known
            .as_ref()
            .is_some_and(|known| identities(known).eq(identities(&found)));
        let is_same = std::mem::replace(&mut self.had_topologies, has_topologies) == has_topologies
            && is_same;
        let found = self.known.insert(found);
        if is_same {
            return None;
        }
        let mut library = Library {
            topologies: has_topologies.then(Vec::new),
            ..Library::default()
        };
        for (_, content) in found.values() {
            match content.clone() {
                Content::Scenario(scenario) => library.scenarios.push(scenario),
                Content::Topology(topology) => {
                    library.topologies.get_or_insert_default().push(topology)
                }
                Content::NearMiss(sentence) => library.near_misses.push(sentence),
                Content::Other => {}
            }
        }
        library
            .scenarios
            .sort_by(|a, b| (&a.id, a.dialect.name).cmp(&(&b.id, b.dialect.name)));
        namesakes::refuse(&mut library.scenarios);
        Some(library)
    }
}

fn identities(
    files: &BTreeMap<OsString, (Stamp, Content)>,
) -> impl Iterator<Item = (&OsString, &str)> {
    let relevant = files
        .iter()
        .filter(|(_, (_, content))| !matches!(content, Content::Other));
    relevant.map(|(path, (_, content))| (path, content.identity()))
}

/// The files of a folder, without what editors and other tools have left there.
pub(super) fn entries(folder: &Path) -> Option<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).ok()?.flatten();
    let wanted = entries.filter(|entry| !is_leftover(folder, &entry.file_name().to_string_lossy()));
    Some(wanted.map(|entry| entry.path()).collect())
}

pub(super) fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    let modified = metadata.modified().ok()?;
    let age = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
    (age > FRESH).then_some((metadata.len(), modified))
}

fn read(path: &Path, suffix: &str) -> Content {
    let name = file_name(path);
    let found = match suffix {
        DALE_SUFFIX if name.ends_with(".json") => {
            read_scenario(path).map(Arc::new).map(Content::Scenario)
        }
        TOPOLOGY_SUFFIX if name.ends_with(suffix) => {
            Some(Content::Topology(Topology::parse(read_source(path)).into()))
        }
        _ => None,
    };
    found
        .or_else(|| near_miss(path, &name, suffix).map(Content::NearMiss))
        .unwrap_or(Content::Other)
}

/// `None` for JSON that merely lies beside the scenarios.
pub(super) fn read_scenario(path: &Path) -> Option<Scenario> {
    let source = read_source(path);
    let by_name = source.name.ends_with(DALE_SUFFIX) || Scenario::is_named_like_plc(&source.name);
    (by_name || Scenario::resembles_plc(&source)).then(|| Scenario::parse(source))
}

/// Reads at most one byte past the limit, which is enough to refuse the file.
pub fn read_source(path: &Path) -> Source {
    let read = || {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(std::io::Error::other("it is not a plain file"));
        }
        let mut bytes = Vec::with_capacity((metadata.len() as usize).min(MAX_FILE_BYTES) + 1);
        File::open(path)?
            .take(MAX_FILE_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    };
    let name = file_name(path);
    read().map_or_else(
        |error| Source::unreadable(&name, &error),
        |bytes| Source::decode(&name, &bytes),
    )
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn near_miss(path: &Path, name: &str, suffix: &str) -> Option<String> {
    let lower = name.to_lowercase();
    let is_schema = lower.ends_with(".schema.json");
    let is_near = |at: &usize| {
        let end = name[*at..].to_lowercase();
        end.starts_with(suffix)
            || strsim::damerau_levenshtein(&end, suffix) <= 2
            || end == suffix.replace(".json", "")
    };
    let advice = |right: String| {
        Some(format!(
            "{name} is not read, because of its name; rename it to {right}"
        ))
    };
    match name
        .match_indices(['.', '-', '_'])
        .map(|(at, _)| at)
        .find(is_near)
    {
        _ if is_schema || path.is_dir() => None,
        Some(at) => advice(format!("{}{suffix}", &name[..at])),
        None if lower.ends_with(".json") => {
            let (stem, source) = (&name[..name.len() - ".json".len()], read_source(path));
            let key = if suffix == DALE_SUFFIX {
                "\"topology\""
            } else {
                "\"logicBlockInstances\""
            };
            match source.text.contains(key) && source.text.contains("\"id\"") {
                true => advice(format!("{stem}{suffix}")),
                false => {
                    advice(format!("{stem}.json")).filter(|_| Scenario::resembles_plc(&source))
                }
            }
        }
        None => None,
    }
}
