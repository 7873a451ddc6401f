# What a failed write, a merge or a careless rewrite leaves in a file.
version: 1
pack: memory

params:
  # The tags of the calls with which agents write files.
  tool_tags: [invoke, parameter, content, function_calls, write_to_file, file_text, tool_call]
  # A pattern is tried only on a file that has one of its `words`.
  damage_signs:
    - what: an unresolved merge conflict
      words: ["\n>>>>>>> "]
      pattern: '(?m)^<{7} .*'
    - what: a stand-in where a rewrite left text out
      words: [est of, revious content, xisting content, emaining content, emaining sections]
      pattern: '(?m)^(\[|\(|<!--|\.\.\.|…|\*\(|_\()[ .…(\[]*(([Tt]he )?[Rr]est of|[Pp]revious content|[Ee]xisting content|[Rr]emaining (content|sections))[^\n]{0,50}(unchanged|the same|as before|\.\.\.|…)[^\n]{0,12}$'

rules:
  - id: damaged
    summary: A file holds nothing that a failed write or a merge left behind
    kind: [index, note, instructions/file, instructions/rule, skill/skill, skill/subagent, skill/command]
    severity: warning
    let:
      holds(text): body.text.contains(text)
      # A closing tag without an opening one is the end of the call that wrote the file.
      stray_tags: "holds('</') ? params.tool_tags.filter(tag, holds('</' + tag + '>') && !holds('<' + tag + '>') && !holds('<' + tag + ' ')) : []"
      signs: >-
        params.damage_signs.filter(sign, sign.words.exists(word, holds(word)))
        + (stray_tags == [] ? [] : [{'what': 'a tag of the tool call that wrote it', 'pattern': '(?m)</(' + stray_tags.join('|') + ')>[ \\t]*$'}])
      second_front_matter: >-
        size(self) > 0 && body.text.trim().startsWith('---\n') ? body.text.findAll(r'^\s*---\n[\w-]+:.*\n(?:[\w #-].*\n)*?---\n') : []
      # A model pairs fences by their number, also where Markdown does not, as directly inside a tag.
      # An open block with no heading in it is just the file's last example.
      has_odd_fences: (holds('```') || holds('~~~')) && size(body.text.findAll(r'(?m)^[ \t>*-]*(```[^`\n]*$|~~~)')) % 2 == 1
      open_fences: "has_odd_fences ? body.blocks.filter(it, !it.closed && it.text.contains('## ') && body.text.endsWith(it.text)) : []"
    each: >-
      signs.map(sign, body.text.findAll(sign.pattern).filter(it, !inCode(it)).first().optMap(it, {'at': it, 'what': sign.what})).unwrapOpt()
      + second_front_matter.map(it, {'at': it.find('---'), 'what': 'a second front matter, which its host reads as text'})
      + open_fences.map(it, {'at': it.language, 'what': 'a code fence that is never closed, so that the rest reads as code'})
    require: "false"
    at: item.at
    message: "the file holds {{ item.what }}"
    help: Restore what the file should say here; its git history may have it.
    reason: The agent reads the file as it is, and takes the remains for what it knows. Text in code is left alone.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "```\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n</invoke>\n```\n\nTitle\n=======\n"}
        - {$path: memory-bank/a.md, $text: "Build it:\n\n```sh\nmake\n"}
        - {$path: memory-bank/a.md, $text: "<example>\n```\nfirst()\n\nsecond()\n```\n</example>\n\nMore.\n"}
        - {$path: memory-bank/a.md, $text: "<content>\nThe rest of the team is unchanged...\n</content>\n"}
        - {$path: memory-bank/a.md, $text: "---\nname: a\n---\n\n---\n\nText between rules.\n\n---\n"}
      fail:
        - {$path: memory-bank/a.md, $text: "<<<<<<< HEAD\nOnce.\n=======\nTwice.\n>>>>>>> topic\n"}
        - {$path: memory-bank/a.md, $text: "Retry once.\n</content>\n</invoke>\n"}
        - {$path: memory-bank/a.md, $text: "---\npermalink: a\n---\n---\nname: a\n---\n"}
        - {$path: memory-bank/a.md, $text: "# A\n\n[... rest of the file unchanged ...]\n"}
        - {$path: memory-bank/a.md, $text: "```sh\nmake\n\n## Next\n"}
        - {$path: memory-bank/a.md, $text: "Fence code with ```.\n\n```sh\nmake\n\n## Next\n"}

  - id: repeated
    summary: No index row stands twice in a file, and no long paragraphs are repeated
    kind: [index, note, instructions/file]
    severity: warning
    once: true
    let:
      is_long(text): size(text) >= 120 || file.name == 'MEMORY.md' && text.contains('.md)')
      # Without a line that stands twice there is no need to parse the file.
      has_repeats: body.repeated_lines.exists(text, size(text) >= 60 || file.name == 'MEMORY.md' && (size(text) >= 40 || text.contains('.md)')))
      long: body.paragraphs.filter(text, is_long(text))
    # A log repeats what happened twice.
    when: has_repeats && file.role != 'history'
    # The first of the paragraphs that is not the next of the distinct ones repeats an earlier one.
    # Outside an index, a single repeat is usually meant, and costs little.
    each: >-
      cel.bind(all, long, cel.bind(firsts, all.distinct(), size(all) - size(firsts) < (file.name == 'MEMORY.md' ? 1 : 2) ? []
        : [all.transformList(nth, text, nth >= size(firsts) || firsts[nth] != text, text)[0]]))
    require: "false"
    message: "this repeats line {{ line(long.filter(text, text == item)[0]) }} word for word"
    help: Delete one of the two.
    reason: An agent that appends without reading fills its own context, and the two copies drift apart at the next edit.
    basis: inferred
    examples:
      pass:
        - {$path: .claude/memory/MEMORY.md, $text: "- [A](a.md) - when to retry\n- [A](a.md) - when to stop\n"}
        - {$path: memory-bank/a.md, $kind: note, $text: "- Done\n- Done\n"}
        - {$path: memory-bank/a.md, $kind: note, $text: "The import reads each sheet twice, first for its headings and then for its rows, because the headings may span several lines.\n\nThe import reads each sheet twice, first for its headings and then for its rows, because the headings may span several lines.\n\n"}
      fail:
        - {$path: .claude/memory/MEMORY.md, $text: "- [A](a.md) - when to retry\n- [A](a.md) - when to retry\n"}
        - {$path: memory-bank/a.md, $kind: note, $text: "The import reads each sheet twice, first for its headings and then for its rows, because the headings may span several lines.\n\nThe import reads each sheet twice, first for its headings and then for its rows, because the headings may span several lines.\n\nThe import reads each sheet twice, first for its headings and then for its rows, because the headings may span several lines.\n\n"}
