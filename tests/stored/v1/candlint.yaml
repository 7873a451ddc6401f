version: 1
policies: [policy/]
exclude: ["archive/**"]
expect: ["inbox/**"]
kinds: {acme/note: ["extra/*.yaml"]}
params: {acme: {reviewers: [security]}}
signers: allowed_signers
rules: {adam/impact-missing: off, acme/reviewed: error}
overrides:
  - {files: ["notes/new.yaml"], rules: {acme/https-only: warning}}
allow:
  - {rule: acme/reviewed, path: notes/old.yaml, reason: written before reviews, until: 2999-01-01}
baseline: baseline.json
