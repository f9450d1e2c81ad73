//! Passes the terminal's input on to the player, except while another program has the terminal.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Duration;

use crate::tui::input::Keyboard;
use crate::tui::message::Message;

/// How long the reader waits for a key before it looks whether the terminal is wanted elsewhere.
const READ_TURN: Duration = Duration::from_millis(200);
/// How often it looks whether it has the terminal again.
const RETURN_POLL: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Reader {
    /// A mutex is not fair, so without this flag the reader could take every turn itself.
    is_standing_back: AtomicBool,
    /// Whoever holds this may read from the terminal.
    turn: Mutex<()>,
}

impl Reader {
    /// Passes input on until the terminal or the player is gone.
    pub fn forward(&self, mut keyboard: Keyboard, messages: &Sender<Message>) {
        loop {
            if self.is_standing_back() {
                std::thread::sleep(RETURN_POLL);
                continue;
            }

            let _turn = self.turn.lock();
            let Ok(arrived) = keyboard.read(READ_TURN) else {
                let _ = messages.send(Message::Interrupted);
                return;
            };

            for message in arrived {
                if messages.send(message).is_err() {
                    return;
                }
            }
        }
    }

    /// Waits for the read that is under way, and lets no other begin until `work` is done. The
    /// reader would otherwise take keys that are meant for an editor.
    pub fn stand_back_during<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_standing_back.store(true, Ordering::SeqCst);
        let _turn = self.turn.lock();

        let done = work();
        self.is_standing_back.store(false, Ordering::SeqCst);
        done
    }

    pub fn is_standing_back(&self) -> bool {
        self.is_standing_back.load(Ordering::SeqCst)
    }
}
