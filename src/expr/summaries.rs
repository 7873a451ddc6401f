//! One sentence on each built-in name, for editors.

/// Each line has one or more names, a colon and their sentence.
const SUMMARIES: &str = include_str!("summaries.txt");

pub fn summary_of(name: &str) -> &'static str {
    let mut lines = SUMMARIES.lines().filter_map(|line| line.split_once(": "));
    lines.find(|(names, _)| names.split(' ').any(|it| it == name)).map_or("", |(_, about)| about)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::functions::SIGNATURES;
    use crate::expr::syntax::MACROS;
    use crate::expr::variable::Variable;

    #[test]
    fn every_built_in_name_has_a_summary() {
        let names = SIGNATURES.iter().map(|it| it.name).chain(MACROS.map(|(name, _)| name));
        for name in names.chain(Variable::ALL.map(Variable::name)) {
            assert!(summary_of(name).ends_with('.'), "{name}");
        }
    }
}
