//! The kinds of scenario file. Each is written for one kind of target.

use std::sync::Arc;

use super::{Scenario, Source, dale, plc};
use crate::model::Capabilities;

/// Every dialect, in the order in which they are offered a file. The last takes what is left.
static DIALECTS: &[&Dialect] = &[&dale::DIALECT, &plc::DIALECT];

#[derive(Debug)]
pub struct Dialect {
    /// Its name in JSON output and in the player's filter. It also picks the hosts that run it.
    pub name: &'static str,
    pub capabilities: Capabilities,
    /// Whether a file is of this dialect, by its name and content. It need not be valid.
    pub(super) recognises: fn(&Source) -> bool,
    pub(super) parse: fn(Arc<Source>) -> Scenario,
}

impl Dialect {
    pub const DALE: &'static Self = &dale::DIALECT;
    pub const PLC: &'static Self = &plc::DIALECT;

    pub(super) fn of(source: &Source) -> &'static Self {
        let mut dialects = DIALECTS.iter().copied();
        let recognising = dialects.find(|dialect| (dialect.recognises)(source));
        recognising.unwrap_or(DIALECTS[DIALECTS.len() - 1])
    }
}

impl PartialEq for Dialect {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
