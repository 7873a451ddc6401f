//! Checks the arguments of a function call, and infers its result type.

use super::checker::Checker;
use super::types::Type;
use super::variables::role;
use crate::expr::functions::{Function, HostFn, ListFn, OptionalFn, StringFn, UrlFn};
use crate::expr::syntax::{Call, Expr};
use crate::expr::type_set::*;
use crate::expr::url::Url;
use crate::expr::{pattern, time};
use crate::globs::Globs;
use crate::suggest::did_you_mean;

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Type {
        let signature = call.signature;
        let before = self.errors.len();
        let mut types = Vec::with_capacity(call.arguments.len());
        for (argument, wanted) in call.arguments.iter().zip(signature.params) {
            let ty = self.infer(argument);
            if signature.function == Function::Text(StringFn::Contains)
                && types.is_empty()
                && ty.set.without(NULL) == LIST
            {
                let message = "`contains` is for strings, and this is a list".to_owned();
                self.report(&argument.span, message, Some(did_you_mean("value in list")));
                return BOOL.into();
            }
            types.push(if self.require(argument, &ty, *wanted) { ty } else { Type::unknown() });
        }
        if self.errors.len() == before {
            self.literal_arguments(call);
        }
        match (signature.function, &types[..]) {
            (Function::Distinct, [list]) => Type::list(list.element()),
            (
                Function::Text(StringFn::Split) | Function::FindAll | Function::Host(HostFn::List),
                _,
            ) => Type::list(Type::string()),
            (Function::List(function), [list]) => {
                self.list_function(function, &call.arguments[0], list)
            }
            (Function::Leaves, _) => {
                let value = DATA.without(CONTAINER).into();
                Type::list(Type::record([("path", Type::string()), ("value", value)]))
            }
            (Function::Url(UrlFn::Query), _) => Type::map(STRING, Type::list(Type::string())),
            (Function::Host(HostFn::Text), _) => Type::optional(Type::string()),
            (Function::Text(StringFn::Join), [list, ..]) if !list.element().may_be(STRING) => {
                let message =
                    format!("`join` needs strings, but each element is {}", list.element().set);
                self.report(&call.arguments[0].span, message, None)
            }
            (Function::Host(HostFn::Role), _) => role(),
            (Function::Host(HostFn::History), _) => self.types.history(),
            (Function::Optional(function), _) => optional(function, &types),
            _ => signature.returns.into(),
        }
    }

    fn list_function(&mut self, function: ListFn, argument: &Expr, list: &Type) -> Type {
        let wanted = if function == ListFn::Sum { NUMBER.or(DURATION) } else { ORDERED };
        let element = list.element().without_literals();
        if !element.may_be(wanted) && element.set != NOTHING {
            let message = format!("each element must be {wanted}, but is {}", element.set);
            return self.report(&argument.span, message, None);
        }
        match function {
            // An empty list adds up to the int 0.
            ListFn::Sum => element.set.and(wanted).or(INT).into(),
            ListFn::Min | ListFn::Max => element,
            ListFn::Sort => Type::list(element),
        }
    }

    /// Validates literal arguments: patterns, times, time zones and paths.
    fn literal_arguments(&mut self, call: &Call) {
        let argument = match call.signature.function {
            Function::FindAll => call.arguments.get(1),
            Function::Host(HostFn::Offset) => call.arguments.first(),
            _ => call.arguments.last(),
        };
        let Some(last) = argument else { return };
        let mut report = |Expr { span, .. }: &Expr, message: &str, help: Option<&str>| {
            self.report(span, message.to_owned(), help.map(str::to_owned));
        };
        match (call.signature.function, call.signature.returns, last.literal_text()) {
            (Function::Matches | Function::Find | Function::FindAll, _, Some(text)) => {
                if let Some(reason) = pattern::syntax_error(text) {
                    report(last, &format!("this is not a valid pattern: {reason}"), None);
                }
            }
            (Function::Convert, TIMESTAMP, Some(text)) if time::parse_timestamp(text).is_none() => {
                let help = "Write it as RFC 3339 does: '2026-01-31T09:00:00Z'.";
                report(last, "this is not a valid timestamp", Some(help));
            }
            (Function::Url(UrlFn::Parse), _, Some(text)) if Url::parse(text).is_none() => {
                report(last, "this is not a valid, absolute URL", None);
            }
            (Function::Date, _, Some(text)) if time::parse_date(text).is_none() => {
                report(last, "this is not a valid date", Some("Write it as '2026-01-31'."));
            }
            (Function::Convert, DURATION, Some(text)) if time::parse_duration(text).is_none() => {
                let help = "The units are h, m, s, ms, us and ns, so a week is '168h'.";
                report(last, "this is not a valid duration", Some(help));
            }
            (Function::TimeField(_), _, Some(zone))
                if time::local(Default::default(), zone).is_none() =>
            {
                let help = "Use a name such as 'Europe/Paris', or an offset such as '+01:00'.";
                report(last, "unknown time zone", Some(help));
            }
            (Function::Host(HostFn::Matches), _, Some(glob)) => {
                Globs::error(glob).inspect(|why| report(last, why, None));
            }
            (Function::Host(HostFn::Read), _, None) => {
                let help = "A record must not choose which file is read.";
                report(last, "`file.read` takes a literal path", Some(help));
            }
            (
                Function::Host(HostFn::Source | HostFn::Line | HostFn::Offset | HostFn::InCode),
                ..,
            ) if last.literal().is_some() => {
                report(last, "expected a field, such as `self.name`", None);
            }
            _ => {}
        }
    }
}

fn optional(function: OptionalFn, arguments: &[Type]) -> Type {
    let nth = |nth: usize| arguments.get(nth).cloned().unwrap_or_else(|| NOTHING.into());
    match function {
        OptionalFn::Of | OptionalFn::OfNonZero | OptionalFn::Absent => Type::optional(nth(0)),
        OptionalFn::HasValue => BOOL.into(),
        OptionalFn::Value => nth(0).inner(),
        OptionalFn::Or => Type::optional(nth(0).inner().or(nth(1).inner())),
        OptionalFn::OrValue => nth(0).inner().or(nth(1)),
        OptionalFn::First | OptionalFn::Last => Type::optional(nth(0).element().without_literals()),
        OptionalFn::Unwrap => Type::list(nth(0).element().inner()),
    }
}
