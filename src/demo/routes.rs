//! The demo DevHost's HTTP API.

use std::collections::HashMap;

use axum::extract::{Path, Query, Request, State, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::devhost::Host;
use super::world::World;
use super::{hub, runner};
use crate::graph::{Kind, Ticks};
use crate::scenario::{DALE_SUFFIX, MAX_SECONDS, Scenario, Source, TOPOLOGY_SUFFIX, Topology};

type Parameters = Query<HashMap<String, String>>;

pub fn router(host: Host) -> Router {
    let hold = |paused| post(async move |State(host): State<Host>| host.lock().paused = paused);
    Router::new()
        .route("/hub", get(connect))
        .route("/api/configuration", get(configuration))
        .route("/api/control/status", get(status))
        .route("/api/control/step", post(async |State(host)| move_clock(&host, None)))
        .route("/api/control/advance", post(advance))
        .route("/api/control/reset", post(async |State(host)| recycle(&host, None)))
        .route("/api/control/clock-mode", post(clock_mode))
        .route("/api/control/pause", hold(true))
        .route("/api/control/resume", hold(false))
        .route("/api/state/{block}/{member}", get(state))
        .route("/api/dale/property/{service}/{member}", post(set))
        .route("/api/contracts/drive/{handler}/{provider}/{service}/{contract}", post(drive))
        .route("/api/topologies", get(topologies))
        .route("/api/topologies/validate", post(validate))
        .route("/api/topologies/{id}", get(topology))
        .route(
            "/api/topologies/{id}/switch",
            post(async |State(host), Path(id): Path<String>| recycle(&host, Some(&id))),
        )
        .route("/api/logs/recent", get(log))
        .route("/api/messages", get(messages))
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
    loop {
        state.world.hop(end);
        state.publish();
        if end.is_none_or(|end| state.world.clock == end) {
            return Json(json!({"virtualTimeUtc": state.world.clock.timestamp()})).into_response();
        }
    }
}

fn recycle(host: &Host, topology: Option<&str>) -> Response {
    match host.recycle(topology) {
        Ok(()) => StatusCode::ACCEPTED.into_response(),
        Err(error) => refuse(StatusCode::NOT_FOUND, error),
    }
}

async fn clock_mode(State(host): State<Host>, Query(query): Parameters) -> Response {
    host.lock().options.stepped = query
        .get("stepped")
        .is_some_and(|stepped| stepped == "true");
    recycle(&host, None)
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
    let mut state = host.lock();
    let found = state
        .world
        .graph
        .members()
        .find(|(_, m)| m.service_id == service && m.name == name && m.is_writable());
    let Some((id, kind)) = found.map(|(id, member)| (id, member.schema.kind)) else {
        return refuse(
            StatusCode::BAD_REQUEST,
            "there is no such writable property",
        );
    };
    let written = state.world.write(id, body["value"].clone());
    state.publish();
    match written {
        Ok(()) => StatusCode::OK.into_response(),
        Err(_) if kind.admits(&body["value"]) && kind != Kind::Integer => {
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        }
        Err(mistake) => refuse(StatusCode::BAD_REQUEST, mistake.problem),
    }
}

async fn drive(
    State(host): State<Host>,
    Path([_, endpoint @ ..]): Path<[String; 4]>,
    Json(body): Json<Value>,
) {
    let mut state = host.lock();
    let is_it = |member: &crate::graph::Member| {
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
    Json(
        json!({"current": state.world.graph.topology, "canSwitch": true, "readOnly": true, "topologies": listed}),
    )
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

async fn apply(State(host): State<Host>, Path(id): Path<String>) -> Response {
    let (name, folder) = (
        format!("{id}{DALE_SUFFIX}"),
        host.lock().options.scenarios.clone(),
    );
    let Some(bytes) = Some(&name)
        .filter(|_| !id.contains(['/', '\\']))
        .and_then(|name| std::fs::read(folder.join(name)).ok())
    else {
        return refuse(StatusCode::NOT_FOUND, "there is no such scenario");
    };
    let scenario = Scenario::parse(Source::decode(&name, &bytes));
    if let Some(error) = scenario.findings.errors().first() {
        return refuse(
            StatusCode::UNPROCESSABLE_ENTITY,
            error.line(&scenario.source),
        );
    }
    if host.lock().world.graph.topology.as_deref() != scenario.topology() {
        return match host.recycle(scenario.topology()) {
            Ok(()) => (
                StatusCode::ACCEPTED,
                Json(json!({"recycling": true, "topology": scenario.topology()})),
            )
                .into_response(),
            Err(error) => refuse(StatusCode::UNPROCESSABLE_ENTITY, error),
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
