use super::*;

pub fn types() -> Types {
    let schema = json!({
        "type": "object",
        "additionalProperties": true,
        "required": ["bare"],
        "properties": {
            "status": {"enum": ["draft", "approved"]},
            "role": {"anyOf": [{"enum": ["lead", "aide"]}, {"type": "null"}]},
            "level": {"type": "integer", "enum": [1, 2]},
            "title": {"type": "string"},
            "note": {"type": ["string", "null"]},
            "safe": {"type": "boolean"},
            "spent": {"const": false},
            "score": {"type": "number"},
            "tags": {"type": "array", "items": {"enum": ["red", "green"]}},
            "policy": {"$ref": "#/$defs/policy"},
            "children": {"type": "array", "items": {"$ref": "#"}},
            "owner": {"$ref": "person.json#/$defs/person"},
            "far": {"properties": {"a": {}}, "$ref": "unknown.json"},
            "meta": {"type": "object", "required": ["id"]},
            "counts": {"type": "object", "additionalProperties": {"type": "integer"}},
            "named": {"properties": {"a": {}}, "patternProperties": {"^x_": {"type": "string"}}},
        },
        "allOf": [{"properties": {"extra": {"type": "integer"}}}],
        "anyOf": [{"properties": {"status": {"const": "draft"}}}, {"properties": {"why": {}}}],
        "if": {"properties": {"status": {"const": "approved"}}},
        "then": {"properties": {"note": {"type": "string"}, "since": {"const": 1}}},
        "$defs": {"policy": {"type": "object", "properties": {"public_safe": {"type": "boolean"}}}},
    });
    let person = json!({"$defs": {
        "person": {"properties": {"name": {"$ref": "#/$defs/name"}}}, "name": {"type": "string"},
    }});
    Types {
        record: Type::of_schema(&schema, &|name| (name == "person.json").then(|| person.clone())),
        params: Type::of_value(&node(
            json!({"owners": [], "most": 3, "names": ["a"], "by": {"a": 1}}),
        )),
        item: None,
        group: false,
        change: true,
        found: false,
    }
}

fn errors(text: &str) -> Vec<CompileError> {
    let lets = lets(&[
        ("state", "self.?status.orValue('none')"),
        ("closed", "['approved', 'drafted']"),
        ("broken", "self.nope"),
        ("crowded", "size(group) > 1"),
    ]);
    Program::compile(text, &lets)
        .map_or_else(|it| vec![it], |it| it.check(&types(), Expect::Bool).1)
}

#[test]
fn valid_rules_pass() {
    for text in [
        "self.status in ['draft', 'approved'] && self.role != null && self.role == 'aide'",
        "state == 'none' || state == 'draft' || broken",
        "self.level == 2.0 && self.score > 1 && self.score * 0.5 < params.most && self.spent == true",
        "self.note == null || self.note.size() > 0 && isBlank(self.note) && self.note < 'b'",
        "self.bare.x && self.extra > 0 && self.why && self.since == 2 && self['other']",
        "self.meta.any.thing && self.counts.a > 0 && self.named.x_a == '' && self.far.b",
        "self.?policy.orValue({}).?public_safe.orValue(false) && self.?policy.public_safe.hasValue()",
        "self.?tags.orValue([]).all(i, t, i < 3 && t == 'red') && !('red' in self.tags + ['x'])",
        "self.children.all(c, c.children.all(d, d.children.all(e, e.children.all(f, f.title == ''))))",
        "old == null || self == null || versions.exists(v, v.signer == null && v.record == self)",
        "self.title in params.owners || self.status in params.names || params.by.b == 1",
        "{'a': ['draft'], 'b': ['other']}['a'].exists(s, s == self.status)",
        "now - timestamp(self.title) < duration('24h') && file.read('a.json').?x.orValue(true)",
        "[].all(x, x.a + 1 > 0) && dyn(self.title) == 1 && type(self.note) == string",
        "body.lines.all(l, line(l) < 9) && self.owner.name.matches(r'^\\w+$')",
        "self.?status == optional.of('draft') && optional.none().orValue(true)",
    ] {
        assert_eq!(errors(text), [], "{text}");
    }
}

#[test]
fn a_mistake_is_reported_once_on_its_operand() {
    for (text, spanned, says) in [
        ("self.titel.size() > 0", "titel", "Did you mean `title`?"),
        ("has(self.other)", "other", "`self['other']`"),
        ("self.?policy.?public_save.orValue(true)", "public_save", "`public_safe`"),
        ("self.?policy.orValue({}).save", "save", "has no field `save`"),
        ("self.children.all(c, c.`titel` == '')", "`titel`", "`title`"),
        ("self.owner.name == 1", "1", "cannot compare a string with an int"),
        ("params.mots > 0", "mots", "`most`"),
        ("file.nmae == ''", "nmae", "`name`"),
        ("self.tags.length > 0", "length", "`size()`"),
        ("'aproved' != old.status", "'aproved'", "Did you mean 'approved'?"),
        ("self.role in ['lead', 'boss', null]", "'boss'", "It is one of 'lead', 'aide'."),
        ("self.level == 3", "3", "`self.level` is never 3"),
        ("state == 'darft'", "'darft'", "'draft'"),
        ("self.status in closed", "closed", "is never 'drafted'"),
        ("self.tags.exists(t, t == 'gren')", "'gren'", "'green'"),
        ("'blue' in self.tags", "'blue'", "is never 'blue'"),
        ("self.safe == 'true'", "'true'", "cannot compare a bool with a string"),
        ("self.safe in ['yes', 'on']", "'yes'", "cannot compare a bool with a string"),
        ("self.title != null", "null", "`has(…)`"),
        ("self.title < now", "now", "`timestamp(…)`"),
        ("self.?safe == true", "self.?safe", ".orValue"),
        ("self.safe.orValue(true)", "self.safe", "`.?`"),
        ("self.title", "self.title", "expected a bool"),
        ("true && (self.level + 1) * (2)", "(self.level + 1) * (2)", "expected a bool"),
        ("self.title + 1 == ''", "self.title + 1", "cannot add a string and an int"),
        ("'a' in self.title", "self.title", "contains"),
        ("self.tags.contains('red')", "self.tags", "`value in list`"),
        ("self.title.startWith('a')", "startWith", "`startsWith`"),
        ("self.tags.any(t, t == 'red')", "any", "`exists`"),
        ("self.tags.all(true)", "all", "list.all(x, condition)"),
        ("self.title.startsWith()", "startsWith", "takes 1 argument, not 0"),
        ("self.title.startsWith(1)", "1", "expected a string"),
        ("safe", "safe", "`self.safe`"),
        ("slef.safe", "slef", "`self`"),
        ("item > 0", "item", "`each`"),
        ("crowded", "crowded", "uses `group`"),
        ("self.title.matches('(')", "'('", "unclosed group"),
        ("now > timestamp('2026-01-01')", "'2026-01-01'", "RFC 3339"),
        ("now + duration('7d') > now", "'7d'", "168h"),
        ("file.read(self.title).hasValue()", "self.title", "literal path"),
        ("self.safe = true", "=", "`==`"),
        ("self.safe and true", "and", "`&&`"),
        ("(self.safe", "", "expected `)`"),
        ("self.title.matches('\\d')", "'", "raw string"),
        ("has(self['a'])", "self['a']", "takes a field"),
        (" ", " ", "empty"),
    ] {
        let [error] = &errors(text)[..] else { panic!("{text}: {:?}", errors(text)) };
        let said = format!("{} {}", error.message, error.help.as_deref().unwrap_or_default());
        assert_eq!(&text[error.span.clone()], spanned, "{text}");
        assert!(said.contains(says), "{text}: {said}");
    }
}

#[test]
fn all_mistakes_come_at_once() {
    assert_eq!(errors("self.titel == '' || self.status == 'x' || nope").len(), 3);
}

#[test]
fn the_type_of_each_gives_that_of_item() {
    let (each, errors) = compile("self.?tags").check(&types(), Expect::List);
    assert_eq!(errors, []);
    let types = Types { item: Some(each.element()), ..types() };
    assert_eq!(compile("item == 'rde'").check(&types, Expect::Bool).1.len(), 1);
    assert_eq!(compile("self.safe").check(&types, Expect::List).1.len(), 1);
    assert_eq!(compile("self.safe").check(&types, Expect::Text).1.len(), 1);
    let child = types.record.field("children").and_then(Type::list_element).unwrap();
    assert!(child.field("policy").unwrap().field_names().eq(["public_safe"]));
}

#[test]
fn a_let_takes_an_argument_of_any_type() {
    let mut lets = Lets::default();
    let keys = Program::compile_let("m.transformList(key, _, key + '!')", &lets, &["m"]).unwrap();
    let types = Types {
        record: Type::unknown(),
        params: Type::unknown(),
        item: None,
        group: false,
        change: false,
        found: false,
    };
    assert_eq!(keys.check(&types, Expect::Any).1, []);
    lets.define("keys", keys).unwrap();
    let program =
        Program::compile("[{'a': 1}, {'b': 2}].map(m, keys(m)) == [['a!'], ['b!']]", &lets)
            .unwrap();
    assert!(program.holds(&Env::new(&TestHost)).unwrap());
}
