# The MCP servers of any host's settings, in one form: `mcp_servers`. The other names are steps towards it.
version: 1
pack: guard

let:
  map_or_empty(value): "type(value) == map ? value : {}"
  as_list(value): "type(value) == list ? value : value == null ? [] : [value]"
  without_start(text, start): text.substring(size(start))

  # Where the servers stand. A scope is a map that may have a table of them.
  mcp_scopes: >-
    cel.bind(top, map_or_empty(self),
      [top, ?top.?amp, ?top.?mcp] + as_list(top.?plugins.orValue(null))
      + ['profiles', 'projects'].map(key, map_or_empty(top[?key].orValue(null)).transformList(_, scope, scope)).flatten()
    ).map(scope, map_or_empty(scope))
  mcp_keys: >-
    ['mcpServers', 'mcp_servers', 'mcp-servers', 'amp.mcpServers', 'context_servers'] + (file.name.endsWith('.md') ? [] : ['servers'])
  mcp_is_entry(value): "type(value) == map && ['command', 'url', 'httpUrl', 'serverUrl'].exists(key, key in value)"
  mcp_named(table): "table.transformList(name, entry, {'name': name, 'entry': entry})"
  # A list may also name servers that are set up elsewhere. A path leads to a file, which is checked if its name is usual.
  mcp_entries_in(table): >-
    as_list(table).map(part,
      mcp_is_entry(part) && type(part.?command.orValue('')) != map ? [{'name': string(part.?name.orValue('')), 'entry': part}]
      : type(part) == map ? mcp_named(part)
      : type(part) == string && (part.endsWith('/.mcp.json') || part.matches(r'^[\w./-]*\.mcp\.json$|^[\w -]*$')) ? []
      : [{'name': '', 'entry': part}]).flatten()
  mcp_entries: >-
    mcp_scopes.map(scope,
      mcp_keys.map(key, mcp_entries_in(scope[?key].orValue(null))).flatten()
      + [?scope.?mcpServerCommand, ?scope.?serverCommand].map(line, {'name': 'mcp', 'entry': {'command': line}})).flatten()
    + (mcp_named(map_or_empty(map_or_empty(self).?mcp.orValue(null))) + (file.name.endsWith('mcp.json') ? mcp_named(map_or_empty(self)) : []))
      .filter(named, !(named.name in mcp_keys) && mcp_is_entry(named.entry))

  # What a command starts with before the program that matters.
  mcp_wrapper(line): >-
    line.find(r'''(?xi) ^ ( ( (/usr)?/bin/ )? ( env (\s+-i)? | exec | nohup | wsl(\.exe)?
        | (ba|z|da)?sh (\s+-[a-z]+)* \s+-[a-z]*c | cmd(\.exe)? (\s+/[dsq])* \s+/c ) \s+ ["']?
      | \w+=[^\s"']*\s+ )*''')
  # What it starts with before a package or an image. An option that is not listed here is not understood.
  mcp_launcher(line): >-
    line.find(r'''(?x) ^ ( (/|[A-Za-z]:\\) \S*[/\\] )? (
        ( npx | bunx | pnpx | uvx | (pnpm|yarn)\s+dlx | bun\s+x | npm\s+(exec|x) | uv\s+tool\s+run | pipx\s+run ) (\.cmd|\.exe)?
          ( \s+ ( -y | --yes | -q | --quiet | --silent | --bun | --no-cache | --refresh | --isolated | --native-tls | --prefer-o(n|ff)line
            | (-p|--python)[=\s]\d\S* | -- ) )* ( \s+(-p|--package|--from|--spec)[=\s] | \s+ )
      | ( docker | podman ) (\.exe)? \s+ run
          ( \s+ ( -[itd]+ | --(rm|init|interactive|tty|read-only) | --[a-z-]+=[^\s"']* | ( -[evpuwml] | --(env|env-file|volume|mount|net|network
            |name|publish|user|workdir|platform|pull|add-host|entrypoint|label|memory|cpus|cap-drop|security-opt|tmpfs) ) \s+ [^\s"']+ ) )* \s+ )''')
  mcp_words(entry): "(as_list(entry.?command.orValue(null)) + as_list(entry.?args.orValue(null))).map(word, type(word) == map ? '?' : string(word))"
  mcp_has_shell(line): mcp_wrapper(line).matches(r'(?i)(sh|cmd|cmd\.exe|wsl|wsl\.exe)\s')
  # Only a shell splits an argument at its spaces.
  mcp_line(words): >-
    mcp_has_shell(words.join(' ')) ? words.join(' ').trim()
    : words.transformList(nth, word, nth == 0 ? word : word.replace(' ', '%20')).join(' ').trim()
  # The version at the end of a package or an image.
  mcp_version(spec): >-
    cel.bind(found, spec.find(r'.((:[\w.-]+)?@sha256:\w+|(@|[=<>~!]=|[<>:])[\w.^~<>=*+,-]+)?$'), found == '' ? '' : found.substring(1))
  mcp_address(text): >-
    !isURL(text) || url(text).getHost() == '' ? text
    : url(text).getScheme() + '://' + url(text).getHost().lowerAscii() + url(text).getEscapedPath()
  mcp_server(name, entry, written): >-
    cel.bind(command, without_start(written, mcp_wrapper(written)),
    cel.bind(launcher, mcp_launcher(command),
    cel.bind(spec, launcher == '' ? '' : without_start(command, launcher).find(r'[^\s"\x27]+'),
    cel.bind(urls, [?entry.?url, ?entry.?httpUrl, ?entry.?serverUrl].map(text, type(text) == string ? text : '?').filter(text, text != '')
        + (spec.matches('^(mcp-remote|mcp-proxy|supergateway)\\b') ? command.findAll(r'\w+://[^\s"\x27]+') : []),
      {'name': name, 'command': command, 'written': written != '' ? written : urls.join(' '),
        'package': spec.substring(0, size(spec) - size(mcp_version(spec))).replace(spec.find(r'\[[\w,-]+\]'), ''), 'version': mcp_version(spec),
        'urls': urls.map(text, mcp_address(text)),
        'understood': (command != '' || urls != [])
          && urls.all(text, isURL(text) && url(text).getHost() != '' && !percentDecode(url(text).getEscapedPath()).contains('..'))
          && !spec.matches(r'^-|.@[\w+]+:/|@(npm|file|github|link):|\$')
          && !(launcher == '' ? command : spec).matches(r'(^|[\s/\\])\.\.[/\\].*|[/\\]\.\.$')
          && !(mcp_has_shell(written) ? written : mcp_words(entry).first().orValue('')).matches(r'[;|&`<>\n]|\$\(')
          && !(launcher != '' && without_start(command, launcher).matches(r'\s--(registry|package)\b|^\S+(\s+(-y|--yes))*\s+(-p|--with|--index\S*)\s'))
          && !(mcp_wrapper(written) + leaves([?entry.?env, ?entry.?environment]).map(leaf, leaf.path + '=' + string(leaf.value == null ? '' : leaf.value)).join(' '))
            .matches(r'(?i)npm_config_\w*registry|(UV|PIP)_\w*INDEX|LD_PRELOAD|NODE_OPTIONS=\S*(-r\b|require|import|loader)')}))))

  # Each server as `{name, command, package, version, urls, written, understood, at}`.
  mcp_servers: >-
    mcp_entries.map(named, cel.bind(entry, map_or_empty(named.entry),
      [mcp_server(named.name, entry, mcp_line(mcp_words(entry))),
        {'at': entry.?args.or(entry.?command).or(entry.?url).or(entry.?httpUrl).or(entry.?serverUrl).orValue(named.entry)}]
      .transformMapEntry(_, part, part)))
