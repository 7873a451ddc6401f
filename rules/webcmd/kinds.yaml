# Site memory of webcmd: what a browsing agent has observed about a web site.
version: 1
pack: webcmd

params:
  # The longest texts, in characters, that `bounded` lets through.
  max_claim: 300
  max_evidence: 2000
  max_consequence: 1000

kinds:
  # The record as webcmd stores it. It comes before `draft`, whose markers would claim it too.
  candidate:
    markers:
      - {with: [schema_version], keys: &observation [kind, claim, evidence, consequence], at_least: 3, weigh: true}
      - {with: [environment, memory_commit], keys: *observation, at_least: 3}
      - with: [schema_version]
        keys: &bookkeeping [observed_at, observed_date_utc, evidence_role, memory_commit, reviewed_at, rejection_reason]
        at_least: 4
      - {with: [environment, memory_commit], keys: *bookkeeping, at_least: 4}
    schema: candidate.schema.json
    key: self.id

    let:
      pending: self.status == 'pending'
      ingested: self.status == 'ingested'

      # The review fields, the ones that this status requires, and the ones that do not match the
      # status.
      review_fields: "['evidence_role', 'memory_commit', 'reviewed_at', 'rejection_reason']"
      due_fields: >-
        ingested ? ['evidence_role', 'memory_commit', 'reviewed_at']
        : pending ? [] : ['reviewed_at', 'rejection_reason']
      unfit_fields: review_fields.filter(field, (self[field] != null) != (field in due_fields))

      # The schema reports a host with capitals, a port or a final dot, so rules need not.
      plain_hosts: >-
        [self.hostname, self.domain].all(host,
          host != '' && host == host.lowerAscii() && !host.contains(':') && !host.endsWith('.'))

      # Other tools have a manifest.json too; webcmd's has one of these keys.
      manifest: file.read('../manifest.json').orValue({})
      in_product: type(manifest) == map && ('product' in manifest || 'schemaVersion' in manifest)
      product_hosts: >-
        [?manifest.?product.?key] + manifest.?interfaces.orValue([]).map(site, site.?key.orValue(''))

    review:
      waits: pending
      show: {claim: self.claim, evidence: self.evidence, consequence: self.consequence}
      refusal: webcmd takes its own decisions, at a checkpoint

    sample:
      schema_version: 1
      id: 20260302T090000Z-5b1f0c7e-2d44-4a8b-9c31-7e0a6d2f4b19
      domain: example.com
      hostname: example.com
      observed_at: "2026-03-02T09:00:00.000Z"
      observed_date_utc: "2026-03-02"
      kind: better_path
      claim: The timetable can be downloaded as CSV
      evidence: The export link gave the whole week in one request
      consequence: Download it instead of paging through the days
      environment: {}
      status: pending
      evidence_role: null
      memory_commit: null
      reviewed_at: null
      rejection_reason: null

  # A candidate as someone types it from webcmd's guide.
  draft:
    markers:
      - {keys: *observation, at_least: 3, weigh: true}
      # These `kind` values are unique to webcmd, so one more key is enough.
      - {values: {kind: action_space}, keys: *observation, at_least: 2}
      - {values: {kind: better_path}, keys: *observation, at_least: 2}
      - {values: {kind: high_consequence}, keys: *observation, at_least: 2}
      - {values: {kind: repeated_mistake}, keys: *observation, at_least: 2}
    schema: draft.schema.json
    key: self.id

    let:
      pending: "!has(self.status) || self.status == 'pending'"
      ingested: has(self.status) && self.status == 'ingested'

    sample:
      kind: better_path
      claim: The timetable can be downloaded as CSV
      evidence: The export link gave the whole week in one request
      consequence: Download it instead of paging through the days

  # The Markdown that ingestion publishes.
  site-memory:
    files:
      - "**/sitemap/SITE.md"
      - "**/sitemap/references/*.md"
    files_if:
      - {files: ["**/notes.md", "**/endpoints.json"], beside: [sitemap/SITE.md]}
      - {files: ["**/*.*/notes.md", "**/*.*/endpoints.json"], beside: [manifest.json, candidates]}
    syntax: warning

    let:
      manifest: >-
        (file.folder == 'references' ? file.read('../../manifest.json') : file.read('../manifest.json')).orValue({})
      # For change rules: a seed brings whole files, and is published unchecked.
      is_seed: old == null && manifest.?seed.?status.orValue('') == 'available'
