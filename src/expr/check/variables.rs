//! Which variables a rule has, and their types.

use super::types::Type;
use crate::expr::type_set::*;
use crate::expr::variable::{REFERENCES, Variable};
use crate::value::Value;

pub(super) const CHANGE_RULE: &str = "a change rule, which has `event`";

/// The variables that are in scope, and their types.
#[derive(Clone, Debug)]
pub struct Types {
    pub record: Type,
    pub params: Type,
    pub item: Option<Type>,
    pub group: bool,
    /// Whether `old` and `versions` are in scope.
    pub change: bool,
    pub found: bool,
}

impl Types {
    /// The variables of an expression on one record. A change has `old` too.
    pub fn of_record(record: Type, params: Type, change: bool) -> Self {
        Self { record, params, item: None, group: false, change, found: false }
    }

    pub(super) fn history(&self) -> Type {
        let record = || self.lookup(Variable::Record).unwrap_or_else(|_| Type::unknown());
        Type::list(Type::record([
            ("record", record()),
            ("old", record()),
            ("commit", STRING.or(NULL).into()),
            ("merge", BOOL.into()),
            ("on_base", BOOL.into()),
            ("phase", one_of(&["before", "during", "after"])),
        ]))
    }

    /// A variable's type. If it is out of scope, the error says which rules have it.
    pub(in crate::expr) fn lookup(&self, variable: Variable) -> Result<Type, &'static str> {
        let record = || self.record.clone();
        let strings = || Type::list(Type::string());
        match variable {
            Variable::Old | Variable::Versions if !self.change => Err(CHANGE_RULE),
            Variable::Group if !self.group => Err("a set rule, which has `group_by`"),
            Variable::Found if !self.found => Err("the message of a text rule, which has `forbid`"),
            Variable::Item => self.item.clone().ok_or("a rule that has `each`"),
            Variable::Record | Variable::Old => {
                let mut ty = record();
                ty.set = ty.set.or(NULL);
                Ok(ty)
            }
            Variable::Group => Ok(Type::list(record())),
            Variable::Versions => Ok(Type::list(Type::record([
                ("record", self.lookup(Variable::Record)?),
                ("signer", STRING.or(NULL).into()),
            ]))),
            Variable::Params => Ok(self.params.clone()),
            Variable::Body => Ok(Type::record([
                ("text", Type::string()),
                ("lines", strings()),
                ("front_matter", Type::string()),
                ("links", Type::list(DATA.into())),
                (
                    "headings",
                    Type::list(Type::record([("level", INT.into()), ("text", Type::string())])),
                ),
                (
                    "blocks",
                    Type::list(Type::record([
                        ("language", Type::string()),
                        ("text", Type::string()),
                        ("closed", BOOL.into()),
                    ])),
                ),
                ("code", strings()),
                ("paragraphs", strings()),
                ("repeated_lines", strings()),
                ("urls", strings()),
                ("wiki_links", strings()),
                (REFERENCES, Type::list(reference())),
            ])),
            Variable::Found => Ok(Type::string()),
        }
    }
}

fn reference() -> Type {
    Type::record([
        ("form", one_of(&["link", "wiki", "import", "path", "line", "symbol", "version"])),
        ("target", Type::string()),
        ("status", one_of(&["found", "moved", "gone", "missing", "unknown"])),
        ("role", role()),
        ("replacement", STRING.or(NULL).into()),
        ("certain", BOOL.into()),
        ("commit", STRING.or(NULL).into()),
        ("date", STRING.or(NULL).into()),
        ("shift", INT.or(NULL).into()),
        ("length", INT.or(NULL).into()),
        ("file", STRING.or(NULL).into()),
        ("repeated", BOOL.into()),
    ])
}

pub(super) fn role() -> Type {
    one_of(&["claim", "history", "plan", "example", "output"])
}

fn one_of(names: &[&str]) -> Type {
    Type::one_of(names.iter().map(|&name| Value::String(name.into()).into()).collect(), true)
}
