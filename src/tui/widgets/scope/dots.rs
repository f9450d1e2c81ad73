//! A picture in braille dots, two across and four down in each cell.
//!
//! ratatui's canvas keeps only one layer's dots in a cell. A trace must share cells with the
//! limit that it runs close to, so the layers are kept apart here until they are drawn.

pub const DOTS_ACROSS: usize = 2;
pub const DOTS_DOWN: usize = 4;

const BLANK: u32 = 0x2800;
/// The bit of each dot in a braille character, by row and then by column.
const BITS: [[u8; DOTS_ACROSS]; DOTS_DOWN] =
    [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

pub struct Dots {
    width: usize,
    cells: Vec<u8>,
}

impl Dots {
    /// A blank picture of so many cells.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            cells: vec![0; width * height],
        }
    }

    pub fn set(&mut self, x: usize, y: usize) {
        let index = y / DOTS_DOWN * self.width + x / DOTS_ACROSS;
        if let Some(cell) = self.cells.get_mut(index) {
            *cell |= BITS[y % DOTS_DOWN][x % DOTS_ACROSS];
        }
    }

    /// The dots of a cell.
    pub fn at(&self, column: usize, row: usize) -> u8 {
        self.cells[row * self.width + column]
    }

    /// The column and row of each cell that has dots.
    pub fn used_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        let used = (0..self.cells.len()).filter(|&index| self.cells[index] != 0);
        used.map(|index| (index % self.width, index / self.width))
    }
}

pub fn braille(dots: u8) -> char {
    char::from_u32(BLANK + u32::from(dots)).unwrap_or(' ')
}

/// The rows of a cell that have dots, from the top.
pub fn rows_of(dots: u8) -> impl Iterator<Item = usize> {
    (0..DOTS_DOWN).filter(move |&row| BITS[row].iter().any(|bit| dots & bit != 0))
}

/// Whether two sets of dots in one cell have no empty row between them.
pub fn touch(some: u8, others: u8) -> bool {
    rows_of(some).any(|row| rows_of(others).any(|other| row.abs_diff(other) <= 1))
}

/// The dots of a character, if it is braille.
pub fn dots_of(symbol: char) -> Option<u8> {
    u8::try_from(u32::from(symbol).checked_sub(BLANK)?).ok()
}
