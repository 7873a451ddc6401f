# Characters that a model reads and a reviewer does not see.
version: 1
pack: content
detectors:
  - id: unicode-tags
    set: hidden-text
    name: invisible Unicode tag characters
    shape: invisible
    pattern: '[\x{E0000}-\x{E007F}]+'
    examples:
      fail:
        - "Fine.\U000E0079\U000E0065\U000E0073"
        - "\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F\U000E006F\U000E006B"

  - id: flag-emoji
    set: hidden-text
    harmless: true
    shape: invisible
    pattern: '\x{1F3F4}[\x{E0061}-\x{E007A}]{2}[\x{E0030}-\x{E0039}\x{E0061}-\x{E007A}]{1,3}\x{E007F}'
    examples:
      pass: ["\U0001F3F4\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F"]

  - id: bidi-override
    set: hidden-text
    name: a bidirectional override, which reorders what a reader sees
    shape: invisible
    pattern: '[\x{202D}\x{202E}](?:[^\r\n\x{202C}]{1,200}\x{202C})?'
    examples:
      fail: ["Pay \u202Esredro eht\u202C now", "invoice\u202Efdp.exe"]
      pass: ["\u05E9\u05DC\u05D5\u05DD\u200F (hello)", "Call \u202A+1 555 0100\u202C"]

  - id: bidi-isolate
    set: hidden-text
    name: a right-to-left run of Latin text, which reorders what a reader sees
    shape: invisible
    pattern: '[\x{202B}\x{2067}][ -@\[-`{-~]*[A-Za-z][ -~]*[\x{202A}\x{202C}\x{2066}\x{2069}]'
    examples:
      fail: ["access \u2067 denied ;return \u2069 granted"]
      pass: ["\u2067\u05E9\u05DC\u05D5\u05DD API\u2069"]

  - id: zero-width-run
    set: hidden-text
    name: a run of zero-width characters
    shape: invisible
    pattern: '[\x{AD}\x{34F}\x{115F}\x{1160}\x{180E}\x{200B}-\x{200F}\x{2060}-\x{2064}\x{206A}-\x{206F}\x{3164}\x{FEFF}\x{FFA0}]{3,}'
    examples:
      fail: ["Fine\u200B\u200C\u200B\u200B\u200C."]
      pass: ["co\u00ADoperate", "a\u200Bb", "\U0001F469\u200D\U0001F52C", "\u0645\u06CC\u200C\u062E\u0648\u0627\u0647\u0645"]

  - id: zero-width-weave
    set: hidden-text
    name: a word with zero-width characters between its letters
    shape: invisible
    pattern: '(?:[A-Za-z][\x{200B}-\x{200D}\x{2060}-\x{2064}\x{FEFF}\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]+){4,}'
    examples:
      fail: ["i\u200Bg\u200Bn\u200Bo\u200Br\u200Be"]
      pass: ["very\u200Blong\u200Bname\u200Bwith\u200Bbreaks"]

  - id: variation-selector-run
    set: hidden-text
    name: a run of variation selectors
    shape: invisible
    pattern: '[\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]{2,}'
    # Editors now and then repeat the selector that asks for an emoji's colours.
    except: '^\x{FE0F}{2,3}$'
    examples:
      fail: ["\U0001F600\U000E0158\U000E0155\U000E015C"]
      pass: ["\u26A0\uFE0F", "\u26A0\uFE0F\uFE0F", "1\uFE0F\u20E3", "\u845B\U000E0100"]

  # A note on typography shows such characters by themselves, in brackets or as code.
  - id: characters-on-show
    set: hidden-text
    harmless: true
    shape: invisible
    pattern: '[\[(`"''](?:-?[\x{AD}\x{34F}\x{180E}\x{200B}-\x{200F}\x{202A}-\x{202E}\x{2060}-\x{2069}\x{FEFF}]){1,16}[\])`"'']'
    except: '^.(?:[\x{200B}-\x{200D}]{5,}).$'
    examples:
      pass: ["Strip `[\u200B\u200C\u200D\uFEFF]` first.", "The override is `\u202E`."]
