//! The word lists and cues of all policies, in one table, and a reader of text into their terms.

use foldhash::HashMap;
use schemars::JsonSchema;
use serde::Deserialize;

/// A list of words that a policy can add to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "WordList")]
pub enum List {
    /// Words and marks that join a label to its value: "is", ":".
    Link,
    /// Words and marks that join a value to a label after it: "as".
    BackLink,
    /// Prepositions that are links after a verb of change: "to".
    Target,
    /// Verbs of change: "reset".
    Change,
    /// Words that lead to a value without naming it: "with".
    Introducer,
    /// Words that may stand next to a link: "now".
    Filler,
    /// Pronouns that stand for an earlier label: "it".
    Pronoun,
    /// Words that come before a user's name: "as".
    User,
    /// Words and marks that join a user's name to a password: "and".
    PairLink,
    /// Prepositions.
    Preposition,
    /// Words and marks that end a clause: "but".
    Conjunction,
    /// Marks that end a sentence.
    Stop,
    /// Other words that are no nouns.
    Function,
    /// Words that names in software are made of.
    Technical,
    /// Prefixes that mark a random string as an id: the "cus" of `cus_…`.
    IdPart,
    /// Words that tutorials' passwords are made of.
    Sample,
    /// Words that name a secret, or say that it is absent.
    Placeholder,
    /// Words of e-mail addresses that are no person's own: "noreply".
    Mailbox,
    /// Accounts of services, boards and containers under `/home`: "pi".
    ServiceAccount,
    /// Parts of the domains that examples use: "example".
    SampleDomain,
    /// Text that makes any value a placeholder: "example".
    PlaceholderMark,
    /// Prefixes of references and ciphertexts: "op://".
    ReferencePrefix,
    /// Endings of derived words: "able".
    Ending,
    /// Endings of words that are no nouns: "ing".
    VerbEnding,
    /// Pairs of letters that are common in words.
    LetterPair,
    /// XML elements whose text is the value of their `key` or `name`.
    XmlSetting,
    /// Words of the BIP-39 list that introduce a recovery phrase.
    PhraseLabel,
}

/// The lists that are searched as text. The others are looked up by word.
const TEXT_LISTS: [List; 7] = [
    List::ServiceAccount,
    List::PlaceholderMark,
    List::ReferencePrefix,
    List::Ending,
    List::VerbEnding,
    List::XmlSetting,
    List::PhraseLabel,
];
/// Marks the first words of a longer term.
const PREFIX: u32 = 1 << 31;
/// The shortest cue that is recognised at the end of a compound, such as "Adminpasswort".
pub const SHORTEST_SUFFIX: usize = 6;
const LONGEST_COMPOUND: usize = 32;

/// The lists and the cue of a word, a short phrase or a punctuation mark.
#[derive(Clone, Copy, Debug, Default)]
pub struct Term {
    lists: u32,
    /// The detector that has it among its `cues`.
    cue: Option<u16>,
    /// The first character, if it is punctuation.
    pub mark: Option<char>,
}

impl Term {
    pub fn of(list: List) -> Self {
        Self { lists: 1 << list as u8, ..Self::default() }
    }

    pub fn is(self, list: List) -> bool {
        self.lists >> list as u8 & 1 == 1
    }

    pub fn is_any(self, lists: &[List]) -> bool {
        lists.iter().any(|&list| self.is(list))
    }

    pub fn cue(self) -> Option<usize> {
        self.cue.map(usize::from)
    }

    pub fn is_known(self) -> bool {
        self.lists & !PREFIX != 0 || self.cue.is_some()
    }

    /// Whether it belongs to the grammar of a sentence, and so is no noun.
    pub fn is_grammar(self) -> bool {
        self.lists & ((2 << List::Function as u8) - 1) != 0
    }
}

#[derive(Default)]
pub struct Lexicon {
    /// The terms, keyed by the hash of their lower-case letters, so `api_key`, `apiKey` and "API
    /// key" are one term.
    terms: HashMap<u64, Term>,
    texts: [Vec<Box<str>>; TEXT_LISTS.len()],
    /// One bit set per letter, of the letters that commonly follow it.
    followers: [u32; 32],
}

impl Lexicon {
    pub fn with_capacity(words: usize) -> Self {
        Self { terms: HashMap::with_capacity_and_hasher(words, <_>::default()), ..Self::default() }
    }

    pub fn add_list(&mut self, list: List, words: &str) {
        let text_list = TEXT_LISTS.iter().position(|&it| it == list);
        for word in words.split_ascii_whitespace() {
            match (text_list, word.as_bytes()) {
                (Some(nth), _) => self.texts[nth].push(word.into()),
                (_, &[a, b]) if list == List::LetterPair => {
                    self.followers[usize::from(a & 31)] |= 1 << (b & 31);
                }
                _ => self.entry(word).lists |= 1 << list as u8,
            }
        }
    }

    /// Adds a detector's cues. If two detectors have the same word, the first keeps it.
    pub fn add_cues(&mut self, detector: usize, words: &str) {
        for word in words.split_ascii_whitespace() {
            let term = self.entry(word);
            term.cue = term.cue.or(detector.try_into().ok());
        }
    }

    fn entry(&mut self, word: &str) -> &mut Term {
        let mut hash = 0;
        if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            hash = extend(hash, word);
        } else {
            for (nth, atom) in
                atoms(word.strip_suffix('-').filter(|it| !it.is_empty()).unwrap_or(word))
                    .enumerate()
            {
                if nth > 0 {
                    self.terms.entry(hash).or_default().lists |= PREFIX;
                }
                hash = extend(hash, atom);
            }
        }
        self.terms.entry(hash).or_default()
    }

    #[inline]
    pub fn texts(&self, list: List) -> impl Iterator<Item = &str> {
        let words = TEXT_LISTS.iter().position(|&it| it == list).map(|nth| &self.texts[nth][..]);
        words.unwrap_or_default().iter().map(|word| &**word)
    }

    pub fn is_common_pair(&self, a: u8, b: u8) -> bool {
        self.followers[usize::from(a & 31)] >> (b & 31) & 1 == 1
    }

    fn get(&self, hash: u64) -> Term {
        self.terms.get(&hash).copied().unwrap_or_default()
    }

    /// Looks up one word, or else its singular.
    pub fn word(&self, word: &str) -> Term {
        let term = self.get(extend(0, word));
        match word.strip_suffix(['s', 'S']).filter(|it| it.len() > 2 && !term.is_known()) {
            Some(singular) => self.get(extend(0, singular)),
            None => term,
        }
    }

    /// The word less one of the listed endings.
    pub fn stem<'w>(&self, word: &'w str) -> Option<&'w str> {
        let endings = self.texts(List::VerbEnding).chain(self.texts(List::Ending));
        let mut likely = endings.filter(|it| it.as_bytes().last() == word.as_bytes().last());
        likely.find_map(|it| word.strip_suffix(it).filter(|it| it.len() > 2))
    }

    /// The lists of a word that may be inflected, or be known words run together.
    pub fn compound(&self, word: &str) -> Term {
        let whole = self.word(word);
        if whole.is_known() || word.len() > LONGEST_COMPOUND || !word.is_ascii() {
            return whole;
        }
        let stems = self.stem(word).map(|it| extend(0, it)).map(|it| [it, extend(it, "e")]);
        if stems.is_some_and(|stems| stems.iter().any(|&it| self.get(it).is_known())) {
            return Term::of(List::Technical);
        }
        // `filled[n]` holds the lists of the known words that make up the first `n` bytes.
        let mut filled = [None; LONGEST_COMPOUND + 1];
        filled[0] = Some(Term::of(List::Technical).lists);
        for start in 0..word.len() {
            let Some(before) = filled[start] else { continue };
            let mut hash = extend(0, &word[start..=start]);
            for (end, byte) in (start + 2..).zip(word[start + 1..].bytes()) {
                let singular = hash;
                hash = mix(singular, byte.to_ascii_lowercase().into());
                let mut part = self.get(hash);
                if !part.is_known() && byte | 0x20 == b's' && end - start > 3 {
                    part = self.get(singular);
                }
                if part.is(List::Sample) || (part.is_known() && end - start > 3) {
                    filled[end] = Some(before | part.lists & Term::of(List::Sample).lists);
                }
            }
        }
        Term { lists: filled[word.len()].unwrap_or_default(), ..Term::default() }
    }

    /// The terms of `text`, each as long as it can be, less the punctuation that is in no list.
    pub fn read(&self, text: &str) -> Vec<Term> {
        let mut all = Vec::with_capacity(text.len() / 4);
        all.extend(atoms(text));
        let (mut terms, mut rest) = (Vec::with_capacity(all.len()), &all[..]);
        while let Some(first) = rest.first() {
            let (mut term, mut length, mut hash) = (Term::default(), 1, 0);
            for (nth, atom) in rest.iter().enumerate() {
                let singular = atom.strip_suffix(['s', 'S']).filter(|it| it.len() > 2);
                let singular = singular.map(|it| self.get(extend(hash, it)));
                hash = extend(hash, atom);
                let found = self.get(hash);
                let is_plural =
                    |it: &Term| !found.is_known() || (it.cue.is_some() && found.cue.is_none());
                let known = singular.filter(is_plural).unwrap_or(found);
                if known.is_known() {
                    (term, length) = (known, nth + 1);
                }
                if found.lists & PREFIX == 0 {
                    break;
                }
            }
            if !term.is_known() {
                term = self.unlisted(first);
            }
            term.mark = first.chars().next().filter(|c| !c.is_alphanumeric());
            if term.is_known() || first.starts_with(char::is_alphabetic) {
                terms.push(term);
            }
            rest = &rest[length..];
        }
        terms
    }

    /// Guesses the term for a word that is in no list.
    fn unlisted(&self, word: &str) -> Term {
        let is_participle =
            word.len() > 4 && self.texts(List::VerbEnding).any(|it| word.ends_with(it));
        // Without spaces, nothing tells where a noun begins.
        let is_unspaced = word.starts_with(|c: char| c.is_alphabetic() && !is_spaced_letter(c));
        let other =
            if is_participle || is_unspaced { Term::of(List::Function) } else { Term::default() };
        self.cue_ending(word).unwrap_or(other)
    }

    fn cue_ending(&self, word: &str) -> Option<Term> {
        let starts =
            word.len().saturating_sub(10).max(2)..=word.len().checked_sub(SHORTEST_SUFFIX)?;
        starts.filter_map(|at| Some(self.word(word.get(at..)?))).find(|term| term.cue.is_some())
    }
}

fn extend(hash: u64, text: &str) -> u64 {
    let mut ascii = hash;
    for byte in text.bytes() {
        ascii = match byte {
            b'a'..=b'z' => mix(ascii, byte.into()),
            ..0x80 => mix(ascii, byte.to_ascii_lowercase().into()),
            _ => return extend_unicode(hash, text),
        };
    }
    ascii
}

#[cold]
fn extend_unicode(hash: u64, text: &str) -> u64 {
    text.chars().flat_map(char::to_lowercase).fold(hash, |hash, c| mix(hash, c.into()))
}

fn mix(hash: u64, c: u32) -> u64 {
    (hash.rotate_left(5) ^ u64::from(c)).wrapping_mul(0x517c_c1b7_2722_0a95)
}

/// Whether `c` is a letter of a script that puts spaces between its words.
pub fn is_spaced_letter(c: char) -> bool {
    c.is_alphabetic() && c < '\u{2e80}'
}

/// Splits text into words, the parts of camel-case names, numbers and other single characters.
/// Punctuation inside a name, as in `db.password`, is left out.
fn atoms(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(|c: char| {
                c.is_whitespace() || matches!(c, '_' | '*' | '`' | '"' | '\'' | '’')
            });
            let mut chars = rest.chars();
            let first = chars.next()?;
            let run = |from: usize, is: fn(char) -> bool| {
                rest.len() - rest[from..].trim_start_matches(is).len()
            };
            let length = if first.is_ascii_digit() {
                run(0, |c| c.is_ascii_digit())
            } else if !is_spaced_letter(first) {
                first.len_utf8()
            } else if first.is_ascii_uppercase()
                && chars.next().is_some_and(|c| c.is_ascii_uppercase())
            {
                let capitals = run(0, |c| c.is_ascii_uppercase());
                let lower = run(capitals, |c| c.is_ascii_lowercase()) - capitals;
                if lower > 1 { capitals - 1 } else { capitals + lower }
            } else {
                let ascii =
                    rest[first.len_utf8()..].bytes().take_while(u8::is_ascii_lowercase).count();
                run(first.len_utf8() + ascii, |c| is_spaced_letter(c) && !c.is_ascii_uppercase())
            };
            let atom;
            (atom, rest) = rest.split_at(length);
            if !(matches!(first, '.' | '-' | '/' | '!' | '?' | '#')
                && rest.starts_with(char::is_alphanumeric))
            {
                return Some(atom);
            }
        }
    })
}
