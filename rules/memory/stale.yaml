# Citations that the repository has since made false.
version: 1
pack: memory

params:
  # By how many lines a cited line may move before it is reported.
  max_line_shift: 5

rules:
  - id: stale-path
    summary: A cited path has not been deleted or renamed since the line was written
    kind: [
      note, index, instructions/file, instructions/rule, instructions/other, instructions/settings, instructions/other-settings, skill/skill, skill/subagent, skill/command]
    severity: warning
    when: &is_live file.role == 'claim' && !file.personal && !file.installed
    each: body.references.filter(it, it.form == 'path')
    require: &is_true "!(item.status in ['moved', 'gone']) || item.role != 'claim' || item.repeated"
    at: item.target
    fix: item.replacement
    certain: item.certain
    message: >-
      {{ item.target }} was {{ item.status == 'gone' ? 'deleted' : item.replacement != null ? 'renamed to ' + item.replacement : item.file != null ? 'moved to ' + item.file : 'moved' }}
      {{ item.commit == null ? 'by this change' : 'in ' + item.commit.substring(0, 10) + ' on ' + item.date }}
    help: Correct the path, or remove what the file says of it.
    reason: >-
      Every later agent is sent to a file that is not there. A path that never existed, a dated log and a
      line that speaks of a removal are left alone.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "Start at `src/main.py`.\n", $history: [{src/main.py: a}]}
        - {$path: memory-bank/a.md, $text: 'Start at `src\main.py`.', $history: [{src/main.py: a}]}
        - {$path: memory-bank/a.md, $text: "We could add `src/disk.py`.\n", $history: [{src/main.py: a}]}
        - {$path: memory-bank/a.md, $text: "`src/a.py` is to be deleted.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "## Examples\n`src/a.py`\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/task_27_cache.md, $text: "The cache is in `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "**Tile cache (DONE, second try):** `src/a.py`\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "- New file: `src/a.py`\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/2026-03-02.md, $text: "Worked on `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
      fail:
        - {$path: memory-bank/a.md, $text: "Caching is in `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: 'Caching is in `src\a.py`.', $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "Never edit the migrations in `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "New jobs go in `src/a.py`, which sets `DONE`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "`.husky/pre-commit` runs the tests.\n", $history: [{.husky/pre-commit: a}, {.husky/pre-commit: null}]}
        - {$path: memory-bank/a.md, $text: "Auth is NOT DONE, see `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: skills/log-viewer/SKILL.md, $kind: skill/skill, $text: "Run `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "Caching is in `a.py:3`.\n", $history: [{src/a.py: a}, {src/a.py: null, src/b.py: a}]}
        - {$path: memory-bank/a.md, $text: "`src/tiles/` holds the cache.\n", $history: [{src/tiles/a.py: a}, {src/tiles/a.py: null}]}

  - id: stale-line
    summary: A cited line has not changed or moved since the citation was written
    kind: [note, index, instructions/file, instructions/rule, skill/skill, skill/subagent, skill/command]
    severity: warning
    let:
      shown(citation): string(citation).replace('` (', ' ').replace('`', '')
      # A long range that has shifted a little still shows what it meant.
      is_near: item.shift != null && (item.shift <= params.max_line_shift || item.shift * 2 < item.length)
    when: *is_live
    # A lock file's entries are found by name.
    each: body.references.filter(it, it.form == 'line' && !it.target.matches(r'(\.lock|-lock\.(json|yaml))[:#`]'))
    require: "!(item.status in ['moved', 'gone']) || is_near || item.role != 'claim'"
    at: item.target
    fix: item.replacement
    certain: item.certain
    message: >-
      what {{ shown(item.target) }} cited {{ item.status == 'gone' ? 'has changed' : item.replacement == null ? 'has moved' : (item.certain ? 'is now at ' : 'may now be at ') + shown(item.replacement) }},
      {{ item.commit == null ? 'with this change' : 'since ' + item.commit.substring(0, 10) + ' on ' + item.date }}
    help: Correct the number, or cite a function's name, which survives edits.
    reason: The agent opens the file at that line, and reads other code than the note is about.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "first\nsecond\n"}, {a.py: "first\nsecond\nthird\n"}]}
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "first\nsecond\n"}, {a.py: "new\nfirst\nsecond\n"}]}
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "first\n}\n"}, {a.py: "first\nsecond\n"}]}
        - {$path: memory-bank/a.md, $text: "See `a.lock:2`.\n", $history: [{a.lock: "first\nsecond\n"}, {a.lock: "first\n2\n"}]}
        - {$path: CLAUDE.md, $text: "```\n- a.py:2 is slow\n```\n", $history: [{a.py: "first\nsecond\n"}, {a.py: "first\n"}]}
      fail:
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "first\nsecond\n"}, {a.py: "\n\n\n\n\n\nfirst\nsecond\n"}]}
        - {$path: memory-bank/a.md, $text: "See `a-lock.py:2`.\n", $history: [{a-lock.py: "first\nsecond\n"}, {a-lock.py: "first\n2\n"}]}

  - id: stale-symbol
    summary: A name that the code declared when the line was written is still in the code
    kind: &describing [note, index, instructions/file, instructions/rule, instructions/other]
    severity: warning
    when: *is_live
    each: body.references.filter(it, it.form == 'symbol')
    require: *is_true
    at: item.target
    message: >-
      {{ item.target }} is no longer in the code; it was removed from {{ item.file }}
      {{ item.commit == null ? 'by this change' : 'in ' + item.commit.substring(0, 10) + ' on ' + item.date }}
    help: >-
      {{ item.replacement == null ? 'Name what does its job now, or remove what the file says of it.' : 'Is it now ' + item.replacement + '?' }}
    reason: >-
      The agent searches for a name that is not there, or writes code that uses it. A name that this project
      never declared, one in a code block, and a line that speaks of a removal are left alone.
    basis: inferred
    examples:
      pass:
        - {$path: AGENTS.md, $text: "Use `TileCache`.\n", $history: [{a.py: "class TileCache:"}, {a.py: "", b.py: "class TileCache:"}]}
        - {$path: AGENTS.md, $text: "Use `useEffect`.\n", $history: [{a.js: "useEffect(draw)"}, {a.js: ""}]}
        - {$path: AGENTS.md, $text: "`TileCache` was removed.\n", $history: [{a.py: "class TileCache:"}, {a.py: ""}]}
      fail:
        - {$path: AGENTS.md, $text: "Use `TileCache`.\n", $history: [{a.py: "class TileCache:"}, {a.py: "", docs/a.md: TileCache}]}
        - {$path: AGENTS.md, $text: "Set TILE_BUCKET first.\n", $history: [{a.js: "open(process.env.TILE_BUCKET)"}, {a.js: null}]}

  - id: stale-version
    summary: A stated version of a dependency or a runtime is the one that its manifest has
    kind: *describing
    severity: warning
    let:
      name: item.target.find(r'^@?[\w./-]+( [A-Z]\w+)?')
      number(version): string(version).find(r'[0-9][0-9.x]*\+?$')
    when: *is_live
    each: body.references.filter(it, it.form == 'version')
    require: item.replacement == null || item.role != 'claim'
    at: item.target
    message: >-
      this says {{ name }} {{ number(item.target) }}, but {{ item.file }} has {{ number(item.replacement) }}{{ item.status == 'missing' ? ''
      : item.commit == null ? ' with this change' : ' since ' + item.commit.substring(0, 10) + ' on ' + item.date }}
    help: Correct the version, or leave it to the manifest.
    reason: >-
      The agent writes code for the old release. Only a major version counts, or a minor one of 0.x, Go, Python
      and Ruby, and only one that the manifest once had or that is below its floor for a runtime.
    basis: inferred
    examples:
      pass:
        - {$path: AGENTS.md, $text: "We use React 18.\n", $history: [{package.json: '{"react": "^18.2.0"}'}, {package.json: '{"react": "^18.3.1"}'}]}
        - {$path: AGENTS.md, $text: "Port the React 16 widgets.\n", $history: [{package.json: '{"react": "^18.2.0"}'}, {package.json: '{"react": "^19.1.0"}'}]}
        - {$path: AGENTS.md, $text: "It runs on Python 3.12.\n", $history: [{pyproject.toml: 'requires-python = ">=3.12"'}, {pyproject.toml: 'requires-python = ">=3.9"'}]}
        - {$path: AGENTS.md, $text: "We use React 18.\n", $history: [{benchmarks/package.json: '{"react": "18"}'}, {benchmarks/package.json: '{"react": "19"}'}]}
      fail:
        - {$path: AGENTS.md, $text: "We use React 18.\n", $history: [{package.json: '{"react": "^18.2.0"}'}, {package.json: '{"react": "^19.1.0"}'}]}
        - {$path: AGENTS.md, $text: "| **Node.js** | v20+ |\n", $history: [{.nvmrc: "20"}, {.nvmrc: "22"}]}
