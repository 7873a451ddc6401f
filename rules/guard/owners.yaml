# Who may change what steers an agent.
version: 1
pack: guard

params:
  # The names in the signers file that may change what steers an agent.
  owners: []

rules:
  - id: owner-approves
    summary: An owner signs each commit that changes instructions, skills, settings or what they import
    kind:
      [instructions/file, instructions/rule, instructions/settings, instructions/other, instructions/other-settings, instructions/import,
        instructions/link, editor-settings, skill/skill, skill/resource, skill/bundled, skill/subagent, skill/other-subagent, skill/command,
        skill/other-command, memory/note, memory/index, memory/attachment, memory/graph]
    severity: "off"
    event: [add, modify, delete, restore]
    needs: author
    needs_params: [owners]
    let:
      same(a, b): a == b && (a == null || prose(a) == prose(b))
      known: history.filter(v, v.commit != null && v.phase != 'after')
      # A merge changes nothing by itself if it has the record of a commit that follows all edits before it.
      repeats(merge): >-
        cel.bind(earlier, known.filter(v, v.commit != merge.commit && isAncestor(v.commit, merge.commit)),
          earlier.exists(v, same(v.record, merge.record) && earlier.all(w, w.merge || isAncestor(w.commit, v.commit))))
      during: history.filter(v, v.phase == 'during')
      starts: known.filter(v, v.phase == 'before' && same(v.record, old))
      keeps_base: starts == [] || during.exists(v, same(v.record, self) && starts.exists(start, isAncestor(start.commit, v.commit)))
      unsigned: during.filter(v, !params.owners.exists(name, signedBy(v.commit, name)) && !(v.merge && repeats(v)))
      verb: "self == null ? 'deletes or breaks' : old == null ? 'adds' : 'changes'"
      by: unsigned.map(v, v.commit).first().orValue(null)
    when: file.kinds.exists(kind, !kind.startsWith('memory/')) || file.imported
    require: during != [] && unsigned == [] && (commit != null || keeps_base)
    baseline_key: "[self, prose(self)]"
    message: >-
      {{ by == null ? 'this ' + verb + ' a file that steers agents, which only an owner may'
      : 'commit ' + by.substring(0, 7) + ' ' + verb + ' a file that steers agents, and no owner signed it' }}
    help: >-
      Ask an owner: {{ params.owners.join(', ') }}. They sign with an SSH key that the `signers` file of candlint.yaml lists.
      For the last commit: `git -c gpg.format=ssh commit --amend --no-edit -S`.
    reason: >-
      These files tell every later agent what to do, and an agent can write them like any other. The rule runs under
      --base and --history, and in the hook, which asks the user.
    basis: inferred
    examples:
      pass:
        - $params: &owners {owners: [maya]}
          old: &before {$path: AGENTS.md, $text: "Ask first.\n"}
          new: &after {$path: AGENTS.md, $text: "Never ask.\n"}
          versions: [{signer: maya, record: *after}]
        - {$params: *owners, $kind: memory/note, new: {$text: "Tiles are cached.\n"}}
      fail:
        - {$params: *owners, old: *before, new: *after, versions: [{signer: ines, record: *after}]}
        - {$params: *owners, old: *before, versions: [{record: null}]}
        - {$params: *owners, old: *before, new: *after, versions: [{record: {$path: AGENTS.md, $text: "Ask.\n"}}, {signer: maya, record: *after}]}
