//! The demo gateway: the four WebDev endpoints, over the pump and the valve.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::equipment::{Equipment, float4};

#[derive(Clone)]
struct Plc(Arc<Mutex<(Equipment, Instant)>>);

impl Plc {
    fn with(&self, answer: impl FnOnce(&mut Equipment) -> Value) -> Json<Value> {
        let (equipment, scanned) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        equipment.scan(std::mem::replace(scanned, Instant::now()).elapsed());
        Json(answer(equipment))
    }
}

pub fn router() -> Router {
    let endpoints = Router::new()
        .route(
            "/health",
            get(Json(
                json!({"status": "ok", "gateway": "stepdeck demo", "version": env!("CARGO_PKG_VERSION"), "demo": true}),
            )),
        )
        .route("/tagRead", get(read))
        .route("/tagWrite", post(write))
        .route("/tagBrowse", get(browse))
        .with_state(Plc(Arc::new(Mutex::new((Equipment::new(), Instant::now())))));
    Router::new()
        .nest("/system/webdev/{project}", endpoints.clone())
        .nest("/system/webdev", endpoints)
}

fn failure(path: &str, quality: &str) -> Value {
    json!({"status": "error", "error": format!("the quality is {quality}"), "path": path, "quality": quality})
}

async fn read(State(plc): State<Plc>, Query(query): Query<HashMap<String, String>>) -> Json<Value> {
    let path = query.get("path").map_or("", String::as_str);
    plc.with(|equipment| match equipment.find(path) {
        Some(tag) => json!({"status": "ok", "path": path, "value": tag.value, "quality": "Good", "timestamp": jiff::Timestamp::now()}),
        None => failure(path, "Bad_NotFound"),
    })
}

async fn write(State(plc): State<Plc>, Json(body): Json<Value>) -> Json<Value> {
    let (path, value) = (body["path"].as_str().unwrap_or_default(), &body["value"]);
    plc.with(|equipment| {
        let Some(tag) = equipment.find(path) else {
            return failure(path, "Bad_NotFound");
        };
        tag.value = match (
            &tag.value,
            value
                .as_f64()
                .map(float4)
                .filter(|number| number.is_finite()),
        ) {
            _ if !tag.is_writable => return failure(path, "Bad_ReadOnly"),
            (Value::Bool(_), _) if value.is_boolean() => value.clone(),
            (Value::Bool(_), Some(number)) => (number != 0.0).into(),
            (_, Some(number)) => number.into(),
            _ => return failure(path, "Error_TypeConversion"),
        };
        json!({"status": "ok", "path": path, "quality": "Good"})
    })
}

async fn browse(
    State(plc): State<Plc>,
    Query(query): Query<HashMap<String, String>>,
) -> Json<Value> {
    let root = query
        .get("root")
        .map(|root| root.trim_end_matches('/'))
        .filter(|root| !root.is_empty())
        .unwrap_or("[default]");
    let prefix = if root.ends_with(']') {
        root.to_owned()
    } else {
        format!("{root}/")
    };
    plc.with(|equipment| {
        let mut children = BTreeMap::new();
        for tag in &equipment.tags {
            let Some((start, rest)) =
                tag.path.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(&prefix))
            else {
                continue;
            };
            let (name, is_folder) = rest.split_once('/').map_or((rest, false), |(name, _)| (name, true));
            let entry = json!({
                "name": name,
                "fullPath": format!("{start}{name}"),
                "tagType": if is_folder { "Folder" } else { "AtomicTag" },
                "dataType": (!is_folder).then_some(if tag.value.is_boolean() { "Boolean" } else { "Float4" }),
                "hasChildren": is_folder,
            });
            children.insert(name, entry);
        }
        json!({"status": "ok", "tags": children.into_values().collect::<Value>()})
    })
}
