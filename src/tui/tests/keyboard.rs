//! Keys that come too early, with AltGr, or in too great a number.

use std::time::Instant;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::Driver;
use crate::testing::Lab;
use crate::tui::input::MAX_TEXT_BYTES;
use crate::tui::message::Message;

#[test]
fn no_question_takes_a_yes_that_was_typed_ahead() {
    for (id, keys) in [
        ("VLV-201-OPEN-001", "r y"),
        ("VLV-201-OPEN-001", "n y y"),
        ("VLV-201-OPEN-001", "r : ahead Enter"),
        ("warm-up", "! Enter"),
        ("warm-up", "! y"),
        ("warm-up", "T 0 y"),
    ] {
        let lab = Lab::new();
        let mut driver = Driver::on(&lab, id);

        driver.type_ahead(keys).sees("before the question");
        assert_eq!(driver.shared().ticket, 0, "{keys}");

        driver.press("y");
        assert_eq!(driver.shared().ticket, 1, "{keys}");
    }
}

#[test]
fn a_yes_that_was_read_before_the_question_and_handled_after_it_is_not_taken() {
    let lab = Lab::new();
    let mut driver = Driver::on(&lab, "VLV-201-OPEN-001");
    let early = Message::Key(KeyCode::Char('y').into(), Instant::now());

    driver.press("r").sees("Write to the PLC?");
    driver.player.take(early);

    driver.sees("before the question");
    assert_eq!(driver.shared().ticket, 0);
}

#[test]
fn a_character_typed_with_alt_gr_is_that_character() {
    let lab = Lab::new();
    let mut driver = Driver::library(&lab);

    // The slash is a command, and the rest is text.
    for character in "/[@ł".chars() {
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        let key = KeyEvent::new(KeyCode::Char(character), alt_gr);
        driver.player.take(Message::Key(key, Instant::now()));
    }

    driver.until(|_| true);
    assert_eq!(driver.shared().library.filter.text(), "[@ł");
}

#[test]
fn a_field_takes_text_up_to_the_limit_and_keeps_it_when_more_is_refused() {
    let lab = Lab::new();
    let mut driver = Driver::library(&lab);
    let middle = "x".repeat(MAX_TEXT_BYTES - 2);

    driver.press("/ ab Left");
    driver.player.take(Message::Paste(middle.clone()));
    driver.press("c").sees("64 KiB");

    driver.until(|_| true);
    assert_eq!(driver.shared().library.filter.text(), format!("a{middle}b"));
}
