//! The name of a rule or of a pack, as the configuration and the command line give it.

/// A rule's id, or a pack's name (perhaps with `/*`) for all of its rules.
#[derive(Clone, Copy)]
pub struct Selector<'a>(&'a str);

impl<'a> Selector<'a> {
    pub fn new(written: &'a str) -> Self {
        Self(written.strip_suffix("/*").filter(|pack| !pack.contains('/')).unwrap_or(written))
    }

    pub fn is_pack(self) -> bool {
        !self.0.contains('/')
    }

    pub fn name(self) -> &'a str {
        self.0
    }

    pub fn covers(self, rule_id: &str) -> bool {
        rule_id.strip_prefix(self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}
