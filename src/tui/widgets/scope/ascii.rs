//! The Braille cells of the scope's curves, for a terminal that has only ASCII.

use super::dots::{dots_of, rows_of};

/// `None` for a symbol that is no Braille cell.
pub fn braille_stand_in(symbol: char) -> Option<char> {
    dots_of(symbol).map(stand_in_for_dots)
}

/// A curve keeps its height within the cell, and a dotted limit line stays dotted. The rows of a
/// Braille cell run from 0 at the top to 3.
fn stand_in_for_dots(dots: u8) -> char {
    let rows: Vec<usize> = rows_of(dots).collect();
    let is_single = dots.count_ones() == 1;

    match rows[..] {
        [] => ' ',
        [0 | 1] if is_single => '\'',
        [_] if is_single => '.',
        [0] | [0, 1] => '"',
        [1 | 2] | [1, 2] => '-',
        [3] | [2, 3] => '_',
        [_, _] => ':',
        _ => '|',
    }
}
