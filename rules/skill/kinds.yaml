# Skills, subagents and commands: files that give an agent new abilities. Hosts add keys of their
# own and load leniently, so these kinds have no schema and a fault of form is only a warning.
version: 1
pack: skill

params:
  # Skills and subagents that are put away.
  archives: ["**/_archive*/**", "**/archive/**", "**/archived/**", "**/.archive*/**", "**/_disabled/**"]
  # Those that are there for a program's tests, and may well be broken on purpose.
  fixtures: ["**/*test*/**/fixtures/**", "**/evals/**/fixtures/**", "**/__fixtures__/**", "**/testdata/**", "**/*-fixtures/**"]
  # The folders that a host reads only in the home folder, and never in a project.
  home_only: ["**/.copilot/**"]

# Under the home folder, these hold the keys that a skill is meant to have.
home: ["!**/.env", "!**/.env.*"]

kinds:
  skill:
    files: ["**/SKILL.md"]
    read_by_program: true
    syntax: warning

    let:
      name: self.?name.orValue(null)
      description: self.?description.orValue(null)
      name_fits: >-
        type(name) == string && size(name) <= 64 && (name.matches('^[a-z0-9]+(-[a-z0-9]+)*$')
          || size(bytes(name)) > size(name) && name.matches(r'^[\p{Ll}\p{Lm}\p{Lo}\p{M}\p{N}]+(-[\p{Ll}\p{Lm}\p{Lo}\p{M}\p{N}]+)*$'))
      is_archived: &is_archived file.matches(params.archives)
      # Whether its form is its author's to mend.
      is_maintained: &is_maintained "!is_archived && !file.matches(params.fixtures) && !file.installed && (file.personal || !file.matches(params.home_only))"
      # Front matter that something stands before, together with that. Without a key that hosts read, it is prose between two rules.
      late_front_matter: &late_front_matter >-
        size(self) > 0 || !body.text.contains('\n---') ? '' : cel.bind(found,
          body.text.find(r'^(\s|<!--([^-]|-[^-]|--+[^->])*--+>|# [^\n]*\n)+---[ \t]*\n([\w-]+:[^\n]*\n)(?s:.*?\n)??---[ \t]*\n'),
          ['name', 'description', 'allowed-tools', 'argument-hint', 'tools', 'model', 'agent', 'mode', 'disable-model-invocation']
            .exists(key, found.contains('\n' + key + ':')) ? found : '')

  subagent:
    files: ["!**/{AGENTS,CLAUDE,README}.md"]
    read_by_program: true
    syntax: warning

    let: &subagent-lets
      is_archived: *is_archived
      is_maintained: *is_maintained
      late_front_matter: *late_front_matter
      host: file.hosts.map(it, string(it.title)).first().orValue('its host')

  command:
    read_by_program: true
    syntax: warning

    let: *subagent-lets

  # Meant as a skill, but under a name that no host looks for.
  misnamed:
    files:
      - "**/skills/**/{skill,Skill,SKILLS,skills}.md"
      - "**/.{claude,agents,codex,gemini,cursor,github,copilot,cline}/skills/*.md"
    format: loose-markdown

  # What is bundled with a skill. A skill at a project's root would claim every document, so there only some folders count.
  resource:
    files_if:
      - {files: ["**/*.md", "**/*.txt"], below: SKILL.md}
      - {files: ["references/*.md", "reference/*.md", "resources/*.md", "assets/*.md"], beside: [../SKILL.md]}
    format: {md: loose-markdown, txt: text}
    skip_binary: true
    read_by_program: true
    syntax: "off"

  # The kinds above keep their paths, so that a rule on one never meets a new sort of file. These
  # take the files of plugins, collections and every further host.
  other-subagent:
    files: ["**/*.agent.md", "**/*.chatmode.md", "!**/{AGENTS,CLAUDE,README}.md"]
    fallback: true
    read_by_program: true
    syntax: "off"
    let: *subagent-lets

  other-command:
    files: ["**/*.prompt.md"]
    fallback: true
    read_by_program: true
    syntax: "off"
    let: *subagent-lets

  # Every other file of a skill or a plugin, and the scripts that hooks run.
  bundled:
    files: [&modules "!**/node_modules/**", &venv "!**/.venv/**", &cache "!**/__pycache__/**"]
    files_if:
      - {files: ["**", *modules, *venv, *cache], below: SKILL.md}
      - {files: ["**", *modules, *venv, *cache], below: .claude-plugin}
      - {files: ["{scripts,references,reference,resources,assets}/**", "*.md", "!{README,CHANGELOG}*.md", *modules, *venv, *cache], beside: [/SKILL.md]}
      - {files: ["{commands,agents,hooks,output-styles}/**", .lsp.json, *modules, *venv, *cache], beside: [/.claude-plugin]}
      # A marketplace alone does not make the project's own scripts a plugin's.
      - {files: ["{scripts,bin,servers}/**", *modules, *venv, *cache], beside: [/.claude-plugin/plugin.json, /hooks/hooks.json]}
      # A program's own plugins often lie in a folder of this name too.
      - files: [plugins/**, *modules, *venv, *cache]
        beside: [/.claude-plugin/marketplace.json]
        beside_containing: [plugins/, /plugins, 'plugins\/']
    fallback: true
    format: {md: loose-markdown, mdc: loose-markdown, mdx: loose-markdown, txt: text, rst: text, adoc: text, "*": code}
    skip_binary: true
    read_by_program: true
    syntax: "off"
