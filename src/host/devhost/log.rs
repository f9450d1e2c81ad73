//! Follows the host's log. Lines are told apart by position, since the host's wall clock need not agree with ours.

use super::{DevHost, HostStatus};
use crate::graph::{Graph, LogLine};
use crate::host::Fault;

/// Enough for most steps, and all that the host keeps.
const WINDOWS: [usize; 2] = [20, 2000];

#[derive(Default)]
pub struct LogTail {
    newest: Option<LogLine>,
    failures_seen: usize,
    pub unread: Vec<LogLine>,
}

impl LogTail {
    /// Adds the lines that are new to `unread`.
    pub async fn fetch(&mut self, host: &DevHost) -> Result<(), Fault> {
        for window in WINDOWS {
            let mut lines = host.log(window).await?;
            let known = lines
                .iter()
                .rposition(|line| Some(line) == self.newest.as_ref());
            if known.is_some() || lines.len() < window || window == WINDOWS[1] {
                self.newest = lines.last().cloned();
                self.unread
                    .extend(lines.drain(known.map_or(0, |known| known + 1)..));
                break;
            }
        }
        Ok(())
    }

    /// Adds a newer host's block failures, as errors.
    pub fn note_failures(&mut self, status: &HostStatus) {
        for failure in status
            .block_failures
            .iter()
            .flatten()
            .skip(self.failures_seen)
        {
            let text = |key: &str| failure[key].as_str().unwrap_or_default().to_owned();
            self.failures_seen += 1;
            self.unread.push(LogLine {
                level: "Error".to_owned(),
                category: text("logicBlock"),
                timestamp: text("timestamp"),
                message: format!(
                    "the block {} failed on {}",
                    text("logicBlock"),
                    text("message")
                ),
                exception: failure["error"].as_str().map(str::to_owned),
            });
        }
    }
}

/// Cuts each line short where it names a write-only member, since the value may follow.
pub fn conceal(graph: &Graph, mut lines: Vec<LogLine>) -> Vec<LogLine> {
    if lines.is_empty() {
        return lines;
    }
    for (_, member) in graph
        .members()
        .filter(|(_, member)| member.schema.has_secret())
    {
        for text in lines
            .iter_mut()
            .flat_map(|line| std::iter::once(&mut line.message).chain(&mut line.exception))
        {
            if let Some(at) = text.find(&member.name) {
                text.replace_range(at + member.name.len().., " ***");
            }
        }
    }
    lines
}
