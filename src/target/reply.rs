//! What comes of an HTTP request: a reply, or the reason why there is none.

use std::time::Duration;

use reqwest::header::HeaderMap;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::model::{MAX_DEPTH, is_deeper};
use crate::text::fit;

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// Nothing was sent.
    #[error("{0}")]
    NoConnection(String),
    #[error("no answer in {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("{0}")]
    Broken(String),
    #[error("the reply is over the limit of 64 MiB")]
    TooLarge,
}

impl Reply {
    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn is_redirect(&self) -> bool {
        (300..400).contains(&self.status)
    }

    /// The body as JSON, unless it is something else or nests too deep.
    pub fn json(&self) -> Option<Value> {
        let json = serde_json::from_str(&self.body).ok()?;
        if is_deeper(&json, MAX_DEPTH) {
            return None;
        }
        Some(json)
    }

    /// The reply in a few words, for a message about one that makes no sense.
    pub fn gist(&self) -> String {
        let status = self.status;
        let body = self.body.trim();

        if body.is_empty() {
            return format!("an empty HTTP {status}");
        }
        if body.starts_with('<') {
            return format!("an HTML page (HTTP {status}): {}", fit(body, 80));
        }

        let is_too_deep = self.json().is_none() && serde_json::from_str::<IgnoredAny>(body).is_ok();
        if is_too_deep {
            return format!("JSON that nests over the limit of {MAX_DEPTH} levels");
        }
        format!("HTTP {status} {}", fit(body, 200))
    }
}

/// A JSON string without its quotes, and any other value as JSON.
pub fn plain_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
