# URLs that are themselves the credential. The hit is their secret part.
version: 1
pack: content
detectors:
  - id: slack-webhook
    set: secrets
    name: a Slack webhook URL
    keywords: [hooks.slack.com]
    pattern: 'hooks\.slack\.com/(?:services|workflows|triggers)/(?:\w+/)+([A-Za-z0-9]{20,})'
    group: 1
    checks: [random]
    examples: {fail: ['https://hooks.slack.com/services/T<<upper 8>>/B<<upper 10>>/<<alnum 24>>']}

  - id: discord-webhook
    set: secrets
    name: a Discord webhook URL
    keywords: ['/api/webhooks/']
    pattern: 'discord(?:app)?\.com/api/webhooks/\d+/([\w-]{30,})'
    group: 1
    checks: [random]
    examples: {fail: ['https://discord.com/api/webhooks/<<digits 19>>/<<urlsafe 68>>']}

  - id: teams-webhook
    set: secrets
    name: a Microsoft Teams webhook URL
    keywords: ['/incomingwebhook/']
    pattern: '/IncomingWebhook/([0-9a-f]{32}[\w/-]*)'
    group: 1
    checks: [random]
    examples: {fail: ['https://a.webhook.office.com/webhookb2/<<uuid>>@<<uuid>>/IncomingWebhook/<<hex 32>>/<<uuid>>']}

  - id: zapier-webhook
    set: secrets
    name: a Zapier webhook URL
    keywords: [hooks.zapier.com]
    pattern: 'hooks\.zapier\.com/hooks/(?:catch|standard)/(\d+/[A-Za-z0-9]{5,})'
    group: 1
    needs: value
    except: '^(?:1234|0000)|(?i:abcd|xxx)'
    examples: {fail: ['https://hooks.zapier.com/hooks/catch/<<digits 7>>/<<lower 7>>/']}

  - id: make-webhook
    set: secrets
    name: a Make webhook URL
    keywords: ['.make.com/', '.integromat.com/']
    pattern: 'hook\.[\w.]+\.com/([A-Za-z0-9]{32})'
    group: 1
    checks: [random]
    examples: {fail: ['https://hook.eu2.make.com/<<lower 32>>']}

  - id: ifttt-webhook
    set: secrets
    name: an IFTTT webhook URL
    keywords: [maker.ifttt.com]
    pattern: 'maker\.ifttt\.com/(?:use|trigger/[\w/-]+/key)/([\w-]{20,})'
    group: 1
    checks: [random]
    examples: {fail: ['https://maker.ifttt.com/trigger/door/with/key/<<urlsafe 22>>']}

  - id: lark-webhook
    set: secrets
    name: a Lark webhook URL
    keywords: ['/bot/v2/hook/']
    pattern: '/bot/v2/hook/([0-9a-f-]{36})'
    group: 1
    checks: [random]
    examples: {fail: ['https://open.larksuite.com/open-apis/bot/v2/hook/<<uuid>>']}

  - id: deploy-hook
    set: secrets
    name: a deploy hook URL
    keywords: ['/build_hooks/', '/integrations/deploy/']
    pattern: '/(?:build_hooks|integrations/deploy)/(\w{20,}(?:/\w+)?)'
    group: 1
    checks: [random]
    examples: {fail: ['https://api.netlify.com/build_hooks/<<hex 24>>']}

  - id: pagerduty-integration
    set: secrets
    name: a PagerDuty integration URL
    keywords: [events.pagerduty.com]
    pattern: 'events\.pagerduty\.com/integration/([A-Za-z0-9]{32})'
    group: 1
    checks: [random]
    examples: {fail: ['https://events.pagerduty.com/integration/<<hex 32>>/enqueue']}

  - id: rpc-url
    set: secrets
    name: the key in a blockchain node's URL
    keywords: [infura.io, alchemy.com, alchemyapi.io, quiknode.pro]
    pattern: '(?:infura\.io/(?:ws/)?v3|alchemy(?:\.com|api\.io)/v2|quiknode\.pro)/([\w-]{20,})'
    group: 1
    checks: [random]
    examples: {fail: ['https://mainnet.infura.io/v3/<<hex 32>>']}
