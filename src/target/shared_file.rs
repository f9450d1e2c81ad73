//! Files through which all the stepdecks on a machine, whoever runs them, tell each other about one
//! host.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::{Url, is_loopback};
use crate::text::digest;

/// `kind` keeps a DevHost and a gateway apart where one port serves both, as the demo's does.
pub fn path(kind: &str, url: &Url, extension: &str) -> PathBuf {
    let port = url.port_or_known_default().unwrap_or_default();
    let key = if is_loopback(url) {
        port.to_string()
    } else {
        let host = url.host_str().unwrap_or_default();
        format!("{}-{port}", &digest([host])[..12])
    };

    // The temporary folder that the environment names is often the user's own.
    let folder = if cfg!(unix) {
        PathBuf::from("/tmp")
    } else {
        std::env::temp_dir()
    };
    folder.join(format!("stepdeck-{kind}-{key}.{extension}"))
}

/// Opens the file for reading and appending, and creates it for every user if it is not there.
pub fn open(path: &Path) -> io::Result<File> {
    // Linux refuses to open another user's file in /tmp with the flag to create it, so creating
    // comes apart from opening.
    match File::create_new(path) {
        Ok(file) => share(&file)?,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }

    require_plain(path)?;
    File::options().read(true).append(true).open(path)
}

pub fn read(path: &Path) -> io::Result<String> {
    require_plain(path)?;
    fs::read_to_string(path)
}

/// Anyone can put a link or a pipe in the file's place.
fn require_plain(path: &Path) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_file() {
        Ok(())
    } else {
        Err(io::Error::other("it is not a plain file"))
    }
}

#[cfg(unix)]
fn share(file: &File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666))
}

#[cfg(not(unix))]
fn share(_: &File) -> io::Result<()> {
    Ok(())
}
