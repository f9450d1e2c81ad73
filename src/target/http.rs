//! One HTTP exchange, with a bounded reply and no second try.

use std::error::Error;
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Request, RequestBuilder, Url};
use rustls::crypto::CryptoProvider;

use super::MAX_REPLY_BYTES;
use super::reply::{Failure, Reply};
use super::trace::{Disclosure, Exchange};

/// The ciphers of every TLS connection.
pub fn crypto() -> CryptoProvider {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but it builds with no tools beyond a C \
                  compiler"
    )]
    rustls::crypto::ring::default_provider()
}

/// A client that neither retries nor follows a redirect, since either could repeat a write.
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

/// Sends a request and reads its whole reply. `disclosure` says what a trace may show of the two.
pub async fn send(
    request: RequestBuilder,
    timeout: Duration,
    disclosure: &impl Disclosure,
) -> Result<Reply, Failure> {
    let (client, request) = request.timeout(timeout).build_split();
    let request = request.map_err(|error| classify(&error, timeout))?;

    let exchange = Exchange::begin(&request, disclosure);
    let outcome = execute(&client, request, timeout).await;
    exchange.end(&outcome, disclosure);
    outcome
}

async fn execute(client: &Client, request: Request, timeout: Duration) -> Result<Reply, Failure> {
    let failure = |error| classify(&error, timeout);

    let mut response = client.execute(request).await.map_err(failure)?;
    let announced = response.content_length().unwrap_or_default();
    if announced > MAX_REPLY_BYTES as u64 {
        return Err(Failure::TooLarge);
    }

    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        if bytes.len() + chunk.len() > MAX_REPLY_BYTES {
            return Err(Failure::TooLarge);
        }
        bytes.extend_from_slice(&chunk);
    }

    // This decoder also takes off a byte order mark.
    let (body, ..) = encoding_rs::UTF_8.decode(&bytes);
    Ok(Reply {
        status: response.status().as_u16(),
        headers: std::mem::take(response.headers_mut()),
        body: body.into_owned(),
    })
}

fn classify(error: &reqwest::Error, timeout: Duration) -> Failure {
    if error.is_timeout() {
        Failure::TimedOut(timeout)
    } else if error.is_connect() {
        Failure::NoConnection(root_cause(error))
    } else {
        Failure::Broken(root_cause(error))
    }
}

/// The innermost error, since the outer ones only say that a request failed.
fn root_cause(mut error: &dyn Error) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
