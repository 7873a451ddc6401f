# Rules on the content that a reviewer needs in a proposal, alone and compared with the others.
version: 1
pack: adam

rules:
  - id: blank-field
    summary: The gap report, name, role and responsibilities are not blank
    kind: &both [proposal, standard-proposal]
    each: texts
    require: type(item.text) != string || !isBlank(item.text)
    at: item.text
    message: "{{ item.what }} is blank"
    help: Fill it in, so that a reviewer knows what is being proposed and why.
    reason: An empty string satisfies the schema and tells a reviewer nothing.
    basis: inferred
    examples:
      pass:
        - {estimated_impact: ""}
      fail:
        - {gap_report_id: ""}
        - {$kind: standard-proposal, agentDefinition: {agentId: MonitorAgent, agentName: Monitor, description: Watches, instructions: ""}}
        - {agent_details: {name: " ", role: Watches covenants, responsibilities: [Read filings]}}
        - {agent_details: {name: Monitor, role: "", responsibilities: [Read filings]}}
        - {agent_details: {name: Monitor, role: Watches covenants, responsibilities: [Read filings, ""]}}

  - id: no-responsibilities
    summary: A proposed agent has at least one responsibility
    kind: proposal
    require: agent.responsibilities != []
    message: the proposed agent has no responsibilities
    help: List the tasks that it will carry out.
    reason: The list is what a reviewer approves. An empty one sets no bounds on what the agent is built to do.
    basis: inferred
    examples:
      pass:
        - {agent_details: {name: Monitor, role: Watches covenants, responsibilities: [Read filings]}}
      fail:
        - {agent_details: {name: Monitor, role: Watches covenants, responsibilities: []}}

  - id: self-collaboration
    summary: A proposed agent does not collaborate with itself
    kind: proposal
    when: "!isBlank(agent.name)"
    each: agent.?collaboration_protocols.orValue([])
    require: normalize(item.agent_name) != normalize(agent.name)
    labels: {at: this is the agent itself, when: its own name}
    message: "{{ agent.name }} is set to collaborate with itself"
    help: Name the existing agent that is meant, or remove the protocol.
    reason: A protocol links the new agent to one that exists. An agent that triggers or asks itself can loop without end.
    basis: inferred
    examples:
      pass:
        - agent_details:
            name: Monitor
            role: Watches covenants
            responsibilities: [Read filings]
            collaboration_protocols:
              - {agent_name: Risk Monitor, interaction_type: sends_data_to, description: Breaches}
      fail:
        - agent_details:
            name: Monitor
            role: Watches covenants
            responsibilities: [Read filings]
            collaboration_protocols:
              - {agent_name: MONITOR, interaction_type: triggers_task_in, description: Another pass}

  - id: own-event
    summary: A proposed agent does not subscribe to an event that it publishes
    kind: standard-proposal
    severity: warning
    each: self.collaborationProtocol.?subscribedEvents
    require: "!(item in self.collaborationProtocol.?publishedEvents.orValue([]))"
    at: item
    message: "{{ agent_name }} subscribes to {{ item }}, which it also publishes"
    help: Name the other agent's event that is meant, or remove the subscription.
    reason: An agent that triggers itself can loop without end.
    basis: inferred
    examples:
      pass:
        - {collaborationProtocol: {subscribedEvents: [filing.new], publishedEvents: [breach.found]}}
      fail:
        - {collaborationProtocol: {subscribedEvents: [breach.found], publishedEvents: [breach.found]}}

  - id: impact-missing
    summary: An approved proposal states its expected impact
    kind: proposal
    severity: warning
    when: approved
    require: "!isBlank(self.?estimated_impact.orValue(''))"
    labels: {at: no impact is given, when: it is approved}
    message: "this proposal is {{ self.status }}, but does not say what the agent is expected to bring"
    help: Fill in `estimated_impact`.
    reason: Without an estimate, nobody can tell later whether the agent was worth building.
    basis: inferred
    examples:
      pass:
        - {status: approved, estimated_impact: Finds breaches a week sooner}
        - {status: pending_review}
        - {status: rejected}
      fail:
        - {status: approved}
        - {status: deployed, estimated_impact: " "}

  - id: unique-id
    summary: No two proposals share an id
    kind: *both
    group_by: id.lowerAscii()
    require: size(group) == 1
    labels: {at: this id, group: the same id}
    message: "{{ size(group) }} proposals have the id {{ id }}"
    help: Give each a new UUID, or remove the copy.
    reason: A decision refers to a proposal by its id, and a UUID is the same in either case.
    basis: inferred
    examples:
      pass:
        - [{proposal_id: 3c9e1b52-7a04-4d6f-8e21-b5f0a9c4d713}, {proposal_id: 81d47f0a-c2e5-4b39-a6d8-0f3e7c915b24}]
      fail:
        - [{proposal_id: 3c9e1b52-7a04-4d6f-8e21-b5f0a9c4d713}, {proposal_id: 3C9E1B52-7A04-4D6F-8E21-B5F0A9C4D713}]
        - [{$kind: standard-proposal}, {$kind: standard-proposal}]

  - id: duplicate-agent
    summary: No two open proposals name the same agent
    kind: *both
    when: "!rejected && !isBlank(agent_name)"
    group_by: normalize(agent_name)
    require: size(group) == 1
    labels: {at: this agent, group: the same agent}
    message: "{{ size(group) }} proposals would create an agent named {{ agent_name }}"
    help: Reject all but one, or give each agent its own name.
    reason: Agents address each other by name, so a second one could receive what is meant for the first.
    basis: inferred
    examples:
      pass:
        - [{status: rejected}, {status: pending_review}]
      fail:
        - [{status: deployed}, {status: pending_review}]
        - [{$kind: standard-proposal}, {status: pending_review}]
        - - {agent_details: {name: Risk Monitor, role: Watches covenants, responsibilities: [Read filings]}}
          - {agent_details: {name: risk  monitor, role: Watches ratings, responsibilities: [Read news]}}

  - id: duplicate-gap
    summary: No two open proposals answer the same gap report
    kind: proposal
    severity: warning
    when: "!rejected && !isBlank(self.gap_report_id)"
    group_by: self.gap_report_id
    require: size(group) == 1
    labels: {at: this gap report, group: the same gap report}
    message: "{{ size(group) }} proposals answer the gap report {{ self.gap_report_id }}"
    help: Review them together, and reject those that are not needed.
    reason: Reviewed apart, each looks like the only answer, and two agents get built for one job.
    basis: inferred
    examples:
      pass:
        - [{gap_report_id: gap-014}, {gap_report_id: gap-015}]
        - [{gap_report_id: gap-014, status: rejected}, {gap_report_id: gap-014}]
      fail:
        - [{gap_report_id: gap-014, status: approved}, {gap_report_id: gap-014}]
