# The memory files of coding agents. Their own loaders are lenient, so these kinds have no
# schema and a fault of form is only a warning.
version: 1
pack: memory

params:
  # How much of an index under .claude is loaded.
  max_index_lines: 200
  max_index_bytes: 25000

kinds:
  # A list of links to notes. It comes before `note`, whose paths cover it too.
  index:
    files:
      - "**/.claude/memory/MEMORY.md"
      - "**/.claude/agent-memory/*/MEMORY.md"
      - "**/.claude/projects/*/memory/MEMORY.md"
      - "**/.agents/memory/MEMORY.md"
    syntax: warning

    let:
      folders: file.path.split('/')
      under_claude: "'.claude' in folders && !file.path.endsWith('.agents/memory/MEMORY.md')"

      # Not web addresses, anchors or paths in a home folder.
      file_links: body.links.filter(link, !link.matches('^([a-zA-Z][a-zA-Z0-9+.-]*:|//|[#?~]|$)'))
      # Nor paths that climb out of the project, or start at a root other than the project's.
      project_links: >-
        file_links.filter(link, link.startsWith('/')
          ? size(link.split('/')) == 2 || file.exists('/' + percentDecode(link.split('/')[1]))
          : size(link.split('/').filter(step, step == '..')) < size(folders))

  note:
    files:
      - "**/.claude/{memory,agent-memory,agent-memory-local}/**/*.md"
      - "**/.claude/projects/*/memory/**/*.md"
      - "**/.agents/memory/**/*.md"
      - "**/.serena/memories/**/*.md"
      - "**/memory-bank/*.md"
      - "**/MEMORY.md"
    syntax: warning

  # The knowledge graph of the MCP memory server. Other servers use the file name with other keys.
  graph:
    files: ["**/memory.jsonl"]
    syntax: warning

    let:
      line_type: "type(self) == map ? self.?type.orValue('') : ''"
      entity: line_type == 'entity' && has(self.name)
      relation: line_type == 'relation' && has(self.from) && has(self.to) && has(self.relationType)
