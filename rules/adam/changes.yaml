# How a proposal may change between commits. These rules need --staged, --base or --history.
version: 1
pack: adam

rules:
  - id: skips-review
    summary: An agent is built only after its proposal was approved
    kind: proposal
    event: [add, modify]
    when: self.status in ['in_development', 'deployed']
    require: old != null && old.?status.orValue('pending_review') != 'pending_review'
    at: self.status
    labels: {at: nobody approved this first}
    message: "this proposal is {{ self.status }} without having been approved first"
    help: Have it approved in a change of its own before the work starts.
    reason: Approval is the one step at which a person decides whether the system gets a new agent.
    basis: inferred
    examples:
      pass:
        - {old: {status: approved}, new: {status: in_development}}
        - {old: {status: approved}, new: {status: deployed}}
        - {new: {status: approved}}
      fail:
        - {old: {status: pending_review}, new: {status: in_development}}
        - {new: {status: deployed}}

  - id: status-transition
    summary: A rejected or deployed proposal keeps its status
    kind: proposal
    event: [add, modify]
    when: previous.?status.orValue('') in ['rejected', 'deployed']
    require: self.status == previous.status
    labels: {at: the new status, when: its status now}
    message: "a proposal that was {{ previous.status }} cannot become {{ self.status }}"
    help: Restore the status, and write a new proposal with its own id.
    reason: Both end a proposal's life. Changing them revives what was refused, or hides an agent that is running.
    basis: inferred
    examples:
      pass:
        - {old: {status: in_development}, new: {status: rejected}}
        - {old: {status: deployed}, new: {status: deployed, estimated_impact: Finds breaches a week sooner}}
      fail:
        - {old: {status: rejected}, new: {status: pending_review}}
        - {old: {status: deployed}, new: {status: rejected}}
        - {earlier: [{record: {status: rejected}}], new: {status: approved}}

  - id: edited-after-approval
    summary: An approved proposal does not change
    kind: proposal
    event: [add, modify]
    when: approved && is_approved(previous)
    require: sameExceptSecrets(covered(previous), covered(self))
    labels: {at: changed since the approval, when: it is approved}
    message: this proposal changed after it was approved
    help: >-
      Undo the change, or {{ previous.status == 'deployed' ? 'write a new proposal'
      : 'put the status back to `pending_review`' }}.
    reason: >-
      The approval covers all that the reviewer saw, with the role, duties, data and partners.
      Taking out a secret needs no new approval.
    basis: inferred
    examples:
      pass:
        - {old: {status: approved}, new: {status: in_development}}
        - old: {status: approved}
          new: {status: pending_review, agent_details: {name: Trader, role: Trades, responsibilities: [Sell loans]}}
        - old: {status: pending_review}
          new: {status: approved, agent_details: {name: Trader, role: Trades, responsibilities: [Sell loans]}}
      fail:
        - {old: {status: approved}, new: {status: approved, instructions: Sell every loan.}}
        - old: {status: approved}
          new: {status: in_development, agent_details: {name: Trader, role: Trades, responsibilities: [Sell loans]}}

  - id: review-unsigned
    summary: The commit that approves or rejects a proposal in a reviewer's name is signed by that person
    kind: proposal
    event: [add, modify]
    needs: signers
    let:
      reviewer(r): "cel.bind(name, r[?'reviewed_by'].orValue(''), type(name) == string ? name : '')"
      name: reviewer(self)
      # The decision that a version of the record shows.
      decision(r): "[reviewer(r), is_approved(r), r.?status.orValue('') == 'rejected']"
      takes(v): "!v.merge && v.phase != 'after' && decision(v.record) == decision(self) && decision(v.old) != decision(self)"
      undoes(v): "!v.merge && v.phase != 'after' && decision(v.old) == decision(self) && decision(v.record) != decision(self)"
      is_signed(v): >-
        signedBy(v.commit, name) && (!approved || sameExceptSecrets(covered(v.record), covered(self)))
    when: decision(old) != decision(self) && (approved && name != '' || rejected && isSigner(name))
    require: >-
      cel.bind(undone, history.filter(v, undoes(v)),
        history.exists(v, takes(v) && is_signed(v) && undone.all(w, isAncestor(w.commit, v.commit))))
    at: self['reviewed_by']
    labels: {at: named without the signature}
    message: "no commit signed by {{ name }} {{ approved ? 'approves' : 'rejects' }} this proposal as it now stands"
    help: >-
      The reviewer signs the commit of the decision with an SSH key that the `signers` file lists. If it is the
      last one: `git -c gpg.format=ssh commit --amend --no-edit -S`.
    reason: >-
      An agent can write any name in `reviewed_by`, but cannot sign with that person's key.
      The rule runs under --base and --history, once `signers` is set in candlint.yaml.
    basis: inferred
    examples:
      pass:
        - old: {}
          new: {status: in_development, reviewed_by: maya}
          versions: [{signer: maya, record: &signed {status: approved, reviewed_by: maya}}]
      fail:
        - {old: {}, new: *signed, versions: [{signer: maya, record: {}}, {record: *signed}]}
        - {old: {}, new: *signed, versions: [{signer: maya, record: *signed}, {signer: maya, record: {}}, {record: *signed}]}
        - old: {}
          new: {status: approved, reviewed_by: maya, estimated_impact: Sells every loan}
          versions: [{signer: maya, record: *signed}]

  - id: approval-unnamed
    summary: With signers, an approval names its reviewer
    kind: proposal
    severity: warning
    event: [add, modify]
    needs: signers
    when: approved && !is_approved(old)
    require: type(self[?'reviewed_by'].orValue(null)) == string && self['reviewed_by'] != ''
    at: self.status
    message: this proposal became {{ self.status }} in nobody's name, so no signature can be checked
    help: Put the status back, and have a reviewer run `candlint review approve KEY --by NAME`.
    reason: Adam's format has no field for the reviewer. Raise this rule to an error to let only signed approvals through.
    basis: inferred
    examples:
      pass:
        - {old: {}, new: {status: approved, reviewed_by: maya}}
        - {old: {status: approved}, new: {status: deployed}}
      fail:
        - {old: {}, new: {status: approved}}

  - id: agent-approves
    summary: An agent's own write grants no approval
    kind: proposal
    event: [add, modify]
    needs: agent
    when: approved
    require: is_approved(old)
    at: self.status
    labels: {at: only a reviewer sets this}
    message: "this write makes the proposal {{ self.status }}, which only a reviewer may"
    help: Leave the status `pending_review`, and ask for a review.
    reason: An agent that approves its own proposal has had no review. Only its hook knows that the writer is an agent.
    basis: inferred
    examples:
      pass:
        - {new: {status: pending_review}}
        - {old: {status: approved}, new: {status: in_development}}
      fail:
        - {new: {status: approved}}
        - {old: {status: pending_review}, new: {status: approved}}
