# Candidates are a permanent record. These rules need --staged, --base or --history.
version: 1
pack: webcmd

rules:
  - id: never-deleted
    summary: A candidate is never deleted
    kind: [candidate, draft]
    event: delete
    when: has(old.status) || 'schema_version' in old
    require: "false"
    labels: {when: a stored candidate}
    message: a candidate was deleted
    help: Restore it. Reject a candidate that is wrong, and redact a secret in place.
    reason: >-
      Candidates are the evidence for what memory says, and the record of what was turned down.
      A draft counts once it has a status.
    basis: spec
    examples:
      pass:
        - {old: {$kind: draft}}
        - {old: {status: pending}, new: {status: rejected}}
      fail:
        - {old: {status: pending}}
        - {old: {status: rejected, $kind: draft}}

  - id: completed-is-final
    summary: An ingested or rejected candidate never changes
    kind: [candidate, draft]
    event: modify
    when: has(old.status) && old.status in ['ingested', 'rejected']
    require: sameExceptSecrets(old, self)
    labels: {at: changed since, when: it was complete}
    message: "this candidate changed after it was {{ old.status }}"
    help: Undo the change. If the same thing happened again, capture a new candidate.
    reason: A completed candidate that is reopened or reworded can be counted twice. Taking out a secret is allowed.
    basis: spec
    examples:
      pass:
        - {old: {status: pending}, new: {status: ingested}}
        - old: {status: rejected, evidence: "It took <<checksummed ghp_>> to log in"}
          new: {status: rejected, evidence: "It took [redacted] to log in"}
      fail:
        - {old: {status: rejected}, new: {status: pending}}
        - {old: {status: ingested}, new: {status: ingested, claim: Search needs no login}}
        - {old: {status: ingested, $kind: draft}, new: {$kind: draft}}

  - id: observation-is-final
    summary: A pending candidate changes only by being reviewed
    kind: candidate
    event: modify
    when: has(old.status) && old.status == 'pending'
    require: >-
      sameExceptSecrets(
        old.transformMap(field, value, field != 'status' && !(field in review_fields), value),
        self.transformMap(field, value, field != 'status' && !(field in review_fields), value))
    labels: {at: changed since, when: it was pending}
    message: this observation was rewritten after it was captured
    help: Undo the change, and capture what is new as another candidate.
    reason: >-
      A candidate records what was seen at one time. A review sets its status, role, commit, time
      and reason, and nothing else. Taking out a secret is allowed.
    basis: spec
    examples:
      pass:
        - old: {status: pending}
          new: {status: rejected, rejection_reason: It was an outage, reviewed_at: "2026-03-09T12:00:00Z"}
        - old: {evidence: "It took <<checksummed ghp_>> to log in"}
          new: {evidence: "It took [redacted] to log in"}
      fail:
        - {old: {claim: Search needs no login}, new: {claim: Search needs a login}}
        - {old: {kind: access}, new: {kind: high_consequence, status: ingested}}
        - {old: {environment: {os: Linux}}, new: {environment: {}}}
