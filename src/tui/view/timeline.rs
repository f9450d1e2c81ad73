//! The run's time axis, and what changed at the moment that is scrubbed to.

use ratatui::layout::Rect;

use super::ink::{Ink, padded, take_right, toned};
use crate::analysis::Plot;
use crate::model::Ticks;
use crate::text::list;
use crate::tui::state::{App, Scene};
use crate::tui::theme::Tone;

pub fn draw(ink: &mut Ink, area: Rect, app: &App) {
    let (scene, mut area) = (app.scene(), padded(area));
    let Some(run) = scene.run else {
        let has_record = app
            .run()
            .is_some_and(|run| !run.timeline.frames().is_empty());
        let elsewhere = app
            .host
            .graph
            .topology
            .as_ref()
            .filter(|_| scene.timeline.frames().is_empty() && app.live().has_values());
        let words = match elsewhere {
            Some(topology) => {
                format!(
                    "the host is on '{topology}', so these tiles have no values until a run switches it"
                )
            }
            None if has_record => "the tiles are live; [ shows the last run".to_owned(),
            None => String::new(),
        };
        return ink.write(area, &[toned(Tone::Dim, words)]);
    };
    let (timeline, is_scrubbing) = (
        scene.timeline,
        app.deck.as_ref().is_some_and(|deck| deck.scrub.is_some()),
    );
    if is_scrubbing {
        let half = usize::from(area.width) * 3 / 5;
        ink.write(
            padded(take_right(&mut area, half)),
            &[
                toned(Tone::Accent, format!("◆ {}: ", timeline.time(scene.frame))),
                toned(Tone::Text, changes(scene)),
            ],
        );
    }
    let played_on = Some(run.played_on())
        .filter(|span| *span > Ticks::ZERO && !is_scrubbing)
        .map(|span| format!(", {span} played on"));
    let area = ink.write_right(
        area,
        &[toned(
            Tone::Dim,
            format!("{}{}", timeline.end(), played_on.unwrap_or_default()),
        )],
    );
    let axis = ink.lead(area, &[toned(Tone::Dim, "0 s ")]);
    let last = usize::from(axis.width.max(1)) - 1;
    let column = |seconds: f64| {
        ((seconds / timeline.end().seconds().max(1e-9) * last as f64).round() as usize).min(last)
    };
    let end = if run.played_on() > Ticks::ZERO {
        column(timeline.time(run.end_frame()).seconds())
    } else {
        last
    };
    let mut cells: Vec<_> = (0..=last)
        .map(|at| toned(Tone::Dim, if at <= end { "─" } else { "┄" }))
        .collect();
    Plot::boundaries(run)
        .iter()
        .for_each(|(at, _)| cells[column(*at)].1 = "┤".to_owned());
    (cells[0].1, cells[last].1) = ("├".to_owned(), "┤".to_owned());
    if is_scrubbing {
        cells[column(timeline.time(scene.frame).seconds())] = toned(Tone::Accent, "◆");
    }
    ink.write(axis, &cells);
}

fn changes(scene: Scene) -> String {
    let changed_now = |(id, member): (_, &'_ crate::model::Member)| {
        let point = scene
            .timeline
            .points(id, scene.frame)
            .last()
            .filter(|point| point.frame() == scene.frame)?;
        Some((point.order, member.name.clone()))
    };
    let mut changed: Vec<(u32, String)> = scene.graph.members().filter_map(changed_now).collect();
    changed.sort();
    match scene.frame {
        0 => "the start".to_owned(),
        _ if changed.is_empty() => "nothing changed".to_owned(),
        _ => list(
            &changed
                .into_iter()
                .map(|(_, name)| name)
                .collect::<Vec<_>>(),
            8,
        ),
    }
}
