//! Names the proxy that the environment puts between us and a gateway, for messages.

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::Url;

use crate::target::is_loopback;

/// Its words are added to each message about a failed request, since the proxy may be the cause.
#[derive(Debug, thiserror::Error)]
#[error(
    "The request was for the proxy {address}, which {variable} or ALL_PROXY names. To reach the \
     gateway directly, add {gateway_host} to NO_PROXY"
)]
pub struct Proxy {
    address: String,
    variable: String,
    gateway_host: String,
}

impl Proxy {
    /// The proxy that requests to `url` go through, if there is one.
    pub fn before(url: &Url) -> Option<Self> {
        if is_loopback(url) {
            return None;
        }

        // reqwest chooses its proxy with this matcher too. Its URI leaves out any password.
        let destination = url.as_str().parse().ok()?;
        let proxy = Matcher::from_system().intercept(&destination)?;
        Some(Self {
            address: proxy.uri().authority()?.to_string(),
            variable: format!("{}_PROXY", url.scheme().to_uppercase()),
            gateway_host: url.host_str()?.to_owned(),
        })
    }
}
