//! Reads a member, from the mirror where that is exact and from the host where it is not.

use serde_json::Value;

use super::DevHostTarget;
use crate::model::MemberId;
use crate::target::Fault;
use crate::target::devhost::error::{Lost, Unknown};
use crate::target::devhost::mirror::{Activity, Written};

impl DevHostTarget {
    /// What a block last wrote to a contract, which only the hub tells. `None` if it never did.
    pub(super) async fn read_contract(&mut self, id: MemberId) -> Result<Option<Value>, Fault> {
        // On a stepped clock, every write and every move has ended with a fence already.
        if !self.is_stepped {
            self.fence(Activity::Unknown).await?;
        }

        match self.mirror.written(id) {
            Written::Never => Ok(None),
            Written::Value(value) => Ok(Some(value)),
            Written::Unclear => {
                let path = self.graph[id].path.clone();
                Err(Unknown::Direction { path }.into())
            }
        }
    }

    /// The value of a property or a measuring point.
    pub(super) async fn read_value(&mut self, id: MemberId) -> Result<Value, Fault> {
        if self.is_stepped
            && let Some(value) = self.mirror.value(id)
        {
            return Ok(value.clone());
        }

        // On a real clock events are throttled, and some never come.
        let member = &self.graph[id];
        let Some(value) = self.host.state(member).await? else {
            let path = member.path.clone();
            return Err(Lost::NotFinite { path }.into());
        };

        // The events that are waiting are older than this value, so they go in first.
        self.absorb_waiting();
        self.mirror.observe(id, value.clone());
        Ok(value)
    }
}
