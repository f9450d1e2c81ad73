//! Every member with its value at the moment shown.

use ratatui::layout::Rect;

use super::ink::{Ink, padded, take_bottom, take_left, take_right, take_top, toned};
use super::tile::Tile;
use super::timeline;
use crate::tui::state::{App, Deck, Entry, Explorer};
use crate::tui::theme::Tone;

pub fn draw(ink: &mut Ink, mut area: Rect, app: &App, explorer: &Explorer) {
    timeline::draw(ink, take_bottom(&mut area, 1), app);
    let (scene, tiles) = (
        app.scene(),
        app.deck.as_ref().map(Deck::tiles).unwrap_or_default(),
    );
    let number = [toned(Tone::Dim, explorer.listed.len().to_string())];
    let whole = padded(ink.frame(area, true, &[toned(Tone::Strong, "Explorer")], &number));
    let mut inside = whole;
    if explorer.is_searching || !explorer.search.value().is_empty() {
        ink.input(
            take_top(&mut inside, 1),
            "/ ",
            &explorer.search,
            explorer.is_searching,
        );
    }
    let selected = explorer
        .selected()
        .and_then(|entry| scene.graph.find(&entry.path).ok());
    let about = selected.map(|address| {
        let (look, schema) = (
            &scene.graph[address.member].presentation,
            scene.graph.schema(&address),
        );
        [look.display_name.clone(), schema.description.clone()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": ")
    });
    ink.write(
        take_bottom(&mut inside, 1),
        &[toned(Tone::Dim, about.unwrap_or_default())],
    );
    let window = explorer
        .cursor
        .window(explorer.listed.len(), inside.height.into());
    ink.more(whole, explorer.listed.len() - window.end);
    for (index, row) in window.zip(inside.rows()) {
        let entry = &explorer.listed[index];
        let is_known = !scene.graph.blocks.is_empty() || scene.graph.tag(&entry.path).is_some();
        line(
            ink,
            row,
            entry,
            is_known.then(|| Tile::new(scene, &entry.path)).flatten(),
            tiles.contains(&entry.path),
        );
        if index == explorer.cursor.at {
            ink.select(row);
        }
    }
}

fn line(ink: &mut Ink, mut row: Rect, entry: &Entry, tile: Option<Tile>, is_pinned: bool) {
    let columns = usize::from(row.width);
    let name = take_left(&mut row, (columns * 11 / 20).min(64));
    ink.write(
        name,
        &[
            toned(Tone::Accent, if is_pinned { "● " } else { "  " }),
            toned(Tone::Text, &entry.label),
        ],
    );
    ink.write_right(take_right(&mut row, 9), &[toned(Tone::Dim, &entry.aside)]);
    let Some(tile) = tile else { return };
    if row.width > 40 {
        let strip = take_right(&mut row, columns / 6);
        ink.write(
            strip,
            &tile.strip(&tile.plot(strip.width.into()), strip.width.into(), 0, 1),
        );
    }
    let changed = toned(Tone::Changed, if tile.is_changed() { " • " } else { "   " });
    ink.row(
        row,
        &[changed, tile.value()],
        &Vec::from_iter(tile.caveat()),
    );
}
