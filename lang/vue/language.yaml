name: vue
title: Vue
extensions: {.vue: vue}
comments: {line: ["//"]}
grammars:
  - {name: vue, family: typescript, scripts: {plain: typescript, jsx: tsx, markup: directives}}
root_markers: [tsconfig.json, jsconfig.json, package.json]
project_files: ["tsconfig*.json", "jsconfig*.json"]
imports: [typescript, svelte, astro]
reads_data: {suffixes: [.json]}
used_from:
  - {title: MDX, files: '\.mdx$', top_level: '(^|[^\w.-]|\.\.\.)NAME\b', member: '\.NAME\b|\bNAME='}
servers:
  - name: vue
    title: Vue's language core, in tsserver
    proven: [diagnostics, references, hover, symbols, rename]
    command: ["{node}", "{tool:vue-language-core}"]
