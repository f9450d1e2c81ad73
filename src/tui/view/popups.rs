//! The small overlays: texts, questions, lists to choose from, and things to type.

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use super::ink::{Ink, take_bottom, take_top, toned, wrapped};
use crate::text::{fit, pad};
use crate::tui::state::{Editor, Picker, Prompt, Purpose, Scroll, Toned};
use crate::tui::theme::Tone;

const COLUMNS: u16 = 72;

pub fn text(ink: &mut Ink, over: Rect, title: &str, lines: &[Toned], scroll: &Scroll) {
    let columns = over.width.saturating_sub(4).min(96);
    let inside = ink.popup(over, title, columns, wrapped(lines, columns).len());
    ink.page(inside, lines, scroll);
}

pub fn picker(ink: &mut Ink, over: Rect, picker: &Picker) {
    let mut inside = ink.popup(
        over,
        picker.title,
        COLUMNS,
        1 + picker.choices.len().min(20),
    );
    ink.input(take_top(&mut inside, 1), "> ", &picker.input, true);
    let listed = picker.listed();
    let window = picker.cursor.window(listed.len(), inside.height.into());
    ink.more(inside, listed.len() - window.end);
    for (index, row) in window.zip(inside.rows()) {
        let mark = toned(
            Tone::Accent,
            if index == picker.cursor.at {
                "▶ "
            } else {
                "  "
            },
        );
        ink.row(
            row,
            &[mark, toned(Tone::Text, &listed[index].label)],
            &[toned(Tone::Accent, fit(&listed[index].aside, 30))],
        );
        if index == picker.cursor.at {
            ink.select(row);
        }
    }
}

pub fn prompt(ink: &mut Ink, over: Rect, prompt: &Prompt) {
    let (title, advice, rows) = match prompt.purpose {
        Purpose::Condition => (
            "Break on",
            "Block.Member < 30, or Block.Member changes, or a time such as 12.5 s",
            10,
        ),
        Purpose::Name => (
            "Sign as",
            "The name on your verdicts, until the player closes",
            2,
        ),
    };
    let mut inside = ink.popup(over, title, COLUMNS, rows);
    ink.input(take_top(&mut inside, 1), "> ", &prompt.input, true);
    let said = wrapped(
        &[prompt
            .error
            .as_ref()
            .map_or(toned(Tone::Dim, advice), |error| toned(Tone::Bad, error))],
        inside.width,
    );
    ink.lines(take_bottom(&mut inside, said.len()), &said);
    for (index, row) in prompt
        .cursor
        .window(prompt.offers.len(), inside.height.into())
        .zip(inside.rows())
    {
        ink.write(
            row,
            &[toned(Tone::Text, format!("  {}", prompt.offers[index]))],
        );
        if index == prompt.cursor.at {
            ink.select(row);
        }
    }
}

pub fn editor(ink: &mut Ink, over: Rect, editor: &Editor) {
    let member = &editor.graph[editor.member];
    let advice = toned(Tone::Dim, editor.fields[editor.cursor.at].advice());
    let said: Vec<Toned> = [advice]
        .into_iter()
        .chain(editor.error.as_ref().map(|error| toned(Tone::Bad, error)))
        .collect();
    let said = wrapped(&said, COLUMNS.min(over.width.saturating_sub(4)));
    let title = format!(
        "{} {}",
        if member.contract().is_some() {
            "Drive"
        } else {
            "Set"
        },
        member.path
    );
    let mut inside = ink.popup(over, &title, COLUMNS, editor.fields.len() + said.len() + 1);
    ink.lines(take_bottom(&mut inside, said.len()), &said);
    let names: Vec<String> = editor
        .fields
        .iter()
        .map(|field| field.keys.join("."))
        .collect();
    let longest = names
        .iter()
        .map(|name| name.width())
        .max()
        .unwrap_or_default()
        .min(30);
    for (index, row) in editor
        .cursor
        .window(names.len(), inside.height.into())
        .zip(inside.rows())
    {
        let field = &editor.fields[index];
        let hidden = field
            .schema
            .write_only
            .then(|| "*".repeat(field.input.value().chars().count()).into());
        ink.input(
            row,
            &format!("{} = ", pad(&names[index], longest)),
            hidden.as_ref().unwrap_or(&field.input),
            index == editor.cursor.at,
        );
    }
}
