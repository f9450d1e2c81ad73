//! SignalR's JSON protocol: records that end in 0x1E, and the three events that a DevHost sends.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::model::{Graph, MAX_DEPTH, MemberId, is_deeper};
use crate::target::MAX_REPLY_BYTES;
use crate::text::fit;

const END: u8 = 0x1e;
pub const HANDSHAKE: &str = "{\"protocol\":\"json\",\"version\":1}\x1e";
pub const PING: &str = "{\"type\":6}\x1e";

/// A call of a method that does not exist. Its error comes back behind every event sent before it.
pub fn fence(id: u64) -> String {
    format!("{{\"type\":1,\"invocationId\":\"{id}\",\"target\":\"Fence\",\"arguments\":[]}}\x1e")
}

#[derive(Debug, PartialEq)]
pub enum Signal {
    Value(MemberId, Value),
    Fence(u64),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    r#type: Option<u8>,
    #[serde(borrow, default)]
    target: Cow<'a, str>,
    #[serde(borrow, default)]
    arguments: Vec<&'a RawValue>,
    invocation_id: Option<String>,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Argument<'a> {
    #[serde(borrow, default)]
    service_provider_identifier: Cow<'a, str>,
    #[serde(borrow)]
    service_identifier: Cow<'a, str>,
    #[serde(
        borrow,
        alias = "measuringPointIdentifier",
        alias = "contractIdentifier"
    )]
    property_identifier: Cow<'a, str>,
    #[serde(default)]
    value: Value,
}

/// Turns the hub's bytes, cut anywhere, into signals about one graph.
pub struct Decoder {
    pending: Vec<u8>,
    /// By provider, service and name. Several blocks can share one contract endpoint.
    routes: HashMap<String, Vec<MemberId>>,
    key: String,
}

impl Decoder {
    pub fn new(graph: &Graph) -> Self {
        let mut routes: HashMap<String, Vec<MemberId>> = HashMap::new();
        for (id, member) in graph.members() {
            let key = match member.contract() {
                Some(contract) => contract
                    .endpoint
                    .as_ref()
                    .map(|endpoint| endpoint.join("\0")),
                None => Some(["", &member.service_id, &member.name].join("\0")),
            };
            key.into_iter()
                .for_each(|key| routes.entry(key).or_default().push(id));
        }
        Self {
            pending: Vec::new(),
            routes,
            key: String::new(),
        }
    }

    /// Adds the signals that `bytes` complete. An error means that the connection is of no further use.
    pub fn feed(&mut self, bytes: &[u8], signals: &mut Vec<Signal>) -> Result<(), String> {
        for piece in bytes.split_inclusive(|&byte| byte == END) {
            if self.pending.len() + piece.len() > MAX_REPLY_BYTES {
                return Err("a hub record is over the limit of 64 MiB".to_owned());
            }
            match piece.strip_suffix(&[END]) {
                Some(record) if self.pending.is_empty() => self.record(record, signals)?,
                Some(rest) => {
                    let record = [std::mem::take(&mut self.pending).as_slice(), rest].concat();
                    self.record(&record, signals)?;
                }
                None => self.pending.extend_from_slice(piece),
            }
        }
        Ok(())
    }

    fn record(&mut self, bytes: &[u8], signals: &mut Vec<Signal>) -> Result<(), String> {
        let garbled = || {
            format!(
                "the hub sent a record that makes no sense: {}",
                fit(&String::from_utf8_lossy(bytes), 80)
            )
        };
        let record: Record = serde_json::from_slice(bytes).map_err(|_| garbled())?;
        let is_event = [
            "PropertyValueChanged",
            "MeasuringPointValueChanged",
            "ServiceProviderContractChanged",
        ];
        match (record.r#type, record.error) {
            (Some(1), _) if is_event.contains(&record.target.as_ref()) => {
                let argument = record
                    .arguments
                    .first()
                    .and_then(|raw| serde_json::from_str::<Argument>(raw.get()).ok());
                let Argument {
                    service_provider_identifier: provider,
                    service_identifier,
                    property_identifier,
                    value,
                } = argument.ok_or_else(garbled)?;
                if is_deeper(&value, MAX_DEPTH) {
                    return Err(format!(
                        "the value of {property_identifier} nests over the limit of {MAX_DEPTH} levels"
                    ));
                }
                self.key.clear();
                self.key.extend([
                    &provider,
                    "\0",
                    &service_identifier,
                    "\0",
                    &property_identifier,
                ]);
                let members = self.routes.get(&self.key).into_iter().flatten();
                signals.extend(members.map(|&member| Signal::Value(member, value.clone())));
            }
            (Some(3), _) => signals.extend(
                record
                    .invocation_id
                    .and_then(|id| id.parse().ok())
                    .map(Signal::Fence),
            ),
            (Some(7), None) => return Err("the host closed its hub".to_owned()),
            (Some(7) | None, Some(error)) => {
                return Err(format!("the host closed its hub: {}", fit(&error, 200)));
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_past_the_limit_is_refused_before_it_ends() {
        let (mut decoder, megabyte) = (Decoder::new(&Graph::default()), vec![b' '; 1 << 20]);
        let refusal =
            (0..100).find_map(|fed| Some((fed, decoder.feed(&megabyte, &mut Vec::new()).err()?)));
        assert_eq!(
            refusal.map(|(fed, why)| (fed, why.contains("64 MiB"))),
            Some((64, true))
        );
    }
}
