//! The examples in the docs are true.

use std::path::{Path, PathBuf};

use crate::support::{Project, REPOSITORY};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = Path::new(REPOSITORY)
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().unwrap() == "md")
        .chain([Path::new(REPOSITORY).join("README.md")]);
    pages
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// The fenced blocks of one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .collect()
}

/// In a `console` block each command is run, and each line after it is in its output. `…` stands for anything.
#[test]
fn each_transcript_is_what_stepdeck_prints() {
    let mut commands = 0;
    for (_, page) in pages() {
        let project = Project::of_samples();
        for exchange in blocks(&page, "console")
            .iter()
            .flat_map(|block| block.split("$ stepdeck ").skip(1))
        {
            let mut lines = exchange.lines();
            let done = project.run(lines.next().unwrap());
            let printed = done.out + &done.err;
            let is_like = |shown: &str, line: &str| {
                shown
                    .split('…')
                    .try_fold(line, |rest, part| Some(rest.split_once(part)?.1))
                    .is_some()
            };
            lines.for_each(|shown| {
                assert!(
                    printed.lines().any(|line| is_like(shown, line)),
                    "no {shown:?} in:\n{printed}"
                )
            });
            commands += 1;
        }
    }
    assert!(commands >= 8);
}

#[test]
fn each_command_line_is_one_that_stepdeck_takes() {
    let (project, mut checked) = (Project::empty(), 0);
    for (_, page) in pages() {
        let lines = ["sh", "yaml"]
            .iter()
            .flat_map(|language| blocks(&page, language))
            .flat_map(str::lines);
        for line in lines.filter_map(|line| {
            line.trim_start_matches([' ', '-'])
                .trim_start_matches("run: ")
                .strip_prefix("stepdeck ")
        }) {
            let line = line
                .split(" #")
                .next()
                .unwrap()
                .replace("${{ matrix.shard }}", "1");
            project
                .run(&format!(
                    "{} --help",
                    line.replace("$CI_NODE_INDEX/$CI_NODE_TOTAL", "1/4")
                ))
                .exits(0);
            checked += 1;
        }
    }
    assert!(checked >= 10);
}

#[test]
fn each_example_file_is_valid_and_passes() {
    let project = Project::of_samples();
    let mut ids = Vec::new();
    for (_, page) in pages() {
        for text in blocks(&page, "json") {
            let file: serde_json::Value = serde_json::from_str(text).unwrap();
            match (file["id"].as_str(), file["identity"]["id"].as_str()) {
                (Some(id), _) if file.get("topology").is_none() => {
                    project.write(format!("topologies/{id}.topology.json"), text)
                }
                (Some(id), _) => project.write(format!("scenarios/{id}.scenario.json"), text),
                (_, id) => project.write(format!("scenarios/{}.json", id.unwrap()), text),
            }
            ids.extend(
                [
                    file["identity"]["id"].as_str(),
                    file["topology"].as_str().and(file["id"].as_str()),
                ]
                .into_iter()
                .flatten()
                .map(str::to_owned),
            );
        }
        for text in blocks(&page, "toml") {
            let elsewhere = Project::of_samples();
            elsewhere.write(
                if text.contains("[styles]") {
                    "own.toml"
                } else {
                    "stepdeck.toml"
                },
                text,
            );
            elsewhere
                .run(if text.contains("[styles]") {
                    "play --demo --theme own.toml"
                } else {
                    "play --demo"
                })
                .says("needs a terminal");
        }
    }
    assert_eq!(ids.len(), 2);
    project.run("validate --demo --strict").exits(0);
    project
        .run(&format!("run --demo {}", ids.join(" ")))
        .exits(0);
}

#[test]
fn every_verb_and_flag_is_in_the_reference() {
    let (project, page) = (Project::empty(), include_str!("../../docs/commands.md"));
    let help = project.run("--help").out;
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for verb in listed
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|verb| !["", "help"].contains(verb))
    {
        assert!(
            page.contains(&format!("`{verb}")) || page.contains(&format!("`stepdeck {verb}")),
            "{verb}"
        );
        let help = project.run(&format!("{verb} --help")).out;
        let flags = help
            .split(|c: char| !c.is_alphanumeric() && c != '-')
            .filter(|word| word.starts_with("--") && *word != "--help");
        flags.for_each(|flag| assert!(page.contains(flag), "{verb} {flag}"));
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        for target in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
        {
            assert!(
                path.with_file_name(target).exists(),
                "{target} in {}",
                path.display()
            );
        }
    }
}
