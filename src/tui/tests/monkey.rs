use proptest::prelude::*;

use super::Seat;
use crate::testing::{Lab, seeded};
use crate::tui::action::BINDINGS;
use crate::tui::view::draw;

fn any_key() -> impl Strategy<Value = &'static str> {
    let bound = BINDINGS
        .iter()
        .flat_map(|binding| binding.keys.split(' '))
        .filter(|key| !["", "q", "-"].contains(key));
    prop::sample::select(
        bound
            .chain([
                "Esc", "Esc", "Esc", "Enter", "Enter", "Tab", "温", "1", "Bat",
            ])
            .collect::<Vec<_>>(),
    )
}

fn any_size() -> impl Strategy<Value = (u16, u16)> {
    prop_oneof![
        (0..12_u16, 0..8_u16),
        (0..90_u16, 0..30_u16),
        (110..220_u16, 0..64_u16)
    ]
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_keys_at_any_size_draw_a_screen_of_that_size(
        id in prop::sample::select(vec!["grid-limit", "battery-reserve", "warm-up", "VLV-201-OPEN-001"]),
        moves in prop::collection::vec((any_key(), any_size()), 150),
    ) {
        let lab = Lab::new();
        lab.run(lab.sample("grid-limit"));
        lab.break_the_cooling();
        let mut seat = Seat::on(&lab, id);
        for (key, size) in [("r", (80, 24)), ("y", (80, 24))].into_iter().chain(moves) {
            seat.press(key).until(|_| true);
            let app = &mut seat.player.app;
            app.size = size;
            prop_assert_eq!(draw(app, &seat.player.theme, false).area.as_size(), size.into());
            app.size = (80, 24);
        }
        seat.player.leave();
    }
}
