//! The judge items, and the view in which one is judged beside its evidence.

use ratatui::layout::Rect;
use serde_json::Value;

use super::ink::{Ink, padded, take_bottom, take_right, take_top, toned, wrapped};
use super::library::item_tone;
use super::{chart, tiles, timeline};
use crate::record::Status;
use crate::review::{Answer, ItemReview, ItemState, Place, Unrepeatable};
use crate::text::fit;
use crate::tui::state::{App, Deck, Focus, Judging, Scene, Stage, Toned};
use crate::tui::theme::Tone;

const CHART_ROWS: usize = 9;

pub fn items(ink: &mut Ink, area: Rect, app: &App, deck: &Deck) {
    let rows = deck.item_count();
    for (index, row) in deck
        .item
        .window(rows, area.height.into())
        .zip(padded(area).rows())
    {
        let review = deck.review(index);
        let (title, spec) = match review {
            Some(review) => (review.title(), &review.item.spec),
            None => {
                let item = &deck.shown().judge[index];
                (item.text.clone(), &item.spec)
            }
        };
        let state = review.map_or(ItemState::Open, ItemReview::state);
        let signed = review.and_then(ItemReview::decisive).map(|weighed| {
            let word = match state {
                ItemState::Stale if app.is_mid_run() => "awaits the end",
                ItemState::Stale => "stale",
                _ => weighed.verdict.answer.word(),
            };
            toned(
                item_tone(state),
                format!("{word}, {} ", fit(&weighed.verdict.by, 16)),
            )
        });
        let place = (rows > area.height.into()).then(|| format!(" {}/{}", index + 1, rows));
        let aside = [spec.as_deref().map(|spec| fit(spec, 16)), place]
            .map(|part| toned(Tone::Dim, part.unwrap_or_default()));
        let text = [
            toned(item_tone(state), format!("{} ", state.symbol())),
            toned(Tone::Text, title),
        ];
        ink.row(
            row,
            &text,
            &signed.into_iter().chain(aside).collect::<Vec<_>>(),
        );
        if app.focus == Focus::Items && index == deck.item.at {
            ink.select(row);
        }
    }
}

pub fn draw(ink: &mut Ink, mut area: Rect, app: &App, judging: &Judging) {
    let (Some(deck), Some(review)) = (&app.deck, app.item()) else {
        return ink.write(padded(area), &[toned(Tone::Dim, "Waiting for the run…")]);
    };
    let lines = wrapped(&statement(app, review), area.width.saturating_sub(4));
    let top = take_top(&mut area, lines.len().min(usize::from(app.size.1) / 3) + 2);
    let queue = app
        .queue
        .as_ref()
        .filter(|queue| !queue.is_empty())
        .map(|queue| format!(", {} more in the queue", queue.len()))
        .unwrap_or_default();
    let title = format!(
        "{}, item {} of {}{queue}",
        deck.scenario.id,
        deck.item.at + 1,
        deck.item_count()
    );
    let state = toned(
        item_tone(review.state()),
        format!("{} {}", review.state().symbol(), review.state().word()),
    );
    let inside = padded(ink.frame(top, false, &[toned(Tone::Strong, title)], &[state]));
    ink.lines(inside, &lines);
    if lines.len() > inside.height.into() {
        ink.write_right(
            Rect {
                y: inside.bottom(),
                ..inside
            },
            &[toned(Tone::Accent, " h shows all of it ")],
        );
    }
    answer(ink, &mut area, app, judging);
    timeline::draw(ink, take_bottom(&mut area, 1), app);
    evidence(ink, area, app, deck, judging.stage == Stage::Evidence);
}

fn statement(app: &App, review: &ItemReview) -> Vec<Toned> {
    let spec = review
        .item
        .spec
        .as_ref()
        .map(|spec| format!(" ({spec})"))
        .unwrap_or_default();
    let mut lines = vec![toned(Tone::Strong, format!("{}{spec}", review.title()))];
    if let Some(deck) = &app.deck {
        let cautions = cautions(deck, review).into_iter();
        lines.extend(cautions.map(|caution| toned(Tone::Warn, caution)));
    }
    for weighed in &review.counted {
        lines.push(toned(
            if weighed.verdict.answer == Answer::Fail {
                Tone::Bad
            } else {
                Tone::Text
            },
            weighed.sentence(),
        ));
        lines.extend(
            weighed
                .changes
                .iter()
                .map(|change| toned(Tone::Warn, format!("  {change}"))),
        );
    }
    lines
}

/// What a reviewer should know about the run before judging.
fn cautions(deck: &Deck, review: &ItemReview) -> Vec<String> {
    let (Some(run), Some(assessment)) = (deck.shown_run(), deck.shown_assessment()) else {
        return Vec::new();
    };

    let mut sentences = Vec::new();
    if run.status() == Status::Failed {
        sentences.push("This run failed.".to_owned());
    }
    match Unrepeatable::of(run) {
        Some(Unrepeatable::Unfinished) => {
            sentences.push("A verdict will stand for this run alone: it is unfinished.".to_owned());
        }
        Some(why) if review.place != Place::WholeRun => {
            sentences.push(format!(
                "A verdict will stand for this run alone: it {why}."
            ));
        }
        _ => {}
    }

    let mut lines = Vec::new();
    if !sentences.is_empty() {
        lines.push(sentences.join(" "));
    }
    for doubt in &assessment.doubts {
        lines.push(format!("doubt: {}", doubt.words(run)));
    }
    if let Some(drift) = review.drift() {
        lines.push(format!("drift: {}", drift.words()));
    }
    lines
}

fn answer(ink: &mut Ink, area: &mut Rect, app: &App, judging: &Judging) {
    let draft = app.draft().cloned().unwrap_or_default();
    let error = wrapped(
        &Vec::from_iter(judging.error.as_ref().map(|error| toned(Tone::Bad, error))),
        area.width.saturating_sub(4),
    );
    let overrides: String = draft
        .overrides
        .iter()
        .map(|name| format!(", overriding {name}"))
        .collect();
    let signature = format!(
        "as {}{overrides}, at {}",
        app.reviewer,
        app.scene().timeline.time(app.scene().frame)
    );
    let mut choices = Vec::new();
    for answer in Answer::ALL {
        let is_chosen = draft.answer == Some(answer);
        choices.push(toned(
            if is_chosen { Tone::Changed } else { Tone::Dim },
            format!("{} {} ", if is_chosen { "●" } else { "○" }, answer.word()),
        ));
    }
    let place = take_bottom(area, 3 + error.len().min(3));
    let mut inside = padded(ink.frame(
        place,
        judging.stage != Stage::Evidence,
        &choices,
        &[toned(
            Tone::Dim,
            fit(&signature, (usize::from(area.width) / 2).saturating_sub(2)),
        )],
    ));
    let row = take_top(&mut inside, 1);
    match judging.stage {
        Stage::Saving => ink.write(row, &[toned(Tone::Accent, "saving…")]),
        Stage::Answer if draft.answer.is_none() => ink.write(
            row,
            &[toned(Tone::Dim, "p, f, u or a, then a note, then Enter")],
        ),
        stage => ink.input(row, "note: ", &draft.note, stage == Stage::Note),
    }
    ink.lines(inside, &error);
}

fn evidence(ink: &mut Ink, mut area: Rect, app: &App, deck: &Deck, is_focused: bool) {
    let (scene, paths) = (app.scene(), deck.tiles());
    if paths.is_empty() {
        let words = "Nothing is watched, so a verdict would stand for this run alone. w pins a member as evidence.";
        return ink.lines(
            padded(area),
            &wrapped(&[toned(Tone::Warn, words)], padded(area).width),
        );
    }
    let charts = (usize::from(area.height) / CHART_ROWS).min(paths.len());
    if area.width >= 120 && charts >= paths.len().min(2) {
        transitions(ink, take_right(&mut area, 52), scene, &paths);
        let first = deck.tile.at / charts * charts;
        for (index, path) in paths.iter().enumerate().skip(first).take(charts) {
            let rows = usize::from(area.height) / (charts - (index - first));
            chart::framed(
                ink,
                take_top(&mut area, rows),
                scene,
                path,
                None,
                is_focused && index == deck.tile.at,
            );
        }
    } else {
        let rows = tiles::rows(paths.len(), area.width, usize::from(area.height) / 2);
        tiles::draw(ink, take_top(&mut area, rows), app, is_focused);
        transitions(ink, area, scene, &paths);
    }
}

/// Each change of a state, and each turn of a number, around the moment shown.
fn transitions(ink: &mut Ink, area: Rect, scene: Scene, paths: &[String]) {
    let inside = padded(ink.frame(area, false, &[toned(Tone::Text, "Transitions")], &[]));
    let mut found = Vec::new();
    for address in paths.iter().filter_map(|path| scene.graph.find(path).ok()) {
        let (reader, name) = (
            scene.graph.reader(&address),
            scene.graph.short_name(&address),
        );
        let changes: Vec<_> = scene
            .timeline
            .changes(&address, scene.timeline.last())
            .collect();
        let way = |to: usize| {
            Some(reader.magnitude(&changes.get(to)?.1)? > reader.magnitude(&changes[to - 1].1)?)
        };
        for (at, (frame, value)) in changes.iter().enumerate().skip(1) {
            let verb = match (way(at), way(at + 1)) {
                (Some(now), Some(next)) if now == next => continue,
                (Some(true), _) => "rose to",
                (Some(false), _) => "fell to",
                (None, _) => "→",
            };
            // A turn that is too small for the member's decimals is shown with all of its own.
            let is_blurred = |other: &(usize, Value)| reader.show(&other.1) == reader.show(value);
            let is_fine = changes[at - 1..changes.len().min(at + 2)]
                .iter()
                .filter(|other| is_blurred(other))
                .count()
                > 1;
            found.push((
                *frame,
                format!(
                    "{name} {verb} {}",
                    if is_fine {
                        reader.exact(value)
                    } else {
                        reader.show(value)
                    }
                ),
            ));
        }
    }
    found.sort_by_key(|(frame, ..)| *frame);
    let (height, past) = (
        usize::from(inside.height),
        found.partition_point(|(frame, ..)| *frame <= scene.frame),
    );
    let first = past
        .saturating_sub(height.div_ceil(2))
        .min(found.len().saturating_sub(height));
    if first > 0 {
        ink.write_right(
            Rect {
                y: area.y,
                ..inside
            },
            &[toned(
                Tone::Dim,
                format!(" ↑ {first} earlier; [ scrubs to them "),
            )],
        );
    }
    ink.more(inside, found.len().saturating_sub(first + height));
    for ((frame, words), row) in found.iter().skip(first).zip(inside.rows()) {
        let tone = if *frame == scene.frame {
            Tone::Changed
        } else if *frame > scene.frame {
            Tone::Dim
        } else {
            Tone::Text
        };
        let time = toned(Tone::Dim, format!("{:>8}  ", scene.timeline.time(*frame)));
        ink.write(row, &[time, toned(tone, words)]);
    }
    if found.is_empty() {
        ink.write(inside, &[toned(Tone::Dim, "Nothing has changed.")]);
    }
}
