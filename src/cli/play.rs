use std::io::IsTerminal;
use std::sync::Arc;

use super::context::Context;
use super::output::{Exit, Outcome, say, usage};
use crate::tui::{self, Launch, Opening, Theme};

#[derive(Default, clap::Args)]
pub struct Look {
    /// default, dark, light, high-contrast, mono, or a theme file
    #[arg(long, value_name = "NAME or FILE")]
    theme: Option<String>,
    /// Draw with ASCII characters only
    #[arg(long)]
    ascii: bool,
    /// The name on your verdicts [default: git's user, else the login]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

/// Open the player. This is what `stepdeck` alone does
#[derive(Default, clap::Args)]
#[command(
    after_help = "Examples:\n  stepdeck play warm-up --port 5001\n  stepdeck play --run from-ci.jsonl"
)]
pub struct Args {
    /// The scenario to open. Nothing runs until you ask
    id: Option<String>,
    /// Open a recorded run, by its id or file, with no host
    #[arg(long, conflicts_with = "id")]
    run: Option<String>,
    #[command(flatten)]
    look: Look,
}

impl Args {
    pub fn run(self, context: &Context, before_verb: Look) -> Outcome {
        let (settings, workspace) = (&context.settings, Arc::clone(&context.workspace));
        let opening = match (self.id, self.run) {
            (_, Some(run)) => Opening::Run(Box::new(workspace.find_run(&run).map_err(usage)?)),
            (Some(id), _) => Opening::Scenario(context.project().load(&id).map_err(usage)?.id),
            (None, None) => Opening::Library,
        };
        // A theme that is asked for by a flag outranks NO_COLOR, and one from the settings does not.
        let plain = std::env::var_os("NO_COLOR")
            .filter(|value| !value.is_empty())
            .map(|_| "mono".to_owned());
        let theme = self
            .look
            .theme
            .or(before_verb.theme)
            .or(plain)
            .or(settings.theme.clone());
        let launch = Launch {
            theme: Theme::load(theme.as_deref().unwrap_or("default")).map_err(usage)?,
            ascii: self.look.ascii || before_verb.ascii || settings.ascii == Some(true),
            by: self.look.by.or(before_verb.by),
            hosts: context.hosts()?,
            workspace,
            opening,
        };
        if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
            return Err(usage(
                "the player needs a terminal. Without one, use `stepdeck run ID` or `stepdeck run --all`",
            ));
        }
        let farewell = tui::play(launch)
            .map_err(|error| Exit::Unknown.because(format!("the terminal failed: {error}")))?;
        farewell.words.iter().for_each(|words| say(words));
        Ok(if farewell.interrupted {
            Exit::Interrupted
        } else {
            Exit::Passed
        })
    }
}
