# What a host drops or cuts off without a word.
version: 1
pack: instructions

params:
  # What is kept beside rules for people to read.
  documents: ["**/RULE.md", "**/*README*", "**/*SUMMARY*", "**/*INDEX*", "**/*REFERENCE*", "**/*ANALYSIS*", "**/*REPORT*", "**/*GUIDE.md"]
  # How much of AGENTS.md Codex loads. Its setting `project_doc_max_bytes` changes that.
  max_agents_bytes: 32768
  # How much the other hosts load. The first entry counts whose `files` match, and which has all of `beside`.
  limits:
    - {host: Hermes, most: 1375, unit: chars, files: ["**/.hermes/memories/USER.md"]}
    - {host: Hermes, most: 2200, unit: chars, files: ["**/.hermes/memories/**"]}
    - {host: Hermes, most: 20000, unit: chars, files: ["**/.hermes.md", "**/HERMES.md"]}
    - {host: OpenClaw, most: 4000, unit: chars, files: ["**/USER.md"], beside: [SOUL.md, AGENTS.md]}
    - host: OpenClaw
      most: 20000
      unit: chars
      files: ["**/AGENTS.md", "**/SOUL.md", "**/IDENTITY.md", "**/MEMORY.md", "**/TOOLS.md", "**/BOOTSTRAP.md"]
      beside: [SOUL.md, AGENTS.md]
    - {host: Codex, unit: bytes, files: ["**/AGENTS.md", "**/AGENTS.override.md"]}
    - {host: Cursor, most: 102400, unit: bytes, files: ["**/CLAUDE.md", "**/CLAUDE.local.md"]}
    - {host: Copilot, most: 30000, unit: chars, files: ["**/.github/agents/**"], below_front_matter: true}

rules:
  - id: not-loaded
    summary: A rule file has the name and the front matter that its host asks for
    kind: rule
    severity: warning
    let:
      in_cursor: file.matches('**/.cursor/rules/**')
      cause: >-
        file.matches('**/.cursor/rules/**/*.md') ? 'Cursor loads only .mdc files from .cursor/rules'
        : in_cursor && !body.front_matter.contains('---') ? 'Cursor drops a rule that has no front matter'
        : file.matches(['**/.github/instructions/**', '!**/*.instructions.md']) ? 'Copilot loads only files named *.instructions.md from this folder'
        : self.?paths.orValue(null) == [] && file.matches('**/.clinerules/**') ? 'Cline never applies a rule whose `paths` is empty'
        : ''
    require: cause == '' || file.matches(params.documents) || size(self) == 0 && isBlank(body.text)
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
        - {$path: .cursor/rules/ui/QUICK_REFERENCE.md, $text: "# Buttons\n"}
        - {$path: .cursor/rules/empty.mdc, $text: "\n"}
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
      limit: params.limits.filter(it, file.matches(it.files) && it.?beside.orValue([]).all(name, file.exists(name))).first()
      unit: string(limit.value().unit)
      most: >-
        int(limit.value().?most.orValue(params.max_agents_bytes)) + (has(limit.value().below_front_matter) ? offset(body.text, unit) : 0)
    # A file that comes with a skill is read on demand, and whole.
    when: limit.hasValue() && offset(body.text) + size(bytes(body.text)) * 2 > most && !file.matches('**/skills/**')
    require: >-
      cel.bind(most, most, cel.bind(unit, unit,
        body.lines.all(text, isBlank(text) || offset(text, unit) + (unit == 'bytes' ? size(bytes(text)) : size(text)) <= most)))
    message: >-
      {{ limit.value().host }} does not load all of this file: it stops at {{ most }} {{ unit == 'bytes' ? 'bytes' : 'characters' }}, which is here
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
