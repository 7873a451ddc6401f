//! Escapes a candidate's text, so that it cannot control a terminal or a CI runner, or hide from a
//! reader.

/// Emoji and some scripts use up to this many joiners and selectors in a row.
const MAX_JOINER_RUN: usize = 2;
/// Starts a CI runner's command, anywhere in a line.
const CI_COMMAND: &str = "##[";

/// `text` on one line, with control characters, invisible characters and CI commands escaped.
pub fn visible(text: &str) -> String {
    let shown =
        escape_where(text, |c| c != '\t' && is_unsafe(c), |c, out| out.extend(c.escape_default()));
    shown.replace(CI_COMMAND, "##\\[")
}

/// Like [`visible`], but keeps the line breaks.
pub fn visible_lines(text: &str) -> String {
    crate::source::lines(text).map(|line| escape_command(&visible(line.of(text))) + "\n").collect()
}

/// Like [`visible`], for serialised JSON. It uses JSON's escapes, so the value does not change.
pub fn json_text(json: &str) -> String {
    let escape = |c: char, out: &mut String| {
        out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
    };
    escape_where(json, |c| c != '\n' && is_unsafe(c), escape).replace(CI_COMMAND, "##\\u005b")
}

/// Escapes a leading `::`, which GitHub's runner takes for a command even after white space.
pub fn escape_command(line: &str) -> String {
    if line.trim_start().starts_with("::") {
        line.replacen("::", "\\::", 1)
    } else {
        line.to_owned()
    }
}

fn escape_where(
    text: &str,
    needs_escape: impl Fn(char) -> bool,
    escape: impl Fn(char, &mut String),
) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let joiners = rest.find(|c| !is_joiner(c)).unwrap_or(rest.len());
        let (run, after) = rest.split_at(joiners.max(first.len_utf8()));
        if needs_escape(first) || run.chars().nth(MAX_JOINER_RUN).is_some() {
            run.chars().for_each(|c| escape(c, &mut out));
        } else {
            out.push_str(run);
        }
        rest = after;
    }
    out
}

fn is_unsafe(c: char) -> bool {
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
    fn unsafe_characters_are_escaped() {
        assert_eq!(visible("a\n\x1b[2J\u{202e}##[error]"), r"a\n\u{1b}[2J\u{202e}##\[error]");
        assert_eq!(visible("\u{200c}\u{200d}\u{200c}"), r"\u{200c}\u{200d}\u{200c}");
        assert_eq!(escape_command("  ::error::x"), r"  \::error::x");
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
