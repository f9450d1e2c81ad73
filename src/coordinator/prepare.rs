//! Gets a host ready, and makes the header of the run. Whatever goes wrong on the way, there is a run to show for it.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::value::RawValue;

use super::{Host, Job, Workspace};
use crate::engine::Script;
use crate::graph::Graph;
use crate::host::Fault;
use crate::host::devhost::{Configuration, DevHost, Facts, HostStatus, Link, NotReady, Wish};
use crate::host::gateway::Tags;
use crate::record::{Ending, Header, HostInfo, Run, Status};
use crate::scenario::{Findings, Plan, Scenario, TOPOLOGY_SUFFIX};

pub enum Ready {
    Link(Box<Link>, Script),
    Tags(Box<Tags>, Script),
    /// For the host's own runner.
    Host(DevHost, HostStatus, Configuration),
}

/// What has been learned so far.
#[derive(Default)]
pub struct Preparation {
    pub facts: Facts,
    /// The graph that the run is on, once there is one.
    graph: Option<Arc<Graph>>,
    /// The host is known to be a demo, whether or not it has answered.
    pub is_demo: bool,
}

impl Preparation {
    pub async fn get_ready(
        &mut self,
        workspace: &Workspace,
        job: &Job,
        wish: Wish,
    ) -> Result<Ready, Ending> {
        let scenario = &job.scenario;
        if scenario.is_broken() {
            return Err(refusal(scenario, &scenario.findings));
        }
        let script = |graph: &Arc<Graph>| match Plan::resolve(scenario, graph) {
            (None, findings) => Err(refusal(scenario, &findings)),
            (Some(plan), _) => {
                let (scenario, graph) = (Arc::clone(scenario), Arc::clone(graph));
                Ok(Script {
                    scenario,
                    graph,
                    plan: Arc::new(plan),
                    verify_timeout: workspace.verify_timeout,
                })
            }
        };
        match &job.host {
            Host::Gateway(gateway) => {
                let paths = scenario
                    .watch
                    .iter()
                    .map(|name| &name.text)
                    .chain(&job.pins);
                let graph = self
                    .graph
                    .insert(Arc::new(Graph::of_tags(paths.map(String::as_str))));
                let warnings = workspace.version_findings(scenario);
                self.facts.notes.extend(
                    warnings
                        .iter()
                        .map(|warning| warning.line(&scenario.source)),
                );
                self.is_demo = gateway.health().await?;
                Ok(Ready::Tags(
                    Box::new(Tags::new(gateway.clone(), Arc::clone(graph))),
                    script(graph)?,
                ))
            }
            Host::Dev(host) => {
                let topology = scenario.topology().unwrap_or_default();
                let (status, configuration) = host.prepare(topology, wish, &mut self.facts).await?;
                let graph = self.graph.insert(Arc::clone(&configuration.graph));
                if status.block_failures.is_some() {
                    self.facts
                        .notes
                        .extend(host.foreign_directory(&workspace.project.scenarios).await);
                }
                if job.by_host {
                    return Ok(Ready::Host(host.clone(), status, configuration));
                }
                let script = script(graph)?;
                Ok(Ready::Link(
                    Box::new(Link::open(host, graph, &status, &mut self.facts.notes).await?),
                    script,
                ))
            }
        }
    }

    /// A run with no events yet.
    pub fn run(&self, workspace: &Workspace, job: &Job, started: Timestamp) -> Run {
        let Facts {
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
        // A run that never reached its graph is masked by the one that was last seen.
        let last_seen = || {
            workspace
                .configuration(job.scenario.topology()?, host.demo)
                .or(configuration.clone())
        };
        let masking = self.graph.clone().or_else(|| Some(last_seen()?.graph));
        let redacted = masking.and_then(|graph| job.scenario.redacted(&graph));
        let scenario = redacted.map_or_else(|| Arc::clone(&job.scenario), Arc::new);
        let mut header = Header::new(&scenario.source, host, started);
        header.by_host = job.by_host && !scenario.is_plc();
        let topology_file = scenario.topology().map(|id| {
            workspace
                .project
                .topologies()
                .join(format!("{id}{TOPOLOGY_SUFFIX}"))
        });
        header.topology_hash = topology_file
            .filter(|path| path.is_file())
            .map(|path| crate::project::read_source(&path).hash);
        let tags_alone = || {
            Graph::of_tags(
                scenario
                    .watch
                    .iter()
                    .filter(|_| scenario.is_plc())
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

fn refusal(scenario: &Scenario, findings: &Findings) -> Ending {
    Ending::refused(
        Status::Failed,
        findings
            .errors()
            .iter()
            .map(|error| error.line(&scenario.source))
            .collect(),
    )
}

impl From<Fault> for Ending {
    fn from(fault: Fault) -> Self {
        Self::canceled(fault)
    }
}

impl From<NotReady> for Ending {
    fn from(cause: NotReady) -> Self {
        match cause {
            NotReady::Topology(problem) => Self::refused(Status::TopologyMismatch, vec![problem]),
            NotReady::Fault(fault) => fault.into(),
        }
    }
}
