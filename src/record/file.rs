//! Run files: a header line, then one event a line, appended as they happen.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Deserialize;

use super::header::FORMAT;
use super::{Ending, Event, Header, HostInfo, Run, Status};

/// A header holds one scenario and one configuration, and an event at most one host reply.
const MAX_LINE_BYTES: u64 = 128 << 20;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0} cannot be read: {1}")]
    Io(String, io::Error),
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
    pub(super) fn create(path: PathBuf, header: &Header) -> io::Result<Self> {
        let file = File::create_new(&path)?;
        // Some network file systems have no locks, and a Windows lock would keep readers out.
        if cfg!(unix) {
            let _ = file.lock();
        }
        let mut writer = Self { file, path };
        writer
            .line(header)
            .inspect_err(|_| drop(fs::remove_file(&writer.path)))?;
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

pub(super) fn is_being_written(path: &Path) -> bool {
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
        self.next()?;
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
                    run.notes.push(format!(
                        "the run file is damaged at line {number}, and the rest is left out"
                    ));
                    break;
                }
            }
        }
        if run.ending.is_none() {
            run.apply(Event::Finished(Ending::canceled(
                "the record ends before the run does",
            )));
        }
        Ok(run)
    }
}

/// What a list needs of a run, read without parsing its values.
#[derive(Clone, Debug)]
pub struct Summary {
    pub run: String,
    pub started: Timestamp,
    pub demo: bool,
    pub status: Status,
    pub by_hand: bool,
    pub file_hash: String,
}

/// The part of a header that tells runs apart.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Head {
    format: u32,
    pub run: String,
    started: Timestamp,
    pub host: HostInfo,
    file_hash: String,
}

impl Head {
    pub fn read(path: &Path) -> Result<Self, OpenError> {
        Lines::new(open(path)?, path.display().to_string()).header(|head: &Self| head.format)
    }
}

impl Summary {
    pub fn read(path: &Path) -> Result<Self, OpenError> {
        let mut lines = Lines::new(open(path)?, path.display().to_string());
        let Head {
            run,
            started,
            host,
            file_hash,
            ..
        } = lines.header(|head: &Head| head.format)?;
        let (mut status, mut by_hand) = (None, false);
        while let Some(line) = lines.next()? {
            if line.starts_with(br#"{"finished""#) || line.starts_with(br#"{"writing""#) {
                match serde_json::from_slice(line) {
                    Ok(Event::Finished(ending)) => status = Some(ending.status),
                    Ok(Event::Writing { hand, .. }) => by_hand |= hand,
                    _ => {}
                }
            }
        }
        let status = status.unwrap_or_else(|| {
            if is_being_written(path) {
                Status::Running
            } else {
                Status::Canceled
            }
        });
        Ok(Self {
            run,
            started,
            demo: host.demo,
            status,
            by_hand,
            file_hash,
        })
    }

    pub fn of(run: &Run) -> Self {
        Self {
            run: run.id().to_owned(),
            started: run.header.started,
            demo: run.header.host.demo,
            status: run.status(),
            by_hand: run.is_changed_by_hand(),
            file_hash: run.header.file_hash.clone(),
        }
    }

    pub fn word(&self) -> &'static str {
        if self.by_hand && self.status == Status::Succeeded {
            "by hand"
        } else {
            self.status.word()
        }
    }

    pub fn is_green(&self) -> bool {
        self.status == Status::Succeeded && !self.by_hand
    }
}
