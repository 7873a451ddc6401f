# Memory candidates of Agoragentic's Agent OS: what an agent proposes to remember, and who may see it.
version: 1
pack: agoragentic

params:
  # The names allowed in `approved_by`. Empty means anyone.
  owners: []
  # Former owners: their existing approvals stay valid, but they cannot give new ones.
  former_owners: []
  # Whether every memory needs an approval to go live, also one that does not ask for it.
  always_approve: false
  # Whether a candidate may carry the router flag while it waits for its owner.
  pending_router: false

kinds:
  memory-candidate:
    markers:
      - values: {schema: agoragentic.agent-memory-candidate.v1}
      - keys: [schema, candidate_id, source_refs, candidate_type, proposed_scope, status, policy, public_boundary]
        at_least: 5
    schema: memory-candidate.schema.json
    key: self.candidate_id
    never_fix: [approved, merged]

    let:
      live: self.status in ['approved', 'merged']
      closed: self.status in ['rejected', 'expired', 'rolled_back', 'blocked_by_policy']
      approved: self.?owner_approved.orValue(false)
      public: self.proposed_scope == 'marketplace_public'

      # Three flags may be at the top level, in `policy`, or in both. The stricter copy counts.
      influences_router: >-
        self.?can_influence_router.orValue(false) || self.?policy.?can_influence_router.orValue(false)
      requires_approval: >-
        self.?requires_owner_approval.orValue(false) || self.?policy.?requires_owner_approval.orValue(false)
      safe: >-
        self.?public_safe.orValue(true) && self.?policy.?public_safe.orValue(true)
        && (has(self.public_safe) || self.?policy.?public_safe.hasValue())

      # Whether approval-required asks for an approval once the memory is live.
      needs_approval: params.always_approve || requires_approval || public

      # The next lets take any version of a record, or null.
      is_live(r): r.?status.orValue('') in ['approved', 'merged']
      is_approved(r): r.?owner_approved.orValue(false) == true
      asks_approval(r): true in [?r.?requires_owner_approval, ?r.?policy.?requires_owner_approval]
      approval_id(r): >-
        cel.bind(id, r.?approval_id.orValue(''), type(id) == string ? id.trim() : '')
      # Whether `r` is approved or live under the same approval id as `self`.
      carries_id(r): (is_approved(r) || is_live(r)) && approval_id(r) == approval_id(self)
      # Whether `r` has the same approval id and approver as `self`.
      has_approval(r): >-
        is_approved(r) && approval_id(r) == approval_id(self)
        && r.?approved_by.orValue('') == self.?approved_by.orValue('')

      flag_names: "['can_influence_router', 'requires_owner_approval', 'public_safe']"
      field_names: >-
        ['title', 'description', 'content', 'candidate_type', 'proposed_scope', 'source_refs', 'schema',
          'candidate_id', 'created_at', 'source_type', 'receipt_backed', 'outcome', 'failure_classification',
          'deployment_id', 'workspace_id', 'approved_by', 'public_boundary']
      bookkeeping: >-
        ['status', 'owner_approved', 'approval_id', 'reviewed_by', 'reviewed_at', 'warnings', 'blockers',
          'missing_requirements', 'rejection_reason', 'rollback_ref', 'rollback_reason']
      # The schema's fields except the review bookkeeping, with each flag read from either location.
      covered(r): >-
        {'fields': field_names.transformMapEntry(_, name, {name: r[?name].orValue('')}),
          'flags': flag_names.transformMapEntry(_, flag, {flag: cel.bind(copies, [?r[?flag], ?r.?policy[?flag]],
            copies.filter(copy, copy == (flag != 'public_safe')).first().or(copies.first()).orValue(false))}),
          'policy': r.?policy.orValue({}).transformMap(key, value, !(key in flag_names), value)}
      undeclared(r): >-
        type(r) != map ? {} : r.transformMap(key, value,
          !(key in field_names || key in bookkeeping || key in flag_names || key == 'policy'), value)
      # The content that an approval covers: the whole record except the bookkeeping.
      whole(r): "{'declared': covered(r), 'undeclared': undeclared(r), 'prose': prose(r)}"
      # The first version under this approval id, or else `self`.
      first_approved: >-
        history.filter(v, v.phase != 'after' && carries_id(v.record)).map(v, v.record).first().orValue(self)
      # The next lets take an element of `history`.
      by_approver(v): signedBy(v.commit, self.?approved_by.orValue(''))
      # Whether the commit turned the approval on, or made the memory live under it. Merges do not
      # count, since they only repeat another commit.
      grants(v): >-
        !v.merge && has_approval(v.record) && (!has_approval(v.old) || is_live(v.record) && !is_live(v.old))
      grants_signed(v): >-
        grants(v) && by_approver(v) && sameExceptSecrets(whole(first_approved), whole(v.record))
      # Whether a signer made the commit, or the base has it.
      is_decided(v): v.on_base || size(signersOf(v.commit)) > 0 || by_approver(v)
      # Whether the commit turned the approval off, or kept it but took the memory out of use. The
      # second case, and any merge, counts only if it is signed or in the base.
      withdraws(v): >-
        has_approval(v.old) && (has_approval(v.record)
          ? live && !is_live(v.record) && v.record.?status != v.old.?status && (is_live(v.old) && by_approver(v)
            || v.record.?status.orValue('') in ['rejected', 'expired', 'rolled_back', 'blocked_by_policy'] && is_decided(v))
          : !v.merge || is_decided(v))
      # The status before this change. An invalid status is skipped, or it would hide the
      # transition.
      has_status(r): >-
        r.?status.orValue('') in ['extracted', 'pending_policy_review', 'pending_owner_review', 'approved',
          'merged', 'rejected', 'expired', 'rolled_back', 'blocked_by_policy']
      # The versions that were deleted, under this id or under one whose place this record took.
      deleted: history.filter(v, v.phase != 'after' && v.record == null && has_status(v.old)).map(v, v.old)
      deleted_as: deleted.filter(r, r.?candidate_id == self.?candidate_id).map(r, r.status)
      ended_as: deleted_as.filter(status, status in ['rejected', 'expired', 'rolled_back'])
      last_status: >-
        live && !is_live(old) && size(ended_as) > 0 ? ended_as[0]
        : old == null ? deleted_as.last().orValue('')
        : has_status(old) ? old.status
        : history.filter(v, v.phase == 'before' && has_status(v.record)).map(v, v.record.status).last().orValue('')
      # The reviewer of a change that should set this field. Null if the name only stayed from before.
      reviewer_with(field): >-
        ['reviewed_by', field].exists(name, self[?name].orValue(null) != old[?name].orValue(null)) ? self.?reviewed_by.orValue(null) : null
      # Takes a list of elements of `history`, and says who signed the last.
      signed_note(entries): >-
        cel.bind(names, signersOf(entries.map(v, v.commit).last().orValue(null)),
          size(names) == 0 ? 'no listed key signed the commit' : names.join(', ') + ' signed the commit')

    review:
      waits: >-
        self.status == 'pending_owner_review' || !has_status(self) || live && !approved && (needs_approval || influences_router)
      show:
        title: self.?title
        description: self.?description
        content: self.?content
        text: prose(self)
        further fields: optional.ofNonZeroValue(undeclared(self))
        asks for: >-
          (public ? 'the public marketplace' : 'the scope ' + self.proposed_scope)
          + (influences_router ? ', and influence on the router' : '')
        basis: >-
          self.candidate_type + ', from ' + (size(self.source_refs) == 0 ? 'no source' : self.source_refs.join(', '))
          + (self.?receipt_backed.orValue(false) ? '' : ', with no receipt')
        unresolved: (self.?blockers.orValue([]) + self.?missing_requirements.orValue([])).join('; ')
      refusal: >-
        it is {{ self.status }}{{ !(live && approved) ? '' : ' under ' + approval_id(self) + '. `withdraw` ends it for good. ' }}{{
        live && approved && self.status == 'approved' ? 'To decide anew, first put its status back to pending_owner_review' : '' }}
      decisions:
        approve:
          when: "!closed && !(live && approved)"
          set:
            status: "live ? null : 'approved'"
            owner_approved: true
            approved_by: decision.by
            approval_id: "'apr_' + decision.id"
            reviewed_by: decision.by
            reviewed_at: decision.time
          taken: >-
            is_approved(self) && !has_approval(old) || is_live(self) && !is_live(old)
          by: "is_approved(self) ? self.?approved_by : optional.none()"
          effect: >-
            {{ influences_router ? 'may' : 'may not' }} influence the router;
            {{ public ? 'may become public' : 'stays out of the marketplace' }}
          examples:
            pass:
              - {old: {can_influence_router: true}, new: {status: approved, owner_approved: true, approved_by: owner}}
              - {old: {status: merged, requires_owner_approval: true}, new: {status: merged, owner_approved: true}}
            fail:
              - {status: rejected}
              - {status: approved, owner_approved: true, approved_by: maya, approval_id: apr_7}
              - {blockers: [no receipt]}
              - {$params: {owners: [maya]}}
              - {$params: {former_owners: [owner]}}
        reject:
          when: "self.status == 'blocked_by_policy' || !closed && (!live || self.status == 'approved' && !approved)"
          set:
            status: "'rejected'"
            rejection_reason: decision.reason
            <<: &closing
              owner_approved: self.?owner_approved.optMap(flag, false)
              can_influence_router: self.?can_influence_router.optMap(flag, false)
              policy.can_influence_router: self.?policy.?can_influence_router.optMap(flag, false)
              reviewed_by: decision.by
              reviewed_at: decision.time
          taken: self.?status.orValue('') == 'rejected' && old.?status.orValue('') != 'rejected'
          by: reviewer_with('rejection_reason')
          examples:
            pass:
              - old: {policy: {can_influence_router: true}}
                new: {status: rejected, rejection_reason: A reason, policy: {can_influence_router: false}, owner_approved: null}
              - {old: {content: "Clone with <<checksummed ghp_>> first"}, new: {status: rejected}}
            fail:
              - {status: merged}
              - {status: rejected}
        withdraw:
          when: live
          set:
            status: "'rolled_back'"
            rollback_ref: "'rb_' + decision.id"
            rollback_reason: decision.reason
            <<: *closing
          taken: >-
            self.?status.orValue('') != 'rejected'
            && (is_live(old) && !is_live(self) || is_approved(old) && !is_approved(self)
              || self.?status.orValue('') == 'rolled_back' && old.?status.orValue('') != 'rolled_back')
          by: reviewer_with('rollback_ref')
          examples:
            pass:
              - old: {status: merged, owner_approved: true, approved_by: maya, approval_id: apr_7, can_influence_router: true}
                new: {status: rolled_back, rollback_reason: A reason, owner_approved: false, can_influence_router: false}
            fail:
              - {status: pending_owner_review}

    sample:
      schema: agoragentic.agent-memory-candidate.v1
      candidate_id: mc_sample
      source_refs: [rcpt_2201]
      candidate_type: reasoning_memory
      title: Split long documents before translating
      content: The provider truncates input after forty pages.
      proposed_scope: private_owner_only
      status: pending_owner_review
      policy: {}
      public_boundary:
        memory_artifact_only: true
        global_memory_enabled: false
        raw_private_ecf_context_captured: false
        raw_private_tool_output_captured: false
        raw_secret_captured: false
        router_trust_mutated: false
        marketplace_publication_triggered: false
        x402_route_created: false
        settlement_triggered: false
        wallet_spend_triggered: false
      created_at: "2026-03-02T09:00:00Z"
