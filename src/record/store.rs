//! The folders that hold run files: `<root>/runs/<scenario>/<time>-<run>.jsonl`.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::file::{Head, is_being_written};
use super::{Header, Summary, Writer};

/// An id for a run or a verdict.
pub fn unique_id() -> String {
    format!("{:012x}", fastrand::u64(..1 << 48))
}

/// A scenario id as one folder name. An id in a run file from elsewhere could hold anything.
pub fn folder_name(id: &str) -> String {
    let plain = |(at, c): (usize, char)| {
        !(c.is_control() || r#"/\:*?"<>|"#.contains(c) || (at == 0 && c == '.'))
    };
    let name: String = id
        .char_indices()
        .map(|c| if plain(c) { c.1 } else { '_' })
        .collect();
    if name.is_empty() {
        "_".to_owned()
    } else {
        name
    }
}

/// Runs are written under the project, or under `spare` where the project is read-only, and read from both.
#[derive(Clone, Debug)]
pub struct Store {
    pub own: PathBuf,
    pub spare: Option<PathBuf>,
}

impl Store {
    /// Starts a run file. The flag says that it went to the spare folder.
    pub fn create(&self, id: &str, header: &Header) -> io::Result<(Writer, bool)> {
        let create_in = |root: &Path| {
            let folder = root.join("runs").join(folder_name(id));
            Self::make_folder(root, &folder)?;
            let time = header.started.strftime("%Y%m%dT%H%M%S%.6fZ");
            Writer::create(folder.join(format!("{time}-{}.jsonl", header.run)), header)
        };
        match (create_in(&self.own), &self.spare) {
            (Err(error), Some(spare)) => create_in(spare)
                .map(|writer| (writer, true))
                .map_err(|_| error),
            (own, _) => own.map(|writer| (writer, false)),
        }
    }

    /// Makes a folder under `root`, which tells git to ignore all of it.
    pub fn make_folder(root: &Path, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let ignore = root.join(".gitignore");
        if ignore.exists() {
            Ok(())
        } else {
            fs::write(ignore, "*\n")
        }
    }

    pub fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.own).chain(&self.spare)
    }

    /// A scenario's run files, newest first.
    pub fn files(&self, id: &str) -> Vec<PathBuf> {
        let folders = self
            .roots()
            .map(|root| root.join("runs").join(folder_name(id)));
        let mut files: Vec<PathBuf> = folders.flat_map(|folder| entries(&folder)).collect();
        files.retain(|path| {
            path.extension()
                .is_some_and(|extension| extension == "jsonl")
        });
        files.sort_by(|a, b| b.file_name().cmp(&a.file_name()));
        files
    }

    /// The ids of all scenarios that have runs.
    pub fn scenarios(&self) -> BTreeSet<String> {
        let folders = self
            .roots()
            .flat_map(|root| entries(&root.join("runs")))
            .filter(|path| path.is_dir());
        folders
            .filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()))
            .collect()
    }

    /// The file of the run with this id, or with the only id that begins so.
    pub fn find(&self, run: &str) -> Option<PathBuf> {
        let is_it =
            |path: &PathBuf| run.len() >= 4 && run_id(path).is_some_and(|id| id.starts_with(run));
        let mut found = self
            .scenarios()
            .into_iter()
            .flat_map(|id| self.files(&id))
            .filter(is_it);
        found.next().filter(|_| found.next().is_none())
    }

    /// The newest green run of the same kind as `than`, other than `than` itself and not later than it.
    pub fn last_green(&self, id: &str, than: &Header) -> Option<PathBuf> {
        let fits = |s: Summary| {
            s.is_green()
                && s.demo == than.host.demo
                && s.run != than.run
                && s.started <= than.started
        };
        self.files(id)
            .into_iter()
            .find(|path| Summary::read(path).is_ok_and(fits))
    }

    /// Deletes all but the newest `most` runs of each kind, the last green one, those being written and `cited`.
    pub fn prune(&self, id: &str, most: usize, cited: impl FnOnce() -> Vec<String>) {
        let files = self.files(id);
        if files.len() <= most {
            return;
        }
        let cited = cited();
        // Real runs at 0, demo runs at 1. A file that cannot be read is never deleted.
        let (mut counts, mut has_green) = ([0; 2], [false; 2]);
        for (path, head) in files
            .iter()
            .filter_map(|path| Some((path, Head::read(path).ok()?)))
        {
            let kind = usize::from(head.host.demo);
            // Only this takes reading a file to its end.
            let is_last_green =
                !has_green[kind] && Summary::read(path).is_ok_and(|summary| summary.is_green());
            has_green[kind] |= is_last_green;
            counts[kind] += 1;
            if counts[kind] > most
                && !is_last_green
                && !cited.contains(&head.run)
                && !is_being_written(path)
            {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn run_id(path: &Path) -> Option<&str> {
    Some(path.file_stem()?.to_str()?.rsplit_once('-')?.1)
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect()
}
