//! Recognises the ways in which a gateway turns our credentials down.

use reqwest::Url;

use super::redirect;
use crate::target::reply::Reply;

const NO_FORMS: &str = "so the site did not take the credentials. stepdeck fills in no form: set \
    STEPDECK_GATEWAY_USER and STEPDECK_GATEWAY_PASSWORD, or STEPDECK_GATEWAY_HEADER";

#[derive(Clone, Debug, thiserror::Error)]
#[error("HTTP {status}: {cause}. It is not tried again unasked, since that could lock the account")]
pub struct LoginRefusal {
    status: u16,
    cause: Cause,
}

#[derive(Clone, Debug, thiserror::Error)]
enum Cause {
    #[error(
        "the credentials are missing or wrong. Set STEPDECK_GATEWAY_USER and \
         STEPDECK_GATEWAY_PASSWORD"
    )]
    WrongCredentials,
    #[error(
        "the user lacks a role that the endpoint requires, or the site wants \
         STEPDECK_GATEWAY_HEADER"
    )]
    Forbidden,
    #[error("a redirect to the login page {page}, {NO_FORMS}")]
    RedirectToLogin { page: String },
    #[error("a login page, {NO_FORMS}")]
    LoginPage,
}

impl LoginRefusal {
    /// `None` if the reply is no refusal of the login.
    pub fn of(reply: &Reply, base: &Url) -> Option<Self> {
        let cause = match reply.status {
            401 => Cause::WrongCredentials,
            403 => Cause::Forbidden,
            300..=399 => Cause::RedirectToLogin {
                page: redirect::login_page(reply, base)?.into(),
            },
            200 if asks_for_password(&reply.body) => Cause::LoginPage,
            _ => return None,
        };

        Some(Self {
            status: reply.status,
            cause,
        })
    }
}

fn asks_for_password(body: &str) -> bool {
    let is_html = body.trim_start().starts_with('<');
    if !is_html {
        return false;
    }

    let without_quotes = body.to_lowercase().replace(['"', '\''], "");
    without_quotes.contains("type=password")
}
