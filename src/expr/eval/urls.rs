//! `url`, `isURL` and the getters of a URL.

use std::rc::Rc;

use indexmap::IndexMap;

use super::arguments::Arguments;
use super::error::{Budget, EvalResult};
use super::val::{Data, ListVal, MapEntries, Val};
use crate::expr::functions::UrlFn;
use crate::expr::url::Url;

pub fn apply<'a>(
    function: UrlFn,
    arguments: Arguments<'_, 'a>,
    budget: &mut Budget,
) -> EvalResult<'a, Val<'a>> {
    let argument = arguments.data()[0];
    match argument {
        Data::Str(text) => budget.text(2 * text.len())?,
        Data::Url(url) => budget.text(url.text.len())?,
        _ => {}
    }
    Ok(match (function, argument) {
        (UrlFn::IsUrl, Data::Str(text)) => Url::parse(text).is_some().into(),
        (UrlFn::Parse, Data::Str(text)) => {
            let url =
                Url::parse(text).ok_or_else(|| arguments.error("takes a valid, absolute URL"))?;
            Data::Url(Rc::new(url)).into()
        }
        (UrlFn::Scheme, Data::Url(url)) => url.scheme.clone().into(),
        (UrlFn::Host, Data::Url(url)) => url.host.clone().into(),
        (UrlFn::Hostname, Data::Url(url)) => url.hostname().to_owned().into(),
        (UrlFn::Port, Data::Url(url)) => url.port().to_owned().into(),
        (UrlFn::EscapedPath, Data::Url(url)) => url.escaped_path().into(),
        (UrlFn::Query, Data::Url(url)) => return query(url, budget),
        _ => return Err(arguments.mismatch()),
    })
}

fn query<'a>(url: &Url, budget: &mut Budget) -> EvalResult<'a, Val<'a>> {
    let (mut by_key, mut entries) = (IndexMap::<_, Vec<Val<'a>>>::new(), MapEntries::default());
    for (key, value) in url.query_pairs() {
        budget.elements(2)?;
        by_key.entry(key).or_default().push(value.into());
    }
    for (key, values) in by_key {
        entries.add(key.into(), ListVal::build(values)?, budget)?;
    }
    entries.build()
}
