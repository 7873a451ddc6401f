use serde_json::{Value as Json, json};

use super::problem::MAX_DEPTH;
use super::*;
use crate::value::Node;

fn read(format: Format, text: &str) -> Document {
    Document::read(format, text.into())
}

fn values(format: Format, text: &str) -> Json {
    let document = read(format, text);
    assert!(document.tree.problems.is_empty(), "{:?}", document.tree.problems);
    document.tree.values.iter().map(Node::to_json).collect()
}

/// The only problem's message, and the text under it.
fn problem(format: Format, text: &str) -> (String, String) {
    let document = read(format, text);
    let [problem] = &document.tree.problems[..] else {
        panic!("{text}: {:?}", document.tree.problems)
    };
    (problem.message.clone(), problem.span.of(text).into())
}

#[test]
fn json_faults_are_named_at_their_place() {
    for (text, cause, under) in [
        ("{\"a\": 1,\n}", "trailing comma", ","),
        ("// note\n{}", "comments", "// note"),
        ("{\"a\": 1 /* x */}", "comments", "/* x */}"),
        ("```json\n{}\n```", "fence", "```json"),
        ("{\"a\": [1", "ends before", "1"),
        ("{'a': 1}", "double quotes", "'"),
        ("{\"a\": True}", "no such value", "True"),
        ("{\"a\": NaN}", "no such value", "NaN"),
        ("{}\n{}", "second JSON value", "{"),
        (" \n", "empty", ""),
    ] {
        let (message, found) = problem(Format::Json, text);
        assert!(message.contains(cause), "{text}: {message}");
        assert_eq!(found, under, "{text}");
    }
}

#[test]
fn integers_stay_exact_in_64_bits() {
    let text = "[9007199254740993, -9223372036854775808, 18446744073709551615]";
    let expected = json!([[9_007_199_254_740_993_i64, i64::MIN, u64::MAX]]);
    assert_eq!(values(Format::Json, text), expected);
    assert_eq!(values(Format::Yaml, text), expected);
}

#[test]
fn a_lone_surrogate_reads_as_the_replacement_character() {
    let text = r#"["a\ud83d", "\\ud83d", "\ud83d\ude00", "\ude00"]"#;
    let expected = json!([["a\u{fffd}", "\\ud83d", "😀", "\u{fffd}"]]);
    assert_eq!(values(Format::Json, text), expected);
    assert_eq!(values(Format::Yaml, text), expected);
}

#[test]
fn yaml_is_the_core_schema() {
    let text = "a: [yes, on, 2026-01-01, 0x1F, 0o17, 017, 1e3, ~, TRUE, '1', !!str 2, inf]\n1: b\n";
    let list = json!(["yes", "on", "2026-01-01", 31, 15, 17, 1000.0, null, true, "1", "2", "inf"]);
    assert_eq!(values(Format::Yaml, text), json!([{"a": list, "1": "b"}]));
}

#[test]
fn a_written_key_beats_a_merge_in_any_order() {
    let text = "base: &b {x: 1, y: 1}\nown: {x: 2, <<: [*b, {y: 3, z: 3}]}\n";
    assert_eq!(values(Format::Yaml, text)[0]["own"], json!({"x": 2, "y": 1, "z": 3}));
}

#[test]
fn yaml_spans_cover_just_the_value() {
    let text = "a:\n  - x # c\n  - [1, 2]  # c\n\nb: |\n  one\n  two\n\nc:\nd: 'é' \n";
    let document = read(Format::Yaml, text);
    let written = |key| document.tree.values[0].get(key).unwrap().span;
    assert_eq!(written("a").of(text), "- x # c\n  - [1, 2]");
    assert_eq!(written("b").of(text), "one\n  two");
    assert!(text[..written("c").end()].ends_with("\nc:"));
    assert_eq!(written("d").of(text), "'é'");
}

#[test]
fn a_broken_document_or_line_hides_no_other() {
    for (format, text) in [
        (Format::Yaml, "a: 1\n---\nb: [\n---\na: 2\n"),
        (Format::Yaml, "a: 1\n---\nb: c: d\n---\na: 2\n"),
        (Format::JsonLines, "{oops\n{\"a\": 1}\r\n\n{\"a\": 2}"),
    ] {
        let tree = read(format, text).tree;
        assert_eq!(
            tree.values.iter().map(Node::to_json).collect::<Json>(),
            json!([{"a": 1}, {"a": 2}]),
            "{text}"
        );
        assert_eq!(tree.problems.len(), 1, "{text}");
    }
    let tree = Document::read(Format::JsonLines, b"{\"a\": \"\xE9\"}\n{\"a\": 2}\n".to_vec()).tree;
    assert_eq!((tree.values.len(), tree.problems.len()), (1, 1));
}

#[test]
fn one_fault_in_a_spread_out_value_is_one_problem() {
    assert_eq!(problem(Format::JsonLines, "[\n  {\n    \"a\": 1,\n  }\n]\n").1, ",");
}

#[test]
fn nesting_stops_at_the_limit() {
    for format in [Format::Json, Format::Yaml] {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(read(format, &nested(MAX_DEPTH)).tree.problems.is_empty());
        for depth in [MAX_DEPTH + 1, 100_000] {
            assert_eq!(read(format, &nested(depth)).tree.problems[0].kind, ProblemKind::Limit);
        }
    }
}

#[test]
fn every_encoding_is_written_back_as_it_was() {
    let utf16 = |big_endian| Encoding::Utf16 { big_endian };
    for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, utf16(false), utf16(true)] {
        let bytes = encoding.encode("\"é😀\"").unwrap();
        let document = Document::read(Format::Json, bytes.clone());
        assert_eq!(
            (super::Decoded::new(bytes).encoding, document.tree.values[0].as_str()),
            (encoding, Some("é😀"))
        );
    }
}

#[test]
fn markdown_has_fields_lines_and_links() {
    let text = "---\r\nname: a\r\n---\r\n[b](b%20c.md#top) `[x](no.md)`\r\n![p](p.png)\r\n";
    let tree = read(Format::Markdown, text).tree;
    assert_eq!(tree.values[0].get("name").unwrap().span.of(text), "a");
    let body = tree.body.unwrap();
    let written = |key| {
        body.part(text, key).unwrap().children().map(|node| node.span.of(text)).collect::<Vec<_>>()
    };
    assert_eq!(written("links"), ["b%20c.md#top", "p.png"]);
    assert_eq!(written("lines")[1], "![p](p.png)");
    assert_eq!(values(Format::Markdown, "---\nJust a rule above.\n---\n"), json!([{}]));
}

#[test]
fn an_unquoted_colon_is_named() {
    let (message, under) = problem(Format::Markdown, "---\ndescription: Rule: retry\n---\n");
    assert!(message.contains("unquoted"), "{message}");
    assert_eq!(under, ":");
}

#[test]
fn pieces_of_json_lines_keep_every_record_on_its_line() {
    let padding = "x".repeat(997);
    let text: String =
        (1..=3000).map(|n| format!("{{\"n\": {n}, \"p\": \"{padding}\"}}\r\n")).collect();
    let mut reader = text.as_bytes();
    let (mut pieces, mut records) = (0, 0);
    for piece in Pieces::new(Format::JsonLines, text.len() as u64, &mut reader) {
        let document = Document::of_piece(Format::JsonLines, piece.unwrap());
        pieces += 1;
        for value in &document.tree.values {
            records += 1;
            assert_eq!(value.to_json()["n"], document.source.position(value.span.start()).line);
        }
    }
    assert!(pieces > 1);
    assert_eq!(records, 3000);
}

#[test]
fn a_no_break_space_is_named() {
    for text in ["a:\u{a0}1\nb: 2\n", "a: 1\nb:\u{a0}2\nc: 3\n"] {
        let problems = read(Format::Yaml, text).tree.problems;
        assert_eq!(problems[0].message, "a no-break space stands where YAML needs a plain one");
    }
}

fn utf16(text: &str, big_endian: bool) -> Vec<u8> {
    Encoding::Utf16 { big_endian }.encode(text).unwrap()
}

#[test]
fn utf8_appended_to_utf16_is_read_and_reported() {
    let lines = [
        "Deploy 4821\n",
        "Deploy 48213\n",
        "password=swordfish\n",
        "tiles are cached for a day\nroads are not\n",
        "数据库的端口是 5432，主机是 atlas\r\n",
        "EXPORT_TARGET=atlas-4821",
    ];
    for big_endian in [false, true] {
        for (head, line) in
            ["", "Café 笔记\r\n"].into_iter().flat_map(|it| lines.map(|line| (it, line)))
        {
            for tail in ["", "More.\r\n", "\r\n", "笔记\r\n"] {
                // Nothing shows where a line without an ending stops and an ideograph starts.
                if !line.ends_with('\n') && !tail.is_ascii() {
                    continue;
                }
                let more = [line.as_bytes(), &utf16(tail, big_endian)[2..]].concat();
                let decoded = Decoded::new([utf16(head, big_endian), more.repeat(2)].concat());
                assert_eq!(decoded.text, [head, line, tail, line, tail].concat());
                let [problem] = &decoded.problems[..] else { panic!("{decoded:?}") };
                assert_eq!(
                    (problem.kind, problem.span.start()),
                    (ProblemKind::Unreadable, head.len())
                );
                assert_eq!(decoded.encoding, Encoding::Damaged);
            }
        }
    }
}

#[test]
fn utf16_whose_bytes_are_printable_is_not_taken_for_utf8() {
    for text in [
        "晚上\r\n用户数据在服务器上\r\n啊啊啊啊啊啊啊啊啊啊啊啊啊啊啊啊啊啊啊啊\r\n早上",
        "あしたのあさはかいぎがあってそのあとでたちあげのてつだいにいきたいです\r\n机の上",
        "배포는 금요일에 하고 타일은 하루 동안 캐시됩니다 ㅋㅋㅋㅋ\r\n",
        "टाइलें एक दिन के लिए सहेजी जाती हैं\r\nकिंकर्तव्यविमूढ़ता\tउत्तरदायित्व",
        "ਟਾਇਲਾਂ ਇੱਕ ਦਿਨ ਲਈ ਰੱਖੀਆਂ ਜਾਂਦੀਆਂ ਹਨ\r\nਜ਼ਿੰਮੇਵਾਰੀਆਂਸਹਿਭਾਗੀਦਾਰੀ",
        "╔═╤═╦═╗╟─┼╫╢╠╪╬╣╚╧╩╝╒╓╕╖╘╙╛╜╞╡╥╨ ①②③④⑤⑥⑦⑧⑨⑩\r\n",
    ] {
        for big_endian in [false, true] {
            let decoded = Decoded::new(utf16(text, big_endian));
            assert_eq!((&*decoded.text, decoded.problems.len()), (text, 0));
        }
    }
}
