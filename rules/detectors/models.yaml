# Model providers and agent services.
version: 1
pack: content
detectors:
  - id: anthropic-key
    set: secrets
    name: an Anthropic API key
    keywords: [sk-ant-]
    pattern: 'sk-ant-[\w-]{32,}'
    checks: [random]
    examples: {fail: ['sk-ant-api03-<<urlsafe 93>>AA']}

  - id: openai-key
    set: secrets
    name: an OpenAI API key
    keywords: [sk-proj-, sk-svcacct-, sk-admin-, t3blbkfj]
    pattern: '\bsk-(?:(?:proj|svcacct|admin)-[\w-]{32,}|[\w-]{20,}T3BlbkFJ[\w-]{20,})'
    checks: [random]
    examples: {fail: ['sk-proj-<<urlsafe 120>>']}

  - id: openrouter-key
    set: secrets
    name: an OpenRouter API key
    keywords: [sk-or-]
    pattern: 'sk-or-v1-[0-9a-f]{40,}'
    checks: [random]
    examples: {fail: ['sk-or-v1-<<hex 64>>']}

  - id: huggingface-token
    set: secrets
    name: a Hugging Face token
    keywords: [hf_, api_org_]
    pattern: '\b(?:hf|api_org)_[A-Za-z0-9]{30,}'
    checks: [random]
    examples: {fail: ['hf_<<letters 34>>']}

  - id: groq-key
    set: secrets
    name: a Groq API key
    keywords: [gsk_]
    pattern: '\bgsk_[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['gsk_<<alnum 52>>']}

  - id: xai-key
    set: secrets
    name: an xAI API key
    keywords: [xai-]
    pattern: '\bxai-\w{40,}'
    checks: [random]
    examples: {fail: ['xai-<<alnum 80>>']}

  - id: perplexity-key
    set: secrets
    name: a Perplexity API key
    keywords: [pplx-]
    pattern: 'pplx-[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['pplx-<<alnum 48>>']}

  - id: replicate-token
    set: secrets
    name: a Replicate API token
    keywords: [r8_]
    pattern: '\br8_[A-Za-z0-9]{32,}'
    checks: [random]
    examples: {fail: ['r8_<<alnum 37>>']}

  - id: cerebras-key
    set: secrets
    name: a Cerebras API key
    keywords: [csk-]
    pattern: '\bcsk-[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['csk-<<lower 48>>']}

  - id: fireworks-key
    set: secrets
    name: a Fireworks AI API key
    keywords: [fw_]
    pattern: '\bfw_[A-Za-z0-9]{22,}'
    checks: [random]
    examples: {fail: ['fw_<<alnum 24>>']}

  - id: together-key
    set: secrets
    name: a Together AI API key
    keywords: [tgp_v1_]
    pattern: 'tgp_v1_[\w-]{40,}'
    checks: [random]
    examples: {fail: ['tgp_v1_<<urlsafe 43>>']}

  - id: nvidia-key
    set: secrets
    name: an NVIDIA API key
    keywords: [nvapi-]
    pattern: 'nvapi-[\w-]{40,}'
    checks: [random]
    examples: {fail: ['nvapi-<<urlsafe 64>>']}

  - id: anyscale-key
    set: secrets
    name: an Anyscale key
    keywords: [esecret_]
    pattern: 'esecret_[A-Za-z0-9]{20,}'
    checks: [random]
    examples: {fail: ['esecret_<<lower 26>>']}

  - id: pinecone-key
    set: secrets
    name: a Pinecone API key
    keywords: [pcsk_]
    pattern: 'pcsk_\w{40,}'
    checks: [random]
    examples: {fail: ['pcsk_<<alnum 6>>_<<alnum 63>>']}

  - id: langsmith-key
    set: secrets
    name: a LangSmith API key
    keywords: [lsv2_]
    pattern: 'lsv2_(?:pt|sk)_\w{32,}'
    checks: [random]
    examples: {fail: ['lsv2_pt_<<hex 32>>_<<hex 10>>']}

  - id: langfuse-key
    set: secrets
    name: a Langfuse secret key
    keywords: [sk-lf-]
    pattern: 'sk-lf-[0-9a-f-]{36}'
    checks: [random]
    examples: {fail: ['sk-lf-<<uuid>>']}

  - id: llamacloud-key
    set: secrets
    name: a LlamaCloud API key
    keywords: [llx-]
    pattern: '\bllx-[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['llx-<<alnum 48>>']}

  - id: tavily-key
    set: secrets
    name: a Tavily API key
    keywords: [tvly-]
    pattern: 'tvly-[\w-]{28,}'
    checks: [random]
    examples: {fail: ['tvly-dev-<<alnum 32>>']}

  - id: firecrawl-key
    set: secrets
    name: a Firecrawl API key
    keywords: [fc-]
    pattern: '\bfc-[0-9a-f]{32}\b'
    checks: [random]
    examples: {fail: ['fc-<<hex 32>>']}

  - id: jina-key
    set: secrets
    name: a Jina AI API key
    keywords: [jina_]
    pattern: '\bjina_[\w-]{50,}'
    checks: [random]
    examples: {fail: ['jina_<<hex 32>><<alnum 28>>']}

  - id: voyage-key
    set: secrets
    name: a Voyage AI API key
    keywords: [pa-]
    pattern: '\bpa-[\w-]{43}'
    checks: [random]
    examples: {fail: ['pa-<<urlsafe 43>>']}

  - id: wandb-key
    set: secrets
    name: a Weights & Biases API key
    keywords: [wandb_v1_]
    pattern: 'wandb_v1_\w{40,}'
    checks: [random]
    examples: {fail: ['wandb_v1_<<alnum 77>>']}

  - id: runpod-key
    set: secrets
    name: a RunPod API key
    keywords: [rpa_]
    pattern: '\brpa_[A-Za-z0-9]{40,}'
    checks: [random]
    examples: {fail: ['rpa_<<alnum 46>>']}

  - id: agoragentic-key
    set: secrets
    name: an Agoragentic API key
    keywords: [amk_]
    pattern: '\bamk_[\w-]{20,}'
    checks: [random]
    examples: {fail: ['amk_<<alnum 40>>']}
