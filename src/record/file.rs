//! Run files: a header line, then one event a line, appended as they happen.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use super::header::FORMAT;
use super::names::{run_id, time_in_name};
use super::{Ending, Event, Header, HostInfo, Run, Status, StorageFault};
use crate::scenario::{DALE_SUFFIX, Findings, Scenario, Source};

/// A header holds one scenario and one configuration, and an event at most one host reply.
const MAX_LINE_BYTES: u64 = 128 << 20;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0} cannot be read: {1}")]
    Io(String, io::Error),
    #[error("{0} is empty, as a run is left when the disk is full")]
    Empty(String),
    #[error("{0} is not a stepdeck run file, or its first line is damaged: {1}")]
    NotARun(String, serde_json::Error),
    #[error(
        "{0} has format {1}, and this stepdeck reads format {FORMAT}; upgrade stepdeck to open it"
    )]
    Newer(String, u32),
}

/// Appends to a run file. On Unix it holds the file's lock, which tells others that the run is being written.
pub struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Writes the header to a new, empty file. If that fails, the file is left empty.
    pub fn start(file: File, path: PathBuf, header: &Header) -> io::Result<Self> {
        // Some network file systems have no locks, and a Windows lock would keep readers out.
        if cfg!(unix) {
            let _ = file.lock();
        }

        let mut writer = Self { file, path };
        if let Err(error) = writer.line(header) {
            let _ = writer.file.set_len(0);
            return Err(error);
        }
        Ok(writer)
    }

    pub fn append(&mut self, event: &Event) -> io::Result<()> {
        self.line(event)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn line(&mut self, value: &impl serde::Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        // Only a host's own layout of its configuration can bring line breaks, and there they are mere spacing.
        line.retain(|byte| !matches!(byte, b'\n' | b'\r'));
        line.push(b'\n');
        self.file.write_all(&line)
    }
}

pub fn is_being_written(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

struct Lines<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    name: String,
}

impl<R: Read> Lines<R> {
    fn new(reader: R, name: String) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, reader),
            line: Vec::new(),
            name,
        }
    }

    fn next(&mut self) -> Result<Option<&[u8]>, OpenError> {
        self.line.clear();
        match self
            .reader
            .by_ref()
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut self.line)
        {
            Ok(read) => Ok((read > 0).then_some(&self.line)),
            Err(error) => Err(OpenError::Io(self.name.clone(), error)),
        }
    }

    fn header<T: serde::de::DeserializeOwned>(
        &mut self,
        format: fn(&T) -> u32,
    ) -> Result<T, OpenError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        if self.next()?.is_none() {
            return Err(OpenError::Empty(self.name.clone()));
        }
        let header = serde_json::from_slice::<T>(&self.line);
        let found = match &header {
            Ok(header) => Some(format(header)),
            Err(_) => serde_json::from_slice::<Versioned>(&self.line)
                .ok()
                .map(|header| header.format),
        };
        match found {
            Some(newer) if newer > FORMAT => Err(OpenError::Newer(self.name.clone(), newer)),
            _ => header.map_err(|error| OpenError::NotARun(self.name.clone(), error)),
        }
    }
}

fn open(path: &Path) -> Result<File, OpenError> {
    File::open(path).map_err(|error| OpenError::Io(path.display().to_string(), error))
}

impl Run {
    /// Opens a run file. One that was cut short opens as canceled, with what it has.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        let mut run = Self::read(open(path)?, path.display().to_string())?;
        run.path = Some(path.to_owned());
        Ok(run)
    }

    pub fn read(reader: impl Read, name: String) -> Result<Self, OpenError> {
        let mut lines = Lines::new(reader, name.clone());
        let header = lines.header(|header: &Header| header.format)?;
        let mut run = Self::from_header(header).map_err(|error| OpenError::NotARun(name, error))?;
        let mut number = 1;
        while let Some(line) = lines.next()? {
            number += 1;
            match serde_json::from_slice(line) {
                Ok(event) if run.admits(&event) => run.apply(event),
                _ if !line.ends_with(b"\n") => break,
                _ => {
                    run.storage_fault = Some(StorageFault::Damaged { line: number });
                    break;
                }
            }
        }
        if run.ending.is_none() {
            run.is_cut_short = true;
            run.apply(Event::Finished(Ending::canceled(
                "the record ends before the run does",
            )));
        }
        Ok(run)
    }

    /// Stands in for a run whose file cannot be read. It counts as a run that did not finish, so
    /// that nothing takes an older run for the latest.
    pub fn unreadable(id: &str, path: &Path, error: &OpenError) -> Self {
        let source = Source::recorded(&format!("{id}{DALE_SUFFIX}"), String::new(), String::new());
        let started = time_in_name(path).unwrap_or_default();
        let mut header = Header::new(&source, HostInfo::default(), started);
        header.run = run_id(path).unwrap_or_default().to_owned();

        let mut scenario = Scenario::parse(source);
        scenario.findings = Findings::default();
        let mut run = Self::new(header, Arc::new(scenario), Arc::default());
        run.path = Some(path.to_owned());
        run.apply(Event::Finished(Ending::canceled(format!(
            "the latest run is lost, so run the scenario again: {error}"
        ))));
        run
    }

    /// Whether the run was read from a file that another stepdeck is still writing.
    pub fn is_under_way_elsewhere(&self) -> bool {
        self.is_cut_short && self.path.as_deref().is_some_and(is_being_written)
    }
}

/// What pruning needs to know of a run. It is read without parsing the configuration or any value.
pub struct Glance {
    pub is_demo: bool,
    /// Whether the run reached its first step.
    pub has_begun: bool,
}

#[derive(Deserialize)]
struct HeaderStart {
    format: u32,
    host: HostInfo,
}

impl Glance {
    pub fn read(path: &Path) -> Result<Self, OpenError> {
        let mut lines = Lines::new(open(path)?, path.display().to_string());
        let header = lines.header(|header: &HeaderStart| header.format)?;

        let mut has_begun = false;
        while !has_begun && let Some(line) = lines.next()? {
            has_begun = line.starts_with(br#"{"started""#) || is_success(line);
        }
        Ok(Self {
            is_demo: header.host.demo,
            has_begun,
        })
    }

    /// Whether a run passed with no change by hand. This reads the file to its end.
    pub fn is_green(path: &Path) -> bool {
        let Ok(file) = open(path) else {
            return false;
        };
        let mut lines = Lines::new(file, String::new());
        let mut has_passed = false;

        while let Ok(Some(line)) = lines.next() {
            if is_write_by_hand(line) {
                return false;
            }
            has_passed |= is_success(line);
        }
        has_passed
    }
}

fn is_success(line: &[u8]) -> bool {
    line.starts_with(br#"{"finished""#)
        && matches!(
            serde_json::from_slice(line),
            Ok(Event::Finished(ending)) if ending.status == Status::Succeeded
        )
}

fn is_write_by_hand(line: &[u8]) -> bool {
    line.starts_with(br#"{"writing""#)
        && matches!(
            serde_json::from_slice(line),
            Ok(Event::Writing { hand: true, .. })
        )
}
