//! Names the proxy that the environment puts between us and a gateway, for messages.

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::Url;

use crate::target::is_loopback;

/// What to add to a message about a failed request, if requests to `url` go through a proxy.
pub fn advice(url: &Url) -> Option<String> {
    if is_loopback(url) {
        return None;
    }

    // reqwest chooses its proxy with this matcher too. Its URI leaves out any password.
    let proxy = Matcher::from_system().intercept(&url.as_str().parse().ok()?)?;
    let variable = format!("{}_PROXY", url.scheme().to_uppercase());
    Some(format!(
        "The request was for the proxy {}, which {variable} or ALL_PROXY names. To reach the \
         gateway directly, add {} to NO_PROXY",
        proxy.uri().authority()?,
        url.host_str()?
    ))
}
