//! Holds the host's timers during a pause on a real clock, and lets them go again.

use std::time::Duration;

use super::interface::EventSink;
use super::observer::Observer;
use crate::model::Ticks;
use crate::record::Event;
use crate::target::{Fault, Target};

/// How long the host has to resume when the run goes on.
pub const USUAL_PATIENCE: Duration = Duration::from_secs(30);
/// How long it has when the run is cut short. A player that is leaving has under a second for this
/// and for the run's ending.
pub const LAST_PATIENCE: Duration = Duration::from_millis(500);

/// Does nothing where timers cannot be held, or are held already. Only a lost host is an error. Any
/// other fault is noted, and the plant runs on.
pub async fn hold<T: Target>(
    observer: &mut Observer<T>,
    sink: &mut dyn EventSink,
) -> Result<(), Fault> {
    let can_hold = observer.script.scenario.capabilities().can_hold_timers;
    if !can_hold || observer.target.is_stepped() || observer.timers_held_since.is_some() {
        return Ok(());
    }

    match observer.target.hold_timers().await {
        Ok(()) => {
            let now = observer.target.now();
            tracing::debug!(at = %now, "the host's timers are held");
            observer.timers_held_since = Some(now);
            sink.event(mark(now, true));
        }
        Err(lost @ Fault::Lost(_)) => return Err(lost),
        Err(fault) => sink.event(Event::Note(fault.without(&observer.secrets).to_string())),
    }
    Ok(())
}

/// Ends the hold, if there is one, and gives its length. If the host does not resume, the run's
/// notes say how to make it.
pub async fn release<T: Target>(
    observer: &mut Observer<T>,
    sink: &mut dyn EventSink,
    patience: Duration,
) -> Result<Ticks, Fault> {
    // The target is asked even with no hold on record, since a request for one may have been cut
    // short after the host had it.
    let released = observer.target.release_timers(patience).await;

    let mut length = Ticks::ZERO;
    if let Some(since) = observer.timers_held_since.take() {
        let now = observer.target.now();
        length = now - since;
        tracing::debug!(%length, "the hold of the host's timers ends");
        sink.event(mark(now, false));
    }

    if let Err(fault) = released {
        let fault = fault.without(&observer.secrets);
        sink.event(Event::Note(fault.to_string()));
        return Err(fault);
    }
    Ok(length)
}

/// The frame with which a hold begins or ends.
fn mark(at: Ticks, is_held: bool) -> Event {
    Event::Changes {
        at,
        values: Vec::new(),
        qualities: Vec::new(),
        timers_held: Some(is_held),
    }
}
