//! .NET durations. They arrive as ISO 8601 (`PT1M5S`), and compare in clock form (`00:01:05`).

use std::borrow::Cow;

use jiff::SpanRelativeTo;
use jiff::fmt::temporal::SpanParser;

use super::Ticks;

const SECOND: u64 = Ticks::SECOND.0 as u64;

pub fn from_iso(text: &str) -> Option<Ticks> {
    let span = SpanParser::new().parse_span(text).ok()?;
    let duration = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    i64::try_from(duration.as_nanos() / 100).ok().map(Ticks)
}

/// Reads `[-][d.]hh:mm:ss[.fffffff]`.
pub fn from_clock(text: &str) -> Option<Ticks> {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let parts: Vec<&str> = text[sign.len()..].split(':').collect();
    let [hours, minutes, seconds] = parts[..] else {
        return None;
    };

    let (days, hours) = hours.split_once('.').unwrap_or(("0", hours));
    from_iso(&format!("{sign}P{days}DT{hours}H{minutes}M{seconds}S"))
}

/// Writes `[-][d.]hh:mm:ss[.fffffff]`.
pub fn to_clock(ticks: Ticks) -> String {
    let parts = Parts::of(ticks);

    let mut text = parts.sign.to_owned();
    if parts.days > 0 {
        text += &format!("{}.", parts.days);
    }
    text += &format!(
        "{:02}:{:02}:{:02}",
        parts.hours, parts.minutes, parts.seconds
    );
    if parts.fraction > 0 {
        text += &format!(".{:07}", parts.fraction);
    }
    text
}

/// An ISO duration in clock form, as the host compares it. Any other text stays as it is.
pub fn iso_to_clock(text: &str) -> Cow<'_, str> {
    match from_iso(text) {
        Some(ticks) => Cow::Owned(to_clock(ticks)),
        None => Cow::Borrowed(text),
    }
}

pub fn to_iso(ticks: Ticks) -> String {
    let parts = Parts::of(ticks);

    let mut time = String::new();
    if parts.hours > 0 {
        time += &format!("{}H", parts.hours);
    }
    if parts.minutes > 0 {
        time += &format!("{}M", parts.minutes);
    }
    if parts.below_a_minute() > Ticks::ZERO || ticks == Ticks::ZERO {
        time += &format!("{}S", parts.below_a_minute().seconds());
    }

    let mut text = format!("{}P", parts.sign);
    if parts.days > 0 {
        text += &format!("{}D", parts.days);
    }
    if !time.is_empty() {
        text.push('T');
        text += &time;
    }
    text
}

/// For people: `1 d 2 h 3 min 4.5 s`.
pub fn readable(ticks: Ticks) -> String {
    let parts = Parts::of(ticks);

    let mut words = Vec::new();
    for (count, unit) in [
        (parts.days, "d"),
        (parts.hours, "h"),
        (parts.minutes, "min"),
    ] {
        if count > 0 {
            words.push(format!("{count} {unit}"));
        }
    }

    let rest = parts.below_a_minute();
    if words.is_empty() && parts.seconds == 0 && parts.fraction > 0 {
        words.push(format!("{} ms", rest.milliseconds()));
    } else if words.is_empty() || rest > Ticks::ZERO {
        words.push(rest.to_string());
    }
    format!("{}{}", parts.sign, words.join(" "))
}

/// A duration in the units of a clock.
struct Parts {
    /// A minus, or nothing.
    sign: &'static str,
    days: u64,
    hours: u64,
    minutes: u64,
    seconds: u64,
    /// The ticks beyond the last whole second.
    fraction: u64,
}

impl Parts {
    fn of(ticks: Ticks) -> Self {
        let length = ticks.0.unsigned_abs();
        let seconds = length / SECOND;
        Self {
            sign: if ticks < Ticks::ZERO { "-" } else { "" },
            days: seconds / 86_400,
            hours: seconds / 3600 % 24,
            minutes: seconds / 60 % 60,
            seconds: seconds % 60,
            fraction: length % SECOND,
        }
    }

    /// The seconds with their fraction.
    fn below_a_minute(&self) -> Ticks {
        Ticks((self.seconds * SECOND + self.fraction) as i64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_one_duration(iso: &str, clock: &str, words: &str) {
        let ticks = from_iso(iso).unwrap();

        assert_eq!(from_clock(clock), Some(ticks));
        assert_eq!(to_iso(ticks), iso);
        assert_eq!(to_clock(ticks), clock);
        assert_eq!(readable(ticks), words);
    }

    #[test]
    fn the_three_forms_agree() {
        assert_one_duration("PT0S", "00:00:00", "0 s");
        assert_one_duration("PT0.25S", "00:00:00.2500000", "250 ms");
        assert_one_duration("PT1M5S", "00:01:05", "1 min 5 s");
        assert_one_duration("P2D", "2.00:00:00", "2 d");
        assert_one_duration(
            "-P1DT2H3M4.5S",
            "-1.02:03:04.5000000",
            "-1 d 2 h 3 min 4.5 s",
        );
    }

    #[test]
    fn each_parser_reads_only_its_own_form() {
        assert_eq!(from_iso("5 s"), None);
        assert_eq!(from_clock("PT5S"), None);
    }
}
