//! A hit, mapped back to the bytes of its file.

use super::search::Hit;
use super::walk::{DocumentText, Origin};
use crate::detect::extract::decode::{Unescaped, base64_text};
use crate::source::{Edit, Span};
use crate::value::{Node, Quoting};

#[derive(Debug)]
pub struct Detection<'a> {
    /// The span of the detected text, as it is written in the file.
    pub span: Span,
    /// The detected text, with the file format's escapes decoded.
    pub text: String,
    /// A noun phrase for the hit, such as "an e-mail address".
    pub name: &'a str,
    /// The value that holds it, or whose key does.
    pub holder: Option<&'a Node>,
    /// Whether it is only a possible secret.
    pub is_doubtful: bool,
    /// Whether it is too doubtful to report, and is only redacted.
    pub is_faint: bool,
    /// Whether replacing it surely loses no other text.
    pub has_certain_fix: bool,
    /// Whether it is a long random token, which no list of guesses could hold.
    pub is_unguessable: bool,
    /// Whether a detector with `never_print` found it.
    pub is_hidden: bool,
    /// The decoded secrets, if the text is base64.
    decoded: Vec<String>,
    pub scalar: Span,
    quoting: Quoting,
}

impl Detection<'_> {
    /// The text, and its decoded forms if it is escaped or in base64.
    pub fn spellings(&self) -> Vec<String> {
        let mut all = self.decoded.clone();
        all.push(self.text.clone());
        all.extend(Unescaped::of_any_syntax(&self.text).map(|plain| plain.text));
        for plain in all.iter().filter_map(|text| base64_text(text)).collect::<Vec<_>>() {
            // A Basic credential is a user's name, a colon and the password.
            let password = plain
                .split_once(':')
                .map(|(user, password)| if password.is_empty() { user } else { password });
            all.extend(password.map(|password| password.trim().to_owned()));
            all.push(plain.trim().to_owned());
        }
        all
    }

    /// The edits that put `word` in its place and leave the file well formed.
    pub fn replace(&self, word: &str, source: &str) -> Vec<Edit> {
        self.quoting.replace_part(self.scalar, self.span, word, source)
    }
}

/// Maps `hits`, which are ranges of `text`, to spans of `source`.
pub fn located<'a>(
    hits: Vec<Hit<'a>>,
    text: &DocumentText<'a>,
    source: &str,
) -> Vec<Detection<'a>> {
    if hits.is_empty() {
        return Vec::new();
    }
    let parts: Vec<_> = hits.iter().map(|hit| hit.range.clone()).collect();
    let within = |start: usize, offset: &dyn Fn(usize) -> usize| {
        parts.iter().map(|it| Span::new(start + offset(it.start), start + offset(it.end))).collect()
    };
    let of_scalar = |node: &Node| (node.spans_of(&parts, source), Some((node.span, node.quoting)));
    let ((spans, scalar), holder): ((Vec<Span>, _), _) = match &text.origin {
        Origin::Value(node) => (of_scalar(node), Some(*node)),
        Origin::Key(member) => (of_scalar(&member.key_node()), Some(&member.value)),
        Origin::Loose(start) => ((within(*start, &|at| at), None), None),
        Origin::Unparsed(start, plain) => {
            ((within(*start, &|at| plain.written_at(at)), None), None)
        }
    };
    let locate = |(hit, span): (Hit<'a>, Span)| {
        let (scalar, quoting) = scalar.unwrap_or((span, Quoting::Verbatim));
        Detection {
            span,
            text: Span::from(hit.range).of(text.as_str()).to_owned(),
            name: hit.name,
            holder,
            is_doubtful: hit.is_doubtful,
            is_faint: hit.is_faint,
            has_certain_fix: hit.has_certain_fix,
            is_unguessable: hit.is_unguessable,
            is_hidden: hit.is_hidden,
            decoded: hit.decoded,
            scalar,
            quoting,
        }
    };
    hits.into_iter().zip(spans).map(locate).collect()
}
