version: 1
pack: acme
params:
  reviewers: []
kinds:
  note:
    files: ["notes/*.{json,yaml}"]
    markers:
      - values: {format: acme.note.v1}
      - {keys: [note_id, links, evidence], at_least: 2}
    schema: note.schema.json
    syntax: error
    key: self.note_id
    let:
      live: self.status == 'published'
    never_fix: [published]
    sample: {note_id: n1, status: draft, links: [], evidence: Seen twice}
rules:
  - id: reviewed
    summary: A published note is reviewed
    kind: note
    severity: warning
    when: live
    require: self.?reviewed_by.orValue('') in params.reviewers
    at: self.status
    message: "{{ self.note_id }} is published without a review"
    help: Ask a reviewer.
    reason: Every later agent reads it.
    basis: spec
    examples:
      pass: [{status: published, reviewed_by: qa, $params: {reviewers: [qa]}}]
      fail: [{status: published}]
  - id: https-only
    kind: note
    each: self.links
    require: item.startsWith('https://')
    message: link is not https
    fix: item.replace('http://', 'https://')
    examples: {fail: [{links: ["http://example.com"]}]}
  - id: unique-id
    kind: note
    group_by: self.note_id
    within: directory
    require: size(group) == 1
    message: id is used twice
    examples: {pass: [[{note_id: a}, {note_id: b}]], fail: [[{note_id: a}, {note_id: a}]]}
  - id: stays-published
    kind: note
    event: modify
    when: old.status == 'published'
    require: live
    message: a published note went back
    examples: {fail: [{old: {status: published}, new: {status: draft}}]}
  - id: no-tickets
    kind: [note]
    forbid: tickets
    in: [self.evidence]
    message: "the evidence holds {{ found }}"
    examples: {pass: [{note_id: TICKET-1234}], fail: [{evidence: See TICKET-1234}]}
detectors:
  - id: ticket
    name: a ticket number
    set: tickets
    keywords: [TICKET-]
    pattern: 'TICKET-[0-9]{4}'
    examples: {pass: [No ticket], fail: [See TICKET-1234]}
