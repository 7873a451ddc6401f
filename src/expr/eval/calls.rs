//! Evaluates function calls. The string functions are in `strings`.

use std::rc::Rc;
use std::sync::Arc;

use chrono::{Datelike, NaiveDateTime, Timelike};
use regex::Regex;

use super::arguments::Arguments;
use super::convert::convert;
use super::error::{EvalResult, expected, operand_error};
use super::evaluator::Evaluator;
use super::val::{Data, ExternalNode, ListVal, OptionalVal, Val};
use super::{compare, lists, strings, urls};
use crate::expr::command::Command;
use crate::expr::functions::{Function, OptionalFn, Signature, TimeField};
use crate::expr::syntax::Call;
use crate::expr::time::{self, SECOND};
use crate::expr::{pattern, type_set};
use crate::value::Node;

const STEPS_PER_PATTERN: usize = 20_000;
/// The maximum number of matches. More would exhaust the budget.
const MOST_MATCHES: usize = 2_000_000;
const STEPS_PER_CONVERSION: usize = 8;

impl<'a> Evaluator<'_, 'a> {
    pub(super) fn call(&mut self, call: &'a Call) -> EvalResult<'a, Val<'a>> {
        match (call.signature.function, &call.arguments[..]) {
            (Function::Optional(OptionalFn::OrValue), [optional, otherwise]) => {
                self.eval_optional(optional)?.map_or_else(|| self.eval(otherwise), Ok)
            }
            (Function::Optional(OptionalFn::Or), [optional, otherwise]) => {
                let first = self.eval_optional(optional)?;
                Val::optional(if first.is_some() { first } else { self.eval_optional(otherwise)? })
            }
            _ => self.call_eagerly(call),
        }
    }

    /// Calls a function that needs all of its arguments.
    fn call_eagerly(&mut self, call: &'a Call) -> EvalResult<'a, Val<'a>> {
        // Most calls have one or two arguments, and unused array slots would cost time.
        match &call.arguments[..] {
            [only] => {
                let values = [self.eval(only)?];
                self.call_with(call, &values)
            }
            [first, second] => {
                let values = [self.eval(first)?, self.eval(second)?];
                self.call_with(call, &values)
            }
            all => {
                let values = all
                    .iter()
                    .map(|argument| self.eval(argument))
                    .collect::<Result<Vec<_>, _>>()?;
                self.call_with(call, &values)
            }
        }
    }

    fn parse_command(&mut self, words: &ListVal<'a>) -> EvalResult<'a, Val<'a>> {
        let text = |word: Val<'a>| {
            let text = word.as_str().ok_or_else(|| expected("a string", &word))?;
            self.budget.text(4 * text.len())?;
            Ok(text.to_owned())
        };
        let command = Command::parse(words.iter().map(text).collect::<EvalResult<'a, _>>()?);
        Ok(ExternalNode::root(Arc::new(Node::from(&serde_json::json!(command)))))
    }

    fn call_with(&mut self, call: &'a Call, values: &[Val<'a>]) -> EvalResult<'a, Val<'a>> {
        let result = self.apply(call, Arguments { signature: call.signature, values })?;
        Ok(result.or_origin(values.iter().find_map(|value| value.origin)))
    }

    fn apply(&mut self, call: &'a Call, arguments: Arguments<'_, 'a>) -> EvalResult<'a, Val<'a>> {
        let values = arguments.values;
        match (call.signature.function, &arguments.data()[..values.len()]) {
            (Function::Size, [Data::Str(text)]) => {
                self.budget.scan(text.len()).map(|()| text.chars().count().into())
            }
            (Function::Size, [Data::Bytes(bytes)]) => Ok(bytes.len().into()),
            (Function::Size, [Data::List(list)]) => Ok(list.len().into()),
            (Function::Size, [Data::Map(map)]) => Ok(map.len().into()),
            (Function::Distinct, [Data::List(list)]) => compare::distinct(list, &mut self.budget),
            (Function::Flatten, [Data::List(list)]) => list.flatten(&mut self.budget),
            (Function::List(function), [Data::List(list)]) => {
                lists::apply(function, list, &mut self.budget)
            }
            (Function::Leaves, [_]) if values[0].type_of().intersects(type_set::DATA) => {
                lists::leaves(&values[0], &mut self.budget)
            }
            (Function::ParseCommand, [Data::List(words)]) => self.parse_command(words),
            (Function::Url(function), _) => urls::apply(function, arguments, &mut self.budget),
            (Function::Convert, [_]) => self.convert(&values[0], arguments),
            (Function::Dyn, [_]) => Ok(values[0].clone()),
            (Function::TypeOf, [_]) => Ok(Data::Type(values[0].type_of()).into()),
            (Function::IsTimestamp, [_]) if values[0].type_of().intersects(type_set::DATA) => {
                let text = values[0].as_str().unwrap_or_default();
                self.budget.text(text.len())?;
                Ok(time::parse_timestamp(text).is_some().into())
            }
            (Function::Matches, [Data::Str(_), Data::Str(_)]) => {
                self.with_pattern(call, values, Regex::is_match).map(Val::from)
            }
            (Function::Find, [Data::Str(_), Data::Str(_)]) => {
                Ok(self.find(call, values, 1)?.pop().unwrap_or_else(|| "".into()))
            }
            (Function::FindAll, [Data::Str(_), Data::Str(_)]) => {
                ListVal::build(self.find(call, values, usize::MAX)?)
            }
            (Function::FindAll, [Data::Str(_), Data::Str(_), Data::Int(most)]) => ListVal::build(
                self.find(call, values, usize::try_from(*most).unwrap_or(usize::MAX))?,
            ),
            (Function::Date, [Data::Timestamp(_)]) => Ok(values[0].clone()),
            (Function::Date, [Data::Str(text)]) => {
                self.budget.text(text.len())?;
                let error = || operand_error("the value is no date such as 2026-03-02", values);
                time::parse_date(text).map(|at| Data::Timestamp(at).into()).ok_or_else(error)
            }
            (Function::Text(function), _) => strings::apply(function, arguments, &mut self.budget),
            (Function::TimeField(part), _) => {
                self.budget.spend(STEPS_PER_CONVERSION)?;
                Ok(Data::Int(time_field(part, arguments)?).into())
            }
            (Function::Optional(function), _) => self.optional(function, arguments),
            (Function::Host(function), _) => self.call_host(function, arguments),
            _ => Err(arguments.mismatch()),
        }
    }

    fn convert(
        &mut self,
        value: &Val<'a>,
        arguments: Arguments<'_, 'a>,
    ) -> EvalResult<'a, Val<'a>> {
        let Signature { params, returns, .. } = arguments.signature;
        if !value.type_of().intersects(params[0]) {
            return Err(arguments.mismatch());
        }
        self.budget.spend(STEPS_PER_CONVERSION)?;
        match &value.data {
            Data::Str(text) if *returns != type_set::STRING => self.budget.text(text.len())?,
            Data::Bytes(bytes) => self.budget.text(bytes.len())?,
            _ => {}
        }
        let error = || operand_error(format!("the value cannot be read as {returns}"), [value]);
        convert(value, *returns).map(Val::from).ok_or_else(error)
    }

    /// Calls `work` with the call's pattern, which is its second argument.
    fn with_pattern<T>(
        &mut self,
        call: &Call,
        values: &[Val<'a>],
        work: impl FnOnce(&Regex, &str) -> T,
    ) -> EvalResult<'a, T> {
        let (text, pattern) =
            (values[0].as_str().unwrap_or_default(), values[1].as_str().unwrap_or_default());
        self.budget.text(text.len())?;
        let result = if call.arguments[1].literal().is_some() {
            call.pattern.get(pattern).map(|regex| work(regex, text))
        } else {
            // At worst, matching takes the length of the text times that of the pattern.
            self.budget.scan(text.len().saturating_mul(pattern.len()))?;
            self.computed_pattern(pattern)?.map(|regex| work(&regex, text))
        };
        result.ok_or_else(|| {
            operand_error("the pattern is not valid, or is too large", &values[1..2])
        })
    }

    /// Up to `most` matches. Those in a field become nodes, so that they can be underlined.
    fn find(
        &mut self,
        call: &Call,
        values: &[Val<'a>],
        most: usize,
    ) -> EvalResult<'a, Vec<Val<'a>>> {
        let most = most.min(MOST_MATCHES);
        let find = |regex: &Regex, text: &str| {
            regex.find_iter(text).take(most).map(|it| it.range()).collect()
        };
        let ranges: Vec<_> = self.with_pattern(call, values, find)?;
        self.budget.elements(4 * ranges.len())?;
        let (text, host) = (values[0].as_str().unwrap_or_default(), self.env.host);
        let field =
            values[0].origin.filter(|field| !ranges.is_empty() && field.as_str() == Some(text));
        Ok(match field.and_then(|field| host.substrings(field, &ranges)) {
            Some(nodes) => nodes.iter().map(Val::input).collect(),
            None => ranges
                .into_iter()
                .map(|it| Val::from(text[it].to_owned()).or_origin(values[0].origin))
                .collect(),
        })
    }

    fn computed_pattern(&mut self, pattern: &str) -> EvalResult<'a, Option<Rc<Regex>>> {
        self.budget.text(pattern.len())?;
        if let Some(known) = self.cache().patterns.get(pattern) {
            return Ok(Some(known.clone()));
        }
        self.budget.spend(STEPS_PER_PATTERN)?;
        let compiled = pattern::computed(pattern);
        self.cache().patterns.extend(compiled.clone().map(|regex| (pattern.to_owned(), regex)));
        Ok(compiled)
    }

    fn optional(
        &mut self,
        function: OptionalFn,
        arguments: Arguments<'_, 'a>,
    ) -> EvalResult<'a, Val<'a>> {
        match (function, arguments.data()[0]) {
            (OptionalFn::Absent, _) => Ok(Val::ABSENT),
            (OptionalFn::OfNonZero, data) if is_zero(data) => Ok(Val::ABSENT),
            (OptionalFn::Of | OptionalFn::OfNonZero, _) => {
                Val::optional(arguments.values.first().cloned())
            }
            (OptionalFn::HasValue, Data::Optional(optional)) => Ok(optional.get().is_some().into()),
            (OptionalFn::Value, Data::Optional(optional)) => {
                optional.get().ok_or_else(|| arguments.error("was called on an absent optional"))
            }
            (OptionalFn::First, Data::List(list)) => Val::optional(list.get(0)),
            (OptionalFn::Last, Data::List(list)) => {
                Val::optional(list.get(list.len().saturating_sub(1)))
            }
            (OptionalFn::Unwrap, Data::List(list)) => {
                self.budget.elements(list.len())?;
                match list.iter().find(|element| element.type_of() != type_set::OPTIONAL) {
                    Some(plain) => Err(expected("an optional", &plain)),
                    None => ListVal::build(list.iter().filter_map(Val::present).collect()),
                }
            }
            _ => Err(arguments.mismatch()),
        }
    }
}

fn is_zero(data: &Data<'_>) -> bool {
    match data {
        Data::Null
        | Data::Bool(false)
        | Data::Duration(0)
        | Data::Optional(OptionalVal::Absent) => true,
        Data::Str(text) => text.is_empty(),
        Data::Bytes(bytes) => bytes.is_empty(),
        Data::List(list) => list.len() == 0,
        Data::Map(map) => map.len() == 0,
        Data::Timestamp(at) => *at == chrono::DateTime::UNIX_EPOCH,
        other => other.as_integer() == Some(0),
    }
}

fn time_field<'a>(part: TimeField, arguments: Arguments<'_, 'a>) -> EvalResult<'a, i64> {
    match (part, &arguments.data()[..arguments.values.len()]) {
        (_, [Data::Timestamp(at)]) => Ok(timestamp_field(part, at.naive_utc())),
        (_, [Data::Timestamp(at), Data::Str(zone)]) => time::local(*at, zone)
            .map(|local| timestamp_field(part, local))
            .ok_or_else(|| operand_error("unknown time zone", &arguments.values[1..])),
        (TimeField::Hours, [Data::Duration(length)]) => Ok(length / (3600 * SECOND)),
        (TimeField::Minutes, [Data::Duration(length)]) => Ok(length / (60 * SECOND)),
        (TimeField::Seconds, [Data::Duration(length)]) => Ok(length / SECOND),
        (TimeField::Milliseconds, [Data::Duration(length)]) => Ok(length % SECOND / 1_000_000),
        _ => Err(arguments.mismatch()),
    }
}

fn timestamp_field(part: TimeField, at: NaiveDateTime) -> i64 {
    i64::from(match part {
        TimeField::FullYear => return at.year().into(),
        TimeField::Month => at.month0(),
        TimeField::Date => at.day(),
        TimeField::DayOfMonth => at.day0(),
        TimeField::DayOfWeek => at.weekday().num_days_from_sunday(),
        TimeField::DayOfYear => at.ordinal0(),
        TimeField::Hours => at.hour(),
        TimeField::Minutes => at.minute(),
        TimeField::Seconds => at.second(),
        TimeField::Milliseconds => at.nanosecond() / 1_000_000 % 1000,
    })
}
