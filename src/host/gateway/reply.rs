//! Makes sense of a gateway's replies. Sites have handlers of their own, and failures often come as HTTP 200.

use serde_json::Value;

use crate::graph::Reading;
use crate::host::http::Reply;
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

/// The answer in a reply, or why there is none.
pub fn interpret(reply: &Reply, is_default_url: bool) -> Result<Answer, String> {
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
        300..=399 => {
            "a redirect, which means that the gateway requires HTTPS. Give an https:// URL"
        }
        401 => {
            "the credentials are missing or wrong. Set STEPDECK_GATEWAY_USER and STEPDECK_GATEWAY_PASSWORD"
        }
        402 => "the gateway's two-hour trial has run out. Reset the trial on its web page",
        403 => {
            "the user lacks a role that the endpoint requires, or the site wants STEPDECK_GATEWAY_HEADER"
        }
        404 | 405 if quality.is_some() => "",
        404 | 405 if is_default_url => {
            "no such project or resource. The default URL names no project: give --gateway \
             http://HOST:8088/system/webdev/PROJECT"
        }
        404 | 405 => "no such project or resource. The URL must end in /system/webdev/PROJECT",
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
