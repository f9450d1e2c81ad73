//! CSV, with a row for every change of every member.

use std::io;

use serde_json::Value;

use super::set::ReportSet;
use crate::record::Run;
use crate::text::one_line;

const COLUMNS: [&str; 9] = [
    "scenario", "run", "seconds", "step", "member", "value", "unit", "quality", "host",
];

/// Without this, Excel reads °C in the machine's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn render(set: &ReportSet) -> io::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(COLUMNS)?;
    for report in &set.reports {
        write_run(&mut writer, &report.run)?;
    }

    let bytes = writer.into_inner().map_err(|error| error.into_error())?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Writes the run's changes in the order in which they happened.
fn write_run(writer: &mut csv::Writer<Vec<u8>>, run: &Run) -> io::Result<()> {
    let timeline = &run.timeline;
    let host = if run.header.host.demo { "demo" } else { "real" };

    let mut changes = Vec::new();
    for (member, _) in run.graph.members() {
        let points = timeline.points(member, timeline.last());
        changes.extend(points.iter().map(|point| (member, point)));
    }
    changes.sort_unstable_by_key(|(_, point)| (point.frame(), point.order));

    for (member, point) in changes {
        let frame = point.frame();
        for address in run.graph.addresses(member) {
            // A struct has no row of its own, since each of its fields has one.
            let schema = run.graph.schema(&address);
            if !schema.fields.is_empty() {
                continue;
            }

            writer.write_record([
                text_cell(&run.scenario.id),
                text_cell(run.id()),
                timeline.frames()[frame].at.seconds().to_string(),
                step_cell(run, frame),
                text_cell(&run.graph.path(&address)),
                value_cell(&point.value(&address)),
                text_cell(schema.unit.as_deref().unwrap_or_default()),
                text_cell(timeline.quality(member, frame).unwrap_or_default()),
                host.to_owned(),
            ])?;
        }
    }
    Ok(())
}

/// The step that a frame belongs to.
fn step_cell(run: &Run, frame: usize) -> String {
    if frame > run.end_frame() {
        return "played on".to_owned();
    }
    match run.timeline.frames()[frame].step {
        Some(step) => run.scenario.steps[step].name(),
        None => String::new(),
    }
}

fn value_cell(value: &Value) -> String {
    match value {
        Value::String(text) => text_cell(text),
        Value::Null => String::new(),
        other => one_line(&other.to_string()).into_owned(),
    }
}

/// A leading apostrophe keeps a spreadsheet from taking text for a formula, a number, a date or a
/// boolean.
fn text_cell(text: &str) -> String {
    let text = one_line(text);
    let trimmed = text.trim();

    let is_like_formula = trimmed.starts_with(['=', '+', '-', '@']);
    let is_like_number = trimmed.contains(|c: char| c.is_ascii_digit())
        && trimmed.chars().all(|c| "0123456789.,:/-+eE% ".contains(c));
    let is_like_boolean =
        trimmed.eq_ignore_ascii_case("true") || trimmed.eq_ignore_ascii_case("false");

    if is_like_formula || is_like_number || is_like_boolean {
        format!("'{text}")
    } else {
        text.into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::text_cell;

    #[test]
    fn text_stays_text() {
        assert_eq!(text_cell("=1+1"), "'=1+1");
        assert_eq!(text_cell("\t@x"), "' @x");
        assert_eq!(text_cell("007"), "'007");
        assert_eq!(text_cell("2026-01-01"), "'2026-01-01");
        assert_eq!(text_cell("TRUE"), "'TRUE");
        assert_eq!(text_cell("Heating"), "Heating");
        assert_eq!(text_cell("°C"), "°C");
    }
}
