//! The README's picture: the real player's screen, as SVG.

use vt100::{Cell, Color, Screen};

use crate::support::{Project, REPOSITORY, Terminal};

const CELL_WIDTH: f64 = 9.0;
const CELL_HEIGHT: f64 = 18.0;
/// How far below the top of its cell a letter stands.
const BASELINE: f64 = 14.0;

/// The terminal's eight colours, from black to white.
const PALETTE: [&str; 8] = [
    "#4b5563", "#ff7b72", "#6bd17f", "#e3b341", "#79b8ff", "#d2a8ff", "#56d4dd", "#e6edf3",
];
const DIM: &str = "#8b949e";

/// The bars, from one eighth of a cell to a whole one.
const BARS: &str = "▁▂▃▄▅▆▇█";

// The strokes from the middle of a cell to each of its edges, as SVG paths.
const LEFT: &str = "h-4.5";
const RIGHT: &str = "h4.5";
const UP: &str = "v-9";
const DOWN: &str = "v9";

/// The start of the picture, with the background of a screen of 80 by 24 cells.
const OPENING: &str = concat!(
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-12 -12 744 456" width="744" "#,
    r#"font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" "#,
    r#"font-size="14.5" shape-rendering="crispEdges">"#,
    r##"<rect x="-12" y="-12" width="744" height="456" fill="#10151c"/>"##,
);

fn draw_screen(screen: &Screen) -> String {
    let (rows, columns) = screen.size();

    let mut svg = OPENING.to_owned();
    for row in 0..rows.get() {
        for column in 0..columns.get() {
            let cell = screen.cell(row, column).unwrap();
            let x = f64::from(column) * CELL_WIDTH;
            let y = f64::from(row) * CELL_HEIGHT;
            svg += &draw_cell(cell, x, y);
        }
    }
    svg + "</svg>"
}

/// Bars and boxes are drawn as shapes, since no font can be relied on to join them.
fn draw_cell(cell: &Cell, x: f64, y: f64) -> String {
    let colour = colour(cell);
    let symbol = cell.contents().chars().next().unwrap_or(' ');

    if let Some(position) = BARS.chars().position(|bar| bar == symbol) {
        let share = (position + 1) as f64 / 8.0;
        return rectangle(x, y, share, colour, 1.0);
    }
    if let Some(strokes) = box_strokes(symbol) {
        let middle = format!("M{} {}", x + CELL_WIDTH / 2.0, y + CELL_HEIGHT / 2.0);
        let path = middle.clone() + &strokes.join(&middle);
        return format!(r#"<path d="{path}" stroke="{colour}"/>"#);
    }

    let mut svg = String::new();
    if cell.inverse() {
        svg += &rectangle(x, y, 1.0, colour, 0.18);
    }
    if symbol != ' ' {
        let weight = if cell.bold() {
            r#" font-weight="bold""#
        } else {
            ""
        };
        let baseline = y + BASELINE;
        let code = u32::from(symbol);
        svg += &format!(r#"<text x="{x}" y="{baseline}" fill="{colour}"{weight}>&#{code};</text>"#);
    }
    svg
}

fn colour(cell: &Cell) -> &'static str {
    match cell.fgcolor() {
        Color::Idx(index) => PALETTE[usize::from(index) % 8],
        _ if cell.dim() => DIM,
        _ => PALETTE[7],
    }
}

/// Fills this `share` of a cell's height, from the bottom up.
fn rectangle(x: f64, y: f64, share: f64, colour: &str, opacity: f64) -> String {
    let top = y + CELL_HEIGHT * (1.0 - share);
    let bottom = y + CELL_HEIGHT;
    let path = format!("M{x} {top}h{CELL_WIDTH}V{bottom}H{x}z");

    format!(r#"<path d="{path}" fill="{colour}" opacity="{opacity}"/>"#)
}

/// `None` if the symbol is not a part of a box.
fn box_strokes(symbol: char) -> Option<&'static [&'static str]> {
    match symbol {
        '─' | '━' => Some(&[LEFT, RIGHT]),
        '│' | '┃' => Some(&[UP, DOWN]),
        '╭' | '┏' => Some(&[RIGHT, DOWN]),
        '╮' | '┓' => Some(&[LEFT, DOWN]),
        '╰' | '┗' => Some(&[RIGHT, UP]),
        '╯' | '┛' => Some(&[LEFT, UP]),
        '├' => Some(&[UP, DOWN, RIGHT]),
        '┤' => Some(&[UP, DOWN, LEFT]),
        _ => None,
    }
}

#[test]
#[ignore = "scripts/picture runs it, to rewrite docs/player.svg"]
fn picture() {
    let project = Project::of_samples();
    project.edit("topologies/site.topology.json", "30", "50");
    let mut terminal = Terminal::open(&project, "play grid-limit --demo");
    terminal
        .sees("● live")
        .sees("the host is on")
        .press("r")
        .sees("Run?")
        .press("y")
        .sees("would not have held")
        .sees("d diff")
        .sees("q quit");

    let svg = terminal.look(|display| draw_screen(display.parser.screen()));
    roxmltree::Document::parse(&svg).unwrap();
    std::fs::write(format!("{REPOSITORY}/docs/player.svg"), svg + "\n").unwrap();
}
