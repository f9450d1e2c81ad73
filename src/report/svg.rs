//! Lays a plot out on the page. The HTML template draws it.

use super::Report;
use crate::analysis::Plot;
use crate::model::{Address, Ticks};
use crate::text::fit;

const LEFT: f64 = 90.0;
const RIGHT: f64 = 700.0;
const TOP: f64 = 22.0;
const BOTTOM: f64 = 140.0;
/// Labels nearer to each other than this would collide.
const CROWDED: f64 = 14.0;

pub struct Mark {
    pub at: f64,
    pub label: String,
}

pub struct Figure {
    pub name: String,
    /// The last value, and the range.
    pub caption: String,
    pub lines: Vec<String>,
    pub heights: Vec<Mark>,
    pub times: Vec<Mark>,
    pub limits: Vec<Mark>,
    pub steps: Vec<Mark>,
    pub verdicts: Vec<Mark>,
    /// Where the scenario ended, if the run played on.
    pub played_on: Option<f64>,
}

impl Figure {
    /// One for each watched member and each that a verdict names. A struct gives one for each field.
    pub fn all(report: &Report) -> Vec<Self> {
        let graph = &report.run.graph;
        let verdicts = report
            .assessment
            .items
            .iter()
            .flat_map(|item| &item.counted)
            .map(|weighed| &weighed.verdict);
        let named = verdicts
            .flat_map(|verdict| &verdict.evidence.members)
            .filter_map(|m| graph.find(&m.path).ok());
        let members = report.run.watched().iter().cloned().chain(named);
        let parts = members.flat_map(|address| {
            if address.fields.is_empty() {
                graph.addresses(address.member)
            } else {
                vec![address]
            }
        });
        let mut seen = std::collections::HashSet::new();
        parts
            .filter(|address| seen.insert(address.clone()))
            .filter_map(|address| Self::of(report, &address))
            .collect()
    }

    fn of(report: &Report, address: &Address) -> Option<Self> {
        let (run, timeline) = (&*report.run, &report.run.timeline);
        let (plot, reader) = (
            Plot::of(&run.graph, timeline, address, timeline.last(), 600),
            run.graph.reader(address),
        );
        let (least, most) = plot.range.filter(|_| !plot.points.is_empty())?;
        let limits = if plot.states.is_empty() {
            Plot::limits(run, address)
        } else {
            Vec::new()
        };
        let ((low, high), end) = (plot.bounds(&limits), timeline.end().seconds().max(1e-3));
        let tenth = |at: f64| (at * 10.0).round() / 10.0;
        let x = |seconds: f64| tenth(LEFT + (RIGHT - LEFT) * seconds / end);
        let y = |height: f64| tenth(BOTTOM - (BOTTOM - TOP) * (height - low) / (high - low));
        let line = |stroke: &Vec<(f64, f64)>| {
            stroke
                .iter()
                .map(|&(at, height)| format!("{},{} ", x(at), y(height)))
                .collect()
        };
        let heights = match plot.states.len() {
            0 => vec![low, low.midpoint(high), high],
            states => (0..states).map(|state| state as f64).collect(),
        };
        let seen = report
            .assessment
            .items
            .iter()
            .zip(1..)
            .flat_map(|(item, n)| item.counted.iter().map(move |w| (n, &w.verdict)));
        let seen = seen.filter(|(_, verdict)| verdict.moment <= timeline.end());
        let range = format!(
            ", from {} to {}",
            reader.amount(least),
            reader.with_unit(reader.amount(most))
        );
        let last = reader.show(&timeline.value(address, timeline.last())?);
        Some(Self {
            name: run.graph.path(address),
            caption: format!(
                "ends at {}{}",
                fit(&last, 80),
                if plot.states.is_empty() { &range } else { "" }
            ),
            lines: plot.strokes(end).iter().map(line).collect(),
            heights: spaced(
                heights
                    .into_iter()
                    .map(|height| (y(height), fit(&plot.label(reader, height), 12))),
            ),
            times: spaced(
                Plot::times(0.0, end, 10)
                    .into_iter()
                    .map(|(at, label)| (x(at), label)),
            ),
            limits: spaced(
                limits
                    .iter()
                    .map(|(height, words)| (y(*height), fit(words, 14))),
            ),
            steps: spaced(
                Plot::boundaries(run)
                    .into_iter()
                    .take(200)
                    .map(|(at, number)| (x(at), number.to_string())),
            ),
            verdicts: seen
                .map(|(n, v)| Mark {
                    at: x(v.moment.seconds()),
                    label: format!("item {n}: {}", v.signature()),
                })
                .collect(),
            played_on: (run.played_on() > Ticks::ZERO)
                .then(|| x(timeline.time(run.end_frame()).seconds())),
        })
    }
}

/// Keeps every mark, and the labels of those that have room.
fn spaced(marks: impl Iterator<Item = (f64, String)>) -> Vec<Mark> {
    let mut labelled = f64::NEG_INFINITY;
    let mark = |(at, label): (f64, String)| {
        let has_room = (at - labelled).abs() >= CROWDED;
        labelled = if has_room { at } else { labelled };
        Mark {
            at,
            label: if has_room { label } else { String::new() },
        }
    };
    marks.map(mark).collect()
}
