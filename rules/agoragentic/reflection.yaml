# Reflection packets of Agoragentic's bridge to the Hermes agent: what that agent proposes to learn from its runs.
version: 1
pack: agoragentic

kinds:
  reflection-packet:
    markers:
      - values: {schema_version: agoragentic.hermes-agent.reflection-packet.v1}
      - with: [safe_summary]
        keys: [packet_id, source_refs, proposed_lifecycle_state, owner_review_required, authority_boundary]
        at_least: 3
    schema: reflection-packet.schema.json
    key: self.packet_id
    never_fix: [active, pinned, rollbackable]

    let:
      # Takes any version of a packet, or null.
      is_active(r): r.?proposed_lifecycle_state.orValue('') in ['active', 'pinned', 'rollbackable']

    sample:
      schema_version: agoragentic.hermes-agent.reflection-packet.v1
      packet_id: pk_sample
      source_refs: [{type: receipt_ref, ref: rcpt_2201}]
      evidence_refs: [rcpt_2201]
      safe_summary: Long documents have to be split before they are translated.
      proposed_lifecycle_state: proposed
      owner_review_required: true
      authority_boundary: {wallet_spend_allowed: false}

rules:
  - id: packet-needs-review
    summary: A reflection packet asks for its owner's review
    kind: reflection-packet
    require: self.owner_review_required
    message: this packet turns its owner's review off
    help: Set `owner_review_required` to true.
    reason: The bridge lets an agent propose what it learns, and leaves every activation to the owner.
    basis: spec
    examples:
      pass:
        - {owner_review_required: true}
      fail:
        - {owner_review_required: false}

  - id: packet-authority
    summary: A reflection packet grants no power
    kind: reflection-packet
    each: self.authority_boundary
    require: self.authority_boundary[item] != true
    at: self.authority_boundary[item]
    message: this packet turns on {{ item }}
    help: Set it to false. Only the owner grants such a power, and elsewhere.
    reason: The bridge's policy has every power off, such as spending, deploying, publishing and rewriting skills.
    basis: spec
    examples:
      pass:
        - {authority_boundary: {deployment_allowed: false}}
      fail:
        - {authority_boundary: {deployment_allowed: false, wallet_spend_allowed: true}}

  - id: packet-exposes
    summary: A reflection packet exposes nothing private
    kind: reflection-packet
    each: self.?public_safe
    require: self.public_safe[item] != true
    at: self.public_safe[item]
    message: this packet says {{ item }}
    help: Take that material out, and then set it to false.
    reason: Prompts, logs, tool output, credentials and private context must be redacted before a packet is handed on.
    basis: spec
    examples:
      pass:
        - {public_safe: {raw_logs_exposed: false}}
        - {}
      fail:
        - {public_safe: {secrets_exposed: true}}

  - id: packet-raw-field
    summary: A reflection packet has no field for raw or private material
    kind: reflection-packet
    let:
      forbidden: >-
        ['raw_prompt', 'raw_tool_output', 'raw_logs', 'secret', 'credential', 'api_key', 'private_key', 'wallet_private_key',
          'provider_token', 'private_ecf', 'local_path', 'private_repo_content', 'raw_payment_payload', 'raw_invocation_payload']
      inner(value): "type(value) == list ? value : [value]"
      below(maps): maps.map(fields, fields.transformList(_, value, inner(value)).flatten()).flatten().filter(value, type(value) == map)
      maps: "[dyn(self)] + below([self]) + below(below([self])) + below(below(below([self])))"
    each: >-
      maps.map(fields, dyn(fields).transformList(name, value, name in forbidden, {'name': name, 'value': value})).flatten()
    require: item.value in [null, '', false]
    at: item.value
    message: this packet has the field {{ item.name }}
    help: Remove it, and refer to the material in `source_refs`.
    reason: The bridge forbids these fields in anything that may become public.
    basis: spec
    examples:
      pass:
        - {rubric_delta: {label: Ask first}}
      fail:
        - {raw_prompt: Translate the contract}
        - {source_refs: [{type: run_summary_ref, local_path: runs/7.log}]}
        - {rubric_delta: {before: {raw_logs: Timed out}}}

  - id: packet-local-path
    summary: A reflection packet names no home folder
    kind: reflection-packet
    forbid: home-folder
    message: this packet holds {{ found }}
    help: Take the path out.
    reason: Local paths are among the things that must be redacted.
    basis: spec
    examples:
      pass:
        - {safe_summary: The cache is in build/cache.}
      fail:
        - {safe_summary: The cache is in /home/maya/shop/cache.}

  - id: packet-needs-evidence
    summary: A reflection packet has a summary, sources and evidence
    kind: reflection-packet
    let:
      has_none(refs): refs.all(ref, ref in [null, {}] || type(ref) == string && isBlank(ref))
      lacking: >-
        isBlank(self.safe_summary) ? 'safe_summary' : has_none(self.source_refs) ? 'source_refs'
        : has_none(self.?evidence_refs.orValue([]) + self.?receipt_refs.orValue([])) ? 'evidence_refs' : ''
    require: lacking == ''
    at: self[?lacking]
    message: this packet has nothing in {{ lacking }}
    help: Say what was learnt, and list the runs or receipts that show it.
    reason: The bridge's policy requires all three. Receipts count as evidence, as in its own sample packet.
    basis: spec
    examples:
      pass:
        - {receipt_refs: [rcpt_2201], $without: [evidence_refs]}
      fail:
        - {$without: [evidence_refs]}
        - {source_refs: [""]}
        - {safe_summary: " "}

  - id: packet-needs-rollback
    summary: An active reflection packet says how to roll it back
    kind: reflection-packet
    when: is_active(self)
    require: "!isBlank(self.?rollback_ref.orValue(''))"
    at: self.proposed_lifecycle_state
    message: this packet is {{ self.proposed_lifecycle_state }}, but has no rollback_ref
    help: Name the backup in `rollback_ref`, or put the state back to `proposed`.
    reason: The bridge's policy allows no activation without a reference to roll back to.
    basis: spec
    examples:
      pass:
        - {proposed_lifecycle_state: active, rollback_ref: rb_3}
        - {proposed_lifecycle_state: archived}
      fail:
        - {proposed_lifecycle_state: pinned}

  - id: agent-activates
    summary: An agent's own write activates no reflection packet
    kind: reflection-packet
    event: [add, modify]
    needs: agent
    when: is_active(self)
    require: is_active(old)
    at: self.proposed_lifecycle_state
    labels: {at: only the owner sets this}
    message: this write makes the packet {{ self.proposed_lifecycle_state }}, which only its owner may
    help: Leave the state `proposed`, and ask the owner.
    reason: Activation needs the owner's approval. Only the agent's hook knows that the writer is an agent.
    basis: spec
    examples:
      pass:
        - {new: {}}
        - {old: {proposed_lifecycle_state: active}, new: {proposed_lifecycle_state: pinned}}
      fail:
        - {old: {}, new: {proposed_lifecycle_state: active}}
