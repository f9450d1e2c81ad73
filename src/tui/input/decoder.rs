//! Turns a terminal's bytes into keys, pastes and mouse reports, however a slow link has cut
//! them up.
//!
//! An arrow key sends the same bytes as `Esc`, `[` and `A` typed one after the other, and only time
//! tells them apart. This module decides where a key ends, and `terminput` says which key it is.

use std::time::Duration;

use crossterm::event::{Event, KeyEvent, MouseEvent, MouseEventKind};

use super::{Input, MAX_TEXT_BYTES, ctrl_c};

/// After this much silence, an `Esc` or an `Esc [` is taken to have been typed.
pub const PAUSE: Duration = Duration::from_millis(100);
/// After this much silence, the rest of a sequence or of a paste is no longer expected.
const LATEST: Duration = Duration::from_secs(3);

const ESC: u8 = 0x1b;
const CTRL_C: u8 = 0x03;
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// A mouse report is `ESC [ < button ; column ; row`, and then `M`, or `m` for a release.
const MOUSE_START: &[u8] = b"\x1b[<";
/// A terminal that does not know that form sends this, and then three bytes that look like keys.
const OLD_MOUSE_START: &[u8] = b"\x1b[M";
/// No key or mouse report has a longer sequence.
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
        self.is_inside_key() || self.paste.is_some()
    }

    /// Nobody types the start of a mouse report, so its rest is expected however late it is.
    fn is_inside_key(&self) -> bool {
        !self.pending.is_empty() && !self.pending.starts_with(MOUSE_START)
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
            if self.is_inside_key() {
                self.forget_pending();
            }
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
        match self.progress() {
            Progress::Unfinished => {}
            Progress::Complete => self.complete_sequence(),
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

    fn progress(&self) -> Progress {
        // An `M` after an `Esc` that has stood alone is more likely typed, and so are the next
        // keys.
        if self.pending == OLD_MOUSE_START && self.passed_on > 0 {
            return Progress::Broken;
        }
        progress(&self.pending)
    }

    fn complete_sequence(&mut self) {
        // A tail that comes after its `Esc` has acted is dropped. It was not typed, and the key
        // that it stands for was meant for the screen that the `Esc` has left.
        let is_late = self.passed_on > 0;

        if self.pending == PASTE_START {
            self.paste = Some(Paste::default());
        } else if !is_late {
            self.decoded.extend(input(&self.pending));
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

/// How far these bytes are on the way to being one key or mouse report. All but the last were
/// `Unfinished`.
fn progress(bytes: &[u8]) -> Progress {
    match bytes {
        _ if could_be_typed(bytes) => Progress::Unfinished,
        // Arrows, the keypad's 5, End, Home and Shift-Tab.
        [ESC, b'[', b'A'..=b'F' | b'H' | b'Z'] => Progress::Complete,
        // The same in a terminal's application mode, and F1 to F4.
        [ESC, b'O', b'A'..=b'F' | b'H' | b'P'..=b'S'] => Progress::Complete,
        // F1 to F5 on the Linux console.
        [ESC, b'[', b'[', b'A'..=b'E'] => Progress::Complete,
        // A mouse report, in the form that was asked for.
        [ESC, b'[', b'<'] => Progress::Unfinished,
        [ESC, b'[', b'<', .., last] => match last {
            // Some terminals give a place below zero for a drag that has left the window.
            b'0'..=b';' | b'-' if bytes.len() < MAX_SEQUENCE_BYTES => Progress::Unfinished,
            b'M' | b'm' => Progress::Complete,
            _ => Progress::Broken,
        },
        // A mouse report in the old form.
        [ESC, b'[', b'M', .., CTRL_C | ESC] => Progress::Broken,
        [ESC, b'[', b'M', _, _, _] => Progress::Complete,
        [ESC, b'[', b'M', ..] => Progress::Unfinished,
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

/// What a complete sequence stands for, if it is anything that the player takes.
fn input(bytes: &[u8]) -> Option<Input> {
    if bytes.starts_with(MOUSE_START) {
        return mouse(bytes).map(Input::Mouse);
    }
    // The old form cannot name every cell, nor the button that was released.
    if bytes.starts_with(OLD_MOUSE_START) {
        return None;
    }
    key(bytes).map(Input::Key)
}

/// `None` for a sequence that is no key.
fn key(bytes: &[u8]) -> Option<KeyEvent> {
    parse(bytes)?.as_key_press_event()
}

/// `None` for plain motion, and for a report that is malformed or names no cell.
fn mouse(bytes: &[u8]) -> Option<MouseEvent> {
    // Cells count from 1, and `terminput` overflows on a 0.
    let numbers = std::str::from_utf8(&bytes[MOUSE_START.len()..bytes.len() - 1]).ok()?;
    let mut coordinates = numbers.split(';').skip(1);
    if coordinates.any(|number| number.parse() == Ok(0_u16)) {
        return None;
    }

    let mouse = parse(bytes)?.as_mouse_event()?;
    if mouse.kind == MouseEventKind::Moved {
        return None;
    }
    Some(mouse)
}

fn parse(bytes: &[u8]) -> Option<Event> {
    let event = terminput::Event::parse_from(bytes).ok()??;
    terminput_crossterm::to_crossterm(event).ok()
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
    use crossterm::event::{KeyModifiers, MouseButton};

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
        let beginnings: [&[u8]; 6] = [
            b"\x1b[",
            b"\x1b[12",
            b"\x1b[<0;1",
            b"\x1b[M ",
            b"\xe6",
            b"\x1b[200~text",
        ];
        for unfinished in beginnings {
            let inputs = decode(&[unfinished, b"\x03"], PAUSE);
            assert_eq!(inputs.last(), Some(&Input::Key(ctrl_c())));
        }
    }

    /// What the mouse did in the cell that a terminal calls column 300 of row 7.
    fn at_cell(kind: MouseEventKind, modifiers: KeyModifiers) -> Input {
        Input::Mouse(MouseEvent {
            kind,
            column: 299,
            row: 6,
            modifiers,
        })
    }

    #[test]
    fn clicks_drags_and_the_wheel_are_decoded_a_byte_at_a_time() {
        use MouseEventKind::{Down, Drag, ScrollDown, ScrollUp, Up};
        let plain = KeyModifiers::NONE;
        let reports = [
            ("\x1b[<0;300;7M", Down(MouseButton::Left), plain),
            ("\x1b[<32;300;7M", Drag(MouseButton::Left), plain),
            ("\x1b[<2;300;7m", Up(MouseButton::Right), plain),
            ("\x1b[<64;300;7M", ScrollUp, plain),
            ("\x1b[<81;300;7M", ScrollDown, KeyModifiers::CONTROL),
        ];

        for (report, kind, modifiers) in reports {
            let pieces: Vec<_> = report.as_bytes().chunks(1).collect();
            assert_eq!(decode(&pieces, PAUSE / 2), [at_cell(kind, modifiers)]);
        }
    }

    #[test]
    fn the_rest_of_a_mouse_report_is_never_taken_for_keys_however_late_it_is() {
        let report = b"\x1b[<64;300;7M";
        let wheel = [at_cell(MouseEventKind::ScrollUp, KeyModifiers::NONE)];

        for cut in MOUSE_START.len()..report.len() {
            assert_eq!(decode(&[&report[..cut], &report[cut..]], LATEST), wheel);
        }
        assert_eq!(codes(&[&report[..1], &report[1..]], PAUSE), [Esc]);
    }

    #[test]
    fn a_mouse_report_that_is_of_no_use_is_dropped_and_the_next_key_is_not() {
        let reports: [&[u8]; 8] = [
            b"\x1b[<35;5;5M",
            b"\x1b[<0;0;0M",
            b"\x1b[<32;-3;5M",
            b"\x1b[<128;5;5M",
            b"\x1b[<0;99999;5M",
            b"\x1b[<M",
            b"\x1b[<0;5",
            b"\x1b[M rq",
        ];
        for report in reports {
            assert_eq!(codes(&[report, b"j"], PAUSE), [Char('j')]);
        }

        let typed = [Esc, Char('['), Char('M'), Char('j')];
        assert_eq!(codes(&[b"\x1b", b"[", b"M", b"j"], PAUSE), typed);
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
