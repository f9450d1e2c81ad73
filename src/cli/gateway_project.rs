//! `stepdeck gateway-project`: packs the `ignition` folder, which is built into the binary.

use std::io::{Cursor, Write};
use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::exit::{CliResult, Exit};
use super::output::deliver;

static PROJECT: Dir = include_dir!("$CARGO_MANIFEST_DIR/ignition");

/// Write the WebDev project that an Ignition gateway imports
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stepdeck gateway-project -o stepdeck.zip")]
pub struct Args {
    /// The zip file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> CliResult<Exit> {
        let bytes = zipped_project().map_err(|error| Exit::Unknown.because(error))?;
        deliver(Some(&self.output), bytes)?;
        Ok(Exit::Passed)
    }
}

fn zipped_project() -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    add_folder(&mut zip, &PROJECT)?;
    Ok(zip.finish()?.into_inner())
}

fn add_folder(zip: &mut ZipWriter<Cursor<Vec<u8>>>, folder: &Dir) -> ZipResult<()> {
    for file in folder.files() {
        zip.start_file_from_path(file.path(), SimpleFileOptions::default())?;
        zip.write_all(file.contents())?;
    }
    for inner in folder.dirs() {
        add_folder(zip, inner)?;
    }
    Ok(())
}
