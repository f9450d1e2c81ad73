//! What a gateway's redirect means. None is ever followed, since that could repeat a write or take
//! the credentials elsewhere.

use reqwest::Url;
use reqwest::header::LOCATION;

use crate::target::reply::Reply;

/// What the address of a login page is known by.
const LOGIN_SIGNS: [&str; 8] = [
    "login", "logon", "signin", "sign-in", "auth", "sso", "saml", "idp",
];

/// A redirect that does not plainly lead to a login page.
#[derive(Debug, thiserror::Error)]
pub enum Redirect {
    #[error("a redirect to nowhere. If the gateway requires HTTPS, give an https:// URL")]
    Nowhere,
    #[error("a redirect to {destination}, which is not followed. {meaning}")]
    To {
        destination: String,
        meaning: Meaning,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Meaning {
    #[error("The gateway requires HTTPS: give an https:// URL")]
    Https,
    #[error("That may be a login page. If the gateway requires HTTPS, give an https:// URL")]
    LoginOrHttps,
    #[error("That may be a login page. If it is the gateway's new address, give it with --gateway")]
    LoginOrMoved,
}

impl Redirect {
    pub fn of(reply: &Reply, base: &Url) -> Self {
        let Some(destination) = destination(reply, base) else {
            return Self::Nowhere;
        };

        let meaning = match (base.scheme(), destination.scheme()) {
            ("http", "https") if is_same_project(&destination, base) => Meaning::Https,
            ("http", _) => Meaning::LoginOrHttps,
            _ => Meaning::LoginOrMoved,
        };
        Self::To {
            destination: destination.into(),
            meaning,
        }
    }
}

/// Where a redirect leads, if that is plainly a page for logging in.
pub fn login_page(reply: &Reply, base: &Url) -> Option<Url> {
    let page = destination(reply, base)?;

    // The same endpoint at another address is no login page, whatever the project is called.
    if is_same_project(&page, base) {
        return None;
    }

    // The gateway's own name says nothing, even if it holds one of the signs.
    let mut address = page.path().to_owned();
    if page.host() != base.host() {
        address.insert_str(0, page.host_str().unwrap_or_default());
    }

    let address = address.to_lowercase();
    if LOGIN_SIGNS.iter().any(|sign| address.contains(sign)) {
        return Some(page);
    }
    None
}

/// Where a redirect leads, without the parts that may hold a token.
fn destination(reply: &Reply, base: &Url) -> Option<Url> {
    let location = reply.headers.get(LOCATION)?.to_str().ok()?;
    let without_parameters = location.split([';', '?', '#']).next()?;

    let mut destination = base.join(without_parameters).ok()?;
    destination.set_username("").ok()?;
    destination.set_password(None).ok()?;
    Some(destination)
}

fn is_same_project(destination: &Url, base: &Url) -> bool {
    destination.path().starts_with(base.path())
}
