# How candlint checks this project. `candlint schema config` describes every key.
version: 1

# Your own policies. The built-in packs run beside them; `candlint rules` lists all.
policies: [policy/notes.yaml]

# Files that are never checked.
# exclude: ["archive/**"]

# The level of a rule or of a whole pack: off, warning or error.
# rules:
#   content/injection: error

# Findings that you accept. Each needs a reason, and can expire.
# allow:
#   - {rule: content/secret, path: notes/demo.json, reason: revoked, until: 2030-01-01}
