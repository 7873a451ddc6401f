//! Assembles policy files into one [`Policy`], and finds every error in the user's files.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::builtin::{self, Builtins};
use super::compile::Compiler;
use super::core::CoreRule;
use super::hosts::Hosts;
use super::ids::{Binding, Bindings, KindId, RuleId};
use super::kind::Kind;
use super::reference_params::pattern_errors;
use super::registry::{DetectorPlace, Pack, Policy, REFERENCES_PACK};
use super::rule::{Definition, PolicyRule, Rule, Target};
use super::schema_files::{ReadFile, SchemaLoader};
use super::spec::{PolicySpec, RuleSpec};
use super::spec_parts::Expression;
use crate::config::{ConfigError, ConfigFile, Place};
use crate::detect::{DetectorSpec, Detectors};
use crate::expr::{Lets, Type, Types};
use crate::suggest;
use crate::value::{Map, Member, Node, Value};

const CORE: &str = "core";

/// A policy whose parameters and paths the configuration can still set.
pub struct Loader {
    policy: Policy,
    builtins: Builtins,
    detectors: Vec<DetectorSpec>,
    /// The place of each first definition, by category and id.
    defined: HashMap<(&'static str, String), Place>,
    /// Whether a file could not be read. It may have defined names that the others refer to.
    is_incomplete: bool,
    errors: Vec<ConfigError>,
}

impl Loader {
    pub fn new(files: &[Arc<ConfigFile>], read: ReadFile<'_>, builtins: Builtins) -> Self {
        Self::with_packs(builtin::policies(), files, read, builtins)
    }

    /// Creates a loader with only these built-in policy files.
    pub fn with_packs(
        packs: impl IntoIterator<Item = &'static builtin::Embedded>,
        files: &[Arc<ConfigFile>],
        read: ReadFile<'_>,
        builtins: Builtins,
    ) -> Self {
        let core = |rule: CoreRule| Rule {
            id: rule.info().id.into(),
            definition: Definition::Core(rule),
            is_active: true,
        };
        let policy = Policy {
            packs: Vec::new(),
            kinds: Vec::new(),
            rules: CoreRule::ALL.map(core).into(),
            everywhere: Bindings::default(),
            lets: Lets::default(),
            hosts: Hosts::default(),
            detectors: Detectors::new(Vec::new),
            detector_places: Vec::new(),
            owner_packs: Vec::new(),
            home: Vec::new(),
            home_variables: Vec::new(),
            home_settings: Vec::new(),
            files: files.iter().map(|file| file.path.clone()).collect(),
        };
        let (detectors, defined, errors) = Default::default();
        let mut loader =
            Self { policy, builtins, detectors, defined, is_incomplete: false, errors };
        loader.pack(CORE);
        let owned: Vec<_> =
            files.iter().map(|file| (file, file.parse::<PolicySpec>(&mut loader.errors))).collect();
        for embedded in packs {
            let file = embedded.file();
            let compact =
                (builtins != Builtins::WithExamples).then(|| embedded.compact()).flatten();
            let Some(mut spec) = compact.or_else(|| file.parse::<PolicySpec>(&mut loader.errors))
            else {
                continue;
            };
            // With the built-in packs off, the user may supply their own version of one.
            if builtins == Builtins::Off
                && owned.iter().flat_map(|(_, own)| own).any(|own| own.pack == spec.pack)
            {
                (spec.params, spec.kinds, spec.rules) = Default::default();
            }
            loader.add(&file, spec, true);
        }
        // The user's definitions stay in force, even if a later release has a built-in of that
        // name.
        loader.defined.clear();
        let mut unreadable = Vec::new();
        for (file, spec) in owned {
            match spec {
                Some(spec) => loader.add(file, spec, false),
                None => unreadable.push(&file.path),
            }
        }
        let schemas = loader.load_schemas(read);
        // A YAML schema in a policy folder is not a policy, so drop the errors from parsing it as
        // one.
        loader.errors.retain(|error| {
            !files
                .iter()
                .any(|file| Arc::ptr_eq(file, &error.place.file) && schemas.contains(&file.path))
        });
        loader.is_incomplete = unreadable.iter().any(|path| !schemas.contains(path));
        loader.policy.files.extend(schemas);
        loader
    }

    /// Gives a parameter the value that is written at `place`.
    pub fn set_param(&mut self, pack: &str, name: &str, value: &Json, place: &Place) {
        let Some(found) = self.policy.packs.iter_mut().find(|found| found.name == pack) else {
            let help = suggest::advice(pack, self.policy.pack_names());
            return self.unknown(
                place.at(pack).key().error(format!("there is no pack named `{pack}`")).help(help),
            );
        };
        let (value, place) = (Node::from(value), place.at(pack).at(name));
        match found.params.get(name) {
            Some(default) if has_same_type(default, &value) => {
                if pack == REFERENCES_PACK {
                    let errors = pattern_errors(name, default, &value).into_iter();
                    self.errors.extend(errors.map(|message| place.clone().error(message)));
                }
                found.set(name, value);
                found.configured.push(name.to_owned());
            }
            Some(default) => {
                let message = format!(
                    "`{name}` must be of the same type as its default, {}",
                    default.to_json()
                );
                self.errors.push(place.error(message));
            }
            None => {
                let names = found
                    .params
                    .as_map()
                    .into_iter()
                    .flat_map(Map::members)
                    .map(|member| member.key.as_str());
                let help = suggest::advice(name, names);
                self.unknown(
                    place
                        .key()
                        .error(format!("the pack `{pack}` has no parameter `{name}`"))
                        .help(help),
                );
            }
        }
    }

    /// Records that a policy could not be read, so that names it may define are not reported as
    /// unknown.
    pub fn mark_incomplete(&mut self) {
        self.is_incomplete = true;
    }

    /// Adds globs to the paths that a kind claims.
    pub fn add_files(&mut self, kind: &str, patterns: &[String], place: Place) {
        if let Some(KindId(index)) = self.find_kind(kind, None, false, place) {
            self.policy.kinds[index].files.extend(patterns.iter().map(String::as_str));
        }
    }

    /// Keeps a built-in kind active although the built-in packs are off.
    pub fn activate(&mut self, kind: &str) {
        if let Some(KindId(index)) = self.policy.kind_named(kind) {
            self.policy.kinds[index].is_active = true;
        }
    }

    /// Returns the policy and its errors. The policy must not be run if there are any.
    pub fn finish(mut self) -> (Policy, Vec<ConfigError>) {
        self.check_detector_sets();
        self.claim_for_hosts();
        // Put the user's detectors first, so that they name a secret that a built-in one also
        // finds.
        self.detectors.reverse();
        self.policy
            .detector_places
            .iter_mut()
            .for_each(|it| it.position = self.detectors.len() - 1 - it.position);
        let (mut specs, has_built_in) =
            (std::mem::take(&mut self.detectors), self.builtins == Builtins::WithExamples);
        self.policy.detectors = Detectors::new(move || {
            specs.extend((!has_built_in).then(builtin::detectors).into_iter().flatten().rev());
            specs
        });
        (0..self.policy.rules.len()).for_each(|index| self.bind(RuleId(index)));
        let Self { policy, builtins, mut errors, .. } = self;
        let is_verified = |is_builtin: bool| !is_builtin || builtins == Builtins::WithExamples;
        for kind in policy.kinds.iter().filter(|kind| is_verified(kind.is_builtin)) {
            kind.verify(Type::of_value(&policy.packs[kind.pack].params), &mut errors);
        }
        for host in policy.hosts.described().iter().filter(|host| is_verified(host.is_builtin)) {
            policy.verify_host(host, &mut errors);
        }
        for rule in policy
            .rules
            .iter()
            .filter_map(Rule::policy_rule)
            .filter(|rule| is_verified(rule.is_builtin))
        {
            let form = rule.spec.form();
            let ignored = |key| {
                rule.place.at(key).key().error(format!("`{key}` has no meaning in a {form} rule"))
            };
            errors.extend(rule.spec.ignored_keys().map(ignored));
            let params = &policy.packs[rule.pack].params;
            for (nth, name) in rule
                .spec
                .needs_params
                .iter()
                .enumerate()
                .filter(|(_, name)| params.get(name).is_none())
            {
                errors.push(
                    rule.place
                        .at("needs_params")
                        .at(nth)
                        .error(format!("the pack has no parameter `{name}`")),
                );
            }
            for target in &rule.targets {
                target
                    .compiled
                    .get_or_init(|| policy.compile(rule, target.kind, Some(&mut errors)));
            }
        }
        (policy, errors)
    }

    fn add(&mut self, file: &Arc<ConfigFile>, spec: PolicySpec, is_builtin: bool) {
        let place = file.place();
        if !is_builtin {
            self.check_name(&spec.pack, || place.at("pack"));
            self.policy.owner_packs.push((spec.pack.clone(), place.at("pack")));
        }
        if spec.pack == CORE {
            self.errors.push(place.at("pack").error("the pack name `core` is reserved"));
        }
        let pack = self.pack(&spec.pack);
        self.policy.home.extend(spec.home);
        self.policy.home_variables.extend(spec.home_variables);
        self.policy.home_settings.extend(spec.home_settings);
        let is_active = !is_builtin || self.builtins != Builtins::Off;
        for (name, value) in &spec.params {
            if self
                .define("parameter", &spec.pack, name, place.at("params").at(name).key())
                .is_some()
            {
                self.policy.packs[pack].set(name, value.into());
            }
        }
        if !spec.lets.is_empty() {
            self.add_lets(&spec.lets, &place, (!is_builtin).then_some(pack));
        }
        for (name, kind) in spec.kinds {
            let place = place.at("kinds").at(&name);
            if let Some(id) = self.define("kind", &spec.pack, &name, place.clone().key()) {
                let mut kind = Kind::new(id, kind, place, pack, is_builtin);
                kind.is_active = is_active;
                self.policy.kinds.push(kind);
            }
        }
        for (name, host) in spec.hosts {
            let place = place.at("hosts").at(&name);
            if self.define("host", "hosts", &name, place.clone().key()).is_some() {
                self.policy.hosts.add(name, host, place, is_builtin);
            }
        }
        for (nth, rule) in present(spec.rules) {
            let place = place.at("rules").at(nth);
            if let Some(id) = self.define("rule", &spec.pack, &rule.id, place.at("id")) {
                let written =
                    PolicyRule { spec: rule, place, is_builtin, pack, targets: Vec::new() };
                self.policy.rules.retain(|other| {
                    is_builtin || *other.id != *id || other.policy_rule().is_none()
                });
                self.policy.rules.push(Rule {
                    id: id.into(),
                    definition: Definition::Policy(Box::new(written)),
                    is_active,
                });
            }
        }
        for (nth, detector) in present(spec.detectors) {
            let place = place.at("detectors").at(nth);
            self.define("detector", &spec.pack, &detector.id, place.at("id"));
            self.errors
                .extend(detector.errors().into_iter().map(|(at, why)| place.below(&at).error(why)));
            self.policy.detector_places.push(DetectorPlace {
                position: self.detectors.len(),
                can_weaken: detector.can_weaken(),
                place,
                is_builtin,
            });
            self.detectors.push(detector);
        }
    }

    /// Adds a file's top-level lets. An owner's stay in their pack, so that none changes another
    /// pack's rules.
    fn add_lets(
        &mut self,
        lets: &IndexMap<String, Expression>,
        place: &Place,
        owners_pack: Option<usize>,
    ) {
        let is_verified = owners_pack.is_some() || self.builtins == Builtins::WithExamples;
        // Any rule may use the let. Each use is checked against its own rule.
        let types = Types::of_record(Type::unknown(), Type::unknown(), true);
        let verify = is_verified.then_some((types, &mut self.errors));
        let Policy { lets: builtin, packs, .. } = &mut self.policy;
        let (known, own) = match owners_pack {
            Some(pack) => (builtin.clone().replaceable(), &mut packs[pack].lets),
            None => (Lets::default(), builtin),
        };
        let mut compiler = Compiler::new(place, known.then(own), verify);
        for (name, text) in lets {
            compiler.define(name, text);
        }
        *own = compiler.into_lets().without_replaceable();
    }

    fn pack(&mut self, name: &str) -> usize {
        let packs = &mut self.policy.packs;
        packs.iter().position(|pack| pack.name == name).unwrap_or_else(|| {
            packs.push(Pack {
                name: name.to_owned(),
                params: Arc::new(Value::Map(Map::default()).into()),
                configured: Vec::new(),
                lets: Lets::default(),
            });
            packs.len() - 1
        })
    }

    /// Registers a name and returns its full id. Reports a duplicate and returns `None`.
    fn define(
        &mut self,
        sort: &'static str,
        pack: &str,
        name: &str,
        place: Place,
    ) -> Option<String> {
        let name = name.strip_prefix(pack).and_then(|rest| rest.strip_prefix('/')).unwrap_or(name);
        self.check_name(name, || place.clone());
        let id = format!("{pack}/{name}");
        match self.defined.insert((sort, id.clone()), place.clone()) {
            None => Some(id),
            Some(first) => {
                let error = place
                    .error(format!("the {sort} `{id}` is defined twice"))
                    .beside(first, "first given here");
                self.errors.push(error.help("Rename one of the two, or remove it.".to_owned()));
                None
            }
        }
    }

    /// Gives the kinds, and `check --user`, the paths that the hosts read.
    fn claim_for_hosts(&mut self) {
        let hosts = std::mem::take(&mut self.policy.hosts);
        for host in hosts.described() {
            for (nth, source) in host.sources.iter().enumerate() {
                self.policy.home.extend(source.home_patterns());
                let Some(name) = &source.spec.kind else { continue };
                // The user may have left out the built-in kind, and their own keeps its paths.
                let kind = match host.is_builtin {
                    true => self
                        .policy
                        .kinds
                        .iter()
                        .position(|kind| kind.is_builtin && kind.id == *name)
                        .map(KindId),
                    false => {
                        self.find_kind(name, None, false, host.place.at("reads").at(nth).at("kind"))
                    }
                };
                if let Some(KindId(index)) = kind {
                    self.policy.kinds[index].add_source(source);
                }
            }
        }
        self.policy.hosts = hosts;
    }

    /// Reports detectors whose set looks misspelt, since they would never run.
    fn check_detector_sets(&mut self) {
        let rules = self.policy.rules.iter().filter_map(Rule::policy_rule);
        let forbidden: Vec<_> = rules.filter_map(|rule| rule.spec.forbid.as_deref()).collect();
        let placed = self.detectors.iter().rev().zip(self.policy.detector_places.iter().rev());
        for (DetectorSpec { set, .. }, at) in
            placed.filter(|(detector, _)| !forbidden.contains(&detector.set.as_str()))
        {
            self.errors.extend(suggest::nearest(set, forbidden.iter().copied()).map(|meant| {
                at.place
                    .at("set")
                    .error(format!("no rule forbids the set `{set}`"))
                    .help(suggest::did_you_mean(meant))
            }));
        }
    }

    fn check_name(&mut self, name: &str, place: impl FnOnce() -> Place) {
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c)) {
            self.errors
                .push(place().error("a name may hold only letters, digits, `-`, `_` and `.`"));
        }
    }

    fn load_schemas(&mut self, read: ReadFile<'_>) -> Vec<std::path::PathBuf> {
        let mut opened = Vec::new();
        let mut loader = SchemaLoader { read, opened: &mut opened, errors: &mut self.errors };
        for kind in self.policy.kinds.iter().filter(|kind| !kind.is_builtin) {
            kind.written_schema
                .get_or_init(|| loader.load(kind.spec.schema.as_ref()?, kind.place.at("schema")));
        }
        opened
    }

    /// Resolves the kinds that a rule names, and tells each of them about the rule.
    fn bind(&mut self, id: RuleId) {
        let Rule { definition: Definition::Policy(rule), is_active, .. } = &self.policy.rules[id.0]
        else {
            return;
        };
        let (is_active, form, pack, is_builtin) =
            (*is_active, rule.spec.form(), rule.pack, rule.is_builtin);
        let mut kinds = Vec::new();
        let names = named_kinds(&rule.spec, &rule.place);
        for (name, place) in names {
            match name.as_str() {
                "*" => kinds.push(None),
                _ => kinds.extend(self.find_kind(&name, Some(pack), is_builtin, place).map(Some)),
            }
        }
        if kinds.contains(&None) {
            kinds = vec![None];
        }
        let mut seen = HashSet::new();
        kinds.retain(|kind| seen.insert(*kind));
        let bound = if is_active { &kinds[..] } else { &[] };
        for (target, kind) in bound.iter().enumerate() {
            let binding = Binding { rule: id, target };
            match *kind {
                Some(KindId(index)) => {
                    self.policy.kinds[index].is_active = true;
                    self.policy.kinds[index].bindings.add(form, binding);
                }
                None => self.policy.everywhere.add(form, binding),
            }
        }
        if let Definition::Policy(rule) = &mut self.policy.rules[id.0].definition {
            rule.targets =
                kinds.into_iter().map(|kind| Target { kind, compiled: OnceLock::new() }).collect();
        }
    }

    /// Resolves a kind's name. Inside its own pack the bare name is enough. If a user's kind and a
    /// built-in one share a name, a user's rule gets the former and a built-in rule the latter.
    fn find_kind(
        &mut self,
        name: &str,
        pack: Option<usize>,
        is_builtin: bool,
        place: Place,
    ) -> Option<KindId> {
        let names_of = |kind: &'_ Kind| -> [Option<usize>; 2] {
            let bare = kind.id.find('/').map(|at| at + 1);
            [Some(0), if Some(kind.pack) == pack { bare } else { None }]
        };
        let spellings = |ending| {
            let kinds =
                self.policy.kinds().filter(move |(_, kind)| kind.id.ends_with::<&str>(ending));
            kinds.flat_map(|(id, kind)| {
                names_of(kind).into_iter().flatten().map(move |from| (id, &kind.id[from..]))
            })
        };
        let named = || spellings(name).filter(|&(_, spelling)| spelling == name);
        if let Some((id, _)) = if is_builtin { named().next() } else { named().last() } {
            return Some(id);
        }
        let help = suggest::advice(name, spellings("").map(|(_, spelling)| spelling));
        self.unknown(place.error(format!("there is no kind named `{name}`")).help(help));
        None
    }

    fn unknown(&mut self, error: ConfigError) {
        self.errors.extend((!self.is_incomplete).then_some(error));
    }
}

impl Pack {
    fn set(&mut self, name: &str, value: Node) {
        if let Value::Map(map) = &mut Arc::make_mut(&mut self.params).value {
            let others = std::mem::take(map).into_members();
            *map = others.into_iter().chain([Member::new(name, value)]).collect();
        }
    }
}

fn present<T>(entries: Vec<Option<T>>) -> impl Iterator<Item = (usize, T)> {
    entries.into_iter().enumerate().filter_map(|(nth, entry)| Some((nth, entry?)))
}

fn named_kinds(rule: &RuleSpec, place: &Place) -> Vec<(String, Place)> {
    let names = rule.kind.as_slice().iter().enumerate();
    names.map(|(nth, name)| (name.clone(), rule.kind.place_of(nth, place.at("kind")))).collect()
}

/// Whether `value` has a type compatible with `default`, which the rules were checked against.
fn has_same_type(default: &Node, value: &Node) -> bool {
    match (&default.value, &value.value) {
        (Value::Null, _) | (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
            true
        }
        (Value::List(defaults), Value::List(values)) => {
            defaults.is_empty()
                || values
                    .iter()
                    .all(|value| defaults.iter().any(|default| has_same_type(default, value)))
        }
        (default, value) => discriminant(default) == discriminant(value),
    }
}
