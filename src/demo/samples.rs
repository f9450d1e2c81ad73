//! The sample project, built into the binary.

use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
pub static TOPOLOGIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/topologies");

/// Writes the samples under `root`. A file that is there already may hold the user's edits, and stays.
pub fn unpack_samples(root: &Path) -> io::Result<()> {
    for (name, samples) in [("scenarios", &SCENARIOS), ("topologies", &TOPOLOGIES)] {
        let folder = root.join(name);
        std::fs::create_dir_all(&folder)?;
        for file in samples
            .files()
            .filter(|file| !folder.join(file.path()).exists())
        {
            std::fs::write(folder.join(file.path()), file.contents())?;
        }
    }
    Ok(())
}
