//! Keys at random, on screens of any size.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::Driver;
use crate::testing::{Lab, seeded};

/// Text to type, and more of the keys that lead from screen to screen.
const EXTRA_KEYS: [&str; 9] = [
    "Esc", "Esc", "Esc", "Enter", "Enter", "Tab", "温", "1", "Bat",
];
/// These would end the test, or make it slow.
const NEVER_PRESSED: [&str; 3] = ["", "q", "-"];

fn any_size() -> impl Strategy<Value = (u16, u16)> {
    prop_oneof![
        (0..12_u16, 0..8_u16),
        (0..90_u16, 0..30_u16),
        (110..260_u16, 0..72_u16)
    ]
}

/// One of the keys that the top screen has, whether or not it can be used now.
fn some_key(driver: &Driver, choice: Index) -> &'static str {
    let offers = driver.player.app.top().offers(driver.shared());
    let mut keys: Vec<&str> = offers.iter().map(|offer| offer.key()).collect();
    keys.retain(|key| !NEVER_PRESSED.contains(key));
    keys.extend(EXTRA_KEYS);
    keys[choice.index(keys.len())]
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_keys_at_any_size_draw_a_screen_of_that_size(
        id in select(vec!["grid-limit", "battery-reserve", "warm-up", "VLV-201-OPEN-001"]),
        moves in prop::collection::vec((any::<Index>(), any_size()), 150),
    ) {
        let lab = Lab::new();
        lab.run(lab.sample("grid-limit"));
        lab.break_the_cooling();
        let mut driver = Driver::on(&lab, id);
        driver.press("r");
        if driver.player.app.top().is_dialog() {
            driver.press("y");
        }

        for (choice, size) in moves {
            let key = some_key(&driver, choice);
            driver.press(key);
            // The palette has a way to quit, too.
            if driver.player.app.leaving.is_some() {
                break;
            }
            driver.until(|_| true);

            let player = &mut driver.player;
            player.app.shared.size = size.into();
            prop_assert_eq!(player.draw().area.as_size(), size.into());
            player.app.shared.size = (80, 24).into();
        }
        driver.player.leave();
    }
}
