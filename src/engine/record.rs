//! Runs a rule's `when`, `each` and `require` on a record, and finds what to underline.

use super::Finding;
use super::form::Faulty;
use super::sheet::{Draft, Sheet, Spot};
use crate::expr::{Cause, Env, EvalError, Item, Program, Variable};
use crate::finding::{FixKind, Severity};
use crate::policy::{Binding, Check, Condition, CoreRule, Form, RuleId, Test};
use crate::value::Node;

pub const APPLIES: &str = "this makes the rule apply";
/// More labels than this hide the one that matters.
const MOST_RELATED: usize = 4;

/// One record under judgement.
pub struct Case<'s, 'a> {
    pub sheet: &'s Sheet<'a>,
    pub record: usize,
    pub faulty: Faulty,
}

/// One rule that is on, ready to run.
#[derive(Clone, Copy)]
pub struct Active<'a> {
    pub rule: RuleId,
    pub severity: Severity,
    pub check: &'a Check,
}

/// One time that `require` was false.
pub struct Breach<'e> {
    /// The nodes that may be underlined, the best first.
    pub suspects: Vec<&'e Node>,
    /// The nodes that made `when` true.
    pub causes: Vec<&'e Node>,
    /// The position of the element of `each`.
    pub nth: usize,
    pub new_value: Option<Node>,
}

impl<'a> Sheet<'a> {
    pub fn case(&self, record: usize, findings: &mut Vec<Finding>) -> Case<'_, 'a> {
        Case { sheet: self, record, faulty: self.judge_schemas(record, findings) }
    }

    pub fn active(&self, binding: Binding) -> Option<Active<'a>> {
        let severity = self.levels.of(binding.rule)?;
        Some(Active { rule: binding.rule, severity, check: self.engine.policy.check(binding)? })
    }
}

/// Calls `visit` once for each element of `each`, or just once if there is no `each`.
pub fn for_each_item<'e>(
    each: Option<&'e Program>,
    env: &Env<'e>,
    mut visit: impl FnMut(usize, Option<Item<'e>>),
) -> Result<(), EvalError<'e>> {
    match each {
        None => visit(0, None),
        Some(each) => {
            each.items(env)?.into_iter().enumerate().for_each(|(nth, item)| visit(nth, Some(item)))
        }
    }
    Ok(())
}

pub fn applies<'e>(check: &'e Check, env: &Env<'e>) -> Result<bool, EvalError<'e>> {
    check.when.as_ref().map_or(Ok(true), |when| when.holds(env))
}

pub fn causes<'e>(check: &'e Check, env: &Env<'e>) -> Vec<&'e Node> {
    check.when.as_ref().map(|when| when.blame(env)).unwrap_or_default()
}

/// Every breach of a rule, or the first error.
pub fn breaches(
    check: &Check,
    condition: &Condition,
    env: &Env<'_>,
    mut visit: impl FnMut(Result<Breach<'_>, EvalError<'_>>),
) {
    let items = match applies(check, env) {
        Ok(true) => condition.each.as_ref().map(|each| each.items(env)).transpose(),
        Ok(false) => return,
        Err(error) => Err(error),
    };
    let items = match items {
        Ok(items) => items,
        Err(error) => return visit(Err(error)),
    };
    let mut known_causes = None;
    for nth in 0..items.as_ref().map_or(1, Vec::len) {
        let item = items.as_ref().map(|items| &items[nth]);
        let inner = Env { item, ..*env };
        match condition.require.holds(&inner) {
            Ok(true) => {}
            Ok(false) => {
                let mut suspects =
                    condition.at.as_ref().map(|at| at.blame(&inner)).unwrap_or_default();
                suspects.extend(
                    condition.require.blame(&inner).into_iter().chain(item.and_then(Item::origin)),
                );
                let new_value = match &check.test {
                    Test::Record { fix: Some(fix), .. } => fix.value(&inner).ok(),
                    _ => None,
                };
                let causes = known_causes.get_or_insert_with(|| causes(check, env)).clone();
                visit(Ok(Breach { suspects, causes, nth, new_value }));
            }
            Err(error) => {
                let is_final = matches!(error.cause, Cause::Budget);
                visit(Err(error));
                if is_final {
                    return;
                }
            }
        }
    }
}

/// Words a rule's findings. Its `env` must hold no secret.
pub struct Wording<'e> {
    check: &'e Check,
    env: Env<'e>,
    items: Vec<Item<'e>>,
}

impl<'e> Wording<'e> {
    pub fn new(check: &'e Check, each: Option<&'e Program>, env: Env<'e>) -> Self {
        let needs_item = check.templates().any(|template| template.uses(Variable::Item));
        let items =
            each.filter(|_| needs_item).and_then(|each| each.items(&env).ok()).unwrap_or_default();
        Self { check, env, items }
    }

    /// The message and the help.
    pub fn of(&self, nth: usize, found: &str) -> (String, Option<String>) {
        let env = Env { item: self.items.get(nth), found, ..self.env };
        (self.check.message.render(&env), self.check.help.as_ref().map(|help| help.render(&env)))
    }
}

impl<'s, 'a> Case<'s, 'a> {
    pub fn rules(&self, form: Form) -> impl Iterator<Item = Active<'a>> {
        let sheet = self.sheet;
        sheet
            .engine
            .policy
            .bindings(&sheet.records[self.record].kinds, form)
            .filter_map(move |binding| sheet.active(binding))
    }

    pub fn env(&self, check: &'s Check) -> Env<'s> {
        self.sheet.env(self.record, &check.params)
    }

    pub fn judge_records(&self, findings: &mut Vec<Finding>) {
        for active in self.rules(Form::Record) {
            let Test::Record { condition, .. } = &active.check.test else { continue };
            let mut drafts = Vec::new();
            breaches(active.check, condition, &self.env(active.check), |outcome| match outcome {
                Ok(breach) => drafts.push((breach.nth, self.draft(&breach))),
                Err(error) => findings.extend(self.failure(active.rule, &error)),
            });
            if !drafts.is_empty() {
                self.with_wording(active.check, condition.each.as_ref(), |wording| {
                    findings.extend(drafts.into_iter().filter_map(|(nth, draft)| {
                        let (message, help) = wording.of(nth, "");
                        self.sheet.report(
                            active.rule,
                            active.severity,
                            Draft { message, help, ..draft },
                        )
                    }));
                });
            }
        }
    }

    /// A template can cut or change a value past recognition, so it only ever sees a redacted copy.
    pub fn with_wording(
        &self,
        check: &Check,
        each: Option<&Program>,
        word: impl FnOnce(&Wording<'_>),
    ) {
        let (sheet, real) = (self.sheet, self.sheet.env(self.record, &check.params));
        let host = sheet.host.hiding(sheet.secrets().map(AsRef::as_ref));
        let reads =
            |variable| each.is_some() || check.templates().any(|template| template.uses(variable));
        let copy = |node: Option<&Node>, variable| {
            node.filter(|_| sheet.secrets().is_some() && reads(variable))
                .map(|node| sheet.redactor().tree(node))
        };
        let (record, body) = (copy(real.record, Variable::Record), copy(real.body, Variable::Body));
        let env = Env {
            record: record.as_ref().or(real.record),
            body: body.as_ref().or(real.body),
            host: &host,
            ..real
        };
        word(&Wording::new(check, each, env));
    }

    /// All of a finding but its words.
    pub fn draft(&self, breach: &Breach<'_>) -> Draft {
        let Self { sheet, record, .. } = *self;
        let root = sheet.records[record].node;
        let placed =
            |node| Some((node, sheet.spot(record, node)?)).filter(|_| !std::ptr::eq(node, root));
        let culprit = breach.suspects.iter().copied().find_map(placed);
        let cause = || {
            breach
                .causes
                .iter()
                .copied()
                .find_map(placed)
                .map(|(node, spot)| (node, Spot { label: Some(APPLIES), ..spot }))
        };
        // What is missing has no place, and the field that called for it must not be rewritten in its stead.
        let rewrite = |((node, _), new): (&(&Node, _), &Node)| {
            (FixKind::Rule, node.rewrite(new, sheet.document.text()))
        };
        let fix = culprit.as_ref().zip(breach.new_value.as_ref()).map(rewrite);
        let primary = culprit.or_else(cause);
        let spot = primary.as_ref().map_or_else(|| sheet.whole(record), |(_, spot)| spot.clone());
        Draft {
            record: Some(record),
            related: self.related(&breach.causes, &spot, APPLIES),
            content: primary.map(|(node, _)| node.canonical()).unwrap_or_default(),
            // A fix that would write a secret, or a copy of one, is no fix.
            fix: fix.filter(|(_, edits)| {
                edits.iter().all(|edit| sheet.redactor().text(&edit.text).as_str() == edit.text)
            }),
            spot,
            ..Draft::default()
        }
    }

    pub fn related(
        &self,
        nodes: &[&Node],
        primary: &Spot,
        label: &'static str,
    ) -> Vec<super::Location> {
        let spots = nodes.iter().filter_map(|node| self.sheet.spot(self.record, node));
        let others = spots.filter(|spot| {
            spot.span != primary.span && spot.span != self.sheet.whole(self.record).span
        });
        others
            .take(MOST_RELATED)
            .map(|spot| self.sheet.locate(&Spot { label: Some(label), ..spot }))
            .collect()
    }

    /// Whether an error stems from a fault that `core/schema` has reported for this record.
    pub fn is_explained(&self, error: &EvalError<'_>) -> bool {
        let pointer = |node| self.sheet.spot(self.record, node).map(|spot| spot.pointer);
        match &error.cause {
            _ if self.faulty.is_empty() => false,
            Cause::Budget => false,
            Cause::Missing { parent, key } => {
                pointer(parent).is_some_and(|parent| self.faulty.covers(&parent.join(key)))
            }
            // With no operand to go by, any fault of the record may be the cause.
            Cause::Operands(nodes) => {
                nodes.is_empty()
                    || nodes
                        .iter()
                        .filter_map(|node| pointer(node))
                        .any(|pointer| self.faulty.touches(&pointer))
            }
        }
    }

    /// Says that a rule gave no answer, unless the schema's finding already explains why.
    pub fn failure(&self, rule: RuleId, error: &EvalError<'_>) -> Option<Finding> {
        let Self { sheet, record, .. } = self;
        (!self.is_explained(error)).then_some(())?;
        let (core, place) = match &error.cause {
            Cause::Budget => (CoreRule::Limit, None),
            Cause::Missing { parent, .. } => (CoreRule::RuleError, sheet.spot(*record, parent)),
            Cause::Operands(nodes) => {
                (CoreRule::RuleError, nodes.iter().find_map(|node| sheet.spot(*record, node)))
            }
        };
        let id = &sheet.engine.policy.rule(rule).id;
        let draft = Draft {
            record: Some(*record),
            spot: place.unwrap_or_else(|| sheet.whole(*record)),
            message: format!("`{id}` could not be evaluated: {}", error.message),
            content: id.to_string(),
            ..Draft::default()
        };
        sheet.report_core(core, draft)
    }
}
