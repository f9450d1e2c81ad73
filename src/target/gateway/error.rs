//! Why a request to a gateway did not give what was asked for. No message holds a credential.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::answer::{BadReply, Complaint};
use super::proxy::Proxy;
use super::refusal::LoginRefusal;
use crate::target::reply::Failure;
use crate::text::fit;

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    NoAnswer(#[from] NoAnswer),
    #[error("{}", fit(&.0.to_string(), 400))]
    Complaint(Complaint),
    #[error("the reply has no form that stepdeck knows: {excerpt}")]
    UnknownForm { excerpt: String },
    /// The task that was to send it has ended, as it does when the program ends.
    #[error("the request was given up")]
    GivenUp,
}

impl RequestError {
    pub fn unknown_form(json: &Value) -> Self {
        Self::UnknownForm {
            excerpt: fit(&json.to_string(), 200),
        }
    }
}

/// No handler answered.
#[derive(Debug, thiserror::Error)]
pub struct NoAnswer {
    pub obstacle: Obstacle,
    /// The proxy that the request went to, which may be the true cause.
    pub proxy: Option<Arc<Proxy>>,
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.proxy {
            Some(proxy) => write!(formatter, "{}. {proxy}", self.obstacle),
            None => write!(formatter, "{}", self.obstacle),
        }
    }
}

/// What stood between a request and a handler's answer.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "its certificate is not trusted ({0}). Name that certificate, or its authority, with \
         --gateway-ca"
    )]
    Untrusted(Failure),
    #[error("no connection ({0}). See that it is up, and check --gateway")]
    NoConnection(Failure),
    #[error("it timed out, with {0} (--gateway-timeout)")]
    TimedOut(Failure),
    #[error("the connection broke ({0})")]
    Broken(Failure),
    #[error(transparent)]
    LoginRefused(#[from] LoginRefusal),
    #[error(transparent)]
    BadReply(#[from] BadReply),
}

impl From<Failure> for Obstacle {
    fn from(failure: Failure) -> Self {
        match &failure {
            // The words are those of rustls, whose error arrives wrapped in I/O errors.
            Failure::NoConnection(cause) if cause.contains("certificate") => {
                Self::Untrusted(failure)
            }
            Failure::NoConnection(_) => Self::NoConnection(failure),
            Failure::TimedOut(_) => Self::TimedOut(failure),
            Failure::Broken(_) | Failure::TooLarge => Self::Broken(failure),
        }
    }
}
