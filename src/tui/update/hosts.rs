//! News from the hosts outside any run, and recycling them.

use std::sync::Arc;

use serde_json::Value;

use super::Done;
use crate::engine::Phase;
use crate::model::compare::same;
use crate::model::{Address, Graph, MemberId, Ticks};
use crate::scenario::Dialect;
use crate::session::{LiveUpdate, LiveValues};
use crate::target::Recycle;
use crate::tui::action::Action;
use crate::tui::message::HostJob;
use crate::tui::state::{App, Contact, Cursor, Deed, Job, Overlay, Scroll};
use crate::tui::theme::Tone;

/// The latest values that differ between two snapshots of a host.
fn changes_between(old: &LiveValues, new: &LiveValues) -> Vec<(MemberId, Value)> {
    let latest =
        |live: &LiveValues, id: MemberId| live.timeline.value(&id.into(), live.timeline.last());
    let changed = |(id, _)| {
        let value = latest(new, id)?;
        let is_same = old.contact == Contact::Connected
            && latest(old, id).is_some_and(|before| same(&before, &value));
        (!is_same).then_some((id, value))
    };
    new.graph.members().filter_map(changed).collect()
}

impl App {
    pub(super) fn live_news(&mut self, dialect: &Dialect, update: LiveUpdate) {
        match update {
            LiveUpdate::Changed(offer) => {
                if let Some(values) = offer.take() {
                    self.live_changed(!dialect.capabilities.pushes_changes, values);
                }
            }
            LiveUpdate::ConfigurationRemembered { warning } => {
                if let Some(warning) = warning {
                    self.say(Tone::Warn, warning);
                }
                self.survey();
            }
        }
    }

    fn live_changed(&mut self, is_polled: bool, new: Arc<LiveValues>) {
        let shown = if is_polled {
            &mut self.gateway
        } else {
            &mut self.host
        };
        let old = std::mem::replace(shown, Arc::clone(&new));
        if new.contact != Contact::Connected {
            return;
        }

        if !is_polled && old.is_lost() && (self.notice.is_none() || old.has_values()) {
            let again = if old.graph.len() > 0 {
                "reconnected"
            } else {
                "connected"
            };
            self.say(Tone::Good, format!("{again} to {}", self.setting.host));
        }

        let had_values = old.contact == Contact::Connected && old.has_values();
        let changes = changes_between(&old, &new);
        self.leave_record_if_it_differs(is_polled, had_values, new.timeline.end(), &changes);
    }

    /// The tiles stay on a finished run until the host is seen to have moved on from it.
    fn leave_record_if_it_differs(
        &mut self,
        is_plc: bool,
        had_values: bool,
        at: Ticks,
        values: &[(MemberId, Value)],
    ) {
        let is_idle = matches!(self.phase(), None | Some(Some(Phase::Ended { .. })));
        let graph: &Graph = if is_plc {
            &self.gateway.graph
        } else {
            &self.host.graph
        };
        let Some(deck) = self.deck.as_mut().filter(|deck| {
            is_idle && deck.is_on_record && deck.scenario.capabilities().pushes_changes != is_plc
        }) else {
            return;
        };
        let Some(run) = &deck.run else { return };
        let differs = |(id, value): &(MemberId, Value)| {
            let recorded = run
                .graph
                .find(&graph[*id].path)
                .ok()
                .map(|address| run.timeline.value(&address, run.timeline.last()));
            recorded.is_none_or(|recorded| recorded.is_some_and(|recorded| !same(&recorded, value)))
        };
        // The monitor trails our own playing on, so it brings values that the record has already left behind.
        let is_known = |(id, value): &(MemberId, Value)| {
            let had = |address: Address| {
                run.timeline
                    .points(address.member, run.timeline.last())
                    .iter()
                    .rev()
                    .any(|p| same(&p.value(&address), value))
            };
            run.graph.find(&graph[*id].path).is_ok_and(had)
        };
        let is_in_time = at == run.timeline.end() || (at < run.timeline.end() && had_values);
        let mut differing = values.iter().filter(|change| differs(change));
        deck.is_on_record =
            differing.all(|change| run.header.host.stepped && is_in_time && is_known(change));
    }

    /// The project's topologies, and the host's if it has no file.
    pub fn topology_ids(&self) -> Vec<String> {
        let files = self
            .shelf
            .library
            .iter()
            .flat_map(|library| library.topology_files())
            .map(|file| file.id.clone());
        files
            .chain(self.host.graph.topology.clone())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub(super) fn open_topologies(&mut self) -> Done {
        self.needs_host()?;
        let current = self
            .topology_ids()
            .iter()
            .position(|id| self.host.graph.topology.as_ref() == Some(id));
        self.overlays.push(Overlay::Topologies(
            Cursor::at(current.unwrap_or_default()),
            Scroll::default(),
        ));
        Ok(())
    }

    pub(super) fn recycle_by(&mut self, action: Action) -> Done {
        self.recycle(if action == Action::Reset {
            Recycle::Reset
        } else {
            Recycle::Clock {
                stepped: !self.host.stepped,
            }
        })
    }

    pub(super) fn recycle(&mut self, how: Recycle) -> Done {
        self.needs_host()?;
        // A key that is held down would otherwise queue a recycle for each repeat.
        if matches!(self.job, Some(Job::Recycle)) {
            return Err("the host is recycling already".to_owned());
        }

        let question = match &how {
            Recycle::Reset => "Reset the host?".to_owned(),
            Recycle::Switch(topology) => format!("Switch the host to '{topology}'?"),
            Recycle::Clock { stepped } => {
                format!(
                    "Restart the host on {} clock?",
                    if *stepped { "a stepped" } else { "the real" }
                )
            }
        };
        let warning = (
            Tone::Dim,
            format!("Every block on {} starts afresh.", self.setting.host),
        );
        self.confirm(
            "Recycle?",
            vec![(Tone::Text, question), warning],
            Deed::Host(HostJob::Recycle(Dialect::DALE, how)),
        );
        Ok(())
    }
}
