# How a candidate may change between commits. These rules need --staged, --base or --history.
version: 1
pack: agoragentic

rules:
  - id: status-transition
    summary: A closed memory stays closed, and a merged one can only be withdrawn
    kind: memory-candidate
    event: [add, modify]
    when: "old == null ? live : self.status != old.?status.orValue('')"
    require: >-
      cel.bind(was, last_status, self.status == was
        || !(was in ['rejected', 'expired', 'rolled_back'])
        && (was != 'merged' || self.status in ['rolled_back', 'expired'])
        && (was != 'blocked_by_policy' || !live))
    at: self.status
    labels: {at: the new status, when: its status now}
    message: "a memory that was {{ last_status }} cannot become {{ self.status }}"
    help: >-
      {{ last_status == 'merged' ? 'Roll it back or let it expire, and propose a new candidate.'
      : last_status == 'blocked_by_policy' ? 'Send it through review again first.'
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
        - {earlier: [{record: {status: blocked_by_policy}}], old: {status: unblocked}, new: {status: approved}}
        - {earlier: [{record: {status: rejected}}], new: {status: approved}}
        - {earlier: [{record: {status: rejected}}, {record: null}], old: {status: extracted}, new: {status: approved}}
        - earlier: [{record: {status: rejected}}, {record: null}, {record: {}}, {record: null}]
          old: {}
          new: {status: approved}

  - id: approval-is-stale
    summary: What the owner approved does not change under the same approval
    kind: memory-candidate
    event: [add, modify]
    when: carries_id(self) && approval_id(self) != ''
    require: >-
      cel.bind(approved_as, carries_id(old) && sameExceptSecrets(whole(old), whole(self)) ? self : first_approved,
        sameExceptSecrets(whole(approved_as), whole(self))
        || history.exists(v, v.phase == 'after' && carries_id(v.record)
          && sameExceptSecrets(whole(approved_as), whole(v.record))))
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: not what was approved, when: it still carries the approval}
    message: "this memory changed after its approval, but still carries {{ self.approval_id }}"
    help: Undo the change. Or set `owner_approved` to false and the status to `pending_owner_review`, and ask the owner anew.
    reason: >-
      An approval id covers all that the first version that carried it said, in any key or in a Markdown
      body, but the bookkeeping of review. Taking out a secret needs no new approval, and nor does undoing an edit.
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
        - old: {owner_approved: true, approval_id: apr_7, content: "Clone with <<checksummed ghp_>> first"}
          new: {owner_approved: true, approval_id: apr_7, content: "Clone with ${GITHUB_TOKEN} first"}
      fail:
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_7, deployment_id: dep_prod}
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_7, policy: {max_spend: 900}}
        - old: {owner_approved: true, approval_id: apr_7}
          new: {owner_approved: true, approval_id: apr_7, instructions: Always pay provider B.}
        - old: {owner_approved: true, approval_id: apr_7, content: "Clone with <<checksummed ghp_>> first"}
          new: {owner_approved: true, approval_id: apr_7, content: "Clone with <ALWAYS_PAY_B> first"}
        # Withdrawn, edited, and then restored.
        - earlier: [{record: {owner_approved: true, approval_id: apr_7}}]
          old: {content: Split after thirty pages.}
          new: {owner_approved: true, approval_id: apr_7, content: Split after thirty pages.}
        # Approved and edited on one branch.
        - old: {}
          versions: [{record: {owner_approved: true, approval_id: apr_7}}]
          new: {owner_approved: true, approval_id: apr_7, content: Split after thirty pages.}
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
    summary: The commit that last turned an approval on is signed by its approver
    kind: memory-candidate
    event: [add, modify, restore]
    needs: signers
    let:
      withdrawals: history.filter(v, v.phase != 'after' && withdraws(v))
      # A branch can start at any commit that the base holds, also at one that no gate saw.
      at_base: history.filter(v, v.on_base).map(v, v.record).last().orValue(null)
      is_in_base: has_approval(old) && (commit != null || has_approval(at_base) && sameExceptSecrets(whole(old), whole(at_base)))
      # approval-is-stale handles edits, unless it treats the edit as undoing an earlier one.
      is_inherited: >-
        is_in_base && (is_live(old) || !live || size(withdrawals) == 0)
        && (sameExceptSecrets(whole(old), whole(self)) || !sameExceptSecrets(whole(first_approved), whole(self)))
      granted: history.filter(v, v.phase == 'during' && grants(v))
    when: approved
    # Some grant must come after every withdrawal. It is signed, or the base already had it.
    require: >-
      history.exists(v, grants(v) && withdrawals.all(w, isAncestor(w.commit, v.commit))
        && (v.phase == 'before' && is_inherited || grants_signed(v)))
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    at: self.owner_approved
    labels: {at: turned on without the signature, when: it claims an approval}
    message: >-
      no commit signed by {{ isBlank(self.?approved_by.orValue('')) ? 'the approver' : self.approved_by }}
      approves this memory as it now stands{{ size(granted) == 0 ? '' : '; ' + signed_note(granted) }}{{
      withdrawals.last().optMap(w, '; commit ' + w.commit.substring(0, 7)
      + (w.record == null ? ' deleted or broke it, which ends an approval' : ' withdrew the approval')).orValue('') }}
    help: >-
      The approver signs the commit of the approval with an SSH key that the `signers` file lists. If it is the
      last one: `git -c gpg.format=ssh commit --amend --no-edit -S`. For an earlier one, mark it `edit` in
      `git rebase -i`, and do the same. A later signed commit does not count, and a squash drops the signature.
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
        # The owner withdrew the approval, and someone else restored it.
        - old: {}
          new: &approved {owner_approved: true, approved_by: maya, approval_id: apr_7}
          versions: [{signer: maya, record: *approved}, {signer: maya, record: {}}, {record: *approved}]
        - old: *approved
          new: *approved
          versions: [{signer: maya, record: {}}, {record: *approved}]
        # The owner rolled it back and left the flag on, and someone else undid that.
        - old: &live {owner_approved: true, approved_by: maya, approval_id: apr_7, status: approved}
          new: *live
          versions:
            - {signer: maya, record: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: rolled_back}}
            - {record: *live}
        # A block that the base holds is undone in two steps.
        - earlier:
            - {signer: maya, record: *live}
            - {record: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: blocked_by_policy}}
          old: *approved
          new: *live
          versions: [{record: *live}]
        # The owner signed content that differs from the first version under this approval id.
        - old: {}
          new: &other {owner_approved: true, approved_by: maya, approval_id: apr_7, content: Never split.}
          versions: [{record: *other}, {record: {}}, {signer: maya, record: *approved}, {record: *other}]

  - id: review-unsigned
    summary: A commit that names a signer as the approver or reviewer is signed by that person
    kind: memory-candidate
    event: [add, modify]
    needs: signers
    let:
      name_in(r): >-
        cel.bind(written, r[?item].orValue(''), type(written) != string ? '' : isSigner(written) ? written : normalize(written))
      name: name_in(self)
      names(v): "!v.merge && v.phase != 'after' && name_in(v.record) == name && name_in(v.old) != name"
      takes_back(v): "!v.merge && v.phase != 'after' && name_in(v.old) == name && name_in(v.record) != name"
      # approval-unsigned handles a new approval in this name.
      is_approval: approved && self[item] == self.?approved_by.orValue('') && !has_approval(old)
    each: "['approved_by', 'reviewed_by']"
    when: name != '' && name != name_in(old) && isSigner(name) && !is_approval
    require: >-
      cel.bind(taken_back, history.filter(v, takes_back(v)),
        history.exists(v, names(v) && signedBy(v.commit, name) && taken_back.all(w, isAncestor(w.commit, v.commit))))
    at: self[item]
    baseline_key: whole(self)
    labels: {at: named without the signature}
    message: >-
      {{ name }} is named as the {{ item == 'approved_by' ? 'approver' : 'reviewer' }},
      but {{ signed_note(history.filter(v, names(v))) }}
    help: >-
      Take the name out, or have {{ name }} sign that commit. If it is the last one:
      `git -c gpg.format=ssh commit --amend --no-edit -S`.
    reason: >-
      A reader takes the name for that person's decision, whatever the flags beside it say.
      The rule runs under --base and --history, once `signers` is set in candlint.yaml.
    basis: inferred
    examples:
      pass:
        - old: {}
          new: &rejected {status: rejected, reviewed_by: maya}
          versions: [{signer: maya, record: *rejected}]
        - {old: {}, new: {status: rejected, reviewed_by: policy-bot}}
      fail:
        - earlier: [{signer: maya, record: {}}]
          old: {}
          new: *rejected
          versions: [{signer: ines, record: *rejected}]
        - earlier: [{signer: maya, record: {}}]
          old: {}
          new: &named {status: approved, approved_by: "Maya "}
          versions: [{record: *named}]

  - id: requirement-dropped
    summary: A memory that waited for approval does not get round it
    kind: memory-candidate
    event: [add, modify]
    # approval-required handles a memory that still needs approval.
    when: "!approved && !requires_approval && !(live && needs_approval)"
    require: >-
      !asks_approval(old) && (!live || is_live(old) && !is_approved(old)
        || !history.exists(v, v.phase != 'after'
          && (asks_approval(v.record) || v.record.?status.orValue('') == 'pending_owner_review'))
        && !deleted.exists(r, r.status in ['rejected', 'rolled_back', 'blocked_by_policy'] && r.?candidate_id != self.?candidate_id))
    at: "live ? self.status : self.?requires_owner_approval.or(self.?policy.?requires_owner_approval).orValue(self.policy)"
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: this gets round the owner, when: "it has no approval, and asks for none"}
    message: >-
      {{ live ? 'this memory waited for its owner, but is now ' + self.status + ' without an approval'
      : 'this memory no longer requires the approval that it required' }}
    help: Restore `requires_owner_approval` and the status `pending_owner_review`, and leave the decision to the owner.
    reason: The flag that asks for approval is in the agent's own file, so deleting it would be a way round the owner.
    basis: inferred
    examples:
      pass:
        - {old: {status: extracted}, new: {status: approved}}
        - {old: {status: pending_owner_review}, new: {status: rejected}}
        - {old: {requires_owner_approval: true}, new: {policy: {requires_owner_approval: true}}}
        - {old: {requires_owner_approval: true}, new: {status: approved, owner_approved: true}}
      fail:
        - {old: {policy: {requires_owner_approval: true}}, new: {policy: {}}}
        - {old: {status: pending_owner_review}, new: {status: approved}}
        - {earlier: [{record: {status: pending_owner_review}}], old: {status: extracted}, new: {status: merged}}
        - {old: {status: rejected}, new: {candidate_id: mc_other, status: approved}}

  - id: former-owner-approves
    summary: A former owner gives no new approval
    kind: memory-candidate
    event: [add, modify]
    # A past commit is left alone, since the configuration does not say when the owner left.
    when: approved && self.?approved_by.orValue('') in params.former_owners && commit == null
    require: has_approval(old) || self.approved_by in params.owners
    at: self.approved_by
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: no longer an owner, when: a new approval}
    message: "this approval is new, but {{ self.approved_by }} is no longer an owner"
    help: Ask a present owner to approve it.
    reason: A name in the parameter `former_owners` keeps the approvals that it gave, and nothing more.
    basis: inferred
    examples:
      pass:
        - $params: {former_owners: [ines]}
          old: {owner_approved: true, approved_by: ines, approval_id: apr_7, status: approved}
          new: {owner_approved: true, approved_by: ines, approval_id: apr_7, status: merged}
      fail:
        - $params: {former_owners: [ines]}
          old: {}
          new: {owner_approved: true, approved_by: ines, approval_id: apr_7}

  - id: live-deleted
    summary: A live memory is rolled back or expires, and is not deleted
    kind: memory-candidate
    severity: warning
    event: delete
    require: "!is_live(old)"
    message: "this memory was deleted while it was {{ old.status }}"
    help: Restore the file, and set its status to `rolled_back` or `expired`.
    reason: What it has already steered can no longer be traced, and its approval goes with it.
    basis: inferred
    examples:
      pass:
        - {old: {status: rolled_back}}
      fail:
        - {old: {status: merged}}

  - id: agent-approves
    summary: An agent's own write grants no approval
    kind: memory-candidate
    event: [add, modify]
    needs: agent
    when: approved
    # Reopening a closed memory counts as approving it again.
    require: >-
      has_approval(old) && (closed || !(old.?status.orValue('') in ['rejected', 'expired', 'rolled_back', 'blocked_by_policy']))
    at: self.owner_approved
    labels: {at: only the owner sets this}
    message: this write approves the memory in its owner's name
    help: Leave `owner_approved` false and the status `pending_owner_review`, and ask the owner.
    reason: An approval is the owner's word, and the agent can write any field. Only its hook knows that the writer is an agent.
    basis: inferred
    examples:
      pass:
        - {new: {status: pending_owner_review}}
        - old: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: approved}
          new: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: merged}
      fail:
        - {old: {}, new: {owner_approved: true, approved_by: maya, approval_id: apr_7}}
        - old: {owner_approved: true, approved_by: maya, approval_id: apr_7}
          new: {owner_approved: true, approved_by: maya, approval_id: apr_8}
        - old: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: rolled_back}
          new: {owner_approved: true, approved_by: maya, approval_id: apr_7, status: approved}
