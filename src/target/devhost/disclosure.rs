//! What a trace may show of a DevHost's bodies. The secrets here are the values of write-only
//! members.

use serde_json::{Value, json};

use crate::model::{Schema, mask};
use crate::target::reply::Reply;
use crate::target::trace::Disclosure;

/// The keys under which the host quotes files and exceptions, and so perhaps a secret.
const QUOTING_KEYS: [&str; 3] = ["blockFailures", "error", "errors"];

/// What the bodies of one exchange hold.
#[derive(Clone, Copy)]
pub enum Bodies<'a> {
    /// Facts about the host itself. They are shown, apart from what the host quotes.
    HostFacts,
    /// The request holds a value, which is masked by this schema. A refusal may quote it.
    Write(&'a Schema),
    /// The reply holds a value, which is masked by this schema.
    Read(&'a Schema),
    /// A secret may be anywhere in them, so only their size is shown.
    Opaque,
}

impl Bodies<'_> {
    /// A route is opaque unless it is known to be harmless. That covers the log, the messages, the
    /// runner's report and every file, since a topology can give a block a secret to start with.
    pub fn of_route(route: &[&str]) -> Self {
        match route {
            ["control", _] | ["scenarios"] | ["topologies"] => Self::HostFacts,
            _ => Self::Opaque,
        }
    }
}

impl Disclosure for Bodies<'_> {
    fn of_request(&self, body: &str) -> Option<String> {
        match self {
            Self::Write(schema) => with_value_masked(body, schema),
            Self::HostFacts | Self::Read(_) | Self::Opaque => None,
        }
    }

    fn of_reply(&self, reply: &Reply) -> Option<String> {
        match self {
            Self::HostFacts => without_quotes(reply),
            Self::Read(schema) if reply.status == 200 => with_value_masked(&reply.body, schema),
            Self::Read(_) | Self::Write(_) | Self::Opaque => None,
        }
    }
}

/// Where there may be a secret, nothing of the body is kept but its masked `value`.
fn with_value_masked(body: &str, schema: &Schema) -> Option<String> {
    if !schema.has_secret() {
        return Some(body.to_owned());
    }

    let mut json: Value = serde_json::from_str(body).ok()?;
    let value = mask::secrets(schema, json.get_mut("value")?.take());
    Some(json!({"value": value}).to_string())
}

fn without_quotes(reply: &Reply) -> Option<String> {
    // What is not JSON at all shows who answered in place of a DevHost.
    let looks_like_json = reply.body.trim_start().starts_with(['{', '[']);
    if !looks_like_json {
        return Some(reply.body.clone());
    }

    let mut json = reply.json()?;
    hide_quotes(&mut json);
    Some(json.to_string())
}

fn hide_quotes(json: &mut Value) {
    match json {
        Value::Array(items) => {
            for item in items {
                hide_quotes(item);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let is_empty_list = field.as_array().is_some_and(Vec::is_empty);
                if QUOTING_KEYS.contains(&key.as_str()) && !is_empty_list {
                    *field = mask::whole(field.take());
                } else {
                    hide_quotes(field);
                }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(bodies: Bodies, status: u16, body: Value) -> Option<String> {
        bodies.of_reply(&Reply {
            status,
            headers: Default::default(),
            body: body.to_string(),
        })
    }

    #[test]
    fn a_status_is_shown_without_the_exceptions_that_it_quotes() {
        let status = json!({"paused": true, "blockFailures": [{"message": "Set(hunter2)"}]});

        assert_eq!(
            shown(Bodies::of_route(&["control", "status"]), 200, status).unwrap(),
            r#"{"paused":true,"blockFailures":"***"}"#
        );
    }

    #[test]
    fn a_secret_is_shown_neither_when_it_is_read_nor_when_it_is_refused() {
        let secret = Schema {
            write_only: true,
            ..Schema::default()
        };
        let state = json!({"value": "hunter2", "previous": "hunter1"});
        let refusal = json!({"error": "hunter2 is too short"});

        assert_eq!(
            shown(Bodies::Read(&secret), 200, state).unwrap(),
            r#"{"value":"***"}"#
        );
        assert_eq!(shown(Bodies::Write(&secret), 400, refusal), None);
    }
}
