# Skills and subagents: Markdown files that give an agent new abilities. Hosts add keys of their
# own and load leniently, so these kinds have no schema and a fault of form is only a warning.
version: 1
pack: skill

kinds:
  skill:
    files: ["**/SKILL.md"]
    syntax: warning

    let:
      name: self.?name.orValue(null)
      description: self.?description.orValue(null)
      name_fits: type(name) == string && size(name) <= 64 && name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')

  subagent:
    files:
      - "**/.claude/agents/**/*.md"
      - "!**/{AGENTS,CLAUDE,README}.md"
    syntax: warning
