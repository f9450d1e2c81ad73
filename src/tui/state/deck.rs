//! One scenario, open in the player, with its run.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Cursor;
use crate::analysis::{Explanation, would_have_held};
use crate::model::Graph;
use crate::record::Run;
use crate::report::{Caution, Report};
use crate::review::{Assessment, Current, ItemReview, assess};
use crate::scenario::Scenario;
use crate::workspace::Marks;

pub struct Deck {
    /// The file as it is now.
    pub scenario: Arc<Scenario>,
    /// The graph of its topology, if one is known, and the file with the secrets hidden that this graph tells of.
    pub graph: Option<Arc<Graph>>,
    pub redacted: Option<Arc<Scenario>>,
    pub is_deleted: bool,
    /// Its marks, its latest run and its verdicts have been read.
    pub is_loaded: bool,
    pub marks: Marks,
    pub run: Option<Arc<Run>>,
    /// The run was made or opened here, as opposed to found on disk.
    pub is_own_run: bool,
    /// The host is as the run left it, so the record is the present.
    pub is_on_record: bool,
    /// The frame that is shown instead of the present.
    pub scrub: Option<usize>,
    pub step: Cursor,
    pub tile: Cursor,
    pub item: Cursor,
    /// The item that the review queue wants to open, once the deck is loaded.
    pub wanted_item: Option<usize>,
    /// The file after our own insertions in this run, and the step after which each was made.
    pub edited: Option<Arc<Scenario>>,
    pub insertions: Vec<Option<usize>>,
    /// The verdicts and the files as they were last read, and the run's assessment against them.
    pub current: Current,
    pub assessment: Option<Assessment>,
    pub cautions: Vec<Caution>,
    pub breakpoints: BTreeSet<usize>,
    pub explanations: Vec<Explanation>,
    pub foreseen: Vec<(usize, bool)>,
}

impl Deck {
    pub fn new(scenario: Arc<Scenario>) -> Self {
        Self {
            scenario,
            graph: None,
            redacted: None,
            is_deleted: false,
            is_loaded: false,
            marks: Marks::default(),
            run: None,
            is_own_run: false,
            is_on_record: false,
            scrub: None,
            step: Cursor::default(),
            tile: Cursor::default(),
            item: Cursor::default(),
            wanted_item: None,
            edited: None,
            insertions: Vec::new(),
            current: Current::default(),
            assessment: None,
            cautions: Vec::new(),
            breakpoints: BTreeSet::new(),
            explanations: Vec::new(),
            foreseen: Vec::new(),
        }
    }

    /// The run whose steps are on screen. An old run of another version of the file gives way to the file.
    pub fn shown_run(&self) -> Option<&Arc<Run>> {
        self.run
            .as_ref()
            .filter(|run| (self.is_own_run || !self.is_changed()) && !run.scenario.is_broken())
    }

    pub fn shown(&self) -> &Arc<Scenario> {
        self.shown_run()
            .map(|run| &run.scenario)
            .or(self.redacted.as_ref())
            .unwrap_or(&self.scenario)
    }

    /// Whether the file differs from the one that ran.
    pub fn is_changed(&self) -> bool {
        self.run
            .as_ref()
            .is_some_and(|run| run.header.file_hash != self.scenario.source.hash)
    }

    /// The run with its assessment.
    pub fn report(&self) -> Option<Report> {
        Some(Report {
            run: self.run.clone()?,
            assessment: self.assessment.clone()?,
        })
    }

    /// The assessment of the run whose steps are on screen.
    pub fn shown_assessment(&self) -> Option<&Assessment> {
        self.shown_run().and(self.assessment.as_ref())
    }

    /// One row of the list of things to judge, if a run is on screen.
    pub fn review(&self, row: usize) -> Option<&ItemReview> {
        self.shown_assessment()?.reviews().nth(row)
    }

    /// How many rows that list has. With a run, it also has the fails whose item is gone, and the
    /// run as a whole if that is in doubt.
    pub fn item_count(&self) -> usize {
        match self.shown_assessment() {
            Some(assessment) => assessment.reviews().count(),
            None => self.shown().judge.len(),
        }
    }

    /// The paths of the watched members, then of the pinned ones.
    pub fn tiles(&self) -> Vec<String> {
        let watched = || self.shown().watch.iter().map(|name| &name.text);
        watched()
            .chain(
                self.marks
                    .pins
                    .iter()
                    .filter(|pin| !watched().any(|path| path == *pin)),
            )
            .cloned()
            .collect()
    }

    pub fn selected_tile(&self) -> Option<String> {
        self.tiles().into_iter().nth(self.tile.at)
    }

    pub fn explanation(&self, step: usize) -> Option<&Explanation> {
        self.explanations
            .iter()
            .find(|explanation| explanation.step == step)
    }

    /// Works out again all that follows from the run, the file, the marks and the verdicts.
    pub fn refresh(&mut self) {
        self.redacted = self
            .graph
            .as_ref()
            .and_then(|graph| self.scenario.redacted(graph))
            .map(Arc::new);
        let run = self.shown_run().cloned();
        self.explanations = run.as_deref().map(Explanation::all).unwrap_or_default();
        self.foreseen = run.as_deref().map(would_have_held).unwrap_or_default();
        self.assessment = self.run.as_ref().map(|run| assess(run, &self.current));
        self.cautions = self
            .report()
            .map(|report| report.cautions())
            .unwrap_or_default();
        self.breakpoints = self.marks.breaks(self.shown()).steps;
        let (steps, tiles, items) = (
            self.shown().steps.len(),
            self.tiles().len(),
            self.item_count(),
        );
        self.step.shift(0, steps);
        self.tile.shift(0, tiles);
        self.item.shift(0, items);
    }

    /// Puts the cursor on the first failure, if there is one.
    pub fn point_at_failure(&mut self) {
        self.step.at = self
            .shown_run()
            .and_then(|run| run.failures().next())
            .unwrap_or(self.step.at);
    }
}
