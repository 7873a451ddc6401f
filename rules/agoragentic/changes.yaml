# How a candidate may change between commits. These rules need --staged, --base or --history.
version: 1
pack: agoragentic

rules:
  - id: status-transition
    summary: A closed memory stays closed, and a merged one can only be withdrawn
    kind: memory-candidate
    event: modify
    when: has(old.status) && self.status != old.status
    require: >-
      !(old.status in ['rejected', 'expired', 'rolled_back'])
      && (old.status != 'merged' || self.status in ['rolled_back', 'expired'])
      && (old.status != 'blocked_by_policy' || !live)
    at: self.status
    message: "a memory that was {{ old.status }} cannot become {{ self.status }}"
    help: >-
      {{ old.status == 'merged' ? 'Roll it back or let it expire, and propose a new candidate.'
      : old.status == 'blocked_by_policy' ? 'Send it through review again first.'
      : 'Restore the status, and propose a new candidate with its own id.' }}
    reason: A decision means little if a later edit can undo it without a new review.
    basis: inferred
    examples:
      pass:
        - {old: {status: pending_owner_review}, new: {status: approved}}
        - {old: {status: merged}, new: {status: rolled_back}}
        - {old: {status: blocked_by_policy}, new: {status: pending_policy_review}}
        - {old: {status: rejected}, new: {status: rejected, rejection_reason: It happened once}}
      fail:
        - {old: {status: rejected}, new: {status: pending_owner_review}}
        - {old: {status: expired}, new: {status: rolled_back}}
        - {old: {status: merged}, new: {status: approved}}
        - {old: {status: blocked_by_policy}, new: {status: approved}}

  - id: approval-is-stale
    summary: What the owner approved does not change under the same approval
    kind: memory-candidate
    event: modify
    when: >-
      (approved || live) && !isBlank(self.?approval_id.orValue(''))
      && (old.?owner_approved.orValue(false) == true || old.?status.orValue('') in ['approved', 'merged'])
      && !isBlank(old.?approval_id.orValue('')) && old.approval_id.trim() == self.approval_id.trim()
    require: >-
      approved_fields.all(field, sameExceptSecrets(old[?field].orValue(''), self[?field].orValue('')))
      && influences_router == (true in [?old.?can_influence_router, ?old.?policy.?can_influence_router])
      && safe == ([?old.?public_safe, ?old.?policy.?public_safe].distinct() == [true])
    message: "this memory changed after its approval, but still carries {{ self.approval_id }}"
    help: Undo the change, or withdraw the approval and ask the owner for a new one.
    reason: >-
      An approval covers the title, description, content, type, scope, sources, router flag
      and safety that the owner saw. Taking out a secret needs no new approval.
    basis: inferred
    examples:
      pass:
        - old: {owner_approved: true, approval_id: apr_7, status: approved}
          new: {owner_approved: true, approval_id: apr_7, status: merged}
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_8, content: Split after thirty pages.}
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: false, approval_id: apr_7, content: Split after thirty pages.}
        - old: {owner_approved: true, approval_id: apr_7, can_influence_router: true}
          new: {owner_approved: true, approval_id: apr_7, policy: {can_influence_router: true}}
        - old: {owner_approved: true, approval_id: apr_7, content: "Clone with <<checksummed ghp_>> first"}
          new: {owner_approved: true, approval_id: apr_7, content: "Clone with [redacted] first"}
      fail:
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_7, content: Split after thirty pages.}
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_7, $without: [title]}
        - old: {status: approved, approval_id: apr_7}
          new: {status: approved, approval_id: "apr_7 ", content: Split after thirty pages.}
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_7, policy: {can_influence_router: true}}
        - old: {owner_approved: true, approval_id: apr_7, public_safe: false}
          new: {owner_approved: true, approval_id: apr_7, public_safe: true}

  - id: approval-unsigned
    summary: A new approval comes in a commit that its approver signed
    kind: memory-candidate
    event: [add, modify]
    needs: signers
    when: >-
      approved && (old == null
        || old.?owner_approved.orValue(false) != true
        || old.?approval_id.orValue('') != self.?approval_id.orValue('')
        || old.?approved_by.orValue('') != self.?approved_by.orValue(''))
    require: >-
      versions.exists(v, v.signer != null && v.signer == self.?approved_by.orValue('')
        && v.record.?owner_approved.orValue(false) == true
        && v.record.?approval_id.orValue('') == self.?approval_id.orValue('')
        && approved_fields.all(field, sameExceptSecrets(v.record[?field].orValue(''), self[?field].orValue('')))
        && influences_router == (true in [?v.record.?can_influence_router, ?v.record.?policy.?can_influence_router])
        && safe == ([?v.record.?public_safe, ?v.record.?policy.?public_safe].distinct() == [true]))
    at: self.owner_approved
    message: >-
      no commit signed by {{ isBlank(self.?approved_by.orValue('')) ? 'the approver' : self.approved_by }}
      approves this memory as it now stands
    help: The approver commits the approval with `git commit -S`, using an SSH key that the `signers` file lists.
    reason: >-
      An agent can write any name in `approved_by`, but cannot sign with that person's key.
      The rule runs under --base and --history, once `signers` is set in candlint.yaml.
    basis: inferred
    examples:
      pass:
        - old: {}
          new: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: merged}
          versions:
            - {signer: maya, record: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: approved}}
            - {signer: null, record: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: merged}}
        - old: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: approved}
          new: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: merged}
      fail:
        - new: {owner_approved: true, approved_by: maya, approval_id: apr_7}
          versions:
            - {signer: buyer-agent, record: {owner_approved: true, approved_by: maya, approval_id: apr_7}}
        # The owner signed the candidate, but not its approval.
        - new: {owner_approved: true, approved_by: maya, approval_id: apr_7}
          versions:
            - {signer: maya, record: {}}
            - {signer: null, record: {owner_approved: true, approved_by: maya, approval_id: apr_7}}
        # The content changed after the owner signed.
        - old: {}
          new: {owner_approved: true, approved_by: maya, approval_id: apr_7, content: Never split.}
          versions:
            - {signer: maya, record: {owner_approved: true, approved_by: maya, approval_id: apr_7}}
            - {signer: null, record: {owner_approved: true, approved_by: maya, approval_id: apr_7, content: Never split.}}
