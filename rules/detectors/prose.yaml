# Secrets in plain sentences, known by the words round them.
version: 1
pack: content
detectors:
  # "the password is X", "password for staging was reset to X", "with password X"
  - id: password-stated
    set: secrets
    name: a password
    generic: true
    keywords: [passw, passphrase, passcode, 'pw ', 'pwd ']
    pattern: '(?:[\w!#-&+@^~/][!#-&(-_a-~]*)?(?:[0-9!#-&+@^]|[a-z][A-Z]|-[a-z]|[a-z]{18})(?:[!#-&(-_a-~]*[!#-&+/-9=?-\\^_a-z~])?'
    checks: [password]
    # Without a sign, a name or number next to the word is too often something else.
    except: '^(?:\d+|[a-z]+(?:-[a-z]+)*[-_]v?\d\d?(?:-[a-z]+)*|[A-Z]+-?\d+|[^=]*[a-z]=.*|[^0-9]*[(\[/|,].*|[\w.-]+:\d+|[0-9a-f]{32,})$'
    not_after: '(?i)\b(?:such as|like|e\.g\.?|example|sample)\b(?:\W+password)?\W+$|password (?:hash|field|input|policy|manager|page|form|box|selector|rule|reset (?:page|form|link))'
    after: '(?i)\b(?:pass(?:words?|wd|phrase|code)|pwd?)[*"''`]*(?:(?:(?: +[\w@''-]+(?:\.\w+)*){0,7}(?: (?:is|was|be|to|now|remains|stays|became|reads|being|it.s)|:))?(?: (?:now|still|just|currently|simply|literally))?(?:,| -| –| —| \|)? |["''],|-> ?)(?:[ ("''`*]|“|‘)*$'
    examples:
      fail:
        - 'await page.fill(''#password'', ''Winter2031'')'
        - 'The wifi passphrase was velvet_8585.'
        - '| Password | Falcon_9887 |'
        - The admin password is <<password>> on staging.
        - Signed in with password "Winter2031".
        - The password for the staging account was reset to <<alnum 12>>.
        - Used pw <<password>>, which worked.
      pass:
        - 'Invalid password: error401'
        - 'sql://{{ .Data.password }}@db:5432/app'
        - 'The password hash is <<hex 32>>.'
        - 'patch.object(pwd, ''getpwuid'')'
        - 'The password field is second on the page.'
        - The password is required on every second login.
        - The password is bcrypt-hashed, and the secret is base64-encoded.
        - The password must be 12+ characters.
        - The password is [redacted] on staging.

  - id: password-below
    set: secrets
    name: a password
    generic: true
    keywords: ["password:\n", "password:\r", "password is:", "password was:"]
    pattern: '(?i:password(?: is| was)?):[ \r]*\n\s*(?:```\w*\s+)?["''`]?([^\s"''`:]+)["''`]?(?m:\r?$)'
    group: 1
    checks: [password]
    examples:
      fail: ["The password is:\n\n    <<password>>\n"]
      pass: ["password:\n  minLength: 12"]

  - id: passphrase-quoted
    set: secrets
    name: a passphrase
    generic: true
    keywords: [passphrase, password is, password was]
    pattern: '(?i)(?:passphrase["'']?(?: (?:for|of|on)(?: [\w-]+){1,4}?)?(?: is| was| ?[:=])?|password (?:is|was)) +["''`]([a-z0-9 -]{8,80})["''`]'
    group: 1
    needs: value
    checks: [real]
    except: '(?i)\b(?:the|a|an|is|to|too|of|in|not|my|this|incorrect|wrong|correct horse)\b|pass|secret|test|admin|postgres|123'
    examples:
      fail: [The passphrase is "velvet otter climbs north"., 'The password was "swordfish".']
      pass: ['The password was "too short".', 'The password is `postgres`.']

  - id: app-password
    set: secrets
    name: an app password
    generic: true
    keywords: [app password, app-specific password, application password]
    needs: value
    pattern: '(?i:password)(?: \w+){0,4}?[:=]? ["''`]?((?:[A-Za-z0-9]{4}[ -]){3,5}[A-Za-z0-9]{4})\b'
    group: 1
    checks: [real]
    except: '\b(?:that|this|with|from|will|must|when|then|your|have|only|each|page|abcd|xxxx)\b'
    examples:
      fail: [The Gmail app password is <<letters 4>> <<letters 4>> <<letters 4>> <<letters 4>>.]
      pass: [An App password will work only when two-step sign-in is on.]

  # Any word that can hardly be anything else, in a sentence about signing in.
  - id: password-near-login
    set: secrets
    name: a password
    generic: true
    keywords: [passw, passphrase, passcode, pwd, ' pw', 'pass ', login, logon, 'log in', logged, logging, logs in, sign in, sign-in, signin, signed, signing, auth, cred, unlock, account, secret, 'ssh ', keystore, vpn, wifi, wi-fi, typed, entered]
    pattern: '(?:[\w.+-]+@[\w.-]+\.[a-z]+[:/]|[\w.-]+[:/])?([\w!#-&*+?@^~.-]*(?:[0-9]|[a-z][A-Z])[\w!#-&*+?@^~.-]*[\w!#-&+@^]|[\w!#-&*+?@^~.-]{7,}[0-9])'
    group: 1
    checks: [strong-password]
    after: '(?i)\b(?:pass(?:words?|wd|phrase|code)?|pwd?|log(?:ged|ging|s)?[ -]?(?:in|on|into)|sign(?:ed|ing|s)?[ -]?in(?:to)?|auth|authenticat(?:ed?|es|ing)|creds|credentials?|unlock(?:s|ed)?|(?:test|admin|demo|shared|service) account|ssh|keystore|vpn|wi-?fi|typed|entered)\b(?:[^.]|\.\S){0,90}$|\bsecret(?: is| was)? \W?$'
    not_after: '(?i)(?:\b(?:id|ids|uid|ref|commit|hash|request|trace|order|run|build|ticket|account|user|client|tenant|code|like|as|e\.g\.?)[\s:#="''`]{1,4}|_id\W+|://\S*|[=_\\\[]|/\w+/|%2F|\S{40})$'
    except: '^[a-z]+-[a-z-]+#\d+$|^#|^[A-Za-z0-9]{21,}$'
    examples:
      fail:
        - 'SSH to the box as deploy with <<password>> when prompted.'
        - 'requests.get(url, auth=("ops", "<<password>>"))'
        - I logged in as ops / <<password>> and opened the report.
        - 'Credentials were ops@example.com:<<password>>.'
        - The password that Dana gave me, <<password>>, still works.
      pass:
        - 'The login was mended in shop-api#1829.'
        - 'fn unlock(word: &AtomicU32)'
        - Logged in as ops2031@example.com with passport@0.7.0.
        - The login failed with request id <<alnum 16>>.

  # "logged in as ops / X", "credentials ops:X"
  - id: login-pair
    set: secrets
    name: a password
    generic: true
    keywords: [login, logon, 'log in', logged, logging, sign in, signed, signing, authenticat, cred, 'auth ', 'account ']
    pattern: '(?i)\b(?:(?:log\w*[ -]?(?:in|on|into)|sign\w*[ -]?in(?:to)?|authenticated?)(?: [\w.-]+){0,4}? (?:as|with|using)|(?:login|creds|credentials|basic auth|(?:test|admin|demo) account)(?: [\w.-]+){0,3}?:?) +[("''`]*[\w.@+-]+["''`]?(?: ?/ ?|:)["''`]?([^\s"''`/]*[^\s"''`/.,;:)])(?:[\s"''`.,;)]|$)'
    group: 1
    checks: [password]
    except: '^(?:[\d.:-]+|[a-z]+(?:[-_.][a-z]+)*[-_.]v?\d\d?(?:[-_.]\w+)*|[A-Z0-9_-]+)$|[(\[|]'
    examples:
      fail: [Signed in to the portal as dana / Winter2031., 'The login is ops:<<lower 14>>']
      pass: [Log in with Google/OAuth2., 'Login on localhost:3000 works.']

  # "typed X into the password field", "used X as the password"
  - id: password-named-later
    set: secrets
    name: a password
    generic: true
    keywords: [password, passphrase, passcode]
    pattern: '([^\s"''`(]{6,64})["''`]? (?:\(|(?:as|is|was|in|into|for|at|works as|worked as) (?:the |its |my |our |their |a )?(?:[\w-]+ ){0,2})(?i:pass(?:word|phrase|code))\b'
    group: 1
    checks: [password]
    except: '^(?:[\d.,]+|[a-z]+(?:[-_][a-z]+)*[-_]v?\d\d?(?:-[a-z]+)*|[A-Z]+-?\d+|[0-9a-f]+)$|[/|,)]'
    examples:
      fail: [Typed <<password>> into the password field., Used Winter2031 as the admin password.]
      pass: [Use Argon2id for password hashing.]

  # "use admin:X for the login", "echo X | sudo -S"
  - id: login-named-later
    set: secrets
    name: a password
    generic: true
    keywords: [login, 'log in', sign in, sudo -s, stdin, unlock, authenticate]
    pattern: '(?:[\w.@+-]+[:/])?([^\s"''`(:/]{8,64})["''`]? (?:(?:for|at|on|as|to|and|gets|works)(?: [\w-]+){0,3} (?:log ?in|sign in|unlock|authenticate)\b|\| *(?:sudo -S|\w+ login .*--password-stdin))'
    group: 1
    checks: [strong-password]
    examples:
      fail: ['Use admin:<<password>> for the dashboard login.', 'echo "<<password>>" | sudo -S true']
      pass: [Use passport@0.7.0 for the login.]

  - id: numeric-code
    set: secrets
    name: a PIN or passcode
    generic: true
    keywords: [' pin', 'pin ', 'pin:', pin=, passcode, password is, password was]
    needs: value
    pattern: '(?:\bPIN(?: code)?|(?i:passcode|password))(?: (?:for|of|on)(?: [\w-]+){1,3}?)?(?: is| was|:| ?=) ?["''`]?(\d{4,12})(?:["''`,;)]|\.?(?:\s|$))'
    group: 1
    checks: [real]
    examples:
      fail: [The card's PIN is 7391., The passcode for the door was 482915.]
      pass: [The PIN is 1234., 'pin: 2048']

  - id: recovery-code
    set: secrets
    name: a recovery code or one-time-password seed
    generic: true
    keywords: [recovery code, backup code, recovery key, totp, 2fa, mfa, authenticator]
    needs: value
    pattern: '(?i:(?:recovery|backup) (?:codes?|key))(?: [a-z]+){0,4}?:? ["''`]?((?:(?:, | and )?[A-Za-z0-9]{4,}(?:-[A-Za-z0-9]{4,})+|(?:, )?[A-Za-z]*\d[A-Za-z0-9]{6,})+)|(?i:totp|2fa|mfa|authenticator)[^\n]{0,50}?\b([A-Z2-7]{16,}|(?:[A-Z2-7]{4} ){3,}[A-Z2-7]{4})\b'
    group: 1
    checks: [real]
    entropy: 2.5
    except: '^(?:[A-Za-z][a-z]+-?)+$|^[A-Z]{0,9}(?:TION|MENT|AUTH)'
    examples:
      fail: ['Used backup code <<hex 5>>-<<hex 5>>.', The TOTP seed is <<base32 32>>.]
      pass: [Backup codes are single-purpose., The TOTP seed is in the vault.]

  # "the key I used was X", "rotated the API token to X"
  - id: token-stated
    set: secrets
    name: a credential
    generic: true
    keywords: [key, token, secret, credential, cookie, authenticat, authoriz, 'pat ', session]
    pattern: '[\w+/][\w+/.~-]{14,}[\w+/-]=*'
    checks: [random]
    after: '(?:(?i:(?:^|[^\w/:-]|api[_-]?|access[_-]|auth[_-]?|refresh[_-]|client[_-]|secret[_-])(?:keys?|tokens?|secrets?|credentials?|cookies?|session (?:value|string))(?: (?:value|string|header|itself))?)|\bPAT|(?:KEY|TOKEN|SECRET)(?:_[A-Z]+)?)["''`*]*(?:(?:,? \(?(?:for|of|on|from|in|I|we|they|it|that|which|you|the|s?he|[a-z]+ed|has|had|is|was|should|must)\b(?: [\w''@()-]+(?:\.\w+)*){0,6})?(?: (?:is|was|be|to|now|are|were|reads|remains|still|became|being)|[:,]| ?=| -| –| —| \|))?(?:[ ("''`*]|“)+$|(?:KEY|TOKEN|SECRET)_[A-Z]+\W{1,4}$|(?i:authenticat|authori[sz])\w+(?: \w+){0,3} (?:with|using|sending) \W?$'
    # Paths, addresses, hashes by name, and the ids that services hand out.
    except: &no-credential '^(?:0x|sha\d+-|//|\d{8}T|[a-z\d._-]*/[a-z._-]{3,}|[a-z]{3,}/|(?:[\w-]+\.)+[a-z]{2,4}(?:$|/)|(?:id|req|msg|cus|acct|pi|ch|in|inv|evt|sub|price|txn?|run|job|usr|user|org|proj|prj|team|ord|order|rcpt|dep|dpl|call|toolu|thread|asst|file|resp|chatcmpl|trace|span|batch|task|doc|ws|cs|seti|pm)[_-])|\.[a-z]{2,4}$|^[0-9a-f]{0,19}$|^[0-7][0-9A-HJKMNP-TV-Z]{25}$|^(?:[A-Za-z0-9]{0,9}[_./-])*[a-z]{4,9}(?:[_./-][A-Za-z0-9]{0,9})*$'
    not_after: &names-something-else '(?i)(?:(?:\b|_)(?:ids?|uuid|guid|kid|commits?|sha\d*|md5|hash(?:e[sd])?|digest|checksum|fingerprint|thumbprint|etag|revision|transaction|tx|txid|signature|address|contract|mint|trace|nonce|cursor|name[ds]?|prefix|solana)\W{1,4}(?:(?:is|was)\W+)?|\b(?:issued|sent|belongs|given|linked|assigned|scoped|bound|maps|points|pinned|added|moved) to \W?|\b(?:hash|sha-?\d*|digest|fingerprint|id) of [^.]*|(?:(?:public|publishable|pub|anon|site|idempotency|cache|primary|foreign|partition|sort|object|storage|s3|host|gpg|pgp|kms|dedup\w*|unique|lookup|redis|row|file|issue|project|verification|ssh)[ _-]?keys?|(?:page|next|pagination|continuation|cursor|sync|resume|lock|design|erc-?20|spl|usdc|usdt)[ _-]?tokens?)\b[^.,;]*|\bkeys?["'']\s*:\s*["'']|^\W*(?-i:key): *\W?|\bkey ?= ?\W?|_(?:ID|URL|PATH|FILE|NAME|ARN|HASH|ADDRESS|SHA)\W+)$'
    examples:
      fail:
        - 'The key for the staging account is <<alnum 24>>.'
        - 'JWT_SECRET_PROD=<<hex 32>>'
        - 'localStorage.setItem(''token'', ''<<alnum 32>>'')'
        - 'Got a new token from the refresh endpoint: <<alnum 32>>'
        - The key I used was <<alnum 32>>.
        - Rotated the API token to <<hex 40>> on Monday.
        - Its API key is <<uuid>>.
        - The secret access key <<base64 40>> went with it.
      pass:
        - 'The API key was rotated in <<hex 40>>.'
        - 'Used 4,096 tokens in session <<uuid>>.'
        - 'The token was issued to <<uuid>>.'
        - 'The SHA-256 of the token is <<hex 64>>.'
        - 'Key takeaway: deploy <<hex 40>> fixed it.'
        - The idempotency key was <<uuid>>.
        - The token was removed in commit <<hex 40>>.
        - The public key is <<base64 43>>=.
        - The key's fingerprint is SHA256:<<base64 43>>.
        - The token contract is 0x<<hex 40>>.

  # The value stands on the next line, or under `value:`.
  - id: token-below
    set: secrets
    name: a credential
    generic: true
    keywords: [key, token, secret, password]
    near: [":\n", ":\r", 'value:', '"value"']
    pattern: '(?:(?i:(?:api|access|secret|auth|private)[ _-]?(?:key|token)|secret|token)(?: is| was)?:\s+(?:```\w*\s+)?|[A-Z_](?:KEY|TOKEN|SECRET|PASSWORD)["'']?,?\s+"?value"?: *)["''`]?([\w+/][\w+/.~-]{14,}[\w+/-]=*)["''`,]*(?m:\r?$| ?\})'
    group: 1
    checks: [random]
    except: *no-credential
    examples:
      fail: ["API key:\n<<alnum 32>>", "- name: API_TOKEN\n  value: <<hex 32>>"]
      pass: ["- name: API_TOKEN\n  value: read-from-the-vault"]

  # A session's id is a secret where it signs someone in, and a mere name in an agent's log.
  - id: session-stated
    set: secrets
    name: a session cookie
    generic: true
    keywords: [session id, sessionid, sessid]
    near: [cookie, logged, login, signed, sign in, auth, replay, browser]
    pattern: '(?i)sess(?:ion ?)?id(?: (?:is|was|value|to))?:? ["''`]?([a-z0-9%.]{20,}[a-z0-9])'
    group: 1
    checks: [random]
    examples:
      fail: [The session id <<hex 32>> keeps me logged in.]
      pass: [The session id <<hex 32>> names this run.]

  # "used X as the API key"
  - id: token-named-later
    set: secrets
    name: a credential
    generic: true
    keywords: [key, token, secret, credential, cookie]
    near: [' as ', ' is ', ' was ', ' in ', ' into ', ' for ']
    pattern: '([\w+/][\w+/.~-]{14,}[\w+/-]=*)["''`]? (?:as|is|was|in|into|for) (?:the |its |my |our |their |an? )?(?:[\w-]+ ){0,2}(?i:(?:api|access|secret|auth|bearer|admin|session|signing|license)[ -](?:key|token|cookie)|(?:x-)?api-key|x-auth[\w-]*|token|secret|credential)\b'
    group: 1
    checks: [random]
    except: *no-credential
    not_after: *names-something-else
    examples:
      fail: [Pasted <<alnum 32>> into the API key field., Sent <<hex 32>> as the token.]
      pass: [Commit <<hex 40>> is the token fix.]

  - id: wallet-key
    set: secrets
    name: a private key
    keywords: [priv, secret, signer, signing, signed, wallet, wif, seed, keypair, deployer]
    pattern: '\b(?:(?:0x)?[0-9a-fA-F]{64}|[5KL][1-9A-HJ-NP-Za-km-z]{50,51}|[1-9A-HJ-NP-Za-km-z]{86,88})\b'
    checks: [random]
    after: '(?i)(?:(?:priv(?:ate)?|secret|sign(?:er|ing)|wallet|deployer|spending)\S{0,2}[ _-]?key|\bwif\b|keypair|\bseed\b|wallet secret|(?:signed|imported)\b[^.]*\bkey|new (?:ethers\.)?Wallet)[^.]{0,60}$'
    not_after: '(?i)\b(?:tx|txid|transaction|hash|digest|sha\d*|signature|public key|block)\b[^.,;]{0,16}$'
    examples:
      fail: [Signed with private key 0x<<hex 64>> on Base., The wallet's WIF is K<<base58 51>>., PRIVATE_KEY=0x<<hex 64>>]
      pass: [Settled in transaction 0x<<hex 64>>., 'The private key stayed local; the tx hash is 0x<<hex 64>>.']

  - id: key-as-bytes
    set: secrets
    name: a private key
    keywords: [keypair, secretkey, secret key, secret_key, private key, privatekey, private_key, id.json]
    near: ['[']
    needs: value
    pattern: '\[\s*((?:\d{1,3},\s*){63}\d{1,3})\s*\]'
    group: 1
    entropy: 2.8
    examples:
      fail:
        - >-
          The keypair is [<<digits 2>>,14,203,77,5,180,91,246,33,128,60,219,8,154,42,237,<<digits 2>>,111,3,198,75,160,29,244,86,137,50,212,19,173,64,229,<<digits 2>>,102,7,191,58,146,25,233,80,124,47,208,12,167,69,251,<<digits 2>>,118,1,185,53,141,36,226,94,133,40,201,16,178,62,255]
