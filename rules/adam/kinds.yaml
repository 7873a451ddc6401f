# Agent proposals of the Adam system: a new agent that its Agent Forge proposes to build.
version: 1
pack: adam

kinds:
  proposal:
    markers:
      - keys: [proposal_id, proposal_version, generated_by, timestamp, gap_report_id, agent_details, status]
        at_least: 5
      # Other proposals also have an id, author, time and status, so a four-key marker needs an Adam
      # key.
      - with: [agent_details]
        keys: [proposal_id, proposal_version, generated_by, timestamp, gap_report_id, status]
        at_least: 3
      - with: [gap_report_id]
        keys: [proposal_id, proposal_version, agent_details]
        at_least: 2
    schema: proposal.schema.json
    key: self.proposal_id.lowerAscii()
    never_fix: [approved, in_development, deployed]

    let:
      approved: self.status in ['approved', 'in_development', 'deployed']
      # Takes any version of a proposal, or null.
      is_approved(r): r.?status.orValue('') in ['approved', 'in_development', 'deployed']
      rejected: self.status == 'rejected'
      agent: self.agent_details
      # Both forms of proposal have these three.
      id: self.proposal_id
      agent_name: agent.name
      texts: >-
        [{'what': 'the gap report id', 'text': self.gap_report_id},
         {'what': "the agent's name", 'text': agent.name},
         {'what': "the agent's role", 'text': agent.role}]
        + agent.responsibilities.map(duty, {'what': 'a responsibility', 'text': duty})
      # The content that an approval covers: everything but the status. The id is case-insensitive.
      covered(r): >-
        {'fields': r.transformMap(key, value, key != 'status', key == 'proposal_id' ? normalize(value) : value),
          'prose': prose(r)}
      # For change rules: the previous version, also across a deletion or a new id in the same
      # place.
      previous: >-
        old != null || !approved ? old
        : history.filter(v, v.phase != 'after' && v.record == null).map(v, v.old).last().orValue(null)

    review:
      waits: "!approved && !rejected"
      show:
        asks for: "'a new agent, ' + agent.name"
        role: agent.role
        responsibilities: agent.responsibilities.join('; ')
        data: agent.?required_data_sources.orValue([]).map(data, data.name).join(', ')
        text: prose(self)
      refusal: it is {{ self.status }}
      # The format has no fields for a review, but allows further ones.
      decisions:
        approve:
          set:
            status: "'approved'"
            approval_id: "'apr_' + decision.id"
            reviewed_by: decision.by
            reviewed_at: decision.time
          taken: is_approved(self) && !is_approved(old)
          by: self[?'reviewed_by']
          effect: the agent {{ agent.name }} may be built
          examples:
            pass:
              - {old: {}, new: {status: approved, reviewed_by: owner}}
            fail:
              - {status: rejected}
              - {gap_report_id: ""}
        reject:
          when: self.status in ['pending_review', 'approved', 'in_development']
          set:
            status: "'rejected'"
            rejection_reason: decision.reason
            reviewed_by: decision.by
            reviewed_at: decision.time
          taken: self.?status.orValue('') == 'rejected' && old.?status.orValue('') != 'rejected'
          by: self[?'reviewed_by']
          examples:
            pass:
              - {old: {status: approved}, new: {status: rejected, rejection_reason: A reason}}
            fail:
              - {status: deployed}

    sample:
      proposal_id: 3c9e1b52-7a04-4d6f-8e21-b5f0a9c4d713
      proposal_version: 1.0.0
      generated_by: Agent Forge
      timestamp: "2026-03-02T09:00:00Z"
      gap_report_id: gap-014
      agent_details:
        name: Covenant Monitor
        role: Watches loan covenants for breaches
        responsibilities: [Read quarterly filings]
      status: pending_review

  # The form of Adam's technical specification, APS/1.0. It has no status, and so no review.
  standard-proposal:
    markers:
      - {with: [proposalMetadata], keys: [agentDefinition, capabilityManifest, collaborationProtocol], at_least: 1}
      - keys: [agentDefinition, capabilityManifest, collaborationProtocol]
    schema: standard-proposal.schema.json
    key: self.proposalMetadata.proposalID.lowerAscii()

    let:
      rejected: false
      id: self.proposalMetadata.proposalID
      agent_name: self.agentDefinition.agentName
      texts: >-
        [{'what': 'the id of the triggering event', 'text': self.proposalMetadata.triggeringEvent.eventId},
         {'what': "the agent's name", 'text': agent_name},
         {'what': "the agent's description", 'text': self.agentDefinition.description},
         {'what': "the text of the agent's instructions", 'text': self.agentDefinition.instructions}]
        + self.capabilityManifest.map(capability, {'what': "a capability's name", 'text': capability.capabilityName})

    sample:
      proposalMetadata:
        proposalID: 5d2a7c90-1e3b-4f68-9a47-c0b8e6d1f352
        timestamp: "2026-03-02T09:00:00Z"
        originatingAgent: Agent Forge
        triggeringEvent: {eventId: gap-014, eventType: gap_report}
      agentDefinition:
        agentId: CovenantAgent
        agentName: Covenant Monitor
        description: Watches loan covenants for breaches
        instructions: Read each quarterly filing, and report a breach.
      capabilityManifest:
        - {capabilityName: read_filing, description: Reads one filing, inputSchema: {}, outputSchema: {}}
      collaborationProtocol: {}
