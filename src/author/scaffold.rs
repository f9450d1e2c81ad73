//! An xUnit test that applies a scenario.

use super::error::InvalidNamespace;
use crate::scenario::{Scenario, Step};
use crate::text::{fit, upper_first};

/// The words that C# reserves.
const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

// The indents of the template's class, its methods, and their statements.
const CLASS_INDENT: usize = 4;
const METHOD_INDENT: usize = 8;
const STATEMENT_INDENT: usize = 12;

/// The id in PascalCase, fit to begin a C# name.
pub fn class_stem(id: &str) -> String {
    let words = id.split(|c: char| !c.is_ascii_alphanumeric());
    let stem: String = words.map(upper_first).collect();

    if stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem
    } else {
        format!("_{stem}")
    }
}

pub fn check_namespace(namespace: &str) -> Result<String, InvalidNamespace> {
    if namespace.split('.').all(is_identifier) {
        Ok(namespace.to_owned())
    } else {
        Err(InvalidNamespace)
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_')
        && !KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

/// The whole C# file.
pub fn scaffold(scenario: &Scenario, namespace: &str) -> String {
    let id = &scenario.id;
    let stem = class_stem(id);
    let fact = fact_name(&stem);
    let runner = runner_name(&stem);

    let about = about_comments(scenario);
    let steps = step_comments(scenario);
    let todos = todo_comments(scenario);
    let topology = topology_comment(scenario);

    format!(
        r#"using System;
using System.Threading.Tasks;
using Vion.Dale.DevHost;
using Vion.Dale.DevHost.Scenarios;
using Xunit;

namespace {namespace}
{{
{about}    public class {stem}Scenario
    {{
        [Fact]
        public async Task {fact}()
        {{
            await using var host = await CreateHostAsync();
            await host.StartAsync();

{steps}            await {runner}.ApplyAsync("{id}", host.Control);
{todos}        }}

{topology}        private static Task<IDevHost> CreateHostAsync()
        {{
            throw new NotImplementedException("Fill in CreateHostAsync.");
        }}
    }}
}}
"#
    )
}

/// The test method takes its name from the id, and must not clash with the factory method.
fn fact_name(stem: &str) -> &str {
    if stem == "CreateHostAsync" {
        "CreateHostAsyncScenarioRuns"
    } else {
        stem
    }
}

/// A test method with the name of the runner's class would hide that class.
fn runner_name(stem: &str) -> &'static str {
    if stem == "ScenarioRunner" {
        "global::Vion.Dale.DevHost.Scenarios.ScenarioRunner"
    } else {
        "ScenarioRunner"
    }
}

/// The title, the description and the specs.
fn about_comments(scenario: &Scenario) -> String {
    let mut comments = String::new();
    for text in scenario.title.iter().chain(&scenario.description) {
        for line in text.lines() {
            comments += &comment(CLASS_INDENT, line);
        }
    }

    if !scenario.specs.is_empty() {
        comments += &comment(
            CLASS_INDENT,
            &format!("Specs: {}", scenario.specs.join(", ")),
        );
    }
    comments
}

/// A line for each step, and for each watched member.
fn step_comments(scenario: &Scenario) -> String {
    let mut comments = String::new();
    for step in &scenario.steps {
        comments += &comment(STATEMENT_INDENT, &describe(step));
    }
    for name in &scenario.watch {
        comments += &comment(STATEMENT_INDENT, &format!("watch: {}", name.text));
    }
    comments
}

fn describe(step: &Step) -> String {
    let mut line = format!("{}: {}", step.name(), step.kind);
    for part in [step.target(), step.argument()] {
        if !part.is_empty() {
            line += &format!(" {part}");
        }
    }

    if let Some(label) = &step.label {
        line += &format!(" ({label})");
    }
    line + &spec_suffix(step.spec.as_deref())
}

/// A blank line and a line for each judge item, which the test's author is to make an assertion of.
fn todo_comments(scenario: &Scenario) -> String {
    if scenario.judge.is_empty() {
        return String::new();
    }

    let mut comments = "\n".to_owned();
    for item in &scenario.judge {
        let todo = format!("TODO{}: {}", spec_suffix(item.spec.as_deref()), item.text);
        comments += &comment(STATEMENT_INDENT, &todo);
    }
    comments
}

fn topology_comment(scenario: &Scenario) -> String {
    let topology = scenario.topology().unwrap_or_default();
    comment(
        METHOD_INDENT,
        &format!("Build a host on the topology '{topology}' here."),
    )
}

fn spec_suffix(spec: Option<&str>) -> String {
    match spec {
        Some(spec) => format!(" [{spec}]"),
        None => String::new(),
    }
}

/// One line of comment, with its line end.
fn comment(indent: usize, text: &str) -> String {
    // `fit` also takes out every character that C# counts as the end of a line.
    let text = fit(text, 1000);
    format!("{}// {}\n", " ".repeat(indent), text.trim_end())
}
