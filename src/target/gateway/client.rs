//! Requests to a gateway. A write is sent once, and no message holds a credential.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{COOKIE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, RequestBuilder, Url};
use serde::Deserialize;
use serde_json::Value;

use super::cookies::Cookies;
use super::login::Login;
use super::reply::{self, Answer};
use super::{proxy, trust};
use crate::model::{Mistake, Reading};
use crate::target::http::{self, Failure, Reply};
use crate::target::{Ack, Fault, is_loopback};
use crate::text::{fit, nearest, suggest};

/// How to reach a gateway.
#[derive(Clone)]
pub struct Access {
    pub url: Url,
    /// Nobody named a gateway, so `url` is the default.
    pub is_default: bool,
    pub timeout: Duration,
    /// A PEM file of the gateway's certificate or its authority, to trust instead of the system's.
    pub authority: Option<PathBuf>,
    pub login: Option<(String, String)>,
    /// `Name: value`.
    pub header: Option<String>,
}

/// Clones share their cookies, and what is known of the credentials.
#[derive(Clone)]
pub struct Gateway {
    client: Client,
    access: Arc<Access>,
    secrets: Vec<String>,
    login: Arc<Login>,
    cookies: Arc<Cookies>,
    /// What to say of the proxy when a request fails, if there is a proxy.
    proxy_advice: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TagEntry {
    pub name: String,
    pub full_path: String,
    pub data_type: Option<String>,
    pub has_children: bool,
}

impl Gateway {
    pub fn new(access: Access) -> Result<Self, String> {
        let mut secrets: Vec<String> = access
            .login
            .iter()
            .map(|(_, password)| password.clone())
            .collect();
        let mut headers = HeaderMap::new();
        if let Some(header) = &access.header {
            let parsed = header.split_once(':').and_then(|(name, value)| {
                secrets.push(value.trim().to_owned());
                Some((
                    HeaderName::try_from(name.trim()).ok()?,
                    HeaderValue::try_from(value.trim()).ok()?,
                ))
            });
            let (name, mut value) =
                parsed.ok_or("STEPDECK_GATEWAY_HEADER must have the form 'Name: value'")?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let mut builder = http::client().default_headers(headers);
        if is_loopback(&access.url) {
            builder = builder.no_proxy();
        }
        if let Some(path) = &access.authority {
            builder = builder.tls_backend_preconfigured(trust::only(path)?);
        } else if access.url.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
        let client = builder
            .build()
            .map_err(|error| format!("HTTPS cannot be set up: {error}. Try --gateway-ca"))?;
        let mut gateway = Self {
            client,
            proxy_advice: proxy::advice(&access.url),
            access: Arc::new(access),
            secrets,
            login: Arc::default(),
            cookies: Arc::default(),
        };
        let probe = gateway
            .signed(gateway.client.get(gateway.url().clone()))
            .build()
            .ok();
        let basic = probe.and_then(|request| {
            Some(
                request
                    .headers()
                    .get("authorization")?
                    .to_str()
                    .ok()?
                    .to_owned(),
            )
        });
        gateway
            .secrets
            .extend(basic.map(|basic| basic.trim_start_matches("Basic ").to_owned()));
        gateway.secrets.retain(|secret| !secret.is_empty());
        Ok(gateway)
    }

    pub fn url(&self) -> &Url {
        &self.access.url
    }

    /// Whether somebody named this gateway, as opposed to its being the default.
    pub fn is_set(&self) -> bool {
        !self.access.is_default
    }

    /// Lets refused credentials be tried once more, for a person who asked for a new run. True if
    /// they had been refused.
    pub fn allow_another_login(&self) -> bool {
        self.login.forget_refusal()
    }

    /// Asks whether the gateway is well. True if it is a demo.
    pub async fn health(&self) -> Result<bool, Fault> {
        let unwell =
            |why: String| Fault::Lost(format!("the gateway at {} is not ready: {why}", self.url()));
        match self.get("health", None).await.map_err(unwell)? {
            Answer {
                failure: Some(failure),
                ..
            } => Err(unwell(failure)),
            answer if answer.affirms() => Ok(answer.json["demo"] == true),
            answer => Err(unwell(unexpected(&answer))),
        }
    }

    /// A tag's value. A quality that is not good is part of the reading, not an error.
    pub async fn read(&self, path: &str, response: &mut Value) -> Result<Reading, Fault> {
        let failed = |why: String| Fault::Unknown(format!("{path} could not be read: {why}"));
        let answer = self
            .get("tagRead", Some(("path", path)))
            .await
            .map_err(failed)?;
        *response = answer.json.clone();
        let value = answer.json.get("value").cloned();
        match (answer.quality.clone(), answer.failure.clone(), value) {
            (Some(quality), _, value) if !Reading::is_good(&quality) => Ok(Reading {
                value: value.unwrap_or_default(),
                quality: Some(quality),
            }),
            (_, Some(failure), _) => Err(failed(failure)),
            (quality, None, Some(value)) => Ok(Reading { value, quality }),
            (_, None, None) => Err(failed(unexpected(&answer))),
        }
    }

    pub async fn write(&self, path: &str, json: &str, response: &mut Value) -> Result<Ack, Fault> {
        if let Some(why) = self.login.refusal() {
            return Err(Fault::Refused(format!("{path} was not written: {why}")));
        }

        let body = format!("{{\"path\":{},\"value\":{json}}}", Value::from(path));
        let request = http::with_json(self.client.post(http::url(self.url(), &["tagWrite"])), body);
        let doubtful = |why: String| {
            Fault::Unknown(format!(
                "the write of {path} is in doubt: {why}. It was not sent again; check the tag"
            ))
        };
        let answer = self.exchange(request).await.map_err(doubtful)?;
        *response = answer.json.clone();
        match &answer.failure {
            Some(failure) => Err(Fault::Refused(format!(
                "{path} could not be written: {failure}"
            ))),
            None if !answer.affirms() => Err(doubtful(unexpected(&answer))),
            None => {
                let pending = answer
                    .quality
                    .filter(|quality| !Reading::is_confirmed(quality));
                Ok(Ack {
                    warning: pending
                        .map(|quality| format!("the PLC has not confirmed it yet ({quality})")),
                })
            }
        }
    }

    /// The tags and folders directly under `root`.
    pub async fn browse(&self, root: &str) -> Result<Vec<TagEntry>, Fault> {
        let failed = |why: String| Fault::Unknown(format!("'{root}' could not be browsed: {why}"));
        match self
            .get("tagBrowse", Some(("root", root)))
            .await
            .map_err(failed)?
        {
            Answer {
                failure: Some(failure),
                ..
            } => Err(failed(failure)),
            answer => {
                Vec::deserialize(&answer.json["tags"]).map_err(|_| failed(unexpected(&answer)))
            }
        }
    }

    /// What is wrong with a tag, if anything, and whether that is its absence.
    pub async fn look_up(&self, path: &str) -> Result<Option<(bool, Mistake)>, Fault> {
        let mut response = Value::Null;
        let doubt = match self.read(path, &mut response).await {
            Ok(reading) => reading.doubt().map(str::to_owned),
            // A site's own handler may complain instead of giving a quality.
            Err(fault) if !response.is_null() => Some(fault.to_string()),
            Err(fault) => return Err(fault),
        };
        let Some(doubt) = doubt else { return Ok(None) };
        if !response
            .get("quality")
            .is_none_or(|_| doubt.to_lowercase().replace('_', "").contains("notfound"))
        {
            return Ok(Some((
                false,
                Mistake::new(
                    format!("'{path}' has the quality {doubt}"),
                    "see to its connection",
                ),
            )));
        }
        let mut fix = "check the path in the Designer's tag browser".to_owned();
        // The deepest folder that exists holds the nearest name.
        for (at, separator) in path.rmatch_indices(['/', ']']) {
            let (start, rest) = path.split_at(at + separator.len());
            let siblings = self
                .browse(start.trim_end_matches('/'))
                .await
                .unwrap_or_default();
            let (name, names) = (
                rest.split('/').next().unwrap_or(rest),
                siblings.iter().map(|entry| entry.name.as_str()),
            );
            if !siblings.is_empty() {
                fix = match nearest(name, names.clone()) {
                    Some(near) => format!("did you mean '{start}{near}{}'?", &rest[name.len()..]),
                    None => format!("under {start}, {}", suggest(name, names)),
                };
                break;
            }
        }
        Ok(Some((
            true,
            Mistake::new(format!("the gateway has no tag '{path}' ({doubt})"), fix),
        )))
    }

    async fn get(&self, endpoint: &str, parameter: Option<(&str, &str)>) -> Result<Answer, String> {
        let mut url = http::url(self.url(), &[endpoint]);
        if let Some(parameter) = parameter {
            url.query_pairs_mut().extend_pairs([parameter]);
            // A plus sign stands for a space only by the convention of forms. A real one is %2B by now.
            url.set_query(
                url.query()
                    .map(|query| query.replace('+', "%20"))
                    .as_deref(),
            );
        }
        let request = self.client.get(url);
        if !self.login.is_untried() {
            return self.exchange(request).await;
        }

        // The gateway counts an attempt even if the caller stops waiting for the answer, as the
        // player does whenever other tags come on screen. So the attempt has a task of its own.
        let gateway = self.clone();
        let (answer, awaited) = tokio::sync::oneshot::channel();
        tokio::spawn(async move {
            let _turn = gateway.login.wait_for_turn().await;
            if !answer.is_closed() {
                let _ = answer.send(gateway.exchange(request).await);
            }
        });
        awaited
            .await
            .unwrap_or_else(|_| Err("the request was given up".to_owned()))
    }

    fn signed(&self, mut request: RequestBuilder) -> RequestBuilder {
        if let Some((user, password)) = &self.access.login {
            request = request.basic_auth(user, Some(password));
        }
        if let Some(cookies) = self.cookie_header() {
            request = request.header(COOKIE, cookies);
        }
        request
    }

    /// The site's own header may be a cookie too, and must not be displaced by the gateway's.
    fn cookie_header(&self) -> Option<HeaderValue> {
        let stored = self.cookies.header()?;
        match self.access.header.as_ref().and_then(|h| h.split_once(':')) {
            Some((name, own)) if COOKIE == name.trim() => {
                let both = format!("{}; {}", own.trim(), stored.to_str().ok()?);
                HeaderValue::try_from(both).ok()
            }
            _ => Some(stored),
        }
    }

    async fn exchange(&self, request: RequestBuilder) -> Result<Answer, String> {
        if let Some(why) = self.login.refusal() {
            return Err(why);
        }

        let mut reply = http::send(self.signed(request), self.access.timeout)
            .await
            .map_err(|failure| self.with_proxy_advice(explain(&failure)))?;
        self.cookies.store(&reply.headers);
        self.scrub_body(&mut reply);

        if let Some(cause) = reply::login_refusal(&reply, self.url()) {
            let why = self.with_proxy_advice(format!(
                "{cause}. It is not tried again unasked, since that could lock the account"
            ));
            self.login.refuse(why.clone());
            return Err(why);
        }

        let answer =
            reply::interpret(&reply, &self.access).map_err(|why| self.with_proxy_advice(why))?;
        self.login.accept();
        Ok(answer)
    }

    fn with_proxy_advice(&self, why: String) -> String {
        match &self.proxy_advice {
            Some(advice) => format!("{why}. {advice}"),
            None => why,
        }
    }

    /// A handler or an error page may repeat the request's headers.
    fn scrub_body(&self, reply: &mut Reply) {
        reply.body = match reply.json() {
            Some(mut json) => {
                self.scrub(&mut json, true);
                json.to_string()
            }
            None => self.scrubbed(&reply.body),
        };
    }

    /// Hides credentials in every text of a reply, apart from the keys whose text is the answer itself.
    fn scrub(&self, json: &mut Value, is_root: bool) {
        match json {
            Value::String(text) => *text = self.scrubbed(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.scrub(item, false)),
            Value::Object(fields) => {
                let is_answer = |key: &str| {
                    is_root && ["value", "status", "quality", "tags", "path"].contains(&key)
                };
                fields
                    .iter_mut()
                    .filter(|(key, _)| !is_answer(key))
                    .for_each(|(_, field)| self.scrub(field, false));
            }
            _ => {}
        }
    }

    fn scrubbed(&self, text: &str) -> String {
        self.secrets
            .iter()
            .chain(&self.cookies.secrets())
            .fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }
}

/// Why there is no reply, and what to do about it.
fn explain(failure: &Failure) -> String {
    match failure {
        Failure::NoConnection(cause) if cause.contains("certificate") => format!(
            "its certificate is not trusted ({cause}). Name that certificate, or its authority, \
             with --gateway-ca"
        ),
        Failure::NoConnection(cause) => {
            format!("no connection ({cause}). See that it is up, and check --gateway")
        }
        Failure::TimedOut(_) => format!("it timed out, with {failure} (--gateway-timeout)"),
        Failure::Broken(_) | Failure::TooLarge => format!("the connection broke ({failure})"),
    }
}

fn unexpected(answer: &Answer) -> String {
    format!(
        "the reply has no form that stepdeck knows: {}",
        fit(&answer.json.to_string(), 200)
    )
}
