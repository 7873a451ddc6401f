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
      rejected: self.status == 'rejected'
      agent: self.agent_details
      # For change rules: the previous version, also across a deletion or a new id in the same
      # place.
      previous: >-
        old != null || !approved ? old
        : history.filter(v, v.phase != 'after' && v.record == null).map(v, v.old).last().orValue(null)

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
