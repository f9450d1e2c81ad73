//! `stepdeck scaffold`: writes the start of an xUnit test for a Dale scenario.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::exit::{CliResult, Exit, usage};
use super::output::{STANDARD_OUTPUT, deliver, say_errors_in};
use crate::author::{check_namespace, class_stem, scaffold};
use crate::scenario::Dialect;

/// Write an xUnit test that applies a scenario
#[derive(clap::Args)]
#[command(after_help = "Example:
  stepdeck scaffold warm-up --namespace Plant.Tests -o tests/WarmUpTest.cs")]
pub struct Args {
    id: String,
    #[arg(long, default_value = "ScenarioTests", value_parser = check_namespace)]
    namespace: String,
    /// The file to write, or - for standard output [default: <Id>ScenarioTest.cs]
    #[arg(
        short,
        long,
        visible_alias = "out",
        visible_short_alias = 'O',
        value_name = "FILE"
    )]
    output: Option<PathBuf>,
    /// Overwrite the file if it exists
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> CliResult<Exit> {
        let scenario = context.project().load(&self.id).map_err(usage)?;
        if scenario.dialect != Dialect::DALE {
            return Err(usage(format!(
                "'{}' is a {} scenario, which a DevHost cannot apply",
                self.id, scenario.dialect.display_name
            )));
        }
        if scenario.is_broken() {
            say_errors_in(&scenario);
            return Err(Exit::Failed.because(format!("mend {} first", scenario.source.name)));
        }

        let default_name = format!("{}ScenarioTest.cs", class_stem(&scenario.id));
        let path = self.output.unwrap_or(default_name.into());
        let would_overwrite = path != Path::new(STANDARD_OUTPUT) && path.exists();
        if would_overwrite && !self.force {
            return Err(usage(format!(
                "{} exists. Overwrite it with --force, or name another with -o",
                path.display()
            )));
        }

        deliver(Some(&path), scaffold(&scenario, &self.namespace))?;
        Ok(Exit::Passed)
    }
}
