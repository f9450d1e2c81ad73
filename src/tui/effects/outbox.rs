//! How the other threads answer the player.

use std::sync::mpsc::Sender;

use crate::tui::message::Message;
use crate::tui::theme::Tone;

#[derive(Clone)]
pub struct Outbox(pub Sender<Message>);

impl Outbox {
    /// A player that has left needs no answer, so this cannot fail.
    pub fn send(&self, message: Message) {
        let _ = self.0.send(message);
    }

    pub fn notice(&self, tone: Tone, words: impl ToString) {
        self.send(Message::Notice(tone, words.to_string()));
    }
}
