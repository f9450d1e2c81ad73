//! Text from files, hosts and users, made safe to show and cut to fit.

use std::borrow::Cow;
use std::fmt::Write;

use sha1::{Digest, Sha1};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Characters that a terminal obeys, that reorder the text around them, or that XML forbids.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The text on one line, with a visible stand-in for each unsafe character.
pub fn one_line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let stand_in = |c: char| match c {
        '\n' | '\r' | '\t' => ' ',
        '\0'..='\x1f' => {
            char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        c if is_unsafe(c) => char::REPLACEMENT_CHARACTER,
        c => c,
    };
    text.chars().map(stand_in).collect()
}

/// Like [`one_line`], but line breaks stay.
pub fn printable(text: &str) -> String {
    text.lines().map(one_line).collect::<Vec<_>>().join("\n")
}

/// One safe line of at most `width` columns, ending in an ellipsis if it was cut.
pub fn fit(text: &str, width: usize) -> String {
    let text = one_line(text);
    let (mut used, mut cut) = (0, 0);
    for (start, grapheme) in text.grapheme_indices(true) {
        used += grapheme.width();
        if used > width {
            return if width == 0 {
                String::new()
            } else {
                format!("{}…", &text[..cut])
            };
        }
        if used < width {
            cut = start + grapheme.len();
        }
    }
    text.into_owned()
}

/// One safe line of exactly `width` columns.
pub fn pad(text: &str, width: usize) -> String {
    let text = fit(text, width);
    let gap = width.saturating_sub(text.width());
    text + &" ".repeat(gap)
}

/// Safe lines of at most `width` columns.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let options =
        textwrap::Options::new(width.max(2)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options)
        .into_iter()
        .map(Cow::into_owned)
        .collect()
}

/// "1 step", "2 steps".
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ies"),
        _ => format!("{n} {noun}s"),
    }
}

/// A wall-clock time in the unit that suits it.
pub fn elapsed(milliseconds: f64) -> String {
    match milliseconds {
        ..0.95 => "<1 ms".to_owned(),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.1} s", milliseconds / 1e3),
    }
}

/// How long ago, roughly. It does not count seconds, so that a still screen stays still.
pub fn age(then: jiff::Timestamp) -> String {
    match jiff::Timestamp::now().duration_since(then).as_mins() {
        ..1 => "<1m".to_owned(),
        minutes @ ..60 => format!("{minutes}m"),
        minutes @ ..2880 => format!("{}h", minutes / 60),
        minutes => format!("{}d", minutes / 1440),
    }
}

/// The candidate that `name` most likely is a slip for.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = fit(name, 200).to_lowercase();
    let scored = candidates.into_iter().map(|candidate| {
        let lower = candidate.to_lowercase();
        let begins = name.len() > 3 && lower.starts_with(&name);
        (
            strsim::normalized_damerau_levenshtein(&name, &lower).max(if begins {
                0.6
            } else {
                0.0
            }),
            candidate,
        )
    });
    scored
        .filter(|(score, _)| *score >= 0.6)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, candidate)| candidate)
}

/// The fix for a name that is not among `candidates`: the nearest one, or else the choices.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match nearest(name, candidates.iter().copied()) {
        Some(near) if near != name && near.eq_ignore_ascii_case(name) => {
            format!("did you mean '{near}'? Letter case matters")
        }
        Some(near) => format!("did you mean '{near}'?"),
        None if candidates.is_empty() => "there are none to choose from".to_owned(),
        None => format!("use one of: {}", list(&candidates, 12)),
    }
}

/// The first `most` items, and a count of the rest.
pub fn list(items: &[impl AsRef<str>], most: usize) -> String {
    let shown = items
        .iter()
        .take(most)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    if items.len() > most {
        format!("{shown} and {} more", items.len() - most)
    } else {
        shown
    }
}

/// Whether every word of `query` occurs in `text`, in any letter case.
pub fn matches(query: &str, text: &str) -> bool {
    let text = text.to_lowercase();
    query
        .to_lowercase()
        .split_whitespace()
        .all(|word| text.contains(word))
}

/// A key as .NET writes it: leading capitals are lowered, but not the last of several, which begins the next word.
pub fn camel_case(name: &str) -> String {
    let capitals = name.chars().take_while(|c| c.is_uppercase()).count();
    let begins_word = capitals > 1 && name.chars().nth(capitals).is_some_and(|next| next != ' ');
    let lowered = capitals - usize::from(begins_word);
    name.chars()
        .enumerate()
        .map(|(at, c)| {
            if at < lowered {
                c.to_lowercase().next().unwrap_or(c)
            } else {
                c
            }
        })
        .collect()
}

/// The SHA-1 of the parts, in hex.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha1::new();
    parts.into_iter().for_each(|part| hasher.update(part));
    hasher
        .finalize()
        .iter()
        .fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

/// The start of a [`digest`], where many are stored and a rare collision costs little.
pub fn short_digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hex = digest(parts);
    hex.truncate(10);
    hex
}

/// Indented JSON that is safe to show.
pub fn json(value: &serde_json::Value) -> String {
    escape_unsafe(&format!("{value:#}"))
}

/// JSON with no line breaks, that is safe to show.
pub fn json_on_one_line(value: &serde_json::Value) -> String {
    escape_unsafe(&value.to_string())
}

/// Escapes the unsafe characters that JSON itself lets stand.
fn escape_unsafe(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_unsafe(character) {
            let _ = write!(text, "\\u{:04x}", u32::from(character));
        } else {
            text.push(character);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_visible() {
        assert_eq!(one_line("a\x1b[2J\nb\u{9b}\u{202e}"), "a␛[2J b��");
        assert_eq!(json(&"\u{9b}".into()), r#""\u009b""#);
    }

    #[test]
    fn wide_characters_fit_by_columns() {
        assert_eq!(fit("温度温度", 8), "温度温度");
        assert_eq!(fit("温度温度", 6), "温度…");
        assert_eq!(pad("温度温度", 6), "温度… ");
        assert_eq!(fit("abc", 0), "");
    }

    #[test]
    fn keys_are_camel_cased_as_dotnet_does() {
        let keys = ["Thermostat.Status", "PV.Area", "EVCharger.Power", "io.X"].map(camel_case);
        assert_eq!(
            keys,
            ["thermostat.Status", "pV.Area", "evCharger.Power", "io.X"]
        );
    }

    #[test]
    fn suggestions_prefer_a_near_name_to_the_list() {
        assert_eq!(suggest("titel", ["id", "title"]), "did you mean 'title'?");
        assert_eq!(suggest("zzz", ["id", "title"]), "use one of: id, title");
    }
}
