use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use serde_json::json;

use super::context::Context;
use super::output::{Exit, Outcome, ShapeFlag, say, usage};
use crate::author::tidy;
use crate::scenario::Dialect;
use crate::text::count;
use crate::workspace::Library;

/// Rewrite PLC scenarios with sorted keys and two spaces, keeping a .bak of each
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  stepdeck fmt\n  stepdeck fmt --check")]
pub struct Args {
    /// The scenarios [default: every PLC scenario]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Change nothing, and exit with 1 if a file would change
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    pub output: ShapeFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let project = context.project();
        let mut scenarios = match &self.ids[..] {
            [] => Library::load(project).scenarios,
            ids => ids
                .iter()
                .map(|id| project.load(id).map(Arc::new).map_err(usage))
                .collect::<Outcome<_>>()?,
        };
        scenarios.retain(|scenario| scenario.dialect == Dialect::PLC);
        if scenarios.is_empty() {
            return Err(usage(
                "there is no PLC scenario to format. Dale files are left as their authors lay them out",
            ));
        }
        let (mut changed, mut invalid) = (Vec::new(), Vec::new());
        for scenario in &scenarios {
            let (source, path) = (&scenario.source, project.file(scenario));
            let Some(text) = tidy(&source.text).ok().filter(|_| !scenario.is_broken()) else {
                scenario
                    .findings
                    .errors()
                    .iter()
                    .for_each(|error| say(&error.render(source, 100)));
                invalid.push(&source.name);
                continue;
            };
            if text != with_line_feeds(&source.text) {
                let written = if self.check {
                    Ok(())
                } else {
                    replace(&path, &text.replace('\n', line_ending(&source.text)))
                };
                written.map_err(|error| {
                    Exit::Unknown
                        .because(format!("{} cannot be rewritten: {error}", path.display()))
                })?;
                changed.push(&source.name);
            }
        }
        let verb = if self.check {
            "would change"
        } else {
            "rewritten"
        };
        let summary = format!(
            "{}, {} {verb}, {} invalid",
            count(scenarios.len(), "PLC file"),
            changed.len(),
            invalid.len()
        );
        let lines = || {
            changed
                .iter()
                .map(|name| format!("{name}: {verb}"))
                .chain([summary])
                .collect()
        };
        context
            .output
            .either(|| json!({"changed": changed, "invalid": invalid}), lines)?;
        Ok(
            if invalid.is_empty() && (changed.is_empty() || !self.check) {
                Exit::Passed
            } else {
                Exit::Failed
            },
        )
    }
}

/// Line endings are git's and the editor's business, so they never make a file untidy.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The ending of the first line stands for them all.
fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']) {
        Some(at) if text[at..].starts_with("\r\n") => "\r\n",
        _ => "\n",
    }
}

/// The text in the encoding of the file that it replaces, with a byte-order mark if that had one.
fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let Some((encoding, _)) = Encoding::for_bom(old) else {
        return text.into();
    };

    let marked = format!("\u{feff}{text}");
    if encoding == UTF_16LE {
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        marked.into_bytes()
    }
}

fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    let bytes = encode_like(&std::fs::read(path)?, text);
    std::fs::copy(path, path.with_added_extension("bak"))?;

    let mut file = AtomicWriteFile::open(path.canonicalize()?)?;
    file.write_all(&bytes)?;
    file.commit()
}
