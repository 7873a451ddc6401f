# The MCP servers of any host's settings, in one form: `mcp_servers`. The other names are steps towards it.
version: 1
pack: guard

let:
  map_or_empty(value): "type(value) == map ? value : {}"
  as_text(value): "type(value) in [map, list] || value == null ? '?' : string(value)"
  as_list(value): "type(value) == list ? value : value == null ? [] : [value]"

  # Where the servers stand. A scope is a map that may have a table of them.
  mcp_scopes: >-
    cel.bind(top, map_or_empty(self), cel.bind(vscode, map_or_empty(map_or_empty(top.?customizations.orValue(null)).?vscode.orValue(null)),
      [top, ?top.?amp, ?top.?settings, vscode, ?vscode.?settings]
        .map(scope, [scope, ?map_or_empty(scope).?mcp]).flatten()
      + as_list(top.?plugins.orValue(null))
      + ['profiles', 'projects'].map(key, map_or_empty(top[?key].orValue(null)).transformList(_, scope, scope)).flatten()
    )).map(scope, map_or_empty(scope))
  mcp_keys: >-
    ['mcpServers', 'mcp_servers', 'mcp-servers', 'mcp.servers', 'amp.mcpServers', 'context_servers'] + (file.name.endsWith('.md') ? [] : ['servers'])
  mcp_is_entry(value): "type(value) == map && ['command', 'url', 'httpUrl', 'serverUrl'].exists(key, key in value && type(value[key]) != map)"
  mcp_named(table): "table.transformList(name, entry, {'name': name, 'entry': entry})"
  # A list may also name servers that are set up elsewhere. A path leads to a file, which is checked if its name is usual.
  mcp_entries_in(table): >-
    as_list(table).map(part,
      type(table) == list && mcp_is_entry(part)
        ? [{'name': as_text(part.?name.orValue('')), 'entry': part}] + mcp_named(part).filter(named, mcp_is_entry(named.entry))
      : type(part) == map ? mcp_named(part)
      : type(part) == string && (part.endsWith('/.mcp.json') || part.matches(r'^[\w./-]*\.mcp\.json$|^[\w -]*$')) ? []
      : [{'name': '', 'entry': part}]).flatten()
  mcp_entries: >-
    mcp_scopes.map(scope,
      mcp_keys.map(key, mcp_entries_in(scope[?key].orValue(null))).flatten()
      + [?scope.?mcpServerCommand, ?scope.?serverCommand].map(line, {'name': 'mcp', 'entry': {'command': line}})).flatten()
    + (mcp_named(map_or_empty(map_or_empty(self).?mcp.orValue(null))) + (file.name.endsWith('mcp.json') ? mcp_named(map_or_empty(self)) : []))
      .filter(named, !(named.name in mcp_keys) && mcp_is_entry(named.entry))

  mcp_words(entry): (as_list(entry.?command.orValue(null)) + as_list(entry.?args.orValue(null))).map(word, as_text(word))
  mcp_line(words): "words.map(word, word.replace(' ', '%20')).join(' ')"
  mcp_written(words): "words.transformList(nth, word, nth == 0 || words[nth - 1].matches('^(-[a-z]*c|/c)$') ? word : mcp_line([word])).join(' ')"
  # The settings beside a command that can make it run other code.
  mcp_is_detour(setting): >-
    setting.matches(r"""(?xi) ^ ( ( PATH | NODE_PATH | BASH_ENV | DOCKER_HOST | LD_(PRELOAD|AUDIT|LIBRARY_PATH) | DYLD_\w+ | (UV|PIP)_\w*(INDEX|LINKS|CONFIG)\w* ) =
      | npm_config_[^=]*(registry|config|package|call|shell) | NODE_OPTIONS=.*(-r\b|require|import|loader) )""")
  mcp_detours(entry): >-
    leaves([?entry.?env, ?entry.?environment]).map(leaf, leaf.path + '=' + as_text(leaf.value)).filter(setting, mcp_is_detour(setting))
    + [?entry.?headersHelper].map(helper, 'headersHelper=' + as_text(helper))
  # A proxy has the server's address among its arguments.
  mcp_urls(entry, command): >-
    [?entry.?url, ?entry.?httpUrl, ?entry.?serverUrl].filter(text, text != null && text != '').map(text, as_text(text))
    + (!(command.package in ['mcp-remote', 'mcp-proxy', 'supergateway']) ? []
      : cel.bind(found, command.words.map(word, word.findAll(r'\w+://\S+')).flatten(), found == [] || '--stdio' in command.words ? ['?'] : found))
  mcp_is_address(text): isURL(text) && url(text).getHost().matches('^[^$]+$') && !percentDecode(url(text).getEscapedPath()).contains('..')
  mcp_address(text): "mcp_is_address(text) ? url(text).getScheme() + '://' + url(text).getHost().lowerAscii() + url(text).getEscapedPath() : text"
  mcp_place(entry, name): >-
    as_list(entry.?args.orValue(null)).filter(word, name != '' && as_text(word).contains(name)).first()
    .or(entry.?args).or(entry.?command).or(entry.?url).or(entry.?httpUrl).or(entry.?serverUrl)

  mcp_servers: >-
    mcp_entries.map(named,
      cel.bind(entry, map_or_empty(named.entry), cel.bind(command, parseCommand(mcp_words(entry)),
      cel.bind(urls, mcp_urls(entry, command), cel.bind(detours, mcp_detours(entry),
        {'name': named.name, 'command': mcp_line(command.words), 'registry': command.registry, 'package': command.package, 'version': command.version,
          'urls': urls.map(text, mcp_address(text)), 'at': mcp_place(entry, command.package).orValue(named.entry),
          'written': mcp_written(detours + (mcp_words(entry) == [] ? urls : mcp_words(entry))),
          'understood': command.plain && (command.words != [] || urls != []) && urls.all(text, mcp_is_address(text))
            && detours == [] && !command.env.exists(setting, mcp_is_detour(setting))
            && (command.package != '' || !mcp_line(command.words).matches(r'(^|[\s/\\])\.\.[/\\]|[/\\]\.\.$'))})))))
