//! `--ascii`: the last pass over a screen, for terminals and fonts that have nothing else.

use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

use super::scope;

/// Each group of glyphs, and what stands in for them.
const STAND_INS: &[(&str, char)] = &[
    ("─–—", '-'),
    ("━", '='),
    ("│▏├┤", '|'),
    ("┊", '!'),
    ("┆", ':'),
    ("┃█▌", '#'),
    ("╭╮╰╯┐┘┬✓☑", '+'),
    ("✗☒×", 'x'),
    ("⊘", '/'),
    ("▶▸→≥", '>'),
    ("←≤", '<'),
    ("●•◆", '*'),
    ("▲↑", '^'),
    ("▼▾↓", 'v'),
    ("…◐±", '~'),
    ("°○", 'o'),
    ("☐", '_'),
    ("·┄░", '.'),
    ("µ", 'u'),
    ("Δ", 'd'),
];

pub fn reduce(buffer: &mut Buffer) {
    // A wide character covers the cell after it, which must show something once it is narrow.
    let mut cells_covered = 0;

    for cell in &mut buffer.content {
        if cells_covered > 0 {
            cells_covered -= 1;
            cell.set_char('?');
        } else if !cell.symbol().is_ascii() {
            cells_covered = cell.symbol().width().saturating_sub(1);
            let glyph = cell.symbol().chars().next().unwrap_or(' ');
            cell.set_char(stand_in(glyph).unwrap_or('?'));
        }
    }
}

/// `None` for a glyph that has no likeness in ASCII.
pub fn stand_in(glyph: char) -> Option<char> {
    // An ASCII letter with a combining accent loses only the accent.
    if glyph.is_ascii() {
        return Some(glyph);
    }
    match STAND_INS.iter().find(|(glyphs, _)| glyphs.contains(glyph)) {
        Some((_, plain)) => Some(*plain),
        None => scope::braille_stand_in(glyph),
    }
}
