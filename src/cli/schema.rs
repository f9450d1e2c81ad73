//! `stepdeck schema`: prints the JSON Schema of one kind of file.

use std::path::PathBuf;

use serde_json::Value;

use super::context::{Context, read_configurations};
use super::exit::{CliResult, Exit};
use super::output::{deliver, say};
use crate::author::schema;
use crate::model::Graph;
use crate::text;

/// Print a JSON Schema, so that an editor completes and checks the files
#[derive(clap::Args)]
#[command(after_help = "Example:
  stepdeck schema --config config.json -o scenarios/.dale/scenario.schema.json")]
pub struct Args {
    /// The file to write [default: standard output]
    #[arg(
        short,
        long,
        visible_alias = "out",
        visible_short_alias = 'O',
        value_name = "FILE"
    )]
    output: Option<PathBuf>,
    /// A configuration whose name paths to list. Repeatable, or a folder [default: the running
    /// host's, if any]
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// The schema of topology files
    #[arg(long, conflicts_with = "plc")]
    topology: bool,
    /// The schema of PLC scenarios
    #[arg(long)]
    plc: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> CliResult<Exit> {
        let schema = if self.topology {
            schema::topology()
        } else if self.plc {
            schema::plc()
        } else {
            self.dale_schema(context)?
        };

        deliver(self.output.as_deref(), text::json(&schema) + "\n")?;
        Ok(Exit::Passed)
    }

    /// The schema of Dale scenarios, with the name paths of whatever configurations can be had.
    fn dale_schema(&self, context: &Context) -> CliResult<Value> {
        let mut configurations = read_configurations(&self.config)?;
        if configurations.is_empty() {
            match context.live_configuration() {
                Ok(configuration) => configurations.push(configuration),
                Err(failure) => {
                    tracing::debug!(%failure, "no configuration could be had from the host");
                    say("no DevHost answered and no --config is given, \
                         so the schema lists no name paths");
                }
            }
        }

        let graphs: Vec<&Graph> = configurations
            .iter()
            .map(|configuration| &*configuration.graph)
            .collect();
        Ok(schema::scenario(&graphs))
    }
}
