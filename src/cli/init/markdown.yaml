# A first policy for the Markdown that steers this project's agents: change it to fit.
# `candlint explain memory/note` shows what a kind claims, and `candlint schema policy` describes every key.
version: 1
pack: team

rules:
  - id: not-expired
    # Built-in kinds: notes, their index, files such as AGENTS.md, and rule folders.
    kind: &memory [memory/note, memory/index, instructions/file, instructions/rule]
    severity: warning
    # Both are CEL expressions. `self` is the front matter.
    when: has(self.expires)
    require: date(self.expires) > now
    message: "this expired on {{ self.expires }}"
    help: Delete it, or check it and give it a later date.
    reason: An agent cannot tell that a workaround is no longer needed.
    examples:
      pass: [{expires: "2999-01-01"}]
      fail: [{expires: "2020-01-01"}]

  - id: no-skipped-hooks
    kind: *memory
    severity: warning
    # `body` is the text below the front matter. The rule runs for each match, and underlines it.
    each: body.text.findAll('(?m)^ *git (commit|push) .*--no-verify')
    require: "false"
    message: this tells agents to skip the project's git hooks
    help: Say how to make the hooks pass instead.
    reason: An agent runs the commands that it remembers.
    examples:
      pass: [{$text: "Never use `--no-verify`.\n"}]
      fail: [{$text: "```sh\ngit commit --no-verify\n```\n"}]
