name: svelte
title: Svelte
extensions: {.svelte: svelte}
grammars:
  - {name: svelte, family: typescript, scripts: {plain: typescript, jsx: tsx}}
root_markers: [package.json]
imports: [typescript]
servers:
  - name: svelte
    title: Svelte language server
    command: [svelteserver, --stdio]
    find: {install: "run `npm install -g svelte-language-server`"}
    runs_project: svelte.config.js
