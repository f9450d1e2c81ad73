//! Gets a host ready for a run, and keeps what it learns on the way.

use std::sync::Arc;

use super::{Host, Job, Recycler};
use crate::engine::Script;
use crate::model::Graph;
use crate::record::{Ending, Status};
use crate::scenario::{Findings, Plan, Scenario};
use crate::target::Fault;
use crate::target::devhost::{
    Configuration, DevHost, DevHostTarget, History, HostFacts, HostStatus, NotReady, StartOptions,
};
use crate::target::gateway::Tags;
use crate::workspace::Workspace;

pub enum Ready {
    DevHostTarget(Box<DevHostTarget>, Script),
    Tags(Box<Tags>, Script),
    /// For the host's own runner.
    Host(DevHost, HostStatus, Configuration),
}

/// What has been learned so far.
#[derive(Default)]
pub struct Preparation {
    pub facts: HostFacts,
    /// The graph that the run is on, once there is one.
    pub(super) graph: Option<Arc<Graph>>,
    /// The host is known to be a demo, whether or not it has answered.
    pub is_demo: bool,
}

impl Preparation {
    pub async fn get_ready(
        &mut self,
        workspace: &Arc<Workspace>,
        job: &Job,
        options: StartOptions,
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
                let facts = &mut self.facts;
                let recycler = Recycler::contact(workspace, host, options, facts).await?;

                if job.by_host {
                    let (status, configuration) = recycler
                        .prepare_for_own_runner(&scenario.id, topology, facts)
                        .await?;
                    self.graph = Some(Arc::clone(&configuration.graph));
                    return Ok(Ready::Host(host.clone(), status, configuration));
                }

                let (status, configuration) = recycler.prepare(topology, facts).await?;
                let graph = self.graph.insert(configuration.graph);
                let script = script(graph)?;

                let history = if facts.clean {
                    History::Fresh
                } else {
                    History::Unknown
                };
                let link =
                    DevHostTarget::open(host, graph, &status, history, &mut facts.notes).await?;
                Ok(Ready::DevHostTarget(Box::new(link), script))
            }
        }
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
