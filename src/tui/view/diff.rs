//! This run against the judged or the last green one: what changed, the members as they diverged, and both curves.

use ratatui::layout::Rect;

use super::chart::{Chart, Curve};
use super::ink::{Ink, padded, take_left, take_top, toned};
use crate::analysis::Plot;
use crate::record::Run;
use crate::text::age;
use crate::tui::state::{App, Comparison, Scroll};
use crate::tui::theme::Tone;

pub fn draw(
    ink: &mut Ink,
    mut area: Rect,
    app: &App,
    Comparison {
        baseline,
        is_judged,
        diff,
        cursor,
    }: &Comparison,
) {
    let Some(run) = app.run() else { return };
    let (title, key) = if *is_judged {
        ("Since the judged run", "• judged")
    } else {
        ("Since the last green run", "• green")
    };
    let rows = usize::from(area.height);
    let mut changes: Vec<_> = diff
        .causes
        .iter()
        .map(|cause| toned(Tone::Warn, cause))
        .collect();
    changes.extend(changes.is_empty().then(|| {
        toned(
            Tone::Dim,
            "The file, the topology and the commit are the same.",
        )
    }));
    changes.extend(diff.results.iter().map(|result| toned(Tone::Text, result)));
    let then = [toned(
        Tone::Dim,
        format!("{}, {} ago", baseline.id(), age(baseline.header.started)),
    )];
    let top = take_top(&mut area, changes.len().min(rows / 5).max(1) + 2);
    let inside = padded(ink.frame(top, false, &[toned(Tone::Strong, title)], &then));
    ink.page(inside, &changes, &Scroll::default());
    let middle = take_top(
        &mut area,
        diff.members.len().clamp(1, (rows * 3 / 10).max(1)) + 2,
    );
    let inside = padded(ink.frame(
        middle,
        true,
        &[toned(Tone::Strong, "Members, as they diverged")],
        &[toned(Tone::Dim, "● watched")],
    ));
    let window = cursor.window(diff.members.len(), inside.height.into());
    ink.more(inside, diff.members.len() - window.end);
    for (index, whole) in window.zip(inside.rows()) {
        let (member, mut row) = (&diff.members[index], whole);
        let name = [
            toned(Tone::Dim, format!("{:>8} ", member.at)),
            toned(Tone::Accent, if member.watched { "● " } else { "  " }),
        ];
        ink.write(
            take_left(&mut row, (usize::from(whole.width) * 3 / 5).min(70)),
            &[&name[..], &[toned(Tone::Text, &member.path)]].concat(),
        );
        ink.write(
            padded(row),
            &[
                toned(Tone::Second, &member.before),
                toned(Tone::Dim, " → "),
                toned(Tone::Accent, &member.after),
            ],
        );
        if index == cursor.at {
            ink.select(whole);
        }
    }
    let Some(member) = diff.members.get(cursor.at) else {
        return ink.write(
            inside,
            &[toned(
                Tone::Dim,
                "No member differs, as far as both runs went.",
            )],
        );
    };
    let legend = [
        toned(Tone::Second, key),
        toned(Tone::Dim, " · "),
        toned(Tone::Accent, "⠤ this run"),
    ];
    let inside = padded(ink.frame(area, false, &[toned(Tone::Text, &member.path)], &legend));
    if let Some((mut first, mut second)) =
        curve(run, &member.path, area).zip(curve(baseline, &member.path, area))
    {
        first.plot.share_states(&mut second.plot);
        let moment = app
            .deck
            .as_ref()
            .and_then(|deck| deck.scrub)
            .map_or(member.at, |frame| run.timeline.time(frame));
        let (limits, boundaries) = (Vec::new(), Plot::boundaries(run));
        Chart {
            first,
            second: Some(second),
            shares_axis: true,
            start: 0.0,
            limits,
            boundaries,
            moment: Some(moment.seconds()),
        }
        .draw(ink, inside);
    }
}

fn curve<'a>(run: &'a Run, path: &str, area: Rect) -> Option<Curve<'a>> {
    let (address, timeline) = (run.graph.find(path).ok()?, &run.timeline);
    let plot = Plot::of(
        &run.graph,
        timeline,
        &address,
        timeline.last(),
        2 * usize::from(area.width),
    );
    plot.range.map(|_| Curve {
        plot,
        reader: run.graph.reader(&address),
        end: timeline.end().seconds(),
    })
}
