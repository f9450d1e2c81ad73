//! Saves a report without ever replacing another.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::record::unique_id;

/// A time with no colons, which Windows does not allow in a file's name.
pub fn time_for_name(time: Timestamp) -> String {
    time.strftime("%Y%m%dT%H%M%SZ").to_string()
}

/// Writes a file whole, under a name that no other file has.
pub fn save_new(folder: &Path, stem: &str, extension: &str, text: &str) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;

    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut file = match File::create_new(&path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
            path = folder.join(format!("{stem}_{}.{extension}", unique_id()));
            File::create_new(&path)?
        }
        created => created?,
    };

    if let Err(error) = file.write_all(text.as_bytes()) {
        // Half a report could be taken for a whole one.
        let _ = fs::remove_file(&path);
        return Err(error);
    }
    Ok(path)
}
