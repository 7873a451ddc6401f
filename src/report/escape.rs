//! Keeps a candidate's text from acting on a terminal, a reader's eye or a CI runner.

/// Emoji and some scripts use up to this many joiners and selectors in a row.
const LONGEST_INNOCENT_RUN: usize = 2;
/// CI runners obey this anywhere in a line.
const COMMAND: &str = "##[";

/// One line in which every character shows, and does nothing.
pub fn visible(text: &str) -> String {
    let shown =
        replace_unseen(text, |c| c != '\t' && acts(c), |c, out| out.extend(c.escape_default()));
    shown.replace(COMMAND, "##\\[")
}

/// The same for text whose lines are meant to stay lines.
pub fn visible_lines(text: &str) -> String {
    crate::source::lines(text).map(|line| defused(&visible(line.of(text))) + "\n").collect()
}

/// The same for serialised JSON, where these characters can only stand inside strings.
pub fn json_text(json: &str) -> String {
    let escape = |c: char, out: &mut String| {
        out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
    };
    replace_unseen(json, |c| c != '\n' && acts(c), escape).replace(COMMAND, "##\\u005b")
}

/// GitHub's runner obeys a line that starts with `::`, even after white space.
pub fn defused(line: &str) -> String {
    if line.trim_start().starts_with("::") {
        line.replacen("::", "\\::", 1)
    } else {
        line.to_owned()
    }
}

fn replace_unseen(
    text: &str,
    is_unseen: impl Fn(char) -> bool,
    escape: impl Fn(char, &mut String),
) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let joiners = rest.find(|c| !is_joiner(c)).unwrap_or(rest.len());
        let (run, after) = rest.split_at(joiners.max(first.len_utf8()));
        if is_unseen(first) || run.chars().nth(LONGEST_INNOCENT_RUN).is_some() {
            run.chars().for_each(|c| escape(c, &mut out));
        } else {
            out.push_str(run);
        }
        rest = after;
    }
    out
}

fn acts(c: char) -> bool {
    c.is_control()
        || matches!(
            c,
            '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
        )
        || matches!(c, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e01ef}')
}

fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}' | '\u{fe00}'..='\u{fe0f}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_would_act_is_spelt_out() {
        assert_eq!(visible("a\n\x1b[2J\u{202e}##[error]"), r"a\n\u{1b}[2J\u{202e}##\[error]");
        assert_eq!(visible("\u{200c}\u{200d}\u{200c}"), r"\u{200c}\u{200d}\u{200c}");
        assert_eq!(defused("  ::error::x"), r"  \::error::x");
    }

    #[test]
    fn emoji_and_scripts_stay() {
        let text = "❤\u{fe0f}\u{200d}🔥 می\u{200c}خواهم";
        assert_eq!(visible(text), text);
    }

    #[test]
    fn json_keeps_its_value() {
        let value = serde_json::json!("\u{9b}\u{e0061}##[x");
        let text = json_text(&value.to_string());
        assert_eq!(text, r###""\u009b\udb40\udc61##\u005bx""###);
        assert_eq!(serde_json::from_str::<serde_json::Value>(&text).unwrap(), value);
    }
}
