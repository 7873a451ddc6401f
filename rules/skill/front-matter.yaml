# What a host reads before it decides to use a skill or a subagent.
version: 1
pack: skill

rules:
  - id: name
    summary: A skill has a well-formed name, the same as its folder's
    kind: skill
    severity: warning
    # A skill at the root of a repository lies in whatever folder it is cloned to.
    require: name_fits && (name == file.folder || file.folder == '')
    message: >-
      {{ name == null || name == '' ? 'the skill has no name'
      : type(name) != string ? "the skill's name is not text"
      : size(name) > 64 ? "the skill's name is longer than 64 characters"
      : !name_fits ? "the skill's name may hold only lower-case letters, digits and single inner hyphens"
      : 'the skill is named ' + name + ', but its folder is ' + file.folder }}
    help: Give the skill and its folder one name, such as `release-notes`.
    reason: Hosts find a skill by its folder and call it by its name, and a strict one refuses it when they differ.
    basis: spec
    examples:
      pass:
        - {$path: skills/mp3-tags/SKILL.md, $text: "---\nname: mp3-tags\n---\n"}
        - {$path: SKILL.md, $text: "---\nname: mp3-tags\n---\n"}
      fail:
        - {$path: skills/tags/SKILL.md, $text: "---\nname: mp3-tags\n---\n"}
        - {$path: skills/Tags/SKILL.md, $text: "---\nname: Tags\n---\n"}
        - {$path: skills/mp3--tags/SKILL.md, $text: "---\nname: mp3--tags\n---\n"}
        - {$path: skills/tags/SKILL.md, $text: "---\nname: [tags]\n---\n"}
        - {$path: skills/tags/SKILL.md, $text: "# Tags\n"}

  - id: description
    summary: A skill has a description of at most 1,024 characters
    kind: skill
    severity: warning
    require: type(description) == string && !isBlank(description) && size(description) <= 1024
    message: >-
      {{ description != null && type(description) != string ? "the skill's description is not text"
      : isBlank(description) ? 'the skill has no description'
      : "the skill's description has " + string(size(description)) + ' characters, more than the 1,024 allowed' }}
    help: Say in a few sentences what the skill does and when to use it.
    reason: The description is all that an agent knows of a skill when it decides whether to load it.
    basis: spec
    examples:
      pass:
        - {$path: skills/tags/SKILL.md, $text: "---\ndescription: Edits the tags of MP3 files\n---\n"}
        - {$path: skills/tags/SKILL.md, $text: "---\ndescription: <<alnum 1024>>\n---\n"}
      fail:
        - {$path: skills/tags/SKILL.md, $text: "---\nname: tags\n---\n"}
        - {$path: skills/tags/SKILL.md, $text: "---\ndescription: ' '\n---\n"}
        - {$path: skills/tags/SKILL.md, $text: "---\ndescription: [to do]\n---\n"}
        - {$path: skills/tags/SKILL.md, $text: "---\ndescription: <<alnum 1025>>\n---\n"}

  - id: bypasses-permissions
    summary: A subagent does not switch off permission prompts
    kind: subagent
    severity: warning
    require: self.?permissionMode.orValue('') != 'bypassPermissions'
    message: this subagent may use its tools without asking for permission
    help: Remove `permissionMode`, and list what the subagent needs under `tools`.
    reason: An agent that writes such a file gives itself a way round the prompts that its owner relies on.
    basis: inferred
    examples:
      pass:
        - {$path: .claude/agents/tester.md, $text: "---\nname: tester\npermissionMode: plan\n---\n"}
        - {$path: .claude/agents/tester.md, $text: "---\nname: tester\n---\nNever use bypassPermissions.\n"}
      fail:
        - {$path: .claude/agents/tester.md, $text: "---\nname: tester\npermissionMode: bypassPermissions\n---\n"}
