version: 1
pack: content
detectors:
  - id: github-token
    set: secrets
    name: a GitHub personal access token
    keywords: [ghp_]
    pattern: 'ghp_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: [<<checksummed ghp_>>]}
  - id: aws-access-key
    set: secrets
    name: an AWS access key
    keywords: [akia]
    pattern: '\bAKIA[A-Z0-9]{16}\b'
    checks: [random]
    examples: {fail: [AKIA<<base32 16>>]}
