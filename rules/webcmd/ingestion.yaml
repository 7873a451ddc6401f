# Rules on when observations may become memory. The reviewer must still judge whether two claims
# really match, and whether an urgent one conflicts with existing memory: no file shows that.
version: 1
pack: webcmd

rules:
  - id: review-fields
    summary: The role, commit, review time and reason fit the status
    kind: candidate
    when: self.status in ['pending', 'ingested', 'rejected']
    require: size(unfit_fields) == 0
    at: self[unfit_fields[0]]
    labels: {at: does not fit the status, when: its status}
    message: >-
      this candidate is {{ self.status }}, but has
      {{ unfit_fields.map(field, (field in due_fields ? 'no ' : 'a value in ') + field).join(' and ') }}
    help: Restore the file, and let a webcmd checkpoint record the review.
    reason: >-
      A pending candidate has none of the four. An ingested one has a role, a commit and a time;
      a rejected one has a time and a reason. webcmd refuses any other mix.
    basis: spec
    examples:
      pass:
        - {status: pending}
        - {status: ingested, evidence_role: supporting, memory_commit: 4f1c2ab, reviewed_at: "2026-03-09T12:00:00Z"}
        - {status: rejected, rejection_reason: It was an outage, reviewed_at: "2026-03-09T12:00:00Z"}
      fail:
        - {status: pending, evidence_role: supporting}
        - {status: ingested, evidence_role: supporting, reviewed_at: "2026-03-09T12:00:00Z"}
        - {status: rejected, reviewed_at: "2026-03-09T12:00:00Z"}
        - {status: rejected, rejection_reason: It was an outage, reviewed_at: "2026-03-09T12:00:00Z", memory_commit: 4f1c2ab}

  - id: two-dates
    summary: Memory rests on observations from two dates, unless all are of high consequence
    kind: candidate
    when: ingested && !isBlank(self.memory_commit)
    group_by: self.memory_commit
    within: directory
    require: >-
      size(group.map(c, c.observed_date_utc).distinct()) >= 2
      || group.all(c, c.kind == 'high_consequence')
    at: self.observed_date_utc
    labels: {at: the only date, group: the same date}
    message: "this went into memory on the evidence of one day, {{ self.observed_date_utc }}"
    help: Keep an observation pending until it is made again on another day.
    reason: >-
      What a site does on one day may be an outage or an experiment. Only a `high_consequence`
      warning is too urgent to wait. Candidates that share a `memory_commit` were ingested together.
    basis: spec
    examples:
      pass:
        - - {status: ingested, memory_commit: 4f1c2ab, observed_date_utc: "2026-03-02"}
          - {status: ingested, memory_commit: 4f1c2ab, observed_date_utc: "2026-03-05", evidence_role: dissenting}
        - - {status: ingested, memory_commit: 4f1c2ab, kind: high_consequence}
      fail:
        - - {status: ingested, memory_commit: 4f1c2ab, observed_date_utc: "2026-03-02"}
          - {status: pending, observed_date_utc: "2026-03-05"}
        - - {status: ingested, memory_commit: 4f1c2ab, observed_date_utc: "2026-03-02"}
          - {status: ingested, memory_commit: 9d03e77, observed_date_utc: "2026-03-05"}
        - - {status: ingested, memory_commit: 4f1c2ab, kind: high_consequence}
          - {status: ingested, memory_commit: 4f1c2ab, kind: access}

  - id: needs-support
    summary: Memory rests on at least one supporting observation
    kind: candidate
    severity: warning
    when: ingested && !isBlank(self.memory_commit)
    group_by: self.memory_commit
    within: directory
    require: group.exists(c, c.evidence_role != 'dissenting')
    at: self.evidence_role
    labels: {at: not supporting, group: nor is this}
    message: every observation behind this change to memory dissents from it
    help: Check what the commit published. If nothing supports it, correct the site's memory.
    reason: webcmd counts dates whatever the role, so it accepts a conclusion that all its evidence speaks against.
    basis: inferred
    examples:
      pass:
        - - {status: ingested, memory_commit: 4f1c2ab, evidence_role: supporting}
          - {status: ingested, memory_commit: 4f1c2ab, evidence_role: dissenting}
      fail:
        - - {status: ingested, memory_commit: 4f1c2ab, evidence_role: dissenting}
          - {status: ingested, memory_commit: 9d03e77, evidence_role: supporting}

  - id: draft-one-date
    summary: An ingested draft's claim was observed on two dates, unless it is of high consequence
    kind: draft
    severity: warning
    when: ingested
    group_by: normalize(self.claim)
    within: directory
    require: >-
      size(group.filter(d, has(d.observed_date_utc)).map(d, d.observed_date_utc).distinct()) >= 2
      || group.all(d, d.kind == 'high_consequence')
    at: self.claim
    labels: {at: seen on one date, group: the same date}
    message: this claim was ingested without observations from two dates
    help: Keep it pending until it is seen on another day, and give each draft its `observed_date_utc`.
    reason: >-
      Drafts do not say which were ingested together, so they are matched by the words of their
      claim. That is a guess, which is why this is a warning and `two-dates` an error.
    basis: spec
    examples:
      pass:
        - - {status: ingested, claim: Search needs no login, observed_date_utc: "2026-03-02"}
          - {status: ingested, claim: search needs  no login, observed_date_utc: "2026-03-05"}
        - - {status: ingested, kind: high_consequence}
        - - {observed_date_utc: "2026-03-02"}
      fail:
        - - {status: ingested, observed_date_utc: "2026-03-02"}
          - {status: pending, observed_date_utc: "2026-03-05"}
        - - {status: ingested, observed_date_utc: "2026-03-02"}
          - {status: ingested}
