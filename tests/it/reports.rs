use serde_json::json;

use crate::support::Project;

const HOSTILE: &str =
    "=<script>alert(1)</script> | `x` [a](javascript:x) ]]> &amp; \u{1b}[2J\u{0}\n# b";

fn hostile() -> Project {
    let project = Project::of_samples();
    let steps = json!([
        {"label": HOSTILE, "spec": HOSTILE, "advance": {"seconds": 3}},
        {"label": HOSTILE, "expect": {"property": "Thermostat.Mode", "equals": HOSTILE}},
    ]);
    let judge = json!([{"text": HOSTILE, "spec": HOSTILE}, {"text": "second"}]);
    let watch = ["Thermostat.CurrentTemperature"];
    project.scenario(
        "t",
        json!({"title": HOSTILE, "description": HOSTILE, "steps": steps, "judge": judge, "watch": watch}),
    );
    let text = project.run("run t --demo").exits(1).out;
    assert!(!text.contains(['\u{1b}', '\u{0}']));
    let said = shell_words::quote(&HOSTILE.replace('\u{0}', "")).into_owned();
    project
        .run(&format!("judge t 1 pass --by {said} --note {said} --at 2"))
        .exits(0);
    project
}

#[test]
fn markdown_has_all_that_a_pull_request_needs() {
    let project = Project::of_samples();
    let hash = project.run("run warm-up --demo -o json").json()["fileHash"]
        .as_str()
        .unwrap()
        .to_owned();
    project
        .run("judge warm-up 1 pass --by model --note even")
        .exits(0);
    let done = project
        .run("report warm-up")
        .exits(0)
        .says("# warm-up: verified")
        .says("A cold room")
        .says("The room starts at 18 °C");
    let done = done
        .says(&hash)
        .says("Topology: default")
        .says("HEAT-1, HEAT-2, HEAT-3")
        .says("was 20.1 °C")
        .says("on a demo host");
    done.says("- [x] The room warms evenly")
        .says("pass by model on 20")
        .says(": even");
    project.run("run warm-up --demo --in-place").exits(0);
    project.run("report").says("did not start clean");
}

#[test]
fn users_text_stays_text_in_every_format() {
    let project = hostile();
    for scope in ["t", "--all"] {
        let report = |format: &str| {
            project
                .run(&format!("report {scope} --format {format}"))
                .exits(0)
                .out
        };
        assert!(
            ["md", "json", "junit", "html", "csv"]
                .into_iter()
                .all(|format| !report(format).contains(['\u{1b}', '\u{0}']))
        );
        let markdown = report("md");
        assert!(
            !markdown.contains("<script")
                && !markdown.contains("[a](")
                && !markdown.contains("\n# b")
        );
        assert!(
            markdown
                .lines()
                .filter(|line| line.starts_with("| step"))
                .all(|row| row.replace("\\|", "").matches('|').count() == 7)
        );
        let page = report("html");
        assert!(
            !page.contains("<script")
                && !page.contains("http-equiv=\"refresh")
                && page.contains("&#60;script&#62;")
        );
        roxmltree::Document::parse(&report("junit")).unwrap();
    }
    assert_eq!(
        project.run("report t --format json").json()["title"],
        HOSTILE
    );
}

#[test]
fn junit_has_a_case_for_each_step_and_item() {
    let xml = hostile().run("report t --format junit").out;
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let verdict = |case: roxmltree::Node| {
        ["failure", "skipped"]
            .into_iter()
            .find(|tag| case.children().any(|child| child.has_tag_name(*tag)))
    };
    assert_eq!(
        cases.map(verdict).collect::<Vec<_>>(),
        [None, Some("failure"), None, Some("skipped")]
    );
}

#[test]
fn html_plots_each_watched_member_with_its_marks() {
    let project = Project::of_samples();
    project.run("run grid-limit --demo").exits(0);
    project
        .run("judge grid-limit 1 pass --by model --at 3")
        .exits(0);
    project.run("report -o results/page.html").exits(0);
    let page = project.read("results/page.html");
    let counts = [
        "<polyline",
        "<line class=\"limit\"",
        "<line class=\"step\"",
        "<path class=\"moment\"",
        "src=",
    ]
    .map(|part| page.matches(part).count());
    assert_eq!(counts, [3, 1, 6, 3, 0]);
}

#[test]
fn csv_has_every_change_of_every_member() {
    let project = Project::of_samples();
    project.run("run grid-limit --demo").exits(0);
    let text = project.run("report --format csv").out;
    let rows: Vec<csv::StringRecord> = csv::Reader::from_reader(text.as_bytes())
        .records()
        .map(Result::unwrap)
        .collect();
    let of = |member: &str| {
        rows.iter()
            .filter(|row| &row[4] == member)
            .map(|row| [2, 3, 5, 6].map(|n| row[n].to_owned()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        of("Cooling.Running"),
        [["0", "", "false", ""], ["10", "step 3", "true", ""]]
    );
    assert_eq!(of("Battery.Limits.DischargeKw"), [["0", "", "40", "kW"]]);
}

#[test]
fn the_project_report_traces_each_spec_to_what_covers_it() {
    let project = Project::of_samples();
    project.run("run warm-up battery-reserve --demo").exits(0);
    let report = project.run("report --all --format json").json();
    let state = |id: &str| {
        report["specs"]
            .as_array()
            .unwrap()
            .iter()
            .find(|spec| spec["id"] == id)
            .unwrap()["state"]
            .clone()
    };
    assert_eq!(
        ["HEAT-2", "HEAT-3", "SITE-4", "SITE-1"].map(state),
        ["verified", "needs review", "verified", "incomplete"]
    );
    project
        .run("report --all --require-verdicts")
        .exits(3)
        .says("| HEAT-2 | verified | warm-up | step 4 | ok (demo) |");
}

#[test]
fn a_report_says_when_the_file_no_longer_says_what_ran() {
    let project = Project::of_samples();
    project.run("run warm-up --demo").exits(0);
    project.edit(
        "scenarios/warm-up.scenario.json",
        "Let it work",
        "Relabelled",
    );
    assert!(!project.run("report --all").out.contains("since"));
    project.edit(
        "scenarios/warm-up.scenario.json",
        "\"above\": 20",
        "\"above\": 25",
    );
    project
        .run("report --all")
        .says("needs review (demo, edited since)")
        .says("have changed since this run");
    project.run("list").says("edited since");
}

#[test]
fn a_demo_run_is_marked_even_if_it_never_reached_its_host() {
    let project = Project::of_samples();
    assert_eq!(
        project
            .run("run warm-up --demo --timeout 0 -o json")
            .exits(3)
            .json()["demo"],
        true
    );
}
