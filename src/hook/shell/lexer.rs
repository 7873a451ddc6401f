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

/// Stops before a line that cannot be read, as a shell does: one with an open quote, for example.
pub fn tokenize(command: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    if (Lexer { rest: command }).read(&mut tokens, 0).is_none() {
        tokens.truncate(tokens.iter().rposition(|it| *it == Token::Operator("\n")).unwrap_or(0));
    }
    tokens
}

struct Lexer<'a> {
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    /// Reads to the end of the command or, inside `$(`, to its `)`.
    fn read(&mut self, tokens: &mut Vec<Token<'a>>, depth: usize) -> Option<()> {
        // The here-documents whose bodies start on the next line: each one's index and operator.
        let mut waiting = Vec::new();
        // For each open parenthesis, whether it is in `((`, where `<<` is a shift.
        let mut open = Vec::new();
        // Whether the next token is the second parenthesis of `((`.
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
                ")" if open.is_empty() && depth > 0 => return Some(()),
                ")" => drop(open.pop()),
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
        (depth == 0).then_some(())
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
        start.get(..start.len() - self.rest.len())
    }

    /// Skips one character of a word, or the whole quote or substitution that it opens.
    fn skip_part(&mut self, in_quotes: bool, depth: usize) -> Option<()> {
        let inner = (depth < MAX_DEPTH).then_some(depth + 1)?;
        match self.next_char()? {
            '\\' if self.next_char().is_some() => Some(()),
            '`' => self.skip_escaped_to("`"),
            '$' if self.eat("(") => self.read(&mut Vec::new(), inner),
            '$' if self.eat("{") => self.skip_parts_to("}", inner),
            '$' if self.eat("[") => self.skip_parts_to("]", inner),
            _ if in_quotes => Some(()),
            '$' if self.eat("'") => self.skip_escaped_to("'"),
            '\'' => self.rest.split_once('\'').map(|(_, rest)| self.rest = rest),
            '"' => self.skip_parts_to("\"", inner),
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
            "$((2*((1+2)<<3)))",
            "${a#*(}",
            "$(a # it's )\n(b))",
            "\"$(cat <<'E'\nit's \") > x\nE\n)\"",
        ] {
            let line = format!("{word};");
            assert_eq!(tokenize(&line), [Word(word), Operator(";")]);
        }
    }

    #[test]
    fn operators_are_the_longest_that_fit() {
        assert_eq!(
            tokenize("a 2>&1 \\\n 3 &>>b # c > d"),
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
        assert!(tokenize("((a << 1))\nb").contains(&Operator("<<")));
    }

    #[test]
    fn here_documents_take_the_next_lines_in_order() {
        assert_eq!(
            tokenize("<<A <<- 'B' a\n\tA\nA\n\tb\n\tB\nc"),
            [here("A", "\tA\n"), here("'B'", "b\n"), Word("a"), Operator("\n"), Word("c")]
        );
    }

    #[test]
    fn an_unfinished_here_document_ends_with_the_command() {
        assert_eq!(tokenize("<<'' "), [here("''", "")]);
        assert_eq!(tokenize("<<E\na"), [here("E", "a\n"), Operator("\n")]);
    }

    #[test]
    fn a_line_with_anything_else_left_open_gives_no_tokens() {
        let deep = "\"$(".repeat(100_000) + &")\"".repeat(100_000);
        for open in ["'a", "\"a", "`a", "${a", "<<", "<<\na", "<<E$[\t\t", "$(<<''\n)\n\n", &deep] {
            assert_eq!(tokenize(&format!("a\nb; {open}")), [Word("a")], "{open:.20}");
        }
    }
}
