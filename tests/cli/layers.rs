//! Checks the source against the table of layers in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::repository;

/// Each source file outside tests: its top module, its path, and its text without unit tests.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    let src = repository().join("src");
    WalkDir::new(&src).into_iter().filter_map(move |entry| {
        let path = entry.unwrap().into_path();
        let name = path
            .strip_prefix(&src)
            .unwrap()
            .to_str()
            .unwrap()
            .strip_suffix(".rs")?
            .replace('\\', "/");
        let text = fs::read_to_string(&path)
            .unwrap()
            .split("#[cfg(test)]\nmod tests {")
            .next()?
            .to_owned();
        let module = name.split('/').next()?.to_owned();
        (!name.contains("tests")
            && !name.ends_with("properties")
            && module != "lib"
            && module != "main")
            .then_some((module, name, text))
    })
}

#[test]
fn a_module_imports_only_from_the_rows_above_it() {
    let guide = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let first_cells = guide.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let rows: HashMap<_, _> = first_cells
        .enumerate()
        .flat_map(|(row, cell)| {
            cell.split(',').map(move |name| (name.trim_matches([' ', '`']), row))
        })
        .collect();
    let import = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    for (module, name, text) in sources() {
        let row = rows.get(&*module).unwrap_or_else(|| panic!("{module} is in no row"));
        for imported in
            import.captures_iter(&text).flat_map(|found| found.get(1).unwrap().as_str().split(','))
        {
            let imported = imported.trim_matches(['{', '}', ' ', '\n']).split("::").next().unwrap();
            assert!(
                imported.is_empty() || imported == module || rows[imported] < *row,
                "{name} imports {imported}"
            );
        }
    }
}

#[test]
fn only_the_command_line_prints_and_the_engine_does_no_io() {
    for (module, name, text) in sources() {
        assert!(
            module == "cli" || !text.contains("stdout()") && !text.contains("stderr()"),
            "{name} prints"
        );
        assert!(
            module != "linter" || !text.contains("std::fs") && !text.contains("std::process"),
            "{name} does I/O"
        );
    }
}

/// `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`.
fn flattened(tree: &str) -> Vec<String> {
    let Some((open, close)) = tree.rfind('{').and_then(|at| Some((at, at + tree[at..].find('}')?)))
    else {
        return tree.split(',').map(|path| path.trim().to_owned()).collect();
    };
    let start = tree[..open].rfind(['{', ',']).map_or(0, |at| at + 1);
    let paths = tree[open + 1..close].split(',').filter(|name| !name.trim().is_empty());
    let paths: Vec<_> = paths.map(|name| tree[start..open].to_owned() + name.trim()).collect();
    flattened(&[&tree[..start], &paths.join(","), &tree[close + 1..]].concat())
}

#[test]
fn no_two_files_import_each_other() {
    let files: BTreeMap<_, _> =
        sources().map(|(_, name, text)| (name.trim_end_matches("/mod").to_owned(), text)).collect();
    let path = Regex::new(r"\buse ([^;]+::[^;]+);|\b([a-z_]+(?:::\w+)+)").unwrap();
    let comment = Regex::new("//.*").unwrap();
    let mut imports = BTreeSet::new();
    for (name, text) in &files {
        for found in path.captures_iter(&comment.replace_all(text, "")) {
            for written in flattened(found.get(1).or(found.get(2)).unwrap().as_str()) {
                let (mut steps, mut file) = (name.split('/').collect::<Vec<_>>(), name.clone());
                for step in written.split("::") {
                    match step {
                        "crate" => steps.clear(),
                        "super" => drop(steps.pop()),
                        "self" => {}
                        _ => steps.push(step),
                    }
                    if files.contains_key(&steps.join("/")) {
                        file = steps.join("/");
                    }
                }
                imports.insert((name.clone(), file));
            }
        }
    }
    assert!(imports.contains(&("cli/check".to_owned(), "cli/args".to_owned())));
    let is_mutual = |(a, b): &&(String, String)| a < b && imports.contains(&(b.clone(), a.clone()));
    let mutual: Vec<_> = imports.iter().filter(is_mutual).collect();
    assert!(mutual.is_empty(), "{mutual:?}");
}
