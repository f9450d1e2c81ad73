//! The command line: one file a verb.

mod context;
mod demo_host;
mod diff;
mod fmt;
mod gate;
mod gateway_project;
mod judge;
mod list;
mod open;
mod output;
mod play;
mod report;
mod run;
mod scaffold;
mod schema;
mod selection;
mod validate;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use context::{Context, Shared};
use output::{Exit, Outcome, Output};

const EXAMPLES: &str = "Examples:
  stepdeck --demo                    Try the player on the built-in hosts
  stepdeck --port 5001               Open the player on a DevHost
  stepdeck run --all --junit out.xml

Exit codes: 0 passed, 1 failed or invalid, 2 wrong usage, 3 could not find out, 4 verdicts missing, 130 interrupted";

/// A terminal player and debugger for Dale DevHost and Ignition PLC test scenarios.
#[derive(Parser)]
#[command(name = "stepdeck", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    look: play::Look,
    /// As `dale` takes it, before the verb.
    #[arg(short, long, hide = true)]
    output: Option<output::Shape>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Verb(Verb),
    /// Takes any verb, so that a `dale scenario` script needs one word changed
    #[command(subcommand, after_help = "Example:\n  stepdeck scenario run warm-up")]
    Scenario(Verb),
}

#[derive(Subcommand)]
enum Verb {
    Play(play::Args),
    Run(run::Args),
    List(list::Args),
    Validate(validate::Args),
    Judge(judge::Args),
    Report(report::Args),
    Diff(diff::Args),
    Schema(schema::Args),
    Scaffold(scaffold::Args),
    Open(open::Args),
    Fmt(fmt::Args),
    GatewayProject(gateway_project::Args),
    DemoHost(demo_host::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  stepdeck completions bash > ~/.local/share/bash-completion/completions/stepdeck"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs stepdeck with a command line, the first item of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() {
                Exit::Usage
            } else {
                Exit::Passed
            } as u8);
        }
    };
    let verb = cli.command.map_or_else(
        || Verb::Play(play::Args::default()),
        |(Command::Verb(v) | Command::Scenario(v))| v,
    );
    let output = Output::new(
        verb.shape()
            .map(|shape| shape.or(cli.output))
            .unwrap_or_default(),
    );
    let outcome = Context::new(cli.shared, output).and_then(|context| verb.run(&context, cli.look));
    ExitCode::from(outcome.unwrap_or_else(|failure| output.fail(failure)) as u8)
}

impl Verb {
    /// What `-o` asks for, in the verbs where it names a shape and not a file.
    fn shape(&self) -> Option<Option<output::Shape>> {
        let flag = match self {
            Self::Run(args) => &args.output,
            Self::List(args) => &args.output,
            Self::Validate(args) => &args.output,
            Self::Judge(args) => &args.output,
            Self::Diff(args) => &args.output,
            Self::Open(args) => &args.output,
            Self::Fmt(args) => &args.output,
            _ => return None,
        };
        Some(flag.output)
    }

    fn run(self, context: &Context, look: play::Look) -> Outcome {
        match self {
            Self::Play(args) => args.run(context, look),
            Self::Run(args) => args.run(context),
            Self::List(args) => args.run(context),
            Self::Validate(args) => args.run(context),
            Self::Judge(args) => args.run(context),
            Self::Report(args) => args.run(context),
            Self::Diff(args) => args.run(context),
            Self::Schema(args) => args.run(context),
            Self::Scaffold(args) => args.run(context),
            Self::Open(args) => args.run(context),
            Self::Fmt(args) => args.run(context),
            Self::GatewayProject(args) => args.run(),
            Self::DemoHost(args) => args.run(context),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "stepdeck", &mut script);
                output::print(script).map(|()| Exit::Passed)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_verb_has_an_example_that_parses() {
        Cli::command().debug_assert();
        for verb in Cli::command().get_subcommands() {
            let help = verb
                .get_after_help()
                .map(ToString::to_string)
                .unwrap_or_default();
            let examples: Vec<&str> = help
                .lines()
                .filter(|line| line.starts_with("  stepdeck "))
                .collect();
            assert!(!examples.is_empty(), "{} has no example", verb.get_name());
            for example in examples {
                let words = shell_words::split(example.split(" > ").next().unwrap()).unwrap();
                assert!(Cli::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
