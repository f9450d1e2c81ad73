//! What a gateway has said to our credentials.
//!
//! Ignition locks an account after five wrong passwords in 15 minutes. So once they are refused,
//! nothing more is sent until a person asks for it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::refusal::LoginRefusal;

#[derive(Default)]
pub struct Login {
    state: Mutex<State>,
    /// Held by the one request that is trying the credentials out.
    trial: tokio::sync::Mutex<()>,
}

#[derive(Default)]
enum State {
    #[default]
    Untried,
    Accepted,
    Refused(LoginRefusal),
}

impl Login {
    pub fn is_untried(&self) -> bool {
        matches!(*self.state(), State::Untried)
    }

    /// Why the credentials were refused, if they were.
    pub fn refusal(&self) -> Option<LoginRefusal> {
        match &*self.state() {
            State::Refused(why) => Some(why.clone()),
            State::Untried | State::Accepted => None,
        }
    }

    /// Lets one request through at a time, so that several do not each count as an attempt.
    pub async fn wait_for_turn(&self) -> tokio::sync::MutexGuard<'_, ()> {
        self.trial.lock().await
    }

    /// A refusal stands, since a good answer may be to a request that was sent before it.
    pub fn accept(&self) {
        let mut state = self.state();
        if matches!(*state, State::Untried) {
            *state = State::Accepted;
        }
    }

    pub fn refuse(&self, why: LoginRefusal) {
        *self.state() = State::Refused(why);
    }

    /// True if there was a refusal to forget.
    pub fn forget_refusal(&self) -> bool {
        let mut state = self.state();
        let was_refused = matches!(*state, State::Refused(_));
        if was_refused {
            *state = State::Untried;
        }
        was_refused
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
