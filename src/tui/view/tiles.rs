//! The watched and pinned members: boxes where they fit, and a row each where they do not.

use ratatui::layout::{Constraint, Layout, Rect};
use unicode_width::UnicodeWidthStr;

use super::ink::{Ink, padded, take_left, take_right, take_top, toned, width, wrapped};
use super::tile::Tile;
use crate::text::fit;
use crate::tui::state::App;
use crate::tui::theme::Tone;

const BOX_ROWS: usize = 4;
const TALLEST_BOX: usize = 10;
const BOX_COLUMNS: u16 = 26;
const ROW_COLUMNS: u16 = 40;

/// How many tiles stand side by side, and in how many rows.
fn grid(tiles: usize, columns: u16, each: u16) -> (usize, usize) {
    let rows = tiles.div_ceil(usize::from(columns / each).max(1));
    (tiles.div_ceil(rows.max(1)).max(1), rows)
}

/// How many of the rows on offer the tiles take.
pub fn rows(tiles: usize, columns: u16, offered: usize) -> usize {
    match grid(tiles, columns, BOX_COLUMNS).1 {
        0 => 0,
        boxes if boxes * BOX_ROWS <= offered.max(BOX_ROWS) => {
            boxes * (offered / boxes).clamp(BOX_ROWS, if columns > 90 { TALLEST_BOX } else { 5 })
        }
        _ => grid(tiles, columns, ROW_COLUMNS)
            .1
            .min(offered.max(BOX_ROWS)),
    }
}

pub fn draw(ink: &mut Ink, mut area: Rect, app: &App, is_focused: bool) {
    let Some(deck) = app.deck.as_ref().filter(|_| !area.is_empty()) else {
        return;
    };
    let paths = deck.tiles();
    let has_boxes =
        grid(paths.len(), area.width, BOX_COLUMNS).1 * BOX_ROWS <= usize::from(area.height);
    let (across, rows) = grid(
        paths.len(),
        area.width,
        if has_boxes { BOX_COLUMNS } else { ROW_COLUMNS },
    );
    let height = if has_boxes {
        usize::from(area.height) / rows.max(1)
    } else {
        1
    };
    let per_page = across * (usize::from(area.height) / height);
    let first = deck.tile.at / per_page * per_page;
    let page = first..paths.len().min(first + per_page);
    for row in page.clone().step_by(across) {
        let places = Layout::horizontal(vec![Constraint::Fill(1); across])
            .split(take_top(&mut area, height));
        for (index, mut place) in (row..page.end).zip(places.iter().copied()) {
            if index + 1 == page.end && paths.len() > per_page {
                let pages = format!(
                    "{}/{} ",
                    first / per_page + 1,
                    paths.len().div_ceil(per_page)
                );
                ink.write(
                    take_right(&mut place, pages.len()),
                    &[toned(Tone::Warn, pages)],
                );
            }
            let (tile, is_selected) = (
                Tile::new(app.scene_of(&paths[index]), &paths[index]),
                is_focused && index == deck.tile.at,
            );
            let draw = if has_boxes { boxed } else { compact };
            let each = usize::from(area.width) / across;
            draw(
                ink,
                place,
                &name(
                    &paths,
                    index,
                    if has_boxes {
                        each.saturating_sub(4)
                    } else {
                        each.saturating_sub(1) * 9 / 20
                    },
                ),
                tile.as_ref(),
                is_selected,
            );
        }
    }
}

/// Whole paths if all of them fit, and else as much of each one's end as tells it from the others.
fn name(paths: &[String], index: usize, room: usize) -> String {
    let path = &paths[index];
    if paths.iter().all(|path| path.width() <= room) {
        return path.clone();
    }
    let separators = if path.contains(['/', ']']) {
        ['/', ']']
    } else {
        ['.'; 2]
    };
    let is_shared = |end: &str, other: &String| {
        other != path
            && other
                .strip_suffix(end)
                .is_some_and(|rest| rest.ends_with(separators))
    };
    let mut endings = path
        .rmatch_indices(separators)
        .map(|(at, _)| &path[at + 1..]);
    let name = endings
        .find(|end| !paths.iter().any(|other| is_shared(end, other)))
        .unwrap_or(path);
    match name.rfind(separators).filter(|_| name.width() > room) {
        // ChargingStation2.Power becomes CS2.Power.
        Some(at) => name[..at]
            .chars()
            .filter(|c| !c.is_lowercase())
            .chain(name[at..].chars())
            .collect(),
        None => name.to_owned(),
    }
}

fn boxed(ink: &mut Ink, area: Rect, name: &str, tile: Option<&Tile>, is_selected: bool) {
    let mut inside = padded(ink.frame(area, is_selected, &[toned(Tone::Text, name)], &[]));
    let Some(tile) = tile else {
        return ink.write(inside, &[toned(Tone::Dim, "–")]);
    };
    let (value, fields) = (tile.value(), tile.fields());
    let edge = Rect {
        y: inside.bottom(),
        height: inside.height.min(1),
        ..inside
    };
    if !fields.is_empty() {
        ink.write_right(edge, &Vec::from_iter(tile.caveat()));
        ink.more(inside, fields.len().saturating_sub(inside.height.into()));
        for (row, (key, text)) in inside.rows().zip(fields) {
            ink.row(
                row,
                &[toned(Tone::Dim, key)],
                &[toned(value.0, fit(&text, usize::from(row.width) * 2 / 3))],
            );
        }
        return;
    }
    let plot = tile.plot(inside.width.into());
    if width(std::slice::from_ref(&value)) > inside.width.into()
        || (plot.points.is_empty() && tile.aside().is_none())
    {
        ink.write_right(edge, &Vec::from_iter(tile.caveat()));
        return ink.lines(
            inside,
            &wrapped(&[(value.0, fit(&value.1, 400))], inside.width),
        );
    }
    let rest = ink.lead(take_top(&mut inside, 1), &[value]);
    let aside = tile
        .aside()
        .filter(|aside| aside.1.width() < rest.width.into() || tile.caveat().is_some());
    ink.write_right(
        Rect {
            x: rest.x + 1,
            width: rest.width.saturating_sub(1),
            ..rest
        },
        &Vec::from_iter(aside),
    );
    let levels = usize::from(inside.height);
    for (level, row) in inside.rows().rev().enumerate() {
        ink.write(row, &tile.strip(&plot, row.width.into(), level, levels));
    }
    ink.write_right(
        edge,
        &Vec::from_iter(
            tile.range(&plot)
                .map(|range| toned(Tone::Dim, format!(" {range} "))),
        ),
    );
}

fn compact(ink: &mut Ink, area: Rect, name: &str, tile: Option<&Tile>, is_selected: bool) {
    let mut area = ink.lead(
        area,
        &[toned(Tone::Accent, if is_selected { "▶" } else { " " })],
    );
    let columns = usize::from(area.width);
    let label = take_left(&mut area, columns * 9 / 20);
    ink.write(label, &[toned(Tone::Text, name)]);
    if is_selected {
        ink.select(label);
    }
    let (mut area, Some(tile)) = (padded(area), tile) else {
        return ink.write(padded(area), &[toned(Tone::Dim, "–")]);
    };
    let value = tile.value();
    if let Some(doubt_or_quality) = tile.caveat().or_else(|| tile.quality()) {
        area = ink.write_right(area, &[doubt_or_quality]);
    }
    let strip = usize::from(area.width)
        .saturating_sub(value.1.width().max(8) + 1)
        .min(columns / 4);
    if strip >= 4 {
        ink.write(
            take_right(&mut area, strip),
            &tile.strip(&tile.plot(strip), strip, 0, 1),
        );
    }
    ink.write(area, &[value]);
}
