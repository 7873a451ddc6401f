# Citations that the repository has since made false.
version: 1
pack: memory

rules:
  - id: stale-path
    summary: A cited path has not been deleted or renamed since the line was written
    kind: &citing [note, index, instructions/file, instructions/rule, skill/skill, skill/subagent, skill/command]
    severity: warning
    let:
      # A record of what happened then stays true when the code moves on.
      is_log: &is_log >-
        file.path.contains('20') && file.path.matches(r'20\d\d[-_]?[01]\d[-_]?[0-3]\d')
        || cel.bind(is_ability, ['/skills/', '/agents/', '/commands/', '/rules/'].exists(folder, file.full_path.contains(folder)) && !file.full_path.contains('memor'),
          file.path.lowerAscii().replace('/', '-').replace('_', '-').replace('.', '-').split('-').exists(word,
            word in ['archive', 'archived', 'backup', 'backups'] || !is_ability && (word.startsWith('round') && word.matches(r'^rounds?[0-9]*$')
            || word in ['changelog', 'history', 'journal', 'session', 'sessions', 'log', 'logs', 'progress', 'transcript', 'transcripts', 'observations', 'approved'])))
      line_of(text): &line_of body.lines[line(text) - line(body.text)].replace(text, '')
      is_example(text): &is_example >-
        cel.bind(at, line(text), (line_of(text) + ' ' + body.headings.filter(it, line(it.text) < at).map(it, it.text).last().orValue(''))
          .matches(r'(?i)\b(examples?|e\.g\.|samples?|for instance|usually|templates?|(output|report) format)\b|例|예시'))
      is_path(text): >-
        !['*', '<', '{', '$', '=', '~', '..'].exists(sign, text.contains(sign) && !text.startsWith('../')) && !text.startsWith('/') && !text.startsWith('-')
        && (text.endsWith('/') || text.split('.').last().value() in params.extensions
          || text.contains('/') && text.split('/').last().value().contains('.') && !text.endsWith(')'))
      # A deletion often leaves an empty folder behind, so git is asked about folders.
      resolves(path): "!path.endsWith('/') && (file.exists(path) || file.exists('/' + path)) || size(git.find(path)) > 0"
      speaks_of_removal(path): >-
        line_of(path).matches(
          r'(?i)\b(remov|delet|deprecat|renam|replac|retir|dropp|obsolet|supersed|migrat(e|ing|ion (from|to))|moved\b|no longer|former|previously|used to|gone\b|instead of|merged into|split into|extracted|consolidat|archived|abandon|never (exist|creat|re-?creat|commit|shipp|use))|^\W*20\d\d-\d\d-\d\d|~~|→|删|刪|削除|退役|迁|廃止|废弃|삭제')
    when: body.text.contains('`') && !file.personal
    each: >-
      body.code.filter(code, !code.contains(' ') && (code.contains('.') || code.endsWith('/')))
        .map(code, code.contains(':') || code.contains('#') ? code.find(r'^[\w./@+()\[\]-]*') : code)
    require: >-
      !is_path(item) || resolves(item) || is_log || git.ignores(item)
      || git.trace(item, item).optMap(now, !now.changed || speaks_of_removal(item) || is_example(item) || git.ignores(now.old_path)).orValue(true)
    at: item
    fix: string(git.trace(item, item).value().new_path)
    message: >-
      {{ cel.bind(now, git.trace(item, item).value(), item + ' was '
      + (now.new_path == null ? 'deleted' : 'renamed to ' + now.new_path)
      + (now.commit == null ? ' by this change' : ' in ' + now.commit.substring(0, 10) + ' on ' + now.date)) }}
    help: Correct the path, or remove what the file says of it.
    reason: >-
      Every later agent is sent to a file that is not there. A path that never existed, a dated log and a
      line that speaks of a removal are left alone.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "Start at `src/main.py`.\n", $history: [{src/main.py: a}]}
        - {$path: memory-bank/a.md, $text: "We could add `src/disk.py`.\n", $history: [{src/main.py: a}]}
        - {$path: memory-bank/a.md, $text: "`src/a.py` is to be deleted.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "## Examples\n`src/a.py`\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/2026-03-02.md, $text: "Worked on `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
      fail:
        - {$path: memory-bank/a.md, $text: "Caching is in `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "Never edit the migrations in `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: skills/log-viewer/SKILL.md, $kind: skill/skill, $text: "Run `src/a.py`.\n", $history: [{src/a.py: a}, {src/a.py: null}]}
        - {$path: memory-bank/a.md, $text: "Caching is in `a.py:3`.\n", $history: [{src/a.py: a}, {src/a.py: null, src/b.py: a}]}
        - {$path: memory-bank/a.md, $text: "`src/tiles/` holds the cache.\n", $history: [{src/tiles/a.py: a}, {src/tiles/a.py: null}]}

  - id: stale-line
    summary: A cited line has not changed or moved since the citation was written
    kind: *citing
    severity: warning
    let:
      is_log: *is_log
      line_of(text): *line_of
      is_example(text): *is_example
      # Outside memory, a code block that cites lines is a sample of a report.
      is_sample(text): is_example(text) || !file.full_path.contains('memor') && body.blocks.exists(block, block.text.contains(text))
      tells_of_the_past(text): line_of(text).matches(r'\b(DONE|FIXED|RESOLVED)\b|20\d\d-\d\d-\d\d|~~')
      # A long range that has shifted a little still shows what it meant.
      is_near(range): size(range) == 3 && range[0] != null && (int(range[0]) - range[1]) * 4 < range[2] - range[1] && (range[1] - int(range[0])) * 4 < range[2] - range[1]
      path_in(citation): citation.find(r'^[^`:#]+')
      numbers_in(citation): citation.find(r'\d+([-,]L?\d+)*$')
      traces(citation): numbers_in(citation).findAll(r'\d+').map(number, git.trace(citation, path_in(citation), int(number)))
    when: body.text.contains('.') && !file.personal
    # `a.py:7`, `a.py:7-9`, `a.py#L7` and `a.py` lines 7-9, with or without backticks. A web address is matched to be left out.
    each: >-
      body.text.findAll(r'(?-u)(https?://[!-~]+|[\w./@+-]+\.[A-Za-z][A-Za-z0-9]{0,6}(:L?|#L|`,? \(?lines? ~?)[1-9]\d{0,5}([-,]L?\d{1,6})*\b)')
        .filter(found, !found.contains('://'))
    # Line 1 stands for the whole file, and a path that is gone is for stale-path to report.
    require: >-
      numbers_in(item).find(r'\d+') == '1' || is_log
      || cel.bind(path, path_in(item), !file.exists(path) && !file.exists('/' + path) && size(git.find(path)) == 0)
      || traces(item)[0].optMap(now, !now.changed || now.new_path == null || is_sample(item) || tells_of_the_past(item)
        || is_near([now.new_line] + numbers_in(item).find(r'^\d+-\d+').findAll(r'\d+').map(number, int(number)))).orValue(true)
    at: item
    fix: >-
      cel.bind(old, numbers_in(item), cel.bind(between, old.findAll(r'\D+') + [''], item.substring(0, size(item) - size(old))
        + traces(item).transformList(nth, now, string(now.value().new_line) + between[nth]).join()))
    message: >-
      {{ cel.bind(now, traces(item)[0].value(), 'line ' + numbers_in(item).find(r'\d+') + ' of ' + path_in(item)
      + (now.new_line == null ? ' has changed' : ' is now line ' + string(now.new_line))
      + (now.commit == null ? ', with this change' : ', since ' + now.commit.substring(0, 10) + ' on ' + now.date)) }}
    help: Correct the number, or cite a function's name, which survives edits.
    reason: The agent opens the file at that line, and reads other code than the note is about.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "one\ntwo\n"}, {a.py: "one\ntwo\nthree\n"}]}
        - {$path: memory-bank/a.md, $text: "See `a.py:2-8`.\n", $history: [{a.py: "one\ntwo\n"}, {a.py: "zero\none\ntwo\n"}]}
        - {$path: CLAUDE.md, $text: "```\n- a.py:2 is slow\n```\n", $history: [{a.py: "one\ntwo\n"}, {a.py: "one\n"}]}
      fail:
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "one\ntwo\n"}, {a.py: "zero\none\ntwo\n"}]}
        - {$path: memory-bank/a.md, $text: "See `a.py:2`.\n", $history: [{a.py: "one\ntwo\n"}, {a.py: "one\n2\n"}]}
