# Links that lead nowhere, and notes that nothing leads to.
version: 1
pack: memory

rules:
  - id: dead-link
    summary: A link leads to a file or a note that exists
    kind: [index, note, instructions/file, instructions/rule, skill/skill, skill/subagent, skill/command, skill/resource]
    severity: warning
    let:
      is_memory: file.name == 'MEMORY.md' || file.full_path.contains('/memor') || file.full_path.contains('-memory')
      # A note or a skill may be about templates without being one.
      is_template: >-
        cel.bind(path, file.path.lowerAscii(), path.contains('/examples/') || path.contains('template') && (
          file.name == 'SKILL.md' ? path.endsWith('template/skill.md') || path.replace(file.folder.lowerAscii() + '/skill.md', '').contains('template')
          : !is_memory || path.endsWith('template.md') || path.replace(file.name.lowerAscii(), '').contains('template')))
      is_personal: file.personal || file.full_path.contains('/.claude/projects/')
      links: "body.text.contains('](') || body.text.contains(']:') ? body.links : []"
      # With a bare space it is no link to Markdown, but an agent follows it all the same.
      spaced_links: >-
        !body.text.contains('](') || !body.text.split('](').exists(nth, rest, nth > 0 && rest.split(')', 2)[0].contains(' ')) ? []
        : body.text.findAll(r'\]\([^()\s"<:]+( [^()\s"]+)+\.[a-z]{2,4}\)').filter(found, !inCode(found)).map(found, found.find(r'[^\]()]+'))
      wiki_links: "body.text.contains('[[') ? body.wiki_links : []"
      serena_names: >-
        !file.full_path.contains('/.serena/memories/') || !body.text.contains('`mem:') ? []
        : body.code.filter(code, code.startsWith('mem:') && !code.startsWith('mem:global/'))

      path_of(link): percentDecode(link.split('#')[0].split('?')[0])
      climbs_out(path): size(path.split('/').filter(step, step == '..')) >= size(file.path.split('/'))
      # A link that leaves the project and comes back into it works in one checkout only.
      comes_back(path): >-
        cel.bind(steps, path.split('/').filter(step, step != '..'), [1, 2, 3].exists(skipped, size(steps) >= skipped + 2
          && file.exists('/' + steps.transformList(nth, step, nth >= skipped, step).join('/'))))
      # What cannot be looked up: a web address, another machine's path, or a stand-in such as `url` or `{name}.md`.
      is_elsewhere(path): >-
        path == '' || path.split('/')[0].contains(':') || path.startsWith('~') || path.startsWith('//')
        || path.startsWith('/') && !(size(path.split('/')) == 2 && path.contains('.') || file.exists('/' + path.split('/')[1]))
        || climbs_out(path) && !comes_back(path) || is_personal && path.contains('/')
      # No agent looks at a picture.
      is_stand_in(path): >-
        path.matches(r'(?i)\.(png|jpe?g|gif|webp|svg)$') || file.name != 'MEMORY.md' && !path.matches(r'\.[A-Za-z0-9]{1,5}(:[\d-]+)?$|/$')
        || path.matches(r'(?i)[{}<>$*\[\]|]|\.\.\.|…|(^|/)(path/to|your[-_]|xxx|(file|filename|name|link|url|image|foo)\.\w+$)|YYYY|NNN')
      # An agent also reads a path from the project's root, or from the skill's folder.
      is_in_project(path): file.exists('/' + path) || file.exists('../' + path) || !path.startsWith('.') && path.contains('/') && size(git.find(path)) > 0
      finds_file(link): >-
        cel.bind(path, path_of(link), is_elsewhere(path) || !climbs_out(path) && (
          file.exists(path) || file.exists(link) || file.exists(path.split(':')[0])
          || file.name != 'MEMORY.md' && is_in_project(path.split(':')[0]) || is_stand_in(path) || git.ignores(path)))

      # A wiki link may give a file's stem or its `name`, with `_` for `-`, and without a type before it.
      slug(name): >-
        cel.bind(text, name.split('/').last().value().lowerAscii().replace('.md', '').replace('_', '-').replace(' ', '-'),
          ['user-', 'feedback-', 'project-', 'reference-'].exists(prefix, text.startsWith(prefix)) ? text.split('-', 2)[1] : text)
      is_listed(name): cel.bind(all, file.list('.'), ['', 'project_', 'feedback_', 'reference_'].exists(prefix, prefix + name in all))
      finds_note(name): >-
        file.exists(name + '.md') || is_listed(name.replace('-', '_') + '.md') || cel.bind(wanted, slug(name), file.list('.').exists(other, slug(other) == wanted)
          || !name.matches(r'^[\pL\pN][\pL\pN_./ -]*$') || name.matches(r'^([A-Z]+-)?\d+$')
          || body.lines[line(name) - line(body.text)].matches(r'(?i)\b(syntax|format|example|if (it|that) .*exists)\b|格式|语法|示例')
          || file.list('.').exists(other, other.endsWith('.md')
            && slug(file.text(other).orValue('').find(r'(?m)^ *name: .*').replace('name:', '').replace('"', '').trim()) == wanted)
          || size(git.find(name + '.md')) > 0)
      finds_memory(name): >-
        cel.bind(path, name.substring(4).replace('.md', '') + '.md',
          ['', '../', '../../'].exists(up, file.exists(up + path)) || !path.matches(r'^[\w/.-]+\.md$'))
    # The links of a template are for the file that is made from it.
    when: "!is_template"
    each: >-
      (links + spaced_links).map(target, {'target': target, 'form': 'link'})
      + wiki_links.map(target, {'target': target, 'form': 'wiki'})
      + serena_names.map(target, {'target': target, 'form': 'serena'})
    require: "item.form == 'link' ? finds_file(item.target) : item.form == 'wiki' ? finds_note(item.target) : finds_memory(item.target)"
    at: item.target
    message: >-
      {{ item.form == 'link' ? 'this links to ' + item.target : item.form == 'wiki' ? 'this links to the note ' + item.target
      : "this names Serena's memory " + item.target.substring(4) }},
      which {{ item.form == 'link' && climbs_out(item.target) ? 'leaves the project and works in one checkout only' : 'does not exist' }}
    help: Correct the link, or remove it if what it led to is gone.
    reason: >-
      The agent takes the link for something that it knows, and finds nothing when it looks.
      Links out of the project, stand-ins and files that git ignores are not checked.
    basis: spec
    examples:
      pass:
        - $path: .agents/memory/MEMORY.md
          $text: "- [Releases](release%20steps.md#tags), [again](release steps.md)\n"
          $files: {.agents/memory/release steps.md: Tag first.}
        - $path: .agents/memory/MEMORY.md
          $text: |
            - [Status](https://example.com/status), [top](#top), [mine](~/notes.md)
            - [Logs](/var/log/app.log), [next door](../../../other/README.md)
            - Write entries as `[title](file.md)`
        - $path: .agents/memory/a.md
          $kind: note
          $text: "See [[release-plan]], [[Old name]], [the guide](docs/guide.md), [a link](url), ![a shot](ui.png), [[ADR-22]] and `[[ -f x ]]`.\n"
          $files: {.agents/memory/project_release_plan.md: Plan., .agents/memory/b.md: "---\nname: old-name\n---\n", docs/guide.md: Guide.}
        - {$path: .serena/memories/a.md, $kind: note, $text: "See `mem:b`.\n", $files: {.serena/memories/b.md: B}}
        - {$path: skills/skill-template/SKILL.md, $kind: skill/skill, $text: "Read [the API](references/api.md).\n"}
      fail:
        - {$path: .agents/memory/MEMORY.md, $text: "- [Releases](releases.md#tags)\n"}
        - {$path: .agents/memory/MEMORY.md, $text: "- [Read me](../../README.md)\n"}
        - {$path: .agents/memory/MEMORY.md, $text: "- [Read me](/README.md)\n"}
        - {$path: .agents/memory/MEMORY.md, $text: "- [Plan](release plan.md)\n"}
        - {$path: .agents/memory/MEMORY.md, $text: "- [Plan](release plan.md), <https://example.com>\n"}
        - {$path: .agents/memory/a.md, $kind: note, $text: "See [[release-plan]].\n"}
        - {$path: .agents/memory/mail_templates.md, $kind: note, $text: "See [the list](list.md).\n"}
        - {$path: CLAUDE.md, $kind: instructions/file, $text: "See [[release-plan]].\n"}
        - {$path: skills/templates/SKILL.md, $kind: skill/skill, $text: "Read [the API](references/api.md).\n"}
        - {$path: .serena/memories/a.md, $kind: note, $text: "See `mem:gone`.\n"}
        - {$path: skills/tags/SKILL.md, $kind: skill/skill, $text: "Read [the API](references/api.md).\n"}
        - {$path: CLAUDE.md, $kind: instructions/file, $text: "[Guide](../shop/docs/guide.md)\n", $files: {docs/guide.md: Guide.}}

  - id: orphan
    summary: Each note beside an index is mentioned by some other file of that memory
    kind: note
    severity: warning
    let:
      index: file.text('MEMORY.md').orValue('')
      names: >-
        cel.bind(dashed, file.stem.replace('_', '-'), [file.stem, dashed, '[[' + dashed.split('-', 2).last().value() + ']]']
          + (type(self.?name.orValue(null)) == string ? ['[[' + self.name + ']]'] : []))
      # `project_auth.md` is no mention of `auth.md`.
      mentions_this(text): >-
        names.exists(name, text.contains(name) && cel.bind(pieces, text.split(name),
          pieces.exists(nth, before, nth + 1 < size(pieces) && !before.endsWith('_') && !before.endsWith('-'))))
    # A name in capitals is found by convention, and so is a dated one.
    when: >-
      (file.full_path.contains('/.claude/') || file.full_path.contains('/.agents/memory/'))
      && (file.stem != file.stem.upperAscii() || file.stem == file.stem.lowerAscii() && !file.stem.startsWith('20'))
    # An index without links is a note itself, and one with a pattern may mean any note.
    require: >-
      index.contains('(' + file.name) || !index.contains('.md)') || index.contains('-*`') || index.contains('_*`')
      || mentions_this(percentDecode(index))
      || file.list('.').exists(other, other.endsWith('.md') && other != file.name && mentions_this(file.text(other).orValue('')))
    at: "size(self) > 0 ? body.front_matter.find('---') : body.lines.first()"
    message: neither MEMORY.md nor any note beside it mentions this note
    help: Add a line for it to MEMORY.md, or delete it.
    reason: The agent loads only the index, and opens the notes that it names. This one is never read.
    basis: inferred
    examples:
      pass:
        - {$path: .claude/memory/a.md, $text: A, $files: {.claude/memory/MEMORY.md: "- [A](a.md)"}}
        - {$path: .claude/memory/deep.md, $text: D, $files: {.claude/memory/MEMORY.md: "- [B](b.md)", .claude/memory/b.md: See deep.md.}}
        - {$path: .serena/memories/a.md, $text: A}
      fail:
        - {$path: .claude/memory/lost.md, $text: L, $files: {.claude/memory/MEMORY.md: "- [B](b.md)", .claude/memory/b.md: B}}
        - {$path: .claude/memory/auth.md, $text: A, $files: {.claude/memory/MEMORY.md: "- [Logins](project_auth.md)"}}
        - {$path: .claude/memory/笔记.md, $text: A, $files: {.claude/memory/MEMORY.md: "- [B](b.md)"}}
