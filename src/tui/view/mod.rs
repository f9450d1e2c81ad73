//! Draws the state. One file a panel.

mod ascii;
mod bars;
mod chart;
mod diff;
mod explorer;
mod hints;
mod ink;
mod library;
mod logs;
mod popups;
mod scenario;
mod steps;
mod tile;
mod tiles;
mod timeline;
mod topologies;
mod verdict;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::state::{App, Deck, Focus, Overlay, Scroll};
use super::theme::{Theme, Tone};
use super::update::{about, step_page};
use ink::{Ink, padded, take_bottom, take_left, take_right, take_top, toned};

/// The steps keep at least this many rows before tiles get any more than one.
const LEAST_STEP_ROWS: usize = 11;

pub fn draw(app: &App, theme: &Theme, is_ascii: bool) -> Buffer {
    let mut area = Rect::new(0, 0, app.size.0, app.size.1);
    let mut buffer = Buffer::empty(area);
    let mut ink = Ink {
        buffer: &mut buffer,
        theme,
    };
    ink.tint(area, Tone::Text);
    bars::header(&mut ink, take_top(&mut area, 1), app);
    hints::draw(&mut ink, take_bottom(&mut area, 1), app);
    bars::notice(&mut ink, &mut area, app);
    // Whatever lies under an overlay that fills the screen need not be drawn.
    let lowest = app.overlays.iter().rposition(fills_screen);
    if lowest.is_none() {
        main_screen(&mut ink, area, app);
    }
    for overlay in &app.overlays[lowest.unwrap_or(0)..] {
        match overlay {
            Overlay::Text {
                title,
                lines,
                scroll,
            }
            | Overlay::Question {
                title,
                lines,
                scroll,
                ..
            } => {
                popups::text(&mut ink, area, title, lines, scroll);
            }
            Overlay::Picker(picker) => popups::picker(&mut ink, area, picker),
            Overlay::Prompt(prompt) => popups::prompt(&mut ink, area, prompt),
            Overlay::Editor(editor) => popups::editor(&mut ink, area, editor),
            Overlay::Explorer(explorer) => explorer::draw(&mut ink, area, app, explorer),
            Overlay::Chart { path, second } => {
                chart::draw(&mut ink, area, app, path, second.as_deref())
            }
            Overlay::Logs(log) => logs::draw(&mut ink, area, app, log),
            Overlay::Diff(comparison) => diff::draw(&mut ink, area, app, comparison),
            Overlay::Topologies(cursor, scroll) => {
                topologies::draw(&mut ink, area, app, cursor, scroll)
            }
            Overlay::Verdict(judging) => verdict::draw(&mut ink, area, app, judging),
        }
    }
    if is_ascii {
        ascii::reduce(&mut buffer);
    }
    buffer
}

fn fills_screen(overlay: &Overlay) -> bool {
    use Overlay::{Editor, Picker, Prompt, Question, Text};
    !matches!(
        overlay,
        Text { .. } | Question { .. } | Picker(_) | Prompt(_) | Editor(_)
    )
}

fn main_screen(ink: &mut Ink, mut area: Rect, app: &App) {
    let Some(deck) = app
        .deck
        .as_ref()
        .filter(|_| app.is_wide() || app.focus != Focus::Library)
    else {
        return library::draw(ink, area, app);
    };
    let width = usize::from(area.width);
    let mut side = take_left(
        &mut area,
        if app.is_wide() {
            (width * 3 / 10).clamp(40, 60)
        } else {
            0
        },
    );
    // The detail pane stands beside the steps where there is room, and else under the library.
    let below = if side.height >= 30 {
        usize::from(side.height) * 2 / 5
    } else {
        0
    };
    let pane = if width >= 190 {
        take_right(&mut area, 46)
    } else {
        take_bottom(&mut side, below)
    };
    library::draw(ink, side, app);
    if !pane.is_empty() && deck.is_loaded {
        let inside = padded(ink.frame(pane, false, &[toned(Tone::Strong, "Detail")], &[]));
        let lines = [
            step_page(deck),
            vec![toned(Tone::Text, "")],
            about(app, false),
        ]
        .concat();
        ink.page(inside, &lines, &Scroll::default());
    }
    deck_screen(ink, area, app, deck);
}

fn deck_screen(ink: &mut Ink, mut area: Rect, app: &App, deck: &Deck) {
    let items = deck.item_count().min((usize::from(area.height) / 7).max(1));
    verdict::items(ink, take_bottom(&mut area, items), app, deck);
    timeline::draw(ink, take_bottom(&mut area, 1), app);
    let wanted = scenario::wanted_rows(app, deck, area.width);
    let for_steps = wanted.min(LEAST_STEP_ROWS.max(usize::from(area.height) / 2));
    let rows = tiles::rows(
        deck.tiles().len(),
        area.width,
        usize::from(area.height).saturating_sub(for_steps),
    );
    tiles::draw(
        ink,
        take_bottom(&mut area, rows),
        app,
        app.focus == Focus::Tiles,
    );
    scenario::draw(ink, area, app, deck);
}
