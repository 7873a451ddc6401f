//! Splits a shell command into words, operators and here-documents.
//!
//! The crate for this, brush-parser 0.4, hangs or panics on some unfinished here-documents.

/// An operator comes before those that it starts with.
const OPERATORS: [&str; 24] = [
    "<<<", "<<-", "&>>", ";;&", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "&&", "||", "|&", ";;",
    ";&", "<", ">", "&", "|", ";", "(", ")", "\n",
];
const WORD_ENDS: [char; 10] = [' ', '\t', '\n', '<', '>', '&', '|', ';', '(', ')'];
const MAX_DEPTH: usize = 100;

#[derive(Debug, PartialEq)]
pub enum Token<'a> {
    /// With its quotes and substitutions.
    Word(&'a str),
    /// The number right before a redirection, as in `2>`.
    Stream(&'a str),
    Operator(&'a str),
    HereDocument {
        tag: &'a str,
        body: String,
    },
}

/// `None` if a quote or substitution is left open, or they are nested too deeply.
pub fn tokenize(line: &str) -> Option<Vec<Token<'_>>> {
    Lexer { rest: line }.tokens(0)
}

struct Lexer<'a> {
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    /// Reads to the end of the line or, inside `$(`, to its `)`.
    fn tokens(&mut self, depth: usize) -> Option<Vec<Token<'a>>> {
        let mut tokens = Vec::new();
        // The here-documents whose bodies start on the next line: each one's index and operator.
        let mut waiting = Vec::new();
        // For each open parenthesis, whether it is in `((`, where `<<` is a shift.
        let mut open = Vec::new();
        let mut is_double = depth > 0 && self.rest.starts_with('(');
        while self.skip_to_token() {
            let Some(operator) = OPERATORS.into_iter().find(|it| self.eat(it)) else {
                let word = self.word(depth)?;
                let is_stream = word.parse::<u8>().is_ok() && self.rest.starts_with(['<', '>']);
                tokens.push(if is_stream { Token::Stream(word) } else { Token::Word(word) });
                continue;
            };
            let is_arithmetic = open.last() == Some(&true);
            match operator {
                "(" => open.push(is_arithmetic || is_double),
                ")" if open.pop().is_none() && depth > 0 => return Some(tokens),
                "<<" | "<<-" if !is_arithmetic => {
                    self.skip_to_token();
                    waiting.push((tokens.len(), operator));
                    let tag = Some(self.word(depth)?).filter(|tag| !tag.is_empty())?;
                    tokens.push(Token::HereDocument { tag, body: String::new() });
                    continue;
                }
                "\n" => {
                    for (index, operator) in waiting.drain(..) {
                        if let Some(Token::HereDocument { tag, body }) = tokens.get_mut(index) {
                            *body = self.body(&shlex::split(tag)?.concat(), operator == "<<-");
                        }
                    }
                }
                _ => {}
            }
            is_double = operator == "(" && self.rest.starts_with('(');
            tokens.push(Token::Operator(operator));
        }
        (depth == 0).then_some(tokens)
    }

    /// Skips blanks and a comment. Returns whether anything is left.
    fn skip_to_token(&mut self) -> bool {
        while self.eat(" ") || self.eat("\t") || self.eat("\\\n") {}
        if self.eat("#") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n');
        }
        !self.rest.is_empty()
    }

    /// As in a shell, a here-document without its last line takes all that is left.
    fn body(&mut self, last_line: &str, strips_tabs: bool) -> String {
        let mut body = String::new();
        while !self.rest.is_empty() {
            let (line, rest) = self.rest.split_once('\n').unwrap_or((self.rest, ""));
            self.rest = rest;
            let line = if strips_tabs { line.trim_start_matches('\t') } else { line };
            if line == last_line {
                break;
            }
            body.extend([line, "\n"]);
        }
        body
    }

    fn word(&mut self, depth: usize) -> Option<&'a str> {
        let start = self.rest;
        while !self.rest.is_empty() && !self.rest.starts_with(WORD_ENDS) {
            self.skip_part(false, depth)?;
        }
        start.strip_suffix(self.rest)
    }

    /// Skips one character of a word, or the whole quote or substitution that it opens.
    fn skip_part(&mut self, in_quotes: bool, depth: usize) -> Option<()> {
        let inner = (depth < MAX_DEPTH).then_some(depth + 1)?;
        match self.next_char()? {
            '\\' => self.next_char().map(drop),
            '`' => self.skip_escaped_to("`"),
            '$' if self.eat("(") => self.tokens(inner).map(drop),
            '$' if self.eat("{") => self.skip_parts_to("}", inner),
            '$' if self.eat("[") => self.skip_parts_to("]", inner),
            _ if in_quotes => Some(()),
            '$' if self.eat("'") => self.skip_escaped_to("'"),
            '\'' => self.rest.split_once('\'').map(|(_, rest)| self.rest = rest),
            '"' => self.skip_parts_to("\"", inner),
            '@' | '!' | '?' | '+' | '*' if self.eat("(") => self.skip_parts_to(")", inner),
            _ => Some(()),
        }
    }

    fn skip_parts_to(&mut self, end: &str, depth: usize) -> Option<()> {
        while !self.eat(end) {
            self.skip_part(end == "\"", depth)?;
        }
        Some(())
    }

    fn skip_escaped_to(&mut self, end: &str) -> Option<()> {
        while !self.eat(end) {
            self.eat("\\");
            self.next_char()?;
        }
        Some(())
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let first = chars.next();
        self.rest = chars.as_str();
        first
    }
}

#[cfg(test)]
mod tests {
    use super::Token::{Operator, Stream, Word};
    use super::*;

    fn here<'a>(tag: &'a str, body: &str) -> Token<'a> {
        Token::HereDocument { tag, body: body.to_owned() }
    }

    #[test]
    fn a_word_holds_its_quotes_and_substitutions() {
        for word in [
            r#"'a; "b'"c\"; 'd"\ é#"#,
            r"$'a\'; b'",
            "`a \\`; b`",
            "${a:-\"}\" ; b}",
            "$[1 < 2]",
            "$((1 << (2 << 3)))",
            "@(a|b)",
            "$(a # it's )\n(b))",
            "\"$(cat <<'E'\nit's \") > x\nE\n)\"",
        ] {
            let line = format!("{word};");
            assert_eq!(tokenize(&line).unwrap(), [Word(word), Operator(";")]);
        }
    }

    #[test]
    fn operators_are_the_longest_that_fit() {
        assert_eq!(
            tokenize("a 2>&1 \\\n 3 &>>b # c > d").unwrap(),
            [
                Word("a"),
                Stream("2"),
                Operator(">&"),
                Word("1"),
                Word("3"),
                Operator("&>>"),
                Word("b")
            ]
        );
        assert!(tokenize("((a << 1))\nb").unwrap().contains(&Operator("<<")));
    }

    #[test]
    fn here_documents_take_the_next_lines_in_order() {
        assert_eq!(
            tokenize("<<A <<- 'B' a\n\tA\nA\n\tb\n\tB\nc").unwrap(),
            [here("A", "\tA\n"), here("'B'", "b\n"), Word("a"), Operator("\n"), Word("c")]
        );
    }

    #[test]
    fn an_unfinished_here_document_ends_with_the_command() {
        assert_eq!(tokenize("<<'' ").unwrap(), [here("''", "")]);
        assert_eq!(tokenize("<<E\na").unwrap(), [here("E", "a\n"), Operator("\n")]);
    }

    #[test]
    fn anything_else_that_is_left_open_gives_no_tokens() {
        let deep = "\"$(".repeat(100_000) + &")\"".repeat(100_000);
        for line in ["'a", "\"a", "`a", "${a", "<<", "<<\na", "<<E$[\t\t", "$(<<''\n)\n\n", &deep] {
            assert_eq!(tokenize(line), None, "{line:.20}");
        }
    }
}
