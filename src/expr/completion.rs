//! The names that can follow the start of an expression.

use super::check::{CURSOR, Type, Types, type_at_cursor};
use super::functions::{CallStyle, SIGNATURES, Signature};
use super::program::Lets;
use super::summaries::summary_of;
use super::syntax::{self, MACROS, is_identifier, tokens};
use super::type_set::{ANY, CONTAINER, DATA, OPTIONAL};
use super::variable::Variable;
use crate::value::Node;

/// Something that an editor can complete and explain.
pub struct Name {
    pub name: String,
    pub kind: NameKind,
    /// Its type, or how it is called.
    pub detail: String,
    pub about: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Key,
    Value,
    Field,
    Variable,
    Function,
}

impl Name {
    pub fn new(kind: NameKind, name: &str, detail: &str, about: &str) -> Self {
        Self { name: name.into(), kind, detail: detail.into(), about: about.into() }
    }

    /// The declared fields of a type.
    pub fn fields(ty: &Type) -> impl Iterator<Item = Self> {
        ty.field_names().filter_map(|name| {
            let field = ty.field(name)?;
            let choices: Vec<_> = field.choices().iter().map(Node::canonical).collect();
            let about = if choices.is_empty() {
                String::new()
            } else {
                format!("One of {}.", choices.join(", "))
            };
            Some(Self::new(NameKind::Field, name, &type_text(field), &about))
        })
    }
}

/// The names that can stand right after `start`, which may leave brackets open.
pub fn names_after(start: &str, lets: &Lets, types: &Types) -> Vec<Name> {
    let text = format!("{start}{CURSOR}");
    let words = tokens(&text).map(|(_, token)| token).filter(|token| !token.trim().is_empty());
    let words: Vec<_> = words.collect();
    let Unclosed { ending, locals } = Unclosed::of(&words);
    let is_namespace = |word: &str| functions_in(word).next().is_some();
    match words[..] {
        [.., before, space, ".", CURSOR] if before != "." && is_namespace(space) => {
            functions_in(space).collect()
        }
        [space, ".", CURSOR] if is_namespace(space) => functions_in(space).collect(),
        [.., ".", CURSOR] | [.., ".", "?", CURSOR] => {
            let tree = syntax::parse(&(text.clone() + &ending), &lets.all, &[]).ok();
            members(
                &tree.and_then(|tree| type_at_cursor(&tree, types)).unwrap_or_else(Type::unknown),
            )
        }
        [.., CURSOR] => globals(&locals, lets, types),
        // The cursor is in a string or a comment.
        _ => Vec::new(),
    }
}

/// What the start of an expression leaves open.
struct Unclosed<'a> {
    /// The text that closes it.
    ending: String,
    /// The variables of the open macros.
    locals: Vec<&'a str>,
}

impl<'a> Unclosed<'a> {
    fn of(words: &[&'a str]) -> Self {
        const ELSE: &str = " : null";
        let mut open: Vec<(&str, Option<&str>)> = Vec::new();
        for (nth, &word) in words.iter().enumerate() {
            let before = words[..nth].last().copied().unwrap_or_default();
            match (word, &words[nth + 1..]) {
                ("(", &[local, ",", ..]) if is_identifier(local) && is_macro(before) => {
                    open.push((")", Some(local)))
                }
                ("(", _) => open.push((")", None)),
                ("[", _) => open.push(("]", None)),
                ("{", _) => open.push(("}", None)),
                ("?", _) if ![".", "[", "{", ","].contains(&before) => open.push((ELSE, None)),
                (":", _) => drop(open.pop_if(|(ending, _)| *ending == ELSE)),
                (")" | "]" | "}", _) => drop(open.pop()),
                _ => {}
            }
        }
        Self {
            ending: open.iter().rev().map(|(ending, _)| *ending).collect(),
            locals: open.iter().filter_map(|(_, local)| *local).collect(),
        }
    }
}

fn is_macro(word: &str) -> bool {
    MACROS.iter().any(|(name, _)| name.rsplit('.').next() == Some(word))
}

fn globals(locals: &[&str], lets: &Lets, types: &Types) -> Vec<Name> {
    let variable =
        |name: &str, detail: &str| Name::new(NameKind::Variable, name, detail, summary_of(name));
    let mut names: Vec<_> =
        locals.iter().map(|name| Name::new(NameKind::Variable, name, "", "")).collect();
    for own in Variable::ALL {
        names.extend(types.lookup(own).ok().map(|_| variable(own.name(), "")));
    }
    for defined in lets.all.iter().rev() {
        let compiled = defined.ast.get().and_then(Option::as_ref).map(|ast| &*ast.text);
        let text =
            defined.source.as_ref().map(|(text, _)| &**text).or(compiled).unwrap_or_default();
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        names.push(Name::new(NameKind::Variable, &defined.name, "let", &format!("`{text}`")));
    }
    for (name, usage) in
        MACROS.into_iter().filter(|(name, usage)| usage.starts_with(&format!("{name}(")))
    {
        names.push(Name::new(NameKind::Function, name, usage, summary_of(name)));
    }
    let is_offered =
        |it: &&Signature| it.style != CallStyle::Method && (types.change || !it.needs_change());
    for signature in SIGNATURES.iter().filter(is_offered) {
        names.push(match signature.name.split_once('.') {
            Some((space, _)) => variable(space, ""),
            None => function(signature, signature.name),
        });
    }
    names
}

/// The functions whose names start with `space` and a dot.
fn functions_in(space: &str) -> impl Iterator<Item = Name> {
    SIGNATURES.iter().filter_map(move |signature| {
        Some(function(signature, signature.name.strip_prefix(space)?.strip_prefix('.')?))
    })
}

/// The fields and methods of a value.
fn members(ty: &Type) -> Vec<Name> {
    let is_method = |it: &&Signature| {
        matches!(it.style, CallStyle::Method | CallStyle::Either)
            && it.params.first().is_some_and(|&receiver| ty.may_be(receiver))
    };
    let methods = SIGNATURES.iter().filter(is_method).map(|it| function(it, it.name));
    let macros = MACROS.into_iter().filter(|(_, usage)| match usage.split_once('.') {
        Some(("list" | "map", _)) => ty.may_be(CONTAINER),
        Some(("self", _)) => ty.may_be(OPTIONAL),
        _ => false,
    });
    let macros =
        macros.map(|(name, usage)| Name::new(NameKind::Function, name, usage, summary_of(name)));
    let held = if ty.set == OPTIONAL { ty.inner() } else { ty.clone() };
    Name::fields(&held).chain(macros).chain(methods).collect()
}

fn function(signature: &Signature, name: &str) -> Name {
    let (about, returns) = (summary_of(signature.name), type_text(&signature.returns.into()));
    if signature.style == CallStyle::Property {
        return Name::new(NameKind::Variable, name, &returns, about);
    }
    let arguments = &signature.params[usize::from(signature.style == CallStyle::Method)..];
    let mut arguments: Vec<_> = arguments.iter().map(|&set| type_text(&set.into())).collect();
    arguments.iter_mut().rev().take(signature.optional_args).for_each(|it| *it = format!("[{it}]"));
    let usage = format!("{}({}) gives {returns}", signature.name, arguments.join("; "));
    Name::new(NameKind::Function, name, &usage, about)
}

fn type_text(ty: &Type) -> String {
    if ty.set == ANY || ty.set == DATA { "any value".to_owned() } else { ty.set.to_string() }
}
