# How `body.references` reads source code and manifests, to look up names and versions.
#
# Globs and phrases match as in references.yaml. The patterns are regular expressions for ASCII.
version: 1
pack: memory

params:
  # A name that only these files hold is gone from the code. They are not read.
  document_extensions: [
    md, mdx, mdc, markdown, rst, adoc, org, log, jsonl, patch, diff, map, lock, cursorrules, windsurfrules, clinerules, roorules,
    png, jpg, jpeg, gif, webp, ico, svg, pdf, woff, woff2, ttf, otf, mp3, mp4, ogg, wav, zip, gz, jar]
  documents: ["**/*.txt", "**/*-lock.{json,yaml}", "!**/{cmakelists,requirements*}.txt"]
  # The files that can declare a name.
  source_extensions: [
    py, rb, php, go, rs, java, kt, kts, scala, groovy, swift, cs, fs, c, h, cc, cpp, hpp, m, mm, js, jsx, ts, tsx, mjs, mts, cjs, cts, vue, svelte, astro,
    dart, ex, exs, erl, hs, ml, clj, lua, gd, zig, nim, jl, r, R, pl, sol, sh, bash, ps1, sql, proto, graphql, prisma]
  # Tests, samples and generated code. They declare no name and pin no version.
  non_declaring_files: ["**/*.{test,spec,min,gen,generated,pb}.*", "**/*-{test,spec,pb2}.*", "**/test-*.py", "**/{test,tests,--tests--,generated,vendor,node-modules,dist,example,examples,samples,playground,benchmarks,fixtures,--fixtures--,testdata}"]
  # A line of source declares a name if one of these matches with the name as NAME, and none of the next list.
  declaration_patterns:
    - '\b(class|struct|enum|trait|interface|type|typealias|protocol|record|object|module|mod|namespace|model|message|service|contract|class_name|defmodule)\s+(\w+\.)*NAME'
    - '\b(def|defp|defn|fn|func|fun|function\*?|sub|proc|macro_rules!)\s+(\([^)]*\)\s*|<[^>]*>\s*)?(\w+[.:])*NAME'
    - '\b(const|static|val|var|let|readonly)\s+(mut\s+)?NAME\s*[:=;]'
    - '^(var|#\s*define)\s+NAME|^\}\s*NAME;|^\s+NAME\s+(struct|interface)\s*\{'
    - '(?i)\bcreate\s+(or\s+replace\s+)?(table|view|function|type)\s+(if\s+not\s+exists\s+)?(\w+\.)?"?NAME'
    # A constant, a variable or a field that is given a value or a type.
    - '^\s*(self\.)?NAME\s*(:[^=]+)?\s=\s'
    - '^(export\s+)?NAME='
    - '^\s*(pub\S*\s+)?NAME\??:\s+&?(str|string|int|number|bool|boolean|float|[iuf]\d+|usize|list|dict|[A-Z]\w*)\b[^()]*$'
    - '^\t+NAME\s+[*\[\]\w.]+(\s+(`|//).*)?$'
    # A method or a field after its modifiers or its type.
    - '^\s*(public|private|protected|internal|static|async|override|final|abstract|get|set)\s[^=(:]*NAME(<[\w, ]*>\(|\s*[({=;:])'
    - '^\s+[A-Za-z][\w.<>\[\],? ]*[\w>\]] NAME\([^;="]*\)\s*(throws [\w, ]+)?[;{]'
    - '^\s*NAME(<[^>]*>)?\(([\w, ]*\)|[^()]*\)\s*:[^=]+)\s*\{\s*$'
    - '^[A-Za-z_][\w:<>,*& ]*[ *&:]NAME\([^;]*$'
    # A variable that is read from the environment.
    - '(environ|[gG]etenv|LookupEnv|\benv|\bENV|env::var(_os)?|GetEnvironmentVariable)(\.get|\.fetch)?[.(\[]\s*["'']?NAME'
    - 'NAME.*\}\s*=\s*process\.env'
  non_declaration_patterns:
    - '^\s*(//|/?\*|--|#\s)'
    - '^\s*(import|use|using|from)\s'
    - '^\s*(return|await|throw|yield|new|else|assert)\s[^(]*NAME\('
    - '^\s*type NAME(,|\s+as\s|\s*$)'
    - '\b(extends|implements|throws)\s[^{(]*NAME'
    - '\b(struct|enum)\s+NAME[\s*]+\w+\s*[;,)=\[(]'
    - '\brequire\('

  # Each sort of manifest, with patterns whose groups are a package's `name` and its `version`. Without
  # a name, the file's own is taken. A group `floor` makes the version a minimum, as `>=` does.
  manifest_patterns:
    "**/{package,composer}.json":
      - '"(?<name>[@\w./-]+)"\s*:\s*"(?<version>[~^>=v ]*\d[^"]*)"'
      - '"packageManager"\s*:\s*"(?<name>\w+)@(?<version>[\d.]+)'
    "**/{Cargo.toml,pyproject.toml,Pipfile,libs.versions.toml,mise.toml,.mise.toml,rust-toolchain.toml}":
      - '^(?<name>[\w-]+)\s*=\s*(\{[^}\n]*\bversion\s*=\s*)?["''](?<version>[~^>=< ]*\d[^"''\n]*)["'']'
      - '^\[\S*dependencies\.(?<name>[\w-]+)\].*\r?\n([^\[].*\r?\n)*?version\s*=\s*"(?<version>[^"\n]+)"'
    "**/{pyproject.toml,setup.py,setup.cfg,requirements*.txt,requirements*.in,requirements/*.txt}":
      - '(^\s*|["''])(?<name>[\w.-]+)(\[[^\]\n]*\])?\s*\(?(?<version>[=~><]=\s*\d[\d.,<>= ]*)'
      - '(?<name>python_requires)\s*=\s*["'']?(?<version>[~>=]+\s*[\d.]+)'
    "**/go.mod":
      - '^(?<name>go)(?<floor>\s+)(?<version>\d[\d.]*)'
      - '^toolchain\s+(?<name>go)(?<version>\d[\d.]*)'
      - '/(?<name>[\w.-]+?)(/v\d+)?\s+v(?<version>\d[\d.]*) *($|// [^i])'
    "**/Gemfile":
      - '^\s*(gem\s+["''])?(?<name>[\w-]+)(["''],)?\s+["''](?<version>[~>= ]*\d[^"''\n]*)["'']'
    "**/pom.xml":
      - '<artifactId>(?<name>[\w.-]+)</artifactId>\s*<version>(?<version>\d[^<]*)<'
      - '<(?<name>[\w.-]+)\.(version|release|source)>(?<version>\d[^<]*)<'
      - '<(?<name>java|maven\.compiler)\.\w+>1\.(?<version>\d)<'
    "**/build.gradle{,.kts}":
      - '["''][\w.-]+:(?<name>[\w.-]+):(?<version>\d[\d.]*)'
      - '\b(id\W+)?(?<name>[\w.-]+)(\("[\w.]+"|["''])\)?\s+version\s+["''](?<version>\d[\d.]*)'
      - '(?<name>JavaLanguageVersion|JavaVersion|jvmToolchain|sourceCompatibility)(\.of\(|\.VERSION_|\(|\s*=\s*["'']?)(1[._])?(?<version>\d+)'
    "**/gradle-wrapper.properties":
      - '/(?<name>gradle)-(?<version>\d[\d.]*)-'
    "**/*.csproj":
      - '<TargetFramework>(?<name>net)(?<version>\d+\.\d+)'
      - 'Include="(?<name>[\w.-]+)"\s+Version="(?<version>\d[\d.]*)'
    "**/.{nvmrc,node-version,python-version,ruby-version,java-version,go-version}":
      - '^(v|ruby-)?(?<version>\d[\d.]*)'
    "**/.tool-versions":
      - '^(?<name>[\w-]+)\s+([a-z]+-)?(?<version>\d[\d.]*)'
  # Other names of a package, in prose or in a manifest. Case, signs and a closing "js" never count.
  package_aliases: {
    .nvmrc: node, .node-version: node, .python-version: python, requires-python: python, python_requires: python, .ruby-version: ruby, golang: go, .go-version: go,
    .java-version: java, jdk: java, maven.compiler: java, JavaLanguageVersion: java, JavaVersion: java, jvmToolchain: java, sourceCompatibility: java,
    rust-version: rust, org.jetbrains.kotlin.jvm: kotlin, dotnet: net, tailwind: tailwindcss, ruby on rails: rails, laravel/framework: laravel,
    spring-boot-starter-parent: spring-boot, org.springframework.boot: spring-boot, "@angular/core": angular, "@nestjs/core": nest, "@sveltejs/kit": sveltekit,
    "@prisma/client": prisma, "@mui/material": mui, material-ui: mui, ant design: antd, react-router-dom: react-router, "@playwright/test": playwright,
    "@tanstack/react-query": react-query, tanstack query: react-query, expo sdk: expo, pytorch: torch}
  # Words before a number that is no version, and servers that share a name with their client.
  not_packages: [
    version, step, phase, stage, task, sprint, round, wave, level, tier, part, section, chapter, rule, option, item, issue, pr, line, lines, page, port, day, week,
    priority, story, epic, pattern, example, test, tests, case, max, min, top, last, first, default, total, http, status, the, a, of, in, to, from, at, is, and, or, for, with,
    mongodb, redis, mysql, postgres, postgresql, sqlite, elasticsearch, neo4j, docker]
  # "Python 3.9+" is false once these need more. Of any other package, "18+" stays true.
  runtimes: [node, python, go, ruby, java, php, rust, net]
  # Besides 0.x, the packages of which a new minor version is a new release.
  minor_counts_for: [go, python, ruby]
  # After a version, these mean `+`.
  minimum_words: [or later, or higher, or newer, or above, or greater, and above, and later, minimum]
  # On a version's line, these give it the role `history`.
  upgrade_words: [upgrad*, downgrad*, bump*, migrat*, was, since, until, unlike, do not, don't, avoid, older, compatibility, why, features, idioms, not supported, unsupported, any more, anymore, "→", "->"]
