//! The routes that give the host's log, and the messages that blocks were sent.

use axum::extract::{Query, State};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::Value;

use super::common::Parameters;
use crate::demo::devhost::host::Host;
use crate::model::LogLine;

const DEFAULT_LINE_COUNT: usize = 200;

pub fn routes() -> Router<Host> {
    Router::new()
        .route("/api/logs/recent", get(recent_lines))
        .route("/api/messages", get(messages))
}

async fn recent_lines(State(host): State<Host>, Query(query): Parameters) -> Json<Vec<LogLine>> {
    let count = query
        .get("max")
        .and_then(|text| text.parse().ok())
        .unwrap_or(DEFAULT_LINE_COUNT);

    let log = &host.lock().world.log;
    Json(log.last(count).cloned().collect())
}

/// The messages of the block that the query names, or else of all blocks.
async fn messages(State(host): State<Host>, Query(query): Parameters) -> Json<Value> {
    let block = query.get("logicBlock");
    let is_wanted = |message: &&Value| block.is_none_or(|block| message["actor"] == **block);

    let messages = &host.lock().world.messages;
    Json(messages.iter().filter(is_wanted).cloned().collect())
}
