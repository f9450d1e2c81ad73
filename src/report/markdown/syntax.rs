//! GitHub's Markdown, written so that text from files and hosts never acts as markup.

use crate::text::one_line;

/// A quoted line that opens with a label in bold.
pub fn callout(label: &str, text: &str) -> String {
    format!("> **{}:** {}", escape(label), escape(text))
}

pub fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines: Vec<String> = items
        .into_iter()
        .map(|item| format!("- {}", escape(item.as_ref())))
        .collect();
    lines.join("\n")
}

pub fn table<const N: usize>(
    columns: [&str; N],
    rows: impl IntoIterator<Item = [impl AsRef<str>; N]>,
) -> String {
    let mut table = format!("| {} |\n|{}", columns.join(" | "), "---|".repeat(N));
    for row in rows {
        let cells = row.map(|cell| escape(cell.as_ref()));
        table += &format!("\n| {} |", cells.join(" | "));
    }
    table
}

/// One line that renders as exactly this text. Only what could act as markup is escaped, so that
/// the source stays readable.
pub fn escape(text: &str) -> String {
    let text = one_line(text);
    let text = text.trim();

    let mut escaped = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let before = &text[..offset];
        let after = &text[offset + character.len_utf8()..];

        let could_open_tag = character == '<' && !after.starts_with(' ');
        if could_open_tag {
            escaped.push_str("&lt;");
            continue;
        }

        if is_markup(before, character, after) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Whether a character could act as markup, between this text before it and this text after it.
fn is_markup(before: &str, character: char, after: &str) -> bool {
    match character {
        '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => true,
        // An underscore inside a word begins no emphasis.
        '_' => {
            !before.ends_with(char::is_alphanumeric) || !after.starts_with(char::is_alphanumeric)
        }
        // At the start of a line, these begin a quote or a list, or underline a heading.
        '>' | '-' | '+' | '=' => before.is_empty(),
        // This could begin an entity, such as `&amp;`.
        '&' => !after.starts_with(' '),
        // A bare address, such as `http://x` or `www.x`, becomes a link.
        ':' => after.starts_with("//"),
        '.' | ')' => before.ends_with("www") || is_list_number(before, after),
        _ => false,
    }
}

/// Whether a full stop or a bracket here would make the line an item of a numbered list.
fn is_list_number(before: &str, after: &str) -> bool {
    // Reading backwards stops at the nearest other character, which keeps a long text cheap.
    let follows_only_digits = before.bytes().rev().all(|byte| byte.is_ascii_digit());
    let ends_word = after.is_empty() || after.starts_with(' ');
    follows_only_digits && ends_word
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
