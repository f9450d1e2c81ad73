//! Follows the host's log. Lines are told apart by position, since the host's wall clock need not
//! agree with ours, and two lines may be the same to the last digit of their time.

use serde_json::Value;
use tracing::info;

use super::api::{HostStatus, KEPT_LINES};
use super::client::DevHost;
use crate::model::mask::HIDDEN;
use crate::model::{Graph, Level, LogLine};
use crate::target::Fault;

/// The fewest lines that are asked for: those of a few requests.
const SMALLEST_WINDOW: usize = 40;

#[derive(Default)]
pub struct LogTail {
    /// The end of the host's log as it was last read, oldest first.
    known: Vec<LogLine>,
    /// How many lines the last read found, which is the best guess for the next.
    last_growth: usize,
    /// The last read failed, and the record says so already.
    is_unreadable: bool,
    /// How many of a newer host's block failures are among the lines already.
    failures_seen: usize,
    /// The lines that the caller has not taken yet.
    pub unread: Vec<LogLine>,
}

impl LogTail {
    /// Adds the lines that are new to `unread`. Where some may be missing, a warning says so.
    pub async fn fetch(&mut self, host: &DevHost) -> Result<(), Fault> {
        let fetched = self.fetch_new_lines(host).await;

        if let Err(fault) = &fetched
            && !self.is_unreadable
        {
            self.warn(format!("the host's log could not be read: {fault}"));
        }
        self.is_unreadable = fetched.is_err();
        fetched
    }

    /// The host has no cursor, and its whole log is large. So this asks for its last few lines, and
    /// for more only until they reach back to known ones.
    async fn fetch_new_lines(&mut self, host: &DevHost) -> Result<(), Fault> {
        let mut window = self.first_window();
        while !self.absorb(host.log(window).await?, window) {
            window = (window * 4).min(KEPT_LINES);
        }
        Ok(())
    }

    fn first_window(&self) -> usize {
        if self.known.is_empty() {
            return KEPT_LINES;
        }
        (SMALLEST_WINDOW + self.last_growth * 3 / 2).min(KEPT_LINES)
    }

    /// Takes in the last `window` lines of the log. False if more are needed to tell which are new.
    fn absorb(&mut self, mut lines: Vec<LogLine>, window: usize) -> bool {
        let overlaps = self.overlaps(&lines);
        let is_whole_log = lines.len() < window || window == KEPT_LINES;

        // A run of equal lines fits in several places, and may have begun before the window.
        let is_certain = match overlaps[..] {
            [only] => lines[..only].iter().any(|line| *line != lines[0]),
            _ => false,
        };
        if !is_whole_log && !is_certain {
            return false;
        }

        // This is how many of the lines are known already, or `None` if that cannot be told.
        let seen = overlaps.last().copied();
        let seen = seen.or_else(|| self.count_up_to_newest_known(&lines));
        let is_first_read = self.known.is_empty();
        if seen.is_none() && !is_first_read && lines.len() >= KEPT_LINES {
            info!("lines of the host's log were dropped before they were read");
            self.warn(format!(
                "the host logged more than the {KEPT_LINES} lines that it keeps, so some are \
                 missing here"
            ));
        }

        let new = lines.split_off(seen.unwrap_or(0));
        let noteworthy = new.iter().filter(|line| !is_about_a_request(line));
        self.unread.extend(noteworthy.cloned());
        self.last_growth = if is_first_read { 0 } else { new.len() };

        self.known.extend(new);
        let surplus = self.known.len().saturating_sub(KEPT_LINES);
        self.known.drain(..surplus);
        true
    }

    /// Each count of leading `lines` that could be the end of what is known, smallest first.
    fn overlaps(&self, lines: &[LogLine]) -> Vec<usize> {
        // Comparing the last line alone is cheap, and rules out nearly every count.
        let ends_alike = |count: &usize| lines.get(count - 1) == self.known.last();
        (1..=lines.len())
            .filter(ends_alike)
            .filter(|&count| self.known.ends_with(&lines[..count]))
            .collect()
    }

    /// Finds the place by one line alone, for a log whose earlier lines are not as they were.
    fn count_up_to_newest_known(&self, lines: &[LogLine]) -> Option<usize> {
        let newest = self.known.last()?;
        let position = lines.iter().rposition(|line| line == newest)?;
        Some(position + 1)
    }

    fn warn(&mut self, message: String) {
        self.unread.push(LogLine {
            level: "Warning".to_owned(),
            category: LogLine::OWN_CATEGORY.to_owned(),
            timestamp: jiff::Timestamp::now().to_string(),
            message,
            exception: None,
        });
    }

    /// Adds a newer host's block failures, as errors.
    pub fn note_failures(&mut self, status: &HostStatus) {
        let failures = status.block_failures.as_deref().unwrap_or_default();

        for failure in failures.iter().skip(self.failures_seen) {
            info!(block = failure["logicBlock"].as_str(), "a block failed");
            self.unread.push(failure_as_line(failure));
            self.failures_seen += 1;
        }
    }
}

fn failure_as_line(failure: &Value) -> LogLine {
    let text = |key: &str| failure[key].as_str().unwrap_or_default();
    let block = text("logicBlock");

    LogLine {
        level: "Error".to_owned(),
        category: block.to_owned(),
        timestamp: text("timestamp").to_owned(),
        message: format!("the block {block} failed on {}", text("message")),
        exception: failure["error"].as_str().map(str::to_owned),
    }
}

/// Whether a line is the web server's routine account of a request. Those are mostly our own, and
/// would be most of a run file.
fn is_about_a_request(line: &LogLine) -> bool {
    line.severity() == Level::Info && line.category.starts_with("Microsoft.AspNetCore.")
}

/// Cuts each line short where it names a write-only member, since the value may follow.
pub fn conceal_log(graph: &Graph, mut lines: Vec<LogLine>) -> Vec<LogLine> {
    let secrets = graph
        .members()
        .filter(|(_, member)| member.schema.has_secret());

    for (_, member) in secrets {
        let cut_short = |text: &str| match text.split_once(&member.name) {
            Some((before, _)) => format!("{before}{} {HIDDEN}", member.name),
            None => text.to_owned(),
        };
        for line in &mut lines {
            line.rewrite_prose(cut_short);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(message: impl ToString) -> LogLine {
        LogLine {
            message: message.to_string(),
            ..LogLine::default()
        }
    }

    /// What is new to `tail`, from a host that has logged `log` since it started.
    fn read(tail: &mut LogTail, log: &[LogLine]) -> Vec<LogLine> {
        let last = |count: usize| log[log.len().saturating_sub(count)..].to_vec();
        let mut window = tail.first_window();
        while !tail.absorb(last(window), window) {
            window = (window * 4).min(KEPT_LINES);
        }
        std::mem::take(&mut tail.unread)
    }

    #[test]
    fn equal_lines_are_neither_lost_nor_doubled() {
        let mut tail = LogTail::default();
        let mut log = Vec::from_iter((0..3000).map(line));
        assert_eq!(read(&mut tail, &log).len(), KEPT_LINES);

        for count in [1, 1, 0, 3, 39, 40, 41, 0, 700, 1] {
            let thrown = vec![line("thrown"); count];
            log.extend(thrown.clone());
            assert_eq!(read(&mut tail, &log), thrown);
        }
    }

    #[test]
    fn a_log_of_nothing_but_equal_lines_is_counted_by_its_length() {
        let mut tail = LogTail::default();
        let mut log = Vec::new();

        for count in [0, 2, 100, 0, 1] {
            log.extend(vec![line("thrown"); count]);
            assert_eq!(read(&mut tail, &log).len(), count);
        }
    }

    #[test]
    fn lines_that_the_host_dropped_unread_leave_a_warning() {
        let mut tail = LogTail::default();
        let log = Vec::from_iter((0..5000).map(line));
        read(&mut tail, &log[..10]);

        let new = read(&mut tail, &log);

        assert_eq!(new[0].category, LogLine::OWN_CATEGORY);
        assert_eq!(new[1..], log[3000..]);
    }

    #[test]
    fn the_web_server_is_heard_only_when_it_complains() {
        let log = ["Information", "Error"].map(|level| LogLine {
            level: level.to_owned(),
            category: "Microsoft.AspNetCore.Hosting.Diagnostics".to_owned(),
            ..LogLine::default()
        });

        assert_eq!(read(&mut LogTail::default(), &log), log[1..]);
    }
}
