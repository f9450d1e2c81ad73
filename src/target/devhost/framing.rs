//! SignalR's JSON protocol: records that end in 0x1E, and the three events that a DevHost sends.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tracing::trace;

use crate::model::{Graph, MAX_DEPTH, Member, MemberId, is_deeper};
use crate::target::MAX_REPLY_BYTES;
use crate::text::fit;

const END: u8 = 0x1e;
pub const HANDSHAKE: &str = "{\"protocol\":\"json\",\"version\":1}\x1e";
pub const PING: &str = "{\"type\":6}\x1e";

// The types of record that matter to us.
const INVOCATION: u8 = 1;
const COMPLETION: u8 = 3;
const CLOSE: u8 = 7;

/// The methods that the host invokes to send a value.
const EVENTS: [&str; 3] = [
    "PropertyValueChanged",
    "MeasuringPointValueChanged",
    "ServiceProviderContractChanged",
];

/// Joins the parts of an address. No identifier holds it.
const SEPARATOR: &str = "\0";

/// A call of a method that does not exist. Its error comes back behind every event sent before it.
pub fn fence(id: u64) -> String {
    format!("{{\"type\":1,\"invocationId\":\"{id}\",\"target\":\"Fence\",\"arguments\":[]}}\x1e")
}

#[derive(Debug, PartialEq)]
pub enum Signal {
    Value(MemberId, Value),
    /// The fence with this id has come back.
    Fence(u64),
}

/// A record after which the connection is of no further use.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FramingError {
    #[error("a hub record is over the limit of 64 MiB")]
    TooLarge,
    #[error("the hub sent a record that makes no sense: {excerpt}")]
    Garbled { excerpt: String },
    #[error("the value of {name} nests over the limit of {MAX_DEPTH} levels")]
    TooDeep { name: String },
    #[error("the host closed its hub")]
    Closed,
    #[error("the host closed its hub: {reason}")]
    ClosedWithReason { reason: String },
}

impl FramingError {
    fn garbled(record: &[u8]) -> Self {
        Self::Garbled {
            excerpt: fit(&String::from_utf8_lossy(record), 80),
        }
    }

    /// Whether its words repeat the host's, which may hold a secret.
    pub fn quotes_host(&self) -> bool {
        matches!(self, Self::Garbled { .. } | Self::ClosedWithReason { .. })
    }
}

/// It borrows from the bytes where it can, since a busy host sends thousands of records a second.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    /// The answer to the handshake has none.
    #[serde(rename = "type")]
    kind: Option<u8>,
    #[serde(rename = "target", borrow, default)]
    method: Cow<'a, str>,
    #[serde(borrow, default)]
    arguments: Vec<&'a RawValue>,
    invocation_id: Option<String>,
    error: Option<String>,
}

/// The argument of any of the three events.
#[derive(Deserialize)]
struct Event<'a> {
    /// Empty unless the member is a contract.
    #[serde(rename = "serviceProviderIdentifier", borrow, default)]
    provider: Cow<'a, str>,
    #[serde(rename = "serviceIdentifier", borrow)]
    service: Cow<'a, str>,
    #[serde(
        rename = "propertyIdentifier",
        alias = "measuringPointIdentifier",
        alias = "contractIdentifier",
        borrow
    )]
    name: Cow<'a, str>,
    #[serde(default)]
    value: Value,
}

impl<'a> Record<'a> {
    fn event(&self) -> Option<Event<'a>> {
        let argument: &'a RawValue = self.arguments.first()?;
        serde_json::from_str(argument.get()).ok()
    }
}

/// Turns the hub's bytes, cut anywhere, into signals about one graph.
pub struct Decoder {
    /// The start of a record whose end has not arrived.
    pending: Vec<u8>,
    /// Several blocks can share one contract endpoint, and so one address.
    members_by_address: HashMap<String, Vec<MemberId>>,
    /// The address of the latest event. The buffer is kept, so that a look-up allocates nothing.
    address: String,
}

impl Decoder {
    pub fn new(graph: &Graph) -> Self {
        let mut members_by_address: HashMap<String, Vec<MemberId>> = HashMap::new();
        for (id, member) in graph.members() {
            if let Some(address) = address_of(member) {
                members_by_address.entry(address).or_default().push(id);
            }
        }

        Self {
            pending: Vec::new(),
            members_by_address,
            address: String::new(),
        }
    }

    /// Adds the signals that `bytes` complete. Those before an error are added too.
    pub fn feed(&mut self, bytes: &[u8], signals: &mut Vec<Signal>) -> Result<(), FramingError> {
        for piece in bytes.split_inclusive(|&byte| byte == END) {
            if self.pending.len() + piece.len() > MAX_REPLY_BYTES {
                return Err(FramingError::TooLarge);
            }
            let Some(ending) = piece.strip_suffix(&[END]) else {
                self.pending.extend_from_slice(piece);
                continue;
            };

            // Most records arrive in one piece, and are not copied.
            if self.pending.is_empty() {
                self.decode(ending, signals)?;
            } else {
                let mut record = std::mem::take(&mut self.pending);
                record.extend_from_slice(ending);
                self.decode(&record, signals)?;
            }
        }
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8], signals: &mut Vec<Signal>) -> Result<(), FramingError> {
        let Ok(record) = serde_json::from_slice::<Record>(bytes) else {
            trace!(bytes = bytes.len(), "hub record that cannot be read");
            return Err(FramingError::garbled(bytes));
        };

        if record.kind == Some(INVOCATION) && EVENTS.contains(&record.method.as_ref()) {
            let event = record.event().ok_or_else(|| FramingError::garbled(bytes))?;
            return self.deliver(&event, signals);
        }

        trace!(
            kind = record.kind,
            method = &*record.method,
            invocation = record.invocation_id,
            bytes = bytes.len(),
            "hub record"
        );
        match (record.kind, record.error) {
            (Some(COMPLETION), _) => {
                if let Some(id) = record.invocation_id.and_then(|id| id.parse().ok()) {
                    signals.push(Signal::Fence(id));
                }
                Ok(())
            }
            (Some(CLOSE), None) => Err(FramingError::Closed),
            (Some(CLOSE) | None, Some(reason)) => Err(FramingError::ClosedWithReason {
                reason: fit(&reason, 200),
            }),
            _ => Ok(()),
        }
    }

    /// Gives an event's value to each member at its address. The hub traces those signals, since it
    /// has the schemas to mask them by.
    fn deliver(&mut self, event: &Event, signals: &mut Vec<Signal>) -> Result<(), FramingError> {
        if is_deeper(&event.value, MAX_DEPTH) {
            return Err(FramingError::TooDeep {
                name: event.name.to_string(),
            });
        }

        self.address.clear();
        self.address.extend([
            &event.provider,
            SEPARATOR,
            &event.service,
            SEPARATOR,
            &event.name,
        ]);

        let Some(members) = self.members_by_address.get(&self.address) else {
            trace!(
                provider = &*event.provider,
                service = &*event.service,
                name = &*event.name,
                "hub event for no known member"
            );
            return Ok(());
        };
        for &member in members {
            signals.push(Signal::Value(member, event.value.clone()));
        }
        Ok(())
    }
}

/// The provider, service and name that a member's events bear. `None` for an unwired contract.
fn address_of(member: &Member) -> Option<String> {
    match member.contract() {
        Some(contract) => Some(contract.endpoint.as_ref()?.join(SEPARATOR)),
        None => Some(["", &member.service_id, &member.name].join(SEPARATOR)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_past_the_limit_is_refused_before_it_ends() {
        let mut decoder = Decoder::new(&Graph::default());
        let megabyte = vec![b' '; 1 << 20];

        let refusal = (0..100).find_map(|fed| {
            let error = decoder.feed(&megabyte, &mut Vec::new()).err()?;
            Some((fed, error.to_string()))
        });

        assert_eq!(
            refusal.map(|(fed, why)| (fed, why.contains("64 MiB"))),
            Some((64, true))
        );
    }
}
