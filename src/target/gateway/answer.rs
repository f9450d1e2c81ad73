//! Makes sense of a gateway's replies. Sites have handlers of their own, and failures often come as HTTP 200.

use reqwest::Url;
use reqwest::header::LOCATION;
use serde_json::Value;

use super::Access;
use crate::model::Reading;
use crate::target::http::Reply;
use crate::text::fit;

/// What a reply says, before the endpoint's own demands on it.
pub struct Answer {
    pub json: Value,
    pub quality: Option<String>,
    /// The handler's complaint, or a quality that is not good.
    pub failure: Option<String>,
}

impl Answer {
    /// Whether it says, in any of the usual ways, that all is well.
    pub fn affirms(&self) -> bool {
        let json = &self.json;
        status_is_good(json) == Some(true)
            || json["ok"] == true
            || json["success"] == true
            || self.quality.is_some()
    }
}

fn status_is_good(json: &Value) -> Option<bool> {
    let status = json.get("status").filter(|status| !status.is_null())?;
    let words = ["ok", "success", "good", "healthy", "running"];
    Some(
        status == 200
            || status
                .as_str()
                .is_some_and(|status| words.contains(&status.to_lowercase().as_str())),
    )
}

/// How the gateway turned our credentials down, if it did.
pub fn login_refusal(reply: &Reply, base: &Url) -> Option<String> {
    const LOGIN_ADVICE: &str = "so the site did not take the credentials. stepdeck fills in no \
        form: set STEPDECK_GATEWAY_USER and STEPDECK_GATEWAY_PASSWORD, or STEPDECK_GATEWAY_HEADER";

    let cause = match reply.status {
        401 => "the credentials are missing or wrong. Set STEPDECK_GATEWAY_USER and \
                STEPDECK_GATEWAY_PASSWORD"
            .to_owned(),
        403 => "the user lacks a role that the endpoint requires, or the site wants \
                STEPDECK_GATEWAY_HEADER"
            .to_owned(),
        300..=399 => {
            let page = redirect_target(reply, base).filter(|page| is_login_page(page, base))?;
            format!("a redirect to the login page {page}, {LOGIN_ADVICE}")
        }
        200 if asks_for_password(&reply.body) => format!("a login page, {LOGIN_ADVICE}"),
        _ => return None,
    };
    Some(format!("HTTP {}: {cause}", reply.status))
}

/// Where a redirect leads, without the parts that may hold a token.
fn redirect_target(reply: &Reply, base: &Url) -> Option<Url> {
    let location = reply.headers.get(LOCATION)?.to_str().ok()?;
    let mut target = base.join(location.split([';', '?', '#']).next()?).ok()?;
    target.set_username("").ok()?;
    target.set_password(None).ok()?;
    Some(target)
}

fn is_login_page(page: &Url, base: &Url) -> bool {
    const SIGNS: [&str; 8] = [
        "login", "logon", "signin", "sign-in", "auth", "sso", "saml", "idp",
    ];

    // The same endpoint at another address is no login page, whatever the project is called.
    if page.path().starts_with(base.path()) {
        return false;
    }
    let other_host = page.host_str().filter(|_| page.host() != base.host());
    let place = format!("{}{}", other_host.unwrap_or_default(), page.path()).to_lowercase();
    SIGNS.iter().any(|sign| place.contains(sign))
}

fn asks_for_password(body: &str) -> bool {
    let is_html = body.trim_start().starts_with('<');
    is_html
        && body
            .to_lowercase()
            .replace(['"', '\''], "")
            .contains("type=password")
}

/// What a redirect means, if it does not lead to a page that is plainly for logging in.
fn redirect_cause(reply: &Reply, base: &Url) -> String {
    let Some(target) = redirect_target(reply, base) else {
        return "a redirect to nowhere. If the gateway requires HTTPS, give an https:// URL".into();
    };

    let advice = match (base.scheme(), target.scheme()) {
        ("http", "https") if target.path().starts_with(base.path()) => {
            "The gateway requires HTTPS: give an https:// URL"
        }
        ("http", _) => {
            "That may be a login page. If the gateway requires HTTPS, give an https:// URL"
        }
        _ => "That may be a login page. If it is the gateway's new address, give it with --gateway",
    };
    format!("a redirect to {target}, which is not followed. {advice}")
}

/// The answer in a reply that is no [`login_refusal`], or why there is none.
pub fn interpret(reply: &Reply, access: &Access) -> Result<Answer, String> {
    if (300..=399).contains(&reply.status) {
        let cause = redirect_cause(reply, &access.url);
        return Err(format!("HTTP {}: {cause}", reply.status));
    }

    let json = reply.json().filter(Value::is_object);
    let text = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let field = |key: &str| {
        json.as_ref()?
            .get(key)
            .filter(|v| !v.is_null() && *v != false && *v != "")
            .map(text)
    };
    let (error, quality) = (field("error"), field("quality"));
    let cause = match reply.status {
        200..=299 if reply.body.trim().is_empty() => {
            "an empty reply, which means that the handler has text above its def, or returned something that would not \
             encode"
        }
        200..=299 => "",
        402 => "the gateway's two-hour trial has run out. Reset the trial on its web page",
        404 | 405 if quality.is_some() => "",
        404 | 405 if access.is_default => {
            "no such project or resource. The default URL names no project: give --gateway \
             http://HOST:8088/system/webdev/PROJECT"
        }
        404 | 405 => "no such project or resource. The URL must end in /system/webdev/PROJECT",
        407 => "a proxy wants credentials of its own",
        501 => "that verb is not enabled on the resource. Enable it in the Designer",
        500 if json.is_none() => {
            "an error in the handler, or authentication with a blank user source. See the gateway's log"
        }
        _ => "",
    };
    if !cause.is_empty() {
        return Err(format!("HTTP {}: {cause}", reply.status));
    }
    let Some(json) = json else {
        return Err(format!(
            "the reply is not what a handler sends: {}",
            reply.gist()
        ));
    };
    let denied = reply.status >= 300
        || json["ok"] == false
        || json["success"] == false
        || status_is_good(&json) == Some(false);
    let failure = match (
        error,
        quality.clone().filter(|quality| !Reading::is_good(quality)),
    ) {
        (Some(error), Some(quality)) if !error.contains(&quality) => {
            Some(format!("{error} (quality {quality})"))
        }
        (Some(error), _) => Some(error),
        (None, Some(quality)) => Some(format!("its quality is {quality}")),
        (None, None) => denied.then(|| format!("the gateway reported a failure: {}", reply.gist())),
    };
    Ok(Answer {
        json,
        quality,
        failure: failure.map(|failure| fit(&failure, 400)),
    })
}
