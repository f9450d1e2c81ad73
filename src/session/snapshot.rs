//! Lets one thread keep changing a value while another looks at it now and then.
//!
//! The owner changes the value in place. A viewer is told once that there is something newer, and
//! takes a snapshot when it is ready to draw. Only the first change after that copies the value.
//! So there is one copy for each snapshot that is taken, however many changes there are, and none
//! if nobody looks. Nor does anything pile up while a viewer is slow.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The owner's end. Clones share the value.
#[derive(Clone)]
pub struct Shared<T>(Arc<Mutex<State<T>>>);

struct State<T> {
    value: Arc<T>,
    /// Whether the value has changed since a snapshot was last taken for the viewer.
    is_unseen: bool,
    /// The number of the latest [`Newer`], which is the only one that can still be taken.
    latest_offer: u64,
}

/// The offer of a snapshot. No further offer is made until this one has been taken, or the owner
/// has sent a snapshot unasked.
pub struct Newer<T> {
    shared: Shared<T>,
    offer: u64,
}

impl<T: Clone> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(State {
            value: Arc::new(value),
            is_unseen: false,
            latest_offer: 0,
        })))
    }

    /// The value as it is now. A change that is made while this is held costs a copy.
    pub fn current(&self) -> Arc<T> {
        Arc::clone(&self.state().value)
    }

    /// Changes the value. Gives an offer to pass to the viewer, unless it has one already.
    #[must_use]
    pub fn change(&self, change: impl FnOnce(&mut T)) -> Option<Newer<T>> {
        let mut state = self.state();
        change(Arc::make_mut(&mut state.value));
        if state.is_unseen {
            return None;
        }

        state.is_unseen = true;
        state.latest_offer += 1;
        Some(Newer {
            shared: self.clone(),
            offer: state.latest_offer,
        })
    }

    /// A snapshot to send unasked, if the viewer has not seen the latest change. This withdraws the
    /// open offer, which could otherwise show the viewer a later value ahead of this one.
    pub fn take_unseen(&self) -> Option<Arc<T>> {
        self.state().take_unseen()
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> State<T> {
    fn take_unseen(&mut self) -> Option<Arc<T>> {
        if !self.is_unseen {
            return None;
        }
        self.is_unseen = false;
        Some(Arc::clone(&self.value))
    }
}

impl<T: Clone> Newer<T> {
    /// The value as it is now. `None` if the owner has since sent a snapshot unasked.
    pub fn take(self) -> Option<Arc<T>> {
        let mut state = self.shared.state();
        if state.latest_offer != self.offer {
            return None;
        }
        state.take_unseen()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn add_one(number: &mut u32) {
        *number += 1;
    }

    #[test]
    fn many_changes_make_one_offer_and_a_snapshot_stays_as_it_was() {
        let shared = Shared::new(0);
        let offer = shared.change(add_one).unwrap();
        assert!(shared.change(add_one).is_none());

        let snapshot = offer.take().unwrap();
        let next_offer = shared.change(add_one).unwrap();

        assert_eq!(*snapshot, 2);
        assert_eq!(*next_offer.take().unwrap(), 3);
    }

    #[test]
    fn an_offer_cannot_overtake_a_snapshot_that_was_sent_after_it() {
        let shared = Shared::new(0);
        let early_offer = shared.change(add_one).unwrap();
        let sent = shared.take_unseen().unwrap();
        let late_offer = shared.change(add_one).unwrap();

        assert_eq!(early_offer.take(), None);
        assert_eq!(*sent, 1);
        assert_eq!(*late_offer.take().unwrap(), 2);
    }

    #[test]
    fn a_value_that_nobody_looks_at_is_never_copied() {
        let shared = Shared::new(0);
        let place = Arc::as_ptr(&shared.current());

        let _offer = shared.change(add_one);

        assert_eq!(Arc::as_ptr(&shared.current()), place);
    }
}
