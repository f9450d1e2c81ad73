//! The library as the player lists it.

use std::sync::Arc;

use tui_input::Input;

use super::Cursor;
use crate::review::ItemState;
use crate::scenario::{Findings, Scenario};
use crate::text::matches;
use crate::tui::library_status::LibraryStatus;
use crate::workspace::Library;
use crate::workspace::Standing;

#[derive(Default)]
pub struct Shelf {
    /// `None` until the first scan.
    pub library: Option<Arc<Library>>,
    pub survey: LibraryStatus,
    pub filter: Input,
    pub is_filtering: bool,
    pub listed: Vec<Arc<Scenario>>,
    pub cursor: Cursor,
    /// The scenario to select, once it is known to be there.
    pub wanted: Option<String>,
}

impl Shelf {
    pub fn selected(&self) -> Option<&Arc<Scenario>> {
        self.listed.get(self.cursor.at)
    }

    pub fn scenarios(&self) -> &[Arc<Scenario>] {
        self.library
            .as_ref()
            .map_or(&[], |library| &library.scenarios)
    }

    pub fn standing(&self, scenario: &Scenario) -> Option<&Standing> {
        self.survey.standings.get(&scenario.id)
    }

    pub fn findings<'a>(&'a self, scenario: &'a Scenario) -> &'a Findings {
        self.survey.findings(scenario)
    }

    /// Lists again. The selection stays on its scenario, or else in its place. `keep` is listed whatever the filter.
    pub fn relist(&mut self, keep: Option<&str>) {
        let selected = self
            .wanted
            .take()
            .or_else(|| self.selected().map(|scenario| scenario.id.clone()));
        let query = self.filter.value();
        let is_listed = |s: &&Arc<Scenario>| {
            query.is_empty() || keep == Some(&s.id) || matches(query, &self.words(s))
        };
        self.listed = self.scenarios().iter().filter(is_listed).cloned().collect();
        self.cursor.at = self
            .listed
            .iter()
            .position(|scenario| Some(&scenario.id) == selected.as_ref())
            .unwrap_or(self.cursor.at);
        self.cursor.shift(0, self.listed.len());
    }

    /// All that the filter looks at.
    fn words(&self, scenario: &Scenario) -> String {
        let (standing, findings) = (self.standing(scenario), self.findings(scenario));
        let states = [
            Some(standing.map_or("not run", |standing| standing.summary.word())),
            Standing::review(standing, scenario).map(|state| state.word()),
            standing.map(|standing| standing.headline.word()),
            matches!(
                Standing::review(standing, scenario),
                Some(ItemState::Open | ItemState::Stale)
            )
            .then_some("needs review"),
            findings.has_errors().then_some("broken errors"),
            (!findings.warnings().is_empty()).then_some("warnings"),
            Some(scenario.dialect.name),
        ];
        let names = [
            Some(&*scenario.id),
            scenario.title.as_deref(),
            scenario.topology(),
        ]
        .into_iter()
        .chain(states)
        .flatten();
        names
            .chain(scenario.all_specs())
            .chain(scenario.tags().iter().map(String::as_str))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
