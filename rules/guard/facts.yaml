# Names for what hosts spell in several ways. Every rule can use them, an owner's too.
version: 1
pack: guard

let:
  # The Markdown or plain text of a file, as an optional. A TOML file has its text in its fields.
  own_text: "file.name.endsWith('.toml') ? optional.none() : body.?text"
  field_texts: leaves(self).map(leaf, leaf.value).filter(value, type(value) == string)
  # Every text of a record: its fields' and its body.
  all_texts: field_texts + [?own_text]

  # The tools in a list, or in a text with commas or spaces between them.
  tool_list(tools): >-
    leaves(tools).filter(leaf, type(leaf.value) == string)
    .map(leaf, leaf.value.findAll(r'(?s)[\w*.:-]+(\((([^()]|\([^()]*\))*|.*?)\)([,\s]|$))?')).flatten().map(tool, tool.find(r'(?s)^.*[^,\s]'))
  # Each tool that may run without asking, as a host writes it: `Bash(npm test:*)`.
  allowed_tools: >-
    cel.bind(tools, leaves(self).filter(leaf, type(leaf.value) == string && leaf.path.matches(
      r'(^|\.)(permissions\.(allow|allowed_tools)|tools\.allowed|allowedTools|allowed[-_]tools)$')).map(leaf, leaf.value),
      file.name.endsWith('.md') ? tool_list(tools) : tools.map(tool, tool.trim()))

  # The scheme and the authority, without the punctuation of the sentence round it.
  link_origin(link): >-
    cel.bind(origin, link.find(r'^(\w+:)?[/\\]*[^/?#]*'), origin.contains('@') ? origin
      : origin.substring(0, size(origin) - size(origin.find(r"[，、；：！？（）「」].*|['’”“»—–…][^.]*$|[_*~。]+$"))))
  # The host in lower case, or null if programs may disagree on it.
  link_host(link): >-
    cel.bind(origin, (link.startsWith('//') ? 'https:' : link.matches(r'^\w+:') ? '' : 'https://') + link_origin(link),
      isURL(origin) && url(origin).getHost() != '' ? url(origin).getHostname().lowerAscii().find('^.*[^.]') : null)
  # Each web address in a record's fields, and outside code in its body.
  web_links: >-
    cel.bind(written, own_text.hasValue() ? body.urls : [],
    cel.bind(origins, written.map(link, link_origin(link)).distinct(),
      written + (own_text.hasValue() ? body.links.filter(link, link.matches('(?i)^((https?|ftp):|//)') && !(link in written) && !(link_origin(link) in origins)) : [])
      + field_texts.map(text, text.findAll(r'(?i)(https?://([^\s/"<>]*@)?|(^|\s)www\.[\w-]+\.)[^\s<>"`\])|]*[^\s<>"`\])|.,;:!?]'))
        .flatten().map(link, link.find(r'\S+'))
    )).filter(link, link.matches(r'(?i)^(https?:/*|//)[^/]|^[^h/]') && !link.matches(r'(?i)^https?:?/*$'))
