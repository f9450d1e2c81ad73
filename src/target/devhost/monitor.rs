//! Watches a host's values outside any run. It only reads, so it may share a host with someone else's run.

use std::convert::Infallible;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep};

use super::framing::Signal;
use super::hub::Hub;
use super::link::{not_finite, unencodable_member};
use super::mirror::{History, Mirror};
use super::{Configuration, DevHost, HostStatus};
use crate::model::{MemberId, Ticks, mask};

/// Events are gathered for this long, which bounds the rate of sightings.
const GATHER: Duration = Duration::from_millis(100);
const RETRY: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(2)];

#[derive(Debug)]
pub enum Sighting {
    Connected(HostStatus, Configuration),
    /// With write-only values hidden.
    Changed(Ticks, Vec<(MemberId, Value)>),
    Lost(String),
}

/// Reports until it is dropped, and reconnects by itself.
pub async fn watch(host: DevHost, mut report: impl FnMut(Sighting)) {
    let (mut pause, mut last_reason) = (RETRY[0], None);
    loop {
        let began = Instant::now();
        let Err(reason) = follow(&host, &mut |sighting| {
            last_reason = None;
            report(sighting);
        })
        .await;
        if last_reason.replace(reason.clone()).as_ref() != Some(&reason) {
            report(Sighting::Lost(reason));
        }
        pause = if began.elapsed() > RETRY[1] {
            RETRY[0]
        } else {
            (pause * 2).min(RETRY[1])
        };
        sleep(pause).await;
    }
}

async fn follow(host: &DevHost, report: &mut impl FnMut(Sighting)) -> Result<Infallible, String> {
    let status = host.greet().await.map_err(|fault| fault.to_string())?;
    let configuration = host
        .configuration()
        .await
        .map_err(|fault| fault.to_string())?;
    let (graph, stepped, began) = (configuration.graph.clone(), status.stepped, Instant::now());
    let mut hub = Hub::connect(host, &graph).await?;
    let mut mirror = Mirror::new(graph.clone());
    // A hub that closes at once is not worth announcing.
    let mut greeting = Some(Sighting::Connected(status, configuration));
    hub.send_fence();
    loop {
        let first = hub.next().await;
        if greeting.is_none() {
            sleep(GATHER).await;
        }
        for batch in std::iter::once(first)
            .chain(std::iter::from_fn(|| hub.try_next()))
            .collect::<Vec<_>>()
        {
            let signals = match batch {
                Ok(signals) => signals,
                Err(why) => {
                    return Err(unencodable_member(host, &graph)
                        .await
                        .map_or(why, |path| not_finite(&path)));
                }
            };
            for signal in signals {
                if let Signal::Value(member, value) = signal {
                    mirror.observe(member, value);
                }
            }
        }
        greeting.take().into_iter().for_each(&mut *report);
        // Only the values are shown, so what the mirror keeps to tell who wrote them can go.
        mirror.connected(History::Unknown);
        mirror.fenced(true);
        let changes = mirror.take_changes();
        if !changes.is_empty() {
            let at = match stepped {
                true => host
                    .status()
                    .await
                    .map_err(|fault| fault.to_string())?
                    .clock(),
                false => Ticks::from_duration(began.elapsed()),
            };
            let hidden = changes
                .into_iter()
                .map(|(id, reading)| (id, mask::secrets(&graph[id].schema, reading.value)));
            report(Sighting::Changed(at, hidden.collect()));
        }
    }
}
