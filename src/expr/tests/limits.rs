use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Compiles, checks, evaluates and blames `text`. Returns whether it compiled.
fn exercise(text: &str, record: &Node, types: &Types) -> bool {
    let Ok(program) = Program::compile(text, &Lets::default()) else { return false };
    for error in program.check(types, Expect::Any).1 {
        assert!(text.get(error.span).is_some());
    }
    program.note_reads(&mut Reads::default());
    program.value(&on(record)).ok();
    program.blame(&on(record));
    true
}

#[test]
fn no_nesting_overflows_a_small_stack() {
    let shapes = [
        ("(", ")"),
        ("[", "]"),
        ("{1: ", "}"),
        ("dyn(", ")"),
        ("[1].map(x, ", ")"),
        ("cel.bind(x, 1, ", ")"),
        ("(1 + 1 * -", ")"),
        ("dyn(!!!!!!", ")"),
        ("dyn(", " + 1 + 1 + 1 + 1 + 1 + 1)"),
        ("-", ""),
        ("true ? 1 : ", ""),
        ("true ? ", " : 1"),
        ("true || false ? 1 : ", ""),
        ("1in ", ""),
        ("", " || 1"),
        ("", " + 1"),
        ("", " .a"),
        ("", "[0]"),
        ("", " .trim()"),
        ("", " .map(x, x)"),
    ];
    let run = move || {
        let (record, types) = (node(json!({})), check::types());
        for (before, after) in shapes {
            let compiles = |times: usize| {
                exercise(
                    &format!("{}1{}", before.repeat(times), after.repeat(times)),
                    &record,
                    &types,
                )
            };
            let most = (1..400).take_while(|times| compiles(*times)).count();
            assert!((10..399).contains(&most), "{before}1{after}: {most}");
            assert!(![40, 100, 140, 290, 20_000].into_iter().any(|it| it > most && compiles(it)));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_long_chain_of_conditions_is_not_deep() {
    let text = vec!["self.?a.b.orValue(0) == 1"; 200].join(" || ");
    assert!(!compile(&text).holds(&on(&node(json!({})))).unwrap());
}

#[test]
fn a_runaway_rule_spends_its_budget() {
    let record = node(json!({"v": vec![0; 5000], "s": "a".repeat(1 << 20)}));
    for text in [
        "self.v.all(a, self.v.all(b, !self.s.contains('b'))) || true",
        "self.v.map(a, self.s + self.s).size() > 0",
        "self.s.replace('a', self.s) == ''",
        "self.v.map(a, self.s).join() == ''",
        &format!("[1]{} == []", ".map(x, [[[[x]]]])".repeat(20)),
    ] {
        let program = compile(text);
        assert!(matches!(program.holds(&on(&record)).unwrap_err().cause, Cause::Budget), "{text}");
    }
}

#[test]
fn linear_rules_fit_the_budget() {
    let record = node(json!({"v": (0..100_000).collect::<Vec<_>>()}));
    let lets = lets(&[("index", "self.v.transformMapEntry(i, v, {v: i})")]);
    let text = "self.v.distinct().size() == 100000 && self.v.all(x, x in index)";
    assert!(Program::compile(text, &lets).unwrap().holds(&on(&record)).unwrap());
}

#[test]
fn lets_that_double_are_checked_once_each() {
    let mut lets = lets(&[("a0", "self.level")]);
    for nth in 1..38 {
        let program = Program::compile(&format!("a{0} + a{0}", nth - 1), &lets).unwrap();
        program.note_reads(&mut Reads::default());
        assert_eq!(program.check(&check::types(), Expect::Any).1, []);
        lets.define(&format!("a{nth}"), program).unwrap();
    }
    assert!(Program::compile("-(-(-(-(-(-a37)))))", &lets).is_err());
}

#[test]
fn a_schema_that_explodes_keeps_its_top_level_names() {
    let fields: serde_json::Map<_, _> = (0..200)
        .map(|nth| (format!("f{nth}"), json!({"$ref": format!("#/properties/f{nth}/x")})))
        .collect();
    let mut schema = json!({"properties": fields});
    for field in schema["properties"].as_object_mut().unwrap().values_mut() {
        field["x"] = json!({"anyOf": [{"$ref": "#"}, {"$ref": "#"}]});
    }
    assert_eq!(Type::of_schema(&schema, &|_| None).field_names().count(), 200);
}

const PIECES: &str = r#"( ) [ ] { } , : ? . .? + - * / % == < in && || ! 1 -1 0.5 2u 'é' r'\ ' " ` // b'a'
    self .tags .title x null true now has( size( int( .all(x, .map(x,x, .optMap(x, cel.bind(x, .orValue(
    .split( .substring( .lastIndexOf( .matches( .format( duration( file. 9223372036854775807"#;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mistake_in_any_text_lies_within_it(
        pieces in prop::collection::vec(prop::sample::select(PIECES.split_whitespace().collect::<Vec<_>>()), 0..7),
    ) {
        let (text, record) = (pieces.concat(), node(json!({"tags": ["é"]})));
        match Program::compile(&text, &Lets::default()) {
            Ok(_) => prop_assert!(exercise(&text, &record, &check::types())),
            Err(error) => prop_assert!(text.get(error.span).is_some()),
        }
    }
}
