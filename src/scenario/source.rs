//! A file's text, and places in it.

use std::sync::OnceLock;

use crate::model::Mistake;
use crate::text::digest;

pub const MAX_FILE_BYTES: usize = 8 << 20;

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn at(start: usize) -> Self {
        Self { start, end: start }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The file's name, without its folder.
    pub name: String,
    pub text: String,
    /// The git blob id of the file's bytes.
    pub hash: String,
    /// Why the text cannot be trusted, and where that shows.
    pub(super) fault: Option<(usize, Mistake)>,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn decode(name: &str, bytes: &[u8]) -> Self {
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let fault = if bytes.len() > MAX_FILE_BYTES {
            Some((
                0,
                Mistake::new(
                    "the file is over the limit of 8 MiB",
                    "split it into smaller files",
                ),
            ))
        } else {
            let bad_byte = text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed);
            let mistake = || Mistake::new("the file is not UTF-8 text", "save it as UTF-8");
            bad_byte
                .or_else(|| text.find('\0'))
                .map(|at| (at, mistake()))
        };
        let hash = digest([format!("blob {}\0", bytes.len()).as_bytes(), bytes]);
        Self {
            fault,
            ..Self::recorded(name, text.into_owned(), hash)
        }
    }

    /// A file that could not be read at all.
    pub fn unreadable(name: &str, error: &std::io::Error) -> Self {
        let mistake = Mistake::new(
            format!("the file cannot be read: {error}"),
            "check that it is a file you may read",
        );
        Self {
            name: name.to_owned(),
            fault: Some((0, mistake)),
            ..Self::default()
        }
    }

    /// Text that a run file kept, with the hash of the file that it came from.
    pub fn recorded(name: &str, text: String, hash: String) -> Self {
        Self {
            name: name.to_owned(),
            text,
            hash,
            ..Self::default()
        }
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }

    /// The line of a byte offset, from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The column of a byte offset in characters, from 1.
    pub fn column(&self, offset: usize) -> usize {
        self.slice(Span {
            start: self.line_span(offset).start,
            end: offset,
        })
        .chars()
        .count()
            + 1
    }

    /// The line around a byte offset, without its line end.
    pub fn line_span(&self, offset: usize) -> Span {
        let line = self.line(offset);
        let start = self.line_starts()[line - 1];
        let end = self
            .line_starts()
            .get(line)
            .copied()
            .unwrap_or(self.text.len());
        Span {
            start,
            end: start + self.text[start..end].trim_end_matches(['\r', '\n']).len(),
        }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let breaks = self
                .text
                .match_indices(['\n', '\r'])
                .filter(|&(at, _)| !self.text[at..].starts_with("\r\n"));
            std::iter::once(0)
                .chain(breaks.map(|(at, _)| at + 1))
                .collect()
        })
    }
}
