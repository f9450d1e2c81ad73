//! Turns a terminal's bytes into keys and pastes, however a slow link has cut them up.
//!
//! An arrow key sends the same bytes as `Esc`, `[` and `A` typed one after the other, and only time
//! tells them apart. This module decides where a key ends, and `terminput` says which key it is.

use std::time::Duration;

use crossterm::event::KeyEvent;

use super::{Input, MAX_TEXT_BYTES, ctrl_c};

/// After this much silence, an `Esc` or an `Esc [` is taken to have been typed.
pub const PAUSE: Duration = Duration::from_millis(100);
/// After this much silence, the rest of a sequence or of a paste is no longer expected.
const LATEST: Duration = Duration::from_secs(3);

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// No key has a longer sequence.
const MAX_SEQUENCE_BYTES: usize = 32;

#[derive(Default)]
pub struct Decoder {
    /// The bytes of a key that is not complete yet.
    pending: Vec<u8>,
    /// How many of them were passed on as typed keys, because the rest was so long in coming.
    passed_on: usize,
    paste: Option<Paste>,
    decoded: Vec<Input>,
}

impl Decoder {
    /// Whether it is in the middle of a key or a paste, so that it must be told of silence.
    pub fn is_unfinished(&self) -> bool {
        !self.pending.is_empty() || self.paste.is_some()
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Input> {
        for &byte in bytes {
            self.push(byte);
        }
        std::mem::take(&mut self.decoded)
    }

    /// What it means that nothing has arrived for this long.
    pub fn silence(&mut self, length: Duration) -> Vec<Input> {
        if length >= PAUSE {
            if could_be_typed(&self.pending) {
                self.pass_on_as_typed();
            }

            // The end of a paste may be lost, and that must not lock the user in.
            if self.paste.as_ref().is_some_and(Paste::ends_with_ctrl_c) {
                self.paste = None;
                self.decoded.push(Input::Key(ctrl_c()));
            }
        }

        if length >= LATEST {
            self.forget_pending();
            self.end_paste();
        }

        std::mem::take(&mut self.decoded)
    }

    fn push(&mut self, byte: u8) {
        if let Some(paste) = &mut self.paste {
            paste.push(byte);
            if paste.is_complete() {
                self.end_paste();
            }
            return;
        }

        self.pending.push(byte);
        match progress(&self.pending) {
            Progress::Unfinished => {}
            Progress::Complete => self.complete_key(),
            Progress::Broken => {
                self.pending.pop();
                let began_earlier = !self.pending.is_empty();
                if could_be_typed(&self.pending) {
                    self.pass_on_as_typed();
                }
                self.forget_pending();

                // The byte that did not fit may well be a key of its own.
                if began_earlier {
                    self.push(byte);
                }
            }
        }
    }

    fn complete_key(&mut self) {
        // A tail that comes after its `Esc` has acted is dropped. It was not typed, and the key
        // that it stands for was meant for the screen that the `Esc` has left.
        let is_late = self.passed_on > 0;

        if self.pending == PASTE_START {
            self.paste = Some(Paste::default());
        } else if !is_late {
            self.decoded.extend(key(&self.pending).map(Input::Key));
        }
        self.forget_pending();
    }

    fn pass_on_as_typed(&mut self) {
        for &byte in &self.pending[self.passed_on..] {
            self.decoded.extend(key(&[byte]).map(Input::Key));
        }
        self.passed_on = self.pending.len();
    }

    fn forget_pending(&mut self) {
        self.pending.clear();
        self.passed_on = 0;
    }

    fn end_paste(&mut self) {
        self.decoded.extend(self.paste.take().map(Paste::finish));
    }
}

enum Progress {
    Unfinished,
    Complete,
    /// The last byte does not belong to those before it.
    Broken,
}

/// How far these bytes are on the way to being one key. All but the last were `Unfinished`.
fn progress(bytes: &[u8]) -> Progress {
    match bytes {
        _ if could_be_typed(bytes) => Progress::Unfinished,
        // Arrows, the keypad's 5, End, Home and Shift-Tab.
        [ESC, b'[', b'A'..=b'F' | b'H' | b'Z'] => Progress::Complete,
        // The same in a terminal's application mode, and F1 to F4.
        [ESC, b'O', b'A'..=b'F' | b'H' | b'P'..=b'S'] => Progress::Complete,
        // F1 to F5 on the Linux console.
        [ESC, b'[', b'[', b'A'..=b'E'] => Progress::Complete,
        // Every other key has numbers, and then a letter or a sign that ends it.
        [ESC, b'[', b'0'..=b'9'] => Progress::Unfinished,
        [ESC, b'[', b'0'..=b'9', .., last] => match last {
            b'0'..=b';' if bytes.len() < MAX_SEQUENCE_BYTES => Progress::Unfinished,
            b'@'..=b'~' | b'$' => Progress::Complete,
            _ => Progress::Broken,
        },
        [ESC, ..] => Progress::Broken,
        _ => match std::str::from_utf8(bytes) {
            Ok(_) => Progress::Complete,
            Err(error) if error.error_len().is_none() => Progress::Unfinished,
            Err(_) => Progress::Broken,
        },
    }
}

/// Whether these bytes begin a sequence, and are as likely to be keys that someone typed.
fn could_be_typed(bytes: &[u8]) -> bool {
    matches!(bytes, [ESC] | [ESC, b'[' | b'O'] | [ESC, b'[', b'['])
}

/// `None` for a sequence that is no key.
fn key(bytes: &[u8]) -> Option<KeyEvent> {
    let event = terminput::Event::parse_from(bytes).ok()??;
    let event = terminput_crossterm::to_crossterm(event).ok()?;
    event.as_key_press_event()
}

/// What the terminal has sent since it marked the start of a paste.
#[derive(Default)]
struct Paste {
    bytes: Vec<u8>,
    is_too_long: bool,
}

impl Paste {
    fn push(&mut self, byte: u8) {
        self.bytes.push(byte);

        // Of a paste that will be refused, only enough is kept to see where it ends.
        if self.bytes.len() > MAX_TEXT_BYTES + PASTE_END.len() {
            self.is_too_long = true;
            self.bytes.drain(..MAX_TEXT_BYTES);
        }
    }

    fn is_complete(&self) -> bool {
        self.bytes.ends_with(PASTE_END)
    }

    fn ends_with_ctrl_c(&self) -> bool {
        self.bytes.last() == Some(&CTRL_C)
    }

    fn finish(self) -> Input {
        if self.is_too_long {
            return Input::TooMuchText;
        }

        let text = self.bytes.strip_suffix(PASTE_END).unwrap_or(&self.bytes);
        Input::Paste(String::from_utf8_lossy(text).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode::{self, Char, Esc};

    use super::*;

    /// Decodes pieces that each are followed by the same silence.
    fn decode(pieces: &[&[u8]], silence: Duration) -> Vec<Input> {
        let mut decoder = Decoder::default();
        let mut inputs = Vec::new();
        for piece in pieces {
            inputs.extend(decoder.feed(piece));
            inputs.extend(decoder.silence(silence));
        }
        inputs
    }

    fn codes(pieces: &[&[u8]], silence: Duration) -> Vec<KeyCode> {
        let code = |input| match input {
            Input::Key(key) => key.code,
            other => panic!("{other:?} is no key"),
        };
        decode(pieces, silence).into_iter().map(code).collect()
    }

    const SEQUENCES: [(&[u8], KeyCode); 10] = [
        (b"\x1b[A", KeyCode::Up),
        (b"\x1bOB", KeyCode::Down),
        (b"\x1b[1;5C", KeyCode::Right),
        (b"\x1b[F", KeyCode::End),
        (b"\x1b[1~", KeyCode::Home),
        (b"\x1b[3~", KeyCode::Delete),
        (b"\x1b[6~", KeyCode::PageDown),
        (b"\x1b[Z", KeyCode::BackTab),
        (b"\x1bOR", KeyCode::F(3)),
        (b"\x1b[[A", KeyCode::F(1)),
    ];

    #[test]
    fn a_key_that_comes_a_byte_at_a_time_is_still_that_key() {
        for (bytes, code) in SEQUENCES {
            let pieces: Vec<_> = bytes.chunks(1).collect();
            assert_eq!(codes(&pieces, PAUSE / 2), [code]);
        }

        let pieces: Vec<_> = "温".as_bytes().chunks(1).collect();
        assert_eq!(codes(&pieces, PAUSE), [Char('温')]);
    }

    #[test]
    fn a_late_tail_is_never_taken_for_keys() {
        for (bytes, _) in SEQUENCES {
            let (escape, tail) = bytes.split_at(1);
            assert_eq!(codes(&[escape, tail, b"j"], PAUSE), [Esc, Char('j')]);
        }

        assert_eq!(codes(&[b"\x1b", b"[", b"A"], PAUSE), [Esc, Char('[')]);
        assert_eq!(codes(&[b"\x1b[1;", b"5A"], PAUSE), [KeyCode::Up]);
    }

    #[test]
    fn esc_and_a_bracket_are_two_keys_and_swallow_nothing() {
        let typed = [Esc, Char('['), Char('q')];
        assert_eq!(codes(&[b"\x1b[q"], PAUSE), typed);
        assert_eq!(codes(&[b"\x1b", b"[", b"q"], PAUSE), typed);
        assert_eq!(codes(&[b"\x1b["], PAUSE), typed[..2]);
        assert_eq!(codes(&[b"\x1b\x1b"], PAUSE), [Esc, Esc]);
        assert_eq!(
            codes(&[b"\x1b[", b"A"], LATEST),
            [Esc, Char('['), Char('A')]
        );
    }

    #[test]
    fn ctrl_c_gets_through_whatever_is_unfinished() {
        for unfinished in [&b"\x1b["[..], b"\x1b[12", b"\xe6", b"\x1b[200~text"] {
            let inputs = decode(&[unfinished, b"\x03"], PAUSE);
            assert_eq!(inputs.last(), Some(&Input::Key(ctrl_c())));
        }
    }

    #[test]
    fn a_paste_is_text_wherever_it_is_cut() {
        let bytes = "\x1b[200~ry\r温\x1b[A\x1b[201~".as_bytes();
        for cut in 1..bytes.len() {
            let inputs = decode(&[&bytes[..cut], &bytes[cut..]], PAUSE);
            assert_eq!(inputs.last(), Some(&Input::Paste("ry\r温\x1b[A".into())));
        }
    }

    #[test]
    fn a_paste_is_refused_from_one_byte_over_the_limit() {
        let paste = |text: &str| decode(&[PASTE_START, text.as_bytes(), PASTE_END], PAUSE);
        let most = "x".repeat(MAX_TEXT_BYTES);

        assert_eq!(paste(&format!("{most}x")), [Input::TooMuchText]);
        assert_eq!(paste(&most.repeat(3)), [Input::TooMuchText]);
        assert_eq!(paste(&most), [Input::Paste(most)]);
    }
}
