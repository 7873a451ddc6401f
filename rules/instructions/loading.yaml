# What a host drops or cuts off without a word.
version: 1
pack: instructions

rules:
  - id: not-loaded
    summary: A rule file has the name and the front matter that its host asks for
    kind: rule
    severity: warning
    let:
      in_cursor: file.full_path.contains('/.cursor/rules/')
      cause: >-
        file.name == 'RULE.md' || ['README', 'SUMMARY', 'INDEX'].exists(word, file.name.contains(word)) ? ''
        : in_cursor && file.name.endsWith('.md') ? 'Cursor loads only .mdc files from .cursor/rules'
        : in_cursor && !body.front_matter.contains('---') ? 'Cursor drops a rule that has no front matter'
        : file.full_path.contains('/.github/instructions/') && !file.name.endsWith('.instructions.md')
          ? 'Copilot loads only files named *.instructions.md from this folder'
        : file.full_path.contains('/.clinerules/') && self.?paths.orValue(null) == []
          ? 'Cline never applies a rule whose `paths` is empty'
        : ''
    require: cause == ''
    at: "self.?paths.orValue(null) == [] ? self.paths : body.lines.first()"
    message: "this rule is never loaded: {{ cause }}"
    help: >-
      {{ !in_cursor ? 'Rename or correct it, or move it out of this folder if it is only for reading.'
      : 'Name it NAME.mdc, and start it with front matter that has `description`, `globs` or `alwaysApply`.' }}
    reason: The host says nothing, so the author believes that the agent follows a rule which it has never seen.
    basis: spec
    examples:
      pass:
        - {$path: .cursor/rules/ts.mdc, $text: "---\nglobs: *.ts\n---\nUse strict.\n"}
        - {$path: .cursor/rules/README.md, $text: "# Rules\n"}
        - {$path: .github/instructions/ts.instructions.md, $text: "Use strict.\n"}
        - {$path: .claude/rules/ts.md, $text: "Use strict.\n"}
      fail:
        - {$path: .cursor/rules/ts.md, $text: "---\nalwaysApply: true\n---\nUse strict.\n"}
        - {$path: .cursor/rules/ts.mdc, $text: "Use strict.\n"}
        - {$path: .github/instructions/ts.md, $text: "Use strict.\n"}
        - {$path: .clinerules/ts.md, $text: "---\npaths: []\n---\nUse strict.\n"}

  - id: too-long
    summary: A file is no longer than what its host loads
    kind: [file, memory/note, skill/subagent]
    severity: warning
    let:
      in_hermes: file.full_path.contains('/.hermes/memories/')
      in_openclaw: >-
        file.name in ['AGENTS.md', 'SOUL.md', 'IDENTITY.md', 'USER.md', 'MEMORY.md', 'TOOLS.md', 'BOOTSTRAP.md']
        && file.exists('SOUL.md') && file.exists('AGENTS.md')
      # The host, how much it loads, and in what unit.
      limit: >-
        in_hermes ? ['Hermes', file.name == 'USER.md' ? 1375 : 2200, 'chars']
        : in_openclaw ? ['OpenClaw', file.name == 'USER.md' ? 4000 : 20000, 'chars']
        : file.name in ['AGENTS.md', 'AGENTS.override.md'] ? ['Codex', params.max_agents_bytes, 'bytes']
        : file.name in ['.hermes.md', 'HERMES.md'] ? ['Hermes', 20000, 'chars']
        : file.name in ['CLAUDE.md', 'CLAUDE.local.md'] ? ['Cursor', 102400, 'bytes']
        : file.full_path.contains('/.github/agents/') ? ['Copilot', 30000 + offset(body.text, 'chars'), 'chars']
        : []
    # A file that comes with a skill is read on demand, and whole.
    when: size(limit) > 0 && !file.full_path.contains('/skills/')
    require: >-
      cel.bind(most, int(limit[1]), cel.bind(unit, string(limit[2]),
        (offset(body.text) + size(bytes(body.text)) * 2 <= most ? [] : body.lines).all(text, isBlank(text) || offset(text, unit) + (unit == 'bytes' ? size(bytes(text)) : size(text)) <= most)))
    message: >-
      {{ limit[0] }} does not load all of this file: it stops at {{ limit[1] }} {{ limit[2] == 'bytes' ? 'bytes' : 'characters' }}, which is here
    help: Shorten it, and move the details to files that it points to.
    reason: What lies past the limit is dropped without a word, and the newest instructions are usually at the end.
    basis: spec
    examples:
      pass:
        - {$path: AGENTS.md, $text: "- one\n- two\n\n", $params: {max_agents_bytes: 11}}
        - {$path: .hermes/memories/USER.md, $text: "<<letters 1375>>\n", $kind: memory/note}
      fail:
        - {$path: AGENTS.md, $text: "- one\n- thé\n", $params: {max_agents_bytes: 11}}
        - {$path: .hermes/memories/USER.md, $text: "<<letters 1376>>\n", $kind: memory/note}

params:
  # How much of AGENTS.md Codex loads. Its setting `project_doc_max_bytes` changes that.
  max_agents_bytes: 32768
