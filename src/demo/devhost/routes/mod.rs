//! The demo DevHost's HTTP API. Each of these files has the routes of one job:
//!
//! - `control`: the status, the clock, pausing and resetting.
//! - `members`: the configuration, reading and writing members, and the hub.
//! - `topologies`: listing, checking and switching them.
//! - `scenarios`: listing them, and running one with the host's own runner.
//! - `logs`: the log, and the messages that blocks were sent.
//!
//! `common` has what several of them need.

mod common;
mod control;
mod logs;
mod members;
mod scenarios;
mod topologies;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use tokio::time::Instant;

use super::host::Host;

/// A real host answers any path that it does not know with its web player.
const HOME_PAGE: &str =
    "<!doctype html><title>stepdeck</title><p>This is stepdeck's demo host. It has no web player.";

pub fn router(host: Host) -> Router {
    Router::new()
        .merge(control::routes())
        .merge(members::routes())
        .merge(topologies::routes())
        .merge(scenarios::routes())
        .merge(logs::routes())
        .fallback(get(Html(HOME_PAGE)))
        .layer(from_fn_with_state(host.clone(), refuse_while_down))
        .with_state(host)
}

async fn refuse_while_down(State(host): State<Host>, request: Request, next: Next) -> Response {
    let is_down = host.lock().down_until > Instant::now();
    if is_down {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }

    next.run(request).await
}
