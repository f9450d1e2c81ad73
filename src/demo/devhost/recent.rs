//! The latest log lines or messages of a host, which may run for days and must not grow.

use std::collections::VecDeque;

use crate::model::LogLine;

const MOST_KEPT: usize = 2000;

/// A list that drops its oldest item when it is full.
pub struct Recent<T>(VecDeque<T>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Recent<T> {
    pub fn push(&mut self, item: T) {
        if self.0.len() == MOST_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    /// Every item, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    /// The last `count` items, oldest first.
    pub fn last(&self, count: usize) -> impl Iterator<Item = &T> {
        self.iter().skip(self.0.len().saturating_sub(count))
    }
}

pub type Log = Recent<LogLine>;

impl Log {
    /// `category` names who speaks: a block, or the host itself.
    pub fn inform(&mut self, category: &str, message: String) {
        self.add_line("Information", category, message);
    }

    pub fn warn(&mut self, category: &str, message: String) {
        self.add_line("Warning", category, message);
    }

    fn add_line(&mut self, level: &str, category: &str, message: String) {
        self.push(LogLine {
            level: level.to_owned(),
            category: category.to_owned(),
            timestamp: jiff::Timestamp::now().to_string(),
            message,
            exception: None,
        });
    }
}
