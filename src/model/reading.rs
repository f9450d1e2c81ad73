//! A value as a host reports it, and whether its quality lets a check trust it.

use serde_json::Value;

use super::MemberId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub value: Value,
    /// A PLC tag's quality, in the gateway's words.
    pub quality: Option<String>,
}

impl Reading {
    /// Whether a quality vouches for its value. Two qualities are good and still do not, since they
    /// mark a write that the PLC has not confirmed.
    pub fn is_confirmed(quality: &str) -> bool {
        let name = quality_name(quality);
        Self::is_good(quality)
            && !name.starts_with("good_provisional")
            && !name.starts_with("good_writepending")
    }

    /// Sites' own handlers say `Good`, `[Good]`, or give OPC's code for it, 192.
    pub fn is_good(quality: &str) -> bool {
        let name = quality_name(quality);
        name.starts_with("good") || name.parse() == Ok(192.0)
    }

    /// The quality, if it is one that no check may pass on.
    pub fn doubt(&self) -> Option<&str> {
        self.quality
            .as_deref()
            .filter(|quality| !Self::is_confirmed(quality))
    }
}

/// A quality in lower case, without the brackets that printing a list of one leaves around it.
fn quality_name(quality: &str) -> String {
    quality.trim_matches(['[', ']', '"', ' ']).to_lowercase()
}

impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        Self {
            value,
            quality: None,
        }
    }
}

/// A member's new reading.
pub type Change = (MemberId, Reading);
