# What `body.references` finds, and what it makes of each reference.
#
# A glob here matches in any case, takes `_` for `-`, and covers all that a folder holds.
# A phrase matches whole words in any case, and one that ends in `*` may go on.
version: 1
pack: memory

params:
  # What makes a name without a folder a file's, and not code such as `console.log`.
  extensions: [
    md, mdx, txt, json, jsonl, yaml, yml, toml, xml, ini, cfg, conf, csv, sql, sh, bat, ps1, py, ipynb, rb, php, go, rs, java, kt, kts, swift, cs, csproj,
    c, h, cc, cpp, hpp, m, js, jsx, ts, tsx, mjs, mts, cjs, cts, vue, svelte, astro, html, css, scss, erb, dart, ex, exs, lua, nix, tf, proto, gradle, lock]
  # Lists of notes. Their links start at their own folder, and none is an example.
  index_files: ["**/MEMORY.md"]
  # Where `@path` is an import.
  importing_files: ["**/CLAUDE.md", "**/CLAUDE.local.md", "**/GEMINI.md", "**/.claude/rules"]
  # The types that may start a note's file name, and that a wiki link may leave out.
  note_prefixes: [user, feedback, project, reference]
  # What starts a note's name in a code span, with the folder whose notes are named so.
  note_schemes: {"mem:": .serena/memories}
  # The files in which an installer lists the skills that it manages, beside the host's folder.
  skill_locks: [skills-lock.json]
  # In settings and front matter, the keys whose values are commands or patterns of paths.
  path_keys: [paths, globs, applyTo, fileMatchPattern, command, args, bash]
  # What a command writes before a slash for the project's root.
  root_variables: [_PROJECT_DIR, CLAUDE_PLUGIN_ROOT, workspaceFolder, --show-toplevel]
  # Steps that may suit any project. They are not searched for names, versions or unmarked paths.
  procedure_files: ["**/skills", "**/SKILL.md", "**/.*/{commands,agents}", "**/*.{prompt,agent}.md"]
  # Copies of other projects, which the next update overwrites.
  vendored_files: ["**/vendor", "**/third-party"]

  # The role `history`: a record of what happened stays true when the code moves on.
  history_files:
    - "**/*20[0-9][0-9]-[01][0-9]-[0-3][0-9]*"
    - "**/*20[0-9][0-9][01][0-9][0-3][0-9]*"
    - "**/{,-,.}archive{,d,s}"
    - "**/backups"
    - "**/*memor*/**/previous-*"
    - "**/*memor*/**/completed"
    - "**/*memor*/**/logs"
    - "**/*memor*/**/sessions"
    - "**/*memor*/**/journal"
    - "**/*memor*/**/transcripts"
    - "**/*memor*/**/history"
    # The record of one numbered piece of work.
    - "**/*memor*/**/{,*-}{task,phase,wave,round,story,epic,sprint,iteration}{,-}[0-9]*"
    - "**/*memor*/**/{,*-}hotfix{,-*}.md"
    - "**/{,*-}{change,decision}log.md"
    - "**/*-log.md"
    - "**/{,*-}progress.md"
    - "**/{,*-}journal.md"
    - "**/{,*-}observations.md"
    - "**/history.md"
    - "**/log.md"
    - "**/sessions.md"
  # Notes on one case each, whose names and unmarked paths tell how things were then.
  case_notes: ["**/agent-memory*/*/*", "**/*memor*/**/{*-plan,debugging,troubleshooting}.md", "!**/MEMORY.md"]
  # On the line of a name, a version or an unmarked path, on the one that leads in, or in a heading above.
  record_words: ["✅", completed, recent changes, bug fixes, fixed, root cause, "issue**:", "issue:", legacy]
  # A folder that holds one of these is a plan that was carried out. A memory keeps its open tasks under that name.
  finished_plan_markers: ["**/tasks.md", "!**/*memor*/tasks.md"]
  # One of these is the report of some work if its first lines give a date or say that it is finished.
  report_files: ["**/*memor*/**", "!**/MEMORY.md"]
  date_labels: [date, completed, created, session]
  status_labels: [status]
  # These also make one line history, in capitals or at the end of its label: "Phase 2 done: ...".
  finished_words: [complete*, done, finished, fixed, resolved, implemented, merged, shipped, superseded, historical]
  # Just before such a word in capitals, these undo it.
  unfinished_leads: [not, to, until, when, once, if, as]
  history_headings: [
    history, changelog, change log, decision log, completed, resolved, removed, deleted, deprecated, files changed, files modified, files created, new files, new test files,
    what was done, previous work, previous session*, review notes, session notes, achievements, accomplishments]
  # A dated heading is history, unless it has one of these.
  current_headings: [current*, active, updated, as of, verified, reviewed, status, open, known]
  # On the reference's line, or on the line that leads in to its list.
  history_words: [
    remov*, delet*, deprecat*, renam*, replac*, retir*, dropp*, obsolet*, predat*, supersed*, migrate, migrated, migrating, migration from, migration to, moved,
    no longer, now unused, first seen, first observed, former*, previously, used to, gone, instead of, merged into, split into, extracted, ported from, promoted from, consolidat*, archived, abandon*,
    never exist*, never creat*, never recreat*, never re-creat*, never commit*, never shipp*, never use*, do not creat*, "~~", "- [x]", "* [x]",
    已完成, 删, 刪, 削除, 退役, 迁, 廃止, 废弃, 삭제]
  # As the first word of such a line.
  history_starts: [done, fixed, resolved, created, added, updated, implemented, completed, "new:", "new file:", "new files:"]
  # On the line of a citation with a line number, which then tells where something happened.
  past_words: [was, were, had, did, came, existed, failed, broke, caught, caused, introduced, needed, confirmed, stated, "why:"]

  # The role `example`.
  example_files: ["**/examples", "**/template{,s}/*.md", "**/template{,s}/*/*", "**/*template.md", "**/*template/SKILL.md", "**/tests/fixtures", "**/skills/*/assets/*/**/{agents,claude}.md", "!**/skills/templates/SKILL.md"]
  # Where a code block is a sample of what the agent should write.
  sample_block_files: ["**", "!**/*memor*/**"]
  # A name or a version under such a heading shows a convention.
  convention_headings: [naming, style]
  # On an unmarked path's line, on the one that leads in, or in the comment above its command.
  any_file_words: [specific test*, specific file*, single test*, single file, one test, one file, individual test*]
  # A path in a code block is a claim if the block is a drawing, has no language, or has one of these.
  command_languages: [sh, bash, zsh, fish, shell*, console, powershell, pwsh, ps1, bat, cmd, make*, text, txt, plain*, tree]
  # Targets of links and unmarked paths that stand for any file, or that nobody needs.
  stand_ins: ["**/path/to", "**/your-*", "**/xxx*", "**/{file,filename,name,link,url,image,foo}.*", "**/*yyyy*", "**/*nnn*", "**/*.{bak,backup,orig}", "mem:global"]
  example_headings: [example*, sample*, output format, report format, 例, 예시]
  # Before the reference, on its line or on the one that leads in.
  example_words: [example, examples, e.g., a reference like, for instance, usually, syntax, 例, 예시]

  # The role `plan`, by a word on the line.
  plan_words: [todo, planned, to be created, will be created, not yet, "[ ]"]
  # For a name, a version or an unmarked path, by a heading too.
  plan_headings: [target structure, target layout, target directory, target architecture, proposed, planned, future, roadmap]
  # The role `output`, by a word just before the path or in the label that starts its line, anywhere in its file.
  output_words: [output, outputs, writes, write to, written to, save to, saves, saved to, generate, generates, regenerate, creates, mkdir, touch, " > ", "-o", "--out*"]
