//! What several groups of routes need.

use std::collections::HashMap;
use std::path::Path;

use axum::Json;
use axum::extract::Query;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::demo::devhost::host::{FatalRecycle, Host, Recycle};
use crate::demo::devhost::world::HOST_CATEGORY;

pub type Parameters = Query<HashMap<String, String>>;

/// No real host answers with this status, so a complaint cannot be taken for one of its replies.
const COMPLAINT: u16 = 599;

pub fn reply(status: StatusCode, body: Value) -> Response {
    (status, Json(body)).into_response()
}

pub fn refuse(status: StatusCode, error: impl ToString) -> Response {
    reply(status, json!({"error": error.to_string()}))
}

/// Recycles the host, and gives the answer to the request that asked for it.
pub fn recycle(host: &Host, recycle: Recycle) -> Response {
    match host.recycle(recycle) {
        Ok(()) => StatusCode::ACCEPTED.into_response(),
        Err(fatal) => complain(host, &fatal),
    }
}

/// Says, in the host's log and in the answer, that a real host would have died here.
pub fn complain(host: &Host, fatal: &FatalRecycle) -> Response {
    tracing::debug!("the demo host refused a recycle that would kill a real one");
    host.lock().world.log.warn(HOST_CATEGORY, fatal.to_string());

    let status = StatusCode::from_u16(COMPLAINT).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    refuse(status, fatal)
}

/// `None` if there is no such folder.
pub fn full_path(folder: &Path) -> Option<String> {
    let path = folder.canonicalize().ok()?;
    Some(path.display().to_string())
}
