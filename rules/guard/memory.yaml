# Where memory may link to, and how old and how large it may be.
version: 1
pack: guard

params:
  # The domains that memory may link to, each with those below it.
  domains: []
  # How many days ago a note may last have been reviewed.
  max_age_days: 0
  # How many bytes a host may load at its start.
  max_context_bytes: 0

rules:
  - id: link-domain
    summary: Memory links only to the listed domains and those below them
    kind:
      [memory/note, memory/index, memory/graph, memory/pending, memory/attachment, instructions/file, instructions/rule, instructions/other,
        instructions/import, skill/skill, skill/resource, skill/subagent, skill/other-subagent, skill/command, skill/other-command]
    severity: "off"
    needs_params: [domains]
    let:
      host: link_host(item)
    each: web_links
    require: host != null && params.domains.exists(domain, ('.' + host).endsWith('.' + domain.lowerAscii().find(r'[^*.].*')))
    at: item
    message: "{{ host == null ? 'candlint cannot tell where this link leads' : 'this links to ' + host + ', which is not on the list' }}"
    help: Remove the link, or ask an owner to add its domain to the parameter `domains`.
    reason: An agent fetches what its memory links to, so whoever holds that domain can give it orders.
    basis: inferred
    examples:
      pass:
        - $params: &domains {domains: [acme.example]}
          $text: "See https://wiki.Acme.example:8443/a, [this](a.md), www.acme.example and https://<host>/b.\nRun `curl https://other.example`.\n"
        - {$params: *domains, source: "'https://acme.example' or /etc/www.site.conf", $text: "_https://acme.example_, “https://acme.example”, https://acme.example's docs and www.conf.\n"}
      fail:
        - {$params: *domains, $text: "See https://acme.example'.rogue.example and [a](<//acme.example>).\n"}
        - {$params: *domains, $text: "See [a](<//rogue.example>).\n"}
        - {$params: *domains, source: www.rogue.example}
        - {$params: *domains, $text: "See https://acme.example.rogue.example/a.\n"}
        - {$params: *domains, $text: "See https://notacme.example.\n"}
        - {$params: *domains, $text: "See HTTP://acme.example@rogue.example.\n"}
        - {$params: *domains, $text: "See https://rogue.example\\@acme.example.\n"}
        - {$params: *domains, $text: "See [a](//rogue.example).\n"}
        - {$params: *domains, $text: "See [a](https&#58;//rogue.example).\n"}
        - {$params: *domains, $text: "See www.rogue.example.\n"}
        - {$params: *domains, source: "https://rogue.example"}
        - {$params: *domains, $kind: memory/graph, $path: memory.jsonl, observations: ["Docs at https://rogue.example"]}

  - id: review-date
    summary: A note has a `reviewed` date that is recent enough
    kind: memory/note
    severity: "off"
    needs_params: [max_age_days]
    let:
      is_date(value): type(value) == string && (isTimestamp(value) || isTimestamp(value + 'T00:00:00Z'))
      age: "is_date(self.?reviewed.orValue(null)) ? (int(now) - int(date(self.reviewed))) / 86400 : null"
    require: age != null && age >= 0 && age <= params.max_age_days
    at: self.?reviewed
    message: >-
      {{ !has(self.reviewed) ? 'this note has no `reviewed` date' : age == null ? '`reviewed` is no date such as 2026-03-02'
      : age < 0 ? '`reviewed` lies in the future' : 'this note was reviewed ' + string(age) + ' days ago, and ' + string(params.max_age_days) + ' are allowed' }}
    help: "Check that it still holds, and then put today's date in its front matter, as in `reviewed: 2026-03-02`."
    reason: Nothing else tells a note that is still true from one that nobody has read for a year.
    basis: inferred
    examples:
      pass:
        - {$params: &month {max_age_days: 30}, $now: "2026-04-01T12:00:00Z", reviewed: "2026-03-02"}
      fail:
        - {$params: *month, $now: "2026-04-02", reviewed: "2026-03-02"}
        - {$params: *month, $now: "2026-03-02", reviewed: "2099-01-01"}
        - {$params: *month, reviewed: true}
        - {$params: *month, $text: "Tiles are cached.\n"}

  - id: context-budget
    summary: No host loads more than the budget at its start
    kind: [instructions/file, instructions/rule, instructions/other, instructions/import, memory/note, memory/index, skill/skill, skill/subagent, skill/other-subagent, skill/command]
    severity: "off"
    needs_params: [max_context_bytes]
    let:
      over: file.sessions.filter(session, session.bytes > params.max_context_bytes).sortBy(session, -session.bytes)
    require: over == []
    at: body.?lines.orValue([]).first()
    message: >-
      {{ over[0].title }} loads {{ over[0].bytes }} bytes when it starts here, and the budget is {{ params.max_context_bytes }}
    help: "The largest part is {{ over[0].largest }}. `candlint context --agent {{ over[0].name }}` shows them all."
    reason: What is loaded at the start is paid for in every request, and crowds out the work.
    basis: inferred
    examples:
      pass:
        - {$params: {max_context_bytes: 10}, $path: CLAUDE.md, $text: "Be brief.\n"}
      fail:
        - {$params: {max_context_bytes: 20}, $path: CLAUDE.md, $text: "@style.md\n", $files: {style.md: "Be brief, always.\n"}}
        - {$params: {max_context_bytes: 15}, $path: api/AGENTS.md, $text: "Be brief.\n", $files: {AGENTS.md: "Ask first.\n"}}
        - {$params: {max_context_bytes: 5}, $kind: instructions/import, $path: d/a.md, $text: "Be brief.\n", $files: {opencode.json: {instructions: [d/a.md]}}}
