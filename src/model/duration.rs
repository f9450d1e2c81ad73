//! .NET durations, which arrive as ISO 8601 (`PT1M5S`) and compare in clock form (`00:01:05`).

use jiff::{Span, SpanRelativeTo};

use super::Ticks;

const SECOND: u64 = Ticks::SECOND.0 as u64;

pub fn from_iso(text: &str) -> Option<Ticks> {
    let span: Span = jiff::fmt::temporal::SpanParser::new()
        .parse_span(text)
        .ok()?;
    let duration = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
    i64::try_from(duration.as_nanos() / 100).ok().map(Ticks)
}

/// Reads `[-][d.]hh:mm:ss[.fffffff]`.
pub fn from_clock(text: &str) -> Option<Ticks> {
    let (sign, text) = text
        .strip_prefix('-')
        .map_or(("", text), |rest| ("-", rest));
    let [hours, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let (days, hours) = hours.split_once('.').unwrap_or(("0", hours));
    from_iso(&format!("{sign}P{days}DT{hours}H{minutes}M{seconds}S"))
}

pub fn to_clock(ticks: Ticks) -> String {
    let (sign, [days, hours, minutes, seconds], fraction) = split(ticks);
    let days = if days > 0 {
        format!("{days}.")
    } else {
        String::new()
    };
    let fraction = if fraction > 0 {
        format!(".{fraction:07}")
    } else {
        String::new()
    };
    format!("{sign}{days}{hours:02}:{minutes:02}:{seconds:02}{fraction}")
}

pub fn to_iso(ticks: Ticks) -> String {
    let (sign, [days, hours, minutes, seconds], fraction) = split(ticks);
    let part = |count: u64, unit: char| {
        if count > 0 {
            format!("{count}{unit}")
        } else {
            String::new()
        }
    };
    let mut time = part(hours, 'H') + &part(minutes, 'M');
    if seconds > 0 || fraction > 0 || ticks == Ticks::ZERO {
        time += &format!("{}S", Ticks((seconds * SECOND + fraction) as i64).seconds());
    }
    format!(
        "{sign}P{}{}{time}",
        part(days, 'D'),
        if time.is_empty() { "" } else { "T" }
    )
}

/// For people: `1 d 2 h 3 min 4.5 s`.
pub fn readable(ticks: Ticks) -> String {
    let (sign, [days, hours, minutes, seconds], fraction) = split(ticks);
    let large = [(days, "d"), (hours, "h"), (minutes, "min")];
    let mut parts: Vec<_> = large
        .iter()
        .filter(|(n, _)| *n > 0)
        .map(|(n, unit)| format!("{n} {unit}"))
        .collect();
    let rest = Ticks((seconds * SECOND + fraction) as i64);
    if parts.is_empty() && seconds == 0 && fraction > 0 {
        parts.push(format!("{} ms", rest.milliseconds()));
    } else if parts.is_empty() || rest > Ticks::ZERO {
        parts.push(rest.to_string());
    }
    format!("{sign}{}", parts.join(" "))
}

fn split(ticks: Ticks) -> (&'static str, [u64; 4], u64) {
    let (all, fraction) = (
        ticks.0.unsigned_abs() / SECOND,
        ticks.0.unsigned_abs() % SECOND,
    );
    (
        if ticks.0 < 0 { "-" } else { "" },
        [all / 86_400, all / 3600 % 24, all / 60 % 60, all % 60],
        fraction,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_forms_agree() {
        for (iso, clock, words) in [
            ("PT0S", "00:00:00", "0 s"),
            ("PT0.25S", "00:00:00.2500000", "250 ms"),
            ("PT1M5S", "00:01:05", "1 min 5 s"),
            ("P2D", "2.00:00:00", "2 d"),
            (
                "-P1DT2H3M4.5S",
                "-1.02:03:04.5000000",
                "-1 d 2 h 3 min 4.5 s",
            ),
        ] {
            let ticks = from_iso(iso).unwrap();
            assert_eq!(from_clock(clock), Some(ticks));
            assert_eq!(
                [to_iso(ticks), to_clock(ticks), readable(ticks)],
                [iso, clock, words]
            );
        }
        assert_eq!((from_iso("5 s"), from_clock("PT5S")), (None, None));
    }
}
