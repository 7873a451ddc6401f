# Code hosts, CI services and package registries.
version: 1
pack: content
detectors:
  - id: github-token
    set: secrets
    name: a GitHub personal access token
    keywords: [ghp_]
    pattern: 'ghp_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['<<checksummed ghp_>>']}

  - id: github-fine-grained-token
    set: secrets
    name: a GitHub fine-grained access token
    keywords: [github_pat_]
    pattern: 'github_pat_\w{40,}'
    checks: [random]
    examples: {fail: ['github_pat_<<alnum 22>>_<<alnum 59>>']}

  - id: github-oauth-token
    set: secrets
    name: a GitHub OAuth token
    keywords: [gho_, ghr_]
    pattern: '\bgh[or]_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['<<checksummed gho_>>']}

  - id: github-app-token
    set: secrets
    name: a GitHub App token
    keywords: [ghu_, ghs_]
    pattern: '\bgh[us]_\w{30,}(?:[.-][\w-]{10,})*'
    checks: [random]
    examples: {fail: ['<<checksummed ghs_>>']}

  - id: gitlab-token
    set: secrets
    name: a GitLab access token
    keywords: [glpat-]
    pattern: 'glpat-[\w-]{20,}(?:\.\w{2}\.\w{7,})?'
    checks: [random]
    examples: {fail: ['glpat-<<urlsafe 20>>']}

  - id: gitlab-service-token
    set: secrets
    name: a GitLab service token
    keywords: [gldt-, glrt, glcbt-, glptt-, glft-, glagent-, gloas-, glimt-, glsoat-, glffct-, gr1348941]
    pattern: '\b(?:gl(?:dt|rtr?|cbt|ptt|ft|agent|oas|imt|soat|ffct)-|GR1348941)[\w-]{20,}(?:\.\w{2}\.\w{7,})?'
    checks: [random]
    examples: {fail: ['glrt-<<urlsafe 20>>']}

  - id: atlassian-token
    set: secrets
    name: an Atlassian API token
    keywords: [atatt, atctt]
    pattern: '\bAT[AC]TT[\w=-]{40,}'
    checks: [random]
    examples: {fail: ['ATATT3xFfGF0<<urlsafe 170>>=<<upper 8>>']}

  - id: bitbucket-password
    set: secrets
    name: a Bitbucket app password or token
    keywords: [atbb, bbdc-]
    pattern: '\b(?:ATBB|BBDC-)[\w+/]{28,}'
    checks: [random]
    examples: {fail: ['ATBB<<alnum 32>>']}

  - id: azure-devops-token
    set: secrets
    name: an Azure DevOps access token
    keywords: [azdo]
    pattern: '\b[A-Za-z0-9]{70,76}AZDO[A-Za-z0-9]{4,6}\b'
    checks: [random]
    examples: {fail: ['<<alnum 76>>AZDO<<alnum 4>>']}

  - id: sourcegraph-token
    set: secrets
    name: a Sourcegraph access token
    keywords: [sgp_]
    pattern: '\bsgp_\w{40,}'
    checks: [random]
    examples: {fail: ['sgp_<<hex 16>>_<<hex 40>>']}

  - id: circleci-token
    set: secrets
    name: a CircleCI token
    keywords: [ccipat_, cciprj_]
    pattern: 'CCI(?:PAT|PRJ)_\w{40,}'
    checks: [random]
    examples: {fail: ['CCIPAT_<<alnum 22>>_<<hex 40>>']}

  - id: buildkite-token
    set: secrets
    name: a Buildkite token
    keywords: [bkua_, bkct_, bkaa_, bkar_]
    pattern: '\bbk(?:ua|ct|aa|ar)_[\w.-]{30,}\w'
    checks: [random]
    examples: {fail: ['bkua_<<hex 40>>']}

  - id: sonar-token
    set: secrets
    name: a SonarQube token
    keywords: [squ_, sqp_, sqa_]
    pattern: '\bsq[upa]_[0-9a-f]{40}'
    checks: [random]
    examples: {fail: ['squ_<<hex 40>>']}

  - id: harness-token
    set: secrets
    name: a Harness token
    keywords: [pat., sat.]
    pattern: '\b[ps]at\.[\w-]{22}\.[0-9a-f]{24}\.[A-Za-z0-9]{20,}'
    checks: [random]
    examples: {fail: ['pat.<<urlsafe 22>>.<<hex 24>>.<<alnum 20>>']}

  - id: npm-token
    set: secrets
    name: an npm access token
    keywords: [npm_]
    pattern: '\bnpm_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['<<checksummed npm_>>']}

  - id: pypi-token
    set: secrets
    name: a PyPI token
    keywords: [pypi-]
    pattern: '\bpypi-[\w-]{50,}'
    checks: [random]
    examples: {fail: ['pypi-AgEIcHlwaS5vcmc<<urlsafe 70>>']}

  - id: rubygems-key
    set: secrets
    name: a RubyGems API key
    keywords: [rubygems_]
    pattern: 'rubygems_[0-9a-f]{48}'
    checks: [random]
    examples: {fail: ['rubygems_<<hex 48>>']}

  - id: crates-io-token
    set: secrets
    name: a crates.io token
    keywords: [cio]
    pattern: '\bcio[A-Za-z0-9]{32}\b'
    checks: [random]
    examples: {fail: ['cio<<alnum 32>>']}

  - id: nuget-key
    set: secrets
    name: a NuGet API key
    keywords: [oy2]
    pattern: '\boy2[a-z0-9]{43}\b'
    checks: [random]
    examples: {fail: ['oy2<<lower 43>>']}

  - id: clojars-token
    set: secrets
    name: a Clojars deploy token
    keywords: [clojars_]
    pattern: 'CLOJARS_[A-Za-z0-9]{60}'
    checks: [random]
    examples: {fail: ['CLOJARS_<<hex 60>>']}

  - id: docker-token
    set: secrets
    name: a Docker access token
    keywords: [dckr_]
    pattern: 'dckr_[po]at_[\w-]{24,}'
    checks: [random]
    examples: {fail: ['dckr_pat_<<urlsafe 27>>']}

  - id: jfrog-token
    set: secrets
    name: a JFrog Artifactory token
    keywords: [akcp, cmvmd]
    pattern: '\b(?:AKCp|cmVmd)[A-Za-z0-9]{56,}'
    checks: [random]
    examples: {fail: ['AKCp<<alnum 69>>']}

  - id: deno-token
    set: secrets
    name: a Deno Deploy or JSR token
    keywords: [ddp_, ddo_, jsrp_]
    pattern: '\b(?:dd[po]|jsrp)_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['ddp_<<alnum 36>>']}

  - id: postman-key
    set: secrets
    name: a Postman API key
    keywords: [pmak-, pmat-]
    pattern: 'PMA[KT]-[A-Za-z0-9-]{26,}'
    checks: [random]
    examples: {fail: ['PMAK-<<hex 24>>-<<hex 34>>']}
