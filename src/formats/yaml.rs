//! Builds the tree from YAML events: documents, aliases and merges.

use std::collections::{HashMap, HashSet};

use granit_parser::{Event, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag};

use super::problem::{MAX_DEPTH, Problem, char_at};
use super::tree::{Duplicate, ParseTree};
use super::{surrogates, yaml_errors, yaml_scalars};
use crate::source::{self, Span};
use crate::value::{Map, Member, Node, Quoting, Value};

const MAX_ALIASED_NODES: usize = 1_000_000;
/// The most bytes that aliases may copy. A node limit alone would let a long string fill the
/// memory.
const MAX_COPIED_BYTES: usize = 64 << 20;

/// Adds the documents in `part` of `text` to `tree`. A broken one hides none of the others.
pub fn read(text: &str, mut part: Span, tree: &mut ParseTree) {
    tree.has_loose_text = true;
    let (mut copied, mut is_strict) = (NodeSize::default(), true);
    loop {
        let mut reader = YamlReader::new(text, part, is_strict, &mut copied, tree);
        let Err(error) = reader.documents() else { return };
        let broken_from = reader.document_start;
        while tree.duplicates.pop_if(|found| found.later_key.start() >= broken_from).is_some() {}
        let problem = match error {
            YamlReadError::Problem(problem) => problem,
            YamlReadError::Invalid(error) if yaml_errors::is_lone_surrogate(&error) => {
                if let Some(repaired) = surrogates::replace_lone(text) {
                    return read(&repaired, Span::new(broken_from, part.end()), tree);
                }
                yaml_errors::explain(text, part, &error)
            }
            // The specification wants a closing bracket indented, but the common loaders do not.
            YamlReadError::Invalid(error)
                if is_strict && yaml_errors::is_at_closing_bracket(text, part, &error) =>
            {
                (part, is_strict) = (Span::new(broken_from, part.end()), false);
                continue;
            }
            YamlReadError::Invalid(error) => yaml_errors::explain(text, part, &error),
        };
        let rest = Span::new(problem.span.start().max(broken_from), part.end());
        tree.add_problem(problem);
        match next_document(text, rest, broken_from) {
            Some(start) if !copied.is_over_budget() => part = Span::new(start, part.end()),
            _ => return,
        }
    }
}

fn next_document(text: &str, within: Span, after: usize) -> Option<usize> {
    let starts_one = |line: &str| {
        line.strip_prefix("---")
            .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
    };
    source::lines(within.of(text))
        .filter(|line| starts_one(line.of(within.of(text))))
        .map(|line| within.start() + line.start())
        .find(|&start| start > after && text[..start].ends_with(['\n', '\r']))
}

enum YamlReadError {
    Invalid(ScanError),
    Problem(Problem),
}

/// The cost of copying a node, for the limits on aliases.
#[derive(Clone, Copy, Default)]
struct NodeSize {
    nodes: usize,
    bytes: usize,
    height: usize,
}

impl NodeSize {
    fn of(node: &Node) -> Self {
        let keys = node.as_map().map(Map::members).unwrap_or_default().iter();
        let text: usize =
            keys.map(|member| member.key.len()).chain(node.as_str().map(str::len)).sum();
        let own = Self { nodes: 1, bytes: size_of::<Member>() + text, height: 0 };
        node.children().map(Self::of).fold(own, |sum, child| Self {
            nodes: sum.nodes + child.nodes,
            bytes: sum.bytes + child.bytes,
            height: sum.height.max(child.height + 1),
        })
    }

    fn is_over_budget(self) -> bool {
        self.nodes > MAX_ALIASED_NODES || self.bytes > MAX_COPIED_BYTES
    }
}

/// How deep a node is, and whether it is inside `[]` or `{}`.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    in_flow: bool,
}

struct YamlReader<'a> {
    text: &'a str,
    part: Span,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Node, NodeSize)>,
    copied: &'a mut NodeSize,
    tree: &'a mut ParseTree,
    document_start: usize,
    /// The end of the last token read. It ends a block collection, which has no closing mark.
    last_end: usize,
}

impl<'a> YamlReader<'a> {
    fn new(
        text: &'a str,
        part: Span,
        is_strict: bool,
        copied: &'a mut NodeSize,
        tree: &'a mut ParseTree,
    ) -> Self {
        let options = granit_parser::options! { strict_indentation: is_strict };
        let parser = Parser::new_from_str_with_options(part.of(text), options);
        let start = part.start();
        Self {
            text,
            part,
            parser,
            anchors: HashMap::new(),
            copied,
            tree,
            document_start: start,
            last_end: start,
        }
    }

    fn documents(&mut self) -> Result<(), YamlReadError> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(()),
                (Event::DocumentStart { .. }, span) => {
                    self.document_start = span.start();
                    let first = self.next()?;
                    let value = self.node(first, Nesting::default())?;
                    self.next()?;
                    self.tree.values.push(value);
                    self.anchors.clear();
                    self.document_start = self.last_end;
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), YamlReadError> {
        let ended = || YamlReadError::Problem(yaml_errors::unexpected_end(self.part));
        let (event, span) =
            self.parser.next_event().ok_or_else(ended)?.map_err(YamlReadError::Invalid)?;
        let range = span.byte_range().unwrap_or_default();
        Ok((event, Span::new(self.part.start() + range.start, self.part.start() + range.end)))
    }

    fn node(
        &mut self,
        (event, span): (Event<'a>, Span),
        nesting: Nesting,
    ) -> Result<Node, YamlReadError> {
        let inside = |style| match nesting.depth {
            MAX_DEPTH => Err(YamlReadError::Problem(Problem::too_deep(span.start()))),
            depth => Ok(Nesting {
                depth: depth + 1,
                in_flow: nesting.in_flow || style == StructureStyle::Flow,
            }),
        };
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (self.scalar(&value, style, tag.as_deref(), span, nesting)?, anchor_id)
            }
            Event::SequenceStart { style, anchor_id, .. } => {
                (self.list(span, inside(style)?)?, anchor_id)
            }
            Event::MappingStart { style, anchor_id, .. } => {
                (self.map(span, inside(style)?)?, anchor_id)
            }
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, span, nesting),
            _ => return Err(YamlReadError::Problem(yaml_errors::unexpected_end(self.part))),
        };
        if anchor != 0 {
            let size = NodeSize::of(&node);
            self.count_copy(NodeSize { nodes: 0, ..size }, span)?;
            self.anchors.insert(anchor, (node.clone(), size));
        }
        Ok(node)
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: Span,
        nesting: Nesting,
    ) -> Result<Node, YamlReadError> {
        if tag.is_some_and(|tag| !yaml_scalars::is_core(tag)) {
            let rest = Span::new(self.last_end, self.part.end());
            let at = rest.start() + rest.of(self.text).find('!').unwrap_or_default();
            self.tree.unknown_tags.push(Span::new(at, at + 1));
        }
        let text = if is_implicit(style) { "" } else { text };
        let quoting = match style {
            ScalarStyle::Plain { .. } if nesting.in_flow => Quoting::PlainInFlow,
            ScalarStyle::Plain { .. } => Quoting::Plain,
            ScalarStyle::SingleQuoted { .. } => Quoting::Single,
            ScalarStyle::DoubleQuoted { .. } => Quoting::Double,
            _ => Quoting::Block,
        };
        let span = match quoting {
            _ if is_implicit(style) => self.after_indicator(),
            Quoting::Block if text.trim().is_empty() => self.after_indicator(),
            _ => Span::new(
                span.start(),
                span.start() + span.of(self.text).trim_end_matches([' ', '\t', '\r', '\n']).len(),
            ),
        };
        self.last_end = self.last_end.max(span.end());
        let mistagged = || {
            Problem::syntax(
                span,
                "this value is not of the type that its tag names",
                "Remove the tag.",
            )
        };
        let value = yaml_scalars::resolve(text, style, tag)
            .ok_or_else(|| YamlReadError::Problem(mistagged()))?;
        Ok(Node { value, span, quoting })
    }

    /// The empty span of an omitted value: just after its `:` or `-`.
    fn after_indicator(&self) -> Span {
        let rest = Span::new(self.last_end, self.part.end()).of(self.text);
        let after = rest.trim_start().strip_prefix([':', '-']).unwrap_or(rest);
        Span::empty(self.part.end() - after.len())
    }

    fn list(&mut self, start: Span, nesting: Nesting) -> Result<Node, YamlReadError> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, end) => {
                    return Ok(self.close(Value::List(items), start, end));
                }
                item => items.push(self.node(item, nesting)?),
            }
        }
    }

    fn map(&mut self, start: Span, nesting: Nesting) -> Result<Node, YamlReadError> {
        let mut members = Vec::new();
        let end = loop {
            let (key, written_key) = match self.next()? {
                (Event::MappingEnd { .. }, end) => break end,
                event => self.key(event, nesting)?,
            };
            let value = self.next().and_then(|event| self.node(event, nesting))?;
            members.push(Member::written(key.into(), written_key.span, written_key.quoting, value));
        };
        let keep = |earlier, later_key| self.tree.duplicates.push(Duplicate { earlier, later_key });
        let map = Map::new(members, keep);
        let merges = map.member("<<").is_some_and(is_merge);
        let map = if merges { self.merge(map)? } else { map };
        Ok(self.close(Value::Map(map), start, end))
    }

    /// Reads a key. A scalar is taken as text, so that `1`, `true` and `null` are ordinary keys.
    fn key(
        &mut self,
        event: (Event<'a>, Span),
        nesting: Nesting,
    ) -> Result<(String, Node), YamlReadError> {
        let span = event.1;
        let text = event
            .0
            .scalar()
            .map(|(text, style)| if is_implicit(style) { String::new() } else { text.into() });
        let node = self.node(event, nesting)?;
        let text = match (text, &node.value) {
            (Some(text), _) => text,
            (None, Value::String(text)) => text.to_string(),
            (None, Value::List(_) | Value::Map(_)) => {
                let help = "If this is text that starts with a bracket, put it in quotes.";
                let span = char_at(self.text, span.start());
                return Err(YamlReadError::Problem(Problem::syntax(
                    span,
                    "a key must be text, not a list or a map",
                    help,
                )));
            }
            (None, _) => node.span.of(self.text).to_owned(),
        };
        Ok((text, node))
    }

    /// Applies `<<` merges. An explicit key wins over a merged one, and an earlier merge over a
    /// later.
    fn merge(&mut self, map: Map) -> Result<Map, YamlReadError> {
        let (merges, mut members): (Vec<_>, Vec<_>) =
            map.into_members().into_iter().partition(is_merge);
        let mut taken: HashSet<_> = members.iter().map(|member| member.key.clone()).collect();
        for merge in merges {
            let sources = match merge.value.value {
                Value::List(items) => items,
                _ => vec![merge.value],
            };
            for source in sources {
                let Value::Map(source) = source.value else {
                    let message = "`<<` merges a map or a list of maps";
                    let help = "To use it as an ordinary key, put it in quotes.";
                    return Err(YamlReadError::Problem(Problem::syntax(
                        merge.key_span,
                        message,
                        help,
                    )));
                };
                for member in source.into_members() {
                    let kept = if taken.insert(member.key.clone()) {
                        &mut members
                    } else {
                        &mut self.tree.overridden
                    };
                    kept.push(member);
                }
            }
        }
        Ok(members.into_iter().collect())
    }

    fn close(&mut self, value: Value, start: Span, end: Span) -> Node {
        if matches!(end.of(self.text), "]" | "}") {
            self.last_end = end.end();
        }
        Node::new(value, Span::new(start.start(), self.last_end))
    }

    fn alias(
        &mut self,
        anchor: usize,
        span: Span,
        nesting: Nesting,
    ) -> Result<Node, YamlReadError> {
        self.last_end = span.end();
        self.tree.has_aliases = true;
        let circular = || {
            YamlReadError::Problem(Problem::syntax(
                span,
                "this alias lies inside the value it names",
                "Write the value out.",
            ))
        };
        let size = self.anchors.get(&anchor).ok_or_else(circular)?.1;
        if nesting.depth + size.height > MAX_DEPTH {
            return Err(YamlReadError::Problem(Problem::too_deep(span.start())));
        }
        self.count_copy(size, span)?;
        self.anchors.get(&anchor).map(|(node, _)| node.clone()).ok_or_else(circular)
    }

    fn count_copy(&mut self, size: NodeSize, span: Span) -> Result<(), YamlReadError> {
        self.copied.nodes += size.nodes;
        self.copied.bytes += size.bytes;
        if self.copied.is_over_budget() {
            let message = "aliases expand to more than a million values or 64 MiB";
            return Err(YamlReadError::Problem(Problem::limit(
                span,
                message,
                "Repeat less through aliases.",
            )));
        }
        Ok(())
    }
}

fn is_merge(member: &Member) -> bool {
    member.key == "<<" && matches!(member.key_quoting, Quoting::Plain | Quoting::PlainInFlow)
}

/// Whether the value was omitted. The parser reports it as `~`.
fn is_implicit(style: ScalarStyle) -> bool {
    matches!(style, ScalarStyle::Plain { implicit: true, .. })
}
