//! Lays a verdict out as JSON with one member to a line, so that it makes a short diff.

use serde_json::Value;

use crate::text::json_on_one_line;

/// The verdict, its evidence and the lists in the evidence are spread over lines. What lies deeper,
/// such as one member with all its changes, stays on one.
const SPREAD_LEVELS: usize = 3;

pub fn to_text(verdict: &Value) -> String {
    lay_out(verdict, 0) + "\n"
}

fn lay_out(value: &Value, level: usize) -> String {
    match value {
        Value::Array(items) if level < SPREAD_LEVELS && !items.is_empty() => {
            let lines = items.iter().map(|item| lay_out(item, level + 1));
            format!("[{}]", spread(lines, level))
        }
        Value::Object(fields) if level < SPREAD_LEVELS && !fields.is_empty() => {
            let lines = fields.iter().map(|(key, field)| {
                let key = json_on_one_line(&key.as_str().into());
                format!("{key}: {}", lay_out(field, level + 1))
            });
            format!("{{{}}}", spread(lines, level))
        }
        _ => json_on_one_line(value),
    }
}

/// What stands between the brackets of a list or an object at this level.
fn spread(lines: impl Iterator<Item = String>, level: usize) -> String {
    let indent = "  ".repeat(level);
    let lines: Vec<String> = lines.map(|line| format!("{indent}  {line}")).collect();
    format!("\n{}\n{indent}", lines.join(",\n"))
}
