//! `--log-file` and `--verbose`: where the `tracing` events of all the modules go.
//!
//! Whoever emits an event keeps secrets out of it. This file sees to it that each event is one line
//! of plain text, and that the events of other crates, which may hold headers, are left out.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::{self, Writer};
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields, MakeWriter};
use tracing_subscriber::layer::{Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use super::exit::{CliResult, Exit, usage};
use super::output::create_folders_for;
use crate::text::one_line;

/// The flags whose value is a URL.
const URL_FLAGS: [&str; 2] = ["--url", "--gateway"];

#[derive(clap::Args)]
#[command(next_help_heading = "Logging")]
pub struct LogFlags {
    /// Write what stepdeck asks, is told and decides to this file, with secrets masked
    #[arg(long, global = true, value_name = "FILE")]
    log_file: Option<PathBuf>,
    /// Write the same to standard error. The player needs --log-file instead
    #[arg(long, global = true)]
    pub verbose: bool,
}

/// What a verb does with the terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TerminalUse {
    /// It prints lines, and those of the trace can go between them.
    Lines,
    /// It draws the whole screen, which a line on standard error would tear.
    Player,
}

impl LogFlags {
    /// Starts the log. With neither flag nothing is installed, so events cost next to nothing.
    pub fn start(&self, terminal: TerminalUse, arguments: &[OsString]) -> CliResult<()> {
        if self.log_file.is_none() && !self.verbose {
            return Ok(());
        }
        if self.log_file.is_none() && terminal == TerminalUse::Player {
            return Err(usage(
                "the player owns the terminal, so --verbose has nowhere to write. \
                 Give --log-file FILE",
            ));
        }

        let mut destinations = Vec::new();
        if let Some(path) = &self.log_file {
            destinations.push(lines_to(Mutex::new(create(path)?)).boxed());
        }
        if self.verbose && terminal == TerminalUse::Lines {
            destinations.push(lines_to(io::stderr).boxed());
        }

        let own_events = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::TRACE);
        let subscriber = tracing_subscriber::registry()
            .with(destinations)
            .with(own_events);
        tracing::subscriber::set_global_default(subscriber)
            .map_err(|error| Exit::Unknown.because(format!("the log cannot start: {error}")))?;

        tracing::info!(
            version = %env!("CARGO_PKG_VERSION"),
            os = %std::env::consts::OS,
            command_line = %command_line(arguments),
            "starting"
        );
        Ok(())
    }
}

/// The file is not buffered, so that it is whole even after a crash or a kill.
fn create(path: &Path) -> CliResult<File> {
    let created = create_folders_for(path).and_then(|()| File::create(path));
    created.map_err(|error| {
        Exit::Unknown.because(format!(
            "the log file {} cannot be opened: {error}. Name another with --log-file",
            path.display()
        ))
    })
}

fn lines_to<S, W>(destination: W) -> impl Layer<S> + Send + Sync
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    W: for<'a> MakeWriter<'a> + Send + Sync + 'static,
{
    // A write that fails would otherwise be reported on standard error, over the player's screen.
    tracing_subscriber::fmt::layer()
        .log_internal_errors(false)
        .event_format(PlainLine)
        .with_writer(destination)
}

/// tracing's usual line of time, level, module and fields, with a visible stand-in for each control
/// character. Text from a host can thus neither drive a terminal nor pass for another event.
struct PlainLine;

impl<S, N> FormatEvent<S, N> for PlainLine
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(
        &self,
        context: &FmtContext<'_, S, N>,
        mut writer: Writer<'_>,
        event: &Event<'_>,
    ) -> fmt::Result {
        let mut line = String::new();
        format::format().format_event(context, Writer::new(&mut line), event)?;
        writeln!(writer, "{}", one_line(line.trim_end_matches('\n')))
    }
}

/// The command line as a shell would take it, without any URL that may hold a password or a token.
/// Such a URL is refused, but only after the log has begun.
fn command_line(arguments: &[OsString]) -> String {
    let mut words: Vec<String> = Vec::new();
    for argument in arguments {
        let argument = argument.to_string_lossy();
        let previous = words.last().map_or("", String::as_str);

        let word = match argument.split_once('=') {
            _ if URL_FLAGS.contains(&previous) => masked(&argument).to_owned(),
            Some((flag, url)) if URL_FLAGS.contains(&flag) => format!("{flag}={}", masked(url)),
            _ => argument.into_owned(),
        };
        words.push(word);
    }
    shell_words::join(words)
}

fn masked(url: &str) -> &str {
    if url.contains(['@', '?', '#']) {
        "***"
    } else {
        url
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn an_event_is_one_line_with_no_control_characters() {
        let log = tempfile::NamedTempFile::new().unwrap();
        let destination = lines_to(Arc::new(log.reopen().unwrap()));
        let subscriber = tracing_subscriber::registry().with(destination);

        let from_host = "a\x1b[2J\nb\u{202e}";
        tracing::subscriber::with_default(subscriber, || {
            tracing::trace!(body = %from_host, "reply");
        });

        let text = std::fs::read_to_string(log.path()).unwrap();
        assert!(text.ends_with("reply body=a␛[2J b�\n"), "{text}");
        assert_eq!(text.lines().count(), 1);
    }
}
