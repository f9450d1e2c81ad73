//! The rules of each step, against a scripted target in memory.
//!
//! Each expected value here is worked out from the rule. The demo host's own runner is no second
//! opinion, since it shares the engine's comparisons.

mod drives;
mod fake;
mod faults;
mod logging;
mod pausing;
mod player;
mod real_clock;
mod stepped_clock;
mod tags;

use serde_json::Value;

use self::fake::FakeTarget;
use self::player::{Played, Player};

/// Plays these steps straight through.
fn play(target: FakeTarget, steps: Value) -> Played {
    Player::of_steps(steps).play(target)
}
