//! The demo DevHost's SignalR hub.

use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::{Instant, interval_at};

use super::devhost::Host;
use crate::model::{Member, Role};

const END: char = '\x1e';
const PING_EVERY: Duration = Duration::from_secs(15);
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

pub fn event(member: &Member, value: &Value) -> String {
    let (target, argument) = match (
        &member.role,
        member
            .contract()
            .and_then(|contract| contract.endpoint.as_ref()),
    ) {
        (_, Some([provider, service, contract])) => (
            "ServiceProviderContractChanged",
            json!({"serviceProviderIdentifier": provider, "serviceIdentifier": service, "contractIdentifier": contract, "value": value}),
        ),
        (Role::Property, _) => (
            "PropertyValueChanged",
            json!({"serviceIdentifier": member.service_id, "propertyIdentifier": member.name, "value": value}),
        ),
        _ => (
            "MeasuringPointValueChanged",
            json!({"serviceIdentifier": member.service_id, "measuringPointIdentifier": member.name, "value": value}),
        ),
    };
    format!("{{\"type\":1,\"target\":\"{target}\",\"arguments\":[{argument}]}}{END}")
}

/// Serves one client, until it leaves, falls silent after a ping, or the host recycles.
pub async fn serve(mut socket: WebSocket, host: Host) -> Option<()> {
    socket.recv().await?.ok()?;
    socket
        .send(Message::text(format!("{{}}{END}")))
        .await
        .ok()?;
    let (sender, mut outgoing) = mpsc::unbounded_channel();
    let replies = sender.downgrade();
    greet(&host, sender);
    let (mut pings, mut heard) = (
        interval_at(Instant::now() + PING_EVERY, PING_EVERY),
        None::<Instant>,
    );
    loop {
        tokio::select! {
            records = outgoing.recv() => socket.send(Message::text(records?)).await.ok()?,
            _ = pings.tick() => {
                heard.is_none_or(|heard| heard.elapsed() < LONGEST_SILENCE).then_some(())?;
                replies.upgrade()?.send(format!("{{\"type\":6}}{END}")).ok()?;
            }
            message = socket.recv() => {
                let message = message?.ok()?;
                for record in message.to_text().ok()?.split(END).filter_map(|text| serde_json::from_str::<Value>(text).ok()) {
                    heard = (heard.is_some() || record["type"] == 6).then(Instant::now);
                    if let Some(id) = record.get("invocationId") {
                        let reply = json!({"type": 3, "invocationId": id, "error": "Method does not exist."});
                        replies.upgrade()?.send(format!("{reply}{END}")).ok()?;
                    }
                }
            }
        }
    }
}

/// Whenever anyone connects, everyone is sent every value again.
fn greet(host: &Host, client: mpsc::UnboundedSender<String>) {
    let mut state = host.lock();
    state.clients.push(client);
    let world = &mut state.world;
    let known = world
        .graph
        .members()
        .filter(|(id, _)| world.has_started(*id))
        .filter(|(id, member)| member.contract().is_none() || !world.value(*id).is_null());
    world.unsent = known.map(|(id, _)| (id, world.value(id).clone())).collect();
    state.publish();
}
