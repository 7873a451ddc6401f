//! Adds an entry to `allow`, in the style of the file, and proves that nothing else changes.

use serde_json::{Value as Json, json};

use crate::formats::{Document, Format};
use crate::source::{Edit, Span, spliced};
use crate::value::{Map, Node, line_end, yaml_lines};

const KEY: &str = "allow";

/// The edits that add `entry` to a configuration. `None` if the file does not parse, or has a form
/// that cannot be edited.
pub fn adding_allow(config: &Document, entry: &Json) -> Option<Vec<Edit>> {
    let (text, mut expected) = (config.text(), value_of(config)?);
    match expected.as_object_mut()?.entry(KEY).or_insert(Json::Null) {
        Json::Array(entries) => entries.push(entry.clone()),
        empty @ Json::Null => *empty = json!([entry]),
        _ => return None,
    }
    attempts(config, entry).into_iter().find(|edits| {
        let edited = spliced(text, edits.iter().map(|edit| (edit.place, edit.text.as_str())));
        value_of(&Document::read(Format::Yaml, edited.into_bytes())).as_ref() == Some(&expected)
    })
}

fn root(config: &Document) -> Option<&Node> {
    config.tree.values.iter().find(|value| !value.is_null())
}

fn value_of(config: &Document) -> Option<Json> {
    let is_sound = config.tree.problems.is_empty() && config.tree.duplicates.is_empty();
    is_sound.then(|| root(config).map_or(json!({}), Node::to_json))
}

/// The ways to write the entry, the most usual first.
fn attempts(config: &Document, entry: &Json) -> Vec<Vec<Edit>> {
    let (text, end) = (config.text(), line_end(config.text()));
    let insert = |at, text| vec![Edit { place: Span::empty(at), text }];
    let end_of_line = |at: usize| text[at..].find(['\r', '\n']).map_or(text.len(), |it| at + it);
    let start_of_line = |at: usize| text[..at].rfind(['\r', '\n']).map_or(0, |it| it + 1);
    // The entry as an item of a block list, without its last line end.
    let item = |indent: &str| {
        let node = Node::from(entry);
        let members = node.as_map().map(Map::members).unwrap_or_default();
        let lines = yaml_lines(members, &format!("{end}{indent}  "));
        format!("{indent}- {}", lines.trim_end())
    };
    let Some(member) = root(config).and_then(|root| root.as_map()?.member(KEY)) else {
        let gap = if text.is_empty() || text.ends_with(['\r', '\n']) { "" } else { end };
        let at_end = insert(text.len(), format!("{gap}{KEY}:{end}{}{end}", item("  ")));
        let fields = Node::from(&json!({KEY: [entry]}));
        return [at_end]
            .into_iter()
            .chain(root(config).map(|it| it.set_fields(&fields, text)))
            .collect();
    };
    let (list, items) = (member.value.span, member.value.as_list().unwrap_or_default());
    let Some((first, last)) = items.first().zip(items.last()) else {
        let key = member.key_span.end();
        let place = Span::new(key, if list.range().is_empty() { key + 1 } else { list.end() });
        let below =
            insert(end_of_line(place.end().min(text.len())), format!("{end}{}", item("  ")));
        let emptied = [vec![Edit { place, text: ":".to_owned() }], below].concat();
        return vec![emptied, vec![Edit { place: list, text: json!([entry]).to_string() }]];
    };
    let first_line = start_of_line(first.span.start());
    let rest = &text[first_line..];
    let item = item(&rest[..rest.len() - rest.trim_start_matches(' ').len()]);
    vec![
        insert(end_of_line(last.span.end()), format!("{end}{item}")),
        insert(first_line, format!("{item}{end}")),
        insert(last.span.end(), format!(", {entry}")),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(text: &str) -> Option<String> {
        let config = Document::read(Format::Yaml, text.into());
        let edits = adding_allow(&config, &json!({"rule": "a/b", "reason": "ok"}))?;
        Some(spliced(text, edits.iter().map(|edit| (edit.place, edit.text.as_str()))))
    }

    #[test]
    fn an_entry_is_written_in_the_style_of_the_file() {
        let (block, flow) = ("  - rule: a/b\n    reason: ok\n", r#"{"rule":"a/b","reason":"ok"}"#);
        for (old, new) in [
            ("", format!("allow:\n{block}")),
            ("version: 1 # v", format!("version: 1 # v\nallow:\n{block}")),
            ("allow: # none\nx: 1\n", format!("allow: # none\n{block}x: 1\n")),
            ("allow: []\n", format!("allow:\n{block}")),
            ("allow:\n  - {a: 1} # a\nx: 1\n", format!("allow:\n  - {{a: 1}} # a\n{block}x: 1\n")),
            ("allow:\r\n- a: 1\r\n", "allow:\r\n- a: 1\r\n- rule: a/b\r\n  reason: ok\r\n".into()),
            ("allow: [{a: 1}]\n", format!("allow: [{{a: 1}}, {flow}]\n")),
            ("{x: 1}", format!("{{x: 1, allow: [{flow}]}}")),
            ("{allow: []}", format!("{{allow: [{flow}]}}")),
        ] {
            assert_eq!(added(old), Some(new), "{old}");
        }
        assert!(added("allow:\n  - a: |\n      text\n\nx: 1\n").unwrap().contains(block));
        assert_eq!((added("allow: ["), added("allow: 1")), (None, None));
    }
}
