name: vue
title: Vue
extensions: {.vue: vue}
grammars:
  - {name: vue, family: typescript, scripts: {plain: typescript, jsx: tsx}}
root_markers: [package.json]
imports: [typescript]
servers:
  - name: vue
    title: Vue language server
    command: [vue-language-server, --stdio]
    find: {install: "run `npm install -g @vue/language-server`"}
    runs_project: the project's TypeScript and its plugins
