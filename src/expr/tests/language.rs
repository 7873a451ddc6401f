use super::*;

fn record() -> Node {
    node(json!({
        "n": 3, "x": 1.5, "s": "hunter2", "nil": null, "big": u64::MAX,
        "tags": ["a", "b", "a"], "m": {"k": 1, "dashed-key": 2},
    }))
}

fn all_hold(env: &Env<'_>, conditions: &str) {
    for text in conditions.lines().filter(|line| !line.trim().is_empty()) {
        assert_eq!(compile(text).holds(env).map_err(|error| error.message), Ok(true), "{text}");
    }
}

#[test]
fn operators_and_conversions() {
    all_hold(
        &on(&record()),
        r"
        self.n == 3.0 && self.n == 3u && self.x < self.n && self.big > 9223372036854775807
        9007199254740993 != 9007199254740992 && 9007199254740993 == 9007199254740992.0
        0.0 / 0.0 != 0.0 / 0.0 && !(0.0 / 0.0 <= 1)
        -7 / 2 == -3 && -7 % 2 == -1 && --5 == 5 && -9223372036854775808 < 0
        self.m == {'dashed-key': 2.0, 'k': 1u} && self.m != {'k': 1} && self.n != '3'
        self.m.`dashed-key` == 2 && 'k' in self.m && !(1 in self.m) && 2.0 in {2u: 0}
        self.tags + ['c'] == ['a', 'b', 'a', 'c'] && self.tags[1.0] == 'b' && 'b' in self.tags
        self.gone || true
        !(self.gone && false)
        int('-12') == -12 && int(-2.9) == -2 && uint(2.9) == 2u && double('1e3') == 1000
        string(0.25) == '0.25' && string(b'\303\251') == 'é' && bytes('é') == b'\xc3\xa9'
        type(self.n) == int && type(self.nil) == null_type && type(int) == type
        type(now) == google.protobuf.Timestamp && bool('T') // a comment
        ",
    );
}

#[test]
fn sums_orders_and_leaves() {
    all_hold(
        &on(&record()),
        r"
        [1, 3].sum() == 4 && [].sum() == 0 && [self.n, self.x].sum() == 4.5 && [1u].sum() == 1u
        [duration('1m'), duration('1s')].sum() == duration('61s')
        [3, 0.7, 1].max() == 3 && self.tags.min() == 'a' && [now, timestamp(0)].min() == timestamp(0)
        [2, 1.5, 1u].sort() == [1, 1.5, 2] && self.tags.sort() == ['a', 'a', 'b'] && [].sort() == []
        ['bb', 'c', 'aa'].sortBy(text, size(text)) == ['c', 'bb', 'aa']
        leaves({'a': [{'b': 1}, 2], 'c': {}}) == [{'path': 'a.b', 'value': 1}, {'path': 'a', 'value': 2}]
        'a/b.c'.like('a*.*') && 'a'.like('*') && !'ab'.like('a') && !'aba'.like('ab*ba') && !'ab'.like('*b*a*')
        !body.?text.hasValue() && 'a b'.matches(r'(?x) ^ a \s \S $')
        ",
    );
    for text in [
        "[].min()",
        "['a'].sum()",
        "[1, 'a'].sort()",
        "[[]].sort()",
        "[0.0 / 0.0].sort()",
        "[self.big, self.big].sum()",
    ] {
        assert!(compile(text).value(&on(&record())).is_err(), "{text}");
    }
}

#[test]
fn urls_are_read_as_in_kubernetes() {
    all_hold(
        &on(&record()),
        r"
        url('HTTPS://u:p@A.example:80/').getHost() == 'A.example:80' && url('HTTPS://a').getScheme() == 'https'
        url('https://[::1]:80/').getHostname() == '::1' && url('https://[::1]:80/').getPort() == '80'
        url('https://[::1]/').getHost() == '[::1]' && url('https://a.example').getPort() == ''
        url('/path').getScheme() + url('/path').getHost() + url('https://a.example').getEscapedPath() == ''
        url('/%ff b').getEscapedPath() == '/%FF%20b'
        url('https://a.example/a b/%41#c').getEscapedPath() == '/a%20b/A' && url('/a%2Fb').getEscapedPath() == '/a%2Fb'
        url('/?k=a&j=b+c&j=%41&z').getQuery() == {'k': ['a'], 'j': ['b c', 'A'], 'z': ['']} && url('/?').getQuery() == {}
        url('https://a.example#@b.example').getHost() == 'a.example' && isURL('mailto:a@b.example')
        ['../a', 'a.example', 'https://a:b:c/', 'https://a\\@b/', 'https://a b/', '/%zz', ''].all(text, !isURL(text))
        ",
    );
}

#[test]
fn macros_and_optionals() {
    all_hold(
        &on(&record()),
        r"
        [0, 1].exists(x, 1 / x == 1) && ![0, 2].all(x, 2 / x == 2)
        self.tags.exists_one(t, t == 'b') && !self.tags.existsOne(i, t, t == 'a')
        self.m.all(k, v, self.m[k] == v) && self.m.filter(k, k != 'k') == ['dashed-key']
        [1, 2, 3].map(x, x > 1, x * 2) == [4, 6] && [5, 6].transformList(i, v, i + v) == [5, 7]
        self.m.transformMap(k, v, v > 1, v * 2) == {'dashed-key': 4}
        ['a', 'b'].transformMapEntry(i, v, {v: i}) == {'a': 0, 'b': 1}
        cel.bind(a, 1, cel.bind(b, 2, cel.bind(a, a + b, a * b))) == 6
        [1].all(self, self == 1 && .self.n == 3) && [{'path': 1}].all(file, file.path == 1)
        self.?gone.deeper.orValue(7) == 7 && self.?m.k.value() == 1 && !self.?m.gone.hasValue()
        !self.nil.?a.hasValue() && !has(self.nil.a) && !old.?a.hasValue() && has(self.nil)
        self.?gone.or(self.?n).optMap(n, n + 1) == optional.of(4)
        self.?m.optFlatMap(m, m[?'z']) == optional.none() && self.?n.orValue(1 / 0) == 3
        [?self.?gone, ?self.tags[?0]] == ['a'] && {?'a': self.?gone} == {}
        self.tags.first().value() == 'a' && ![].last().hasValue() && [1, 2].last().value() == 2
        [optional.ofNonZeroValue(0.0), optional.ofNonZeroValue('a')].unwrapOpt() == ['a']
        [1, 1.0, 1u, 'a', {'a': 1, 'b': 2}, {'b': 2, 'a': 1}, 0.0, -0.0].distinct().size() == 4
        ",
    );
}

#[test]
fn strings_and_times() {
    all_hold(
        &on(&record()),
        r#"
        size('añb') == 3 && 'añb'.charAt(1) == 'ñ' && 'añb'.substring(1, 3) == 'ñb'
        'ñoño'.indexOf('ñ', 1) == 2 && 'ñoño'.lastIndexOf('ño', 1) == 0 && 'ab'.lastIndexOf('') == 2
        'añb'.split('') == ['a', 'ñ', 'b'] && 'añb'.split('', 2) == ['a', 'ñb'] && 'a'.split(',', 0) == []
        'aaa'.replace('a', 'b', 2) == 'bba' && 'ab'.replace('', '-') == '-a-b-'
        self.tags.join('/') == 'a/b/a' && 'añ'.reverse() == 'ña' && 'añ'.upperAscii() == 'Añ'
        strings.quote('a"\n\v') == r'"a\"\n\v"'
        '%s %d%% %.1f %x %e'.format([{'b': [1], 'a': null}, 5, 2.26, -255, 1500.0]) == '{a: null, b: [1]} 5% 2.3 -ff 1.500000e+03'
        isBlank(null) && isBlank(' \u00a0\u200b\ufeff') && !isBlank(' a')
        normalize('  É\t\n b ') == 'é b' && percentDecode('a%20%C3%A9%') == 'a é%'
        'a1'.matches(r'^\w[\d-]$') && !'٣'.matches(r'\d') && 'é'.matches(r'^\p{L}$')
        '{a}[&<'.matches(r'^{a}[[][&&]\<$') && 'a.b'.matches(r'^\Qa.\Eb') && !'axb'.matches(r'\Qa.')
        'ab'.matches('^' + self.tags[0]) && ']a'.matches('^[]][[:alpha:]]{1,2}$')
        isTimestamp('2016-12-31T23:59:60Z') && !isTimestamp('2016-12-31T12:00:60Z')
        !isTimestamp('2026-01-01 00:00:00Z') && !isTimestamp('2026-02-30T00:00:00Z') && !isTimestamp(null)
        string(timestamp('2026-01-01T01:00:00.50+02:00')) == '2025-12-31T23:00:00.5Z'
        now - timestamp('2026-02-28T12:00:00Z') == duration('23h59.5m30s')
        string(duration('-1.5ms')) == '-0.0015s' && duration('61.234s').getMilliseconds() == 234
        now.getHours('Asia/Tokyo') == 21 && now.getMinutes('-00:20') == 40 && now.getMonth() == 2
        "#,
    );
}

#[test]
fn variables_and_the_host() {
    let (record, old) = (record(), node(json!({"s": "[redacted]"})));
    let params = node(json!({"most": 5}));
    let env = Env {
        old: Some(&old),
        group: &[&record, &old],
        params: Some(&params),
        found: "a key",
        ..on(&record)
    };
    all_hold(
        &env,
        r"
        group.map(r, r.s) == ['hunter2', '[redacted]'] && params.most == 5 && found == 'a key'
        versions.map(v, v.signer) == ['ann', null] && versions[0] == {'record': old, 'signer': 'ann'}
        [file.path, file.name, file.stem, file.folder, file.records] == ['notes/a.b.json', 'a.b.json', 'a.b', 'notes', 2]
        file.read('m.json').hosts.value() == [{'name': 'a'}, 'b'] && !file.read('x').hasValue()
        file.exists('m.json') && source(self.s) == 'text # cut' && [line(self.n), offset(self.n)] == [1, 0]
        redact(self.s) == old.s && sameExceptSecrets({'s': self.s}, old) && !sameExceptSecrets(self, old)
        ",
    );
}

#[test]
fn results_become_plain_data() {
    let program = compile("{1: b'hi', true: optional.none(), 't': [now, duration('1m'), int, 2u]}");
    let wanted = json!({"1": "aGk=", "true": null, "t": ["2026-03-01T12:00:00Z", "60s", "int", 2]});
    assert_eq!(program.value(&Env::new(&TestHost)).unwrap(), node(wanted));
}

#[test]
fn an_error_names_its_operands_and_none_of_their_data() {
    let record = record();
    for (text, message, operands) in [
        ("self.s", "expected a bool, found a string", "/s"),
        ("self.s > 1 || self.n.a", "cannot order a string and an int", "/s"),
        ("self.n * self.x > 0", "cannot multiply an int by a double", "/n /x"),
        ("self.big + 1u > 0", "the result is out of range", "/big"),
        ("int(self.s) > 0", "the value cannot be read as an int", "/s"),
        ("self.m[self.s]", "the map has no such key", "/s /m"),
        ("self.tags[-1]", "the index is out of range", "/tags"),
        ("self.?nil.a.hasValue()", "cannot read `a` of null", "/nil"),
        ("has(self.s.a)", "cannot read `a` of a string", "/s"),
        ("self.s.startsWith(self.n)", "expected a string for `startsWith`, found an int", "/n"),
        ("''.matches(self.s + '(')", "the pattern is not valid, or is too large", "/s"),
        ("now.getDate(self.s) > 0", "unknown time zone", "/s"),
        ("{self.s: 1, self.s: 2} == {}", "the map would have a key twice", "/s"),
        ("file.read('broken.json').hasValue()", "it does not parse", ""),
        ("body.text == ''", "only a Markdown or text file has a `body`", ""),
        ("nope(1)", "unknown function `nope`", ""),
    ] {
        let program = compile(text);
        let error = program.holds(&on(&record)).unwrap_err();
        let Cause::Operands(nodes) = error.cause else { panic!("{text}: {error:?}") };
        assert_eq!((&*error.message, &*pointers(&record, nodes).join(" ")), (message, operands));
    }
}

#[test]
fn a_missing_field_names_its_parent() {
    let record = record();
    for text in ["self.m.gone", "self.m['gone']"] {
        let program = compile(text);
        let error = program.holds(&on(&record)).unwrap_err();
        let Cause::Missing { parent, key } = error.cause else { panic!("{error:?}") };
        assert_eq!([&*pointers(&record, [parent])[0], &key], ["/m", "gone"]);
    }
}

#[test]
fn a_let_sees_earlier_lets_and_no_macro_variable() {
    let mut lets = lets(&[("n", "self.n"), ("twice", "[n].map(x, x + n)[0]")]);
    let program = Program::compile("[1, 2].all(n, twice == 6 && n < 3)", &lets).unwrap();
    assert!(program.holds(&on(&record())).unwrap());
    assert!(program.uses(Variable::Record) && !program.uses(Variable::Old));
    for name in ["self", "now", "in", "int", "1a", "a-b", "", "n"] {
        assert!(lets.define(name, program.clone()).is_err(), "{name}");
    }
}
