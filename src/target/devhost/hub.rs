//! A connection to the hub. Its own task reads and pings, so a paused run is never dropped.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tracing::{Level, debug, info, trace};

use super::client::{DevHost, USUAL_TIMEOUT};
use super::error::HubError;
use super::framing::{self, Decoder, FramingError, Signal};
use super::suspension::Heartbeat;
use crate::model::{Graph, Member, mask};
use crate::target::trace::shortened;
use crate::target::{MAX_REPLY_BYTES, http};

const PING_EVERY: Duration = Duration::from_secs(10);
/// The host pings every 15 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(45);
/// Records are small, so the library's much larger default would be wasted.
const READ_BUFFER_BYTES: usize = 16 << 10;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The signals of one WebSocket message, or the reason why no more will come.
pub type Batch = Result<Vec<Signal>, HubError>;

/// The run's end of the connection. Dropping it ends the task.
pub struct Hub {
    outgoing: UnboundedSender<String>,
    incoming: UnboundedReceiver<Batch>,
    last_fence: u64,
    heartbeat: Heartbeat,
}

impl Hub {
    pub async fn connect(host: &DevHost, graph: &Arc<Graph>) -> Result<Self, HubError> {
        let socket = open_socket(host).await.inspect_err(trace_loss)?;

        let (outgoing, records) = unbounded_channel();
        let (batches, incoming) = unbounded_channel();
        let _ = outgoing.send(framing::HANDSHAKE.to_owned());

        let heartbeat = Heartbeat::new(Instant::now());
        let connection = Connection {
            socket,
            decoder: Decoder::new(graph),
            graph: Arc::clone(graph),
            records,
            batches,
            heartbeat: heartbeat.clone(),
            last_heard: Instant::now(),
        };
        tokio::spawn(connection.run());

        Ok(Self {
            outgoing,
            incoming,
            last_fence: 0,
            heartbeat,
        })
    }

    /// About how long this process was suspended, if it has only just come back. The host drops a
    /// client that is silent for 30 s, or that stops reading.
    pub fn suspension(&self) -> Option<Duration> {
        self.heartbeat.suspension(Instant::now())
    }

    /// Sends a fence, and gives the id that will come back.
    pub fn send_fence(&mut self) -> u64 {
        self.last_fence += 1;
        let _ = self.outgoing.send(framing::fence(self.last_fence));
        self.last_fence
    }

    /// Waits for the next batch. Dropping the future loses nothing.
    pub async fn next(&mut self) -> Batch {
        let batch = self.incoming.recv().await;
        batch.unwrap_or(Err(HubError::AlreadyClosed))
    }

    /// The next batch, if one has arrived already.
    pub fn try_next(&mut self) -> Option<Batch> {
        self.incoming.try_recv().ok()
    }
}

async fn open_socket(host: &DevHost) -> Result<Socket, HubError> {
    let mut url = http::url(host.base(), &["hub"]);
    let _ = url.set_scheme("ws");
    debug!(%url, "connecting to the hub");

    let config = WebSocketConfig::default()
        .max_message_size(Some(MAX_REPLY_BYTES))
        .max_frame_size(Some(MAX_REPLY_BYTES))
        .read_buffer_size(READ_BUFFER_BYTES);
    // A fence is a few bytes that a run waits for, so it must not be held back.
    let disable_nagle = true;
    let connecting = connect_async_with_config(url.as_str(), Some(config), disable_nagle);

    match timeout(USUAL_TIMEOUT, connecting).await {
        Ok(Ok((socket, _response))) => Ok(socket),
        Ok(Err(error)) => Err(HubError::Refused {
            cause: error.to_string(),
        }),
        Err(_) => Err(HubError::NoAnswer),
    }
}

/// The task's end of the connection.
struct Connection {
    socket: Socket,
    decoder: Decoder,
    graph: Arc<Graph>,
    /// The records that the [`Hub`] wants sent.
    records: UnboundedReceiver<String>,
    batches: UnboundedSender<Batch>,
    heartbeat: Heartbeat,
    last_heard: Instant,
}

impl Connection {
    async fn run(mut self) {
        if let Err(error) = self.serve().await {
            trace_loss(&error);
            let _ = self.batches.send(Err(error));
        }
    }

    /// Ends without an error once the [`Hub`] is dropped.
    async fn serve(&mut self) -> Result<(), HubError> {
        let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
        pings.set_missed_tick_behavior(MissedTickBehavior::Delay);

        loop {
            // Reading comes last, so that a flood of events cannot hold up a fence or a ping.
            tokio::select! {
                biased;
                record = self.records.recv() => match record {
                    Some(record) => self.send(record).await?,
                    None => return Ok(()),
                },
                _ = pings.tick() => self.ping().await?,
                message = self.socket.next() => {
                    let message = message.ok_or(HubError::Disconnected)?;
                    self.receive(message.map_err(socket_error)?)?;
                }
            }
        }
    }

    async fn send(&mut self, record: String) -> Result<(), HubError> {
        trace!(record, "hub record sent");
        let sent = self.socket.send(Message::text(record)).await;
        sent.map_err(socket_error)
    }

    /// Shows the host that we are alive, and makes sure that it is too.
    async fn ping(&mut self) -> Result<(), HubError> {
        let now = Instant::now();
        self.heartbeat.beat(now);

        // A host cannot be blamed for what we were not there to hear.
        if self.heartbeat.suspension(now).is_some() {
            self.last_heard = now;
        }
        if self.last_heard.elapsed() > LONGEST_SILENCE {
            return Err(HubError::Silent);
        }

        self.send(framing::PING.to_owned()).await
    }

    fn receive(&mut self, message: Message) -> Result<(), HubError> {
        self.last_heard = Instant::now();
        if !message.is_text() && !message.is_binary() {
            return Ok(());
        }

        // The signals that came before a bad record are passed on all the same.
        let mut signals = Vec::new();
        let outcome = self.decoder.feed(&message.into_data(), &mut signals);
        if !signals.is_empty() {
            self.trace_values(&signals);
            let _ = self.batches.send(Ok(signals));
        }
        Ok(outcome?)
    }

    fn trace_values(&self, signals: &[Signal]) {
        if !tracing::enabled!(Level::TRACE) {
            return;
        }

        for signal in signals {
            if let Signal::Value(id, value) = signal {
                let member = &self.graph[*id];
                trace!(member = member.path, value = %masked(member, value), "hub event");
            }
        }
    }
}

fn masked(member: &Member, value: &Value) -> String {
    let value = mask::secrets(&member.schema, value.clone());
    shortened(&value.to_string())
}

fn socket_error(error: tungstenite::Error) -> HubError {
    debug!(%error, "the hub's socket failed");
    match error {
        tungstenite::Error::Capacity(_) => FramingError::TooLarge.into(),
        _ => HubError::Disconnected,
    }
}

fn trace_loss(error: &HubError) {
    match error {
        HubError::Framing(cause) if cause.quotes_host() => {
            info!("lost the hub, which sent an error or a garbled record");
        }
        _ => info!(cause = %error, "lost the hub"),
    }
}
