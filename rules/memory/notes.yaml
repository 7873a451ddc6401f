# Notes and their index: what the agent would fail to load, or load wrongly.
version: 1
pack: memory

rules:
  - id: index-too-long
    summary: An index is no longer than what its agent loads
    kind: index
    severity: warning
    when: under_claude
    require: >-
      body.lines.all(text, isBlank(text)
        || line(text) <= params.max_index_lines && offset(text) + size(bytes(text)) <= params.max_index_bytes)
    message: >-
      the agent never sees the index from here on: it loads only the first
      {{ params.max_index_lines }} lines or {{ params.max_index_bytes }} bytes
    help: Keep to one short line for each note, and move the details into the notes.
    reason: The rest is cut off when the index is loaded, and the newest entries are usually at the end.
    basis: spec
    examples:
      pass:
        - {$path: .claude/memory/MEMORY.md, $text: "- one\n- two\n\n", $params: {max_index_lines: 2}}
        - {$path: .claude/memory/MEMORY.md, $text: "- one\n- two", $params: {max_index_bytes: 11}}
        - {$path: .agents/memory/MEMORY.md, $text: "- one\n- two\n- three\n", $params: {max_index_lines: 2}}
      fail:
        - {$path: .claude/memory/MEMORY.md, $text: "- one\n- two\n- three\n", $params: {max_index_lines: 2}}
        - {$path: .claude/memory/MEMORY.md, $text: "- one\n- thé", $params: {max_index_bytes: 11}}

  - id: dead-link
    summary: An index links only to files that exist
    kind: index
    severity: warning
    each: project_links
    require: file.exists(percentDecode(item.split('#')[0].split('?')[0])) || file.exists(item)
    message: "the index links to {{ item }}, which does not exist"
    help: Correct the link, or remove the entry if the note is gone.
    reason: >-
      The agent takes the entry for something that it knows, and finds nothing when it looks.
      Links that lead out of the project are not judged.
    basis: spec
    examples:
      pass:
        - $path: .agents/memory/MEMORY.md
          $text: "- [Releases](release%20steps.md#tags)\n"
          $files: {.agents/memory/release steps.md: Tag first.}
        - $path: .agents/memory/MEMORY.md
          $text: |
            - [Status](https://example.com/status), [top](#top), [mine](~/notes.md)
            - [Logs](/var/log/app.log), [next door](../../../other/README.md)
            - Write entries as `[title](file.md)`
      fail:
        - {$path: .agents/memory/MEMORY.md, $text: "- [Releases](releases.md#tags)\n"}
        - {$path: .agents/memory/MEMORY.md, $text: "- [Read me](../../README.md)\n"}
        - {$path: .agents/memory/MEMORY.md, $text: "- [Read me](/README.md)\n"}

  - id: cut-value
    summary: No unquoted name or description is cut short by a comment sign
    kind: [index, note, skill/skill, skill/subagent]
    severity: warning
    each: >-
      [self, self.?metadata.orValue({})].filter(fields, type(fields) == map)
        .map(fields, [?fields.?name, ?fields.?description]).flatten()
    require: >-
      !source(item).matches('(?s)^([^"\'|>\\[{].*)?[ \\t]#')
      || type(item) == string && [',', '}'].exists(end, source(item).startsWith(item + end))
    message: "YAML reads ` #` as the start of a comment, so the rest of this value is lost"
    help: Put the whole value in quotes.
    reason: >-
      The front matter stays valid, so nothing complains, but the agent chooses what to read
      by a name or description that stops halfway.
    basis: spec
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "---\ndescription: 'Fixed in PR #12'\n---\n"}
        - {$path: memory-bank/a.md, $text: "---\ndescription: Notes on C# builds\n---\n"}
        - {$path: memory-bank/a.md, $text: "---\ndescription: >\n  Fixed in PR #12\n---\n"}
        - {$path: memory-bank/a.md, $text: "---\nmetadata: {name: a, more: 'b #1'}\n---\n"}
      fail:
        - {$path: memory-bank/a.md, $text: "---\ndescription: Fixed in PR #12\n---\n"}
        - {$path: memory-bank/a.md, $text: "---\ndescription: Fixed\n  in PR #12\n---\n"}
        - {$path: memory-bank/a.md, $text: "---\ndescription: #1 rule\n---\n"}
        - {$path: memory-bank/a.md, $text: "---\nmetadata:\n  name: Bug #7\n---\n"}
        - {$path: triage/SKILL.md, $text: "---\ndescription: Posts to #alerts\n---\n", $kind: skill/skill}

  - id: home-path
    summary: A note holds no path in a user's home folder
    kind: note
    severity: warning
    forbid: home-folder
    once: true
    message: "the note holds {{ found }}"
    help: Write the path from the project's root, or start it with `~`.
    reason: The path gives away a user's name, and is wrong on every other machine.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "The cache is in ~/.cache/atlas.\n"}
      fail:
        - {$path: memory-bank/a.md, $text: "The cache is in /home/maya/.cache/atlas.\n"}
