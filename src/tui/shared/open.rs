//! One scenario that is open in the player, with its run and all that follows from the two.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::analysis::curve::Signals;
use crate::analysis::{Diff, Explanation, suggest_members, would_have_held};
use crate::model::Graph;
use crate::record::Run;
use crate::report::{Caution, Report};
use crate::review::{Assessment, Current, ItemReview, Place, assess};
use crate::scenario::Scenario;
use crate::tui::action::Refusal;
use crate::tui::widgets::list::moved;
use crate::tui::widgets::scope::ScopeView;
use crate::workspace::Marks;

/// The verdict screen has one key for each.
const MOST_SUGGESTIONS: usize = 3;
/// A scenario that watches nothing gets a tile for so many of the members that it checks.
const MOST_UNASKED_TILES: usize = 6;

/// How far the comparison of the run with an earlier one has got.
#[derive(Default)]
pub enum Comparison {
    #[default]
    NotAsked,
    UnderWay,
    Impossible(String),
    Done(Box<Compared>),
}

pub struct Compared {
    pub baseline: Run,
    /// The baseline is the judged run, and not merely the last green one.
    pub is_judged: bool,
    pub diff: Diff,
}

pub struct OpenScenario {
    /// The file as it is now.
    pub file: Arc<Scenario>,
    pub is_deleted: bool,
    /// Its marks, its latest run and its verdicts have been read.
    pub is_loaded: bool,
    pub marks: Marks,
    /// The graph of its topology, if one is known. It tells which values in the file are secrets.
    pub(super) graph: Option<Arc<Graph>>,
    /// The verdicts and the files as they were last read.
    pub(super) current: Current,

    pub run: Option<Arc<Run>>,
    /// The run was made or opened here, as opposed to found on disk.
    pub is_own_run: bool,
    /// The step that the run is paused just before.
    pub paused_before: Option<usize>,
    pub comparison: Comparison,
    /// The step after which each check or write was added to the file during this run.
    pub insertions: Vec<Option<usize>>,
    /// The file as those additions left it.
    pub edited: Option<Arc<Scenario>>,

    /// The selected step and the selected item.
    pub step: usize,
    pub item: usize,
    /// The frame that is shown instead of the latest.
    pub cursor: Option<usize>,
    /// The tiles show the host's present values, although there is a run.
    pub shows_live: bool,
    pub scope: ScopeView,

    // The rest follows from the fields above, and is worked out by `refresh`.
    redacted: Option<Arc<Scenario>>,
    assessment: Option<Assessment>,
    pub tiles: Vec<String>,
    pub cautions: Vec<Caution>,
    pub breakpoints: BTreeSet<usize>,
    pub explanations: Vec<Explanation>,
    /// For each skipped check that can be told, whether it would have held.
    pub foreseen: Vec<(usize, bool)>,
    /// For each item, the members that its words suggest.
    suggestions: Vec<OnceCell<Vec<String>>>,
}

impl OpenScenario {
    pub fn new(file: Arc<Scenario>) -> Self {
        Self {
            file,
            is_deleted: false,
            is_loaded: false,
            marks: Marks::default(),
            graph: None,
            current: Current::default(),
            run: None,
            is_own_run: false,
            paused_before: None,
            comparison: Comparison::NotAsked,
            insertions: Vec::new(),
            edited: None,
            step: 0,
            item: 0,
            cursor: None,
            shows_live: false,
            scope: ScopeView::default(),
            redacted: None,
            assessment: None,
            tiles: Vec::new(),
            cautions: Vec::new(),
            breakpoints: BTreeSet::new(),
            explanations: Vec::new(),
            foreseen: Vec::new(),
            suggestions: Vec::new(),
        }
    }

    /// Forgets the run, and all that was about it.
    pub(super) fn clear_run(&mut self) {
        self.run = None;
        self.paused_before = None;
        self.comparison = Comparison::NotAsked;
        self.cursor = None;
        self.shows_live = false;
        self.scope.reset();
        self.refresh();
    }

    pub(super) fn begin_run(&mut self, run: Arc<Run>) {
        self.clear_run();
        self.run = Some(run);
        self.is_own_run = true;
        self.refresh();
    }

    /// Works out again all that follows from the run, the file, the marks and the verdicts.
    pub fn refresh(&mut self) {
        let graph = self.graph.as_ref();
        let redacted = graph.and_then(|graph| self.file.redacted(graph));
        self.redacted = redacted.map(Arc::new);

        let shown_run = self.shown_run().cloned();
        let shown_run = shown_run.as_deref();
        self.explanations = shown_run.map(Explanation::all).unwrap_or_default();
        self.foreseen = shown_run.map(would_have_held).unwrap_or_default();
        self.assessment = self.run.as_ref().map(|run| assess(run, &self.current));
        let report = self.report();
        self.cautions = report.map(|report| report.cautions()).unwrap_or_default();
        self.breakpoints = self.marks.breaks(self.shown()).steps;
        self.tiles = self.list_tiles();
        self.suggestions = vec![OnceCell::new(); self.item_count()];

        // Until the verdicts have been read, it is not known how many items there are.
        if self.is_loaded {
            self.item = moved(self.item, 0, self.item_count());
        }
        self.step = moved(self.step, 0, self.shown().steps.len());
        self.select_tile(0);
    }

    /// The watched members, the pinned ones, and those whose check failed.
    fn list_tiles(&self) -> Vec<String> {
        let scenario = self.shown();
        let subject = |step: usize| Some(&scenario.steps[step].action.check()?.subject.text);

        let mut paths: Vec<&String> = scenario.watch.iter().map(|name| &name.text).collect();
        if paths.is_empty() {
            paths.extend((0..scenario.steps.len()).filter_map(subject));
            paths = self.without_repeats(paths);
            paths.truncate(MOST_UNASKED_TILES);
        }
        paths.extend(&self.marks.pins);
        paths.extend(self.explanations.iter().filter_map(|it| subject(it.step)));

        self.without_repeats(paths).into_iter().cloned().collect()
    }

    /// A member may be named in more than one way, so names are compared by what they lead to.
    fn without_repeats<'a>(&self, mut paths: Vec<&'a String>) -> Vec<&'a String> {
        let mut seen = BTreeSet::new();
        paths.retain(|path| seen.insert(self.canonical(path)));
        paths
    }

    fn canonical(&self, path: &str) -> String {
        let graph = self
            .run
            .as_ref()
            .map(|run| &run.graph)
            .or(self.graph.as_ref());
        let found = graph.and_then(|graph| Some(graph.path(&graph.find(path).ok()?)));
        found.unwrap_or_else(|| path.to_owned())
    }

    /// The position of a member's tile.
    fn tile_of(&self, path: &str) -> Option<usize> {
        let wanted = self.canonical(path);
        self.tiles
            .iter()
            .position(|tile| self.canonical(tile) == wanted)
    }

    /// The run whose steps are on screen. An old run of another version of the file gives way to
    /// the file.
    pub fn shown_run(&self) -> Option<&Arc<Run>> {
        let run = self.run.as_ref()?;
        let is_outdated = !self.is_own_run && self.is_changed();
        (!is_outdated && !run.scenario.is_broken()).then_some(run)
    }

    /// The scenario whose steps are on screen, with its secrets hidden.
    pub fn shown(&self) -> &Arc<Scenario> {
        match self.shown_run() {
            Some(run) => &run.scenario,
            None => self.redacted.as_ref().unwrap_or(&self.file),
        }
    }

    /// Whether the file differs from the one that ran.
    pub fn is_changed(&self) -> bool {
        let run = self.run.as_ref();
        run.is_some_and(|run| run.header.file_hash != self.file.source.hash)
    }

    pub fn report(&self) -> Option<Report> {
        Some(Report {
            run: self.run.clone()?,
            assessment: self.assessment.clone()?,
        })
    }

    pub fn shown_assessment(&self) -> Option<&Assessment> {
        self.shown_run().and(self.assessment.as_ref())
    }

    /// How many things there are to judge. With a run, they include the fails whose item is gone,
    /// and the run as a whole if that is in doubt.
    pub fn item_count(&self) -> usize {
        match self.shown_assessment() {
            Some(assessment) => assessment.reviews().count(),
            None => self.shown().judge.len(),
        }
    }

    pub fn review(&self, item: usize) -> Option<&ItemReview> {
        self.shown_assessment()?.reviews().nth(item)
    }

    pub fn selected_review(&self) -> Option<&ItemReview> {
        self.review(self.item)
    }

    /// The members that the selected item's words suggest, and that have no tile yet.
    pub fn suggested_members(&self) -> &[String] {
        let (Some(run), Some(review), Some(known)) = (
            self.shown_run(),
            self.selected_review(),
            self.suggestions.get(self.item),
        ) else {
            return &[];
        };
        if review.place == Place::WholeRun {
            return &[];
        }

        known.get_or_init(|| {
            let paths = suggest_members(run, &review.item.text).into_iter();
            let untiled = paths.filter(|path| self.tile_of(path).is_none());
            untiled.take(MOST_SUGGESTIONS).collect()
        })
    }

    pub fn explanation(&self, step: usize) -> Option<&Explanation> {
        self.explanations.iter().find(|found| found.step == step)
    }

    /// The tile of the check that failed. If several did, the selected one counts.
    pub fn member_in_question(&self) -> Option<&str> {
        let explanation = self.explanation(self.step).or(self.explanations.first())?;
        let check = self.shown().steps[explanation.step].action.check()?;
        Some(&self.tiles[self.tile_of(&check.subject.text)?])
    }

    pub fn compared(&self) -> Option<&Compared> {
        match &self.comparison {
            Comparison::Done(compared) => Some(compared),
            _ => None,
        }
    }

    /// The run to draw behind this one. Two runs on a real clock always differ a little, so there
    /// a second line would be noise.
    pub fn differing_baseline(&self) -> Option<Signals<'_>> {
        let compared = self.compared()?;
        let is_stepped = self.run.as_ref()?.header.host.stepped;
        (is_stepped && !compared.diff.members.is_empty()).then(|| Signals::of(&compared.baseline))
    }

    /// The frame whose values are shown.
    pub fn frame(&self) -> usize {
        let last = self.run.as_ref().map_or(0, |run| run.timeline.last());
        self.cursor.map_or(last, |cursor| cursor.min(last))
    }

    /// Moves the cursor, and selects the step that it is then in.
    pub fn move_cursor_to(&mut self, frame: usize) {
        self.place_cursor(frame);

        let frame = self.frame();
        let Some(run) = self.shown_run() else {
            return;
        };
        if self.end_of_step(self.step) != Some(frame) {
            let step = match self.cursor {
                Some(_) => run
                    .timeline
                    .frames()
                    .get(frame)
                    .and_then(|frame| frame.step),
                None => run.last_begun(),
            };
            self.step = step.unwrap_or(self.step);
        }
    }

    /// Selects a step, and moves the cursor to its end. One that has not run has the latest values.
    pub fn select_step(&mut self, step: usize) {
        self.step = step;
        if !self.shows_live {
            self.place_cursor(self.end_of_step(step).unwrap_or(usize::MAX));
        }
    }

    fn end_of_step(&self, step: usize) -> Option<usize> {
        let attempt = self.shown_run()?.attempt(step)?;
        attempt.outcome.is_some().then_some(attempt.last_frame)
    }

    fn place_cursor(&mut self, frame: usize) {
        let Some(run) = &self.run else {
            return;
        };
        self.shows_live = false;
        self.cursor = (frame < run.timeline.last()).then_some(frame);
        self.scope
            .bring_into_view(&run.timeline, run.timeline.time(frame));
    }

    /// Whether the scope has been zoomed, marked or scrubbed. Merely selecting a step is not that.
    pub fn is_looking_about(&self) -> bool {
        let is_scrubbed = self.cursor.is_some() && self.cursor != self.end_of_step(self.step);
        is_scrubbed || self.scope.is_zoomed() || self.scope.has_mark()
    }

    pub fn return_to_present(&mut self) {
        self.cursor = None;
        self.shows_live = false;
    }

    /// Selects the first failure, if there is one.
    pub fn point_at_failure(&mut self) {
        if let Some(step) = self.shown_run().and_then(|run| run.failures().next()) {
            self.step = step;
        }
    }

    pub fn selected_tile(&self) -> Option<String> {
        self.tiles.get(self.scope.selected).cloned()
    }

    /// Moves the selection by some tiles.
    pub fn select_tile(&mut self, by: isize) {
        let selected = moved(self.scope.selected, by, self.tiles.len());
        // At either end of the list there may still be fields of a struct out of sight.
        if selected == self.scope.selected {
            self.scope.scroll(by.signum());
        }
        self.scope.selected = selected;
    }

    /// Pins a member or unpins it, and says which it did.
    pub(super) fn toggle_pin(&mut self, path: String) -> Result<String, Refusal> {
        if let Some(position) = self.marks.pins.iter().position(|pin| *pin == path) {
            self.marks.pins.remove(position);
            return Ok(format!("unpinned {path}"));
        }

        let canonical = self.canonical(&path);
        let mut watched = self.shown().watch.iter();
        if watched.any(|name| self.canonical(&name.text) == canonical) {
            return Err(format!("{path} is watched by the file, so it has a tile").into());
        }

        self.marks.pins.push(path.clone());
        self.tiles = self.list_tiles();
        self.scope.selected = self.tile_of(&path).unwrap_or(0);
        Ok(format!("pinned {path}"))
    }
}
