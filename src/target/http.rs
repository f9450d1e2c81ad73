//! One HTTP exchange, with a bounded reply and no second try.

use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Client, ClientBuilder, RequestBuilder, Url};
use rustls::crypto::CryptoProvider;
use serde_json::Value;

use super::MAX_REPLY_BYTES;
use crate::model::{MAX_DEPTH, is_deeper};
use crate::text::fit;

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

impl Reply {
    /// The body as JSON, unless it is something else or nests too deep.
    pub fn json(&self) -> Option<Value> {
        serde_json::from_str(&self.body)
            .ok()
            .filter(|value| !is_deeper(value, MAX_DEPTH))
    }

    /// The reply in a few words, for a message about one that makes no sense.
    pub fn gist(&self) -> String {
        let body = self.body.trim();
        match body.chars().next() {
            None => format!("an empty HTTP {}", self.status),
            Some('<') => format!("an HTML page (HTTP {}): {}", self.status, fit(body, 80)),
            _ if self.json().is_none()
                && serde_json::from_str::<serde::de::IgnoredAny>(body).is_ok() =>
            {
                format!("JSON that nests over the limit of {MAX_DEPTH} levels")
            }
            _ => format!("HTTP {} {}", self.status, fit(body, 200)),
        }
    }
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

/// The ciphers of every TLS connection.
pub fn crypto() -> CryptoProvider {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but it builds with no tools beyond a C compiler"
    )]
    rustls::crypto::ring::default_provider()
}

pub fn client() -> ClientBuilder {
    // It fails only if a provider is installed already.
    let _ = crypto().install_default();
    Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
}

/// `base` with further path segments, each percent-encoded.
pub fn url(base: &Url, segments: &[&str]) -> Url {
    let mut url = base.clone();
    if let Ok(mut path) = url.path_segments_mut() {
        path.pop_if_empty().extend(segments);
    }
    url
}

pub fn with_json(request: RequestBuilder, body: String) -> RequestBuilder {
    request
        .header(reqwest::header::CONTENT_TYPE, "application/json")
        .body(body)
}

pub async fn send(request: RequestBuilder, timeout: Duration) -> Result<Reply, Failure> {
    let failure = |error: reqwest::Error| {
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
            error.source()
        });
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        match error {
            _ if error.is_timeout() => Failure::TimedOut(timeout),
            _ if error.is_connect() => Failure::NoConnection(cause),
            _ => Failure::Broken(cause),
        }
    };
    let mut response = request.timeout(timeout).send().await.map_err(failure)?;
    if response.content_length() > Some(MAX_REPLY_BYTES as u64) {
        return Err(Failure::TooLarge);
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        if body.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(Failure::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Reply {
        status: response.status().as_u16(),
        headers: std::mem::take(response.headers_mut()),
        body: encoding_rs::UTF_8.decode(&body).0.into_owned(),
    })
}
