//! Makes the header of a run. Whatever went wrong while the host was got ready, there is a run to
//! show for it.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::value::RawValue;

use super::Job;
use super::prepare::Preparation;
use crate::model::Graph;
use crate::record::{Header, HostInfo, Run};
use crate::scenario::TOPOLOGY_SUFFIX;
use crate::target::devhost::HostFacts;
use crate::workspace::Workspace;

impl Preparation {
    /// A run with no events yet.
    pub fn run(&self, workspace: &Workspace, job: &Job, started: Timestamp) -> Run {
        let HostFacts {
            status,
            configuration,
            clean,
            ..
        } = &self.facts;
        let host = HostInfo {
            url: job.host.url().to_string(),
            demo: self.is_demo || status.as_ref().is_some_and(|status| status.demo),
            stepped: status.as_ref().is_some_and(|status| status.stepped),
            clean: *clean,
            topology: configuration
                .as_ref()
                .and_then(|configuration| configuration.graph.topology.clone()),
        };

        // A run that never reached its graph is masked by the one that was last seen. With none at
        // all, no name resolves, and so no value is stored.
        let last_seen = || {
            let topology = job.scenario.topology()?;
            let running = configuration
                .clone()
                .filter(|running| running.graph.topology.as_deref() == Some(topology));
            running.or_else(|| workspace.configuration(topology, host.demo))
        };
        let masking = self.graph.clone().or_else(|| Some(last_seen()?.graph));
        let redacted = job.scenario.redacted(&masking.unwrap_or_default());
        let scenario = redacted.map_or_else(|| Arc::clone(&job.scenario), Arc::new);
        let mut header = Header::new(&scenario.source, host, started);
        header.by_host = job.by_host && scenario.capabilities().has_own_runner;
        let topology_file = scenario.topology().map(|id| {
            workspace
                .project
                .topologies()
                .join(format!("{id}{TOPOLOGY_SUFFIX}"))
        });
        if let Some(path) = topology_file.filter(|path| path.is_file()) {
            let source = crate::workspace::read_source(&path);
            header.topology_digest = crate::review::topology_digest(&source);
            header.topology_hash = Some(source.hash);
        }
        let tags_alone = || {
            Graph::of_tags(
                scenario
                    .watch
                    .iter()
                    .filter(|_| !scenario.capabilities().lists_members)
                    .map(|name| &*name.text),
            )
        };
        let graph = self.graph.clone().unwrap_or_else(|| Arc::new(tags_alone()));
        match configuration.as_ref().filter(|_| self.graph.is_some()) {
            Some(configuration) => {
                header.configuration = RawValue::from_string(configuration.json.to_string()).ok()
            }
            None => {
                header.tags = graph
                    .members()
                    .map(|(_, member)| member.path.clone())
                    .collect()
            }
        }
        // Secrets cannot be told from the rest in a file that does not parse.
        if scenario.is_broken() {
            header.text.clear();
        }
        Run::new(header, scenario, graph)
    }
}
