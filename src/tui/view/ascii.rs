//! `--ascii`: the last pass over a screen, for terminals and fonts that have nothing else.

use ratatui::buffer::Buffer;
use unicode_width::UnicodeWidthStr;

#[rustfmt::skip]
const STAND_INS: [(&str, char); 22] = [
    ("─┄–—", '-'), ("━", '='), ("│┃┊├┤", '|'), ("╭╮╰╯┏┓┗┛✓☑±", '+'), ("✗☒", 'x'), ("⊘", '/'), ("▶▸→≥", '>'), ("←≤", '<'),
    ("●•◆", '*'), ("▲↑", '^'), ("▼▾↓", 'v'), ("…◐", '~'), ("°○", 'o'), ("☐▁", '_'), ("·▂░", '.'), ("▃", ','), ("▄▒", ':'),
    ("▅", ';'), ("▆▓", '='), ("▇", '%'), ("█", '#'), ("µ", 'u'),
];

pub fn reduce(buffer: &mut Buffer) {
    let mut covered = 0;
    for cell in &mut buffer.content {
        let first = cell.symbol().chars().next().unwrap_or(' ');
        if covered > 0 {
            covered -= 1;
            cell.set_char('?');
        } else if !cell.symbol().is_ascii() {
            covered = cell.symbol().width().saturating_sub(1);
            let known = STAND_INS
                .iter()
                .find(|(symbols, _)| symbols.contains(first))
                .map(|(_, plain)| *plain);
            let is_braille = ('\u{2800}'..='\u{28ff}').contains(&first);
            cell.set_char(
                known
                    .or(is_braille.then_some('#'))
                    .or(first.is_ascii().then_some(first))
                    .unwrap_or('?'),
            );
        }
    }
}
