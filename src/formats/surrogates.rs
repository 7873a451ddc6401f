//! Lone surrogate escapes, which JavaScript writes when it cuts an emoji in half.

/// `text` with `\ufffd` for each lone surrogate escape, if it has one. No offset moves.
pub fn replace_lone(text: &str) -> Option<String> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut repaired: Option<String> = None;
    let mut next = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => next = at + 12,
            (Some(0xD800..0xE000), _) => {
                repaired.get_or_insert_with(|| text.into()).replace_range(at..at + 6, "\\ufffd");
            }
            _ => {}
        }
    }
    repaired
}
