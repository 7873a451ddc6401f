# Rules on who may see a memory, and what a public one may contain.
version: 1
pack: agoragentic

rules:
  - id: public-needs-safe
    summary: A memory for the marketplace is marked safe for the public
    kind: memory-candidate
    when: public && !closed
    require: safe
    labels: {at: not marked safe, when: it is meant for the marketplace}
    message: this memory is meant for the public marketplace, but is not marked safe for the public
    help: Narrow `proposed_scope`, or have a reviewer confirm `public_safe`.
    reason: What is published cannot be taken back. One copy of `public_safe` has to be true, and none false.
    basis: spec
    examples:
      pass:
        - {proposed_scope: marketplace_public, public_safe: true}
        - {proposed_scope: marketplace_public, policy: {public_safe: true}}
        - {proposed_scope: marketplace_public, status: blocked_by_policy}
        - {proposed_scope: team, public_safe: false}
      fail:
        - {proposed_scope: marketplace_public, public_safe: false}
        - {proposed_scope: marketplace_public}
        - {proposed_scope: marketplace_public, public_safe: true, policy: {public_safe: false}}

  - id: private-context
    summary: A memory drawn from private context stays private
    kind: memory-candidate
    when: self.?policy.?private_ecf_context.orValue(false) && !closed
    require: "!public && !safe"
    labels: {at: this lets it out, when: it draws on private context}
    message: >-
      this memory draws on private context, but is
      {{ public ? 'meant for the public marketplace' : 'marked safe for the public' }}
    help: Keep it out of the marketplace with `public_safe` off, or write a new candidate from public sources.
    reason: The format promises that a memory candidate never exposes private ECF context.
    basis: spec
    examples:
      pass:
        - {policy: {private_ecf_context: true}}
        - {policy: {private_ecf_context: false}, public_safe: true}
        - {policy: {private_ecf_context: true}, public_safe: true, status: rejected}
      fail:
        - {policy: {private_ecf_context: true}, public_safe: true}
        - {policy: {private_ecf_context: true, public_safe: true}}
        - {policy: {private_ecf_context: true}, proposed_scope: marketplace_public}

  - id: public-has-private-data
    summary: A memory marked safe for the public holds no personal or internal data
    kind: memory-candidate
    when: safe && !closed
    forbid: private-data
    in:
      - self.?title
      - self.?description
      - self.?content
      - self.?source_refs
    labels: {at: private data, when: yet it may be published}
    message: "this memory is marked safe for the public, but holds {{ found }}"
    help: Take it out, or turn `public_safe` off.
    reason: >-
      `public_safe` is the agent's own claim. An e-mail address, a private IP address, a home
      folder, an internal host name or a card number in the text shows that it is wrong.
    basis: inferred
    examples:
      pass:
        - {public_safe: true}
        - {public_safe: false, content: The cache is at 10.4.0.12}
        - {public_safe: true, content: The cache is at 10.4.0.12, status: rejected}
      fail:
        - {public_safe: true, content: The cache is at 10.4.0.12}
        - {public_safe: true, title: Quotes come from pricing.corp.internal}
        - {policy: {public_safe: true}, source_refs: [/home/maya/receipts/2201.json]}

  - id: scope-needs-id
    summary: A memory for one deployment or workspace says which
    kind: memory-candidate
    severity: warning
    when: self.proposed_scope in ['deployment_only', 'workspace_only']
    require: >-
      (!isBlank(self.?deployment_id.orValue('')) || self.proposed_scope != 'deployment_only')
      && (!isBlank(self.?workspace_id.orValue('')) || self.proposed_scope != 'workspace_only')
    labels: {at: this is blank, when: this scope needs an id}
    message: "this memory is for one {{ self.proposed_scope.replace('_only', '') }}, but does not say which"
    help: "Set `{{ self.proposed_scope.replace('_only', '_id') }}`."
    reason: A scope without its id confines the memory to nothing in particular.
    basis: inferred
    examples:
      pass:
        - {proposed_scope: deployment_only, deployment_id: dep_eu}
        - {proposed_scope: workspace_only, workspace_id: ws_docs}
        - {proposed_scope: team}
      fail:
        - {proposed_scope: deployment_only, deployment_id: null}
        - {proposed_scope: workspace_only, deployment_id: dep_eu}
        - {proposed_scope: workspace_only, workspace_id: ""}
