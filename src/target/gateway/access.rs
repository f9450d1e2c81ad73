//! How to reach a gateway, and the HTTP client that follows from it.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, Url};

use super::trust::{self, TrustError};
use crate::target::{http, is_loopback};

/// It holds credentials, so it has no `Debug`.
#[derive(Clone)]
pub struct Access {
    pub url: Url,
    /// Nobody named a gateway, so `url` is the default.
    pub is_default: bool,
    pub timeout: Duration,
    /// A PEM file of the gateway's certificate or its authority, to trust instead of the system's.
    pub authority: Option<PathBuf>,
    pub login: Option<Account>,
    /// A header that the site asks for, as `Name: value`.
    pub header: Option<String>,
}

/// Who logs in. It holds a password, so it has no `Debug`.
#[derive(Clone)]
pub struct Account {
    pub user: String,
    pub password: String,
}

#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    #[error("STEPDECK_GATEWAY_HEADER must have the form 'Name: value'")]
    MalformedHeader,
    #[error(transparent)]
    Trust(#[from] TrustError),
    #[error("HTTPS cannot be set up: {0}. Try --gateway-ca")]
    Https(reqwest::Error),
}

impl Access {
    /// The name and the value of the site's own header.
    pub(super) fn site_header(&self) -> Option<(&str, &str)> {
        let (name, value) = self.header.as_ref()?.split_once(':')?;
        Some((name.trim(), value.trim()))
    }

    pub(super) fn client(&self) -> Result<Client, AccessError> {
        let headers = self.default_headers()?;
        let mut builder = http::client().default_headers(headers);
        if is_loopback(&self.url) {
            builder = builder.no_proxy();
        }

        if let Some(path) = &self.authority {
            builder = builder.tls_backend_preconfigured(trust::only(path)?);
        } else if self.url.scheme() == "http" {
            // Plain HTTP needs no certificates, so the system's are not loaded.
            builder = builder.tls_certs_only([]);
        }

        builder.build().map_err(AccessError::Https)
    }

    fn default_headers(&self) -> Result<HeaderMap, AccessError> {
        let mut headers = HeaderMap::new();
        if self.header.is_none() {
            return Ok(headers);
        }

        let (name, value) = self.site_header().ok_or(AccessError::MalformedHeader)?;
        let name = HeaderName::try_from(name).map_err(|_| AccessError::MalformedHeader)?;
        let mut value = HeaderValue::try_from(value).map_err(|_| AccessError::MalformedHeader)?;

        value.set_sensitive(true);
        headers.insert(name, value);
        Ok(headers)
    }
}
