//! The layers of docs/architecture.md, read from its table and held against the source.

use std::collections::HashMap;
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
