//! Timestamps and durations as text. A duration is a count of nanoseconds that fits 64 bits.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDateTime, Timelike, Utc};
use jiff::tz::TimeZone;

pub type Timestamp = DateTime<Utc>;

pub const SECOND: i64 = 1_000_000_000;

const UNITS: [(&str, i64); 8] = [
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ms", 1_000_000),
    ("s", SECOND),
    ("m", 60 * SECOND),
    ("h", 3600 * SECOND),
];

/// `time`, if it is in the years 1 to 9999 that CEL allows.
pub fn in_range(time: Timestamp) -> Option<Timestamp> {
    (1..=9999).contains(&time.year()).then_some(time)
}

/// Reads RFC 3339. chrono alone would also take a space for the `T`, and a leap second at noon.
pub fn parse_timestamp(text: &str) -> Option<Timestamp> {
    if !matches!(text.as_bytes().get(10), Some(b'T' | b't')) || !text.is_ascii() {
        return None;
    }
    let time = DateTime::parse_from_rfc3339(text).ok()?.to_utc();
    let leaps = i64::from(time.nanosecond()) >= SECOND;
    in_range(time).filter(|time| !leaps || (time.hour(), time.minute()) == (23, 59))
}

/// Reads a signed series of numbers with units, such as `-1h30.5m`.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0_i128;
    loop {
        let (number, after) = rest.split_at(rest.find(|c| !in_number(c))?);
        let (unit, after) = after.split_at(after.find(in_number).unwrap_or(after.len()));
        let (_, scale) = UNITS.iter().find(|(name, _)| *name == unit)?;
        total = total.checked_add(scaled(number, i128::from(*scale))?)?;
        if after.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
        rest = after;
    }
}

fn scaled(number: &str, scale: i128) -> Option<i128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if fraction.contains('.') {
        return None;
    }
    let fraction = fraction.get(..18).unwrap_or(fraction);
    let digits: i128 = [whole, fraction].concat().parse().ok()?;
    Some(digits.checked_mul(scale)? / 10_i128.pow(u32::try_from(fraction.len()).ok()?))
}

pub fn timestamp_text(time: Timestamp) -> String {
    let (year, month, day) = (time.year(), time.month(), time.day());
    let (hour, minute, second) = (time.hour(), time.minute(), time.second());
    let fraction = fraction_text(time.nanosecond().into());
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}Z")
}

pub fn duration_text(nanoseconds: i64) -> String {
    let sign = if nanoseconds < 0 { "-" } else { "" };
    format!("{sign}{}{}s", (nanoseconds / SECOND).abs(), fraction_text(nanoseconds))
}

fn fraction_text(nanoseconds: i64) -> String {
    let text = format!(".{:09}", (nanoseconds % SECOND).abs());
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// The local time in `zone`, which is an IANA name or an offset such as `-02:30`.
pub fn local(time: Timestamp, zone: &str) -> Option<NaiveDateTime> {
    let offset = match zone.split_once(':') {
        Some((hours, minutes)) => {
            let minutes = minutes.parse::<u8>().ok().filter(|minutes| *minutes < 60)?;
            let seconds =
                i32::from(hours.parse::<i8>().ok()?).abs() * 3600 + i32::from(minutes) * 60;
            FixedOffset::east_opt(if zone.starts_with('-') { -seconds } else { seconds })?
        }
        None => {
            let zone = TimeZone::get(zone).ok().filter(|found| found.iana_name() == Some(zone))?;
            let seconds = time.timestamp().min(jiff::Timestamp::MAX.as_second());
            FixedOffset::east_opt(
                zone.to_offset(jiff::Timestamp::from_second(seconds).ok()?).seconds(),
            )?
        }
    };
    time.naive_utc().checked_add_offset(offset)
}

/// The start of a plain date in UTC, or an RFC 3339 time.
pub fn parse_date(text: &str) -> Option<Timestamp> {
    parse_timestamp(text).or_else(|| parse_timestamp(&format!("{text}T00:00:00Z")))
}
