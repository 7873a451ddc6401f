//! The names that can stand at the cursor in a policy or a configuration.

use serde_json::Value as Json;

use super::cursor::Cursor;
use crate::config::Expected;
use crate::expr::{Name, NameKind, Type};
use crate::policy::{Draft, Kind, Policy};
use crate::testing::DIRECTIVES;
use crate::value::{Map, Member, Node};

/// The most globs that the description of a kind lists.
const MOST_GLOBS: usize = 8;

pub struct Vocabulary<'a> {
    pub policy: &'a Policy,
    /// The JSON Schema of the file.
    pub schema: &'a Json,
    pub cursor: &'a Cursor,
    pub is_policy: bool,
}

impl Vocabulary<'_> {
    /// The word's parts before and after the cursor, and the names that fit in its place.
    pub fn at_cursor(&self) -> ([String; 2], Vec<Name>) {
        let Cursor { pointer, before, after, is_in_key, has_colon, .. } = self.cursor;
        let expected = Expected::at(self.schema, pointer);
        let in_template =
            before.rsplit_once("{{").map(|(_, open)| open).filter(|it| !it.contains("}}"));
        let expression = if expected.is_expression() { Some(before.as_str()) } else { in_template };
        let expression = expression.filter(|_| self.is_policy && !is_in_key);
        let is_letter =
            |c: char| c.is_alphanumeric() || c == '_' || expression.is_none() && "-/.$".contains(c);
        let start = &before[before.trim_end_matches(is_letter).len()..];
        let end = &after[..after.len() - after.trim_start_matches(is_letter).len()];
        let names = match expression {
            Some(text) => self.draft().names_after(text.strip_suffix(start).unwrap_or(text)),
            // A value needs a space after the colon.
            None if before.contains(':') => Vec::new(),
            None if *is_in_key => self.keys(&expected),
            None if *has_colon => self.values(&expected),
            // A word alone on its line is a value to YAML, but may be the start of a map.
            None => self.values(&expected).into_iter().chain(self.keys(&expected)).collect(),
        };
        ([start.to_owned(), end.to_owned()], names)
    }

    fn draft(&self) -> Draft<'_> {
        Draft { policy: self.policy, file: &self.cursor.root, at: &self.cursor.pointer }
    }

    fn steps(&self) -> Vec<&str> {
        self.cursor.pointer.steps().iter().map(String::as_str).collect()
    }

    fn keys(&self, expected: &Expected<'_>) -> Vec<Name> {
        let key =
            |name: &str, detail: &str, about: &str| Name::new(NameKind::Key, name, detail, about);
        let names: Vec<_> = match (self.is_policy, &self.steps()[..]) {
            (false, ["rules"] | ["overrides", _, "rules"]) => self.rules(),
            (false, ["kinds"]) => self.kinds(),
            (false, ["params"]) => {
                self.packs().filter(|it| !self.params(&it.name).is_empty()).collect()
            }
            (false, ["params", pack]) => {
                let params = self.params(pack).iter();
                params
                    .map(|it| {
                        key(
                            &it.key,
                            "a parameter",
                            &format!("The default is `{}`.", it.value.to_json()),
                        )
                    })
                    .collect()
            }
            (true, ["rules", _, "examples", _, _]) => {
                let directives = DIRECTIVES.into_iter().map(|name| key(name, "a directive", ""));
                Name::fields(&self.draft().record()).chain(directives).collect()
            }
            _ => expected.keys().map(|(name, about)| key(name, "", about)).collect(),
        };
        let map = self.cursor.pointer.follow(&self.cursor.root);
        let unused = names.into_iter().filter(|it| map.get(&it.name).is_none());
        unused.map(|name| Name { kind: NameKind::Key, ..name }).collect()
    }

    fn values(&self, expected: &Expected<'_>) -> Vec<Name> {
        match (self.is_policy, &self.steps()[..]) {
            (false, ["locked", _] | ["allow", _, "rule"]) => self.rules(),
            (true, ["rules", _, "kind", ..] | ["hosts", _, "reads", _, "kind"]) => self.kinds(),
            (true, ["rules", _, "examples", _, _, field]) => {
                let record = self.draft().record();
                let choices = record.field(field).map(Type::choices).unwrap_or_default();
                choices.iter().filter_map(Node::as_str).map(|name| value(name, "", "")).collect()
            }
            (true, ["rules", _, "forbid"] | ["detectors", _, "set"]) => self
                .policy
                .detectors
                .set_names()
                .map(|name| value(name, "a set of detectors", ""))
                .collect(),
            _ => expected.values().map(|(name, about)| value(&name, "", about)).collect(),
        }
    }

    fn rules(&self) -> Vec<Name> {
        let rules = self.policy.rules().map(|(_, rule)| {
            let about = format!("{}\n\n{}", rule.summary(), rule.reason().unwrap_or_default());
            value(&rule.id, &format!("a rule, {} by default", rule.level()), about.trim_end())
        });
        rules.chain(self.packs()).collect()
    }

    fn packs(&self) -> impl Iterator<Item = Name> {
        self.policy.pack_names().map(|name| value(name, "a pack", ""))
    }

    fn params(&self, pack: &str) -> &[Member] {
        self.policy.pack_params(pack).and_then(Node::as_map).map(Map::members).unwrap_or_default()
    }

    /// Inside its own pack, a kind also goes by its bare name.
    fn kinds(&self) -> Vec<Name> {
        let pack = self.cursor.root.get("pack").and_then(Node::as_str);
        let kinds = || self.policy.kinds().map(|(_, kind)| kind);
        let own =
            kinds().filter(|kind| Some(kind.pack_name()) == pack).map(|kind| (kind.name(), kind));
        let all = own.chain(kinds().map(|kind| (kind.id.as_str(), kind)));
        all.map(|(name, kind)| value(name, "a kind", &description(kind))).collect()
    }
}

fn value(name: &str, detail: &str, about: &str) -> Name {
    Name::new(NameKind::Value, name, detail, about)
}

fn description(kind: &Kind) -> String {
    let mut globs: Vec<_> = kind.files.included().map(|glob| format!("`{glob}`")).collect();
    if globs.len() > MOST_GLOBS {
        globs.splice(MOST_GLOBS.., ["more".to_owned()]);
    }
    let markers = kind.spec.markers.iter().map(|marker| format!("a record with {marker}"));
    let fields = kind.shape().field_names().map(|name| format!("`{name}`")).collect();
    let parts: [(_, Vec<_>); 2] =
        [("Claims", globs.into_iter().chain(markers).collect()), ("Fields:", fields)];
    let parts = parts.into_iter().filter(|(_, all)| !all.is_empty());
    Vec::from_iter(parts.map(|(title, all)| format!("{title} {}.", all.join(", ")))).join("\n\n")
}
