//! An xUnit test that applies a scenario.

use crate::scenario::Scenario;
use crate::text::fit;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue decimal default \
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int \
    interface internal is lock long namespace new null object operator out override params private protected public \
    readonly ref return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

/// The id in PascalCase, fit to begin a C# name.
pub fn class_stem(id: &str) -> String {
    let words = id
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let stem: String = words
        .map(|word| word[..1].to_uppercase() + &word[1..])
        .collect();
    if stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        stem
    } else {
        format!("_{stem}")
    }
}

pub fn check_namespace(namespace: &str) -> Result<String, String> {
    let is_name = |part: &str| {
        part.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && part
                .chars()
                .all(|c| c.is_alphabetic() || c.is_ascii_digit() || c == '_')
            && !KEYWORDS.split_whitespace().any(|keyword| keyword == part)
    };
    match namespace.split('.').all(is_name) {
        true => Ok(namespace.to_owned()),
        false => Err("that is not a C# namespace; write it like My.Project.Tests".to_owned()),
    }
}

pub fn scaffold(scenario: &Scenario, namespace: &str) -> String {
    // `fit` also takes out every character that C# counts as the end of a line.
    let comment = |indent: usize, text: String| {
        format!("{}// {}\n", " ".repeat(indent), fit(&text, 1000).trim_end())
    };
    let spec = |spec: &Option<String>| {
        spec.as_ref()
            .map(|spec| format!(" [{spec}]"))
            .unwrap_or_default()
    };
    let about = scenario
        .title
        .iter()
        .chain(&scenario.description)
        .flat_map(|text| text.lines())
        .map(str::to_owned);
    let specs =
        (!scenario.specs.is_empty()).then(|| format!("Specs: {}", scenario.specs.join(", ")));
    let about: String = about.chain(specs).map(|line| comment(4, line)).collect();
    let steps = scenario.steps.iter().map(|step| {
        let label = step
            .label
            .as_ref()
            .map(|label| format!(" ({label})"))
            .unwrap_or_default();
        let parts = [step.kind.to_owned(), step.target(), step.argument()];
        let does: Vec<String> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        format!(
            "{}: {}{label}{}",
            step.name(),
            does.join(" "),
            spec(&step.spec)
        )
    });
    let watch = scenario
        .watch
        .iter()
        .map(|name| format!("watch: {}", name.text));
    let steps: String = steps.chain(watch).map(|line| comment(12, line)).collect();
    let todos: String = scenario
        .judge
        .iter()
        .map(|item| comment(12, format!("TODO{}: {}", spec(&item.spec), item.text)))
        .collect();
    let (stem, id) = (class_stem(&scenario.id), &scenario.id);
    let topology = comment(
        8,
        format!(
            "Build a host on the topology '{}' here.",
            scenario.topology().unwrap_or_default()
        ),
    );
    // The [Fact] takes its name from the id, and must not clash with the factory.
    let fact = if stem == "CreateHostAsync" {
        "CreateHostAsyncScenarioRuns"
    } else {
        &stem
    };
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
{gap}{todos}        }}

{topology}        private static Task<IDevHost> CreateHostAsync()
        {{
            throw new NotImplementedException("Fill in CreateHostAsync.");
        }}
    }}
}}
"#,
        gap = if todos.is_empty() { "" } else { "\n" },
        runner = if stem == "ScenarioRunner" {
            "global::Vion.Dale.DevHost.Scenarios.ScenarioRunner"
        } else {
            "ScenarioRunner"
        },
    )
}
