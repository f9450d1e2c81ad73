//! Every change of every member, one a row.

use std::io;

use serde_json::Value;

use super::ReportSet;
use crate::text::one_line;

pub fn render(book: &ReportSet) -> io::Result<String> {
    // Without a byte-order mark, Excel reads °C in the machine's own code page.
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    writer.write_record([
        "scenario", "run", "seconds", "step", "member", "value", "unit", "quality", "host",
    ])?;
    for run in book.reports.iter().map(|report| &report.run) {
        let (timeline, host) = (
            &run.timeline,
            if run.header.host.demo { "demo" } else { "real" },
        );
        let points = |id| {
            timeline
                .points(id, timeline.last())
                .iter()
                .map(move |point| (id, point))
        };
        let mut changes: Vec<_> = run.graph.members().flat_map(|(id, _)| points(id)).collect();
        changes.sort_unstable_by_key(|(_, point)| (point.frame(), point.order));
        for (id, point) in changes {
            let frame = timeline.frames()[point.frame()];
            let step = match frame.step {
                _ if point.frame() > run.end_frame() => "played on".to_owned(),
                step => step
                    .map(|step| run.scenario.steps[step].name())
                    .unwrap_or_default(),
            };
            for address in run.graph.addresses(id) {
                let schema = run.graph.schema(&address);
                let value = match point.value(&address) {
                    _ if !schema.fields.is_empty() => continue,
                    Value::String(words) => text(&words),
                    Value::Null => String::new(),
                    other => one_line(&other.to_string()).into_owned(),
                };
                writer.write_record([
                    text(&run.scenario.id),
                    text(run.id()),
                    frame.at.seconds().to_string(),
                    step.clone(),
                    text(&run.graph.path(&address)),
                    value,
                    text(schema.unit.as_deref().unwrap_or_default()),
                    text(timeline.quality(id, point.frame()).unwrap_or_default()),
                    host.to_owned(),
                ])?;
            }
        }
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?)
        .map_err(io::Error::other)
}

/// A leading apostrophe keeps a spreadsheet from taking text for a formula, a number, a date or a boolean.
fn text(words: &str) -> String {
    let words = one_line(words);
    let bare = words.trim();
    let looks_numeric = bare.contains(|c: char| c.is_ascii_digit())
        && bare.chars().all(|c| "0123456789.,:/-+eE% ".contains(c));
    let is_boolean = ["true", "false"]
        .iter()
        .any(|word| bare.eq_ignore_ascii_case(word));
    if bare.starts_with(['=', '+', '-', '@']) || looks_numeric || is_boolean {
        format!("'{words}")
    } else {
        words.into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_stays_text() {
        let cells = ["=1+1", "\t@x", "007", "2026-01-01", "TRUE", "Heating", "°C"].map(super::text);
        assert_eq!(
            cells,
            [
                "'=1+1",
                "' @x",
                "'007",
                "'2026-01-01",
                "'TRUE",
                "Heating",
                "°C"
            ]
        );
    }
}
