//! Settings, from flags, then `STEPDECK_*` variables, then the project's `stepdeck.toml`, then the user's.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;

use super::{Project, user_config};

const FILE: &str = "stepdeck.toml";

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

/// One layer of settings, or all of them merged. Times are in seconds.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub dir: Option<PathBuf>,
    pub port: Option<u16>,
    pub url: Option<String>,
    pub timeout: Option<f64>,
    pub gateway: Option<String>,
    pub gateway_ca: Option<PathBuf>,
    pub gateway_timeout: Option<f64>,
    pub verify_timeout: Option<f64>,
    pub theme: Option<String>,
    pub ascii: Option<bool>,
    pub by: Option<String>,
    pub keep_runs: Option<usize>,
}

impl Settings {
    /// Fills in what the flags leave open.
    pub fn complete(self) -> Result<Self, SettingsError> {
        let given = self.over(Self::from_environment()?);
        let beside = Project::locate(given.dir.as_deref()).root.join(FILE);
        let project = Self::from_file(if beside.exists() {
            &beside
        } else {
            Path::new(FILE)
        })?;
        let user = user_config()
            .map(|folder| Self::from_file(&folder.join(FILE)))
            .transpose()?;
        Ok(given.over(project).over(user.unwrap_or_default()))
    }

    fn over(self, below: Self) -> Self {
        // A port and a URL are two ways to name one thing.
        let (port, url) = match self.port.is_some() || self.url.is_some() {
            true => (self.port, self.url),
            false => (below.port, below.url),
        };
        Self {
            port,
            url,
            dir: self.dir.or(below.dir),
            timeout: self.timeout.or(below.timeout),
            gateway: self.gateway.or(below.gateway),
            gateway_ca: self.gateway_ca.or(below.gateway_ca),
            gateway_timeout: self.gateway_timeout.or(below.gateway_timeout),
            verify_timeout: self.verify_timeout.or(below.verify_timeout),
            theme: self.theme.or(below.theme),
            ascii: self.ascii.or(below.ascii),
            by: self.by.or(below.by),
            keep_runs: self.keep_runs.or(below.keep_runs),
        }
    }

    fn from_environment() -> Result<Self, SettingsError> {
        Ok(Self {
            dir: variable("DIR")?,
            port: variable("PORT")?,
            url: variable("URL")?,
            timeout: variable("TIMEOUT")?,
            gateway: variable("GATEWAY")?,
            gateway_ca: variable("GATEWAY_CA")?,
            gateway_timeout: variable("GATEWAY_TIMEOUT")?,
            verify_timeout: variable("VERIFY_TIMEOUT")?,
            theme: variable("THEME")?,
            ascii: variable::<String>("ASCII")?
                .map(|word| !["0", "false", "no"].contains(&&*word.to_lowercase())),
            by: variable("BY")?,
            keep_runs: variable("KEEP_RUNS")?,
        })
    }

    fn from_file(path: &Path) -> Result<Self, SettingsError> {
        let wrong = |error: &dyn Display| SettingsError(format!("{}: {error}", path.display()));
        let bytes = match std::fs::read(path) {
            Err(_) if !path.exists() => return Ok(Self::default()),
            read => read.map_err(|error| wrong(&error))?,
        };
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            return Err(wrong(&"the file is not UTF-8 text; save it as UTF-8"));
        }
        let settings: Self = toml::from_str(&text).map_err(|error| wrong(&error))?;
        let beside = |given: PathBuf| path.parent().unwrap_or(path).join(given);
        let theme = settings
            .theme
            .clone()
            .map(|theme| match theme.ends_with(".toml") {
                true => beside(theme.into()).display().to_string(),
                false => theme,
            });
        Ok(Self {
            dir: settings.dir.clone().map(beside),
            gateway_ca: settings.gateway_ca.clone().map(beside),
            theme,
            ..settings
        })
    }
}

fn variable<T: FromStr<Err: Display>>(key: &str) -> Result<Option<T>, SettingsError> {
    let name = format!("STEPDECK_{key}");
    let text = std::env::var(&name)
        .ok()
        .filter(|text| !text.trim().is_empty());
    let parse = |text: String| {
        text.trim()
            .parse()
            .map_err(|e| SettingsError(format!("{name}={text} is wrong: {e}")))
    };
    text.map(parse).transpose()
}
