//! Finds the term that labels a value. It uses the lists of small words, and one rule of grammar:
//! the last word of a noun phrase is its head.

use super::model::Model;
use crate::detect::classify::lexicon::List::*;
use crate::detect::classify::lexicon::{Lexicon, Term};

/// The most terms between a value and a label that comes before it, and one that comes after.
const LONGEST_SUBJECT: usize = 28;
const LONGEST_COMPLEMENT: usize = 7;

#[derive(Clone, Copy)]
pub struct Grammar<'g> {
    pub lexicon: &'g Lexicon,
    pub model: &'g Model,
}

/// The parts of "the *subject* of the *nearest* (*bracketed*) *link* X".
pub struct Label<'t> {
    pub subject: Option<Term>,
    pub nearest: Term,
    pub bracketed: &'t [Term],
    pub link: Option<Term>,
}

impl Grammar<'_> {
    /// The weight of a term as a label: above zero if it names a secret, below if something else.
    pub fn weight(self, term: Term) -> i32 {
        term.cue().map_or(0, |cue| self.model.as_label(cue))
    }

    pub fn label_before(self, terms: &[Term], is_quoted: bool) -> Option<Label<'_>> {
        let is_changed = terms.iter().rev().take_while(|it| !it.is(Stop)).any(|it| it.is(Change));
        let (mut rest, mut link, mut bracketed) = (terms, None, &terms[..0]);
        let nearest = loop {
            let (&last, earlier) = rest.split_last()?;
            let is_link = last.is(Link) || (last.is(Target) && is_changed);
            link = link.or(is_link.then_some(last));
            // Only code has a comma between a label and its value: `fill("password", "X")`.
            let is_parted = last.mark == Some(',') && link.is_none() && !is_quoted;
            let is_skipped = (is_link || last.is_any(&[Filler, Change])) && !last.is(Pronoun);
            match opening_bracket(rest) {
                Some(open) if link.is_some() => (rest, bracketed) = rest.split_at(open),
                _ if is_skipped && !is_parted && self.weight(last) == 0 => rest = earlier,
                _ => break last,
            }
        };
        let subject = link.filter(|_| !nearest.is(Stop)).and_then(|link| {
            if nearest.is_any(&[Pronoun, Conjunction]) {
                let is_antecedent = |&at: &usize| self.weight(rest[at]) > 0 && is_head(&rest[at..]);
                (0..rest.len() - 1).rev().find(is_antecedent).map(|at| rest[at])
            } else {
                self.subject(rest, !link.is(Link))
            }
        });
        Some(Label { subject, nearest, bracketed, link })
    }

    /// The cue that the last term only qualifies: "the *password* of the host", "the *hash* of the
    /// password". A verb of change reaches past a link: "the *password* was changed from that to".
    fn subject(self, terms: &[Term], is_changed: bool) -> Option<Term> {
        let (mut found, mut weight) = (None, self.weight(*terms.last()?));
        let mut at = terms.len() - 1;
        while at > terms.len().saturating_sub(LONGEST_SUBJECT) {
            at = opening_bracket(&terms[..at]).unwrap_or(at - 1);
            let (term, next, own) = (terms[at], terms[at + 1], self.weight(terms[at]));
            let is_unclosed =
                term.mark == Some('(') && !terms[at..].iter().any(|it| it.mark == Some(')'));
            let is_relative =
                terms[..at].last().is_some_and(|it| it.is(BackLink) && it.mark.is_none());
            let is_other_verb = term.is(Link) && own == 0 && !is_changed && !is_relative;
            if term.is_any(&[Stop, Conjunction]) || is_unclosed || is_other_verb {
                break;
            }
            let takes_over = match own {
                0 => false,
                ..0 => weight > 0 && next.is(Preposition) && !next.is(Introducer) && !term.is(User),
                _ => own > weight && next.is_grammar() && !is_noun(next),
            };
            if takes_over {
                (found, weight) = (Some(term), own);
            }
        }
        found
    }

    /// The label in "X (L)", "X is the L" or "X, which she says is the L", and whether it only says
    /// what the value is for, as in "X for the L".
    pub fn label_after(self, terms: &[Term]) -> Option<(Term, bool)> {
        let is_small = |it: &&Term| {
            it.is_any(&[BackLink, Filler, Function, Pronoun]) && self.weight(**it) == 0
        };
        let (lead, rest) =
            terms.split_at(terms.iter().take(LONGEST_COMPLEMENT).take_while(is_small).count());
        lead.iter()
            .enumerate()
            .find(|(at, it)| it.is(BackLink) && (*at == 0 || it.mark.is_none()))?;
        let ends =
            |it: Term| it.is_any(&[Stop, Conjunction, Preposition, Link]) && self.weight(it) == 0;
        let mut noun = (0..rest.len().min(LONGEST_COMPLEMENT)).take_while(|&at| !ends(rest[at]));
        let head = noun.find(|&at| {
            self.weight(rest[at]) != 0 && rest.get(at + 1).is_none_or(|it| it.is_grammar())
        })?;
        Some((rest[head], lead.iter().any(|it| it.is(Preposition))))
    }
}

pub fn is_noun(term: Term) -> bool {
    match term.cue() {
        Some(_) => !term.is_grammar() || term.is(User),
        None => !term.is_grammar() && term.is(Technical),
    }
}

/// Whether the first term names a thing itself, and does not just describe the next noun.
pub fn is_head(terms: &[Term]) -> bool {
    terms.get(1).is_none_or(|&next| !is_noun(next))
}

/// The position of the bracket that the last term closes.
fn opening_bracket(terms: &[Term]) -> Option<usize> {
    terms.last().filter(|it| matches!(it.mark, Some(')' | '）')))?;
    terms.iter().rposition(|it| matches!(it.mark, Some('(' | '（')))
}
