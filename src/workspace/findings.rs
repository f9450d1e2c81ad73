//! The errors and warnings of a scenario file that only its project can show.

use super::Workspace;
use crate::model::Graph;
use crate::scenario::{Findings, Particulars, Plan, Scenario, lint};
use crate::text::suggest;
use crate::workspace::Library;

impl Workspace {
    /// All that can be said against a file, given the graph of its topology if that is known.
    pub fn findings(
        &self,
        scenario: &Scenario,
        graph: Option<&Graph>,
        library: &Library,
    ) -> Findings {
        self.findings_with_presets(scenario, graph, library, &[])
    }

    /// The same, given the names of topologies that are known to exist with or without a file.
    pub fn findings_with_presets(
        &self,
        scenario: &Scenario,
        graph: Option<&Graph>,
        library: &Library,
        presets: &[&str],
    ) -> Findings {
        let mut findings = match graph {
            Some(graph) => Plan::resolve(scenario, graph).1,
            None => scenario.findings.clone(),
        };
        findings.extend(self.version_findings(scenario));

        if graph.is_none()
            && let Particulars::Dale { topology_span, .. } = &scenario.particulars
            && let Some(id) = scenario.topology()
            && let Some(meant) = library.topology_meant_by(id, presets)
        {
            let fix = suggest(id, [meant]);
            findings.error(*topology_span, format!("there is no topology '{id}'"), fix);
        }
        findings
    }

    pub fn version_findings(&self, scenario: &Scenario) -> Findings {
        let earlier = matches!(scenario.particulars, Particulars::Plc { .. })
            .then(|| self.latest(&scenario.id))
            .flatten();
        earlier
            .map(|run| lint::version_against(&run.scenario, scenario))
            .unwrap_or_default()
    }
}
