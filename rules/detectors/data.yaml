# Databases and monitoring.
version: 1
pack: content
detectors:
  - id: supabase-token
    set: secrets
    name: a Supabase secret key
    keywords: [sbp_, sb_secret_]
    pattern: '\b(?:sbp|sb_secret)_[\w-]{22,}'
    checks: [random]
    examples: {fail: ['sbp_<<hex 40>>']}

  - id: planetscale-token
    set: secrets
    name: a PlanetScale token or password
    keywords: [pscale_]
    pattern: 'pscale_(?:tkn|pw|oauth)_[\w-]{30,}'
    checks: [random]
    examples: {fail: ['pscale_pw_<<urlsafe 43>>']}

  - id: neon-key
    set: secrets
    name: a Neon API key or password
    keywords: [napi_, npg_]
    pattern: '\b(?:napi_[a-z0-9]{60,}|npg_[A-Za-z0-9]{12,})'
    # Twelve characters are too few to look random every time.
    needs: value
    checks: [real]
    except: '^npg_[a-z]*(?:[A-Z][a-z]{2,})*\d*$|(?i)abc|123|xyz'
    examples:
      fail: ['npg_<<alnum 12>>', npg_tobrinKWelU4]
      pass: [npg_rolePassword, npg_AbC123dEf456]

  - id: databricks-token
    set: secrets
    name: a Databricks token
    keywords: [dapi, dose]
    pattern: '\bd(?:api|ose)[0-9a-f]{32}(?:-\d)?'
    checks: [random]
    examples: {fail: ['dapi<<hex 32>>']}

  - id: aiven-password
    set: secrets
    name: an Aiven service password
    keywords: [avns_]
    pattern: 'AVNS_[\w-]{15,}'
    checks: [random]
    examples: {fail: ['AVNS_<<urlsafe 19>>']}

  - id: mongodb-secret
    set: secrets
    name: a MongoDB Atlas service account secret
    keywords: [mdb_sa_sk_]
    pattern: 'mdb_sa_sk_[\w-]{30,}'
    checks: [random]
    examples: {fail: ['mdb_sa_sk_<<urlsafe 40>>']}

  - id: cockroachdb-key
    set: secrets
    name: a CockroachDB Cloud API key
    keywords: [ccdb1_]
    pattern: 'CCDB1_\w{40,}'
    checks: [random]
    examples: {fail: ['CCDB1_<<alnum 22>>_<<alnum 40>>']}

  - id: astra-token
    set: secrets
    name: a DataStax Astra token
    keywords: ['astracs:']
    pattern: 'AstraCS:[A-Za-z0-9]{20,}:[0-9a-f]{64}'
    checks: [random]
    examples: {fail: ['AstraCS:<<letters 24>>:<<hex 64>>']}

  - id: xata-key
    set: secrets
    name: a Xata API key
    keywords: [xau_]
    pattern: '\bxau_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['xau_<<alnum 33>>']}

  - id: fauna-key
    set: secrets
    name: a Fauna secret
    keywords: [fna]
    pattern: '\bfnA[\w-]{37}'
    checks: [random]
    examples: {fail: ['fnA<<urlsafe 37>>']}

  - id: dbt-token
    set: secrets
    name: a dbt Cloud token
    keywords: [dbtc_, dbtu_]
    pattern: '\bdbt[cu]_[\w-]{40,}'
    checks: [random]
    examples: {fail: ['dbtc_<<urlsafe 50>>']}

  - id: sentry-token
    set: secrets
    name: a Sentry token
    keywords: [sntrys_, sntryu_, sntrya_]
    pattern: 'sntry[sua]_[\w+/=]{40,}'
    checks: [random]
    examples: {fail: ['sntryu_<<hex 64>>']}

  - id: grafana-token
    set: secrets
    name: a Grafana token
    keywords: [glsa_, glc_, eyjrijoi]
    pattern: '\b(?:glsa_|glc_|eyJrIjoi)[\w+/]{32,}=*'
    checks: [random]
    examples: {fail: ['glsa_<<alnum 32>>_<<hex 8>>']}

  - id: new-relic-key
    set: secrets
    name: a New Relic key
    keywords: [nrak-, nrii-, nriq-, nraa-, nral]
    pattern: '\b(?:NR(?:AK|II|IQ|AA)-[\w-]{25,}|[A-Za-z0-9]{36}NRAL\b)'
    checks: [random]
    examples: {fail: ['NRAK-<<upper 27>>']}

  - id: dynatrace-token
    set: secrets
    name: a Dynatrace token
    keywords: [dt0c0, dt0s0]
    pattern: '\bdt0[cs]\d\d\.[A-Za-z0-9]{8,}\.[A-Za-z0-9]{60,}'
    checks: [random]
    examples: {fail: ['dt0c01.<<upper 24>>.<<upper 64>>']}

  - id: honeycomb-key
    set: secrets
    name: a Honeycomb API key
    keywords: [hcaik_, hcxik_, hcamk_, hcxmk_, hcbik_]
    pattern: '\bhc[abx][im]k_[a-z0-9:]{50,}'
    checks: [random]
    examples: {fail: ['hcaik_<<lower 58>>']}

  - id: posthog-key
    set: secrets
    name: a PostHog personal API key
    keywords: [phx_, phs_]
    pattern: '\bph[xs]_[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['phx_<<alnum 43>>']}

  - id: launchdarkly-key
    set: secrets
    name: a LaunchDarkly key
    keywords: [api-, sdk-]
    pattern: '(?:^|[^\w/-])((?:api|sdk)-[0-9a-f]{8}-[0-9a-f-]{27})\b'
    group: 1
    checks: [random]
    examples: {fail: ['sdk-<<uuid>>']}

  - id: segment-token
    set: secrets
    name: a Segment public API token
    keywords: [sgp_]
    pattern: '\bsgp_[A-Za-z0-9]{64}\b'
    checks: [random]
    examples: {fail: ['sgp_<<alnum 64>>']}
