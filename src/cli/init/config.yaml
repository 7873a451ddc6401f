# How candlint checks this project. `candlint schema config` describes every key.
version: 1

# Your own policies. The built-in packs run beside them; `candlint rules` lists all.
policies: [policy/notes.yaml]

# Files that are never checked.
# exclude: ["archive/**"]

# The level of a rule or of a whole pack: off, warning or error.
rules:
#   content/injection: error
#   # These are off until you turn them on. `candlint explain RULE` tells more.
#   guard/mcp-server: error         # only the MCP servers that are listed below
#   guard/mcp-unpinned: error       # each in an exact version
#   guard/broad-permission: error   # no `Bash(*)`, and prompts and the sandbox stay on
#   guard/piped-download: error     # no download is piped to a shell
#   guard/link-domain: error        # links only to the domains that are listed below
#   guard/review-date: warning      # each note has a recent `reviewed` date
#   guard/context-budget: warning   # no agent loads too much at its start
#   guard/owner-approves: error     # an owner signs each change to what steers an agent; it needs `signers`

# signers: .github/allowed_signers

params:
  guard:
    max_age_days: 180
    max_context_bytes: 40000
    # owners: [NAME]
    # What the project used when this file was written. Read it before you rely on it.
    mcp_servers: []
    domains: []

# Findings that you accept. Each needs a reason, and can expire.
# allow:
#   - {rule: content/secret, path: notes/demo.json, reason: revoked, until: 2030-01-01}
