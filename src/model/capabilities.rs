//! What a kind of target can do.
//!
//! Code outside a target's own parser and client asks these questions, and never which target it
//! is. A new kind of target then gets the right treatment everywhere by giving its answers.

/// The answers are the same for every host of a kind. What varies from host to host, such as
/// whether its clock is stepped, is in a run's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// Its writes move real equipment. So they are confirmed before they are sent, a run is never
    /// started unasked or taken over, and one that stops early says what it has written.
    pub moves_equipment: bool,
    /// It can be put back to a known start, which is what stepping back needs.
    pub can_recycle: bool,
    /// On a real clock, its timers can be held, so that the plant stands still during a pause.
    pub can_hold_timers: bool,
    /// It reports every change by itself. Otherwise a value is known only from when it is read.
    pub pushes_changes: bool,
    /// It lists its members with their schemas. Otherwise its members are the names that a scenario
    /// uses, and others are found by browsing.
    pub lists_members: bool,
    /// It says when a write has been applied, and a write that it refuses fails the step.
    pub acknowledges_writes: bool,
    /// It has a log that can be fetched.
    pub has_log: bool,
    /// It can run a scenario by itself.
    pub has_own_runner: bool,
}
