//! A connection to the hub. Its own task reads and pings, so a paused run is never dropped.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::DevHost;
use super::api::USUAL;
use super::framing::{self, Decoder, Signal};
use super::suspension::Heartbeat;
use crate::model::Graph;
use crate::target::{MAX_REPLY_BYTES, http};

const PING_EVERY: Duration = Duration::from_secs(10);
/// The host pings every 15 s.
const LONGEST_SILENCE: Duration = Duration::from_secs(45);

type Socket =
    tokio_tungstenite::WebSocketStream<tokio_tungstenite::MaybeTlsStream<tokio::net::TcpStream>>;
type Batch = Result<Vec<Signal>, String>;

pub struct Hub {
    outgoing: mpsc::UnboundedSender<String>,
    incoming: mpsc::UnboundedReceiver<Batch>,
    fences: u64,
    heartbeat: Heartbeat,
}

impl Hub {
    pub async fn connect(host: &DevHost, graph: &Graph) -> Result<Self, String> {
        let mut url = http::url(host.base(), &["hub"]);
        let _ = url.set_scheme("ws");
        let limit = Some(MAX_REPLY_BYTES);
        let config = WebSocketConfig::default()
            .max_message_size(limit)
            .max_frame_size(limit)
            .read_buffer_size(16 << 10);
        let connecting =
            tokio_tungstenite::connect_async_with_config(url.as_str(), Some(config), true);
        let (socket, _) = timeout(USUAL, connecting)
            .await
            .map_err(|_| "the hub did not answer".to_owned())?
            .map_err(|error| format!("the hub refused the connection ({error})"))?;
        let ((outgoing, requests), (batches, incoming)) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let _ = outgoing.send(framing::HANDSHAKE.to_owned());
        let decoder = Decoder::new(graph);
        let heartbeat = Heartbeat::new(Instant::now());
        let beats = heartbeat.clone();
        tokio::spawn(async move {
            if let Err(reason) = pump(socket, decoder, requests, &batches, &beats).await {
                let _ = batches.send(Err(reason));
            }
        });
        Ok(Self {
            outgoing,
            incoming,
            fences: 0,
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
        self.fences += 1;
        let _ = self.outgoing.send(framing::fence(self.fences));
        self.fences
    }

    pub async fn next(&mut self) -> Batch {
        self.incoming
            .recv()
            .await
            .unwrap_or_else(|| Err("the hub is closed".to_owned()))
    }

    pub fn try_next(&mut self) -> Option<Batch> {
        self.incoming.try_recv().ok()
    }
}

async fn pump(
    mut socket: Socket,
    mut decoder: Decoder,
    mut requests: mpsc::UnboundedReceiver<String>,
    batches: &mpsc::UnboundedSender<Batch>,
    heartbeat: &Heartbeat,
) -> Result<(), String> {
    let closed = |error: Error| match error {
        Error::Capacity(_) => "a hub record is over the limit of 64 MiB".to_owned(),
        _ => "the hub connection closed".to_owned(),
    };
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    pings.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut heard = Instant::now();
    loop {
        tokio::select! {
            biased;
            request = requests.recv() => match request {
                Some(record) => socket.send(Message::text(record)).await.map_err(closed)?,
                None => return Ok(()),
            },
            _ = pings.tick() => {
                let now = Instant::now();
                heartbeat.beat(now);
                // A host cannot be blamed for what we were not there to hear.
                if heartbeat.suspension(now).is_some() {
                    heard = now;
                }
                if heard.elapsed() > LONGEST_SILENCE {
                    return Err("the hub fell silent".to_owned());
                }
                socket.send(Message::text(framing::PING)).await.map_err(closed)?;
            }
            message = socket.next() => {
                heard = Instant::now();
                let message = message.unwrap_or(Err(Error::ConnectionClosed)).map_err(closed)?;
                if message.is_text() || message.is_binary() {
                    let mut signals = Vec::new();
                    let fed = decoder.feed(&message.into_data(), &mut signals);
                    if !signals.is_empty() {
                        let _ = batches.send(Ok(signals));
                    }
                    fed?;
                }
            }
        }
    }
}
