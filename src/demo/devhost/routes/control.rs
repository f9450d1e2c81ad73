//! The routes that report the host's status, move its clock, pause it and reset it.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::common::{Parameters, recycle, refuse, reply};
use crate::demo::devhost::host::{Host, Recycle};
use crate::demo::devhost::world::World;
use crate::model::Ticks;
use crate::scenario::MAX_SECONDS;

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/api/control/status", get(status))
        .route("/api/control/step", post(step))
        .route("/api/control/advance", post(advance))
        .route("/api/control/reset", post(reset))
        .route("/api/control/clock-mode", post(set_clock_mode))
        .route("/api/control/pause", post(pause))
        .route("/api/control/resume", post(resume))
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

/// Hops to the next time at which a block runs.
async fn step(State(host): State<Host>) -> Response {
    move_clock(&host, World::next_second)
}

async fn advance(State(host): State<Host>, Query(query): Parameters) -> Response {
    let seconds = query.get("seconds").and_then(|text| text.parse().ok());

    match seconds {
        Some(seconds) if seconds > 0.0 && seconds <= MAX_SECONDS => {
            move_clock(&host, |world| world.clock + Ticks::from_seconds(seconds))
        }
        _ => refuse(StatusCode::BAD_REQUEST, "seconds must be above 0"),
    }
}

fn move_clock(host: &Host, destination: impl FnOnce(&World) -> Ticks) -> Response {
    let mut state = host.lock();
    if !state.options.stepped {
        let refusal = json!({"error": "the clock is real", "reason": "notStepped"});
        return reply(StatusCode::CONFLICT, refusal);
    }

    let end = destination(&state.world);
    if state.paused {
        // As on a real host, a pause holds the timers but not the clock, so their ticks are lost.
        state.world.clock = end;
    } else {
        state.advance_to(end);
    }

    reply(StatusCode::OK, json!({"virtualTimeUtc": end.timestamp()}))
}

async fn reset(State(host): State<Host>) -> Response {
    recycle(&host, Recycle::default())
}

async fn set_clock_mode(State(host): State<Host>, Query(query): Parameters) -> Response {
    let stepped = query.get("stepped").is_some_and(|text| text == "true");
    let on_that_clock = Recycle {
        stepped: Some(stepped),
        ..Recycle::default()
    };
    recycle(&host, on_that_clock)
}

async fn pause(State(host): State<Host>) {
    host.lock().paused = true;
}

async fn resume(State(host): State<Host>) {
    host.lock().paused = false;
}
