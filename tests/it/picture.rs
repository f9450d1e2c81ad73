//! The README's picture: the real player's screen, as SVG.

use vt100::{Cell, Color};

use crate::support::{Project, REPOSITORY, Terminal};

const CELL: (f64, f64) = (9.0, 18.0);

fn colour(cell: &Cell) -> &'static str {
    let palette = [
        "#4b5563", "#ff7b72", "#6bd17f", "#e3b341", "#79b8ff", "#d2a8ff", "#56d4dd", "#e6edf3",
    ];
    match cell.fgcolor() {
        Color::Idx(index) => palette[usize::from(index) % 8],
        _ if cell.dim() => "#8b949e",
        _ => palette[7],
    }
}

/// Bars and boxes are drawn as shapes, since no font can be relied on to join them.
fn draw(cell: &Cell, x: f64, y: f64) -> String {
    let ((width, height), ink) = (CELL, colour(cell));
    let rectangle = |share: f64, opacity: f64| {
        let top = y + height * (1.0 - share);
        format!(
            r#"<path d="M{x} {top}h{width}V{}H{x}z" fill="{ink}" opacity="{opacity}"/>"#,
            y + height
        )
    };
    let arms = [
        ("─━", "lr"),
        ("│┃", "ud"),
        ("╭┏", "rd"),
        ("╮┓", "ld"),
        ("╰┗", "ru"),
        ("╯┛", "lu"),
        ("├", "udr"),
        ("┤", "udl"),
    ];
    let behind = if cell.inverse() {
        rectangle(1.0, 0.18)
    } else {
        String::new()
    };
    let Some(symbol) = cell
        .contents()
        .chars()
        .next()
        .filter(|symbol| *symbol != ' ')
    else {
        return behind;
    };
    if let Some(eighths) = "▁▂▃▄▅▆▇█".chars().position(|bar| bar == symbol) {
        return rectangle((eighths + 1) as f64 / 8.0, 1.0);
    } else if let Some((_, arms)) = arms.iter().find(|(symbols, _)| symbols.contains(symbol)) {
        let reach = |arm| {
            [('l', "h-4.5"), ('r', "h4.5"), ('u', "v-9"), ('d', "v9")]
                .iter()
                .find(|(name, _)| *name == arm)
                .unwrap()
                .1
        };
        let path: String = arms
            .chars()
            .map(|arm| format!("M{} {}{}", x + width / 2.0, y + height / 2.0, reach(arm)))
            .collect();
        return format!(r#"<path d="{path}" stroke="{ink}"/>"#);
    }
    let weight = if cell.bold() {
        r#" font-weight="bold""#
    } else {
        ""
    };
    format!(
        r#"{behind}<text x="{x}" y="{}" fill="{ink}"{weight}>&#{};</text>"#,
        y + 14.0,
        u32::from(symbol)
    )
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
    let cells: String = terminal.look(|display| {
        let place = |(row, column): (u16, u16)| {
            draw(
                display.parser.screen().cell(row, column).unwrap(),
                f64::from(column) * CELL.0,
                f64::from(row) * CELL.1,
            )
        };
        (0..24)
            .flat_map(|row| (0..80).map(move |column| (row, column)))
            .map(place)
            .collect()
    });
    let svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-12 -12 744 456" width="744" font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="14.5" shape-rendering="crispEdges"><rect x="-12" y="-12" width="744" height="456" fill="#10151c"/>{cells}</svg>"##
    );
    roxmltree::Document::parse(&svg).unwrap();
    std::fs::write(format!("{REPOSITORY}/docs/player.svg"), svg + "\n").unwrap();
}
