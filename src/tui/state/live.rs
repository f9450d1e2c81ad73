//! A host's values outside any run, and the choice between them and the record.

use std::sync::Arc;

use super::{App, Overlay};
use crate::model::Graph;
use crate::record::{Run, Timeline};
use crate::session::LiveValues;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Showing {
    /// The host as it is now.
    Present,
    /// The last that was seen of a host that is gone.
    Stale,
    /// A moment of a run, whatever the host is doing.
    Past,
}

/// The values that tiles, charts and the explorer show.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub graph: &'a Arc<Graph>,
    pub timeline: &'a Timeline,
    pub frame: usize,
    /// The run that the timeline belongs to, unless it is a live one.
    pub run: Option<&'a Run>,
    pub showing: Showing,
}

impl App {
    /// The host of the selected scenario.
    pub fn live(&self) -> &LiveValues {
        if self
            .deck
            .as_ref()
            .is_some_and(|deck| !deck.scenario.capabilities().pushes_changes)
        {
            &self.gateway
        } else {
            &self.host
        }
    }

    /// Where to find a member. A tag that was pinned after its run began is in no record, and is shown as it is polled.
    pub fn scene_of(&self, path: &str) -> Scene<'_> {
        let (
            scene,
            LiveValues {
                graph, timeline, ..
            },
        ) = (self.scene(), &*self.gateway);
        let is_only_polled = scene.showing != Showing::Past
            && scene.graph.tag(path).is_none()
            && graph.tag(path).is_some();
        if is_only_polled {
            Scene {
                graph,
                timeline,
                frame: timeline.last(),
                run: None,
                ..scene
            }
        } else {
            scene
        }
    }

    pub fn scene(&self) -> Scene<'_> {
        let live = self.live();
        let now = if live.is_lost() {
            Showing::Stale
        } else {
            Showing::Present
        };
        let deck = self.deck.as_ref();
        let topology = deck.and_then(|deck| deck.scenario.topology());
        let fits =
            live.has_values() && (topology.is_none() || live.graph.topology.as_deref() == topology);
        if let Some((deck, run)) = deck
            .zip(self.run())
            .filter(|(_, run)| !run.timeline.frames().is_empty())
        {
            let is_judging = self
                .overlays
                .iter()
                .any(|overlay| matches!(overlay, Overlay::Verdict(_) | Overlay::Diff(_)));
            if deck.scrub.is_some() || deck.is_on_record || is_judging || !fits {
                let showing = if deck.is_on_record && deck.scrub.is_none() {
                    now
                } else {
                    Showing::Past
                };
                let frame = deck.scrub.unwrap_or(run.timeline.last());
                return Scene {
                    graph: &run.graph,
                    timeline: &run.timeline,
                    frame,
                    run: Some(run),
                    showing,
                };
            }
        }
        // While another scenario has the host the monitor is off, and that run's record is the present.
        let playing = self
            .playing()
            .and_then(|deck| deck.run.as_ref())
            .filter(|_| !self.wants_monitor());
        if let Some(Run {
            graph, timeline, ..
        }) = playing
            .map(|run| &**run)
            .filter(|run| topology.is_some() && run.scenario.topology() == topology)
        {
            return Scene {
                graph,
                timeline,
                frame: timeline.last(),
                run: None,
                showing: now,
            };
        }
        let showing = if self.wants_monitor() {
            now
        } else {
            Showing::Stale
        };
        let remembered = topology.and_then(|topology| self.shelf.survey.graphs.get(topology));
        let (graph, timeline) = match fits {
            true => (&live.graph, &live.timeline),
            false => (
                remembered.unwrap_or(&self.blank.graph),
                &self.blank.timeline,
            ),
        };
        Scene {
            graph,
            timeline,
            frame: timeline.last(),
            run: None,
            showing,
        }
    }
}
