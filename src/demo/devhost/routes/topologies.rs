//! The routes that list, check and switch topologies.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::common::{full_path, recycle, refuse, reply};
use crate::demo::devhost::host::{Host, Recycle};
use crate::demo::devhost::topologies;
use crate::demo::devhost::world::World;
use crate::scenario::{TOPOLOGY_SUFFIX, Topology};

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/api/topologies", get(list))
        .route("/api/topologies/validate", post(validate))
        .route("/api/topologies/{id}", get(file_text))
        .route("/api/topologies/{id}/switch", post(switch))
}

async fn list(State(host): State<Host>) -> Json<Value> {
    let state = host.lock();
    let entries: Value = state.topologies().values().map(list_entry).collect();

    Json(json!({
        "current": state.world.graph.topology,
        "canSwitch": true,
        "readOnly": true,
        "directory": full_path(&state.options.topologies),
        "topologies": entries,
    }))
}

fn list_entry(topology: &Topology) -> Value {
    let error = World::build(topology, 0).err();

    json!({
        "id": topology.id,
        "blocks": topology.blocks.len(),
        "error": error.map(|error| error.to_string()),
    })
}

async fn file_text(State(host): State<Host>, Path(id): Path<String>) -> Result<String, StatusCode> {
    let topologies = host.lock().topologies();
    let topology = topologies.get(&id).ok_or(StatusCode::NOT_FOUND)?;
    Ok(topology.source.text.clone())
}

/// Says whether the host could run the topology in the request's body.
async fn validate(Json(file): Json<Value>) -> Response {
    let id = file["id"].as_str().unwrap_or_default();
    let file_name = format!("{id}{TOPOLOGY_SUFFIX}");
    let topology = topologies::parse(&file_name, file.to_string().as_bytes());

    match World::build(&topology, 0) {
        Ok(_) => reply(StatusCode::OK, json!({"valid": true})),
        Err(error) => reply(
            StatusCode::UNPROCESSABLE_ENTITY,
            json!({"valid": false, "errors": [error.to_string()]}),
        ),
    }
}

async fn switch(State(host): State<Host>, Path(id): Path<String>) -> Response {
    let exists = host.lock().topologies().contains_key(&id);
    if !exists {
        let error = format!("there is no topology '{id}'");
        return refuse(StatusCode::NOT_FOUND, error);
    }

    let on_that_topology = Recycle {
        topology: Some(&id),
        ..Recycle::default()
    };
    recycle(&host, on_that_topology)
}
