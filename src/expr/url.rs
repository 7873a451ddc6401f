//! URLs as Kubernetes reads them. Only the scheme is normalised, which the `url` crate would not allow.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// The signs that RFC 3986 allows in a host's name and in a user's.
const NAME_SIGNS: &str = "-._~!$&'()*+,;=%";
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b'/')
    .remove(b'$')
    .remove(b'&')
    .remove(b'+')
    .remove(b',')
    .remove(b';')
    .remove(b'=')
    .remove(b':')
    .remove(b'@');

#[derive(Debug, Default)]
pub struct Url {
    pub text: String,
    pub scheme: String,
    /// With its port, and an IPv6 address in brackets.
    pub host: String,
    path: String,
    query: String,
}

impl Url {
    /// `None` unless `text` is an absolute URL or an absolute path.
    pub fn parse(text: &str) -> Option<Self> {
        let before_fragment = text.split('#').next()?;
        let (start, query) = before_fragment.split_once('?').unwrap_or((before_fragment, ""));
        let (scheme, rest) = match start.split_once(':') {
            Some((scheme, rest)) if is_scheme(scheme) => (scheme, rest),
            _ => ("", start.starts_with('/').then_some(start)?),
        };
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            // `mailto:a@b` has neither.
            None => ("", if rest.starts_with('/') { rest } else { "" }),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_in_user =
            |c: char| c.is_ascii_alphanumeric() || NAME_SIGNS.contains(c) || ":@".contains(c);
        let is_valid = !text.contains(|c: char| c.is_ascii_control())
            && user.chars().all(is_in_user)
            && split_host(host).is_some()
            && [user, path].into_iter().all(has_whole_escapes);
        let [text, host, path, query] = [text, host, path, query].map(str::to_owned);
        is_valid.then(|| Self { text, scheme: scheme.to_ascii_lowercase(), host, path, query })
    }

    pub fn hostname(&self) -> &str {
        split_host(&self.host).unwrap_or_default().0
    }

    pub fn port(&self) -> &str {
        split_host(&self.host).unwrap_or_default().1
    }

    /// The path as it is written, unless it has a character that needs an escape.
    pub fn escaped_path(&self) -> String {
        let is_allowed =
            |c: char| c.is_ascii_alphanumeric() || NAME_SIGNS.contains(c) || "/:@[]".contains(c);
        match self.path.chars().all(is_allowed) {
            true => self.path.clone(),
            false => percent_encode(&Cow::from(percent_decode_str(&self.path)), ESCAPED_IN_PATH)
                .to_string(),
        }
    }

    /// Each key and value of the query, decoded. A malformed pair is left out.
    pub fn query_pairs(&self) -> impl Iterator<Item = (String, String)> {
        let is_sound =
            |pair: &&str| !pair.is_empty() && !pair.contains(';') && has_whole_escapes(pair);
        self.query.split('&').filter(is_sound).map(|pair| {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            [key, value].map(|text| decoded(&text.replace('+', " "))).into()
        })
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
}

/// The name or address, and the port. `None` if either is malformed.
fn split_host(host: &str) -> Option<(&str, &str)> {
    let (name, port) = match host.strip_prefix('[') {
        Some(rest) => {
            let (address, after) = rest.split_once(']')?;
            address.parse::<std::net::Ipv6Addr>().ok()?;
            (address, if after.is_empty() { after } else { after.strip_prefix(':')? })
        }
        None => {
            let (name, port) = host.split_once(':').unwrap_or((host, ""));
            let is_in_name =
                |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || NAME_SIGNS.contains(c);
            (name.chars().all(is_in_name) && !name.contains('%')).then_some((name, port))?
        }
    };
    port.bytes().all(|byte| byte.is_ascii_digit()).then_some((name, port))
}

fn has_whole_escapes(text: &str) -> bool {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    text.split('%').skip(1).all(is_escape)
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
