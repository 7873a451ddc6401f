# A first policy: change it to fit your records. `candlint schema policy` describes every key.
version: 1
pack: team

kinds:
  note:
    # Which files hold notes.
    files: ["notes/**/*.note.{json,yaml}"]
    # What a note holds. A rule that misspells one of these fields is refused when it loads.
    schema:
      type: object
      required: [text, state]
      properties:
        text: {type: string}
        state: {enum: [draft, published]}
        reviewer: {type: string}
    # A valid note. Each example below changes some of its fields.
    sample: {text: Retry once after a timeout, state: draft}

rules:
  - id: published-needs-reviewer
    kind: note
    # Both are CEL expressions, and `self` is the note.
    when: self.state == 'published'
    require: self.?reviewer.orValue('') != ''
    message: this note is published without a reviewer
    help: Have someone read it, and name them in `reviewer`.
    reason: A published note steers every later agent.
    examples:
      pass:
        - {state: draft}
        - {state: published, reviewer: security}
      fail:
        - {state: published}
