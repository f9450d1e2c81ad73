//! Makes a host's log readable: names in place of ids, repeats folded, and trouble first.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::analysis::Exception;
use crate::model::{Graph, Level, LogLine};
use crate::text::fit;

/// The categories of the host's own lines, as opposed to those of the user's blocks.
const HOST_CATEGORIES: [&str; 5] = ["Microsoft.", "System.", "Proto.", "Vion.Dale.", "DevHost"];
const LONGEST_TEXT: usize = 1000;

/// One line of the log, with all its repeats.
#[derive(Clone, Debug)]
pub struct Entry {
    /// When it first came.
    pub time: String,
    pub level: Level,
    /// The block that it is about. If that cannot be told, the last part of its category.
    pub source: String,
    pub text: String,
    pub count: usize,
    /// The host's routine account of its own doings.
    pub is_chatter: bool,
}

/// Folds lines, each with its time in words, into entries in the order in which they first came.
pub fn fold<'a>(lines: impl Iterator<Item = (String, &'a LogLine)>, graph: &Graph) -> Vec<Entry> {
    let names = Names::of(graph);
    let mut entries: Vec<Entry> = Vec::new();
    let mut positions = HashMap::new();

    for (time, line) in lines {
        let key = (&line.category, &line.message, &line.exception);
        let position = *positions.entry(key).or_insert(entries.len());
        match entries.get_mut(position) {
            Some(first) => first.count += 1,
            None => entries.push(entry(time, line, &names)),
        }
    }
    entries
}

/// Puts errors first and warnings next. Each level stays in the order of time.
pub fn put_trouble_first(entries: &mut [Entry]) {
    entries.sort_by_key(|entry| Reverse(entry.level));
}

fn entry(time: String, line: &LogLine, names: &Names) -> Entry {
    let exception = Exception::parse(line);
    let text = match &exception {
        Some(exception) => exception.words(),
        None => names.replace_ids(&fit(&line.gist(), LONGEST_TEXT)),
    };

    let category = names.replace_ids(&line.category);
    let class = exception.and_then(|exception| Some(exception.frame?.class));
    let block = names
        .block_of_class(class.as_deref().unwrap_or(&category))
        .or_else(|| names.block_named_in(&category))
        .or_else(|| names.block_named_in(&text));
    let short_category = category.rsplit('.').next().unwrap_or_default();

    let is_of_host = HOST_CATEGORIES
        .iter()
        .any(|start| category.starts_with(start));
    Entry {
        time,
        level: line.severity(),
        source: block.unwrap_or(short_category).to_owned(),
        text,
        count: 1,
        is_chatter: is_of_host && line.severity() == Level::Info,
    }
}

/// The names that stand behind the host's ids.
struct Names<'a> {
    graph: &'a Graph,
    /// Pairs of an id and its name, longest id first, since `lb_1` is the start of `lb_10`.
    by_id: Vec<(String, &'a str)>,
}

impl<'a> Names<'a> {
    fn of(graph: &'a Graph) -> Self {
        let mut by_id: Vec<(String, &str)> = Vec::new();
        for block in graph.blocks.iter().filter(|block| !block.id.is_empty()) {
            by_id.push((
                format!("logicblock_{}_{}", block.name, block.id),
                &block.name,
            ));
            by_id.push((block.id.clone(), &block.name));
        }
        for (_, member) in graph.members() {
            by_id.push((member.service_id.clone(), &member.block));
        }

        // A very short id would also be found inside ordinary words.
        by_id.retain(|(id, _)| id.len() >= 4);
        by_id.sort_by(|a, b| (b.0.len(), &a.0).cmp(&(a.0.len(), &b.0)));
        by_id.dedup();
        Self { graph, by_id }
    }

    fn replace_ids(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (id, name) in &self.by_id {
            if text.contains(id) {
                text = text.replace(id, name);
            }
        }
        text
    }

    /// The block of a class, if it is the only one of that class.
    fn block_of_class(&self, class: &str) -> Option<&'a str> {
        let mut blocks = self
            .graph
            .blocks
            .iter()
            .filter(|block| block.class == class);
        let first = blocks.next()?;
        blocks.next().is_none().then_some(&first.name)
    }

    /// The first block whose name stands in a text as a word of its own.
    fn block_named_in(&self, text: &str) -> Option<&'a str> {
        let mut words = text.split(|character: char| !character.is_alphanumeric());
        words.find_map(|word| Some(self.graph.block(word)?.name.as_str()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn graph() -> Graph {
        let block = |id: &str, name: &str| {
            let class = format!("Plant.{name}Block");
            json!({"id": id, "name": name, "typeFullName": class})
        };
        let configuration =
            json!({"logicBlocks": [block("lb_1", "Pump"), block("lb_10", "Valve")]});
        Graph::from_configuration(&configuration.to_string()).unwrap()
    }

    fn line(level: &str, category: &str, message: &str) -> LogLine {
        LogLine {
            level: level.to_owned(),
            category: category.to_owned(),
            message: message.to_owned(),
            ..LogLine::default()
        }
    }

    #[test]
    fn repeats_are_folded_ids_are_named_and_trouble_comes_first() {
        let lines = [
            line("Information", "Vion.Dale.DevHost", "started"),
            line("Information", "Plant.PumpBlock", "running"),
            line("Warning", "Vion.Dale.Actors", "lb_10 is slow"),
            line("Information", "Plant.PumpBlock", "running"),
        ];
        let timed = lines
            .iter()
            .enumerate()
            .map(|(at, line)| (format!("{at} s"), line));

        let mut entries = fold(timed, &graph());
        put_trouble_first(&mut entries);

        let shown: Vec<_> = entries
            .iter()
            .map(|each| {
                (
                    &*each.time,
                    &*each.source,
                    &*each.text,
                    each.count,
                    each.is_chatter,
                )
            })
            .collect();
        assert_eq!(
            shown,
            [
                ("2 s", "Valve", "Valve is slow", 1, false),
                ("0 s", "DevHost", "started", 1, true),
                ("1 s", "Pump", "running", 2, false),
            ]
        );
    }
}
