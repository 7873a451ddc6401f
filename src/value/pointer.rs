//! Paths from the root of a tree to one of its nodes.

use std::collections::HashMap;
use std::fmt;

use super::node::{Member, Node, Value};
use crate::source::Span;

/// A JSON Pointer, kept as its unescaped steps.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pointer(Vec<String>);

impl Pointer {
    pub fn parse(text: &str) -> Self {
        text.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect()
    }

    pub fn steps(&self) -> &[String] {
        &self.0
    }

    #[must_use]
    pub fn join(&self, step: impl ToString) -> Self {
        self.0.iter().cloned().chain([step.to_string()]).collect()
    }

    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// The node at this pointer, or else its nearest ancestor that exists.
    pub fn follow<'a>(&self, root: &'a Node) -> &'a Node {
        let mut node = root;
        for step in &self.0 {
            let Some(next) = node.child(step) else { break };
            node = next;
        }
        node
    }

    /// The node at this pointer, if it exists.
    pub fn find<'a>(&self, root: &'a Node) -> Option<&'a Node> {
        self.0.iter().try_fold(root, |node, step| node.child(step))
    }

    /// The pointer to the innermost key or value that contains `span`.
    pub fn to_span(root: &Node, span: Span) -> Self {
        let (mut steps, mut node) = (Vec::new(), root);
        loop {
            let next = match &node.value {
                Value::List(items) => {
                    let started = items.partition_point(|item| item.span.start() <= span.start());
                    started
                        .checked_sub(1)
                        .map(|nth| (nth.to_string(), Span::default(), &items[nth]))
                }
                Value::Map(map) => {
                    let members = map.members();
                    let started = members.partition_point(|it| it.key_span.start() <= span.start());
                    members[..started].last().map(|it| (it.key.to_string(), it.key_span, &it.value))
                }
                _ => None,
            };
            match next.filter(|(_, key, value)| key.contains(span) || value.span.contains(span)) {
                Some((step, _, value)) => {
                    steps.push(step);
                    node = value;
                }
                None => return Self(steps),
            }
        }
    }

    /// The member whose value this leads to.
    pub fn member<'a>(&self, root: &'a Node) -> Option<&'a Member> {
        let (key, parent) = self.split_last()?;
        parent.follow(root).as_map()?.member(key)
    }

    /// The last step, and the pointer before it.
    pub fn split_last(&self) -> Option<(&str, Self)> {
        self.0.split_last().map(|(last, parent)| (last.as_str(), Self(parent.to_vec())))
    }

    /// The path as an expression spells it: `links[2].url`.
    pub fn dotted(&self) -> String {
        let mut path = String::new();
        for step in &self.0 {
            if step.parse::<usize>().is_ok() {
                path.extend(["[", step, "]"]);
            } else {
                path.extend([if path.is_empty() { "" } else { "." }, step]);
            }
        }
        path
    }
}

impl<S: Into<String>> FromIterator<S> for Pointer {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Self {
        Self(steps.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|step| write!(f, "/{}", step.replace('~', "~0").replace('/', "~1")))
    }
}

/// Finds the pointer of any node of one tree, by the node's identity.
pub struct Pointers<'a> {
    root: &'a Node,
    parents: HashMap<usize, (&'a Node, usize)>,
}

impl<'a> Pointers<'a> {
    pub fn of(root: &'a Node) -> Self {
        let mut parents = HashMap::new();
        let mut stack = vec![root];
        while let Some(parent) = stack.pop() {
            for (nth, child) in parent.children().enumerate() {
                parents.insert(address(child), (parent, nth));
                stack.push(child);
            }
        }
        Self { root, parents }
    }

    /// The pointer to `node`. `None` for a node of another tree.
    pub fn to(&self, node: &Node) -> Option<Pointer> {
        let (mut steps, mut node) = (Vec::new(), node);
        while !std::ptr::eq(node, self.root) {
            let &(parent, nth) = self.parents.get(&address(node))?;
            let key = parent.as_map().and_then(|map| map.members().get(nth));
            steps.push(key.map_or_else(|| nth.to_string(), |member| member.key.to_string()));
            node = parent;
        }
        steps.reverse();
        Some(Pointer(steps))
    }
}

fn address(node: &Node) -> usize {
    std::ptr::from_ref(node).addr()
}

impl Node {
    fn child(&self, step: &str) -> Option<&Node> {
        match &self.value {
            Value::List(items) => items.get(step.parse::<usize>().ok()?),
            _ => self.get(step),
        }
    }

    /// This node and all below it, level by level.
    pub fn descendants(&self) -> Vec<&Node> {
        let (mut nodes, mut next) = (vec![self], 0);
        while let Some(&node) = nodes.get(next) {
            nodes.extend(node.children());
            next += 1;
        }
        nodes
    }

    /// A list's elements or a map's values.
    pub fn children(&self) -> impl Iterator<Item = &Node> {
        let members = self.as_map().map(|map| map.members()).unwrap_or_default();
        self.as_list().unwrap_or_default().iter().chain(members.iter().map(|member| &member.value))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pointer_leads_back_to_its_node() {
        let root = Node::from(&serde_json::json!({"a/b": [0, {"~": true}]}));
        let pointer = Pointer::parse("/a~1b/1/~0");
        let node = pointer.follow(&root);
        assert_eq!(node.value, Value::Bool(true));
        assert_eq!(Pointers::of(&root).to(node).unwrap().to_string(), "/a~1b/1/~0");
        assert_eq!(pointer.dotted(), "a/b[1].~");
    }
}
