//! Reads a run file line by line, and says why one cannot be opened.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::header::FORMAT;

/// A header holds one scenario and one configuration, and an event at most one host reply.
const MAX_LINE_BYTES: u64 = 128 << 20;

/// The first field of each variant is the name of the file.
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

pub struct Lines<R> {
    reader: BufReader<R>,
    /// The latest line. One buffer serves for all, since a file may have a million.
    line: Vec<u8>,
    /// What errors call the file.
    name: String,
}

impl Lines<File> {
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        Ok(Self::new(open_file(path)?, path.display().to_string()))
    }
}

pub fn open_file(path: &Path) -> Result<File, OpenError> {
    File::open(path).map_err(|error| OpenError::Io(path.display().to_string(), error))
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R, name: String) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, reader),
            line: Vec::new(),
            name,
        }
    }

    /// The next line, with its line break if it has one.
    pub fn next(&mut self) -> Result<Option<&[u8]>, OpenError> {
        self.line.clear();
        let mut limited = self.reader.by_ref().take(MAX_LINE_BYTES);
        match limited.read_until(b'\n', &mut self.line) {
            Ok(0) => Ok(None),
            Ok(_) => Ok(Some(&self.line)),
            Err(error) => Err(OpenError::Io(self.name.clone(), error)),
        }
    }

    /// Reads the first line as the header, or as the part of it that the caller needs.
    pub fn header<T: DeserializeOwned>(
        &mut self,
        format_of: fn(&T) -> u32,
    ) -> Result<T, OpenError> {
        if self.next()?.is_none() {
            return Err(OpenError::Empty(self.name.clone()));
        }

        let header = serde_json::from_slice::<T>(&self.line);
        // The header of a newer format may have another shape, and must not be called damaged.
        let format = match &header {
            Ok(header) => Some(format_of(header)),
            Err(_) => stated_format(&self.line),
        };
        if let Some(format) = format
            && format > FORMAT
        {
            return Err(OpenError::Newer(self.name.clone(), format));
        }

        header.map_err(|error| OpenError::NotARun(self.name.clone(), error))
    }
}

fn stated_format(header: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }

    let versioned: Versioned = serde_json::from_slice(header).ok()?;
    Some(versioned.format)
}
