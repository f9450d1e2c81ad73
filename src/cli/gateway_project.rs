use std::io::{Cursor, Write};
use std::path::PathBuf;

use include_dir::{Dir, include_dir};
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::output::{Exit, Outcome, deliver};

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
    pub fn run(self) -> Outcome {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let packed = add(&mut zip, &PROJECT)
            .and_then(|()| zip.finish())
            .map_err(|error| Exit::Unknown.because(error))?;
        deliver(Some(&self.output), packed.into_inner()).map(|()| Exit::Passed)
    }
}

fn add(zip: &mut ZipWriter<Cursor<Vec<u8>>>, folder: &Dir) -> ZipResult<()> {
    for file in folder.files() {
        zip.start_file_from_path(file.path(), SimpleFileOptions::default())?;
        zip.write_all(file.contents())?;
    }
    folder.dirs().try_for_each(|inner| add(zip, inner))
}
