//! What a trace may show of a gateway's bodies. No tag is write-only, so the secrets here are our
//! credentials and the site's tokens.

use super::cookies::Cookies;
use super::credentials::{Credentials, hide_in_json, hide_in_text};
use crate::model::mask;
use crate::target::reply::Reply;
use crate::target::trace::Disclosure;

/// The keys whose values are shown. Under any other, a site's handler may send a token that we do
/// not know to be one.
const KNOWN_KEYS: [&str; 11] = [
    "demo",
    "error",
    "ok",
    "path",
    "quality",
    "status",
    "success",
    "tags",
    "timestamp",
    "value",
    "version",
];

impl Disclosure for Credentials {
    fn of_request(&self, body: &str) -> Option<String> {
        let mut json = serde_json::from_str(body).ok()?;
        hide_in_json(&mut json, &self.secrets());
        Some(json.to_string())
    }

    /// Only a JSON object is shown. A web page may spell a credential in ways that we do not find.
    fn of_reply(&self, reply: &Reply) -> Option<String> {
        let mut json = reply.json()?;
        for (key, field) in json.as_object_mut()? {
            if !KNOWN_KEYS.contains(&key.as_str()) {
                *field = mask::whole(field.take());
            }
        }

        // The cookies that this very reply sets have not been stored yet.
        let new_cookies = Cookies::default();
        new_cookies.store(&reply.headers);
        let mut secrets = self.secrets();
        secrets.extend(new_cookies.secrets());

        // The first pass finds a secret that JSON would escape, and the second one in a key.
        hide_in_json(&mut json, &secrets);
        let mut shown = json.to_string();
        hide_in_text(&mut shown, &secrets);
        Some(shown)
    }
}
