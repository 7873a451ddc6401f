use super::*;

#[test]
fn renders_values_redacted_and_cut() {
    let long = format!("{}hunter2", "é".repeat(117));
    let record = node(json!({"s": "a", "m": {"k": ["hunter2\n", 1.5]}, "long": long}));
    for (text, wanted) in [
        ("{{ self.s }}/{{self.?s}} }} {", "a/a }} {"),
        ("{{ self.m }}", r#"{"k": ["[redacted]\n", 1.5]}"#),
        ("{{ '}}' }}{{ {'a': {'b': 1}}.a.b }}", "}}1"),
        ("{{ self.gone }} {{ self.?gone }}", "? null"),
        ("{{ self.long }}", &format!("{}[re…", "é".repeat(117))),
    ] {
        assert_eq!(Template::compile(text, &Lets::default()).unwrap().render(&on(&record)), wanted);
    }
}

#[test]
fn mistakes_are_placed_in_the_template() {
    let spanned = |text: &'static str, errors: Vec<CompileError>| -> Vec<_> {
        errors.into_iter().map(|error| &text[error.span]).collect()
    };
    let text = "é {{ a = 1 }} {{ 'open }} {{ b";
    assert_eq!(
        spanned(text, Template::compile(text, &Lets::default()).unwrap_err()),
        ["=", "'", "{{"]
    );
    let text = "é {{ self.titel }} {{ found }}";
    let template = Template::compile(text, &Lets::default()).unwrap();
    assert_eq!(spanned(text, template.check(&check::types())), ["titel", "found"]);
    let mut reads = Reads::default();
    template.note_reads(&mut reads);
    assert!(template.uses(Variable::Found) && reads.keeps("titel") && !reads.whole());
}
