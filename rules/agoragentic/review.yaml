# The evidence behind a memory, and the trail that its review leaves.
version: 1
pack: agoragentic

rules:
  - id: live-with-blockers
    summary: A live memory has nothing left to resolve
    kind: memory-candidate
    when: live
    require: size(self.?blockers.orValue([])) == 0 && size(self.?missing_requirements.orValue([])) == 0
    labels: {at: still unresolved, when: yet it is live}
    message: >-
      this memory is {{ self.status }}, but still has
      {{ size(self.?blockers.orValue([])) > 0 ? 'blockers' : 'missing requirements' }}
    help: Resolve them first, or put the status back to `pending_policy_review`.
    reason: The record itself says that it is not ready.
    basis: inferred
    examples:
      pass:
        - {status: approved, blockers: [], missing_requirements: []}
        - {status: approved, warnings: [seen only twice]}
        - {status: pending_policy_review, blockers: [no receipt]}
      fail:
        - {status: approved, blockers: [no receipt]}
        - {status: merged, missing_requirements: [owner review]}

  - id: needs-source
    summary: A live or receipt-backed memory cites a source
    kind: memory-candidate
    when: live || self.?receipt_backed.orValue(false)
    require: self.source_refs.exists(ref, !isBlank(ref))
    at: self.source_refs
    labels: {at: no source, when: so it needs a source}
    message: "this memory is {{ live ? self.status : 'said to be backed by a receipt' }}, but cites no source"
    help: List the receipts or runs that it came from in `source_refs`.
    reason: A memory without a source cannot be checked, nor withdrawn when its source proves wrong.
    basis: spec
    examples:
      pass:
        - {status: approved, source_refs: ["", rcpt_2201]}
        - {status: extracted, source_refs: []}
      fail:
        - {status: approved, source_refs: []}
        - {receipt_backed: true, source_refs: [" "]}

  - id: trust-needs-receipt
    summary: A live memory of a provider's trust or failure rests on a receipt
    kind: memory-candidate
    when: self.candidate_type in ['provider_trust_memory', 'failure_memory'] && live
    require: self.?receipt_backed.orValue(false)
    labels: {at: no receipt, when: so it needs a receipt}
    message: "this {{ self.candidate_type }} is {{ self.status }}, but no receipt backs it"
    help: Keep it pending until a receipt shows what happened.
    reason: >-
      These two types shape a provider's standing, which hearsay must not do.
      A sibling API of the same vendor asks for a receipt in this case.
    basis: inferred
    examples:
      pass:
        - {candidate_type: provider_trust_memory, status: approved, receipt_backed: true}
        - {candidate_type: failure_memory, status: extracted}
        - {candidate_type: reasoning_memory, status: approved}
      fail:
        - {candidate_type: provider_trust_memory, status: approved}
        - {candidate_type: failure_memory, status: merged, receipt_backed: false}

  - id: closed-needs-reason
    summary: A rejected, rolled-back or blocked memory says why
    kind: memory-candidate
    severity: warning
    when: closed
    require: >-
      (!isBlank(self.?rejection_reason.orValue('')) || self.status != 'rejected')
      && (!isBlank(self.?rollback_ref.orValue('')) || self.status != 'rolled_back')
      && (!isBlank(self.?rollback_reason.orValue('')) || self.status != 'rolled_back')
      && (self.?blockers.orValue([]).exists(blocker, !isBlank(blocker)) || self.status != 'blocked_by_policy')
    labels: {at: not recorded, when: this status needs a reason}
    message: "this memory is {{ self.status }}, but the decision is not fully recorded"
    help: >-
      Fill in {{ self.status == 'rejected' ? '`rejection_reason`'
      : self.status == 'rolled_back' ? 'both `rollback_ref` and `rollback_reason`' : '`blockers`' }}.
    reason: Without the reason, the agent proposes the same memory again and the next reviewer starts over.
    basis: inferred
    examples:
      pass:
        - {status: rejected, rejection_reason: It happened once}
        - {status: rolled_back, rollback_ref: rb_3, rollback_reason: The limit was lifted}
        - {status: blocked_by_policy, blockers: [private context]}
        - {status: expired}
      fail:
        - {status: rejected, rejection_reason: null}
        - {status: rolled_back, rollback_ref: rb_3}
        - {status: rolled_back, rollback_reason: The limit was lifted}
        - {status: blocked_by_policy, blockers: []}

  - id: review-time
    summary: A review has a real time, no earlier than the candidate
    kind: memory-candidate
    severity: warning
    when: has(self.reviewed_at) && type(self.reviewed_at) == string
    require: >-
      isTimestamp(self.reviewed_at)
      && (!isTimestamp(self.?created_at.orValue('')) || timestamp(self.reviewed_at) >= timestamp(self.created_at))
    at: self.reviewed_at
    labels: {at: the time of the review}
    message: >-
      {{ isTimestamp(self.reviewed_at) ? 'the review is dated before the candidate was created'
      : 'the time of the review is not an RFC 3339 time' }}
    help: Write when the review took place, in the form 2026-03-02T09:00:00Z.
    reason: A review that cannot be placed after the candidate cannot have been a review of it.
    basis: inferred
    examples:
      pass:
        - {created_at: "2026-03-02T09:00:00Z", reviewed_at: "2026-03-02T09:00:00Z"}
        - {created_at: "2026-03-02T09:00:00Z", reviewed_at: "2026-03-02T05:00:00-05:00"}
        - {reviewed_at: "2020-01-01T00:00:00Z", $without: [created_at]}
      fail:
        - {created_at: "2026-03-02T09:00:00Z", reviewed_at: "2026-03-02T10:00:00+02:00"}
        - {reviewed_at: "2026-03-03"}
        - {reviewed_at: ""}

  - id: unique-id
    summary: No two candidates share an id
    kind: memory-candidate
    group_by: self.candidate_id
    require: size(group) == 1
    labels: {at: this id, group: the same id}
    message: "{{ size(group) }} candidates have the id {{ self.candidate_id }}"
    help: Give each its own id, or remove the copy.
    reason: Approvals and rollbacks refer to a candidate by its id, so a twin could borrow another's approval.
    basis: inferred
    examples:
      pass:
        - [{candidate_id: mc_1}, {candidate_id: mc_2}]
      fail:
        - [{candidate_id: mc_1}, {candidate_id: mc_1, status: rejected}]
