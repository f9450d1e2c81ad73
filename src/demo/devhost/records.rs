//! The SignalR records that the hub sends, each with the separator that ends it.

use serde_json::{Value, json};

use crate::model::{Member, Role};

pub const SEPARATOR: char = '\x1e';

// SignalR's numbers for the types of record.
const INVOCATION: u8 = 1;
const COMPLETION: u8 = 3;
const PING: u8 = 6;

pub fn handshake_accepted() -> String {
    format!("{{}}{SEPARATOR}")
}

pub fn ping() -> String {
    format!(r#"{{"type":{PING}}}{SEPARATOR}"#)
}

pub fn is_ping(record: &Value) -> bool {
    record["type"] == PING
}

/// The answer to a client that calls a method. The hub has none.
pub fn no_such_method(invocation_id: &Value) -> String {
    let record = json!({
        "type": COMPLETION,
        "invocationId": invocation_id,
        "error": "Method does not exist.",
    });
    format!("{record}{SEPARATOR}")
}

/// Tells clients that a member has a new value.
pub fn change(member: &Member, value: &Value) -> String {
    let endpoint = member
        .contract()
        .and_then(|contract| contract.endpoint.as_ref());

    if let Some([provider, service, contract]) = endpoint {
        let argument = json!({
            "serviceProviderIdentifier": provider,
            "serviceIdentifier": service,
            "contractIdentifier": contract,
            "value": value,
        });
        invocation("ServiceProviderContractChanged", &argument)
    } else if matches!(member.role, Role::Property) {
        let argument = json!({
            "serviceIdentifier": member.service_id,
            "propertyIdentifier": member.name,
            "value": value,
        });
        invocation("PropertyValueChanged", &argument)
    } else {
        let argument = json!({
            "serviceIdentifier": member.service_id,
            "measuringPointIdentifier": member.name,
            "value": value,
        });
        invocation("MeasuringPointValueChanged", &argument)
    }
}

/// A benchmark sends millions of these, so the envelope is written as text and not built as JSON.
fn invocation(target: &str, argument: &Value) -> String {
    format!(r#"{{"type":{INVOCATION},"target":"{target}","arguments":[{argument}]}}{SEPARATOR}"#)
}
