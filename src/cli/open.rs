use serde_json::json;

use super::context::Context;
use super::output::{Exit, Outcome, ShapeFlag, say, usage};
use crate::scenario::Dialect;

/// Open a scenario in the DevHost's web player
#[derive(clap::Args)]
#[command(after_help = "Example:\n  stepdeck open warm-up --port 5001")]
pub struct Args {
    id: String,
    #[command(flatten)]
    pub output: ShapeFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> Outcome {
        // Outside a project the host may still have the scenario.
        if context.project().scenarios.is_dir()
            && context.project().load(&self.id).map_err(usage)?.dialect != Dialect::DALE
        {
            return Err(usage(format!(
                "'{}' is a PLC scenario, which the web player does not know",
                self.id
            )));
        } else if context.flags.demo {
            return Err(usage(
                "the demo host has no web player. Try `stepdeck --demo`",
            ));
        }
        let mut link = context.hosts()?.first(Dialect::DALE).url().clone();
        if context.settings.url.is_none() {
            let _ = link.set_host(Some("localhost"));
        }
        let mut route = link.clone();
        let _ = route
            .path_segments_mut()
            .map(|mut path| _ = path.clear().extend(["scenario", &self.id]));
        link.set_fragment(Some(route.path()));
        let tunnel = tunnel(link.port_or_known_default().unwrap_or_default());
        let hint = tunnel.iter().map(|tunnel| {
            format!("On your own machine, run this and open the link there:\n  {tunnel}")
        });
        let lines = || std::iter::once(link.to_string()).chain(hint).collect();
        context
            .output
            .either(|| json!({"url": link.as_str(), "tunnel": tunnel}), lines)?;
        if tunnel.is_none() && open::that_detached(link.as_str()).is_err() {
            say("no browser could be started, so open the link by hand");
        }
        Ok(Exit::Passed)
    }
}

/// The command that brings this machine's port to the other end of the SSH connection, if there is one.
fn tunnel(port: u16) -> Option<String> {
    let connection = ["SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"]
        .map(|name| std::env::var(name).unwrap_or_default());
    connection.iter().find(|value| !value.is_empty())?;
    // The client's address and port, then ours.
    let mut ours = connection[0].split_whitespace().skip(2);
    let machine = ours
        .next()
        .map(str::to_owned)
        .or_else(|| whoami::hostname().ok())
        .unwrap_or_default();
    let ssh_port = ours
        .next()
        .filter(|port| *port != "22")
        .map(|port| format!(" -p {}", shell_words::quote(port)));
    let login = format!("{}@{machine}", whoami::username().unwrap_or_default());
    Some(format!(
        "ssh -L {port}:localhost:{port}{} {}",
        ssh_port.unwrap_or_default(),
        shell_words::quote(&login)
    ))
}
