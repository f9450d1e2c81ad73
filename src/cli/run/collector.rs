//! Prints runs as they end, and keeps only what the summary needs of them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::Args;
use crate::analysis::Diff;
use crate::cli::output::{Exit, Outcome, Output, deliver, print, say};
use crate::record::Run;
use crate::report::{Junit, Report, Tally, last_words, plc, stray_json};
use crate::review::Stray;
use crate::scenario::Dialect;
use crate::scenario::Scenario;
use crate::session::Progress;
use crate::text::{count, one_line};
use crate::workspace::Library;
use crate::workspace::Workspace;

pub struct Collector<'a> {
    args: &'a Args,
    scenarios: &'a [Arc<Scenario>],
    output: Output,
    is_single: bool,
    bar: ProgressBar,
    exit: Exit,
    tally: Tally,
    junit: Junit,
    /// Each run that has ended, with its JSON if that is wanted.
    ended: BTreeMap<usize, Value>,
    /// With `--repeat`: the first run of each scenario that has more to come, and how many have ended.
    firsts: HashMap<String, (Arc<Run>, u16)>,
    flaky: BTreeMap<String, String>,
    last_words: String,
    /// Whether runs were on demo hosts (`true`), on real ones, or on both.
    host_kinds: HashSet<bool>,
    strays: Vec<Stray>,
}

impl<'a> Collector<'a> {
    pub fn new(args: &'a Args, scenarios: &'a [Arc<Scenario>], output: Output) -> Self {
        let is_single = args.selection.is_single() && args.repeat == 1;
        // The bar hides itself where standard error is not a terminal.
        let bar = if is_single {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(scenarios.len() as u64)
        };
        bar.set_style(
            ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")
                .unwrap_or_else(|_| bar.style()),
        );
        Self {
            args,
            scenarios,
            output,
            is_single,
            bar,
            exit: Exit::Passed,
            tally: Tally::default(),
            junit: Junit::new(),
            ended: BTreeMap::new(),
            firsts: HashMap::new(),
            flaky: BTreeMap::new(),
            last_words: String::new(),
            host_kinds: HashSet::new(),
            strays: Vec::new(),
        }
    }

    pub fn take(&mut self, progress: Progress) {
        let bar = self.bar.clone();
        match progress {
            Progress::Began(index) => {
                bar.set_message(one_line(&self.scenarios[index].id).into_owned())
            }
            Progress::Notice(words) => bar.suspend(|| say(&words)),
            Progress::Ended(index, report) => {
                bar.inc(1);
                let report = self.args.gate.apply(report);
                bar.suspend(|| self.take_report(index, &report));
            }
        }
    }

    fn take_report(&mut self, index: usize, report: &Report) {
        let run = &report.run;
        let json = match (self.output.is_json, run.scenario.dialect == Dialect::PLC) {
            (true, true) => plc::result(run),
            (true, false) => report.json(),
            (false, _) => {
                self.settle(print(report.text(!self.is_single)));
                Value::Null
            }
        };
        if self.output.is_json {
            report
                .errors()
                .iter()
                .for_each(|error| say(&format!("{}: {}", run.scenario.id, one_line(error))));
        }
        self.ended.insert(index, json);
        self.exit = self.exit.and(self.args.gate.exit_for(report));
        self.tally.count(run.status(), run.was_stopped());
        self.host_kinds.insert(run.header.host.demo);
        self.last_words.extend(last_words(run));
        if self.args.junit.is_some() {
            self.junit.add(report);
        }
        if self.args.repeat > 1 {
            self.compare_with_first(run);
        }
    }

    fn compare_with_first(&mut self, run: &Arc<Run>) {
        let id = &run.scenario.id;
        let (first, ended) = self
            .firsts
            .entry(id.clone())
            .or_insert_with(|| (Arc::clone(run), 0));
        *ended += 1;
        let statuses = (first.status() != run.status())
            .then(|| format!("{} → {}", first.status_word(), run.status_word()));
        // On a real clock values always differ a little, so there it takes another result to make a run flaky.
        if *ended > 1
            && !self.flaky.contains_key(id)
            && (statuses.is_some() || run.header.host.stepped)
        {
            let differences: Vec<String> = statuses
                .into_iter()
                .chain(Diff::between(first, run).first())
                .collect();
            let words = format!(
                "runs {} and {} differ: {}",
                first.id(),
                run.id(),
                differences.join(", first in ")
            );
            self.flaky
                .extend((!differences.is_empty()).then(|| (id.clone(), words)));
        }
        if *ended == self.args.repeat {
            self.firsts.remove(id);
        }
    }

    /// Looks for fails on scenarios that are gone, which no run has had a chance to show.
    pub fn look_for_strays(&mut self, workspace: &Workspace) {
        let library = Library::load(&workspace.project);
        self.strays = workspace.assessor().strays(&library, &self.host_kinds);

        self.bar.finish_and_clear();
        self.exit = self.exit.and(self.args.gate.exit_for_strays(&self.strays));
        for stray in &self.strays {
            self.junit.add_stray(stray);
        }
    }

    pub fn finish(mut self) -> Exit {
        self.bar.finish_and_clear();
        for (_, scenario) in self
            .scenarios
            .iter()
            .enumerate()
            .filter(|(index, _)| !self.ended.contains_key(index))
        {
            self.tally.count_unrun(1);
            self.junit.add_unrun(&scenario.id);
        }
        let mut runs: Vec<Value> = std::mem::take(&mut self.ended).into_values().collect();
        let json = || match runs.pop_if(|_| self.is_single) {
            Some(only) => only,
            None => json!({
                "summary": self.tally,
                "runs": runs,
                "flaky": self.flaky,
                "gone": self.strays.iter().map(stray_json).collect::<Vec<_>>(),
            }),
        };
        self.settle(self.output.either(json, || self.summary()));
        if let Some(path) = &self.args.junit {
            self.settle(
                self.junit
                    .render()
                    .map_err(|e| Exit::Unknown.because(e))
                    .and_then(|xml| deliver(Some(path), xml)),
            );
        }
        match self.output.is_json {
            true if !self.last_words.is_empty() => say(&self.last_words),
            true => {}
            false => self.settle(print(&self.last_words)),
        }
        self.exit
    }

    fn summary(&self) -> Vec<String> {
        let mut lines: Vec<String> = self
            .flaky
            .iter()
            .map(|(id, words)| format!("flaky: {id}: {words}"))
            .collect();
        lines.extend(
            (self.args.repeat > 1 && self.flaky.is_empty())
                .then(|| "no scenario's runs differed".to_owned()),
        );
        match self.tally.total {
            _ if self.is_single => {}
            0 => lines.push("this shard has no scenarios".to_owned()),
            total => lines.push(format!("{}: {}", count(total, "run"), self.tally.words())),
        }
        lines
    }

    /// A report that could not be delivered is said, and is no pass.
    fn settle(&mut self, delivery: Outcome<()>) {
        if let Err(failure) = delivery {
            say(&format!("error: {}", failure.message));
            self.exit = self.exit.and(Exit::Unknown);
        }
    }
}
