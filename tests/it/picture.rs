//! The README's picture: the real player's screen, as SVG.
//!
//! Curves and rules are drawn as shapes, since no font can be relied on to have or to join them.

use std::collections::BTreeMap;

use portable_pty::PtySize;
use vt100::{Cell, Color, Parser, Screen};

use crate::support::{Project, REPOSITORY, Terminal};

const COLUMNS: u16 = 100;
const ROWS: u16 = 38;
const CELL_WIDTH: u16 = 10;
const CELL_HEIGHT: u16 = 20;
const MARGIN: u16 = 12;
/// How far below the top of its cell a letter stands.
const BASELINE: u16 = 15;

const FONT: &str = "ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace";
const BACKGROUND: &str = "#10151c";

/// The Braille character with no dots. Each of the eight bits above it is one dot.
const BLANK_BRAILLE: u32 = 0x2800;
/// The middle of each dot within its cell, in the order of those bits.
const DOT_PLACES: [(u16, u16); 8] = [
    (2, 2),
    (2, 7),
    (2, 12),
    (7, 2),
    (7, 7),
    (7, 12),
    (2, 17),
    (7, 17),
];

type Colour = &'static str;

/// All that is drawn in the same way becomes one element, which keeps the file small.
#[derive(Default)]
struct Picture {
    /// SVG path data, by colour.
    dots: BTreeMap<Colour, String>,
    rules: BTreeMap<Colour, String>,
    texts: BTreeMap<TextStyle, Letters>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TextStyle {
    baseline: u16,
    colour: Colour,
    is_bold: bool,
}

/// Each letter has a place of its own, so that the columns line up in any font.
#[derive(Default)]
struct Letters {
    places: Vec<String>,
    text: String,
}

impl Picture {
    fn of(screen: &Screen) -> Self {
        let mut picture = Self::default();

        for row in 0..ROWS {
            for column in 0..COLUMNS {
                let cell = screen.cell(row, column).unwrap();
                let x = MARGIN + column * CELL_WIDTH;
                let y = MARGIN + row * CELL_HEIGHT;
                picture.add_cell(cell, x, y);
            }
        }
        picture
    }

    fn add_cell(&mut self, cell: &Cell, x: u16, y: u16) {
        let Some(symbol) = cell.contents().trim().chars().next() else {
            return;
        };
        let colour = colour(cell);

        if let Some(bits) = braille_bits(symbol) {
            *self.dots.entry(colour).or_default() += &dots(bits, x, y);
        } else if let Some(rule) = rule(symbol) {
            *self.rules.entry(colour).or_default() += &format!("M{x} {y}{rule}");
        } else {
            let style = TextStyle {
                baseline: y + BASELINE,
                colour,
                is_bold: cell.bold(),
            };
            let letters = self.texts.entry(style).or_default();
            letters.places.push(x.to_string());
            letters.text.push(symbol);
        }
    }

    fn svg(&self) -> String {
        let width = COLUMNS * CELL_WIDTH + 2 * MARGIN;
        let height = ROWS * CELL_HEIGHT + 2 * MARGIN;
        let size = format!(r#"viewBox="0 0 {width} {height}" width="{width}""#);
        let font = format!(r#"font-family="{FONT}" font-size="16""#);

        let mut lines = vec![
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>"#),
            format!(r#"<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>"#),
        ];

        for (colour, path) in &self.rules {
            lines.push(format!(
                r#"<path stroke="{colour}" fill="none" d="{path}"/>"#
            ));
        }
        for (colour, path) in &self.dots {
            let pen = format!(r#"stroke="{colour}" stroke-width="3.5" stroke-linecap="round""#);
            lines.push(format!(r#"<path {pen} d="{path}"/>"#));
        }
        for (style, letters) in &self.texts {
            lines.push(text_element(style, letters));
        }

        lines.join("\n") + "\n</svg>\n"
    }
}

/// The default theme's colours, on a dark terminal.
fn colour(cell: &Cell) -> Colour {
    match cell.fgcolor() {
        Color::Default if cell.dim() => "#8b949e",
        Color::Default => "#e6edf3",
        Color::Idx(1) => "#ff7b72",
        Color::Idx(28) => "#008700",
        Color::Idx(31) => "#0087af",
        Color::Idx(69) => "#5f87ff",
        Color::Idx(133) => "#af5faf",
        Color::Idx(136) => "#af8700",
        other => panic!("the theme has a new colour, {other:?}: add it here"),
    }
}

/// `None` if the symbol is not Braille.
fn braille_bits(symbol: char) -> Option<u8> {
    let offset = u32::from(symbol).checked_sub(BLANK_BRAILLE)?;
    u8::try_from(offset).ok()
}

/// A dot is a line of no length, with round ends.
fn dots(bits: u8, x: u16, y: u16) -> String {
    let mut path = String::new();

    for (bit, (right, down)) in DOT_PLACES.into_iter().enumerate() {
        if bits & (1 << bit) != 0 {
            path += &format!("M{} {}h0", x + right, y + down);
        }
    }
    path
}

/// The path of a piece of a rule, from the top left of its cell. `None` for any other symbol.
fn rule(symbol: char) -> Option<&'static str> {
    match symbol {
        '─' => Some("m0 10h10"),
        '│' => Some("m5 0v20"),
        '┐' => Some("m0 10h5v10"),
        '┘' => Some("m0 10h5v-10"),
        '┤' => Some("m5 0v20m0-10h-5"),
        '▏' => Some("m1 0v20"),
        _ => None,
    }
}

fn text_element(style: &TextStyle, letters: &Letters) -> String {
    let x = letters.places.join(" ");
    let text = letters.text.replace('&', "&amp;").replace('<', "&lt;");

    let mut attributes = format!(r#"y="{}" fill="{}""#, style.baseline, style.colour);
    if style.is_bold {
        attributes += r#" font-weight="bold""#;
    }
    format!(r#"<text x="{x}" {attributes}>{text}</text>"#)
}

/// The tests' own emulator is smaller than the picture, so the output is played to a larger one.
fn large_screen(written: &[u8]) -> Screen {
    let mut parser = Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
    parser.process(written);
    parser.screen().clone()
}

#[test]
#[ignore = "scripts/picture runs it, to rewrite docs/player.svg"]
fn picture() {
    let project = Project::of_samples();
    let mut terminal = Terminal::open(&project, "play grid-limit --demo");

    // The green run is the faint line behind the one that fails.
    terminal.sees("● live").press("r").sees("passed");
    project.edit("topologies/site.topology.json", "30", "50");
    terminal.press("r").sees("was 50.0 kW").sees("d diff");

    let size = PtySize {
        rows: ROWS,
        cols: COLUMNS,
        ..PtySize::default()
    };
    terminal.master.resize(size).unwrap();
    terminal.until("the whole of the larger screen", |display| {
        let screen = large_screen(&display.written);
        let last_row = screen.rows(0, COLUMNS).last().unwrap();
        last_row.contains("? help") && screen.contents().contains("● live")
    });

    let screen = terminal.look(|display| large_screen(&display.written));
    let svg = Picture::of(&screen).svg();
    roxmltree::Document::parse(&svg).unwrap();
    std::fs::write(format!("{REPOSITORY}/docs/player.svg"), svg).unwrap();
}
