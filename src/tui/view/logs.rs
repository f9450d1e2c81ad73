//! The host's log up to the moment shown, or a block's messages.

use ratatui::layout::Rect;

use super::ink::{Ink, padded, take_bottom, toned, wrapped};
use super::timeline;
use crate::model::{Level, LogLine, Ticks};
use crate::text::fit;
use crate::tui::state::{App, LogView, Toned};
use crate::tui::theme::Tone;

/// The host itself keeps no more.
const MOST_LINES: usize = 2000;

pub fn draw(ink: &mut Ink, mut area: Rect, app: &App, log: &LogView) {
    timeline::draw(ink, take_bottom(&mut area, 1), app);
    let step = app
        .deck
        .as_ref()
        .filter(|_| log.only_step)
        .and_then(|deck| Some((deck.step.at, deck.shown().steps.get(deck.step.at)?)));
    let filters = [
        step.map_or("all steps".to_owned(), |(_, step)| step.name()),
        log.block.clone().unwrap_or("all blocks".to_owned()),
    ];
    let title = toned(
        Tone::Strong,
        if log.shows_messages {
            "Messages"
        } else {
            "Log"
        },
    );
    let inside = padded(ink.frame(
        area,
        true,
        &[title],
        &[toned(Tone::Dim, filters.join(" · "))],
    ));
    let mut lines = lines(app, log, step.map(|(index, _)| index));
    lines.extend(lines.is_empty().then(|| toned(Tone::Dim, "Nothing here.")));
    let lines = wrapped(&lines, inside.width);
    let from_end = log.scroll.window(lines.len(), inside.height.into());
    ink.more(inside, from_end.start);
    ink.lines(
        inside,
        &lines[lines.len() - from_end.end..lines.len() - from_end.start],
    );
}

fn lines(app: &App, log: &LogView, step: Option<usize>) -> Vec<Toned> {
    let is_of_block = |line: &LogLine| {
        log.block
            .as_ref()
            .is_none_or(|block| line.category.contains(block) || line.message.contains(block))
    };
    let scrub = app.deck.as_ref().and_then(|deck| deck.scrub);
    match (app.run(), &log.fetched) {
        (Some(run), _) if !log.shows_messages => {
            let shown = run
                .logs
                .iter()
                .filter(|logged| scrub.is_none_or(|frame| logged.frame <= frame));
            let shown = shown.filter(|logged| {
                step.is_none_or(|step| logged.step == Some(step)) && is_of_block(&logged.line)
            });
            let name = |step: Option<usize>| {
                step.map(|step| run.scenario.steps[step].name())
                    .unwrap_or_default()
            };
            let newest: Vec<Toned> = shown
                .rev()
                .take(MOST_LINES)
                .map(|logged| words(&name(logged.step), &logged.line))
                .collect();
            newest.into_iter().rev().collect()
        }
        (run, Some(Ok(fetched))) => {
            // Only a stamp from the virtual clock can be placed in the run.
            let run = run.filter(|run| run.header.host.stepped && run.header.host.clean);
            let is_shown = |line: &&LogLine| {
                let at = line.timestamp.parse().ok().map(Ticks::from_timestamp);
                let Some((run, at)) = run
                    .zip(at)
                    .filter(|(run, at)| (Ticks::ZERO..=run.timeline.end()).contains(at))
                else {
                    return true;
                };
                let is_during = |step| {
                    run.attempt(step)
                        .is_some_and(|attempt| (attempt.started..=attempt.ended).contains(&at))
                };
                step.is_none_or(is_during)
                    && scrub.is_none_or(|frame| at <= run.timeline.time(frame))
            };
            let clock = |line: &LogLine| line.timestamp.get(11..19).unwrap_or_default().to_owned();
            let shown = fetched
                .iter()
                .skip(fetched.len().saturating_sub(MOST_LINES))
                .filter(is_shown);
            shown
                .filter(|line| is_of_block(line))
                .map(|line| words(&clock(line), line))
                .collect()
        }
        (_, Some(Err(why))) => vec![toned(Tone::Warn, why)],
        (_, None) => vec![toned(Tone::Dim, "Asking the host…")],
    }
}

fn words(when: &str, line: &LogLine) -> Toned {
    let (tone, level) = match line.severity() {
        Level::Error => (Tone::Bad, "error: "),
        Level::Warning => (Tone::Warn, "warning: "),
        Level::Info => (Tone::Text, ""),
    };
    let source = line.category.rsplit('.').next().unwrap_or_default();
    (
        tone,
        fit(&format!("{when:<8} {level}{source}: {}", line.gist()), 500),
    )
}
