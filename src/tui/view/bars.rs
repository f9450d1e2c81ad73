//! The rows above and below every screen: the host, and the latest notice.

use ratatui::layout::Rect;

use super::ink::{Ink, padded, take_bottom, toned, wrapped};
use crate::tui::state::{App, Contact, Focus, Job, SPEEDS, Showing, Toned};
use crate::tui::theme::Tone;

pub fn header(ink: &mut Ink, area: Rect, app: &App) {
    let (scene, setting) = (app.scene(), &app.setting);
    let is_plc = app.is_on_gateway();
    let live = if is_plc { &app.gateway } else { &app.host };
    let recorded = app
        .run()
        .map(|run| &run.header.host)
        .filter(|_| setting.is_recorded);
    let name = recorded.map_or(
        if is_plc {
            &setting.gateway
        } else {
            &setting.host
        },
        |host| &host.url,
    );
    let name = name
        .split("://")
        .last()
        .and_then(|rest| rest.split('/').next())
        .unwrap_or(name);
    let topology = recorded
        .map_or(&live.graph.topology, |host| &host.topology)
        .clone();
    let stepped = recorded.map_or(live.stepped, |host| host.stepped);
    let clock = topology
        .is_some()
        .then(|| if stepped { "stepped" } else { "real clock" }.to_owned());
    let has_time = !scene.timeline.frames().is_empty()
        && (scene.run.is_some() || stepped)
        && (app.focus != Focus::Library || app.is_wide());
    let time = has_time.then(|| format!("t {:.1} s", scene.timeline.time(scene.frame).seconds()));
    let speed = app
        .speed
        .filter(|_| stepped)
        .map(|at| format!("{}x", SPEEDS[at]));
    let facts = [
        Some(name.to_owned()),
        topology,
        clock,
        time,
        speed,
        app.reruns_on_save.then(|| "auto".to_owned()),
    ];
    let is_demo = setting.is_demo || live.demo || scene.run.is_some_and(|run| run.header.host.demo);
    let left = [
        toned(Tone::Strong, "stepdeck"),
        toned(Tone::Warn, if is_demo { " DEMO" } else { "" }),
        toned(
            Tone::Dim,
            facts
                .into_iter()
                .flatten()
                .map(|fact| format!(" · {fact}"))
                .collect::<String>(),
        ),
    ];
    let has_host = !is_plc && !app.wants_monitor();
    let state = match &live.contact {
        _ if setting.is_recorded => toned(Tone::Info, "◆ recorded"),
        Contact::Lost(_) if !has_host && live.has_values() => toned(Tone::Bad, "✗ host lost"),
        Contact::Lost(_) if !has_host => toned(Tone::Warn, "○ no host"),
        _ if scene.showing == Showing::Past && has_time => toned(Tone::Info, "◆ record"),
        Contact::Waiting if !has_host && live.graph.len() == 0 => toned(Tone::Dim, "○ connecting"),
        _ => toned(Tone::Good, "● live"),
    };
    ink.row(padded(area), &left, &[state]);
}

/// Takes the rows that it needs off the bottom of the area.
pub fn notice(ink: &mut Ink, area: &mut Rect, app: &App) {
    let progress = match &app.job {
        Some(Job::Batch {
            total,
            tally,
            current,
            ..
        }) => {
            let filled = 20 * tally.total / (*total).max(1);
            let bar = "█".repeat(filled) + &"░".repeat(20_usize.saturating_sub(filled));
            Some(toned(
                Tone::Accent,
                format!("{bar} {}/{total} {current}  {}", tally.total, tally.words()),
            ))
        }
        Some(Job::Recycle) => Some(toned(Tone::Accent, "recycling the host…")),
        _ => None,
    };
    let is_told = app.phase().is_some()
        || app
            .deck
            .as_ref()
            .is_some_and(|deck| deck.is_own_run && app.focus != Focus::Library);
    let live = if app.is_on_gateway() {
        &app.gateway
    } else {
        &app.host
    };
    let standing = match (&app.host.holder, &live.contact) {
        _ if !app.overlays.is_empty() || !app.wants_monitor() => None,
        (Some(holder), _) if !app.is_on_gateway() => Some(toned(
            Tone::Warn,
            format!("{holder}. You can watch, or take over with !"),
        )),
        (_, Contact::Lost(why)) if !is_told || live.has_values() => Some(toned(Tone::Warn, why)),
        _ => None,
    };
    let lines: Vec<Toned> = progress
        .into_iter()
        .chain(app.notice.clone().or(standing))
        .collect();
    let lines = wrapped(&lines, padded(*area).width);
    ink.lines(padded(take_bottom(area, lines.len().min(4))), &lines);
}
