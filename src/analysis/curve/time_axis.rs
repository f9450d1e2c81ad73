//! Round times along a window.

use super::Window;
use super::scale::round_step;
use crate::model::Ticks;

/// From here on, a count of seconds is harder to read than hours, minutes and seconds.
const CLOCK_FROM: Ticks = Ticks::whole_seconds(7200);
/// The steps that are round on a clock, in seconds.
const CLOCK_STEPS: [f64; 12] = [
    15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0, 3600.0, 7200.0, 21_600.0, 43_200.0,
];
const DAY: f64 = 86_400.0;

/// Round times that cut a window into at most `parts`, each with its label.
pub fn time_ticks(window: Window, parts: usize) -> Vec<(Ticks, String)> {
    let least = (window.span().seconds() / parts.max(1) as f64).max(1e-3);
    let seconds = if window.end < CLOCK_FROM || least <= 10.0 {
        round_step(least)
    } else {
        let on_clock = CLOCK_STEPS.into_iter().find(|step| *step >= least);
        on_clock.unwrap_or_else(|| round_step((least / DAY).max(1.0)) * DAY)
    };
    let step = Ticks((seconds * 1e7).round() as i64);

    let first = window.start + Ticks((step.0 - window.start.0.rem_euclid(step.0)) % step.0);
    std::iter::successors(Some(first), |&time| Some(time + step))
        .take(parts.max(1) + 1)
        .take_while(|time| *time <= window.end)
        .map(|time| (time, time_label(window, time)))
        .collect()
}

/// A time, in the form that suits the window.
pub fn time_label(window: Window, time: Ticks) -> String {
    if window.end < CLOCK_FROM || time < Ticks::ZERO {
        return time.to_string();
    }
    let milliseconds = time.0 / 10_000;
    let seconds = milliseconds / 1000;
    let fraction = format!(".{:03}", milliseconds % 1000);
    format!(
        "{}:{:02}:{:02}{}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        fraction.trim_end_matches(['0', '.'])
    )
}
