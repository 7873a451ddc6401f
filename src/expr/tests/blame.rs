use super::*;

fn record() -> Node {
    node(json!({
        "yes": true, "no": false, "n": 1, "s": "a,b", "b": {"c": "x"}, "none": [],
        "v": [1, 5, 7], "links": [{"url": "a"}, {}],
    }))
}

#[test]
fn blames_what_decided() {
    let (record, params) = (record(), node(json!({"most": 0, "next": {"x": ["y"]}})));
    let lets = lets(&[("odd", "self.n == 1 && self.no")]);
    for (text, wanted) in [
        ("self.n > 0 && self.b.c == 'yes' && self.no", "/b/c"),
        ("self.yes && self.n == 1 && self.yes", "/yes /n"),
        ("self.no || self.n == 2", "/no /n"),
        ("!(self.no || self.yes || self.n == 1)", "/yes"),
        ("self.gone && self.no", "/no"),
        ("self.yes ? self.no : self.n == 1", "/no /yes"),
        ("self.?gone.orValue(false) || self.b.?gone.orValue(self.no)", "/no"),
        ("self.?no.orValue(self.yes)", "/no"),
        ("has(self.b.gone) || !has(self.b.c)", "/b/c"),
        ("'gone' in self || !('n' in self)", "/n"),
        ("size(self.v) < self.n + params.most", "/v /n"),
        ("self.s in params.next[self.b.c]", "/s /b/c"),
        ("self.v[self.n] == 0", "/v/1 /n"),
        ("self.v.all(x, x < 3)", "/v/1"),
        ("self.links.all(l, l.?url.orValue('a') != 'a')", "/links/0/url"),
        ("self.links.all(l, has(l.url))", "/links/1"),
        ("self.v.exists(x, x > 9)", "/v/0 /v/1 /v/2"),
        ("!self.v.exists(x, x > 6)", "/v/2"),
        ("self.none.exists(x, true)", "/none"),
        ("self.v.exists_one(x, x > 3)", "/v/1 /v/2"),
        ("self.v.filter(x, x > 6).size() == 0", "/v/2"),
        ("self.v.filter(x, x > 9).size() > 0", "/v"),
        ("self.v.map(x, x * 2).all(x, x < 5)", "/v/1"),
        ("self.b.all(k, k == 'z')", "/b/c"),
        ("cel.bind(unused, self.s, cel.bind(p, self.no || self.n > 1, p))", "/no /n"),
        ("self.?b.optMap(b, b.c == '').orValue(true)", "/b/c"),
        ("odd", "/no"),
        ("self.b.c.trim() + '!'", "/b/c"),
        ("file.read('m.json').n.orValue(0) > self.n", "/n"),
    ] {
        let program = Program::compile(text, &lets).unwrap();
        let blamed = program.blame(&Env { params: Some(&params), ..on(&record) });
        assert_eq!(pointers(&record, blamed).join(" "), wanted, "{text}");
    }
}

#[test]
fn items_keep_their_origin() {
    let record = record();
    let item = compile("item");
    for (text, values, origins) in [
        ("self.v.filter(x, x > 1)", json!([5, 7]), "/v/1 /v/2"),
        ("self.v.map(x, x > 6)", json!([false, false, true]), "/v/0 /v/1 /v/2"),
        ("[self.b.c.upperAscii(), 0] + self.s.split(',')", json!(["X", 0, "a", "b"]), "/b/c /s /s"),
        ("self.?b", json!(["c"]), "/b/c"),
        ("self.?gone", json!([]), ""),
        ("null", json!([]), ""),
    ] {
        let program = compile(text);
        let items = program.items(&on(&record)).unwrap();
        let seen =
            items.iter().map(|it| item.value(&Env { item: Some(it), ..on(&record) }).unwrap());
        assert_eq!(seen.map(|it| it.to_json()).collect::<Json>(), values, "{text}");
        assert_eq!(pointers(&record, items.iter().filter_map(Item::origin)).join(" "), origins);
    }
}

#[test]
fn notes_the_fields_that_can_be_read() {
    let lets = lets(&[("live", "group.filter(r, r.a)"), ("me", "self")]);
    for (text, wanted) in [
        ("size(group) == 1 && old.a && self != null", ""),
        ("self.a.b && has(self.c)", "a c"),
        ("self['a'] && 'b' in self", "a b"),
        ("live.all(i, r, r.?b.orValue(me.c))", "a b c"),
        ("group[0].a || cel.bind(r, group.last().value(), r.b)", "a b"),
        ("group.map(r, r).exists(r, r.c)", "c"),
        ("self[self.a]", "all"),
        ("size(self) > 0", "all"),
        ("group.distinct().size() == 1", "all"),
        ("group.all(r, r == me)", "all"),
        ("self.all(k, true)", "all"),
        ("[self][0].a", "all"),
        ("live", "all"),
    ] {
        let mut reads = Reads::default();
        Program::compile(text, &lets).unwrap().note_reads(&mut reads);
        let kept: Vec<_> = ["a", "b", "c"].into_iter().filter(|field| reads.keeps(field)).collect();
        assert_eq!(if reads.whole() { "all".into() } else { kept.join(" ") }, wanted, "{text}");
    }
}
