//! Puts our credentials into requests, and takes them out of replies. A handler or an error page
//! may repeat a request's headers, and replies are quoted in messages and stored in result files.

use reqwest::header::{AUTHORIZATION, COOKIE, HeaderValue};
use reqwest::{Client, RequestBuilder};
use serde_json::Value;

use super::access::{Access, Account};
use super::cookies::Cookies;
use crate::model::mask::HIDDEN;
use crate::target::reply::Reply;

/// The keys whose text is the answer itself. A tag's value must not change because it happens to
/// hold the password.
const ANSWER_KEYS: [&str; 5] = ["value", "status", "quality", "tags", "path"];

pub struct Credentials {
    login: Option<Account>,
    /// The value of the site's own header, if that is a cookie.
    site_cookie: Option<String>,
    /// The password and the site's header, in each form in which they are sent.
    secrets: Vec<String>,
    pub cookies: Cookies,
}

impl Credentials {
    pub fn new(access: &Access, client: &Client) -> Self {
        let mut credentials = Self {
            login: access.login.clone(),
            site_cookie: None,
            secrets: Vec::new(),
            cookies: Cookies::default(),
        };

        if let Some(Account { password, .. }) = &access.login {
            credentials.secrets.push(password.clone());
        }
        if let Some((name, value)) = access.site_header() {
            credentials.secrets.push(value.to_owned());
            if COOKIE == name {
                credentials.site_cookie = Some(value.to_owned());
            }
        }
        if let Some(token) = basic_token(credentials.sign(client.get(access.url.clone()))) {
            credentials.secrets.push(token);
        }

        credentials.secrets.retain(|secret| !secret.is_empty());
        credentials
    }

    pub fn sign(&self, mut request: RequestBuilder) -> RequestBuilder {
        if let Some(Account { user, password }) = &self.login {
            request = request.basic_auth(user, Some(password));
        }
        if let Some(cookies) = self.cookie_header() {
            request = request.header(COOKIE, cookies);
        }
        request
    }

    /// The gateway's cookies would displace the site's own, so the two are joined.
    fn cookie_header(&self) -> Option<HeaderValue> {
        let stored = self.cookies.header()?;
        let Some(site_cookie) = &self.site_cookie else {
            return Some(stored);
        };

        let both = format!("{site_cookie}; {}", stored.to_str().ok()?);
        HeaderValue::try_from(both).ok()
    }

    /// Every text that must not be shown, with the cookies as they are now.
    pub fn secrets(&self) -> Vec<String> {
        let mut secrets = self.secrets.clone();
        secrets.extend(self.cookies.secrets());
        secrets
    }

    /// Hides credentials in every text of a reply, apart from the answer itself.
    pub fn scrub(&self, reply: &mut Reply) {
        let secrets = self.secrets();
        let Some(mut json) = reply.json() else {
            hide_in_text(&mut reply.body, &secrets);
            return;
        };

        if let Some(fields) = json.as_object_mut() {
            for (key, field) in fields {
                if !ANSWER_KEYS.contains(&key.as_str()) {
                    hide_in_json(field, &secrets);
                }
            }
        } else {
            hide_in_json(&mut json, &secrets);
        }
        reply.body = json.to_string();
    }
}

/// The user and the password as HTTP Basic encodes them, read from a request that is never sent.
fn basic_token(request: RequestBuilder) -> Option<String> {
    let request = request.build().ok()?;
    let header = request.headers().get(AUTHORIZATION)?.to_str().ok()?;
    Some(header.trim_start_matches("Basic ").to_owned())
}

pub fn hide_in_json(json: &mut Value, secrets: &[String]) {
    match json {
        Value::String(text) => hide_in_text(text, secrets),
        Value::Array(items) => {
            for item in items {
                hide_in_json(item, secrets);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                hide_in_json(field, secrets);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

pub fn hide_in_text(text: &mut String, secrets: &[String]) {
    for secret in secrets {
        *text = text.replace(secret, HIDDEN);
    }
}
