//! The routes that list scenarios, and run one with the host's own runner.

use std::fs::{self, DirEntry};

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::common::{complain, full_path, refuse, reply};
use crate::demo::devhost::host::{Host, Recycle};
use crate::demo::devhost::runner;
use crate::scenario::{DALE_SUFFIX, Scenario, Source};

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/api/scenarios", get(list))
        .route("/api/scenarios/{id}", get(file_text))
        .route("/api/scenarios/{id}/apply", post(apply))
        .route("/api/scenarios/{id}/run", get(latest_report))
}

async fn list(State(host): State<Host>) -> Json<Value> {
    let folder = host.lock().options.scenarios.clone();

    let entries: Vec<Value> = match fs::read_dir(&folder) {
        Ok(files) => files
            .flatten()
            .filter_map(|file| list_entry(&host, &file))
            .collect(),
        Err(_) => Vec::new(),
    };

    Json(json!({
        "directory": full_path(&folder),
        "readOnly": true,
        "scenarios": entries,
    }))
}

/// `None` if the file is no Dale scenario, or cannot be read.
fn list_entry(host: &Host, file: &DirEntry) -> Option<Value> {
    let name = file.file_name().into_string().ok()?;
    let id = name.strip_suffix(DALE_SUFFIX)?;
    let scenario = Scenario::parse(read_source(host, id)?);

    Some(json!({"id": id, "fileName": name, "topology": scenario.topology()}))
}

async fn file_text(State(host): State<Host>, Path(id): Path<String>) -> Result<String, StatusCode> {
    let source = read_source(&host, &id).ok_or(StatusCode::NOT_FOUND)?;
    Ok(source.text)
}

/// Runs a scenario to its end. If it is for another topology, the host only recycles to that one,
/// and the client has to ask again.
async fn apply(State(host): State<Host>, Path(id): Path<String>) -> Response {
    let Some(source) = read_source(&host, &id) else {
        return refuse(StatusCode::NOT_FOUND, "there is no such scenario");
    };

    let scenario = Scenario::parse(source);
    if let Some(error) = scenario.findings.errors().first() {
        let error = error.line(&scenario.source);
        return refuse(StatusCode::UNPROCESSABLE_ENTITY, error);
    }

    let is_on_its_topology = host.lock().world.graph.topology.as_deref() == scenario.topology();
    if !is_on_its_topology {
        return recycle_for(&host, &scenario);
    }

    let mut state = host.lock();
    let report = runner::run(&mut state, &scenario);
    let accepted = json!({"runId": report["runId"]});
    state.reports.insert(id, report);

    reply(StatusCode::ACCEPTED, accepted)
}

fn recycle_for(host: &Host, scenario: &Scenario) -> Response {
    let topology = scenario.topology();
    let on_that_topology = Recycle {
        topology,
        ..Recycle::default()
    };

    match host.recycle(on_that_topology) {
        Ok(()) => reply(
            StatusCode::ACCEPTED,
            json!({"recycling": true, "topology": topology}),
        ),
        Err(fatal) => complain(host, &fatal),
    }
}

async fn latest_report(
    State(host): State<Host>,
    Path(id): Path<String>,
) -> Result<Json<Value>, StatusCode> {
    let state = host.lock();
    let report = state.reports.get(&id).ok_or(StatusCode::NOT_FOUND)?;
    Ok(Json(report.clone()))
}

fn read_source(host: &Host, id: &str) -> Option<Source> {
    // The id comes from a request, and must not lead out of the scenarios folder.
    if id.contains(['/', '\\']) {
        return None;
    }

    let name = format!("{id}{DALE_SUFFIX}");
    let path = host.lock().options.scenarios.join(&name);
    let bytes = fs::read(path).ok()?;
    Some(Source::decode(&name, &bytes))
}
