# Clouds, hosting, infrastructure and secret stores.
version: 1
pack: content
detectors:
  - id: aws-access-key
    set: secrets
    name: an AWS access key
    keywords: [akia, asia, abia]
    pattern: '\bA(?:KI|SI|BI)A[A-Z0-9]{16}\b'
    needs: value
    checks: [real]
    entropy: 2.8
    except: 'ABCDEF|12345'
    examples: {fail: ['AKIA<<base32 16>>']}

  - id: aws-session-token
    set: secrets
    name: an AWS session token
    keywords: [iqojb3jp, fwogzxiv, fqogzxiv]
    pattern: '(?:IQoJb3Jp|F[wQ]oGZXIv)[\w+/]{80,}=*'
    checks: [random]
    examples: {fail: ['IQoJb3JpZ2luX2Vj<<base64 300>>']}

  - id: aws-bedrock-key
    set: secrets
    name: an Amazon Bedrock API key
    keywords: [absk, bedrock-api-key-]
    pattern: '\b(?:ABSK|bedrock-api-key-)[\w+/]{60,}=*'
    checks: [random]
    examples: {fail: ['ABSK<<base64 128>>']}

  - id: amazon-login-token
    set: secrets
    name: a Login with Amazon or MWS token
    keywords: ['atza|', 'atzr|', amzn.mws., amzn1.oa2-cs]
    pattern: '(?:Atz[ar]\||amzn\.mws\.|amzn1\.oa2-cs\.v1\.)[\w-]{36,}'
    checks: [random]
    examples: {fail: ['Atzr|<<urlsafe 200>>']}

  - id: google-api-key
    set: secrets
    name: a Google API key
    keywords: [aiza]
    pattern: 'AIza[\w-]{30,}'
    checks: [random]
    examples: {fail: ['AIzaSy<<urlsafe 33>>']}

  - id: google-client-secret
    set: secrets
    name: a Google OAuth client secret
    keywords: [gocspx-]
    pattern: 'GOCSPX-[\w-]{24,}'
    checks: [random]
    examples: {fail: ['GOCSPX-<<urlsafe 28>>']}

  - id: google-access-token
    set: secrets
    name: a Google OAuth access token
    keywords: [ya29.]
    pattern: 'ya29\.[\w.-]{30,}[\w-]'
    checks: [random]
    examples: {fail: ['ya29.<<urlsafe 120>>']}

  - id: google-refresh-token
    set: secrets
    name: a Google OAuth refresh token
    keywords: ['1//0']
    pattern: '\b1//0[\w-]{40,}'
    checks: [random]
    examples: {fail: ['1//0<<urlsafe 98>>']}

  - id: firebase-server-key
    set: secrets
    name: a Firebase Cloud Messaging server key
    keywords: [':apa91b']
    pattern: '\bAAAA[\w-]{7}:APA91b[\w-]{100,}'
    checks: [random]
    examples: {fail: ['AAAA<<urlsafe 7>>:APA91b<<urlsafe 134>>']}

  - id: azure-storage-key
    set: secrets
    name: an Azure Storage account key
    keywords: ['+ast']
    pattern: '[A-Za-z0-9+/]{76}\+ASt[A-Za-z0-9+/]{6}=='
    checks: [random]
    examples: {fail: ['<<base64 76>>+ASt<<base64 6>>==']}

  - id: azure-service-key
    set: secrets
    name: an Azure service key
    keywords: [jqqj99]
    pattern: '\b[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{18,}'
    checks: [random]
    examples: {fail: ['<<alnum 52>>JQQJ99<<alnum 26>>']}

  - id: entra-client-secret
    set: secrets
    name: a Microsoft Entra client secret
    keywords: ['7q~', '8q~']
    pattern: '[\w~.-]{3}[78]Q~[\w~.-]{31,34}'
    checks: [random]
    examples: {fail: ['<<alnum 3>>8Q~<<urlsafe 34>>']}

  - id: alibaba-access-key
    set: secrets
    name: an Alibaba Cloud access key
    keywords: [ltai]
    pattern: '\bLTAI[A-Za-z0-9]{12,22}\b'
    checks: [random]
    examples: {fail: ['LTAI<<alnum 20>>']}

  - id: tencent-secret-id
    set: secrets
    name: a Tencent Cloud access key
    keywords: [akid]
    pattern: '\bAKID[A-Za-z0-9]{32}\b'
    checks: [random]
    examples: {fail: ['AKID<<alnum 32>>']}

  - id: yandex-key
    set: secrets
    name: a Yandex Cloud key or token
    keywords: [aqvn, y0_]
    pattern: '\b(?:AQVN|y0_)[\w-]{35,}'
    checks: [random]
    examples: {fail: ['AQVN<<urlsafe 36>>']}

  - id: digitalocean-token
    set: secrets
    name: a DigitalOcean token
    keywords: [dop_v1_, doo_v1_, dor_v1_]
    pattern: 'do[por]_v1_[0-9a-f]{40,}'
    checks: [random]
    examples: {fail: ['dop_v1_<<hex 64>>']}

  - id: cloudflare-token
    set: secrets
    name: a Cloudflare API token
    keywords: [cfk_, cfut_, cfat_]
    pattern: '\bcf(?:k|ut|at)_[\w-]{40,}'
    checks: [random]
    examples: {fail: ['cfut_<<alnum 48>>']}

  - id: cloudflare-origin-key
    set: secrets
    name: a Cloudflare Origin CA key
    keywords: [v1.0-]
    pattern: '\bv1\.0-[0-9a-f]{24}-[0-9a-f]{100,}'
    checks: [random]
    examples: {fail: ['v1.0-<<hex 24>>-<<hex 146>>']}

  - id: vercel-token
    set: secrets
    name: a Vercel token
    keywords: [vcp_, vci_, vca_, vcr_, vck_, vercel_blob_rw_]
    pattern: '\b(?:vc[piark]|vercel_blob_rw)_\w{24,}'
    checks: [random]
    examples: {fail: ['vcp_<<alnum 56>>']}

  - id: netlify-token
    set: secrets
    name: a Netlify token
    keywords: [nfp_, nfc_, nfo_, nfu_, nfb_]
    pattern: '\bnf[pcoub]_[A-Za-z0-9]{32,}'
    checks: [random]
    examples: {fail: ['nfp_<<alnum 36>>']}

  - id: heroku-token
    set: secrets
    name: a Heroku token
    keywords: [hrku-]
    pattern: 'HRKU-[\w-]{36,}'
    checks: [random]
    examples: {fail: ['HRKU-<<urlsafe 60>>']}

  - id: fly-token
    set: secrets
    name: a Fly.io token
    keywords: [fo1_, fm1r_, fm1a_, fm2_]
    pattern: '\b(?:fo1|fm1[ra]|fm2)_[\w+/-]{40,}=*'
    checks: [random]
    examples: {fail: ['fm2_<<base64 200>>']}

  - id: render-key
    set: secrets
    name: a Render API key
    keywords: [rnd_]
    pattern: '\brnd_[A-Za-z0-9]{24,}'
    checks: [random]
    examples: {fail: ['rnd_<<alnum 28>>']}

  - id: pulumi-token
    set: secrets
    name: a Pulumi access token
    keywords: [pul-]
    pattern: '\bpul-[0-9a-f]{40}'
    checks: [random]
    examples: {fail: ['pul-<<hex 40>>']}

  - id: terraform-token
    set: secrets
    name: an HCP Terraform token
    keywords: ['.atlasv1.']
    pattern: '[A-Za-z0-9]{14}\.atlasv1\.[\w-]{50,}'
    checks: [random]
    examples: {fail: ['<<alnum 14>>.atlasv1.<<alnum 67>>']}

  - id: vault-token
    set: secrets
    name: a HashiCorp Vault token
    keywords: [hvs., hvb., hvr.]
    pattern: '\bhv[sbr]\.[\w-]{24,}'
    checks: [random]
    examples: {fail: ['hvs.<<urlsafe 90>>']}

  - id: doppler-token
    set: secrets
    name: a Doppler token
    keywords: [dp.pt., dp.st., dp.sa., dp.ct., dp.scim., dp.audit.]
    pattern: '\bdp\.[a-z]{2,5}\.(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['dp.st.prd.<<alnum 43>>']}

  - id: 1password-token
    set: secrets
    name: a 1Password service account token
    keywords: [ops_eyj]
    pattern: 'ops_eyJ[\w+/-]{60,}=*'
    checks: [random]
    examples: {fail: ['ops_eyJ<<alnum 250>>']}

  - id: 1password-secret-key
    set: secrets
    name: a 1Password Secret Key
    keywords: [a3-]
    pattern: '\bA3-[A-Z0-9]{6}-[A-Z0-9-]{28,32}\b'
    needs: value
    checks: [real]
    examples: {fail: ['A3-<<upper 6>>-<<upper 6>>-<<upper 5>>-<<upper 5>>-<<upper 5>>-<<upper 5>>']}

  - id: age-key
    set: secrets
    name: an age secret key
    keywords: [age-secret-key-1]
    pattern: 'AGE-SECRET-KEY-1[A-Z0-9]{50,}'
    checks: [random]
    examples: {fail: ['AGE-SECRET-KEY-1<<upper 58>>']}

  - id: tailscale-key
    set: secrets
    name: a Tailscale key
    keywords: [tskey-]
    pattern: 'tskey-[\w-]{22,}'
    checks: [random]
    examples: {fail: ['tskey-auth-<<alnum 12>>-<<alnum 32>>']}

  - id: openshift-token
    set: secrets
    name: an OpenShift access token
    keywords: ['sha256~']
    pattern: 'sha256~[\w-]{43}'
    checks: [random]
    examples: {fail: ['sha256~<<urlsafe 43>>']}

  - id: prefect-key
    set: secrets
    name: a Prefect API key
    keywords: [pnu_, pnb_]
    pattern: '\bpn[ub]_[A-Za-z0-9]{36}'
    checks: [random]
    examples: {fail: ['pnu_<<alnum 36>>']}

  - id: apify-token
    set: secrets
    name: an Apify API token
    keywords: [apify_api_]
    pattern: 'apify_api_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['apify_api_<<alnum 36>>']}

  - id: browserbase-key
    set: secrets
    name: a Browserbase API key
    keywords: [bb_live_]
    pattern: '\bbb_live_[\w-]{22,}'
    checks: [random]
    examples: {fail: ['bb_live_<<urlsafe 27>>']}

  - id: e2b-key
    set: secrets
    name: an E2B API key
    keywords: [e2b_]
    pattern: '\b(?:sk_)?e2b_[0-9a-f]{32,}'
    checks: [random]
    examples: {fail: ['e2b_<<hex 40>>']}
