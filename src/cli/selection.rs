//! Which scenarios a `run` covers.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::context::Context;
use super::output::{Outcome, say, usage};
use crate::record::Status;
use crate::scenario::Scenario;
use crate::text::{count, digest, suggest};
use crate::workspace::Library;

#[derive(clap::Args)]
#[command(next_help_heading = "Selection")]
pub struct Selection {
    /// The scenarios to run
    #[arg(value_name = "ID", help_heading = None)]
    ids: Vec<String>,
    /// Every scenario. PLC scenarios are left out unless a gateway is set
    #[arg(long, conflicts_with = "ids")]
    all: bool,
    /// Those that name this spec id
    #[arg(long)]
    spec: Vec<String>,
    /// PLC scenarios with this among their identity.tags
    #[arg(long)]
    tag: Vec<String>,
    /// Those whose latest run did not pass
    #[arg(long)]
    failed: bool,
    /// Part I of N, by a hash of the id, so that a scenario keeps its part as files come and go
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(u64, u64)>,
}

fn shard(text: &str) -> Result<(u64, u64), &'static str> {
    let parsed = text
        .split_once('/')
        .and_then(|(part, of)| Some((part.parse().ok()?, of.parse().ok()?)));
    parsed
        .filter(|(part, of)| (1..=*of).contains(part))
        .ok_or("write it like 1/4, counting from 1")
}

impl Selection {
    pub fn is_single(&self) -> bool {
        self.ids.len() == 1 && !self.is_filtered()
    }

    /// Whether the command speaks for the whole project, alone or as one of several shards.
    pub fn is_whole_project(&self) -> bool {
        let is_narrowed = !self.spec.is_empty() || !self.tag.is_empty() || self.failed;
        self.all || (self.ids.is_empty() && !is_narrowed)
    }

    fn is_filtered(&self) -> bool {
        !self.spec.is_empty() || !self.tag.is_empty() || self.failed || self.shard.is_some()
    }

    /// Only a shard may come out empty.
    pub fn scenarios(&self, context: &Context, has_gateway: bool) -> Outcome<Vec<Arc<Scenario>>> {
        let project = context.project();
        let mut scenarios: Vec<Arc<Scenario>> = match &self.ids[..] {
            [] if !self.all && !self.is_filtered() => {
                return Err(usage("name the scenarios to run, or give --all"));
            }
            [] => {
                let library = Library::load(project);
                library
                    .near_misses
                    .iter()
                    .for_each(|miss| say(&format!("warning: {miss}")));
                Some(library.scenarios)
                    .filter(|found| !found.is_empty())
                    .ok_or_else(|| usage(project.emptiness()))?
            }
            ids => ids
                .iter()
                .map(|id| project.load(id).map(Arc::new).map_err(usage))
                .collect::<Outcome<_>>()?,
        };
        let specs: BTreeSet<&str> = scenarios
            .iter()
            .flat_map(|scenario| scenario.all_specs())
            .collect();
        let tags: BTreeSet<&str> = scenarios
            .iter()
            .flat_map(|scenario| scenario.tags())
            .map(String::as_str)
            .collect();
        for (kind, wanted, known) in [("spec", &self.spec, specs), ("tag", &self.tag, tags)] {
            for name in wanted.iter().filter(|name| !known.contains(name.as_str())) {
                say(&format!(
                    "warning: no scenario has the {kind} '{name}'; {}",
                    suggest(name, known.iter().copied())
                ));
            }
        }
        let has_failed = |scenario: &Scenario| {
            let latest = context.workspace.latest(&scenario.id);
            latest.is_some_and(|run| run.status() != Status::Succeeded)
        };
        let any_of = |wanted: &[String], has: &dyn Fn(&String) -> bool| {
            wanted.is_empty() || wanted.iter().any(has)
        };
        let chosen = scenarios.iter().filter(|scenario| {
            any_of(&self.spec, &|spec| {
                scenario.all_specs().contains(&spec.as_str())
            }) && any_of(&self.tag, &|tag| scenario.tags().contains(tag))
                && (!self.failed || has_failed(scenario))
        });
        scenarios = chosen.cloned().collect();
        let is_barred = |scenario: &mut Arc<Scenario>| {
            scenario.capabilities().moves_equipment && !has_gateway && self.ids.is_empty()
        };
        let left_out = scenarios.extract_if(.., is_barred).count();
        if left_out > 0 {
            say(&format!(
                "{} left out, since no gateway is set. Give --gateway URL",
                count(left_out, "PLC scenario")
            ));
        }
        if scenarios.is_empty() {
            return Err(usage("no scenario is selected, so there is nothing to run"));
        }
        if let Some((part, of)) = self.shard {
            let hash = |scenario: &Scenario| {
                u64::from_str_radix(&digest([&scenario.id])[..15], 16).unwrap_or_default()
            };
            scenarios.retain(|scenario| hash(scenario) % of + 1 == part);
        }
        Ok(scenarios)
    }
}
