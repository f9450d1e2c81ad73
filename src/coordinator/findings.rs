//! The errors and warnings of a scenario file that only its project can show.

use super::Workspace;
use crate::graph::Graph;
use crate::project::Library;
use crate::scenario::{Dialect, Findings, Plan, Scenario, lint};
use crate::text::suggest;

impl Workspace {
    /// All that can be said against a file, given the graph of its topology if that is known.
    pub fn findings(
        &self,
        scenario: &Scenario,
        graph: Option<&Graph>,
        library: &Library,
    ) -> Findings {
        let mut findings = graph.map_or_else(
            || scenario.findings.clone(),
            |graph| Plan::resolve(scenario, graph).1,
        );
        findings.extend(self.version_findings(scenario));
        if let (Dialect::Dale { topology_span, .. }, Some(id), None) =
            (&scenario.dialect, scenario.topology(), graph)
            && library.lacks_topology(id)
        {
            let fix = suggest(
                id,
                library.topology_files().iter().map(|file| file.id.as_str()),
            );
            findings.error(*topology_span, format!("there is no topology '{id}'"), fix);
        }
        findings
    }

    pub(super) fn version_findings(&self, scenario: &Scenario) -> Findings {
        let earlier = scenario
            .is_plc()
            .then(|| self.latest(&scenario.id).ok().flatten())
            .flatten();
        earlier
            .map(|run| lint::version_against(&run.scenario, scenario))
            .unwrap_or_default()
    }
}
