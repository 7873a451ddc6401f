# Memory candidates of Agoragentic's Agent OS: what an agent proposes to remember, and who may see it.
version: 1
pack: agoragentic

params:
  # The names that may stand in `approved_by`. Empty means anyone.
  owners: []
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

      # Three flags stand at the top level, in `policy`, or in both. The stricter copy counts.
      influences_router: >-
        self.?can_influence_router.orValue(false) || self.?policy.?can_influence_router.orValue(false)
      requires_approval: >-
        self.?requires_owner_approval.orValue(false) || self.?policy.?requires_owner_approval.orValue(false)
      safe: >-
        self.?public_safe.orValue(true) && self.?policy.?public_safe.orValue(true)
        && (has(self.public_safe) || self.?policy.?public_safe.hasValue())

      # What an owner approves, along with the router flag and the safety.
      approved_fields: "['title', 'description', 'content', 'candidate_type', 'proposed_scope', 'source_refs']"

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
