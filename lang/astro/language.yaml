name: astro
title: Astro
extensions: {.astro: astro}
comments: {line: ["//"]}
grammars:
  - {name: astro, family: typescript, scripts: {plain: typescript, jsx: tsx, markup: fenced}}
root_markers: [tsconfig.json, jsconfig.json, package.json]
project_files: ["tsconfig*.json", "jsconfig*.json"]
imports: [typescript, vue, svelte]
reads_data: {suffixes: [.json]}
used_from:
  - {title: MDX, files: '\.mdx$', top_level: '(^|[^\w.-]|\.\.\.)NAME\b', member: '\.NAME\b|\bNAME='}
servers:
  - name: astro
    title: astro2tsx, in tsserver
    proven: [diagnostics, references, hover, symbols, rename]
    command: ["{node}", "{tool:astro2tsx}"]
