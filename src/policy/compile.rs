//! Compiles a rule's expressions and templates for one kind, type-checking them on request.

use std::sync::Arc;

use super::spec::{Event, Form, Labels, RuleSpec};
use super::spec_parts::Expression;
use crate::config::{ConfigError, Place};
use crate::detect::{Detectors, SetId};
use crate::expr::{self, Expect, Lets, Program, Reads, Template, Type, Types, Variable};
use crate::suggest;
use crate::value::Node;

/// A rule that is ready to run on one kind.
pub struct CompiledRule {
    pub params: Arc<Node>,
    pub when: Option<Program>,
    pub body: RuleBody,
    pub baseline_key: Option<Program>,
    pub former_baseline_key: Option<Program>,
    pub message: Template,
    pub help: Option<Template>,
    pub unparsed: Option<Template>,
    pub labels: Labels,
}

impl CompiledRule {
    /// The rule's `each`.
    pub fn each(&self) -> Option<&Program> {
        match &self.body {
            RuleBody::Record { condition, .. }
            | RuleBody::Change { condition, .. }
            | RuleBody::Set(SetRule { condition, .. }) => condition.each.as_ref(),
            RuleBody::Text { .. } => None,
        }
    }

    /// Whether the outcome can depend on a record's fields.
    pub fn reads_record(&self) -> bool {
        let require = match &self.body {
            RuleBody::Record { condition, .. } => Some(&condition.require),
            RuleBody::Text { fields, .. } if fields.is_empty() => None,
            _ => return true,
        };
        self.when.iter().chain(self.each()).chain(require).any(|it| it.uses(Variable::Record))
    }

    pub fn reads_references(&self) -> bool {
        let require = match &self.body {
            RuleBody::Record { condition, .. }
            | RuleBody::Change { condition, .. }
            | RuleBody::Set(SetRule { condition, .. }) => Some(&condition.require),
            RuleBody::Text { .. } => None,
        };
        self.when.iter().chain(self.each()).chain(require).any(Program::reads_references)
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        [&self.message].into_iter().chain(&self.help)
    }
}

/// The part of a rule that depends on its form.
pub enum RuleBody {
    Record {
        condition: Condition,
        fix: Option<Program>,
        certain: Option<Program>,
        append_to: Option<String>,
    },
    Set(SetRule),
    Change {
        condition: Condition,
        events: Vec<Event>,
    },
    Text {
        set: SetId,
        fields: Vec<Program>,
    },
}

pub struct SetRule {
    pub condition: Condition,
    pub group_by: Program,
    pub by_directory: bool,
    /// The fields that a record must keep for `require` and the message.
    pub reads: Reads,
}

/// The condition of a record, set or change rule.
pub struct Condition {
    pub each: Option<Program>,
    pub require: Program,
    pub at: Option<Program>,
}

/// The parameters, lets and types in scope for a rule's expressions.
pub struct RuleScope<'a> {
    pub params: Arc<Node>,
    pub lets: Lets,
    /// Computes the record's type. Called only for a type check.
    pub record_type: &'a dyn Fn() -> Type,
    pub detectors: &'a Detectors,
}

pub fn rule(
    spec: &RuleSpec,
    place: &Place,
    RuleScope { params, lets, record_type, detectors }: RuleScope<'_>,
    errors: Option<&mut Vec<ConfigError>>,
) -> Option<CompiledRule> {
    let types = || Types {
        record: record_type(),
        params: Type::of_value(&params),
        // Unknown while the rule's lets are compiled. Compiling `each` then sets the real type.
        item: spec.each.as_ref().map(|_| Type::unknown()),
        group: false,
        change: spec.form() == Form::Change,
        found: false,
    };

    let mut compiler = Compiler::new(place, lets, errors.map(|errors| (types(), errors)));
    spec.lets.iter().for_each(|(name, text)| compiler.define(name, text));
    let each = compiler.each(if spec.forbid.is_none() { spec.each.as_ref() } else { None });
    let when = compiler.optional("when", spec.when.as_ref(), Expect::Bool);
    let body = match &spec.forbid {
        Some(set) => compiler.text_body(detectors, spec, set),
        None => compiler.condition_body(spec, each),
    };
    let baseline_key = compiler.optional("baseline_key", spec.baseline_key.as_ref(), Expect::Any);
    let former_baseline_key =
        compiler.optional("former_baseline_key", spec.former_baseline_key.as_ref(), Expect::Any);
    let message = compiler.template(&["message"], &spec.message);
    let help = spec.help.as_ref().and_then(|help| compiler.template(&["help"], help));
    compiler.extend_scope(|types| (types.item, types.found) = (None, true));
    let unparsed = spec.unparsed.as_ref().and_then(|text| compiler.template(&["unparsed"], text));
    let mut check = CompiledRule {
        params,
        when,
        body: body?,
        baseline_key,
        former_baseline_key,
        message: message?,
        help,
        unparsed,
        labels: spec.labels.clone(),
    };
    if let RuleBody::Set(SetRule { condition, reads, .. }) = &mut check.body {
        condition.require.note_reads(reads);
        let templates = || [&check.message].into_iter().chain(&check.help);
        templates().for_each(|template| template.note_reads(reads));
        if condition.require.uses(Variable::Item)
            || templates().any(|template| template.uses(Variable::Item))
        {
            condition.each.iter().for_each(|each| each.note_reads(reads));
        }
    }
    (!compiler.failed).then_some(check)
}

/// Compiles the expressions of one rule or kind. It goes on after an error, to report them all.
pub struct Compiler<'a> {
    place: &'a Place,
    lets: Lets,
    verify: Option<(Types, &'a mut Vec<ConfigError>)>,
    /// The type of the expression compiled last.
    last_type: Type,
    pub(super) failed: bool,
}

impl<'a> Compiler<'a> {
    pub fn new(
        place: &'a Place,
        lets: Lets,
        verify: Option<(Types, &'a mut Vec<ConfigError>)>,
    ) -> Self {
        Self { place, lets, verify, last_type: Type::unknown(), failed: false }
    }

    pub fn into_lets(self) -> Lets {
        self.lets
    }

    /// The lets and the variables that the next expression would see.
    pub(super) fn into_scope(self) -> Option<(Lets, Types)> {
        Some((self.lets, self.verify?.0))
    }

    /// Defines a let. `written` is its name, or `name(a, b)`.
    pub fn define(&mut self, written: &str, text: &Expression) {
        let call = written.strip_suffix(')').and_then(|rest| rest.split_once('('));
        let name = call.map_or(written, |(name, _)| name);
        let parameters: Vec<_> =
            call.iter().flat_map(|(_, all)| all.split(',')).map(str::trim).collect();
        let parameters = &parameters[..];
        if let Some(nth) =
            (0..parameters.len()).find(|&nth| parameters[..nth].contains(&parameters[nth]))
        {
            let why = format!("two parameters are named `{}`", parameters[nth]);
            self.report(self.place.at("let").at(written).key().error(why));
        }
        // A name that does not compile stays defined, or each use of it would be one more error.
        let stand_in = || Program::compile_let("dyn(null)", &Lets::default(), parameters).ok();
        // Compile lazily: most runs need few of a built-in kind's lets, and a test checks them all.
        let defined = match self.verify {
            None => self.lets.declare(name, parameters, &text.0),
            Some(_) => {
                let program = self.compile(&["let", written], text, Expect::Any, parameters);
                program.or_else(stand_in).map_or(Ok(()), |program| self.lets.define(name, program))
            }
        };
        if let Err(why) = defined {
            self.report(self.place.at("let").at(written).key().error(why));
        }
    }

    /// Compiles one expression. `steps` is the path from the rule or kind to where `text` is
    /// written.
    pub fn program(
        &mut self,
        steps: &[&str],
        text: &Expression,
        expect: Expect,
    ) -> Option<Program> {
        self.compile(steps, text, expect, &[])
    }

    fn compile(
        &mut self,
        steps: &[&str],
        text: &Expression,
        expect: Expect,
        parameters: &[&str],
    ) -> Option<Program> {
        self.last_type = Type::unknown();
        let program = Program::compile_let(&text.0, &self.lets, parameters)
            .map_err(|error| self.report_in(steps, [error]))
            .ok()?;
        if let Some((types, _)) = &self.verify {
            let (found, errors) = program.check(types, expect);
            self.last_type = found;
            self.report_in(steps, errors);
        }
        Some(program)
    }

    fn optional(
        &mut self,
        key: &str,
        text: Option<&Expression>,
        expect: Expect,
    ) -> Option<Program> {
        self.program(&[key], text?, expect)
    }

    pub(super) fn template(&mut self, steps: &[&str], text: &str) -> Option<Template> {
        let template = Template::compile(text.trim_end(), &self.lets)
            .map_err(|found| self.report_in(steps, found))
            .ok()?;
        let errors = self.verify.as_ref().map(|(types, _)| template.check(types));
        self.report_in(steps, errors.unwrap_or_default());
        Some(template)
    }

    fn text_body(
        &mut self,
        detectors: &Detectors,
        spec: &RuleSpec,
        set_name: &str,
    ) -> Option<RuleBody> {
        let set = detectors.set(set_name);
        if set.is_none() {
            let error = self
                .place
                .at("forbid")
                .error(format!("there is no set of detectors named `{set_name}`"));
            self.report(error.help(suggest::advice(set_name, detectors.set_names())));
        }
        let written = spec.fields.iter().flat_map(|fields| fields.as_slice()).enumerate();
        let fields = written
            .filter_map(|(nth, field)| self.program(&["in", &nth.to_string()], field, Expect::Text))
            .collect();
        self.extend_scope(|types| types.found = true);
        Some(RuleBody::Text { set: set?, fields })
    }

    /// Makes `item` available to the expressions that follow.
    pub(super) fn each(&mut self, text: Option<&Expression>) -> Option<Program> {
        self.extend_scope(|types| types.item = None);
        let each = self.optional("each", text, Expect::List);
        let item = text.map(|_| self.last_type.element());
        self.extend_scope(|types| types.item = item);
        each
    }

    fn condition_body(&mut self, spec: &RuleSpec, each: Option<Program>) -> Option<RuleBody> {
        let at = self.optional("at", spec.at.as_ref(), Expect::Any);
        let fix = self.optional("fix", spec.fix.as_ref(), Expect::Any);
        let certain = self.optional("certain", spec.certain.as_ref(), Expect::Bool);
        for (key, is_given) in
            [("certain", spec.certain.is_some()), ("append_to", spec.append_to.is_some())]
        {
            if is_given && spec.fix.is_none() {
                self.report(self.place.at(key).key().error(format!("`{key}` needs a `fix`")));
            }
        }
        if spec.append_to.as_ref().is_some_and(|name| name.contains(['/', '\\'])) {
            self.report(
                self.place
                    .at("append_to")
                    .error("`append_to` takes a file's name, without a folder"),
            );
        }
        let group_by = self.optional("group_by", spec.group_by.as_ref(), Expect::Any);
        self.extend_scope(|types| types.group = spec.group_by.is_some());
        if spec.require.is_none() {
            let help =
                "Add `require: EXPRESSION`, or `forbid: secrets` for a text rule.".to_owned();
            self.report(
                self.place
                    .at("id")
                    .error("this rule has neither `require` nor `forbid`")
                    .help(help),
            );
        }
        let condition = Condition {
            each,
            at,
            require: self.optional("require", spec.require.as_ref(), Expect::Bool)?,
        };
        if let Some(name) = condition.require.needs_open_file().filter(|_| spec.form() == Form::Set)
        {
            let error = format!(
                "a set rule's `require` cannot use `{name}`, since it runs after the files are closed"
            );
            let help = "Use it in `when`, `each` or `group_by`. `file.sizes` has the sizes of the group's files.";
            self.report(self.place.at("require").error(error).help(help.to_owned()));
        }
        Some(match (&spec.event, group_by) {
            (Some(events), _) => RuleBody::Change { condition, events: events.as_slice().to_vec() },
            (None, Some(group_by)) => RuleBody::Set(SetRule {
                condition,
                group_by,
                by_directory: spec.within.is_some(),
                reads: Reads::default(),
            }),
            (None, None) => {
                RuleBody::Record { condition, fix, certain, append_to: spec.append_to.clone() }
            }
        })
    }

    /// Makes more variables available to the expressions that follow.
    pub(super) fn extend_scope(&mut self, change: impl FnOnce(&mut Types)) {
        if let Some((types, _)) = &mut self.verify {
            change(types);
        }
    }

    fn report_in(&mut self, steps: &[&str], found: impl IntoIterator<Item = expr::CompileError>) {
        for expr::CompileError { span, message, help } in found {
            let place = self.place.below(&steps.iter().copied().collect());
            self.report(place.within(span).error(message).help(help));
        }
    }

    pub(super) fn report(&mut self, error: ConfigError) {
        self.failed = true;
        if let Some((_, errors)) = &mut self.verify {
            errors.push(error);
        }
    }
}
