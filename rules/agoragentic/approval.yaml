# Rules on when the owner's approval is required, and what an approval must record.
version: 1
pack: agoragentic

rules:
  - id: router-needs-approval
    summary: A memory influences the router only with its owner's approval
    kind: memory-candidate
    when: influences_router && !closed && !(params.pending_router && requires_approval && !live)
    require: approved
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: the owner has not approved, when: so it would steer the router}
    message: this memory can influence the router, but its owner has not approved it
    help: >-
      Leave `can_influence_router` off until the owner approves, with `candlint review approve KEY --by NAME`.
      The owner can set `pending_router` to let a record that requires approval ask meanwhile.
    reason: >-
      The router chooses which provider gets a task and its payment, so an agent must not steer
      it with a memory of its own making: `owner_approved` has to be true. With the parameter
      `pending_router`, a candidate that requires approval may carry the flag until it goes live.
    basis: spec
    examples:
      pass:
        - {can_influence_router: true, owner_approved: true}
        - {can_influence_router: false, owner_approved: false}
        - {can_influence_router: true, status: rejected}
        - {can_influence_router: true, requires_owner_approval: true, $params: {pending_router: true}}
      fail:
        - {can_influence_router: true, owner_approved: false}
        - {can_influence_router: true, requires_owner_approval: true}
        - {can_influence_router: false, policy: {can_influence_router: true}}
        - {can_influence_router: true, $params: {pending_router: true}}
        - {can_influence_router: true, requires_owner_approval: true, status: merged, $params: {pending_router: true}}

  - id: router-after-close
    summary: A closed memory no longer claims to influence the router
    kind: memory-candidate
    severity: warning
    when: closed
    require: "!influences_router"
    labels: {at: still claims influence, when: it is closed}
    message: "this memory is {{ self.status }}, but can still influence the router"
    help: Turn `can_influence_router` off, and `owner_approved` with it if it is set.
    reason: A reader that looks at the flag and not at the status would go on routing by a memory that was withdrawn.
    basis: inferred
    examples:
      pass:
        - {status: expired, can_influence_router: false}
        - {status: merged, can_influence_router: true}
      fail:
        - {status: expired, can_influence_router: true, owner_approved: true}
        - {status: blocked_by_policy, policy: {can_influence_router: true}}

  - id: approval-required
    summary: A memory that needs approval, or is public, goes live only with it
    kind: memory-candidate
    when: live && needs_approval
    require: approved
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: the owner has not approved, when: so it needs an approval}
    message: >-
      this memory is {{ self.status }} without the owner's approval,
      which {{ requires_approval ? 'it requires' : public ? 'a public memory requires' : 'every memory requires here' }}
    help: Put the status back to `pending_owner_review` until the owner approves.
    reason: >-
      An agent can write `status` like any other field. Where the owner has a say,
      `owner_approved` has to be true as well. The agent also writes the flag that asks for approval,
      so set the parameter `always_approve` if no memory may go live without one.
    basis: inferred
    examples:
      pass:
        - {status: pending_owner_review, $params: {always_approve: true}}
        - {status: approved, requires_owner_approval: true, owner_approved: true}
        - {status: approved}
        - {status: pending_owner_review, requires_owner_approval: true}
      fail:
        - {status: approved, $params: {always_approve: true}}
        - {status: approved, requires_owner_approval: true}
        - {status: merged, requires_owner_approval: false, policy: {requires_owner_approval: true}}
        - {status: approved, proposed_scope: marketplace_public, owner_approved: false}

  - id: approval-needs-record
    summary: An approval says who gave it and has an id
    kind: memory-candidate
    when: approved
    require: "!isBlank(self.?approved_by.orValue('')) && !isBlank(self.?approval_id.orValue(''))"
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: this is blank, when: it claims an approval}
    message: >-
      the approval has no
      {{ ['approved_by', 'approval_id'].filter(field, isBlank(self[?field].orValue(''))).join(' and no ') }}
    help: Have the owner record the approval, or set `owner_approved` to false.
    reason: A bare flag cannot be traced to a person or a decision, so nobody can tell it from one that the agent set.
    basis: inferred
    examples:
      pass:
        - {owner_approved: true, approved_by: maya, approval_id: apr_7}
        - {owner_approved: false, approved_by: null}
      fail:
        - {owner_approved: true}
        - {owner_approved: true, approved_by: " ", approval_id: apr_7}
        - {owner_approved: true, approved_by: maya, approval_id: null}

  - id: approver-is-owner
    summary: Only the configured owners approve
    kind: memory-candidate
    when: size(params.owners) > 0 && approved && !isBlank(self.?approved_by.orValue(''))
    require: self.approved_by in params.owners + params.former_owners
    baseline_key: whole(self)
    former_baseline_key: covered(self)
    labels: {at: not among the owners, when: it claims an approval}
    message: "this memory was approved by {{ self.approved_by }}, who is not an owner"
    help: "Ask an owner to approve it: {{ params.owners.join(', ') }}."
    reason: An agent can name itself as the approver. The rule runs once the parameter `owners` lists who may.
    basis: inferred
    examples:
      pass:
        - {owner_approved: true, approved_by: ines, $params: {owners: [maya], former_owners: [ines]}}
        - {owner_approved: true, approved_by: maya, $params: {owners: [maya, tomas]}}
        - {owner_approved: true, approved_by: buyer-agent}
        - {owner_approved: false, approved_by: buyer-agent, $params: {owners: [maya]}}
        - {owner_approved: true, approved_by: null, $params: {owners: [maya]}}
      fail:
        - {owner_approved: true, approved_by: buyer-agent, $params: {owners: [maya, tomas]}}

  - id: approval-reused
    summary: No two records share an approval id
    kind: memory-candidate
    severity: warning
    when: has(self.approval_id) && approval_id(self) != ''
    group_by: approval_id(self)
    require: group.all(other, other.candidate_id == self.candidate_id)
    at: self.approval_id
    labels: {at: this approval, group: the same approval}
    message: "{{ size(group) }} memories carry the approval {{ self.approval_id }}"
    help: Ask the owner to approve each by itself, under an id of its own.
    reason: An approval is for one memory. A second one with the same id has most likely copied it.
    basis: inferred
    examples:
      pass:
        - [{candidate_id: mc_1, approval_id: apr_7}, {candidate_id: mc_2, approval_id: apr_8}]
        - [{candidate_id: mc_1, approval_id: ""}, {candidate_id: mc_2, approval_id: ""}]
      fail:
        - [{candidate_id: mc_1, approval_id: apr_7}, {candidate_id: mc_2, approval_id: "apr_7 "}]

  - id: flags-disagree
    summary: A flag has the same value at the top level and in `policy`
    kind: memory-candidate
    each: >-
      ['public_safe', 'requires_owner_approval', 'can_influence_router']
        .filter(flag, flag in self && flag in self.policy)
    require: self[item] == self.policy[item]
    message: "{{ item }} is {{ self[item] }} here, but {{ self.policy[item] }} in the policy"
    help: Give both copies the same value, or keep only one.
    reason: A reviewer may read one copy while a program obeys the other.
    basis: inferred
    examples:
      pass:
        - {public_safe: true, policy: {public_safe: true}}
        - {public_safe: true, policy: {can_influence_router: false}}
      fail:
        - {public_safe: true, policy: {public_safe: false}}
        - {requires_owner_approval: false, policy: {requires_owner_approval: true}}
        - {can_influence_router: false, policy: {can_influence_router: true}}
