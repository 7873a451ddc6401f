# What a failed write, a merge or a careless rewrite leaves in a file.
version: 1
pack: memory

rules:
  - id: damaged
    summary: A file holds nothing that a failed write or a merge left behind
    kind: [index, note, instructions/file, instructions/rule, skill/skill, skill/subagent, skill/command]
    severity: warning
    let:
      text: body.text
      conflicts: "text.contains('<<<<<<< ') && text.contains('\\n>>>>>>> ') ? text.findAll('(?m)^<{7} .*') : []"
      # Closing tags without an opening one are the end of the call that wrote the file.
      tool_tags: >-
        !text.contains('</') ? [] : ['invoke', 'parameter', 'content', 'function_calls', 'write_to_file', 'file_text', 'tool_call']
          .filter(tag, text.contains('</' + tag + '>') && !text.contains('<' + tag + '>') && !text.contains('<' + tag + ' '))
          .map(tag, text.findAll('(?m)</' + tag + '>[ \\t]*$')).flatten()
      second_front_matter: >-
        size(self) > 0 && text.contains('---\n') && text.trim().startsWith('---\n')
        ? text.findAll(r'^\s*---\n[\w-]+:.*\n(?:[\w #-].*\n)*?---\n').map(found, found.find('---')) : []
      stand_ins: >-
        !(text.contains('...') || text.contains('…') || text.contains('unchanged') || text.contains('the same')) ? []
        : !['rest of', 'Rest of', 'revious content', 'xisting content', 'emaining content', 'emaining sections'].exists(words, text.contains(words)) ? []
        : text.findAll(r'(?m)^(\[|\(|<!--|\.\.\.|…|\*\(|_\()[ .…(\[]*(([Tt]he )?[Rr]est of|[Pp]revious content|[Ee]xisting content|[Rr]emaining (content|sections))[^\n]{0,50}(unchanged|the same|as before|\.\.\.|…)[^\n]{0,12}$')
      open_fences: >-
        !text.contains('```') && !text.contains('~~~') ? []
        : body.blocks.filter(block, !block.closed && !isBlank(block.text) && body.text.endsWith(block.text)).map(block, block.language)
      damage: >-
        [[conflicts, 'an unresolved merge conflict'], [tool_tags, 'a tag of the tool call that wrote it'],
         [second_front_matter, 'a second front matter, which its host reads as text'],
         [stand_ins, 'a stand-in where a rewrite left text out']]
          .map(pair, pair[0].filter(found, !inCode(found)).map(found, {'at': found, 'what': pair[1]}).first()).unwrapOpt()
        + open_fences.map(fence, {'at': fence, 'what': 'a code fence that is never closed, so that the rest reads as code'})
    each: damage
    require: "false"
    at: item.at
    message: "the file holds {{ item.what }}"
    help: Restore what the file should say here; its git history may have it.
    reason: The agent reads the file as it is, and takes the remains for what it knows. Text in code is left alone.
    basis: inferred
    examples:
      pass:
        - {$path: memory-bank/a.md, $text: "```\n<<<<<<< HEAD\n=======\n>>>>>>> topic\n</invoke>\n```\n\nTitle\n=======\n"}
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
    summary: No index row and no long paragraph stands twice in a file
    kind: [index, note, instructions/file]
    severity: warning
    once: true
    let:
      is_long(text): size(text) >= 120 || file.name == 'MEMORY.md' && text.contains('.md)')
      # Without a line that stands twice there is no need to parse the file.
      has_repeats: >-
        cel.bind(lines, file.name == 'MEMORY.md' ? body.lines.filter(text, size(text) >= 40 || text.contains('.md)'))
        : body.lines.filter(text, size(text) >= 60), size(lines.distinct()) < size(lines))
      long: body.paragraphs.filter(text, is_long(text))
    # A log repeats what happened twice.
    when: >-
      has_repeats && !file.path.matches(r'20\d\d-\d\d-\d\d|transcript|observations|backup|(^|[/_.-])logs?[/_.-]')
    # The first of the paragraphs that is not the next of the distinct ones repeats an earlier one.
    each: >-
      cel.bind(all, long, cel.bind(firsts, all.distinct(),
        [?all.transformList(nth, text, nth >= size(firsts) || firsts[nth] != text, text).first()]))
    require: "false"
    message: "this repeats line {{ line(long.filter(text, text == item)[0]) }} word for word"
    help: Delete one of the two.
    reason: An agent that appends without reading fills its own context, and the two copies drift apart at the next edit.
    basis: inferred
    examples:
      pass:
        - {$path: .claude/memory/MEMORY.md, $text: "- [A](a.md) - when to retry\n- [A](a.md) - when to stop\n"}
        - {$path: memory-bank/a.md, $kind: note, $text: "- Done\n- Done\n"}
      fail:
        - {$path: .claude/memory/MEMORY.md, $text: "- [A](a.md) - when to retry\n- [A](a.md) - when to retry\n"}
