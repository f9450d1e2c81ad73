//! The routes that describe, read, write and follow the members of the running blocks.

use std::time::Duration;

use axum::extract::{Path, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::common::refuse;
use crate::demo::devhost::host::Host;
use crate::demo::devhost::hub;
use crate::demo::devhost::world::HOST_CATEGORY;
use crate::model::{Graph, Kind, MemberId, Mistake};

/// How long a host waits for a block to acknowledge a write, before it answers 200 all the same.
const ACKNOWLEDGEMENT_TIMEOUT: Duration = Duration::from_secs(5);

/// Clients send only a handshake and pings, so the library's far larger buffer would be wasted.
const HUB_READ_BUFFER_BYTES: usize = 4096;

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/hub", get(connect_to_hub))
        .route("/api/configuration", get(configuration))
        .route("/api/state/{block}/{member}", get(read))
        .route("/api/dale/property/{service}/{member}", post(set))
        .route(
            "/api/contracts/drive/{handler}/{provider}/{service}/{contract}",
            post(drive),
        )
}

async fn connect_to_hub(State(host): State<Host>, upgrade: WebSocketUpgrade) -> Response {
    upgrade
        .read_buffer_size(HUB_READ_BUFFER_BYTES)
        .on_upgrade(|socket| hub::serve(socket, host))
}

async fn configuration(State(host): State<Host>) -> impl IntoResponse {
    let configuration = host.lock().world.configuration.clone();
    ([(CONTENT_TYPE, "application/json")], configuration)
}

/// A member that does not exist reads as null.
async fn read(
    State(host): State<Host>,
    Path((block, member)): Path<(String, String)>,
) -> Json<Value> {
    let world = &host.lock().world;
    let address = world.graph.resolve(&format!("{block}.{member}")).ok();
    let value = address.map(|address| world.value(address.member));

    Json(json!({"logicBlockIdOrName": block, "propertyName": member, "value": value}))
}

/// What came of a write to a property.
enum Written {
    Acknowledged,
    /// The block never started, so it does not answer.
    Unacknowledged,
    NoSuchProperty,
    /// The value is of the member's kind, and yet does not fit its schema.
    Unconvertible,
    Refused(Mistake),
}

async fn set(
    State(host): State<Host>,
    Path((service_id, name)): Path<(String, String)>,
    Json(body): Json<Value>,
) -> Response {
    match write_property(&host, &service_id, &name, &body["value"]) {
        Written::Acknowledged => StatusCode::OK.into_response(),
        Written::Unacknowledged => {
            tokio::time::sleep(ACKNOWLEDGEMENT_TIMEOUT).await;
            StatusCode::OK.into_response()
        }
        Written::NoSuchProperty => refuse(
            StatusCode::BAD_REQUEST,
            "there is no such writable property",
        ),
        Written::Unconvertible => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        Written::Refused(mistake) => refuse(StatusCode::BAD_REQUEST, mistake.problem),
    }
}

fn write_property(host: &Host, service_id: &str, name: &str, value: &Value) -> Written {
    let mut state = host.lock();
    let Some(id) = find_writable(&state.world.graph, service_id, name) else {
        return Written::NoSuchProperty;
    };

    let result = state.world.write(id, value.clone());
    state.publish();

    let kind = state.world.graph[id].schema.kind;
    match result {
        Ok(()) if state.world.has_started(id) => Written::Acknowledged,
        Ok(()) => Written::Unacknowledged,
        Err(_) if kind.admits(value) && kind != Kind::Integer => Written::Unconvertible,
        Err(mistake) => Written::Refused(mistake),
    }
}

fn find_writable(graph: &Graph, service_id: &str, name: &str) -> Option<MemberId> {
    let (id, _) = graph.members().find(|(_, member)| {
        member.service_id == service_id && member.name == name && member.is_writable()
    })?;
    Some(id)
}

/// The answer is 200 whatever comes of it. A value that does not fit shows only in the log.
async fn drive(
    State(host): State<Host>,
    Path([_handler, endpoint @ ..]): Path<[String; 4]>,
    Json(body): Json<Value>,
) {
    let mut state = host.lock();
    let Some(id) = find_drivable(&state.world.graph, &endpoint) else {
        return;
    };

    if let Err(mistake) = state.world.write(id, body["value"].clone()) {
        let warning = format!("A drive was dropped: {}", mistake.problem);
        state.world.log.warn(HOST_CATEGORY, warning);
    }
    state.publish();
}

fn find_drivable(graph: &Graph, endpoint: &[String; 3]) -> Option<MemberId> {
    for (id, member) in graph.members() {
        if let Some(contract) = member.contract()
            && contract.drivable
            && contract.endpoint.as_ref() == Some(endpoint)
        {
            return Some(id);
        }
    }
    None
}
