# Secrets in plain sentences, known by the words round them.
version: 1
pack: content
detectors:
  # "the password is X", "password for staging was reset to X", "with password X"
  - id: password-stated
    set: secrets
    name: a password
    generic: true
    keywords: [passw, passphrase, passcode, 'pw ', 'pwd ', _pass, store pass, access code, community string, wifi key, wi-fi key, wpa]
    pattern: '(?:[\w!#-&+@^~/][!#-&(-_a-~]*)?(?:[0-9!#-&+@^]|[a-z][A-Z]|-[a-z]|[a-z]{18})(?:[!#-&(-_a-~]*[!#-&+/-9=?-\\^_a-z~])?'
    checks: [password]
    # Without a sign, a name or number next to the word is too often something else.
    except: '^(?:\d+|[a-z]+(?:-[a-z]+)*[-_]v?\d\d?(?:-[a-z]+)*|[A-Z]+-?\d+|[^=]*[a-z]=.*|[^0-9]*[(\[/|,].*|[\w.-]+:\d+|[0-9a-f]{32,})$'
    not_after: '(?i)\b(?:such as|like|e\.g\.?|example|sample)\b(?:\W+password)?\W+$|password (?:hash|field|input|policy|manager|page|form|box|selector|rule|reset (?:page|form|link))'
    after: '(?i)(?:(?:\b|_)(?:pass(?:words?|wd|phrase|code)|pwd?)|(?-i:[a-z]Password|_PASS)|store pass|access code|community string|(?:wi-?fi|wpa\d?) key)[*"''`]*(?:(?:''s| \([^()]*\)(?::| is| was)?|(?:,? +[\w@''-]+(?:\.\w+)*){0,7}(?:,? (?:is|was|be|been|to|now|remains|stays|became|reads|being|it.s)|:))?(?: (?:now|still|just|currently|simply|literally))?(?:,| -| –| —| →| ->| \|)? |["''],|-> ?| value=)(?:[ ("''`*]|“|‘)*$'
    examples:
      fail:
        - 'await page.fill(''#password'', ''Winter2031'')'
        - 'The wifi passphrase was velvet_8585.'
        - '| Password | Falcon_9887 |'
        - The admin password is <<password>> on staging.
        - Signed in with password "Winter2031".
        - The password for the staging account was reset to <<alnum 12>>.
        - Used pw <<password>>, which worked.
        - 'Password (staging): Winter2031'
        - The password, which Dana chose, has been Winter2031 since March.
        - "define('DB_PASSWORD', 'Winter2031');"
        - <add key="SmtpPassword" value="Winter2031" />
        - The Wi-Fi key is Winter2031.
      pass:
        - 'Invalid password: error401'
        - ACL SETUSER worker on >worker_password +@read
        - 'sql://{{ .Data.password }}@db:5432/app'
        - 'The password hash is <<hex 32>>.'
        - 'patch.object(pwd, ''getpwuid'')'
        - 'The password field is second on the page.'
        - The password is required on every second login.
        - The password is bcrypt-hashed, and the secret is base64-encoded.
        - The password must be 12+ characters.
        - The password is [redacted] on staging.

  - id: password-in-other-languages
    set: secrets
    name: a password
    generic: true
    keywords: [passwort, kennwort, contraseña, mot de passe, senha, wachtwoord, lösenord, hasło, пароль, Пароль, 密码, 密碼, 密钥, 密鑰, パスワード, 비밀번호, mật khẩu]
    pattern: '[\w!#-&+@^][\w!#-&*+.?@^~-]{4,}[\w!#-&+@^]'
    checks: [password]
    except: '^(?:[a-z]+(?:[-_][a-z]+)*[-_]v?\d\d?(?:-[a-z]+)*|[a-z-]+|[A-Z]+-?\d+(?:-[A-Z]+)?|[0-9a-f]{32,})$'
    after: '(?:(?i:passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|lösenord|hasło)|пароль|Пароль|密码|密碼|密钥|密鑰|パスワード|비밀번호|ật khẩu)\**(?:(?: [^ .,]+){0,4} (?:ist|war|lautet|es|era|est|était|é|is|är|to|là|—)| ?[:=]|：|是|为|為|は|는)?[ "''`*]*$'
    examples:
      fail: [Das Passwort für den Server ist Winter2031., 数据库密码：<<password>>, 'Пароль: <<alnum 14>>', 接口密钥：<<alnum 24>>]
      pass: [La contraseña es obligatoria., 密码：bcrypt 加密, 密钥：SM4-CBC, Le mot de passe est haché avec Argon2id.]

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

  # Without quotes, only the lack of a sentence's small words tells these from talk about them.
  - id: passphrase-stated
    set: secrets
    name: a passphrase
    generic: true
    keywords: [passphrase]
    needs: words
    pattern: '(?i:passphrase)(?:(?: (?:for|of|on)(?: [\w-]+){1,4}?)?(?: is| was|:))? ((?:[a-z]{3,} ){3,7}?[a-z]{3,})(?:[.,;]|(?m:\r?$)| (?:to|for|on|and|at|in|so)\b)'
    group: 1
    checks: [real]
    except: '\b(?:the|and|but|for|not|too|are|was|has|can|may|must|should|will|with|with\w+|from|when|that|this|than|only|never|always|every|each|once|again|after|before|during|via|per|you|kept|words?|long|\w+(?:ed|ly|tion)|prompts?|protects|correct horse)\b'
    examples:
      fail: [The passphrase is velvet otter climbs north., Use the passphrase amber tiger window moss to open it.]
      pass: [The passphrase is asked once per boot., The passphrase is four random words long.]

  - id: security-answer
    set: secrets
    name: the answer to a security question
    generic: true
    keywords: [security question, security answer, secret answer]
    needs: value
    pattern: '(?i:answer to (?:\w+ ){1,2}security question|security question\S* answer|(?:security|secret) answer)(?: is| was|:) (?:["''`]([^"''`\n]{3,40})["''`]|([A-Z][a-z]{2,})\b)'
    group: 1
    checks: [real]
    examples:
      fail: [The answer to the security question is "Biscuit".]
      pass: [The security answer is case-sensitive.]

  - id: app-password
    set: secrets
    name: an app password
    generic: true
    keywords: [app password, app-specific password, application password]
    needs: words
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
    not_after: '(?i)(?:\b(?:id|ids|uid|ref|commit|hash|request|trace|order|run|build|ticket|account|user|client|tenant|code|like|as|e\.g\.?)[\s:#="''`]{1,4}|_id\W+|://\S*|[=_\\\[]|/\w+/|%2F|\S{40}|\bssh(?: (?:in)?to| -\w(?: \S+)?)* \W?)$'
    # Issues, ids, a package's version, a user at a host, a class's method and a document's section.
    except: '^[a-z]+-[a-z-]+#\d+$|^#|^[A-Za-z0-9]{21,}$|^[a-z][a-z\d-]*@[\^~v]?(?:\d|\d+\.\d[\w.-]*)$|^[a-z][a-z\d-]*@[A-Za-z]+(?:-[A-Za-z\d]+)+$|(?:Tests?|Spec|Service|Controller)#[a-z]\w*$|^[A-Z]{2,}-\d+#'
    examples:
      fail:
        - 'SSH to the box as deploy with <<password>> when prompted.'
        - 'requests.get(url, auth=("ops", "<<password>>"))'
        - I signed in with dana@example.com and GraniteSummer83.
        - I logged in as ops / <<password>> and opened the report.
        - 'Credentials were ops@example.com:<<password>>.'
        - The password that Dana gave me, <<password>>, still works.
        - The VPN took zuvqek-hyxba<<digits 1>>-Wojfyp at once.
      pass:
        - 'The login was mended in shop-api#1829.'
        - The login page is served by ErrorHandler404.
        - The VPN ends at Ubuntu-server-build2.
        - 'fn unlock(word: &AtomicU32)'
        - Logged in as ops2031@example.com with passport@0.7.0.
        - The login failed with request id <<alnum 16>>.
        - Reach it with `ssh -p 2200 deploy@build04`.
        - Logged in as ines@LAPTOP-7Q2M9KD.
        - Auth needs shop-session@3.0.0-rc.4 and shop-store@2.
        - The login case is CartServiceTest#guest_Gets403.
        - For credentials, read RFD-0031#part2.

  # A word with a capital, digits and a symbol needs only a hint of what it opens.
  - id: password-by-build
    set: secrets
    name: a password
    generic: true
    shape: mixed-word
    near: [passw, passp, 'pass ', pgpass, pwd, login, 'log in', logged, sign in, signed in, cred, user, admin, root, account, sudo, open, lock, protect, crypt, accept, reject, works, worked, you in, got in, get in, let me in, prompt, portal, database, mfa, 2fa, auth, secret, signed, keychain]
    checks: [strong-password]
    # Addresses, versions, cells of a sheet, members of a class, escapes, formats and arithmetic.
    except: '^[^A-Z!]*[@#&*^%][^A-Z!]*$|^[^A-Za-z0-9]|[.?]|__|&&|\*\*|![$]?[A-Z]{1,2}[$]?\d+$|^[A-Za-z_]+\d?[#$][A-Za-z_]*\d+$|%[0-9A-Fsd]|[$][A-Z_]{3}|@(?:v?\d\d?|\d+(?:x|k|fps|p|Hz)|[A-Za-z-]+\d?)$|^\D*\d\D?$|^[\w-]+[%#*&]$|^x5t#|#[a-z]+-\d+$|^[A-Za-z]+(?:\d\d?!|#\d+-\w+)$|^[a-z][a-z\d-]*@[A-Za-z]+(?:-[A-Za-z\d]+)+$|(?:Tests?|Spec|Service|Controller)#[a-z]\w*$|^[A-Z]{2,}-\d+#'
    not_after: '(?i)(?:[/\\\[{<=]|\b(?:id|like|such as|e\.g\.?|example|code|coupon)\W{1,4})$'
    examples:
      fail:
        - The portal accepted <<password>> for dana.
        - The archive opens with Harbor@2031.
        - Tried <<password>> first, which is the right password.
        - echo 'ops:<<password>>' | chpasswd
      pass:
        - The user's totals are in Summary2031!B12.
        - Open shop-api#1829 and install Widgets@18.
        - Order#88213-A opens on Windows11!
        - The token names its user's certificate in x5t#S256.
        - The admin page throws in LoginForm$12.
        - The login form posts ctl00$Body$SignIn$Email and Panel2$txtPin.
        - The login form posts ctl00%24Body%24Email.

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

  # Little else is built like this, so a hint is enough.
  - id: keychain-password
    set: secrets
    name: a password
    generic: true
    keywords: [pass, pwd, login, 'log in', logged, sign in, signed in, 'get in', 'got in', keychain]
    needs: token
    near: ['-']
    pattern: '(?:^|[^\w/-])([A-Za-z0-9]{6}-[A-Za-z0-9]{6}-[A-Za-z0-9]{6})(?:$|[^\w/-])'
    group: 1
    checks: [strong-password]
    not_after: '(?i)(?:\b|_)(?:id|code|pod|host|ref)\W{1,4}(?:(?:is|was)\W+)?$'
    examples:
      fail: ['pass: zuvqek-hyxba<<digits 1>>-Wojfyp']
      pass: [Tests pass on Ubuntu-server-build2., The login has id zuvqek-hyxba4-Wojfyp.]

  # Hosts and branches are named like this too, so the sentence must call it the password.
  - id: passphrase-numbered
    set: secrets
    name: a passphrase
    generic: true
    keywords: [passw, passphrase, 'pass:', kennwort, login, 'log in', logged, signed in, cred, 'account ']
    near: &numbered ['-1', '-2', '-3', '-4', '-5', '-6', '-7', '-8', '-9']
    pattern: &words-and-number '\b[a-z]{3,}(?:-[a-z]{3,}){2,}-[1-9]\d\b'
    checks: [password]
    after: '(?i)(?:\b(?:pass(?:word|phrase|wort)|kennwort)\**(?:(?: (?:for|of|on|to)(?: [\w@.''-]+){1,4})?(?: (?:is|was)(?: now| still)?|(?: is| was)? (?:reset|set|changed) to|:\**))? |\b(?:told|gave|sent) (?:me|us) \w+ pass(?:word|phrase), |\b(?:changed|set|reset) \w+ pass(?:word|phrase) to |\bfill\(\S*password\W+|^\s*(?-i:pass): |\b(?:(?:log(?:ged)? ?in|signed in)(?: [\w.-]+){0,4}? (?:as|with|using)|(?:login|creds|credentials|(?:test|admin|demo) account)(?: for(?: [\w.-]+){1,3})?(?::| is| are| was| were)) [\w.@+-]+(?: / |:))["''`*]*$'
    before: '^["''`*]*(?:$|[\s,;)]|\.(?:$|\s))'
    not_after: '(?i)(?:\b(?:such as|like|e\.g\.?|example|sample)\W+(?:\w+\W+)?|\b(?:branch|host|image|tag|pod|job|label):\W?)$'
    # What machines, work, software and ways to sign in are called.
    except: &names-a-thing '(?i)(?:^|[_-])(?:account|agent|android|api|app|auth\w*|backup|branch|browser|bug|build|cert|chrom(?:e|ium)|client|cluster|code|config|creds?|credentials|database|debian|device|docker|dotnet|east|edge|elasticsearch|entry|env|feat|feature|fedora|field|firefox|fix|flow|form|group|host|input|ios|ipad|iphone|issue|item|java|job|kerberos|key|keycloak|kubernetes|laptop|linux|macos|main|node|office|okta|open(?:ssh|ssl|vpn)|org|outlook|page|pixel|playwright|pod|policy|port|postgresql|powershell|prod|production|profile|project|putty|python|release|replica|reset|role|room|rotation|runner|safari|saml|script|selenium|server|service|session|sso|staging|store|task|team|tenant|thunderbird|ticket|ubuntu|vault|version|west|win|windows|worker|workspace|workstation|yubikey)(?:[\d_-]|$)'
    examples:
      fail:
        - The password for the kiosk is plum-anchor-drizzle-47.
        - Logged in as ops / plum-anchor-drizzle-47 at noon.
        - Dana set her password to plum-anchor-drizzle-47.
        - "mail:\n  pass: plum-anchor-drizzle-47"
        - 'await form.fill("#new-password", "plum-anchor-drizzle-47")'
      pass:
        - The password is on plum-anchor-drizzle-47.
        - Sent the password to plum-anchor-drizzle-47.
        - The password is shop-staging-entry-12.
        - After I changed the password, plum-anchor-drizzle-47 restarted.
        - Logged in to plum-anchor-drizzle-47.

  - id: passphrase-numbered-named-later
    set: secrets
    name: a passphrase
    generic: true
    keywords: [password, passphrase]
    near: *numbered
    pattern: *words-and-number
    checks: [password]
    before: '^["''`*]* (?:(?:is|was|as) (?:the|my|our|its|their) (?:[\w-]+ ){0,2}pass(?:word|phrase)(?:$|[.,;)]| (?:for|of|on|to|and|when|if|at)\b)|into the password (?:field|box)\b)'
    except: *names-a-thing
    examples:
      fail: [Used plum-anchor-drizzle-47 as the backup passphrase., Paste plum-anchor-drizzle-47 into the password box.]
      pass: [plum-anchor-drizzle-47 is the new password checker.]

  # "signed in as dana with X": once the user is named, even a word and a number is the password.
  # One short word needs four digits, because hosts and versions have fewer.
  - id: password-after-user
    set: secrets
    name: a password
    generic: true
    keywords: [' in as ', ' on as ', 'logged in', 'signed in', 'get in', authenticated as, login work, login succe, 'log in', sign in, unlocked, with user]
    near: [' with ', ' using ', 'enter', ' type', ' gave it ', ' and pass ']
    pattern: '(?i:\b(?:(?:(?:log(?:ged|s)?|sign(?:ed|s)?) (?:in|on)(?: ?to(?: [\w.-]+){1,4})?|authenticated) as|login (?:works|worked|succeeds|succeeded) (?:for|as)) [\w.@+"''`-]+,? (?:with|using)|\b(?:log|sign|get) in(?: ?to(?: [\w-]+){1,4})?, (?:enter|type) [\w.@+"''`-]+,? (?:and then|and|then)|\bunlocked (?:once|when|after) \w+ (?:gave it|entered|typed)|\bwith user(?:name)? [\w.@+"''`-]+,? and pass) ["''`]?([A-Za-z][a-z]{3,}[1-9]\d{3}|(?:[a-z]{10,}|[A-Za-z][a-z]{3,}[_A-Z][a-z]{3,}|[a-z]{3,}(?:-[a-z]{3,}){2,}-)[1-9]\d{1,3})\b'
    group: 1
    checks: [password]
    # A noun after it would say what else it is.
    before: '^["''`]?(?:$|[,;)]|\.(?:$|\s)| (?:and|but|at|on|to|so|then|after|before|today|yesterday)\b)'
    except: *names-a-thing
    examples:
      fail:
        - Signed in to the shop as dana with marlow1987.
        - Logged in as ops using plum-anchor-drizzle-47 and left.
        - Logged on as dana with gomarlowrovers87.
        - To sign in, type dana and then Plum_anchor731.
        - The safe unlocked when I entered marlow1987.
        - It opened with user dana and pass marlow1987.
      pass:
        - Signed in as dana with Outlook2019.
        - Logged in as ops using bastion22.
        - Signed in as dana with marlow1987 selected.
        - Logged in as ops using shop-deploy-role-12.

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
    not_after: '://\S*$'
    examples:
      fail: ['Use admin:<<password>> for the dashboard login.', 'echo "<<password>>" | sudo -S true']
      pass: [Use passport@0.7.0 for the login., 'It is at https://example.com/v/<<alnum 14>> and needs no login.']

  - id: numeric-code
    set: secrets
    name: a PIN or passcode
    generic: true
    keywords: [' pin', 'pin ', 'pin:', pin=, _pin, passcode, password is, password was, ' code', otp, cvv, cvc]
    needs: value
    pattern: '(?:(?:(?:\b|_)PIN|\bOTP|(?i:passcode|\bpin (?:code|number)|\b(?:the|my|her|his|card|sim|voicemail|door|phone|account|admin|unlock) pin|\b(?:door|gate|alarm|unlock|access|one-time|verification|2fa|mfa|sms) code))(?:(?: (?:for|of|on|to)(?: [\w-]+){1,3}?)?(?:(?:, which)? (?:is|was)| (?:re)?set to| changed to|\**:\**| ?=))?|(?i:password)(?: (?:for|of|on)(?: [\w-]+){1,3}?)?(?: is| was|:| ?=)) ?["''`(]?(\d{4,12})(?:["''`,;)]|\.?(?:\s|$))|\b(\d{4,8})["''`]? (?:as|is|was|for) the (?:\w+ )?(?:PIN|passcode)\b|\b(?i:cv[vc]2?)(?: is| was|:| ?=)? ?(\d{3,4})\b|\bPIN(?: is| was|:| ?=) ["''`]?([A-Z][a-z]{3,}\d{3,})\b'
    group: 1
    checks: [real]
    except: '^20[23]\d$'
    examples:
      fail: [The card's PIN is 7391., The passcode for the door was 482915., Entered PIN 7391 twice., Typed 7391 as the PIN., The door code is 5820., CVV 739, 'PIN: Winter2031']
      pass: [The PIN is 1234., 'pin: 2048', We pin 3120 packages., The error code is 40012.]

  - id: licence-key
    set: secrets
    name: a licence key
    generic: true
    keywords: [license, licence, product key, activation, serial key]
    pattern: '(?i:(?:licen[cs]e|product|activation|serial)[ _-](?:key|code))[^.\n]{0,40}?\b([A-Z0-9]{4,6}(?:-[A-Z0-9]{4,6}){3,})\b'
    group: 1
    needs: value
    checks: [real]
    entropy: 3.3
    except: 'ABCD|1234|XXXX'
    examples:
      fail: [The license key is <<upper 5>>-<<upper 5>>-<<upper 5>>-<<upper 5>>.]
      pass: [A licence key looks like AAAA-BBBB-CCCC-DDDD.]

  - id: recovery-code
    set: secrets
    name: a recovery code or one-time-password seed
    generic: true
    keywords: [recovery code, backup code, recovery key, totp, ' 2fa', '2fa ', '2fa:', 2fa_, 2fa-, mfa, authenticator]
    needs: value
    pattern: '(?i:(?:recovery|backup) (?:codes?|key))(?:(?: [a-zI]+){0,4}?:?| (?:for|of|on|from)(?: [\w@.-]+){1,3}:|[^.\n]{0,40}[.;,](?: [A-Za-z]+){0,3} (?:ones?|first|next|last) (?:is|was|are|were)) ["''`]?(\d{4} \d{4}\b|(?:(?:, | and )?[A-Za-z0-9]{4,}(?:-[A-Za-z0-9]{4,})+|(?:, )?[A-Za-z]*\d[A-Za-z0-9]{6,})+)|(?i:totp|2fa|mfa|authenticator)[^\n]{0,50}?\b([A-Z2-7]{16,}|(?:[A-Z2-7]{4} ){3,}[A-Z2-7]{4})\b'
    group: 1
    checks: [real]
    # Eight digits often repeat a few.
    entropy: 1.7
    except: '^(?:[A-Za-z][a-z]+-?)+$|^[A-Z]{0,9}(?:TION|MENT|AUTH)|^20\d\d-20\d\d$'
    examples:
      fail:
        - Used backup code <<hex 5>>-<<hex 5>>.
        - The backup code I used was 4821 9937.
        - 'Recovery codes of ops@example.com: <<hex 5>>-<<hex 5>>, <<hex 5>>-<<hex 5>>'
        - Two backup codes are left; the first is 4884 8047.
        - The TOTP seed is <<base32 32>>.
      pass: [Backup codes are single-purpose., The TOTP seed is in the vault., 'Backup codes for staff: 2031-2032 plan']

  # "the key I used was X", "rotated the API token to X"
  - id: token-stated
    set: secrets
    name: a credential
    generic: true
    keywords: [key, token, secret, credential, cookie, authenticat, authoriz, 'pat ', session]
    pattern: '[\w+/][\w+/.~-]{14,}[\w+/-]=*'
    checks: [random]
    after: '(?:(?i:(?:^|[^\w/:-]|api[_-]?|access[_-]|auth[_-]?|refresh[_-]|client[_-]|secret[_-]|[cx]srf[_-]?)(?:keys?|tokens?|secrets?|credentials?|cookies?|session (?:value|string))(?: (?:value|string|header|itself))?)|\bPAT|(?:KEY|TOKEN|SECRET)(?:_[A-Z]+)?)["''`*]*(?:(?:,? \(?(?:for|of|on|from|in|I|we|they|it|that|which|you|the|s?he|[a-z]+ed|shown|given|sent|seen|found|kept|held|has|had|is|was|should|must)\b(?: [\w''@()-]+(?:\.\w+)*){0,6})?(?:,? (?:is|was|be|been|(?:set )?to|now|are|were|reads|remains|still|became|being|equals|(?:came back|came out|returned) as|value)|[:,]| ?=| -| ->| →| –| —| \|))?(?:[ ("''`*]|“)+$|(?:KEY|TOKEN|SECRET)_[A-Z]+\W{1,4}$|(?i:authenticat|authori[sz])\w+(?: \w+){0,3} (?:with|using|sending) \W?$'
    # Paths, addresses, hashes by name, and the ids that services hand out.
    except: &no-credential '^(?:0x|sha\d+-|//|\d{8}T|[a-z\d._-]*/[a-z._-]{3,}|[a-z]{3,}/|(?:[\w-]+\.)+[a-z]{2,4}(?:$|/)|(?:id|req|msg|cus|acct|pi|ch|in|inv|evt|sub|price|txn?|run|job|usr|user|org|proj|prj|team|ord|order|rcpt|dep|dpl|call|toolu|thread|asst|file|resp|chatcmpl|trace|span|batch|task|doc|ws|cs|seti|pm)[_-])|\.[a-z]{2,4}$|[_-](?:token|cookie|session)$|^[0-9a-f]{0,19}$|^[a-z]{4,}-[0-9a-f]{8}-[0-9a-f-]{27}$|^[0-7][0-9A-HJKMNP-TV-Z]{25}$|^(?:[A-Za-z0-9]{0,9}[_./-])*[a-z]{4,9}(?:[_./-][A-Za-z0-9]{0,9})*$'
    not_after: &names-something-else '(?i)(?:(?:\b|_)(?:ids?|uuid|guid|kid|commits?|sha\d*|md5|hash(?:e[sd])?|digest|checksum|fingerprint|thumbprint|etag|revision|transaction|tx|txid|signature|address|contract|mint|trace|nonce|cursor|name[ds]?|prefix|solana)\W{1,4}(?:(?:is|was)\W+)?|\b(?:issued|sent|belongs|given|linked|assigned|scoped|bound|maps|points|pinned|added|moved) to \W?|\b(?:hash|sha-?\d*|digest|fingerprint|id) of [^.]*|\bcache (?:restored|saved|hit|miss|not found)\b[^.,;]*|(?:(?:public|publishable|pub|anon|site|idempotency|cache|primary|foreign|partition|sort|object|storage|s3|host|gpg|pgp|kms|dedup\w*|unique|lookup|redis|row|file|issue|project|verification|ssh|map|lock|item|record|entity|message|group|shard|index|routing|correlation|react)[ _-]?keys?|(?:page|next|pagination|continuation|cursor|sync|resume|lock|design|erc-?20|spl|usdc|usdt)[ _-]?tokens?)\b[^.,;]*|\bkeys?["'']\s*:\s*["'']|^\W*(?-i:key): *\W?|\bkey ?= ?\W?|_(?:ID|URL|PATH|FILE|NAME|ARN|HASH|ADDRESS|SHA)\W+)$'
    examples:
      fail:
        - 'The key for the staging account is <<alnum 24>>.'
        - 'JWT_SECRET_PROD=<<hex 32>>'
        - 'localStorage.setItem(''token'', ''<<alnum 32>>'')'
        - 'Got a new token from the refresh endpoint: <<alnum 32>>'
        - The key I used was <<alnum 32>>.
        - Rotated the API token to <<hex 40>> on Monday.
        - Its API key is <<uuid>>.
        - The refresh token came back as <<hex 32>>.
        - The token, which expires in June, is <<hex 32>>.
        - The secret access key <<base64 40>> went with it.
      pass:
        - 'The API key was rotated in <<hex 40>>.'
        - 'Used 4,096 tokens in session <<uuid>>.'
        - 'The token was issued to <<uuid>>.'
        - 'The SHA-256 of the token is <<hex 64>>.'
        - 'Key takeaway: deploy <<hex 40>> fixed it.'
        - The key is deploy-<<uuid>>.
        - 'Cookie: shop-<<lower 20>>-session'
        - The map key is <<uuid>>.
        - 'Cache saved with key: macOS-node-<<hex 64>>'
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
    keywords: [key, token, secret, credential, cookie, header]
    near: [' as ', ' is ', ' was ', ' in ', ' into ', ' for ']
    pattern: '([\w+/][\w+/.~-]{14,}[\w+/-]=*)["''`]?(?:, which|, that)? (?:as|is|was|in|into|for) (?:the |its |my |our |their |an? )?(?:[\w-]+ ){0,2}(?i:(?:api|access|secret|auth|bearer|admin|session|signing|license)[ -](?:key|token|cookie)|auth(?:orization)? header|(?:x-)?api-key|x-auth[\w-]*|token|secret|credential)\b'
    group: 1
    checks: [random]
    except: *no-credential
    not_after: *names-something-else
    examples:
      fail: [Pasted <<alnum 32>> into the API key field., Sent <<hex 32>> as the token., 'Found <<hex 32>>, which is the live API key.']
      pass: [Commit <<hex 40>> is the token fix.]

  # Hashes and most ids are hexadecimal, so a long token in both cases needs only a hint.
  - id: token-by-build
    set: secrets
    name: a credential
    generic: true
    shape: long-token
    near: [' key', -key, _key, apikey, token, secret, credential, cookie, authoriz, authenticat, auth header, bearer]
    checks: [random]
    # Only letters and digits, in both cases, and no address in base 58.
    except: '[^A-Za-z0-9]|^[^a-z]*$|^[^A-Z]*$|^(?:0x)?[0-9a-fA-F]*$|^[^0OIl]{43,44}$|^[13T][^0OIl]{32,33}$|^Qm.{44}$|^.{81}'
    # A noun before it would say what else it is.
    after: '(?i)(?:\(|[:=,>] |\b(?:is|was|are|be|with|using|when|use|as|and|found|sent|got|gave|me|us|equals|\w+ed|passing|sending|key|\w*(?:token|secret)|cookie|value) )["''`]?$'
    before: '^(?:$|[\s"''`,;)]|\.(?:$|\s))'
    not_after: '(?i)(?:\b|_|(?-i:[a-z]))(?:u?ids?|sid|hash|digest|etag|nonce|state|challenge|cursor|signature|fingerprint|address|account|user|order|request|session|document|file|folder|(?:page|next|pagination|continuation|cursor|lock|sync|resume)\W?_?token|(?:pub\w*|anon|site|idempotency|cache|primary|foreign|partition|sort|object|storage|s3|host|dedup\w*|unique|lookup|redis|row|file|project|verification)\W?_?key)\W{1,4}(?:(?:is|was)\W+)?$|\bkey["'']?(?:: |\s*=\s*)["'']?$'
    examples:
      fail:
        - It only works when <<alnum 32>> goes in the Authorization header.
        - 'new Shop("<<alnum 32>>") // the live API key'
      pass:
        - The spreadsheet <<alnum 32>> needs no credentials.
        - The cursor token <<alnum 32>> points to page 3.
        - The token belongs to user <<alnum 28>>.
        - Authorization came back with state <<alnum 32>>.

  - id: wallet-key
    set: secrets
    name: a private key
    keywords: [priv, pk=, 'pk =', secret, signer, signing, signed, wallet, wif, seed, keypair, deployer]
    pattern: '\b(?:(?:0x)?[0-9a-fA-F]{64}|[5KL][1-9A-HJ-NP-Za-km-z]{50,51}|[1-9A-HJ-NP-Za-km-z]{86,88})\b'
    checks: [random]
    after: '(?i)(?:(?:priv(?:ate)?|secret|sign(?:er|ing)|wallet|deployer|spending)\S{0,2}[ _-]?key|\bwif\b|(?-i:(?:\b|_)PK ?=)|keypair|\bseed\b|wallet secret|(?:signed|imported)\b[^.]*\bkey|new (?:ethers\.)?Wallet)[^.]{0,60}$'
    not_after: '(?i)\b(?:tx|txid|transaction|hash|digest|sha\d*|signature|public key|block)\b[^.,;]{0,16}$'
    examples:
      fail: [Signed with private key 0x<<hex 64>> on Base., The wallet's WIF is K<<base58 51>>., PRIVATE_KEY=0x<<hex 64>>]
      pass: [Settled in transaction 0x<<hex 64>>., 'The private key stayed local; the tx hash is 0x<<hex 64>>.']

  # Bitcoin's import format has a length and a start that no address or transaction id shares.
  - id: wallet-import-key
    set: secrets
    name: a private key
    keywords: [wallet, bitcoin, btc, electrum, importprivkey]
    pattern: '(?:^|[^\w+/-])(5[HJK][1-9A-HJ-NP-Za-km-z]{49}|(?:K[w-z]|L[1-5])[1-9A-HJ-NP-Za-km-z]{50})(?:$|[^\w+/=-])'
    group: 1
    checks: [random]
    examples:
      fail: [The old bitcoin came out with L3<<base58 50>>.]
      pass: [The wallet's address is 1<<base58 33>>.]

  - id: wallet-key-named-later
    set: secrets
    name: a private key
    keywords: [private key, signing key, wallet key, deployer key]
    near: [' as ', ' is ', ' was ']
    pattern: '\b(?:0x)?[0-9a-fA-F]{64}\b'
    checks: [random]
    before: '(?i)^["''`,]*(?: (?:in|into|to)(?: \w+){1,2}| which)? (?:as|is|was) (?:the|its|my|our|their|a) (?:[\w''-]+ ){0,2}(?:private|signing|wallet|deployer) key\b'
    examples:
      fail: [Imported 0x<<hex 64>> into the wallet as the private key.]
      pass: [Transaction 0x<<hex 64>> was signed by the private key.]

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
