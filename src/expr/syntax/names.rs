//! Validates the names that a policy defines.

use crate::expr::type_set::TypeSet;
use crate::expr::variable::Variable;

const KEYWORDS: &str = "true false null in as break const continue else for function if import \
    let loop package namespace return var void while";
pub const BUILT_IN_NAMES: [&str; 6] = ["now", "file", "cel", "optional", "strings", "google"];

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

pub fn is_reserved(name: &str) -> bool {
    KEYWORDS.split(' ').chain(BUILT_IN_NAMES).any(|word| word == name)
        || Variable::ALL.iter().any(|variable| variable.name() == name)
        || TypeSet::of_type_name(name).is_some()
}
