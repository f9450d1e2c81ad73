//! The demo gateway's four WebDev endpoints.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Query, State};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::equipment::Equipment;
use super::tags::{BadQuality, Tag};

type Parameters = Query<HashMap<String, String>>;

/// What is browsed if the request names no folder.
const DEFAULT_PROVIDER: &str = "[default]";

/// A handle to the equipment, which all requests share.
#[derive(Clone)]
struct Plc(Arc<Mutex<Equipment>>);

impl Plc {
    fn lock(&self) -> MutexGuard<'_, Equipment> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The endpoints answer under any project's name, and under none.
pub fn router() -> Router {
    let plc = Plc(Arc::new(Mutex::new(Equipment::new())));
    let endpoints = Router::new()
        .route("/health", get(health))
        .route("/tagRead", get(read))
        .route("/tagWrite", post(write))
        .route("/tagBrowse", get(browse))
        .with_state(plc);

    Router::new()
        .nest("/system/webdev/{project}", endpoints.clone())
        .nest("/system/webdev", endpoints)
}

async fn health() -> Json<Value> {
    Json(json!({
        "status": "ok",
        "gateway": "stepdeck demo",
        "version": env!("CARGO_PKG_VERSION"),
        "demo": true,
    }))
}

async fn read(State(plc): State<Plc>, Query(query): Parameters) -> Json<Value> {
    let path = query.get("path").map_or("", String::as_str);

    match plc.lock().scan().read(path) {
        Ok(value) => Json(json!({
            "status": "ok",
            "path": path,
            "value": value,
            "quality": "Good",
            "timestamp": jiff::Timestamp::now(),
        })),
        Err(quality) => failure(path, quality),
    }
}

async fn write(State(plc): State<Plc>, Json(body): Json<Value>) -> Json<Value> {
    let path = body["path"].as_str().unwrap_or_default();

    match plc.lock().scan().write(path, &body["value"]) {
        Ok(()) => Json(json!({"status": "ok", "path": path, "quality": "Good"})),
        Err(quality) => failure(path, quality),
    }
}

fn failure(path: &str, quality: BadQuality) -> Json<Value> {
    Json(json!({
        "status": "error",
        "error": format!("the quality is {quality}"),
        "path": path,
        "quality": quality.to_string(),
    }))
}

/// Lists the tags and folders that are directly in one folder, in the order of their names.
async fn browse(State(plc): State<Plc>, Query(query): Parameters) -> Json<Value> {
    let prefix = path_prefix(query.get("root").map_or("", String::as_str));
    let mut equipment = plc.lock();

    // All the tags of one subfolder give the same entry, and the map keeps one of them.
    let mut entries = BTreeMap::new();
    for tag in equipment.scan().iter() {
        if let Some(child) = Child::on_the_way_to(tag, &prefix) {
            entries.insert(child.name, child.describe());
        }
    }

    let entries: Value = entries.into_values().collect();
    Json(json!({"status": "ok", "tags": entries}))
}

/// What the path of everything inside `folder` starts with.
fn path_prefix(folder: &str) -> String {
    let folder = folder.trim_end_matches('/');

    if folder.is_empty() {
        DEFAULT_PROVIDER.to_owned()
    } else if folder.ends_with(']') {
        // No slash follows the name of a provider.
        folder.to_owned()
    } else {
        format!("{folder}/")
    }
}

/// A tag or a folder that is directly in the folder that is browsed.
struct Child<'a> {
    /// The browsed folder's prefix, in the gateway's letter case and not the client's.
    prefix: &'a str,
    name: &'a str,
    /// `None` for a folder.
    tag: Option<&'a Tag>,
}

impl<'a> Child<'a> {
    /// The child that is `tag`, or that holds it. `None` if the tag is somewhere else.
    fn on_the_way_to(tag: &'a Tag, wanted_prefix: &str) -> Option<Self> {
        let (prefix, rest) = tag.path.split_at_checked(wanted_prefix.len())?;
        if !prefix.eq_ignore_ascii_case(wanted_prefix) {
            return None;
        }

        let (name, tag) = match rest.split_once('/') {
            Some((folder, _)) => (folder, None),
            None => (rest, Some(tag)),
        };
        Some(Self { prefix, name, tag })
    }

    fn describe(&self) -> Value {
        let is_folder = self.tag.is_none();

        json!({
            "name": self.name,
            "fullPath": format!("{}{}", self.prefix, self.name),
            "tagType": if is_folder { "Folder" } else { "AtomicTag" },
            "dataType": self.tag.map(Tag::data_type),
            "hasChildren": is_folder,
        })
    }
}
