//! Nodes, their values, and maps that keep the order of their members.

use compact_str::CompactString;

use crate::source::Span;

/// A value and its span. Equality compares only the values.
#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
    pub quoting: Quoting,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    /// Only for integers above `i64::MAX`.
    UInt(u64),
    Float(f64),
    String(CompactString),
    List(Vec<Node>),
    Map(Map),
}

/// How a value is written, which decides how its text is decoded and how it may be edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// No quoting or escapes: Markdown text, and containers.
    Verbatim,
    /// A JSON number, `true`, `false` or `null`.
    Literal,
    /// An unquoted YAML scalar.
    Plain,
    /// An unquoted YAML scalar inside `[]` or `{}`, where brackets and commas end it.
    PlainInFlow,
    Single,
    Double,
    /// A YAML `|` or `>` scalar. Its span covers the content, not the header.
    Block,
}

impl Value {
    /// A decimal integer: exact if it fits 64 bits, else the nearest float.
    pub fn integer(digits: &str) -> Self {
        (digits.parse().map(Self::Int))
            .or_else(|_| digits.parse().map(Self::UInt))
            .unwrap_or_else(|_| Self::Float(digits.parse().unwrap_or(f64::NAN)))
    }
}

impl Node {
    pub fn new(value: Value, span: Span) -> Self {
        Self { value, span, quoting: Quoting::Verbatim }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// A list's elements, or else just this value.
    pub fn elements(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn as_map(&self) -> Option<&Map> {
        match &self.value {
            Value::Map(map) => Some(map),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_map()?.get(key)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }
}

/// A node with no span, for a value that is not from a file.
impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self::new(value, Span::default())
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// A key and its value in a map.
#[derive(Clone, Debug)]
pub struct Member {
    pub key: CompactString,
    pub key_span: Span,
    pub key_quoting: Quoting,
    pub value: Node,
    /// A cheap hash of the key, compared first. Rules look up dozens of keys in each record.
    tag: u16,
}

impl Member {
    /// A member that was read from a file.
    pub fn written(key: CompactString, key_span: Span, key_quoting: Quoting, value: Node) -> Self {
        Self { tag: tag(&key), key, key_span, key_quoting, value }
    }

    /// A member with no key span, for one that is not from a file.
    pub fn new(key: &str, value: Node) -> Self {
        Self::written(key.into(), Span::default(), Quoting::Verbatim, value)
    }

    /// The key as a string node of its own.
    pub fn key_node(&self) -> Node {
        let value = Value::String(self.key.clone());
        Node { value, span: self.key_span, quoting: self.key_quoting }
    }
}

/// Members in the order they were written, each key once.
#[derive(Clone, Debug, Default)]
pub struct Map {
    members: Vec<Member>,
    /// Indices into `members`, sorted by key. Empty for a small map, where a linear search is
    /// faster.
    sorted: Box<[u32]>,
}

const MAX_LINEAR_SEARCH: usize = 48;

impl Map {
    /// Builds a map in which the last of each key wins. Passes each earlier duplicate to
    /// `shadowed`, with the span of the key that replaced it.
    pub fn new(members: Vec<Member>, mut shadowed: impl FnMut(Member, Span)) -> Self {
        if !may_repeat_a_key(&members) {
            return Self { members, sorted: Box::default() };
        }
        let sorted = key_order(&members);
        let mut replaced_by = vec![None; members.len()];
        for pair in sorted.windows(2) {
            let (earlier, later) = (pair[0] as usize, &members[pair[1] as usize]);
            if members[earlier].key == later.key {
                replaced_by[earlier] = Some(later.key_span);
            }
        }
        let mut kept = Vec::with_capacity(members.len());
        for (member, replacement) in members.into_iter().zip(replaced_by) {
            match replacement {
                Some(span) => shadowed(member, span),
                None => kept.push(member),
            }
        }
        let sorted = match kept.len() {
            0..=MAX_LINEAR_SEARCH => Box::default(),
            length if length == sorted.len() => sorted,
            _ => key_order(&kept),
        };
        Self { members: kept, sorted }
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn into_members(self) -> Vec<Member> {
        self.members
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        if self.sorted.is_empty() {
            let tag = tag(key);
            return self.members.iter().find(|member| member.tag == tag && member.key == key);
        }
        let member = |position: u32| &self.members[position as usize];
        let found = self.sorted.binary_search_by(|&at| member(at).key.as_str().cmp(key)).ok()?;
        Some(member(self.sorted[found]))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.value)
    }
}

impl FromIterator<Member> for Map {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Self {
        Self::new(members.into_iter().collect(), |_, _| {})
    }
}

impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.members.len() == other.members.len()
            && self.members.iter().all(|member| other.get(&member.key) == Some(&member.value))
    }
}

fn may_repeat_a_key(members: &[Member]) -> bool {
    if members.len() > MAX_LINEAR_SEARCH {
        return true;
    }
    let mut tags_seen = 0_u128;
    members.iter().enumerate().any(|(nth, member)| {
        let bit = 1 << (member.tag % 128);
        let seen = tags_seen & bit != 0;
        tags_seen |= bit;
        seen && members[..nth]
            .iter()
            .any(|earlier| earlier.tag == member.tag && earlier.key == member.key)
    })
}

#[inline]
fn tag(key: &str) -> u16 {
    let byte = |byte: Option<&u8>| u16::from(byte.copied().unwrap_or_default());
    (key.len() as u16)
        .wrapping_mul(1031)
        .wrapping_add(byte(key.as_bytes().first()) * 31 + byte(key.as_bytes().last()))
}

fn key_order(members: &[Member]) -> Box<[u32]> {
    let mut order: Box<[u32]> = (0..).take(members.len()).collect();
    order.sort_by_key(|&position| members[position as usize].key.as_str());
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_a_key_wins_in_maps_of_any_size() {
        for size in [3, 500] {
            let members = (0..size)
                .chain([1])
                .enumerate()
                .map(|(nth, key)| Member::new(&format!("k{key}"), Value::Int(nth as i64).into()));
            let mut shadowed = Vec::new();
            let map = Map::new(members.collect(), |member, _| shadowed.push(member.value.value));
            assert_eq!(map.get("k1").unwrap().value, Value::Int(size));
            assert_eq!(map.get("k2").unwrap().value, Value::Int(2));
            assert_eq!(shadowed, [Value::Int(1)]);
        }
    }
}
