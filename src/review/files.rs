//! `reviews/<scenario>/<time>-<unique>.json`: one file a verdict, never changed, so that branches merge cleanly.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::Deserialize;

use super::verdict::FORMAT;
use super::{Review, Verdict};
use crate::graph::Ticks;
use crate::record::{Run, folder_name};

#[derive(Clone, Debug)]
pub struct Reviews {
    pub folder: PathBuf,
}

impl Reviews {
    /// Returns only once the file and its folders are on disk.
    pub fn save(&self, verdict: &Verdict) -> io::Result<PathBuf> {
        let folder = self.folder.join(folder_name(&verdict.scenario));
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!(
            "{}-{}.json",
            verdict.at.strftime("%Y%m%dT%H%M%SZ"),
            verdict.id
        ));
        let mut file = AtomicWriteFile::open(&path)?;
        writeln!(
            file,
            "{}",
            crate::text::json(&serde_json::to_value(verdict)?)
        )?;
        file.commit()?;
        // The commit syncs the file's own folder. These two may hold a new entry too, where a folder can be synced.
        for parent in folder.ancestors().skip(1).take(2) {
            let _ = fs::File::open(parent.join(".")).and_then(|parent| parent.sync_all());
        }
        Ok(path)
    }

    /// A scenario's verdicts, newest first, and a sentence for each file that had to be skipped.
    pub fn load(&self, id: &str) -> (Vec<Verdict>, Vec<String>) {
        let (mut verdicts, mut skipped) = (Vec::new(), Vec::new());
        for entry in fs::read_dir(self.folder.join(folder_name(id)))
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = entry.path();
            if path.extension().is_some_and(|end| end == "json")
                && !entry.file_name().as_encoded_bytes().starts_with(b".")
            {
                match read(&path) {
                    Ok(verdict) => verdicts.push(verdict),
                    Err(why) => skipped.push(format!("{} is skipped: {why}", path.display())),
                }
            }
        }
        verdicts.sort_by(|a, b| (b.at, &b.id).cmp(&(a.at, &a.id)));
        skipped.sort();
        (verdicts, skipped)
    }

    pub fn review(&self, run: &Run) -> Review {
        let (verdicts, skipped) = self.load(&run.scenario.id);
        Review::of(run, verdicts, skipped)
    }

    /// The runs that some reviewer's newest verdict on some item cites.
    pub fn cited_runs(&self, id: &str) -> Vec<String> {
        self.newest(id).map(|verdict| verdict.run).collect()
    }

    /// How far a run must play on to be held against every verdict that counts.
    pub fn horizon(&self, id: &str, demo: bool) -> Ticks {
        let comparable = self
            .newest(id)
            .filter(|verdict| verdict.demo == demo && verdict.evidence.own_run_only.is_none());
        comparable
            .map(|verdict| verdict.evidence.played_on)
            .max()
            .unwrap_or_default()
    }

    fn newest(&self, id: &str) -> impl Iterator<Item = Verdict> {
        let mut seen = std::collections::HashSet::new();
        let is_first =
            move |v: &Verdict| seen.insert((v.item.clone(), v.occurrence, v.by.clone(), v.demo));
        self.load(id).0.into_iter().filter(is_first)
    }
}

fn read(path: &Path) -> Result<Verdict, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    match serde_json::from_str(&text) {
        Ok(Versioned { format }) if format > FORMAT => Err(format!(
            "it has format {format}; upgrade stepdeck to read it"
        )),
        _ => serde_json::from_str(&text)
            .map_err(|error| format!("it is damaged ({error}); restore it from git")),
    }
}
