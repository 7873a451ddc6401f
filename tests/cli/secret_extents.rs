//! How much of a file a secret's finding hides and its fix replaces.

use crate::support::*;

#[test]
fn no_half_of_a_password_is_shown_or_left() {
    for (password, line) in [
        ("Tulip482'Zq9Lm2x", "password: {}\n"),
        ("Tulip482 Zq9Lm2x", "The password is `{}`, and it's new.\n"),
        ("Tulip482 Zq9Lm2x", "---\npassword: \"{}\"\n---\nTiles are cached.\n"),
    ] {
        let project = Project::new();
        let ran = project.write("MEMORY.md", line.replace("{}", password)).run(&["check"]);
        assert!(ran.status == 1 && !ran.stdout.contains("Zq9Lm2x"), "{ran:#?}");
        project.lint(&["--fix", "--unsafe-fixes"]).assert_clean();
        assert_eq!(project.read("MEMORY.md"), line.replace("{}", "[redacted]"));
    }
}

#[test]
fn a_fix_keeps_the_word_after_a_key_that_is_cut_off() {
    let note = "-----BEGIN PRIVATE KEY-----\n{}\nDeploys\nhappen on Friday.\n";
    let key = [0, 1].map(|nth| token(nth).replace('_', "+")).join("\n");
    let project = Project::new();
    project.write("MEMORY.md", note.replace("{}", &key)).lint(&["--fix"]).assert_clean();
    assert_eq!(project.read("MEMORY.md"), note.replace("{}", "[redacted]"));
}

#[test]
fn a_token_appended_to_utf16_is_found_and_the_file_is_left_alone() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
        for (ending, tail) in [("\n", ""), (".\n", ""), ("\n", "More.\r\n"), (".\n", "More.\r\n")] {
            let bytes =
                [utf16("\u{feff}Tiles.\r\n"), (token(0) + ending).into(), utf16(tail)].concat();
            let project = Project::new();
            let linted = project.write("MEMORY.md", &bytes).lint(&["--fix"]);
            let mut rules = linted.rules();
            rules.sort_unstable();
            assert_eq!(rules, ["content/secret", "core/unreadable"]);
            assert_eq!(std::fs::read(project.root.join("MEMORY.md")).unwrap(), bytes);
        }
    }
}
