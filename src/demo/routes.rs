//! The demo DevHost's HTTP API.

use std::collections::HashMap;
use std::time::Duration;

use axum::extract::{Path, Query, Request, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::devhost::{Fatal, Host};
use super::world::World;
use super::{hub, runner};
use crate::model::{Kind, Ticks};
use crate::scenario::{DALE_SUFFIX, MAX_SECONDS, Scenario, Source, TOPOLOGY_SUFFIX, Topology};

type Parameters = Query<HashMap<String, String>>;

/// How long a host waits for a block to acknowledge a write, before it answers 200 all the same.
const ACKNOWLEDGEMENT: Duration = Duration::from_secs(5);
/// No real host answers with this status, so a complaint cannot be taken for one of its replies.
const COMPLAINT: u16 = 599;

pub fn router(host: Host) -> Router {
    Router::new()
        .route("/hub", get(connect))
        .route("/api/configuration", get(configuration))
        .route("/api/control/status", get(status))
        .route("/api/control/step", post(async |State(host)| move_clock(&host, None)))
        .route("/api/control/advance", post(advance))
        .route("/api/control/reset", post(async |State(host)| recycle(&host, None, None)))
        .route("/api/control/clock-mode", post(clock_mode))
        .route("/api/control/pause", post(pause))
        .route("/api/control/resume", post(resume))
        .route("/api/state/{block}/{member}", get(state))
        .route("/api/dale/property/{service}/{member}", post(set))
        .route("/api/contracts/drive/{handler}/{provider}/{service}/{contract}", post(drive))
        .route("/api/topologies", get(topologies))
        .route("/api/topologies/validate", post(validate))
        .route("/api/topologies/{id}", get(topology))
        .route("/api/topologies/{id}/switch", post(switch))
        .route("/api/logs/recent", get(log))
        .route("/api/messages", get(messages))
        .route("/api/scenarios", get(scenarios))
        .route("/api/scenarios/{id}", get(scenario))
        .route("/api/scenarios/{id}/apply", post(apply))
        .route("/api/scenarios/{id}/run", get(report))
        .fallback(get(Html(
            "<!doctype html><title>stepdeck</title><p>This is stepdeck's demo host. It has no web player.",
        )))
        .layer(from_fn_with_state(host.clone(), unless_down))
        .with_state(host)
}

async fn unless_down(State(host): State<Host>, request: Request, next: Next) -> Response {
    let is_down = host.lock().down_until > tokio::time::Instant::now();
    if is_down {
        StatusCode::SERVICE_UNAVAILABLE.into_response()
    } else {
        next.run(request).await
    }
}

fn refuse(status: StatusCode, error: impl ToString) -> Response {
    (status, Json(json!({"error": error.to_string()}))).into_response()
}

async fn connect(State(host): State<Host>, upgrade: WebSocketUpgrade) -> Response {
    upgrade
        .read_buffer_size(4096)
        .on_upgrade(async |socket| _ = hub::serve(socket, host).await)
}

async fn configuration(State(host): State<Host>) -> impl IntoResponse {
    (
        [(CONTENT_TYPE, "application/json")],
        host.lock().world.configuration.clone(),
    )
}

async fn status(State(host): State<Host>) -> Json<Value> {
    let state = host.lock();
    let time = if state.options.stepped {
        state.world.clock.timestamp()
    } else {
        jiff::Timestamp::now()
    };
    Json(json!({
        "paused": state.paused,
        "canReset": true,
        "stepped": state.options.stepped,
        "virtualTimeUtc": time,
        "runActive": false,
        "demo": true,
    }))
}

async fn pause(State(host): State<Host>) {
    host.lock().paused = true;
}

async fn resume(State(host): State<Host>) {
    host.lock().paused = false;
}

async fn advance(State(host): State<Host>, Query(query): Parameters) -> Response {
    match query
        .get("seconds")
        .and_then(|seconds| seconds.parse().ok())
        .filter(|s| *s > 0.0 && *s <= MAX_SECONDS)
    {
        Some(seconds) => move_clock(&host, Some(Ticks::from_seconds(seconds))),
        None => refuse(StatusCode::BAD_REQUEST, "seconds must be above 0"),
    }
}

fn move_clock(host: &Host, span: Option<Ticks>) -> Response {
    let mut state = host.lock();
    if !state.options.stepped {
        return (
            StatusCode::CONFLICT,
            Json(json!({"error": "the clock is real", "reason": "notStepped"})),
        )
            .into_response();
    }
    let end = span.map(|span| state.world.clock + span);

    // As on a real host, a pause holds the timers but not the clock, so their ticks are lost.
    if state.paused {
        state.world.clock = end.unwrap_or(state.world.next_second());
        return Json(json!({"virtualTimeUtc": state.world.clock.timestamp()})).into_response();
    }

    loop {
        state.world.hop(end);
        state.publish();
        if end.is_none_or(|end| state.world.clock == end) {
            return Json(json!({"virtualTimeUtc": state.world.clock.timestamp()})).into_response();
        }
    }
}

fn recycle(host: &Host, topology: Option<&str>, stepped: Option<bool>) -> Response {
    match host.recycle(topology, stepped) {
        Ok(()) => StatusCode::ACCEPTED.into_response(),
        Err(fatal) => complain(host, &fatal),
    }
}

fn complain(host: &Host, fatal: &Fatal) -> Response {
    host.lock()
        .world
        .note("Warning", "DevHost", fatal.to_string());

    let status = StatusCode::from_u16(COMPLAINT).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    refuse(status, fatal)
}

async fn switch(State(host): State<Host>, Path(id): Path<String>) -> Response {
    if !host.lock().topologies().contains_key(&id) {
        return refuse(
            StatusCode::NOT_FOUND,
            format!("there is no topology '{id}'"),
        );
    }

    recycle(&host, Some(&id), None)
}

async fn clock_mode(State(host): State<Host>, Query(query): Parameters) -> Response {
    let stepped = query
        .get("stepped")
        .is_some_and(|stepped| stepped == "true");
    recycle(&host, None, Some(stepped))
}

async fn state(
    State(host): State<Host>,
    Path((block, member)): Path<(String, String)>,
) -> Json<Value> {
    let world = &host.lock().world;
    let value = world
        .graph
        .resolve(&format!("{block}.{member}"))
        .ok()
        .map(|found| world.value(found.member));
    Json(json!({"logicBlockIdOrName": block, "propertyName": member, "value": value}))
}

async fn set(
    State(host): State<Host>,
    Path((service, name)): Path<(String, String)>,
    Json(body): Json<Value>,
) -> Response {
    match write_property(&host, &service, &name, &body["value"]) {
        Some(response) => response,
        None => {
            tokio::time::sleep(ACKNOWLEDGEMENT).await;
            StatusCode::OK.into_response()
        }
    }
}

/// `None` if the block never acknowledges the write.
fn write_property(host: &Host, service: &str, name: &str, value: &Value) -> Option<Response> {
    let mut state = host.lock();
    let found = state
        .world
        .graph
        .members()
        .find(|(_, m)| m.service_id == service && m.name == name && m.is_writable());
    let Some((id, kind)) = found.map(|(id, member)| (id, member.schema.kind)) else {
        return Some(refuse(
            StatusCode::BAD_REQUEST,
            "there is no such writable property",
        ));
    };

    let written = state.world.write(id, value.clone());
    state.publish();

    match written {
        Ok(()) if !state.world.has_started(id) => None,
        Ok(()) => Some(StatusCode::OK.into_response()),
        Err(_) if kind.admits(value) && kind != Kind::Integer => {
            Some(StatusCode::INTERNAL_SERVER_ERROR.into_response())
        }
        Err(mistake) => Some(refuse(StatusCode::BAD_REQUEST, mistake.problem)),
    }
}

async fn drive(
    State(host): State<Host>,
    Path([_, endpoint @ ..]): Path<[String; 4]>,
    Json(body): Json<Value>,
) {
    let mut state = host.lock();
    let is_it = |member: &crate::model::Member| {
        member
            .contract()
            .is_some_and(|c| c.drivable && c.endpoint.as_ref() == Some(&endpoint))
    };
    let found = state
        .world
        .graph
        .members()
        .find(|(_, member)| is_it(member))
        .map(|(id, _)| id);
    if let Some(Err(mistake)) = found.map(|id| state.world.write(id, body["value"].clone())) {
        state.world.note(
            "Warning",
            "DevHost",
            format!("A drive was dropped: {}", mistake.problem),
        );
    }
    state.publish();
}

async fn topologies(State(host): State<Host>) -> Json<Value> {
    let state = host.lock();
    let entry = |topology: &Topology| json!({"id": topology.id, "blocks": topology.blocks.len(), "error": World::build(topology, 0).err()});
    let listed: Value = state.topologies().values().map(entry).collect();

    Json(json!({
        "current": state.world.graph.topology,
        "canSwitch": true,
        "readOnly": true,
        "directory": full_path(&state.options.topologies),
        "topologies": listed,
    }))
}

async fn scenarios(State(host): State<Host>) -> Json<Value> {
    let folder = host.lock().options.scenarios.clone();
    let entry = |file: std::fs::DirEntry| {
        let name = file.file_name().into_string().ok()?;
        let id = name.strip_suffix(DALE_SUFFIX)?;
        let scenario = Scenario::parse(read_scenario(&host, id)?);
        Some(json!({"id": id, "fileName": name, "topology": scenario.topology()}))
    };
    let files = std::fs::read_dir(&folder).into_iter().flatten().flatten();

    Json(json!({
        "directory": full_path(&folder),
        "readOnly": true,
        "scenarios": files.filter_map(entry).collect::<Value>(),
    }))
}

/// `None` if there is no such folder.
fn full_path(folder: &std::path::Path) -> Option<String> {
    Some(folder.canonicalize().ok()?.display().to_string())
}

async fn topology(State(host): State<Host>, Path(id): Path<String>) -> Result<String, StatusCode> {
    host.lock()
        .topologies()
        .get(&id)
        .map(|topology| topology.source.text.clone())
        .ok_or(StatusCode::NOT_FOUND)
}

async fn validate(Json(file): Json<Value>) -> Response {
    let name = format!(
        "{}{TOPOLOGY_SUFFIX}",
        file["id"].as_str().unwrap_or_default()
    );
    match World::build(
        &Topology::parse(Source::decode(&name, file.to_string().as_bytes())),
        0,
    ) {
        Ok(_) => Json(json!({"valid": true})).into_response(),
        Err(error) => (
            StatusCode::UNPROCESSABLE_ENTITY,
            Json(json!({"valid": false, "errors": [error]})),
        )
            .into_response(),
    }
}

async fn log(State(host): State<Host>, Query(query): Parameters) -> Json<Value> {
    let (log, most) = (
        &host.lock().world.log,
        query
            .get("max")
            .and_then(|most| most.parse().ok())
            .unwrap_or(200),
    );
    Json(json!(
        log.iter()
            .skip(log.len().saturating_sub(most))
            .collect::<Vec<_>>()
    ))
}

async fn messages(State(host): State<Host>, Query(query): Parameters) -> Json<Value> {
    let is_wanted = |message: &&Value| {
        query
            .get("logicBlock")
            .is_none_or(|block| message["actor"] == **block)
    };
    Json(
        host.lock()
            .world
            .messages
            .iter()
            .filter(is_wanted)
            .cloned()
            .collect(),
    )
}

fn read_scenario(host: &Host, id: &str) -> Option<Source> {
    if id.contains(['/', '\\']) {
        return None;
    }

    let name = format!("{id}{DALE_SUFFIX}");
    let bytes = std::fs::read(host.lock().options.scenarios.join(&name)).ok()?;
    Some(Source::decode(&name, &bytes))
}

async fn scenario(State(host): State<Host>, Path(id): Path<String>) -> Result<String, StatusCode> {
    let source = read_scenario(&host, &id).ok_or(StatusCode::NOT_FOUND)?;
    Ok(source.text)
}

async fn apply(State(host): State<Host>, Path(id): Path<String>) -> Response {
    let Some(source) = read_scenario(&host, &id) else {
        return refuse(StatusCode::NOT_FOUND, "there is no such scenario");
    };
    let scenario = Scenario::parse(source);
    if let Some(error) = scenario.findings.errors().first() {
        return refuse(
            StatusCode::UNPROCESSABLE_ENTITY,
            error.line(&scenario.source),
        );
    }
    if host.lock().world.graph.topology.as_deref() != scenario.topology() {
        return match host.recycle(scenario.topology(), None) {
            Ok(()) => (
                StatusCode::ACCEPTED,
                Json(json!({"recycling": true, "topology": scenario.topology()})),
            )
                .into_response(),
            Err(fatal) => complain(&host, &fatal),
        };
    }
    let mut state = host.lock();
    let report = runner::run(&mut state, &scenario);
    let accepted = json!({"runId": report["runId"]});
    state.reports.insert(id, report);
    (StatusCode::ACCEPTED, Json(accepted)).into_response()
}

async fn report(
    State(host): State<Host>,
    Path(id): Path<String>,
) -> Result<Json<Value>, StatusCode> {
    host.lock()
        .reports
        .get(&id)
        .cloned()
        .map(Json)
        .ok_or(StatusCode::NOT_FOUND)
}
