//! Calls a function that the host answers.

use std::ptr;
use std::sync::Arc;

use super::arguments::Arguments;
use super::convert::to_node;
use super::error::{Cause, EvalError, EvalResult, operand_error};
use super::evaluator::Evaluator;
use super::val::{Data, ExternalNode, MapVal, Val};
use crate::expr::functions::HostFn;
use crate::expr::host::RecordVersion;
use crate::value::{Node, Value};

/// The cost of a file lookup, for which the host may have to read the disk or run git.
const STEPS_PER_FILE: usize = 100;
const STEPS_PER_REDACTION: usize = 8;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn call_host(
        &mut self,
        function: HostFn,
        arguments: Arguments<'_, 'a>,
    ) -> EvalResult<'a, Val<'a>> {
        let (host, values) = (self.env.host, arguments.values);
        let name = || host.path().map(|path| path.rsplit('/').next().unwrap_or(path));
        let field = || {
            let field = values.iter().find_map(|value| value.origin);
            field.ok_or_else(|| arguments.error("takes a field of the record"))
        };
        let answer = match (function, arguments.data()[0]) {
            (HostFn::Now, _) => Ok(Data::Timestamp(host.now()).into()),
            (HostFn::Path, _) => host.path().map(Val::from),
            (HostFn::Name, _) => name().map(Val::from),
            (HostFn::Stem, _) => name().map(stem).map(Val::from),
            (HostFn::Folder, _) => host.folder().map(Val::from),
            (HostFn::Records, _) => host.records().map(Val::from),
            (HostFn::FullPath, _) => host.full_path().map(Val::from),
            (HostFn::Personal, _) => Ok(host.is_personal().into()),
            (HostFn::Installed, _) => host.is_installed().map(Val::from),
            (HostFn::Hosts, _) => host.hosts().map(ExternalNode::root),
            (HostFn::File(fact), _) => {
                self.budget.spend(STEPS_PER_FILE)?;
                host.file_fact(fact).map(|node| ExternalNode::root(Arc::new(node)))
            }
            (HostFn::Role, _) => host.role().map(Val::from),
            (HostFn::Matches, data) => {
                let all: Vec<_> = if let Data::List(list) = data {
                    list.iter().collect()
                } else {
                    values.to_vec()
                };
                let globs: Option<Vec<_>> = all.iter().map(Val::as_str).collect();
                let globs =
                    globs.ok_or_else(|| arguments.error("takes a glob or a list of globs"))?;
                self.budget
                    .spend(STEPS_PER_FILE + globs.iter().map(|glob| glob.len()).sum::<usize>())?;
                host.matches(&globs).map(Val::from)
            }
            (HostFn::MentionedIn, Data::Str(path)) => {
                self.budget.spend(STEPS_PER_FILE + path.len())?;
                let title = values.get(1).cloned().and_then(Val::present);
                host.is_mentioned_in(path, title.as_ref().and_then(Val::as_str)).map(Val::from)
            }
            (HostFn::Read | HostFn::Text, Data::Str(path)) => {
                self.budget.spend(STEPS_PER_FILE + path.len())?;
                let root = if function == HostFn::Read { host.read(path) } else { host.text(path) };
                let root = root.map_err(|message| operand_error(message, values))?;
                return Val::optional(root.map(ExternalNode::root));
            }
            (HostFn::List, Data::Str(path)) => {
                self.budget.spend(STEPS_PER_FILE + path.len())?;
                host.list(path).map(ExternalNode::root)
            }
            (HostFn::Exists, Data::Str(path)) => {
                self.budget.spend(STEPS_PER_FILE + path.len() / 8)?;
                host.exists(path).map(Val::from)
            }
            (HostFn::History, _) => host.history().map(ExternalNode::root),
            (HostFn::Commit, _) => host.commit().map(|id| id.map_or(Val::NULL, Val::from)),
            (HostFn::IsAncestor, _) => match values[0].as_str().zip(values[1].as_str()) {
                Some((ancestor, commit)) => {
                    self.budget.spend(STEPS_PER_FILE)?;
                    host.is_ancestor(ancestor, commit).map(Val::from)
                }
                None => Ok(false.into()),
            },
            (HostFn::SignedBy, Data::Null) => Ok(false.into()),
            (HostFn::SignedBy, Data::Str(commit)) => {
                let name = values[1].as_str().ok_or_else(|| arguments.mismatch())?;
                self.budget.spend(STEPS_PER_FILE)?;
                host.signed_by(commit, name).map(Val::from)
            }
            (HostFn::SignersOf, Data::Null) => {
                Ok(ExternalNode::root(Arc::new(Value::List(Vec::new()).into())))
            }
            (HostFn::SignersOf, Data::Str(commit)) => {
                self.budget.spend(STEPS_PER_FILE)?;
                host.signers_of(commit).map(|names| ExternalNode::root(Arc::new(names)))
            }
            (HostFn::IsSigner, Data::Str(name)) => {
                self.budget.spend(STEPS_PER_FILE)?;
                host.is_signer(name).map(Val::from)
            }
            (HostFn::Prose, _) => {
                let Some(version) = self.version_of(&values[0]) else { return Ok("".into()) };
                let prose = host.prose(version).map_err(|why| operand_error(why, values))?;
                self.budget.spend(prose.len() / 8)?;
                let body = || {
                    host.body(Some("text")).ok().filter(|_| matches!(version, RecordVersion::New))
                };
                Ok(Val::from(prose).or_origin(body()))
            }
            (HostFn::GitFind, Data::Str(path)) => {
                self.budget.spend(STEPS_PER_FILE + path.len())?;
                host.git_find(path).map(|found| ExternalNode::root(Arc::new(found)))
            }
            (HostFn::GitIgnores, Data::Str(path)) => {
                self.budget.spend(STEPS_PER_FILE + path.len())?;
                host.git_ignores(path).map(Val::from)
            }
            (HostFn::GitTrace, _) => {
                let (path, line) = match &arguments.data()[1..values.len()] {
                    [Data::Str(path)] => (path, None),
                    [Data::Str(path), Data::Int(line)] => {
                        (path, Some(usize::try_from(*line).unwrap_or(0)))
                    }
                    _ => return Err(arguments.mismatch()),
                };
                self.budget.spend(STEPS_PER_FILE + path.len())?;
                let trace = host.git_trace(field()?, path, line);
                let trace =
                    trace.map_err(|message| EvalError { message, cause: Cause::NoHistory })?;
                return Val::optional(trace.map(|trace| ExternalNode::root(Arc::new(trace))));
            }
            (HostFn::Source, _) => host.source(field()?).map(Val::from),
            (HostFn::InCode, _) => host.is_code(field()?).map(Val::from),
            (HostFn::Line, _) => {
                let start = field()?.span.start();
                host.file_source().map(|source| (source.position(start).line as usize).into())
            }
            (HostFn::Offset, _) => {
                let start = field()?.span.start();
                let units = || host.file_source().map(|source| source.units_before(start));
                match values.get(1).map(Val::as_str) {
                    None | Some(Some("bytes")) => host.file_source().map(|_| start.into()),
                    Some(Some("chars")) => units().map(|(chars, _)| chars.into()),
                    Some(Some("utf16")) => units().map(|(_, utf16)| utf16.into()),
                    _ => return Err(arguments.error("counts 'bytes', 'chars' or 'utf16'")),
                }
            }
            (HostFn::Redact, Data::Str(text)) => {
                self.budget.spend(STEPS_PER_REDACTION + text.len() / 4)?;
                Ok(host.redact(text).into())
            }
            (HostFn::SameExceptSecrets, _) => {
                let old = to_node(&values[0], &mut self.budget)?;
                let new = to_node(&values[1], &mut self.budget)?;
                Ok(host.same_except_secrets(&old, &new).into())
            }
            _ => return Err(arguments.mismatch()),
        };
        answer.map_err(|message| operand_error(message, values))
    }

    /// Which version of the record a value is, if it is one.
    fn version_of<'v>(&self, value: &'v Val<'a>) -> Option<RecordVersion<'v>> {
        let is = |record: Option<&Node>, map| {
            record.and_then(Node::as_map).is_some_and(|it| ptr::eq(it, map))
        };
        match &value.data {
            Data::Map(MapVal::External(external)) => Some(RecordVersion::Past(external.node())),
            Data::Map(MapVal::Input(map)) if is(self.env.record, *map) => Some(RecordVersion::New),
            Data::Map(MapVal::Input(map)) if is(self.env.old, *map) => Some(RecordVersion::Old),
            _ => None,
        }
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}
