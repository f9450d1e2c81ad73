//! The demo DevHost's SignalR hub, which pushes each change to its clients.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde_json::Value;
use tokio::sync::mpsc::{self, UnboundedSender, WeakUnboundedSender};
use tokio::time::{Instant, interval_at};

use super::host::Host;
use super::records;

const PING_EVERY: Duration = Duration::from_secs(15);
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

/// Why a client's connection ended.
#[derive(Debug, thiserror::Error)]
enum Ending {
    #[error("the client left")]
    Left,
    #[error("the connection broke: {0}")]
    Broke(#[from] axum::Error),
    #[error("the client fell silent")]
    Silent,
    #[error("the host recycled")]
    Recycled,
}

/// Serves one client, until it leaves, falls silent after a ping, or the host recycles.
pub async fn serve(socket: WebSocket, host: Host) {
    let Err(ending) = converse(socket, &host).await;
    tracing::debug!(%ending, "the demo hub lost a client");
}

async fn converse(mut socket: WebSocket, host: &Host) -> Result<Infallible, Ending> {
    let _handshake = socket.recv().await.ok_or(Ending::Left)??;
    let accepted = Message::text(records::handshake_accepted());
    socket.send(accepted).await?;

    let (sender, mut outgoing) = mpsc::unbounded_channel();
    let mut client = Client {
        queue: sender.downgrade(),
        last_heard: None,
    };
    welcome(host, sender);

    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    loop {
        tokio::select! {
            records = outgoing.recv() => {
                let records = records.ok_or(Ending::Recycled)?;
                socket.send(Message::text(records)).await?;
            }
            _ = pings.tick() => client.ping()?,
            message = socket.recv() => {
                let message = message.ok_or(Ending::Left)??;
                client.hear(message.to_text()?)?;
            }
        }
    }
}

/// Adds a client. Whenever anyone connects, everyone is sent every value again.
fn welcome(host: &Host, client: UnboundedSender<String>) {
    let mut state = host.lock();
    state.clients.push(client);
    state.world.resend_all();
    state.publish();
}

struct Client {
    /// The host holds the only strong sender, so that it ends the connection by dropping it.
    queue: WeakUnboundedSender<String>,
    /// `None` until the client's first ping. One that never pings is never dropped for silence.
    last_heard: Option<Instant>,
}

impl Client {
    fn ping(&self) -> Result<(), Ending> {
        if let Some(last_heard) = self.last_heard
            && last_heard.elapsed() >= LONGEST_SILENCE
        {
            return Err(Ending::Silent);
        }

        self.send(records::ping())
    }

    /// Takes in one message, which may hold several records.
    fn hear(&mut self, message: &str) -> Result<(), Ending> {
        for text in message.split(records::SEPARATOR) {
            let Ok(record) = serde_json::from_str::<Value>(text) else {
                continue;
            };

            if self.last_heard.is_some() || records::is_ping(&record) {
                self.last_heard = Some(Instant::now());
            }
            if let Some(id) = record.get("invocationId") {
                self.send(records::no_such_method(id))?;
            }
        }
        Ok(())
    }

    fn send(&self, record: String) -> Result<(), Ending> {
        let queue = self.queue.upgrade().ok_or(Ending::Recycled)?;
        queue.send(record).map_err(|_| Ending::Left)
    }
}
