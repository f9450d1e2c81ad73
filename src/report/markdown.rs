//! Markdown, for a pull request.

use super::{Report, ReportSet, coverage};
use crate::review::ItemState;
use crate::text::one_line;

pub fn render(book: &ReportSet) -> String {
    let mut blocks = if book.is_project {
        overview(book)
    } else {
        Vec::new()
    };
    blocks.extend(
        book.reports
            .iter()
            .flat_map(|report| one_run(report, if book.is_project { "##" } else { "#" })),
    );
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn overview(book: &ReportSet) -> Vec<String> {
    let ran = book.reports.iter().map(|report| {
        (
            &report.run.scenario,
            report.headline().word().to_owned() + &report.qualifier(),
        )
    });
    let scenarios = ran.chain(
        book.unrun
            .iter()
            .map(|scenario| (scenario, "not run".to_owned())),
    );
    let rows = scenarios.map(|(scenario, state)| {
        [
            scenario.id.clone(),
            scenario.title.clone().unwrap_or_default(),
            state,
        ]
    });
    let mut blocks = vec![
        format!("# Project: {}", book.headline().word()),
        format!("{}.", book.tally().words()),
        table(["Scenario", "Title", "State"], rows),
    ];
    for stray in &book.strays {
        let scenario = escape(stray.scenario());
        blocks.push(format!("> **{scenario}:** {}", escape(&stray.words())));
    }

    let specs = coverage::of(book);
    if !specs.is_empty() {
        let covers = specs
            .iter()
            .flat_map(|spec| spec.covers.iter().map(move |cover| (spec, cover)));
        let rows = covers.map(|(spec, c)| {
            [&*spec.id, spec.state, &c.scenario, &c.part, &c.state].map(str::to_owned)
        });
        blocks.extend([
            "## Specs".to_owned(),
            table(["Spec", "State", "Scenario", "Covered by", "Result"], rows),
        ]);
    }
    blocks
}

fn one_run(report: &Report, level: &str) -> Vec<String> {
    let (scenario, rows) = (&report.run.scenario, report.rows());
    let mut blocks = vec![format!(
        "{level} {}: {}",
        escape(&scenario.id),
        report.headline().word()
    )];
    blocks.extend(
        scenario
            .title
            .iter()
            .map(|title| format!("**{}**", escape(title))),
    );
    blocks.extend(
        scenario
            .description
            .iter()
            .flat_map(|description| description.lines())
            .map(escape),
    );
    blocks.extend(
        report
            .errors()
            .iter()
            .map(|error| format!("> **Error:** {}", escape(error))),
    );
    blocks.extend(
        report
            .cautions()
            .iter()
            .map(|caution| format!("> **{}:** {}", caution.label(), escape(&caution.words))),
    );
    blocks.push(bullets(
        report
            .facts()
            .iter()
            .map(|(name, value)| format!("{name}: {value}")),
    ));
    if !rows.is_empty() {
        let cells = rows.iter().map(|row| {
            let status = format!("{} {}", row.status.symbol(), row.status.word());
            let label = [&row.step.label, &row.step.spec]
                .into_iter()
                .flatten()
                .cloned()
                .collect::<Vec<_>>()
                .join(" · ");
            [
                row.step.name(),
                status,
                label,
                row.step.summary(false),
                row.detail.clone(),
                row.times(),
            ]
        });
        blocks.extend([
            format!("{level}# Steps"),
            table(["Step", "Result", "Label", "Does", "Actual", "Time"], cells),
        ]);
    }
    for (row, explanation) in rows
        .iter()
        .filter_map(|row| Some((row, row.explanation.as_ref()?)))
    {
        blocks.push(format!("{level}# What happened in {}", row.step.name()));
        blocks.push(bullets(
            explanation.lines.iter().chain([&explanation.place]),
        ));
    }
    if let Some(writes) = report.leftover_writes().filter(|writes| !writes.is_empty()) {
        blocks.extend([
            format!("{level}# Tags written before the run stopped"),
            bullets(writes),
        ]);
    }
    if !report.assessment.items.is_empty() {
        blocks.extend([format!("{level}# Judge items"), judge_items(report)]);
    }
    blocks
}

fn judge_items(report: &Report) -> String {
    let mut lines = Vec::new();
    for review in &report.assessment.items {
        let mark = if review.state() == ItemState::Accepted {
            'x'
        } else {
            ' '
        };
        let spec = review
            .item
            .spec
            .as_ref()
            .map(|spec| format!(" ({})", escape(spec)))
            .unwrap_or_default();
        lines.push(format!(
            "- [{mark}] {}{spec}: **{}**",
            escape(&review.title()),
            review.state().word()
        ));
        for weighed in &review.counted {
            lines.push(format!("  - {}", escape(&weighed.sentence())));
            lines.extend(
                weighed
                    .changes
                    .iter()
                    .map(|change| format!("    - {}", escape(change))),
            );
        }
    }
    lines.join("\n")
}

fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    items
        .into_iter()
        .map(|item| format!("- {}", escape(item.as_ref())))
        .collect::<Vec<_>>()
        .join("\n")
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let top = format!("| {} |\n|{}", head.join(" | "), "---|".repeat(N));
    rows.fold(top, |table, row| {
        table + "\n| " + &row.map(|cell| escape(&cell)).join(" | ") + " |"
    })
}

/// One line that renders as exactly this text. Only what could act as markup is escaped, so the source stays readable.
fn escape(text: &str) -> String {
    let text = one_line(text);
    let text = text.trim();
    let number = text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => true,
            '_' => {
                !(before.ends_with(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '>' | '-' | '+' | '=' => at == 0,
            '&' => !after.starts_with(' '),
            ':' => after.starts_with("//"),
            '.' | ')' => {
                before.ends_with("www") || (at == number && !after.starts_with(|c: char| c != ' '))
            }
            _ => false,
        };
        match c {
            '<' if !after.starts_with(' ') => escaped.push_str("&lt;"),
            _ if is_markup => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_is_escaped_and_plain_text_is_left_alone() {
        assert_eq!(
            escape("Power_max < 21.5 & rising (fast)"),
            "Power_max < 21.5 & rising (fast)"
        );
        assert_eq!(
            escape("- [x] a|b\n# <b>&amp;"),
            r"\- \[x\] a\|b \# &lt;b>\&amp;"
        );
        assert_eq!(escape("1. _see_ http://x"), r"1\. \_see\_ http\://x");
    }
}
