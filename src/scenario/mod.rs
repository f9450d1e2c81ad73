//! Text to checked scenarios and topologies, with spans, errors and warnings. No I/O.
//!
//! Both dialects parse to one [`Scenario`]. Against a graph it resolves to a [`Plan`], which the engine runs.

mod check;
mod dale;
mod dale_step;
mod diagnostic;
mod dialect;
mod json;
pub mod lint;
mod plan;
mod plc;
mod reader;
mod redact;
mod source;
mod step;
mod syntax;
#[cfg(test)]
mod tests;
mod topology;

use std::sync::Arc;

use crate::model::{Capabilities, Secrets};

pub use check::{Check, Comparator, Operand};
pub use diagnostic::{Diagnostic, Findings};
pub use dialect::Dialect;
pub use plan::Plan;
pub use source::{MAX_FILE_BYTES, Source, Span};
pub use step::{Action, Literal, Name, NameKind, Section, Step, dotnet_number};
pub use topology::{Instance, Topology};

pub const DALE_SUFFIX: &str = ".scenario.json";
pub const TOPOLOGY_SUFFIX: &str = ".topology.json";
/// The longest duration that newer hosts accept, in seconds.
pub const MAX_SECONDS: f64 = 4_294_967.0;

/// A scenario file as far as it could be read. A broken one has errors among its findings, and never runs.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub source: Arc<Source>,
    pub dialect: &'static Dialect,
    pub particulars: Particulars,
    /// Taken from the file's name, so that a broken file has one too.
    pub id: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub specs: Vec<String>,
    /// Setup, steps and outcomes, in the order in which they run.
    pub steps: Vec<Step>,
    pub watch: Vec<Name>,
    pub judge: Vec<JudgeItem>,
    pub findings: Findings,
    /// In a redacted scenario, the secrets that were taken out of it.
    pub hidden: Secrets,
}

/// The parts of a file that only its own dialect has.
#[derive(Clone, Debug)]
pub enum Particulars {
    Dale {
        topology: String,
        topology_span: Span,
        /// The list under `steps`, where the file has one, and the whole document.
        steps_span: Option<Span>,
        root_span: Span,
    },
    Plc {
        version: String,
        version_span: Span,
        tags: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub struct JudgeItem {
    pub text: String,
    pub spec: Option<String>,
}

impl Scenario {
    /// Reads a file as a scenario of the dialect that its name and content show.
    pub fn parse(source: Source) -> Self {
        let dialect = Dialect::of(&source);
        (dialect.parse)(Arc::new(source))
    }

    /// Whether a file is a PLC scenario or nearly one, as opposed to other JSON that lies beside them.
    pub fn resembles_plc(source: &Source) -> bool {
        plc::resembles(&source.text)
    }

    /// Whether a file's name alone marks it as a PLC scenario, so that an empty or garbled one is not passed over.
    pub fn is_named_like_plc(name: &str) -> bool {
        name.strip_suffix(".json").is_some_and(plc::is_usual_id)
    }

    fn empty(
        source: Arc<Source>,
        id: &str,
        dialect: &'static Dialect,
        particulars: Particulars,
    ) -> Self {
        Self {
            source,
            dialect,
            particulars,
            id: id.to_owned(),
            title: None,
            description: None,
            specs: Vec::new(),
            steps: Vec::new(),
            watch: Vec::new(),
            judge: Vec::new(),
            findings: Findings::default(),
            hidden: Secrets::default(),
        }
    }

    /// What the target that this scenario is written for can do.
    pub fn capabilities(&self) -> Capabilities {
        self.dialect.capabilities
    }

    pub fn is_broken(&self) -> bool {
        self.findings.has_errors()
    }

    pub fn topology(&self) -> Option<&str> {
        match &self.particulars {
            Particulars::Dale { topology, .. } if !topology.is_empty() => Some(topology),
            _ => None,
        }
    }

    /// The labels under `identity.tags`.
    pub fn tags(&self) -> &[String] {
        match &self.particulars {
            Particulars::Plc { tags, .. } => tags,
            Particulars::Dale { .. } => &[],
        }
    }

    /// Every spec id that the file, its steps or its judge items name, once each.
    pub fn all_specs(&self) -> Vec<&str> {
        let steps = self.steps.iter().filter_map(|step| step.spec.as_ref());
        let items = self.judge.iter().filter_map(|item| item.spec.as_ref());
        let mut specs: Vec<&str> = self
            .specs
            .iter()
            .chain(steps)
            .chain(items)
            .map(String::as_str)
            .collect();
        specs.sort_unstable();
        specs.dedup();
        specs
    }

    /// How many of the steps are setup entries, which is also the position of the first that is not.
    pub fn setup_len(&self) -> usize {
        self.steps
            .partition_point(|step| step.section == Section::Setup)
    }

    /// The writes that a whole run makes, in order.
    pub fn writes(&self) -> impl Iterator<Item = (&Step, &Name, &Literal)> {
        self.steps
            .iter()
            .filter_map(|step| step.action.write().map(|(name, value)| (step, name, value)))
    }

    /// `FILE:LINE` of a step.
    pub fn location(&self, step: &Step) -> String {
        format!("{}:{}", self.source.name, self.source.line(step.span.start))
    }
}
