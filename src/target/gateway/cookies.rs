//! The cookies of one gateway, for sites whose handlers keep a session.
//!
//! Every request goes to one folder of one origin and no redirect is followed, so a cookie's domain
//! and path have nothing to decide. Cookies last as long as the process.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::{HeaderMap, HeaderValue, SET_COOKIE};

/// A shorter value is a setting such as `lang=en`, and no key to a session.
const SHORTEST_SECRET: usize = 8;

#[derive(Default)]
pub struct Cookies(Mutex<BTreeMap<String, String>>);

impl Cookies {
    /// Keeps the cookies that a reply sets, and drops those that it ends.
    pub fn store(&self, headers: &HeaderMap) {
        let lines = headers.get_all(SET_COOKIE).iter();
        for line in lines.filter_map(|line| line.to_str().ok()) {
            let mut parts = line.split(';');
            let Some((name, value)) = parts.next().and_then(name_and_value) else {
                continue;
            };

            if parts.filter_map(name_and_value).any(ends_cookie) {
                self.jar().remove(name);
            } else {
                self.jar().insert(name.to_owned(), value.to_owned());
            }
        }
    }

    /// The value of a request's `Cookie` header, if there are any cookies.
    pub fn header(&self) -> Option<HeaderValue> {
        let jar = self.jar();
        if jar.is_empty() {
            return None;
        }

        let pairs: Vec<String> = jar
            .iter()
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        let mut header = HeaderValue::try_from(pairs.join("; ")).ok()?;
        header.set_sensitive(true);
        Some(header)
    }

    /// The values that must appear in no message.
    pub fn secrets(&self) -> Vec<String> {
        let jar = self.jar();
        let long = jar.values().filter(|value| value.len() >= SHORTEST_SECRET);
        long.cloned().collect()
    }

    fn jar(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn name_and_value(part: &str) -> Option<(&str, &str)> {
    let (name, value) = part.split_once('=')?;
    Some((name.trim(), value.trim()))
}

/// A server deletes a cookie by giving it no time to live, or a date in the past.
fn ends_cookie((attribute, value): (&str, &str)) -> bool {
    match attribute.to_lowercase().as_str() {
        "max-age" => value.parse::<i64>().is_ok_and(|seconds| seconds <= 0),
        "expires" => DateTimeParser::new()
            .parse_timestamp(value.replace('-', " "))
            .is_ok_and(|end| end <= Timestamp::now()),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_is_kept_until_it_is_replaced_or_ended() {
        let cookies = Cookies::default();

        for (line, expected) in [
            ("a=1; Path=/; HttpOnly", Some("a=1")),
            ("b=x=y; Max-Age=60", Some("a=1; b=x=y")),
            ("a=2", Some("a=2; b=x=y")),
            ("nonsense", Some("a=2; b=x=y")),
            ("b=; max-age=0", Some("a=2")),
            ("a=; Expires=Thu, 01-Jan-1970 00:00:00 GMT", None),
        ] {
            cookies.store(&HeaderMap::from_iter([(SET_COOKIE, line.parse().unwrap())]));
            assert_eq!(cookies.header(), expected.map(HeaderValue::from_static));
        }
    }
}
