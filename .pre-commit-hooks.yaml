# pre-commit skips a hook that takes file names when a commit only deletes, and splits long lists
# into batches, which would blind the set rules. So both hooks always run, and ask git themselves.
# Without `verbose`, pre-commit hides the warnings of a run that passes.
- id: candlint
  name: candlint
  description: Checks agents' memory as it is staged. Builds candlint on first use.
  entry: candlint check --staged
  # This builds through pyproject.toml, with Cargo.lock. `language: rust` ignores the lock file.
  language: python
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: candlint-system
  name: candlint
  description: Checks agents' memory as it is staged with the candlint on your PATH.
  entry: candlint check --staged
  language: system
  always_run: true
  pass_filenames: false
  verbose: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
