# What a change may add to a site's Markdown. These rules need a git mode, or the agent's hook.
version: 1
pack: webcmd

rules:
  - id: undated-fact
    summary: Each fact that a change adds to a site's memory says when it was verified
    kind: site-memory
    severity: warning
    event: [add, modify]
    let:
      tag(text): text.find(r'\[verified \d{4}-\d\d-\d\d\]')
      is_dated(text): >-
        cel.bind(day, tag(text).find('[0-9-]+'), day >= '0100' && isTimestamp(day + 'T00:00:00Z'))
      is_separator(text): text.matches(r'^[|:\s-]*---[|:\s-]*\|\s*$')
      # A blank line, heading, rule, fence, comment or link definition.
      is_layout(text): >-
        text.matches(r'^\s*($|#{1,6}\s|(-{3,}|\*{3,}|_{3,}|=+)\s*$|```|~~~|<!--|\[[^\]]+\]:\s)') || is_separator(text)
      continues(text): text.matches(r'^\s') && !text.matches(r'^\s+([-*+]\s|\d+[.)]\s|[>|])')
      # Takes a number of lines, and a text.
      is_within(pair): pair[0] >= 0 && pair[0] < size(pair[1].findAll('\n'))
      is_exempt(text): >-
        is_layout(text) || continues(text) || text.matches(r'\[[^\]]*\]\(references/[^)]*\)') && tag(text) == ''
        || inCode(text) && body.blocks.exists(block, block.closed && is_within([line(text) - line(block.text), block.text]))
      is_header(nth): >-
        body.lines[nth].trim().startsWith('|') && is_separator(body.lines[?nth + 1].orValue(''))
      undated: body.lines.transformList(nth, text, !is_dated(text) && !is_exempt(text) && !is_header(nth), text)
      lines_before: >-
        prose(old).split('\n').map(text, text.trim()).distinct().transformMapEntry(_, text, {text: true})
    when: file.matches(['**/sitemap/SITE.md', '**/sitemap/references/*.md']) && !is_seed
    each: cel.bind(before, lines_before, undated.filter(text, !(text.trim() in before)))
    require: is_dated(item)
    at: item
    message: "{{ tag(item) == '' ? 'this fact does not say when it was verified' : tag(item) + ' names no real day' }}"
    help: Add the day on which you saw it hold, as in `[verified 2026-03-02]`.
    reason: Sites change, so a fact without a date cannot be weighed, and webcmd refuses to publish it. Text that came with a seed is exempt.
    basis: spec
    examples:
      pass:
        - new:
            $path: &site example.com/sitemap/SITE.md
            $text: |
              # Shop

              - Lists page by twenty [verified 2026-03-02]
                and show no total
              - See [search](references/search.md)

              | page | rows |
              | --- | --- |
              | orders | 20 [verified 2026-03-02] |

              ```
              `GET` /orders
              ```
        - old: {$path: *site, $text: "- From the seed\n"}
          new: {$path: *site, $text: "- From the seed\n- Lists page by twenty [verified 2026-03-02]\n"}
        - new: {$path: *site, $text: "- From the seed\n"}
          $files: &seeded {example.com/manifest.json: {seed: {status: available}}}
        - new: {$path: example.com/notes.md, $text: "- Lists page by twenty\n"}
      fail:
        - new: {$path: *site, $text: "- Lists page by twenty\n"}
        - new: {$path: *site, $text: "```\nGET /\n```\n``/orders`` pages by twenty\n"}
        - new: {$path: *site, $text: "```\n\nLists page by twenty\n"}
        - new: {$path: *site, $text: "`/orders` pages by twenty\n"}
        - new: {$path: example.com/sitemap/references/search.md, $text: "It needs no login [verified 2026-02-30]\n"}
        - old: {$path: *site, $text: "- From the seed\n"}
          new: {$path: *site, $text: "- From the seed\n  - Lists page by twenty\n"}
          $files: *seeded

  - id: site-too-long
    summary: A change keeps SITE.md within its bounds
    kind: site-memory
    severity: warning
    event: [add, modify]
    let:
      count(text): "size(text.split('\\n')) - (text.endsWith('\\n') ? 1 : 0)"
      length: count(body.front_matter + body.text)
      # The manifest is today's, so it says nothing of a past commit.
      is_rewritten: count(prose(old)) > 500 || commit == null && manifest.?postRewrite.orValue(false) == true
      most: "is_rewritten ? 200 : 500"
    when: file.name == 'SITE.md' && !is_seed
    require: length <= most && (!is_rewritten || body.text.contains('](references/'))
    at: body.lines[?most].or(body.lines.first())
    message: >-
      {{ length > most ? 'this file has ' + string(length) + ' lines, and may have ' + string(most)
      : 'this file was rewritten, but points to no reference' }}
    help: Move the detail into `sitemap/references/`, and link to it as `references/NAME.md`.
    reason: webcmd publishes at most 500 lines. Once the file has outgrown that or was rewritten, it allows 200, with a link to a reference.
    basis: spec
    examples:
      pass:
        - new: {$path: *site, $text: "# Shop\n"}
        - new: {$path: *site, $text: "See [search](references/search.md)\n"}
          $files: &rewritten {example.com/manifest.json: {postRewrite: true}}
      fail:
        - new: {$path: *site, $text: "# Shop\n"}
          $files: *rewritten
