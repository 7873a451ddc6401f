//! Splits the text near a cue into the values that could be secrets.

use std::ops::Range;

use crate::detect::classify::lexicon::{Lexicon, List};
use crate::detect::scan::bytes::{alphanumerics_and, is_capital, is_digit, is_letter, pairs};
use crate::detect::scan::ranges::{whole_characters, widen};
use crate::detect::spec::weights::{Feature, Features};

const SHORTEST: usize = 4;
/// The longest run that can be a value. A longer one is data.
const LONGEST: usize = 4096;
/// The most words in a passphrase, groups in a code, or words between a label and a plain value.
const MOST_WORDS: usize = 13;
const LONGEST_PHRASE: usize = 100;
const QUOTES: [char; 4] = ['"', '\'', '`', '*'];

static NAME_BYTES: [bool; 256] = alphanumerics_and(b"_-.@*");

/// The ASCII bytes that are no delimiter.
static WORD_BYTES: [bool; 256] = alphanumerics_and(br"!#$%&()*+,-./:;<=>?@[\]^_{}~");

fn is_delimiter(c: char) -> bool {
    // Passwords hold a Latin letter with an accent now and then.
    matches!(c, '\0'..=' ' | '"' | '\'' | '`' | '|' | '\u{80}'..='\u{bf}' | '×' | '\u{250}'..)
}

/// Calls `found` with each value that starts in `window`, is more than a plain word unless it is
/// quoted, and may have one of `forms`.
pub fn within(
    text: &str,
    window: Range<usize>,
    forms: Features,
    lexicon: &Lexicon,
    found: &mut dyn FnMut(Range<usize>),
) {
    let has_words = forms.has(Feature::JoinedWords);
    let is_marked = move |a: u8, b: u8| {
        let joins = (a == b'-')
            | (a == b'_')
            | (a == b'.')
            | (a == b'+')
            | (a.wrapping_sub(b'!') < 6)
            | (a == b'@')
            | (a == b'`');
        is_digit(a) | (is_letter(a) & is_capital(b)) | (has_words & joins & is_letter(b))
    };
    let mut done = 0;
    for at in pairs(&text.as_bytes()[window.clone()], is_marked).map(|at| window.start + at) {
        let at = at + usize::from(matches!(text.as_bytes()[at], b'"' | b'`'));
        if at < done {
            continue;
        }
        let near = whole_characters(text, widen(at..at, LONGEST, text.len()));
        let (before, after) = (&text[near.start.max(done)..at], &text[at..near.end]);
        // Most runs are ASCII, whose bytes are quicker to test than characters.
        let is_plain = |byte: &u8| WORD_BYTES[usize::from(*byte)];
        let is_inside = |c| !is_delimiter(c);
        let lead = &before[..before.len() - before.bytes().rev().take_while(is_plain).count()];
        let rest = &after[after.bytes().take_while(is_plain).count()..];
        let start = at - before.len() + lead.trim_end_matches(is_inside).len();
        done = near.end - rest.trim_start_matches(is_inside).len();
        if (SHORTEST..LONGEST).contains(&(done - start))
            && text[..start].chars().next_back().is_none_or(is_delimiter)
        {
            word(text, start..done, forms, lexicon, found);
        }
    }
}

fn word(
    text: &str,
    run: Range<usize>,
    forms: Features,
    lexicon: &Lexicon,
    found: &mut dyn FnMut(Range<usize>),
) {
    let has_short = forms.has_any(&[
        Feature::Symbols,
        Feature::Scrambled,
        Feature::WordNumber,
        Feature::ShortHex,
    ]);
    let may_be_value = |value: &str| {
        let has = |is: fn(u8) -> bool| value.bytes().any(is);
        match (has(is_digit), has(is_letter)) {
            (true, false) => forms.has(Feature::Number),
            (true, true) if has_short => value.len() > SHORTEST || forms.has(Feature::Number),
            (false, _) if forms.has(Feature::JoinedWords) => true,
            _ => value.len() >= 2 * SHORTEST && lexicon.may_be_noisy(value),
        }
    };
    if !may_be_value(&text[run.clone()])
        || text[run.clone()].split_once(':').is_some_and(|(_, it)| it.starts_with("//"))
    {
        return;
    }
    if run.len() == 4
        && let Some(code) = groups(text, run.start, lexicon)
    {
        return found(code);
    }
    parts(text, run.clone(), lexicon, &mut |part| {
        if part == run || (part.len() >= SHORTEST && may_be_value(&text[part.clone()])) {
            found(part);
        }
    });
}

/// Calls `found` with the words and passphrases that a link joins to the label that ends at `at`.
pub fn after_label(
    text: &str,
    mut at: usize,
    lexicon: &Lexicon,
    found: &mut dyn FnMut(Range<usize>),
) {
    at += text[at..].bytes().take(1).take_while(|&byte| byte == b's').count();
    let mut is_linked = false;
    for nth in 0..MOST_WORDS {
        let Some(gap) =
            text[at..].bytes().take(LONGEST_PHRASE).position(|byte| byte.is_ascii_alphanumeric())
        else {
            return;
        };
        let (gap, start) = (&text[at..at + gap], at + gap);
        at = start + letters(&text[start..]);
        let term = lexicon.word(&text[start..at]);
        let is_noun = term.is(List::Technical) && !term.is_grammar();
        let is_modifier =
            nth == 0 && (matches!(gap, "-" | "_" | "" | "/" | ".") || (gap == " " && is_noun));
        // A row of underscores is the blank that the value goes in.
        if is_modifier || gap.starts_with(". ") || gap.contains("____") {
            return;
        }
        is_linked |= gap.len() > 1 || matches!(gap, "=" | ":" | "\n");
        let is_quoted = gap.ends_with(QUOTES);
        if term.is_any(&[List::Link, List::Target]) {
            is_linked = true;
        } else if (is_linked || nth == 0)
            && (is_quoted || !term.is_any(&[List::Filler, List::Change]))
        {
            if is_quoted || !term.is_grammar() {
                let spaced = groups(text, start, lexicon).or_else(|| phrase(text, start, lexicon));
                let single = (!term.is_known() && ends_word(&text[at..])).then_some(start..at);
                spaced.or(single).into_iter().for_each(&mut *found);
            }
            // A word such as "is" gives the label its value. A bracket or a comma may come before that.
            if is_linked && gap == " " {
                return;
            }
            is_linked = false;
        }
    }
}

fn letters(text: &str) -> usize {
    text.bytes().take(LONGEST_PHRASE).take_while(u8::is_ascii_alphanumeric).count()
}

/// Whether the word before `rest` is whole, and no part of a name or a path.
fn ends_word(rest: &str) -> bool {
    let mut chars = rest.chars();
    chars.next().is_none_or(|c| {
        c.is_whitespace()
            || !c.is_alphanumeric() && chars.next().is_none_or(|c| !c.is_alphanumeric())
    })
}

/// The words in a row from `start` that `fit`, with one space between them, and their number.
fn row(text: &str, start: usize, fit: impl Fn(&str) -> bool) -> (Range<usize>, usize) {
    let (mut end, mut count) = (start, 0);
    while count < MOST_WORDS && (count == 0 || text[end..].starts_with(' ')) {
        let from = end + count.min(1);
        let to = from + letters(&text[from..]);
        if from == to || !ends_word(&text[to..]) || !fit(&text[from..to]) {
            break;
        }
        (end, count) = (to, count + 1);
    }
    (start..end, count)
}

/// The code in groups of four that begins at `start`.
fn groups(text: &str, start: usize, lexicon: &Lexicon) -> Option<Range<usize>> {
    let (code, count) = row(text, start, |word| word.len() == 4 && !lexicon.word(word).is_known());
    (count >= 4 || (count >= 2 && !text[code.clone()].contains(char::is_alphabetic)))
        .then_some(code)
}

/// The passphrase that begins at `start`: what is quoted, the words up to the next small one, or
/// else the clause.
fn phrase(text: &str, start: usize, lexicon: &Lexicon) -> Option<Range<usize>> {
    let rest = &text[start..text.floor_char_boundary(start + LONGEST_PHRASE)];
    let quote = text[..start].chars().next_back().filter(|c| QUOTES.contains(c) || *c == '“');
    let phrase = match quote.and_then(|it| rest.find([if it == '“' { '”' } else { it }, '\n']))
    {
        Some(length) => start..start + length,
        None => match row(text, start, |word| !lexicon.word(word).is_grammar()) {
            (drawn, 3..) => drawn,
            _ => Some(row(text, start, |_| true)).filter(|(_, count)| *count <= MOST_WORDS / 2)?.0,
        },
    };
    lexicon.phrase_form(&text[phrase.clone()]).map(|_| phrase)
}

/// The values in a run such as `(user=ops,pw=X)`, `ops:X` or `ops/X`.
fn parts(text: &str, run: Range<usize>, lexicon: &Lexicon, found: &mut dyn FnMut(Range<usize>)) {
    let name_length =
        |text: &str| text.bytes().take_while(|&byte| NAME_BYTES[usize::from(byte)]).count();
    let mut rest = trimmed(text, run);
    for _ in 0..MOST_WORDS {
        let value = &text[rest.clone()];
        let (name, after) = value.split_at(name_length(value));
        let splits = match after.as_bytes() {
            [] => return found(rest),
            [b'=' | b':', next, ..] => !matches!(next, b'=' | b':'),
            [b'/', others @ ..] => !others.contains(&b'/'),
            _ => false,
        };
        if splits
            && name.contains(char::is_alphabetic)
            && !(lexicon.may_be_noisy(name) && lexicon.is_random(name))
        {
            rest = trimmed(text, rest.start + name.len() + 1..rest.end);
            continue;
        }
        // The next assignment ends a value.
        let is_assignment = |rest: &str| {
            let (name, after) = rest.split_at(name_length(rest));
            after.starts_with('=')
                && name.len() > 1
                && (!name.contains(char::is_uppercase) || lexicon.word(name).is_known())
        };
        let mut signs = value.match_indices([',', ';', '&']).map(|(at, _)| at);
        let Some(end) = signs.find(|&at| is_assignment(&value[at + 1..])) else {
            return found(rest);
        };
        found(trimmed(text, rest.start..rest.start + end));
        rest.start += end + 1;
    }
}

/// `run` less the brackets, emphasis and punctuation of the sentence around it.
fn trimmed(text: &str, run: Range<usize>) -> Range<usize> {
    let (whole, after) = (&text[run.clone()], &text[run.end..]);
    // Quotes say where a value ends.
    let is_quoted =
        ['"', '\'', '`'].iter().any(|&it| after.starts_with(it) && text[..run.start].ends_with(it));
    if is_quoted && !whole.ends_with(['.', ',', ':']) {
        return run;
    }
    let value = whole.trim_start_matches(['(', '*', '_', ',', ':', '=', '>']);
    let opening = &whole[..whole.len() - value.len()];
    let is_outside = |c: char| match c {
        // A value that is cut short keeps its ellipsis, which makes it a placeholder.
        '.' => !value.ends_with("..."),
        ',' | ';' | ':' => true,
        '?' => !after.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_lowercase)),
        '*' | '_' => opening.contains(c) || value.contains("**"),
        ')' => !value.contains('('),
        ']' => !value.contains('['),
        '}' => !value.contains('{'),
        _ => false,
    };
    let kept =
        value.char_indices().rev().take(MOST_WORDS).take_while(|&(_, c)| is_outside(c)).last();
    run.start + opening.len()..run.start + opening.len() + kept.map_or(value.len(), |(at, _)| at)
}
