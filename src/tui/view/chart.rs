//! A full chart: labelled axes, the ends of steps, the thresholds of checks, and a second curve.

use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::symbols::Marker;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Line};
use unicode_width::UnicodeWidthStr;

use super::ink::{Ink, padded, take_bottom, take_left, take_right, take_top, toned};
use super::tile::Tile;
use super::timeline;
use crate::analysis::Plot;
use crate::model::display::Reader;
use crate::text::fit;
use crate::tui::state::{App, Scene};
use crate::tui::theme::Tone;

pub struct Curve<'a> {
    pub plot: Plot,
    pub reader: Reader<'a>,
    /// The seconds at which it stops.
    pub end: f64,
}

pub struct Chart<'a> {
    pub first: Curve<'a>,
    pub second: Option<Curve<'a>>,
    /// The second curve is of the same member, so it has no axis of its own.
    pub shares_axis: bool,
    pub start: f64,
    pub limits: Vec<(f64, String)>,
    pub boundaries: Vec<(f64, i64)>,
    pub moment: Option<f64>,
}

pub fn draw(ink: &mut Ink, mut area: Rect, app: &App, path: &str, second: Option<&str>) {
    timeline::draw(ink, take_bottom(&mut area, 1), app);
    framed(ink, area, app.scene_of(path), path, second, true);
}

/// A member's whole history in a box, with the moment shown marked.
pub fn framed(
    ink: &mut Ink,
    area: Rect,
    scene: Scene,
    path: &str,
    second: Option<&str>,
    is_focused: bool,
) {
    let (tile, other) = (
        Tile::new(scene, path),
        second.and_then(|path| Tile::new(scene, path)),
    );
    let value: Vec<_> = tile
        .iter()
        .flat_map(|tile| {
            [
                tile.caveat().map(|(tone, words)| (tone, words + " ")),
                Some(tile.value()),
            ]
        })
        .flatten()
        .collect();
    let value: Vec<_> = value
        .into_iter()
        .map(|(tone, text)| (tone, fit(&text, 30)))
        .collect();
    let mut inside = padded(ink.frame(area, is_focused, &[toned(Tone::Accent, path)], &value));
    if let Some((name, other)) = second.zip(other.as_ref()) {
        ink.write_right(
            take_top(&mut inside, 1),
            &[
                toned(Tone::Second, format!("• {name} ")),
                toned(Tone::Text, fit(&other.value().1, 24)),
            ],
        );
    }
    let timeline = scene.timeline;
    let curve = |tile: &Tile| {
        let plot = Plot::of(
            scene.graph,
            timeline,
            &tile.address,
            timeline.last(),
            2 * usize::from(area.width),
        );
        Curve {
            plot,
            reader: scene.graph.reader(&tile.address),
            end: timeline.end().seconds(),
        }
    };
    let Some((tile, first)) = tile
        .as_ref()
        .map(|tile| (tile, curve(tile)))
        .filter(|(_, curve)| curve.plot.range.is_some() && !curve.plot.points.is_empty())
    else {
        let value = tile.map(|tile| tile.value()).into_iter();
        let lines: Vec<_> = value
            .chain([toned(
                Tone::Dim,
                "There is nothing to plot. For a struct, pin one of its fields with w.",
            )])
            .collect();
        return ink.page(inside, &lines, &<_>::default());
    };
    let chart = Chart {
        limits: scene
            .run
            .filter(|_| first.plot.states.is_empty())
            .map(|run| Plot::limits(run, &tile.address))
            .unwrap_or_default(),
        first,
        second: other.as_ref().map(curve),
        shares_axis: false,
        start: timeline.time(0).seconds(),
        boundaries: scene.run.map(Plot::boundaries).unwrap_or_default(),
        moment: (scene.frame < timeline.last()).then(|| timeline.time(scene.frame).seconds()),
    };
    chart.draw(ink, inside);
}

impl Chart<'_> {
    pub fn draw(&self, ink: &mut Ink, mut area: Rect) {
        let mut times = take_bottom(&mut area, 1);
        let shared = self
            .second
            .iter()
            .filter(|_| self.shares_axis)
            .filter_map(|curve| curve.plot.range);
        let also: Vec<_> = shared
            .flat_map(|(low, high)| [low, high])
            .map(|at| (at, String::new()))
            .chain(self.limits.clone())
            .collect();
        let bounds = self.first.plot.bounds(&also);
        let left = axis(ink, &mut area, &self.first, bounds, true);
        let second = self.second.as_ref().map(|curve| {
            (
                curve,
                if self.shares_axis {
                    bounds
                } else {
                    curve.plot.bounds(&[])
                },
            )
        });
        if let Some((curve, bounds)) = second.filter(|_| !self.shares_axis) {
            axis(ink, &mut area, curve, bounds, false);
        }
        if area.width < 2 || area.height == 0 {
            return;
        }
        let end = self
            .second
            .iter()
            .map(|curve| curve.end)
            .fold(self.first.end, f64::max)
            .max(self.start + 1e-3);
        let column = |seconds: f64| {
            area.x
                + (((seconds - self.start) / (end - self.start)).clamp(0.0, 1.0)
                    * f64::from(area.width - 1))
                .round() as u16
        };
        let upright = |ink: &mut Ink, seconds: f64, glyph: (Tone, String)| {
            Rect {
                x: column(seconds),
                width: 1,
                ..area
            }
            .rows()
            .for_each(|cell| ink.write(cell, std::slice::from_ref(&glyph)));
        };
        self.boundaries
            .iter()
            .take(200)
            .for_each(|(at, _)| upright(ink, *at, toned(Tone::Dim, "┊")));
        let limit_row = |height: f64| Rect {
            y: area.y + row_of(height, bounds, area.height),
            height: 1,
            ..area
        };
        self.limits.iter().for_each(|(at, _)| {
            ink.write(
                limit_row(*at),
                &[toned(Tone::Warn, "┄".repeat(area.width.into()))],
            )
        });
        self.moment
            .into_iter()
            .for_each(|at| upright(ink, at, toned(Tone::Strong, "│")));
        if let Some((curve, bounds)) = second {
            trace(
                ink,
                area,
                curve,
                [self.start, end],
                bounds,
                (Marker::Dot, Tone::Second),
            );
        }
        trace(
            ink,
            area,
            &self.first,
            [self.start, end],
            bounds,
            (Marker::Braille, Tone::Accent),
        );
        for (at, number) in self.boundaries.iter().take(200).filter(|_| area.height > 5) {
            let label = number.to_string();
            let x = column(*at).min(area.right().saturating_sub(label.len() as u16));
            ink.write(
                Rect {
                    x,
                    y: area.bottom() - 1,
                    width: label.len() as u16,
                    height: 1,
                },
                &[toned(Tone::Dim, label)],
            );
        }
        self.limits.iter().for_each(|(at, words)| {
            ink.write(
                padded(limit_row(*at)),
                &[toned(Tone::Warn, format!(" {words} "))],
            )
        });
        take_left(&mut times, left);
        for (at, label) in Plot::times(self.start, end, area.width / 9) {
            let x = column(at)
                .saturating_sub(label.len() as u16 / 2)
                .min(times.right().saturating_sub(label.len() as u16))
                .max(times.x);
            ink.write(
                Rect {
                    x,
                    width: label.len() as u16,
                    ..times
                }
                .intersection(times),
                &[toned(Tone::Dim, label)],
            );
        }
    }
}

/// Labels one side, and takes its columns off the area. Gives their number.
fn axis(ink: &mut Ink, area: &mut Rect, curve: &Curve, bounds: (f64, f64), is_left: bool) -> usize {
    let ticks = (area.height / 4).max(1);
    let heights: Vec<f64> = match curve.plot.states.len() {
        0 => (0..=ticks)
            .map(|tick| bounds.0 + (bounds.1 - bounds.0) * f64::from(tick) / f64::from(ticks))
            .collect(),
        states => (0..states).map(|state| state as f64).collect(),
    };
    let label = |height: &f64| match curve.plot.states.is_empty() {
        true => curve
            .reader
            .with_unit(curve.plot.label(curve.reader, *height)),
        false => curve.plot.label(curve.reader, *height),
    };
    let labels: Vec<String> = heights
        .iter()
        .map(|height| fit(&label(height), 14))
        .collect();
    let columns = labels
        .iter()
        .map(|label| label.width())
        .max()
        .unwrap_or_default()
        + 1;
    let side = if is_left {
        take_left(area, columns)
    } else {
        take_right(area, columns)
    };
    for (height, label) in heights.into_iter().zip(labels).filter(|_| side.height > 0) {
        let row = Rect {
            y: side.y + row_of(height, bounds, side.height),
            height: 1,
            ..side
        };
        let (tone, text) = if is_left {
            (Tone::Dim, format!("{label} "))
        } else {
            (
                Tone::Second,
                crate::text::pad(&format!(" {label}"), columns),
            )
        };
        ink.clear(row);
        ink.write_right(row, &[(tone, text)]);
    }
    columns
}

fn row_of(height: f64, (low, high): (f64, f64), rows: u16) -> u16 {
    ((((high - height) / (high - low)).clamp(0.0, 1.0) * f64::from(rows)) as u16).min(rows - 1)
}

fn trace(
    ink: &mut Ink,
    area: Rect,
    curve: &Curve,
    across: [f64; 2],
    (low, high): (f64, f64),
    (marker, tone): (Marker, Tone),
) {
    let mut sheet = ratatui::buffer::Buffer::empty(area);
    // Scaled here, since the canvas cannot cope with every span that a double can have.
    let scaled = |(at, height): (f64, f64)| {
        (
            (at - across[0]) / (across[1] - across[0]),
            (height / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0),
        )
    };
    let canvas = Canvas::default()
        .marker(marker)
        .x_bounds([0.0, 1.0])
        .y_bounds([0.0, 1.0])
        .paint(|context| {
            for stroke in curve.plot.strokes(curve.end) {
                let corners: Vec<_> = stroke
                    .into_iter()
                    .map(scaled)
                    .filter(|(x, y)| x.is_finite() && y.is_finite())
                    .collect();
                corners.windows(2).for_each(|ends| {
                    context.draw(&Line::new(
                        ends[0].0,
                        ends[0].1,
                        ends[1].0,
                        ends[1].1,
                        Color::Reset,
                    ))
                });
            }
        });
    canvas.render(area, &mut sheet);
    for position in area
        .positions()
        .filter(|position| sheet[*position].symbol() != " ")
    {
        let cell = Rect::new(position.x, position.y, 1, 1);
        ink.buffer[position].reset();
        ink.tint(cell, Tone::Text);
        ink.write(cell, &[toned(tone, sheet[position].symbol())]);
    }
}
