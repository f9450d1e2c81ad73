//! How one member reads at one moment: its value, its trend, and its history as a strip.

use serde_json::Value;

use super::ink::toned;
use crate::analysis::Plot;
use crate::model::display::Reader;
use crate::model::{Address, Reading, Severity, mask};
use crate::tui::state::{Scene, Showing, Toned};
use crate::tui::theme::Tone;

const BARS: [&str; 8] = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
/// States differ in shape as well as in colour.
const SHADES: [&str; 6] = ["░", "█", "▒", "▓", "▄", "▂"];

pub struct Tile<'a> {
    scene: Scene<'a>,
    pub address: Address,
    value: Option<Value>,
}

impl<'a> Tile<'a> {
    /// `None` if the scene has no such member.
    pub fn new(scene: Scene<'a>, path: &str) -> Option<Self> {
        let address = scene.graph.find(path).ok()?;
        Some(Self {
            value: scene.timeline.value(&address, scene.frame),
            scene,
            address,
        })
    }

    pub fn reader(&self) -> Reader<'a> {
        self.scene.graph.reader(&self.address)
    }

    /// Whether it changed at the moment shown.
    pub fn is_changed(&self) -> bool {
        let (timeline, frame) = (self.scene.timeline, self.scene.frame);
        let points = timeline.points(self.address.member, frame);
        let before = points
            .iter()
            .rfind(|point| point.frame() < frame)
            .map(|point| point.value(&self.address));
        points.last().is_some_and(|point| point.frame() == frame)
            && before.is_some()
            && before != self.value
    }

    pub fn value(&self) -> Toned {
        let Some(value) = &self.value else {
            let is_output = self.scene.graph[self.address.member].contract().is_some()
                && !self.scene.timeline.frames().is_empty();
            return toned(Tone::Dim, if is_output { "never written" } else { "–" });
        };
        let tone = match self.reader().severity(value) {
            _ if self.scene.showing == Showing::Stale => Tone::Dim,
            _ if self.is_changed() => Tone::Changed,
            Some(severity) => severity_tone(severity),
            None => Tone::Strong,
        };
        toned(
            tone,
            if self.scene.graph.is_secret(&self.address) {
                mask::HIDDEN.to_owned()
            } else {
                self.reader().show(value)
            },
        )
    }

    /// What must be known before the value is trusted.
    pub fn caveat(&self) -> Option<Toned> {
        let quality = self
            .scene
            .timeline
            .quality(self.address.member, self.scene.frame);
        match quality.filter(|quality| !Reading::is_confirmed(quality)) {
            _ if self.scene.showing == Showing::Stale && self.value.is_some() => {
                Some(toned(Tone::Warn, "stale"))
            }
            doubt => {
                doubt.map(|quality| toned(Tone::Bad, quality.split('(').next().unwrap_or(quality)))
            }
        }
    }

    pub fn quality(&self) -> Option<Toned> {
        self.scene
            .timeline
            .quality(self.address.member, self.scene.frame)
            .map(|quality| toned(Tone::Dim, quality))
    }

    /// Beside the value: a caveat, a tag's quality, the latest change, or since when a state has held.
    pub fn aside(&self) -> Option<Toned> {
        let (timeline, frame, reader) = (self.scene.timeline, self.scene.frame, self.reader());
        let trend = || {
            let (changed, before) = timeline.last_change(&self.address, frame)?;
            let words = match reader
                .magnitude(self.value.as_ref()?)
                .zip(reader.magnitude(&before))
            {
                Some((now, before)) => {
                    format!(
                        "{} {}",
                        if now > before { "▲" } else { "▼" },
                        reader.difference((now - before).abs())
                    )
                }
                // Outside a run a stepped clock is seen only now and then, so the time of a change is not known.
                None if self.scene.run.is_none() => return None,
                None => format!("since {:.1} s", timeline.time(changed).seconds()),
            };
            Some(toned(Tone::Dim, words)).filter(|_| self.fields().is_empty())
        };
        self.caveat().or_else(|| self.quality()).or_else(trend)
    }

    /// The fields of a struct.
    pub fn fields(&self) -> Vec<(String, String)> {
        self.value
            .iter()
            .filter(|_| !self.scene.graph.is_secret(&self.address))
            .flat_map(|value| self.reader().fields(value))
            .collect()
    }

    pub fn plot(&self, columns: usize) -> Plot {
        Plot::of(
            self.scene.graph,
            self.scene.timeline,
            &self.address,
            self.scene.frame,
            columns,
        )
        .after_start()
    }

    /// The range of a number, in words.
    pub fn range(&self, plot: &Plot) -> Option<String> {
        let (low, high) = plot
            .range
            .filter(|(low, high)| plot.states.is_empty() && low < high)?;
        Some(format!(
            "{} to {}",
            self.reader().amount(low),
            self.reader().amount(high)
        ))
    }

    /// A sparkline or a band of states, from the start to the moment shown. `level` of `levels` is for tall ones.
    pub fn strip(&self, plot: &Plot, columns: usize, level: usize, levels: usize) -> Vec<Toned> {
        let (timeline, (low, high)) = (self.scene.timeline, plot.range.unwrap_or_default());
        let (start, end) = (timeline.time(0).seconds(), timeline.end().seconds());
        // A short history gets a column a second, and a long one is squeezed to fit.
        let span =
            ((end - start) / (columns.max(2) - 1) as f64).max(if end - start < columns as f64 {
                1.0
            } else {
                0.0
            });
        let used = (((timeline.time(self.scene.frame).seconds() - start) / span).ceil() as usize
            + 1)
        .min(columns);
        let (mut points, mut held, mut shown) = (plot.points.iter().peekable(), None, None);
        let mut column = |n: usize| {
            let within = std::iter::from_fn(|| {
                points.next_if(|(at, _)| *at <= start + span * n as f64 + 1e-9 || n + 1 == used)
            });
            let heights: Vec<Option<f64>> = within.map(|(_, height)| *height).collect();
            // A brief excursion is what a column should show.
            let away = |height: &&Option<f64>| {
                height
                    .zip(shown)
                    .map_or(0.0, |(a, b): (f64, f64)| (a - b).abs())
            };
            let farthest = heights
                .iter()
                .max_by(|a, b| away(a).total_cmp(&away(b)))
                .copied();
            shown = farthest
                .filter(|_| n + 1 < used)
                .or(heights.last().copied())
                .unwrap_or(held);
            held = heights.last().copied().unwrap_or(held);
            shown
        };
        let is_stale = self.scene.showing == Showing::Stale;
        let glyph = |height: Option<f64>| match (
            height,
            height.and_then(|height| plot.states.get(height as usize)),
        ) {
            (None, _) => toned(Tone::Dim, " "),
            (Some(height), Some(state)) => {
                let tone = self.reader().severity(state).map_or(
                    if height == 0.0 {
                        Tone::Dim
                    } else {
                        Tone::Accent
                    },
                    severity_tone,
                );
                toned(
                    if is_stale { Tone::Dim } else { tone },
                    SHADES[height as usize % SHADES.len()],
                )
            }
            (Some(height), None) => {
                let share = if low < high {
                    (height - low) / (high - low)
                } else {
                    0.0
                };
                let eighths = (share * (8 * levels - 1) as f64).round() as usize;
                toned(
                    if is_stale { Tone::Dim } else { Tone::Accent },
                    eighths
                        .checked_sub(8 * level)
                        .map_or(" ", |at| BARS[at.min(7)]),
                )
            }
        };
        (0..used)
            .filter(|_| !plot.points.is_empty())
            .map(&mut column)
            .map(glyph)
            .collect()
    }
}

fn severity_tone(severity: Severity) -> Tone {
    match severity {
        Severity::Success => Tone::Good,
        Severity::Info => Tone::Info,
        Severity::Warning => Tone::Warn,
        Severity::Error => Tone::Bad,
    }
}
