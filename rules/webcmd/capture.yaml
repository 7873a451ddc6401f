# Rules on a newly captured observation: its file, time, host and size.
version: 1
pack: webcmd

rules:
  - id: id-matches-file
    summary: A stored candidate's file is named after its id
    kind: candidate
    when: file.folder == 'candidates' && file.records == 1
    require: self.id + '.json' == file.name
    message: "this candidate's id does not match its file, {{ file.name }}"
    help: "Rename the file to {{ self.id }}.json."
    reason: webcmd finds a candidate by its file name, and one mismatch stops it listing any candidate of the product.
    basis: spec
    examples:
      pass:
        - {id: c1, $path: example.com/candidates/c1.json}
        - {id: c1, $path: exports/latest.json}
      fail:
        - {id: c1, $path: example.com/candidates/c2.json}
        - {id: c1, $path: example.com/candidates/c1.yaml}

  - id: observed-date
    summary: The observed date is the UTC day of the observed time
    kind: candidate
    when: isTimestamp(self.observed_at) && isTimestamp(self.observed_date_utc + 'T00:00:00Z')
    require: self.observed_date_utc == string(timestamp(self.observed_at)).substring(0, 10)
    labels: {at: another day, when: the time that was observed}
    message: >-
      the observation was made on {{ string(timestamp(self.observed_at)).substring(0, 10) }} in UTC,
      not on {{ self.observed_date_utc }}
    help: Restore the date that webcmd wrote.
    reason: Ingestion counts distinct dates, so a wrong one can pass off one sighting as two. webcmd refuses such a file.
    basis: spec
    examples:
      pass:
        - {observed_at: "2026-03-02T21:30:00-05:00", observed_date_utc: "2026-03-03"}
        - {observed_at: "2026-03-02T23:59:59.999Z", observed_date_utc: "2026-03-02"}
        - {observed_at: Mar 1 2026, observed_date_utc: "2026-03-02"}
      fail:
        - {observed_at: "2026-03-02T21:30:00-05:00", observed_date_utc: "2026-03-02"}
        - {observed_at: "2026-03-02T00:30:00+01:00", observed_date_utc: "2026-03-02"}

  - id: loose-time
    summary: The observed time is an RFC 3339 time
    kind: candidate
    severity: warning
    when: size(self.observed_at) > 0
    require: isTimestamp(self.observed_at)
    message: the time of the observation is not an RFC 3339 time, so its UTC day cannot be checked
    help: Give `--observed-at` a time with a zone, such as 2026-03-02T09:00:00Z, or leave it out.
    reason: >-
      webcmd stores whatever JavaScript can read as a date, and reads a time without a zone as
      local. Such a file can be valid on one machine and refused on another.
    basis: inferred
    examples:
      pass:
        - {observed_at: "2026-03-02T10:00:00+01:00"}
      fail:
        - {observed_at: Mar 2 2026}
        - {observed_at: "2026-03-02T09:00:00"}
        - {observed_at: "2026-02-30T00:00:00Z"}

  - id: host-in-domain
    summary: The host is the candidate's domain or lies below it
    kind: candidate
    when: plain_hosts
    require: self.hostname == self.domain || self.hostname.endsWith('.' + self.domain)
    labels: {at: outside the domain, when: its domain}
    message: "{{ self.hostname }} is not part of {{ self.domain }}"
    help: Capture the observation under the site on which it was made.
    reason: webcmd derives the domain from the host. If they differ, one site's behaviour is being remembered for another.
    basis: spec
    examples:
      pass:
        - {domain: example.com, hostname: example.com}
        - {domain: example.com, hostname: eu.shop.example.com}
      fail:
        - {domain: example.com, hostname: myexample.com}
        - {domain: example.com, hostname: example.com.example.net}

  - id: host-of-product
    summary: The host is the manifest's product or one of its confirmed interfaces
    kind: candidate
    when: in_product && plain_hosts
    require: self.hostname in product_hosts
    labels: {at: not in the manifest, when: its domain}
    message: "{{ self.hostname }} is neither the product in manifest.json nor one of its confirmed interfaces"
    help: Classify the host first, as the same product or a distinct one. Do not capture it onto the parent.
    reason: A subdomain can be a different product, and what is true of it would mislead an agent on the parent site.
    basis: spec
    examples:
      pass:
        - hostname: m.example.com
          $path: example.com/candidates/c1.json
          $files:
            example.com/manifest.json: {product: {key: example.com}, interfaces: [{key: m.example.com}]}
        - {hostname: help.example.com, $path: example.com/candidates/c1.json}
        - hostname: help.example.com
          $path: app/candidates/c1.json
          $files:
            app/manifest.json: {name: A web app, start_url: /}
      fail:
        - hostname: help.example.com
          $path: example.com/candidates/c1.json
          $files:
            example.com/manifest.json: {product: {key: example.com}, interfaces: [{key: m.example.com}]}

  - id: bounded
    summary: The claim, evidence and consequence are short
    kind: [candidate, draft]
    severity: warning
    each: >-
      [{'field': 'claim', 'max': params.max_claim},
       {'field': 'evidence', 'max': params.max_evidence},
       {'field': 'consequence', 'max': params.max_consequence}]
    require: size(self[item.field]) <= item.max
    message: "the {{ item.field }} has {{ size(self[item.field]) }} characters, more than the {{ item.max }} allowed"
    help: "Keep what a later agent needs, or raise the parameter `max_{{ item.field }}`."
    reason: >-
      webcmd asks for a short claim and bounded evidence but sets no limit, so the numbers are ours.
      A pasted page goes unread in review, and is where secrets and planted orders hide.
    basis: spec
    examples:
      pass:
        - {claim: Café menu, $params: {max_claim: 9}}
      fail:
        - {claim: Café menus, $params: {max_claim: 9}}
        - {evidence: Seen on every page, $params: {max_evidence: 9}}
        - {consequence: Use the export, $params: {max_consequence: 9}, $kind: draft}

  - id: redaction-refused
    summary: What is left of a redacted secret does not trip webcmd's own screen
    kind: [candidate, draft]
    severity: warning
    each: "[?self.?claim, ?self.?evidence, ?self.?consequence].filter(text, type(text) == string && text.contains('[redacted]'))"
    require: >-
      !item.matches(r'(?i)((password|secret|cookie)\s*[:=]|authorization\s*:|api[_-]?key|bearer\s)[^\n]{0,24}\[redacted\]')
    message: webcmd still refuses this text, because it names a credential before the redacted value
    help: Say in other words that a credential was used, such as "signed in".
    reason: webcmd's screen looks for words such as `password:`, whatever follows them, and will not load the record.
    basis: spec
    examples:
      pass:
        - {evidence: "Signed in with [redacted]"}
        - {evidence: "Forgot password: the link is in the footer"}
      fail:
        - {evidence: "Signed in with password: [redacted]"}
        - {evidence: "Sent Authorization: Bearer [redacted]", $kind: draft}

  - id: same-day-duplicate
    summary: One observation is captured once a day
    kind: [candidate, draft]
    severity: warning
    when: pending && has(self.observed_date_utc)
    group_by: "[self.kind, self.observed_date_utc, normalize(self.claim)]"
    within: directory
    require: size(group) == 1
    at: self.claim
    labels: {at: this claim, group: the same claim on the same day}
    message: "{{ size(group) }} pending candidates make this claim on {{ self.observed_date_utc }}"
    help: Reject the repeats. Only a sighting on another day adds evidence.
    reason: A restated observation looks like more evidence, but counts as one date.
    basis: spec
    examples:
      pass:
        - [{observed_date_utc: "2026-03-02"}, {observed_date_utc: "2026-03-03"}]
        - [{kind: access}, {kind: better_path}]
        - [{status: pending}, {status: rejected}]
        - [{$kind: draft}, {$kind: draft}]
      fail:
        - [{claim: Search needs no login}, {claim: " search  needs no LOGIN"}]
        - [{observed_date_utc: "2026-03-02"}, {observed_date_utc: "2026-03-02", $kind: draft}]

  - id: environment-exposed
    summary: A published store records no machine name or IP address
    kind: candidate
    severity: "off"
    require: "!has(self.environment.machine) && !has(self.environment.local_ip) && !has(self.environment.public_ip)"
    message: the environment gives away the name or address of the machine that made the observation
    help: Remove `machine`, `local_ip` and `public_ip` from the copy that you publish.
    reason: webcmd records these by default, which is harmless in a private store. Turn the rule on for one that is published.
    basis: inferred
    examples:
      pass:
        - {environment: {os: Linux, webcmd_version: 0.8.4}}
      fail:
        - {environment: {machine: build-7}}
        - {environment: {local_ip: 192.0.2.10}}
        - {environment: {public_ip: 203.0.113.5}}
