# Tokens of vendors that have no detector, known by their build alone.
version: 1
pack: content
detectors:
  # A prefix that says it is a credential, as in acme_live_… or acme-sk-…
  - id: labelled-token
    set: secrets
    name: an API key or token
    generic: true
    shape: prefixed-token
    pattern: '(?:^|[^\w/.-])((?:[A-Za-z][A-Za-z0-9]{0,15}[_.-]){0,2}(?i:live|prod|test|sk|ak|rk|pat|api|apikey|key|token|secret|sec|auth|priv|access)[_.-](?:[A-Za-z0-9]{1,12}[_-]){0,2}(?:[A-Za-z0-9]{20,}[\w-]*|[\w-]*[a-z][A-Z][\w-]{24,}))'
    group: 1
    checks: [random]
    except: '(?i)^(?:\w*[_-])?(?:cs|pk|pub|public|cache|build|run|job|req|id|idem\w*)[_-]'
    examples:
      fail: [Quotes went out under acme_live_<<alnum 28>>., sk-<<alnum 48>>, nw-api-<<hex 32>>]
      pass: [Checkout cs_live_<<alnum 58>> expired., sk-abc123..., api-gateway-<<hex 10>>-<<lower 5>>]

  # Ids are rarely longer than 30 characters, or else they are hexadecimal. Without a cue it is only a possible secret.
  - id: prefixed-token
    set: secrets
    name: an API key or token
    generic: true
    shape: prefixed-token
    pattern: '(?:^|[^\w/.+-])((?:[a-z][a-z0-9]{1,11}[_-]){1,2}(?:[A-Za-z0-9]{32,}|[A-Za-z0-9]{8,12}_[A-Za-z0-9]{24,})[\w-]*)(?:$|[^\w/+=.-]|\.(?:$|\s))'
    group: 1
    checks: [random]
    except: '^(?:sha\d+|md5|nonce|id|req|msg|cs|pk|pub|evt|txn?|run|job|user|org|rcpt|call|toolu|resp|chatcmpl|trace|file|doc|cursor|page|next|sess|session|order|inv|hash|cid|ipfs|addr|ch|pi|we|acct|cus|sub|dpl|prj|team|thread|asst|batch|task)[_-]|^[^A-Z]*$|[_-][^a-z]*$'
    not_after: '(?i)(?:(?:\b|_)id|(?-i:[a-z]Id)|cursor|hash|digest|etag|(?:page|next|continuation)[\W_]?token)\W{1,4}(?:(?:is|was)\W+)?$'
    weights: {label: 6}
    examples:
      fail: [The export ran with nwd_<<alnum 40>>., nordwind_<<alnum 8>>_<<alnum 24>>]
      pass:
        - Customer cus_<<alnum 14>> paid.
        - Response resp_<<hex 48>> was empty.
        - integrity sha256-<<alnum 43>>=
        - 'Go on from endCursor: nw2_<<alnum 40>>.'
        - Sent prevPageToken=nw2_<<alnum 40>> again.

  - id: checksummed-token
    set: secrets
    name: an API key or token
    generic: true
    certain: true
    shape: long-token
    checks: [crc32]
    examples:
      fail: [<<checksummed Acme_>>, <<checksummed>>]
