use std::path::PathBuf;

use super::context::{Context, read_configurations};
use super::output::{Exit, Outcome, deliver, say};
use crate::author::schema;

/// Print a JSON Schema, so that an editor completes and checks the files
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  stepdeck schema --config config.json -o scenarios/.dale/scenario.schema.json"
)]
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
    /// A configuration whose name paths to list. Repeatable, or a folder [default: the running host's, if any]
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
    pub fn run(self, context: &Context) -> Outcome {
        let schema = match (self.topology, self.plc) {
            (true, _) => schema::topology(),
            (_, true) => schema::plc(),
            _ => {
                let mut configurations = read_configurations(&self.config)?;
                if configurations.is_empty() {
                    let general = |_: &_| {
                        say(
                            "no DevHost answered and no --config is given, so the schema lists no name paths",
                        )
                    };
                    configurations.extend(context.live_configuration().inspect_err(general).ok());
                }
                schema::scenario(
                    &configurations
                        .iter()
                        .map(|configuration| &*configuration.graph)
                        .collect::<Vec<_>>(),
                )
            }
        };
        deliver(self.output.as_deref(), crate::text::json(&schema) + "\n").map(|()| Exit::Passed)
    }
}
