//! Traces each HTTP request and its reply, for a log that a user can send to someone else.
//!
//! No header is ever traced. A URL is, since the command line takes none with credentials or a
//! query. A body is traced as far as its client's [`Disclosure`] allows, and otherwise by its size.
//!
//! `tracing` evaluates an event's fields only if someone is listening, so all the work of
//! concealing and formatting is done inside its macros.

use std::sync::atomic::{AtomicU64, Ordering};

use reqwest::Request;
use tokio::time::Instant;
use tracing::debug;

use super::reply::{Failure, Reply};
use crate::text::fit;

/// A body or a value is cut to this many columns.
const LONGEST_TEXT: usize = 1000;

/// Decides what a trace may show of the bodies of one exchange. `None` shows nothing but the size.
pub trait Disclosure {
    fn of_request(&self, body: &str) -> Option<String>;
    fn of_reply(&self, reply: &Reply) -> Option<String>;
}

/// A request that has been traced, and whose outcome has not.
pub struct Exchange {
    /// Pairs a reply with its request, since several may be under way at once.
    id: u64,
    sent: Instant,
}

impl Exchange {
    pub fn begin(request: &Request, disclosure: &impl Disclosure) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);

        let body = request.body().and_then(|body| body.as_bytes());
        debug!(
            id,
            method = %request.method(),
            url = %request.url(),
            bytes = body.map(<[u8]>::len),
            body = body.and_then(|body| shown_request(body, disclosure)),
            "request"
        );

        Self {
            id,
            sent: Instant::now(),
        }
    }

    pub fn end(self, outcome: &Result<Reply, Failure>, disclosure: &impl Disclosure) {
        match outcome {
            Ok(reply) => debug!(
                id = self.id,
                status = reply.status,
                elapsed = ?self.sent.elapsed(),
                bytes = reply.body.len(),
                body = disclosure.of_reply(reply).map(|body| shortened(&body)),
                "reply"
            ),
            Err(failure) => debug!(
                id = self.id,
                elapsed = ?self.sent.elapsed(),
                %failure,
                "no reply"
            ),
        }
    }
}

fn shown_request(body: &[u8], disclosure: &impl Disclosure) -> Option<String> {
    let shown = disclosure.of_request(str::from_utf8(body).ok()?)?;
    Some(shortened(&shown))
}

/// One line of a sane length. Conceal first, since a secret that is cut in two is not found.
pub fn shortened(text: &str) -> String {
    fit(text, LONGEST_TEXT)
}
