//! The player's end of a session.

use tokio::sync::mpsc::UnboundedSender;

use super::guard::Stop;
use crate::engine::Command;

/// Steers a session from another thread. Once the session has ended, nothing here has any effect.
#[derive(Clone)]
pub struct Remote {
    pub(super) commands: UnboundedSender<Command>,
    pub(super) rewinds: UnboundedSender<()>,
    /// Ends the session. A run that is still going is recorded as canceled.
    pub stop: Stop,
}

impl Remote {
    pub fn send(&self, command: Command) {
        let _ = self.commands.send(command);
    }

    /// Steps back to just before the last step that began.
    pub fn rewind(&self) {
        let _ = self.rewinds.send(());
    }
}
