//! Escapes text from checked files, so that it cannot control a terminal or a CI runner, or be
//! invisible.

/// The longest run of joiners and variation selectors that emoji and some scripts use.
const MAX_JOINER_RUN: usize = 2;
/// The starts of GitHub's and Azure's commands, which act anywhere in a line.
const CI_COMMANDS: [&str; 2] = ["##[", "##vso["];
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// `text` on one line, with control characters, invisible characters and CI commands escaped.
pub fn visible(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'#') {
        return text.to_owned();
    }
    let shown =
        escape_where(text, |c| c != '\t' && is_unsafe(c), |c, out| out.extend(c.escape_default()));
    without_commands(shown, "\\[")
}

/// Like [`visible`], but keeps the line breaks.
pub fn visible_lines(text: &str) -> String {
    crate::source::lines(text).map(|line| escape_command(&visible(line.of(text))) + "\n").collect()
}

/// Like [`visible_lines`], but keeps what a patch needs to apply: CRLF, and a byte order mark.
pub fn visible_patch(patch: &str) -> String {
    let mut shown = String::with_capacity(patch.len());
    for line in patch.split_inclusive('\n') {
        let text = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
        let has_mark = text.get(1..).is_some_and(|rest| rest.starts_with(BYTE_ORDER_MARK));
        let (start, rest) = text.split_at(if has_mark { 1 + BYTE_ORDER_MARK.len() } else { 0 });
        shown.extend([start, &escape_command(&visible(rest)), &line[text.len()..]]);
    }
    shown
}

/// Like [`visible`], for serialised JSON. It uses JSON's escapes, so the value does not change.
pub fn json_text(json: &str) -> String {
    let escape = |c: char, out: &mut String| {
        out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
    };
    without_commands(escape_where(json, |c| c != '\n' && is_unsafe(c), escape), "\\u005b")
}

/// Replaces the `[` of each CI command with `bracket`.
fn without_commands(text: String, bracket: &str) -> String {
    if !text.contains("##") {
        return text;
    }
    CI_COMMANDS.iter().fold(text, |text, start| text.replace(start, &start.replace('[', bracket)))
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
        assert_eq!(visible("a ##vso[task.complete]"), r"a ##vso\[task.complete]");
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
