name: svelte
title: Svelte
extensions: {.svelte: svelte}
comments: {line: ["//"]}
grammars:
  - {name: svelte, family: typescript, scripts: {plain: typescript, jsx: tsx, markup: blocks}}
root_markers: [tsconfig.json, jsconfig.json, package.json]
project_files: ["tsconfig*.json", "jsconfig*.json"]
imports: [typescript, vue, astro]
reads_data: {suffixes: [.json]}
used_from:
  - {title: MDX, files: '\.mdx$', top_level: '(^|[^\w.-]|\.\.\.)NAME\b', member: '\.NAME\b|\bNAME='}
servers:
  - name: svelte
    title: svelte2tsx, in tsserver
    proven: [diagnostics, references, hover, symbols, rename]
    command: ["{node}", "{tool:svelte2tsx}"]
