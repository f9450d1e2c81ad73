use std::time::Duration;

use serde_json::json;

use super::context::{Context, block_on};
use super::output::{Exit, Outcome, print, say};
use crate::demo::{Demo, Options};
use crate::session::interruption;

/// Serve the demo DevHost and the demo gateway, until interrupted
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stepdeck demo-host --port 0")]
pub struct Args {
    /// Start on the real clock instead of the stepped one
    #[arg(long)]
    real_clock: bool,
    /// How long a recycle keeps the host down
    #[arg(long, value_name = "MS", default_value_t = 0)]
    recycle_ms: u32,
    /// How long a block's second lasts on the real clock
    #[arg(long, value_name = "MS", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    tick_ms: u32,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        let options = Options {
            stepped: !self.real_clock,
            recycle: Duration::from_millis(self.recycle_ms.into()),
            tick: Duration::from_millis(self.tick_ms.into()),
            ..Options::new(
                context.project().scenarios.clone(),
                context.project().topologies(),
            )
        };
        let port = context
            .settings
            .port
            .unwrap_or(super::context::DEFAULT_PORT);
        let taken = |error| {
            Exit::Unknown.because(format!(
                "port {port} cannot be used: {error}. --port 0 picks a free one"
            ))
        };
        let demo = Demo::start(port, options).map_err(taken)?;
        block_on(async {
            let interrupted = interruption();
            say(&format!(
                "the demo DevHost is at {}, and its gateway at {}",
                demo.url(),
                demo.gateway_url()
            ));
            print(format!("{}\n", json!({"ready": true, "port": demo.port})))?;
            interrupted.await;
            Ok(Exit::Interrupted)
        })?
    }
}
