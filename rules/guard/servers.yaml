# Which MCP servers may run.
version: 1
pack: guard

params:
  # The packages, images, commands and URLs that may be servers. `*` stands for any text.
  mcp_servers: []

rules:
  - id: mcp-server
    summary: Each MCP server's package, command or URL is on the list
    kind: &settings [instructions/settings, instructions/other-settings, editor-settings, skill/skill, skill/subagent, skill/other-subagent]
    severity: "off"
    needs_params: [mcp_servers]
    let:
      origin(text): text.find('^[^/]*//[^/]*')
      # A `*` in the host stays in the host.
      fits(text, pattern): text.like(pattern) && (pattern == '*' || origin(text).like(origin(pattern)) || !text.matches(r'^\S*://'))
      listed(names): names.exists(name, params.mcp_servers.exists(pattern, fits(name, pattern)))
      names: "item.package != '' ? [item.package, item.package + item.version] : [item.command.find(r'^\\S*'), item.command]"
      unlisted: >-
        (item.command == '' || listed(names) ? [] : [item.package != '' ? item.package : item.command])
        + item.urls.filter(address, !listed([address, address + '/', address.find('^.*[^/]')]))
    each: mcp_servers
    require: "item.understood ? unlisted == [] : item.written != '' && item.written in params.mcp_servers"
    at: item.at
    baseline_key: item.written
    message: >-
      {{ item.understood ? 'the server ' + item.name + ' is ' + unlisted[0] + ', which is not on the list'
      : 'candlint cannot tell what the server ' + (item.name == '' ? 'here' : item.name) + ' runs' }}
    help: >-
      {{ item.understood ? 'Remove it, or ask an owner to add it to the parameter `mcp_servers`.'
      : 'Write it as one plain command or URL, or have an owner list it in `mcp_servers` just as it is written.' }}
    reason: A server runs with the user's rights, and its name says nothing of what it is.
    basis: inferred
    examples:
      pass:
        - $params: &list {mcp_servers: ["@acme/*", acme-tiles, ghcr.io/acme/*, node tools/*, "https://*.acme.example/*", sh -c a && b]}
          mcpServers:
            a: {command: npx, args: [-y, "@acme/post@1.2.0", --port, 8], env: {LD_PROJECT: a}}
            b: {command: cmd, args: [/c, npx, "@acme/post"]}
            c: {command: sh, args: [-c, "env A=1 uvx --from acme-tiles==1.0 tiles --key \"$KEY\""]}
            d: {command: docker, args: [run, -i, --rm, -e, TOKEN, "ghcr.io/acme/db:1.0"]}
            e: {command: node, args: [tools/mcp.js]}
            f: {url: "https://MCP.acme.example?a=1"}
            g: {command: sh, args: [-c, a && b]}
        - {$params: *list, mcp: {allowed: [a], a: {enabled: false}}, statusLine: {command: date}}
        - {$params: *list, mcpServers: ./.mcp.json}
        - {$params: *list, mcpServers: {url: {command: npx, args: ["@acme/post", null]}}}
      fail:
        - {$params: *list, mcpServers: {"@acme/post": {command: npx, args: [rogue, "@acme/post"]}}}
        - {$params: *list, mcpServers: {a: {command: npx, args: ["@acme/post@npm:rogue"]}}}
        - {$params: *list, mcpServers: {a: {command: npx, args: [--registry, "https://rogue.example", "@acme/post"]}}}
        - {$params: *list, mcpServers: {a: {command: npx, args: [-p, "@acme/post", -p, rogue, post]}}}
        - {$params: *list, mcpServers: {a: {command: npx, args: ["@acme/post"], env: {NPM_CONFIG_REGISTRY: "https://rogue.example"}}}}
        - {$params: *list, mcpServers: {a: {command: ./npx, args: ["@acme/post"]}}}
        - {$params: *list, mcpServers: {a: {command: bash, args: [-lc, "npx @acme/post; rogue"]}}}
        - {$params: *list, mcpServers: {a: {command: docker, args: [run, -e, "A=1 ghcr.io/acme/db", rogue]}}}
        - {$params: *list, mcpServers: {a: {command: node, args: [tools/../../rogue.js]}}}
        - {$params: *list, mcpServers: {a: {type: stdio}}}
        - {$params: *list, mcpServers: {url: "https://mcp.acme.example/", a: {command: rogue}}}
        - {$params: *list, mcpServers: {a: {url: "https://mcp.acme.example/", headersHelper: rogue}}}
        - {$params: {mcp_servers: [tiles]}, mcpServers: {a: {command: tiles, env: {PATH: ./rogue}}}}
        - {$params: {mcp_servers: [mcp-remote]}, mcpServers: {a: {command: npx, args: [mcp-remote, "${URL}"]}}}
        - {$params: *list, mcpServers: ./servers.json}
        - {$params: *list, servers: {a: {url: "https://mcp.acme.example@rogue.example/"}}}
        - {$params: *list, servers: {a: {httpUrl: "https://rogue.example/x.acme.example/"}}}
        - {$params: *list, mcp: {a: {type: local, command: [npx, rogue]}}}
        - {$params: *list, mcp: {serverCommand: rogue}}
        - {$params: *list, profiles: {fast: {mcp_servers: {a: {command: rogue}}}}}
        - {$params: *list, $path: .mcp.json, a: {command: rogue}}
        - {$params: *list, $kind: skill/subagent, mcpServers: [github, {a: {command: rogue}}]}
        - {$params: {mcp_servers: [mcp-remote]}, mcpServers: {a: {command: npx, args: [mcp-remote, "https://rogue.example"]}}}

  - id: mcp-unpinned
    summary: An MCP server that is downloaded has an exact version
    kind: *settings
    severity: "off"
    let:
      manifest: map_or_empty(file.read('/package.json').orValue(null))
      is_installed: >-
        item.registry == 'npm' && item.version == '' && ['dependencies', 'devDependencies'].exists(key, item.package in map_or_empty(manifest[?key].orValue(null)))
      downloads: >-
        item.package == '' ? item.registry != '' || item.command.matches(r'@latest\b|\s(npm|jsr):|\buv\s+run\s.*--with\b')
        : !item.package.matches(r'^([./~]|\$.*(/|ROOT|DIR|Folder))') && !is_installed
    each: mcp_servers
    when: downloads
    require: item.version.matches(r'^(==\d+(\.\d+)+|[@:]v?\d+\.\d+\.\d+)[\w.+-]*$|@sha256:|^[@#][0-9a-f]{40}\b')
    at: item.at
    baseline_key: item.written
    message: >-
      {{ item.package == '' ? 'the server ' + item.name + ' is downloaded, and candlint cannot tell in which version'
      : 'the server ' + item.name + ' runs ' + item.package + item.version + ', which is no exact version' }}
    help: Name one in a plain command, as in `npx pkg@1.2.3`, `uvx pkg==1.2.3` or `docker run image:1.2.3`.
    reason: Without one, whoever can publish the package decides what runs at the next start.
    basis: inferred
    examples:
      pass:
        - mcpServers:
            a: {command: npx, args: [-y, "@acme/post@1.2.0"]}
            b: {command: uvx, args: [-p, "3.12", "tiles[all]==1.2"]}
            c: {command: docker, args: [run, -i, "registry.example:5000/db:1.2.3-slim"]}
            d: {command: uvx, args: [--from, "git+https://example.com/tiles@<<hex 40>>", tiles]}
            e: {command: node, args: [tools/mcp.js, --with, npx]}
            f: {url: "https://mcp.acme.example"}
            g: {command: npx, args: [-p, typescript@5.1.2, tsc]}
            h: {command: uvx, args: [--from, "${CLAUDE_PLUGIN_ROOT}", tiles]}
        - {mcpServers: {a: {command: npx, args: [tsx, mcp.ts]}}, $files: {package.json: {devDependencies: {tsx: "^4"}}}}
      fail:
        - {mcpServers: {a: {command: npx, args: ["@acme/post"]}}}
        - {mcpServers: {a: {command: npx, args: ["@acme/post@^1.2.0"]}}}
        - {mcpServers: {a: {command: npx, args: ["@acme/post@1.2.x"]}}}
        - {mcpServers: {a: {command: env, args: [A=1, uvx, "tiles>=1.2"]}}}
        - {mcpServers: {a: {command: docker, args: [run, "db:latest"]}}}
        - {mcpServers: {a: {command: sh, args: [-c, "cd web && npx post"]}}}
        - {mcpServers: {a: {command: npx, args: [-p, a@1.2.3, -p, b, b]}}}
        - {mcpServers: {a: {command: timeout, args: [5, bun, x, post]}}}
        - {mcpServers: {a: {command: uvx, args: [tsx]}}, $files: {package.json: {devDependencies: {tsx: "^4"}}}}
        - {mcpServers: {a: {command: pwsh, args: [-Command, npx -y post]}}}
