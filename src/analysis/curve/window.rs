//! The stretch of time that is on show.

use super::Signals;
use super::scale::round_step;
use crate::model::Ticks;

/// How much of the past live values show.
const LIVE_SPAN: Ticks = Ticks::whole_seconds(60);
/// The room that a timeline has to grow into at first.
const FIRST_SPAN: Ticks = Ticks::whole_seconds(5);
/// A rolling window moves by this part of its width at a time. Moving it for each new value
/// would redraw every cell of every trace.
const JUMPS_PER_WIDTH: i64 = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub start: Ticks,
    pub end: Ticks,
}

impl Window {
    pub fn starting(start: Ticks, span: Ticks) -> Self {
        Self {
            start,
            end: start + span,
        }
    }

    /// All that was recorded. A run's time counts from zero.
    pub fn whole(signals: Signals) -> Self {
        let start = match signals.run {
            Some(_) => signals.timeline.time(0).min(Ticks::ZERO),
            None => signals.timeline.time(0),
        };
        Self {
            start,
            end: signals.timeline.end(),
        }
    }

    /// What is shown with no zoom. While a timeline grows, this changes only now and then.
    pub fn unzoomed(signals: Signals) -> Self {
        let whole = Self::whole(signals);
        let seconds = whole.span().seconds();
        if whole.span() == Ticks::ZERO {
            return whole;
        }

        if signals.run.is_none() && whole.span() > LIVE_SPAN {
            return Self::rolling(whole.end, LIVE_SPAN);
        }
        if signals.is_growing() {
            let room = Ticks::from_seconds(round_step(seconds)).max(FIRST_SPAN);
            let span = match signals.run {
                Some(_) => room,
                None => room.min(LIVE_SPAN),
            };
            return Self::starting(whole.start, span.max(whole.span()));
        }
        if signals.played_on_from().is_some() {
            let step = round_step(seconds / 10.0);
            let span = Ticks::from_seconds((seconds / step).ceil() * step);
            return Self::starting(whole.start, span.max(whole.span()));
        }
        whole
    }

    /// A window that has `latest` in its last quarter.
    pub fn rolling(latest: Ticks, span: Ticks) -> Self {
        let jump = (span.0 / JUMPS_PER_WIDTH).max(1);
        let end = latest + Ticks(jump - latest.0.rem_euclid(jump));
        Self::starting(end - span, span)
    }

    pub fn span(self) -> Ticks {
        self.end - self.start
    }

    pub fn contains(self, time: Ticks) -> bool {
        (self.start..=self.end).contains(&time)
    }

    /// The smallest window that covers both.
    pub fn union(self, other: Self) -> Self {
        Self {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }

    /// This window, moved as little as it takes to lie inside `bounds`, and cut if it is longer.
    pub fn within(self, bounds: Self) -> Self {
        let span = self.span().min(bounds.span());
        let start = self.start.min(bounds.end - span).max(bounds.start);
        Self::starting(start, span)
    }
}
