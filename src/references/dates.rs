//! Recognises dates in prose.

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

fn is_year(word: &str) -> bool {
    word.parse().is_ok_and(|year: u16| (2020..2040).contains(&year))
}

/// Whether it holds a day with a month's name, such as "March 2, 2026" or "2 Mar 2026".
pub fn holds_written_date(text: &str) -> bool {
    let is_month = |word: &str| word.parse::<chrono::Month>().is_ok();
    let is_day = |word: &str| word.trim_end_matches(char::is_alphabetic).parse::<u8>().is_ok();
    words_of(text).collect::<Vec<_>>().array_windows().any(|&[first, second, year]| {
        is_year(year) && (is_month(first) && is_day(second) || is_day(first) && is_month(second))
    })
}

pub fn holds_date(text: &str) -> bool {
    text.match_indices("20").any(|(at, _)| starts_with_date(&text[at..]))
}

/// Whether its first word is a date such as 2026-03-02.
pub fn starts_with_date(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'd' => byte.is_ascii_digit(),
        b'-' => b"-/.".contains(&byte),
        _ => byte == wanted,
    };
    text.len() >= 10 && text.bytes().zip(*b"20dd-dd-dd").all(fits)
}

pub fn holds_year(text: &str) -> bool {
    words_of(text).any(is_year)
}
