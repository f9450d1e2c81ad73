//! News from the hosts outside any run, and recycling them.

use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;

use super::Done;
use crate::engine::{Command, Phase};
use crate::model::compare::same;
use crate::model::{Address, Graph, MemberId, Reading, Ticks};
use crate::target::devhost::Recycle;
use crate::target::devhost::monitor::Sighting;
use crate::tui::action::Action;
use crate::tui::message::HostJob;
use crate::tui::state::{App, Contact, Cursor, Deed, Job, Live, Overlay, Scroll};
use crate::tui::theme::Tone;

impl App {
    pub(super) fn sighted(&mut self, sighting: Sighting) {
        match sighting {
            // The monitor was stopped with this on its way.
            _ if !self.wants_monitor() => {}
            Sighting::Connected(status, configuration) => {
                if self.host.is_lost() && (self.notice.is_none() || self.host.has_values()) {
                    let again = if self.host.graph.len() > 0 {
                        "reconnected"
                    } else {
                        "connected"
                    };
                    self.say(Tone::Good, format!("{again} to {}", self.setting.host));
                }
                let (graph, stepped, demo) = (configuration.graph, status.stepped, status.demo);
                self.host = Live {
                    contact: Contact::Connected,
                    graph,
                    stepped,
                    demo,
                    ..Live::default()
                };
            }
            Sighting::Changed(at, values) if self.host.contact == Contact::Connected => {
                self.leave_record_if_it_differs(false, at, &values);
                self.host.push(at, values);
            }
            Sighting::Changed(..) => {}
            Sighting::Lost(why) => self.host.contact = Contact::Lost(why),
        }
    }

    pub(super) fn polled(&mut self, polled: Result<(bool, Vec<(String, Reading)>), String>) {
        let (demo, readings) = match polled {
            Ok(found) => found,
            Err(why) => return self.gateway.contact = Contact::Lost(why),
        };
        let live = &mut self.gateway;
        (live.contact, live.demo) = (Contact::Connected, demo);
        let at = Ticks::from_duration(live.since.get_or_insert_with(Instant::now).elapsed());
        let (mut values, mut qualities) = (Vec::new(), Vec::new());
        for (path, reading) in &readings {
            let (id, last) = (
                live.graph
                    .tag(path)
                    .unwrap_or_else(|| Arc::make_mut(&mut live.graph).add_tag(path)),
                live.timeline.last(),
            );
            if !live
                .timeline
                .value(&id.into(), last)
                .is_some_and(|before| same(&before, &reading.value))
            {
                values.push((id, reading.value.clone()));
            }
            let quality = reading.quality.as_deref().unwrap_or("Good");
            qualities.extend(
                (live.timeline.quality(id, last) != Some(quality))
                    .then(|| (id, quality.to_owned())),
            );
        }
        // Nothing is added while nothing changes, so a still screen stays still.
        if !values.is_empty() || !qualities.is_empty() {
            self.leave_record_if_it_differs(true, at, &values);
            self.gateway.push(at, values);
            qualities
                .into_iter()
                .for_each(|(id, quality)| self.gateway.timeline.push_quality(id, quality));
        }
        if self.phase().is_some() {
            self.send(Command::Observed(readings));
        }
    }

    /// The tiles stay on a finished run until the host is seen to have moved on from it.
    fn leave_record_if_it_differs(
        &mut self,
        is_plc: bool,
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
        let is_in_time =
            at == run.timeline.end() || (at < run.timeline.end() && self.host.has_values());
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
            Deed::Host(HostJob::Recycle(how)),
        );
        Ok(())
    }
}
