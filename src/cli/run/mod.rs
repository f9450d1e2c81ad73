mod collector;
mod dry;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use super::context::{Context, block_on, seconds};
use super::gate::Gate;
use super::output::{Exit, Outcome, ShapeFlag, usage};
use super::selection::Selection;
use crate::scenario::Dialect;
use crate::session::{Stop, Suite};
use crate::target::devhost::StartOptions;
use collector::Collector;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Engine {
    /// stepdeck runs the steps
    Player,
    /// The DevHost's own runner does
    Host,
}

/// Run scenarios without a screen
#[derive(clap::Args)]
#[command(after_help = "Examples:
  stepdeck run warm-up --port 5001
  stepdeck run --all --shard 1/4 --junit results/junit.xml
  stepdeck run PMP-101-START-001 --gateway https://gateway:8043/system/webdev/stepdeck --dry-run")]
pub struct Args {
    /// Take over a DevHost that is busy, by a reset
    #[arg(long)]
    restart: bool,
    /// Never recycle the host. Another topology then blocks the run
    #[arg(long, conflicts_with_all = ["fresh", "restart"])]
    in_place: bool,
    /// Recycle on a real clock too
    #[arg(long)]
    fresh: bool,
    /// How long each run may take [default: 600]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Who runs the steps of a Dale scenario
    #[arg(long, default_value = "player")]
    engine: Engine,
    #[command(flatten)]
    gate: Gate,
    /// Start no further scenario after one that did not pass
    #[arg(long)]
    fail_fast: bool,
    /// Run each scenario N times, and say where the runs first differ
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    repeat: u16,
    /// Also write a JUnit report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List the writes, and make none
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    pub output: ShapeFlag,
    #[command(flatten)]
    selection: Selection,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let hosts = context.hosts()?;
        let has_gateway = hosts.first(Dialect::PLC).is_configured();
        let chosen = self.selection.scenarios(context, has_gateway)?;
        if self.dry_run {
            return dry::run(context, &hosts, &chosen);
        } else if self.engine == Engine::Host
            && chosen
                .iter()
                .all(|scenario| !scenario.capabilities().has_own_runner)
            && !chosen.is_empty()
        {
            return Err(usage(
                "a gateway has no runner of its own. Leave out --engine host",
            ));
        }
        let suite = Suite {
            scenarios: chosen
                .into_iter()
                .flat_map(|scenario| std::iter::repeat_n(scenario, self.repeat.into()))
                .collect(),
            options: StartOptions {
                restart: self.restart,
                in_place: self.in_place,
                fresh: self.fresh,
            },
            by_host: self.engine == Engine::Host,
            timeout: Some(
                seconds("timeout", self.timeout.or(context.settings.timeout))?
                    .unwrap_or(DEFAULT_TIMEOUT),
            ),
            fail_fast: self.fail_fast,
            stop: Stop::default(),
        };
        let collector = RefCell::new(Collector::new(&self, &suite.scenarios, context.output));
        block_on(async {
            let (stop, interruption) = (suite.stop.clone(), crate::session::interruption());
            tokio::spawn(async move {
                interruption.await;
                stop.stop("the run was interrupted");
            });
            suite
                .run(&context.workspace, &hosts, &|progress| {
                    collector.borrow_mut().take(progress)
                })
                .await;
        })?;

        let mut collector = collector.into_inner();
        if self.selection.is_whole_project() {
            collector.look_for_strays(&context.workspace);
        }
        let exit = collector.finish();
        Ok(if suite.stop.is_stopped() {
            Exit::Interrupted
        } else {
            exit
        })
    }
}
