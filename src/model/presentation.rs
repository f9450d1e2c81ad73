//! How a block's author wants a member shown.

use std::collections::HashMap;

use serde_json::Value;

use super::value::entries;

/// A double holds no more digits than this.
const MOST_DECIMALS: u64 = 15;

/// How good or bad a status is, which decides the colour of its tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Success,
    Info,
    Warning,
    Error,
}

impl Severity {
    fn from_json(json: &Value) -> Option<Self> {
        match json.as_str()? {
            "success" => Some(Self::Success),
            "info" => Some(Self::Info),
            "warning" => Some(Self::Warning),
            "error" => Some(Self::Error),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Presentation {
    pub display_name: Option<String>,
    /// The heading that it belongs under, such as `status` or `configuration`.
    pub group: Option<String>,
    pub decimals: Option<usize>,
    /// The label to show for each name of an enum.
    pub labels: HashMap<String, String>,
    /// The severity of each name of an enum.
    pub severities: HashMap<String, Severity>,
}

impl Presentation {
    pub fn from_json(json: &Value) -> Self {
        let decimals = json["decimals"].as_u64();
        let labels = entries(&json["enumLabels"])
            .filter_map(|(name, label)| Some((name.clone(), label.as_str()?.to_owned())));
        let severities = entries(&json["statusMappings"])
            .filter_map(|(name, severity)| Some((name.clone(), Severity::from_json(severity)?)));

        Self {
            display_name: json["displayName"].as_str().map(str::to_owned),
            group: json["group"].as_str().map(str::to_owned),
            decimals: decimals.map(|decimals| decimals.min(MOST_DECIMALS) as usize),
            labels: labels.collect(),
            severities: severities.collect(),
        }
    }
}
